"""Read the moves that a typed line stands for, at the table or in a drill."""

import re

from casino.game.cards import FOUNDATIONS, Card, Move
from casino.inputs.numbers import parse_count
from casino.play import auto_moves
from casino.position import stock_reach
from casino.position.hand import View
from casino.support.errors import IllegalMoveError, InputError, MalformedMoveError, quoted

_MOST_TURNS = 200


def typed_moves(view: View, line: str) -> tuple[Move, ...]:
    """Read one move, `turn3times` or `to6c`."""
    if line.startswith("to"):
        return stock_reach.find(view, Card.parse(line.removeprefix("to"))).moves
    if line.startswith("turn"):
        return (typed_move(view, "d"),) * parse_turns(line.removeprefix("turn"))
    return (typed_move(view, line),)


def typed_move(view: View, line: str) -> Move:
    """Read `w2` or `w`, or raise the reason why it is no legal move."""
    if line in ("r", "w", *"123456789", *FOUNDATIONS):
        return auto_moves.obvious_move(view, line)
    try:
        move = Move.parse(line)
    except MalformedMoveError:
        if view.rules.take_back and re.fullmatch(r"f\w?\d+", line):
            raise
        raise InputError(
            f"{quoted(line)} is neither a move, such as rf, w2, 13x4 or d, nor a command; "
            "type help to list them"
        ) from None
    try:
        view.after(move)
    except IllegalMoveError as error:
        if meant := auto_moves.move_between(view, move.source, move.target):
            raise IllegalMoveError(f"{error}; {meant} is legal") from None
        raise
    return move


def parse_turns(text: str) -> int:
    """Read what follows `turn`: nothing, `once`, `twice` or `12 times`."""
    times = {"": "1", "once": "1", "twice": "2"}.get(text, text.removesuffix("times").strip())
    return parse_count(times, "the number of turns", 1, _MOST_TURNS)

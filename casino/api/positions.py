"""A position as a caller may give it."""

import os
from dataclasses import replace
from pathlib import Path

from casino.game.paytable import Paytable
from casino.game.rules import Rules
from casino.inputs.paytables.load import PaytableLike, read_paytable
from casino.inputs.rules import RulesLike, as_rules
from casino.position.hand import Hand, View
from casino.position.notation import read_position, read_position_file
from casino.position.state import Position
from casino.support.errors import InputError, quoted

#: A view, a hand with its hidden cards, the text of either, or a file that holds it.
PositionLike = View | Hand | Position | str | os.PathLike[str]


def as_position(
    given: PositionLike,
    rules: RulesLike | None = None,
    paytable: PaytableLike | None = None,
    *,
    needs_faces: bool = False,
) -> Position:
    """Read a position from any `PositionLike`.

    `rules` serve a text that names none. `paytable` takes the place of the position's own. With
    `needs_faces` a text must name each card that the player has seen.
    """
    game = None if rules is None else as_rules(rules)
    if isinstance(given, View | Hand):
        paid = given.outcome.instalments  # which the text of a flat wager leaves out
        given = replace(read_position(given.to_text(), game, sees_all=True), instalments=paid)
    elif isinstance(given, str) and ("\n" in given or ";" in given or '":' in given):
        given = read_position(given, game, sees_all=True, needs_faces=needs_faces)
    elif isinstance(given, str | os.PathLike):
        given = read_position_file(os.fspath(given), game, needs_faces)
    elif not isinstance(given, Position):
        raise InputError(f"{quoted(given)} is no position; give a View, a Hand, a text or a file")
    return replace(
        given, paytable=read_paytable(None, None, None, given.paytable, paytable) or given.paytable
    )


def read_start(
    file: Path | None,
    rules: Rules | None,
    paytable: str | None,
    price: str | None,
    per_card: str | None,
    clear_pays: str | None,
    *,
    needs_faces: bool = False,
) -> tuple[Position | None, Paytable | None]:
    """Read a command's `--position` and its pay options, which amend that position's paytable.

    Each is None if its options were not given.
    """
    start = None if file is None else as_position(file, rules, needs_faces=needs_faces)
    pays = read_paytable(price, per_card, clear_pays, start.paytable if start else None, paytable)
    return start and replace(start, paytable=pays or start.paytable), pays

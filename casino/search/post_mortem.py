"""The post-mortem of a played hand: its best count, and the move at which that was lost."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from casino.game.cards import Move
from casino.game.rules import UNLIMITED
from casino.position.hand import Hand
from casino.search.solver import Solution, solve

#: Positions for the deal itself. The later positions of the hand share as many again.
_BUDGET = 5_000_000
_MEMORY_MB = 512
_TURN = Move("d")

Line = tuple[Move, ...]


class Reach(NamedTuple):
    """What a search says of a goal."""

    line: Line | None  # that reaches it
    is_ruled_out: bool
    positions: int


@dataclass(frozen=True)
class PostMortem:
    """The best play of a deal, and where the played moves fell short of it."""

    best: Solution  # from the deal, with every card known
    cards: int  # that the played moves brought home
    #: The index of the move after which the count needed was out of reach. It is `len(moves)` if
    #: the player stopped with that count still in reach, and None if they brought as many home.
    lost_at: int | None = None
    #: False if the search could not tell: then no way was found after that move, but one may exist.
    certain: bool = True
    #: A line from the position before that move to that count or more. It is empty if the count
    #: stood there already, and then cards were taken back.
    instead: Line = ()


def post_mortem(
    dealt: Hand,
    moves: Sequence[Move | str],
    *,
    budget: int = _BUDGET,
    stop: Callable[[], bool] | None = None,
    aim: Callable[[int], int] = int,
) -> PostMortem:
    """Compare the played moves with the best line. It searches about twice `budget` positions.

    `aim` turns the most cards that can go home into the count that the player needed.
    """
    played = dealt.copy()
    last_had = {played.cards_home: 0}  # by count: the moves played when it last stood
    for number, move in enumerate(moves, 1):
        played.play(move)
        last_had[played.cards_home] = number
    best = solve(dealt, budget=budget, memory_mb=_MEMORY_MB, stop=stop, trim=True)
    if (peak := max(last_had)) > best.cards:  # the search ran out before it matched the player
        to_peak = _after(dealt, moves[: last_had[peak]]).moves
        best = Solution(peak, best.upper, to_peak, best.positions)
    if played.cards_home >= (needed := aim(best.cards)):
        return PostMortem(best, played.cards_home)

    def search(hand: Hand, share: int) -> Reach:
        found = solve(hand, budget=share, memory_mb=_MEMORY_MB, stop=stop, trim=True)
        line = found.moves if found.cards >= needed else None
        return Reach(line, found.upper < needed, found.positions)

    # Where that count once stood, cards were then taken back.
    kept, line = (last_had[needed], ()) if needed in last_had else (0, best.moves)
    return PostMortem(best, played.cards_home, *find_loss(dealt, moves, kept, line, search, budget))


def find_loss(
    dealt: Hand,
    moves: Sequence[Move | str],
    kept: int,
    line: Line,
    search: Callable[[Hand, int], Reach],
    budget: int,
) -> tuple[int, bool, Line]:
    """Bisect for the move that lost a goal, which `line` reaches after the first `kept` moves.

    What is out of reach stays so. Return that move's index, whether it is certain, and a line to
    play instead.
    """
    lost, certain = len(moves) + 1, True
    share = max(budget // lost.bit_length(), 1)
    while True:
        while kept < len(moves):
            if (rest := _line_after(_after(dealt, moves[:kept]), moves[kept], line)) is None:
                break
            kept, line = kept + 1, rest
        if kept >= lost:  # the search that gave it up there had only run out
            lost, certain = len(moves) + 1, True
        if lost - kept == 1 or budget <= 0:
            return kept, certain and lost - kept == 1, line
        middle = (kept + lost) // 2
        found = search(_after(dealt, moves[:middle]), share)
        budget -= found.positions
        if found.line is None:
            lost, certain = middle, found.is_ruled_out
        else:
            kept, line = middle, found.line


def _after(dealt: Hand, moves: Sequence[Move | str]) -> Hand:
    hand = dealt.copy()
    for move in moves:
        hand.play(move)
    return hand


def _line_after(hand: Hand, move: Move | str, line: Line) -> Line | None:
    """Return the rest of `line` once `move` is played, or None if that needs a search.

    The move may be the line's first, or a turn of a stock that comes round again for free.
    """
    if line and str(move) == str(line[0]):
        return line[1:]
    is_free = hand.rules.passes == UNLIMITED and not hand.paytable.depends_on_play
    if not (line and str(move) == "d" and is_free):
        return None
    waste = len(hand.view().waste)  # turning may show more of it, but moves no card
    hand.play(move)
    for turns in range(hand.rules.cards):
        if len(hand.view().waste) == waste:
            return (_TURN,) * turns + line
        if _TURN not in hand.legal_moves():
            break
        hand.play(_TURN)
    return None

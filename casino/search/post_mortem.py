"""The post-mortem of a played hand: its best count, and the move at which that was lost."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from casino.game.cards import Move
from casino.game.rules import UNLIMITED
from casino.position.hand import Hand
from casino.search.solver import Solution, solve

#: Positions for the deal itself. The later positions of the hand share as many again.
_BUDGET = 5_000_000
_MEMORY_MB = 512
_TURN = Move("d")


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
    instead: tuple[Move, ...] = ()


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

    def after(count: int) -> Hand:
        hand = dealt.copy()
        for move in moves[:count]:
            hand.play(move)
        return hand

    played = dealt.copy()
    last_had = {played.cards_home: 0}  # by count: the moves played when it last stood
    for number, move in enumerate(moves, 1):
        played.play(move)
        last_had[played.cards_home] = number
    best = solve(dealt, budget=budget, memory_mb=_MEMORY_MB, stop=stop, trim=True)
    if (peak := max(last_had)) > best.cards:  # the search ran out before it matched the player
        best = Solution(peak, best.upper, after(last_had[peak]).moves, best.positions)
    if played.cards_home >= (needed := aim(best.cards)):
        return PostMortem(best, played.cards_home)

    # What is out of reach stays so, and bisection finds the last position that had it in reach.
    kept, lost, instead, certain = 0, len(moves) + 1, best.moves, True
    if needed in last_had:  # and then cards were taken back
        kept, instead = last_had[needed], ()
    share = max(budget // lost.bit_length(), 1)
    while True:
        while kept < len(moves) and (line := _line_after(after(kept), moves[kept], instead)):
            kept, instead = kept + 1, line
        if kept >= lost:  # the search that gave it up there had only run out
            lost, certain = len(moves) + 1, True
        if lost - kept == 1 or budget <= 0:
            break
        middle = (kept + lost) // 2
        found = solve(after(middle), budget=share, memory_mb=_MEMORY_MB, stop=stop, trim=True)
        budget -= found.positions
        if found.cards >= needed:
            kept, instead = middle, found.moves
        else:
            lost, certain = middle, found.upper < needed
    certain &= lost - kept == 1
    return PostMortem(best, played.cards_home, kept, certain, instead)


def _line_after(hand: Hand, move: Move | str, line: tuple[Move, ...]) -> tuple[Move, ...]:
    """Return the rest of `line` once `move` is played, or nothing if that needs a search.

    The move may be the line's first, or a turn of a stock that comes round again for free.
    """
    if line and str(move) == str(line[0]):
        return line[1:]
    if not line or str(move) != "d" or hand.rules.passes != UNLIMITED:
        return ()
    waste = len(hand.view().waste)  # turning may show more of it, but moves no card
    hand.play(move)
    for turns in range(hand.rules.cards):
        if len(hand.view().waste) == waste:
            return (_TURN,) * turns + line
        if _TURN not in hand.legal_moves():
            break
        hand.play(_TURN)
    return ()

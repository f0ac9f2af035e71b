"""Spell out the best line of a search as the moves that a player would make."""

from math import ceil

from casino.cards import Move, decode_move
from casino.engine import moves
from casino.search.core.explore import Workspace
from casino.search.core.position import REDEAL, RESERVE, RETURN, TALON, TURN, unpack_step
from casino.search.core.puzzle import FOUNDATION, SPACE

# Called as plain Python, these two need no compiling.
_unpack_step, _move = unpack_step.py_func, moves.move.py_func  # type: ignore[attr-defined]


def best_line(work: Workspace) -> tuple[Move, ...]:
    """The moves to the best position that the last search found."""
    parents, steps = work.slots["parent"], work.slots["step"]
    slot, backwards = int(work.search["best_slot"][0]), []
    while slot:
        backwards.append(steps.item(slot))
        slot = parents.item(slot)
    player = _Player(work)
    for step in reversed(backwards):
        player.take(step)
    return tuple(map(decode_move, player.codes))


class _Player:
    """Follows what moves must name and steps leave out: pile numbers, and turns of the stock."""

    def __init__(self, work: Workspace) -> None:
        puzzle, root = work.search[0]["puzzle"], work.slots[0]
        self.codes: list[int] = []
        self.draw, self.auto_fill = int(puzzle["draw"]), bool(puzzle["auto_fill"])
        self.waste_size, self.talon_size = int(root["waste_size"]), int(root["talon_size"])
        self.reserve = puzzle["reserve"][1 : root["reserve_size"] + 1].tolist()
        self.piles: list[list[int]] = []
        under = root["under"].tolist()
        for card in puzzle["first_tops"][: puzzle["piles"]].tolist():
            self.piles.append([])
            while card != SPACE:
                self.piles[-1].insert(0, card)
                card = under[card]

    def take(self, step: int) -> None:
        source, card, onto, cursor = _unpack_step(step)
        if source == TURN:
            self.waste_size = cursor % REDEAL
            self.codes.append(moves.DRAW)
            return
        target = moves.HOME if onto == FOUNDATION else self._pile_of(onto)
        if source == RETURN:
            self.piles[target].append(card)
            self.codes.append(_move(moves.FOUNDATION, target, card & 3))
            return
        if source == TALON:
            self._turn_to(cursor)
            origin, cards = moves.WASTE, [card]
        elif source == RESERVE:
            origin, cards = moves.RESERVE, [self.reserve.pop()]
        else:
            origin = self._pile_of(card)
            cards = self._lift(self.piles[origin], card)
        if onto != FOUNDATION:
            self.piles[target] += cards
        self.codes.append(_move(origin, target, len(cards)))

    def _pile_of(self, card: int) -> int:
        for number, pile in enumerate(self.piles):
            if card in pile:
                return number
        return self.piles.index([])  # for SPACE

    def _lift(self, pile: list[int], card: int) -> list[int]:
        cards = pile[pile.index(card) :]
        del pile[-len(cards) :]
        if not pile and self.auto_fill and self.reserve:
            pile.append(self.reserve.pop())
        return cards

    def _turn_to(self, cursor: int) -> None:
        """Turn the stock until the card at `cursor` is on top of the waste, and take it."""
        redeal, index = divmod(cursor, REDEAL)
        if redeal:
            turns = ceil((self.talon_size - self.waste_size) / self.draw) + 1
            self.codes += [moves.DRAW] * turns
            self.waste_size = 0
        self.codes += [moves.DRAW] * ceil((index + 1 - self.waste_size) / self.draw)
        self.waste_size, self.talon_size = index, self.talon_size - 1

"""What the solver found: deal by deal, and as the ceiling over them all."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from casino.api.results import Result
from casino.api.shown import Json, flat
from casino.coach.telling import written
from casino.errors import InputError
from casino.limits import MOST_LISTED
from casino.phrases import counted
from casino.position.state import Position
from casino.position.writing import write_position
from casino.report import tables, wording
from casino.report.model import Block, Lines, Paragraph
from casino.rules import cards_home_at_once
from casino.runs import Run
from casino.simulation.job import Solved
from casino.stats.analysis import analyse
from casino.wager import best_stop, dollars

_NO_BREAK = "\N{NO-BREAK SPACE}"


class Solutions(Result):
    def __init__(self, run: Run, deals: Sequence[Solved], start: Position | None) -> None:
        game = analyse([run])
        if start and game.ceiling:
            game = replace(game, ceiling=replace(game.ceiling, least=_home(start)))
        super().__init__(game)
        self.deals, self._run, self._start = list(deals), run, start

    def to_dict(self) -> Json:
        document = {"deals": [deal.to_dict() for deal in self.deals], **super().to_dict()}
        if self._start:
            unknown = len(self._start.unnamed())
            document |= {"position": write_position(self._start), "unknown_cards": unknown}
            document["cautions"] = [*document["cautions"], *self._about_position()]
        return document

    def to_records(self) -> list[Json]:
        return [flat(deal.to_dict()) for deal in self.deals]

    def report(self, **session: Any) -> Any:
        if self._start:
            raise InputError("a report is on a whole game, and not on one position; solve deals")
        return super().report(**session)

    def _blocks(self) -> Sequence[Block]:
        if self._run.fair:
            return super()._blocks()
        count = self._run.deals.count
        listed = [self._describe(deal) for deal in self.deals if count <= MOST_LISTED]
        if self._start:
            return [*map(Paragraph, self._about_position()), *listed, *self._over_worlds()]
        return listed if count == 1 and listed else [*listed, *super()._blocks()]

    def _about_position(self) -> Iterator[str]:
        assert self._start is not None
        if len(set(unknown := self._start.unnamed())) > 1:
            yield (
                f"{len(unknown)} cards of the position are unknown, so they were dealt at random: "
                f"{wording.deals(self._run)}. Each was solved seeing every card, which no real "
                "player can, so no player can expect more from the position."
            )

    def _over_worlds(self) -> Iterator[Block]:
        game = self._games[0]
        if self._run.deals.count > 1:
            yield tables.measures("", game.everyone, ["Mean cards", "Clear rate", "Expected value"])
            yield Paragraph(
                f"The solver left {game.undecided:,} of them undecided. Ranges are "
                f"{wording.level(game.level)} confidence intervals. Expected value is the whole "
                f"hand's, after the stake, at {self.paytable.describe(self.rules.decks)}.",
                aside=True,
            )

    def _describe(self, solved: Solved) -> Block:
        label = f"{'Pack' if self._run.deals.are_packs else 'Deal'} {solved.deal}"
        if self._start:
            label = f"{label} of the position" if any(self._about_position()) else "The position"
        lines = [f"{label} on {self.rules.name}, seeing every card: {self._verdict(solved)}"]
        if solved.moves and (solved.cards == self.rules.cards or not self._winnable):
            items = (item.replace(" ", _NO_BREAK) for item in written(solved.moves))
            lines.append(f"Moves: {', '.join(items)}")
        rows = (row for line in lines for row in textwrap.wrap(line, 79, break_on_hyphens=False))
        return Lines([row.replace(_NO_BREAK, " ") for row in rows])

    @property
    def _winnable(self) -> bool:
        return bool(self._run.bounds and self._run.bounds.settings.winnable)

    def _verdict(self, solved: Solved) -> str:
        every, pays = self.rules.cards, self._pays(solved)
        if solved.cards == every:
            return f"all {every} cards can go home. {pays}"
        if self._winnable:
            if solved.upper < every:
                return "it cannot be cleared."
            return "undecided. A larger --budget may tell whether it can be cleared."
        cards = counted(solved.cards, "card")
        if solved.cards == solved.upper:
            return f"{cards} can go home, and no more. {pays}"
        return (
            f"at least {cards} can go home. {pays} "
            f"No more than {solved.upper} can; a larger --budget may close the gap."
        )

    def _pays(self, solved: Solved) -> str:
        """The most that the line pays, which need not be at its end."""
        decks = self.rules.decks
        payouts = self.paytable.payouts(decks)
        least = _home(self._start) if self._start else cards_home_at_once(self.rules)
        best = best_stop(payouts, least, solved.cards)
        pay, last = (dollars(payouts[cards], short=True) for cards in (best, solved.cards))
        stake = f"on a stake of {dollars(self.paytable.stake(decks), short=True)}"
        if best == solved.cards:
            return f"That pays {pay} {stake}."
        return f"Stopping at {best} pays {pay} {stake}, where going on would pay {last}."


def _home(position: Position) -> int:
    return sum(map(len, position.foundations))

"""What `solve` prints: each deal's best line, and the ceiling over them all."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from casino.coach.messages import written
from casino.game.outcome import INSTALMENTS, Outcome
from casino.game.paytable import best_stop, dollars
from casino.position.state import Position
from casino.report import summary, tables, wording
from casino.report.model import Block, Lines, Paragraph
from casino.simulation.job import SolvedDeal
from casino.stats.analysis import Analysis
from casino.stats.runs import Run
from casino.support.limits import MOST_LISTED
from casino.support.phrases import counted, listed

_NO_BREAK = "\N{NO-BREAK SPACE}"


@dataclass(frozen=True)
class SolverSummary:
    """The blocks and the cautions of a run of the solver."""

    game: Analysis
    deals: Sequence[SolvedDeal]
    #: Where the solver started, if not at the deal.
    start: Position | None

    @property
    def run(self) -> Run:
        return self.game.runs[0]

    def blocks(self) -> Sequence[Block]:
        if self.run.fair:
            return summary.blocks([self.game])
        count = self.run.deals.count
        each = [self._describe(deal) for deal in self.deals if count <= MOST_LISTED]
        if self.start:
            return [*map(Paragraph, self.about_position()), *each, *self._over_worlds()]
        return each if count == 1 and each else [*each, *summary.blocks([self.game])]

    def about_position(self) -> Iterator[str]:
        if self.start and len(set(unknown := self.start.unnamed())) > 1:
            yield (
                f"{len(unknown)} cards of the position are unknown, so they were dealt at random: "
                f"{wording.deals(self.run)}. Each was solved seeing every card, which no real "
                "player can, so no player can expect more from the position."
            )

    def _over_worlds(self) -> Iterator[Block]:
        game = self.game
        cost = "outlay" if game.paytable.depends_on_play else "stake"
        if self.run.deals.count > 1:
            yield tables.measures("", game.everyone, ["Mean cards", "Clear rate", "Expected value"])
            yield Paragraph(
                f"The solver left {game.undecided:,} of them undecided. Ranges are "
                f"{wording.level(game.level)} confidence intervals. Expected value is the whole "
                f"hand's, after the {cost}, at {game.paytable.describe(self.run.rules.decks)}.",
                aside=True,
            )

    def _describe(self, solved: SolvedDeal) -> Block:
        label = f"{'Pack' if self.run.deals.are_packs else 'Deal'} {solved.deal}"
        if self.start:
            label = f"{label} of the position" if any(self.about_position()) else "The position"
        lines = [f"{label} on {self.run.rules.name}, seeing every card: {self._verdict(solved)}"]
        if solved.moves and (solved.cards == self.run.rules.cards or not self._winnable):
            items = (item.replace(" ", _NO_BREAK) for item in written(solved.moves))
            lines.append(f"Moves: {', '.join(items)}")
        rows = (row for line in lines for row in textwrap.wrap(line, 79, break_on_hyphens=False))
        return Lines([row.replace(_NO_BREAK, " ") for row in rows])

    @property
    def _winnable(self) -> bool:
        return bool(self.run.bounds and self.run.bounds.settings.winnable)

    def _verdict(self, solved: SolvedDeal) -> str:
        if solved.found and solved.bound:
            return self._net_verdict(solved.found, solved.bound, bool(solved.moves))
        every = self.run.rules.cards
        pays = "" if self.game.paytable.depends_on_play else self._pays(solved)
        if solved.cards == every:
            return f"all {every} cards can go home. {pays}".rstrip()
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

    def _net_verdict(self, found: Outcome, bound: Outcome, has_moves: bool) -> str:
        paytable, decks = self.game.paytable, self.run.rules.decks
        net, most = (
            dollars(paytable.net(each, decks), signed=True, short=True) for each in (found, bound)
        )
        paid, outlay = (
            dollars(price(found, decks), short=True)
            for price in (paytable.winnings, paytable.outlay)
        )
        if paytable.instalments_cents and found.instalments < INSTALMENTS:
            line = f"Stop at once, with {outlay} paid, and buy no more."
        else:
            parts = [counted(found.cards, "card")]
            parts += [counted(found.suits, "finished suit")] * bool(paytable.suit_bonus_cents)
            redeals = f", with {counted(found.redeals, 'redeal')}" * bool(paytable.redeal_fee_cents)
            line = "Stop at once. " * (not has_moves)
            line += f"It pays {paid} for {listed(parts)}, on an outlay of {outlay}{redeals}."
        if net == most:
            return f"the best net result is {net}. {line}"
        return (
            f"the best line found nets {net}. {line} It is not proven best: the search gives only "
            f"a bound, that no line nets more than {most}. A larger --budget may close the gap."
        )

    def _pays(self, solved: SolvedDeal) -> str:
        """The most that the line pays, which need not be at its end."""
        decks = self.run.rules.decks
        payouts = self.game.paytable.payouts(decks)
        assert self.game.ceiling
        best = best_stop(payouts, self.game.ceiling.least, solved.cards)
        pay, last = (dollars(payouts[cards], short=True) for cards in (best, solved.cards))
        stake = f"on a stake of {dollars(self.game.paytable.stake(decks), short=True)}"
        if best == solved.cards:
            return f"That pays {pay} {stake}."
        return f"Stopping at {best} pays {pay} {stake}, where going on would pay {last}."

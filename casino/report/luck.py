"""Luck against skill: a person's hands beside their rivals' on the same deals."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace

from casino.ledger.records import HandRecord
from casino.phrases import counted
from casino.report import cells
from casino.report.json_data import Json
from casino.report.model import Block, Cell, Paragraph, Table, named
from casino.report.rivals import YARDSTICK_HANDS, Rivals, results_of
from casino.stats.figures import CEILING
from casino.stats.intervals import Confidence
from casino.stats.results import Results


class Luck:
    def __init__(
        self, name: str, hands: Sequence[HandRecord], rivals: Rivals, confidence: Confidence
    ) -> None:
        self.name, self.hands, self.rivals, self.confidence = name, hands, rivals, confidence
        self.recent = hands[-len(rivals.expert.cards) :]
        self.own, self.own_recent = results_of(hands), results_of(self.recent)
        self.luck = rivals.greedy_expects.map(lambda usual: rivals.greedy.total - usual)
        self.skill = round(self.own.total - rivals.greedy.total, 2)
        self.lead = self.own.lead_over(rivals.greedy, confidence)
        self.found, self.upper = (replace(r, best_play=True) for r in (rivals.found, rivals.upper))
        self.on_recent = {
            "greedy": results_of(self.recent, rivals.greedy.cards[-len(self.recent) :]),
            "expert": rivals.expert,
            CEILING: self.found,
        }

    def blocks(self) -> Iterator[Block]:
        yield from self._split()
        yield from self._same_deals()

    def data(self) -> Json:
        rivals = self.rivals
        columns = {"greedy": self.on_recent["greedy"], "expert": rivals.expert}
        columns |= {"solver": rivals.found, "solver_upper": rivals.upper}
        return {
            "greedy_expects": asdict(rivals.greedy_expects),
            "luck": asdict(self.luck),
            "skill": self.skill,
            "lead_over_greedy": asdict(self.lead),
            "deals": [
                {"hand": hand.id, "cards": hand.cards}
                | {name: results.cards[index] for name, results in columns.items()}
                for index, hand in enumerate(self.recent)
            ],
        }

    def _split(self) -> Iterator[Block]:
        greedy = named("greedy")
        yield Paragraph(
            f"{greedy} is a simple fixed way of playing, which makes it a yardstick. Luck is what "
            f"it made of these very deals, beyond what it makes of average ones. Skill is what "
            f"{self.name} made of them beyond that."
        )
        parts = [
            (f"{greedy} on average deals", cells.money(self.rivals.greedy_expects, signed=True)),
            ("Luck of the deals", cells.money(self.luck, signed=True)),
            ("Skill", cells.amount(self.skill, signed=True)),
            ("Result", cells.amount(self.own.total, signed=True)),
        ]
        title = f"Where the result of {counted(len(self.hands), 'hand')} came from"
        yield Table(title, ["Part", "In all"], [[Cell(part), cell] for part, cell in parts])
        verdict = {
            1: f"{self.name} plays better than {greedy}",
            -1: f"{greedy} plays better than {self.name}",
            0: f"It is too early to tell whether {self.name} plays better than {greedy}",
        }[self.lead.sign]
        hinted = sum(bool(hand.hints) for hand in self.hands)
        mixed = ", averaged over the games as they were played" * (len(set(self.own.wagers)) > 1)
        lead = cells.inline(cells.money(self.lead, signed=True))
        yield Paragraph(
            f"{verdict}: the lead is {lead} a hand{mixed}."
            + (f" Hints were taken in {counted(hinted, 'hand')}." if hinted else "")
        )
        yield Paragraph(
            f"An average deal is measured on {YARDSTICK_HANDS:,} deals of each game. Over a few "
            "hands, skill also holds lucky and unlucky guesses about hidden cards.",
            aside=True,
        )

    def _same_deals(self) -> Iterator[Block]:
        covered = counted(len(self.recent), "hand")
        if len(self.recent) < len(self.hands):
            covered = f"the latest {len(self.recent):,} of {len(self.hands):,} hands"
        yield Paragraph(
            f"{named('expert')} is the strongest policy that sees only what a player sees. The "
            "ceiling is the solver, which sees every card: the most that the deals could pay. "
            f"They played {covered}."
        )
        rows = [[Cell(self.name), *_totals(self.own_recent), cells.BLANK]]
        for name, results in self.on_recent.items():
            lead = cells.money(self.own_recent.lead_over(results, self.confidence), signed=True)
            rows.append([Cell(name), *_totals(results), cells.BLANK if name == CEILING else lead])
        columns = ["Who", "Cards home", "Clears", "Result", "Lead over them a hand"]
        yield Table("The same deals", columns, rows)
        found, upper = self.found, self.upper
        if found.total > self.rivals.found.total:
            yield Paragraph(
                "Where more cards would pay less, the ceiling stops early.",
                aside=True,
            )
        if undecided := sum(a < b for a, b in zip(found.cards, upper.cards, strict=True)):
            yield Paragraph(
                f"The solver left {counted(undecided, 'deal')} undecided, so the ceiling "
                f"may be as high as {cells.amount(upper.total, signed=True).text}.",
                aside=True,
            )
        rows = [
            [
                Cell(f"{hand.id}"),
                Cell(hand.rules.name),
                *(cells.count(r.cards[index]) for r in (self.own_recent, *self.on_recent.values())),
                cells.count(upper.cards[index]),
            ]
            for index, hand in enumerate(self.recent)
        ]
        columns = ["Hand", "Rules", self.name, *self.on_recent, "Proven bound"]
        yield Table("Cards home, hand by hand", columns, rows, folded=True)


def _totals(results: Results) -> list[Cell]:
    total = cells.amount(results.total, signed=True)
    return [cells.count(sum(results.cards)), cells.count(results.clears), total]

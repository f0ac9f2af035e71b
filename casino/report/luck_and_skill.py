"""Luck against skill: what a person's reviews add up to, and their baselines on the same deals."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from math import hypot
from operator import ne

from casino.coach.findings import Review
from casino.game.outcome import Outcome
from casino.ledger.records import HandRecord
from casino.report import cells
from casino.report.model import Block, Cell, DataTable, Json, Paragraph, named
from casino.stats.estimates import CEILING
from casino.stats.hand_results import HandResults, Wager
from casino.stats.intervals import Confidence, Estimate
from casino.support.phrases import counted

#: `greedy` plays this many deals of seed 0 to show what an average deal is worth to it.
YARDSTICK_HANDS = 200_000


@dataclass(frozen=True, kw_only=True)
class Baselines:
    """What `greedy`, `expert` and the solver made of a person's settled deals."""

    #: On every hand, and what it would expect of as many average deals.
    greedy: HandResults
    greedy_expects: Estimate
    #: On the latest hands only, since each takes about a second.
    expert: HandResults
    found: HandResults
    upper: HandResults


def results_of(hands: Sequence[HandRecord], others: Sequence[Outcome] | None = None) -> HandResults:
    """What the hands paid, or would have paid with other outcomes."""
    outcomes = [hand.outcome for hand in hands] if others is None else others
    return HandResults([Wager(hand.rules, hand.paytable) for hand in hands], outcomes)


class ReviewTotals:
    """The sums of the reviews: the result is the deals' worth, plus luck, less errors."""

    def __init__(self, hands: Sequence[HandRecord], reviews: Mapping[int, Review]) -> None:
        self.hands, self.reviewed = hands, [hand.id for hand in hands if hand.id in reviews]
        found = [reviews[number] for number in self.reviewed]
        self.result = round(sum(review.result for review in found), 2)
        self.lost = round(sum(review.lost for review in found), 2)
        # Each worth is sampled by itself, so their margins add in quadrature.
        worth = round(sum(review.worth.value for review in found), 2)
        below = hypot(*(review.worth.value - review.worth.low for review in found))
        above = hypot(*(review.worth.high - review.worth.value for review in found))
        self.worth = Estimate(worth, round(worth - below, 2), round(worth + above, 2))
        self.luck = self.worth.map(lambda worth: round(self.result - worth + self.lost, 2))

    def data(self) -> Json:
        estimates = {"worth": self.worth, "luck": self.luck}
        found = {key: asdict(each) if self.reviewed else None for key, each in estimates.items()}
        return {"reviewed": self.reviewed, **found, "errors": self.lost if self.reviewed else None}

    def blocks(self) -> Iterator[Block]:
        if not self.reviewed:
            return
        parts = [
            ("The deals' worth, as first seen", self.worth.value),
            ("Luck", self.luck.value),
            ("Errors", -self.lost),
            ("Result", self.result),
        ]
        covered = counted(len(self.reviewed), "reviewed hand")
        if len(self.reviewed) < len(self.hands):
            covered += f" of {len(self.hands):,}"
        rows = [[Cell(part), cells.amount(amount, signed=True)] for part, amount in parts]
        yield DataTable(f"Where the result of {covered} came from", ["Part", "In all"], rows)
        yield Paragraph(
            "These are the sums of the hands' reviews. Luck is what the cards that turned up "
            "gave or took.",
            aside=True,
        )


class AgainstBaselines:
    """A person beside `greedy`, `expert` and the solver."""

    def __init__(
        self, name: str, hands: Sequence[HandRecord], baselines: Baselines, confidence: Confidence
    ) -> None:
        self.name, self.hands, self.baselines, self.confidence = name, hands, baselines, confidence
        self.recent = hands[-len(baselines.expert.cards) :]
        self.own, self.own_recent = results_of(hands), results_of(self.recent)
        self.deal_quality = baselines.greedy_expects.map(
            lambda usual: baselines.greedy.total - usual
        )
        self.skill = round(self.own.total - baselines.greedy.total, 2)
        self.lead = self.own.lead_over(baselines.greedy, confidence)
        self.found, self.upper = (
            replace(r, best_play=True) for r in (baselines.found, baselines.upper)
        )
        self.on_recent = {
            "greedy": results_of(self.recent, baselines.greedy.outcomes[-len(self.recent) :]),
            "expert": baselines.expert,
            CEILING: self.found,
        }

    def in_brief(self) -> Paragraph:
        own, greedy, expert = (
            cells.amount(results.total, signed=True).text
            for results in (self.own_recent, self.on_recent["greedy"], self.baselines.expert)
        )
        verdict = {
            1: f" {self.name} is shown to play better than {named('greedy')}.",
            -1: f" {named('greedy')} is shown to play better than {self.name}.",
        }
        return Paragraph(
            f"On {self._covered}, {self.name} made {own}. With the same deals, simple play "
            f"({named('greedy')}) made {greedy}, and the strongest ({named('expert')}) {expert}."
            + verdict.get(self.lead.sign, "")
        )

    @property
    def _covered(self) -> str:
        if len(self.recent) < len(self.hands):
            return f"the latest {len(self.recent):,} of {len(self.hands):,} hands"
        return counted(len(self.recent), "hand")

    def blocks(self) -> Iterator[Block]:
        yield from self._against_greedy()
        yield from self._same_deals()

    def data(self) -> Json:
        baselines = self.baselines
        columns = {"greedy": self.on_recent["greedy"], "expert": baselines.expert}
        columns |= {"solver": baselines.found, "solver_upper": baselines.upper}
        priced = columns | {
            "own": self.own_recent,
            "solver": self.found,
            "solver_upper": self.upper,
        }
        nets = {name: results.net_cents for name, results in priced.items()}
        return {
            "greedy_expects": asdict(baselines.greedy_expects),
            "deal_quality": asdict(self.deal_quality),
            "skill": self.skill,
            "lead_over_greedy": asdict(self.lead),
            "deals": [
                {"hand": hand.id, "cards": hand.cards}
                | {name: results.outcomes[index].cards for name, results in columns.items()}
                | {"net": {name: cents[index] / 100 for name, cents in nets.items()}}
                for index, hand in enumerate(self.recent)
            ],
        }

    def _against_greedy(self) -> Iterator[Block]:
        greedy = named("greedy")
        yield Paragraph(
            f"{greedy} is a simple fixed way of playing, which makes it a yardstick. Deal quality "
            "is what it made of these very deals, beyond what it makes of average ones. Skill is "
            f"what {self.name} made of them beyond that."
        )
        parts = [
            (f"{greedy} on average deals", cells.money(self.baselines.greedy_expects, signed=True)),
            ("Deal quality", cells.money(self.deal_quality, signed=True)),
            ("Skill", cells.amount(self.skill, signed=True)),
            ("Result", cells.amount(self.own.total, signed=True)),
        ]
        title = f"{counted(len(self.hands), 'hand')} against the yardstick"
        yield DataTable(title, ["Part", "In all"], [[Cell(part), cell] for part, cell in parts])
        hinted = sum(bool(hand.hints) for hand in self.hands)
        mixed = ", averaged over the games as they were played" * (len(set(self.own.wagers)) > 1)
        lead = cells.inline(cells.money(self.lead, signed=True))
        yield Paragraph(
            f"The lead over {greedy} is {lead} a hand{mixed}."
            + (f" Hints were taken in {counted(hinted, 'hand')}." if hinted else "")
        )
        yield Paragraph(
            f"An average deal is measured on {YARDSTICK_HANDS:,} deals of each game. Over a few "
            "hands, skill also holds right and wrong guesses about hidden cards.",
            aside=True,
        )

    def _same_deals(self) -> Iterator[Block]:
        rows = [[Cell(self.name), *_totals(self.own_recent), cells.BLANK]]
        for name, results in self.on_recent.items():
            lead = cells.money(self.own_recent.lead_over(results, self.confidence), signed=True)
            rows.append([Cell(name), *_totals(results), cells.BLANK if name == CEILING else lead])
        columns = ["Who", "Cards home", "Clears", "Result", "Lead over them a hand"]
        yield DataTable("The same deals", columns, rows)
        yield Paragraph(
            f"This covers {self._covered}. {named('expert')} sees only what a player sees. Seeing "
            "every card is the most that the deals could pay.",
            aside=True,
        )
        found, upper = self.found, self.upper
        if found.total > self.baselines.found.total:
            yield Paragraph(
                "Where more cards would pay less, the solver stops early.",
                aside=True,
            )
        if undecided := sum(map(ne, found.outcomes, upper.outcomes)):
            yield Paragraph(
                f"The solver left {counted(undecided, 'deal')} undecided, so seeing every card "
                f"may make as much as {cells.amount(upper.total, signed=True).text}.",
                aside=True,
            )
        everyone = self.own_recent, *self.on_recent.values()
        rows = [
            [
                Cell(f"{hand.id}"),
                Cell(hand.rules.name),
                *(cells.count(results.outcomes[index].cards) for results in everyone),
                # Where more cards may cost more, the bound is on the result and not on the cards.
                cells.BLANK
                if hand.paytable.depends_on_play
                else cells.count(upper.outcomes[index].cards),
            ]
            for index, hand in enumerate(self.recent)
        ]
        columns = ["Hand", "Rules", self.name, *self.on_recent, "Proven bound"]
        yield DataTable("Cards home, hand by hand", columns, rows, folded=True)


def _totals(results: HandResults) -> list[Cell]:
    total = cells.amount(results.total, signed=True)
    return [cells.count(sum(results.cards)), cells.count(results.clears), total]

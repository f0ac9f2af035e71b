"""The section on what luck can do in a session, to the player and to the house."""

from collections.abc import Iterator, Sequence

from casino.game.paytable import dollars
from casino.report import cells, charts
from casino.report.glossary import Glossary
from casino.report.model import Block, Cell, CsvOnly, DataTable, Paragraph, named
from casino.stats.estimates import PlayerEstimates
from casino.stats.risk import LONGEST_RUN, Risk, RiskSession, rare_prize, risk
from casino.support.phrases import counted, listed
from casino.support.progress import map_with_progress

#: With fewer hands than this, the measured payouts are too rough a guide to risk to go unremarked.
FEW_HANDS = 1000
#: A rare prize gets a caution if its chance leaves this share of the stake in doubt.
_SWAYS_EDGE = 0.01
_RARE_PRIZE = (
    "Where the top prize is rare, each figure takes its chance from the end of its range that is "
    "worse for the side in question."
)
COARSE_GRID = (
    "Some amounts were rounded to a coarser grid, keeping their mean, so these figures are close "
    "but not exact."
)


class RiskSection:
    """The spread of a session's result, the risk of ruin and the reserve, for each player."""

    def __init__(self, ranked: Sequence[PlayerEstimates], session: RiskSession) -> None:
        self.ranked, self.session = ranked, session
        self._bankroll = dollars(session.bankroll_cents, short=True)
        self._found: dict[str, Risk] = {}

    def of(self, policy: PlayerEstimates) -> Risk:
        if policy.name not in self._found:
            self._found[policy.name] = risk(policy, self.session)
        return self._found[policy.name]

    def _all(self) -> list[tuple[str, Risk]]:
        return map_with_progress(
            lambda p: (p.name, self.of(p)), self.ranked, "Risk figures", "policies"
        )

    def in_brief(self) -> Iterator[Block]:
        """What may happen to the strongest player."""
        player, found = self.ranked[0], self.of(self.ranked[0])
        low, high = (cells.amount(found.spread[p], signed=True).text for p in (5, 95))
        yield Paragraph(
            f"In a session of {counted(self.session.hands, 'hand')}, {named(player.name)} ends "
            f"between {low} and {high}, 9 times in 10. Its chance of ending ahead is "
            f"{cells.chance(found.ahead).text}, and its risk of ruin with "
            f"{self._bankroll} is {cells.chance(found.ruin).text}."
        )
        yield from (Paragraph(text, caution=True) for text in self.cautions([player]))

    def cautions(self, players: Sequence[PlayerEstimates]) -> Iterator[str]:
        rare = [named(p.name) for p in players if p.hands >= FEW_HANDS and _prize_in_doubt(p)]
        unsure = [named(p.name) for p in players if p.hands < FEW_HANDS or not p.plain.ev.sign]
        if rough := [name for name in unsure if name not in rare]:
            yield (
                f"For {listed(rough)} there are too few hands to fix the edge, so take the risk "
                "figures as rough."
            )
        if rare:
            yield (
                f"For {listed(rare)} the top prize is rare or unseen, and its chance sways the "
                "edge. Each risk figure takes the chance that is worse for its side."
            )

    def blocks(self, glossary: Glossary, slug: str) -> Iterator[Block]:
        hands, risks = counted(self.session.hands, "hand"), self._all()
        yield Paragraph(
            f"You sit down with {self._bankroll} for {hands}. "
            "These swings are the luck of the cards, which more simulating cannot shrink."
        )
        yield CsvOnly([Paragraph(text, caution=True) for text in self.cautions(self.ranked[:1])])
        yield from (Paragraph(text, caution=True) for text in self.cautions(self.ranked[1:]))
        yield DataTable(
            f"Result after {hands}, all played",
            ["Policy", "Worst 5%", "Worst 25%", "Median", "Best 25%", "Best 5%"],
            [
                [Cell(name), *(cells.amount(x, signed=True) for x in found.spread.values())]
                for name, found in risks
            ],
        )
        yield charts.bankroll_fan(self.ranked[0], self.session, slug)
        columns = ["Policy", "Ahead", "Risk of ruin", "Hands until edge shows", "House reserve"]
        rows = [[Cell(name), *_risk_cells(found)] for name, found in risks]
        yield from glossary.explaining(DataTable("Risk to each side", columns, rows))
        prizes = [
            [
                Cell(name),
                cells.amount(prize.pays),
                cells.count(prize.hits),
                cells.percent(prize.probability),
            ]
            for name, found in risks
            if (prize := found.rare_prize)
        ]
        if prizes:
            columns = ["Policy", "Pays", "Times won", "Chance a hand"]
            yield CsvOnly([DataTable("The top prize", columns, prizes)])
            yield Paragraph(_RARE_PRIZE, aside=True, caution=True)
        if not all(found.exact for _, found in risks):
            yield Paragraph(COARSE_GRID, aside=True)


def _prize_in_doubt(player: PlayerEstimates) -> bool:
    prize = rare_prize(player)
    return bool(prize and prize.pays * prize.probability.width > _SWAYS_EDGE * player.stake)


def _risk_cells(found: Risk) -> list[Cell]:
    hands = found.hands_until_edge_shows
    unknown = "edge not known" if found.prize_decides_edge else f"over {LONGEST_RUN:,}"
    return [
        cells.chance(found.ahead),
        cells.chance(found.ruin),
        cells.count(hands) if hands else Cell(unknown),
        cells.amount(found.house_reserve),
    ]

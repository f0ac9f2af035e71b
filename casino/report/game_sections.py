"""The sections of a report on one game, and the same figures as JSON."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, replace
from functools import cached_property
from itertools import combinations

from casino.game.paytable import MAX_CENTS, Paytable, dollars
from casino.report import (
    cautions,
    cells,
    charts,
    provenance,
    summary,
    tables,
    verdict_text,
    wording,
)
from casino.report.design_section import DesignAnswers, DesignQuestions
from casino.report.glossary import Glossary
from casino.report.model import (
    Block,
    Cell,
    CsvOnly,
    DataTable,
    Json,
    KeyFigures,
    Paragraph,
    Section,
    named,
    strip_marks,
)
from casino.report.risk_section import RiskSection
from casino.stats.analysis import Analysis
from casino.stats.estimates import FURTHER_ESTIMATES, PlayerEstimates
from casino.stats.risk import Risk, RiskSession
from casino.support.errors import InputError
from casino.support.phrases import counted


class GameReport:
    """The report on one game.

    `slug` starts the names of its charts, to keep them apart from another game's.
    """

    def __init__(
        self, game: Analysis, session: RiskSession, asked: DesignQuestions, slug: str = ""
    ) -> None:
        stake = game.paytable.stake(game.rules.decks)
        if session.bankroll_cents < stake:
            raise InputError(
                f"a bankroll of {dollars(session.bankroll_cents)} cannot pay for one hand of "
                f"{game.rules.name}; give --bankroll {dollars(stake, short=True)[1:]} or more"
            )
        self.game, self.session, self.slug = game, session, slug
        self.answers = DesignAnswers(game, asked, session)

    def in_brief(self) -> Iterator[Block]:
        """The answers to the questions asked, the table of the players, and a session."""
        game = self.game
        yield from cautions.paragraphs(game)
        yield from self.answers.in_brief()
        yield tables.players(game)
        yield from (Paragraph(wording.comparison(pair)) for pair in tables.neighbours(game)[:1])
        if game.policies:
            yield from self._risks.in_brief()

    def first_screen(self) -> Iterator[Block]:
        game = self.game
        if game.priced:
            yield KeyFigures(list(self._key_figures()))
            yield charts.edge_by_policy(game, f"{self.slug}edge")
        yield from self.in_brief()
        legend = summary.legend([game])
        yield replace(legend, text=f"{legend.text} {provenance.in_brief(game)}")

    def _key_figures(self) -> Iterator[tuple[str, Cell]]:
        game, best = self.game, self.game.priced[0]
        who = "a player who sees every card" if best.sees_every_card else named(best.name)
        yield f"House edge against {who}", tables.measure(best, "House edge")
        pack, ceiling = f"A {wording.price_alone(game.paytable)} pack pays", game.verdict.ceiling
        if game.outlay_varies:
            yield f"Mean outlay of {who}", tables.measure(best, "Mean outlay")
        else:
            yield f"{pack} {who}", tables.measure(best, "Fair price")
        if ceiling and game.outlay_varies:
            yield "Fair play makes at most", Cell(cells.top_price(ceiling.ev))
        elif ceiling:
            yield "Fair play gets back at most", Cell(cells.top_price(ceiling.fair_price))
        if game.policies:
            ahead = cells.chance(self._risks.of(best).ahead)
            yield f"Ahead after {counted(self.session.hands, 'hand')}", ahead

    def sections(self) -> Iterator[Section]:
        game, glossary = self.game, Glossary(outlay_varies=self.game.outlay_varies)
        if answers := list(self.answers.blocks(glossary)):
            yield Section("What you asked", answers)
        yield Section("The estimates, and how sure they are", list(self._estimates(glossary)))
        if game.priced:
            yield Section("Could the house be beaten?", list(self._verdict(glossary)))
        if game.comparisons:
            yield Section("Which policy is best", list(self._ranking()))
        if game.priced:
            yield Section("How the hands end", list(self._payouts(glossary)))
            yield Section("At other paytables", list(self._paytables()))
        if game.policies:
            risks = self._risks.blocks(glossary, f"{self.slug}bankroll")
            yield Section("What may happen to you", list(risks))
        yield Section("What was run", list(provenance.blocks(game)))

    def data(self) -> Json:
        data = summary.document(self.game)
        data["policies"] = [
            policy_entry(self.game, player, self._risks.of(player))
            for player in self.game.fair_players
        ]
        self.answers.add_to(data)
        data["cautions"] += map(strip_marks, self._risks.cautions(self._risks.ranked))
        return data | {
            "sources": [
                {"run": run.id, "version": run.version, "command": provenance.command(run)}
                for run in self.game.runs
            ],
            "session": {"bankroll": self.session.bankroll_cents / 100, "hands": self.session.hands},
            "paytables": [_repriced(game) for game in self._side_by_side],
            "prices": [_repriced(game) for game in self._price_ladder],
        }

    def _estimates(self, glossary: Glossary) -> Iterator[Block]:
        game = self.game
        worth = ["Expected value", "House edge", "Return to player"]
        table = tables.measures("Worth of a hand", game.priced, worth)
        if not game.priced:
            table = tables.measures("Clears", game.everyone, ["Clear rate"])
        yield CsvOnly(cautions.paragraphs(game))
        yield from glossary.explaining(table)
        yield from (Paragraph(text, aside=True, caution=True) for text in cautions.on_method(game))
        yield from (Paragraph(text, aside=True) for text in cautions.could_narrow(game))
        if not game.priced:
            return
        if costs := tables.of_outlay(game):
            yield from glossary.explaining(tables.measures("Cost of a hand", game.priced, costs))
        rates = ["Mean cards", "Profit rate", "Push rate", "Clear rate"]
        yield from glossary.explaining(tables.measures("Outcomes", game.everyone, rates))
        terms = ["Fair price", "Fair pay per card", "Standard deviation", "Volatility index"]
        yield from glossary.explaining(tables.measures("Fair terms and swings", game.priced, terms))

    def _verdict(self, glossary: Glossary) -> Iterator[Block]:
        game = self.game
        yield Paragraph(f"{verdict_text.sentence(game)} {verdict_text.next_step(game)}".rstrip())
        if game.fair:
            ends = game.with_fair([*game.strongest_first[:1], *filter(None, [game.ceiling])])
            names = ["Mean cards", "House edge", "Fair price"]
            table = tables.measures("The best player and the limits", ends, names)
            yield from glossary.explaining(table)
        yield Paragraph(verdict_text.ABOUT, aside=True)

    def _ranking(self) -> Iterator[Block]:
        game, pairs = self.game, len(self.game.comparisons)
        rows = [
            [
                Cell(player.name),
                cells.count(game.ranks[player.name]) if player.name in game.ranks else cells.BLANK,
                tables.measure(player, "Expected value"),
            ]
            for player in game.priced
        ]
        ranking = DataTable("Ranking", ["Policy", "Rank", "Expected value"], rows)
        every = [game.compare(a, b) for a, b in combinations(game.ranked, 2)]
        neighbours = tables.differences("Each against the next", tables.neighbours(game))
        yield CsvOnly([ranking, neighbours] if pairs > 1 else [ranking])
        yield from tables.comparisons("Every pair" if pairs > 1 else neighbours.title, every)
        about = (
            "The difference is the first policy's result less the second's, judged deal by deal so "
            "that their shared luck cancels. A deal is won if it paid the first more."
        )
        if pairs > 1:
            about += (
                f" The ranges are widened until all {pairs} hold together at "
                f"{wording.level(game.level)} (Bonferroni's correction)."
            )
        yield Paragraph(about, aside=True)

    def _payouts(self, glossary: Glossary) -> Iterator[Block]:
        first, *others = self.game.priced
        yield charts.distributions(self._foremost, f"{self.slug}payouts")
        yield from glossary.explaining(_payout_table(first))
        yield CsvOnly(list(map(_payout_table, others)))

    def _paytables(self) -> Iterator[Block]:
        game, others, ladder = self.game, self._side_by_side, self._price_ladder
        kept_as = "outcomes" if game.paytable.depends_on_play else "cards"
        yield Paragraph(
            f"A run keeps {kept_as} and not dollars, so its hands can be priced afresh."
        )
        label = wording.price if self._is_historical else wording.price_alone
        by = "paytable" if self._is_historical else "price, at the same pays"
        by += ", with another first instalment" * bool(game.paytable.instalments_cents)
        edges = self._by_paytable(f"House edge by {by}", others, "House edge", label)
        shown = {player.name for player in game.with_fair(self._foremost)}
        kept = [0, *(n for n, name in enumerate(edges.columns) if name in shown)]
        rows = [[row[n] for n in kept] for row in edges.rows]
        yield DataTable(edges.title, [edges.columns[n] for n in kept], rows, repeats=True)
        if any(policy.played_for for each in (*others, *ladder) for policy in each.policies):
            text = f"A figure marked {tables.REPRICED} is of play for another paytable."
            yield Paragraph(text, aside=True, caution=True)
        yield charts.edge_against_price(ladder, game, self._foremost, f"{self.slug}prices")
        values = self._by_paytable(f"Expected value by {by}", others, "Expected value", label)
        prices = self._by_paytable("House edge by price", ladder, "House edge", wording.price_alone)
        yield CsvOnly([edges, values, prices])

    @property
    def _foremost(self) -> list[PlayerEstimates]:
        """The strongest player and the solver, or without the solver the two strongest."""
        priced = self.game.priced
        return [*priced[:1], *priced[1:][-1:]] if priced[-1].sees_every_card else priced[:2]

    def _by_paytable(
        self, title: str, games: list[Analysis], name: str, label: Callable[[Paytable], str]
    ) -> DataTable:
        names = [player.name for player in self.game.with_fair(self.game.priced)]
        rows = []
        for game in games:
            players = {player.name: player for player in game.with_fair(game.players)}
            figures = (tables.measure(players[each], name) for each in names)
            rows.append([Cell(label(game.paytable)), *figures])
        return DataTable(title, ["Price of a pack", *names], rows)

    @cached_property
    def _risks(self) -> RiskSection:
        return RiskSection(self.game.strongest_first, self.session)

    @cached_property
    def _side_by_side(self) -> list[Analysis]:
        """This paytable at the prices of the old accounts, and at its own."""
        own = self.game.paytable
        pays = self._historical_pays if self._is_historical else [own]
        told = [other for each in pays for other in _at_prices(each, (50_00, 52_00))]
        return [self.game.at(paytable) for paytable in dict.fromkeys([*told, own])]

    @property
    def _historical_pays(self) -> list[Paytable]:
        """$5 a card, without and with the prize of the old accounts."""
        return [Paytable(), Paytable(clear_pays_cents=500_00 * self.game.rules.decks)]

    @property
    def _is_historical(self) -> bool:
        same = _at_prices(self.game.paytable, [Paytable().price_cents])
        return any(pays in self._historical_pays for pays in same)

    @cached_property
    def _price_ladder(self) -> list[Analysis]:
        """Round prices on both sides of this report's."""
        paytable = self.game.paytable
        unit = 10 ** max(0, math.floor(math.log10(paytable.price_cents / 8)))
        step = unit * next(n for n in (5, 2, 1) if n == 1 or 8 * n * unit <= paytable.price_cents)
        prices = [step * (paytable.price_cents // step + n) for n in range(-4, 5)]
        return list(map(self.game.at, _at_prices(paytable, prices)))


def _at_prices(paytable: Paytable, prices: Iterable[int]) -> Iterator[Paytable]:
    """The paytable at each price that it can have. The change falls on the first instalment."""
    later = paytable.instalments_cents[1:]
    for price in prices:
        if max(1, sum(later)) <= price <= MAX_CENTS:
            parts = (price - sum(later), *later) if later else ()
            yield replace(paytable, price_cents=price, instalments_cents=parts)


def policy_entry(game: Analysis, player: PlayerEstimates, risk: Risk) -> Json:
    """All that the report's JSON says of a fair player, but for the answers to questions."""
    return (
        player.to_dict()
        | player.estimates(*FURTHER_ESTIMATES)
        | {
            "rank": game.ranks.get(player.name),
            "params": dict(player.tally.params),
            "source_hash": player.tally.source_hash,
            "payouts": [asdict(row) for row in player.payout_table()],
            "risk": asdict(risk),
        }
    )


def _payout_table(player: PlayerEstimates) -> DataTable:
    found = player.payout_table()
    rows = [
        [
            cells.count(row.cards),
            cells.count(row.hits),
            cells.percent(row.probability),
            cells.one_in(row.probability),
            cells.amount(row.payout),
            cells.share(row.share_of_return),
        ]
        for row in found
    ]
    columns = ["Cards", "Hits", "Probability", "1 in", "Payout", "Share of return"]
    # One count of cards may have several payouts, and CSV needs a name for each row.
    names = [f"{row.cards} paying {cells.amount(row.payout).text}" for row in found]
    names *= player.paytable.depends_on_play
    return DataTable(f"Payout table of {named(player.name)}", columns, rows, names=names)


def _repriced(game: Analysis) -> Json:
    measures = ("ev", "house_edge")
    ceiling = game.ceiling if game.ceiling and not game.ceiling.clears_only else None
    return {
        "paytable": game.paytable.in_dollars(),
        "policies": [
            {"name": p.name, "repriced": bool(p.played_for)} | p.estimates(*measures)
            for p in game.fair_players
        ],
        "ceiling": ceiling and ceiling.estimates(*measures),
        "fair_ceiling": game.fair and game.fair.estimates(*measures),
    }

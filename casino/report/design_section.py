"""The section that answers a designer's questions, and the same answers as JSON."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from casino.game.paytable import Paytable, dollars
from casino.report import cells, tables, wording
from casino.report.glossary import Glossary
from casino.report.model import Block, Cell, CsvOnly, DataTable, Json, Paragraph, named, strip_marks
from casino.report.risk_section import COARSE_GRID, FEW_HANDS
from casino.stats.analysis import Analysis
from casino.stats.estimates import PlayerEstimates
from casino.stats.fair_ceiling import FairCeiling
from casino.stats.intervals import Estimate
from casino.stats.player_mix import Mix, mix_of
from casino.stats.risk import (
    Bankroll,
    Risk,
    RiskSession,
    house_bankroll,
    mix_risk,
    player_bankroll,
)
from casino.support.phrases import counted, listed

MIX = "the mix"


@dataclass(frozen=True, kw_only=True)
class DesignQuestions:
    """What a designer asked, in shares of 1. Each is None unless it was asked."""

    target_edge: float | None = None
    mix: Mapping[str, float] | None = None
    ruin: float | None = None


class DesignAnswers:
    """One game's price for an edge, edge against a mix, and bankrolls for a risk of ruin."""

    def __init__(self, game: Analysis, asked: DesignQuestions, session: RiskSession) -> None:
        self.game, self.asked, self.session, self.hands = game, asked, session, session.hands
        self.mix = mix_of(game, asked.mix) if asked.mix else None

    def in_brief(self) -> Iterator[Block]:
        """A paragraph for each answer."""
        if self.asked.target_edge is not None:
            yield Paragraph(" ".join(self._prices_in_words(self.asked.target_edge)))
        if self.asked.mix:
            yield Paragraph(self._mix_in_words(self.asked.mix))
        if self.asked.ruin is not None:
            yield Paragraph(self._ruin_in_words(self.asked.ruin))
        yield from (Paragraph(text, caution=True) for text in self.cautions())

    def blocks(self, glossary: Glossary) -> Iterator[Block]:
        """A table for each answer, with every player."""
        if self.mix:
            yield from glossary.explaining(mix_table(self.mix))
        if self.asked.target_edge is not None and self.game.priced:
            yield from glossary.explaining(self._prices(self.asked.target_edge))
        if self.asked.ruin is not None and self.game.policies:
            yield from self._ruin(glossary, self.asked.ruin)
        if said := self.cautions():
            yield CsvOnly([Paragraph(text, caution=True) for text in said])

    def add_to(self, data: Json) -> None:
        """Put the answers into the game's document, each beside the figures of its player."""
        game, (edge, ruin) = self.game, (self.asked.target_edge, self.asked.ruin)
        entries = list(zip(data["policies"], game.fair_players, strict=True))
        if self.asked.mix:
            data["mix"] = self.mix and self._mix_data(self.mix)
        if edge is not None:
            data["target_edge"] = edge
            ceiling = [(data["ceiling"], p) for p in game.priced if p.sees_every_card]
            for entry, player in [*entries, *ceiling]:
                entry["price_for_edge"] = asdict(player.price_for_edge(edge))
            if game.fair:
                data["fair_ceiling"]["price_for_edge"] = asdict(game.fair.safe_price(edge))
        if ruin is not None:
            data["ruin"] = ruin
            for entry, policy in entries:
                yours, houses = self.bankrolls[policy.name]
                entry |= _bankroll_data(yours) | _bankroll_data(houses, "house_")
        data["cautions"] += [strip_marks(text) for text in self.cautions()]

    def cautions(self) -> list[str]:
        return [*self._on_prices(), *self._on_ruin()]

    def _mix_data(self, mix: Mix) -> Json:
        data = mix.to_dict() | {"risk": asdict(self.mix_risk)}
        if self.asked.target_edge is not None:
            data["price_for_edge"] = asdict(mix.price_for_edge(self.asked.target_edge))
        if self.against_mix:
            data |= _bankroll_data(self.against_mix, "house_")
        return data

    def _mix_in_words(self, shares: Mapping[str, float]) -> str:
        if self.mix is None:
            names = listed([named(name) for name in shares])
            return f"There is no mix here, as this game was not played by each of {names}."
        night, edge = self.mix_risk, marked(cells.edge(self.mix.house_edge), self.mix)
        low, high = (cells.amount(0 - night.spread[p], signed=True).text for p in (95, 5))
        return (
            f"Against a mix of {wording.shares(self.mix.shares)}, the house edge is "
            f"{cells.inline(edge)}. Over {counted(self.hands, 'hand')} the house makes {low} to "
            f"{high}, 9 times in 10. Its chance of a loss is {cells.chance(night.ahead).text}, and "
            f"its reserve {cells.amount(night.house_reserve).text}."
        )

    def _prices(self, edge: float) -> DataTable:
        now = f"House edge at {wording.price_alone(self.game.paytable)}"
        rows = [
            [Cell(player.name), price_cell(player, edge), tables.measure(player, "House edge")]
            for player in self.game.with_fair(self.game.priced)
        ]
        if mix := self.mix:
            now_against = marked(cells.edge(mix.house_edge), mix)
            rows.append([Cell(MIX), mix_price_cell(mix, edge), now_against])
        title = f"Price for a house edge of {wording.level(edge)}"
        return DataTable(title, ["Policy", "Price a pack", now], rows)

    def _prices_in_words(self, edge: float) -> Iterator[str]:
        """Against the strongest player that was tried, the mix, and every fair player."""
        if not self.game.priced:
            yield "No price can be given, as the solver was asked only about clears."
            return
        target, ceiling = wording.level(edge), self.game.verdict.ceiling
        for best in self.game.strongest_first[:1]:
            cell = price_cell(best, edge)
            charge = self._charge(f"{cells.inline(cell)} a pack", best.price_for_edge(edge).value)
            yield f"For a house edge of {target} against {named(best.name)}, {charge}."
        if mix := self.mix:
            charge = self._charge(mix_price_cell(mix, edge).text, mix.price_for_edge(edge).value)
            yield f"Against the mix, {charge}."
        if ceiling:
            price = ceiling.safe_price(edge)
            charge = self._charge(cells.top_price(price), cells.round_up(price.high, 2))
            yield f"To keep at least {target} against every fair player, {charge}."
        else:
            how = named("casino solve --fair")
            yield f"For a price that holds against every fair player, add a run of {how}."

    def _charge(self, shown: str, price: float) -> str:
        """Say how a price is to be charged, or that it cannot be."""
        first = _first_payment(self.game.paytable, price)
        if first < 0:
            return "no price will do, as the house keeps more even if the deal is free"
        parts = f", with {dollars(first)} as the first instalment"
        return f"charge {shown}" + parts * bool(self.game.paytable.instalments_cents)

    def _on_prices(self) -> Iterator[str]:
        in_doubt = [named(p.name) for p in self.game.strongest_first if _minds_price(p)]
        if self.asked.target_edge is not None and in_doubt:
            yield (
                f"A price marked {tables.REPRICED} supposes the same play, but {listed(in_doubt)} "
                "looked at a paytable other than the one with that price. Simulate at it to check."
            )

    def _ruin_in_words(self, ruin: float) -> str:
        if not self.game.policies:
            return "No bankroll can be given, as no policy played."
        first, hands = self.game.strongest_first[0], counted(self.hands, "hand")
        yours, houses = (cells.amount(side.session).text for side in self.bankrolls[first.name])
        mixed = self.against_mix and cells.amount(self.against_mix.session).text
        return (
            f"To keep the risk of ruin to {wording.level(ruin)} over {hands}, {named(first.name)} "
            f"needs {yours}, and the house needs {houses} against it"
            + (f", or {mixed} against the mix." if mixed else ".")
        )

    def _ruin(self, glossary: Glossary, ruin: float) -> Iterator[Block]:
        hands = counted(self.hands, "hand")
        rows = [
            [Cell(name), *bankroll_cells(yours, houses)]
            for name, (yours, houses) in self.bankrolls.items()
        ]
        if self.against_mix:
            rows.append([Cell(MIX), *bankroll_cells(None, self.against_mix)])
        title = f"Bankroll for a {wording.level(ruin)} risk of ruin in {hands}"
        columns = ["Policy", "Player", "House", "Player, no end", "House, no end"]
        kept = [n for n in range(len(columns)) if any(row[n] != cells.BLANK for row in rows)]
        table = DataTable(
            title, [columns[n] for n in kept], [[row[n] for n in kept] for row in rows]
        )
        yield from glossary.explaining(table, "House bankroll", *["No end"] * (len(kept) > 3))
        if not all(side.exact for sides in self.bankrolls.values() for side in sides):
            yield Paragraph(COARSE_GRID, aside=True)

    def _on_ruin(self) -> Iterator[str]:
        if self.asked.ruin is None:
            return
        ranked, enough = self.game.strongest_first, max(FEW_HANDS, self.hands)
        if rough := [named(policy.name) for policy in ranked if policy.hands < enough]:
            yield (
                f"A session's bankroll takes the measured payouts as the true ones. For "
                f"{listed(rough)} they rest on under {enough:,} hands, so it is rough."
            )

    @cached_property
    def bankrolls(self) -> dict[str, tuple[Bankroll, Bankroll]]:
        """The player's and the house's."""
        ruin, hands = self.asked.ruin, self.hands
        assert ruin is not None
        return {
            p.name: (player_bankroll(p, hands, ruin), house_bankroll([(p, 1)], p.ev, hands, ruin))
            for p in self.game.strongest_first
        }

    @cached_property
    def mix_risk(self) -> Risk:
        assert self.mix
        return mix_risk(self.mix.players, self.session)

    @cached_property
    def against_mix(self) -> Bankroll | None:
        if self.mix is None or self.asked.ruin is None:
            return None
        return house_bankroll(self.mix.players, self.mix.ev, self.hands, self.asked.ruin)


def mix_table(mix: Mix) -> DataTable:
    """Tabulate the players of a mix, and the mix as a whole."""
    names = ["Expected value", "House edge"]
    rows = [
        [Cell(policy.name), cells.share(share), *(tables.measure(policy, name) for name in names)]
        for policy, share in mix.players
    ]
    whole = (marked(cell, mix) for cell in (cells.result(mix.ev), cells.edge(mix.house_edge)))
    rows.append([Cell(MIX), cells.share(1), *whole])
    return DataTable("A mix of players", ["Policy", "Share of hands", *names], rows)


def price_cell(player: PlayerEstimates | FairCeiling, edge: float) -> Cell:
    """Show the price for an edge, marked if the player might play otherwise at it."""
    is_limit = isinstance(player, FairCeiling)
    price = player.safe_price(edge) if is_limit else player.price_for_edge(edge)
    cell = _price_if_possible(price, player.paytable)
    return (
        tables.repriced(cell)
        if isinstance(player, PlayerEstimates) and _minds_price(player)
        else cell
    )


def mix_price_cell(mix: Mix, edge: float) -> Cell:
    """Show the price for an edge against a mix."""
    return marked(_price_if_possible(mix.price_for_edge(edge), mix.paytable), mix)


def _price_if_possible(price: Estimate, paytable: Paytable) -> Cell:
    cell = cells.price(price)
    is_possible = _first_payment(paytable, price.value) >= 0
    return cell if is_possible else replace(cell, text="none will do", interval="")


def _first_payment(paytable: Paytable, price: float) -> int:
    """What is due at the deal, in cents, if a pack costs so many dollars."""
    return round(100 * price) - sum(paytable.instalments_cents[1:])


def marked(cell: Cell, mix: Mix) -> Cell:
    """Mark a figure of a mix if one of its policies played for another paytable."""
    return tables.repriced(cell) if any(policy.played_for for policy, _ in mix.players) else cell


def bankroll_cells(yours: Bankroll | None, houses: Bankroll) -> list[Cell]:
    """Show both sides' bankrolls, for a session and for play without end."""
    session, endless = (yours.session, yours.endless) if yours else (None, None)
    amounts = (session, houses.session, endless, houses.endless)
    return [cells.BLANK if amount is None else cells.amount(amount) for amount in amounts]


def _minds_price(player: PlayerEstimates) -> bool:
    """Whether it might play otherwise at the price that is found."""
    return bool(player.played_for) or player.tally.stakes == "all"


def _bankroll_data(bankroll: Bankroll, side: str = "") -> Json:
    return {
        f"{side}bankroll_for_ruin": bankroll.session,
        f"{side}bankroll_for_endless_play": bankroll.endless,
    }

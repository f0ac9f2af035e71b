"""One player's figures, as the library gives them: a policy's, a ceiling's or a mix's."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Generic, TypeVar, cast

from casino.api import questions
from casino.api.result_base import Displayable, Json, flat
from casino.inputs.numbers import Number
from casino.report import design_section, tables, verdict_text
from casino.report.game_sections import policy_entry
from casino.report.model import Block, Paragraph
from casino.stats import risk
from casino.stats.analysis import Analysis
from casino.stats.estimates import (
    CEILING_KEY,
    ESTIMATES,
    FURTHER_ESTIMATES,
    PLAY_ESTIMATES,
    PlayerEstimates,
)
from casino.stats.fair_ceiling import FairCeiling
from casino.stats.intervals import Estimate
from casino.stats.player_mix import Mix
from casino.stats.risk import Risk
from casino.stats.runs import Parameter
from casino.support.errors import InputError

T = TypeVar("T")


class _Measure(Generic[T]):
    """An estimate of a `Score`, which is worked out when it is first read.

    It is None where it means nothing, such as a ceiling's push rate.
    """

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, score: "Score | None", owner: type) -> T:
        has_it = score and score._figures.has(self._name)
        return cast(T, getattr(score._figures, self._name) if score and has_it else None)


class Score(Displayable):
    """One policy's result, or the ceiling's."""

    mean_cards = _Measure[Estimate]()
    ev = _Measure[Estimate]()
    house_edge = _Measure[Estimate]()
    clear_rate = _Measure[Estimate]()
    fair_price = _Measure[Estimate]()
    outlay = _Measure[Estimate]()
    bought_rate = _Measure[Estimate | None]()
    mean_redeals = _Measure[Estimate | None]()
    return_to_player = _Measure[Estimate]()
    standard_deviation = _Measure[Estimate]()
    volatility_index = _Measure[Estimate]()
    profit_rate = _Measure[Estimate]()
    push_rate = _Measure[Estimate]()
    fair_per_card = _Measure[Estimate | None]()

    def __init__(self, figures: PlayerEstimates, game: Analysis) -> None:
        self._figures, self._game, tally = figures, game, figures.tally
        self.name = CEILING_KEY if figures.sees_every_card else figures.name
        self.hands, self.circled = figures.hands, tally.circled
        self.histogram, self.source_hash = list(tally.histogram), tally.source_hash
        self.stakes, self.stops_at = tally.stakes, figures.stops_at
        self.params: dict[str, Parameter] = dict(tally.params)
        self.played_for = figures.played_for.in_dollars() if figures.played_for else None

    @property
    def narrowed(self) -> Json | None:
        """The longer run that narrowed its means, and those means without it."""
        return self._figures.narrowing()

    def price_for_edge(self, edge: Number) -> Estimate:
        """The price of a pack that gives the house this edge, such as `"4.5%"` or `0.045`."""
        if self._figures.clears_only:
            raise InputError("the solver was asked only about clears; solve without winnable")
        return self._figures.price_for_edge(questions.read_edge(edge))

    def bankroll_for_ruin(
        self, ruin: Number, *, hands: Number | None = None, house: bool = False
    ) -> float:
        """The dollars that keep the player's risk of ruin in a session to this, or the house's."""
        figures, session = self._figures, questions.read_session_hands(hands)
        if figures.sees_every_card:
            raise InputError("the solver has no risk figures; ask this of a policy")
        chance = questions.read_ruin(ruin)
        if house:
            return risk.house_bankroll([(figures, 1)], figures.ev, session, chance).session
        return risk.player_bankroll(figures, session, chance).session

    def to_dict(self) -> Json:
        """Its entry in the document of `report --format json`."""
        game, figures = self._game, self._figures
        if figures.sees_every_card:
            return game.ceiling_entry()
        session = questions.read_session([game], None, None)
        return policy_entry(game, figures, risk.risk(figures, session))

    def to_records(self) -> list[Json]:
        game, missing = self._game, dict.fromkeys(("value", "low", "high"))
        names = ESTIMATES + FURTHER_ESTIMATES + PLAY_ESTIMATES * game.paytable.depends_on_play
        found = {name: getattr(self, name) for name in names}
        row = {"rules": game.rules.name, "policy": self.name, "hands": self.hands}
        row |= {"swept": game.runs[-1].swept}
        row |= {name: asdict(each) if each else missing for name, each in found.items()}
        return [flat(row | game.paytable.in_dollars() | {"confidence": game.level})]

    def _blocks(self) -> Sequence[Block]:
        names = ["Hands", "Expected value", "House edge", "Mean cards", "Clear rate"]
        return [tables.measures("", [self._figures], names)]


class FairScore(Displayable):
    """A bound on what any player can expect who sees no hidden card."""

    def __init__(self, fair: FairCeiling) -> None:
        self._fair = fair
        self.samples, self.worlds, self.loose = fair.hands, fair.tally.worlds, fair.tally.loose
        self.mean_cards, self.ev = fair.mean_cards, fair.ev
        self.house_edge, self.fair_price = fair.house_edge, fair.fair_price

    def price_for_edge(self, edge: Number) -> Estimate:
        """At the top of this range the house keeps at least this edge against every fair player."""
        return self._fair.safe_price(questions.read_edge(edge))

    def to_dict(self) -> Json:
        return self._fair.to_dict()

    def to_records(self) -> list[Json]:
        return [flat(self.to_dict())]

    def _blocks(self) -> Sequence[Block]:
        names = ["Expected value", "House edge", "Mean cards"]
        note = Paragraph(verdict_text.about_fair(self._fair), aside=True)
        return [tables.measures("", [self._fair], names), note]


class MixScore(Displayable):
    """What a hand is worth on average, when each policy plays its share of them."""

    def __init__(self, mix: Mix) -> None:
        self._mix = mix
        self.shares, self.ev, self.house_edge = dict(mix.shares), mix.ev, mix.house_edge
        self.outlay = mix.outlay

    def price_for_edge(self, edge: Number) -> Estimate:
        """The price of a pack that gives the house this edge."""
        return self._mix.price_for_edge(questions.read_edge(edge))

    def risk(self, *, hands: Number | None = None, bankroll: Number | None = None) -> Risk:
        """A session's figures for the players together. The house's result is their opposite."""
        session = questions.read_session([self._mix.game], bankroll, hands)
        return risk.mix_risk(self._mix.players, session)

    def to_dict(self) -> Json:
        return self._mix.to_dict() | {"risk": asdict(self.risk())}

    def to_records(self) -> list[Json]:
        return [flat(self._mix.to_dict())]

    def _blocks(self) -> Sequence[Block]:
        return [design_section.mix_table(self._mix)]

"""A game's strategy card, with what it and each of its rules are worth."""

from collections.abc import Sequence

from casino.api import defaults
from casino.api.full_report import FullReport
from casino.api.results import Result
from casino.api.simulate import simulate
from casino.coach.card_examples import examples
from casino.inputs.numbers import Number
from casino.inputs.paytables.load import PaytableLike
from casino.inputs.rules import RulesLike, as_rules
from casino.policy.loading import PolicyLike, load_policy
from casino.report import card_sheet
from casino.report.card_sheet import CardRule, MeasuredCard, Slip
from casino.report.model import Block
from casino.strategy.card import small_print
from casino.strategy.card.cards import card_for
from casino.support.errors import InputError


class StrategyCard(FullReport):
    """A card to read, or to `write` as one printed page. `card` is its rules, in order."""

    def __init__(self, measured: MeasuredCard) -> None:
        subject = f"card-{measured.rules.name}{'-tracking' if measured.tracking else ''}"
        super().__init__(card_sheet.sheet(measured), subject)
        self._measured, self.card, self.slips = measured, measured.card, measured.slips
        self.ev, self.fair_price = measured.ev, measured.fair_price
        self.house_edge, self.gain_on_greedy = measured.house_edge, measured.gain_on_greedy

    def _blocks(self) -> Sequence[Block]:
        return card_sheet.terminal_blocks(self._measured)


def strategy_card(
    rules: RulesLike = "canfield",
    *,
    tracking: bool = False,
    hands: Number = defaults.HANDS,
    seed: Number = defaults.CARD_SEED,
    paytable: PaytableLike | None = None,
    jobs: Number | None = None,
    progress: bool = False,
) -> StrategyCard:
    """The card for these rules, or the nearest, measured on them. Nothing is recorded."""
    game = as_rules(rules)
    card = card_for(game, tracking)
    if tracking and not card.tracks:
        raise InputError(
            f"{game.name} has no card for tracking, which is for games like canfield, with packets "
            "turned without limit; leave out --tracking"
        )
    basic = "basic:tracking=true" if tracking else "basic"
    numbers = range(1, len(card.rules) + 1)
    without = [f"{basic}{',' if tracking else ':'}without={number}" for number in numbers]
    slips = () if tracking else defaults.SLIPS
    humans = [load_policy(f"human:slip={slip}") for slip in slips]
    policies: list[PolicyLike] = [basic, "greedy", *without, *humans]
    result: Result = simulate(
        policies, game, hands=hands, seed=seed, paytable=paytable, jobs=jobs, progress=progress
    )
    exact, slipping = result[basic], [result[each.name] for each in humans]
    worths = [result.difference(basic, name).ev_difference for name in without]
    assert result.seed is not None
    measured = MeasuredCard(
        rules=game,
        paytable=result.paytable,
        made_for=card.preset,
        tracking=tracking,
        instructions=small_print.instructions(card, game),
        card=[
            CardRule(rule.text(tracking), example, worth)
            for rule, example, worth in zip(card.rules, examples(card, game), worths, strict=True)
        ],
        ties=small_print.ties(card, game),
        terms=small_print.terms(card, game),
        ev=exact.ev,
        fair_price=exact.fair_price,
        house_edge=exact.house_edge,
        gain_on_greedy=result.difference(basic, "greedy").ev_difference,
        slips=[
            Slip(slip, score.ev, score.fair_price, score.house_edge)
            for slip, score in zip(slips, slipping, strict=True)
        ],
        hands=result.hands,
        seed=result.seed,
        confidence=result.confidence,
    )
    return StrategyCard(measured)

"""A game's strategy card, with what it and each of its rules are worth."""

from collections.abc import Sequence
from itertools import starmap

from casino.api import defaults
from casino.api.full_report import FullReport
from casino.api.progress_bar import showing_progress
from casino.api.results import Result
from casino.api.simulate import simulate
from casino.coach.card_examples import examples
from casino.game.paytable import Paytable
from casino.inputs.numbers import Number
from casino.inputs.paytables.load import PaytableLike, as_paytable
from casino.inputs.rules import RulesLike, as_rules
from casino.policy.card_fit import card_at
from casino.policy.loading import PolicyLike, load_policy
from casino.report import card_sheet
from casino.report.card_sheet import CardRule, MeasuredCard, Slip
from casino.report.model import Block
from casino.strategy.card import small_print
from casino.support.errors import InputError
from casino.support.progress import progress_task


class StrategyCard(FullReport):
    """A card to read, or to `write` as one printed page. `card` is its rules, in order."""

    def __init__(self, measured: MeasuredCard) -> None:
        subject = f"card-{measured.rules.name}{'-tracking' if measured.tracking else ''}"
        super().__init__(card_sheet.sheet(measured), subject)
        self._measured, self.card, self.slips = measured, measured.card, measured.slips
        self.ev, self.fair_price = measured.ev, measured.fair_price
        self.buying, self.outlay = measured.buying, measured.outlay
        self.bought_rate = measured.bought_rate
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
    game, wager = as_rules(rules), as_paytable(paytable) or Paytable()
    with showing_progress(progress), progress_task("Fitting the card", "functions"):
        fit = card_at(game, wager, tracking)
    card, texts = fit.card, small_print.rule_texts(fit.card, fit.limits, game, wager)
    if tracking and not card.tracks:
        raise InputError(
            f"{game.name} has no card for tracking, which is for games like canfield, with packets "
            "turned without limit or fee; leave out --tracking"
        )
    basic = "basic:tracking=true" if tracking else "basic"
    numbers = range(1, len(texts) + 1)
    without = [f"{basic}{',' if tracking else ':'}without={number}" for number in numbers]
    slips = () if tracking else defaults.SLIPS
    humans = [load_policy(f"human:slip={slip}") for slip in slips]
    policies: list[PolicyLike] = [basic, "greedy", *without, *humans]
    result: Result = simulate(
        policies, game, hands=hands, seed=seed, paytable=wager, jobs=jobs, progress=progress
    )
    exact, slipping = result[basic], [result[each.name] for each in humans]
    worths = [result.difference(basic, name).ev_difference for name in without]
    assert result.seed is not None
    measured = MeasuredCard(
        rules=game,
        paytable=result.paytable,
        made_for=card.preset,
        tracking=tracking,
        instructions=small_print.instructions(card, game, fit.looks),
        buying=small_print.buying(card, fit.limits, game, wager),
        card=list(starmap(CardRule, zip(texts, examples(fit, game, wager), worths, strict=True))),
        ties=small_print.ties(card, game),
        terms=small_print.terms(card, fit.limits, game),
        ev=exact.ev,
        outlay=exact.outlay,
        bought_rate=exact.bought_rate,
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

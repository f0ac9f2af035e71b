"""Figures as sentences."""

from collections.abc import Mapping, Sequence

from casino.game.paytable import WAGERS, Paytable, dollars
from casino.report import cells
from casino.report.model import named
from casino.stats.analysis import Analysis
from casino.stats.estimates import PlayerEstimates
from casino.stats.intervals import Estimate
from casino.stats.paired_comparison import PairedComparison
from casino.stats.runs import Run
from casino.support.phrases import counted, listed

#: The share of an interval that may lie on one side, for a single margin to stand for both.
_LOPSIDED = 0.6


def capital(text: str) -> str:
    """Start text with a capital, and leave the rest as it is."""
    return text[:1].upper() + text[1:]


def level(confidence: float) -> str:
    """`95%`."""
    return f"{100 * confidence:g}%"


def shares(mix: Mapping[str, float]) -> str:
    """`70% greedy and 30% random`."""
    return listed([f"{100 * share:.4g}% {named(name)}" for name, share in mix.items()])


def price_alone(paytable: Paytable) -> str:
    """`$52`, whatever the pays."""
    return dollars(paytable.price_cents, short=True)


def price(paytable: Paytable) -> str:
    """`$52`, and whatever else is not the usual paytable; or a wager's name."""
    if name := next((name for name, wager in WAGERS.items() if wager == paytable), None):
        return f"the {name} wager"
    parts = [dollars(cents, short=True) for cents in paytable.instalments_cents]
    cost = price_alone(paytable) + (f" ({' + '.join(parts)})" if parts else "")
    fee = paytable.redeal_fee_cents
    terms = [f"{dollars(fee, short=True)} a redeal"] * bool(fee)
    terms += paytable.describe_pays()[paytable.per_card_cents == Paytable().per_card_cents :]
    return cost + (f" with {listed(terms)}" if terms else "")


def deals(run: Run) -> str:
    """`20,000 deals of seed 1`, or however else a run's deals were chosen."""
    if run.deals.first is None:
        hands = counted(run.hands, "pack" if run.deals.are_packs else "deal")
        return f"{hands} from {run.deals.packs_path or 'a list'}"
    if run.deals.seed is None:
        return f"{counted(run.hands, 'deal')} from number {run.deals.first}"
    return f"{counted(run.hands, 'deal')} of seed {run.deals.seed}"


def a_hand(amount: Estimate) -> str:
    """`$6.85 a hand (± $0.12)`, or with its range where that is lopsided."""
    cell, margin = cells.money(amount), cells.money_margin(amount)
    if not cell.interval:
        return f"{cell.text} a hand"
    if amount.margin > _LOPSIDED * amount.width:
        return f"{cell.text} a hand (between ${cell.interval.replace(' to ', ' and $')})"
    return f"{cell.text} a hand (± {margin})"


def outcome(figures: PlayerEstimates) -> str:
    """`greedy loses $6.85 a hand (± $0.12); the house keeps 13.2%`."""
    who = "a player who sees every card" if figures.sees_every_card else named(figures.name)
    if figures.clears_only:
        return f"{who} clears {cells.inline(cells.percent(figures.clear_rate))} of the deals"
    if not figures.ev.sign:
        return (
            f"{counted(figures.hands, 'hand')} cannot tell whether {who} or the house is ahead: "
            f"the expected value is {cells.inline(cells.result(figures.ev))} a hand"
        )
    size = a_hand(figures.ev.map(abs))
    who += ", which played for another paytable," * bool(figures.played_for)
    outlay = f"a mean outlay of {cells.money(figures.outlay).text}"
    if figures.ev.sign > 0 and figures.outlay_varies:
        return f"{who} wins {size}, on {outlay}"
    if figures.ev.sign > 0:
        pack = price_alone(figures.paytable)
        back = cells.money(figures.fair_price).text
        return f"{who} wins {size}, getting back {back} for each {pack} pack"
    edge = cells.percent(figures.house_edge, most=1 + (abs(figures.ev.value) < 0.5)).text
    return f"{who} loses {size}; the house keeps {edge}" + f" of {outlay}" * figures.outlay_varies


def result(game: Analysis) -> str:
    """The best player's result."""
    first = game.everyone[0]
    at = "" if first.clears_only else f" at {price(game.paytable)}"
    return f"On {named(game.rules_name)}{at}, {outcome(first)}."


def verdict(pair: PairedComparison) -> str:
    """Say which of two policies is better, or what can be said instead."""
    deals = counted(pair.paired_hands, "deal")
    if pair.alike and not pair.better:
        return "paid alike on " + ("every deal" if pair.all_paired else f"the {deals} paired")
    text = f"{named(pair.better.name)} is better" if pair.better else "too close to call"
    if not pair.better and pair.wins_more_often:
        text += f" in dollars, but {named(pair.wins_more_often.name)} is shown to win more deals"
    if pair.evidence == "unpaired":
        text += " (not paired)"
    elif pair.overrules_own_figures:
        text += f" (the difference is on the {deals} paired, not on all their hands)"
    if pair.hands_to_decide:
        hands = "hands" if pair.all_paired else "paired hands"
        text += f"; about {pair.hands_to_decide:,} {hands} would decide it"
    return text


def comparison(pair: PairedComparison) -> str:
    """Set one policy against another: the verdict, the difference and the deals won."""
    if pair.better is pair.b:
        pair = pair.reversed()
    a, b, (won, lost, drawn) = named(pair.a.name), named(pair.b.name), pair.won_lost_drawn
    gap = cells.inline(cells.money(pair.corrected, signed=not pair.better))
    text = f"{a} against {b}: {gap} a hand, {verdict(pair)}."
    if pair.better and not pair.overrules_own_figures:
        text = f"{a} is better than {b}, by {gap} a hand."
    if not won + lost:
        return text
    deals = counted(pair.paired_hands, "deal")
    return f"{text} Of {deals} that both played, {a} won {won:,}, lost {lost:,} and drew {drawn:,}."


def about_figures(games: Sequence[Analysis]) -> str:
    """Explain the house edge and the ranges."""
    levels = listed(list(dict.fromkeys(level(game.level) for game in games)), "or")
    paid = (
        "all that is paid in (the outlay)" if any(g.outlay_varies for g in games) else "the stake"
    )
    edge = f"House edge is the share of {paid} that the house keeps; below 0 the player is ahead. "
    return edge * any(game.priced for game in games) + f"Ranges are {levels} confidence intervals."

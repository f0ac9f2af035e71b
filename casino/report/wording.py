"""Figures as sentences."""

from collections.abc import Sequence

from casino.deals import DEALS_PER_SEED
from casino.phrases import counted, listed
from casino.report import cells
from casino.report.model import named
from casino.runs import Run
from casino.stats.analysis import Analysis
from casino.stats.comparing import Comparison
from casino.stats.figures import Figures
from casino.wager import Paytable, dollars


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def level(confidence: float) -> str:
    return f"{100 * confidence:g}%"


def price(paytable: Paytable) -> str:
    """`$52`, and whatever else is not the usual paytable."""
    pays = paytable.describe_pays()[paytable.per_card_cents == Paytable().per_card_cents :]
    return dollars(paytable.price_cents, short=True) + (f" with {listed(pays)}" if pays else "")


def seed(run: Run) -> int | None:
    """None unless the run's deals are a seed's, from its first."""
    first = run.deals.first
    return None if first is None or first % DEALS_PER_SEED else first // DEALS_PER_SEED


def deals(run: Run) -> str:
    if run.deals.first is None:
        return f"{counted(run.hands, 'pack')} from {run.deals.packs_path}"
    if seed(run) is None:
        return f"{counted(run.hands, 'deal')} from number {run.deals.first}"
    return f"{counted(run.hands, 'deal')} of seed {seed(run)}"


def outcome(figures: Figures) -> str:
    """`greedy loses $6.85 a hand; the house keeps 13.2%`."""
    who = "a player who sees every card" if figures.sees_every_card else named(figures.name)
    if figures.clears_only:
        return f"{who} clears {cells.inline(cells.percent(figures.clear_rate))} of the deals"
    if not figures.ev.sign:
        return (
            f"{counted(figures.hands, 'hand')} cannot tell whether {who} or the house is ahead: "
            f"the expected value is {cells.inline(cells.result(figures.ev))} a hand"
        )
    size = cells.money(figures.ev.map(abs)).text
    edge = cells.percent(figures.house_edge.map(abs), most=1 + (abs(figures.ev.value) < 0.5)).text
    if figures.ev.sign > 0:
        return f"{who} wins {size} a hand; the house loses {edge}"
    return f"{who} loses {size} a hand; the house keeps {edge}"


def finding(analysis: Analysis) -> str:
    """The best policy's result, and then the ceiling's."""
    first, ceiling = analysis.everyone[0], analysis.ceiling
    at = "" if first.clears_only else f" at {price(analysis.paytable)}"
    text = f"On {named(analysis.rules.name)}{at}, {outcome(first)}."
    if ceiling and ceiling is not first and (ceiling.clears_only or ceiling.ev.sign):
        text += f" {capital(outcome(ceiling))}."
    if ceiling and not ceiling.clears_only and ceiling.ev.sign < 0:
        text += " No player can beat this game."
    return text


def who_is_ahead(policies: Sequence[Figures]) -> str:
    """Every policy, on the side where its interval puts it."""
    winners, losers, unsure = (
        [named(policy.name) for policy in policies if policy.ev.sign == sign] for sign in (1, -1, 0)
    )
    sentences = [
        winners and f"The player is ahead with {listed(winners)}.",
        losers and f"The house is ahead against {listed(losers)}.",
        unsure and f"It is too early to tell who is ahead with {listed(unsure)}.",
    ]
    return " ".join(sentence for sentence in sentences if sentence)


def verdict(pair: Comparison) -> str:
    if pair.better:
        return f"{named(pair.better.name)} is better"
    if pair.alike:
        return "paid alike on every deal"
    if pair.hands_to_decide:
        return f"too close to call; about {pair.hands_to_decide:,} hands would decide it"
    return "too close to call"


def cautions(analysis: Analysis) -> list[str]:
    """What a reader must know before trusting the figures."""
    notes = [_partial(run) for run in analysis.runs if not run.complete]
    notes += [
        f"{named(policy.name)} went in circles in {counted(policy.tally.circled, 'hand')}. "
        "Such a hand is ended at the move limit, and counts with the cards then home."
        for policy in analysis.policies
        if policy.tally.circled
    ]
    if analysis.ceiling:
        notes.append(_ceiling(analysis, analysis.ceiling))
    if analysis.confidence.anytime:
        notes.append(
            "Play went on until a set precision was reached, so the intervals are of a wider "
            "kind that holds wherever a run stops."
        )
    return notes


def _partial(run: Run) -> str:
    asked = "" if run.precision_cents is not None else f" of {run.deals.count:,}"
    which = "This run" if run.id is None else f"Run {run.id}"
    return f"{which} is partial: it has played {run.hands:,}{asked} hands."


def _ceiling(analysis: Analysis, ceiling: Figures) -> str:
    text = "The ceiling sees every card, so no real player can do better on the same deals."
    if not analysis.undecided:
        return f"{text} The solver decided every deal."
    best = ceiling.at_best
    at_most = (
        f"{cells.percent(best.clear_rate).text} clear"
        if ceiling.clears_only
        else f"{cells.result(best.ev).text} a hand"
    )
    return (
        f"{text} The solver left {analysis.undecided:,} of {counted(ceiling.hands, 'deal')} "
        "undecided. The figure is the best that it found, and the interval also allows for the "
        f"most that it could not rule out ({at_most})."
    )


def about_ranges(confidence: float) -> str:
    return (
        f"The range with each figure is its {level(confidence)} confidence interval: ranges made "
        f"this way hold the true long-run value at least {level(confidence)} of the time."
    )

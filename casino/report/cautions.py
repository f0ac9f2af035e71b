"""What a reader must know before trusting the figures."""

from collections.abc import Iterator, Sequence

from casino.phrases import counted, listed
from casino.report import cells, stronger
from casino.report.model import Paragraph, named
from casino.runs import Run
from casino.stats.analysis import Analysis
from casino.stats.figures import Figures
from casino.stats.stopping import LOOKING
from casino.wager import dollars


def paragraphs(game: Analysis) -> list[Paragraph]:
    return [Paragraph(text, caution=True) for text in notes(game)]


def notes(game: Analysis) -> list[str]:
    partial = [run for run in game.counting if not run.complete]
    found = [_partial(run) for run in partial]
    if any(run.precision_cents is None for run in partial):
        found[-1] += f" {LOOKING}"
    found += [
        f"{named(policy.name)} went in circles in {counted(policy.tally.circled, 'hand')}. "
        "Such a hand is ended at the move limit, and counts with the cards then home."
        for policy in game.policies
        if policy.tally.circled
    ]
    if game.ceiling:
        found.append(" ".join(_ceiling(game, game.ceiling)))
    found += filter(None, [ceiling_too_low(game), _other_stakes(game)])
    return [*found, *_kinds_of_interval(game)]


def ceiling_too_low(game: Analysis) -> str:
    """Where a policy did better than the ceiling is shown to, and why. Empty if none did."""
    ceiling, sentences = game.ceiling, []
    if ceiling is None:
        return ""
    if passed := [
        f"{named(name)} on {counted(n, 'deal')}" for name, n in game.passed_solver.items()
    ]:
        sentences.append(
            f"The solver's best line was passed by {listed(passed)}. The ceiling's figure leaves "
            "those lines out, so it is too low; the top of its interval allows for them."
        )
    above = game.above_ceiling()
    elsewhere = [p for p in above if not game.shares_all_deals(p, ceiling)]
    if beside := [p for p in above if p not in elsewhere]:
        sentences.append(
            f"Where the ceiling is shown below {_names(beside)}, the solver's budget ran out "
            "before it found the best lines; give it a larger --budget."
        )
    if elsewhere:
        sentences.append(
            f"Where the ceiling is shown below {_names(elsewhere)}, mind that they did not play "
            "all the same deals. The true ceiling is never below a policy."
        )
    return " ".join(sentences)


def _other_stakes(game: Analysis) -> str:
    """No shipped policy looks at the paytable, but anybody's own may."""
    names = {
        tally.name: None
        for run in game.counting
        for tally in run.policies
        if run.paytable != game.paytable and not stronger.is_shipped(tally)
    }
    return (
        f"{listed([named(name) for name in names])} played for other stakes than these. If a "
        f"policy reads {named('view.paytable')}, simulate it again at this paytable."
    ) * bool(names)


def _partial(run: Run) -> str:
    asked = "" if run.precision_cents is not None else f" of {run.deals.count:,}"
    which = "This run" if run.id is None else f"Run {run.id}"
    return f"{which} is partial: it has played {run.hands:,}{asked} hands."


def _ceiling(game: Analysis, ceiling: Figures) -> Iterator[str]:
    if not game.undecided:
        yield "The ceiling sees every card, so no real player can do better on the same deals."
        yield "The solver decided every deal."
    else:
        best = ceiling.at_best
        at_most = (
            f"{cells.percent(best.clear_rate).text} clear"
            if ceiling.clears_only
            else f"{cells.result(best.ev).text} a hand"
        )
        yield (
            f"The ceiling sees every card, but the solver left {game.undecided:,} of "
            f"{counted(ceiling.hands, 'deal')} undecided. The figure is the best that was found. "
            f"The interval also allows for the most that could not be ruled out ({at_most}), "
            "which no real player can pass on the same deals."
        )
    if ceiling.stops_short and not ceiling.clears_only:
        yield (
            f"A clear pays less than {game.rules.cards - 1} cards, so where the ceiling could "
            f"clear it stops one card short and is paid {dollars(ceiling.payouts[-1], short=True)}."
        )


def _kinds_of_interval(game: Analysis) -> Iterator[str]:
    if watched := [player for player in game.everyone if player.confidence.anytime]:
        whose = "" if len(watched) == len(game.everyone) else f" of {_names(watched)}"
        yield (
            f"Play went on until a set precision was reached, so the intervals{whose} are of a "
            "wider kind that holds wherever a run stops."
        )
    if mixed := [player for player in game.everyone if player.basis]:
        yield (
            f"For {_names(mixed)}, the values count every hand, but the intervals come from the "
            "runs of a fixed length alone. Those played to a precision would only widen them."
        )


def _names(players: Sequence[Figures]) -> str:
    return listed([named(player.name) for player in players])

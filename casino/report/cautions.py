"""A report's cautions, which warn that a figure may mislead, and its notes on method."""

from collections.abc import Iterator, Sequence

from casino.game.paytable import Paytable, dollars, step_tables
from casino.report import cells, verdict_text, wording
from casino.report.model import Paragraph, named
from casino.report.tables import REPRICED
from casino.stats.analysis import Analysis
from casino.stats.estimates import PlayerEstimates
from casino.stats.runs import Run
from casino.stats.stopping import LOOKING
from casino.support.phrases import counted, listed

#: So many times the hands of another policy make a long run.
_MUCH_LONGER = 10
_UNLIMITED_PASSES = (
    "Passes have no limit, so nor has a hand's loss. The intervals allow for unseen hands with a "
    "redeal for every card, or with twice the most that were seen, but not for longer ones."
)


def paragraphs(game: Analysis) -> list[Paragraph]:
    """Return a game's cautions as blocks."""
    return [Paragraph(text, caution=True) for text in dangers(game)]


def dangers(game: Analysis) -> list[str]:
    """List a game's cautions, a sentence or two each."""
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
    loose = verdict_text.looseness(game.fair) if game.fair and game.verdict.word == "open" else ""
    found += filter(None, [loose, _undecided(game), ceiling_too_low(game)])
    return [*found, *other_stakes(game.fair_players), *_left_out(game), *_about_paytable(game)]


def on_method(game: Analysis) -> list[str]:
    """List the notes on how a game's figures were made."""
    found = [verdict_text.about_fair(game.fair)] if game.fair else []
    if game.ceiling and not game.undecided:
        deals = counted(game.ceiling.hands, "deal")
        found.append(
            f"Seeing every card is the solver's result on {deals}, "
            + ("all decided." if game.undecided == 0 else "with any undecided one at its bound.")
        )
    if (
        any(player.redeal_limit is None for player in game.policies)
        and game.paytable.redeal_fee_cents
    ):
        found.append(_UNLIMITED_PASSES)
    found += [narrowed(policy) for policy in game.ranked if policy.narrowed_by]
    return [*found, *_kinds_of_interval(game)]


def ceiling_too_low(game: Analysis) -> str:
    """Say where a policy did better than the solver, and why. Empty if none did."""
    ceiling, sentences = game.ceiling, []
    if ceiling is None:
        return ""
    if passed := [
        f"{named(name)} on {counted(n, 'deal')}" for name, n in game.passed_solver.items()
    ]:
        sentences.append(
            f"The solver's best line was passed by {listed(passed)}. The figure for seeing every "
            "card leaves those lines out, so it is too low; the top of its range allows for them."
        )
    above = game.above_ceiling
    elsewhere = [p for p in above if not game.shares_all_deals(p, ceiling)]
    if beside := [p for p in above if p not in elsewhere]:
        sentences.append(
            f"Seeing every card is shown below {_names(beside)}, as the solver's budget ran out "
            "before it found the best lines; give it a larger --budget."
        )
    if elsewhere:
        sentences.append(
            f"Seeing every card is shown below {_names(elsewhere)}, but they did not play all the "
            "same deals. Its true figure is never below a policy's."
        )
    return " ".join(sentences)


def narrowed(policy: PlayerEstimates) -> str:
    """Say that a policy's means use a control variate, and give its edge without one."""
    guide = policy.narrowed_by
    assert guide
    return (
        f"Narrowed: the mean cards, expected value, edge and prices of {named(policy.name)} come "
        f"from {counted(guide.hands, 'hand')} of {named(guide.name)}, plus the difference between "
        f"the two on the {counted(guide.paired_hands, 'deal')} that both played. Its own hands "
        f"alone give an edge of {cells.inline(cells.edge(policy.plain.house_edge))}, and its "
        "rates, payout table and risk in a session rest on those."
    )


def could_narrow(game: Analysis) -> Iterator[str]:
    """Suggest a long run as the control variate of a policy that never played beside it."""
    longest = max(game.policies, key=lambda policy: policy.hands, default=None)
    for policy in () if game.paytable.depends_on_play else game.ranked:
        if longest is None or policy.guide or longest.hands < _MUCH_LONGER * policy.hands:
            continue
        if not game.compare(policy, longest).paired_hands:
            yield (
                f"The long run of {named(longest.name)} may narrow the interval of "
                f"{named(policy.name)}, if you simulate the two together and report on both runs."
            )


def other_stakes(policies: Sequence[PlayerEstimates]) -> Iterator[str]:
    """Say which policies chose their moves for another paytable than the present one."""
    groups: dict[Paytable, list[PlayerEstimates]] = {}
    for policy in policies:
        if policy.played_for:
            groups.setdefault(policy.played_for, []).append(policy)
    for paytable, players in groups.items():
        yield (
            f"Repriced ({REPRICED}): {_names(players)} played for {wording.price(paytable)}, and "
            "might play otherwise at this paytable and make more. Simulate again to find out."
        )


def _left_out(game: Analysis) -> Iterator[str]:
    if game.lacks_ceiling:
        yield "Seeing every card was solved for another wager, and is left out; solve at this one."
    if game.lacks_pairs:
        yield "The policies are not paired at this wager; simulate at it for narrower differences."


def _about_paytable(game: Analysis) -> Iterator[str]:
    if game.paytable.depends_on_play and game.falls_in_pay and game.policies:
        yield (
            f"More cards can pay less here, after {game.falls_in_pay[0]}. A player who stops short "
            "may beat these figures; simulate a policy that does."
        )
    if stopper := game.stopper:
        assert stopper.stops_at is not None
        pays = game.paytable.payouts(game.rules.decks)[stopper.stops_at :]
        before, after = (dollars(cents, short=True) for cents in pays[:2])
        yield (
            f"More cards can pay less here ({before} for {stopper.stops_at}, then {after}), and "
            f"anybody may stop. {named(stopper.name)} plays as {named(stopper.tally.name)} does, "
            "and stops there."
        )
    for steps in step_tables(game.paytable).values():
        if steps[-1][0] > game.rules.cards:
            yield f"The paytable has steps above {game.rules.cards} cards, which no hand reaches."


def _partial(run: Run) -> str:
    asked = "" if run.precision_cents is not None else f" of {run.deals.count:,}"
    which = "This run" if run.id is None else f"Run {run.id}"
    return f"{which} is partial: it has played {run.hands:,}{asked} hands."


def _undecided(game: Analysis) -> str:
    if not (game.ceiling and game.undecided):
        return ""
    return (
        f"The solver left {game.undecided:,} of {counted(game.ceiling.hands, 'deal')} undecided, "
        "so seeing every card may be worth more, as its range allows."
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


def _names(players: Sequence[PlayerEstimates]) -> str:
    return listed([named(player.name) for player in players])

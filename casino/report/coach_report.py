"""Advice on a position and the review of a hand, as blocks."""

from collections.abc import Sequence

from casino.coach import messages
from casino.coach.findings import STOP, Advice, Mistake, Review
from casino.coach.messages import written
from casino.game.cards import with_tens
from casino.ledger.records import HandRecord
from casino.report.model import Block, Commands, Facts, Lines, Paragraph
from casino.report.wording import capital

#: The errors that a review tells in words. Its JSON has them all.
MOST_TOLD = 5


def advice_blocks(advice: Advice, hinted: Sequence[int]) -> list[Block]:
    """List the best plans. `hinted` are the hands in which this was recorded as a hint."""
    worth = messages.ranged(advice.best.ev, staked=True, signed=True)
    told = [f"{capital(messages.hint(advice))}. Worth {worth}."]
    told += [messages.runner_up(advice.view, plan, staked=True) for plan in advice.plans[1:]]
    items = [
        (f"{number}.", f"{with_tens(text)} Moves: {', '.join(written(plan.moves)) or STOP}")
        for number, (plan, text) in enumerate(zip(advice.plans, told, strict=True), 1)
    ]
    notes = [Paragraph(f"This is recorded as a hint in hand {number}.") for number in hinted]
    return [Facts(items), Paragraph(messages.ON_WORTH, aside=True), *notes]


def review_blocks(record: HandRecord, review: Review) -> list[Block]:
    """Tell a hand's luck and its costliest errors."""
    practice = "" if record.staked else " (practice: no money moved)"
    title = f"Hand {record.id}, {record.player}: {record.rules.name}{practice}"
    blocks: list[Block] = [
        Lines([title], heading=True),
        Paragraph(messages.split(review, record.staked)),
    ]
    if review.errors:
        blocks.append(Facts(told_errors(record, review)))
    blocks.append(Paragraph(messages.all_seeing(review, record.staked)))
    return blocks + [Commands([f"casino replay {record.id} --review"])] * bool(review.errors)


def told_errors(record: HandRecord, review: Review) -> list[tuple[str, str]]:
    """Put the costliest errors in words, each kind of slip once, and sum up the rest."""
    repeats: dict[object, list[Mistake]] = {}
    for error in review.costliest:
        lesson = error.reason.lesson if error.reason else (error.played, error.plan)
        repeats.setdefault(lesson, []).append(error)
    groups = sorted(repeats.values(), key=lambda same: -_cost(same))
    items = []
    for worst, *others in groups[:MOST_TOLD]:
        view = record.replay(worst.number - 1).view()
        text = messages.describe_mistake(view, worst, record.staked, 4)
        if others:
            cost = messages.rough_money(_cost(others), record.staked)
            text += f" Repeating it {messages.times(len(others))} cost {cost} more."
        items.append((f"Move {worst.number}", with_tens(text)))
    if rest := [error for same in groups[MOST_TOLD:] for error in same]:
        cost = messages.rough_money(_cost(rest), record.staked)
        items.append((f"{len(rest)} more", f"{'They' if rest[1:] else 'It'} cost {cost}."))
    return items


def _cost(errors: Sequence[Mistake]) -> float:
    return sum(error.cost.value for error in errors)

"""Advice on a position, and the review of a hand, which is worked out once and kept."""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from casino import ledger as storage
from casino.api.positions import PositionLike, as_position
from casino.api.progress_bar import showing_progress
from casino.api.result_base import Json, Record
from casino.coach.findings import ERROR_KINDS, Advice, Review
from casino.game.cards import Move
from casino.game.paytable import Paytable
from casino.inputs.paytables.load import PaytableLike
from casino.inputs.rules import RulesLike
from casino.ledger.player_names import default_player
from casino.ledger.records import HandRecord
from casino.position.hand import View, position_of_view
from casino.position.notation import write_position
from casino.position.state import Position
from casino.report import coach_report
from casino.simulation.worker_pool import usable_cores
from casino.support.errors import CasinoError, InputError
from casino.support.progress import progress_task

if TYPE_CHECKING:
    from casino.ledger import Ledger

Progress = Callable[[int, int], object]


@dataclass(repr=False)
class AdviceResult(Record):
    """The coach's advice on a position."""

    #: The best plans, best first.
    moves: list[Json]
    _rows = "moves"


@dataclass(repr=False)
class ReviewResult(Record):
    """A hand's result as its deal's worth, plus luck, less errors."""

    hand: int
    staked: bool
    result: float
    worth: Json
    luck: float
    errors: float
    decisions: list[Json]
    all_seeing: Json
    _rows = "decisions"


def advise(
    position: PositionLike,
    *,
    rules: RulesLike | None = None,
    paytable: PaytableLike | None = None,
) -> AdviceResult:
    """Find the few best plans on what the player knows, each with the hand's expected value."""
    start = as_position(position, rules, paytable, needs_faces=True)
    return _advice_result(_advice(view_of(start)))


def view_of(position: Position) -> View:
    """Reduce a position to what its player has seen."""
    return View.parse(write_position(position.as_seen()))


def advise_and_record(
    path: Path | None, position: Position | None, player: str | None
) -> AdviceResult:
    """Advise on the position, or else on the player's open staked hand.

    The advice is recorded as a hint in any open staked or match hand that stands at that position.
    """
    player = default_player() if player is None else player
    with storage.open_ledger(path) as ledger:
        if position:
            view = view_of(position)
            hands = [hand for hand in ledger.hands.secret() if _stands_at(hand, view)]
        elif hand := ledger.hands.current(player):
            view, hands = hand.replay().view(), [hand]
        else:
            raise InputError(
                f"{player} has no open staked hand; give a --position, or add --live for real cards"
            )
    advice = _advice(view)
    _record(path, hands, advice)
    return _advice_result(advice, [hand.id for hand in hands])


def record_hint(path: Path | None, advice: Advice) -> None:
    """Record advice on real cards as a hint in any open staked or match hand that lies alike."""
    with storage.open_ledger(path) as ledger:
        hands = [hand for hand in ledger.hands.secret() if _stands_at(hand, advice.view)]
    _record(path, hands, advice)


def _record(path: Path | None, hands: Sequence[HandRecord], advice: Advice) -> None:
    for hand in hands:
        with storage.open_ledger(path, write=True) as ledger:
            ledger.hands.hint(hand, next(iter(advice.best.moves), None))


def _stands_at(hand: HandRecord, view: View) -> bool:
    """Whether the hand is at this position, whatever its pays and its last packet's size."""
    positions = map(position_of_view, (hand.replay().view(), view))
    return len({replace(each, paytable=Paytable(), packet_size=0) for each in positions}) == 1


def _advice(view: View) -> Advice:
    from casino.coach.advice import advise

    return advise(view)


def _advice_result(advice: Advice, hinted: Sequence[int] = ()) -> AdviceResult:
    plans = [plan.to_dict() for plan in advice.plans]
    return AdviceResult(coach_report.advice_blocks(advice, hinted), plans)


def review_with_progress(path: Path | None, record: HandRecord, progress: bool) -> Review:
    """Call `cached_review`, with a progress bar if `progress` is set."""
    with showing_progress(progress), progress_task("Reviewing", "moves") as show:
        return cached_review(path, record, show)


def review_result(record: HandRecord, review: Review) -> ReviewResult:
    """Turn a review into the library's result."""
    decisions = [
        {
            "number": error.number,
            "played": error.played,
            "best": error.best,
            "plan": list(error.plan),
            "cost": asdict(error.cost),
            "reason": error.reason and error.reason.to_dict(),
            "habit": ERROR_KINDS.get(error.habit, error.habit),
        }
        for error in review.costliest
    ]
    return ReviewResult(
        coach_report.review_blocks(record, review),
        hand=record.id,
        staked=record.staked,
        result=review.result,
        worth=asdict(review.worth),
        luck=review.luck,
        errors=review.lost,
        decisions=decisions,
        all_seeing={"result": review.all_seeing, "proven": review.is_proven},
    )


def cached_review(
    path: Path | None, record: HandRecord, progress: Progress = lambda done, total: None
) -> Review:
    """Load a settled hand's stored review, or work it out and store it.

    `progress` is told how many moves are done, and of how many.
    """
    with storage.open_ledger(path) as ledger:
        record = ledger.hands.load(record.id, settled=True)
        kept = ledger.notes.review(record.id)
    return _read(record, kept) or _new_review(path, record, progress)


def reviews_of(ledger: "Ledger", hands: Sequence[HandRecord], latest: int) -> dict[int, Review]:
    """Review the `latest` of one person's hands, and return them with any other stored reviews."""
    texts = ledger.notes.reviews(hands[0].player) if hands else {}
    kept = {hand.id: review for hand in hands if (review := _read(hand, texts.get(hand.id)))}
    missing = [hand for hand in hands[::-1][:latest] if hand.id not in kept]
    threads = ThreadPoolExecutor(usable_cores())
    try:
        with progress_task("Reviewing", "hands") as show:
            if missing:
                show(0, len(missing))
            reviews = threads.map(partial(_new_review, ledger.path), missing)
            for done, (hand, review) in enumerate(zip(missing, reviews, strict=True), 1):
                kept[hand.id] = review
                show(done, len(missing))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
    return kept


def _read(record: HandRecord, text: str | None) -> Review | None:
    """Decode a stored review. A damaged one counts as missing, and so is worked out again."""
    with suppress(ValueError, TypeError, LookupError):
        review = Review.from_json(text or "").within_limits(record.replay(0), record.moves)
        if review.errors and "reason" not in json.loads(text or "")["errors"][0]:
            from casino.coach.reasons import with_reasons

            return with_reasons(review, record.replay(0), list(map(Move.parse, record.moves)))
        return review
    return None


def _new_review(
    path: Path | None, record: HandRecord, progress: Progress = lambda done, total: None
) -> Review:
    from casino.coach.review import review

    moves = list(map(Move.parse, record.moves))
    found = review(record.replay(0), moves, record.hints, progress, record.outcome)
    # A ledger that cannot be written can still be reviewed.
    with suppress(CasinoError), storage.open_ledger(path, write=True) as ledger:
        ledger.notes.save_review(record.id, found.to_json())
    return found

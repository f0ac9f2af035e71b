"""A player's drills: gathering them from the reviews, listing them, and judging a try."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from casino import ledger as storage
from casino.api import defaults
from casino.api.coach import reviews_of
from casino.api.progress_bar import showing_progress
from casino.api.result_base import Json, Record
from casino.coach.findings import REASON_KINDS, STOP
from casino.drills.deck import Deck
from casino.drills.drill import Drill, Try, judge
from casino.drills.first_set import first_set
from casino.drills.own_errors import own_drills
from casino.game.cards import Move, with_tens
from casino.inputs.numbers import Number, parse_count
from casino.ledger.player_names import clean_name, default_player
from casino.report import drill_report
from casino.report.model import Paragraph
from casino.support.errors import InputError, quoted, suggest


@dataclass(repr=False)
class DrillList(Record):
    """A player's drills, in the order in which they will be set. It gives no answer away."""

    player: str
    drills: list[Json]
    _rows = "drills"


@dataclass(repr=False)
class DrillResult(Record):
    """The verdict on a try, the answer, and where the drill now stands."""

    drill: str
    right: bool
    cost: Json
    reason: Json | None
    plan: list[str]
    box: int
    due: str | None


@dataclass(frozen=True)
class DrillChoice:
    """Whose drills, which of them, and how many of the latest hands to review for new ones."""

    player: str
    kind: str | None
    first: bool
    review: int

    @staticmethod
    def read(player: str | None, kind: str | None, first: bool, review: Number) -> "DrillChoice":
        if kind is not None and kind not in REASON_KINDS:
            raise InputError(
                f"no drill is of the kind {quoted(kind)}; {suggest(kind, REASON_KINDS)}"
            )
        name = clean_name(default_player() if player is None else player)
        latest = parse_count(review, "--review", 0, defaults.MOST_RIVAL_HANDS)
        return DrillChoice(name, kind, first, latest)


@contextmanager
def open_deck(
    path: Path | None, choice: DrillChoice, *, write: bool, progress: bool = False
) -> Iterator[Deck]:
    """Gather the chosen drills. A hand that is open or held back gives none."""
    with storage.open_ledger(path, write=write) as ledger:
        drills = first_set()
        if not choice.first and ledger.accounts.knows(choice.player):
            hands = [h for h in ledger.hands.settled(choice.player, staked=None) if not h.held_back]
            with showing_progress(progress):
                drills += own_drills(hands, reviews_of(ledger, hands, choice.review))
        yield Deck(ledger, choice.player, [d for d in drills if choice.kind in (None, d.kind)])


def list_drills(path: Path | None, choice: DrillChoice, progress: bool) -> DrillList:
    with open_deck(path, choice, write=False, progress=progress) as deck:
        rows = [
            {
                "drill": str(drill.key),
                "kind": drill.kind,
                "position": drill.view.to_text(),
                "ready": is_ready,
                **_standing(deck, drill),
            }
            for is_ready, drills in ((True, deck.ready()), (False, deck.resting()))
            for drill in drills
        ]
        return DrillList(drill_report.kinds(deck), deck.player, rows)


def try_drill(
    path: Path | None, player: str | None, name: str, moves: str | Iterable[Move | str]
) -> DrillResult:
    """Judge a try at the drill of this name, and record it."""
    with open_deck(path, DrillChoice.read(player, None, False, 0), write=True) as deck:
        drill = next((each for each in deck.drills if str(each.key) == name), None)
        if drill is None:
            raise InputError(f"{deck.player} has no drill {quoted(name)}; list them with drills()")
        verdict = judge(drill, _whole_try(drill, moves))
        deck.record(drill, verdict.is_right)
        told = drill_report.verdict(drill, verdict), *drill_report.answer(drill)
        return DrillResult(
            [Paragraph(with_tens(text)) for text in (*told, drill_report.comes_back(deck, drill))],
            drill=name,
            right=verdict.is_right,
            cost=asdict(verdict.cost),
            reason=verdict.reason.to_dict() if verdict.reason else None,
            plan=list(map(str, drill.plan)),
            **_standing(deck, drill),
        )


def _whole_try(drill: Drill, moves: str | Iterable[Move | str]) -> tuple[Move, ...]:
    if isinstance(moves, str | Move):
        moves = str(moves).split()
    attempt, words = Try(drill.view), list(map(str, moves))
    if words == [STOP]:
        return ()
    attempt.play(list(map(Move.parse, words)))
    if not attempt.is_whole:
        raise InputError("a try ends when it plays a card, shows one or pays; add a move, or stop")
    return attempt.moves


def _standing(deck: Deck, drill: Drill) -> Json:
    box, due = deck.standing(drill)
    return {"box": box, "due": due and due.isoformat()}

"""Choose the errors of a player's reviews that are worth setting as drills."""

from collections.abc import Iterator, Mapping, Sequence

from casino.coach.findings import Mistake, Review
from casino.drills.drill import Drill, first_try
from casino.game.cards import Move
from casino.ledger.records import DrillKey, HandRecord
from casino.position.hand import View

#: An error must surely cost this share of the stake, and this share of its own estimate.
_OF_STAKE, _OF_ESTIMATE = 0.01, 1 / 3


def own_drills(hands: Sequence[HandRecord], reviews: Mapping[int, Review]) -> list[Drill]:
    """Make the drills of hands, oldest first. A position met again in practice is set once."""
    found: dict[View, Drill] = {}
    for hand in hands:
        for drill in _drills_of(hand, reviews[hand.id]) if hand.id in reviews else ():
            found.setdefault(drill.view, drill)
    return list(found.values())


def _drills_of(hand: HandRecord, review: Review) -> Iterator[Drill]:
    """Yield the costliest clear error of each kind."""
    kinds = set()
    for error in review.costliest:
        if error.reason and error.reason.kind not in kinds and _is_clear(error, hand):
            kinds.add(error.reason.kind)
            view = hand.replay(error.number - 1).view()
            yield Drill(
                key=DrillKey(hand.id, error.number),
                view=view,
                kind=error.reason.kind,
                plan=tuple(map(Move.parse, error.plan)),
                wrong=first_try(view, map(Move.parse, hand.moves[error.number - 1 :])),
                staked=hand.staked,
                error=error,
            )


def _is_clear(error: Mistake, hand: HandRecord) -> bool:
    """Whether it is well above the noise. Merely giving a hand up is no puzzle."""
    gave_up = error.reason and error.reason.kind == "stops-early" and not error.reason.cards
    least = max(_OF_STAKE * hand.stake_cents / 100, _OF_ESTIMATE * error.cost.value)
    return not gave_up and error.cost.low >= least

"""The coach's results as plain data: advice, mistakes and reviews. Money is in dollars."""

import json
from collections.abc import Hashable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple

from casino.game.cards import Card, Move, with_tens
from casino.game.paytable import Paytable
from casino.game.rules import Rules, cards_dealt_home
from casino.stats.intervals import Estimate

if TYPE_CHECKING:
    from casino.position.hand import Hand, View

STOP = "stop"
#: A person's report adds errors up by these. Stored reviews hold the keys, so none is renamed.
ERROR_KINDS = {
    "stop": "stopping while there is more to be had",
    "go-on": "playing on where stopping pays more",
    "blind": "playing a card before looking through the stock",
    "pass": "turning the stock past a good move",
    "home": "sending a card home too soon",
    "space": "filling a space with the wrong card, or too soon",
    "waste": "playing a waste card that is better left",
    "reserve": "playing the reserve's card too soon, or to the wrong pile",
    "shift": "moving cards between piles to no gain",
    "back": "taking a card back",
    "base": "picking the base",
}
#: The kinds of `Reason` that an error can have, each with what the player did.
REASON_KINDS = {
    "stops-early": "stopping while a card can go home",
    "quits-early": "stopping where it pays to go on",
    "pays-instalment": "paying an instalment too readily",
    "pays-for-pass": "paying for a pass too readily",
    "lowers-pay": "playing on to a lower pay",
    "buries": "covering a card that could go home",
    "plays-blind": "playing before the stock has been seen",
    "passes-over": "turning past a card worth playing",
    "takes-place": "filling another card's place",
    "home-too-soon": "sending home a card that is needed",
    "shifts-packets": "shifting a wanted card out of reach",
    "spends-pass": "spending a pass",
    "misses-shift": "not shifting a wanted card into reach",
    "leaves-reserve": "leaving the reserve's card",
    "turns-up-none": "turning up no card of a pile",
    "digs-short-pile": "digging in the shorter pile",
    "fills-space": "filling the last space",
    "strands": "ending with fewer cards home",
    "ends-out-of-reach": "leaving playable cards out of reach",
    "buries-soon-wanted": "covering a card that is soon wanted",
    "loses-place": "leaving no place for a card to come",
}


def first_of(moves: tuple[Move, ...]) -> str:
    """Return the first move in notation, or `STOP` if there is none."""
    return str(moves[0]) if moves else STOP


def pay_limits(rules: Rules, paytable: Paytable, home: int) -> tuple[float, float]:
    """Return the least and the most that the cards of a hand with so many home can be paid."""
    fewest = min(home, cards_dealt_home(rules)) if rules.take_back else home
    pays = paytable.payouts(rules.decks)[fewest:]
    return min(pays) / 100, max(pays) / 100


def clipped(estimate: Estimate, least: float, most: float) -> Estimate:
    """Clip an estimate of something that is known to lie between these two."""
    return estimate.map(lambda amount: min(max(amount, least), most))


def in_cents(estimate: Estimate) -> Estimate:
    """Round an estimate in dollars to the cent."""
    return estimate.map(lambda dollars: round(dollars, 2) + 0.0)  # the sum turns -0.0 into 0.0


@dataclass(frozen=True)
class Reason:
    """A fact about what a line does to the position, in a sentence, and the cards that it names."""

    kind: str
    text: str
    cards: tuple[Card, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", with_tens(self.text))

    @property
    def lesson(self) -> Hashable:
        """Errors are the same if they wrong one card in one way, or are all blind play."""
        return self.kind, () if self.kind == "plays-blind" else self.cards[:1]

    def to_dict(self) -> dict[str, Any]:
        return {"kind": self.kind, "text": self.text, "cards": list(map(str, self.cards))}

    @staticmethod
    def from_dict(kept: dict[str, Any]) -> "Reason":
        return Reason(kept["kind"], kept["text"], tuple(map(Card.parse, kept["cards"])))


UNBOUGHT = Reason("quits-early", "The cards home were worth more than the rest of the price.")


class CitedRule(NamedTuple):
    """A rule of the game's strategy card."""

    number: int
    text: str


@dataclass(frozen=True)
class Plan:
    """Moves as far as the next new card. With none, it is the plan to stop."""

    moves: tuple[Move, ...]
    #: The whole hand's result, after the stake, with `expert` playing on from there.
    ev: Estimate
    #: How much less that is than the best plan's. It is known far better than either.
    cost: Estimate
    #: Why it is worse, if it is shown to be, and else what it is for.
    reason: Reason | None = None
    #: Only the best plan has one.
    rule: CitedRule | None = None

    @property
    def is_worse(self) -> bool:
        return self.cost.low > 0

    def to_dict(self) -> dict[str, Any]:
        return {
            "move": first_of(self.moves),
            "plan": list(map(str, self.moves)),
            "ev": asdict(self.ev),
            "cost": asdict(self.cost),
            "reason": self.reason and self.reason.to_dict(),
        }


@dataclass(frozen=True)
class Advice:
    """The best plans in a position."""

    view: "View"
    plans: tuple[Plan, ...]  # best first

    @property
    def best(self) -> Plan:
        return self.plans[0]


@dataclass(frozen=True)
class Mistake:
    """A decision that cost more than noise could explain."""

    number: int  # of the move, from 1. Stopping counts as one more
    played: str
    plan: tuple[str, ...]  # the better one, from there
    cost: Estimate
    habit: str  # a key of `ERROR_KINDS`
    reason: Reason | None = None
    #: No new card can follow it, so what it is paid is known.
    ends_hand: bool = False

    @property
    def best(self) -> str:
        return self.plan[0] if self.plan else STOP


@dataclass(frozen=True)
class Review:
    """A finished hand's review. `result` is `worth`, plus `luck`, less `lost`, to the cent."""

    worth: Estimate  # of the hand as the player first saw it
    result: float
    errors: tuple[Mistake, ...]  # in the order of play
    #: With every card known: the best result found, and whether none can be better.
    all_seeing: float
    is_proven: bool

    @property
    def lost(self) -> float:
        return round(sum(error.cost.value for error in self.errors), 2)

    @property
    def luck(self) -> float:
        return round(self.result - self.worth.value + self.lost, 2)

    @property
    def costliest(self) -> list[Mistake]:
        return sorted(self.errors, key=lambda error: -error.cost.value)

    def within_limits(self, dealt: "Hand", moves: Sequence[str]) -> "Review":
        """Clip each range to what could still be paid, as one in an older ledger may not be."""
        from casino.position.move_text import cards_sent  # imports Numba

        rules, paytable = dealt.rules, dealt.paytable
        if paytable.depends_on_play:
            return self
        homes = list(accumulate(map(cards_sent, map(Move.parse, moves)), initial=dealt.cards_home))
        errors = []
        for error in self.errors:
            least, most = pay_limits(rules, paytable, homes[error.number - 1])
            errors.append(replace(error, cost=in_cents(clipped(error.cost, 0, most - least))))
        stake = paytable.stake(rules.decks) / 100
        worth = clipped(self.worth, *(x - stake for x in pay_limits(rules, paytable, homes[0])))
        return replace(self, worth=in_cents(worth), errors=tuple(errors))

    def to_json(self) -> str:
        errors = [asdict(e) | {"reason": e.reason and e.reason.to_dict()} for e in self.errors]
        return json.dumps(asdict(self) | {"errors": errors})

    @staticmethod
    def from_json(text: str) -> "Review":
        kept = json.loads(text)
        errors = []
        for error in kept["errors"]:
            reason = error.get("reason") and Reason.from_dict(error["reason"])
            read = {"plan": tuple(error["plan"]), "cost": Estimate(**error["cost"])}
            errors.append(Mistake(**error | read | {"reason": reason}))
        return Review(**kept | {"worth": Estimate(**kept["worth"]), "errors": tuple(errors)})

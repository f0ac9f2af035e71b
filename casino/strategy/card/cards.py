"""The shipped cards, and which one a game gets."""

from dataclasses import dataclass, replace

import numpy as np

from casino.engine.deal import face_down_table
from casino.engine.table import MOVES_PILE, SPACES_KING, Table
from casino.game.rules import Rules
from casino.jit.decorators import kernel
from casino.strategy.card.found_rules import RULES
from casino.strategy.card.vocabulary import Rule, encode

_NAMES = ("casino", "klondike", "demon", "canfield", "tracking", "bsd")
_CASINO, _KLONDIKE, _DEMON, _CANFIELD, _TRACKING, _BSD = range(len(_NAMES))
#: With fewer passes, the cards that wait for redeals in vain run out of them.
_PLENTY_OF_PASSES = 20
#: Klondike has no reserve, but a game like it may, and emptying a pile then draws on it.
_FOR_A_RESERVE = Rule.parse("table-build !reserve-gone")
#: No pile may be split in `bsd`, but its card also serves other games under a fee.
_SPLIT = Rule("split")


@dataclass(frozen=True)
class RuleCard:
    """A strategy card's rules, in order."""

    name: str
    rules: tuple[Rule, ...]
    #: Its `card_number`, if it is shipped.
    number: int = 0

    @property
    def tracks(self) -> bool:
        """Whether its player keeps track of the packets."""
        return self.name == "tracking"

    @property
    def preset(self) -> str:
        """The game for which it was made."""
        return "canfield" if self.tracks else self.name


def _read_cards() -> list[RuleCard]:
    """Return each card twice: whole, and for a game in which no pile may be split."""
    cards: list[RuleCard] = []
    for name in _NAMES:
        rules = [*map(Rule.parse, RULES[name]), *[_FOR_A_RESERVE] * (name == "klondike")]
        rules = [*[_SPLIT] * (name == "bsd"), *rules]
        for each in (rules, [rule for rule in rules if rule.action != "split"]):
            cards.append(RuleCard(name, tuple(each), len(cards)))
    return cards


_CARDS = _read_cards()
#: By `card_number`, as the interpreter reads them.
ARRAYS = np.array([encode(card.rules, card.tracks) for card in _CARDS])
ARRAYS.flags.writeable = False  # as a frozen copy is, so that one compiled version serves both


@kernel
def card_number(table: Table, tracking: bool) -> int:
    """Pick the nearest card. Packets are tracked only where they can be turned without limit."""
    if table.spaces == SPACES_KING and table.piles > 4:
        number = _KLONDIKE
    elif 0 < table.passes < _PLENTY_OF_PASSES:
        number = _CASINO
    elif table.draw == 1:
        number = _DEMON
    else:
        number = _TRACKING if tracking and not table.passes else _CANFIELD
    return 2 * number + (table.moves == MOVES_PILE)


def card_for(rules: Rules, tracking: bool = False) -> RuleCard:
    """Return the card that `basic` plays under these rules, where redeals are free."""
    card = _CARDS[card_number(face_down_table(rules)[0], tracking)]
    if card.rules[-1] == _FOR_A_RESERVE and not rules.reserve:
        return replace(card, rules=card.rules[:-1])
    return card


def cards_under_a_fee(rules: Rules) -> list[RuleCard]:
    """List the cards that may suit a game whose redeals are paid for: its own, and hastier ones."""
    own = card_for(rules)
    others = (_CARDS[2 * number + own.number % 2] for number in (_BSD, _CASINO))
    return list(dict.fromkeys([own, *others]))

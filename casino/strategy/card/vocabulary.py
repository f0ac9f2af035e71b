"""The rules of a card as data: a kind of move and up to two conditions, each with one phrase."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from casino.strategy.card import conditions as c
from casino.strategy.card import interpreter as i


class Action(NamedTuple):
    kinds: int
    #: `{waste}` is the waste's card or, on a card for tracking, a card in reach.
    words: str


_WASTE_BUILD = i.WASTE_BUILD | i.WASTE_SPACE
_TABLE_BUILD = i.RESERVE_BUILD | i.WHOLE_PILE
_BUILD, _ANY = _TABLE_BUILD | _WASTE_BUILD, 255

ACTIONS = {
    "home": Action(i.TO_HOME, "Send a card home"),
    "table-home": Action(i.TO_HOME & ~i.WASTE_HOME, "Send a card home from the reserve or a pile"),
    "waste-home": Action(i.WASTE_HOME, "Send {waste} home"),
    "reserve-build": Action(i.RESERVE_BUILD, "Build with the reserve's card"),
    "table-build": Action(_TABLE_BUILD, "Build with the reserve's card or a whole pile"),
    "whole-pile": Action(i.WHOLE_PILE, "Build with a whole pile"),
    "split": Action(i.SPLIT, "Split a pile, to uncover a card with a shorter wait than you cover"),
    "waste-build": Action(_WASTE_BUILD, "Build with {waste}"),
    "waste-space": Action(i.WASTE_SPACE, "Fill a space with {waste}"),
    "waste": Action(i.FROM_WASTE, "Send home or build with {waste}"),
}


class Test(NamedTuple):
    code: int
    #: The kinds of move of which it may be asked.
    kinds: int
    #: Its words, for each number that it may take.
    words: dict[int, str]
    #: The words that may lead it in.
    senses: tuple[str, ...] = ("if",)
    #: Whether it is only for a card that tracks the packets, or only for one that does not.
    tracking: bool | None = None


def _each(words: str, *numbers: int) -> dict[int, str]:
    return {number: words.format(number) for number in numbers}


_EITHER, _UNLESS = ("if", "unless"), ("unless",)
TIMES = {1: "once", 2: "twice", 3: "three times", 4: "four times"}
_FITS = "the reserve's card or a whole pile fits on it"
_DIGS = "it is the reserve's, is alone face up in its pile, or lies on a card that can go home"
_SORTS = {c.GOES_HOME: "card that can go home", c.KEY: "key card", c.PLAYABLE: "playable card"}

TESTS = {
    "idle": Test(
        c.IDLE,
        _ANY,
        {n: f"you have redealt at least {TIMES[n]} in vain" for n in (2, 3, 4)},
        tracking=False,
    ),
    "reserve-gone": Test(c.RESERVE_GONE, i.FROM_WASTE, {0: "the reserve is empty"}, _EITHER),
    "wait": Test(c.WAIT, _BUILD, _each("its wait is {} or less", 1, 2, 3, 4, 6), _EITHER),
    "level": Test(
        c.LEVEL, i.TO_HOME, _each("that leaves its foundation at most {} ahead", 1, 2, 3, 4)
    ),
    "takes": Test(
        c.TAKES,
        _ANY & ~i.FROM_RESERVE & ~i.SPLIT,
        {0: _FITS, 1: f"{_FITS}, directly or with one card between"}
        | {2: f"{_FITS} with at most two cards between"},
        _EITHER,
    ),
    "links": Test(
        c.LINKS,
        _WASTE_BUILD,
        {1: f"{_FITS}, directly or with one unplayed card between"}
        | {2: f"{_FITS} with at most two unplayed cards between"},
        tracking=True,
    ),
    "safe": Test(c.SAFE, i.TO_HOME, {0: "it is safe"}),
    "gap": Test(c.GAP, _BUILD, _each("its gap is {} or less", 1, 2)),
    "covers-wait": Test(
        c.COVERS_WAIT,
        _BUILD,
        {0: "it covers a card that can go home"}
        | _each("it covers a card whose wait is {} or less", 1, 2, 3),
        _UNLESS,
    ),
    "covers-gap": Test(
        c.COVERS_GAP, _BUILD, _each("it covers a card whose gap is {} or less", 1, 2), _UNLESS
    ),
    "turns-up": Test(c.TURNS_UP, i.WHOLE_PILE, {0: "that turns up a card"}),
    "frees": Test(c.FREES, i.SPLIT, {0: "the uncovered card can go home"}),
    "digs": Test(
        c.DIGS,
        ACTIONS["table-home"].kinds,
        {0: _DIGS},
    ),
    "then": Test(
        c.THEN,
        i.FROM_WASTE,
        {n: f"that leaves a {sort} in reach" for n, sort in _SORTS.items()},
        tracking=True,
    ),
    "then-two": Test(
        c.THEN_TWO,
        i.FROM_WASTE,
        {c.KEY: "that leaves at least two key cards in reach"}
        | {c.PLAYABLE: "that leaves at least two playable cards in reach"},
        tracking=True,
    ),
    "king-ready": Test(c.KING_READY, i.WHOLE_PILE, {0: "a King is ready"}, tracking=False),
    "stock-left": Test(
        c.STOCK_LEFT,
        _ANY & ~i.SPLIT,
        {0: "the stock is empty"} | _each("the stock has {} cards or fewer", 3, 5, 8, 12),
        _EITHER,
        tracking=False,
    ),
    "in-the-way": Test(c.IN_THE_WAY, i.TO_HOME, {0: "it is in the way"}, tracking=False),
}


class Condition(NamedTuple):
    test: str
    number: int = 0
    unless: bool = False

    @property
    def code(self) -> int:
        return TESTS[self.test].code | self.number << 8 | c.UNLESS * self.unless

    @property
    def words(self) -> str:
        return TESTS[self.test].words[self.number]

    def __str__(self) -> str:
        number = f"={self.number}" if len(TESTS[self.test].words) > 1 else ""
        return f"{'!' * self.unless}{self.test}{number}"


@dataclass(frozen=True)
class Rule:
    """One line of a card. As data it is written `waste-build wait=2 !covers-gap=1`."""

    action: str
    conditions: frozenset[Condition] = frozenset()

    @classmethod
    def parse(cls, line: str) -> "Rule":
        action, *rest = line.split()
        parts = [word.partition("=") for word in rest]
        found = (Condition(t.lstrip("!"), int(n or 0), t[0] == "!") for t, _, n in parts)
        return cls(action, frozenset(found))

    @property
    def ordered(self) -> list[Condition]:
        """Its conditions, in the order in which they are asked."""
        return sorted(self.conditions, key=lambda each: TESTS[each.test].code)

    def __str__(self) -> str:
        return " ".join(map(str, (self.action, *self.ordered)))

    def text(self, tracks: bool) -> str:
        """Write the rule as the card prints it."""
        needed = ", and ".join(each.words for each in self.ordered if not each.unless)
        needed = needed.replace("reach, and that leaves", "reach, and")
        barred = " or ".join(each.words for each in self.ordered if each.unless)
        words = ACTIONS[self.action].words
        words = words.format(waste="a card in reach" if tracks else "the waste's card")
        return f"{words}{needed and f' if {needed}'}{barred and f', unless {barred}'}."


def patience(rules: Sequence[Rule]) -> int:
    """Count the redeals in vain after which no rule can come to apply."""
    idle = [each.number for rule in rules for each in rule.conditions if each.test == "idle"]
    return max(idle, default=1)


def encode(rules: Sequence[Rule], tracks: bool) -> NDArray[np.int64]:
    """Return a card as the array that the interpreter reads."""
    card = [patience(rules), tracks]
    for rule in rules:
        codes = [each.code for each in rule.ordered]
        card += [ACTIONS[rule.action].kinds, *codes, c.ALWAYS, c.ALWAYS][: i.RULE_SIZE]
    return np.array(card + [0] * i.RULE_SIZE * (i.MOST_RULES - len(rules)), np.int64)

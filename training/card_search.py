"""Find the strategy cards again, and write them where the package reads them.

    python -m training.card_search [CARD ...] [--share 0.1] [--out FILE]

Each card starts from a sketch. A round lists the changes to one rule, and takes those that best
mend the card's differences from `counter` and `expert`, with some others at random. They race on
tuning deals. A winner is kept if, on fresh ones, it earns more than its words cost. For the card
under a fee, every change enters the race.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from casino.game.deal_numbers import first_deal
from casino.game.paytable import WAGERS, Paytable
from casino.game.rules import Rules
from casino.jit.structs import Records
from casino.policy.card_fit import FittedCard, fitted, nets_of
from casino.strategy.card import found_rules
from casino.strategy.card.cards import RuleCard
from casino.strategy.card.interpreter import MOST_RULES
from casino.strategy.card.vocabulary import ACTIONS, TESTS, Condition, Rule, encode
from training.card_teachers import counters_scores, experts_choices, total_score

SEED, ROUNDS = 7, 2
#: The changes that enter a race. Each stage keeps a third, and plays three times the deals.
BY_COUNTER, BY_EXPERT, AT_RANDOM, FINALISTS = 70, 14, 24, 12

Card = tuple[Rule, ...]
Dollars = NDArray[np.float64]


@dataclass(frozen=True)
class Task:
    preset: str
    sketch: str
    #: What each rule and each condition must earn, in dollars a hand at $5 a card.
    word_cost: float
    #: The deals of a race's first stage.
    deals: int
    #: The tests and actions that mean nothing in this game.
    unused: str
    tracks: bool = False
    wager: Paytable = field(default_factory=Paytable)


_FLAT = "king-ready turns-up"
_PATIENT = (
    "home level=2; split; table-build; waste-build takes=1 !reserve-gone; home;"
    "waste-build idle=2 !covers-wait=3; waste-build idle=3"
)
#: The sketches join rules that pay only together, which no change to one rule could find. They were
#: written from the largest differences between `counter` and simple play.
TASKS = {
    "casino": Task(
        "casino",
        "split; home stock-left=8; table-build !covers-wait=2; home safe; waste-build gap=1;"
        "home in-the-way; table-build; waste-build !covers-gap=1; waste-build takes=0;"
        "waste-build !covers-wait=2",
        word_cost=0.003,
        deals=12_000,
        unused=f"{_FLAT} idle",
    ),
    "klondike": Task(
        "klondike",
        "whole-pile turns-up; home level=2; home stock-left=0; waste-build; home in-the-way;"
        "split frees; whole-pile king-ready",
        word_cost=0.08,
        deals=2000,
        unused="idle reserve-gone reserve-build table-build",
    ),
    "canfield": Task("canfield", _PATIENT, word_cost=0.35, deals=2500, unused=_FLAT),
    "demon": Task("demon", _PATIENT, word_cost=1, deals=800, unused=_FLAT),
    "tracking": Task(
        "canfield",
        "table-home digs; split; table-build; waste-home level=2 then=1;"
        "waste-build takes=0 then=2; waste-home then-two=2; waste-build links=2 then=1;"
        "waste-home then=2; waste-build then=1; table-home; waste-build then=2; waste",
        word_cost=0.15,
        deals=1200,
        unused=_FLAT,
        tracks=True,
    ),
    "bsd": Task(
        "bsd",
        "home; table-build; waste-build",
        word_cost=0.02,
        deals=8000,
        unused=f"{_FLAT} idle split",
        wager=WAGERS["bsd"],
    ),
}


def results(
    card: Card, task: Task, first: int, hands: int, fit: FittedCard | None = None
) -> Dollars:
    """Play a card on consecutive deals for its net results, quitting by the limits of `fit`."""
    played = RuleCard("tracking" if task.tracks else task.preset, card)
    fit = replace(fit, card=played) if fit else FittedCard(played)
    return nets_of(fit, Rules.preset(task.preset), task.wager, first, hands) / 100


class Change(NamedTuple):
    """Drop a rule, and put each new one before another, or last if that is None."""

    dropped: Rule | None
    added: tuple[tuple[Rule, Rule | None], ...] = ()

    def applied(self, card: Card) -> Card:
        """Return the changed card, or the same if the change does not fit it."""
        places = [*card, None]
        if not {self.dropped, *(before for _, before in self.added)} <= set(places):
            return card
        changed: list[Rule] = []
        for rule in places:
            changed += [new for new, before in self.added if before == rule]
            changed += [rule] if rule and rule != self.dropped else []
        return tuple(dict.fromkeys(changed)) if 0 < len(changed) <= MOST_RULES else card


class Search:
    """Hill climbing on one card. It depends only on the task and the seed."""

    def __init__(self, task: Task, share: float = 1) -> None:
        self.task, self.share, self.random = task, share, Random(SEED)
        self.rules, self.next_deal = Rules.preset(task.preset), first_deal(SEED)
        self.card: Card = tuple(map(Rule.parse, task.sketch.split(";")))
        self.fit: FittedCard | None = None
        if not task.wager.depends_on_play:
            self.experts = experts_choices(self.rules, self._fresh(10_000), self._size(1500))

    def run(self) -> Iterator[float]:
        """Search, and yield the gain in dollars of each change that is kept."""
        for _ in range(ROUNDS):
            self._refit()
            yield from self._keep_the_good(self._race(self._entrants()))
            yield from self._keep_the_good(self._race(self._adjustments()))
        yield from self._keep_the_good([Change(rule) for rule in self.card])

    def _refit(self) -> None:
        """Set the limits for quitting, which then hold for all the rivals in a round."""
        if self.task.wager.depends_on_play:
            self.fit = fitted(RuleCard(self.task.preset, self.card), self.rules, self.task.wager)[0]

    def _results(self, card: Card, first: int, hands: int) -> Dollars:
        return results(card, self.task, first, hands, self.fit)

    def _size(self, count: int) -> int:
        return max(2, round(self.share * count))

    def _fresh(self, hands: int) -> int:
        """Return the first of so many deals that have not been used."""
        self.next_deal += hands
        return self.next_deal - hands

    def _conditions(self, action: str) -> list[Condition]:
        return [
            Condition(name, number, sense == "unless")
            for name, test in TESTS.items()
            if name not in self.task.unused.split() and test.tracking in (None, self.task.tracks)
            if not ACTIONS[action].kinds & ~test.kinds
            for number in test.words
            for sense in test.senses
        ]

    def _variants(self, rule: Rule) -> list[Rule]:
        """List the rules that have one condition more, or another in place of one."""
        kept = [[each] for each in rule.ordered] + [[]] * (len(rule.conditions) < 2)
        return [
            Rule(rule.action, frozenset([*others, new]))
            for others in kept
            for new in self._conditions(rule.action)
            if all(new.test != other.test for other in others)
        ]

    def _adjustments(self) -> Iterator[Change]:
        """Drop a rule or a condition, change a number, or move a rule up to two places."""
        for at, rule in enumerate(self.card):
            yield Change(rule)
            for each in rule.ordered:
                rest = rule.conditions - {each}
                others = [rest | {each._replace(number=n)} for n in TESTS[each.test].words]
                yield from (Change(rule, ((Rule(rule.action, c), rule),)) for c in [rest, *others])
            near = (*self.card, None)[max(0, at - 2) : at + 4]
            yield from (Change(rule, ((rule, before),)) for before in near)

    def _extensions(self) -> Iterator[Change]:
        """Add a rule, or give one another condition."""
        places = (*self.card, None)
        for action in [name for name in ACTIONS if name not in self.task.unused.split()]:
            for new in (Rule(action), *self._variants(Rule(action))):
                yield from (Change(None, ((new, before),)) for before in places)
        for at, rule in enumerate(self.card):
            later = [Condition("stock-left") if self.rules.passes == 1 else Condition("idle", 3)]
            rest = rule if self.task.tracks else Rule(rule.action, frozenset(later))
            for new in self._variants(rule):
                yield Change(rule, ((new, rule),))
                yield Change(rule, ((new, rule), (rest, None)))  # and its other moves last of all
                if len(new.conditions) == 2:
                    near = places[max(0, at - 2) : at + 2]
                    yield from (Change(None, ((new, before),)) for before in near)

    def _by_card(self, changes: Iterable[Change]) -> dict[Card, Change]:
        found = {change.applied(self.card): change for change in changes}
        found.pop(self.card, None)
        return found

    def _entrants(self) -> list[Change]:
        """Return the extensions that suit each teacher best, and some others at random."""
        changes, array = self._by_card(self._extensions()), encode(self.card, self.task.tracks)
        cards = self.random.sample(list(changes), self._size(len(changes)))
        if self.task.wager.depends_on_play:  # the teachers' scores are for free redeals
            return [changes[card] for card in cards]
        few, many = (
            counters_scores(self.rules, array, self._fresh(10_000), self._size(count))
            for count in (1000, 12_000)
        )
        hopeful = self._ranked(cards, few)[: 5 * BY_COUNTER]
        chosen = self._ranked(hopeful, many)[:BY_COUNTER]
        chosen += self._ranked(hopeful, self.experts)[:BY_EXPERT] + cards[:AT_RANDOM]
        return [changes[card] for card in chosen]

    def _ranked(self, cards: Sequence[Card], decisions: Records) -> list[Card]:
        """Put cards in order of a teacher's score. Of those that tie, the two shortest are kept."""
        by_score = defaultdict(list)
        for card in sorted(cards, key=_words):
            by_score[total_score(encode(card, self.task.tracks), decisions)].append(card)
        return [card for score in sorted(by_score, reverse=True) for card in by_score[score][:2]]

    def _cost(self, card: Card) -> float:
        return self.task.word_cost * (_words(card) - _words(self.card))

    def _race(self, changes: Iterable[Change]) -> list[Change]:
        """Return the finalists, best first."""
        cards, hands = self._by_card(changes), self._size(self.task.deals)
        gains: dict[Card, Dollars] = {card: np.empty(0) for card in cards}
        while True:
            first = self._fresh(hands)
            before = self._results(self.card, first, hands)
            for card, so_far in gains.items():
                gains[card] = np.append(so_far, self._results(card, first, hands) - before)
            hopes = {c: g.mean() + 0.5 * _error(g) - self._cost(c) for c, g in gains.items()}
            ranked = sorted(hopes, key=lambda card: -hopes[card])
            if len(ranked) <= FINALISTS:
                return [cards[card] for card in ranked if hopes[card] > 0]
            gains = {card: gains[card] for card in ranked[: max(FINALISTS, len(ranked) // 3)]}
            hands *= 3

    def _keep_the_good(self, changes: Sequence[Change]) -> Iterator[float]:
        """Try each in turn. One that adds words must be clearly worth them."""
        hands = self._size(40 * self.task.deals)
        first = self._fresh(hands)
        before = self._results(self.card, first, hands)
        for change in changes:
            if (card := change.applied(self.card)) != self.card:
                after, cost = self._results(card, first, hands), self._cost(card)
                gains = after - before
                if gains.mean() - (0 if cost < 0 else 1.5 * _error(gains)) > cost:
                    self.card, before = card, after
                    yield float(gains.mean())


def _words(card: Card) -> int:
    return sum(1 + len(rule.conditions) for rule in card)


def _error(gains: Dollars) -> float:
    return float(gains.std() / len(gains) ** 0.5)


def as_module(cards: Mapping[str, Sequence[str]]) -> str:
    """Write the cards as Python, so that the fingerprint of compiled code covers them."""
    lines = ['"""The rules of each card. `python -m training.card_search` writes this file."""']
    lines += ["", "RULES = {"]
    for name, rules in cards.items():
        lines += [f'    "{name}": [', *(f'        "{rule}",' for rule in rules), "    ],"]
    return "\n".join([*lines, "}", ""])


def main(words: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cards", nargs="*", help=f"of {', '.join(TASKS)}; by default, all")
    parser.add_argument("--share", type=float, default=1, help="of the samples, for a quick try")
    parser.add_argument("--out", type=Path, default=Path(found_rules.__file__))
    args = parser.parse_args(words)
    if unknown := set(args.cards) - set(TASKS):
        parser.error(f"there is no card {min(unknown)}; choose from {', '.join(TASKS)}")
    if not 0 < args.share <= 1:
        parser.error("--share must be above 0, and at most 1")
    cards = dict(found_rules.RULES)
    for name in args.cards or TASKS:
        began, search = time.process_time(), Search(TASKS[name], args.share)
        for gain in search.run():
            print(f"{name}: {gain:+.3f} for {'; '.join(map(str, search.card))}", flush=True)
        print(f"{name}: {len(search.card)} rules, {time.process_time() - began:.0f} s", flush=True)
        cards[name] = list(map(str, search.card))
        args.out.write_text(as_module(cards), encoding="utf-8")


if __name__ == "__main__":
    main()

"""An example for each rule of a strategy card, from a hand in which that rule decided a move."""

import re
from collections.abc import Iterator

from casino.coach.card_rule import cards_before
from casino.coach.messages import describe_plan
from casino.engine.moves import unpack
from casino.game.cards import CARDS, RANKS, SUITS, Card, Move
from casino.game.paytable import Paytable
from casino.game.rules import Rules
from casino.policy.card_fit import FittedCard
from casino.policy.card_player import card_move
from casino.position.hand import Hand, View
from casino.strategy.card import quitting as q
from casino.strategy.card.conditions import KEY, left_in_reach
from casino.strategy.card.vocabulary import TIMES, Condition, Rule
from casino.support.phrases import counted, listed

#: A rule that decides no move in so many deals gets no example.
_DEALS = 300
_CARD = re.compile(rf"\b(10|[{RANKS}])[{SUITS}]\b")
_AS_PRINTED = str.maketrans({"T": "10", **dict(zip(SUITS, "♣♦♥♠", strict=True))})


def examples(fit: FittedCard, rules: Rules, paytable: Paytable) -> list[str | None]:
    """Return a sentence for each rule, from the first deals in which it matters."""
    card, quitting = fit.card, [rule for rule, limit in enumerate(fit.limits) if limit]
    found: dict[int, str] = {}
    count = len(card.rules) + len(quitting)
    for deal in range(_DEALS):
        hand = Hand(rules, deal, paytable)
        while len(found) < count and hand.cards_home < rules.cards:
            view = hand.view()
            move, number, _ = card_move(view, tracking=card.tracks)
            if move is None:
                if number:
                    found.setdefault(number, _quits(view, quitting[number - len(card.rules) - 1]))
                break
            is_new = number and number not in found and move.source != "d"
            if is_new and card_move(view, tracking=card.tracks, without=number).move != move:
                found[number] = _Example(view, move).tell(card.rules[number - 1])
            hand.play(move)
    return [found.get(number) for number in range(1, count + 1)]


def _quits(view: View, rule: int) -> str:
    """Give the count by which a rule for quitting applies."""
    if rule == q.UNPLAYED:
        return f"Stop: the waste holds all {len(view.waste)} cards of the stock."
    if rule == q.HOME:
        return f"Stop: {view.cards_home} cards are home."
    if rule == q.UNDUG:
        return f"Stop: {len(view.reserve) + sum(view.face_down)} cards are yet to be dug out."
    home, near, builds = q.point_counts(view.table)
    parts = [f"{q.HOME_POINTS * home} for {counted(home, 'card')} home or able to go"]
    parts += [f"{near} for {counted(near, 'top card')} with a wait of 1"] * bool(near)
    parts += [f"{builds} for {counted(builds, 'build')}"] * bool(builds)
    return f"Stop with {counted(q.score(view.table, rule), 'point')}: {'; '.join(parts)}."


def _cards(mask: int) -> list[Card]:
    return [card for card in CARDS if mask >> card.code & 1]


class _Example:
    """One move, and the facts by which it meets a rule."""

    def __init__(self, view: View, move: Move) -> None:
        card = view.card(move)
        assert card is not None
        self.view, self.move, self.card = view, move, card
        source, target = (
            view.piles[int(place) - 1] if place.isdigit() else ()
            for place in (move.source, move.target)
        )
        self.covered = target[-1] if target else None
        self.uncovered = source[-move.count - 1] if len(source) > move.count else None

    def tell(self, rule: Rule) -> str:
        facts = [self._fact(each) for each in rule.ordered]
        if rule.action == "split":
            uncovered = self._waits(self.uncovered).replace("the", "the uncovered", 1)
            facts = [uncovered, self._waits(self.covered)]
        text = describe_plan(self.view, [self.move])
        text += f": {', and '.join(facts)}" if facts else ""
        text = _CARD.sub(lambda card: card[0].translate(_AS_PRINTED), text)
        return f"{text[0].upper()}{text[1:]}."

    def _fact(self, condition: Condition) -> str:
        view, card = self.view, self.card
        match condition.test:
            case "idle":
                idle = view.table.idle_passes
                if idle < condition.number:
                    return "nothing is left to turn"
                return f"you have redealt {TIMES[idle]} in vain"
            case "reserve-gone":
                return f"the reserve has {counted(len(view.reserve), 'card')}"
            case "stock-left":
                left = counted(len(view.stock), "card")
                return f"the stock has {left}" if view.stock else "the stock is empty"
            case "wait" | "covers-wait":
                return self._waits(card if condition.test == "wait" else self.covered)
            case "gap" | "covers-gap":
                return self._lacks(card if condition.test == "gap" else self.covered)
            case "level":
                sizes = [len(each) for each in view.after(self.move).foundations]
                size = (card.rank - (view.base or 0)) % 13 + 1
                return (
                    f"that foundation then has {counted(size, 'card')}, the smallest {min(sizes)}"
                )
            case "safe":
                lower = [str(each) for each in CARDS if self._steps(each, card) == 1]
                starts = card.rank == view.base
                return "it starts a foundation" if starts else f"{listed(lower)} are home"
            case "takes" | "links":
                return self._holds(condition)
            case "then" | "then-two":
                return self._leaves(condition)
            case "king-ready":
                return f"the {next(self._ready_kings())} is ready"
            case "turns-up":
                return "that turns up a card"
        return self._hinders()

    def _waits(self, card: Card | None) -> str:
        if card is None:
            return "a space covers nothing"
        wait = len(cards_before(card, self.view))
        return (
            f"the {card} waits for {counted(wait, 'card')}" if wait else f"the {card} can go home"
        )

    def _lacks(self, card: Card | None) -> str:
        if card is None or not cards_before(card, self.view):
            return self._waits(card)
        shown = {self.view.reserve_top, *(each for pile in self.view.piles for each in pile)}
        gap = [each for each in cards_before(card, self.view) if each not in shown]
        return f"the {card} has a gap of {len(gap)}" + (f", the {gap[0]}" if len(gap) == 1 else "")

    def _steps(self, low: Card, high: Card) -> int:
        """Count the builds from one card down to another, or give 13 if the suits forbid them."""
        steps, build = (high.rank - low.rank) % 13, self.view.rules.build
        fits = low.suit == high.suit if build == "suit" else (low.red != high.red) == steps % 2
        return steps if steps and (fits or build == "any") else 13

    def _movers(self) -> list[Card]:
        single = self.view.rules.moves == "card"
        heads = [pile[0] for pile in self.view.piles if pile and not (single and pile[1:])]
        return [*filter(None, [self.view.reserve_top]), *heads]

    def _named(self, card: Card) -> str:
        owner = {self.view.reserve_top: "reserve's ", self.view.waste_top: "waste's "}
        return f"the {owner.get(card, '')}{card}"

    def _holds(self, condition: Condition) -> str:
        if condition.unless:
            return "nothing needs it"
        mover = min(self._movers(), key=lambda each: self._steps(each, self.card))
        between = self._steps(mover, self.card) - 1
        more = f" with {counted(between, 'card')} between" if between else ""
        return f"{self._named(mover)} fits on it{more}"

    def _leaves(self, condition: Condition) -> str:
        target, place = unpack(self.move.code)[1], len(self.view.waste) - 1
        cards = _cards(left_in_reach(self.view.table, condition.number, target, place))
        names = [f"the {each}" for each in cards[: 1 + (condition.test == "then-two")]]
        if condition.number == KEY and len(names) == 1:
            return f"{names[0]} is then a key card in reach"
        return f"{listed(names)} can then be reached and played"

    def _ready_kings(self) -> Iterator[Card]:
        view = self.view
        heads = [pile[0] for pile, down in zip(view.piles, view.face_down, strict=True) if down]
        return (each for each in (view.waste_top, *heads) if each and each.rank == 13)

    def _hinders(self) -> str:
        """Say why a card is in the way."""
        view, under = self.view, self.uncovered
        if not self.move.source.isdigit():
            return f"it is on top of the {'reserve' if self.move.source == 'r' else 'waste'}"
        if under is None:
            return "it is its pile's only face-up card"
        if not cards_before(under, view):
            return f"the {under} under it can go home"
        for each in filter(None, [*self._movers(), view.waste_top]):
            for holder in (self.card, under):
                if self._steps(each, holder) == 1:
                    return f"{self._named(each)} fits on the {holder}"
        return "the next card of its suit can follow it"

"""What a card says beside its rules: how to use them, how ties go, and what its words mean.

With the rules, this must settle every move. `tests/strategy/plain_card.py` follows these words.
"""

from collections.abc import Iterator, Sequence

from casino.engine.table import MAX_CARDS
from casino.game.paytable import Paytable, dollars
from casino.game.rules import Rules, hides_packets
from casino.strategy.card import quitting as q
from casino.strategy.card.cards import RuleCard
from casino.strategy.card.vocabulary import TIMES, patience
from casino.support.phrases import counted, listed

_AHEAD = "How many more cards it has than the smallest foundation. One not begun counts as 0."


def rule_texts(
    card: RuleCard, limits: Sequence[int], rules: Rules, paytable: Paytable
) -> list[str]:
    """Write the numbered rules: those for moves, and then any for quitting."""
    quitting = [
        f"Stop rather than pay {_payment(rule, rules, paytable)}{_when(rule, limit, rules)}."
        for rule, limit in enumerate(limits)
        if limit
    ]
    return [*(rule.text(card.tracks) for rule in card.rules), *quitting]


def _payment(rule: int, rules: Rules, paytable: Paytable) -> str:
    payment = min(rule, q.UNDUG)
    what = ("for the first move", "for the stock", "to redeal")[payment]
    return f"{dollars(q.prices(rules, paytable)[payment], short=True)} {what}"


def _when(rule: int, limit: int, rules: Rules) -> str:
    if limit == q.NEVER:
        return ", whatever the cards"
    if rule <= q.STOCK:
        return f", unless you have at least {counted(limit, 'point')}"
    if rule == q.UNPLAYED:
        return ", if you have yet to play a card from the waste"
    least = MAX_CARDS + 1 - limit
    if rule == q.HOME:
        return f", if {least} or more cards are home"
    places = ["in the reserve"] * bool(rules.reserve)
    places += ["face down in the piles"] * (rules.layout == "staircase")
    return f", if {least} or more cards are {' or '.join(places)}"


def buying(card: RuleCard, limits: Sequence[int], rules: Rules, paytable: Paytable) -> str:
    """Say which deals to buy, and what else to pay for. At a flat wager there is nothing to say."""
    prices, held = q.prices(rules, paytable), [*limits[: q.UNDUG], any(limits[q.UNDUG :])]
    always = [_payment(n, rules, paytable) for n, due in enumerate(prices) if due and not held[n]]
    if limits[q.FIRST_MOVE] == q.NEVER:
        return "At these amounts no deal is worth buying: stop at once."
    said = []
    if limits[q.STOCK] == q.NEVER:
        said.append("At these amounts the stock is never worth buying to play on.")
    elif any(held[: q.UNDUG]):
        first = next(limit for limit in limits if limit)
        when = "after the free turn" if limits[q.FIRST_MOVE] else "when the stock must be paid for"
        said.append(f"Buy a deal that has at least {counted(first, 'point')} {when}.")
    if count := sum(map(bool, limits)):
        numbers = [str(len(card.rules) + 1 + n) for n in range(count)]
        said.append(f"Before each payment, check rule{'s' * (count > 1)} {listed(numbers)}.")
    if any(held[: q.UNDUG]) and all(prices[: q.UNDUG]):
        said.append("Buying the stock before any move pays for the first move too.")
    if always:
        said.append(f"When the card calls for it, always pay {listed(always)}.")
    if any(prices[: q.UNDUG]):
        said.append("On stopping, buy what is unpaid only if the cards that are home pay for it.")
    return " ".join(said)


def instructions(card: RuleCard, rules: Rules, looks: bool) -> str:
    """Say how to go through the rules, and what to do when none applies."""
    return " ".join(_instructions(card, rules, looks))


def _instructions(card: RuleCard, rules: Rules, looks: bool) -> Iterator[str]:
    if rules.base == "chosen":
        yield "Take the first card as the base."
    if rules.forced_wrap:
        yield "A card that the game forces home goes before all else, with ties as below."
    if looks and not card.tracks:
        yield "Before any move, turn the stock once: that is free."
    if card.tracks and hides_packets(rules):
        yield (
            "First turn through the whole stock, moving nothing, and remember where each card that "
            "you see lies. Then follow the first rule that allows a move, turning the stock if its "
            "card is not on top. After each move or turn, start again from rule 1. If no rule "
            "allows a move, turn while this pass or the next will show a new card, and then stop."
        )
        return
    if card.tracks:
        yield (
            "First turn through the whole stock, moving nothing, and remember its order. Then "
            "follow the first rule that allows a move, turning the stock as far as you need to "
            "reach its card, and start again from rule 1. Stop when no rule allows a move."
        )
        return
    yield "Follow the first rule that allows a move. If none does, turn the stock."
    if rules.passes == 1:
        yield "After each move or turn, start again from rule 1. When you can do neither, stop."
        return
    yield (
        "If it is empty, redeal; but stop if you cannot, or if you have already redealt "
        f"{TIMES[patience(card.rules)]} in vain. After each move, turn or redeal, start again from "
        "rule 1."
    )


def ties(card: RuleCard, rules: Rules) -> str:
    """Say which move to make when one rule allows several."""
    return " ".join(_ties(card, rules))


def _ties(card: RuleCard, rules: Rules) -> Iterator[str]:
    pile = "the leftmost pile's"
    if rules.layout == "staircase":
        pile = "that of the pile with most face-down cards (the leftmost of equals)"
    order = ["the reserve's"] * bool(rules.reserve) + [pile] + ["the waste's"] * (not card.tracks)
    yield f"If a rule allows several moves, choose the card first: {', then '.join(order)}."
    if card.tracks:
        yield (
            "Of moves of cards in reach, one home comes before one onto a pile, and that "
            "before one into a space. Then take the move that leaves the best score: 1 for each "
            "playable card in reach, 1 more if it is a key card, and 1 more if the next pass will "
            "bring it up. Of equals, take the card that came latest in your first pass."
        )
    yield (
        "Of the places that the rule allows for it, cover the card with the longest wait, and use "
        "a space last. Of equals, take the leftmost."
    )


def terms(card: RuleCard, limits: Sequence[int], rules: Rules) -> list[tuple[str, str]]:
    """Explain the words that the card uses."""
    used = {rule.action for rule in card.rules} | {"build", "wait"}
    used |= {each.test for rule in card.rules for each in rule.conditions}
    used |= {"between" for rule in card.rules if "between" in rule.text(card.tracks)}
    used |= {"idle"} if rules.passes != 1 and not card.tracks else set()
    used |= {"points" for limit in limits[: q.UNDUG] if 0 < limit < q.NEVER}
    used |= {"then"} if card.tracks else set()
    return [(term, meaning) for keys, term, meaning in _terms(rules) if used & set(keys.split())]


def _terms(rules: Rules) -> Iterator[tuple[str, str, str]]:
    """Yield the actions or tests that call for a term, the term and its meaning."""
    reserve = "the reserve's card, " if rules.reserve else ""
    or_reserve = " or the reserve" if rules.reserve else ""
    places = ", the waste or the reserve" if rules.reserve else " or the waste"
    whole = (
        "All the face-up cards of any pile, even if just one. It fits where the bottom one does."
    )
    if rules.moves == "card":
        whole = "As cards move singly here, any pile that has just one face-up card."
    into_space = " It never moves into a space."
    if rules.layout == "staircase" and rules.spaces != "waste":
        into_space = " It moves into a space only to turn up a card."
    part = "a pile's top card, if it lies on a face-up card,"
    if rules.moves == "run":
        part = "some but not all of a pile's face-up cards, as few as will serve,"
    key = "A playable card that can go home, or on which the reserve's card or a whole pile fits."
    seen = "You have seen it, and it" if hides_packets(rules) else "It"
    unplayed = "Seen, and still" if hides_packets(rules) else "Still"

    yield "build", "Home", f"To its foundation, from the top of a pile{places}."
    yield "build", "Build", "Put it on a pile where it fits, or in a space that takes it."
    yield "build", "Whole pile", whole + into_space
    yield "wait", "Wait", "How many cards of its suit must still go home before it can."
    yield (
        "points",
        "Points",
        f"{q.HOME_POINTS} for each card that is home, or can go home now. 1 for each top card of a "
        f"pile{places} whose wait is 1. 1 for each card that lies on a face-up card of a pile, and "
        f"1 each for {reserve}the waste's card and any whole pile, if it fits on a pile's card.",
    )
    yield (
        "gap covers-gap",
        "Gap",
        "Its wait, not counting cards that are face up in a pile"
        + (" or on top of the reserve." if rules.reserve else "."),
    )
    yield "split", "Split", f"Move {part} onto another pile. Never use a space for it."
    yield "level", "Ahead", _AHEAD
    yield "safe", "Safe", "It starts a foundation, or every card that fits on it is home."
    yield (
        "in-the-way",
        "In the way",
        f"The top card of the waste{or_reserve} always is. A pile's top card is if it is the "
        "pile's only face-up card; or the card under it can go home; or the next card of its suit "
        f"tops a pile{places}; or {reserve}the "
        "waste's card or a whole pile fits on it or on the card under it.",
    )
    yield (
        "between",
        "Between",
        "As a 7 fits on a 9 with an 8 between, if the suits allow. That card need not be on view.",
    )
    yield "links", "Unplayed", f"{unplayed} in the waste or the stock, in reach or not."
    yield (
        "king-ready",
        "King is ready",
        "It tops the waste, or lies directly on a face-down card of a pile.",
    )
    yield (
        "idle",
        "In vain",
        "Count each redeal (turning the waste over) since you last moved a card. When nothing is "
        "left to turn or redeal, the count is high enough for any rule.",
    )
    yield (
        "then",
        "In reach",
        f"{seen} tops the waste, or would if you only turned the stock, in the rest of this pass "
        "or in the next. What a move leaves is judged straight after it, with the packets shifted.",
    )
    yield "then", "Playable", "It could go home, on a pile or in a space, if it topped the waste."
    yield "then", "Key card", key

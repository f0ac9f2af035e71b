"""Check that a typed position could have come up in a hand.

Only what shows on the table is checked. No search is made for the moves that led there.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from casino.engine.table import FITS_ON
from casino.game.cards import RANKS, Card
from casino.game.outcome import INSTALMENTS
from casino.game.rules import CHOICES, Rules, cards_dealt_home, hides_packets
from casino.position.state import Cards, Position
from casino.support.phrases import counted


def find_impossibility(position: Position) -> str | None:
    """Return the first reason why no hand could reach the position, or None."""
    checks = (_base, _repeats, _piles, _reserve, _count, _talon, _covered, _unpicked, _instalments)
    return next((fault for check in checks for fault in check(position)), None)


def _base(position: Position) -> Iterator[str]:
    rules, base = position.rules, position.base
    if base is None:
        if rules.base != "chosen":
            yield f"the base is not picked under {rules.name}; give its rank, such as base: 7"
        return
    rank = RANKS[base - 1]
    if rules.base not in ("dealt", "chosen", rank):
        yield f"the base is {rank}, but under {rules.name} it is always {rules.base}; mend one"
    if rules.base_laid and not all(position.foundations):
        yield f"the deal lays every {rank} home, but a foundation is empty; list it under home"
    if rules.base in ("dealt", "chosen") and not any(position.foundations):
        yield "no card is home, but the base card starts a foundation; list it under home"
    elif rules.base in ("dealt", "chosen") and rules.take_back:
        started = [cards[0] for cards in position.foundations if cards]
        if position.base_card is None:
            yield f"the card that set the base must stay home; name it, as in base: {started[0]}"


def _repeats(position: Position) -> Iterator[str]:
    decks = position.rules.decks
    for card, times in Counter(position.cards()).items():
        if card and times > decks:
            home = any(card in cards for cards in position.foundations)
            yield (
                f"{card} is there {times} times{', counting its foundation' * home}, and "
                f"{'the pack has one' if decks == 1 else 'two packs have two'}; mend one of them"
            )


def _piles(position: Position) -> Iterator[str]:
    rules = position.rules
    for number, (cards, down) in enumerate(zip(position.piles, position.face_down, strict=True), 1):
        most = number - 1 if rules.layout == "staircase" else 0
        if down > most:
            yield (
                f"pile {number} has {counted(down, 'face-down card')}, and {rules.name} deals it "
                f"{most or 'none'}; name its face-up cards"
            )
        yield from (f"in pile {number}, {fault}" for fault in _build(position, cards[down:]))
        if position.base and not cards and rules.auto_fill and position.reserve:
            yield f"pile {number} is empty, but the reserve fills a space at once; give its cards"


def _build(position: Position, shown: Cards) -> Iterator[str]:
    rules = position.rules
    fix = "write a pile from its bottom card up"
    fix += ", with face-down cards as ? or <7H>" * (rules.layout == "staircase")
    for lower, upper in pairwise(shown):
        if lower is None or upper is None:
            yield "a card that was built on another is unknown; name it"
        elif not builds_on(rules, position.base, upper, lower):
            yield f"{upper} cannot lie on {lower} under {rules.name}; {fix}"


def builds_on(rules: Rules, base: int | None, upper: Card, lower: Card) -> bool:
    """Return whether one card may lie on the other in a pile."""
    followers = FITS_ON[CHOICES["build"].index(rules.build), lower.code]
    return bool((followers >> upper.code) & 1) and (rules.build_on_base or lower.rank != base)


def _reserve(position: Position) -> Iterator[str]:
    rules, size = position.rules, len(position.reserve)
    if size > rules.reserve:
        yield (
            f"the reserve has {counted(size, 'card')}, and {rules.name} deals it "
            f"{rules.reserve or 'none'}; count again"
        )


def _count(position: Position) -> Iterator[str]:
    cards, wanted = list(position.cards()), position.rules.cards
    if len(cards) != wanted:
        fix = "write a ? for each card that is unseen"
        if None not in cards and len(missing := position.unnamed()) <= 8:
            fix = f"add {' '.join(map(str, missing))}"
        yield f"there are {len(cards)} cards, those home included, and not {wanted}; {fix}"


def _talon(position: Position) -> Iterator[str]:
    rules, stock, waste = position.rules, len(position.stock), len(position.waste)
    if isinstance(rules.passes, int) and position.pass_number > rules.passes:
        allowed = counted(rules.passes, "pass", "passes")
        yield f"it is pass {position.pass_number}, and {rules.name} allows {allowed}; mend one"
    if stock + waste > rules.stock:
        yield (
            f"the stock and the waste have {stock + waste} cards, and {rules.name} deals "
            f"{rules.stock} to the stock; count again"
        )
    if position.pass_number == 1 and stock and (rules.stock - stock) % rules.draw:
        yield (
            f"turning {rules.stock} cards {rules.draw} at a time cannot leave {stock} in the first "
            "pass; count again, or give the pass, such as pass: 2"
        )
    if position.packet_size > rules.draw:
        yield f"a packet has at most {counted(rules.draw, 'card')}; mend the waste's brackets"


def _covered(position: Position) -> Iterator[str]:
    """In the first pass, a packet shows just one card at a time."""
    rules = position.rules
    packets = -((len(position.stock) - rules.stock) // rules.draw)
    seen = len(position.waste) - len(position.hidden_in_waste)
    if hides_packets(rules) and position.pass_number == 1 and seen > packets:
        yield (
            f"{seen} cards of the waste have been seen, and {counted(packets, 'packet')} turned "
            "under packet=top; write ? for each that has never been on top"
        )


def _unpicked(position: Position) -> Iterator[str]:
    rules = position.rules
    as_dealt = (rules.piles + 1, rules.reserve, rules.stock, 1)
    counts = (*map(len, (position.base_choices, position.reserve, position.stock)),)
    if position.base is None and (*counts, position.pass_number) != as_dealt:
        yield (
            f"no card moves until the base is picked; give {rules.piles + 1} cards to pick from, "
            f"a reserve of {rules.reserve} and a stock of {rules.stock}, in pass 1"
        )


def _instalments(position: Position) -> Iterator[str]:
    paid, least = position.instalments, least_instalments(position)
    # While the reserve fills spaces, no move can be made and unmade without a trace.
    moves_show = position.base is None or (position.rules.auto_fill and position.reserve)
    if paid < least:
        why = "a card has moved" if least == 2 else "the stock was turned onto a card of the waste"
        yield f"{why}, so {least} instalments are due; write instalments paid: {least}"
    elif (paid, least) == (2, 1) and moves_show:
        yield "no card has moved, so the second instalment is not due; write instalments paid: 1"


def least_instalments(position: Position) -> int:
    """Count the parts of the price that must have fallen due, by what lies on the table."""
    rules, waste, stock = position.rules, len(position.waste), len(position.stock)
    # Until the third is due, each packet is turned onto an empty waste. So only the last is left.
    is_first = position.pass_number == 1
    last_packet = (rules.stock - stock * is_first - 1) % rules.draw + 1
    if (waste if is_first else waste + stock) > last_packet or 0 < position.packet_size < waste:
        return INSTALMENTS
    heights = [number if rules.layout == "staircase" else 1 for number in range(1, rules.piles + 1)]
    is_as_dealt = (
        waste + stock == rules.stock
        and sum(map(len, position.foundations)) == cards_dealt_home(rules)
        and [len(pile) for pile in position.piles] == heights
        and [down + 1 for down in position.face_down] == heights
    )
    return 1 if is_as_dealt or position.base is None else 2

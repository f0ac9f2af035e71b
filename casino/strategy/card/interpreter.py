"""Find the move that a card calls for. The card is an array, so a new one needs no compiling.

No card can go round in a circle: each kind of move shortens the reserve or the waste, sends a card
home, turns one up, empties a pile, or lowers the waits of the piles' top cards.
"""

from casino.engine.moves import DRAW, HOME, RESERVE, WASTE, may_lift, move
from casino.engine.table import (
    ALL_CARDS,
    BUILD_ALTERNATE,
    MAX_PILES,
    MOVES_PILE,
    MOVES_RUN,
    SPACES_WASTE,
    Table,
    any_pile,
    bit,
    face_up,
    into_space,
    reserve_bit,
    waste_bit,
)
from casino.jit.decorators import inline
from casino.jit.intrinsics import lowest_bit
from casino.jit.structs import IntArray
from casino.strategy.card.conditions import (
    cards_meeting,
    cards_to_watch,
    move_meets,
    prospects,
    seen_card,
    seen_tops,
    top_card,
    wait,
)
from casino.strategy.evaluator.card_sets import CLUBS, may_lie_on

#: The kinds of move, as bits, in the order in which a rule that allows several tries them.
(
    RESERVE_HOME,
    RESERVE_BUILD,
    PILE_HOME,
    WHOLE_PILE,
    SPLIT,
    WASTE_HOME,
    WASTE_BUILD,
    WASTE_SPACE,
) = (1 << kind for kind in range(8))
FROM_RESERVE = RESERVE_HOME | RESERVE_BUILD
FROM_WASTE = WASTE_HOME | WASTE_BUILD | WASTE_SPACE
TO_HOME = RESERVE_HOME | PILE_HOME | WASTE_HOME

#: A card's array holds the idle redeals after which to stop, whether its player tracks the packets,
#: and then each rule's kinds of move and two conditions. Zeros fill it up.
PATIENCE, TRACKS, RULES = range(3)
RULE_SIZE, MOST_RULES = 3, 12


@inline
def first_rule(table: Table, card: IntArray, without: int, overlooked: int) -> tuple[int, int, int]:
    """Return the number, from 1, of the first rule that calls for a move, and the move; or zeros.

    Third come the cards until which the stock may be turned, and redealt first if it is empty,
    without asking again. Rule number `without` is skipped, and so are moves from the sources that
    have a bit in `overlooked`. The forced wrap is the caller's concern.
    """
    fitting, tracks = any_pile(table, table.takes), card[TRACKS] != 0
    reach = 0 if (overlooked >> WASTE) & 1 else waste_bit(table)
    if tracks:
        reach |= seen_tops(table)
    # In one pass a card comes up once, so it is quickest to judge it only then.
    judged = reach if table.passes == 1 else ALL_CARDS
    wanted = (table.wanted_home | fitting | into_space(table)) & ~judged
    offered = _kinds_on_offer(table, fitting, judged)
    rules = 0
    for rule in range(MOST_RULES):  # gathering bits spares the processor branches it cannot guess
        rules |= (card[RULES + RULE_SIZE * rule] & offered != 0) << (rule + 1)
    rules &= ~(1 << without)
    while rules:
        rule = lowest_bit(rules)
        rules &= rules - 1
        at = RULES + RULE_SIZE * (rule - 1)
        kinds, first, second = card[at] & offered, card[at + 1], card[at + 2]
        cards = cards_meeting(table, first) & cards_meeting(table, second)
        while kinds and cards:
            kind = kinds & -kinds
            kinds ^= kind
            if not kind & FROM_WASTE:
                found = _on_table(table, kind, cards, ~overlooked, first, second)
                if found:
                    return rule, found, 0
                wanted |= cards_to_watch(table, first) | cards_to_watch(table, second)
                continue
            due = cards & _waste_cards(table, kind, fitting)
            wanted |= due
            if due & reach:
                found, place = _from_talon(table, kind, due & reach, tracks, first, second)
                if found and place == table.waste_size - 1:
                    return rule, found, 0
                if found:
                    return rule, DRAW, seen_card(table, place)
    return 0, 0, wanted


@inline
def _kinds_on_offer(table: Table, fitting: int, from_waste: int) -> int:
    """Return the kinds of move that may be possible. It misses none."""
    reserve, home, space = reserve_bit(table), table.wanted_home, into_space(table)
    tops, heads = any_pile(table, table.top_bit), any_pile(table, table.head_bit)
    parts = ALL_CARDS if table.moves == MOVES_RUN else 0 if table.moves == MOVES_PILE else tops
    parts &= ~heads if table.decks == 1 else ALL_CARDS
    return (
        RESERVE_HOME * (reserve & home != 0)
        | RESERVE_BUILD * (reserve & (fitting | space) != 0)
        | PILE_HOME * (tops & home != 0)
        | WHOLE_PILE * (heads & (fitting | space) != 0)
        | SPLIT * (parts & _splitting_cards(table) != 0)
        | WASTE_HOME * (from_waste & home != 0)
        | WASTE_BUILD * (from_waste & fitting != 0)
        | WASTE_SPACE * (from_waste & space != 0)
    )


@inline
def _splitting_cards(table: Table) -> int:
    """Return the cards that may lead a split. It misses none.

    In the usual games a split uncovers the twin, in rank and colour, of the card that it covers.
    So the covered card's suit must be behind the other of its colour.
    """
    tops, homes = any_pile(table, table.top_bit), table.foundation
    if table.decks == 1 and table.build == BUILD_ALTERNATE:
        behind = 0
        for suit in range(4):
            behind |= (homes[suit, 0] < homes[suit ^ 3, 0]) << suit
        tops &= CLUBS * behind
    return may_lie_on(table, tops)


@inline
def _waste_cards(table: Table, kind: int, fitting: int) -> int:
    if kind == WASTE_HOME:
        return table.wanted_home
    return fitting if kind == WASTE_BUILD else table.space_takes


@inline
def _from_talon(
    table: Table, kind: int, cards: int, tracks: bool, first: int, second: int
) -> tuple[int, int]:
    """Return a move of the waste's card or, if the player tracks, one in reach; and its place.

    Ties go to the best prospects, and then to the card nearest the end of the stock.
    """
    top, best, best_place, most = table.waste_size - 1, 0, 0, -1
    for place in range(0 if tracks else top, table.talon_size if tracks else top + 1):
        card = table.talon[place & 127]
        if seen_card(table, place) & cards and (place == top or _tops_a_packet(table, place)):
            target = _target(table, kind, card, WASTE, place, first, second)
            left = prospects(table, target, place) if tracks and target >= 0 else 0
            if target >= 0 and left >= most:
                best, best_place, most = move(WASTE, target), place, left
    return best, best_place


@inline
def _tops_a_packet(table: Table, place: int) -> bool:
    """Return whether turning brings up this place of `talon`, in this pass or the next."""
    ahead = place + 1 - table.waste_size
    in_this_pass = place + 1 == table.talon_size or (ahead > 0 and ahead % table.draw == 0)
    return in_this_pass or (place + 1) % table.draw == 0


@inline
def _on_table(table: Table, kind: int, cards: int, sources: int, first: int, second: int) -> int:
    """Return a move from the reserve or a pile, or 0.

    Ties go to the pile with the most face-down cards, the leftmost, and then the fewest cards.
    """
    if kind & FROM_RESERVE:
        if not (reserve_bit(table) & cards and (sources >> RESERVE) & 1):
            return 0
        target = _target(table, kind, lowest_bit(reserve_bit(table)), RESERVE, 0, first, second)
        return move(RESERVE, target) if target >= 0 else 0
    if kind == PILE_HOME:
        sources &= _piles_holding(table, table.top_bit, cards & table.wanted_home)
    elif kind == WHOLE_PILE:
        cards &= any_pile(table, table.takes) | into_space(table)
        sources &= _piles_holding(table, table.head_bit, cards)
    else:
        cards &= _splitting_cards(table)
        sources &= _piles_to_split(table)
    best, most_hidden = 0, -1
    while sources:
        source = lowest_bit(sources)
        sources &= sources - 1
        size, hidden = table.size[source], table.face_down[source]
        highest = hidden if kind == WHOLE_PILE else size - 1
        lowest = hidden + 1 if kind == SPLIT and table.moves == MOVES_RUN else highest
        for place in range(highest, lowest - 1, -1):
            card, count = table.pile[source, place & 127], size - place
            is_next = bit(card) & cards and hidden > most_hidden
            if is_next and (kind == PILE_HOME or may_lift(table, source, count)):
                target = _target(table, kind, card, source, place, first, second)
                if target >= 0:
                    best, most_hidden = move(source, target, count), hidden
    return best


@inline
def _piles_to_split(table: Table) -> int:
    """Return a bit for each pile that has several face-up cards."""
    piles = 0
    for pile in range(MAX_PILES):
        piles |= (face_up(table, pile) > 1) << pile
    return piles


@inline
def _piles_holding(table: Table, sets: IntArray, cards: int) -> int:
    """Return a bit for each pile whose `top_bit`, `head_bit` or `takes` has one of the cards."""
    piles = 0
    for pile in range(4):  # as in `any_pile`, two fixed loops unroll
        piles |= (sets[pile] & cards != 0) << pile
    if table.piles > 4:
        for pile in range(4, MAX_PILES):
            piles |= (sets[pile] & cards != 0) << pile
    return piles


@inline
def _target(
    table: Table, kind: int, card: int, source: int, place: int, first: int, second: int
) -> int:
    """Return where a move of this kind that meets both conditions takes the card, or -1.

    Ties go to the pile whose top card has the longest wait, the leftmost, and last to a space.
    """
    targets = 1 << HOME if kind & TO_HOME else _piles_taking(table, kind, card, source, place)
    # A split must cover a card with a longer wait than the one that it uncovers.
    longest = wait(table, table.pile[source, (place - 1) & 127]) if kind == SPLIT else -2
    best = -1
    while targets:
        target = lowest_bit(targets)
        targets &= targets - 1
        covers = target != HOME and table.size[target] > 0
        covered = wait(table, top_card(table, target)) if covers else -1
        condition, other = (first, second) if covered > longest else (-1, 0)
        while condition > 0 and move_meets(table, condition, card, source, target, place):
            condition, other = other, 0  # a loop, so that `move_meets` is compiled in once
        if not condition:
            best, longest = target, covered
    return best


@inline
def _piles_taking(table: Table, kind: int, card: int, source: int, place: int) -> int:
    spaces = table.empty_piles if bit(card) & table.space_takes else 0
    if kind == WASTE_SPACE:
        return spaces
    piles = _piles_holding(table, table.takes, bit(card))
    uncovers = kind == WHOLE_PILE and place > 0 and table.spaces != SPACES_WASTE
    return piles & ~(1 << source) | (spaces if kind == RESERVE_BUILD or uncovers else 0)

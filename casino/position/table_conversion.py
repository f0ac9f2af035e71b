"""Convert between a `Position` and the engine's table."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from casino.engine.deal import face_down_table
from casino.engine.game_buffer import GameBuffer, TableStruct, resume
from casino.engine.table import BLANK, MAX_CARDS, MOVED, NO_BASE, STOCK_BOUGHT
from casino.game.cards import CARDS, Card
from casino.game.outcome import Outcome
from casino.game.paytable import Paytable
from casino.game.rules import Rules
from casino.position.state import Cards, Position

#: A card by its code. BLANK gives None, and so does a hidden card, whose code counts from the end.
CARD_BY_CODE: tuple[Any, ...] = (*CARDS, *[None] * (1 + MAX_CARDS))
#: `Table.stage`, by the instalments due.
_STAGES = (0, MOVED, STOCK_BOUGHT)


def foundations_of(table: Any) -> tuple[tuple[Card, ...], ...]:
    """List the cards of each foundation, by suit, with the taller of a suit's two first."""
    base = table.base
    return tuple(
        tuple([CARDS[(base + step) % 13 * 4 + suit] for step in range(height)])
        for suit, heights in enumerate(table.foundation)
        for height in heights[: table.decks]
    )


def position_of(rules: Rules, paytable: Paytable, table: Any, dealt: Any = None) -> Position:
    """Read the position off a table, with its hidden cards named if `dealt` is given."""

    def cards(codes: list[int]) -> Any:
        if dealt is not None:
            codes = [code if code >= 0 else dealt[~code] for code in codes]
        return tuple([CARD_BY_CODE[code] for code in codes])

    picked, talon = table.base != NO_BASE, table.talon[: table.talon_size]
    return Position(
        rules=rules,
        paytable=paytable,
        base=table.base + 1 if picked else None,
        base_choices=() if picked else cards(table.base_choices[: rules.piles + 1]),
        foundations=foundations_of(table),
        reserve=cards(table.reserve[: table.reserve_size]),
        piles=tuple(cards(table.pile[i][: table.size[i]]) for i in range(rules.piles)),
        face_down=tuple(table.face_down[: rules.piles]),
        waste=cards(talon[: table.waste_size]),
        packet_size=table.packet_size,
        stock=cards(talon[table.waste_size :]),
        pass_number=table.pass_number,
        base_card=_base_card(table),
        unseen_talon=frozenset(i for i, code in enumerate(talon) if code < 0),
        instalments=_STAGES.index(table.stage) + 1,
    )


def outcome_of(table: Any) -> Outcome:
    """Read off a table what a paytable can depend on."""
    suits = sum(heights[:].count(13) for heights in table.foundation)
    return Outcome(table.cards_home, table.pass_number - 1, suits, _STAGES.index(table.stage) + 1)


def _base_card(table: Any) -> Card | None:
    if not table.take_back or sum(table.dealt_home) != 1:
        return None
    card: Card = CARD_BY_CODE[4 * table.base + table.dealt_home[:].index(1)]
    return card


def game_at(position: Position) -> GameBuffer:
    """Build the engine's game for a possible position.

    A hidden card takes the code that the deal gave to its place, counting the talon from its end.
    """
    game = GameBuffer(bytes(face_down_table(position.rules)))
    table, dealt = game.fields.table, game.fields.dealt
    dealt[:] = [BLANK] * MAX_CARDS

    def codes(cards: Cards, places: Sequence[int] = (), hidden: Collection[int] = ()) -> list[int]:
        """Encode a row of cards. Those at the `hidden` indexes get the code of their place."""
        faces = [card.code if card else BLANK for card in cards]
        for index in hidden:
            dealt[~places[index]], faces[index] = faces[index], places[index]
        table.cards_seen -= len(hidden)
        return faces

    table.cards_seen, end = position.rules.cards, position.rules.stock
    talon = position.waste + position.stock
    places = table.talon[end - len(talon) : end]
    table.waste_size = len(position.waste)
    table.talon_size = _lay(table.talon, codes(talon, places, position.unseen_talon))
    reserve = codes(position.reserve, table.reserve[:], position.hidden_in_reserve)
    table.reserve_size = _lay(table.reserve, reserve)
    for i, (pile, down) in enumerate(zip(position.piles, position.face_down, strict=True)):
        table.size[i] = _lay(table.pile[i], codes(pile, table.pile[i][:down], range(down)))
        table.face_down[i] = down
    _lay(table.base_choices, codes(position.base_choices))
    for i, cards in enumerate(position.foundations):
        table.foundation[i // table.decks][i % table.decks] = len(cards)
    table.base = position.base - 1 if position.base else NO_BASE
    if position.base_card:
        table.dealt_home[position.base_card.code % 4] = 1
    elif table.take_back and table.base_laid:
        table.dealt_home[:] = [table.decks] * 4
    table.packet_size, table.pass_number = position.packet_size, position.pass_number
    table.stage = _STAGES[position.instalments - 1]
    resume(game.records)
    return game


def _lay(row: Any, codes: list[int]) -> int:
    row[: len(codes)] = codes
    return len(codes)


def pack_of(position: Position) -> tuple[Card, ...]:
    """Build a pack that deals each card of a fully named position to where it lies.

    Cards that lie where the deal does not reach fill the gaps. Before any move, this is the hand's
    own pack.
    """
    placed = dict(_dealt_places(position))
    left = (Counter(CARDS * position.rules.decks) - Counter(placed.values())).elements()
    return tuple(placed.get(place) or next(left) for place in range(position.rules.cards))


def _dealt_places(position: Position) -> Iterator[tuple[int, Any]]:
    table = TableStruct.from_buffer_copy(face_down_table(position.rules))
    rows = [
        (table.reserve[: table.reserve_size], position.reserve),
        (table.base_choices[:], position.base_choices),
        (table.talon[: table.talon_size][::-1], position.stock[::-1]),
        *((table.pile[i][: table.size[i]], pile) for i, pile in enumerate(position.piles)),
    ]
    for places, cards in rows:
        yield from zip((~place for place in places), cards, strict=False)

"""Search every legal move on a `View`, to tell whether a hand is dead and what is sure to go home.

A card that turns up on the way stays blank, and so it neither moves nor takes another. That holds
for a covered card of the waste too, and for a packet's top that has not been seen.

This does not use `strategy.plan_tree`. That prunes moves and merges positions that are nearly
alike, so it can prove nothing, and the first table would have to wait for it to compile.
"""

from collections.abc import Callable, Hashable, Iterator
from heapq import heappop, heappush
from itertools import count, islice
from typing import Any

from casino.engine.game_buffer import step
from casino.game.cards import Move, decode_move
from casino.game.paytable import best_stop
from casino.position.hand import Hand, View, blank_game
from casino.position.table_conversion import outcome_of

#: The moves tried before giving up. The first keeps the answer within any key press, and the
#: second within a short pause.
MOVE_LIMIT = 2_000
SURE_MOVE_LIMIT = 20_000

_TURN = Move("d").code
#: A line of moves, last first, as nested pairs that share their tails.
_Line = tuple[int, "_Line"] | None


def is_dead(view: View, move_limit: int = MOVE_LIMIT) -> bool:
    """Whether it is proved that no moves bring more cards home than now, or show a new one."""
    home, seen = view.cards_home, view.table.cards_seen
    for tried, (table, _) in enumerate(_traverse(view)):
        if tried >= move_limit or table.cards_home > home or table.cards_seen > seen:
            return False
    return True


def best_count(view: View) -> int:
    """Return the count that pays best, if every card could go home and, where allowed, back."""
    least = 0 if view.rules.take_back else view.cards_home
    bonus, pays = view.paytable.suit_bonus_cents, view.paytable.payouts(view.rules.decks)
    most = [pay + bonus * (cards // 13) for cards, pay in enumerate(pays)]
    return best_stop(most, least, view.rules.cards)


def sure_line(view: View) -> list[Move]:
    """Find the line that pays most whatever the unseen cards are; of equals, with most cards.

    No move of it costs anything. Where more cards can pay less, it may stop early or end by taking
    cards back.
    """
    bonus, pays = view.paytable.suit_bonus_cents, view.paytable.payouts(view.rules.decks)

    def worth(table: Any) -> tuple[int, int]:
        suits = outcome_of(table).suits if bonus else 0
        return pays[table.cards_home] + bonus * suits, table.cards_home

    cards = best_count(view)
    goal = pays[cards] + bonus * (cards // 13), cards
    most, best = worth(blank_game(view).fields.table), None
    for table, line in islice(_traverse(view, _is_free(view)), SURE_MOVE_LIMIT):
        if most == goal:
            break
        if (reached := worth(table)) > most:
            most, best = reached, line
    moves = []
    while best:
        code, best = best
        moves.append(decode_move(code))
    return moves[::-1]


def moves_home(view: View) -> list[Move]:
    return [move for move in view.legal_moves() if move.target == "f"]


def send_sure_cards_home(hand: Hand) -> None:
    """Play the `sure_line`, and search again as new cards turn up."""
    while line := sure_line(hand.view()):
        for move in line:
            if move not in hand.legal_moves():  # a new card is forced home first
                hand.play(moves_home(hand.view())[0])
                break
            hand.play(move)


def _is_free(view: View) -> Callable[[Any], bool] | None:
    """Make a test of whether a later table has cost nothing more. None if nothing can cost."""
    paytable, decks = view.paytable, view.rules.decks
    if not paytable.depends_on_play:
        return None
    outlay = paytable.outlay(view.outcome, decks)
    return lambda table: paytable.outlay(outcome_of(table), decks) == outlay


def _traverse(
    view: View, allowed: Callable[[Any], bool] | None = None
) -> Iterator[tuple[Any, _Line]]:
    """Yield the table after each move tried, and its line: most cards home first, then nearest."""
    game = blank_game(view)
    fields, table = game.fields, game.fields.table
    seen, order = table.cards_seen, count()
    earliest_pass = {_position(table): table.pass_number}
    first = [move.code for move in view.legal_moves()]
    waiting: list[tuple[int, int, bytes, list[int], _Line]] = [
        (0, 0, bytes(game.buffer), first, None)
    ]
    while waiting:
        *_, state, codes, line = heappop(waiting)
        for code in codes:
            game.buffer[:] = state
            step(game.records, code)
            if allowed and not allowed(table):
                continue
            yield table, (code, line)
            position = _position(table)
            if table.pass_number < earliest_pass.get(position, table.pass_number + 1):
                earliest_pass[position] = table.pass_number
                legal = fields.legal[: fields.legal_count]
                if table.forced_wrap and table.base and table.cards_seen > seen:
                    legal = _unspoilt_by_forced_moves(legal, view.rules.draw)
                entry = -table.cards_home, next(order), bytes(game.buffer), legal, (code, line)
                heappush(waiting, entry)


def _unspoilt_by_forced_moves(codes: list[int], draw: int) -> list[int]:
    """A blank card may be a King that must go home, and take a pile's card or shift the packets."""
    return [
        code for code in codes if decode_move(code).target == "f" or (code == _TURN and draw == 1)
    ]


def _position(table: Any) -> Hashable:
    """Return a key of all that decides the future, apart from the passes left."""
    talon, pile, size = bytes(table.talon), table.pile, table.size
    return (
        talon[: table.waste_size],
        talon[table.waste_size : table.talon_size],
        table.reserve_size,
        *sorted(bytes(pile[index])[: size[index]] for index in range(table.piles)),
    )

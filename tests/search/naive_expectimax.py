"""What the best fair player gets from an endgame, by the plain engine and with nothing pruned."""

import numpy as np

from casino.engine.make_move import play
from casino.engine.moves import MAX_MOVES, list_moves
from casino.engine.table import MOVED, STOCK_BOUGHT


def _sight(table):
    """All that matters of what a player sees."""
    rows, sizes = table["pile"], table["size"][: table["piles"]].tolist()
    piles = tuple([rows[pile, :size].tobytes() for pile, size in enumerate(sizes)])
    return (
        piles,
        table["talon"][: table["talon_size"]].tobytes(),
        table["reserve"][: table["reserve_size"]].tobytes(),
        table["face_down"].tobytes(),
        table["waste_size"],
        table["pass_number"] if table["passes"] else 0,
    )


def _on_stopping(table, wager):
    """The net result plus the whole price, but for the fees."""
    decks, due = int(table["decks"]), {0: 1, MOVED: 2, STOCK_BOUGHT: 3}[table["stage"]]
    suits = int((table["foundation"] == 13).sum())
    pay = wager.payout(int(table["cards_home"]), decks) + suits * wager.suit_bonus_cents
    return max(pay, decks * sum(wager.instalments_cents[due:]))


def _after(table, pack, code):
    table = table.copy()
    play(table, pack, code)
    return table


def _outcomes(table, packs, worlds, code):
    """The tables that a move may lead to, each with the worlds in which it does."""
    first = _after(table, packs[worlds[0]], code)
    if first["cards_seen"] == table["cards_seen"]:
        return [(first, worlds)]
    outcomes = {}
    for world in worlds:
        after = _after(table, packs[world], code)
        outcomes.setdefault(_sight(after), (after, []))[1].append(world)
    return [(after, tuple(alike)) for after, alike in outcomes.values()]


def expectimax(table, packs, wager, limit=1500):
    """The most that the packs are worth in all, or None if it takes over `limit` positions."""
    legal = np.zeros(MAX_MOVES, np.int16)
    nodes = [(table, tuple(range(len(packs))))]

    def key(table, worlds):
        return _sight(table), table["stage"] * bool(wager.instalments_cents), worlds

    numbers, choices = {key(*nodes[0]): 0}, []
    for table, worlds in nodes:
        choices.append([])
        for code in legal[: list_moves(table, legal)].tolist():
            outcomes = []
            for after, alike in _outcomes(table, packs, worlds, code):
                number = numbers.setdefault(key(after, alike), len(nodes))
                if number == len(nodes):
                    nodes.append((after, alike))
                outcomes.append(number)
            fee = wager.redeal_fee_cents * int(after["pass_number"] - table["pass_number"])
            choices[-1].append((len(worlds) * fee, outcomes))
        if len(nodes) > limit:
            return None
    values = [len(worlds) * _on_stopping(table, wager) for table, worlds in nodes]
    before = None
    while values != before:  # moves can go in circles
        before = values.copy()
        for number in reversed(range(len(nodes))):
            sums = (
                sum(values[each] for each in outcomes) - fee for fee, outcomes in choices[number]
            )
            values[number] = max([values[number], *sums])
    return values[0]

"""Worlds that a player cannot tell from the real one."""

from itertools import permutations
from math import factorial
from random import Random

import numpy as np
from numpy.typing import NDArray

from casino.engine.jit import kernel
from casino.engine.records import Grid, Row
from casino.engine.shuffle import mix, shuffle
from casino.engine.table import MAX_CARDS, Table
from casino.hand import Hand
from casino.view import View


def sample_worlds(view: View, most: int) -> NDArray[np.int8]:
    """Orders of dealing that fit the view, one a row: all of them, if there are `most` or fewer.

    The sample depends on the view alone, so asking again gives the same.
    """
    table = view.table
    places = np.array(hidden_places(table), np.int64)
    unseen = np.array([card.code for card in view.unseen], np.int8)
    worlds = np.zeros((min(most, factorial(len(unseen))), MAX_CARDS), np.int8)
    if len(worlds) == factorial(len(unseen)):
        orders = list(permutations(unseen.tolist()))
        Random(len(unseen)).shuffle(orders)  # so that the first few are a fair sample too
        worlds[:, places] = orders
    else:
        _deal_evenly(worlds, len(worlds), places, unseen, sum(1 << c for c in set(unseen.tolist())))
    return worlds


@kernel
def _deal_evenly(worlds: Grid, count: int, places: Row, unseen: Row, seed: int) -> None:
    """Each world is uniformly random, but each block of n worlds is a Latin square: it tries every
    one of the n unseen cards once in every place. That takes much of the luck out of a sample."""
    n, state = len(unseen), mix(seed)
    for world in range(count):
        if world % n == 0:
            state = shuffle(places, n, shuffle(unseen, n, state))
        for i in range(n):
            worlds[world, places[i]] = unseen[(i + world) % n]


def hidden_places(table: Table) -> list[int]:
    """The positions, in the order of dealing, of the cards that have never been face up."""
    codes = [
        *(table.reserve[i] for i in range(table.reserve_size)),
        *(table.talon[i] for i in range(table.waste_size, table.talon_size)),
        *(table.pile[p, i] for p in range(table.piles) for i in range(table.face_down[p])),
    ]
    return [~int(code) for code in codes if code < 0]


def reshuffled(hand: Hand, random: Random) -> Hand:
    """The same hand after the same moves, with the cards never yet seen in another order."""
    rules, base = hand.rules, hand.view().base
    # Base cards that are laid first are not dealt, so the nth card dealt is not the pack's nth.
    dealt_from = [
        i for i, card in enumerate(hand.pack) if not (rules.base_laid and card.rank == base)
    ]
    hidden = [dealt_from[place] for place in hidden_places(hand.table)]
    pack = list(hand.pack)
    for target, source in zip(hidden, random.sample(hidden, len(hidden)), strict=True):
        pack[target] = hand.pack[source]
    other = Hand(rules, pack)
    for move in hand.moves:
        other.play(move)
    return other

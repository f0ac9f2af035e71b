"""Sample worlds, the orders of the unseen cards that fit a view, from Python."""

from itertools import permutations
from math import factorial
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from casino.engine.shuffle import mix
from casino.engine.table import MAX_CARDS, Table
from casino.jit.decorators import kernel
from casino.position.hand import Hand, View
from casino.strategy.lookahead import UNSEEN, Unseen, deal_stratified, list_unseen


def sample_worlds(view: View, most: int) -> NDArray[np.int8]:
    """Return orders of dealing that fit the view, one a row: all, if there are at most `most`.

    The sample depends on the view alone, so asking again gives the same.
    """
    return worlds_fitting(view.table, most)


def worlds_fitting(table: Table, most: int) -> NDArray[np.int8]:
    """`sample_worlds`, for a caller that has only the table."""
    unseen = _unseen(table)
    count = int(unseen["count"])
    cards = unseen["cards"][:count].tolist()
    worlds = np.zeros((min(most, factorial(count)), MAX_CARDS), np.int8)
    if len(worlds) == factorial(count):
        orders = list(permutations(cards))
        Random(count).shuffle(orders)  # so that the first few are a fair sample too
        worlds[:, unseen["places"][:count]] = orders
    else:
        _deal_series(worlds, unseen, sum(1 << card for card in set(cards)))
    return worlds


def _unseen(table: Table) -> Any:
    """Return the table's `Unseen` as a NumPy record."""
    unseen = np.zeros(1, UNSEEN)[0]
    list_unseen(unseen, table)
    return unseen


@kernel
def _deal_series(worlds: NDArray[np.int8], unseen: Unseen, seed: int) -> None:
    state = mix(seed)
    for number in range(len(worlds)):
        state = deal_stratified(unseen, worlds[number], number, state)


def hidden_places(table: Table) -> list[int]:
    """List the places, in the order of dealing, of the cards that have never been face up."""
    unseen = _unseen(table)
    return [int(place) for place in unseen["places"][: unseen["count"]]]


def reshuffled(hand: Hand, random: Random) -> Hand:
    """Return the same hand after the same moves, with the cards never seen in another order."""
    rules, base = hand.rules, hand.view().base
    # Base cards that are laid first are not dealt, so the nth card dealt is not the pack's nth.
    dealt_from = [
        i for i, card in enumerate(hand.pack) if not (rules.base_laid and card.rank == base)
    ]
    hidden = [dealt_from[place] for place in hidden_places(hand.table)]
    pack = list(hand.pack)
    for target, source in zip(hidden, random.sample(hidden, len(hidden)), strict=True):
        pack[target] = hand.pack[source]
    other = Hand(rules, pack, hand.paytable)
    for move in hand.moves:
        other.play(move)
    return other

"""The rule that decides on an instalment."""

from random import Random

import numpy as np
import pytest

from casino import Hand, Move, Paytable
from casino.game.cards import CARDS
from casino.strategy.buying import instalments_after, worth_buying
from tests.random_games import _valid_rules, some_pack


def buys(moves, expected, parts=(1300, 1300, 2600), **terms):
    """Whether the last of these moves is worth its price. One card is home at the deal."""
    *played, move = moves.split()
    dealt = ["2H", "5H", "4S", "9C", "KC"]
    rest = [str(card) for card in CARDS if str(card) not in dealt]
    hand = Hand("canfield", [*rest[:13], *dealt, *rest[13:]])
    for each in played:
        hand.play(each)
    wager = Paytable(price_cents=sum(parts), instalments_cents=parts, **terms)
    amounts = np.array(wager.payouts(1)), np.array(parts), wager.suit_bonus_cents
    return worth_buying(hand.table, Move.parse(move).code, float(expected), *amounts)


def test_it_knows_which_instalments_a_move_makes_due():
    random = Random(1)
    for _ in range(60):
        rules = _valid_rules(random)
        hand = Hand(rules, some_pack(rules, random))
        while hand.legal_moves() and len(hand.moves) < 8:
            table, move = hand.table, random.choice(hand.legal_moves())
            hand.play(move)
            assert instalments_after(table, move.code) == hand.outcome.instalments


@pytest.mark.parametrize(("moves", "cards"), [("21 d d", 26 / 5), ("d d", 39 / 5), ("21", 39 / 5)])
def test_the_cards_to_expect_must_pay_for_the_rest_of_the_price(moves, cards):
    assert buys(moves, cards + 0.05)
    assert not buys(moves, cards - 0.5)


def test_what_is_free_or_nearly_so_is_bought():
    assert buys("d", 1) and buys("21", 1, (100, 0, 9000)) and buys("d d", 2, (5000, 1, 1))


def test_a_cheap_move_is_bought_for_the_chance_that_the_stock_will_be_worth_it():
    assert buys("21", 8, (100, 100, 5000)) and not buys("d d", 8, (100, 100, 5000))


def test_a_prize_counts_by_its_chance():
    parts = (100, 100, 15_000)
    assert not buys("d d", 25, parts)
    assert buys("d d", 25, parts, clear_pays_cents=500_00)
    assert buys("d d", 25, parts, suit_bonus_cents=60_00)

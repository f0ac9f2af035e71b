from random import Random

import pytest

from casino import Hand, Rules
from casino.game.rules import PRESETS
from casino.position.visible_search import is_dead

GAMES = [Rules.preset(name) for name in PRESETS] + [
    Rules(moves="run", spaces="any"),
    Rules(passes=3, auto_fill=False, build="any", reserve_open=True),
    Rules.preset("klondike").replace(draw=3, passes="unlimited"),
    Rules(take_back=True),
]


def can_progress(hand, limit=400):
    """Try every series of moves on the real hand. None if there are too many positions."""
    tried, waiting = set(), [hand]
    while waiting:
        before = waiting.pop()
        for move in before.legal_moves():
            after = before.copy()
            after.play(move)
            if after.cards_home > hand.cards_home or after.cards_seen > hand.cards_seen:
                return True
            view = after.view()
            passes = view.pass_number if hand.rules.passes != "unlimited" else 0
            position = (view.piles, view.reserve, view.waste, view.stock, passes)
            if position not in tried:
                tried.add(position)
                waiting.append(after)
        if len(tried) > limit:
            return None
    return False


@pytest.mark.parametrize("rules", GAMES, ids=lambda rules: rules.name)
def test_the_verdict_is_that_of_an_exhaustive_search(rules, greedy_hand):
    verdicts = set()
    for deal in range(12):
        moves = greedy_hand(deal, rules).moves
        for upto in {len(moves), *Random(deal).sample(range(len(moves) // 2, len(moves)), 2)}:
            hand = Hand(rules, deal)
            for move in moves[:upto]:
                hand.play(move)
            truth = can_progress(hand)
            if truth is not None:
                assert is_dead(hand.view(), move_limit=10**6) is not truth, (deal, upto)
                verdicts.add(truth)
    assert verdicts == {True, False}


def test_an_unfinished_search_claims_nothing(find):
    deal, moves = find(lambda view: len(view.stock) > 9 and is_dead(view))
    hand = Hand(Rules(), deal)
    for move in moves:
        hand.play(move)
    assert not is_dead(hand.view(), move_limit=3)


def test_unseen_stock_is_hope_even_when_it_holds_nothing(greedy_hand):
    rules = Rules.preset("casino")
    played = next(
        hand for deal in range(99) if str((hand := greedy_hand(deal, rules)).moves[-1]) == "d"
    )
    played.undo()
    assert played.view().stock == (None,)
    assert not is_dead(played.view())

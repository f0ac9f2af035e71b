from random import Random

import pytest

from casino import Hand, Rules, View
from casino.game.rules import PRESETS
from casino.position import stock_reach
from casino.position.visible_search import is_dead, send_sure_cards_home, sure_line
from tests.random_games import some_wager

GAMES = [Rules.preset(name) for name in PRESETS] + [
    Rules(moves="run", spaces="any"),
    Rules(passes=3, auto_fill=False, build="any", reserve_open=True),
    Rules.preset("klondike").replace(draw=3, passes="unlimited"),
    Rules(take_back=True),
    Rules(packet="top", passes=3),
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


@pytest.mark.parametrize("name", ["bsd", "canfield", "demon", "vegas"])
def test_sure_cards_cost_nothing_and_go_home_in_every_world(name, greedy_hand):
    rules, gains = Rules.preset(name), 0
    for deal in range(20):
        random, moves = Random(deal), greedy_hand(deal, rules).moves
        hand = Hand(rules, deal, wager := some_wager(random))
        for move in moves[: random.choice([0, 1, random.randrange(len(moves))])]:
            hand.play(move)
        promised = view = hand.view()
        for move in sure_line(view):
            promised = promised.after(move)
        for world in (hand, view.sample(deal)):
            send_sure_cards_home(world)
            assert wager.outlay(world.outcome, 1) == wager.outlay(view.outcome, 1)
            assert world.cards_home >= promised.cards_home
        gains += promised.cards_home - view.cards_home
    assert gains


def test_a_sure_line_buys_no_pass_and_the_cards_in_reach_name_its_price():
    text = "rules: canfield draw=1 piles=1; base: A; home: KC KD KH 9S; pile 1: KS; waste: TS JS QS"
    free, dear = View.parse(text), View.parse(f"{text}; redeal fee: 5")
    assert [move.target for move in sure_line(free)].count("f") == 4
    assert sure_line(dear) == []
    assert not is_dead(dear)
    assert stock_reach.listing(free) == "In reach (* can play): TS* JS."
    assert stock_reach.listing(dear) == "In reach (* can play): in the next pass for $5, TS* JS."


def test_a_sure_line_counts_the_bonus_for_a_suit():
    text = "rules: casino piles=1; base: A; home: KC KD QH JS; pile 1: QS; waste: KS KH"
    text += "; pays: 50=100, 51=90"
    assert [str(move) for move in sure_line(View.parse(text))] in (["wf"], ["1f"])
    assert len(sure_line(View.parse(f"{text}; suit bonus: 20"))) == 3


def test_reach_passes_over_covered_cards_and_ends_at_an_unseen_top():
    text = "rules: bsd piles=1; base: A; home: KC KD KH 3S; pile 1: KS; pass: 2; stock: "
    view = View.parse(f"{text} ? ? 4S ? 6S ? ? ? QS")
    assert stock_reach.listing(view) == "In reach (* can play): 4S*."
    view = View.parse(f"{text} ? ? 4S ? ? 6S ? ? QS".replace("bsd", "bsd passes=2"))
    assert stock_reach.listing(view) == "In reach (* can play): 4S* 6S QS."

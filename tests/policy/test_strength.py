"""The shipped strategies, on deals that none of them was tuned on."""

import pytest

from casino import Hand, Rules
from casino.game.deal_numbers import first_deal
from casino.game.rules import PRESETS
from casino.inputs.rules import as_rules
from casino.policy.loading import load_policy
from casino.policy.runner import play_deals, play_hand
from casino.search.solver import solve

EXPERT = "expert:effort=0.05"
LADDER = ("reserve-first", "waste-first", "counter", EXPERT)


def deals(count):
    return range(first_deal(3), first_deal(3) + count)


def cards(spec, rules, count):
    return play_deals(load_policy(spec), rules, deals(count)).cards.astype(int)


def test_counter_clears_a_third_of_canfield_hands():
    assert (cards("counter", Rules(), 4000) == 52).mean() > 1 / 3


@pytest.mark.parametrize("game", [*PRESETS, *(f"canfield passes={n}" for n in (2, 3, 10))])
def test_counter_is_not_behind_greedy(game):
    lead = cards("counter", as_rules(game), 400) - cards("greedy", as_rules(game), 400)
    assert lead.mean() >= -lead.std() / 10  # two standard errors, for the games with no choices


def test_a_limit_on_passes_that_cannot_bite_costs_next_to_nothing():
    for spec, count in (("counter", 1000), (EXPERT, 10)):
        limited, free = (cards(spec, rules, count) for rules in (Rules(passes=200), Rules()))
        assert limited.mean() > 0.98 * free.mean()


@pytest.mark.parametrize(("preset", "count", "lead"), [("canfield", 200, 1), ("vegas", 1000, 0.2)])
def test_even_a_hasty_expert_beats_counter(preset, count, lead):
    rules = Rules.preset(preset)
    assert (cards(EXPERT, rules, count) - cards("counter", rules, count)).mean() > lead


@pytest.mark.parametrize("preset", PRESETS)
def test_no_policy_passes_the_proven_bound(preset):
    rules = Rules.preset(preset)
    upper = [solve(Hand(rules, deal), budget=20_000).upper for deal in deals(3)]
    for spec in ("random", "foundation-only", "greedy", *LADDER):
        assert (cards(spec, rules, 3) <= upper).all(), spec


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("spec", LADDER)
def test_it_leaves_no_card_that_could_go_home(spec, preset):
    policy = load_policy(spec)
    for deal in deals(2 if spec == EXPERT else 12):
        hand = Hand(Rules.preset(preset), deal)
        list(play_hand(policy, hand))
        assert hand.stalled < 1000
        for _ in range(120):  # twice through the stock, as far as the rules allow
            legal = [str(move) for move in hand.legal_moves()]
            assert not [move for move in legal if move.endswith("f")], (deal, str(hand))
            if "d" not in legal:
                break
            hand.play("d")


@pytest.mark.parametrize("spec", ["foundation-only", "greedy", "reserve-first", "waste-first"])
def test_rules_of_thumb_play_alike_where_cards_could_come_back(spec):
    for rules in (Rules(), Rules.preset("klondike")):
        assert (cards(spec, rules.replace(take_back=True), 200) == cards(spec, rules, 200)).all()


@pytest.mark.parametrize(("spec", "count"), [("counter", 300), (EXPERT, 30)])
def test_a_planner_takes_cards_back_and_never_circles(spec, count):
    taken = 0
    for deal in deals(count):
        hand = Hand(Rules.preset("vegas"), deal)
        taken += sum(move.source[0] == "f" for move in play_hand(load_policy(spec), hand))
        assert hand.stalled < 200
    assert taken > 0


def first_move(spec, hand):
    return str(load_policy(spec).start()(hand.view()))


def test_the_two_schools_disagree_about_the_reserve_and_the_waste():
    compared = 0
    for deal in deals(300):
        hand = Hand(Rules(), deal)
        hand.play("d")
        legal = [move for move in hand.legal_moves() if move.source != "d"]
        if {move.source for move in legal} == {"r", "w"} and all(m.target != "f" for m in legal):
            assert first_move("reserve-first", hand)[0] == "r"
            assert first_move("waste-first", hand)[0] == "w"
            compared += 1
    assert compared > 0

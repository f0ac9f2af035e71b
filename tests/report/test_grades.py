"""A person's grade: unaided decisions only, and each game apart."""

from itertools import pairwise

import pytest

from casino import Books, Hand, Move, Paytable, Rules, study
from casino.api.grades import record_of, scale_of
from casino.coach.findings import Mistake, Review
from casino.coach.unaided import unaided_play
from casino.ledger import open_ledger
from casino.ledger.records import TUTOR
from casino.policy.loading import load_policy
from casino.policy.runner import play_hand
from casino.report.render_terminal import as_text
from casino.stats.hand_results import Wager
from casino.stats.intervals import Estimate

CANFIELD, CASINO = Rules(), Rules.preset("casino")


def greedy(rules, deal):
    hand = Hand(rules, deal)
    list(play_hand(load_policy("greedy"), hand))
    return hand.moves


def review_with(costs):
    """`costs` are by the number of moves played before each error."""
    errors = (Mistake(n + 1, "d", ("d",), Estimate(c, c, c), "pass") for n, c in costs.items())
    return Review(Estimate(0, 0, 0), 0, tuple(errors), 0, True)


def new_cards(rules, deal, moves):
    """The moves played at the deal, and at each new card."""
    hand, found = Hand(rules, deal), [0]
    for number, move in enumerate(moves, 1):
        seen = hand.cards_seen
        hand.play(move)
        found += [number] * (hand.cards_seen > seen)
    return found


@pytest.fixture
def keep(ledger_path):
    """Settle `greedy`'s hand for ann, and keep a review in which stopping cost so much."""

    def settle(rules, deal, cost, hints=(), paytable=None):
        moves = greedy(rules, deal)
        with open_ledger(ledger_path, write=True) as ledger:
            record = ledger.hands.start("ann", rules, paytable or Paytable(), deal)
            for done, move in hints:
                record = ledger.hands.save(record, moves[:done])
                record = ledger.hands.hint(record, move)
            done = len(record.moves)
            ledger.hands.settle(ledger.hands.save(record, moves[done:], done))
            review = review_with({len(moves): cost} if cost else {})
            ledger.notes.save_review(record.id, review.to_json())

    return settle


def grades():
    report = Books().player_report("ann", compare=0, review=0).to_dict()
    return report, {game["rules_name"]: game for game in report["errors"]["grades"]}


def test_a_hint_aids_the_decisions_from_there_to_the_next_new_card():
    moves = greedy(CANFIELD, 2)
    shown = new_cards(CANFIELD, 2, moves)
    start, end = next((a, b) for a, b in pairwise(shown) if b - a > 2)
    review = review_with({start: 1, start + 1: 10, end - 1: 100, end: 1000})

    def play(hinted, undone=False):
        return unaided_play(Hand(CANFIELD, 2), moves, review, hinted, undone)

    assert play([])[1:] == (1, 1111)
    assert play([start + 1]).lost == 1001 and 0 < play([start + 1]).share < 1
    assert play([start + 1], undone=True).lost == play([start]).lost == 1000
    assert play(shown) == (0, 0, 0)


def test_the_turns_of_a_hinted_look_are_no_unaided_decisions():
    look = [Move("d")] * 12
    assert unaided_play(Hand(CANFIELD, 7), look, review_with({}), [0, 12], False).decisions == 0


def test_hinted_and_tutored_hands_do_not_flatter_and_games_are_not_pooled(keep):
    for deal in range(6):
        keep(CANFIELD, deal, 64)
        keep(CASINO, deal, 2)
    before = grades()[1]
    for deal in range(3):
        hints = [(done, "d") for done in new_cards(CANFIELD, deal, greedy(CANFIELD, deal))]
        keep(CANFIELD, deal, 0, hints)
        keep(CANFIELD, deal, 0, [(0, TUTOR)])
    report, after = grades()
    assert after == before and report["errors"]["lost_a_hand"] == 22
    found = {name: (game["lost_a_hand"]["value"], game["grade"]) for name, game in after.items()}
    assert found == {"canfield": (64, "strong"), "casino": (2, "casual")}
    assert "On canfield, unaided decisions lose $64 a hand, which is strong" in report["finding"]
    assert report["errors"]["trend"]["change"]["value"] == 0


def test_a_partly_hinted_hand_is_scaled_to_a_whole_one(keep):
    for deal in range(14):
        shown = new_cards(CASINO, deal, greedy(CASINO, deal))
        keep(CASINO, deal, 1, [(done, "d") for done in shown[: len(shown) // 2]])
    assert 1.5 < grades()[1]["casino"]["lost_a_hand"]["value"] < 3


def test_too_few_decisions_and_unmeasured_games_get_no_grade(keep, ledger_path):
    for deal in range(6):
        keep(Rules(draw=2), deal, 30)
    keep(CASINO, 1, 2)
    report, games = grades()
    assert (games["casino"]["lost_a_hand"], games["casino"]["grade"]) == (None, None)
    assert (games["canfield draw=2"]["grade"], games["canfield draw=2"]["scale"]) == (None, None)
    assert " a hand. In 7 reviewed hands" in report["finding"]
    with open_ledger(ledger_path) as ledger:
        screen = as_text(record_of(ledger, "ann"), 78)
    assert "no scale, $" in screen and "too few" in screen


@pytest.mark.parametrize("rules", [CANFIELD, CASINO], ids=str)
def test_the_scale_is_the_study_s_at_the_player_s_pay(rules):
    scale, result = scale_of(Wager(rules, Paytable())), study(rules)
    for grade, policy in (("strong", "counter"), ("casual", "greedy"), ("beginner", "random")):
        gap = result["expert"].ev.value - result[policy].ev.value
        assert scale[grade] == pytest.approx(gap, rel=0.05, abs=0.2)
    doubled = scale_of(Wager(rules, Paytable(per_card_cents=10_00)))
    assert doubled["casual"] == pytest.approx(2 * scale["casual"], abs=0.02)
    assert not scale_of(Wager(rules, Paytable(clear_pays_cents=1000_00)))
    assert not scale_of(Wager(rules, Paytable(redeal_fee_cents=5_00)))

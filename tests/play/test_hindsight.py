import pytest

from casino import Hand, Move, Paytable, Rules
from casino.game.paytable import WAGERS
from casino.play.hindsight import describe_best_play, find_best_play
from casino.search.post_mortem import PostMortem
from casino.search.solver import Solution

RULES = Rules.preset("casino")


@pytest.fixture
def settled(sit):
    def settle(moves):
        session = sit(3, RULES, moves)
        session.stop(send_home=False)
        return session.record

    return settle


def test_the_best_line_follows_the_player_to_the_move_that_lost_it(settled):
    record = settled(["d"] * 34)
    hindsight = find_best_play(record)
    hand = Hand(RULES, 3)
    for move in hindsight.line:
        hand.play(move)
    at = hindsight.divergence
    assert f"pays ${5 * hand.cards_home} ({hand.cards_home} cards)" in hindsight.verdict
    assert f"was lost at move {at + 1}: d, turn the stock" in hindsight.verdict
    assert hindsight.line[:at] == (Move("d"),) * at
    assert hindsight.line[at] != Move("d")
    assert "Nobody could have done better" in find_best_play(settled(hindsight.line)).verdict


def test_stopping_early_is_named_as_the_loss(settled):
    assert "still in reach when you stopped" in find_best_play(settled([])).verdict


def test_what_the_search_did_not_prove_is_not_claimed(settled):
    record, line = settled(["d"]), (Move("d"),)
    lost = describe_best_play(
        record, PostMortem(Solution(9, 20, line, 0), 1, 0, False, line)
    ).verdict
    assert "at least $45" in lost
    assert "probably lost" in lost
    assert (
        "could not rule it out"
        in describe_best_play(record, PostMortem(Solution(1, 20, line, 0), 1)).verdict
    )


def test_with_fees_the_best_line_is_the_one_that_nets_most(sit):
    rules, bsd = Rules.preset("bsd"), WAGERS["bsd"]

    def hindsight(moves, paytable=bsd):
        session = sit(13, rules, moves, paytable=paytable)
        session.hand.settled or session.stop(send_home=False)
        return find_best_play(session.record)

    best, hand = hindsight([]), Hand(rules, 13, bsd)
    for move in best.line:
        hand.play(move)
    net = bsd.net(hand.outcome, 1) // 100
    assert f"makes +${net} ({hand.cards_home} cards, {hand.outcome.redeals} redeal" in best.verdict
    assert "still in reach when you stopped" in best.verdict
    assert f"Nobody could have done better: +${net}" in hindsight(best.line).verdict
    turns = ["d"] * 26
    assert hindsight(turns).divergence <= 12 and "was lost at move" in hindsight(turns).verdict
    dear = Paytable(price_cents=300_00, instalments_cents=(1_00, 0, 299_00))
    verdict = hindsight(turns, dear).verdict
    assert "-$1 (by not paying the rest)" in verdict
    assert "lost at move 2: d, turn the stock. Hindsight says to stop" in verdict

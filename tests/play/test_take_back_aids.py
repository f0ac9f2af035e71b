"""The table where the count can fall: its keys, its aids and the look back."""

import pytest

from casino import Hand, IllegalMoveError, Move, Paytable, Rules, View
from casino.play.auto_moves import obvious_move, sure_cards
from casino.play.hindsight import describe_best_play, find_best_play
from casino.play.screen.canvas import HitTarget
from casino.position.visible_search import is_dead, sure_line
from casino.search.post_mortem import post_mortem
from tests.play.test_screen import in_event_loop, window_on

RULES = Rules.preset("vegas").replace(piles=4, layout="flat", draw=1, passes=1)
#: Two cards pay best, and any more pay less.
PEAK_AT_TWO = Paytable(pays_cents={1: 10_00, 2: 90_00, 3: 20_00})


def pack(top):
    """These cards, and then the rest from the Kings down."""
    named = top.split()
    rest = [rank + suit for rank in "KQJT98765432A" for suit in "CDHS" if rank + suit not in named]
    return " ".join(named + rest)


#: After these moves 2H is home, and fits on the 3S of pile 3.
DEAL, HOME = pack("AH 2H 3S 9D"), ["1f", "2f"]


def last_move(session):
    return session.record.moves[-1]


@in_event_loop
async def test_a_card_comes_back_by_keys_cursor_and_mouse(sit):
    session = sit(DEAL, RULES, HOME)
    async with window_on(session) as window:
        assert "t back" in window.text and "q quit" in window.text
        for keys in ("t h 3", "m f h 3", "left left enter enter"):
            await window.press(*keys.split())
            assert last_move(session) == "fh3"
            assert "Home 1 of 52" in window.text
            await window.press("escape", "3")
        await window.drag(HitTarget("fh", 1), HitTarget("3"))
        assert last_move(session) == "fh3"
        await window.drag(HitTarget("3", 1), HitTarget("fh", 1))
        assert last_move(session) == "3f"


@in_event_loop
async def test_the_pile_typed_after_a_refused_suit_moves_nothing(sit):
    session = sit(DEAL, RULES, HOME[:1])
    async with window_on(session) as window:
        await window.press("t", "s", "2")
        assert "No spade is home" in window.text
        assert last_move(session) == "1f"


def test_a_card_with_nowhere_to_go_is_told_why(sit):
    session = sit(pack("AH 9S 8S 9D"), RULES, ["1f", "d", "w1"])
    with pytest.raises(IllegalMoveError, match=r"AH has no move: .* no pile takes it"):
        session.play(obvious_move(session.view, "fh"))


def test_auto_move_leaves_a_card_that_was_taken_back(sit):
    session = sit(pack("AH 2S 9D 9H AD"), RULES, auto=True)
    session.play(Move.parse("fh2"))
    session.play(Move("d"))
    assert session.record.moves[-3:] == ("fh2", "d", "wf")
    session.play(Move.parse("2f"))
    assert last_move(session) == "2f"


def test_stopping_offers_the_card_that_was_taken_back(sit):
    session = sit(DEAL, RULES, [*HOME, "fh3"])
    assert (session.hand.sure_gain.text, session.hand.sure_gain.action) == (
        "2H can still go home.",
        "send home",
    )
    session.stop(send_home=True)
    assert session.record.cards == 2


def test_stopping_offers_to_take_back_where_fewer_cards_pay_more(sit):
    session = sit(pack("AH 2H 3S AC"), RULES, [*HOME, "4f"], paytable=PEAK_AT_TWO)
    assert (session.hand.sure_gain.text, session.hand.sure_gain.action) == (
        "Taking back 2H pays more.",
        "take back",
    )
    assert "2 cards home: pays $90" in session.stop(send_home=True)


def test_a_sure_line_may_pass_through_a_lower_count():
    # 9S must leave the waste, and only the TH that is home can hold it.
    text = (
        "rules: vegas piles=2 layout=flat draw=1 passes=1; home: KC KD TH 7S;"
        "pile 1: KS QH JS; pile 2: KH QS JH; waste: TS 8S 9S"
    )
    view = View.parse(text)
    assert sure_line(view)[0] == Move.parse("fh1")
    assert len(sure_cards(view).sent) == 52 - view.cards_home
    assert not is_dead(view)


def test_a_look_back_that_finds_no_way_to_regain_the_count_says_to_stop(sit):
    session = sit(DEAL, RULES, [*HOME, "fh3"], paytable=PEAK_AT_TWO)
    session.stop(send_home=False)
    dealt, moves = session.record.replay(0), session.record.moves
    cut_short = post_mortem(dealt, moves, budget=1, stop=lambda: True, aim=lambda most: 2)
    assert (cut_short.lost_at, cut_short.certain, cut_short.instead) == (2, False, ())
    assert "probably lost at move 3: fh3" in (
        verdict := describe_best_play(session.record, cut_short).verdict
    )
    assert "Hindsight says to stop;" in verdict


def test_the_look_back_knows_a_count_that_was_had_and_taken_back(sit):
    session = sit(DEAL, RULES, [*HOME, "fh3"], paytable=PEAK_AT_TWO)
    session.stop(send_home=False)
    hindsight = find_best_play(session.record)
    assert "pays $90 (2 cards)" in hindsight.verdict
    assert "still in reach when you stopped" in hindsight.verdict
    hand = Hand(RULES, DEAL)
    for move in hindsight.line:
        hand.play(move)
    assert (hand.cards_home, hindsight.divergence) == (2, 3)

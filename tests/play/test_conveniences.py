"""Turning to a card, redo, the same deal again, rebuys and personal bests, in both front ends."""

import pytest

from casino import Books, Hand, InputError, Rules
from casino.play.auto_moves import obvious_move
from casino.play.play_options import PlayOptions
from casino.play.session import start_session
from casino.position.stock_reach import in_reach
from tests.play.screen_driver import in_event_loop, window_on

LOOK = ["d"] * 12


@pytest.mark.parametrize("rules", [Rules(), Rules(passes=2), Rules.preset("demon")])
@pytest.mark.parametrize("turns", [5, 14, 40])
def test_every_card_in_reach_is_where_it_is_said_to_be(rules, turns):
    hand = Hand(rules, 7)
    for _ in range(turns):
        hand.play(
            "d" if "d" in hand.legal_moves() else hand.legal_moves()[0]
        ) if hand.legal_moves() else None
    for each in in_reach(hand.view()):
        view = hand.view()
        for move in each.moves:
            view = view.after(move)
        assert view.waste_top == each.card
        assert each.can_play == any(move.source == "w" for move in view.legal_moves())
        assert each.costs_a_pass == (
            rules.passes == 2 and view.pass_number > hand.view().pass_number
        )


def test_turning_to_a_card_is_one_action_in_lines(play, sit, ledger):
    sit(7, moves=LOOK)
    printed = play(lines=["reach", "unseen", "to 2s", "to ks", "undo", "redo", "redo"])
    assert "In reach (* can play): 2D 3H 7D 10C AC 7H 6H 10H KS* 8S 4S*." in printed
    assert "Not yet seen: 12 cards\n4C 6C 7C QC\n" in printed
    assert "2S cannot be turned to" in printed
    assert "Undid 10 moves." in printed and "Redid 10 moves." in printed
    assert "there is no undo to take back" in printed
    assert str(ledger.hands.current("ann").replay().view().waste_top) == "KS"


def test_the_solvers_line_can_be_typed_as_it_is_printed(casino, play, sit, ledger):
    printed = casino("solve", "--deal", "13")
    items = " ".join(printed.split("Moves:")[1].split()).split(", ")
    assert "turn twice" in items and "d" not in items
    sit(13)
    assert "the number of turns" in play(lines=["turn 0 times", *items])
    assert [hand.cards for hand in ledger.hands.all()] == [52]


@in_event_loop
async def test_turning_to_a_card_redo_and_restart_on_the_screen(sit):
    session = sit(7, moves=LOOK, mode="practice")
    async with window_on(session) as window:
        await window.press("g")
        assert "[K♠*]" in window.text
        await window.press("g", "left", "enter")
        assert str(session.view.waste_top) == "8S"
        await window.press("z")
        assert session.record.moves == ()
        await window.press("y", "v")
        assert "Not yet seen: 12 cards" in window.text
    assert str(session.view.waste_top) == "8S"


def test_a_new_move_ends_redo(sit):
    session = sit(7, moves=["d", "d"], mode="practice")
    session.hand.undo()
    session.hand.undo()
    session.hand.redo()
    session.play(obvious_move(session.view, "r"))
    with pytest.raises(InputError, match="no undo"):
        session.hand.redo()


def test_the_same_deal_again_is_practice_and_then_the_stakes_resume(play, sit, ledger):
    sit(7, Rules.preset("casino"))
    play(lines=["same", "stop", "no", "same", "stop", "no", "again"])
    hands = ledger.hands.all()
    assert [(hand.mode, hand.deal) for hand in hands] == [
        ("staked", 7),
        ("practice", 7),
        ("staked", None),
    ]
    assert {hand.rules.name for hand in hands} == {"casino"}


def test_auto_move_is_remembered_and_a_flag_is_not(play, ledger):
    def is_on(auto=None):
        with start_session(None, "ann", PlayOptions(), auto) as session:
            return session.auto

    assert is_on(True) and not is_on()
    play(lines=["auto"])
    assert is_on() and not is_on(False)


@pytest.fixture
def broke(sit, ledger):
    session = sit(7)
    ledger.accounts.withdraw("ann", 950_00)
    return session


def test_a_rebuy_in_lines(play, broke):
    printed = play(lines=["stop", "no", "again", "rebuy", "stop", "no", "rebuy"])
    assert "or type rebuy" in printed and "You rebought for $1,000" in printed
    assert "a rebuy is for when you cannot pay" in printed
    assert Books().audit().ok


@in_event_loop
async def test_a_rebuy_on_the_screen(broke):
    broke.stop(send_home=False)
    async with window_on(broke) as window:
        await window.press("n")
        assert "press + to rebuy" in window.text
        await window.press("+")
    assert (broke.hand.balance, broke.hand.settled) == (955_00, False)


def test_one_who_sits_down_broke_is_asked(broke):
    broke.stop(send_home=False)
    with (
        pytest.raises(InputError, match="casino ledger deposit 45"),
        start_session(None, "ann", PlayOptions()),
    ):
        pass
    with start_session(
        None, "ann", PlayOptions(), confirm=lambda question: "Rebuy?" in question
    ) as session:
        assert session.hand.balance == 955_00


def test_personal_bests(sit, play, greedy_hand, clear):
    assert "best" not in sit(7).stop(send_home=False)
    few = next(deal for deal in range(99) if 2 < greedy_hand(deal).cards_home < 11)
    many = next(deal for deal in range(99) if 11 < greedy_hand(deal).cards_home < 52)
    results = [sit(deal, moves=greedy_hand(deal).moves).stop(False) for deal in (few, many, many)]
    assert ["best" in result for result in results] == [False, True, False]
    assert f"Your most was {greedy_hand(few).cards_home} cards." in results[1]
    assert "your first clear" in sit(clear[0], moves=clear[1]).greeting
    assert "your 2nd clear" in sit(clear[0], moves=clear[1]).greeting
    assert "canfield 6 2 52 4 (best 4) too few" in " ".join(play(lines=["bests"]).split())


@in_event_loop
async def test_a_clear_sets_the_cards_flying(sit, clear):
    async with window_on(sit(clear[0], moves=clear[1][:-1])) as window:
        await window.press("f")
        await window.until("C L E A R E D !")
        still = window.text
        await window.pilot.pause(0.3)
        assert window.text != still
        await window.press("n")
        assert "C L E A R E D" not in window.text


@in_event_loop
async def test_the_record_on_the_screen(sit, clear):
    sit(clear[0], moves=clear[1])
    sit(7).stop(send_home=False)
    async with window_on(sit(7)) as window:
        await window.press("l")
        await window.until("canfield 2 1 52 0 (best 1) too few")
        assert "casino report --player ann --review 2" in window.text
        await window.press("escape")
        assert "Resuming hand 3" in window.text

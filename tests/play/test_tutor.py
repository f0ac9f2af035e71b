"""The tutor and winnable deals, in both front ends."""

import json
from random import Random

import pytest

from casino import Hand, Move, Paytable, Rules
from casino.ledger.records import TUTOR
from casino.play import winnable
from casino.play.auto_moves import obvious_move
from casino.play.play_options import PlayOptions
from casino.play.session import Session
from casino.play.tutor import Tutor, least_questioned
from casino.search.solver import solve
from casino.strategy.world_sampling import reshuffled
from tests.play.screen_driver import in_event_loop, window_on

CASINO = Rules.preset("casino")


@pytest.fixture
def slip(find):
    """A deal of Canfield, and the turns after which the waste's card is played blind."""

    def can_build(view):
        return view.waste_top and [m.source for m in view.legal_moves() if m.source != "d"] == ["w"]

    deal, moves = find(lambda view: can_build(view) and len(view.stock) > 20)
    return deal, list(map(str, moves))


@pytest.fixture
def tutored(ledger):
    def seat(deal, moves=(), rules=None, player="ann"):
        ledger.hands.save(ledger.hands.start(player, rules or Rules(), Paytable(), deal), moves)
        return Session(ledger, player, PlayOptions(tutor=True))

    return seat


def checked(tutor):
    return tutor.give(tutor.ask()())


def test_an_earlier_slip_is_questioned_before_a_new_card_and_only_once(tutored, slip, ledger):
    session = tutored(*slip)
    tutor, before, build = Tutor(session), session.view, obvious_move(session.view, "w")
    assert session.play(build) and not session.held
    assert session.play(Move("d")) == ""
    said = checked(tutor)
    assert f"{before.waste_top}" in said.replace("10", "T") and "1 move ago? " in said
    assert "before the whole stock has been seen" in said and "It costs $" in said
    assert session.view.unseen == before.unseen
    assert len(ledger.hands.current("ann").moves) == len(slip[1]) + 1
    tutor.take_back()
    assert session.view == before and not session.held
    session.play(build), session.play(Move("d"))
    assert checked(tutor).startswith("Turned ")
    assert [hint.move for hint in ledger.hands.current("ann").hints] == [TUTOR, TUTOR]


def test_a_question_is_the_same_whatever_is_unseen(tutored, slip):
    hand = Hand(Rules(), slip[0])
    for move in slip[1]:
        hand.play(move)
    other, said = reshuffled(hand, Random(1)), set()
    assert other.pack != hand.pack
    for player, pack in (("ann", hand.pack), ("bob", other.pack)):
        session = tutored(pack, slip[1], player=player)
        session.play(obvious_move(session.view, "w")), session.play(Move("d"))
        said.add(checked(Tutor(session)))
    assert len(said) == 1 and said.pop().startswith("Tutor: ")


def test_the_coach_s_own_play_is_never_questioned(tutored):
    from casino.coach.advice import advised_variation

    session = tutored(11, rules=CASINO)
    tutor = Tutor(session)
    while not session.hand.settled:
        moves = advised_variation(session.view).moves
        session.play_line(moves) if moves else session.stop(send_home=True)
        if session.held:
            checked(tutor)
        assert not tutor.question
    assert session.record.tutored and len(session.record.hints) == 1


def test_stopping_is_priced_with_the_sure_cards(tutored):
    session, costs = tutored(7, ["d"] * 12), []
    for send_home in (False, True):
        session.stop(send_home)
        (question,) = Tutor(session).ask()()
        costs.append(question.cost.value)
    assert session.hand.sure_gain.text and costs[0] - 5 >= costs[1] > 10
    assert not session.hand.settled and len(session.record.moves) == 12


def test_what_is_worth_a_question_follows_the_game_and_the_pays():
    def least(rules, **pays):
        return least_questioned(Hand(rules, 1, Paytable(**pays)).view())

    assert (least(Rules()), least(CASINO)) == (10, 2.5)
    assert least(CASINO, clear_pays_cents=10_000_00) == least(CASINO, price_cents=200_00) == 2.5


def test_the_tutor_in_lines(play, sit, slip, ledger):
    sit(slip[0], moves=slip[1])
    printed = play("--tutor", lines=["w", "d", "no", "stop", "no", "quit"])
    assert printed.count("Go ahead anyway?") == 2 and "Undid: " in printed
    assert list(ledger.hands.current("ann").moves) == slip[1]
    play("--tutor", lines=["w", "d", "yes"])
    assert len(ledger.hands.current("ann").moves) == len(slip[1]) + 2


def test_a_silent_tutor_still_shows_in_the_standings(play, casino, monkeypatch):
    monkeypatch.setattr(Tutor, "ask", lambda self: list)
    code = json.loads(casino("match", "--rules", "casino", "--deals", "1", "--json"))[
        "play"
    ].split()[-1]
    assert ", 1 hint. Play it" in play("--match", code, "--tutor", lines=["stop", "no"])
    assert "tutored)" in casino("replay")


@in_event_loop
async def test_the_tutor_on_the_screen(tutored, slip):
    session = tutored(*slip)
    before = session.view
    async with window_on(session) as window:
        with window.app.worker_lock:
            await window.press("w", "d", "y", "d")
            await window.press("v")
            assert "Cards seen so far" in window.text
            await window.press("escape")
        await window.until("u take it back", patience=300)
        await window.press("d")
        assert "It costs $" in " ".join(window.text.split())
        assert session.view.unseen == before.unseen
        await window.press("u")
        assert session.view == before
        with window.app.worker_lock:
            await window.press("d", "d")
        while len(session.record.moves) < len(slip[1]) + 2:
            await window.until("Turned ")
            await window.press()
        await window.press("s", "y")
        await window.until("Tutor: stop here?")
        await window.press("y")
    assert session.hand.settled


@in_event_loop
async def test_on_a_first_start_moves_go_unchecked_and_it_says_so(tutored, slip, monkeypatch):
    monkeypatch.setattr("casino.play.tutor.is_precompiling", lambda: True)
    session = tutored(*slip)
    async with window_on(session) as window:
        await window.press("w", "d")
        await window.until("so it did not check that")
    assert len(session.record.moves) == len(slip[1]) + 2


def test_winnable_deals_can_be_cleared_and_are_resumed(play, sit, ledger):
    lost = next(n for n in range(99) if solve(Hand(Rules(), n), winnable=True).upper < 52)
    sit(lost, mode="practice")
    assert "has cleared it" in play("--winnable", lines=["stop", "no", "again"])
    assert "Resuming your practice" in play("--winnable")
    hands = ledger.hands.all("ann")[1:]
    assert len({hand.deal for hand in hands}) == len(hands) == 2
    for record in hands:
        hand = record.replay(0)
        for move in solve(hand, winnable=True).moves:
            hand.play(move)
        assert hand.cards_home == 52 and not record.staked


@in_event_loop
async def test_the_screen_finds_the_next_winnable_deal_in_the_background(ledger):
    session = Session(ledger, "ann", PlayOptions.read(winnable=True))
    session.stop(send_home=False)
    async with window_on(session) as window:
        await window.press("n", "n")
        await window.until("has cleared it")
    assert session.record.id == 2 and winnable.can_be_cleared(
        Rules(), Paytable(), session.record.deal
    )


def test_winnable_gives_up_in_one_line(play, ledger, monkeypatch):
    monkeypatch.setattr(winnable, "SECONDS", 0.05)
    said = play("--winnable", "--rules", "casino", "--set", "piles=1", "--set", "draw=3", status=2)
    assert "cleared none of" in said and len(said.splitlines()) == 1
    assert not ledger.hands.all()


@pytest.mark.parametrize(
    "option", ["--daily", "--deal=7", "--resume=1", "--match=casino-3-K7Q2M7J"]
)
def test_winnable_refuses_a_named_deal(play, option):
    assert "--winnable finds its own deal" in play("--winnable", option, status=2)

import os
import select
import signal
import subprocess
import sys
from random import Random
from threading import Event

import pytest
from textual import events

from casino import Move, Rules
from casino.play import auto_moves, hints
from casino.play.card_style import CardStyle
from casino.play.play_options import PlayOptions
from casino.play.screen.canvas import HitTarget
from casino.play.session import Session
from casino.position.visible_search import is_dead
from tests.play.screen_driver import in_event_loop, keys_for, window_on


def home_or_pile(view):
    """The waste's top card could go either way."""
    return {"wf", "w1"} <= {str(move) for move in view.legal_moves()}


@in_event_loop
async def test_a_full_clear_by_keyboard_then_its_replay_and_another_deal(sit, clear, ledger):
    deal, moves = clear
    session = sit(deal)
    async with window_on(session) as window:
        await window.press(*(key for move in moves[:-5] for key in keys_for(move)))
        await window.until("press f to finish")
        await window.press("f")
        assert "Cleared! All 52 cards home: pays $260" in window.text
        assert ledger.accounts.player("ann").balance_cents == 1210_00
        await window.press("e")
        await window.press("pagedown", "right", "left")
        assert "Move 11 of" in window.text
        await window.press("end")
        assert "Home 52 of 52" in window.text
        await window.press("q")
        await window.press("n", "s", "enter")
        await window.until("in 2 hands")


@in_event_loop
async def test_a_hand_by_mouse_to_its_dead_end(sit, find, ledger):
    rules = Rules(passes=1)
    deal, moves = find(lambda view: view.cards_home > 3 and is_dead(view), rules)
    async with window_on(sit(deal, rules)) as window:
        for move in moves:
            if move.source == "d":
                await window.pilot.click(offset=window.locate(HitTarget("d")))
            else:
                await window.drag(HitTarget(move.source, move.count), HitTarget(move.target))
        assert "No move can make progress" in window.text
        for label in ("s stop", "y settle"):
            await window.pilot.click(offset=(window.text.splitlines()[-1].index(label), 23))
            await window.pilot.pause()
    assert ledger.hands.load().moves == tuple(map(str, moves))


@in_event_loop
async def test_what_is_always_on_view_in_ascii(sit):
    session = sit(3, Rules(passes=3), moves=["d"] * 14)
    async with window_on(session, CardStyle(color=False, ascii=True)) as window:
        for part in (
            *("Base A", "Pass 2 of 3", "Home 1 of 52", "9 to break even", "13 left", " 31 "),
            *("Stake $50", "Balance $950", ".AD-.2H-.KS"),
        ):
            assert part in window.text
        for key, part in (("?", "How to play"), ("i", "Foundations"), ("v", "Stock, next first")):
            await window.press(key)
            assert part.lower() in window.text.lower()
            assert window.text.isascii()
            await window.press("s")
        assert "Stop and settle" not in window.text
        assert window.text.isascii()


@in_event_loop
async def test_every_way_to_make_a_move(sit, find):
    deal, moves = find(home_or_pile)
    session = sit(deal, moves=moves, mode="practice")

    async def took_back():
        [move] = session.record.moves[len(moves) :]
        await window.press("escape", "u")
        return move

    async with window_on(session) as window:
        waste, pile = window.locate(HitTarget("w", 1)), window.locate(HitTarget("1"))
        await window.press("W")
        assert await took_back() == "wf"
        await window.pilot.click(offset=waste)
        assert await took_back() == "wf"
        await window.press("right", "right", "enter", "right", "enter")
        assert await took_back() == "w1"
        await window.pilot.click(offset=waste, button=3)
        await window.pilot.click(offset=pile)
        assert await took_back() == "w1"
        await window.press("m", "w", "9")
        assert "The last pile is pile 4." in window.text


@in_event_loop
async def test_up_and_down_choose_how_much_of_a_run_moves(sit, find):
    rules = Rules(moves="run", spaces="any")

    def two_cards_into_a_space(view):
        return not view.piles[1] and Move("1", "2", 2) in view.legal_moves()

    deal, moves = find(two_cards_into_a_space, rules)
    session = sit(deal, rules, moves)
    async with window_on(session) as window:
        await window.press("m", "1", *["down"] * 20, "up", "2")
    assert session.record.moves[-1] == "12x2"


@in_event_loop
async def test_a_digit_picks_the_base(sit):
    session = sit(1, Rules.preset("selective"))
    async with window_on(session) as window:
        await window.press("d")
        assert "must be picked first" in window.text
        await window.press("5")
    assert session.record.moves == ("b5",)


@in_event_loop
async def test_stop_asks_first(sit, find):
    deal, moves = find(auto_moves.moves_home)
    session = sit(deal, moves=moves)
    home = session.view.cards_home
    async with window_on(session) as window:
        await window.press("s")
        assert "Send home first?" in window.text
        await window.press("escape")
        assert not session.hand.settled
        await window.press("s", "y")
    assert session.record.cards > home


@in_event_loop
async def test_play_goes_on_while_a_hint_is_worked_out(sit, monkeypatch):
    may_answer = Event()
    quick = hints.advise
    monkeypatch.setattr(hints, "advise", lambda *asked: may_answer.wait(60) and quick(*asked))
    session = sit(1)
    async with window_on(session) as window:
        await window.press("h", "d")
        assert "Turned" in window.text
        await window.press("h")
        may_answer.set()
        await window.until("Hint: ")
        await window.press("h")
    assert session.record.hints == ((1, session.record.moves[1]),)


@in_event_loop
async def test_a_failed_save_shows_no_new_card(sit, ledger, full_disk):
    async with window_on(sit(1)) as window:
        table_widget = window.text.splitlines()[:19]
        with full_disk():
            await window.press("d")
        assert window.text.splitlines()[:19] == table_widget
        assert "ledger" in window.text
    assert ledger.hands.current("ann").moves == ()


@in_event_loop
async def test_a_window_catches_up_with_another(sit, ledger):
    async with window_on(sit(1)) as window:
        Session(ledger, "ann", PlayOptions()).stop(send_home=False)
        await window.press("d")
        assert "Another window has settled" in window.text
        assert "Balance $955" in window.text


@pytest.mark.parametrize("name", ["selective", "klondike", "superior"])
@in_event_loop
async def test_keys_and_clicks_at_random_keep_the_table_and_the_books_in_step(sit, ledger, name):
    session, random = sit(2, Rules.preset(name), mode="practice"), Random(name)
    keys = [*"ddrwf0123459muax", "up", "down", "left", "right", "enter", "enter", "escape"]
    async with window_on(session) as window:
        for _ in range(200):
            key = random.choice(keys)
            window.app.post_message(events.Key(key, key if len(key) == 1 else None))
            for kind in random.choices(
                [events.MouseDown, events.MouseMove, events.MouseUp], k=random.randrange(3)
            ):
                x, y, button = random.randrange(60), random.randrange(2, 15), random.choice([1, 3])
                window.app.post_message(kind(None, x, y, 0, 0, button, False, False, False))
        await window.press()
        await window.pilot.resize_terminal(20, 5)
        await window.until("Enlarge")
    assert session.record.revision > 10
    assert str(ledger.hands.current("ann", staked=False).replay()) == str(session.view)


@in_event_loop
async def test_the_best_play_is_told_and_can_be_watched(sit):
    async with window_on(sit(3, Rules.preset("casino"), moves=["d"] * 34)) as window:
        await window.press("s", "y", "b")
        await window.until("was lost at move", patience=300)  # it may have to compile
        await window.press("e")
        await window.press("l")
        assert "Best line, move" in window.text
        await window.press("end")
        best = window.text
        await window.press("l", "end")
        assert window.text.splitlines()[1] != best.splitlines()[1]


@pytest.mark.parametrize("keys", ["mw2", "m92", "mf2", "me2", "mre2"])
@in_event_loop
async def test_a_refused_move_moves_nothing(sit, keys):
    session = sit(285)
    assert auto_moves.moves_from(session.view, "2")
    async with window_on(session) as window:
        await window.press(*keys)
        assert session.record.moves == ()
        await window.press("escape", "2")
        assert len(session.record.moves) == 1


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_the_terminal_as_it_was(name):
    termios = pytest.importorskip("termios")
    ours, theirs = os.openpty()
    before, number, seen = termios.tcgetattr(theirs), getattr(signal, name), b""
    command = [sys.executable, "-m", "casino", "play", "--deal", "1"]
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], theirs)
    with subprocess.Popen(command, env=os.environ | {"TERM": "xterm"}, **streams) as process:
        while b"quit" not in seen:
            seen += os.read(ours, 65536)
        assert termios.tcgetattr(theirs) != before
        process.send_signal(number)
        while b"stays open" not in seen:
            assert select.select([ours], [], [], 60)[0]
            seen += os.read(ours, 65536)
    assert (process.returncode, termios.tcgetattr(theirs)) == (128 + number, before)
    assert b"\x1b[?1049l" in seen  # back from the alternate screen
    os.close(ours)
    os.close(theirs)


@in_event_loop
async def test_no_key_that_ends_a_hand_deals_another_when_it_is_repeated(sit, clear, find):
    session = sit(clear[0], moves=clear[1][:-1])
    async with window_on(session) as window:
        await window.press("h")
        await window.until("Hint: ")
        for key in "ppppffhh":
            await window.press(key)
        assert session.hand.cleared and "Cleared!" in window.text
    deal, moves = find(auto_moves.moves_home)
    for key in "nay":
        session = sit(deal, moves=moves, mode="practice")
        hand = session.record.id
        async with window_on(session) as window:
            await window.press("s", key, key, key)
        assert (session.record.id, session.hand.settled) == (hand, key != "n")
        session.hand.settled or session.stop(send_home=False)


@in_event_loop
async def test_a_double_click_on_settle_does_not_deal(sit):
    session = sit(7)
    async with window_on(session) as window:
        await window.press("s")
        for chain in (1, 2):
            style = window.app.screen.get_style_at(2, 23)
            window.app.screen.on_click(
                events.Click(None, 2, 23, 0, 0, 1, False, False, False, style=style, chain=chain)
            )
            await window.press()
        assert style.meta["key"] == "n" and session.hand.settled

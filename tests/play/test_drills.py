"""Drills from a player's own errors: which are set, the schedule, and both front ends."""

import json
import re
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import pytest

from casino import Books, Hand, InputError, Move, Paytable, Rules, View
from casino.api.drills import DrillChoice, open_deck
from casino.coach.findings import REASON_KINDS, Mistake, Reason, Review
from casino.drills import deck as decks
from casino.drills.drill import Try
from casino.drills.schedule import WAITS, Standing
from casino.game.matches import Match
from casino.ledger.audit import audit
from casino.play.drill_round import DrillRound
from casino.play.screen.canvas import HitTarget
from casino.play.screen.drill_screen import DrillScreen
from casino.stats.intervals import Estimate
from tests.play.screen_driver import in_event_loop, window_on

#: The 5H can go home, and the waste's 4S buries it.
POSITION = """rules: casino; base: 3; home: 4H; pile 1: 5H; pile 2: JD; pile 3: 2C; pile 4: KC
reserve: ?x12 8H; waste: 4S; stock: ?x32"""
NAME = "hand-1-move-1"


def error(number=1, kind="buries", cost=20.0, margin=2.0, plan=("1f",), cards=()):
    reason = kind and Reason(kind, "The 4S buries the 5H, which could go home.", cards)
    return Mistake(
        number, "w1", plan, Estimate(cost, cost - margin, cost + margin), "waste", reason
    )


@pytest.fixture(autouse=True)
def no_first_set(monkeypatch):
    monkeypatch.setattr("casino.api.drills.first_set", list)


@pytest.fixture
def settle(ledger):
    """Settle a hand from `POSITION`, and keep a review with these errors unless there are none."""

    def hand(*errors, player="ann", moves="w1 d d d d", seed=1, position=POSITION):
        start = Hand.parse(position, random=seed)
        record = ledger.hands.start(player, start.rules, start.paytable, start, "practice")
        record = ledger.hands.settle(ledger.hands.save(record, moves.split()))
        if errors:
            keep_review(ledger, record, errors)
        return record

    return hand


def keep_review(ledger, record, errors):
    ledger.notes.save_review(record.id, Review(Estimate(0, 0, 0), 0, errors, 0, True).to_json())


@pytest.fixture
def wait(monkeypatch):
    """Move the clock on by some days."""

    def days(count):
        later = decks.now() + timedelta(count)
        monkeypatch.setattr(decks, "now", lambda: later)

    return days


@pytest.fixture
def drill(casino):
    return lambda *args, **how: casino("drill", "--player", "ann", *args, **how)


def names(**how):
    return [each["drill"] for each in Books().drills("ann", **how).drills]


def test_a_hand_is_reviewed_and_its_error_set_as_it_was_seen(settle):
    record = settle(moves="")
    assert names(review=0) == []
    (found,) = Books().drills("ann", kind="stops-early").drills
    assert View.parse(found["position"]) == record.replay(0).view()
    assert "<" not in found["position"]
    assert (found["drill"], found["ready"], found["box"], found["due"]) == (NAME, True, 1, None)


def test_only_the_costliest_clear_error_of_a_kind_is_set(settle):
    settle(error(1, cost=10), error(2, cost=30, plan=("d",)), error(3, cost=20, plan=("d",)))
    assert names() == ["hand-1-move-2"]


@pytest.mark.parametrize(
    "unclear",
    [error(cost=0.5, margin=0.1), error(margin=18), error(kind=None), error(kind="stops-early")],
)
def test_an_unclear_error_is_no_drill(settle, unclear):
    settle(unclear)
    assert names() == []


def test_a_position_is_set_once_and_to_its_own_player(settle):
    settle(error()), settle(error(), seed=2), settle(error(2, plan=("d",)), player="bob")
    assert names() == [NAME]


def test_the_kinds_take_turns_and_one_can_be_chosen(settle):
    settle(error(2, cost=40, plan=("d",)), error(3, "passes-over", cost=5, plan=("d",)))
    settle(error(1, cost=30))
    assert names() == ["hand-1-move-2", "hand-1-move-3", "hand-2-move-1"]
    assert names(kind="passes-over") == ["hand-1-move-3"]


def test_a_hand_that_is_held_back_gives_no_drill(ledger):
    match = Match.new(Rules.preset("casino"), 1)
    record, _ = ledger.hands.next_in_match("ann", match)
    keep_review(ledger, ledger.hands.settle(ledger.hands.save(record, ["d"])), (error(plan=()),))
    assert names() == [NAME]
    rival, _ = ledger.hands.next_in_match("bob", match)
    assert names() == []
    with pytest.raises(InputError, match="has no drill"):
        Books().drill(NAME, "d", "ann")
    ledger.hands.settle(rival)
    assert names() == [NAME]


def test_an_open_hand_gives_no_drill(ledger):
    ledger.hands.save(ledger.hands.start("ann", Rules(), Paytable(), 7), ["d"])
    assert names() == []


def test_a_solved_drill_waits_ever_longer_until_it_is_learnt():
    standing, day, waits = Standing(), date(2030, 1, 1), []
    while not (standing := standing.after(True, day)).is_learnt:
        assert standing.after(True, standing.due - timedelta(1)) == standing
        assert standing.after(False, day) == (1, day + timedelta(1))
        waits, day = [*waits, (standing.due - day).days], standing.due
    assert waits == list(WAITS[1:]) == [3, 7, 14, 30]
    assert not (standing.is_new or standing.is_due(date.max))


def test_a_missed_drill_comes_back_the_next_day(settle, drill, wait, ledger):
    settle(error())
    out = drill(lines=["w1", "1f"])
    for words in (
        "Drill 1 of 1, from your hand 1, move 1: casino",
        "Your move here cost about 20 points.",
        "That is what you played before. The 4S buries the 5H, which could go home. It costs 20",
        "Right! The best plan is to",
        "It comes back tomorrow.",
        "You solved 0 of 1 at the first try.",
        "(--kind buries)",
    ):
        assert words in out
    assert "Nothing is due today. 1 drill is due tomorrow." in drill(lines=["1f"])
    assert "It comes back tomorrow." in drill("--ahead", lines=["1f"])
    wait(1)
    assert "You solved 1 of 1" in (out := drill(lines=["1"]))
    assert "1 drill is due in 3 days." in out
    assert [each.solved for each in ledger.drills.tries("ann")] == [False, True, True]
    assert audit(ledger).faults == ()


def test_no_answer_shows_before_a_try_and_a_refusal_is_none(settle, drill, ledger):
    settle(error())
    out = drill(lines=["rf", "r", "zz", "to 9C", "turn 0 times", "help", "seen", "rules", "skip"])
    assert out.count("Refused") == 5
    assert "buries" not in out
    assert ledger.drills.tries("ann") == []
    assert "The best plan is to" in drill(lines=["answer"])
    assert [each.solved for each in ledger.drills.tries("ann")] == [False]


@pytest.mark.parametrize(("plan", "is_named"), [(("1f",), True), (("d",), False)])
def test_the_answer_and_the_review_name_the_cards_rule_if_it_agrees(settle, plan, is_named):
    record = settle(error(plan=plan), position=POSITION.replace("casino", "demon"))
    rule = "Rule 1 of the strategy card: Send a card home."
    for told in (Books().drill(NAME, "w1", "ann"), Books().review(record.id)):
        assert (rule in " ".join(str(told).split())) == is_named


def test_any_other_try_is_priced_and_one_that_is_level_is_right(settle):
    settle(error())
    stopped = Books().drill(NAME, "stop", "ann")
    assert (stopped.right, stopped.reason["kind"], stopped.box) == (False, "stops-early", 1)
    assert stopped.cost["low"] > 5
    level = Books().drill(NAME, [Move("d")], "ann")
    assert (level.right, level.reason, level.plan) == (True, None, ["1f"])
    assert "as good as any move" in str(level)


def test_turning_through_seen_cards_is_part_of_a_try():
    hand = Hand("canfield", 7)
    for _ in range(13):
        hand.play("d")
    attempt = Try(hand.view())
    attempt.play([Move("d")] * (13 * 5 + 11))
    assert (len(attempt.moves), attempt.is_whole) == (11, False)
    attempt.play([Move.parse("wf"), Move("d")])
    assert (len(attempt.moves), attempt.is_whole) == (12, True)
    blind = Try(Hand("canfield", 7).view())
    blind.play([Move("d")] * 3)
    assert (len(blind.moves), blind.is_whole, blind.view.waste) == (1, True, ())


def test_a_drill_keeps_its_wager_and_tells_the_price_of_a_move(ledger, drill):
    start = Hand("bsd", 4, "bsd")
    record = ledger.hands.start("ann", start.rules, start.paytable, 4, "practice")
    record = ledger.hands.settle(ledger.hands.save(record, ["d", "d"]))
    keep_review(ledger, record, [replace(error(2, "pays-instalment", plan=()), played="d")])
    view = View.parse(Books().drills("ann").drills[0]["position"])
    assert (view.paytable, view.outcome.instalments) == (start.paytable, 1)
    told = " ".join(drill(lines=["d", "stop"]).split())
    assert "Turning the stock costs 39 points." in told
    assert "That is what you played before." in told
    assert "Right! The best plan is to stop here." in told


def test_a_redeal_that_is_paid_for_is_a_whole_try():
    hand = Hand("canfield", 7, "redeal_fee=5")
    for _ in range(13 + 10):
        hand.play("d")
    attempt = Try(hand.view())
    attempt.play([Move("d")] * 9)
    assert (len(attempt.moves), attempt.is_whole) == (3, True)


def test_the_list_counts_each_kind_and_sets_nothing(settle, drill):
    settle(error())
    assert re.search(r"buries +covering a card that could go home +1 +1 +0", drill("--list"))
    assert json.loads(drill("--json"))["drills"][0]["drill"] == NAME
    assert "no such drill" in drill("--kind", "strands")


@pytest.mark.parametrize(
    ("option", "value", "fix"),
    [
        ("--kind", "burys", "did you mean buries?"),
        ("--count", "0", "from 1"),
        ("--review", "x", "0"),
    ],
)
def test_a_bad_option_gets_one_line_and_makes_no_ledger(drill, ledger_path, option, value, fix):
    (line,) = drill(option, value, status=2).splitlines()
    assert fix in line
    assert not ledger_path.exists()


def test_the_kinds_are_those_that_the_coach_gives():
    source = (Path(__file__).parents[2] / "casino" / "coach" / "reasons.py").read_text("utf-8")
    assert set(re.findall(r'Reason\(\s*"([\w-]+)"', source)) == set(REASON_KINDS)


@in_event_loop
async def test_a_round_on_the_full_screen(settle, ledger):
    settle(error(), error(2, "passes-over", cost=5, plan=("d",)))
    with open_deck(None, DrillChoice.read("ann", None, False, 0), write=True) as deck:
        drills = DrillRound(deck, deck.ready())
        async with window_on(drills, screen=DrillScreen) as window:
            await window.until("Can you find a better one?")
            await window.press("r")
            await window.until("has no move")
            await window.press("s")
            await window.until("Not quite. Stopping leaves the 5♥")
            await window.drag(HitTarget("w", 1), HitTarget("1", 1))
            await window.until("That is what you played before.")
            await window.press("m", "1", "f")
            await window.until("Right! The best plan is to")
            await window.press("h", "w")
            await window.until("It comes back tomorrow.")
            await window.press("enter")
            await window.until("Drill 2 of 2")
            await window.press("d")
            await window.until("1 of 2 solved")
            await window.press("enter")
            assert window.app.return_code == 0
    assert drills.summary()[0] == "You solved 1 of 2 at the first try."
    assert [each.solved for each in ledger.drills.tries("ann")] == [False, True]


@in_event_loop
async def test_a_try_that_is_left_while_the_coach_works_is_not_recorded(settle, ledger):
    settle(error(), error(2, "passes-over", cost=5, plan=("d",)))
    with open_deck(None, DrillChoice.read("ann", None, False, 0), write=True) as deck:
        async with window_on(DrillRound(deck, deck.ready()), screen=DrillScreen) as window:
            with window.app.worker_lock:
                await window.press("s", "1")
                await window.until("Working out that move")
                await window.press("n")
            while window.app.screen.is_working:
                await window.pilot.pause(0.02)
            assert "Drill 2 of 2" in window.text
            assert "Can you find a better one?" in window.text
    assert ledger.drills.tries("ann") == []

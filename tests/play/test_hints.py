"""The coach at the table, in both front ends."""

import json
from functools import partial

import pytest
from rich.console import Console

from casino import Books, Hand, Rules
from casino.api.coach import cached_review
from casino.coach.findings import Mistake, Review
from casino.coach.messages import describe_plan, money, steps_of
from casino.game.cards import with_tens
from casino.play.auto_moves import obvious_move
from casino.play.card_style import CardStyle
from casino.play.hints import HintProvider
from casino.play.line_mode import review_text
from casino.play.screen.replay_screen import ReplayScreen
from casino.stats.intervals import Estimate
from tests.play.screen_driver import in_event_loop, window_on

CASINO = Rules.preset("casino")
LOOK = ["d"] * 12


def test_a_hint_is_recorded_once_and_a_late_one_not_at_all(sit, ledger, greedy_hand):
    session, first = sit(1), greedy_hand(1).moves[0]
    hints = HintProvider(session)
    for _ in range(2):
        assert hints.give_hint(hints.ask_hint()())
    session.play(first)
    late = hints.ask_hint()
    session.play(obvious_move(session.view, "d"))
    assert not hints.give_hint(late())
    assert ledger.hands.current("ann").hints == ((0, str(first)),)


def test_a_plan_that_is_being_followed_stays_the_hint(sit, real_coach):
    session = sit(7, moves=[*LOOK, "24", "13", "rf"])
    hints = HintProvider(session)
    while len(hints.plan) < 3:
        if hints.plan:
            hints.play_plan()
        hints.give_hint(hints.ask_hint()())
    first, *rest = hints.plan
    session.play(first)
    assert list(hints.ask_hint()().advice.best.moves) == list(hints.plan) == rest


def test_hints_plans_and_why_not_in_lines(play, sit, ledger, real_coach):
    sit(7)
    printed = play(lines=["plan", "hint", "plan", "why not r4?", "why 1f", "why stop", "step"])
    assert "there is no plan to play; ask for a hint first" in printed
    assert "Hint: look through the stock first: turn it 12 times. Worth +$" in printed
    assert "Refused: 1f is not allowed" in printed
    assert "Stopping gives up while a new card can still be turned up. It" in printed
    record = ledger.hands.current("ann")
    assert [hint.after for hint in record.hints] == [0, 12]
    assert list(record.moves[:13]) == [*LOOK, record.hints[1].move]


@in_event_loop
async def test_hints_plans_and_why_not_on_the_screen(sit, real_coach):
    session = sit(7)
    async with window_on(session) as window:
        await window.press("h")
        await window.until("look through the stock first", patience=300)
        assert "p play the plan" in window.text and "q quit" in window.text
        await window.press("p", "x", "r")
        await window.until("That is ")
        assert list(session.record.moves) == LOOK
        await window.press("o")
        await window.until("The best plans")
        await window.press("escape")
        await window.press("h")
    assert len(session.record.moves) > 12 and len(session.record.hints) == 2


def test_advice_on_an_open_staked_hand_is_a_hint_however_it_is_asked(casino, sit, ledger, tmp_path):
    view = sit(7, CASINO, moves=["d"]).view
    assert "recorded as a hint in hand 1" in casino("advise", "--player", "ann")
    for name, text in (("same", view.to_text()), ("other", str(Hand(CASINO, 8)))):
        (tmp_path / name).write_text(text)
        said = json.loads(
            casino("advise", "--position", str(tmp_path / name), "--price", "52", "--json")
        )
        assert said["moves"][0]["plan"]
    assert [hint.after for hint in ledger.hands.current("ann").hints] == [1, 1]
    assert "still open" in casino("review", "1", status=2)


def test_so_is_advice_on_real_cards_that_lie_alike(casino, sit, ledger):
    for deal in (7, 8):
        view = Hand(CASINO, deal).view()
        rows = filter(None, (*view.foundations, *view.piles, [view.reserve_top]))
        typed = " ".join(str(row[-1]) for row in rows)
        if deal == 7:
            sit(deal, CASINO)
        said = casino("advise", "--live", "--rules", "casino", lines=[typed])
        assert "Hint: " in said and len(ledger.hands.current("ann").hints) == 1


def test_advice_needs_something_to_advise_on(casino):
    assert "give a --position" in casino("advise", status=2)


@pytest.fixture
def given_up(sit):
    """A staked hand that was stopped after one turn."""
    session = sit(7, CASINO, moves=["d"])
    session.stop(send_home=False)
    return session


def test_a_review_is_worked_out_once(casino, given_up, monkeypatch):
    first = json.loads(casino("review", "--player", "ann", "--json"))
    assert {"number": 2, "played": "stop"}.items() <= first["decisions"][0].items()
    assert first["worth"]["value"] + first["luck"] - first["errors"] == pytest.approx(-45)
    monkeypatch.delattr("casino.coach.review.review")
    assert Books().review(1).to_dict() == first
    report = Books().player_report("ann", compare=0, review=5).to_dict()
    assert report["errors"]["lost_a_hand"] == first["errors"]
    assert report["errors"]["worst_hands"] == [1]
    assert "stopping while there is more to be had" in report["finding"]


def test_a_damaged_review_is_worked_out_again(given_up, ledger):
    first = Books().review().to_dict()
    ledger.notes.save_review(1, '{"worth": 3}')
    assert Books().review().to_dict() == first


def test_a_report_counts_practice_only_if_asked_and_shows_a_trend(sit, greedy_hand):
    for deal in range(6):
        moves = greedy_hand(deal, CASINO).moves if deal > 2 else ()
        sit(deal, CASINO, moves=moves, mode="practice").stop(send_home=False)
    report = partial(Books().player_report, "ann", compare=0, review=6)
    assert report().to_dict()["practice_errors"] is None
    found = report(practice=True).to_dict()
    assert found["errors"] is None and "$" not in found["finding"]
    errors = found["practice_errors"]
    assert errors["hands"] == 6
    assert errors["trend"]["earlier"] > 20 > 10 > errors["trend"]["later"]


def test_review_and_practice_from_it_in_lines(play, casino, given_up, ledger):
    assert "Move 2 was an error. Stopping gives up while" in casino(
        "replay", "--player", "ann", "--review"
    )
    printed = play("--deal", "7", lines=["d", "stop", "no", "review", "from 2", "d"])
    assert "Seeing every card, as no player can" in printed
    practice = ledger.hands.current("ann", staked=False)
    straight = Hand(Rules(), 7)
    straight.play("d"), straight.play("d")
    assert practice.replay().view() == straight.view()


@in_event_loop
async def test_review_and_practice_from_it_on_the_screen(given_up):
    async with window_on(given_up) as window:
        await window.press("r")
        await window.until("The review of hand 1", patience=300)
        await window.press("escape")
        assert "was an error" in window.text and "q leave" in window.text
        await window.press("t")
        assert "Practice on your position" in window.text
        assert given_up.view.waste_top and not given_up.record.staked
        await window.press("s", "y", "n")
    assert given_up.record.staked and given_up.record.id == 3


@in_event_loop
async def test_a_replay_answers_keys_while_it_reviews(given_up):
    async with window_on(given_up.record, screen=ReplayScreen) as window:
        with window.app.worker_lock:
            await window.press("r")
            assert "Working out the review" in window.text
            await window.press("right")
            assert window.app.screen.replay.step == 1
        await window.until("The review of hand 1", patience=300)


def test_a_review_in_lines_fits_the_terminal(given_up):
    review, console = cached_review(None, given_up.record), Console(width=60, force_terminal=True)
    assert 40 < max(map(len, review_text(given_up.record, review, console).splitlines())) <= 60


def test_replay_takes_a_player(casino, given_up, ledger):
    ledger.hands.settle(ledger.hands.start("bob", CASINO, given_up.record.paytable, 3))
    assert casino("replay").startswith("Hand 2, bob")
    assert casino("replay", "--player", "ANN").startswith("Hand 1, ann")
    assert "hand 2 is bob's" in casino("replay", "2", "--player", "ann", status=2)


def test_a_report_adds_up_the_luck_of_the_reviews_and_keeps_points_apart(sit, greedy_hand):
    for deal, mode in enumerate(["staked", "staked", "staked", "practice"]):
        moves = greedy_hand(deal, CASINO).moves[: 20 * deal]
        sit(deal, CASINO, moves=moves, mode=mode).stop(send_home=False)
    report = Books().player_report("ann", compare=1, review=3, practice=True).to_dict()
    found, reviews = report["luck_and_skill"], [Books().review(hand) for hand in (2, 3)]
    assert found["reviewed"] == [2, 3]
    assert found["luck"]["value"] == pytest.approx(sum(review.luck for review in reviews))
    assert found["errors"] == pytest.approx(sum(review.errors for review in reviews))
    assert (report["errors"]["hands"], report["practice_errors"]["hands"]) == (2, 1)
    luck = money(sum(Books().review(hand).luck for hand in (1, 2, 3)), signed=True)
    shown = repr(Books().player_report("ann", compare=0, full=True))
    assert f"Luck {luck} " in " ".join(shown.split())


def test_the_coach_speaks_of_points_where_no_money_moves(play, casino, real_coach):
    lines = ["hint", "why stop", "stop", "no", "review"]
    _, printed = play("--deal", "7", "--rules", "casino", lines=lines).split("No money moves.")
    assert "-45 points in all" in printed and "less than the hint" in printed
    printed += casino("replay", "--review").split("\n", 1)[1]
    assert "$" not in printed.replace("balance $1,000", "")


def test_a_kept_review_passes_no_limit_of_the_paytable(given_up, ledger):
    wide = Estimate(20, -300, 300)
    kept = Review(wide, -45, (Mistake(2, "stop", ("d",), wide, "stop"),), 10, True)
    ledger.notes.save_review(1, kept.to_json())
    found = Books().review(1)
    assert found.worth == {"value": 20, "low": -45, "high": 210}
    assert found.decisions[0]["cost"]["high"] == 255


@in_event_loop
async def test_long_hints_keep_their_price_and_first_move_on_the_screen(sit, real_coach):
    session = sit(2, moves=LOOK, mode="practice")
    longest = 0
    async with window_on(session) as window:
        for _ in range(4):
            await window.press("h")
            await window.until("Worth ", patience=300)
            advice, shown = window.app.screen._hints.advice, " ".join(window.text.split())
            best, *others = window.app.screen.message.splitlines()
            assert CardStyle().text(best).plain in shown
            for plan, row in zip(advice.plans, [best, *others], strict=False):
                step = describe_plan(advice.view, next(steps_of(plan.moves)))
                assert with_tens(step) in with_tens(row) and CardStyle().text(row).plain in shown
            longest = max(longest, len(best))
            await window.press("p")
    assert longest > 2 * 78

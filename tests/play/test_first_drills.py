"""The first set of drills: each is checked against the coach, and fits the screen."""

import pytest

from casino.api.drills import DrillChoice, open_deck
from casino.coach.advice import advise, price_move
from casino.drills.drill import Try, first_try
from casino.drills.first_set import first_set
from casino.play.drill_round import DrillRound
from casino.play.screen.drill_screen import DrillScreen
from casino.policy.card_player import card_move
from casino.report.drill_report import answer
from tests.play.screen_driver import in_event_loop, keys_for, window_on
from training.first_drills import LEAST_GAP

DRILLS = first_set()
each_drill = pytest.mark.parametrize("drill", DRILLS, ids=lambda drill: str(drill.key))


@each_drill
def test_the_coach_finds_the_answer_best_and_the_tempting_move_far_behind(drill):
    advice = advise(drill.view)
    assert not price_move(advice, first_try(drill.view, drill.plan)).is_worse
    tempting = price_move(advice, drill.wrong)
    assert tempting.cost.low >= 2 * LEAST_GAP
    assert tempting.reason.kind == drill.kind


@each_drill
def test_the_card_gives_the_answer_by_the_rule_that_is_named(drill):
    attempt = Try(drill.view)
    while not attempt.is_whole:
        said = card_move(attempt.view, tracking=drill.tracking)
        attempt.play([said.move])
    assert (attempt.moves, said.number) == (first_try(drill.view, drill.plan), drill.rule)
    assert said.text in answer(drill)[1]


def test_a_new_player_plays_through_them_in_lines(casino):
    answers = [str(move) for drill in DRILLS for move in first_try(drill.view, drill.plan)]
    out = casino("drill", "--count", "100", lines=[*map(str, DRILLS[0].wrong), *answers])
    assert "Not quite. The AC buries the 2H, which could go home. It costs $" in out
    assert out.count("Right! ") == len(DRILLS)
    assert f"You solved {len(DRILLS) - 1} of {len(DRILLS)} at the first try." in out
    assert "1 drill is due tomorrow." in out


@in_event_loop
async def test_each_answer_shows_whole_on_the_full_screen():
    with open_deck(None, DrillChoice.read("ann", None, True, 0), write=True) as deck:
        drills = DrillRound(deck, deck.ready())
        async with window_on(drills, screen=DrillScreen) as window:
            for drill in DRILLS:
                moves = first_try(drill.view, drill.plan)
                await window.press(*(key for move in moves for key in keys_for(move)), "h")
                screen = window.app.screen
                assert screen.message.startswith("Right! ")
                await window.until(
                    " ".join(screen.card_style.text(screen.message).plain.split()), 2
                )
                await window.press("enter")
    assert drills.summary()[0].endswith("Well played!")

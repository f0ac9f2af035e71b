import subprocess
import sys
from pathlib import Path

import pytest

from casino import Move, Rules
from casino.game.matches import daily_deal
from casino.game.rules import PRESETS
from casino.play import auto_moves
from casino.position.visible_search import is_dead


def test_a_full_clear_is_paid_and_replays(play, casino, sit, clear, ledger):
    deal, moves = clear
    sit(deal)
    printed = play(lines=moves)
    assert "The rest is forced" in printed
    assert "Cleared! All 52 cards home: pays $260, $210 won." in printed
    assert ledger.accounts.player("ann").balance_cents == 1210_00
    replayed = casino("replay", "1")
    assert f"Move {len(moves)} of {len(moves)}" in replayed
    assert replayed.endswith("$210 won.\n")
    casino("ledger", "audit")


@pytest.mark.parametrize("name", PRESETS)
def test_a_whole_hand_of_each_preset(play, greedy_hand, ledger, name):
    hand = greedy_hand(5, Rules.preset(name))
    printed = play("--rules", name, "--deal", "5", lines=[*hand.moves, "stop", "no"])
    assert ledger.hands.load().cards == hand.cards_home
    assert printed.isascii()


def test_input_may_come_in_any_case_spacing_and_line_ending(play, sit, find, ledger):
    deal, moves = find(lambda view: Move("r", "f") in view.legal_moves())
    sit(deal, moves=moves)
    printed = play(raw=b"\xef\xbb\xbf R  f\r\n\r\n# a note\n\xff\xfe\n\tD # turn\nQuit\nd\n")
    assert ledger.hands.current("ann").moves[len(moves) :] == ("rf", "d")
    assert printed.count("Refused") == 1


@pytest.mark.parametrize(
    ("answer", "more"), [([], False), (["no"], False), (["quit"], False), (["Y"], True)]
)
def test_stop_settles_whatever_follows_the_offer(play, sit, find, ledger, answer, more):
    deal, moves = find(auto_moves.moves_home)
    home = sit(deal, moves=moves).view.cards_home
    printed = play(lines=["stop", *answer])
    assert "can still go home" in printed
    assert (ledger.hands.load().cards > home) is more


def test_the_offer_can_be_backed_out_of(play, sit, find, ledger):
    deal, moves = find(auto_moves.moves_home)
    sit(deal, moves=moves)
    assert "stays open" in play(lines=["stop", "back"])
    assert ledger.hands.current("ann")


def test_a_dead_hand_is_announced(play, sit, find):
    deal, moves = find(is_dead)
    sit(deal, moves=moves[:-1])
    before, _, after = play(lines=moves[-1:]).partition("No move can make progress")
    assert before.count("Foundations:") == 2
    assert "stop" in after


def test_the_aids_answer(play):
    lines = ["d", "seen", "rules", "help", "moves", "hint", "9f", "7", "best", "undo"]
    printed = play("--deal", "3", "--set", "passes=3", lines=lines)
    for part in (
        "Waste, bottom first\n AD  2H  KS",
        "The hand ends when",
        "13x4",
        "Legal: d",
        "Hint: ",
        "the last pile is pile 4",
        "this hand is still open; stop it first",
        "Undid: ",
        "pass 1 of 3",
    ):
        assert part in printed


def test_daily_is_practice_on_todays_deal(play, ledger):
    days = {daily_deal()}
    play("--daily", lines=["stop"])
    record = ledger.hands.load()
    assert record.deal in days | {daily_deal()}
    assert not record.staked


@pytest.mark.parametrize(
    ("args", "fix"),
    [
        (["--daily", "--deal", "3"], "only one"),
        (["--price", "2000"], "casino ledger deposit"),
        (["--rules", "canfeld"], "did you mean canfield"),
    ],
)
def test_bad_usage_gets_one_line_and_deals_nothing(play, ledger, args, fix):
    [line] = play(*args, status=2).splitlines()
    assert fix in line
    assert ledger.hands.all() == []


def test_an_endless_line_is_refused_and_the_hand_kept(play, ledger):
    assert "one move a line" in play(lines=["d", "d " * 10**6], status=2)
    assert ledger.hands.current("ann").moves == ("d",)


def test_in_a_pipe_a_failed_save_ends_the_script(play, sit, ledger, full_disk):
    sit(1)
    with full_disk():
        assert "ledger" in play(lines=["d", "stop"], status=1)
    assert ledger.hands.current("ann").moves == ()


def test_an_open_staked_hand_cannot_be_replayed(casino, sit):
    sit(1)
    assert "still open" in casino("replay", "1", "--best", status=2)


def test_the_best_play_is_told_after_settling_and_in_a_replay(play, casino):
    printed = play("--deal", "3", "--rules", "casino", lines=["stop", "no", "best"])
    [verdict] = [line for line in printed.splitlines() if line.startswith("With every card known")]
    assert casino("replay", "--best").endswith(f"{verdict}\n")


def test_a_name_stays_text(casino):
    casino("play", "--player", "[red]AS", lines=["stop"])
    assert "[red]AS" in casino("replay")


def test_after_kill_9_every_acknowledged_move_is_there(play, ledger):
    command = [sys.executable, "-m", "casino", "play", "--player", "ann", "--plain"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], **pipes) as process:
        process.stdin.write("d\n" * 5000)
        process.stdin.flush()
        turned = (line for line in process.stdout if line.startswith("Turned"))
        for _ in range(20):
            next(turned)
        process.kill()
        acknowledged = 20 + len(list(turned))
    assert len(ledger.hands.current("ann").moves) - acknowledged in (0, 1)
    assert "Resuming hand 1" in play(lines=["stop"])
    assert ledger.accounts.player("ann").balance_cents == 955_00

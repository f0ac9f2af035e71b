"""No reader of the ledger shows a deal that someone has yet to play, and messages resume hands."""

import csv
import io
import json
import shlex

import pytest

from casino import Books, Hand, InputError, Paytable
from casino.cli.app import run
from casino.game.matches import Match
from casino.play.play_options import PlayOptions
from casino.play.session import Session
from tests.play.screen_driver import in_event_loop, window_on

MATCH = Match("casino", 2, "K7Q2M")
IN_MATCH, GIVE_UP = ("--match", MATCH.code), ["stop", "no"]
BOB_GOES_ON = f"casino play --match {MATCH.code} --player 'bob b'"


@pytest.fixture
def bob(casino):
    return lambda *lines: casino("play", "--player", "bob b", *IN_MATCH, lines=lines)


@pytest.fixture
def ann_is_done(play):
    """Hands 1 and 5 are her match. 2 is its first deal again, 3 starts inside 2, and 4 inside 3."""
    retries = ["same", "d", *GIVE_UP, "from 2", "d", *GIVE_UP, "from 2", *GIVE_UP]
    play(*IN_MATCH, lines=["d", *GIVE_UP, *retries, "again", "d", *GIVE_UP])


def exported(casino):
    return json.loads(casino("ledger", "export", "hands", "--json"))["hands"]


def command_in(text):
    return shlex.split(text.strip().rpartition("with: ")[2])[1:]


@pytest.mark.parametrize(
    ("lines", "held"), [(["d"], [1, 2, 3, 4, 5, 6]), (GIVE_UP, [5]), ([*GIVE_UP, "again"], [5, 7])]
)
def test_a_deal_is_held_back_until_all_have_played_it(
    casino, ann_is_done, bob, capsys, lines, held
):
    bob(*lines)
    listed = json.loads(casino("ledger", "history", "--hands", "--json"))["hands"]
    assert run(["ledger", "export", "hands"]) == 0
    written, remarks = capsys.readouterr()
    table = list(csv.DictReader(io.StringIO(written)))
    assert "are held back" in remarks
    assert "are held back" in casino("ledger", "history", "--hands")
    for rows in (exported(casino), listed, table):
        assert [int(row["hand"]) for row in rows if row["held_back"]] == held
        for row in rows:
            shown = [row[key] for key in ("deal", "pack", "position", "moves", "cards")]
            assert any(shown) != bool(row["held_back"])
    for hand in map(str, held):
        for command in (["replay"], ["replay", "--best"], ["review"], ["review", "--json"]):
            assert casino(*command, hand, status=2).strip().endswith(BOB_GOES_ON)
        with pytest.raises(InputError, match="casino play --match"):
            Books().hand(hand)
    assert "held back" in casino("play", "--deal", str(MATCH.deals[1]), status=2)
    assert Books().audit().ok


def test_all_is_shown_once_the_match_is_over(casino, ann_is_done, bob):
    bob(*GIVE_UP, "again", *GIVE_UP)
    assert all(row["pack"] and not row["held_back"] for row in exported(casino))
    assert Books().hand(5).deal == MATCH.deals[1]


def test_standings_tell_no_par_and_no_result_early(casino, play, bob):
    def standings():
        return json.loads(casino("match", MATCH.code, "--json"))

    assert standings()["par"] is None
    play(*IN_MATCH, lines=[*GIVE_UP, "again", *GIVE_UP])
    bob()
    early = standings()
    assert (early["par"], early["waiting_for"]) == (None, ["bob b"])
    assert [(row["score"], row["against_par"], row["marks"]) for row in early["standings"]] == [
        (None, None, "")
    ] * 2
    assert Books().standings(MATCH.code, player="ann").share is None
    assert BOB_GOES_ON in casino("match", MATCH.code)
    bob(*GIVE_UP)
    halfway = standings()
    assert (halfway["par"], [row["score"] for row in halfway["standings"]]) == (None, [-45, -45])
    bob(*GIVE_UP)
    assert standings()["par"] is not None


def test_a_report_leaves_out_what_is_held_back_and_says_so(ann_is_done, bob):
    Books().review(1)
    bob()
    report = Books().player_report("ann", compare=0, review=9, practice=True).to_dict()
    assert report["practice_errors"] is None and "holds back 5 hands" in report["finding"]


def test_the_table_does_not_look_back_on_a_deal_that_a_friend_has_to_play(play, bob):
    bob()
    asked = ["review", "best", "same", "from 1"]
    printed = play(*IN_MATCH, lines=[*GIVE_UP, *asked])
    assert printed.count("Refused: hand 2 is held back") == len(asked)
    assert printed.count(f"{BOB_GOES_ON}\n") == len(asked)
    assert str(MATCH.deals[0]) not in printed


@in_event_loop
async def test_nor_does_the_screen(ledger):
    Session(ledger, "bob", PlayOptions.read(match=MATCH.code))
    async with window_on(Session(ledger, "ann", PlayOptions.read(match=MATCH.code))) as window:
        await window.press("s", "y")
        for key in "retb":
            await window.press("escape", key)
            assert "Hand 2 is held back" in window.text
            assert f"{MATCH.code} --player bob " in " ".join(window.text.split())


def test_practice_that_was_left_open_is_held_back_too(casino, play, bob):
    play(*IN_MATCH, lines=[*GIVE_UP, "same"])
    bob()
    assert "held back" in casino("play", "--resume", "2", status=2)
    assert "Resuming" not in play("--practice", "--rules", "casino")


@pytest.mark.parametrize("options", [(), IN_MATCH, ("--deal", "7"), ("--daily",)])
@pytest.mark.parametrize("elsewhere", [False, True])
def test_every_message_names_a_command_that_resumes_the_hand(casino, tmp_path, options, elsewhere):
    path = tmp_path / "my books.sqlite" if elsewhere else None
    where = ["--ledger", str(path)] if path else []
    said = [casino("play", "--player", "O'Neil", *options, *where, lines=["d"])]
    for asked in (["review"], ["review", "1"], ["replay", "--player", "o'neil"]):
        said.append(casino(*asked, *where, status=2))
    before = Books(path).history().to_dict()
    for text in said:
        assert "Resuming" in casino(*command_in(text), lines=["d"])
    (hand,) = Books(path).hands().hands
    assert hand["hand"] == 1 and Books(path).history().to_dict() == before


def test_a_match_hand_whose_code_was_never_kept_is_resumed_by_number(casino, ledger):
    ledger.hands.settle(ledger.hands.start("ann", MATCH.rules, Paytable(), 123456789, "match"))
    ledger.hands.start("bob", MATCH.rules, Paytable(), 123456789, "match")
    command = command_in(casino("replay", "1", status=2))
    printed = casino(*command, lines=["d", "undo", *GIVE_UP])
    assert "in a match, undo stops" in printed and "123456789" not in printed
    assert Books().hand(1).replay().view() == Hand(MATCH.rules, 123456789).view()
    assert "already settled" in casino(*command, status=2)

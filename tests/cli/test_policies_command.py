import json
from pathlib import Path

import pytest

from casino import Hand, Rules
from casino.cli.app import run
from casino.policy.loading import load_policy
from casino.policy.runner import play_deals


@pytest.fixture
def policies(tmp_path, monkeypatch, capsys):
    """Run `casino policies` in an empty folder. Returns its output, parsed if it is JSON."""
    monkeypatch.chdir(tmp_path)

    def command(line="", status=0):
        assert run(["policies", *line.split()]) == status
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in line else err if status == 2 else out

    return command


def write(name, source):
    Path("policies").mkdir(exist_ok=True)
    Path("policies", name).write_text(source, encoding="utf-8")


def test_listing_finds_local_files_and_runs_none(policies):
    write("my_idea.py", '"""Mine,\n[red]truly.\n\nMore."""\nopen("ran", "w")')
    write("broken.py", "def (")
    listed = {policy["name"]: policy for policy in policies("--json")["policies"]}
    assert (listed["greedy"]["shipped"], listed["my-idea"]["shipped"]) == (True, False)
    assert "cannot be read" in listed["broken"]["summary"]
    assert "Mine, [red]truly." in policies()
    assert not Path("ran").exists()


def test_describing(policies):
    assert "reserve to foundation" in policies("greedy")
    assert "did you mean greedy" in policies("gredy", status=2)
    write("chatty.py", "print('hello')\ndef choose(view, care=2, bold=False): ...")
    assert policies("chatty:care=3 --json")["params"] == {"care": 3, "bold": False}
    assert "care=2,bold=false" in policies("show chatty")


@pytest.mark.parametrize("flag", ["", "--compiled"])
def test_a_new_policy_is_found_by_name_and_keeps_the_contract(policies, flag):
    assert "check my-idea" in policies(f"new My_Idea.py {flag}")
    assert policies("my-idea:patience=2 --json")["compiled"] == bool(flag)
    checked = policies("check my-idea --hands 1 --json")
    assert (checked["passed"], len(checked["rules"])) == (True, 17)
    assert play_deals(load_policy("my-idea"), Rules(), range(50)).cards.mean() > 7


def test_new_never_overwrites_or_leaves_the_folder(policies):
    write("mine.py", "# my work")
    assert "already a policy named mine" in policies("new Mine", status=2)
    assert "already a policy named greedy" in policies("new greedy", status=2)
    for name in ("../up", "a:b", "_hidden", "x" * 61):
        assert "cannot be named" in policies(f"new {name}", status=2)
    assert [(str(p), p.read_text()) for p in Path().rglob("*.py")] == [
        (str(Path("policies/mine.py")), "# my work")
    ]


def test_new_where_the_folder_cannot_be_made(policies):
    Path("policies").touch()
    assert "cannot write" in policies("new mine", status=2)


def test_a_failed_check_exits_1(policies):
    write("loop.py", "def choose(view):\n    print('thinking')\n    return 'd'")
    assert "no progress" in " ".join(policies("check loop --set draw=1 --hands 1", 1).split())
    checked = policies("check loop --rules casino --json", status=1)
    assert (checked["passed"], checked["checks"][0]["result"]) == (False, "failed")


def test_what_is_watched_replays_to_the_simulated_result(policies):
    watched = policies("watch greedy --deal 7 --rules selective --json")
    hand = Hand(Rules(**watched["rules"]), 7)
    for move in watched["moves"]:
        hand.play(move)
    simulated = play_deals(load_policy("greedy"), hand.rules, range(7, 8)).cards[0]
    assert hand.cards_home == watched["cards"] == simulated
    lines = policies("watch greedy --deal 7 --rules selective --positions").splitlines()
    assert [line.split()[2] for line in lines if line[:4].strip().isdigit()] == watched["moves"]
    assert f"with {simulated} of 52 cards home" in lines[-1]


def test_diff_lists_the_widest_gaps_each_way(policies):
    deals = range(10**10, 10**10 + 3000)
    a, b = (play_deals(load_policy(p), Rules(), deals).cards.tolist() for p in ("greedy", "random"))
    rows = [{"deal": deal, "a": x, "b": y} for deal, x, y in zip(deals, a, b, strict=True)]
    found = policies("diff greedy random --hands 3000 --seed 1 --top 3 --json")
    assert found["deals"] == [
        *sorted(rows, key=lambda row: row["b"] - row["a"])[:3],
        *sorted(rows, key=lambda row: row["a"] - row["b"])[:3],
    ]
    assert found["a_ahead"] == sum(row["a"] > row["b"] for row in rows)
    assert str(found["deals"][0]["deal"]) in policies("diff greedy random --hands 3000 --seed 1")
    assert "greedy" in policies("diff greedy greedy", status=2)

import json
import re
import shlex
import signal
import sys

import pytest

import casino as library
from casino import InputError

DEALS = ("--hands", 60, "--seed", 1)
#: Until the file `free` exists, the policy hangs part of the way through the second game.
HANG = """
if HANDS == 45 and not (HERE / "free").exists():
    (HERE / "hung").touch()
    while True:
        time.sleep(1)
"""


def figures(document):
    return document["rules"], document["policies"], document["comparisons"]


def test_each_combination_is_the_run_that_would_be_played_alone(casino):
    who = ("--policy", "greedy", "--policy")
    sweeps = ("--set", "piles=5", "--sweep", "draw=1,3", "--sweep", "lead=1..2")
    runs = casino("simulate", *who, "waste-first", *sweeps, *DEALS, "--json").json["runs"]
    wanted = [{"piles": 5, "draw": draw, "lead": lead} for draw in (1, 3) for lead in (1, 2)]
    assert [run["swept"] for run in runs] == wanted
    for run, values in zip(runs, wanted, strict=True):
        policy, rules = f"waste-first:lead={values['lead']}", f"piles=5 draw={values['draw']}"
        alone = casino("simulate", *who, policy, "--rules", rules, *DEALS, "--json").json
        assert figures(run) == figures(alone)
    assert len({str(run["policies"]) for run in runs}) == 4


def test_a_drawn_seed_is_shared_and_a_plain_report_covers_the_sweep(casino):
    casino("simulate", "--policy", "random", *DEALS)
    out = casino("simulate", "--policy", "waste-first", "--hands", 60, "--sweep", "lead=1..3").out
    assert re.match(r"Runs 2-4: 3 games of canfield, 60 deals of seed \d+", out)
    assert re.search(r"Run +lead +waste-first", out)
    runs = casino("report", "--format", "json", "--out", "-").json["runs"]
    assert [(run["run"], run["swept"]) for run in runs] == [(n + 1, {"lead": n}) for n in (1, 2, 3)]
    assert len({run["seed"] for run in runs}) == 1


def test_a_plain_report_after_several_rules_is_on_the_last(casino):
    casino("simulate", "--rules", "canfield", "--rules", "casino", "--policy", "greedy", *DEALS)
    assert casino("report", "--format", "json", "--out", "-").json["rules_name"] == "casino"


def test_one_combination_is_still_a_list(casino):
    [run] = casino("simulate", *DEALS, "--sweep", "draw=2", "--json").json["runs"]
    assert run["rules"]["draw"] == 2


def test_listed_names_give_what_was_swept_and_are_rules(casino, recorded):
    casino("simulate", "--policy", "greedy", *DEALS, "--sweep", "draw=1,3", "--sweep", "passes=1")
    names = re.findall(r"canfield(?: \w+=\w+)+", casino("ledger", "runs").out)
    assert names == ["canfield draw=1 passes=1", "canfield draw=3 passes=1"]
    for name, run in zip(names, recorded(), strict=True):
        assert casino("rules", *name.split(), "--json").json["rules"] == run.rules.to_dict()


class Draws:
    def __init__(self, times=0):
        self.left = times

    def choose(self, view):
        home = [move for move in view.legal_moves() if move.target == "f"]
        self.left -= not home
        return home[0] if home else "d" if self.left >= 0 and view.stock else None


def test_the_library_sweeps_a_class_and_finds_its_games():
    sweep = {"times": [0, 9], "draw": (1, 3)}
    results = library.simulate([Draws], sweep=sweep, hands=30, seed=1, jobs=1)
    rows = {(row["swept_times"], row["swept_draw"]): row for row in results.to_records()}
    assert rows[0, 1]["mean_cards"] == rows[0, 3]["mean_cards"] < rows[9, 1]["mean_cards"]
    assert results[3].swept == {"draw": 3, "times": 9}
    with pytest.raises(InputError, match="give a place, 1,3"):
        results["canfield"]


def test_a_packs_file_serves_every_layout(tmp_path):
    path = tmp_path / "packs.txt"
    pack = " ".join(rank + suit for rank in "A23456789TJQK" for suit in "CDHS")
    path.write_text(f"{pack}\n{' '.join(reversed(pack.split()))}\n", encoding="utf-8")
    for result in library.simulate("greedy", sweep="reserve=0,5,13", packs=path):
        alone = library.simulate("greedy", result.rules, packs=path)
        assert result["greedy"].histogram == alone["greedy"].histogram


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("--sweep draw", "write KEY=VALUES"),
        ("--sweep draw=", "has no values"),
        ("--sweep drow=1,2", "draw"),
        ("--sweep draw=1,0", "draw"),
        ("--sweep draw=3..1", "does not rise"),
        ("--sweep draw=1..3:0", "does not rise"),
        ("--sweep draw=1..3,2", "draw=2 twice"),
        ("--sweep draw=1 --sweep draw=2", "given twice"),
        ("--sweep draw=1,2 --set draw=3", "given twice"),
        ("--sweep passes=1..999999999999999", "limit of 1,000"),
        ("--sweep passes=1..100 --sweep draw=1..11", "1,100 games (100 × 11)"),
        ("--sweep reserve=13,60", "cannot play canfield reserve=60"),
        ("--sweep price=50,52", "casino report --price"),
        ("--sweep lead=1,x", "lead"),
        ("--sweep lead=1,2 --policy greedy", "no parameter of greedy"),
        ("--sweep lead=1,2 --policy waste-first:lead=4", "both swept and set"),
        ("--sweep draw=1,3 --per-hand x.csv", "--per-hand"),
        ("--sweep draw=1,3 --resume 1", "--sweep cannot go with --resume"),
    ],
)
def test_a_bad_sweep_gets_one_line_and_plays_nothing(words, said, casino, recorded):
    status, out, err = casino("simulate", *words.split())
    [line] = err.splitlines()
    assert (status, out, recorded()) == (2, "", [])
    assert said in line


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_the_whole_sweep_resumes_to_an_unbroken_one(
    how, casino, start, write_policy, wait_until, recorded, tmp_path
):
    args = ("simulate", "--policy", write_policy(HANG), "--policy", "waste-first", "--jobs", 1)
    args += ("--hands", 30, "--sweep", "draw=1,3", "--sweep", "lead=1,2", "--json")
    process = start("-m", "casino", *args)
    wait_until((tmp_path / "hung").exists)
    process.send_signal(getattr(signal, how))
    out, err = process.communicate(timeout=60)
    assert [run.complete for run in recorded()] == [True, False, False, False]
    if how == "SIGINT":
        assert (process.returncode, json.loads(out)["runs"][0]["hands"]) == (130, 30)
    so_far = casino("report")
    assert so_far.status == 0
    assert "4 have not begun; go on with: casino simulate --resume 1-4" in so_far.err
    assert casino("report", 4).status == 2
    assert casino("ledger", "audit").status == 0

    (tmp_path / "free").touch()
    command = shlex.split(re.findall("with: casino (.*)", err)[-1])
    resumed = casino(*command, "--json").json
    whole = casino(*args, "--seed", resumed["runs"][0]["seed"]).json
    assert list(map(figures, resumed["runs"])) == list(map(figures, whole["runs"]))
    assert [run["run"] for run in resumed["runs"]] == [1, 2, 3, 4]
    assert resumed["comparisons"] == whole["comparisons"]
    assert [pair["paired_hands"] for pair in resumed["comparisons"]] == [30, 30]


def test_no_value_of_a_parameter_is_credited_with_another_policys_edge():
    results = library.simulate(
        ["greedy", "waste-first"], sweep={"lead": [1, 3]}, hands=2000, seed=1
    )
    low, greedy = (f"{results[n].policies[n].house_edge.value:.0%}" for n in (1, 0))
    finding = results.report().finding
    assert f"Against waste-first, the edge runs from {low} with lead=3" in finding
    assert f"Against greedy, which has no swept parameter, it is {greedy} on canfield." in finding
    assert results[0]["greedy"].ev.low > 0
    assert "policy beats the house" not in finding

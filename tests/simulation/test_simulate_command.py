import csv
import re

import pytest

from casino import Rules
from casino.api import defaults
from casino.engine.shuffle import deal_pack
from casino.game.cards import format_pack
from casino.policy.catalog import SHIPPED_NAMES
from casino.simulation import cards_home

GREEDY = ("simulate", "--policy", "greedy")


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture
def packs(tmp_path):
    path = tmp_path / "packs.txt"
    path.write_text("".join(f"{format_pack(deal_pack(n))}\n" for n in range(30)), encoding="utf-8")
    return path


def test_by_default_the_survey_policies_play_a_seed_that_is_shown(casino, recorded):
    status, out, _ = casino("simulate")
    [run] = recorded()
    assert status == 0
    assert tuple(tally.name for tally in run.tallies) == defaults.POLICIES
    assert set(SHIPPED_NAMES) - set(defaults.POLICIES) == {"expert", "basic", "human"}
    assert re.search(r"On canfield at \$50, counter wins \$(9|10)\d", out)
    assert f"seed {run.deals.first // 10**10}" in out


def test_the_json_describes_the_recorded_run(casino, recorded):
    options = ("--hands", "1k", "--seed", 2, "--price", "$52", "--confidence", "99%")
    document = casino(*GREEDY, "--policy", "random", "--set", "passes=3", *options, "--json").json
    [run] = recorded()
    assert (document["run"], document["hands"], document["confidence"]) == (run.id, 1000, 0.99)
    assert (document["rules"]["passes"], document["paytable"]["price"]) == (3, 52)
    assert document["policies"][0]["histogram"] == list(run.tallies[0].histogram)
    assert [(pair["a"], pair["b"]) for pair in document["comparisons"]] == [("greedy", "random")]


def test_python_policies_list_the_same_hands_on_any_number_of_workers(
    casino, write_policy, tmp_path
):
    mine = write_policy(name="=mine, too.py")
    for jobs in (1, 2):
        options = (
            "--hands",
            60,
            "--seed",
            1,
            "--jobs",
            jobs,
            "--per-hand",
            tmp_path / f"{jobs}.csv",
        )
        assert casino(*GREEDY, "--policy", mine, *options).status == 0
    header, *listed = rows(tmp_path / "1.csv")
    deals = range(10**10, 10**10 + 60)
    greedy = cards_home(["greedy"], Rules(), deals)["greedy"]
    assert rows(tmp_path / "2.csv") == [header, *listed]
    assert header == ["deal", "policy", "cards"]
    assert listed[::2] == [[str(d), "greedy", str(n)] for d, n in zip(deals, greedy, strict=True)]
    assert [row[:2] for row in listed[1::2]] == [[str(deal), "'=mine, too"] for deal in deals]


def test_stray_prints_stay_out_of_the_json_and_circled_hands_are_counted(
    casino, tmp_path, recorded
):
    noisy = tmp_path / "noisy.py"
    noisy.write_text(
        "import os\nprint('loading')\n"
        "def choose(view):\n"
        "    if view.pass_number == 1:\n"
        "        print('thinking'); os.write(1, b'deeply')\n"
        "    return 'd'\n",
        encoding="utf-8",
    )
    result = casino("simulate", "--policy", noisy, "--hands", 3, "--jobs", 1, "--json")
    assert result.json["hands"] == 3
    assert all(word in result.err for word in ("loading", "thinking", "deeply"))
    assert recorded()[0].tallies[0].circled == 3


def test_a_policy_that_raises_is_named_with_the_deal(casino, write_policy, recorded):
    mine = write_policy("assert HANDS < 3, 'oops'")
    status, out, err = casino("simulate", "--policy", mine, "--seed", 1, "--jobs", 1, "--json")
    assert (status, out, recorded()) == (1, "", [])
    assert all(part in err for part in ("policy mine", "deal 10000000002", "oops", "Position"))
    assert "Traceback" not in err


def test_packs_are_played_in_order_and_counted_from_one(casino, packs, tmp_path):
    casino(*GREEDY, "--packs", packs, "--hands", 20, "--per-hand", tmp_path / "hands.csv")
    greedy = cards_home(["greedy"], Rules(), range(20))["greedy"]
    expected = [[str(number), "greedy", str(cards)] for number, cards in enumerate(greedy, 1)]
    assert rows(tmp_path / "hands.csv")[1:] == expected


def test_a_bad_last_pack_is_refused_before_anything_is_written(casino, packs, ledger_path):
    packs.write_text(packs.read_text(encoding="utf-8")[:-4], encoding="utf-8")
    status, _, err = casino(*GREEDY, "--packs", packs)
    assert (status, ledger_path.exists()) == (2, False)
    assert "line 30" in err


def test_repeated_rules_make_a_run_each_on_the_same_deals(casino, recorded):
    result = casino(*GREEDY, "--rules", "canfield", "--rules", "casino", "--hands", 50, "--json")
    first, second = recorded()
    assert [document["run"] for document in result.json["runs"]] == [first.id, second.id]
    assert (first.rules.name, second.rules.name) == ("canfield", "casino")
    assert first.deals == second.deals


def test_the_ceiling_stands_beside_the_policies(casino, recorded):
    result = casino(*GREEDY, "--rules", "casino", "--hands", 20, "--ceiling", "--budget", "5k")
    assert "seeing every card" in result.out
    assert [tally.kind for tally in recorded()[0].tallies] == ["policy", "found", "upper"]
    assert recorded()[0].tallies[1].params["budget"] == 5000


def test_precision_is_reached_on_the_same_hand_on_any_number_of_workers(casino):
    one, three = (
        casino(*GREEDY, "--precision", "$1", "--seed", 1, "--jobs", jobs, "--json").json
        for jobs in (1, 3)
    )
    ev = one["policies"][0]["ev"]
    assert one["complete"]
    assert one["policies"] == three["policies"]
    assert 0.8 < max(ev["high"] - ev["value"], ev["value"] - ev["low"]) <= 1


def test_a_precision_that_the_hands_cannot_reach_is_noted(casino):
    result = casino(*GREEDY, "--precision", "0.05", "--hands", 333, "--json")
    assert result.json["hands"] == 333
    assert "ran out" in result.err


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("--policy gredy", "did you mean greedy"),
        ("--policy greedy --policy Greedy", "twice"),
        ("--rules canfeld", "did you mean canfield"),
        ("--rules casino --rules canfield --set draw=1 --set passes=1", "twice"),
        ("--hands 0", "--hands"),
        ("--seed -1", "--seed"),
        ("--jobs 0", "--jobs"),
        ("--price -5", "--price"),
        ("--precision 0", "--precision"),
        ("--confidence nan", "--confidence"),
        ("--confidence 1", "--confidence"),
        ("--budget 5", "--ceiling"),
        ("--ceiling --memory 1", "--memory"),
        ("--packs {packs} --seed 1", "--seed"),
        ("--packs {packs} --hands 31", "30 packs"),
        ("--packs {packs} --rules casino --rules variegated", "decks"),
        ("--packs {packs} --per-hand {packs}", "overwrite"),
        ("--per-hand {ledger}", "overwrite"),
        ("--per-hand {packs}/x.csv", "cannot write"),
        ("--per-hand {packs}.csv --rules casino --rules demon", "once"),
        ("--resume 1", "no runs"),
        ("--resume 1 --hands 5", "--hands"),
    ],
)
def test_bad_input_gets_one_line(casino, recorded, packs, ledger_path, args, cause):
    before = packs.read_bytes()
    words = [word.format(packs=packs, ledger=ledger_path) for word in args.split()]
    status, out, err = casino("simulate", *words)
    assert (status, out, err.count("\n"), recorded()) == (2, "", 1, [])
    assert cause in err
    assert packs.read_bytes() == before

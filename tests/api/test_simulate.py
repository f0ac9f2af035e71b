import json
import pickle
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

import casino
from casino import Hand, InputError, Paytable, Rules
from casino.cli.app import run
from casino.simulation import cards_home


@pytest.fixture(scope="module")
def result():
    return casino.simulate(["greedy", "random"], rules="casino", hands=2000, seed=1)


def test_a_result_is_the_document_of_the_command(result, capsys, ledger_path):
    assert not ledger_path.exists()
    words = "simulate --rules casino --policy greedy --policy random --hands 2000 --seed 1 --json"
    assert run(words.split()) == 0
    printed = json.loads(capsys.readouterr().out)
    assert result.to_dict() | {"run": 1} == printed
    for entry in printed["policies"]:
        for key, value in entry.items():
            found = getattr(result[entry["name"]], key)
            assert (asdict(found) if hasattr(found, "low") else found) == value, key


def test_the_expected_value_is_the_mean_of_the_hands(result):
    cards = cards_home(["greedy"], Rules.preset("casino"), range(10**10, 10**10 + 2000))["greedy"]
    ev = result["greedy"].ev
    assert ev.low < ev.value == pytest.approx(5 * np.mean(cards) - 50)
    assert result.difference("greedy", "random").better == "greedy"


def test_repricing_gives_a_new_result(result):
    before = result["greedy"].ev.value
    for dearer in (result.reprice(Paytable(price_cents=52_00)), result.reprice(price=52)):
        assert dearer["greedy"].ev.value == pytest.approx(before - 2)
    assert result["greedy"].ev.value == before


def test_it_tabulates_draws_prints_and_pickles(result, tmp_path):
    table = pd.DataFrame(result.to_records()).set_index("policy")
    assert table.loc["random", "ev_high"] == result["random"].ev.high
    result.chart().savefig(tmp_path / "edge.png")
    assert (tmp_path / "edge.png").read_bytes().startswith(b"\x89PNG")
    assert "greedy is better" in repr(result)
    assert "<table" in result._repr_html_()
    assert "greedy" in result.report().write(tmp_path / "r.html").read_text(encoding="utf-8")
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()


def test_a_name_stays_text_in_a_notebook():
    html = casino.simulate({"<script>": "greedy"}, hands=10, seed=1)._repr_html_()
    assert "<script>" not in html
    assert "&lt;script&gt;" in html


def test_functions_and_classes_of_a_notebook_play_on_every_core():
    cell = {"__name__": "__main__"}
    source = """
TARGET = "f"
def mine(view):
    return next((move for move in view.legal_moves() if move.target == TARGET), None)
class Mine:
    def choose(self, view):
        return mine(view)
"""
    exec(source, cell)
    policies = [cell["mine"], cell["Mine"]]
    one, two = (casino.simulate(policies, hands=300, seed=2, jobs=jobs) for jobs in (1, 2))
    assert one["mine"].histogram == two["mine"].histogram == two["Mine"].histogram
    assert two["mine"].mean_cards.value > 1
    cell["TARGET"] = "nowhere"
    changed = casino.simulate(cell["mine"], hands=300, seed=2, jobs=2)["mine"]
    assert changed.mean_cards.value == 1
    assert changed.source_hash != two["mine"].source_hash


def test_deals_may_be_listed_in_any_way():
    expected = np.mean([cards_home(["greedy"], Rules(), range(10))["greedy"][n] for n in (7, 2, 4)])
    packs = [Hand("canfield", n).pack for n in (7, 2, 4)]
    for deals in ({"deals": [7, 2, 4]}, {"deals": np.array([7, 2, 4])}, {"packs": packs}):
        found = casino.simulate("greedy", jobs=np.int64(1), **deals)
        assert found["greedy"].mean_cards.value == pytest.approx(expected)


def test_several_rules_give_several_results():
    results = casino.simulate("greedy", ["casino", Rules(passes=2)], hands=50, seed=np.int32(1))
    assert [each.rules.passes for each in results] == [1, 2]
    assert results["casino"].hands == 50


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"rules": "casnio"}, "did you mean casino"),
        ({"deals": [1, 1]}, "given twice"),
        ({"deals": []}, "empty"),
        ({"deals": [1], "seed": 2}, "leave out"),
        ({"hands": 1.5}, "whole"),
        ({"paytable": 52}, "no paytable"),
    ],
)
def test_what_cannot_be_meant_is_refused(options, reason):
    with pytest.raises(InputError, match=reason):
        casino.simulate("greedy", **options)


def test_a_missing_name_says_who_played(result):
    with pytest.raises(KeyError, match="did you mean greedy"):
        result["gredy"]


def test_a_recorded_run_is_read_back_and_pooled(tmp_path):
    file = tmp_path / "books.sqlite"
    runs = [casino.simulate("greedy", hands=100, seed=seed, ledger=file) for seed in (1, 2)]
    books = casino.Books(file)
    assert books.result(1).to_dict() == runs[0].to_dict()
    assert books.result(1, 2)["greedy"].hands == 200
    assert [row["run"] for row in books.runs().to_records()] == [1, 2]
    assert casino.resume(2, ledger=file).to_dict() == runs[1].to_dict()
    assert books.audit().ok


def test_compare_lists_the_deals_that_watch_then_shows():
    found = casino.compare("greedy", "random", hands=200, top=1)
    widest = found.deals[0]
    assert found.ev_difference.low > 0
    assert casino.watch("greedy", widest.deal).cards == widest.a
    assert casino.watch("random", widest.deal).cards == widest.b


def test_check_takes_a_function():
    verdict = casino.check(lambda view: "9f", "casino", hands=1)
    assert not verdict.passed
    assert verdict.checks[0]["result"] == "failed"


@pytest.mark.parametrize("name", [each["name"] for each in casino.list_policies().to_records()])
def test_every_shipped_policy_can_be_stepped_on_a_hand(name):
    hand, bot = Hand("casino", 3), casino.Bot(name)
    while hand.cards_home < 52 and (move := bot.choose(hand.view())):
        hand.play(move)
    assert list(map(str, hand.moves)) == casino.watch(name, 3, "casino").moves


def test_an_interrupted_run_keeps_its_hands_and_resumes_with_its_function(tmp_path, monkeypatch):
    def turner(view):
        return "wf" if "wf" in view.legal_moves() else "d" if view.stock else None

    def interrupt(run):
        raise KeyboardInterrupt

    file, terms = tmp_path / "books.sqlite", {"hands": 300, "seed": 1, "precision": 0.01}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt) as caught:
        patch.setattr("casino.api.run_context.precise_enough", interrupt)
        casino.simulate(turner, ledger=file, **terms)
    assert caught.value.result.hands == 100
    with pytest.raises(InputError, match="give it again"):
        casino.resume(1, ledger=file)
    resumed = casino.resume(1, ledger=file, policies=turner)
    assert resumed["turner"].histogram == casino.simulate(turner, **terms)["turner"].histogram


def test_a_run_resumes_with_the_format_in_which_its_packs_were_read(tmp_path, ledger_path):
    file = tmp_path / "packs.txt"
    file.write_text(" ".join(map(str, Hand("klondike", 1).pack)), encoding="utf-8")
    first = casino.simulate("greedy", "klondike", packs=file, packs_format="piles", ledger=True)
    assert casino.Books().run(1).deals.packs_form == "piles"
    assert casino.resume(1).to_dict() == first.to_dict()


def test_a_mistyped_attribute_is_an_ordinary_error_and_builds_no_report(monkeypatch):
    result = casino.study("casino")
    monkeypatch.setattr("casino.stats.risk.risk", None)
    monkeypatch.setattr("casino.stats.analysis.Analysis.to_dict", None)
    for owner in (result, result["greedy"], casino.list_rules()):
        with pytest.raises(AttributeError, match="no attribute 'house_egde'"):
            _ = owner.house_egde
    assert (result.hands, result.seed, result.verdict) == (1_000_800, None, "safe")

import io
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from rich.console import Console

from casino import Paytable, Rules
from casino.api.results import Results
from casino.report import cells, summary
from casino.report.render_terminal import print_blocks
from casino.stats.analysis import analyse
from casino.stats.intervals import Estimate
from casino.stats.runs import Deals
from tests.synthetic_runs import hands, run_of


def summary_json(runs):
    return Results([analyse([run]) for run in runs]).to_dict()


def printed(*runs):
    console = Console(file=io.StringIO(), width=80)
    print_blocks(console, summary.blocks([analyse([run]) for run in runs]))
    text = console.file.getvalue()
    assert max(map(len, text.splitlines())) <= 80
    assert "…" not in text
    return " ".join(text.split())


def test_it_says_who_is_ahead():
    policies = {"good": hands(9000, clear=0.2), "foundation-only": hands(9000, clear=0, typical=3)}
    text = printed(run_of(policies, found=np.full(9000, 52)))
    assert "good wins $" in text
    assert "good is better than foundation-only" in text
    assert "seeing every card" in text


def test_the_finding_is_one_sentence():
    cards = np.repeat([9, 10], [970_000, 30_000])
    run = run_of(
        {"greedy": cards}, rules=Rules.preset("casino"), paytable=Paytable(price_cents=5200)
    )
    assert "On casino at $52, greedy loses $6.85" in printed(run)
    assert "a hand (± $0.002); the house keeps 13.2%." in printed(run)


def test_it_warns_of_partial_runs_and_circled_hands():
    run = run_of({"[red]": hands(20)}, complete=False, deals=Deals(count=1000, first=0))
    text = printed(replace(run, tallies=(replace(run.tallies[0], circled=3),)))
    assert "Run 1 is partial: it has played 20 of 1,000 hands." in text
    assert "[red] went in circles in 3 hands." in text
    assert "20 hands cannot tell whether [red] or the house is ahead" in text


def test_winnability_alone_gives_no_dollars():
    run = run_of({}, found=[52, 3, 3, 52], upper=[52, 51, 52, 52], winnable=True)
    assert "clears 50%" in printed(run)
    assert "1 of 4 deals undecided" in printed(run)
    assert "ev" not in summary_json([run])["ceiling"]


def test_the_json_keeps_its_shape():
    run = run_of({"a": [2, 52], "b": [1, 3]}, id=7)
    found = summary_json([run])
    assert (found["run"], found["hands"], found["confidence"]) == (7, 2, 0.95)
    assert Rules(**found["rules"]) == Rules()
    assert found["paytable"] == {"price": 50, "per_card": 5, "clear_pays": None}
    first = found["policies"][0]
    assert first["histogram"] == [0, 0, 1, *[0] * 49, 1]
    values = {"mean_cards": 27, "ev": 85, "house_edge": -1.7, "clear_rate": 0.5, "fair_price": 135}
    assert {name: first[name]["value"] for name in values} == values
    assert all(set(first[name]) == {"value", "low", "high"} for name in values)
    (pair,) = found["comparisons"]
    assert (pair["a"], pair["b"], pair["ev_difference"]["value"]) == ("a", "b", 125)


@pytest.mark.parametrize(("won", "lost", "more_often"), [(50, 2, "a"), (2, 50, "b"), (9, 4, None)])
def test_a_close_call_gives_the_deals_won_lost_and_drawn(won, lost, more_often):
    a = [8] * won + [6] * lost + [7] * (500 - won - lost)
    run = run_of({"a": a, "b": [7] * 500})
    (pair,) = summary_json([run])["comparisons"]
    assert (pair["won"], pair["lost"], pair["drawn"]) == (won, lost, 500 - won - lost)
    assert (pair["better"], pair["wins_more_often"]) == (None, more_often)
    assert f"won {max(won, lost)}, lost {min(won, lost)} and drew {pair['drawn']}." in printed(run)
    assert ("is shown to win more deals" in printed(run)) == bool(more_often)


def test_of_many_close_calls_only_the_first_is_spelled_out():
    text = printed(run_of({name: hands(60, seed=n) for n, name in enumerate("abcde")}))
    assert (text.count("too close to call"), "3 more cannot be called" in text) == (1, True)


def test_a_deal_is_won_by_its_pay_and_not_its_cards():
    run = run_of({"a": [9, 12, 20], "b": [3, 15, 9]}, paytable=Paytable(pays_cents={10: 80_00}))
    (pair,) = summary_json([run])["comparisons"]
    assert (pair["won"], pair["lost"], pair["drawn"]) == (1, 0, 2)


def test_several_rules_get_a_table_each_and_one_legend():
    runs = [run_of({"a": hands(50)}), run_of({"a": hands(50)}, rules=Rules(passes=3), id=2)]
    assert [printed(*runs).count(words) for words in ("Expected value", "Ranges are")] == [2, 1]
    assert [each["run"] for each in summary_json(runs)["runs"]] == [1, 2]


@pytest.mark.parametrize(
    ("margin", "text"),
    [(12, "-$7 (-19 to +5)"), (1.2, "-$6.85 (-8.05 to -5.65)"), (0.12, "-$6.85 (-6.97 to -6.73)")],
)
def test_digits_go_no_further_than_the_interval(margin, text):
    assert cells.inline(cells.result(Estimate(-6.8472, -6.8472 - margin, -6.8472 + margin))) == text


def test_the_summary_leaves_the_slow_libraries_alone(monkeypatch, request):
    monkeypatch.chdir(request.config.rootpath)
    code = (
        "import sys, casino.report.summary, casino.stats.stopping;"
        "print({'scipy.stats', 'scipy.optimize', 'matplotlib', 'jinja2'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "set()"

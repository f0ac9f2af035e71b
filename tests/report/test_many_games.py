import csv
import io
import json
import re
from contextlib import contextmanager
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from markdown_it import MarkdownIt

import casino
from casino import Paytable, Rules
from casino.inputs.rules import load_rules
from casino.report import game_sections
from casino.stats.runs import Sweep
from casino.support.outputs import Format
from casino.support.progress import reporting_progress
from tests.report.test_run_report import AWKWARD, Page, shown
from tests.synthetic_runs import hands, run_of

POLICIES = ("random", "foundation-only", "greedy", "reserve-first", "waste-first")


def record(ledger, players=("a",), swept=True, base="canfield", **axes):
    """Each game pays more than the one before, and each policy more than the one before it."""
    games = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    runs = []
    for place, options in enumerate(games):
        cards = {
            name: hands(400, clear=0, typical=4 + place + n / 2) for n, name in enumerate(players)
        }
        part = Sweep(
            place=place,
            games=len(games),
            base=base,
            options=options,
            params={},
            players=players,
        )
        rules = load_rules(base).replace(**options)
        runs.append(run_of(cards, rules=rules, sweep=part if swept else None))
    return ledger.runs.save_all(runs)


def tables(markdown):
    found = [block.splitlines() for block in markdown.split("\n\n") if block.startswith("|")]
    return [[row[2:-2].split(" | ") for row in (lines[0], *lines[2:])] for lines in found]


@pytest.mark.parametrize("swept", [True, False])
def test_one_table_has_a_column_for_each_option_that_varies(swept, ledger, report):
    record(ledger, ("weak", "strong"), swept, build=["alternate", "any"], draw=[1, 2, 3])
    [(heading, *rows)] = tables(shown(report, "markdown", "1-6"))
    assert heading == ["Run", "build", "draw", "strong", "weak"]
    for row, entry in zip(rows, json.loads(shown(report, "json", "1-6"))["runs"], strict=True):
        assert row[:3] == [str(entry["run"]), entry["rules"]["build"], str(entry["rules"]["draw"])]
        edge = 100 * entry["policies"][1]["house_edge"]["value"]
        assert float(row[3].partition("%")[0]) == pytest.approx(edge, abs=0.5)
        assert entry["policies"][0]["risk"]


def test_the_page_has_no_links_and_one_chart_and_folds_each_game(ledger, report):
    runs = record(ledger, build=["alternate", "any"], draw=[1, 3], passes=[1, "unlimited"])
    html = shown(report, "html")
    opening = Page(html.partition("<details")[0]).tags
    assert (opening.count("table"), opening.count("svg"), Page(html).tags.count("a")) == (1, 1, 0)
    assert html.count("In a session of 100 hands") == len(runs)
    names = re.findall(r"<summary><h2>Run \d, (.*?)</h2>", html)
    assert names[4] == "canfield build=any draw=1 passes=1"  # and not `rainbow`
    assert [load_rules(name) for name in names] == [run.rules for run in runs]


def test_27_games_are_one_table_in_80_columns_and_need_no_risk_figures(ledger, report, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(game_sections, "RiskSection", None)
    record(ledger, POLICIES, draw=[1, 2, 3], passes=[1, 2, 3], build=["alternate", "suit", "any"])
    text = report()
    assert max(map(len, text.splitlines())) <= 80
    assert text.count("House edge by rules and policy") == 1
    rows = [line.split() for line in text.splitlines() if "%" in line and line[0].isdigit()]
    assert [row[0] for row in rows if len(row) == 9] == [str(n) for n in range(1, 28)]
    margins = re.findall(r"±([\d.]+)", text)
    widest = max(result["waste-first"].house_edge.margin for result in casino.Books().result())
    assert float(margins[0]) == pytest.approx(100 * widest, abs=0.5)
    assert re.search(r"Heat map: house edge against waste-first.*░░.*██", text, re.DOTALL)


def test_each_square_of_the_map_is_its_own_game(ledger):
    record(ledger, ("weak", "strong"), draw=[1, 2, 3], passes=[1, 2])
    results = casino.Books().result()
    [axes] = results.chart().axes
    rows, columns = (
        [label.get_text() for label in labels]
        for labels in (axes.get_yticklabels(), axes.get_xticklabels())
    )
    colours = axes.collections[0].get_array()
    assert len(axes.texts) == 6
    depths = {}
    for text in axes.texts:
        x, y = text.get_position()
        edge = results[f"{rows[y]} {axes.get_xlabel()}={columns[x]}"]["strong"].house_edge
        assert float(text.get_text().rstrip("?")) == pytest.approx(100 * edge.value, abs=0.5)
        if edge.sign:
            depths[abs(edge.value)] = colours[y, x, 3]
    assert np.all(np.diff([depths[size] for size in sorted(depths)]) > 0)
    assert results.chart("6-prices").axes


def test_csv_holds_every_game_by_a_name_of_its_rules(ledger, report):
    runs = record(ledger, base="klondike", draw=[1, 3], passes=[1, 3])
    rows = list(csv.DictReader(io.StringIO(shown(report, "csv"))))
    edges = [r for r in rows if (r["section"], r["column"]) == ("Across the rules", "a")]
    assert [load_rules(row["row"]) for row in edges] == [run.rules for run in runs]
    assert sum(row["column"] == "Risk of ruin" for row in rows) == 4


def test_a_few_presets_keep_their_names_and_a_report_each(ledger, report):
    for name in ("canfield", "klondike", "casino"):
        ledger.runs.save(run_of({"a": hands(50)}, rules=Rules.preset(name)))
    first, differences, *_ = tables(shown(report, "markdown", "1-3", "--full"))
    assert [row[1] for row in first] == ["Rules", "canfield", "klondike", "casino"]
    assert dict(zip(differences[0], differences[2], strict=True))["piles"] == "7"
    assert "casino: What may happen to you" in report("1-3", "--full")
    assert Page(shown(report, "html", "1-3")).tags.count("details") == 4


def test_a_sweep_goes_beside_other_runs_in_every_format(ledger, report):
    record(ledger, draw=[1, 3], passes=[1, 2])
    ledger.runs.save(run_of({}, found=[3], upper=[52], winnable=True, rules=Rules(piles=5)))
    ledger.runs.save(run_of({"b": [7]}, rules=Rules(piles=6), paytable=Paytable(price_cents=900)))
    heading = tables(shown(report, "markdown", "2-6"))[0][0]
    assert heading[:5] == ["Run", "draw", "passes", "piles", "Price"]
    for form in Format:
        assert "nan" not in shown(report, form, "2-6").split()
    assert "This covers 3 of the 4 games of runs 1-4." in report("2-6")


def test_a_designers_questions_are_answered_for_each_game(ledger, report):
    record(ledger, ("a", "b"), draw=[1, 2, 3])
    asked = ("--target-edge", "5%", "--mix", "a=70%,b=30%", "--ruin", "5%")
    _, mix, prices, yours, houses = tables(shown(report, "markdown", *asked))
    assert prices[0] == houses[0] == ["Run", "draw", "b", "a", "the mix"]
    for row, entry in enumerate(json.loads(shown(report, "json", *asked))["runs"], start=1):
        a, both = entry["policies"][0], entry["mix"]
        for cell, figure in [
            (mix[row][3], 100 * both["house_edge"]["value"]),
            (prices[row][3], a["price_for_edge"]["value"]),
            (prices[row][4], both["price_for_edge"]["value"]),
            (yours[row][3], a["bankroll_for_ruin"]),
            (houses[row][3], a["house_bankroll_for_ruin"]),
            (houses[row][4], both["house_bankroll_for_ruin"]),
        ]:
            number = re.search(r"-?[\d,.]+", cell)[0].replace(",", "")
            assert float(number) == pytest.approx(figure, abs=0.5)


def test_a_caution_is_given_once(ledger, report, tmp_path):
    record(ledger, draw=[1, 2, 3, 4])
    (tmp_path / "falls.toml").write_text("pays = { 5 = 60, 9 = 10 }", encoding="utf-8")
    assert report("--paytable", "falls.toml").count("More cards can pay less") == 1


def test_names_stay_text(ledger, report):
    for place, value in enumerate(AWKWARD):
        part = Sweep(
            place=place,
            games=len(AWKWARD),
            base="canfield",
            options={},
            params={"<i>": value},
            players=("<b>",),
        )
        ledger.runs.save(run_of({f"<b>:{place}": hands(9)}, sweep=part))
    page = Page(shown(report, "html"))
    rendered = Page(MarkdownIt().enable("table").render(shown(report, "markdown")))
    terminal = report()
    for value in AWKWARD:
        assert {("td", value), ("text", f"<i>={value}")} <= page.texts
        assert ("td", value) in rendered.texts
        assert value in terminal
    assert not {"script", "em", "b", "i"} & {*page.tags, *rendered.tags}
    cells = [cell for row in csv.reader(io.StringIO(shown(report, "csv"))) for cell in row]
    assert not any(cell.startswith("=") for cell in cells)


def test_the_slow_parts_tell_their_progress(ledger):
    record(ledger, ("a", "b"), draw=[1, 2, 3])
    told = []

    @contextmanager
    def watcher(label, unit):
        yield lambda done, total: told.append((label, done, total))

    with reporting_progress(watcher):
        casino.Books().result().report().write("page.html")
        assert [done for label, done, _ in told if label == "Reporting"] == [0, 1, 2]
        assert "Risk figures" not in {label for label, *_ in told}  # one bar at a time
        casino.Books().result(1).report().write("one.html")
    assert {("Risk figures", 1, 2), ("Drawing", 3, 4)} <= set(told)
    assert Path("page.html").exists()


def test_lines_that_coincide_all_show(ledger):
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.colors import to_rgb

    ledger.runs.save(run_of(dict.fromkeys("abc", hands(3000))))
    figure = casino.Books().result().chart("prices")
    lines = figure.axes[0].lines[:2]
    figure.axes[0].get_legend().remove()
    figure.set_dpi(200)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())[..., :3] / 255
    seen = [(np.abs(pixels - to_rgb(line.get_color())).max(axis=2) < 0.02).sum() for line in lines]
    assert min(seen) > max(seen) / 5

import csv
import io
import json
import re
import shlex
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from markdown_it import MarkdownIt

from casino import Rules
from casino.cli.app import run
from casino.support.outputs import Format
from tests.synthetic_runs import hands, run_of

AWKWARD = ["<script>", "=1+1", "[red]", "a|b", "$52 $5", "_*a*`b`"]


class Page(HTMLParser):
    """The tags of a page, and the text in each of its cells and chart labels."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], set()
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.add((self.tags[-1] if self.tags else "", data.strip()))


def shown(report, form, *words):
    return report(*words, "--format", form, "--out", "-")


@pytest.fixture
def recorded(ledger):
    cards = hands(3000)
    policies = {"greedy": cards, "random": hands(3000, seed=1, clear=0, typical=4)}
    return ledger.runs.save(run_of(policies, found=np.minimum(52, 3 * cards)))


def test_only_the_full_report_has_every_part(recorded, report, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    brief, text = report(), report("--full")
    assert all(len(line) <= 80 for line in text.splitlines() if not line.startswith("casino "))
    assert text.splitlines()[2].startswith("On canfield at $50, greedy wins $")
    assert text.startswith(brief.partition("--full adds")[0])
    markdown, whole = shown(report, "markdown"), shown(report, "markdown", "--full")
    for part in ("Volatility", "Share of return", "500 for a clear", "Risk of ruin"):
        assert (part in text, part in whole) == (True, True)
        assert part not in brief + markdown
    for form in ("csv", "json"):
        assert shown(report, form) == shown(report, form, "--full")
    assert not Path("reports").exists()


@pytest.mark.parametrize(
    "words",
    [
        "",
        "casino",
        "canfield",
        "klondike --clear-pays 500",
        "casino --target-edge 4% --mix greedy=70%,random=30% --ruin 5%",
    ],
)
def test_a_report_fits_one_screen(words, report, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    text = report("--study", *words.split())
    assert len(text.splitlines()) <= 46
    assert max(map(len, text.splitlines())) <= 80
    assert text.count("\n──") == 1
    assert "ceiling" not in text
    for answer in ("charge $49.05", "the house edge is 23.36%", "expert needs $705"):
        assert (answer in " ".join(text.split())) == ("--ruin" in words)


def test_the_page_opens_on_one_chart_with_the_limit_and_folds_the_rest(report):
    html = shown(report, "html", "--study", "casino")
    opening = Page(html.partition("<details")[0])
    assert (opening.tags.count("svg"), opening.tags.count("table")) == (1, 1)
    for label in ("expert", "random", "limit for fair play", "seeing every card", "break-even"):
        assert ("text", label) in opening.texts
    assert ("dd", "$49.75") in opening.texts
    assert "Volatility index" in html
    assert " open>" not in html
    assert shown(report, "html", "--study", "casino", "--full").replace(" open>", ">") == html


def test_csv_has_each_figure_once_under_its_released_name(report):
    rows = list(csv.reader(io.StringIO(shown(report, "csv", "--study", "casino"))))
    keys = [tuple(row[1:4]) for row in rows if row[1]]
    assert len(keys) == len(set(keys))
    assert set(keys) >= {
        ("Worth of a hand", "ceiling (sees every card)", "Expected value"),
        ("The best player and the ceilings", "fair ceiling", "Fair price"),
        ("Ranking", "expert", "Rank"),
        ("Each against the next", "expert - counter", "Verdict"),
        ("Every pair", "expert - random", "Difference a hand"),
        ("Payout table of ceiling (sees every card)", "52", "Hits"),
        ("Expected value by paytable", "$52", "fair ceiling"),
        ("House edge by price", "$70", "random"),
        ("The top prize", "greedy", "Times won"),
    }


def test_repricing_needs_no_play(recorded, report):
    before, after = (
        json.loads(shown(report, "json", *words))["policies"][0]
        for words in ([], ["--price", "$52", "--clear-pays", "500", "--confidence", "99%"])
    )
    gain = 240 * before["clear_rate"]["value"] - 2
    assert after["ev"]["value"] == pytest.approx(before["ev"]["value"] + gain)
    assert after["mean_cards"]["low"] < before["mean_cards"]["low"]


def test_files_go_to_reports_and_are_the_same_every_time(recorded, report):
    def written():
        for form in ("html", "markdown", "csv", "json"):
            report("--format", form, "--full")
        return {path.name: path.read_bytes() for path in Path("reports").iterdir()}

    files = written()
    assert files == written()
    linked = re.findall(r"\]\((.*\.svg)\)", files["run-1.md"].decode())
    assert len(linked) == 4
    assert set(files) == {"run-1.html", "run-1.md", "run-1.csv", "run-1.json", *linked}
    html = files["run-1.html"].decode()
    assert Page(html).tags.count("svg") == 4
    assert not re.search(r'https?:|src=|href="[^#]|@import', html)


@pytest.mark.parametrize("numbers", ["1 2 3", "1 3", "3 2 1"])
def test_a_file_is_named_for_each_run_as_it_was_given(ledger, report, numbers):
    for first, rules in enumerate([Rules(), Rules(draw=1), Rules()]):
        ledger.runs.save(run_of({"greedy": hands(50)}, first=100 * first, rules=rules))
    report(*numbers.split(), "--format", "json")
    assert [path.stem for path in Path("reports").iterdir()] == [f"run {numbers}".replace(" ", "-")]


def test_the_csv_holds_the_figures_of_the_json(recorded, report):
    report("--out", "deep/er.CSV")
    rows = csv.DictReader(io.StringIO(Path("deep/er.CSV").read_text(encoding="utf-8")))
    row = next(r for r in rows if (r["row"], r["column"]) == ("random", "Expected value"))
    ev = json.loads(report("--format", "json"))["policies"][1]["ev"]
    assert {end: float(row[end]) for end in ev} == ev


def test_names_stay_text_in_every_format(ledger, report):
    ledger.runs.save(run_of({name: hands(3, seed=n) for n, name in enumerate(AWKWARD)}))
    page = Page(shown(report, "html"))
    markdown = shown(report, "markdown")
    rendered = Page(MarkdownIt().enable("table").render(markdown))
    terminal = report()
    table = [cell for row in csv.reader(io.StringIO(shown(report, "csv"))) for cell in row]
    for name in AWKWARD:
        assert {("th", name), ("text", name)} <= page.texts
        assert ("td", name) in rendered.texts
        assert name in terminal
    assert not {"script", "em"} & {*page.tags, *rendered.tags}
    assert not re.search(
        r"(?<!\\)\$", re.sub(r"`[^`\n]*`|\n    .*", "", markdown.replace("\\`", ""))
    )
    assert "'=1+1" in table
    assert not any(cell.startswith("=") for cell in table)


@pytest.mark.parametrize(
    "run",
    [
        None,
        run_of({"a": [7]}),
        run_of({"a": [10] * 50, "b": [10] * 50}),
        run_of({"a": [0] * 5}, rules=Rules(decks=2)),
        run_of({}, found=[52, 52]),
        run_of({}, found=[3], upper=[52], winnable=True),
    ],
    ids=["empty", "one hand", "all pushes", "nothing home", "solver", "winnable"],
)
def test_thin_data_gives_a_sensible_report(run, ledger, report):
    if run:
        ledger.runs.save(run)
    for form in Format:
        text = shown(report, form)
        assert ("canfield" if run else "no runs yet") in text
        assert not re.search(
            r"\b(nan|inf|infinity|none)\b(?![;'\"])", text.replace(": none", ""), re.I
        )


def test_other_rules_get_a_grid(recorded, ledger, report):
    ledger.runs.save(run_of({"greedy": hands(3000, clear=0)}, rules=Rules.preset("casino")))
    text = shown(report, "markdown", "1", "2", "--price", "52")
    assert "beats the house on `canfield`; the house beats every policy tried on `casino`" in text
    assert re.search(r"\| 2 \| casino \| 1 \| 1 \| \d+\.\d% \(.*\) \| - \| - \|", text)


def test_the_command_in_the_report_repeats_the_run(report, capsys):
    words = "simulate --policy greedy --policy random --set passes=2 --hands 50 --price 52.50"
    assert run(shlex.split(words)) == 0
    capsys.readouterr()
    first = json.loads(shown(report, "json"))
    assert run(shlex.split(first["sources"][0]["command"])[1:]) == 0
    capsys.readouterr()
    again = json.loads(shown(report, "json"))
    assert (again["run"], again["policies"]) == (2, first["policies"])
    assert json.loads(shown(report, "json", "1", "2"))["hands"] == 50


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("9", "there is no run 9"),
        ("--out x.pdf", "cannot tell the format"),
        ("--out ledger.sqlite --format csv", "is the ledger itself"),
        ("--out ledger.sqlite/x.csv", "cannot write"),
        ("--price -5", "--price"),
        ("--hands 1e9", "--hands"),
        ("--bankroll 49", "cannot pay for one hand"),
        ("--since 2025-01-01", "add --player"),
        ("--player ada --price 52", "--price is for a report on runs"),
        ("--player ada --since 3/4/2025", "YYYY-MM-DD"),
        ("--player ada --since 2025-02-01 --until 2025-01-01", "swap them"),
        ("--player ada", "no player named 'ada'"),
    ],
)
def test_bad_input_gets_one_line(words, said, ledger, report):
    ledger.runs.save(run_of({"a": [7]}))
    (line,) = report(*words.split(), status=2).splitlines()
    assert said in line

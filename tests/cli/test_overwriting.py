"""No command or library call overwrites a file that it reads."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import casino
from casino import InputError
from casino.cli.app import run
from casino.support.outputs import check_outputs

SIMULATE = "simulate --policy greedy --hands 1"
FILES = {
    "pays.csv": "cards,pays\n10,50\n",
    "rules.txt": "draw = 1\n",
    "packs.txt": " ".join(rank + suit for rank in "A23456789TJQK" for suit in "CDHS"),
    "weights.csv": "1,2\n",
    "helper.py": "",
    "mine.py": "import helper\nopen('wei' + 'ghts' + '.csv').close()\ndef choose(view): pass\n",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def linked(link):
    return lambda name: link(name, "other.csv") or "other.csv"


SPELLINGS = {
    "plain": str,
    "absolute": os.path.abspath,
    "through a new folder": "new/../{}".format,
    "symbolic link": linked(os.symlink),
    "hard link": linked(os.link),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("report --study casino --paytable pays.csv --format csv --out", "pays.csv"),
        (f"{SIMULATE} --paytable pays.csv --per-hand", "pays.csv"),
        (f"{SIMULATE} --rules rules.txt --per-hand", "rules.txt"),
        (f"{SIMULATE} --packs packs.txt --per-hand", "packs.txt"),
        *(("simulate --policy mine.py --per-hand", name) for name in list(FILES)[-3:]),
        (f"{SIMULATE} --per-hand", "ledger.sqlite"),
        ("report --format csv --out", "ledger.sqlite"),
        ("ledger export --format csv --out", "ledger.sqlite"),
    ],
)
def test_an_input_is_never_an_output(capsys, command, name, spelling):
    if name == "ledger.sqlite":
        casino.Books().deposit(5)
    out = SPELLINGS[spelling](name)
    before = contents()
    assert run([*command.split(), out]) == 2
    assert "would overwrite it" in capsys.readouterr().err
    assert contents() == before


@pytest.mark.parametrize("suffix", ["", "-wal", "-shm", "-journal"])
@pytest.mark.parametrize("command", [f"{SIMULATE} --per-hand", "ledger export --format csv --out"])
def test_a_ledger_that_is_not_there_yet_keeps_its_names(capsys, command, suffix):
    before = contents()
    assert run([*command.split(), f"new.db{suffix}", "--ledger", "new.db"]) == 2
    assert "the ledger itself" in capsys.readouterr().err
    assert contents() == before


def test_a_name_that_the_report_chooses_is_checked_too(capsys):
    args = ["report", "--study", "casino", "--format", "csv", "--paytable"]
    assert run([*args, "pays.csv"]) == run([*args, "pays.csv"]) == 0  # its own output may go
    (written,) = Path("reports").iterdir()
    written.write_text(FILES["pays.csv"], encoding="utf-8")
    assert run([*args, str(written)]) == 2
    assert written.read_text(encoding="utf-8") == FILES["pays.csv"]


def test_the_library_keeps_its_inputs_and_their_charts_names():
    report = casino.study("casino").reprice("pays.csv").report()
    Path(f"page-{next(iter(report.charts()))}.svg").symlink_to("pays.csv")
    before = contents()
    for write in (
        lambda: report.write("pays.csv"),
        lambda: report.write("page.md"),
        lambda: casino.simulate("greedy", hands=1, paytable="pays.csv", per_hand="pays.csv"),
    ):
        with pytest.raises(InputError, match="is the paytable"):
            write()
    assert contents() == before


def test_two_outputs_cannot_share_a_file():
    with pytest.raises(InputError, match=r"also written as a\.md"):
        check_outputs("--out", "a.md", "./a.md")
    with Path("out.csv").open("wb") as stdout:
        command = [sys.executable, "-m", "casino", *SIMULATE.split(), "--per-hand", "out.csv"]
        done = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, encoding="utf-8")
    assert (done.returncode, "where standard output goes" in done.stderr) == (2, True)

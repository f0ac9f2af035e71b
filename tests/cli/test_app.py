import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from casino import __version__
from casino.cli import output
from casino.cli.app import run
from casino.inputs.numbers import parse_confidence
from casino.jit import compile_notice

ROOT = Path(__file__).parents[2]


def python(*args, stdout=subprocess.PIPE, **environment):
    return subprocess.run(
        [sys.executable, *args],
        cwd=ROOT,
        env=os.environ | environment,
        stdout=stdout,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


def test_version(capsys):
    assert run(["--version"]) == 0
    assert capsys.readouterr().out == f"canfield-casino {__version__}\n"


def test_no_command_shows_the_help(capsys):
    assert run([]) == 0
    assert "simulate" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("args", "fix"),
    [
        ("simulat", "simulate"),
        ("simulate --hand 5", "--hands"),
        ("simulate --hands", "--help"),
        ("solve 7", "casino solve --help"),
        ("report --format md", "'--format': 'md' is not one of 'table', 'html', 'markdown'"),
    ],
)
def test_bad_usage_gets_one_line(capsys, args, fix):
    assert run(args.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert fix in err


def test_help_loads_no_heavy_library():
    result = python("-X", "importtime", "-m", "casino", "--help")
    loaded = {line.split("|")[-1].strip() for line in result.stderr.splitlines()}
    heavy = "numpy numba scipy sqlalchemy alembic textual matplotlib jinja2 dask distributed"
    assert "typer" in loaded
    assert loaded.isdisjoint(heavy.split())


@pytest.mark.skipif(sys.platform == "win32", reason="a closed pipe is another error there")
@pytest.mark.parametrize("args", ["--version", "--help", "rules --json"])
def test_a_closed_pipe_is_quiet(args):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        result = python("-m", "casino", *args.split(), stdout=pipe)
    assert (result.returncode, result.stderr) == (1, "")


@pytest.mark.parametrize(
    ("encoding", "expected"), [("ascii", rb"+/-5 7H \u674e"), ("cp1252", b"\xb15 7H \\u674e")]
)
def test_a_narrow_stream_gets_the_nearest_it_can_hold(monkeypatch, encoding, expected):
    stream = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(sys, "stdout", stream)
    output.tolerate_narrow_encodings()
    print("±5 7♥ 李", end="", flush=True)
    assert stream.buffer.getvalue() == expected


@pytest.mark.parametrize("encoding", ["cp1252", "ascii", "utf-16"])
@pytest.mark.parametrize(
    "args",
    [
        *(f"report --study casino --out - --format {form}" for form in ("html", "markdown", "csv")),
        "ledger export",
        "ledger export --json",
        "ledger balance --json",
        "solve --rules casino --deal 1 --budget 100 --json",
    ],
)
def test_data_is_utf8_in_any_locale(monkeypatch, args, encoding):
    def printed(encoding):
        monkeypatch.setattr(sys, "stdout", stream := io.TextIOWrapper(io.BytesIO(), encoding))
        assert (run(args.split()), stream.encoding) == (0, encoding)
        return stream.buffer.getvalue().decode("utf-8")

    monkeypatch.setattr("casino.report.write_report.render", lambda *_: "Zoë 李 ±")
    run(["ledger", "deposit", "5", "--player", "Zoë 李"])
    text = printed(encoding)
    if "--json" in args:
        assert json.loads(text)
    else:
        assert "Zoë 李" in text


@pytest.mark.parametrize("command", ["", "simulate", "report", "ledger deposit", "policies new"])
def test_help_shows_no_python_types(capsys, command):
    assert run([*command.split(), "--help"]) == 0
    assert re.findall(r"--help|<(?:bool|str|list)", capsys.readouterr().out) == ["--help"]


def test_compiling_is_announced_once_on_standard_error(capsys):
    run(["--version"])
    compile_notice.announce()
    compile_notice.announce()
    assert capsys.readouterr().err == "Compiling (first start only)...\n"


@pytest.mark.parametrize(
    ("typed", "offered"), [("--rules kl", ["klondike", "klondike-1911"]), ("--paytable b", ["bsd"])]
)
def test_the_shell_completes_presets_and_wagers(typed, offered):
    words = {"COMP_WORDS": f"casino simulate {typed}", "COMP_CWORD": "3"}
    result = python("-m", "casino", _CASINO_COMPLETE="complete_bash", **words)
    assert result.stdout.split() == offered


@pytest.mark.parametrize("text", ["0.999", "99.9%", "99.9", " 99.9 % "])
def test_a_confidence_level_reads_as_people_write_it(text):
    assert parse_confidence(text) == 0.999


def test_a_file_that_a_policy_leaves_open_is_written_before_the_command_ends(tmp_path):
    source = "import builtins\nbuiltins.log = open('log', 'w')\nlog.write('kept')\n"
    (tmp_path / "mine.py").write_text(f"{source}def choose(view):\n    return None\n")
    command = [sys.executable, "-m", "casino", "policies", "watch", "mine.py"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "log").read_text() == "kept"

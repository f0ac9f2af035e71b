"""While the coach is being compiled elsewhere."""

import os
import select
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

import pytest

from casino import Bot
from casino.api import precompile
from tests.play.screen_driver import in_event_loop, window_on


@pytest.fixture
def compiled(monkeypatch):
    """The coach is being compiled until this is set."""
    event = threading.Event()
    monkeypatch.setattr(precompile, "_started", [event])
    yield event
    event.set()


@in_event_loop
async def test_a_quick_hint_comes_first_and_the_two_count_as_one(sit, compiled):
    session = sit(7)
    async with window_on(session) as window:
        await window.press("h")
        await window.until("Compiling the coach (first start only):")
        assert "Quick hint, by rule of thumb" in window.text
        assert session.record.hints == ((0, str(Bot("greedy").choose(session.view))),)
        compiled.set()
        await window.until("Hint: ")
    assert len(session.record.hints) == 1


@in_event_loop
async def test_play_goes_on_meanwhile_and_its_messages_stay(sit, compiled):
    async with window_on(sit(7)) as window:
        await window.press("h", "d")
        await window.pilot.pause(0.6)
        assert "Turned" in window.text


def test_in_line_mode_a_second_hint_waits_for_the_coach(play, compiled, monkeypatch):
    monkeypatch.setattr("casino.play.line_mode.wait_for_precompile", compiled.set)
    printed = play("--deal", "7", lines=["hint", "hint"])
    assert printed.index("Quick hint") < printed.index("type hint again") < printed.index("Hint: ")


@pytest.mark.parametrize("name", ["done", "no-such-folder/done"])
def test_a_task_ends_quietly_whether_it_succeeds_or_fails(tmp_path, name):
    with precompile.precompiling(partial(Path.touch, tmp_path / name)):
        precompile.wait_for_precompile()
        assert not precompile.is_precompiling()
    assert (tmp_path / name).exists() == (name == "done")


def test_an_endless_task_ends_with_its_block():
    with precompile.precompiling(partial(time.sleep, 600)):
        assert precompile.is_precompiling()
    assert not precompile.is_precompiling()


def test_a_later_task_runs_after_the_wait_has_ended(tmp_path):
    first, pipe = tmp_path / "first", tmp_path / "pipe"
    os.mkfifo(pipe)  # writing to it blocks until it is read
    with precompile.precompiling(
        partial(Path.touch, first), partial(Path.write_text, pipe, "late")
    ):
        precompile.wait_for_precompile()
        assert first.exists()
        assert pipe.read_text() == "late"


def test_nothing_starts_where_the_cache_cannot_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("CASINO_CACHE", str(tmp_path / "file" / "cache"))
    with precompile.precompiling_coach():
        assert not precompile.is_precompiling()


def test_a_script_on_its_first_start_gets_a_helper_and_never_a_quick_hint(monkeypatch, play):
    started = []

    def run(**tasks):
        started.append(tasks)
        return real(**dict.fromkeys(tasks, partial(time.sleep, 600)))

    real = precompile.precompiling
    monkeypatch.setattr(precompile, "precompiling", run)
    monkeypatch.setattr(precompile, "usable_cores", lambda: 2)
    for is_cached in (False, True):
        monkeypatch.setattr(precompile, "is_cached", lambda module, known=is_cached: known)
        printed = play("--deal", "7", lines=["hint"])
        assert ("Quick hint" in printed, "Hint: " in printed, len(started)) == (False, True, 1)


@pytest.mark.slow
def test_from_an_empty_cache_the_wait_shows_progress_and_quitting_leaves_nothing_running(tmp_path):
    psutil = pytest.importorskip("psutil")
    pytest.importorskip("termios")
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "casino", "play", "--plain", "--rules", "casino"]
    env, seen = os.environ | {"CASINO_CACHE": str(tmp_path / "cache"), "TERM": "xterm"}, b""
    with subprocess.Popen(command, env=env, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.write(ours, b"hint\n")
        while b"Quick hint" not in seen:
            assert select.select([ours], [], [], 120)[0]
            seen += os.read(ours, 65536)
        helpers = psutil.Process(process.pid).children()
        os.write(ours, b"quit\n")
    assert b"functions so far" in seen
    assert (process.returncode, len(helpers)) == (0, 2)
    assert not any(helper.is_running() for helper in helpers)
    assert not list(tmp_path.rglob("*.done"))
    os.close(ours)
    os.close(theirs)

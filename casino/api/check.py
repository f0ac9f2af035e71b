"""Check a policy against the contract, in a process that can be ended if it hangs."""

import math
import os
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any, NamedTuple

from numba.core import event

from casino.api import arguments, defaults
from casino.api.progress_bar import showing_progress
from casino.api.result_base import Json, Record
from casino.game.deal_numbers import first_deal
from casino.game.rules import PRESETS, Rules
from casino.inputs.numbers import Number, parse_count
from casino.inputs.rules import RulesLike
from casino.policy.contract import CHECKS, CheckOutcome, check_outcomes, check_policy
from casino.policy.loading import Policy, PolicyLike, load_policy
from casino.report import policy_tables
from casino.simulation.worker_process import Send, WorkerDiedError, WorkerProcess
from casino.support.errors import InputError
from casino.support.phrases import counted
from casino.support.progress import progress_task

#: Importing a large library can take much longer than any move.
_LOADING_LIMITS = 3


@dataclass(repr=False)
class CheckResult(Record):
    policy: str
    rules: list[str]
    hands: int
    passed: bool
    #: Each one's `check`, `result` and `detail`.
    checks: list[Json]
    _rows = "checks"


def check(
    policy: PolicyLike,
    rules: RulesLike | Iterable[RulesLike] | None = None,
    *,
    hands: Number = defaults.CHECKED_HANDS,
    seed: Number = 0,
    move_limit: Number = defaults.MOVE_LIMIT,
    progress: bool = False,
) -> CheckResult:
    """Whether a policy plays legally, ends its hands, repeats itself and does not peek.

    It plays `hands` of each of the rules, by default every preset, and a fifth of them again at a
    wager with fees. A move may take `move_limit` seconds, not counting any compiling.
    """
    games = arguments.read_games(PRESETS if rules is None else rules)
    first = first_deal(arguments.read_seed(seed))
    deals = range(first, first + parse_count(hands, "--hands", 1, defaults.MOST_CHECKED_HANDS))
    limit = parse_count(move_limit, "--move-limit", 1, defaults.LONGEST_MOVE_LIMIT)
    # A file is loaded in the worker, since even that may hang.
    sent = os.fspath(policy) if isinstance(policy, str | os.PathLike) else load_policy(policy)
    with (
        closing(WorkerProcess()) as process,
        showing_progress(progress),
        progress_task("Checking", "games") as show,
    ):
        watchdog = _Watchdog(process, limit, lambda done: show(done, len(games)))
        found = watchdog.run(partial(_check_in_worker, sent, games, deals))
    return CheckResult(
        policy_tables.checks(watchdog.heartbeat.policy, games, len(deals), found),
        policy=watchdog.heartbeat.policy,
        rules=[game.name for game in games],
        hands=len(deals),
        passed=all(outcome.result == "passed" for outcome in found),
        checks=list(map(asdict, found)),
    )


class _Heartbeat(NamedTuple):
    """A message that says what the checking process is about to do."""

    #: How many times the move limit it may take.
    allowance: float = math.inf
    where: str = ""
    games_done: int = 0
    policy: str = ""
    compiled: bool = False


class _Watchdog:
    """Runs the check in a worker process, and kills that when a heartbeat is overdue."""

    def __init__(self, process: WorkerProcess, limit: int, show: Send) -> None:
        self._process, self._limit, self._show = process, limit, show
        self._due, self._overdue, self.heartbeat = math.inf, False, _Heartbeat()

    def run(self, work: Any) -> list[CheckOutcome]:
        done = threading.Event()
        threading.Thread(target=self._wait, args=(done,), daemon=True).start()
        try:
            return list(self._process.call(work, self._on_heartbeat))
        except WorkerDiedError as error:
            return self._failure(error)
        finally:
            done.set()

    def _on_heartbeat(self, heartbeat: _Heartbeat) -> None:
        self.heartbeat, self._due = heartbeat, time.monotonic() + heartbeat.allowance * self._limit
        self._show(heartbeat.games_done)

    def _wait(self, done: threading.Event) -> None:
        while not (self._overdue or done.wait(0.1)):
            self._overdue = time.monotonic() > self._due
        if self._overdue:
            self._process.kill()

    def _failure(self, error: WorkerDiedError) -> list[CheckOutcome]:
        check, what = "legal", f"its process died ({error}); look for an exit or a crash"
        if self._overdue:
            seconds = counted(round(self.heartbeat.allowance * self._limit), "second")
            check = "ends"
            what = (
                f"it did not answer within the limit of {seconds}; look for a loop that never "
                "ends, or raise --move-limit"
            )
        if not self.heartbeat.policy:
            raise InputError(f"the policy does not load: {what}")
        faults = {check: f"{self.heartbeat.where}, {what}"}
        return check_outcomes(self.heartbeat.compiled, faults, dict.fromkeys(CHECKS, check))


class _HeartbeatSender(event.Listener):  # type: ignore[misc]
    """Sends heartbeats from the worker. While Numba compiles, there is no deadline."""

    def __init__(self, send: Send) -> None:
        self._send, self._heartbeat, self._compiling = send, _Heartbeat(), 0

    def update(self, **changes: Any) -> None:
        self._heartbeat = self._heartbeat._replace(**changes)
        self._send(
            self._heartbeat._replace(allowance=math.inf) if self._compiling else self._heartbeat
        )

    def on_start(self, _: object) -> None:
        self._compiling += 1
        self.update()

    def on_end(self, _: object) -> None:
        self._compiling -= 1
        self.update()


def _check_in_worker(
    sent: Policy | str, games: list[Rules], deals: range, send: Send
) -> list[CheckOutcome]:
    sender = _HeartbeatSender(send)

    def counting() -> Iterator[Rules]:
        for done, game in enumerate(games):
            sender.update(games_done=done)
            yield game

    with event.install_listener("numba:compile", sender):
        sender.update(allowance=_LOADING_LIMITS)
        policy = load_policy(sent)
        sender.update(policy=policy.name, compiled=policy.compiled)
        return check_policy(
            policy, counting(), deals, lambda where, n: sender.update(where=where, allowance=n)
        )

"""The run loop, which saves a run, shows its progress and stops it, losing nothing to Ctrl-C."""

import os
import shlex
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from casino.api.progress_bar import log_note, showing_progress
from casino.simulation.job import Batch
from casino.simulation.run import RunSaver, Simulation
from casino.simulation.worker_pool import WorkerPool
from casino.stats.runs import Run
from casino.stats.stopping import hands_needed, precise_enough
from casino.support.errors import PolicyError
from casino.support.phrases import format_ranges
from casino.support.progress import Update, progress_task

if TYPE_CHECKING:
    from casino.ledger import Ledger

#: A ledger's file, True for the user's own, None to record nothing, or any other place for runs.
LedgerLike = str | os.PathLike[str] | bool | RunSaver | None
EachBatch = Callable[[Batch], object]

_CHECKPOINT_SECONDS = 1.0
#: A second Ctrl-C this long after the first interrupts at once, whatever is in the way.
_FORCE_SECONDS = 1.0


def ledger_path(ledger: Any) -> Path | None:
    """Return the ledger's file, or None for the user's own."""
    return None if isinstance(ledger, bool | None) else Path(ledger)


def protect_ledger_file(ledger: LedgerLike) -> None:
    """Forbid outputs to overwrite the ledger, before it is opened."""
    if ledger is True or isinstance(ledger, str | os.PathLike):
        from casino.ledger.ledger_file import locate

        locate(ledger_path(ledger))


@dataclass(frozen=True, kw_only=True)
class RunContext:
    """Where runs are played and saved. None of it changes a result."""

    jobs: int | None = None
    scheduler: str | None = None
    progress: bool = False
    saver: RunSaver | None = None
    #: The ledger that `saver` writes to, if it is one.
    ledger: "Ledger | None" = None

    def play(self, simulations: Sequence[Simulation], each_batch: EachBatch | None = None) -> None:
        """Play the runs in turn, on one worker pool and under one progress bar.

        `each_batch` is given every hand, in deal order. If the runs are cut short, the exception
        gets a note on how to resume them.
        """
        runs = [simulation.run for simulation in simulations]
        saver = self.saver
        if self.ledger and len(runs) > 1 and runs[0].id is None:
            saver = _SweepSaver(self.ledger, runs, self._announce)
        left = max(run.deals.count - run.hands for run in runs)
        label = runs[0].rules.name if len(runs) == 1 else f"{len(runs):,} games"
        done, games_left = 0, len(runs)

        def show(hands: int, expected: int) -> None:
            """The games to come are taken to be as long as this one."""
            update(done + hands, done + games_left * max(hands, expected))

        try:
            with (
                closing(WorkerPool(self.jobs, self.scheduler, left)) as pool,
                showing_progress(self.progress),
                progress_task(label, "hands") as update,
            ):
                for simulation in simulations:
                    _play_run(simulation, pool, saver, each_batch, show)
                    done, games_left = done + simulation.hands, games_left - 1
        except (PolicyError, BrokenPipeError):
            raise
        except BaseException as error:
            recorded = saver.runs if isinstance(saver, _SweepSaver) else runs
            if note := self._saved_note(simulations, recorded, error):
                error.add_note(note)
            raise
        _note_missed_precision([simulation.run for simulation in simulations])

    def _announce(self, runs: Sequence[Run]) -> None:
        """Say in advance how to resume several runs, since a kill leaves no time to."""
        if self.progress:
            how = self._resume_command(runs)
            log_note(f"If runs {_run_numbers(runs)} are stopped, finish them with: {how}")

    def _resume_command(self, runs: Sequence[Run]) -> str:
        numbers = _run_numbers(runs)
        if not all(run.has_command for run in runs):
            which = numbers if len(runs) == 1 else repr(numbers)
            return f"casino.resume({which}, ...), given the same policies and deals"
        words = ["casino", runs[0].command, "--resume", numbers]
        if self.ledger and not self.ledger.is_default:
            words += ["--ledger", str(self.ledger.path)]
        return shlex.join(words)

    def _saved_note(
        self, simulations: Sequence[Simulation], recorded: Sequence[Run], error: BaseException
    ) -> str:
        """Say what was saved of runs that `error` cut short, and how to finish them."""
        lead = "Interrupted. " if isinstance(error, KeyboardInterrupt) else ""
        runs = [simulation.run for simulation in simulations]
        if len(runs) == 1:
            recorded = runs
        if recorded[0].id is None:
            what = runs[0].rules.name if len(runs) == 1 else f"the {len(runs):,} games"
            return lead and f"{lead}Nothing was recorded for {what}."
        if all(run.complete for run in runs) or any(s.recorded != s.hands for s in simulations):
            return ""
        how = self._resume_command(recorded)
        if len(runs) == 1:
            saved = f"Run {runs[0].id} is saved up to hand {runs[0].hands:,}"
            return f"{lead}{saved}; finish it with: {how}"
        finished = sum(run.complete for run in runs)
        saved = f"Runs {_run_numbers(recorded)} are saved, {finished:,} of {len(runs):,} complete"
        return f"{lead}{saved}; finish them with: {how}"


def _play_run(
    simulation: Simulation,
    pool: WorkerPool,
    saver: RunSaver | None,
    each_batch: EachBatch | None,
    show: Update,
) -> None:
    """The run loop: count each batch, stop at the precision, show progress and save.

    Ctrl-C saves the finished hands, and then raises as usual.
    """
    batches = simulation.batches(pool, detailed=each_batch is not None)
    expected = _hands_expected(simulation.run_without_joints)
    save_at = time.monotonic() + _CHECKPOINT_SECONDS
    with _deferred_interrupt() as is_interrupted:
        while not (simulation.is_complete or is_interrupted()):
            try:
                if batch := next(batches):
                    if each_batch:  # first, so that no hand is saved which it has not had
                        each_batch(batch)
                    simulation.count(batch)
                    if simulation.may_stop_here:
                        so_far = simulation.run_without_joints
                        expected = _hands_expected(so_far)
                        if precise_enough(so_far):
                            simulation.finish()
            except PolicyError:
                raise  # mending the policy changes its identity, so nobody could resume this
            except BaseException:
                simulation.save(saver)
                raise
            show(simulation.hands, expected)
            if time.monotonic() >= save_at:
                simulation.save(saver)
                save_at = time.monotonic() + _CHECKPOINT_SECONDS
        simulation.save(saver)


def _hands_expected(run: Run) -> int:
    return min(hands_needed(run), run.deals.count) if run.precision_cents else run.deals.count


@contextmanager
def _deferred_interrupt() -> Iterator[Callable[[], bool]]:
    """Hold Ctrl-C back until the block ends, and yield a function that says if it was pressed."""
    pressed: list[float] = []

    def remember(*_: object) -> None:
        pressed.append(time.monotonic())
        if pressed[-1] - pressed[0] > _FORCE_SECONDS:
            raise KeyboardInterrupt

    ours = (
        threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    )
    if ours:
        signal.signal(signal.SIGINT, remember)
    try:
        yield lambda: bool(pressed)
    finally:
        if ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)
    if pressed:
        raise KeyboardInterrupt


class _SweepSaver:
    """Records every game of a sweep when the first is saved, so that all can be resumed."""

    def __init__(
        self, ledger: "Ledger", runs: Sequence[Run], announce: Callable[[Sequence[Run]], object]
    ) -> None:
        self.runs, self._saver, self._announce = runs, ledger.runs, announce

    def save(self, run: Run) -> Run:
        assert run.sweep
        if self.runs[0].id is None:
            self.runs = self._saver.save_all([run, *self.runs[1:]])
            self._announce(self.runs)
            return self.runs[0]
        run = replace(run, id=self.runs[run.sweep.place].id)
        self.checkpoint(run, 0)
        return run

    def checkpoint(self, run: Run, hands_before: int) -> None:
        self._saver.checkpoint(run, hands_before)


@contextmanager
def open_run_context(ledger: LedgerLike, **options: Any) -> Iterator[RunContext]:
    """Open the ledger, if runs are to be saved in one, and yield a context that saves there."""
    if ledger is True or isinstance(ledger, str | os.PathLike):
        from casino.ledger import open_ledger

        with open_ledger(ledger_path(ledger), write=True) as books:
            yield RunContext(saver=books.runs, ledger=books, **options)
    else:
        yield RunContext(saver=ledger or None, **options)


@contextmanager
def attach_partial_result(result: Callable[[], object], *faults: type[Exception]) -> Iterator[None]:
    """Give Ctrl-C's exception, or one of `faults`, the finished hands as its `result`."""
    kinds: tuple[type[BaseException], ...] = (KeyboardInterrupt, *faults)
    try:
        yield
    except kinds as error:
        vars(error)["result"] = result()
        raise


def _run_numbers(runs: Sequence[Run]) -> str:
    return format_ranges(run.id for run in runs)


def _note_missed_precision(runs: Sequence[Run]) -> None:
    if short := [run for run in runs if run.precision_cents and not precise_enough(run)]:
        worst = max(short, key=hands_needed)
        where = f" in {len(short):,} of {len(runs):,} games" if len(runs) > 1 else ""
        log_note(
            f"The {worst.hands:,} hands ran out before the precision was reached{where}; "
            f"it would take about {hands_needed(worst):,}."
        )

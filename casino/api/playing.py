"""Play runs for a caller: recorded, with a progress bar, and with nothing lost to Ctrl-C."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from casino.api.progress import progress_bar, remark
from casino.errors import PolicyError
from casino.runs import Run
from casino.simulation import Batch, Simulation
from casino.simulation.run import Keeper
from casino.stats.stopping import hands_needed, precise_enough

#: A ledger's file, True for the user's own, None to record nothing, or any other place for runs.
LedgerLike = str | os.PathLike[str] | bool | Keeper | None


def ledger_path(ledger: Any) -> Path | None:
    """None stands for the user's own ledger."""
    return None if isinstance(ledger, bool | None) else Path(ledger)


@dataclass(frozen=True, kw_only=True)
class Venue:
    """Where and how runs are played. None of it changes a result."""

    jobs: int | None = None
    scheduler: str | None = None
    progress: bool = False
    keeper: Keeper | None = None
    #: The file of the ledger that `keeper` writes to, if it is one.
    ledger: Path | None = None

    def play(
        self, simulation: Simulation, each_batch: Callable[[Batch], object] | None = None
    ) -> None:
        """If the run is cut short, the exception gets a note on how to go on with it."""
        run = simulation.run
        total = run.deals.count

        def enough(so_far: Run) -> bool:
            nonlocal total
            total = min(hands_needed(so_far), run.deals.count)
            return precise_enough(so_far)

        try:
            with progress_bar(run.rules.name, "hands", self.progress) as show:
                run = simulation.play(
                    jobs=self.jobs,
                    scheduler=self.scheduler,
                    keep=self.keeper,
                    enough=enough if run.precision_cents else None,
                    each_batch=each_batch,
                    progress=lambda hands: show(hands, max(hands, total)),
                )
        except (PolicyError, BrokenPipeError):
            raise
        except BaseException as error:
            if kept := _what_is_kept(simulation, isinstance(error, KeyboardInterrupt)):
                error.add_note(kept)
            raise
        if run.precision_cents and not precise_enough(run):
            remark(
                f"The {run.hands:,} hands ran out before the precision was reached; "
                f"it would take about {hands_needed(run):,}."
            )


@contextmanager
def open_venue(ledger: LedgerLike, **options: Any) -> Iterator[Venue]:
    if ledger is True or isinstance(ledger, str | os.PathLike):
        from casino.ledger import open_ledger

        with open_ledger(ledger_path(ledger), write=True) as books:
            yield Venue(keeper=books.runs, ledger=books.path, **options)
    else:
        yield Venue(keeper=ledger or None, **options)


@contextmanager
def keeping(result: Callable[[], object], *faults: type[Exception]) -> Iterator[None]:
    """Give Ctrl-C's exception, or one of `faults`, the finished hands as its `result`."""
    kinds: tuple[type[BaseException], ...] = (KeyboardInterrupt, *faults)
    try:
        yield
    except kinds as error:
        vars(error)["result"] = result()
        raise


def _what_is_kept(simulation: Simulation, interrupted: bool) -> str:
    run, lead = simulation.run, "Interrupted. " if interrupted else ""
    if run.id is not None and not run.complete and simulation.recorded == run.hands:
        how = f"casino {run.command} --resume {run.id}"
        if not run.has_command:
            how = f"casino.resume({run.id}, ...), given the same policies and deals"
        return f"{lead}Run {run.id} is saved up to hand {run.hands:,}; finish it with: {how}"
    if interrupted and run.id is None:
        return f"{lead}Nothing was recorded for {run.rules.name}."
    return ""

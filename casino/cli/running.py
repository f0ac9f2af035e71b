"""What `simulate` and `solve` share: their options, and playing a run in front of the user."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from casino import limits
from casino.cli import output
from casino.deals import DEALS_PER_SEED, MAX_DEAL, MAX_SEED
from casino.errors import InputError, PolicyError
from casino.inputs import parse_count
from casino.runs import Run

if TYPE_CHECKING:
    from casino.ledger import Ledger
    from casino.simulation import Batch, Ceiling, Simulation
    from casino.simulation.sources import Source

MAX_JOBS = 1024
#: The options that leave a run's result alone, and so may differ when it is resumed.
_FREE_ON_RESUME = {"resume", "jobs", "scheduler", "ledger", "json", "per_hand"}

SeedOption = Annotated[
    str | None,
    typer.Option("--seed", metavar="S", help="Which deals. Without it one is drawn and shown."),
]
PacksOption = Annotated[
    Path | None,
    typer.Option("--packs", metavar="FILE", help="Packs from a file, one a line, as the deals."),
]
JobsOption = Annotated[
    str | None,
    typer.Option("--jobs", metavar="N", help="Workers; all usable cores by default."),
]
SchedulerOption = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster."),
]
ResumeOption = Annotated[
    str | None, typer.Option("--resume", metavar="RUN", help="Finish a run that was interrupted.")
]
BudgetOption = Annotated[
    str | None,
    typer.Option(
        "--budget",
        metavar="N",
        help=f"The positions that the solver may search in a deal ({limits.DEFAULT_BUDGET:,}).",
    ),
]
MemoryOption = Annotated[
    str | None,
    typer.Option(
        "--memory",
        metavar="MB",
        help=f"The solver's memory cap for each worker ({limits.DEFAULT_MEMORY_MB:,}).",
    ),
]


def read_jobs(text: str | None) -> int | None:
    return None if text is None else parse_count(text, "--jobs", 1, MAX_JOBS)


def read_hands(text: str | None) -> int | None:
    return None if text is None else parse_count(text, "--hands", 1, DEALS_PER_SEED)


def read_seed(text: str | None) -> int | None:
    return None if text is None else parse_count(text, "--seed", 0, MAX_SEED)


def read_ceiling(budget: str | None, memory: str | None, winnable: bool = False) -> "Ceiling":
    positions, megabytes = limits.DEFAULT_BUDGET, limits.DEFAULT_MEMORY_MB
    if budget is not None:
        positions = parse_count(budget, "--budget", 1, limits.MAX_BUDGET)
    if memory is not None:
        bare = memory.strip().lower().removesuffix("mb")
        megabytes = parse_count(
            bare, "--memory (in MB)", limits.MIN_MEMORY_MB, limits.MAX_MEMORY_MB
        )
    from casino.simulation import Ceiling

    return Ceiling(budget=positions, memory=megabytes, winnable=winnable)


def choose_deals(
    packs: Path | None, seed: int | None, hands: int | None, usual_hands: int, decks: int
) -> "Source":
    from casino.simulation import sources

    if packs is None:
        return sources.numbered(sources.draw_seed() if seed is None else seed, hands or usual_hands)
    if seed is not None:
        raise InputError("--packs and --seed both choose the deals; leave one out")
    return sources.from_file(packs, decks, hands)


def load_to_resume(context: typer.Context, ledger: Path | None, text: str) -> Run:
    """The run that `--resume` names, if nothing else on the command line would change it."""
    from casino.ledger import open_ledger

    number = parse_count(text, "--resume", 1, MAX_DEAL)
    for option in context.command.params:
        if option.name not in _FREE_ON_RESUME and context.params.get(str(option.name)):
            raise InputError(
                f"{option.opts[0]} cannot go with --resume, since a run keeps the settings "
                "that it began with; leave it out"
            )
    with open_ledger(ledger) as books:
        run = books.runs.load(number)
    if run.command != context.command.name:
        raise InputError(
            f"run {number} was begun by {run.command}; use: casino {run.command} --resume {number}"
        )
    if run.complete:
        output.note(f"Run {number} is already complete.")
    elif run.precision_cents is None:
        from casino.stats.stopping import LOOKING

        output.note(LOOKING)
    return run


def policies_print_to_stderr() -> redirect_stdout:  # type: ignore[type-arg]
    """Keep what policies print, as they load or play, out of the result."""
    return redirect_stdout(sys.stderr)


def play(
    simulation: "Simulation",
    books: "Ledger | None",
    jobs: int | None,
    scheduler: str | None,
    each_batch: "Callable[[Batch], object] | None" = None,
) -> None:
    """Play with a progress bar, and if the run is cut short, say how to go on with it."""
    from casino.stats.stopping import hands_needed, precise_enough

    run = simulation.run
    total = run.deals.count

    def enough(so_far: Run) -> bool:
        nonlocal total
        total = min(hands_needed(so_far), run.deals.count)
        return precise_enough(so_far)

    try:
        with _progress_bar(run.rules.name) as show, policies_print_to_stderr():
            run = simulation.play(
                jobs=jobs,
                scheduler=scheduler,
                keep=books.runs if books else None,
                enough=enough if run.precision_cents else None,
                each_batch=each_batch,
                progress=lambda hands: show(hands, max(hands, total)),
            )
    except (PolicyError, BrokenPipeError):
        raise
    except BaseException as error:
        _say_what_is_kept(simulation, isinstance(error, KeyboardInterrupt))
        raise
    if run.precision_cents and not precise_enough(run):
        output.note(
            f"The {run.hands:,} hands ran out before the precision was reached; "
            f"it would take about {hands_needed(run):,}."
        )


def _say_what_is_kept(simulation: "Simulation", interrupted: bool) -> None:
    run, lead = simulation.run, "Interrupted. " if interrupted else ""
    if run.id is not None and not run.complete and simulation.recorded == run.hands:
        output.note(
            f"{lead}Run {run.id} is saved up to hand {run.hands:,}; "
            f"finish it with: casino {run.command} --resume {run.id}"
        )
    elif interrupted and run.id is None:
        output.note(f"{lead}Nothing was recorded for {run.rules.name}.")


@contextmanager
def _progress_bar(label: str) -> Iterator[Callable[[int, int], object]]:
    """Yield a function of the hands done and the hands in all. Only a terminal shows the bar."""
    console = output.console(stderr=True)
    if not (sys.stderr.isatty() and console.is_interactive):
        yield lambda hands, total: None
        return
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.completed:,} of {task.total:,} hands"),
        TimeRemainingColumn(),
    )
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=1, visible=False)
        yield lambda hands, total: bar.update(task, completed=hands, total=total, visible=True)

"""Finish a run that was interrupted."""

import os

from casino.api import arguments
from casino.api.arguments import DealChoice, DealNumbers, PacksLike, Policies
from casino.api.books import Books
from casino.api.playing import LedgerLike, ledger_path, open_venue
from casino.api.progress import remark
from casino.api.results import Result
from casino.api.simulating import play_runs
from casino.api.solving import Each, solve_run
from casino.inputs.numbers import Number
from casino.runs import Run
from casino.simulation import Simulation
from casino.stats.stopping import LOOKING


def resume(
    run: Number | Run,
    *,
    ledger: LedgerLike = True,
    policies: Policies = (),
    deals: DealNumbers | None = None,
    packs: PacksLike | None = None,
    per_hand: str | os.PathLike[str] | None = None,
    jobs: Number | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    each: Each | None = None,
) -> Result:
    """Go on with a run of `simulate` or `solve`, by its number in the ledger.

    A ledger keeps no function and no list, so such `policies`, `deals` or `packs` are given again.
    """
    workers, ledger = arguments.read_jobs(jobs), ledger or True
    if not isinstance(run, Run):
        run = Books(ledger_path(ledger)).run(run)
    source = None
    if deals is not None or packs is not None:
        source = DealChoice(deals=deals, packs=packs).source(run.rules, run.deals.count)
    simulation = Simulation.resume(run, arguments.read_policies(policies), source)
    if run.complete:
        remark(f"Run {run.id} is already complete.")
    elif run.precision_cents is None:
        remark(LOOKING)
    with open_venue(ledger, jobs=workers, scheduler=scheduler, progress=progress) as venue:
        if run.command == "solve":
            return solve_run(simulation, venue, each)
        return play_runs([simulation], venue, per_hand)[0]

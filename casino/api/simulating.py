"""Play many hands, and estimate what they are worth."""

import os
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Any, overload

from casino.api import arguments, defaults
from casino.api.arguments import DealChoice, DealNumbers, PacksLike, Policies
from casino.api.playing import LedgerLike, Venue, keeping, open_venue
from casino.api.results import Result, Results, one_or_several
from casino.deals import DEALS_PER_SEED
from casino.errors import InputError
from casino.inputs.numbers import Number, parse_cents, parse_confidence
from casino.inputs.rules import RulesLike
from casino.inputs.wagers import PaytableLike, as_paytable
from casino.runs import Run
from casino.simulation import Simulation
from casino.simulation.per_hand import PerHand, open_per_hand
from casino.stats.analysis import Analysis, analyse


@overload
def simulate(policies: Policies | None = ..., rules: RulesLike = ..., **options: Any) -> Result: ...
@overload
def simulate(policies: Policies | None, rules: Iterable[RulesLike], **options: Any) -> Results: ...
def simulate(  # type: ignore[misc]
    policies: Policies | None = None,
    rules: RulesLike | Iterable[RulesLike] = "canfield",
    *,
    hands: Number | None = None,
    seed: Number | None = None,
    deals: DealNumbers | None = None,
    packs: PacksLike | None = None,
    packs_format: str | None = None,
    paytable: PaytableLike | None = None,
    precision: Number | None = None,
    confidence: Number = Run.confidence,
    ceiling: bool = False,
    budget: Number | None = None,
    memory: Number | None = None,
    per_hand: str | os.PathLike[str] | None = None,
    jobs: Number | None = None,
    scheduler: str | None = None,
    ledger: LedgerLike = None,
    progress: bool = False,
) -> Result | Results:
    """Play the same deals with each policy. A list of rules gives a list of results.

    The keywords are the options of `casino simulate`. Nothing is recorded without `ledger`.
    """
    games, workers = arguments.read_games(rules), arguments.read_jobs(jobs)
    choice = DealChoice(hands=hands, seed=seed, deals=deals, packs=packs, packs_format=packs_format)
    precision_cents = None if precision is None else parse_cents(precision, "--precision")
    if precision_cents == 0:
        raise InputError("--precision cannot be 0; give dollars, such as 0.05 for five cents")
    if not ceiling and (budget, memory) != (None, None):
        raise InputError("--budget and --memory limit the solver; add --ceiling, or leave them out")
    if packs is not None and len({game.decks for game in games}) > 1:
        raise InputError("the same packs cannot serve rules with different decks; run each alone")
    if per_hand and len(games) > 1:
        raise InputError("--per-hand lists the hands of one run; give --rules only once with it")
    terms: dict[str, Any] = {
        "ceiling": arguments.read_ceiling(budget, memory) if ceiling else None,
        "paytable": as_paytable(paytable),
        "confidence": parse_confidence(confidence),
        "precision_cents": precision_cents,
    }
    players = arguments.read_policies(defaults.POLICIES if policies is None else policies)
    fast = not ceiling and all(policy.compiled for policy in players)
    usual = DEALS_PER_SEED if precision_cents else defaults.HANDS if fast else defaults.SLOW_HANDS
    runs = [Simulation.start(players, game, choice.source(game, usual), **terms) for game in games]
    with open_venue(ledger, jobs=workers, scheduler=scheduler, progress=progress) as venue:
        results = play_runs(runs, venue, per_hand)
    return results[0] if isinstance(rules, RulesLike) else results


def play_runs(
    simulations: Sequence[Simulation], venue: Venue, per_hand: str | os.PathLike[str] | None
) -> Results:
    def so_far() -> list[Analysis]:
        return [analyse([each.run]) for each in simulations if each.hands]

    def kept() -> Result | Results | None:
        games = so_far()
        return one_or_several(games) if games else None

    with ExitStack() as stack, keeping(kept):
        write = None
        if per_hand:
            write = stack.enter_context(_listing(Path(per_hand), venue, simulations[0].run)).write
        for simulation in simulations:
            venue.play(simulation, write)
    return Results(so_far())


def _listing(file: Path, venue: Venue, run: Run) -> AbstractContextManager[PerHand]:
    if file.suffix.lower() in (".py", ".toml"):
        raise InputError(f"--per-hand writes CSV, and would overwrite {file}; name a .csv file")
    for what, path in (("the ledger", venue.ledger), ("the packs", run.deals.packs_path)):
        if path and file.exists() and Path(path).exists() and file.samefile(path):
            raise InputError(f"--per-hand would overwrite {what}, {file}; name another file")
    return open_per_hand(file, run)

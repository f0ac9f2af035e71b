"""Play many hands, and estimate what they are worth."""

import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, overload

from casino.api import arguments, defaults, sweep_plan
from casino.api.arguments import DealChoice, DealNumbers, PacksLike, Policies
from casino.api.precompile import precompiling_policies
from casino.api.results import Result, Results, one_or_several
from casino.api.run_context import (
    LedgerLike,
    RunContext,
    attach_partial_result,
    open_run_context,
    protect_ledger_file,
)
from casino.game.deal_numbers import DEALS_PER_SEED
from casino.inputs.numbers import Number, parse_cents, parse_confidence
from casino.inputs.paytables.load import PaytableLike, as_paytable
from casino.inputs.rules import RulesLike
from casino.inputs.sweep_values import SweepLike
from casino.simulation.per_hand import open_per_hand
from casino.simulation.run import Simulation
from casino.stats.analysis import Analysis, analyse
from casino.stats.runs import Run
from casino.support.errors import InputError
from casino.support.outputs import check_outputs

_Rules = RulesLike | Iterable[RulesLike]


@overload
def simulate(
    policies: Policies | None = ..., rules: _Rules = ..., *, sweep: SweepLike, **options: Any
) -> Results: ...
@overload
def simulate(policies: Policies | None = ..., rules: RulesLike = ..., **options: Any) -> Result: ...
@overload
def simulate(policies: Policies | None, rules: Iterable[RulesLike], **options: Any) -> Results: ...
def simulate(  # type: ignore[misc]
    policies: Policies | None = None,
    rules: _Rules = "canfield",
    *,
    sweep: SweepLike | None = None,
    hands: Number | None = None,
    seed: Number | None = None,
    deals: DealNumbers | None = None,
    packs: PacksLike | None = None,
    packs_format: str | None = None,
    paytable: PaytableLike | None = None,
    precision: Number | None = None,
    confidence: Number = Run.confidence,
    ceiling: bool = False,
    fair: bool = False,
    worlds: Number | None = None,
    budget: Number | None = None,
    memory: Number | None = None,
    per_hand: str | os.PathLike[str] | None = None,
    jobs: Number | None = None,
    scheduler: str | None = None,
    ledger: LedgerLike = None,
    progress: bool = False,
) -> Result | Results:
    """Play the same deals with each policy. A list of rules, or a `sweep`, gives several results.

    The keywords are the options of `casino simulate`. Nothing is recorded without `ledger`.
    """
    bases, workers = arguments.read_games(rules), arguments.read_jobs(jobs)
    choice = DealChoice(hands=hands, seed=seed, deals=deals, packs=packs, packs_format=packs_format)
    precision_cents = None if precision is None else parse_cents(precision, "--precision")
    if precision_cents == 0:
        raise InputError("--precision cannot be 0; give dollars, such as 0.05 for five cents")
    ceiling = ceiling or fair
    if not ceiling and (budget, memory) != (None, None):
        raise InputError("--budget and --memory limit the solver; add --ceiling, or leave them out")
    solver = arguments.read_ceiling(budget, memory) if ceiling else None
    settings: dict[str, Any] = {
        "ceiling": solver,
        "worlds": arguments.read_worlds(fair, worlds, solver, deals=deals, packs=packs),
        "paytable": as_paytable(paytable),
        "confidence": parse_confidence(confidence),
        "precision_cents": precision_cents,
    }
    players = arguments.read_policies(defaults.POLICIES if policies is None else policies)
    games = sweep_plan.plan(bases, players, sweep)
    if packs is not None and len({game.rules.decks for game in games}) > 1:
        raise InputError("the same packs cannot serve rules with different decks; run each alone")
    fast = not ceiling and all(policy.compiled for policy in players)
    if precision_cents:
        usual = DEALS_PER_SEED
    elif fast:
        usual = defaults.SURVEY_HANDS if policies is None else defaults.HANDS
    else:
        usual = defaults.SOLVED_HANDS if fair else defaults.SLOW_HANDS
    runs = [
        Simulation.start(
            game.policies,
            game.rules,
            choice.source(game.rules, usual),
            sweep=game.sweep,
            **settings,
        )
        for game in games
    ]
    check_per_hand(per_hand, len(games), ledger)
    with (
        precompiling_policies(players if fast and workers != 1 and not scheduler else ()),
        open_run_context(ledger, jobs=workers, scheduler=scheduler, progress=progress) as context,
    ):
        results = play_runs(runs, context, per_hand)
    return results[0] if isinstance(rules, RulesLike) and not games[0].sweep else results


def check_per_hand(per_hand: str | os.PathLike[str] | None, games: int, ledger: LedgerLike) -> None:
    """Refuse a bad `--per-hand`, once every input is read and before the ledger is created."""
    if not per_hand:
        return
    if games > 1:
        raise InputError(
            f"--per-hand lists the hands of one run, and this is {games:,} games; "
            "give --rules only once with it, and no --sweep"
        )
    protect_ledger_file(ledger)
    check_outputs("--per-hand", per_hand)


def play_runs(
    simulations: Sequence[Simulation], context: RunContext, per_hand: str | os.PathLike[str] | None
) -> Results:
    """Play the runs to their end, and analyse each. It serves `simulate` and `resume`."""
    swept = bool(simulations[0].run.swept)

    def so_far() -> list[Analysis]:
        return [analyse([each.run]) for each in simulations if each.hands]

    def kept() -> Result | Results | None:
        games = so_far()
        return (Results if swept else one_or_several)(games) if games else None

    with ExitStack() as stack, attach_partial_result(kept):
        write = None
        if per_hand:
            write = stack.enter_context(open_per_hand(Path(per_hand), simulations[0].run)).write
        context.play(simulations, write)
    return Results(so_far())

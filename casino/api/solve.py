"""Find the best play with every card known."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from casino.api import arguments, defaults
from casino.api.arguments import DealChoice, DealNumbers, PacksLike
from casino.api.positions import PositionLike, as_position
from casino.api.result_base import Json, flat
from casino.api.results import Result
from casino.api.run_context import LedgerLike, RunContext, attach_partial_result, open_run_context
from casino.inputs.numbers import Number, parse_confidence
from casino.inputs.paytables.load import PaytableLike, as_paytable
from casino.inputs.rules import RulesLike, as_rules
from casino.position.hand import Hand, View
from casino.position.notation import write_position
from casino.position.state import Position
from casino.report.model import Block
from casino.report.solver_tables import SolverSummary
from casino.simulation.job import Batch, SolvedDeal
from casino.simulation.run import Simulation
from casino.stats.analysis import analyse
from casino.stats.runs import Run
from casino.support.errors import CasinoError, InputError
from casino.support.limits import MOST_LISTED

Each = Callable[[SolvedDeal], object]


class Solutions(Result):
    """The solver's result, with each deal's `cards`, `upper` and `moves` in `deals`."""

    def __init__(self, run: Run, deals: Sequence[SolvedDeal], start: Position | None) -> None:
        game = analyse([run])
        if start and game.ceiling:
            home = sum(map(len, start.foundations))
            game = replace(game, ceiling=replace(game.ceiling, least=home))
        super().__init__(game)
        self.deals, self._start = list(deals), start

    @property
    def cautions(self) -> list[str]:
        return [*super().cautions, *self._summary.about_position()]

    def to_dict(self) -> Json:
        document = {"deals": [deal.to_dict() for deal in self.deals], **super().to_dict()}
        if self._start:
            unknown = len(self._start.unnamed())
            document |= {"position": write_position(self._start), "unknown_cards": unknown}
            document["cautions"] = self.cautions
        return document

    def to_records(self) -> list[Json]:
        return [flat(deal.to_dict()) for deal in self.deals]

    def report(self, **session: Any) -> Any:
        if self._start:
            raise InputError("a report is on a whole game, and not on one position; solve deals")
        return super().report(**session)

    @property
    def _summary(self) -> SolverSummary:
        return SolverSummary(self._game, self.deals, self._start)

    def _blocks(self) -> Sequence[Block]:
        return self._summary.blocks()


def solve(
    deals: DealNumbers | Hand | View | None = None,
    rules: RulesLike | None = None,
    *,
    hands: Number | None = None,
    seed: Number | None = None,
    packs: PacksLike | None = None,
    packs_format: str | None = None,
    position: PositionLike | None = None,
    winnable: bool = False,
    fair: bool = False,
    worlds: Number | None = None,
    budget: Number | None = None,
    memory: Number | None = None,
    paytable: PaytableLike | None = None,
    confidence: Number = Run.confidence,
    jobs: Number | None = None,
    scheduler: str | None = None,
    ledger: LedgerLike = None,
    progress: bool = False,
    each: Each | None = None,
) -> Solutions:
    """The most cards that each deal can pay, the moves, and over several deals the ceiling.

    Under a wager that depends on the play it finds the best net result. A deal's `found` is then
    the outcome of its moves, and no line nets more than its `bound`.

    The keywords are the options of `casino solve`. `each` is given every deal as it is solved, and
    then a long list of them is not kept. One deal is never recorded, and nor is a position.
    """
    if isinstance(deals, Hand | View):
        deals, position = None, deals
    ceiling = arguments.read_ceiling(budget, memory, winnable)
    each_set = arguments.read_worlds(
        fair, worlds, ceiling, deal=deals, packs=packs, position=position, winnable=ceiling.winnable
    )
    start = None
    game = as_rules("canfield" if rules is None else rules)
    if position is not None:
        if packs is not None:
            raise InputError("--position and --packs both give the cards; leave one out")
        start = as_position(position, rules, paytable)
        game, paytable = start.rules, start.paytable
        if len(set(start.unnamed())) <= 1:  # there is just one way to deal them
            deals, hands, seed = 1, None, None
    choice = DealChoice(hands=hands, seed=seed, deals=deals, packs=packs, packs_format=packs_format)
    simulation = Simulation.start(
        [],
        game,
        choice.source(game, defaults.SOLVED_HANDS),
        ceiling=ceiling,
        worlds=each_set,
        paytable=as_paytable(paytable),
        confidence=parse_confidence(confidence),
        position=start,
    )
    recorded = ledger if start is None and (fair or simulation.run.deals.count > 1) else None
    workers = arguments.read_jobs(jobs)
    with open_run_context(
        recorded, jobs=workers, scheduler=scheduler, progress=progress
    ) as context:
        return solve_run(simulation, context, each, start)


def solve_run(
    simulation: Simulation, context: RunContext, each: Each | None, start: Position | None = None
) -> Solutions:
    """Play a solver's run to its end, and gather its deals. It serves `solve` and `resume`."""
    kept: list[SolvedDeal] = []
    keeps = each is None or simulation.run.deals.count <= MOST_LISTED

    def gather(batch: Batch) -> None:
        kept.extend(batch.solved if keeps else ())
        for solved in batch.solved:
            if each:
                each(solved)

    def so_far() -> Solutions | None:
        return Solutions(simulation.run, kept, start) if simulation.hands else None

    with attach_partial_result(so_far, CasinoError, MemoryError):
        context.play([simulation], gather)
    return Solutions(simulation.run, kept, start)

"""Play many deals in batches, on threads, processes or a cluster, and tally the cards home."""

from collections.abc import Iterable, Sequence
from contextlib import closing

from casino.game.cards import Card
from casino.game.outcome import Outcome
from casino.game.paytable import Paytable
from casino.game.rules import Rules
from casino.simulation.deal_sources import DealRange, DealSource, from_packs, numbered
from casino.simulation.run import Simulation
from casino.simulation.worker_pool import WorkerPool
from casino.stats.outcomes import decode_outcome
from casino.stats.runs import Run, SolverLimits
from casino.support.errors import InputError
from casino.support.progress import progress_task

__all__ = ["cards_home", "simulate"]


def simulate(
    policies: Sequence[str],
    rules: Rules | None = None,
    *,
    hands: int,
    seed: int = 0,
    paytable: Paytable | None = None,
    jobs: int | None = None,
) -> Run:
    """Play the first `hands` deals of a seed with each policy, and record nothing."""
    simulation = Simulation.start(
        policies, rules or Rules(), numbered(seed, hands), paytable=paytable
    )
    with closing(WorkerPool(jobs, None, hands)) as pool:
        for batch in filter(None, simulation.batches(pool)):
            simulation.count(batch)
    return simulation.run


def cards_home(
    policies: Sequence[str],
    rules: Rules,
    deals: range | Iterable[str | Iterable[Card]],
    *,
    ceiling: SolverLimits | None = None,
    jobs: int | None = None,
) -> dict[str, list[int]]:
    """Return each policy's cards home, hand by hand, on consecutive deals or on given packs."""
    played = outcomes_by_hand(policies, rules, deals, ceiling=ceiling, jobs=jobs)
    return {name: [outcome.cards for outcome in hands] for name, hands in played.items()}


def outcomes_by_hand(
    policies: Sequence[str],
    rules: Rules,
    deals: range | Iterable[str | Iterable[Card]],
    *,
    paytable: Paytable | None = None,
    ceiling: SolverLimits | None = None,
    jobs: int | None = None,
) -> dict[str, list[Outcome]]:
    """Do as `cards_home` does, and return each whole outcome, before it is settled."""
    source: DealSource
    if isinstance(deals, range):
        if deals.step != 1:
            raise InputError(f"the deals of {deals} are not consecutive; give a range with no step")
        source = DealRange(deals.start, len(deals))
    else:
        source = from_packs(deals, rules.decks)
    simulation = Simulation.start(policies, rules, source, ceiling=ceiling, paytable=paytable)
    played: dict[str, list[Outcome]] = {tally.name: [] for tally in simulation.run.tallies}
    done, total = 0, source.deals.count
    with (
        closing(WorkerPool(jobs, None, total)) as pool,
        progress_task(f"Playing {rules.name}", "hands") as show,
    ):
        for batch in filter(None, simulation.batches(pool, detailed=True)):
            for so_far, row in zip(played.values(), batch.outcomes, strict=True):
                so_far.extend(map(decode_outcome, row.tolist()))
            show(done := done + len(batch.numbers), total)
    return played

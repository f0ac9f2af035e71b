"""The state of a run under way: it is started or resumed, yields batches, and counts them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Protocol

import numpy as np
from numpy.typing import DTypeLike

from casino.game.paytable import Paytable
from casino.game.paytable_use import widest_use
from casino.game.rules import Rules
from casino.policy.loading import Policy, PolicyLike, load_policy
from casino.position.state import Position
from casino.simulation.batching import ordered_batches
from casino.simulation.deal_sources import DealRange, DealSource, reopen
from casino.simulation.histograms import Histograms
from casino.simulation.job import Batch, Job
from casino.simulation.worker_pool import WorkerPool
from casino.stats.outcomes import KEPT_CODE, Codes
from casino.stats.runs import FairTally, Run, SolverLimits, Sweep, Tally
from casino.support.errors import InputError, quoted
from casino.support.limits import MOST_LISTED
from casino.support.version import __version__


class RunSaver(Protocol):
    """Where runs are recorded: a ledger's `runs`."""

    def save(self, run: Run) -> Run: ...

    def checkpoint(self, run: Run, hands_before: int) -> object:
        """Store its progress, or raise if the stored run no longer has `hands_before` hands."""


class Simulation:
    """Policies, the solver or both, on the same deals. Make one with `start` or `resume`."""

    def __init__(self, run: Run, job: Job, source: DealSource) -> None:
        self._run, self._job, self._source = run, job, source
        self._histograms = Histograms.of(run)
        #: The hands counted so far, and how many of them are on record.
        self.hands = self.recorded = run.hands

    @classmethod
    def start(
        cls,
        policies: Sequence[PolicyLike],
        rules: Rules,
        source: DealSource,
        *,
        ceiling: SolverLimits | None = None,
        paytable: Paytable | None = None,
        confidence: float = Run.confidence,
        precision_cents: float | None = None,
        position: Position | None = None,
        sweep: Sweep | None = None,
        worlds: int = 0,
    ) -> "Simulation":
        """Load the policies, and begin a run with no hands played."""
        loaded = tuple(map(load_policy, policies))
        if not loaded and not ceiling:
            raise InputError("there is nobody to play; name a policy, or ask for the ceiling")
        _refuse_repeats(loaded)
        job = Job(rules, loaded, paytable or Paytable(), ceiling, position, worlds=worlds)
        run = Run(
            command="simulate" if loaded else "solve",
            created=datetime.now(UTC),
            version=__version__,
            rules=rules,
            paytable=job.paytable,
            deals=source.deals,
            confidence=confidence,
            precision_cents=precision_cents,
            complete=False,
            tallies=job.empty_tallies(),
            sweep=sweep,
            fair=FairTally(worlds=worlds) if worlds else None,
        )
        return cls(run, job, source)

    @classmethod
    def resume(
        cls, run: Run, given: Sequence[Policy] = (), source: DealSource | None = None
    ) -> "Simulation":
        """Go on with a recorded run, unless something that decides its result has changed.

        The policies and deals that had no file must be given again.
        """
        if run.complete:
            return cls(run, Job(run.rules, (), run.paytable), DealRange(0, 0))
        policies = tuple(_load_again(tally, given, run) for tally in run.policies)
        job = Job(run.rules, policies, run.paytable, run.bounds.settings if run.bounds else None)
        job = replace(job, worlds=run.fair.worlds if run.fair else 0)
        for then, now in zip(run.tallies, job.empty_tallies(), strict=True):
            if then.source_hash != now.source_hash:
                who = f"policy {quoted(then.name)}" if then.kind == "policy" else "the solver"
                is_older = run.version != __version__
                fix = (
                    f"resume it unchanged with version {run.version}" if is_older else "put it back"
                )
                raise InputError(
                    f"the code or data of {who} has changed since run {run.id} began; "
                    f"{fix}, or start a new run"
                )
        return cls(run, job, reopen(run.deals, run.rules, source))

    @property
    def run(self) -> Run:
        """The run as it stands."""
        counts = self._histograms
        return replace(self.run_without_joints, joints=counts.joints(), gaps=counts.gaps())

    @property
    def run_without_joints(self) -> Run:
        """As `run`, but quicker, for what needs only each player's own histogram."""
        tallies = self._histograms.fill(self._run.tallies)
        return replace(self._run, tallies=tallies, joints={}, gaps={})

    @property
    def is_complete(self) -> bool:
        return self._run.complete

    @property
    def may_stop_here(self) -> bool:
        """Whether it plays to a precision, and has reached one of the `stopping_points`."""
        return bool(self._run.precision_cents) and self.hands == next(
            hands for hands in stopping_points() if hands >= self.hands
        )

    def batches(self, pool: WorkerPool, *, detailed: bool = False) -> Iterator[Batch | None]:
        """Play the deals that are left, and yield the batches in deal order for `count`.

        None comes now and then while the next is awaited. `detailed` batches list every hand.
        """
        if self.is_complete:
            return iter(())
        shown = self._run.deals.count <= MOST_LISTED and not (self._job.policies or self._run.fair)
        detailed |= bool(self._keeping_cards())
        workers = pool.workers_for(replace(self._job, detailed=detailed, trim_lines=shown))
        cuts = stopping_points() if self._run.precision_cents else iter(())
        return ordered_batches(workers, self._source, self.hands, cuts)

    def count(self, batch: Batch) -> None:
        """Add the next batch to the run's tallies."""
        self._histograms.add(batch.counts)
        tallies = list(self._run.tallies)
        for index, stakes in enumerate(batch.stakes):
            tallies[index] = replace(
                tallies[index], stakes=widest_use(tallies[index].stakes, stakes)
            )
        self._run = replace(self._run, tallies=tuple(tallies))
        if self._run.fair and batch.fair:
            self._run = replace(self._run, fair=self._run.fair + batch.fair)
        if (sweep := self._run.sweep) and (keeping := self._keeping_cards()):
            room = sweep.deals_kept - self.hands
            rows = {n: batch.outcomes[n][:room] for n in keeping}
            sweep = replace(sweep, cards=_extended(sweep.cards, rows, np.uint8))
            if self._run.paytable.depends_on_play:
                sweep = replace(sweep, outcomes=_extended(sweep.outcomes, rows, KEPT_CODE))
            self._run = replace(self._run, sweep=sweep)
        self.hands += len(batch.numbers)
        if self.hands == self._run.deals.count:
            self.finish()

    def _keeping_cards(self) -> list[int]:
        """The policies with a swept parameter whose next deal is kept, as all before it were."""
        sweep = self._run.sweep
        if sweep is None or self.hands >= sweep.deals_kept:
            return []
        return [n for n in self._run.swept_policies if len(sweep.cards.get(n, b"")) == self.hands]

    def finish(self) -> None:
        """Make the run complete at the hands counted so far."""
        deals = replace(self._run.deals, count=self.hands)
        self._run = replace(self._run, deals=deals, complete=True)

    def save(self, saver: RunSaver | None) -> None:
        """Record the run, if any hands have been counted since it was last recorded."""
        if saver is None or self.hands == self.recorded:
            return
        if self._run.id is None:
            self._run = saver.save(self.run)
        else:
            saver.checkpoint(self.run, self.recorded)
        self.recorded = self.hands


def stopping_points() -> Iterator[int]:
    """Yield the hand counts at which a run may stop early: round numbers, about a tenth apart."""
    hands = 100
    while True:
        yield hands
        hands = round(hands * 11 // 10, 2 - len(str(hands)))


def _extended(
    kept: Mapping[int, bytes], rows: Mapping[int, Codes], form: DTypeLike
) -> dict[int, bytes]:
    return {**kept, **{n: kept.get(n, b"") + row.astype(form).tobytes() for n, row in rows.items()}}


def _load_again(tally: Tally, given: Sequence[Policy], run: Run) -> Policy:
    """Find a recorded policy among those given, or else load it from its file."""
    code = [each for each in given if each.source_hash == tally.source_hash]
    same = [each for each in code if each.params == tally.params]
    if tally.spec:
        return next((each for each in same if each.spec == tally.spec), None) or load_policy(
            tally.spec
        )
    if run.sweep and run.sweep.params:
        same += [replace(each, name=tally.name, params=tally.params) for each in code]
    if not same:
        raise InputError(
            f"policy {quoted(tally.name)} of run {run.id} was defined in Python, not in a file; "
            f"give it again, unchanged, as in casino.resume({run.id}, policies=...)"
        )
    return same[0]


def _refuse_repeats(policies: Sequence[Policy]) -> None:
    seen = set()
    for policy in policies:
        if (policy.name, policy.source_hash) in seen:
            raise InputError(f"policy {quoted(policy.name)} is given twice; name each one once")
        seen.add((policy.name, policy.source_hash))

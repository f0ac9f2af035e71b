"""The runs behind a design: `expert`'s, and a longer one of fast policies that narrows it."""

import math
import time
from contextlib import closing
from dataclasses import dataclass, replace

from casino.api.progress_bar import log_note, showing_progress
from casino.api.run_context import RunContext
from casino.api.study import TALLIES, read_run, study_files
from casino.game.paytable import Paytable
from casino.game.rules import Rules
from casino.policy.loading import load_policy
from casino.simulation.deal_sources import numbered
from casino.simulation.run import Simulation
from casino.simulation.worker_pool import WorkerPool
from casino.stats.analysis import Analysis, analyse
from casino.stats.runs import Run
from casino.support.phrases import counted
from casino.support.progress import progress_task

STRONG, FAST = "expert", ("counter", "greedy")
#: The fast policies play so many times the hands, which adds about a tenth to the time.
_LONGER = 40
GUESS_HANDS = 10_000
#: The trial that times the runs. A run of no more hands than this is not worth timing.
_TRIAL_SECONDS, _UNTIMED_HANDS = 3, 100


def can_replace_a_fit(study: Analysis) -> bool:
    """Whether today's `expert` played its hands, for these pays. If not, they are only a floor."""
    expert = load_policy(STRONG)
    players = [(policy.tally.source_hash, policy.tally.params) for policy in study.policies]
    is_for_others = any(policy.played_for for policy in study.policies)
    return (expert.source_hash, expert.params) in players and not is_for_others


@dataclass
class DesignRuns:
    """Plays a design's runs, or takes them up from the ledger where they were left."""

    rules: Rules
    confidence: float
    context: RunContext
    _has_said_time: bool = False

    def guess(self, paytable: Paytable, seed: int) -> Analysis:
        """A short run of the fast policies, which is not recorded."""
        simulation = self._start(FAST, paytable, seed, GUESS_HANDS)
        replace(self.context, saver=None, ledger=None).play([simulation])
        return analyse([simulation.run])

    def from_study(self, paytable: Paytable) -> Analysis | None:
        """The study's hands, priced at these pays.

        Only flat wagers share hands. Under any other, the pays decide which hands are played on.
        """
        if paytable.depends_on_play:
            return None
        files = study_files(TALLIES).get(self.rules.name, [])
        runs = [run for run in map(read_run, files) if run.policies and run.rules == self.rules]
        runs = [run for run in runs if not run.paytable.depends_on_play]
        return analyse(runs, paytable, self.confidence) if runs else None

    def measure(
        self, paytable: Paytable, seed: int, hands: int, *, purpose: str, later: int = 0
    ) -> Analysis:
        """Play both runs to their end. `later` hands of `expert` will follow them."""
        fast = self._resumed(self._start(FAST, paytable, seed, _LONGER * hands))
        slow = self._resumed(self._start((STRONG, *FAST), paytable, seed, hands))
        if self.context.progress and not slow.is_complete:
            self._say_time(paytable, seed, hands - slow.hands + later)
            taken_up = f", going on from hand {slow.hands:,}" if slow.hands else ""
            log_note(f"{purpose}: {STRONG} plays {counted(hands, 'hand')}{taken_up}.")
        for simulation in (fast, slow):
            if not simulation.is_complete:
                self.context.play([simulation])
        return analyse([fast.run, slow.run], paytable)

    def _start(
        self, names: tuple[str, ...], paytable: Paytable, seed: int, hands: int
    ) -> Simulation:
        deals = numbered(seed, hands)
        return Simulation.start(
            names, self.rules, deals, paytable=paytable, confidence=self.confidence
        )

    def _resumed(self, new: Simulation) -> Simulation:
        """The furthest run of the ledger that began as this one does, or else this one."""
        stored = self.context.ledger.runs.on_same_deals(new.run) if self.context.ledger else []
        same = [run for run in stored if _terms(run) == _terms(new.run)]
        return Simulation.resume(max(same, key=lambda run: run.hands)) if same else new

    def _say_time(self, paytable: Paytable, seed: int, hands: int) -> None:
        if self._has_said_time or hands <= _UNTIMED_HANDS:
            return
        self._has_said_time = True
        seconds = sum(
            count * self._seconds_a_hand(self._start(names, paytable, seed, count), limit)
            for names, count, limit in (
                ((STRONG,), hands, _TRIAL_SECONDS),
                (FAST, _LONGER * hands, _TRIAL_SECONDS / 10),
            )
        )
        how = " If it is stopped, the same command goes on." * bool(self.context.ledger)
        log_note(f"This will take about {counted(math.ceil(seconds / 60), 'minute')}.{how}")

    def _seconds_a_hand(self, trial: Simulation, limit: float) -> float:
        """Time the start of a run, from when its workers are ready and under way."""
        context, count = self.context, trial.run.deals.count
        marks: list[tuple[float, int]] = []
        with (
            closing(WorkerPool(context.jobs, context.scheduler, count)) as pool,
            showing_progress(),
            progress_task("timing", "hands"),
        ):
            for batch in filter(None, trial.batches(pool)):
                trial.count(batch)
                marks.append((time.monotonic(), trial.hands))
                if marks[-1][0] > marks[0][0] + 2 * limit:
                    break
        (ended, last), (began, first) = marks[-1], marks[len(marks) // 3]
        return (ended - began) / max(last - first, 1)


def _terms(run: Run) -> object:
    """All that decides a run's result, besides its game and deals."""
    players = [(tally.name, tally.source_hash, dict(tally.params)) for tally in run.tallies]
    return players, run.confidence, run.precision_cents, run.sweep

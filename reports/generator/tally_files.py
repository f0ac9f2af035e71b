"""Each piece's run as a JSON file, which is both its checkpoint and its published result."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import casino
from casino.api.study import read_run, run_as_json
from casino.game.deal_numbers import first_deal
from casino.jit.cache import write_atomically
from casino.policy.identity import solver_identity
from casino.policy.loading import load_policy
from casino.stats.runs import Run
from generator.plan import PLAN, StudyRun


class TallyFile:
    """Where one piece is kept. It has the two methods by which a simulation records itself."""

    def __init__(self, folder: Path, piece: StudyRun) -> None:
        self.piece, self._number = piece, PLAN.index(piece) + 1
        self.path = folder / "tallies" / piece.folder / f"{piece.name}.json"

    def load(self) -> Run | None:
        return replace(read_run(self.path), id=self._number) if self.path.exists() else None

    def save(self, run: Run) -> Run:
        write_atomically(self.path, run_as_json(replace(run, id=None)).encode())
        return replace(run, id=self._number)

    def checkpoint(self, run: Run, hands_before: int) -> None:
        self.save(run)

    def play(self, hands: int, jobs: int | None) -> None:
        """Play whatever is missing of so many hands, or is out of date."""
        piece, kept = self.piece, self.load()
        terms: dict[str, Any] = {"ledger": self, "jobs": jobs, "progress": True}
        if kept and self.is_current(kept) and kept.hands <= hands:
            if kept.hands < hands:
                longer = replace(kept, deals=replace(kept.deals, count=hands), complete=False)
                casino.resume(longer, policies=piece.policies, **terms)
            return
        terms |= {
            "rules": piece.rules,
            "hands": hands,
            "seed": piece.seed,
            "paytable": piece.paytable,
        }
        if piece.ceiling:
            casino.solve(fair=True, worlds=piece.worlds, **asdict(piece.ceiling), **terms)
        else:
            casino.simulate(piece.policies, **terms)

    def is_current(self, run: Run) -> bool:
        piece = self.piece
        played = [(tally.name, tally.source_hash) for tally in run.policies]
        wanted = [(policy.name, policy.source_hash) for policy in map(load_policy, piece.policies)]
        solver = run.bounds.found.source_hash if run.bounds else ""
        return (
            played == wanted
            and (not solver or solver == solver_identity(fair=True))
            and (run.bounds and run.bounds.settings) == piece.ceiling
            and (run.fair.worlds if run.fair else 0) == piece.worlds
            and (run.rules, run.paytable) == (piece.rules, piece.paytable)
            and run.deals.first == first_deal(piece.seed)
        )

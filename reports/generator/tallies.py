"""Each piece's run as a JSON file, which is both its checkpoint and its published result."""

import json
from collections.abc import Mapping
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import casino
from casino import Paytable, Rules, __version__
from casino.deals import first_deal
from casino.policy.loading import load_policy
from casino.runs import Deals, FairTally, Run, Tally
from generator.plan import PLAN, Piece


class TallyFile:
    """Where one piece is kept. It has the two methods by which a simulation records itself."""

    def __init__(self, folder: Path, piece: Piece) -> None:
        self.piece = piece
        self.path = folder / "tallies" / f"{piece.name}.json"

    def load(self) -> Run | None:
        if not self.path.exists():
            return None
        fields = json.loads(self.path.read_text(encoding="utf-8"))
        return Run(
            **fields
            | {
                "created": datetime.fromisoformat(fields["created"]),
                "rules": Rules(**fields["rules"]),
                "paytable": Paytable(**fields["paytable"]),
                "deals": Deals(**fields["deals"]),
                "tallies": tuple(
                    Tally(**tally | {"histogram": tuple(tally["histogram"])})
                    for tally in fields["tallies"]
                ),
                "fair": _fair(fields.get("fair")),
                "joints": {
                    (i, j): {(a, b): hands for a, b, hands in cells}
                    for i, j, cells in fields["joints"]
                },
            }
        )

    def save(self, run: Run) -> Run:
        run = replace(run, id=PLAN.index(self.piece) + 1)
        joints = [
            (*pair, sorted((*cards, hands) for cards, hands in joint.items()))
            for pair, joint in sorted(run.joints.items())
        ]
        fields = asdict(replace(run, joints={}, fair=None)) | {
            "fair": run.fair and _fair_fields(run.fair),
            "created": run.created.isoformat(timespec="seconds"),
            "joints": joints,
        }
        self.path.parent.mkdir(parents=True, exist_ok=True)
        draft = self.path.with_suffix(".draft")  # so that a kill never leaves half a file
        draft.write_text(json.dumps(fields, separators=(",", ":")) + "\n", encoding="utf-8")
        draft.replace(self.path)
        return run

    def checkpoint(self, run: Run, hands_before: int) -> None:
        self.save(run)

    def play(self, hands: int, jobs: int | None) -> None:
        """Play whatever is missing of so many hands, or is out of date."""
        piece, kept = self.piece, self.load()
        where: dict[str, Any] = {"ledger": self, "jobs": jobs, "progress": True}
        if not (kept and self._is_current(kept) and kept.hands <= hands):
            if limits := piece.ceiling:
                where |= {"ceiling": True, "budget": limits.budget, "memory": limits.memory}
            if piece.worlds:
                where |= {"fair": True, "worlds": piece.worlds}
                del where["ceiling"]
                casino.solve(rules=piece.rules, hands=hands, seed=piece.seed, **where)
            else:
                casino.simulate(piece.policies, piece.rules, hands=hands, seed=piece.seed, **where)
        elif kept.hands < hands:
            longer = replace(kept, deals=replace(kept.deals, count=hands), complete=False)
            casino.resume(longer, **where)

    def _is_current(self, run: Run) -> bool:
        piece = self.piece
        played = [(t.name, t.source_hash) for t in run.tallies if t.kind == "policy"]
        wanted = [(policy.name, policy.source_hash) for policy in map(load_policy, piece.policies)]
        limits = [dict(tally.params) for tally in run.tallies if tally.kind == "found"]
        return (
            played == wanted
            and limits == ([asdict(piece.ceiling)] if piece.ceiling else [])
            and (run.version, run.rules) == (__version__, piece.rules)
            and run.deals.first == first_deal(piece.seed)
            and (run.fair.worlds if run.fair else 0) == piece.worlds
        )


def _fair_fields(tally: FairTally) -> dict[str, Any]:
    return {
        name: sorted(value.items()) if isinstance(value, Mapping) else value
        for name, value in vars(tally).items()
    }


def _fair(fields: dict[str, Any] | None) -> FairTally | None:
    if not fields:
        return None
    return FairTally(**{k: dict(v) if isinstance(v, list) else v for k, v in fields.items()})

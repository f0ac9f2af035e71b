"""One policy's hands on one game, played in pieces that are kept and timed against the baseline."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.baseline import Baseline
from benchmarks.checkouts import ROOT
from casino import Rules
from casino.deals import first_deal
from casino.fingerprint import digest
from casino.inputs.rules import as_rules
from casino.policy.loading import load_policy

#: No policy was tuned on these deals, and no weight was fitted to them.
SEED = 1895
_PIECE = Path(__file__).with_name("strength_piece.py")


@dataclass(frozen=True)
class Cell:
    game: str
    policy: str
    hands: int
    is_earlier: bool = False


@dataclass(frozen=True)
class Played:
    cards: NDArray[np.uint8]
    #: CPU time a hand, in hands of the baseline.
    cost: float


@dataclass(frozen=True)
class Bench:
    baseline: Baseline
    commit: str
    earlier: Path  # a checkout of that commit
    keep: Path

    def play(self, cell: Cell) -> Played:
        """Only the hands that are not kept already."""
        code = self.commit if cell.is_earlier else load_policy(cell.policy).source_hash
        path = self.keep / f"{digest(f'{code} {cell.game} {cell.policy} {SEED}')[:16]}.npz"
        cards, work = np.zeros(0, np.uint8), 0.0
        if path.exists():
            with np.load(path) as kept:
                cards, work = kept["cards"], float(kept["work"])
        while len(cards) < cell.hands:
            more, more_work = self._piece(cell, len(cards))
            cards, work = np.append(cards, np.array(more, np.uint8)), work + more_work
            np.savez_compressed(path.with_suffix(".new.npz"), cards=cards, work=work)
            path.with_suffix(".new.npz").replace(path)
        return Played(cards[: cell.hands], work / len(cards))

    def _piece(self, cell: Cell, played: int) -> tuple[list[int], float]:
        """The baseline is timed on both sides of it, as a machine's pace drifts."""
        deals = (str(first_deal(SEED) + hands) for hands in (played, cell.hands))
        # Only what differs from the defaults, as the earlier commit may lack an option.
        options = json.dumps(
            dict(as_rules(cell.game).to_dict().items() - Rules().to_dict().items())
        )
        command = [sys.executable, "-P", _PIECE, options, cell.policy, *deals]
        env = os.environ | {"PYTHONPATH": str(self.earlier if cell.is_earlier else ROOT)}
        before = self.baseline.seconds_a_hand()
        piece = json.loads(subprocess.check_output(command, env=env))
        return piece["cards"], 2 * piece["seconds"] / (before + self.baseline.seconds_a_hand())

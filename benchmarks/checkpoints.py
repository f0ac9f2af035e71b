"""Long runs over deals that can be stopped, and go on where they left off."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Figures = dict[str, float]
Columns = dict[str, NDArray[np.float64]]


def run_checkpointed(path: Path, work: Callable[[int], Figures], deals: range) -> Columns:
    """Run `work` on each deal that `path` does not hold yet, and return all figures by name."""
    rows = [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []
    if len(rows) < len(deals):
        work(0)  # compiles
    for deal in deals[len(rows) :]:
        rows.append(work(deal))
        with path.open("a", encoding="utf-8") as file:
            print(json.dumps(rows[-1]), file=file)
    return {name: np.array([row[name] for row in rows[: len(deals)]]) for name in rows[0]}

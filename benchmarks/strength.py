"""How well `counter` and `expert` play, and at what cost, here and at an earlier commit.

python -m benchmarks.strength 752e5b3 [--table NAME] [--keep FOLDER] [--jobs N]

All the tables take some CPU-hours. With `--keep`, a run that is stopped goes on where it left off.
"""

import argparse
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.baseline import Baseline
from benchmarks.checkouts import check_out
from benchmarks.strength_cells import Bench, Cell, Played
from casino.inputs.rules import as_rules
from casino.policy.loading import load_policy
from casino.policy.playing import play_deals
from casino.rules import PRESETS
from casino.stats.intervals import Confidence, Estimate

RULES_OF_THUMB = ("random", "foundation-only", "greedy", "reserve-first", "waste-first")
COUNTER_HANDS = (
    dict.fromkeys(PRESETS, 20_000)
    | {f"canfield passes={passes}": 20_000 for passes in (2, 3, 10, 200)}
    | dict.fromkeys(("casino", "klondike", "klondike draw=3 passes=3"), 100_000)
)
#: The hands now, and at the earlier commit.
EXPERT_HANDS = {
    "canfield": (2000, 3000),
    "casino": (20_000, 5000),
    "klondike": (10_000, 3000),
    "klondike draw=3 passes=unlimited": (4000, 1000),
}
#: The hands at each effort.
CURVES = {
    "canfield": {0.02: 10_000, 0.17: 10_000, 1.4: 10_000, 8: 3000},
    "casino": {0.02: 20_000, 0.2: 20_000, 1.5: 20_000, 8: 5000},
}

Row = tuple[list[Cell], Callable[..., list[str]]]


def shown(estimate: Estimate, form: str) -> str:
    return f"{estimate.value:{form}} ({estimate.low:{form}} to {estimate.high:{form}})"


def mean(game: str, played: Played) -> str:
    most = as_rules(game).cards
    counts = np.bincount(played.cards, minlength=most + 1)
    return shown(Confidence().mean(range(most + 1), counts), ".2f")


def cleared(game: str, played: Played) -> str:
    clears = int((played.cards == as_rules(game).cards).sum())
    return shown(Confidence().rate(clears, len(played.cards)), ".1%")


def lead(game: str, played: Played, other: Played) -> str:
    """In cards, on the deals that both played."""
    most, hands = as_rules(game).cards, min(len(played.cards), len(other.cards))
    gaps = most + played.cards[:hands].astype(int) - other.cards[:hands]
    counts = np.bincount(gaps, minlength=2 * most + 1)
    return shown(Confidence().mean(range(-most, most + 1), counts), "+.3f")


def _lead_if_other(game: str, played: Played, other: Played) -> str:
    return "" if played.cost == other.cost else lead(game, played, other)


def counter_row(game: str, now: Played, then: Played, *rivals: Played) -> list[str]:
    name, best = max(zip(RULES_OF_THUMB, rivals, strict=True), key=lambda r: r[1].cards.mean())
    leads = [f"{lead(game, now, best)} on {name}", _lead_if_other(game, now, then)]
    return [game, f"{len(now.cards):,}", mean(game, now), *leads, f"{now.cost:,.0f}"]


def strength_row(game: str, label: str, played: Played, greedy: Played, other: Played) -> list[str]:
    figures = [mean(game, played), cleared(game, played), lead(game, played, greedy)]
    figures += [_lead_if_other(game, played, other)]
    return [game, label, f"{len(played.cards):,}", *figures, f"{played.cost:,.0f}"]


def against_earlier(cell: Cell) -> Row:
    greedy = Cell(cell.game, "greedy", cell.hands)
    earlier = Cell(cell.game, "expert", EXPERT_HANDS[cell.game][1], is_earlier=True)
    label = f"{cell.policy}, earlier" if cell.is_earlier else cell.policy
    return [cell, greedy, earlier], partial(strength_row, cell.game, label)


def counter_table() -> tuple[str, list[Row]]:
    rows: list[Row] = []
    for game, hands in COUNTER_HANDS.items():
        is_old = not as_rules(game).take_back  # the first release has no such rule
        cells = [Cell(game, "counter", hands), Cell(game, "counter", hands, is_earlier=is_old)]
        cells += [Cell(game, rival, hands) for rival in RULES_OF_THUMB]
        rows.append((cells, partial(counter_row, game)))
    return "Game | Hands | Cards | Lead on the next best | Lead on earlier | Cost", rows


_STRENGTH = "Game | Policy | Hands | Cards | Clears | Lead on greedy | Lead on earlier | Cost"


def expert_table() -> tuple[str, list[Row]]:
    return _STRENGTH, [
        against_earlier(Cell(game, "expert", hands, is_earlier))
        for game, both in EXPERT_HANDS.items()
        for hands, is_earlier in zip(both, (False, True), strict=True)
    ]


def curve_table() -> tuple[str, list[Row]]:
    cells = []
    for game, efforts in CURVES.items():
        cells.append(Cell(game, "counter", COUNTER_HANDS[game]))
        for effort, hands in efforts.items():
            cells.append(Cell(game, "expert" if effort == 1 else f"expert:effort={effort}", hands))
    return _STRENGTH, list(map(against_earlier, cells))


TABLES = {"counter": counter_table, "expert": expert_table, "curve": curve_table}


def print_table(name: str, bench: Bench, jobs: int) -> None:
    heading, rows = TABLES[name]()
    # One hand more of a cell would be played by two threads at once, so the largest stands for all.
    wanted = sorted({cell for cells, _ in rows for cell in cells}, key=lambda cell: cell.hands)
    largest = {(cell.game, cell.policy, cell.is_earlier): cell for cell in wanted}
    with ThreadPoolExecutor(jobs) as threads:
        list(threads.map(bench.play, largest.values()))
    print(f"\n| {heading} |")
    for cells, words in rows:
        print(f"| {' | '.join(words(*map(bench.play, cells)))} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit")
    parser.add_argument("--table", choices=TABLES, action="append")
    parser.add_argument("--keep", type=Path, help="a folder for the hands played so far")
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()
    for policy in ("counter", "expert"):  # compiled once here, and not in each of the jobs
        play_deals(load_policy(policy), as_rules("canfield"), range(1))
    with tempfile.TemporaryDirectory() as folder:
        keep = args.keep or Path(folder, "kept")
        keep.mkdir(parents=True, exist_ok=True)
        earlier = check_out(args.commit, Path(folder, "earlier"))
        bench = Bench(Baseline(), args.commit, earlier, keep)
        for name in args.table or TABLES:
            print_table(name, bench, args.jobs)


if __name__ == "__main__":
    main()

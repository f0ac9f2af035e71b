"""The solver against the answers of Solvitaire and of an independent exhaustive search."""

import json
from pathlib import Path

import pytest

from casino import Hand, Rules
from casino.search.solver import solve

SAMPLE = Path(__file__).parents[1] / "data" / "best-play.jsonl"


def decided(rows, budget, winnable):
    """Check every row, and return the share on which the search reached a verdict."""
    verdicts = 0
    for row in rows:
        hand = Hand(Rules(**row["rules"]), row["pack"])
        found = solve(hand, budget=budget, winnable=winnable)
        for move in found.moves:
            hand.play(move)
        assert hand.cards_home == found.cards <= found.upper, row
        assert found.cards <= row["at_most"] and found.upper >= row["at_least"], row
        verdicts += found.cards == found.upper or (winnable and found.upper < 52)
    return verdicts / len(rows)


@pytest.mark.parametrize("winnable", [False, True])
def test_sample(winnable):
    rows = map(json.loads, SAMPLE.read_text(encoding="utf-8").splitlines())
    assert decided(list(rows), 300_000, winnable) > 0.9


@pytest.mark.slow
@pytest.mark.parametrize("winnable", [False, True])
def test_whole_file(reference, winnable):
    assert decided(reference("best-play"), 50_000, winnable) > 0.85

import numpy as np
import pytest

from casino.stats.distribution import Distribution


def peak_hand_by_hand(moves, chances, hands):
    """Lindley's recursion with no transform, no blocks and nothing cut off."""
    kernel, fall, peak = np.bincount(moves - moves.min(), chances), -moves.min(), np.ones(1)
    for _ in range(hands):
        moved = np.append(np.convolve(peak, kernel), np.zeros(fall + 1))
        peak = np.trim_zeros(np.append(moved[: fall + 1].sum(), moved[fall + 1 :]), "b")
    return peak


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("side", [1, -1])
def test_the_peak_agrees_with_the_plain_recursion(seed, side):
    rng = np.random.default_rng(seed)
    moves = side * np.array([-4, *rng.integers(-4, 5, 3), rng.integers(5, 40)])
    chances = rng.dirichlet([3, 3, 3, 3, 0.3])
    hands = int(rng.choice([1, 2, 7, 50, 333, 700]))
    at_most = peak_hand_by_hand(moves, chances, hands).cumsum()
    found = Distribution.of(500 * moves, chances).peak(hands)
    ours = np.bincount(found.cents.clip(0) // 500, found.chances, len(at_most)).cumsum()
    assert found.exact
    assert np.abs(ours[: len(at_most)] - at_most).max() < 2e-7


def test_cover_is_the_least_amount_that_is_passed_so_seldom():
    amounts = Distribution.of([0, 100, 200, 300], [70, 20, 5, 5])
    assert [amounts.cover(p) for p in (0.5, 0.1, 0.09, 0.05, 0.01)] == [0, 100, 200, 200, 300]


def test_endless_cover_is_the_gamblers_ruin():
    coin = Distribution.of([-100, 100], [6, 4])
    assert coin.endless_cover((4 / 6) ** 5) == pytest.approx(500, abs=1)
    assert (-coin).endless_cover(0.05) is None
    assert Distribution.of([-100, 0], [1, 1]).endless_cover(0.05) == 0

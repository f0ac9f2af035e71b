"""The highest point of a random walk on a grid, many steps at a time.

One more step in front makes the peak max(0, step + peak), which is Lindley's recursion: convolve
the peak's distribution function with the step, and cut off what fell below zero. Away from zero a
block of steps is a single convolution. Near zero that also counts the paths that dipped below it
on the way, so they are taken out again, by a small matrix that serves for every block.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from casino.stats.intervals import Floats


@dataclass(frozen=True)
class StepBlock:
    """So many steps, and the points that the walk can fall and rise on the way."""

    steps: int
    fall: int
    rise: int


@dataclass(frozen=True)
class Walk:
    """The points by which one step moves, and the chance of each."""

    moves: NDArray[np.int64]
    chances: Floats

    def spectrum(self, size: int) -> NDArray[np.complex128]:
        """Of one step round a circle of so many points."""
        return np.fft.rfft(np.bincount(self.moves % size, self.chances, size))

    def advance(self, at_most: Floats, points: int, block: StepBlock, times: int) -> Floats:
        """From the chance that the peak is at most 0, 1, 2 ..., the same so many blocks later."""
        size = transform_size(points + block.fall + block.rise)
        spectrum = power(self.spectrum(size), block.steps)
        dips = self._dips(block)[:, :points] if block.steps > 1 else None
        circle = np.zeros(size)  # it ends with the points below zero
        circle[: points + block.fall] = 1
        circle[: min(points, len(at_most))] = at_most[:points]
        for _ in range(times):
            moved = np.fft.irfft(np.fft.rfft(circle) * spectrum, size)
            if dips is not None:
                moved[: dips.shape[1]] -= np.einsum("i,ij->j", circle[: len(dips)], dips)
            circle[:points] = moved[:points]
        return circle[:points]

    def advance_paying(self, at_most: Floats, floors: NDArray[np.int64], times: int) -> Floats:
        """As `advance`, a step at a time, where each move holds the peak at its own floor or above.

        No floor is below its move.
        """
        points, low = len(at_most), np.arange(floors.max())
        moves, place = np.unique(self.moves, return_inverse=True)
        allowed = np.zeros((len(low) + 1, len(moves)))
        np.add.at(allowed, (floors, place), self.chances)
        allowed, starts = allowed.cumsum(axis=0)[:-1], np.maximum(low[:, None] - moves, 0)
        size = transform_size(points + max(0, -int(moves[0])))
        spectrum, circle = self.spectrum(size), np.ones(size)
        circle[:points] = at_most
        for _ in range(times):
            near_zero = np.einsum("ij,ij->i", allowed, circle[starts])
            circle[:points] = np.fft.irfft(np.fft.rfft(circle) * spectrum, size)[:points]
            circle[low] = near_zero
        return circle[:points]

    def _dips(self, block: StepBlock) -> Floats:
        """The chance of going from one point to another in a block by way of a point below zero.

        Cut a path at its first lowest point, as Wiener and Hopf's factorisation does. The first
        part, read backwards, stays below its start, and the second never goes below its own.
        """
        size = transform_size(block.fall + block.rise + 1)
        allowed = np.zeros((2, size))
        allowed[0, size - block.fall :] = allowed[1, : block.rise + 1] = 1
        spectrum, parts = self.spectrum(size), np.zeros((block.steps + 1, 2, size))
        parts[0, :, 0] = 1
        for n in range(block.steps):
            parts[n + 1] = np.fft.irfft(np.fft.rfft(parts[n]) * spectrum, size) * allowed
        # By the depth of the lowest point and the height of the end above it, both from 1.
        down, up = parts[:, 0, : -block.fall - 1 : -1], parts[::-1, 1, 1 : block.rise + 1]
        # Not by `@`, whose threads make it several times slower on a busy machine.
        dips: Floats = np.einsum("ti,tj->ij", down.copy(), up.copy())
        rows = dips if len(dips) < dips.shape[1] else dips.T
        for n in range(len(rows) - 2, -1, -1):  # add up over how far below zero the path went
            rows[n, :-1] += rows[n + 1, 1:]
        return dips


def transform_size(points: int) -> int:
    """A length of at least so many points that transforms quickly."""
    unit = 1 << max(0, points.bit_length() - 3)
    return next(n * unit for n in (4, 5, 6, 8) if n * unit >= points)


def power(spectrum: NDArray[np.complex128], steps: int) -> NDArray[np.complex128]:
    """Many steps leave next to nothing of most frequencies, which then need no working out."""
    left = np.abs(spectrum) > 1e-18 ** (1 / steps) if steps else True
    return np.power(spectrum, steps, out=np.zeros_like(spectrum), where=left)

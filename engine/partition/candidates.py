"""Candidate points, which are fixed before any data is seen, and the table of their utilities."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.partition.function import SAME_VALUE
from engine.partition.rounding import to_lattice
from engine.partition.slices import Slice
from engine.partition.space import from_unit

_OFFSETS = 0.4714045207910317, 0.5235987755982988
"""√2/3 and π/6 of a grid cell. Ties lie on round numbers and diagonals, so no grid point does."""


@dataclass(frozen=True, eq=False)
class CandidateTable:
    """The verdict, the learning curve, random search and exponential weights all read this."""

    points: Floats
    """A row of coordinates for each candidate. The defaults come first."""
    values: Floats
    """The utilities as [file, candidate], with the files in the order given. NaN if one is not scored."""
    sign: int
    """−1 if smaller values are better."""

    def leaders(self, totals: Floats) -> Ints:
        """Return the best candidate for each row of total utilities.

        Of several, it is the first default if that is one, and otherwise the middle one, which tends to
        lie deep inside the best piece.
        """
        gains = self.sign * totals
        best = gains.max(axis=-1, keepdims=True)
        tied = gains >= best - SAME_VALUE * np.abs(best)
        ranks = tied.cumsum(axis=-1, dtype=np.int32)
        return np.where(tied[..., 0], 0, (ranks > ranks[..., -1:] // 2).argmax(axis=-1))

    def best_for(self, files: "Ints | list[int] | tuple[int, ...]") -> int:
        """Return the best candidate on some files."""
        return int(self.leaders(self.values[list(files)].sum(axis=0)))


def grid(slice: Slice, side: int) -> Floats:
    """Return every value of the discrete axes, crossed with `side` even values of at most two real ones."""
    offsets = iter(_OFFSETS)
    columns = [
        axis.values if axis.discrete else axis.from_unit((np.arange(side) + next(offsets)) / side)
        for axis in slice.axes
    ]
    points = np.stack(np.meshgrid(*columns, indexing="ij"), axis=-1).reshape(-1, len(columns))
    return np.asarray(points[slice.allows(points)])


def sobol_points(slice: Slice, count: int) -> Floats:
    """Return a scrambled Sobol set that is the same every time. The count is a power of 2."""
    from scipy.stats import qmc

    shares = qmc.Sobol(len(slice.axes), rng=0).random(count)
    points = to_lattice(from_unit(shares, slice.axes), slice.axes)
    return np.asarray(points[slice.allows(points)])

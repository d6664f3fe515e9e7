"""Sauer's sums, and the bound on the pseudo-dimension that follows from them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

LN2 = math.log(2)
EXACT_BITS = 1000
"""Counts are kept exactly up to this length, so that an exact one always fits a float."""


@dataclass(frozen=True)
class Count:
    """A whole number that may be too large for a float: its natural logarithm, and itself if short."""

    log: float
    exact: int | None = None

    @staticmethod
    def of(value: int) -> "Count":
        log = math.log(value) if value else -math.inf
        return Count(log, value if value.bit_length() <= EXACT_BITS else None)

    @property
    def log10(self) -> float:
        return self.log / math.log(10)

    def times(self, other: "Count") -> "Count":
        """Return the product of two counts."""
        if self.exact == 0 or other.exact == 0:
            return Count.of(0)
        if self.exact is None or other.exact is None:
            return Count(self.log + other.log)
        return Count.of(self.exact * other.exact)

    def pairs(self) -> "Count":
        """Return the number of unordered pairs of so many things."""
        return Count(2 * self.log - LN2) if self.exact is None else Count.of(math.comb(self.exact, 2))

    def __int__(self) -> int:
        """Return the number, rounded up in its leading digits where only its logarithm is known."""
        if self.exact is not None:
            return self.exact
        shift = max(int(self.log / LN2) - 40, 0)
        return math.ceil(math.exp(self.log * (1 + 1e-14) - shift * LN2)) << shift


def sauer(dimension: int, points: int) -> int:
    """Return Φ(d, t), the sum of C(t, i) over i ≤ d: the most patterns on t points in VC dimension d."""
    total = term = 1
    for size in range(min(dimension, points)):
        term = term * (points - size) // (size + 1)
        total += term
    return total


def log_binomial(total: int, chosen: int) -> float:
    """Return ln C(total, chosen). A difference of log-gammas would cancel to nothing for a large total."""
    chosen = min(chosen, total - chosen)
    rest = total - chosen
    if rest < 1000:
        return math.log(math.comb(total, chosen))
    stirling = (1 / total - 1 / rest) / 12
    falling = chosen * (math.log(total) - 1) + (rest + 0.5) * math.log1p(chosen / rest) + stirling
    return falling - math.lgamma(chosen + 1)


def log_sauer(dimension: int, points: Count) -> float:
    """Return ln Φ(d, t), in time that grows only with √d."""
    if dimension == 0:
        return 0.0
    total = points.exact
    if total is None:
        return dimension * points.log - math.lgamma(dimension + 1)
    if total <= dimension:
        return total * LN2
    if dimension <= 8:
        return math.log(sauer(dimension, total))
    if 2 * dimension >= total:
        left_out = log_sauer(total - dimension - 1, points)
        return total * LN2 + math.log1p(-math.exp(left_out - total * LN2))
    # Below the middle the terms fall off at least like a Gaussian, so the last few √d are all that count.
    sizes = np.arange(dimension, max(dimension - 8 * math.isqrt(dimension) - 60, 0), -1, dtype=np.float64)
    shares = np.cumprod(sizes / (float(total) - sizes + 1))
    return log_binomial(total, dimension) + math.log1p(float(shares.sum()))


def first_where(holds: Callable[[int], bool]) -> int:
    """Return the least positive integer with a property that, once it holds, holds for all larger ones."""
    low, high = 0, 1
    while not holds(high):
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high


@dataclass(frozen=True)
class Structure:
    """A piecewise-decomposable class of dual functions, by the three numbers that bound it."""

    piece_dimension: int
    """d_F, the pseudo-dimension of the pieces' dual class. It is 0 for constant pieces."""
    boundary_dimension: int
    """d_G, the VC dimension of the boundaries' dual class."""
    boundaries: Count
    """k, the most boundaries that one dual function has."""

    def log_cells(self, instances: int) -> float:
        """Return ln Φ(d_G, km), which bounds the cells that m instances' boundaries cut out."""
        return log_sauer(self.boundary_dimension, self.boundaries.times(Count.of(instances)))

    def most_cells(self, instances: int) -> Count:
        """Return Φ(d_G, km) itself, exactly if k is known exactly."""
        if self.boundaries.exact is None:
            return Count(self.log_cells(instances))
        return Count.of(sauer(self.boundary_dimension, self.boundaries.exact * instances))

    def log_patterns(self, instances: int) -> float:
        """Return ln of the growth bound Φ(d_G, km)·Φ(d_F, m) on the sign patterns of m instances."""
        return self.log_cells(instances) + log_sauer(self.piece_dimension, Count.of(instances))

    def pseudo_dimension(self) -> int:
        """Return the last m at which the growth bound reaches 2^m.

        ln Φ(d, t) is concave in t, so 2^m overtakes the growth bound once and for all.
        """
        # In these two cases the first shortfall is one pattern in 2^m, which no logarithm shows.
        if self.boundary_dimension == 0 or self.boundaries.exact == 0:
            return self.piece_dimension
        if self.piece_dimension == 0 and self.boundaries.exact == 1:
            return self.boundary_dimension
        return first_where(self._too_few_patterns) - 1

    def closed_form(self) -> float | None:
        """Return 4(d_G(3 + ln k) + 3·d_F), a looser bound that needs k ≥ 1."""
        if self.boundaries.exact == 0:
            return None
        return 4 * (self.boundary_dimension * (3 + self.boundaries.log) + 3 * self.piece_dimension)

    def _too_few_patterns(self, instances: int) -> bool:
        """Return whether the growth bound is below 2^m. A near tie is settled in integers."""
        margin = self.log_patterns(instances) - instances * LN2
        if abs(margin) > 1e-9 or self.boundaries.exact is None or instances > 10_000:
            return margin < -1e-9
        cells = sauer(self.boundary_dimension, self.boundaries.exact * instances)
        return cells * sauer(self.piece_dimension, instances) < 1 << instances


@dataclass(frozen=True)
class KnownStructure:
    """The three numbers of a `Structure`, each of which is None if it is not known."""

    piece_dimension: int | None
    """0 for constant pieces, and the number of parameters for linear ones."""
    boundary_dimension: int | None
    """The number of parameters, if the boundaries are thresholds or hyperplanes."""
    boundaries: int | None

    @property
    def complete(self) -> Structure | None:
        """Return the structure if all of it is known. Without one, no worst-case bound may be claimed."""
        if self.piece_dimension is None or self.boundary_dimension is None or self.boundaries is None:
            return None
        return Structure(self.piece_dimension, self.boundary_dimension, Count.of(self.boundaries))

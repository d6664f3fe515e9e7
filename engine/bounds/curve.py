"""The learning curve: the gap between training and test, measured over seeded splits, and its bounds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.bounds import gaps
from engine.bounds.gaps import Spread
from engine.errors import InputError
from engine.matching.series import DualSeries
from engine.partition.refinement import refine
from engine.partition.survey import Survey
from engine.work import INLINE, Work

FEWEST_FILES = 4
_SIZES = 10
_CELLS = 4000
"""Of a plane, for the estimate of the measured bound."""
_SPREADS = 5
"""The splits of each size on which the vectors are counted. Their number varies little."""


@dataclass(frozen=True, eq=False)
class Curve:
    """Its tables have a row for each size and a column for each split."""

    sizes: Ints
    train: Floats
    test: Floats
    """The mean on all the files that were not trained on."""
    variances: Floats
    """Of the test files' values."""
    spreads: tuple[tuple[Spread, ...], ...] = ()
    """Of the training files' utility vectors, on the first few splits. The ℓ1 loss has none."""
    spreads_complete: bool = False
    """Whether they cover every parameter. If not, the measured bound is an estimate."""

    @property
    def gaps(self) -> Floats:
        return np.abs(self.train - self.test)

    def bernstein(self, limit: float, delta: float) -> Floats:
        """For a test set of each size, at the median variance."""
        pairs = zip(np.median(self.variances, axis=1).tolist(), self.sizes.tolist(), strict=True)
        return np.array([limit * gaps.bernstein(each / limit / limit, size, delta) for each, size in pairs])

    def measured(self, limit: float, delta: float) -> Floats:
        """The data-dependent uniform bound at each size: its median over the splits."""
        bounds = [
            [gaps.by_measuring(spread, size, delta, limit) for spread in spreads]
            for spreads, size in zip(self.spreads, self.sizes.tolist(), strict=True)
        ]
        return np.asarray(limit * np.median(bounds, axis=1))


def _splits(count: int, repeats: int, seed: int) -> tuple[Ints, list[Ints]]:
    """The sizes, and an order of the files for each split. A size trains on the start of each order."""
    if count < FEWEST_FILES:
        raise InputError(f"A learning curve needs at least {FEWEST_FILES} files, and has {count} to work on.")
    random = np.random.default_rng(seed)
    sizes = np.unique(np.geomspace(1, count // 2, _SIZES).round().astype(np.int64))
    return sizes, [random.permutation(count) for _ in range(repeats)]


def _measure(
    values_after: Callable[[Ints, Work], Floats], sizes: Ints, orders: list[Ints], work: Work
) -> Curve:
    """`values_after` trains on some files, and gives every file's value at what it learned.

    The splits that are done at every size are offered as a curve so far.
    """

    def split(case: tuple[Ints, int], inner: Work) -> tuple[float, float, float]:
        train, test = np.split(case[0], [case[1]])
        values = values_after(train, inner)
        return float(values[train].mean()), float(values[test].mean()), float(values[test].var(ddof=1))

    found = np.full((len(orders), len(sizes), 3), np.nan)

    def so_far() -> Curve:
        train, test, variances = found[~np.isnan(found).any(axis=(1, 2))].T
        return Curve(sizes, train, test, variances)

    for index, figures in work.as_finished(split, list(product(orders, sizes.tolist())), "Training"):
        found[divmod(index, len(sizes))] = figures
        if not np.isnan(found[0]).any():
            work.partial(so_far)
    return so_far()


def of_tuning(survey: Survey[Any], repeats: int, seed: int = 0, work: Work = INLINE) -> Curve:
    """Each split is tuned exactly, and its utilities are read from the pieces."""
    files = np.array(survey.data.scored)
    sizes, orders = _splits(len(files), repeats, seed)

    def utilities_after(train: Ints, inner: Work) -> Floats:
        centre = np.array([survey.optimum(files[train].tolist(), inner).centre])
        return survey.data.by_file(survey.read(centre)[:, 0]).take(files)

    measured = _measure(utilities_after, sizes, orders, work)
    work.report(None, "Counting the utility vectors")
    refinement = refine(survey, survey.data.scored, work, _CELLS)
    vectors = refinement.distinct()[0]
    spreads = work.map(
        lambda size, inner: tuple(
            inner.map(lambda order, _: Spread.of(vectors[:, order[:size]]), orders[:_SPREADS])
        ),
        sizes.tolist(),
        "Counting the utility vectors",
    )
    complete = refinement.complete and refinement.breaks is not None
    return replace(measured, spreads=tuple(spreads), spreads_complete=complete)


def of_duals(targets: DualSeries, repeats: int, seed: int = 0, work: Work = INLINE) -> Curve:
    """The ℓ1 loss of the coordinate-wise median, which is 0 for a dual that no training instance has."""
    sizes, orders = _splits(len(targets), repeats, seed)

    def losses_after(train: Ints, _: Work) -> Floats:
        medians = np.nan_to_num(targets.medians(np.isin(np.arange(len(targets)), train)))
        return targets.losses(medians[targets.places])

    return _measure(losses_after, sizes, orders, work)

"""The learning curve: training and held-out means against the number of training files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.errors import InputError
from engine.matching.series import DualSeries
from engine.partition.candidates import CandidateTable
from engine.work import INLINE, Work

MIN_FILES = 4
_SIZE_COUNT = 12


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """Its tables have a row for each size and a column for each random split.

    For a table of candidates, the two means are adjusted for how easy their files are. That leaves their
    expectation as it is, and removes noise that would hide the curve.
    """

    sizes: Ints
    train: Floats
    held_out: Floats
    """The mean on all the files that were not trained on."""
    gaps: Floats
    """The distance between the two means, unadjusted, which is what the bounds speak of."""


def of_table(table: CandidateTable, files: Sequence[int], splits: int, work: Work = INLINE) -> LearningCurve:
    """Measure the curve of choosing the best candidate, on some of a table's files.

    >>> table = CandidateTable(np.array([[0.0], [1.0]]), np.array([[0.0, 1.0]] * 4), sign=1)
    >>> of_table(table, range(4), splits=3).held_out.mean(axis=1).tolist()
    [1.0, 1.0]
    """
    values = table.values[list(files)]
    difficulty = values.mean(axis=1) - values.mean()
    return _measure(
        lambda train: values[:, table.leaders(values[train].sum(axis=0))], difficulty, splits, work
    )


def of_duals(targets: DualSeries, splits: int, work: Work = INLINE) -> LearningCurve:
    """Measure the curve of the median's ℓ1 loss. A dual that no training instance has is predicted as 0."""

    def losses_after(train: Ints) -> Floats:
        medians = np.nan_to_num(targets.medians(np.isin(np.arange(len(targets)), train)))
        return targets.losses(medians[targets.places])

    # An instance's loss is 0 when it is the only one trained on, so an adjustment would add noise.
    return _measure(losses_after, np.zeros(len(targets)), splits, work)


def _measure(
    values_after: Callable[[Ints], Floats], difficulty: Floats, splits: int, work: Work
) -> LearningCurve:
    """Train on the start of each of some fixed random orders, holding out at least a fifth of the files.

    `values_after` trains on the files that it is given, and returns every file's value at what it learned.
    `difficulty` is how far each file's typical value lies from that of all files.
    """
    files = len(difficulty)
    if files < MIN_FILES:
        raise InputError(f"A learning curve needs at least {MIN_FILES} different files, and has {files}.")
    sizes = np.unique(np.geomspace(1, files - max(files // 5, 2), _SIZE_COUNT).round().astype(np.int64))
    random = np.random.default_rng(0)

    def measure_split(order: Ints, inner: Work) -> list[tuple[float, float, float]]:
        rows = []
        for size in sizes.tolist():
            inner.check()
            train, held_out = np.split(order, [size])
            values = values_after(train)
            gap, adjusted = abs(values[train].mean() - values[held_out].mean()), values - difficulty
            rows.append((adjusted[train].mean(), adjusted[held_out].mean(), gap))
        return rows

    orders = [random.permutation(files) for _ in range(splits)]
    return LearningCurve(sizes, *np.array(work.map(measure_split, orders, "Measuring the learning curve")).T)

"""The instances that an algorithm is tuned on, grouped into files, which are the unit of every statistic."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic

import numpy as np

from engine.arrays import Floats, Ints
from engine.partition.family import Family, Instance
from engine.work import INLINE, Work


@dataclass(frozen=True, eq=False)
class Dataset(Generic[Instance]):
    """A file's utility is the mean over its instances, and a mean over files weights them equally.

    Files are named by their index in the order given. Copies count as their first, the representative.
    """

    family: Family[Instance, Any]
    instances: tuple[Instance, ...]
    origins: tuple[tuple[int, int], ...]
    """For each instance, the file that it came from and its position there."""
    representatives: tuple[int, ...]
    """For each file, the one that it counts as."""
    undefined: tuple[tuple[int, int], ...]
    """The file and position of each instance that is left out because it has no utility."""

    @staticmethod
    def as_given(family: Family[Instance, Any], files: Sequence[Sequence[Instance]]) -> "Dataset[Instance]":
        """Take every file as it is, in the order given."""
        places = [(file, position) for file, own in enumerate(files) for position in range(len(own))]
        kept = tuple((file, at) for file, at in places if family.has_utility(files[file][at]))
        instances, undefined = tuple(files[file][at] for file, at in kept), sorted({*places} - {*kept})
        return Dataset(family, instances, kept, tuple(range(len(files))), tuple(undefined))

    @staticmethod
    def of(
        family: Family[Instance, Any],
        files: Sequence[Sequence[Instance]],
        near_copies: Iterable[tuple[int, int]] = (),
        work: Work = INLINE,
    ) -> "Dataset[Instance]":
        """Count copies once, and sort by content, so that no result depends on names or on order.

        Each pair of `near_copies` becomes one file with the instances of both.
        """
        given = Dataset.as_given(family, files)
        keys = work.map(lambda instance, _: family.content_key(instance), given.instances)
        contents: dict[int, list[str]] = {}
        for key, (file, _) in zip(keys, given.origins, strict=True):
            contents.setdefault(file, []).append(key)
        firsts: dict[tuple[str, ...], int] = {}
        equal = {file: firsts.setdefault(tuple(sorted(own)), file) for file, own in contents.items()}
        representatives = [equal.get(file, file) for file in range(len(files))]
        for pair in near_copies:
            kept, merged = sorted(representatives[file] for file in pair)
            representatives = [kept if each == merged else each for each in representatives]
        groups: dict[int, list[tuple[str, int]]] = {}
        for index, (file, _) in enumerate(given.origins):
            if equal[file] == file:
                groups.setdefault(representatives[file], []).append((keys[index], index))
        ordered = sorted(map(sorted, groups.values()), key=lambda group: [key for key, _ in group])
        order = [index for group in ordered for _, index in group]
        instances, origins = (
            tuple(given.instances[at] for at in order),
            tuple(given.origins[at] for at in order),
        )
        return Dataset(family, instances, origins, tuple(representatives), given.undefined)

    @cached_property
    def files(self) -> Ints:
        """For each instance, the file that it counts for."""
        return np.array([self.representatives[file] for file, _ in self.origins], np.int64)

    @cached_property
    def scored(self) -> tuple[int, ...]:
        """The representatives that have an instance with a utility, in the order of the instances."""
        return tuple(dict.fromkeys(self.files.tolist()))

    def split(self, test: Iterable[int]) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Return the scored files to train on, and those to hold out. A copy of a test file is held out."""
        held_out = {self.representatives[file] for file in test}
        train = tuple(file for file in self.scored if file not in held_out)
        return train, tuple(file for file in self.scored if file in held_out)

    def weights(self, files: Sequence[int]) -> Floats:
        """Return each instance's weight in the mean over some scored files. One given twice counts twice."""
        shares = np.bincount(files, minlength=len(self.representatives)) / len(files)
        return shares[self.files] / np.bincount(self.files)[self.files]

    def by_file(self, utilities: Floats) -> Floats:
        """Turn a row for each instance into a row for each file, which is NaN if it is not scored."""
        totals = np.zeros((len(self.representatives), *utilities.shape[1:]))
        np.add.at(totals, self.files, utilities)
        with np.errstate(invalid="ignore"):
            means = (totals.T / np.bincount(self.files, minlength=len(totals))).T
        return np.asarray(means[list(self.representatives)])

    def run(self, points: Floats, work: Work = INLINE, activity: str | None = None) -> Floats:
        """Run the algorithm at points of the whole space, and return the utilities as [instance, point]."""
        rows = work.map(
            lambda each, inner: self.family.utilities(each, points, inner), self.instances, activity
        )
        return np.array(rows, np.float64).reshape(len(self.instances), len(points))

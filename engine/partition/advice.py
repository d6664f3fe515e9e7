"""Whether to use the tuned point or to keep the default."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from engine.arrays import Floats
from engine.partition.comparison import Comparison, compare
from engine.partition.space import Point
from engine.partition.tuning import Trial, Tuning
from engine.partition.validation import MIN_FILES, Rounds, median_order, progressive_validation
from engine.work import INLINE, Work


@dataclass(frozen=True, eq=False)
class Advice:
    """Files that the user held out decide it. Without any, progressive validation does."""

    tuning: Tuning[Any]
    orders: Sequence[Rounds]
    """Empty if there are too few files."""

    @staticmethod
    def of(tuning: Tuning[Any], work: Work = INLINE) -> "Advice":
        files = tuning.data.scored
        return Advice(
            tuning, progressive_validation(tuning.table, files, work) if len(files) >= MIN_FILES else ()
        )

    @property
    def baseline_name(self) -> str:
        return next(iter(self.tuning.defaults))

    @property
    def baseline(self) -> Trial:
        """The setting that tuning has to beat."""
        return self.tuning.defaults[self.baseline_name]

    @cached_property
    def rounds(self) -> Rounds | None:
        """The median order against the baseline."""
        return (
            median_order(self.orders, self.baseline.by_file, self.tuning.table.sign)[0]
            if self.orders
            else None
        )

    @property
    def files(self) -> list[int]:
        """Those on which tuning was judged."""
        return list(self.tuning.test) or (self.rounds.files if self.rounds else [])

    @property
    def utilities(self) -> Floats:
        """On those files, each at a point that was tuned without it."""
        if self.rounds and not self.tuning.test:
            return self.rounds.utilities
        return self.tuning.best.by_file[self.files]

    def compare(self, ours: Floats, theirs: Floats) -> Comparison:
        """Compare utilities or costs, so that a positive gain is an improvement."""
        return compare(self.tuning.table.sign * ours, self.tuning.table.sign * theirs)

    @cached_property
    def comparisons(self) -> dict[str, Comparison]:
        """Tuning against each default."""
        defaults = self.tuning.defaults.items() if self.files else ()
        return {name: self.compare(self.utilities, trial.by_file[self.files]) for name, trial in defaults}

    @property
    def comparison(self) -> Comparison | None:
        return self.comparisons.get(self.baseline_name)

    @property
    def tuned(self) -> bool:
        """On few files the best point is often worse than the default, so it takes evidence of a gain."""
        return self.comparison is not None and self.comparison.verdict == "gain"

    @property
    def point(self) -> Point:
        return (self.tuning.best if self.tuned else self.baseline).point

    @cached_property
    def better_default(self) -> tuple[str, Comparison] | None:
        """Another well-known setting that clearly beats the baseline. Neither has learned from any file."""
        files = list(self.tuning.data.scored)
        rivals = {
            name: self.compare(trial.by_file[files], self.baseline.by_file[files])
            for name, trial in self.tuning.defaults.items()
        }
        clear = [(name, each) for name, each in rivals.items() if each.verdict == "gain" and self.files]
        return max(clear, key=lambda each: each[1].gain, default=None)

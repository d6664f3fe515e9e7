"""Whether to use the tuned point or to keep the default."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from engine.arrays import Floats
from engine.partition.comparison import CONFIDENCE, Comparison, compare
from engine.partition.space import Point
from engine.partition.tuning import Trial, Tuning
from engine.partition.validation import MIN_FILES, Rounds, median_order, progressive_validation
from engine.work import INLINE, Work

_SECOND_TEST_CONFIDENCE = 0.995
"""It is strict, so that a second chance adds little to the rate of false gains."""


@dataclass(frozen=True, eq=False)
class Advice:
    """Files that the user held out decide it. Without any, progressive validation does.

    That knows only the candidates. Where they miss most of the gain, a tuning on half the files is tested.
    """

    tuning: Tuning[Any]
    orders: Sequence[Rounds]
    """Empty if there are too few files."""
    on_half: Tuning[Any] | None = None

    @staticmethod
    def of(
        tuning: Tuning[Any],
        work: Work = INLINE,
        holding_out: Callable[[Sequence[int]], Tuning[Any]] | None = None,
    ) -> "Advice":
        """Judge a tuning. `holding_out` repeats it without the files that it is given."""
        files = tuning.data.scored
        orders = progressive_validation(tuning.table, files, work) if len(files) >= MIN_FILES else ()
        advice = Advice(tuning, orders)
        if (
            holding_out
            and not tuning.test
            and len(files) >= 2 * MIN_FILES
            and advice._candidates_fall_short()
        ):
            return Advice(tuning, orders, holding_out(files[1::2]))
        return advice

    def _candidates_fall_short(self) -> bool:
        """Return whether the best point gains clearly on its own files, and twice what any candidate does."""
        tuning, table = self.tuning, self.tuning.table
        candidate = table.values[list(tuning.train), table.best_for(tuning.train)].mean()
        halfway = (tuning.best.train + self.baseline.train) / 2
        return table.sign * (halfway - candidate) > 0 and self._passes_second_test(tuning.best, tuning.train)

    def _passes_second_test(self, trial: Trial, files: Sequence[int]) -> bool:
        ours, theirs = (each.by_file[list(files)] for each in (trial, self.baseline))
        return self.compare(ours, theirs, _SECOND_TEST_CONFIDENCE).verdict == "gain"

    @cached_property
    def split(self) -> Tuning[Any] | None:
        """The tuning whose held-out files decide, unless progressive validation does."""
        if self.on_half and self._passes_second_test(self.on_half.best, self.on_half.test):
            return self.on_half
        return self.tuning if self.tuning.test else None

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
        return list(self.split.test) if self.split else self.rounds.files if self.rounds else []

    @property
    def utilities(self) -> Floats:
        """On those files, each at a point that was tuned without it."""
        if self.rounds and not self.split:
            return self.rounds.utilities
        return (self.split or self.tuning).best.by_file[self.files]

    def compare(self, ours: Floats, theirs: Floats, confidence: float = CONFIDENCE) -> Comparison:
        """Compare utilities or costs, so that a positive gain is an improvement."""
        return compare(self.tuning.table.sign * ours, self.tuning.table.sign * theirs, confidence)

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

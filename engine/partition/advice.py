"""Whether to use the tuned point or to keep the default."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from engine.arrays import Floats
from engine.partition.comparison import Comparison, compare
from engine.partition.family import Point
from engine.partition.progressive import Progression
from engine.partition.tuning import Trial, Tuning


@dataclass(frozen=True, eq=False)
class Advice:
    """Test files that the user chose decide it. Without any the rounds do, and without those nothing can."""

    tuning: Tuning[Any]
    progression: Progression | None

    @property
    def files(self) -> list[int]:
        """Those on which tuning was judged."""
        return list(self.tuning.test) or (self.progression.files if self.progression else [])

    @property
    def utilities(self) -> Floats:
        """On those files, each at a point that was tuned without it."""
        if self.progression and not self.tuning.test:
            return self.progression.utilities
        return self.tuning.recommended.by_file[self.files]

    @cached_property
    def comparisons(self) -> dict[str, Comparison]:
        defaults = self.tuning.defaults.items() if self.files else ()
        return {name: compare(self.utilities, trial.by_file[self.files]) for name, trial in defaults}

    @property
    def baseline(self) -> str:
        return next(iter(self.tuning.defaults))

    @property
    def usual(self) -> Trial:
        return self.tuning.defaults[self.baseline]

    @property
    def comparison(self) -> Comparison | None:
        return self.comparisons.get(self.baseline)

    @property
    def tuned(self) -> bool:
        """On few files the best point is often worse than the default, so it takes evidence of a gain."""
        return self.comparison is not None and self.comparison.verdict == "gain"

    @property
    def point(self) -> Point:
        return (self.tuning.recommended if self.tuned else self.usual).point

    @property
    def more_files(self) -> int | None:
        """About how many more would settle an open case."""
        needed = self.comparison.files_to_settle if self.comparison else None
        if needed is None:
            return None
        share_judged = 1 if self.tuning.test else len(self.files) / len(self.tuning.train)
        return max(round((needed - len(self.files)) / share_judged), 1)

    @cached_property
    def better_default(self) -> tuple[str, Comparison] | None:
        """Another well-known setting that clearly beats the first. Neither has learned from any file."""
        files = list(self.tuning.survey.scored)
        rivals = {
            name: compare(trial.by_file[files], self.usual.by_file[files])
            for name, trial in self.tuning.defaults.items()
        }
        clear = [(name, each) for name, each in rivals.items() if each.verdict == "gain" and self.files]
        return max(clear, key=lambda each: each[1].gain, default=None)

"""From the calculator's inputs to a pseudo-dimension, and to the sample size or error that follows."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from ddad_gui.studies.bounds.settings import CalculatorSettings, CalculatorView
from ddad_gui.studies.study import Scene
from engine.bounds import classes, gaps
from engine.bounds.gaps import WorstCase
from engine.bounds.growth import Count, Structure
from engine.errors import InputError
from engine.words import count, count_at_most

_SMALLEST_ERROR = 1e-60
"""As a share of the range. Below this the sample size would overflow a float."""


@dataclass(frozen=True)
class AlgorithmClass:
    """A class of algorithms on instances of a given size."""

    name: str
    """With its size, to open a sentence."""
    structure: Structure
    lecture: Structure
    """The looser d_F, d_G and k that the lecture uses."""
    limit: float
    """H: every utility or loss lies in [0, H]."""


def stated_class(settings: CalculatorSettings) -> AlgorithmClass:
    """Return the class that the settings describe."""
    match settings.algorithm:
        case "mwis":
            vertices, parameters = settings.vertices, settings.parameters
            name = f"Greedy MWIS on {count_at_most(vertices)} {'vertex' if vertices == 1 else 'vertices'}"
            structure = classes.mwis(vertices, settings.degree, parameters)
            return AlgorithmClass(
                name, structure, classes.mwis_in_lecture(vertices, parameters), settings.limit
            )
        case "alignment":
            size = settings.first_length, settings.second_length, settings.weights
            name = f"Alignment of {count_at_most(size[0])} with {count_at_most(size[1])} letters"
            return AlgorithmClass(
                name, classes.alignment(*size), classes.alignment_in_lecture(*size), settings.limit
            )
        case "duals":
            duals = settings.duals
            name, limit = f"The ℓ₁ loss on {count(duals, 'dual')}", 2 * duals * settings.cost_bound
            return AlgorithmClass(name, classes.duals(duals), classes.duals_in_lecture(duals), limit)
    structure = Structure(
        settings.piece_dimension, settings.boundary_dimension, Count.of(settings.boundaries)
    )
    numbers = map(count_at_most, (settings.piece_dimension, settings.boundary_dimension, settings.boundaries))
    name = "A class with dꜰ = {}, dɢ = {} and k = {}".format(*numbers)
    return AlgorithmClass(name, structure, structure, settings.limit)


@dataclass(frozen=True)
class Bound:
    """An error bound as a function of the number of instances, in the utility's own units."""

    error: Callable[[int], float]
    samples: int
    """The fewest instances that bring the error down to ε."""


@dataclass(frozen=True)
class Calculation:
    settings: CalculatorSettings
    subject: AlgorithmClass

    def __post_init__(self) -> None:
        if self.settings.epsilon / self.subject.limit < _SMALLEST_ERROR:
            raise InputError(f"ε / H must be at least {_SMALLEST_ERROR:g}.")

    @cached_property
    def worst_case(self) -> WorstCase:
        return WorstCase(self.subject.structure)

    @property
    def dimension(self) -> int:
        """Return the bound on the pseudo-dimension."""
        return self.worst_case.dimension

    @property
    def lecture_dimension(self) -> int:
        """Return the lecture's closed form, in which k = 0 has to count as 1."""
        lecture = self.subject.lecture
        boundaries = Count.of(1) if lecture.boundaries.exact == 0 else lecture.boundaries
        return math.floor(replace(lecture, boundaries=boundaries).closed_form() or 0)

    @cached_property
    def bounds(self) -> dict[str, Bound]:
        """Return each bound that applies to the class, by its name in the JSON."""
        structure, delta = self.subject.structure, self.settings.delta
        shares: dict[str, Callable[[int], float]] = {
            "counting": lambda m: gaps.by_counting(structure, m, delta),
            "pseudo-dimension": lambda m: gaps.by_pseudo_dimension(self.dimension, m, delta),
            "lecture": lambda m: gaps.by_pseudo_dimension(self.lecture_dimension, m, delta),
            "online-to-batch": lambda m: gaps.online_to_batch(m, delta),
            "held-out": lambda m: gaps.hoeffding(m, delta),
        }
        if structure.piece_dimension:
            del shares["counting"]
        if self.settings.algorithm != "duals":
            del shares["online-to-batch"]
        return {name: self._bound(share) for name, share in shares.items()}

    @cached_property
    def uniform(self) -> Bound:
        """Return the smaller of the counting and pseudo-dimension bounds, which gives the answer."""
        return self._bound(lambda m: self.worst_case.gap(m, self.settings.delta))

    @cached_property
    def excess(self) -> dict[str, Bound]:
        """Return both bounds on how far the learned duals' expected loss is above the best."""
        # The learned duals may look too good by the uniform error, and the best ones too bad.
        uniform = self._bound(lambda m: 2 * self.worst_case.gap(m, self.settings.delta))
        return {"uniform": uniform, "online-to-batch": self.bounds["online-to-batch"]}

    @property
    def instances(self) -> int:
        """Return the number of instances that the user has, or else the number needed."""
        return self.settings.instances or self.uniform.samples

    @property
    def error(self) -> float:
        """Return the uniform bound at `instances`."""
        return self.uniform.error(self.instances)

    @property
    def best_bound(self) -> str:
        """Return the name of the bound that gives `error`."""
        return self.worst_case.name(self.instances, self.settings.delta)

    @property
    def lecture_undercounts(self) -> bool:
        """Return whether the lecture's count of alignments is too low, as it is for a single letter."""
        settings = self.settings
        return settings.algorithm == "alignment" and min(settings.first_length, settings.second_length) == 1

    def _bound(self, share: Callable[[int], float]) -> Bound:
        """Scale a bound that is a share of the range, and solve it for ε."""

        def error(instances: int) -> float:
            return self.subject.limit * share(instances)

        return Bound(error, gaps.instances_for(error, self.settings.epsilon))


CalculatorScene = Scene[CalculatorSettings, CalculatorView, Calculation]

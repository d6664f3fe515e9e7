"""What the calculator knows of each class: its numbers, its name, and how its size varies."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ddad_gui.studies.bounds.settings import CalculatorSettings
from engine.bounds import classes, gaps
from engine.bounds.gaps import WorstCase
from engine.bounds.growth import Count, Structure
from engine.bounds.plan import SamplePlan
from engine.words import about, count, count_at_most


def _structures(settings: CalculatorSettings) -> tuple[Structure, Structure]:
    match settings.algorithm:
        case "mwis":
            return (
                classes.mwis(settings.vertices, settings.degree, settings.parameters),
                classes.mwis_in_lecture(settings.vertices, settings.parameters),
            )
        case "alignment":
            size = settings.first_length, settings.second_length, settings.weights
            return classes.alignment(*size), classes.alignment_in_lecture(*size)
        case "duals":
            return classes.duals(settings.duals), classes.duals_in_lecture(settings.duals)
    given = Structure(settings.piece_dimension, settings.boundary_dimension, Count.of(settings.boundaries))
    return given, given


def plan_for(settings: CalculatorSettings) -> SamplePlan:
    tight, lecture = _structures(settings)
    limit = 2 * settings.duals * settings.cost_bound if settings.algorithm == "duals" else settings.limit
    epsilon = settings.epsilon * (limit if settings.units == "share" else 1)
    return SamplePlan(WorstCase(tight), lecture, limit, epsilon, settings.delta)


def largest_degree(settings: CalculatorSettings) -> int:
    return settings.vertices - 1 if settings.degree is None else min(settings.degree, settings.vertices - 1)


def subject(settings: CalculatorSettings) -> str:
    """The class with its size, to open a sentence."""
    match settings.algorithm:
        case "mwis":
            vertices = (
                "1 vertex" if settings.vertices == 1 else f"{count_at_most(settings.vertices)} vertices"
            )
            degree = (
                ""
                if settings.degree is None
                else f" of degree at most {count_at_most(largest_degree(settings))}"
            )
            return f"Greedy MWIS in {'α' if settings.parameters == 1 else '(α, β)'} on {vertices}{degree}"
        case "alignment":
            lengths = f"{count_at_most(settings.first_length)} × {count_at_most(settings.second_length)}"
            return f"Alignment of {lengths} letters with {count(settings.weights, 'weight')}"
        case "duals":
            return f"The ℓ₁ loss on {count(settings.duals, 'dual')}, with C = {about(settings.cost_bound, 6)}"
    return f"A class with k = {count_at_most(settings.boundaries)} boundaries"


def sizing(settings: CalculatorSettings) -> tuple[str, int, Callable[[int], CalculatorSettings]]:
    """What the instances' size is called, what it is now, and the settings at another size."""
    match settings.algorithm:
        case "mwis":
            return "vertices n", settings.vertices, lambda size: replace(settings, vertices=size)
        case "duals":
            return "duals n", settings.duals, lambda size: replace(settings, duals=size)
        case "alignment":
            shorter, longer = sorted((settings.first_length, settings.second_length))
            return (
                "length of the longer sequence",
                longer,
                lambda size: replace(settings, first_length=-(-size * shorter // longer), second_length=size),
            )
    return "boundaries k", settings.boundaries, lambda size: replace(settings, boundaries=size)


@dataclass(frozen=True)
class Bound:
    name: str
    gap: Callable[[int], float]
    instances: int
    """The fewest that bring the gap to ε."""


@dataclass(frozen=True)
class Calculation:
    settings: CalculatorSettings
    plan: SamplePlan
    bounds: dict[str, Bound]
    """Those that apply to the class."""

    @staticmethod
    def of(settings: CalculatorSettings) -> "Calculation":
        plan = plan_for(settings)
        listed = {
            "counting": ("counting", plan.counting, not plan.tight.structure.piece_dimension),
            "pseudo-dimension": ("pseudo-dimension", plan.by_dimension, True),
            "lecture": ("as in the lecture", plan.in_lecture, True),
            "online-to-batch": (
                "online-to-batch",
                plan.online_to_batch,
                settings.algorithm == "duals",
            ),
            "held-out": ("checking one fixed value", plan.held_out, True),
        }
        bounds = {
            key: Bound(name, gap, gaps.instances_for(gap, plan.epsilon))
            for key, (name, gap, applies) in listed.items()
            if applies
        }
        return Calculation(settings, plan, bounds)

    @property
    def samples(self) -> int:
        """The fewest instances at which a worst-case uniform bound is at most ε."""
        return min(
            self.bounds[key].instances for key in ("counting", "pseudo-dimension") if key in self.bounds
        )

    @property
    def instances(self) -> int:
        """Those that the user has, or else those needed."""
        return self.settings.instances or self.samples

    @property
    def gap(self) -> float:
        return self.plan.uniform(self.instances)

    @property
    def best(self) -> str:
        return self.plan.tight.name(self.instances, self.plan.delta)

    @property
    def lecture_undercounts(self) -> bool:
        settings = self.settings
        return settings.algorithm == "alignment" and min(settings.first_length, settings.second_length) == 1

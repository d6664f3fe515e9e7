"""One instance, solved cold and perhaps warm, with every step kept."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ddad_gui.studies.matching.settings import MatchSettings, MatchView
from ddad_gui.studies.matching.solving import costs_of
from ddad_gui.studies.study import Request, Scene
from ddad_gui.workspace.cache import Cache
from engine.arrays import Ints
from engine.errors import InputError
from engine.instances import Change, Costs
from engine.matching import Duals, Largest, Solution, Surface, cheapest_largest
from engine.matching.costs import costs_at
from engine.matching.steps import Recording, record
from engine.matching.what_if import Scenario, nearest_optimum, scenario
from engine.words import number, shortened
from engine.work import Work

Side = Literal[0, 1]
"""Rows or columns, as an index into a shape or an edge."""

ROWS: Side = 0
COLUMNS: Side = 1
SIDES = ROWS, COLUMNS
NOUNS = "row", "column"
"""For keys and formulas, which never hold a user's text."""
SYMBOLS = "u", "v"


@dataclass(frozen=True, eq=False)
class Matched:
    given: Costs
    changes: tuple[Change, ...]
    scenario: Scenario
    """The given costs with the changes made. All rows and columns are counted in these."""
    before: Solution | None
    """The optimum without the changes, if there are any."""
    maximize: bool
    run: Recording
    cold: Recording
    """The same as `run`, unless that has a warm start."""
    largest: Largest | None
    """What an infeasible instance offers instead."""
    accepted: bool
    """Whether the user takes that offer."""
    notices: tuple[str, ...]

    @property
    def costs(self) -> Costs:
        return self.scenario.costs

    @cached_property
    def origins(self) -> tuple[Ints, Ints]:
        """The index of each row, and of each column, in the user's table."""
        return self.given.holders[self.scenario.rows], self.scenario.columns

    def as_given(self, pairs: Ints) -> Ints:
        return np.column_stack([self.origins[side][pairs[:, side]] for side in SIDES])

    def given_label(self, side: Side, origin: int) -> str | int:
        labels = self.given.column_labels if side else self.given.given_labels
        return labels[origin] if labels else int(origin)

    def given_name(self, side: Side, origin: int) -> str:
        """For a sentence. Unlike a seat's name, it has no number of its own."""
        label = shortened(str(self.given_label(side, origin)), 28)
        return f"{self.noun(side)} {label}" if label.isdigit() else label

    @property
    def answer(self) -> Solution | Largest | None:
        return self.run.solution or (self.largest if self.accepted else None)

    @property
    def solution(self) -> Solution:
        if self.run.solution is None:
            raise InputError("An infeasible instance has no optimal duals, and so no margins either.")
        return self.run.solution

    @property
    def warm(self) -> bool:
        return self.run is not self.cold

    @property
    def sign(self) -> int:
        """A slack is this times c − u − v."""
        return -1 if self.maximize else 1

    @property
    def smaller(self) -> Side:
        """The side that must be covered, and that the trees grow from."""
        return COLUMNS if self.costs.shape[0] > self.costs.shape[1] else ROWS

    @property
    def optimum(self) -> str:
        return "greatest total" if self.maximize else "least cost"

    def labels(self, side: Side) -> tuple[str, ...] | None:
        return self.costs.column_labels if side else self.costs.row_labels

    def noun(self, side: Side) -> str:
        """What the user's file calls a row or a column, such as "driver"."""
        return self.costs.nouns[side]

    def label(self, side: Side, index: int) -> str:
        """For an axis or a table. Without labels it is the index, counted from 0."""
        labels = self.labels(side)
        return labels[index] if labels else str(index)

    def name(self, side: Side, index: int) -> str:
        """For a sentence."""
        label = shortened(self.label(side, index), 28)
        return f"{self.noun(side)} {label}" if label.partition(" #")[0].isdigit() else label

    def edge_name(self, row: int, column: int) -> str:
        return f"{self.name(ROWS, row)} – {self.name(COLUMNS, column)}"

    def cost(self, row: int, column: int) -> float:
        return float(costs_at(self.costs, row, column))


MatchScene = Scene[MatchSettings, MatchView, Matched]


def amount(value: float, digits: int = 6) -> str:
    """A cost or a dual, where NaN is one that a prediction does not know."""
    return "?" if value != value else number(value, digits)


def run(request: Request[MatchSettings], work: Work, cache: Cache) -> Matched:
    instance, settings = request.instances[0], request.settings
    given, changes, maximize = costs_of(instance), instance.changes, settings.maximize
    start = settings.start.duals() if settings.start else None
    predicted = start.on(given, maximize) if start else None
    notices = _start_notices(predicted) if predicted and not isinstance(start, Surface) else ()

    def recorded(made: tuple[Change, ...], tried: Scenario, warm: bool) -> Recording:
        def solve() -> Recording:
            duals = None
            if warm and predicted:
                duals = Duals(predicted.row_duals[tried.rows], predicted.column_duals[tried.columns])
            return record(tried.costs, duals, maximize=maximize, from_zero=settings.from_zero, work=work)

        key = Recording, given.digest, made, maximize, settings.from_zero, warm and settings.start
        return cache.get(key, solve)

    tried, warm = scenario(given, changes), bool(predicted and predicted.known)
    cold = recorded(changes, tried, False)
    shown = recorded(changes, tried, True) if warm else cold
    before = recorded((), scenario(given, ()), warm).solution if changes else None
    if before and shown.solution:
        nearest = nearest_optimum(tried.costs, shown.solution, tried.remaining(before.pairs), work)
        shown = replace(shown, solution=nearest)
    largest = None if cold.solution else cheapest_largest(tried.costs, maximize=maximize, work=work)
    return Matched(
        given,
        changes,
        tried,
        before,
        maximize,
        shown,
        cold if warm else shown,
        largest,
        settings.largest,
        notices,
    )


def _start_notices(start: Duals) -> tuple[str, ...]:
    if not start.known:
        return ("The warm start knows none of these labels, so the start is cold.",)
    size = len(start.vector)
    return (f"The warm start knows {start.known:,} of the {size:,} duals.",) if start.known < size else ()

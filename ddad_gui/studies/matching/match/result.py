"""The run of the `match` study: one instance, with the user's what-if changes, solved."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypeVar

import numpy as np

from ddad_gui.studies.matching.settings import MatchSettings, MatchView
from ddad_gui.studies.matching.solving import costs_of, maximise_notice
from ddad_gui.studies.study import Request, Scene
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Instance
from engine import matching
from engine.arrays import Ints
from engine.errors import InputError
from engine.instances import Change, Costs
from engine.matching.costs import costs_at
from engine.matching.margins import Swap
from engine.matching.steps import Recording, record
from engine.matching.what_if import Scenario, apply_changes, nearest_optimum, with_change
from engine.words import number, quoted, shortened
from engine.work import Work

Value = TypeVar("Value")
Side = Literal[0, 1]
"""Rows or columns, as an index into a shape or a pair."""

ROWS: Side = 0
COLUMNS: Side = 1
SIDES = ROWS, COLUMNS
NO_PAIRS = np.empty((0, 2), np.int64)

_LARGEST_DRAWN_INFEASIBLE = 100_000


@dataclass(frozen=True, eq=False)
class MatchResult:
    """Rows and columns are counted as in `costs`, where a row of capacity k stands k times."""

    scenario: Scenario
    settings: MatchSettings
    start: matching.Duals | None
    """The warm start, if there is one that knows any dual."""
    solution: matching.Solution | None = None
    violator: matching.HallViolator | None = None
    """Why there is no solution."""
    partial: matching.PartialMatching | None = None
    """The best that can be done then, if the settings allow a partial matching."""
    unchanged: matching.Solution | None = None
    """The optimum of the instance as given, if there are what-if changes."""
    notices: tuple[str, ...] = ()
    _computed: dict[Hashable, Any] = field(default_factory=dict, init=False)

    @property
    def costs(self) -> Costs:
        return self.scenario.costs

    @property
    def answer(self) -> matching.Solution | matching.PartialMatching | None:
        return self.solution or self.partial

    @property
    def pairs(self) -> Ints:
        return self.answer.pairs if self.answer else NO_PAIRS

    @property
    def sign(self) -> Literal[1, -1]:
        """A slack is this times the cost less its two duals."""
        return -1 if self.settings.maximize else 1

    @property
    def smaller(self) -> Side:
        """The side that must be covered, and that the search trees grow from."""
        return COLUMNS if self.costs.shape[ROWS] > self.costs.shape[COLUMNS] else ROWS

    @cached_property
    def margins(self) -> matching.Margins | None:
        """None where there are no exact optimal duals to work them out from."""
        solution = self.solution
        return matching.Margins(self.scenario, solution) if solution and solution.duals_prove else None

    def runners_up(self, work: Work) -> dict[int, Swap | None]:
        """Return for each row the cheapest swap that gives it something else."""
        return self._once("runners-up", lambda: self.margins.runners_up(work) if self.margins else {})

    def recording(self, work: Work, cold: bool = False) -> Recording:
        """Return the steps of the Hungarian method from the warm start, or from none if `cold`."""
        start, settings = None if cold else self.start, self.settings

        def compute() -> Recording:
            run = record(
                self.costs, start, maximize=settings.maximize, from_zero=settings.from_zero, work=work
            )
            return replace(run, solution=self.solution) if self.solution else run

        return self._once((Recording, start is None), compute)

    def _once(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        if key not in self._computed:
            self._computed[key] = compute()
        return self._computed[key]  # type: ignore[no-any-return]

    def table_indices(self, side: Side) -> Ints:
        """Return the index that each row, or each column, has in the user's table."""
        return self.scenario.columns if side else self.scenario.table_rows

    def table_label(self, side: Side, table_index: int) -> str | int:
        """Return the label in the user's table, or else the index."""
        given = self.scenario.given
        labels = given.column_labels if side else given.given_labels
        return labels[table_index] if labels else int(table_index)

    def table_name(self, side: Side, table_index: int) -> str:
        """Return a name for a sentence, such as "Ada" or "row 3"."""
        label = shortened(str(self.table_label(side, table_index)), 24)
        return f"{self.costs.nouns[side]} {label}" if label.isdigit() else label

    def name(self, side: Side, index: int) -> str:
        return self.table_name(side, self.table_indices(side)[index])

    def label(self, side: Side, index: int) -> str:
        """Return a label for an axis, which tells the seats of one row apart."""
        labels = self.costs.column_labels if side else self.costs.row_labels
        return labels[index] if labels else str(index)

    def pair_name(self, row: int, column: int) -> str:
        return f"{self.name(ROWS, row)} – {self.name(COLUMNS, column)}"

    def cost(self, row: int, column: int) -> float:
        return float(costs_at(self.costs, row, column))


MatchScene = Scene[MatchSettings, MatchView, MatchResult]


def amount(value: float, digits: int = 10) -> str:
    """Format a cost or a dual. NaN is a dual that a prediction does not know."""
    return "?" if value != value else number(value, digits)


def run(request: Request[MatchSettings], work: Work, cache: Cache) -> MatchResult:
    instance, settings = request.instances[0], request.settings
    changes, refusals = all_changes(instance, settings)
    if refusals:
        raise InputError(refusals[0])
    result = solve_instance(costs_of(instance), changes, settings, work)
    if result.violator and not result.answer and min(result.costs.shape) > _LARGEST_DRAWN_INFEASIBLE:
        raise matching.Infeasible(result.violator, result.costs)
    return result


def all_changes(instance: Instance, settings: MatchSettings) -> tuple[tuple[Change, ...], list[str]]:
    """Return an instance's what-if changes with the settings' forced and forbidden pairs, and a sentence
    for each of those that the instance does not have."""
    costs, changes, refusals = costs_of(instance), instance.changes, []
    for pair in dict.fromkeys((*settings.forbid, *settings.force)):
        ends = zip(
            pair, (costs.given_labels, costs.column_labels), (costs.given_height, costs.shape[1]), strict=True
        )
        row, column = (_index_of(*end) for end in ends)
        name = " – ".join(map(quoted, pair))
        if row is None or column is None:
            side = ROWS if row is None else COLUMNS
            refusals.append(f"There is no {costs.nouns[side]} {quoted(pair[side])}.")
        elif pair not in settings.force:
            if row in costs.holders:  # A row of capacity 0 has no pairs.
                changes = with_change(costs, changes, Change("cost", row, column, np.inf))
        elif not np.isfinite(costs_at(costs, np.flatnonzero(costs.holders == row), column)).any():
            refusals.append(f"The pair {name} is not allowed, so it cannot be forced.")
        else:
            before, changes = changes, with_change(costs, changes, Change("force", row, column))
            if pair in settings.forbid or len(changes) <= len(before):
                raise InputError(f"Forcing {name} contradicts another pair that is forced or forbidden.")
    return changes, refusals


def _index_of(name: str, labels: tuple[str, ...] | None, count: int) -> int | None:
    """Return the index of a label, or on a side without labels the index that the name spells."""
    if labels:
        return labels.index(name) if name in labels else None
    return int(name) if name.isdecimal() and int(name) < count else None


def solve_instance(
    given: Costs, changes: tuple[Change, ...], settings: MatchSettings, work: Work
) -> MatchResult:
    """Solve an instance with some changes made. Of several optima, take the nearest to the unchanged one."""
    maximize, notices = settings.maximize, maximise_notice(given, settings.maximize)
    start = settings.start.duals().on(given, maximize) if settings.start else None
    if start and settings.start and not settings.start.anchors and start.known < sum(given.shape):
        notices.append(f"The warm start knows {start.known:,} of the {sum(given.shape):,} duals.")

    def solve(scenario: Scenario) -> MatchResult:
        own = start and matching.Duals(start.row_duals[scenario.rows], start.column_duals[scenario.columns])
        result = MatchResult(scenario, settings, own if own and own.known else None, notices=tuple(notices))
        if settings.from_zero:  # The answer must be the one that these steps end on.
            recording = result.recording(work)
            return replace(result, solution=recording.solution, violator=recording.violator)
        try:
            return replace(result, solution=matching.solve(scenario.costs, own, maximize=maximize, work=work))
        except matching.Infeasible as infeasible:
            return replace(result, violator=infeasible.violator)

    result = solve(apply_changes(given, changes))
    if changes and (plain := solve(apply_changes(given, ()))).solution:
        earlier = plain.scenario.to_table(plain.pairs)
        nearest = result.solution and nearest_optimum(result.scenario, result.solution, earlier, work)
        result = replace(result, solution=nearest, unchanged=plain.solution)
    if result.violator and settings.largest:
        return replace(result, partial=matching.cheapest_largest(result.costs, maximize=maximize, work=work))
    return result

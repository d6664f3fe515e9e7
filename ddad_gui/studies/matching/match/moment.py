"""What is on show at one step of a run: the duals, and each edge's part in it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ddad_gui.studies.matching.match.result import COLUMNS, ROWS, SIDES, Matched, MatchScene, Side
from engine.arrays import Floats, Ints
from engine.matching import Duals, HallViolator
from engine.matching.steps import SPARE, Event, Recording, Step

_ROUNDING = 1e-11
_NO_EDGES = np.empty((0, 2), np.int64)


def real(edges: Ints) -> Ints:
    """Without the edges of a rectangle's padding."""
    return np.compress((edges != SPARE).all(axis=1), edges, axis=0)


@dataclass(frozen=True, eq=False)
class Moment:
    result: Matched
    run: Recording
    index: int
    step: Step

    @cached_property
    def tolerance(self) -> float:
        """A slack within this is tight."""
        rounding = _ROUNDING * float(np.nanmax(np.abs(self.step.duals.vector)))
        return min(rounding, 0.25) if self.run.integral else rounding

    @cached_property
    def duals(self) -> tuple[Floats, Floats]:
        """The rows' and the columns', with rounding's dust swept to 0."""
        rows, columns = self.step.duals.row_duals, self.step.duals.column_duals
        return self.tidy(rows), self.tidy(columns)

    def tidy(self, values: Floats) -> Floats:
        return np.where(np.abs(values) <= self.tolerance, 0.0, values)

    def slack(self, costs: Floats | float, rows: Ints | int, columns: Ints | int) -> Floats:
        """It is inf on a forbidden pair, and NaN where a dual is unknown."""
        duals = self.step.duals
        slack = self.result.sign * (costs - duals.row_duals[rows] - duals.column_duals[columns])
        return np.where(np.isinf(costs), np.inf, self.tidy(slack))

    @property
    def is_last(self) -> bool:
        return self.step.event in (Event.OPTIMAL, Event.INFEASIBLE)

    @property
    def violator(self) -> HallViolator | None:
        return self.run.violator if self.step.event == Event.INFEASIBLE else None

    @property
    def pairs(self) -> Ints:
        """An infeasible run ends on the cheapest largest matching if that is accepted, and else on none."""
        if self.violator:
            return self.result.answer.pairs if self.result.answer else _NO_EDGES
        return self.step.pairs

    @property
    def path(self) -> Ints:
        """The edges of an augmenting path that enter the matching."""
        return real(self.step.changed) if self.step.event in (Event.PATH, Event.AUGMENT) else _NO_EDGES

    @property
    def newly_tight(self) -> Ints:
        return real(self.step.changed) if self.step.event == Event.UPDATE else _NO_EDGES

    def in_tree(self, side: Side) -> Ints:
        step = self.step
        if step.root is None:
            return np.empty(0, np.int64)
        if side == self.result.smaller:
            members = np.append(step.root, step.tree_pairs[:, side])
            return np.compress(members != SPARE, members)
        if SPARE not in step.tree_pairs:
            return step.tree_edges[:, side]
        # The padding brings all its vertices along. They are the unmatched ones with a dual of 0.
        unmatched = np.setdiff1d(np.flatnonzero(self.duals[side] == 0), step.pairs[:, side])
        return np.union1d(step.tree_edges[:, side], unmatched)

    @cached_property
    def before(self) -> Duals | None:
        """The duals before an update or a repair."""
        if self.step.event == Event.UPDATE or (self.step.event == Event.START and self.index):
            return self.run.step(self.index - 1).duals
        return None

    def moved(self, side: Side) -> tuple[Ints, Floats]:
        """The vertices whose duals this step changed, and what those were."""
        if self.before is None:
            return np.empty(0, np.int64), np.empty(0)
        old = self.before.column_duals if side else self.before.row_duals
        changed = np.flatnonzero(~(np.abs(old - self.duals[side]) <= 2 * self.tolerance))
        return changed, self.tidy(old[changed])

    @property
    def moved_count(self) -> int:
        return sum(len(self.moved(side)[0]) for side in SIDES)


def moment_of(scene: MatchScene, run: Recording, index: int) -> Moment:
    index = min(index, len(run) - 1)
    step = scene.memo((Step, run is scene.result.run, index), lambda: run.step(index))
    return Moment(scene.result, run, index, step)


def now(scene: MatchScene) -> Moment:
    return moment_of(scene, scene.result.run, scene.step(len(scene.result.run)))


def selection(scene: MatchScene) -> tuple[int | None, int | None]:
    """The selected row and column, of those that exist."""
    row, column = (
        index if index is not None and 0 <= index < scene.result.costs.shape[side] else None
        for side, index in ((ROWS, scene.view.row), (COLUMNS, scene.view.column))
    )
    return row, column

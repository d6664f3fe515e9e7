"""The step of the Hungarian method that is on show: its duals, its slacks, and the selection."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ddad_gui.studies.matching.match.result import (
    COLUMNS,
    NO_PAIRS,
    ROWS,
    SIDES,
    MatchResult,
    MatchScene,
    Side,
)
from engine.arrays import Floats, Ints
from engine.matching import Duals, HallViolator
from engine.matching.certificate import RELATIVE_TOLERANCE
from engine.matching.costs import edges
from engine.matching.graphs import row_blocks
from engine.matching.steps import DUMMY, Event, Recording, Step

_MOST_EDGES_DRAWN = 40_000


def without_dummy(pairs: Ints) -> Ints:
    """Return the edges that do not touch the dummy vertex of a warm-started rectangle."""
    return np.compress((pairs != DUMMY).all(axis=1), pairs, axis=0)


@dataclass(frozen=True, eq=False)
class ShownStep:
    result: MatchResult
    run: Recording
    index: int
    step: Step
    is_canonical: bool = False
    """Whether this is the extra step after the end, which has the canonical duals."""

    @cached_property
    def tolerance(self) -> float:
        """A slack within this is tight."""
        rounding = RELATIVE_TOLERANCE * float(np.nanmax(np.abs(self.step.duals.vector)))
        return min(rounding, 0.25) if self.run.solution and self.run.solution.integral else rounding

    def _snapped(self, values: Floats) -> Floats:
        return np.where(np.abs(values) <= self.tolerance, 0.0, values)

    @cached_property
    def duals(self) -> tuple[Floats, Floats]:
        """The rows' and the columns', with 0 for what is only rounding error."""
        return self._snapped(self.step.duals.row_duals), self._snapped(self.step.duals.column_duals)

    def slack(self, costs: Floats | float, rows: Ints | int, columns: Ints | int) -> Floats:
        """Return the slacks of some pairs: inf for a forbidden one, and NaN where a dual is unknown."""
        slack = self.result.sign * (costs - self.duals[ROWS][rows] - self.duals[COLUMNS][columns])
        return np.where(np.isinf(costs), np.inf, self._snapped(slack))

    @property
    def violator(self) -> HallViolator | None:
        return self.run.violator if self.step.event == Event.INFEASIBLE else None

    @property
    def pairs(self) -> Ints:
        """The matching. An infeasible run ends on a partial one if that is allowed, and else on none."""
        return self.result.pairs if self.violator else self.step.pairs

    def changed_edges(self, *events: Event) -> Ints:
        """Return the edges that this step is about, if it is one of these events."""
        return without_dummy(self.step.changed) if self.step.event in events else NO_PAIRS

    def tree_vertices(self, side: Side) -> Ints:
        step = self.step
        if step.root is None:
            return np.empty(0, np.int64)
        if side == self.result.smaller:
            return np.setdiff1d(np.append(step.root, step.tree_pairs[:, side]), [DUMMY])
        if DUMMY not in step.tree_pairs:
            return step.tree_edges[:, side]
        # The dummy vertex brings all its partners along. They are the unmatched ones with a dual of 0.
        unmatched = np.setdiff1d(np.flatnonzero(self.duals[side] == 0), step.pairs[:, side])
        return np.union1d(step.tree_edges[:, side], unmatched)

    @cached_property
    def dual_changes(self) -> tuple[Floats, Floats]:
        """What this step added to each row's dual and to each column's. NaN is a dual that was unknown."""
        moves = self.step.event == Event.UPDATE or (self.step.event == Event.START and self.index)
        before: Duals = self.run.step(self.index - 1).duals if moves or self.is_canonical else self.step.duals
        change = self.step.duals.vector - before.vector
        change = np.where((np.abs(change) <= 2 * self.tolerance) | (before is self.step.duals), 0.0, change)
        return change[: len(before.row_duals)], change[len(before.row_duals) :]


def has_canonical_step(scene: MatchScene) -> bool:
    """Return whether the canonical duals differ from those that the method ends on."""
    run = scene.result.recording(scene.work)
    return run.solution is not None and any(map(np.any, step_at(scene, len(run)).dual_changes))


def step_count(scene: MatchScene) -> int:
    return len(scene.result.recording(scene.work)) + (scene.view.canonical and has_canonical_step(scene))


def step_at(scene: MatchScene, index: int) -> ShownStep:
    """Return a step of the run. The one after its last has the canonical duals."""

    def replay() -> ShownStep:
        run = scene.result.recording(scene.work)
        step = run.step(min(index, len(run) - 1))
        if index == len(run) and run.solution:
            return ShownStep(scene.result, run, index, replace(step, duals=run.solution), is_canonical=True)
        return ShownStep(scene.result, run, index, step)

    return scene.memo((ShownStep, index), replay)


def current_step(scene: MatchScene) -> ShownStep:
    return step_at(scene, scene.step(step_count(scene)))


def selection(scene: MatchScene) -> tuple[int | None, int | None]:
    """Return the selected row and column. Both make a pair, and either alone is a vertex."""
    row, column = (
        index if index is not None and 0 <= index < scene.result.costs.shape[side] else None
        for side, index in zip(SIDES, (scene.view.row, scene.view.column), strict=True)
    )
    return row, column


def tight_and_violated(scene: MatchScene, shown: ShownStep) -> tuple[Ints, Ints, int]:
    """Return the tight edges and the violated ones, sampled if they are many, and how many are violated."""
    costs = scene.result.costs

    def blocks() -> Iterator[tuple[Ints, Ints, Floats]]:
        if costs.starts is not None:
            yield edges(costs)
        for block in row_blocks(costs.shape, scene.work) if costs.starts is None else ():
            yield np.arange(block.start, block.stop)[:, None], np.arange(costs.shape[1]), costs.values[block]

    def find() -> tuple[Ints, Ints, int]:
        tight, violated, violated_count = [NO_PAIRS], [NO_PAIRS], 0
        for rows, columns, values in blocks():
            slack, most = (
                shown.slack(values, rows, columns),
                _MOST_EDGES_DRAWN * values.size // max(costs.values.size, 1),
            )
            violated_count += int(np.count_nonzero(slack < 0))
            for found, chosen in (tight, np.flatnonzero(slack == 0)), (violated, np.flatnonzero(slack < 0)):
                kept = chosen if len(chosen) <= most else np.random.default_rng(0).choice(chosen, most, False)
                found.append(np.column_stack([end.flat[kept] for end in np.broadcast_arrays(rows, columns)]))
        return np.vstack(tight), np.vstack(violated), violated_count

    return scene.memo((tight_and_violated, shown.index), find)

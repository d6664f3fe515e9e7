"""A run of the solver, told as the steps of the Hungarian method.

The solver measures distances and changes the duals once a search. Each rise in distance is one dual
update of the textbook method, so its own trees give every step, and nothing is solved a second way.
"""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats, Ints
from engine.matching.costs import CostsLike, as_costs
from engine.matching.duals import Duals
from engine.matching.hall import HallViolator, Infeasible
from engine.matching.problem import NormalisedCosts, normalise
from engine.matching.solver import Solution, as_prediction, free_rows, refuse_unmatchable, solve_with
from engine.matching.start import Origin, Start
from engine.matching.state import FREE, State, Tree
from engine.work import INLINE, Work

SPARE = -1
"""In a step, the vertex that stands for the zero-cost padding of a warm-started rectangle."""

_CHECKPOINTS = 64
_MOST_STEPS_LISTED = 5000


class Event(IntEnum):
    PREDICTION = 0
    """The duals as given, perhaps infeasible."""
    START = 1
    """Feasible duals, by reduction or repair."""
    GREEDY = 2
    ROOT = 3
    UPDATE = 4
    GROW = 5
    PATH = 6
    AUGMENT = 7
    OPTIMAL = 8
    """The canonical duals."""
    INFEASIBLE = 9


def _no_pairs() -> Ints:
    return np.empty((0, 2), np.int64)


@dataclass(frozen=True, eq=False)
class Step:
    """The state after one event, in the instance's own rows, columns and signs. Edges are [row, column]."""

    event: Event
    duals: Duals
    objective: float
    """The sum of the duals. It is NaN for a prediction, which bounds nothing."""
    scans: int = 0
    """The row scans so far."""
    pairs: Ints = field(default_factory=_no_pairs)
    root: int | None = None
    """The free vertex of the smaller side that the tree grows from."""
    tree_edges: Ints = field(default_factory=_no_pairs)
    """The tree's unmatched edges, oldest first."""
    tree_pairs: Ints = field(default_factory=_no_pairs)
    """The tree's matched edges, oldest first."""
    changed: Ints = field(default_factory=_no_pairs)
    """The edge that turned tight or joined the tree, or those of a path that enter the matching."""
    rise: float = 0
    """The size of a dual update."""


class Ascent(NamedTuple):
    """How far a run is at some of its steps."""

    steps: Ints
    scans: Ints
    objectives: Floats


@dataclass(frozen=True, eq=False)
class Recording:
    """Every step of one run. It keeps the searches' trees and a few states, and replays from those."""

    solution: Solution | None
    violator: HallViolator | None
    prediction: Duals | None
    origin: Origin
    integral: bool
    """Whether all costs are whole numbers."""
    outline: Ascent
    """The step before each search, and the one after the last search."""
    _frame: "_Frame"
    _trees: list[Tree]
    _checkpoints: list[State]
    _stride: int

    def __len__(self) -> int:
        return int(self.outline.steps[-1]) + 2

    @property
    def searches(self) -> int:
        return len(self._trees)

    @property
    def scans(self) -> int:
        return int(self.outline.scans[-1])

    def course(self) -> Ascent:
        """From the feasible start to the end: at every step, or after each search if the run is long."""
        steps, scans, objectives = self.outline
        if len(self) > _MOST_STEPS_LISTED:
            inner = [Ascent(steps[1:], scans[1:], objectives[1:])]
        else:
            inner = [self._search_course(search)[2] for search in range(self.searches)]
        opening = Ascent(steps[0] + np.arange(-1, 1), scans[[0, 0]], objectives[[0, 0]])
        ending = Ascent(steps[-1:] + 1, scans[-1:], objectives[-1:])
        return Ascent(*map(np.concatenate, zip(opening, *inner, ending, strict=True)))

    def step(self, index: int) -> Step:
        steps, scans, objectives = self.outline
        if index < steps[0] - 1 and self.prediction:
            return Step(Event.PREDICTION, self.prediction, np.nan)
        if index > steps[-1] and self.solution:
            return Step(Event.OPTIMAL, self.solution, self.solution.cost, self.scans, self.solution.pairs)
        search = max(int(np.searchsorted(steps, index)) - 1, 0)
        state = _copied(self._checkpoints[search // self._stride])
        for tree in self._trees[search - search % self._stride : search]:
            _update_duals(state, tree, len(tree.rows) - 1)
            _flip_path(state, tree)
        if steps[0] < index <= steps[-1]:
            return self._search_step(search, index - steps[search] - 1, state)
        duals, objective = self._frame.duals(state), float(objectives[search])
        if index < steps[0]:
            return Step(Event.START, duals, objective)
        event = Event.GREEDY if index == steps[0] else Event.INFEASIBLE
        return Step(event, duals, objective, int(scans[search]), self._frame.pairs(state))

    def _search_course(self, search: int) -> tuple[Ints, Ints, Ascent]:
        """The event at each step of a search, the node that it concerns, and how far the run then is."""
        tree = self._trees[search]
        last = len(tree.rows) - 1
        nodes = np.repeat(np.arange(last + 1), 2)[1:]
        events = np.append(np.tile([Event.GROW, Event.UPDATE], last), Event.PATH)
        events[0] = Event.ROOT
        kept = (events != Event.UPDATE) | (tree.levels[nodes] > tree.levels[nodes - 1])
        events, nodes = np.append(events[kept], Event.AUGMENT), np.append(nodes[kept], last)
        step, scans, objective = (before[search] for before in self.outline)
        course = Ascent(
            step + 1 + np.arange(len(nodes)),
            scans + nodes + ((events == Event.ROOT) | (events == Event.GROW)),
            objective + self._frame.sign * tree.levels[nodes],
        )
        return events, nodes, course

    def _search_step(self, search: int, place: int, state: State) -> Step:
        frame, tree = self._frame, self._trees[search]
        events, nodes, course = self._search_course(search)
        event, node = Event(events[place]), int(nodes[place])
        _update_duals(state, tree, node)
        joined = np.arange(1, node + (event != Event.UPDATE))
        if event == Event.AUGMENT:
            _flip_path(state, tree)
            joined = joined[:0]
        matched = joined[tree.rows[joined] != FREE]
        changed = _path(tree) if event in (Event.PATH, Event.AUGMENT) else [node] * (event != Event.ROOT)
        return Step(
            event,
            frame.duals(state),
            float(course.objectives[place]),
            int(course.scans[place]),
            frame.pairs(state),
            None if event == Event.AUGMENT else int(tree.rows[0]),
            frame.edges(tree.rows[tree.parents[joined]], tree.columns[joined]),
            frame.edges(tree.rows[matched], tree.columns[matched]),
            frame.edges(tree.rows[tree.parents[changed]], tree.columns[changed]),
            float(tree.levels[node] - tree.levels[node - 1]) if event == Event.UPDATE else 0,
        )


@dataclass(frozen=True)
class _Frame:
    """Carries the solver's state to the instance's terms. Unlike a Problem, it holds no copy of the costs."""

    shape: tuple[int, int]
    sign: float
    base: float
    shift: float

    def duals(self, state: State) -> Duals:
        shift = self.shift + state.row_duals[-1]
        smaller = self.sign * (state.row_duals[:-1] + (self.base - shift)) + 0.0
        larger = self.sign * (state.column_duals + shift) + 0.0
        return Duals(larger, smaller) if self.shape[0] > self.shape[1] else Duals(smaller, larger)

    def edges(self, rows: Ints, columns: Ints) -> Ints:
        rows = np.where(rows == min(self.shape), SPARE, rows).astype(np.int64)
        return np.column_stack([columns, rows] if self.shape[0] > self.shape[1] else [rows, columns])

    def pairs(self, state: State) -> Ints:
        columns = np.flatnonzero((state.owners != FREE) & (state.owners != min(self.shape)))
        return self.edges(state.owners[columns], columns)


def _copied(state: State) -> State:
    return State(state.row_duals.astype(float), state.column_duals.astype(float), state.owners.copy())


def _update_duals(state: State, tree: Tree, node: int) -> None:
    """Make the dual updates of a search up to the one that lets `node` join."""
    rises, spare = tree.levels[node] - tree.levels[:node], len(state.row_duals) - 1
    rows = tree.rows[:node]
    state.row_duals[rows] += rises
    real = np.flatnonzero(rows != spare)[1:]
    state.column_duals[tree.columns[real]] -= rises[real]
    for rise in rises[rows == spare]:
        state.column_duals[state.owners == spare] -= rise


def _path(tree: Tree) -> list[int]:
    """The nodes from the root's child to the free column."""
    nodes = [len(tree.rows) - 1]
    while parent := tree.parents[nodes[-1]]:
        nodes.append(parent)
    return nodes[::-1]


def _flip_path(state: State, tree: Tree) -> None:
    nodes = _path(tree)
    state.owners[tree.columns[nodes]] = tree.rows[tree.parents[nodes]]


class _Recorder:
    """Drives the solver one search at a time, and keeps each tree."""

    def __call__(self, problem: NormalisedCosts, start: Start, work: Work) -> int:
        graph, roots = problem.graph, free_rows(start.state)
        self.start, self.stride = start, len(roots) // _CHECKPOINTS + 1
        self.trees: list[Tree] = []
        self.checkpoints = [_copied(start.state)]
        tree = Tree.empty(graph.shape[0], graph.kind)
        for root in roots[:, None]:
            work.report(len(self.trees) / len(roots), "Matching")
            done, scans = graph.augment(start.state, tree, root, True)
            if done < 0:
                refuse_unmatchable(problem, work)
            indices: Any = np.array([array[: scans + 1] for array in tree[:3]], np.int32)  # Half the memory.
            self.trees.append(
                Tree(indices[0], indices[1], indices[2], tree.levels[: scans + 1].astype(float))
            )
            if len(self.trees) % self.stride == 0:
                self.checkpoints.append(_copied(start.state))
        return sum(len(tree.rows) - 1 for tree in self.trees)


def record(
    costs: CostsLike,
    start: Duals | ArrayLike | None = None,
    *,
    maximize: bool = False,
    from_zero: bool = False,
    work: Work = INLINE,
) -> Recording:
    """Run the solver as `solve` does, and keep its steps. An infeasible run ends on a Hall violator.

    With `from_zero` a cold run starts as the textbook's does, with the columns' duals at 0.
    """
    problem = normalise(as_costs(costs), maximize, work)
    prediction, recorder = as_prediction(start, problem), _Recorder()
    solution = violator = None
    try:
        solution = solve_with(problem, prediction, recorder, work, from_zero)
    except Infeasible as infeasible:
        violator = infeasible.violator
    if recorder.start.origin == "cold":
        prediction = None

    frame = _Frame(problem.costs.shape, -1.0 if maximize else 1.0, problem.base, recorder.start.shift)
    trees, first = recorder.trees, recorder.checkpoints[0]
    scans = [len(tree.rows) - 1 for tree in trees]
    steps = [len(tree.rows) + 1 + np.count_nonzero(np.diff(tree.levels)) for tree in trees]
    objective = first.row_duals.sum() + first.column_duals.sum() + min(frame.shape) * problem.base
    outline = Ascent(
        np.cumsum([1 + (prediction is not None), *steps]),
        np.cumsum([0, *scans]),
        frame.sign * np.cumsum([objective, *(tree.levels[-1] for tree in trees)]) + 0.0,
    )
    origin, checkpoints, stride = recorder.start.origin, recorder.checkpoints, recorder.stride
    return Recording(
        solution, violator, prediction, origin, problem.integral, outline, frame, trees, checkpoints, stride
    )

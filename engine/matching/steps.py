"""A run of the solver, told as the steps of the Hungarian method.

The solver measures distances and changes the duals once a search. Each rise in distance is one dual
update of the textbook method, so its own trees give every step, and nothing is solved a second way.
"""

from dataclasses import dataclass, field, replace
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Floats, Ints
from engine.matching.costs import CostsLike, as_costs
from engine.matching.duals import Duals
from engine.matching.hall import HallViolator, Infeasible, hall_violator
from engine.matching.problem import Problem, normalise
from engine.matching.solver import Solution, as_prediction, free_rows, solve_with
from engine.matching.start import Origin, Start
from engine.matching.state import FREE, State, Tree
from engine.work import INLINE, Work

SPARE = -1
"""In a step, the vertex that stands for the zero-cost padding of a warm-started rectangle."""

_CHECKPOINTS = 64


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


@dataclass(frozen=True, eq=False)
class Run:
    """Every step of one run. It keeps the searches' trees and a few states, and replays from those."""

    solution: Solution | None
    violator: HallViolator | None
    prediction: Duals | None
    origin: Origin
    whole: bool
    """Whether all costs are whole numbers."""
    events: Ints
    objectives: Floats
    """The dual objective after each step. It is NaN for a prediction, which bounds nothing."""
    scans: Ints
    """The row scans so far at each step."""
    _frame: "_Frame"
    _trees: list[Tree]
    _checkpoints: list[State]
    _stride: int
    _places: Ints
    """Each step's search, and its node there."""

    def __len__(self) -> int:
        return len(self.events)

    @property
    def searches(self) -> int:
        return len(self._trees)

    def step(self, index: int) -> Step:
        event, (search, node) = Event(self.events[index]), self._places[index]
        if event == Event.PREDICTION and self.prediction:
            return Step(event, self.prediction)
        if event == Event.OPTIMAL and self.solution:
            return Step(event, self.solution, self.solution.pairs)
        state = _copied(self._checkpoints[search // self._stride])
        for tree in self._trees[search - search % self._stride : search]:
            _update_duals(state, tree, len(tree.rows) - 1)
            _flip_path(state, tree)
        if event == Event.START:
            return Step(event, self._frame.duals(state))
        if event in (Event.GREEDY, Event.INFEASIBLE):
            return Step(event, self._frame.duals(state), self._frame.pairs(state))
        return self._search_step(event, state, self._trees[search], node)

    def _search_step(self, event: Event, state: State, tree: Tree, node: int) -> Step:
        frame = self._frame
        _update_duals(state, tree, node)
        if event == Event.AUGMENT:
            _flip_path(state, tree)
        joined = np.arange(1, node + (event != Event.UPDATE))
        matched = joined[tree.rows[joined] != FREE]
        changed = _path(tree) if event in (Event.PATH, Event.AUGMENT) else [node] * (event != Event.ROOT)
        step = Step(
            event,
            frame.duals(state),
            frame.pairs(state),
            int(tree.rows[0]),
            frame.edges(tree.rows[tree.parents[joined]], tree.columns[joined]),
            frame.edges(tree.rows[matched], tree.columns[matched]),
            frame.edges(tree.rows[tree.parents[changed]], tree.columns[changed]),
            float(tree.levels[node] - tree.levels[node - 1]) if event == Event.UPDATE else 0,
        )
        return (
            replace(step, tree_edges=_no_pairs(), tree_pairs=_no_pairs()) if event == Event.AUGMENT else step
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
        rows = np.where(rows == min(self.shape), SPARE, rows)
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

    def __call__(self, problem: Problem, start: Start, work: Work) -> int:
        graph, roots = problem.graph, free_rows(start.state)
        self.start, self.stride = start, len(roots) // _CHECKPOINTS + 1
        self.trees: list[Tree] = []
        self.checkpoints = [_copied(start.state)]
        tree = Tree.empty(graph.shape[0], graph.kind)
        for root in roots[:, None]:
            work.report(len(self.trees) / len(roots), "Matching")
            done, scans = graph.augment(start.state, tree, root, True)
            if done < 0:
                raise Infeasible(hall_violator(problem.costs), problem.costs)
            rows, columns, parents, levels = (array[: scans + 1] for array in tree)
            self.trees.append(Tree(rows.copy(), columns.copy(), parents.copy(), levels.astype(float)))
            if len(self.trees) % self.stride == 0:
                self.checkpoints.append(_copied(start.state))
        return sum(len(tree.rows) - 1 for tree in self.trees)


def record(
    costs: CostsLike, start: Duals | ArrayLike | None = None, *, maximize: bool = False, work: Work = INLINE
) -> Run:
    """Run the solver as `solve` does, and keep its steps. An infeasible run ends on a Hall violator."""
    problem = normalise(as_costs(costs), maximize, work)
    prediction, recorder = as_prediction(start, problem.costs), _Recorder()
    solution = violator = None
    try:
        solution = solve_with(problem, prediction, recorder, work)
    except Infeasible as infeasible:
        violator = infeasible.violator
    if recorder.start.origin == "cold":
        prediction = None

    opening = [Event.PREDICTION] * (prediction is not None) + [Event.START, Event.GREEDY]
    parts = [np.array([[event, 0, 0, 0, 0] for event in opening], float)]
    for search, tree in enumerate(recorder.trees):
        work.check()
        parts.append(_search_table(search, tree) + np.r_[0, 0, 0, parts[-1][-1, 3:]])
    ending = Event.OPTIMAL if solution else Event.INFEASIBLE
    parts.append(np.array([[ending, len(recorder.trees), 0, *parts[-1][-1, 3:]]]))
    table = np.concatenate(parts)

    frame = _Frame(problem.costs.shape, -1.0 if maximize else 1.0, problem.base, recorder.start.shift)
    first = recorder.checkpoints[0]
    opening_objective = first.row_duals.sum() + first.column_duals.sum() + min(frame.shape) * problem.base
    events = table[:, 0].astype(np.int64)
    objectives = np.where(events == Event.PREDICTION, np.nan, frame.sign * (opening_objective + table[:, 4]))
    return Run(
        solution,
        violator,
        prediction,
        recorder.start.origin,
        problem.whole,
        events,
        objectives + 0.0,
        table[:, 3].astype(np.int64),
        frame,
        recorder.trees,
        recorder.checkpoints,
        recorder.stride,
        table[:, 1:3].astype(np.int64),
    )


def _search_table(search: int, tree: Tree) -> Floats:
    """A line for each step of a search: its event, the search, the node, and the scans and rise so far."""
    last = len(tree.rows) - 1
    nodes = np.repeat(np.arange(last + 1), 2)[1:]
    events = np.append(np.tile([Event.GROW, Event.UPDATE], last), Event.PATH)
    events[0] = Event.ROOT
    kept = (events != Event.UPDATE) | (tree.levels[nodes] > tree.levels[nodes - 1])
    events, nodes = np.append(events[kept], Event.AUGMENT), np.append(nodes[kept], last)
    scans = nodes + np.isin(events, (Event.ROOT, Event.GROW))
    return np.column_stack([events, np.full(len(nodes), search), nodes, scans, tree.levels[nodes]])

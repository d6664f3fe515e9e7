"""A run of the solver, recorded as the steps of the textbook Hungarian method.

The solver measures distances, and changes the duals once a search. Each increase in distance is one dual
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
from engine.matching.problem import Problem, normalise
from engine.matching.solution import Solution
from engine.matching.solver import as_prediction, raise_infeasible, solve_by
from engine.matching.start import StartKind, cold_start, warm_start, zero_start
from engine.matching.state import FREE, State, Tree
from engine.work import INLINE, Work

DUMMY = -1
"""In a step, the zero-cost vertex that makes a warm-started rectangle square."""

_CHECKPOINTS = 64
_MOST_STEPS_LISTED = 5000


class Event(IntEnum):
    PREDICTION = 0
    """The duals as given, perhaps infeasible."""
    START = 1
    """Feasible duals, by reduction or repair."""
    GREEDY = 2
    """A first matching on tight edges."""
    ROOT = 3
    """A search starts at a free vertex."""
    UPDATE = 4
    """The tree's duals change until one more edge is tight."""
    GROW = 5
    """The tree gains a tight edge and the matched edge after it."""
    PATH = 6
    """The tree reaches a free vertex."""
    AUGMENT = 7
    """The matching is flipped along that path."""
    OPTIMAL = 8
    """The end, with the duals that the method found."""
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
    delta: float = 0
    """The size of a dual update."""


class History(NamedTuple):
    """The row scans so far and the sum of the duals, at some steps of a run."""

    steps: Ints
    scans: Ints
    objectives: Floats


@dataclass(frozen=True, eq=False)
class Recording:
    """Every step of one run. It keeps the searches' trees and a few states, and replays from those."""

    solution: Solution | None
    violator: HallViolator | None
    prediction: Duals | None
    start_kind: StartKind
    history: History
    """The step before each search, and the one after the last search."""
    _converter: "_Converter"
    _trees: list[Tree]
    _checkpoints: list[State]
    _stride: int

    def __len__(self) -> int:
        return int(self.history.steps[-1]) + 2

    @property
    def scans(self) -> int:
        return int(self.history.scans[-1])

    def step(self, index: int) -> Step:
        """Return one step, replayed from the checkpoint before it."""
        steps, scans, objectives = self.history
        if index < steps[0] - 1 and self.prediction:
            return Step(Event.PREDICTION, self.prediction, np.nan)
        search = max(int(np.searchsorted(steps, index)) - 1, 0)
        state = _copied(self._checkpoints[search // self._stride])
        for tree in self._trees[search - search % self._stride : search]:
            _update_duals(state, tree, len(tree.rows) - 1)
            _flip_path(state, tree)
        if steps[0] < index <= steps[-1]:
            return self._search_step(search, index - steps[search] - 1, state)
        duals, objective = self._converter.duals(state), float(objectives[search])
        if index < steps[0]:
            return Step(Event.START, duals, objective)
        if index > steps[-1] and self.solution:
            return Step(Event.OPTIMAL, duals, self.solution.cost, self.scans, self.solution.pairs)
        event = Event.GREEDY if index == steps[0] else Event.INFEASIBLE
        return Step(event, duals, objective, int(scans[search]), self._converter.pairs(state))

    def _search_events(self, search: int) -> tuple[Ints, Ints, History]:
        """Return the event at each step of a search, the tree's node that it concerns, and the history."""
        tree = self._trees[search]
        last = len(tree.rows) - 1
        nodes = np.repeat(np.arange(last + 1), 2)[1:]
        events = np.append(np.tile([Event.GROW, Event.UPDATE], last), Event.PATH)
        events[0] = Event.ROOT
        kept = (events != Event.UPDATE) | (tree.distances[nodes] > tree.distances[nodes - 1])
        events, nodes = np.append(events[kept], Event.AUGMENT), np.append(nodes[kept], last)
        step, scans, objective = (before[search] for before in self.history)
        history = History(
            step + 1 + np.arange(len(nodes)),
            scans + nodes + ((events == Event.ROOT) | (events == Event.GROW)),
            objective + self._converter.sign * tree.distances[nodes],
        )
        return events, nodes, history

    def _search_step(self, search: int, place: int, state: State) -> Step:
        """Return the step at a place within a search, given the state before that search."""
        converter, tree = self._converter, self._trees[search]
        events, nodes, history = self._search_events(search)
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
            converter.duals(state),
            float(history.objectives[place]),
            int(history.scans[place]),
            converter.pairs(state),
            None if event == Event.AUGMENT else int(tree.rows[0]),
            converter.edges(tree.rows[tree.parents[joined]], tree.columns[joined]),
            converter.edges(tree.rows[matched], tree.columns[matched]),
            converter.edges(tree.rows[tree.parents[changed]], tree.columns[changed]),
            float(tree.distances[node] - tree.distances[node - 1]) if event == Event.UPDATE else 0,
        )


@dataclass(frozen=True)
class _Converter:
    """Converts the solver's state to the instance's rows, columns and signs, without keeping the costs."""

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
        rows = np.where(rows == min(self.shape), DUMMY, rows).astype(np.int64)
        return np.column_stack([columns, rows] if self.shape[0] > self.shape[1] else [rows, columns])

    def pairs(self, state: State) -> Ints:
        columns = np.flatnonzero((state.row_of != FREE) & (state.row_of != min(self.shape)))
        return self.edges(state.row_of[columns], columns)


def _copied(state: State) -> State:
    return State(state.row_duals.astype(float), state.column_duals.astype(float), state.row_of.copy())


def _update_duals(state: State, tree: Tree, node: int) -> None:
    """Make the dual updates of a search up to the one that lets `node` join."""
    deltas, dummy = tree.distances[node] - tree.distances[:node], len(state.row_duals) - 1
    rows = tree.rows[:node]
    state.row_duals[rows] += deltas
    real = np.flatnonzero(rows != dummy)[1:]
    state.column_duals[tree.columns[real]] -= deltas[real]
    for delta in deltas[rows == dummy]:
        state.column_duals[state.row_of == dummy] -= delta


def _path(tree: Tree) -> list[int]:
    """Return the nodes from the root's child to the free column."""
    nodes = [len(tree.rows) - 1]
    while parent := tree.parents[nodes[-1]]:
        nodes.append(parent)
    return nodes[::-1]


def _flip_path(state: State, tree: Tree) -> None:
    """Augment the matching along a search's path."""
    nodes = _path(tree)
    state.row_of[tree.columns[nodes]] = tree.rows[tree.parents[nodes]]


class _Recorder:
    """The Hungarian method, run one search at a time so that each tree can be kept."""

    def __init__(self, from_zero: bool) -> None:
        self.from_zero = from_zero

    def __call__(self, problem: Problem, prediction: Duals | None, work: Work) -> tuple[State, int]:
        # A second call follows a start that rounded digits away, and so must start cold.
        start_cold, self.from_zero = zero_start if self.from_zero else cold_start, False
        self.start = warm_start(problem, prediction, work) if prediction else start_cold(problem, work)
        graph, state = problem.graph, self.start.state
        roots, tree = state.free_rows(), Tree.empty(graph.shape[0], graph.dtype)
        self.trees: list[Tree] = []
        self.checkpoints, self.stride = [_copied(state)], len(roots) // _CHECKPOINTS + 1
        for root in roots[:, None]:
            work.report(len(self.trees) / len(roots), "Recording the steps")
            done, scans = graph.augment(state, tree, root, whole_tree=True)
            if done < 0:
                raise_infeasible(problem, work)
            indices: Any = np.array([array[: scans + 1] for array in tree[:3]], np.int32)  # Half the memory.
            self.trees.append(
                Tree(indices[0], indices[1], indices[2], tree.distances[: scans + 1].astype(float))
            )
            if len(self.trees) % self.stride == 0:
                self.checkpoints.append(_copied(state))
        return state, sum(len(tree.rows) - 1 for tree in self.trees)


def record(
    costs: CostsLike,
    start: Duals | ArrayLike | None = None,
    *,
    maximize: bool = False,
    from_zero: bool = False,
    work: Work = INLINE,
) -> Recording:
    """Run as `solve` does with `hungarian`, and keep the steps. An infeasible run ends on a Hall violator.

    With `from_zero` a cold run starts as the textbook's does, with the larger side's duals at 0.
    """
    problem = normalise(as_costs(costs), maximize, work)
    prediction, recorder = as_prediction(start, problem), _Recorder(from_zero)
    solution = violator = None
    try:
        solution = solve_by(recorder, problem, prediction, work)
    except Infeasible as infeasible:
        violator = infeasible.violator
    kind, trees, checkpoints = recorder.start.kind, recorder.trees, recorder.checkpoints
    prediction = prediction if kind == "warm" else None
    converter = _Converter(problem.costs.shape, -1.0 if maximize else 1.0, problem.base, recorder.start.shift)
    first = checkpoints[0].row_duals.sum() + checkpoints[0].column_duals.sum()
    gains = [first + problem.graph.shape[0] * problem.base, *(tree.distances[-1] for tree in trees)]
    steps = [len(tree.rows) + 1 + np.count_nonzero(np.diff(tree.distances)) for tree in trees]
    history = History(
        np.cumsum([1 + (prediction is not None), *steps]),
        np.cumsum([0, *(len(tree.rows) - 1 for tree in trees)]),
        converter.sign * np.cumsum(gains) + 0.0,
    )
    return Recording(
        solution, violator, prediction, kind, history, converter, trees, checkpoints, recorder.stride
    )

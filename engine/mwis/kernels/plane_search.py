"""The kernel that tiles a box of (α, β) with convex cells of one set each, by divide and conquer.

To *solve* a set of vertices on a polygon, take each connected component on its own, and pick for as long
as the order of the leading vertices cannot matter. Where it can, cut the polygon where the two tie, and solve
the component on each half. Then *combine*: merge the halves' cells, which undoes a cut that changed nothing,
and overlay the result on the other components' tiling.

The recursion is kept on two stacks, of tasks and of cells, so that it can pause. *Steps* measure its work.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numba import int64

from engine.arrays import Bools, Floats, Ints
from engine.compiling import helper, kernel_with
from engine.mwis.kernels.adjacency import NONE, Adjacency
from engine.mwis.kernels.bitsets import Bits, clear_bits, contains, copy_bits
from engine.mwis.kernels.conflicts import (
    MARK_COLUMNS,
    STEPS_BETWEEN_PAUSES,
    Marks,
    find_conflict,
    reset_marks,
)
from engine.mwis.kernels.polygons import COLUMNS, MAX_CORNERS, HalfPlane, area, clip
from engine.mwis.kernels.subgraphs import (
    ARCS_PER_STEP,
    TERM_COLUMNS,
    list_leader_and_rivals,
    pick,
    pop_component,
    reset_terms,
    update_terms,
    winning_side,
)
from engine.mwis.kernels.tilings import Cells, copy_cell, merge_equal, overlay

_VERTICES_PER_PICK = 32
"""A component is searched for parts again after one pick for so many of its vertices."""


class SearchProgress(NamedTuple):
    steps: int
    share_done: float
    cells: int
    failed: bool
    """Whether a stack is full, or a polygon has too many corners."""


class _Scratch(NamedTuple):
    """Scratch arrays for one connected component."""

    members: Ints
    terms: Floats
    queue: Ints
    marks: Marks


class _TaskInfo(NamedTuple):
    """What each task on the stack has besides its polygon and its vertices."""

    parents: Ints
    """For a task that solves, the task that will combine its result. A task that combines has NONE."""
    others_start: Ints
    """For a task that combines, where the other components' tiling starts on the stack of cells."""
    halves_start: Ints
    """And where that ends, and the tilings of its two halves start."""
    shares: Floats
    """The task's estimated share of the whole search."""


@helper
def _pick_until_conflict(
    graph: Adjacency,
    within: Bits,
    chosen: Bits,
    polygon: Floats,
    corners: int,
    tolerance: float,
    scratch: _Scratch,
    count: int,
    steps: int,
) -> tuple[int, int, int]:
    """Pick from the component `scratch.members[:count]` until a conflict, or until it may have fallen apart.

    Returns the leader and the rival that prevented even one pick, or else NONE twice, and the steps so far.
    """
    members, terms, queue, marks = scratch
    for picked in range(1 + count // _VERTICES_PER_PICK):
        found = list_leader_and_rivals(
            graph.weights, terms, members[:count], polygon, corners, tolerance, queue
        )
        leader, steps = queue[0], steps + 1 + count // 4
        if found > 1:
            rival, taken = find_conflict(graph, within, terms, polygon, corners, queue, found, marks, steps)
            steps += taken
            if rival != NONE:
                return (NONE, NONE, steps) if picked else (leader, rival, steps)
        steps += pick(graph, within, chosen, terms, leader, queue)
        kept = 0
        for index in range(count):
            members[kept] = members[index]
            kept += contains(within, members[index])
        count = kept
        if not count:
            break
    return NONE, NONE, steps


@helper
def _push_halves(
    tasks: Cells,
    info: _TaskInfo,
    top: int,
    cell_count: int,
    half_plane: HalfPlane,
    component: Bits,
    vertices: int,
    tolerance: float,
    corner_scratch: Floats,
) -> bool:
    """Cut the current task in two: write at `top` a task that combines, then one that solves each half.

    Returns False if there is no space for the tasks or their corners.
    """
    (polygons, corners, sets), (a, b, c), current = tasks, half_plane, len(tasks.corners) - 1
    if top + 3 >= current:
        return False
    copy_cell(tasks, current, tasks, top)
    info.parents[top], info.shares[top] = NONE, 0.0
    info.others_start[top], info.halves_start[top] = cell_count, NONE
    for half in range(top + 1, top + 3):
        copy_cell(tasks, current, tasks, half)
        corners[half] = clip(polygons[half], corners[half], (a, b, c), tolerance, corner_scratch)
        if corners[half] > MAX_CORNERS:
            return False
        info.parents[half], info.shares[half] = top, vertices * vertices * area(polygons[half], corners[half])
        copy_bits(component, sets[half])
        a, b, c = -a, -b, -c
    return True


@helper
def _start_solving(graph: Adjacency, within: Bits, unseen: Bits, chosen: Bits, terms: Floats) -> int:
    """Compute the terms of a task's vertices, and mark all as unseen and not chosen. Return the steps."""
    copy_bits(within, unseen)
    clear_bits(chosen)
    steps = 0
    for vertex in range(len(terms)):
        if contains(within, vertex):
            steps += update_terms(graph, within, vertex, terms)
    return steps


@helper
def _scale_to_sum(shares: Floats, wanted: float) -> None:
    total = 0.0
    for share in shares:
        total += share
    for index in range(len(shares)):
        shares[index] *= wanted / total


# Without a stated type, the literal that a variable starts from has its callees compiled twice.
@kernel_with(error_model="numpy", locals=dict.fromkeys(("cell_count", "root", "steps", "top"), int64))
def search(
    graph: Adjacency, tasks: Cells, cells: Cells, tolerance: float, stop: Bools
) -> Iterator[SearchProgress]:
    """Solve the first task, and leave its tiling at the start of `cells`. The last progress counts them."""
    _, neighbours, weights = graph
    count, words, current = len(weights), tasks.sets.shape[1], len(tasks.corners) - 1
    info = _TaskInfo(
        np.empty(current, np.int64),
        np.empty(current, np.int64),
        np.empty(current, np.int64),
        np.empty(current),
    )
    members, terms = np.empty(count, np.int64), np.empty((count, TERM_COLUMNS))
    marks = Marks(np.empty((count, MARK_COLUMNS), np.int64), np.empty(len(neighbours), np.int64))
    scratch = _Scratch(members, terms, np.empty(3 * count, np.int64), marks)
    unseen, component = np.empty(words, np.uint64), np.empty(words, np.uint64)
    corner_scratch, indices = np.empty((2 * MAX_CORNERS, COLUMNS)), np.empty(4 * len(cells.corners), np.int64)
    parents, others_start, halves_start, shares = info
    reset_terms(weights, terms)
    reset_marks(marks)
    parents[0], shares[0] = 0, 1.0
    top, cell_count, steps, next_pause, done, failed = 1, 0, 0, 0, 0.0, False
    # The current task is moved to the last row, since its own is soon reused.
    within, polygon = tasks.sets[current], tasks.polygons[current]
    while top and not failed and not stop[0]:
        top -= 1
        if cell_count + 2 >= len(cells.corners):
            failed = True
        elif parents[top] == NONE:
            first, middle = others_start[top], halves_start[top]
            copy_cell(tasks, top, cells, cell_count)
            last, taken = merge_equal(cells, middle, cell_count, tolerance, corner_scratch, indices)
            cell_count, steps = last, steps + taken
            for cell in range(first, middle):
                cell_count, fits = overlay(cells, cell, middle, last, cell_count, tolerance, corner_scratch)
                failed, steps = failed or not fits, steps + last - middle
                if steps > next_pause:
                    next_pause = steps + STEPS_BETWEEN_PAUSES
                    yield SearchProgress(steps, done, cell_count, failed)
                if failed or stop[0]:
                    break
            for cell in range(last, cell_count):
                copy_cell(cells, cell, cells, first + cell - last)
            cell_count += first - last
        else:
            copy_cell(tasks, top, tasks, current)
            copy_cell(tasks, top, cells, cell_count)
            if halves_start[parents[top]] == NONE:
                halves_start[parents[top]] = cell_count
            corners, share, chosen = tasks.corners[current], shares[top], cells.sets[cell_count]
            steps += _start_solving(graph, within, unseen, chosen, terms)
            first_child, root = top, 0
            while root < count and not failed and not stop[0]:
                if not contains(unseen, root):
                    root += 1 if unseen[root >> 6] else 64 - (root & 63)
                    continue
                vertices = pop_component(graph, unseen, root, members, component)
                steps += vertices * (1 + len(neighbours) // (2 * ARCS_PER_STEP * count))
                leader, rival, steps = _pick_until_conflict(
                    graph, within, chosen, polygon, corners, tolerance, scratch, vertices, steps
                )
                if rival == NONE:
                    for word in range(words):
                        unseen[word] |= component[word] & within[word]
                else:
                    cut = winning_side(weights, terms, leader, rival)
                    failed = not _push_halves(
                        tasks, info, top, cell_count, cut, component, vertices, tolerance, corner_scratch
                    )
                    top += 0 if failed else 3
                if steps > next_pause:
                    next_pause = steps + STEPS_BETWEEN_PAUSES
                    yield SearchProgress(steps, done, cell_count, failed)
            _scale_to_sum(shares[first_child:top], share)
            done += 0.0 if top > first_child else share
            cell_count += 1
    yield SearchProgress(steps, done, cell_count, failed)

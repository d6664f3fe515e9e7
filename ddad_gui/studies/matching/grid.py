"""The edits behind the grid in which the user types a small matrix of costs."""

import math
from collections.abc import Callable
from dataclasses import replace
from string import ascii_lowercase, ascii_uppercase

import numpy as np

from ddad_gui.studies.matching.settings import LARGEST_TYPED, MATCH, StoredDuals
from ddad_gui.studies.study import Blank
from ddad_gui.workspace.state import HANDMADE, Edit, Instance, Workspace
from engine.errors import InputError
from engine.instances import LARGEST_COST, Change, Costs

_NEW_NAMES = ascii_uppercase, f"PQRSTUVWXYZ{ascii_lowercase}"
_FIRST_COSTS = (4, 1, 3, 6), (2, 1, 5, 7), (3, 2, 2, 8), (5, 3, 4, 9)


def names(costs: Costs) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the names of the rows and of the columns: their labels, or else their numbers."""
    rows, columns = (tuple(map(str, range(size))) for size in costs.shape)
    return costs.row_labels or rows, costs.column_labels or columns


def _keeping_changes(workspace: Workspace, kept: Callable[[Change], bool]) -> Workspace:
    """Drop those of the selected instance's what-if changes that are not `kept`."""
    instance = workspace.selected("costs")
    if instance is None or all(map(kept, instance.changes)):
        return workspace
    return workspace.editing(instance.id, changes=tuple(filter(kept, instance.changes)))


def setting_cost(row: int, column: int, cost: float) -> Edit:
    """Return the edit that sets one cost, in place of any what-if cost of that pair."""

    def changed(costs: Costs) -> Costs:
        matrix = costs.matrix()
        matrix[row, column] = cost
        return replace(costs, values=matrix, starts=None, columns=None)

    if not (abs(cost) <= LARGEST_COST or cost == math.inf):
        raise InputError("A cost is a finite number. Leave the cell empty to forbid the pair.")
    return lambda workspace: _keeping_changes(
        workspace.with_edited_data("costs", changed),
        lambda change: (change.kind, change.row, change.column) != ("cost", row, column),
    )


def renaming(side: int, index: int, name: str) -> Edit:
    """Return the edit that renames a row, for side 0, or a column."""

    def renamed(costs: Costs) -> Costs:
        sides = [list(each) for each in names(costs)]
        sides[side][index] = name
        if not name or sides[side].count(name) > 1:
            raise InputError(f"Each {costs.nouns[side]} needs a name of its own.")
        return replace(costs, row_labels=tuple(sides[0]), column_labels=tuple(sides[1]))

    def edit(workspace: Workspace) -> Workspace:
        instance, start = workspace.selected("costs"), workspace.settings(MATCH).start
        if instance and isinstance(instance.data, Costs) and start and not start.anchors:
            # A warm start goes by name, so it is laid on the costs and renamed with them.
            duals, after = start.duals().on(instance.data), renamed(instance.data)
            duals = replace(duals, row_labels=after.row_labels, column_labels=after.column_labels)
            workspace = workspace.with_settings(MATCH, start=StoredDuals.of(duals))
        return workspace.with_edited_data("costs", renamed)

    return edit


def growing(side: int, amount: int) -> Edit:
    """Return the edit that adds or removes rows or columns. New cells get the greatest cost so far."""

    def grown(costs: Costs) -> Costs:
        sides, matrix, size = list(names(costs)), costs.matrix(), costs.shape[side] + amount
        if not 1 <= size <= LARGEST_TYPED:
            raise InputError(f"The grid has 1 to {LARGEST_TYPED} a side. Paste or open a larger matrix.")
        more = [name for name in _NEW_NAMES[side] if name not in sides[side]]
        sides[side] = (*sides[side], *more)[:size]
        padded = np.pad(matrix, (0, size), constant_values=matrix[np.isfinite(matrix)].max(initial=0))
        return replace(Costs.dense(padded[: len(sides[0]), : len(sides[1])], *sides), headings=costs.headings)

    def edit(workspace: Workspace) -> Workspace:
        resized = workspace.with_edited_data("costs", grown).with_settings(MATCH, start=None)
        return _keeping_changes(resized, lambda _: amount > 0)

    return edit


def _begin(workspace: Workspace) -> Workspace:
    costs = Costs.dense(_FIRST_COSTS, tuple("ABCD"), tuple("PQRS"))
    added = workspace.adding([Instance(workspace.unused_name("typed matrix"), costs, HANDMADE)])
    return added.reset_page(MATCH).with_view(MATCH, editing=True).showing(MATCH, "")


BLANK = Blank("Type a matrix", "Type costs into a grid, and see the matching as you go.", _begin)

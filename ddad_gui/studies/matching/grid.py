"""Typing a small matrix of costs."""

import math
from collections.abc import Callable
from dataclasses import replace
from string import ascii_lowercase, ascii_uppercase

import numpy as np

from ddad_gui.studies.matching.settings import MATCH
from ddad_gui.studies.study import Blank
from ddad_gui.workspace.state import HANDMADE, Edit, Instance, Workspace
from engine.errors import InputError
from engine.instances import LARGEST_COST, Costs

_NEW_NAMES = ascii_uppercase, f"PQRSTUVWXYZ{ascii_lowercase}"
_FIRST_COSTS = (4, 1, 3, 6), (2, 1, 5, 7), (3, 2, 2, 8), (5, 3, 4, 9)


def names(costs: Costs) -> tuple[tuple[str, ...], tuple[str, ...]]:
    rows, columns = (tuple(map(str, range(size))) for size in costs.shape)
    return costs.row_labels or rows, costs.column_labels or columns


def _reworking(change: Callable[[Costs], Costs]) -> Edit:
    """Typed costs follow from no places."""

    def changed(costs: Costs) -> Costs:
        return replace(change(costs), headings=costs.headings)

    return lambda workspace: workspace.reworking("costs", changed)


def setting_cost(row: int, column: int, cost: float) -> Edit:
    if not (abs(cost) <= LARGEST_COST or cost == math.inf):
        raise InputError("A cost is a finite number. Leave the cell empty to forbid the pair.")

    def change(costs: Costs) -> Costs:
        matrix = costs.matrix()
        matrix[row, column] = cost
        return Costs.dense(matrix, costs.row_labels, costs.column_labels)

    return _reworking(change)


def renaming(side: int, index: int, name: str) -> Edit:
    def change(costs: Costs) -> Costs:
        sides = [list(each) for each in names(costs)]
        sides[side][index] = name
        if not name or sides[side].count(name) > 1:
            raise InputError(f"Each {costs.nouns[side]} needs a name of its own.")
        return Costs.dense(costs.matrix(), tuple(sides[0]), tuple(sides[1]))

    return _reworking(change)


def resizing(side: int, size: int) -> Edit:
    """New cells get the greatest cost so far, which keeps a matching possible."""

    def change(costs: Costs) -> Costs:
        sides, matrix = list(names(costs)), costs.matrix()
        more = [name for name in _NEW_NAMES[side] if name not in sides[side]]
        sides[side] = (*sides[side], *more)[:size]
        grown = np.pad(matrix, (0, size), constant_values=matrix[np.isfinite(matrix)].max(initial=0))
        return Costs.dense(grown[: len(sides[0]), : len(sides[1])], *sides)

    change_size = _reworking(change)
    return lambda workspace: change_size(workspace).with_settings(MATCH, start=None)


def _begin(workspace: Workspace) -> Workspace:
    costs = Costs.dense(_FIRST_COSTS, tuple("ABCD"), tuple("PQRS"))
    added = workspace.adding([Instance(workspace.unused_name("typed matrix"), costs, HANDMADE)])
    return added.afresh(MATCH).with_view(MATCH, editing=True).showing(MATCH, "")


BLANK = Blank("Type a matrix", "Type costs into a grid, and see the matching as you go.", _begin)

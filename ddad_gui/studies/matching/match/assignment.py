"""The answer as a table, with who is left out."""

from collections.abc import Sequence

import numpy as np

from ddad_gui.figure.model import Cell, Table
from ddad_gui.studies.matching.match import narration
from ddad_gui.studies.matching.match.result import COLUMNS, ROWS, SIDES, Matched, MatchScene, Side
from ddad_gui.studies.matching.solving import titles
from ddad_gui.studies.study import Listing
from ddad_gui.workspace.state import Edit
from engine.arrays import Ints
from engine.matching.costs import costs_at
from engine.words import count

_NAMES_LISTED = 8

PairOrLeftOut = tuple[int | None, int | None]


def left_out(result: Matched, side: Side) -> Ints:
    matched = result.answer.pairs[:, side] if result.answer else np.empty(0, np.int64)
    return np.setdiff1d(np.arange(result.costs.shape[side]), matched)


def who_is_left_out(result: Matched) -> str:
    parts = []
    for side in SIDES:
        indices = left_out(result, side)
        name = result.label if len(indices) > _NAMES_LISTED else result.name
        names = ", ".join(name(side, index) for index in indices[:_NAMES_LISTED])
        if len(indices) > _NAMES_LISTED:
            names = f"{count(len(indices), result.noun(side))} ({names}, …)"
        parts += [names] * bool(names)
    return f"Left out: {'; '.join(parts).removesuffix('.')}." if parts else "Nobody is left out."


def _lines(scene: MatchScene) -> list[PairOrLeftOut]:
    def lines(result: Matched) -> list[PairOrLeftOut]:
        if result.answer is None:
            return []
        return [
            *map(tuple, result.answer.pairs.tolist()),
            *((row, None) for row in left_out(result, ROWS).tolist()),
            *((None, column) for column in left_out(result, COLUMNS).tolist()),
        ]

    return scene.memo(_lines, lambda: lines(scene.result))


def table(scene: MatchScene) -> Table:
    result, solution = scene.result, scene.result.run.solution
    row, column, cost = titles(result.costs)
    columns = [row, column, cost, *([f"{row} dual", f"{column} dual"] if solution else []), "Status"]
    if result.answer is None:
        caption = "Accept fewer pairs to see the cheapest of the largest matchings."
        return Table(columns, [], narration.finding(result), caption)
    paid = iter(costs_at(result.costs, *result.answer.pairs.T).tolist())
    duals = (solution.row_duals.tolist(), solution.column_duals.tolist()) if solution else ()
    rows: list[Sequence[Cell]] = []
    for line in _lines(scene):
        names = [
            index if index is None or not result.labels(side) else result.label(side, index)
            for side, index in zip(SIDES, line, strict=True)
        ]
        prices = [None if index is None else side[index] for side, index in zip(duals, line, strict=False)]
        rows.append([*names, next(paid, None), *prices, "left out" if None in line else "matched"])
    return Table(columns, rows, narration.finding(result), who_is_left_out(result))


def _pick(scene: MatchScene, place: int) -> Edit:
    row, column = _lines(scene)[place]
    return scene.set_view(row=row, column=column, step=-1)


ASSIGNMENT = Listing("assignment", "Assignment", table, pick=_pick, hint="Choose a line to inspect its edge.")

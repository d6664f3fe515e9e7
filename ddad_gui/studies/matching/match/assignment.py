"""The answer as a table, with who is left out."""

from collections.abc import Sequence

import numpy as np

from ddad_gui.figure.model import Cell, Table
from ddad_gui.studies.blocks import Button
from ddad_gui.studies.matching.match import narration, why
from ddad_gui.studies.matching.match.result import COLUMNS, ROWS, SIDES, Matched, MatchScene, Side
from ddad_gui.studies.matching.solving import titles
from ddad_gui.studies.study import Listing
from ddad_gui.workspace.state import Edit
from engine.arrays import Ints
from engine.matching.costs import costs_at
from engine.words import count

_NAMES_LISTED = 8
_MOST_WORK_UNASKED = 2e9

PairOrLeftOut = tuple[int | None, int | None]


def left_out(result: Matched, side: Side) -> Ints:
    """Those without any partner. A holder of several seats counts once, by its first."""
    matched = result.answer.pairs[:, side] if result.answer else np.empty(0, np.int64)
    origins, firsts = np.unique(result.origins[side], return_index=True)
    return np.compress(~np.isin(origins, result.origins[side][matched]), firsts)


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


def _is_slow(result: Matched) -> bool:
    return max(result.costs.shape) * result.costs.values.size > _MOST_WORK_UNASKED


def margins_button(scene: MatchScene) -> list[Button]:
    if scene.chart != "assignment" or scene.settings.margins or not why.can_explain(scene.result):
        return []
    button = Button("Add the margins", "At this size they take a while.", scene.set_settings(margins=True))
    return [button] * _is_slow(scene.result)


def runners_up(scene: MatchScene) -> dict[int, tuple[Cell, float | None]]:
    """For each row, what it gets in the best matching that gives it something else, and the loss."""
    result = scene.result
    if not why.can_explain(result) or (_is_slow(result) and not scene.settings.margins):
        return {}

    def column_label(column: int) -> Cell:
        return result.given_label(COLUMNS, result.origins[COLUMNS][column])

    def find() -> dict[int, tuple[Cell, float | None]]:
        swaps, nearest = why.margins_of(scene).runners_up(scene.work)
        found: dict[int, tuple[Cell, float | None]] = {
            row: (column_label(column), loss) for row, (column, loss) in nearest.items()
        }
        for row, swap in zip(result.solution.pairs[:, ROWS].tolist(), swaps, strict=True):
            instead = swap.entering[swap.entering[:, ROWS] == row, COLUMNS].tolist() if swap else []
            found[row] = column_label(instead[0]) if len(instead) else None, swap.loss if swap else None
        return found

    return scene.memo(runners_up, find)


def uniqueness(scene: MatchScene) -> str:
    others = runners_up(scene)
    if not others:
        return ""
    tied = sum(others[row][1] == 0 for row in scene.result.solution.pairs[:, ROWS].tolist())
    return (
        f"The optimum is not unique: {count(tied, 'pair')} can go at no loss."
        if tied
        else "The optimum is unique."
    )


def table(scene: MatchScene) -> Table:
    result, solution, others = scene.result, scene.result.run.solution, runners_up(scene)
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
            None if index is None else result.given_label(side, result.origins[side][index])
            for side, index in zip(SIDES, line, strict=True)
        ]
        prices = [None if index is None else side[index] for side, index in zip(duals, line, strict=False)]
        other = others.get(-1 if line[0] is None else line[0], (None, None)) if others else ()
        rows.append([*names, next(paid, None), *prices, "left out" if None in line else "matched", *other])
    meaning = f"The margin is what the total loses if the {result.noun(ROWS)} gets its runner-up." * bool(
        others
    )
    caption = " ".join(filter(None, [uniqueness(scene), who_is_left_out(result), meaning]))
    return Table(columns + ["Runner-up", "Margin"] * bool(others), rows, narration.finding(result), caption)


def _pick(scene: MatchScene, place: int) -> Edit:
    row, column = _lines(scene)[place]
    return scene.set_view(row=row, column=column, step=-1)


ASSIGNMENT = Listing("assignment", "Assignment", table, pick=_pick, hint="Choose a line to ask why.")

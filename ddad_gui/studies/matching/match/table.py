"""The answer as a table, with each row's runner-up and margin, and with who is left out."""

import numpy as np

from ddad_gui.figure.model import Cell, Table
from ddad_gui.studies.matching.match.comparison import comparison_at
from ddad_gui.studies.matching.match.result import COLUMNS, ROWS, SIDES, MatchResult, MatchScene, Side
from ddad_gui.studies.matching.match.step import selection
from ddad_gui.studies.matching.match.wording import finding
from ddad_gui.studies.matching.solving import headings
from ddad_gui.studies.study import Listing
from ddad_gui.workspace.state import Edit
from engine.arrays import Ints
from engine.matching.costs import costs_at
from engine.words import count
from engine.work import Work

MARGIN_HEADINGS = "Runner-up", "Margin"
_NAMES_LISTED = 4
_MOST_WORK_UNASKED = 2e9


def left_out(result: MatchResult, side: Side) -> Ints:
    """Return the rows or the columns without any partner. A row with several seats counts by its first."""
    table_indices = result.table_indices(side)
    is_first = np.diff(table_indices, prepend=-1) > 0
    return np.flatnonzero(is_first & ~np.isin(table_indices, table_indices[result.pairs[:, side]]))


def left_out_sentence(result: MatchResult) -> str:
    """Return a sentence that names who has no partner, or "" if all have one."""
    parts = []
    for side in SIDES:
        indices = left_out(result, side)
        names = ", ".join(result.name(side, index) for index in indices[:_NAMES_LISTED])
        many = len(indices) > _NAMES_LISTED
        parts.append(f"{count(len(indices), result.costs.nouns[side])} ({names}, …)" if many else names)
    return f"Left out: {'; '.join(filter(None, parts)).removesuffix('.')}." * any(parts)


def shows_margins(scene: MatchScene) -> bool:
    """Return whether the table has margins. On a large instance, they wait to be asked for."""
    costs = scene.result.costs
    is_quick = max(costs.shape) * costs.values.size <= _MOST_WORK_UNASKED
    return bool((scene.settings.margins or is_quick) and scene.result.margins)


def uniqueness(result: MatchResult, work: Work) -> str:
    """Return a sentence on whether another matching is as good, or "" if that cannot be told."""
    if not result.margins:
        return ""
    swaps = (result.runners_up(work)[row] for row in result.pairs[:, ROWS].tolist())
    ties = sum(bool(swap and not swap.loss and not swap.pairs_lost) for swap in swaps)
    return (
        f"The optimum is not unique: {count(ties, 'pair')} can go at no loss."
        if ties
        else "The optimum is unique."
    )


def _entries(result: MatchResult) -> list[tuple[int | None, int | None]]:
    """Return the pairs, and then each row and column that is left out, with None for its partner."""
    return [
        *map(tuple, result.pairs.tolist()),
        *((row, None) for row in left_out(result, ROWS).tolist()),
        *((None, column) for column in left_out(result, COLUMNS).tolist()),
    ] * bool(result.answer)


def _label(result: MatchResult, side: Side, index: int | None) -> Cell:
    return None if index is None else result.table_label(side, result.table_indices(side)[index])


def runner_up(result: MatchResult, row: int | None, work: Work) -> tuple[Cell, float | None]:
    """Return the column that a row gets in the best matching that gives it something else, and the loss."""
    if row is None or (swap := result.runners_up(work).get(row)) is None:
        return None, None
    return _label(result, COLUMNS, dict(swap.entering.tolist()).get(row)), swap.loss


def table_rows(result: MatchResult, with_margins: bool, work: Work) -> list[list[Cell]]:
    """Return lines of row, column, cost and status, and then of runner-up and margin if asked."""
    paid = iter(costs_at(result.costs, *result.pairs.T).tolist())
    return [
        [
            _label(result, ROWS, row),
            _label(result, COLUMNS, column),
            next(paid, None),
            "left out" if None in (row, column) else "matched",
            *(runner_up(result, row, work) if with_margins else ()),
        ]
        for row, column in _entries(result)
    ]


def _table(scene: MatchScene) -> Table:
    result, with_margins = scene.result, shows_margins(scene)
    columns = *headings(result.costs), "Status", *MARGIN_HEADINGS * with_margins
    meaning = f" A margin is the loss if that {result.costs.nouns[ROWS]} gets its runner-up."
    caption = uniqueness(result, scene.work) + meaning if with_margins else ""
    lines = scene.memo(Table, lambda: table_rows(result, with_margins, scene.work))
    if None not in selection(scene) and (compared := comparison_at(scene)):
        return Table(columns, lines, compared.headline, compared.caption)
    return Table(columns, lines, finding(result), caption)


def _pick(scene: MatchScene, line: int) -> Edit:
    row, column = _entries(scene.result)[line]
    return scene.set_view(row=row, column=column, step=-1, canonical=False)


ASSIGNMENT = Listing("assignment", "Assignment", _table, pick=_pick, hint="Choose a line to ask why.")

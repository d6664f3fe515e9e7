"""The summary and the JSON of one solved instance. Both count rows and columns as the user's table does."""

from typing import Any

import numpy as np

from ddad_gui.studies.matching.match import table, wording
from ddad_gui.studies.matching.match.result import COLUMNS, ROWS, MatchResult, Side, amount
from engine.arrays import Floats
from engine.work import Work

_PAIRS_PRINTED = 20


def summary(result: MatchResult, work: Work) -> str:
    with_margins, lines = result.settings.margins, [wording.finding(result)]
    for row, column in result.pairs[:_PAIRS_PRINTED].tolist():
        cost = amount(result.cost(row, column), 6)
        line = f"  {result.name(ROWS, row)} → {result.name(COLUMNS, column)}: {cost}"
        other, margin = table.runner_up(result, row, work) if with_margins else (None, None)
        if margin is not None:
            line += f" (margin {amount(margin, 6)}, to {'nothing' if other is None else other})"
        lines.append(line)
    if (more := len(result.pairs) - _PAIRS_PRINTED) > 0:
        lines.append(f"  … and {more:,} more; --figure assignment --data FILE saves all")
    lines.append(table.left_out_sentence(result))
    lines.append(table.uniqueness(result, work) if with_margins else "")
    lines.append(wording.scans_saved(result, work) if result.start and result.solution else "")
    return "\n".join(filter(None, lines))


def table_duals(result: MatchResult, side: Side) -> Floats | None:
    """Return the canonical duals of a side of the user's table, with NaN for a vertex that was removed."""
    if result.solution is None:
        return None
    given = result.scenario.given
    duals = np.full(given.shape[COLUMNS] if side else given.given_height, np.nan)
    duals[result.table_indices(side)] = result.solution.column_duals if side else result.solution.row_duals
    return duals


def json(result: MatchResult, work: Work) -> dict[str, Any]:
    given, solution = result.scenario.given, result.solution
    found: dict[str, Any] = {
        "cost": result.answer.cost if result.answer else None,
        "pairs": result.scenario.to_table(result.pairs),
        "row_duals": table_duals(result, ROWS),
        "column_duals": table_duals(result, COLUMNS),
        "row_labels": given.given_labels,
        "column_labels": given.column_labels,
        "feasible": solution is not None,
        "cold_scans": solution and (result.recording(work, cold=True) if result.start else solution).scans,
        "warm_scans": solution and result.start and result.recording(work).scans,
    }
    if result.violator:
        found["reason"] = result.violator.describe(result.costs)
    if given.capacities is not None:
        found["capacities"] = given.capacities
    if result.settings.margins:
        found["margins"] = result.margins and result.margins.matrix(work)
    return found

"""The study of one instance, put together."""

from typing import Any

import numpy as np

from ddad_gui.studies.matching.match import graph, narration
from ddad_gui.studies.matching.match.assignment import (
    ASSIGNMENT,
    left_out,
    runners_up,
    uniqueness,
    who_is_left_out,
)
from ddad_gui.studies.matching.match.inspector import inspect
from ddad_gui.studies.matching.match.map import MAP
from ddad_gui.studies.matching.match.matrix import MATRIX
from ddad_gui.studies.matching.match.programs import PROGRAMS
from ddad_gui.studies.matching.match.race import RACE
from ddad_gui.studies.matching.match.result import (
    COLUMNS,
    ROWS,
    SIDES,
    Matched,
    MatchScene,
    Side,
    amount,
    run,
)
from ddad_gui.studies.matching.match.why import margins_of
from ddad_gui.studies.matching.settings import SAVE_OPTIMAL
from ddad_gui.studies.matching.solving import offer_to_maximise
from ddad_gui.studies.study import Behaviour
from engine.arrays import Floats
from engine.matching import duals_text

_PAIRS_PRINTED = 20


def _summary(scene: MatchScene) -> str:
    result = scene.result
    assert result.answer
    lines, pairs = [narration.finding(result)], result.answer.pairs
    others = runners_up(scene) if scene.settings.margins else {}
    for (row, column), ends in zip(pairs[:_PAIRS_PRINTED].tolist(), result.as_given(pairs), strict=False):
        names = " → ".join(result.given_name(side, ends[side]) for side in SIDES)
        other, margin = others.get(row, (None, None))
        instead = (
            ""
            if margin is None
            else f" (margin {amount(margin)}, to {'nothing' if other is None else other})"
        )
        lines.append(f"  {names}: {amount(result.cost(row, column))}{instead}")
    if len(pairs) > _PAIRS_PRINTED:
        lines.append(
            f"  … and {len(pairs) - _PAIRS_PRINTED:,} more; --figure assignment --data FILE saves all"
        )
    if any(len(left_out(result, side)) for side in SIDES):
        lines.append(who_is_left_out(result))
    lines += [uniqueness(scene)] if others else []
    return "\n".join([*lines, *[narration.comparison(result)] * result.warm])


def _json(scene: MatchScene) -> dict[str, Any]:
    """All is counted as in the user's table, whatever seats and changes the solver saw."""
    result, solution = scene.result, scene.result.run.solution
    assert result.answer
    given, shape = result.given, (result.given.given_height, result.given.shape[1])

    def spread(side: Side, duals: Floats) -> Floats:
        values = np.full(shape[side], np.nan)
        values[result.origins[side]] = duals
        return values

    found = {
        "cost": result.answer.cost,
        "pairs": result.as_given(result.answer.pairs),
        "row_duals": solution and spread(ROWS, solution.row_duals),
        "column_duals": solution and spread(COLUMNS, solution.column_duals),
        "row_labels": given.given_labels,
        "column_labels": given.column_labels,
        "feasible": solution is not None,
        "cold_scans": result.cold.scans,
        "warm_scans": result.run.scans if result.warm else None,
    }
    if given.capacities is not None:
        found["capacities"] = given.capacities
    if scene.settings.margins:
        own = margins_of(scene).matrix(scene.work)
        margins = found["margins"] = np.full(shape, np.inf)
        margins[np.ix_(np.unique(result.origins[ROWS]), result.origins[COLUMNS])] = own[
            np.unique(result.costs.holders)
        ]
    return found


def _no_solution(result: Matched) -> str | None:
    if result.answer:
        return None
    return f"{narration.finding(result)} --largest gives the best of the matchings with the most pairs."


def _main(result: Matched) -> str:
    if result.costs.places and result.costs.places.rows.shape[1] == 2:
        return "map"
    return "matrix" if max(result.costs.shape) > graph.READABLE_SIDE else "graph"


BEHAVIOUR = Behaviour(
    run,
    (MAP, graph.GRAPH, MATRIX, RACE, PROGRAMS, ASSIGNMENT),
    inspect,
    _summary,
    _json,
    main=_main,
    notices=lambda result: (*offer_to_maximise(result.costs, result.maximize), *result.notices),
    no_solution=_no_solution,
    outputs={SAVE_OPTIMAL: lambda scene: duals_text(scene.result.solution)},
)

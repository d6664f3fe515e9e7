"""The study of one instance, put together."""

from typing import Any

from ddad_gui.studies.matching.match import graph, narration
from ddad_gui.studies.matching.match.assignment import ASSIGNMENT, who_is_left_out
from ddad_gui.studies.matching.match.inspector import inspect
from ddad_gui.studies.matching.match.matrix import MATRIX
from ddad_gui.studies.matching.match.programs import PROGRAMS
from ddad_gui.studies.matching.match.race import RACE, comparison
from ddad_gui.studies.matching.match.result import COLUMNS, ROWS, Matched, MatchScene, amount, run
from ddad_gui.studies.matching.settings import SAVE_OPTIMAL
from ddad_gui.studies.matching.solving import offer_to_maximise
from ddad_gui.studies.study import Behaviour
from engine.matching import duals_text

_PAIRS_PRINTED = 20


def _summary(scene: MatchScene) -> str:
    result = scene.result
    assert result.answer
    lines, pairs = [narration.finding(result)], result.answer.pairs
    for row, column in pairs[:_PAIRS_PRINTED].tolist():
        names = f"{result.name(ROWS, row)} → {result.name(COLUMNS, column)}"
        lines.append(f"  {names}: {amount(result.cost(row, column))}")
    if len(pairs) > _PAIRS_PRINTED:
        lines.append(
            f"  … and {len(pairs) - _PAIRS_PRINTED:,} more; --figure assignment --data FILE saves all"
        )
    if len(pairs) < max(result.costs.shape):
        lines.append(who_is_left_out(result))
    return "\n".join([*lines, *[comparison(result)] * result.warm])


def _json(scene: MatchScene) -> dict[str, Any]:
    result, solution = scene.result, scene.result.run.solution
    assert result.answer
    return {
        "cost": result.answer.cost,
        "pairs": result.answer.pairs,
        "row_duals": solution and solution.row_duals,
        "column_duals": solution and solution.column_duals,
        "row_labels": result.costs.row_labels,
        "column_labels": result.costs.column_labels,
        "feasible": solution is not None,
        "cold_scans": result.cold.scans,
        "warm_scans": result.run.scans if result.warm else None,
    }


def _no_solution(result: Matched) -> str | None:
    if result.answer:
        return None
    return f"{narration.finding(result)} --largest gives the best of the matchings with the most pairs."


BEHAVIOUR = Behaviour(
    run,
    (graph.GRAPH, MATRIX, RACE, PROGRAMS, ASSIGNMENT),
    inspect,
    _summary,
    _json,
    main=lambda result: "matrix" if max(result.costs.shape) > graph.READABLE_SIDE else "graph",
    notices=lambda result: (*offer_to_maximise(result.costs, result.maximize), *result.notices),
    no_solution=_no_solution,
    outputs={SAVE_OPTIMAL: lambda scene: duals_text(scene.result.duals)},
)

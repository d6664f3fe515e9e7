"""The `Behaviour` of the `match` study."""

from ddad_gui.studies.matching.match import report
from ddad_gui.studies.matching.match.graph import GRAPH, READABLE_SIDE
from ddad_gui.studies.matching.match.inspector import inspect
from ddad_gui.studies.matching.match.map import MAP
from ddad_gui.studies.matching.match.matrix import MATRIX
from ddad_gui.studies.matching.match.programs import PROGRAMS
from ddad_gui.studies.matching.match.progress import PROGRESS
from ddad_gui.studies.matching.match.result import MatchResult, MatchScene, run
from ddad_gui.studies.matching.match.table import ASSIGNMENT
from ddad_gui.studies.matching.match.wording import finding
from ddad_gui.studies.matching.settings import SAVE_OPTIMAL
from ddad_gui.studies.study import Behaviour
from engine.errors import InputError
from engine.matching import duals_text


def _main_figure(result: MatchResult) -> str:
    if result.costs.places and result.costs.places.rows.shape[1] == 2:
        return MAP.name
    return MATRIX.name if max(result.costs.shape) > READABLE_SIDE else GRAPH.name


def _no_solution(result: MatchResult) -> str | None:
    return None if result.answer else f"{finding(result)} --largest gives the best partial matching."


def _saved_duals(scene: MatchScene) -> str:
    if scene.result.solution is None:
        raise InputError("An infeasible instance has no optimal duals.")
    return duals_text(scene.result.solution)


BEHAVIOUR = Behaviour(
    run,
    (MAP, GRAPH, MATRIX, PROGRESS, PROGRAMS, ASSIGNMENT),
    inspect,
    lambda scene: report.summary(scene.result, scene.work),
    lambda scene: report.json(scene.result, scene.work),
    main=_main_figure,
    notices=lambda result: result.notices,
    no_solution=_no_solution,
    outputs={SAVE_OPTIMAL: _saved_duals},
)

"""The loaded instances of any parameterised algorithm, as its tuning study would take them."""

from dataclasses import replace
from typing import Any

from ddad_gui.studies.alignment import tuning as alignment
from ddad_gui.studies.bounds.settings import FAMILIES
from ddad_gui.studies.mwis import result as mwis
from ddad_gui.studies.own import result as own
from ddad_gui.studies.study import Request
from ddad_gui.studies.tuning.settings import TuningProblem
from ddad_gui.workspace.cache import Cache
from engine.work import Work

_PROBLEMS = {"mwis": mwis.tuning_problem, "alignment": alignment.tuning_problem, "own": own.tuning_problem}


def borrowed_problem(request: Request[Any], work: Work, cache: Cache) -> TuningProblem:
    name = request.settings.family
    return _PROBLEMS[name](replace(request, settings=request.settings_of(FAMILIES[name].study)), work, cache)

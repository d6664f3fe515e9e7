"""Posing the selected instances as a tuning problem, for studies that work on any algorithm."""

from dataclasses import replace
from typing import Any

from ddad_gui.studies.alignment import tuning as alignment
from ddad_gui.studies.families import FAMILIES
from ddad_gui.studies.mwis import result as mwis
from ddad_gui.studies.own import result as own
from ddad_gui.studies.study import Request
from ddad_gui.studies.tuning.settings import TuningProblem
from ddad_gui.studies.tuning.tabulated import Tabulated, tabulate
from ddad_gui.workspace.cache import Cache
from engine.work import Work

_PROBLEMS = {"mwis": mwis.tuning_problem, "alignment": alignment.tuning_problem, "own": own.tuning_problem}


def borrowed_problem(family: str, request: Request[Any], work: Work, cache: Cache) -> TuningProblem:
    """Return the problem that the family's own tuning study would pose, with that study's settings."""
    settings = request.settings_of(FAMILIES[family].study)
    return _PROBLEMS[family](replace(request, settings=settings), work, cache)


def borrowed_table(request: Request[Any], work: Work, cache: Cache) -> Tabulated:
    """Return the table of candidates of the algorithm that the request's setting `family` names."""
    family, quiet = request.settings.family, work.wrapping(None)
    return tabulate(FAMILIES[family], borrowed_problem(family, request, quiet, cache), quiet, cache)

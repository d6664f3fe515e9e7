"""The user's open algorithm as a class of the calculator."""

from dataclasses import replace

from ddad_gui.studies.bounds.calculator.calculation import AlgorithmClass
from ddad_gui.studies.bounds.settings import CalculatorSettings
from ddad_gui.studies.problems import borrowed_problem
from ddad_gui.studies.study import Request
from ddad_gui.workspace.cache import Cache
from engine.bounds.growth import KnownStructure
from engine.bounds.structure import known_structure
from engine.errors import InputError
from engine.partition.dataset import Dataset
from engine.partition.survey import survey
from engine.work import Work

_WHAT_TO_STATE = {
    "boundaries": "Give Boundaries k, or declare BOUNDARIES in the algorithm's file.",
    "piece_dimension": "Its pieces are not known to be constant or linear: give their Piece dimension.",
    "boundary_dimension": "Its boundaries are not known to be straight: give their Boundary dimension.",
}


def own_class(request: Request[CalculatorSettings], work: Work, cache: Cache) -> AlgorithmClass:
    """Read d_F, d_G, k and the range from the algorithm on its instances. What the user stated wins."""
    if not request.instances:
        raise InputError(
            "This class is the algorithm that is open in the window, and none is. Open one first."
        )
    settings, problem = request.settings, borrowed_problem("own", request, work, cache)
    data, domain = Dataset.as_given(problem.family, problem.files), problem.domain

    def read() -> KnownStructure:
        partitions = survey(data, domain, work.wrapping(None), cache.get) if len(domain.axes) <= 2 else None
        return known_structure(data, domain, partitions)

    stated = {
        name: value for name in _WHAT_TO_STATE if (value := getattr(settings, f"own_{name}")) is not None
    }
    key = own_class, domain, tuple(map(problem.family.cache_key, data.instances))
    known = (
        KnownStructure(**stated)
        if stated.keys() == _WHAT_TO_STATE.keys()
        else replace(cache.get(key, read), **stated)
    )
    limits = problem.family.utility_range
    limit = settings.own_limit or (limits and limits[1] - limits[0])
    if known.complete and limit:
        return AlgorithmClass("Your algorithm", known.complete, known.complete, limit)
    missing = [text for name, text in _WHAT_TO_STATE.items() if getattr(known, name) is None]
    if not limit:
        missing.append("Give Range H, or declare UTILITY_RANGE in the file.")
    raise InputError(" ".join(["There is no bound for your algorithm yet.", *missing]))

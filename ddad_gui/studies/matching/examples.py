"""The matching cards of the gallery."""

from collections.abc import Sequence
from math import inf

from ddad_gui.studies.matching.generators import Drifting, Uniform, make_drifting, make_uniform
from ddad_gui.studies.matching.settings import LEARN, MATCH, StoredDuals
from ddad_gui.studies.study import Example
from ddad_gui.workspace.state import Instance, Workspace
from engine.instances import Costs
from engine.work import INLINE

_VANS = tuple(f"Van {letter}" for letter in "ABCDEF")
_STOPS = "Airport", "Docks", "Market", "Station", "Campus", "Clinic"
_MINUTES = (
    (6, 15, 8, 12, 9, 14),
    (7, 2, 6, 12, 12, 19),
    (5, 9, 18, 3, 14, 19),
    (18, 13, 17, 4, 15, 13),
    (10, 19, 17, 4, 19, 17),
    (8, 14, 15, 5, 5, 4),
)


def _vans(name: str, minutes: Sequence[Sequence[float]]) -> Workspace:
    costs = Costs.dense(minutes, _VANS, _STOPS)
    return Workspace().adding([Instance(name, costs, "Made-up driving times")]).showing(MATCH)


def _hungarian() -> Workspace:
    return _vans("six vans", _MINUTES)


def _repair() -> Workspace:
    from engine.matching import solve

    minutes = [list(row) for row in _MINUTES]
    minutes[3][0] = 6
    start = StoredDuals.of(solve(Costs.dense(_MINUTES, _VANS, _STOPS)))
    return _vans("a short cut", minutes).with_settings(MATCH, start=start).with_view(MATCH, step=0)


def _hall() -> Workspace:
    minutes = (
        (6, 15, inf, inf, 9, inf),
        (inf, inf, 6, 12, inf, inf),
        (inf, inf, 18, 3, inf, inf),
        (inf, inf, 17, 4, inf, inf),
        (10, 19, inf, 4, inf, 17),
        (inf, 14, inf, inf, 5, 4),
    )
    return _vans("closed roads", minutes)


def _large() -> Workspace:
    return Workspace().adding(make_drifting(Drifting(count=1, rows=500, columns=500), INLINE)).showing(MATCH)


def _learned() -> Workspace:
    return Workspace().adding(make_drifting(Drifting(count=20, rows=400, columns=400), INLINE)).showing(LEARN)


def _roster() -> Workspace:
    days = make_drifting(Drifting(count=30, rows=300, columns=300, absent=0.02), INLINE, "day")
    return Workspace().adding(days).showing(LEARN)


def _no_gain() -> Workspace:
    return Workspace().adding(make_uniform(Uniform(count=20, rows=300, columns=300), INLINE)).showing(LEARN)


EXAMPLES = (
    Example(
        "hungarian-method",
        "The Hungarian method, step by step",
        "Six vans, six stops: the duals climb until they add up to the cost of a matching.",
        "Matching",
        _hungarian,
        ("Duals lecture, Definition 1",),
    ),
    Example(
        "repair",
        "Repair yesterday's duals",
        "One cost has dropped. Repairing the old duals takes less work than starting again.",
        "Matching",
        _repair,
    ),
    Example(
        "hall-violator",
        "No matching at all",
        "Three vans can reach only two stops between them, so one must be left out.",
        "Matching",
        _hall,
    ),
    Example(
        "large-matching",
        "500 a side",
        "The same method on a quarter of a million edges, of which only a few ever turn tight.",
        "Matching",
        _large,
    ),
    Example(
        "learned-duals",
        "Learned duals pay",
        "When instances resemble each other, their median duals save most of the search.",
        "Matching",
        _learned,
    ),
    Example(
        "changing-roster",
        "A roster that changes daily",
        "Drivers and jobs come and go, and the learned duals follow their labels.",
        "Matching",
        _roster,
    ),
    Example(
        "nothing-to-learn",
        "Nothing to learn",
        "On independent random costs, learned duals are no better than a cold start.",
        "Matching",
        _no_gain,
    ),
)

"""The examples of the Matching panel."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf

import numpy as np

from ddad_gui.studies.matching.generators import (
    Drifting,
    Fresh,
    Uniform,
    make_drifting,
    make_fresh,
    make_uniform,
)
from ddad_gui.studies.matching.settings import LEARN, MATCH, StoredDuals
from ddad_gui.studies.study import Example
from ddad_gui.workspace.state import Instance, Workspace
from engine.instances import Costs, Places
from engine.work import INLINE

_VANS = tuple(f"Van {letter}" for letter in "ABCDEF")
_SITES = "Airport", "Docks", "Market", "Station", "Campus", "Clinic"
_MINUTES = (
    (6, 15, 8, 12, 9, 14),
    (7, 2, 6, 12, 12, 19),
    (5, 9, 18, 3, 14, 19),
    (18, 13, 17, 4, 15, 13),
    (10, 19, 17, 4, 19, 17),
    (8, 14, 15, 5, 5, 4),
)

# Longitude and latitude, from GeoNames (geonames.org, CC BY 4.0).
_BASES = {
    "London": (-0.13, 51.51),
    "Paris": (2.35, 48.85),
    "Madrid": (-3.7, 40.42),
    "Berlin": (13.41, 52.52),
    "Rome": (12.51, 41.89),
    "Vienna": (16.37, 48.21),
    "Amsterdam": (4.89, 52.37),
    "Brussels": (4.35, 50.85),
}
_DESTINATIONS = {
    "Dublin": (-6.25, 53.33),
    "Lisbon": (-9.15, 38.73),
    "Barcelona": (2.16, 41.39),
    "Milan": (9.19, 45.46),
    "Prague": (14.42, 50.09),
    "Warsaw": (21.01, 52.23),
    "Copenhagen": (12.57, 55.68),
    "Budapest": (19.04, 47.5),
}


def _day(name: str, minutes: Sequence[Sequence[float]]) -> Instance:
    costs = replace(Costs.dense(minutes, _VANS, _SITES), headings=("van", "site", "minutes"))
    return Instance(name, costs, "Made-up driving times")


def _vans(name: str, minutes: Sequence[Sequence[float]]) -> Workspace:
    return Workspace().adding([_day(name, minutes)]).showing(MATCH)


def vans_in_traffic() -> Workspace:
    """Return the six vans on ten days with random delays, showing the medians of their duals."""
    delays = np.random.default_rng(0).uniform(0, 6, (10, 6, 6)).round(1)
    days = [_day(f"day {day}", (each + _MINUTES).tolist()) for day, each in enumerate(delays, 1)]
    return Workspace().adding(days).showing(LEARN, "duals")


def _hungarian() -> Workspace:
    return _vans("six vans", _MINUTES).with_settings(MATCH, from_zero=True)


def _repair() -> Workspace:
    """Return the vans with one cost lowered, started from the duals that `_hungarian` ends on."""
    minutes = [list(row) for row in _MINUTES]
    minutes[3][1] = 6
    start = StoredDuals((8, 3, 9, 14, 14, 5), (-4, -1, 0, -10, 0, -1), _VANS, _SITES)
    workspace = _vans("a short cut", minutes).with_settings(MATCH, start=start, from_zero=True)
    return workspace.with_view(MATCH, step=0)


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


def _cities() -> Workspace:
    places = Places(np.array([*_BASES.values()]), np.array([*_DESTINATIONS.values()]), globe=True)
    costs = Costs.dense(places.costs(places.rows, places.columns).round(), (*_BASES,), (*_DESTINATIONS,))
    costs = replace(costs, places=places, headings=("plane", "destination", "km"))
    cities = Instance("sixteen cities", costs, "Great-circle distances. Places from GeoNames, CC BY 4.0")
    return Workspace().adding([cities]).showing(MATCH).with_view(MATCH, row=7, column=3)


def _large() -> Workspace:
    days = make_drifting(Drifting(count=1, rows=500, columns=500), INLINE)
    return Workspace().adding(days).showing(MATCH, "matrix")


def _by_name(settings: Drifting) -> Workspace:
    """Return drifting days without their points, so that the duals are learned as medians."""
    from ddad_gui.studies.matching.solving import costs_of

    days = make_drifting(settings, INLINE)
    unplaced = (replace(day, data=replace(costs_of(day), places=None)) for day in days)
    return Workspace().adding(unplaced).showing(LEARN)


def _learned() -> Workspace:
    return _by_name(Drifting(count=14, rows=700, columns=700))


def _roster() -> Workspace:
    return _by_name(Drifting(count=20, rows=600, columns=600, absent=0.02))


def _by_place() -> Workspace:
    days = make_fresh(Fresh(count=20, rows=600, columns=600), INLINE)
    return Workspace().adding(days).showing(LEARN, "duals")


def _no_gain() -> Workspace:
    return Workspace().adding(make_uniform(Uniform(count=20, rows=300, columns=300), INLINE)).showing(LEARN)


EXAMPLES = (
    Example(
        "hungarian-method",
        "The Hungarian method",
        "Six vans, six sites. Raise the sum of feasible duals until tight edges match them all.",
        "Matching",
        _hungarian,
        stepwise=True,
    ),
    Example(
        "repair",
        "Repair yesterday's duals",
        "A short cut takes Van D to the docks in 6 minutes, not 13. Can the old duals still help?",
        "Matching",
        _repair,
        stepwise=True,
    ),
    Example(
        "hall-violator",
        "No matching at all",
        "Three vans can reach only two sites between them, so one must be left out.",
        "Matching",
        _hall,
    ),
    Example(
        "why-not-nearest",
        "Why not the nearest city?",
        "Eight planes, eight cities. Sending one to its nearest sets off a chain of swaps.",
        "Matching",
        _cities,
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
        "When instances resemble each other, their median duals save most of the row scans.",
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
        "duals-by-place",
        "Duals by position",
        "No van or stop comes twice, but the dual of a stop in each part of town can be learned.",
        "Matching",
        _by_place,
    ),
    Example(
        "nothing-to-learn",
        "Nothing to learn",
        "On independent random costs, learned duals are no better than a cold start.",
        "Matching",
        _no_gain,
    ),
)

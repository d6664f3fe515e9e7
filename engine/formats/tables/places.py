"""One table of places. It is read as costs with no columns yet, and `formats.pairing` joins two of those."""

import math
from dataclasses import replace

import numpy as np

from engine.errors import InputError
from engine.formats import limits
from engine.formats.capacities import capacity_in
from engine.formats.cells import filled_length
from engine.formats.labels import distinct, spelling
from engine.formats.numerals import Numerals
from engine.formats.reading import COORDINATES, Ambiguous, ColumnRole, Found, Offer, Reading
from engine.formats.tables import headings
from engine.formats.tables.outline import Outline
from engine.formats.tables.parts import Parts
from engine.formats.tables.plan import Plan
from engine.formats.tables.wording import described, table_notices
from engine.instances import Costs, Places
from engine.words import count, quoted
from engine.work import Work

_AXES: dict[bool, tuple[ColumnRole, ColumnRole]] = {False: ("x", "y"), True: ("lon", "lat")}
_RANGES = {"lat": ("A latitude", -90, 90), "lon": ("A longitude", -180, 360)}
_FARTHEST = 1e70


def read(table: Outline, plan: Plan, reading: Reading, work: Work, name: str) -> list[Found]:
    globe = bool(plan.places("lat"))
    if sorted(role for role in plan.roles.values() if role in COORDINATES) != sorted(_AXES[globe]):
        raise InputError("A table of places has one x and one y, or one lat and one lon.")
    axes = {role: plan.places(role)[0] for role in _AXES[globe]}
    labelled, limited = plan.places("label")[:1], plan.places("capacity")[:1]
    width = filled_length(table.sample[0]) if plan.headed else table.width

    def at(cells: list[str], place: int) -> str:
        return cells[place].strip() if place < len(cells) else ""

    numerals = Numerals(
        reading,
        table.cells.separator,
        lambda: (
            (line, [at(cells, place) for place in axes.values()]) for line, cells in table.rows(plan.headed)
        ),
    )
    parts = Parts(table, plan, reading)
    gathered: list[list[tuple[list[float], str, int]]] = [[] for _ in parts.names]
    for part, line, cells in parts.rows():
        if filled_length(cells) > width:
            raise InputError(f"This row has {count(filled_length(cells), 'cell')}, not {width}.", line=line)
        label = spelling(at(cells, labelled[0])) if labelled else ""
        if headings.SUMMARY.fullmatch(label) and reading.totals != "keep":
            if reading.totals == "auto":
                offers = (
                    Offer(replace(reading, totals="drop"), "a summary, which is left out"),
                    Offer(replace(reading, totals="keep"), "a real place"),
                )
                raise Ambiguous(f"The place {quoted(label)} is named like a summary.", offers)
            continue
        point = [_coordinate(numerals, at(cells, place), role, line) for role, place in axes.items()]
        gathered[part].append((point, label, capacity_in(at(cells, limited[0]), line) if limited else 1))
        limits.at_most(len(gathered[part]), limits.VERTICES, "places", line)
    if not gathered[0]:
        raise InputError("There is no data: the table has no places.", line=table.first_line)
    noun = headings.noun(table.sample[0][labelled[0]]) if labelled and plan.headed else ""
    description = described(name, table, numerals, "places on the globe" if globe else "places")
    found = []
    for part_name, own in zip(parts.names, gathered, strict=True):
        work.check()
        points, labels, capacities = zip(*own, strict=True)
        notices = table_notices(table, plan)
        side = replace(
            Costs.dense(
                np.empty((len(own), 0)), distinct(list(labels) if labelled else None, "row", notices)
            ),
            headings=(noun, "", ""),
            places=Places(np.array(points), np.empty((0, 2)), globe),
            capacities=np.array(capacities) if limited else None,
        )
        found.append(Found(side, description, tuple(notices), part_name))
    return found


def _coordinate(numerals: Numerals, cell: str, role: ColumnRole, line: int) -> float:
    what, low, high = _RANGES.get(role, ("A coordinate", -_FARTHEST, _FARTHEST))
    if not cell:
        raise InputError(f"{what} is missing.", line=line)
    value = numerals.one(cell, line)
    if math.isinf(value) or not low <= value <= high:
        raise InputError(f"{what} lies between {low:g} and {high:g}, unlike {quoted(cell)}.", line=line)
    return value

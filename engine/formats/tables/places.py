"""One table of places. It is read as costs with no columns yet, and `formats.pairing` joins two of those."""

from dataclasses import replace
from functools import partial

import numpy as np

from engine.errors import InputError
from engine.formats.capacities import capacity_in
from engine.formats.labels import unique_labels
from engine.formats.reading import COORDINATES, ColumnRole, Found, Plan, Reading
from engine.formats.tables import headings
from engine.formats.tables.records import batches, collect_records, number_parser
from engine.formats.tables.table import Table
from engine.formats.tables.totals import without_totals
from engine.instances import Costs, Places
from engine.work import Work

_RANGES = {"lat": ("A latitude", -90, 90), "lon": ("A longitude", -180, 360)}


def own_options(table: Table, reading: Reading) -> Reading:
    """Return the options with only the roles meant for this table, since one set serves both tables.

    Positions are meant for the first table, unless the second has no other way to find its coordinates.
    """
    roles = [each for each in reading.roles if table.find(each[1]) is not None]
    by_heading = [each for each in roles if not each[1].isdecimal()]
    has_own = headings.coordinates(table.header) or any(role in COORDINATES for role, _ in by_heading)
    roles = by_heading if reading.to is None and has_own else roles
    roles = [("label" if role in ("row", "column") else role, column) for role, column in roles]
    return replace(reading, roles=tuple(roles))


def read(table: Table, plan: Plan, reading: Reading, work: Work, name: str) -> list[Found]:
    """Return the places of each instance. `name` starts their description."""
    globe = bool(plan.indices("lat"))
    axes: tuple[ColumnRole, ...] = ("lon", "lat") if globe else ("x", "y")
    if len(plan.indices(*axes)) != 2 or len(plan.indices(*COORDINATES)) != 2:
        raise InputError("A table of places has one x and one y, or one lat and one lon.")
    label, groups, capacity = plan.indices("label"), plan.indices("instance"), plan.indices("capacity")
    source = partial(batches, table, plan.has_header, label + groups + capacity + plan.indices(*axes))
    parser = number_parser(table, reading, source, 2, trust_separator=globe)  # Degrees have no thousands.
    records, notices = collect_records(source(), len(label + groups + capacity), parser), list[str]()
    records = without_totals(records, 1, reading, notices) if label + groups else records
    for role, values in zip(axes, records.numbers, strict=True):
        what, low, high = _RANGES.get(role, ("A coordinate", -1e70, 1e70))
        records.refuse(np.isinf(values), f"{what} is missing or infinite.")
        records.refuse((values < low) | (values > high), f"{what} lies between {low:g} and {high:g}.")
    noun = headings.noun(table.header[label[0]]) if label and plan.has_header else ""
    shape, found = "places on the globe" if globe else "places", []
    for part, members in records.instances(len(label), len(groups), reading).items():
        work.check()
        own, said = records[members], list(notices)
        labels = unique_labels(own.names[0].tolist() if label else None, "row", said)
        side = replace(Costs.dense(np.empty((len(members), 0)), labels), headings=(noun, "", ""))
        side = replace(side, places=Places(np.column_stack(own.numbers), np.empty((0, 2)), globe))
        if capacity:
            lines = own.lines.tolist()
            side = replace(side, capacities=np.array([*map(capacity_in, own.names[-1].tolist(), lines)]))
        found.append(Found(side, table.description(name, parser.has_decimal_commas, shape), (*said,), part))
    return found

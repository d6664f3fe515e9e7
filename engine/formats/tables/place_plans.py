"""The ways in which a table could list places: which columns are coordinates, names and days."""

from dataclasses import replace

from engine.errors import InputError
from engine.formats.numerals import is_number
from engine.formats.reading import COORDINATES, ColumnRole, Reading
from engine.formats.tables import headings
from engine.formats.tables.columns import Column, combinations_in
from engine.formats.tables.outline import Outline
from engine.formats.tables.plan import Plan, Plans, Roles, given_roles, has_column


def named_coordinates(table: Outline) -> Roles:
    """Those that the header names, if it names just one of each."""
    header = list(enumerate(table.sample[0][: table.width]))
    on_globe: dict[ColumnRole, list[int]] = {
        "lat": [at for at, heading in header if headings.LATITUDE.search(heading)],
        "lon": [at for at, heading in header if headings.LONGITUDE.search(heading)],
    }
    on_plane: dict[ColumnRole, list[int]] = {
        "x": [at for at, heading in header if headings.EAST.fullmatch(heading)],
        "y": [at for at, heading in header if headings.NORTH.fullmatch(heading)],
    }
    for found in on_globe, on_plane:
        roles = {places[0]: role for role, places in found.items() if len(places) == 1}
        if len(roles) == 2:
            return roles
    return {}


def looks_like_places(table: Outline) -> bool:
    """A matrix can have columns x and y too, but it then has an empty corner, a column z or only two rows."""
    roles, header = named_coordinates(table), table.sample[0]
    return "lat" in roles.values() or bool(
        roles and header[0] and len(table.sample) > 3 and "z" not in map(str.lower, header)
    )


def own_roles(table: Outline, reading: Reading) -> Roles:
    """One set of roles serves both tables. Positions are the first table's, unless the second needs them."""
    roles = [each for each in reading.roles if has_column(table, each[1])]
    by_heading = [each for each in roles if not each[1].isdecimal()]
    if reading.to is None and (
        named_coordinates(table) or any(role in COORDINATES for role, _ in by_heading)
    ):
        roles = by_heading
    given = given_roles(table, replace(reading, roles=tuple(roles)))
    return {at: "label" if role in ("row", "column") else role for at, role in given.items()}


def place_plans(table: Outline, given: Roles) -> Plans:
    headed = not any(map(is_number, table.sample[0][1:]))
    if not {*given.values()} & {*COORDINATES}:
        given = {**named_coordinates(table), **given}
    roles: dict[int, ColumnRole] = dict(given)
    every = table.columns(headed)
    free = [each for each in every if each.place not in roles and each.names]
    periods = sorted(
        (each for each in free if each.is_period),
        key=lambda each: not headings.PERIOD.fullmatch(each.heading),
    )
    names = [each for each in free if each not in periods and _names_rows(each, len(free), bool(given))]
    if "label" not in roles.values() and names:
        roles[max(names, key=_merit_as_label).place] = "label"
    numbers = [each for each in free if each.is_numeric and each not in (*periods, *names)]
    coordinates = [{}] if {*roles.values()} & {*COORDINATES} else _coordinates(numbers[:2], headed)
    spare = [each for each in numbers if each.place not in coordinates[0]]
    roles |= {each.place: "ignore" for each in spare}
    label = next((each for each in every if roles.get(each.place) == "label"), None)
    splits, splitter = ([{}], None) if "instance" in roles.values() else _splits(periods, label, free)
    plans = [Plan("places", headed, {**roles, **axes, **split}) for axes in coordinates for split in splits]
    if len(coordinates) > 1:
        return Plans(plans, "The numbers could be x and y, or latitudes and longitudes.")
    if splitter:
        return Plans(plans, f"{splitter.subject} could split the places into instances.")
    if spare and spare[0].is_whole and "capacity" not in roles.values():
        plans.append(replace(plans[0], roles={**plans[0].roles, spare[0].place: "capacity"}))
    return Plans(plans, f"{spare[0].subject} holds numbers that are no coordinate." if spare else "")


def _names_rows(column: Column, free: int, has_coordinates: bool) -> bool:
    known = column.heading and (headings.ID.fullmatch(column.heading) or headings.names_party(column.heading))
    leading = column.place == 0 and column.is_whole and (has_coordinates or free > 2)
    return bool(column.is_text or known or leading)


def _merit_as_label(column: Column) -> tuple[bool, bool, int]:
    named = bool(headings.names_party(column.heading) or headings.ID.fullmatch(column.heading))
    return named, not column.is_index, len(column.names)


def _coordinates(numbers: list[Column], headed: bool) -> list[Roles]:
    """Without known headings, degrees look like any other numbers."""
    if len(numbers) < 2:
        raise InputError("A table of places needs the columns x and y, or lat and lon.")
    first, second = numbers
    found: list[Roles] = [{first.place: "x", second.place: "y"}]
    for north, east in (first, second), (second, first):
        # Written so that NaN, the span of numbers with decimal commas, counts as possible.
        if not (max(map(abs, north.span)) > 90 or max(map(abs, east.span)) > 360):
            found.append({north.place: "lat", east.place: "lon"})
    return found


def _splits(
    periods: list[Column], label: Column | None, free: list[Column]
) -> tuple[list[Roles], Column | None]:
    """The ways of splitting it into instances, and the column in doubt if there are two."""
    if periods and (periods[0].repeats or headings.PERIOD.fullmatch(periods[0].heading)):
        return [{periods[0].place: "instance"}], None
    keys = [
        each
        for each in free
        if label and label.repeats and each.repeats and combinations_in(each, label) == len(each.cells)
    ]
    for doubtful in (*periods, *keys):
        return [{doubtful.place: "instance"}, {doubtful.place: "ignore"}], doubtful
    return [{}], None

"""Two tables of places become costs: the distance from each row to each column, day by day."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from engine.errors import InputError
from engine.formats import limits
from engine.formats.capacities import expand_capacities
from engine.formats.reading import MissingSecondTableError, Parsed, Source
from engine.formats.tables.headings import TASK, WORKER
from engine.instances import Costs, Places
from engine.words import count
from engine.work import Work

_LISTED = 4


def two_sides(lone: Mapping[Source, MissingSecondTableError]) -> list[list[Source]]:
    """Return the files of the rows and those of the columns, or [] unless their names form two series."""
    series: dict[str | None, list[Source]] = {}
    for source in lone:
        path = source.path or ""
        series.setdefault(str(Path(path).parent / re.sub("[0-9]+", "", Path(path).name)), []).append(source)
    sides = [[source] for source in lone] if len(lone) == 2 else list(series.values())

    def likely_rows(side: list[Source]) -> tuple[bool, bool, bool]:
        """Rank a side by the signs that it is the rows: capacities, and a name such as `drivers`."""
        own = lone[side[0]]
        words = own.noun, Path(side[0].path or "").stem
        return own.has_capacities, any(map(WORKER.match, words)), not any(map(TASK.match, words))

    return sorted(sides, key=likely_rows, reverse=True) if len(sides) == 2 else []


def distance_matrices(rows: Sequence[Parsed], columns: Sequence[Parsed], work: Work) -> list[Parsed]:
    """Return the costs for each day. A lone undated table, such as depots, serves every day."""
    notices: list[str] = []
    if len(columns) == 1 and not columns[0].part:
        pairs = [(each, columns[0]) for each in rows]
    elif len(rows) == 1 and not rows[0].part:
        pairs = [(rows[0], each) for each in columns]
    else:
        pairs = _by_day(rows, columns, notices)
    cells = sum(_side(row).shape[0] * _side(column).shape[0] for row, column in pairs)
    limits.check_count(cells, 2 * limits.CELLS, "distances between these places")
    found: list[Parsed] = []
    for row, column in pairs:
        work.report(len(found) / len(pairs), "Measuring distances")
        said = [*row.notices, *column.notices, *notices * (not found)]
        costs = _costs(row, column, said)
        unit = "great-circle distances in km" if costs.places and costs.places.globe else "distances"
        roles = tuple(dict.fromkeys((*row.reading.roles, *column.reading.roles)))
        found.append(
            replace(
                row,
                name=column.name if len(rows) < len(columns) and not row.part else row.name,
                data=costs,
                description=f"{row.description}; {'squared ' * row.reading.squared}{unit} to {column.name}",
                notices=tuple(dict.fromkeys(said)),
                partners=(column.source,),
                reading=replace(row.reading, to=column.source, roles=roles),
                part=row.part or column.part,
            )
        )
    return found


def _by_day(
    rows: Sequence[Parsed], columns: Sequence[Parsed], notices: list[str]
) -> list[tuple[Parsed, Parsed]]:
    """Pair the tables of the same day, and add a notice of the days that only one side has."""

    def day(table: Parsed) -> str:
        return table.part or "-".join(re.findall("[0-9]+", Path(table.name).stem)) or table.name

    first, second = ({day(each): each for each in side} for side in (rows, columns))
    if len(first) < len(rows) or len(second) < len(columns):
        raise InputError("Two tables of one side have the same day, so it is not clear which to match.")
    if not first.keys() & second.keys():
        raise InputError(
            f"No day is in both tables: {rows[0].name} has no partner, nor has {columns[0].name}."
        )
    if alone := [each for each in (*first, *second) if each not in first or each not in second]:
        days = ", ".join(alone[:_LISTED]) + ", …" * (len(alone) > _LISTED)
        notices.append(f"Left out {count(len(alone), 'day')} that only one side has: {days}.")
    return [(each, second[name]) for name, each in first.items() if name in second]


def _side(table: Parsed) -> Costs:
    """Return a table's places, which are stored as costs without columns."""
    if not (isinstance(table.data, Costs) and table.data.places):
        raise InputError("This is no table of places.", file=table.source.path)
    return table.data


def _costs(row: Parsed, column: Parsed, notices: list[str]) -> Costs:
    """Return the distances between two tables of places, with the first one's capacities."""
    own, other = _side(row), _side(column)
    assert own.places
    assert other.places
    if own.places.globe != other.places.globe:
        raise InputError("One table has latitudes and longitudes, and the other x and y.")
    if other.capacities is not None and (other.capacities != 1).any():
        cause = "Only the rows have capacities. Name this table first, or give that column the role “ignore”."
        raise InputError(cause, file=column.source.path)
    limits.check_count(own.shape[0] * other.shape[0], limits.CELLS, "distances between these places")
    places = Places(own.places.rows, other.places.rows, own.places.globe, row.reading.squared)
    nouns = ("", "") if own.headings[0] == other.headings[0] else (own.headings[0], other.headings[0])
    measure = "squared " * places.squared + ("km" if places.globe else "distance")
    costs = Costs.dense(places.costs(places.rows, places.columns), own.row_labels, other.row_labels)
    costs = replace(costs, places=places, headings=(*nouns, measure))
    return costs if own.capacities is None else expand_capacities(costs, own.capacities.tolist(), notices)

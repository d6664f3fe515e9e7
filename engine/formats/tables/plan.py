"""One way to read a table, and the user's word on it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import Any

from engine.errors import InputError
from engine.formats.reading import Arrangement, ColumnRole, Layout, Reading
from engine.formats.tables.outline import Outline
from engine.words import quoted

Roles = Mapping[int, ColumnRole]

_OTHER_COLUMNS: dict[Layout, ColumnRole] = {
    "matrix": "cost",
    "list": "ignore",
    "choices": "column",
    "places": "ignore",
    "adjacency": "to",
}


@dataclass(frozen=True)
class Plan:
    layout: Layout
    headed: bool
    roles: Roles
    """By column. The others have the layout's usual role, such as cost in a matrix."""

    def arrangement(self, table: Outline) -> Arrangement:
        usual = _OTHER_COLUMNS[self.layout]
        return Arrangement(
            self.layout, self.headed, tuple(self.roles.get(at, usual) for at in range(table.width))
        )

    def places(self, role: ColumnRole) -> list[int]:
        return sorted(place for place, given in self.roles.items() if given == role)

    def spellings(self, table: Outline, reading: Reading) -> Iterator[Reading]:
        """Readings that could choose it, the shortest first. The last says everything."""
        given = given_roles(table, reading)
        roles = [
            (role, _reference(table, at, self.headed))
            for at, role in sorted(self.roles.items())
            if at not in given
        ]
        sides: Any = (("none", "columns"), ("rows", "both"))[
            self.layout == "matrix" and bool(self.places("label"))
        ]
        core = [each for each in roles if each[0] not in ("label", "capacity", "ignore")]
        changes: list[dict[str, Any]] = [{"labels": sides[self.headed]}, {"layout": self.layout}]
        for some in [], [each for each in roles if each not in core], core, roles:
            for size in range(3):
                for chosen in combinations(changes, size):
                    fields = {name: value for change in chosen for name, value in change.items()}
                    yield replace(reading, roles=(*reading.roles, *some), **fields)


@dataclass(frozen=True)
class Plans:
    """All that the structure allows, the likeliest first."""

    plans: Sequence[Plan]
    question: str = ""
    """Why the user must choose. A single plan has one too, if it leaves something out that may matter."""
    line: int | None = field(default=None, kw_only=True)


def given_roles(table: Outline, reading: Reading) -> dict[int, ColumnRole]:
    roles: dict[int, ColumnRole] = {}
    for role, reference in reading.roles:
        if roles.setdefault(_place(table, reference), role) != role:
            raise InputError(f"The column {quoted(reference)} cannot have two roles.")
    return roles


def stated_header(table: Outline, reading: Reading) -> bool | None:
    """Whether the first line is a header, if the user has said so or has named one of its headings."""
    if reading.labels != "auto":
        return reading.labels in ("columns", "both")
    return any(not reference.isdecimal() for _, reference in reading.roles) or None


def has_column(table: Outline, reference: str) -> bool:
    if reference.isdecimal():
        return 1 <= int(reference) <= table.width
    return reference.casefold() in map(str.casefold, table.sample[0])


def _place(table: Outline, reference: str) -> int:
    if reference.isdecimal() and 1 <= int(reference) <= table.width:
        return int(reference) - 1
    header = table.sample[0][: table.width]
    for spelling in str, str.casefold:
        if places := [at for at, heading in enumerate(header) if spelling(heading) == spelling(reference)]:
            return places[0]
    known = ", ".join(map(quoted, header[:12])) + ", …" * (len(header) > 12)
    raise InputError(f"There is no column {quoted(reference)}. The {table.width} columns start with {known}.")


def _reference(table: Outline, place: int, headed: bool) -> str:
    header = table.sample[0]
    heading = header[place] if headed and place < len(header) else ""
    plain = heading.isprintable() and "  " not in heading and not heading.isdecimal() and len(heading) <= 30
    return heading if heading and plain and header.count(heading) == 1 else str(place + 1)

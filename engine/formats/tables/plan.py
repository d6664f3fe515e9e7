"""Plans for reading a table: the combinations of its columns' possible roles that fit a layout."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Literal

from engine.errors import InputError
from engine.formats.reading import Arrangement, ColumnRole, Layout, Reading
from engine.formats.tables import headings
from engine.formats.tables.columns import Column
from engine.formats.tables.table import Table
from engine.words import quoted

Roles = Mapping[int, ColumnRole]
"""By the column's index."""
Possible = tuple[ColumnRole | Literal["side"], ...]
"""The roles that a column could have, the likeliest first. A "side" is a list's row or its column."""

_MOST_VARIED = 5
_DEFAULT_ROLES: dict[Layout, ColumnRole] = {"matrix": "cost", "choices": "column", "adjacency": "to"}


@dataclass(frozen=True)
class Plan:
    layout: Layout
    has_header: bool
    roles: Roles
    """A column that is not listed has the layout's default role, such as cost in a matrix."""
    uncertain: tuple[int, ...] = ()
    """The columns whose roles must be stated to select this plan."""
    doubt: str = ""
    """Why it is not taken unasked even if it is the only plan."""
    line: int | None = None
    """Where the doubt arises."""

    def arrangement(self, table: Table) -> Arrangement:
        """Return the plan with a role for every column."""
        default = _DEFAULT_ROLES.get(self.layout, "ignore")
        roles = tuple(self.roles.get(index, default) for index in range(table.width))
        return Arrangement(self.layout, self.has_header, roles)

    def indices(self, *roles: ColumnRole) -> list[int]:
        """Return the columns that are listed with one of these roles, role by role."""
        return [index for role in roles for index, own in sorted(self.roles.items()) if own == role]


def combine(
    layout: Layout, has_header: bool, possible: Mapping[Column, Possible], given: Roles
) -> list[Plan]:
    """Return a plan for each combination of roles that fits the layout, the likeliest first."""
    free = {column: roles for column, roles in possible.items() if column.index not in given}
    varied = [column for column, roles in free.items() if len(roles) > 1][:_MOST_VARIED]
    ranks = product(*(range(len(roles) if column in varied else 1) for column, roles in free.items()))
    sides: list[ColumnRole] = ["row", "column"] if layout == "list" else []
    plans = []
    for pick in sorted(ranks, key=sum):
        picked = {column: free[column][rank] for column, rank in zip(free, pick, strict=True)}
        taken = [*given.values(), *picked.values()]
        unnamed = [role for role in sides if role not in taken]
        if taken.count("side") != len(unnamed) or (layout == "list" and taken.count("cost") != 1):
            continue
        if any(taken.count(role) > 1 for role in ("label", "capacity", *sides)):
            continue
        roles = {each.index: unnamed.pop(0) if role == "side" else role for each, role in picked.items()}
        unclear = [each for each, role in picked.items() if role == "ignore" and not each.is_description]
        uncertain = tuple(each.index for each in free if len(free[each]) > 1 or each in unclear)
        plans.append(
            Plan(layout, has_header, {**roles, **given}, uncertain, unclear[0].question if unclear else "")
        )
    return plans


def extra_roles(column: Column) -> Possible:
    """Return the possible roles of a column that holds neither the names nor the costs."""
    if column.is_constraint:
        is_limit = column.is_whole and not headings.DEMAND.search(column.heading)
        return ("capacity", "ignore") if is_limit else ("ignore",)
    if column.is_period and column.repeats and not column.is_remark:
        is_proven = (column.index == 0 or headings.PERIOD.fullmatch(column.heading)) and not column.has_times
        return ("instance",) if is_proven else ("instance", "ignore")
    splits: Possible = ("instance",) if column.can_name and (column.repeats or column.is_period) else ()
    limits: Possible = ("capacity",) if column.is_whole else ()
    return ("ignore",) if column.is_description else ("ignore", *splits, *limits)


def best_label(columns: list[Column]) -> Column | None:
    """Return the column that most likely names the rows: one of words, or one that is headed as ids."""

    def merit(column: Column) -> tuple[bool, bool, int]:
        return column.is_text, headings.names_ids(column.heading), len(column.values)

    names = [each for each in columns if not each.is_period and not each.is_remark]
    return max((each for each in names if each.holds_words or merit(each)[1]), key=merit, default=None)


def given_roles(table: Table, reading: Reading) -> dict[int, ColumnRole]:
    """Return the roles that the user gave, by the column's index."""
    roles: dict[int, ColumnRole] = {}
    for role, reference in reading.roles:
        if (index := table.find(reference)) is None:
            known = ", ".join(map(quoted, table.header[:12])) + ", …" * (table.width > 12)
            raise InputError(f"There is no column {quoted(reference)}. The columns start with {known}.")
        if roles.setdefault(index, role) != role:
            raise InputError(f"The column {quoted(reference)} cannot have two roles.")
    return roles


def stated_header(table: Table, reading: Reading) -> tuple[bool, ...]:
    """Return whether the first row is a header, if the user says so or names a heading. Else return ()."""
    if reading.labels != "auto":
        return (reading.labels in ("columns", "both"),)
    return (True,) if table.cells.has_header or any(not each.isdecimal() for _, each in reading.roles) else ()

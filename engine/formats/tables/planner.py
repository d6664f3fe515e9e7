"""The questions that arise in deciding a table's layout, its header and its columns' roles."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from engine.errors import InputError
from engine.formats.reading import Ambiguous, ColumnRole, Layout, Offer, Plan, Reading, labelled
from engine.formats.tables import headings
from engine.formats.tables.columns import Column
from engine.formats.tables.table import Table
from engine.words import quoted

Roles = Mapping[int, ColumnRole]
"""By the column's index."""
Answers = tuple[bool, ...]
"""The plausible answers to a question of yes or no, the likeliest first."""

YES, NO, LIKELY = (True,), (False,), (True, False)
_DEFAULT_ROLES: dict[Layout, ColumnRole] = {"matrix": "cost", "choices": "column", "adjacency": "to"}


@dataclass(frozen=True)
class Planner:
    """A table with the user's options. A matter with several plausible answers raises `Ambiguous`."""

    table: Table
    reading: Reading
    given: Roles

    def plan(self, layout: Layout, has_header: bool, roles: Roles) -> Plan:
        """Return the plan in which a column with no role here has the given one, or the layout's default."""
        default, known = _DEFAULT_ROLES.get(layout, "ignore"), {**roles, **self.given}
        width = max(self.table.width, max(known, default=0) + 1)
        return Plan(layout, has_header, tuple(known.get(index, default) for index in range(width)))

    def free_columns(self, has_header: bool) -> list[Column]:
        """Return the columns that have no given role."""
        return [each for each in self.table.columns(has_header) if each.index not in self.given]

    def question(self, cause: str, answers: Iterable[Mapping[str, Any]], line: int = 0) -> Ambiguous:
        """Return a question. Each answer holds some fields of a `Reading`."""
        offers = [Offer(replace(self.reading, **answer), "") for answer in answers]
        return Ambiguous(cause, offers, line or self.table.lines[0])

    def answer(self, roles: Roles, has_header: bool) -> dict[str, Any]:
        """Return the answer that gives some more columns their roles."""
        named = ((role, self.table.reference(index, has_header)) for index, role in roles.items())
        return {"roles": (*self.reading.roles, *named)}

    def headers(self, plausible: Answers) -> Answers:
        """Return whether the first line is a header: as the user says or implies, or else `plausible`."""
        if self.reading.labels != "auto":
            return (self.reading.labels in ("columns", "both"),)
        names_heading = any(not reference.isdecimal() for _, reference in self.reading.roles)
        return YES if self.table.cells.has_header or names_heading else plausible

    def has_header(self, plausible: Answers, has_labels: bool = False) -> bool:
        """Return whether the first line is a header, or ask. `has_labels` is for a matrix's rows."""
        if len(answers := self.headers(plausible)) > 1:
            cause = f"The first line, {quoted(', '.join(self.table.header))}, could be a header or hold data."
            raise self.question(cause, [labelled(each, has_labels) for each in answers])
        return answers[0]

    def choose(self, options: Sequence[Roles], has_header: bool, cause: str) -> Roles:
        """Return the only one of the options, or ask."""
        if len(options) > 1:
            raise self.question(cause, [self.answer(each, has_header) for each in options])
        if not options:
            raise InputError(f"{cause} Give each column its role.", line=self.table.lines[0])
        return options[0]

    def extra_role(self, column: Column, *others: ColumnRole) -> ColumnRole:
        """Return the role of a column that seems to hold no names or costs, or ask, also of the `others`."""
        if column.is_period and column.repeats and not (column.is_remark or column.is_constraint):
            if (column.index == 0 or headings.PERIOD.fullmatch(column.heading)) and not column.has_times:
                return "instance"
        elif column.is_description:
            return "ignore"
        raise self.role_question(column, *column.extra_roles, *others)

    def role_question(self, column: Column, *roles: ColumnRole) -> Ambiguous:
        """Return the question which of these roles a column has. Only one column holds capacities."""
        possible = [role for role in roles if role != "capacity" or role not in self.given.values()]
        answers = [self.answer({column.index: role}, bool(column.heading)) for role in possible]
        if "cost" in possible:  # By itself, the role would suggest a list.
            answers[possible.index("cost")]["layout"] = "matrix"
        return self.question(column.question, answers)

"""The readers' options, results and questions. Importing this loads no reader."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from engine.errors import InputError
from engine.instances import Data, Kind

ColumnRole = Literal[
    "row", "column", "cost", "instance", "capacity", "label", "x", "y", "lat", "lon", "from", "to", "ignore"
]
Layout = Literal["matrix", "list", "choices", "places", "adjacency"]
COORDINATES: tuple[ColumnRole, ...] = "x", "y", "lat", "lon"


@dataclass(frozen=True)
class Source:
    """A file, by its path, or text that was pasted."""

    path: str | None = None
    text: str | None = None


@dataclass(frozen=True)
class Reading:
    """The options for reading a source. "auto" and None leave a matter to its content."""

    kind: Kind | None = None
    layout: Literal["auto", Layout] = "auto"
    labels: Literal["auto", "none", "rows", "columns", "both"] = "auto"
    separator: Literal["auto", "comma", "semicolon", "tab", "space", "bar"] = "auto"
    decimal: Literal["auto", "point", "comma"] = "auto"
    weights: str | None = None
    """The path of a graph's vertex weights."""
    roles: tuple[tuple[ColumnRole, str], ...] = ()
    """Each with a column's heading, or its position from 1."""
    instance: str | None = None
    """The name of the one instance to take from a file of several."""
    encoding: str | None = None
    dates: Literal["auto", "day-first", "month-first"] = "auto"
    totals: Literal["auto", "keep", "drop"] = "auto"
    """Whether a row or column that looks like a total, a demand or secondary structure is a real one."""
    to: Source | None = None
    """The table of places to which the source's own are matched."""
    squared: bool = False
    """Whether the cost between two places is the square of their distance."""
    missing: Literal["auto", "keep", "drop"] = "auto"
    """Whether a name such as NA is a real one."""

    def changes(self, beyond: "Reading") -> dict[str, Any]:
        """Return the table options that differ from those of `beyond`. "roles" holds only the new ones."""
        names = "separator", "decimal", "layout", "labels", "dates", "totals", "missing", "instance"
        changed = {
            name: getattr(self, name) for name in names if getattr(self, name) != getattr(beyond, name)
        }
        roles = tuple(each for each in self.roles if each not in beyond.roles)
        return changed | ({"roles": roles} if roles else {})

    def flags(self, beyond: "Reading") -> list[str]:
        """Return `changes` as the words of a command line."""
        changed = self.changes(beyond)
        roles = [("role", f"{role}={column}") for role, column in changed.pop("roles", ())]
        return [word for name, value in [*changed.items(), *roles] for word in (f"--{name}", value)]


@dataclass(frozen=True)
class Plan:
    """The layout and the roles with which a table is read."""

    layout: Layout
    has_header: bool
    roles: tuple[ColumnRole, ...]
    """One for each column."""

    def indices(self, *roles: ColumnRole) -> list[int]:
        """Return the columns that have one of these roles, role by role."""
        return [index for role in roles for index, own in enumerate(self.roles) if own == role]


@dataclass(frozen=True, eq=False)
class Parsed:
    """One instance, with its source and how it was read."""

    name: str
    data: Data
    source: Source
    description: str
    """The format and what was decided, such as "Table, semicolons, labels on both sides"."""
    notices: tuple[str, ...] = ()
    partners: tuple[Source, ...] = ()
    """The other files of one sequence each that were joined with `source`."""
    weight_file: str | None = None
    reading: Reading = Reading()
    part: str | None = None
    plan: Plan | None = None


@dataclass(frozen=True, eq=False)
class Found:
    """An instance as a format's reader returns it. `load` adds its name and its source."""

    data: Data
    description: str
    notices: tuple[str, ...] = ()
    part: str | None = None
    """Its name among the instances in its file: a day, a sheet's name or a position in a stack."""
    weight_file: str | None = None
    refused_parts: tuple[InputError, ...] = ()
    """Why other parts of its file, such as other sheets, could not be read."""
    plan: Plan | None = None


@dataclass(frozen=True)
class Offer:
    """One answer to a question: the options that select it, and in words what it `gives`."""

    reading: Reading
    gives: str
    first_part: str | None = None
    """If it gives several instances, the name of the first."""


class Ambiguous(InputError):
    """The content can be read in several ways. Read it again with the reading of one of the offers."""

    def __init__(
        self, cause: str, offers: Sequence[Offer], line: int | None = None, answer_key: str = ""
    ) -> None:
        super().__init__(cause, line=line)
        self.offers = tuple(offers)
        """The likeliest first."""
        self.answer_key = answer_key or cause
        """The same for all files that one answer serves."""


class MissingSecondTableError(Ambiguous):
    """A table looks like places, which make costs only together with a second such table."""

    noun = ""
    """The heading of its names, such as "driver"."""
    has_capacities = False


def keep_or_drop(
    option: str, subject: str, doubt: str, reading: Reading, line: int | None = None
) -> Ambiguous:
    """Return the question whether the `subject` is real, which the option "totals" or "missing" answers."""
    answers: dict[str, Any] = {f"without {subject}": {option: "drop"}, f"with {subject}": {option: "keep"}}
    offers = [Offer(replace(reading, **field), gives) for gives, field in answers.items()]
    return Ambiguous(f"{subject[0].upper()}{subject[1:]} {doubt}.", offers, line)


def costs_or_graph(what: str, reading: Reading) -> Ambiguous:
    """Return the question whether `what` is to be read as costs or as a graph."""
    offers = Offer(replace(reading, kind="costs"), "costs"), Offer(replace(reading, kind="graph"), "a graph")
    return Ambiguous(f"{what} could be costs or a graph.", offers)


@dataclass(frozen=True, eq=False)
class Batch:
    """The instances in some sources, and the errors. A source that fails does not stop the others."""

    parsed: tuple[Parsed, ...] = ()
    failures: tuple[tuple[Source, InputError], ...] = ()


def labelled(has_header: bool, has_labels: bool = False) -> dict[str, Any]:
    """Return the answer that says whether the first row, and the first column, hold labels."""
    return {"labels": (("none", "rows"), ("columns", "both"))[has_header][has_labels]}

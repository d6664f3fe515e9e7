"""What a caller asks of the readers, and what they hand back. Importing it loads no reader."""

from dataclasses import dataclass
from typing import Literal

from engine.errors import InputError
from engine.instances import Data, Kind


@dataclass(frozen=True)
class Source:
    """A file, by its path, or text that was pasted."""

    path: str | None = None
    text: str | None = None


@dataclass(frozen=True)
class Reading:
    """The user's word on how to read a source. "auto" and None leave it to the content."""

    kind: Kind | None = None
    layout: Literal["auto", "matrix", "list"] = "auto"
    labels: Literal["auto", "none", "rows", "columns", "both"] = "auto"
    separator: Literal["auto", "comma", "semicolon", "tab", "space", "bar"] = "auto"
    decimal: Literal["auto", "point", "comma"] = "auto"
    weights: str | None = None
    """The path of a graph's vertex weights."""


@dataclass(frozen=True, eq=False)
class Parsed:
    """One instance, and an account of how it was read."""

    name: str
    data: Data
    source: Source
    description: str
    """The format and what was decided, such as "Table, semicolons, labels on both sides"."""
    notices: tuple[str, ...] = ()
    partners: tuple[Source, ...] = ()
    """The other files of one sequence each that were joined with `source`."""
    weight_file: str | None = None


@dataclass(frozen=True, eq=False)
class Found:
    """An instance as a reader hands it back, before it is tied to its source."""

    data: Data
    description: str
    notices: tuple[str, ...] = ()
    part: str | None = None
    """Tells it from the other instances in its file: a sheet's name, or a place in a stack."""
    weight_file: str | None = None
    refused_parts: tuple[InputError, ...] = ()
    """Why other parts of its file, such as other sheets, could not be read."""


class AmbiguousKind(InputError):
    """The content could be several kinds of instance. Read it again with one as `Reading.kind`."""

    def __init__(self, cause: str, source: Source, kinds: tuple[Kind, ...]) -> None:
        super().__init__(cause, file=source.path)
        self.source = source
        self.kinds = kinds


@dataclass(frozen=True, eq=False)
class Batch:
    """All that some sources held. A source that fails does not stop the others."""

    parsed: tuple[Parsed, ...] = ()
    failures: tuple[tuple[Source, InputError], ...] = ()

"""The blocks that a study can put in the inspector. All text is plain, except in a Formula."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from ddad_gui.figure.theme import Role
from ddad_gui.workspace.state import Edit


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Note:
    """A wrapped paragraph."""

    text: str
    colour: Role = Role.INK


@dataclass(frozen=True)
class Facts:
    """Short names, each beside its value."""

    rows: Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Formula:
    """One typeset line, with mathematics between dollar signs. It shrinks to fit."""

    text: str


Span = tuple[str, Role]


@dataclass(frozen=True)
class Code:
    """Lines in fixed-width type, plain or as coloured spans."""

    LETTERS: ClassVar[int] = 34
    """So many fit across. A longer line scrolls."""

    lines: Sequence[str | Sequence[Span]]


@dataclass(frozen=True)
class Button:
    """A button that changes the workspace."""

    label: str
    help: str
    edit: Edit


@dataclass(frozen=True)
class Entry:
    """A number that the user can change."""

    label: str
    help: str
    value: float
    edit: Callable[[float], Edit]


@dataclass(frozen=True)
class Slider:
    """A slider with a number box. A drag redraws as it goes, and is one step of undo."""

    label: str
    help: str
    value: float
    low: float
    high: float
    edit: Callable[[Any], Edit]
    """Gets the new value, between `low` and `high`, and as an int if `integer`."""
    log: bool = False
    integer: bool = False


@dataclass(frozen=True)
class Range:
    """Two number boxes, for the ends of a range."""

    label: str
    help: str
    low: float
    high: float
    edit: Callable[[tuple[float, float]], Edit]


@dataclass(frozen=True)
class Choice:
    """A drop-down list."""

    label: str
    help: str
    options: Sequence[str]
    index: int
    edit: Callable[[int], Edit]
    """Gets the index of the chosen option."""


@dataclass(frozen=True)
class SourceLine:
    """A line of the user's algorithm, which the editor highlights for as long as the inspector shows it."""

    file: str
    """The path of the script or of one of its modules, as in the code object's `co_filename`."""
    number: int
    """Counted from 1."""
    text: str


@dataclass(frozen=True)
class Copy:
    """A button that puts text on the clipboard."""

    label: str
    help: str
    text: str


@dataclass(frozen=True)
class Output:
    """A button that saves a text file. Listed in `Study.outputs`, it is also the flag --name FILE."""

    name: str
    label: str
    help: str
    suffix: str


Input = Entry | Slider | Range | Choice
Block = Heading | Note | Facts | Formula | Code | SourceLine | Input | Button | Copy | Output


def aligned(rows: Sequence[Sequence[str]]) -> Code:
    """Return a small table. Its first row is the header, its second is highlighted, and names come first."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    gap = " " * (2 if sum(widths) + 2 * len(widths) <= Code.LETTERS else 1)
    lines = [gap.join([name.ljust(widths[0]), *map(str.rjust, cells, widths[1:])]) for name, *cells in rows]
    colours = [Role.MUTED, Role.SELECTED, *[Role.INK] * len(lines)]
    return Code([[span] for span in zip(lines, colours, strict=False)])

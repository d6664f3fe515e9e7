"""Colours by role. The series colours are Okabe and Ito's, which colour-blind readers can tell apart."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto


class Role(Enum):
    PAPER = auto()
    INK = auto()
    MUTED = auto()
    """Secondary text and reference lines."""
    FAINT = auto()
    """Background marks, such as the edges that are not tight."""
    GRID = auto()
    PRIMARY = auto()
    """Blue: the result, or the training set."""
    SECONDARY = auto()
    """Orange: what it is compared with, or the test set."""
    TERTIARY = auto()
    """Green."""
    QUATERNARY = auto()
    """Purple."""
    QUINARY = auto()
    """Sky blue."""
    BAD = auto()
    """Vermilion: violated or wrong."""
    SELECTED = auto()
    """Magenta: the cursor and the selection. It stands out on every colour map."""
    WHITE = auto()
    """With BLACK, for marks on a colour map, which is the same in both themes."""
    BLACK = auto()


@dataclass(frozen=True, eq=False)
class Theme:
    name: str
    colours: Mapping[Role, str]

    def __getitem__(self, role: Role) -> str:
        return self.colours[role]


_COLOURS = {
    Role.PAPER: ("#ffffff", "#1b1e24"),
    Role.INK: ("#1d2330", "#e7eaf0"),
    Role.MUTED: ("#626b7a", "#9aa3b2"),
    Role.FAINT: ("#c3c9d3", "#4a515e"),
    Role.GRID: ("#eceef2", "#2a2f38"),
    Role.PRIMARY: ("#0072b2", "#4aa8e8"),
    Role.SECONDARY: ("#dd8f00", "#f0b030"),
    Role.TERTIARY: ("#009e73", "#2fc79b"),
    Role.QUATERNARY: ("#b5609a", "#dc92bd"),
    Role.QUINARY: ("#56b4e9", "#a5dcf7"),
    Role.BAD: ("#cf4a00", "#ff7f45"),
    Role.SELECTED: ("#e5177b", "#ff5ca8"),
    Role.WHITE: ("#ffffff", "#ffffff"),
    Role.BLACK: ("#14171c", "#14171c"),
}

LIGHT = Theme("light", {role: pair[0] for role, pair in _COLOURS.items()})
DARK = Theme("dark", {role: pair[1] for role, pair in _COLOURS.items()})

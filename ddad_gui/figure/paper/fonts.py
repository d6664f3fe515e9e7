"""Finding installed fonts for the letters that the default fonts lack, as in labels in other scripts."""

import logging
import warnings
from collections.abc import Iterator
from functools import cache

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font

from ddad_gui.figure.marks import Text
from ddad_gui.figure.model import Figure
from ddad_gui.figure.page import wording

SANS, SERIF, MONO = "DejaVu Sans", "STIXGeneral", "DejaVu Sans Mono"
"""They come with matplotlib, so a page in their letters is the same on every machine."""

_PLACEHOLDERS = "Last Resort"

# It warns of each font that has no bold, though the regular one then serves.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


def _texts(figure: Figure) -> Iterator[str]:
    """Yield every plain text of a figure."""
    yield from wording(figure)
    for plot in figure.plots:
        for axis in (plot.x, plot.y):
            yield from (axis.ticks or {}).values()
        for mark in plot.layers.values():
            yield from mark.texts if isinstance(mark, Text) else ()


@cache
def _installed() -> tuple[str, ...]:
    """Return the installed font families, sans-serif ones first."""
    names = {font.name for font in fontManager.ttflist if not font.name.startswith(_PLACEHOLDERS)}
    return SANS, *sorted(names, key=lambda name: ("Sans" not in name, name))


@cache
def _family_with(letter: str) -> str | None:
    """Return the first installed family that has a letter."""
    for family in _installed():
        if get_font(findfont(FontProperties(family=[family]))).get_char_index(ord(letter)):
            return family
    return None


def _letters(figure: Figure) -> list[str]:
    return sorted(set("".join(_texts(figure))))


def families(figure: Figure, serif: bool) -> list[str]:
    """Return the font families for a figure, in order of preference. Hold the matplotlib lock."""
    own = (SERIF, "DejaVu Serif", SANS) if serif else (SANS,)
    generic = "serif" if serif else "sans-serif"  # For a viewer of an SVG that has none of the others.
    return list(dict.fromkeys(filter(None, (*own, *map(_family_with, _letters(figure)), generic))))


def missing_letters(figure: Figure) -> set[str]:
    """Return the letters of a figure that no installed font has. Hold the matplotlib lock."""
    # It would warn of each letter at each use, where the user is to get one notice.
    warnings.filterwarnings("ignore", r"Glyph \d+ .*missing from|Matplotlib currently does not support")
    return {letter for letter in _letters(figure) if not _family_with(letter)}

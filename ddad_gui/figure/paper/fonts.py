"""The installed fonts that a page needs beside its own, for labels in other scripts."""

import logging
from collections.abc import Iterator
from functools import cache

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font

from ddad_gui.figure.marks import Text
from ddad_gui.figure.model import Figure
from ddad_gui.figure.page import wording

SANS, MONO = "DejaVu Sans", "DejaVu Sans Mono"
"""They come with matplotlib, so a page in their letters is the same on every machine."""

_PLACEHOLDERS = "Last Resort"

# It warns of each font that has no bold, though the regular one then serves.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


def _texts(figure: Figure) -> Iterator[str]:
    yield from wording(figure)
    for plot in figure.plots:
        for axis in (plot.x, plot.y):
            yield from (axis.ticks or {}).values()
        for mark in plot.layers.values():
            yield from mark.texts if isinstance(mark, Text) else ()


@cache
def _installed() -> tuple[str, ...]:
    names = {font.name for font in fontManager.ttflist if not font.name.startswith(_PLACEHOLDERS)}
    return SANS, *sorted(names, key=lambda name: ("Sans" not in name, name))


@cache
def _family_with(letter: str) -> str | None:
    for family in _installed():
        if get_font(findfont(FontProperties(family=[family]))).get_char_index(ord(letter)):
            return family
    return None


def families(figure: Figure) -> list[str]:
    """In the order in which a letter is looked for. Call it holding the matplotlib lock."""
    letters = sorted(set("".join(_texts(figure))))
    return list(dict.fromkeys(filter(None, (SANS, *map(_family_with, filter(str.isprintable, letters))))))

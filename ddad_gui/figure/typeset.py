"""Typeset formulas, through matplotlib's mathtext. Never give it a user's text."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from threading import RLock
from typing import Any, Literal, cast

import matplotlib
import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextToPath

from ddad_gui.figure.marks import Formulas, Mark
from ddad_gui.figure.model import NO_AXIS, Plot
from ddad_gui.figure.theme import Role

_MATPLOTLIB = RLock()
_OUTLINER = TextToPath()


@contextmanager
def own_matplotlib(settings: Mapping[str, Any] | None = None) -> Iterator[None]:
    """Use matplotlib's defaults and these settings, whatever the user's matplotlibrc says.

    It holds a lock, since matplotlib's parser and settings are shared between threads.
    """
    with _MATPLOTLIB, matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(cast(Any, settings or {}))
        yield


def font(bold: bool = False) -> FontProperties:
    return FontProperties(family="STIXGeneral", weight="bold" if bold else "normal", math_fontfamily="stix")


@lru_cache(maxsize=512)
def outline(text: str, bold: bool = False) -> Path:
    """Return the glyphs of one line at font size 1, with its baseline starting at the origin."""
    with own_matplotlib():
        vertices, codes = _OUTLINER.get_text_path(font(bold), text, ismath="$" in text)
    corners = np.array(vertices, float).reshape(-1, 2) / _OUTLINER.FONT_SCALE
    return Path(corners, np.array(codes, Path.code_type) if len(corners) else None)


def extent(text: str, bold: bool = False) -> tuple[float, float, float]:
    """Return the width, ascent and descent of a line at font size 1, at least those of plain letters."""
    path = outline(text, bold)
    corners = np.asarray(path.vertices)[np.asarray(path.codes) != Path.CLOSEPOLY].reshape(-1, 2)
    x, y = corners.T
    return float(x.max(initial=0)), float(y.max(initial=0.75)), -float(y.min(initial=-0.25))


@dataclass(frozen=True)
class TypesetLine:
    """One line of a sheet, with mathematics between dollar signs."""

    text: str
    style: Literal["heading", "body", "note"] = "body"
    colour: Role | None = None
    indent: float = 0


def sheet(
    key: str, rows: Sequence[TypesetLine], *, width: float = 30, height: float = 16, **place: Any
) -> Plot:
    """Return a plot of typeset lines that scales to its cell. `place` takes Plot's row, column and title.

    The page is at least `width` by `height` font sizes, so that a short text is not blown up.
    """
    layers: dict[str, Mark] = {}
    top = 0.0
    for index, row in enumerate(rows):
        bold, size = row.style == "heading", 0.88 if row.style == "note" else 1.0
        across, ascent, descent = (size * part for part in extent(row.text, bold))
        top -= ascent + (0.95 if bold and index else 0.38)
        colour = row.colour or {"heading": Role.PRIMARY, "body": Role.INK, "note": Role.MUTED}[row.style]
        layers[f"line {index}"] = Formulas(row.indent, top, [row.text], colour, height=size, bold=bold)
        top -= descent
        width = max(width, row.indent + across)
    x, y = replace(NO_AXIS, range=(-0.5, width + 0.7)), replace(NO_AXIS, range=(min(top - 0.4, -height), 0))
    return Plot(key, layers, x, y, equal_aspect=True, **place)

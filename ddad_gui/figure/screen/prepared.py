"""A figure made ready for the screen, on a worker."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor

from ddad_gui.figure.marks import Mark
from ddad_gui.figure.model import Figure
from ddad_gui.figure.screen.drawings import Drawing, drawing
from ddad_gui.figure.theme import Theme
from engine.work import INLINE, Work


@dataclass(frozen=True, eq=False)
class Prepared:
    """A figure with the function that paints each of its layers, and the colours of its colour bars."""

    figure: Figure
    theme: Theme
    drawings: Mapping[tuple[str, Mark], Drawing]
    """By plot and mark."""
    colour_bars: Mapping[str, list[QColor]]


def prepare(figure: Figure, theme: Theme, last: Prepared | None = None, work: Work = INLINE) -> Prepared:
    """Prepare a figure for painting. The layers that `last` already holds are taken from it."""
    known = last.drawings if last and last.theme is theme else {}
    drawings, colour_bars = {}, {}
    for plot in figure.plots:
        plot.home  # noqa: B018  (cached, so that the window's thread does not have to find it)
        for mark in plot.layers.values():
            work.check()
            drawings[plot.key, mark] = known.get((plot.key, mark)) or drawing(plot, mark, theme)
        if scale := plot.colour_bar:
            colour_bars[plot.key] = [
                QColor(*each) for each in scale.rgba(np.linspace(*scale.span, 64)).tolist()
            ]
    return Prepared(figure, theme, drawings, colour_bars)

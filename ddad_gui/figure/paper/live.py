"""A figure that is handed to the user, to be restyled with matplotlib."""

import io
from typing import Any

from matplotlib.axis import Axis
from matplotlib.figure import Figure as Sheet
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from ddad_gui.figure.model import Figure
from ddad_gui.figure.page import PageSetup
from ddad_gui.figure.paper.saving import sheet_of
from ddad_gui.figure.theme import DARK, LIGHT, Role

_SCREEN_DPI = 130
_MARGIN = 0.01
"""As a share of the page's width."""


class LiveSheet(Sheet):
    """A matplotlib Figure that pyplot does not know of until it is shown, so that it needs no closing."""

    def show(self, warn: bool = True) -> None:
        """Show the figure as `pyplot.show` does: in a window, or below a notebook's cell."""
        from matplotlib import pyplot

        manager = self.canvas.manager
        if manager is None or not pyplot.fignum_exists(manager.num):
            # pyplot adopts only figures that it has made, so this one poses as newly made.
            adopt: Any = lambda **_: self  # noqa: E731
            pyplot.figure(FigureClass=adopt)
        pyplot.show()

    def _repr_png_(self) -> bytes:
        """Return a PNG for Jupyter, which shows a plain Figure only once pyplot has been used."""
        stream = io.BytesIO()
        self.savefig(stream, format="png", dpi=_SCREEN_DPI)
        return stream.getvalue()


def _has_dollars(side: Axis) -> bool:
    """Return whether a tick label has a dollar sign that is the user's text, and not mathematics."""
    return any(
        "$" in label.get_text() and "mathdefault" not in label.get_text() for label in side.get_ticklabels()
    )


def _widen_left_margin(sheet: Sheet) -> None:
    """Squeeze the plots if a label is cut off, as matplotlib's tick labels can be wider than ours."""
    extents = filter(None, (axes.yaxis.get_tightbbox() for axes in sheet.axes))
    missing = _MARGIN - min((each.x0 / sheet.bbox.width for each in extents), default=_MARGIN)
    for axes in sheet.axes if missing > _MARGIN else ():
        left, bottom, width, height = axes.get_position(original=True).bounds
        axes.set_position((missing + left * (1 - missing), bottom, width * (1 - missing), height))


def live_sheet(figure: Figure, setup: PageSetup) -> LiveSheet:
    """Draw a figure. Its numeric axes get matplotlib's own ticks, which follow a change of range or scale."""
    theme = DARK if setup.dark else LIGHT
    with sheet_of(figure, {}, setup, set(), pixels=1, kind=LiveSheet) as sheet:
        for plot, axes in zip(figure.plots, sheet.axes, strict=False):
            # Ticks that are made later would take the user's settings, and not match.
            axes.tick_params(
                labelsize=0.9 * setup.points, colors=theme[Role.MUTED], grid_color=theme[Role.GRID]
            )
            for axis, side, set_scale in (
                (plot.x, axes.xaxis, axes.set_xscale),
                (plot.y, axes.yaxis, axes.set_yscale),
            ):
                if axis.shown and axis.ticks is None:
                    set_scale("log", nonpositive="mask") if axis.log else set_scale("linear")
                    if axis.integer and not axis.log:
                        side.set_major_locator(MaxNLocator("auto", integer=True))
                    if not axis.numbered:
                        side.set_tick_params(which="both", label1On=False)
        # Our labels are plain text, but those that the user or matplotlib puts in their place may not be.
        named = [side for axes in sheet.axes for side in (axes.xaxis, axes.yaxis) if _has_dollars(side)]
        for text in {*sheet.findobj(Text)} - {label for side in named for label in side.get_ticklabels()}:
            if not text.get_parse_math():
                text.set(text=text.get_text().replace("$", r"\$"), parse_math=True)
        assert isinstance(sheet, LiveSheet)
        sheet.set_dpi(_SCREEN_DPI)
        _widen_left_margin(sheet)
        return sheet

"""Figures as the bytes of PDF, SVG and PNG files. The same figure always gives the same bytes."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, BinaryIO

import matplotlib
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure as Sheet

from ddad_gui.figure.model import Figure
from ddad_gui.figure.page import PageSetup, reworded
from ddad_gui.figure.paper.fonts import families
from ddad_gui.figure.paper.layout import laid_out, style
from ddad_gui.figure.theme import DARK, LIGHT
from ddad_gui.figure.typeset import MATPLOTLIB
from ddad_gui.workspace.state import Box
from engine.errors import InputError

_UNDATED: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
_MOST_PIXELS = 200_000_000


@contextmanager
def _sheet(figure: Figure, zoom: Mapping[str, Box], setup: PageSetup) -> Iterator[Sheet]:
    theme = DARK if setup.dark else LIGHT
    figure = reworded(figure, setup)
    with MATPLOTLIB:
        settings: Any = style(theme, setup.points, families(figure))
        with matplotlib.rc_context(settings):
            yield laid_out(figure, zoom if setup.zoom else {}, setup, theme)


def save(figure: Figure, zoom: Mapping[str, Box], setup: PageSetup, stream: BinaryIO, suffix: str) -> None:
    width, height = (side / 2.54 * setup.dpi for side in setup.centimetres)
    if suffix == "png" and width * height > _MOST_PIXELS:
        raise InputError(f"A PNG of {width:,.0f} × {height:,.0f} pixels is too large. Lower its size or dpi.")
    with _sheet(figure, zoom, setup) as sheet:
        sheet.savefig(stream, format=suffix, dpi=setup.dpi, metadata=_UNDATED[suffix])


def save_pages(
    figures: Iterable[Figure], zoom: Mapping[str, Box], setup: PageSetup, stream: BinaryIO
) -> None:
    """One PDF, with a page for each figure."""
    pages = PdfPages(stream, metadata=_UNDATED["pdf"])
    for figure in figures:
        with _sheet(figure, zoom, setup) as sheet:
            pages.savefig(sheet, dpi=setup.dpi)
    # Fonts are embedded on closing, and their type is read from the settings then.
    with MATPLOTLIB, matplotlib.rc_context({"pdf.fonttype": 42}):
        pages.close()

"""Figures as the bytes of PDF, SVG and PNG files. The same figure always gives the same bytes."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, BinaryIO

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure as Sheet

from ddad_gui.figure.model import Figure
from ddad_gui.figure.page import PageSetup, reworded
from ddad_gui.figure.paper.fonts import families, lacking
from ddad_gui.figure.paper.layout import laid_out, style
from ddad_gui.figure.theme import DARK, LIGHT
from ddad_gui.figure.typeset import own_matplotlib
from ddad_gui.workspace.state import Box

_UNDATED: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
_VECTOR_DPI = 72


@contextmanager
def sheet_of(
    figure: Figure,
    zoom: Mapping[str, Box],
    setup: PageSetup,
    missing: set[str],
    pixels: float = 0,
    kind: type[Sheet] = Sheet,
) -> Iterator[Sheet]:
    """It adds to `missing` the letters that no font has."""
    theme = DARK if setup.dark else LIGHT
    figure = reworded(figure, setup)
    with own_matplotlib():
        settings = style(theme, setup.points, families(figure))
        missing |= lacking(figure)
    with own_matplotlib(settings):
        yield laid_out(figure, zoom if setup.zoom else {}, setup, theme, pixels, kind)


def save(
    figure: Figure, zoom: Mapping[str, Box], setup: PageSetup, stream: BinaryIO, suffix: str
) -> set[str]:
    """Returns the letters that no font has."""
    setup.check(suffix)
    missing: set[str] = set()
    dpi, pixels = (setup.dpi, setup.pixels[0] * setup.pixels[1]) if suffix == "png" else (_VECTOR_DPI, 0)
    with sheet_of(figure, zoom, setup, missing, pixels) as sheet:
        sheet.savefig(stream, format=suffix, dpi=dpi, metadata=_UNDATED[suffix])
    return missing


def save_pages(
    figures: Iterable[Figure], zoom: Mapping[str, Box], setup: PageSetup, stream: BinaryIO
) -> set[str]:
    """One PDF, with a page for each figure. Returns the letters that no font has."""
    missing: set[str] = set()
    pages = PdfPages(stream, metadata=_UNDATED["pdf"])
    for figure in figures:
        with sheet_of(figure, zoom, setup, missing) as sheet:
            pages.savefig(sheet, dpi=_VECTOR_DPI)
    # Fonts are embedded on closing, and their type is read from the settings then.
    with own_matplotlib({"pdf.fonttype": 42}):
        pages.close()
    return missing

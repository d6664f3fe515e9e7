"""Figures as the bytes of PDF, SVG, PNG and GIF files. The same figure always gives the same bytes."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, BinaryIO

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure as Sheet
from matplotlib.patheffects import Normal
from matplotlib.text import Text
from PIL import Image, ImageOps

from ddad_gui.figure.model import Figure
from ddad_gui.figure.page import PageSetup, for_page
from ddad_gui.figure.paper.fonts import families, missing_letters
from ddad_gui.figure.paper.layout import laid_out, style
from ddad_gui.figure.paper.strips import STRIP_PIXELS, save_in_strips
from ddad_gui.figure.theme import DARK, LIGHT, Role
from ddad_gui.figure.typeset import own_matplotlib
from ddad_gui.workspace.state import Box
from engine.work import Work

_UNDATED: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}
_VECTOR_DPI = 72
_ANIMATION_PIXELS = 1280
_STEP_MS, _LAST_STEP_MS, _ANIMATION_MS = 1400, 3500, 30_000


@contextmanager
def sheet_of(
    figure: Figure,
    zoom: Mapping[str, Box],
    setup: PageSetup,
    missing: set[str],
    pixels: float = 0,
    kind: type[Sheet] = Sheet,
    all_frames: Sequence[Figure] = (),
) -> Iterator[Sheet]:
    """Yield the laid-out matplotlib figure, under its style. Add letters without a font to `missing`."""
    theme = DARK if setup.dark else LIGHT
    figure = for_page(figure, setup)
    if figure.shared_y and setup.size == "slide" and not setup.font_size:
        # A slide cannot grow to hold many rows of small plots, so its font shrinks.
        setup = replace(setup, font_size=min(setup.points, 48 / len(figure.shares[0])))
    with own_matplotlib():
        settings = style(theme, setup.points, families(figure, setup.serif))
        missing |= missing_letters(figure)
    with own_matplotlib(settings):
        yield laid_out(figure, zoom if setup.zoom else {}, setup, theme, pixels, kind, all_frames)


def save(
    figure: Figure, zoom: Mapping[str, Box], setup: PageSetup, stream: BinaryIO, suffix: str
) -> set[str]:
    """Write a figure as PDF, SVG or PNG. Return the letters that no font has."""
    setup.check(suffix)
    missing: set[str] = set()
    dpi, pixels = (setup.dpi, setup.pixels[0] * setup.pixels[1]) if suffix == "png" else (_VECTOR_DPI, 0)
    with sheet_of(figure, zoom, setup, missing, pixels) as sheet:
        for text in sheet.findobj(Text) if suffix == "svg" else ():
            if text.get_parse_math():
                text.set_path_effects([Normal()])  # As outlines, since few viewers have the formulas' fonts.
        if pixels > STRIP_PIXELS:
            save_in_strips(sheet, dpi, stream)
        else:
            sheet.savefig(stream, format=suffix, dpi=dpi, metadata=_UNDATED[suffix])
    return missing


def save_animation(
    figures: Sequence[Figure], zoom: Mapping[str, Box], setup: PageSetup, stream: BinaryIO, work: Work
) -> set[str]:
    """Write a GIF that loops, and rests on the last figure. Return the letters that no font has."""
    missing: set[str] = set()
    dpi = setup.dpi * min(_ANIMATION_PIXELS / max(setup.pixels), 1)
    all_frames, pictures = [for_page(figure, setup) for figure in figures], []
    for done, figure in enumerate(figures):
        work.report(done / len(figures), f"Frame {done + 1} of {len(figures)}")
        raw = io.BytesIO()
        with sheet_of(figure, zoom, setup, missing, _ANIMATION_PIXELS**2, all_frames=all_frames) as sheet:
            sheet.savefig(raw, format="png", dpi=dpi, pil_kwargs={"compress_level": 0})
        pictures.append(Image.open(raw).convert("RGB"))
    # A step that has fewer plots may come out lower on a narrow page.
    size, paper = max(picture.size for picture in pictures), (DARK if setup.dark else LIGHT)[Role.PAPER]
    first, *rest = (
        ImageOps.pad(picture, size, color=paper, centering=(0, 0)).quantize(method=Image.Quantize.MAXCOVERAGE)
        for picture in pictures
    )
    durations = [min(_STEP_MS, _ANIMATION_MS // len(pictures))] * len(rest) + [_LAST_STEP_MS]
    first.save(stream, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return missing


def save_pages(
    figures: Iterable[Figure], zoom: Mapping[str, Box], setup: PageSetup, stream: BinaryIO
) -> set[str]:
    """Write one PDF with a page for each figure. Return the letters that no font has."""
    missing: set[str] = set()
    pages = PdfPages(stream, metadata=_UNDATED["pdf"])
    for figure in figures:
        with sheet_of(figure, zoom, setup, missing) as sheet:
            pages.savefig(sheet, dpi=_VECTOR_DPI)
    # Fonts are embedded on closing, and their type is read from the settings then.
    with own_matplotlib({"pdf.fonttype": 42}):
        pages.close()
    return missing

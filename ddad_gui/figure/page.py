"""The settings of an export: the page's size and font, what is left out, and the user's own labels."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from ddad_gui.figure.arranging import alone
from ddad_gui.figure.marks import Image, Mark, Points, Polygons, Text
from ddad_gui.figure.model import Figure, Plot, PlotAxis
from ddad_gui.workspace.settings import setting
from engine.errors import InputError

FORMATS = ("pdf", "svg", "png", "gif")
"""A GIF is an animation of a timeline."""

CURSOR = "cursor"
"""A layer whose key starts with this is left out of an export, unless the user asks for the cursor."""

DIRECT_LABEL = " label"
"""A Text layer whose key ends with this stands in for the legend, and is relabelled or left out like it."""

_MOST_PIXELS = 200_000_000
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
"""Control characters and broken text, which XML forbids and no font has."""
_PRESETS = {"one-column": (8.5, 7.5, 7.0), "two-columns": (17.0, 10.0, 8.5), "slide": (33.87, 19.05, 16.0)}


@dataclass(frozen=True)
class PageSetup:
    size: Literal["one-column", "two-columns", "slide"] = setting(
        "two-columns",
        "Size",
        "The page: a column of a paper, its full width, or a 16:9 slide.",
        choices={"one-column": "One column", "two-columns": "Two columns", "slide": "Slide"},
    )
    width: float | None = setting(
        None, "Width, cm", "Instead of the size's width.", minimum=4, maximum=120, advanced=True
    )
    height: float | None = setting(
        None,
        "Height, cm",
        "Instead of the size's height, which in one column grows to hold several plots.",
        advanced=True,
        minimum=3,
        maximum=120,
    )
    dpi: int = setting(
        300, "Resolution, dpi", "The resolution of a PNG.", minimum=30, maximum=1200, advanced=True
    )
    font_size: float | None = setting(
        None,
        "Font size, pt",
        "The size of the labels. Lines and points grow with it.",
        minimum=4,
        maximum=48,
        advanced=True,
    )
    serif: bool = setting(False, "Serif font", "Use a font like Times, as most papers do.")
    only: str | None = setting(
        None, "Plot", "The name of one of the figure's plots, to draw alone.", control=False
    )
    headline: bool = setting(True, "Headline", "Print the finding above the plot.")
    legend: bool = setting(True, "Legend", "Print the legend under the plot.")
    show_cursor: bool = setting(False, "Cursor", "Draw the cursor, which is otherwise left out.")
    zoom: bool = setting(
        True, "Current zoom", "Show the part that is in view, rather than the whole plot.", advanced=True
    )
    dark: bool = setting(False, "Dark page", "Use the dark theme, for dark slides.")
    relabel: tuple[tuple[str, str], ...] = ()
    """Pairs of a text in the figure and the text to print instead."""

    @property
    def centimetres(self) -> tuple[float, float]:
        """Return the page's width and height."""
        width, height, _ = _PRESETS[self.size]
        return self.width or width, self.height or height

    @property
    def points(self) -> float:
        """Return the font size."""
        return self.font_size or _PRESETS[self.size][2]

    @property
    def pixels(self) -> tuple[float, float]:
        """Return the width and height of a PNG."""
        width, height = (side / 2.54 * self.dpi for side in self.centimetres)
        return width, height

    def check(self, suffix: str | None) -> None:
        """Refuse a PNG that is too large. The other formats cost the same at any size."""
        width, height = self.pixels
        if suffix == "png" and width * height > _MOST_PIXELS:
            raise InputError(
                f"A PNG of {width:,.0f} × {height:,.0f} pixels is too large. Lower its size or dpi."
            )


def wording(figure: Figure) -> list[str]:
    """Return the texts of a figure that the user can replace."""
    texts = [figure.headline, figure.caption, figure.shared_y.label if figure.shared_y else ""]
    for plot in figure.plots:
        texts += [plot.title, plot.x.label, plot.y.label, plot.colour_bar.label if plot.colour_bar else ""]
        for key, mark in plot.layers.items():
            texts += mark.texts if isinstance(mark, Text) and key.endswith(DIRECT_LABEL) else ()
    return list(dict.fromkeys(filter(None, [*texts, *figure.legend])))


def for_page(figure: Figure, setup: PageSetup) -> Figure:
    """Return the figure as it is to be printed: with the user's labels, and without what is left out."""
    words = dict(setup.relabel)
    figure = alone(figure, setup.only) if setup.only else figure

    def relabelled(text: str) -> str:
        return printable(words.get(text, text))

    def printable(text: str) -> str:
        return _UNPRINTABLE.sub(" ", text)

    def axis(old: PlotAxis) -> PlotAxis:
        ticks = old.ticks and {at: printable(text) for at, text in old.ticks.items()}
        return replace(old, label=relabelled(old.label), ticks=ticks)

    def mark(key: str, old: Mark) -> Mark:
        if isinstance(old, Text):
            convert = relabelled if key.endswith(DIRECT_LABEL) else printable
            old = replace(old, texts=[convert(text) for text in old.texts])
        if isinstance(old, Points | Polygons | Image) and old.scale:
            old = replace(old, scale=replace(old.scale, label=relabelled(old.scale.label)))
        return replace(old, label=relabelled(old.label) if setup.legend else "")

    def plot(old: Plot) -> Plot:
        layers = {
            key: mark(key, layer)
            for key, layer in old.layers.items()
            if (setup.show_cursor or not key.startswith(CURSOR))
            and (setup.legend or not key.endswith(DIRECT_LABEL))
        }
        return replace(old, layers=layers, x=axis(old.x), y=axis(old.y), title=relabelled(old.title))

    headline, caption = (
        relabelled(text) if setup.headline else "" for text in (figure.headline, figure.caption)
    )
    plots, shared_y = [plot(each) for each in figure.plots], figure.shared_y and axis(figure.shared_y)
    return replace(figure, plots=plots, headline=headline, caption=caption, shared_y=shared_y)

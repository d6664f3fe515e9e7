"""How a figure is put on a page: its size, its type and the user's own wording."""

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
        300, "Dots per inch", "The resolution of a PNG.", minimum=30, maximum=1200, advanced=True
    )
    font_size: float | None = setting(
        None,
        "Type, pt",
        "The size of the labels. Lines and points grow with it.",
        minimum=4,
        maximum=48,
        advanced=True,
    )
    serif: bool = setting(False, "Serif type", "Set it in a face like Times, as most papers are.")
    only: str | None = setting(
        None, "Plot", "The name of one of the figure's plots, to draw alone.", control=False
    )
    headline: bool = setting(True, "Headline", "Print the finding above the plot.")
    legend: bool = setting(True, "Legend", "Print the legend under the plot.")
    zoom: bool = setting(
        True, "Current zoom", "Show the part that is in view, rather than the whole plot.", advanced=True
    )
    dark: bool = setting(False, "Dark page", "Use the dark theme, for dark slides.")
    relabel: tuple[tuple[str, str], ...] = ()
    """Pairs of a text in the figure and the text to print instead."""

    @property
    def centimetres(self) -> tuple[float, float]:
        width, height, _ = _PRESETS[self.size]
        return self.width or width, self.height or height

    @property
    def points(self) -> float:
        return self.font_size or _PRESETS[self.size][2]

    @property
    def pixels(self) -> tuple[float, float]:
        width, height = (side / 2.54 * self.dpi for side in self.centimetres)
        return width, height

    def check(self, suffix: str | None) -> None:
        """Only a PNG has pixels. The other formats cost the same at any size."""
        width, height = self.pixels
        if suffix == "png" and width * height > _MOST_PIXELS:
            raise InputError(
                f"A PNG of {width:,.0f} × {height:,.0f} pixels is too large. Lower its size or dpi."
            )


def wording(figure: Figure) -> list[str]:
    """The texts of a figure that can be reworded."""
    texts = [figure.headline, figure.caption]
    for plot in figure.plots:
        texts += [plot.title, plot.x.label, plot.y.label, plot.colour_bar.label if plot.colour_bar else ""]
    return list(dict.fromkeys(filter(None, [*texts, *figure.legend])))


def reworded(figure: Figure, setup: PageSetup) -> Figure:
    words = dict(setup.relabel)
    figure = alone(figure, setup.only) if setup.only else figure

    def say(text: str) -> str:
        return printable(words.get(text, text))

    def printable(text: str) -> str:
        return _UNPRINTABLE.sub(" ", text)

    def axis(old: PlotAxis) -> PlotAxis:
        ticks = old.ticks and {at: printable(text) for at, text in old.ticks.items()}
        return replace(old, label=say(old.label), ticks=ticks)

    def mark(old: Mark) -> Mark:
        if isinstance(old, Text):
            old = replace(old, texts=[printable(text) for text in old.texts])
        if isinstance(old, Points | Polygons | Image) and old.scale:
            old = replace(old, scale=replace(old.scale, label=say(old.scale.label)))
        return replace(old, label=say(old.label) if setup.legend else "")

    def plot(old: Plot) -> Plot:
        layers = {key: mark(layer) for key, layer in old.layers.items()}
        return replace(old, layers=layers, x=axis(old.x), y=axis(old.y), title=say(old.title))

    headline, caption = (say(text) if setup.headline else "" for text in (figure.headline, figure.caption))
    return replace(figure, plots=[plot(each) for each in figure.plots], headline=headline, caption=caption)

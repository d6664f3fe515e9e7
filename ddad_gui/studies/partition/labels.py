"""Naming a few places on a plot, without hiding what is around them."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from ddad_gui.figure.marks import Mark, Text
from ddad_gui.figure.model import Figure
from engine.arrays import Floats

_DOT, _LETTER, _LINE = 0.016, 0.024, 0.05
"""Rough sizes, as shares of a plot that is half a figure wide."""

_LINE_PIXELS = 16
_ON_TOP = "name of ", "defaults"
_PLOT = np.array([(0.0, 0.0), (1.0, 1.0)])
_SPOTS = tuple(product((0, 1, 2), (1, -1), (1, -1)))
"""In order of preference: how many lines away from its dot a name is, on which side, and whether above."""


def name_layers(
    places: Mapping[str, tuple[float, ...]], view: Floats, avoid: ArrayLike = ()
) -> dict[str, Mark]:
    """Each name beside its place, where it hides least. `view` holds the plot's lowest and highest corner.

    A name moves a line away only to stay inside the plot and off other names and their dots, since from
    there it may seem to name something else.
    """
    dots = (
        np.concatenate([np.reshape(each, (-1, 2)) for each in (list(places.values()), avoid)]) - view[0]
    ) / (view[1] - view[0])
    taken, avoided = np.split(np.stack([dots - _DOT, dots + _DOT], axis=1), [len(places)])
    layers: dict[str, Mark] = {}
    for (name, (x, y)), dot in zip(places.items(), dots, strict=False):
        reach = np.array([(_DOT, _DOT), (_DOT + _LETTER * len(name), _DOT + _LINE)])
        boxes = [np.sort(dot + np.add(reach, (0, lines * _LINE)) * side, axis=0) for lines, *side in _SPOTS]
        clashes = [_shared(box, taken) + 5 * (_shared(box, box) - _shared(box, _PLOT)) for box in boxes]
        hidden = [_shared(box, avoided) for box in boxes]
        best = int(np.lexsort(np.round([hidden, [spot[0] for spot in _SPOTS], clashes], 4))[0])
        lines, across, up = _SPOTS[best]
        taken = np.concatenate([taken, [boxes[best]]])
        offset = 5 * across, (4 + lines * _LINE_PIXELS) * up
        layers[f"name of {name}"] = Text(
            x, y, [name], anchor=(across < 0, up < 0), offset=offset, size=11, backed=True
        )
    return layers


def under_names(figure: Figure, key: str, layers: Mapping[str, Mark]) -> Figure:
    """As `Figure.over`, but no line crosses a name. Only the selected point lies on top of those."""
    plot = figure.over(key, layers).plot(key)
    order = sorted(plot.layers, key=lambda name: (name == "selected point", name.startswith(_ON_TOP)))
    return figure.replacing(replace(plot, layers={name: plot.layers[name] for name in order}))


def _shared(box: Floats, others: Floats) -> float:
    """The area that a rectangle shares with others. Each is given by its lowest and its highest corner."""
    sides = np.minimum(box[1], others[..., 1, :]) - np.maximum(box[0], others[..., 0, :])
    return float(np.maximum(sides, 0).prod(axis=-1).sum())

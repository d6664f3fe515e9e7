"""Writing the names of curves and points beside them, in place of a legend."""

from dataclasses import replace

import numpy as np

from ddad_gui.figure.marks import Arrows, Line, Mark, Points, Rule, Text, floats
from ddad_gui.figure.model import Plot
from ddad_gui.figure.placing import Viewport, axis_places
from ddad_gui.figure.theme import Role
from engine.arrays import Floats

_FONT_SIZE = 12
_LETTER_WIDTH, _LINE_HEIGHT = 0.58 * _FONT_SIZE, 1.3 * _FONT_SIZE
_MOST_POINTS = 240
"""So many points stand for one mark."""
_PLACES_TRIED = 30
_SIDES = np.array([(-1, 1), (1, 1), (-1, -1), (1, -1), (0, 1), (0, -1), (1, 0), (-1, 0)])
"""The directions in which a label can stand from its point."""


def label_directly(plot: Plot, width: float = 350, height: float = 270) -> Plot:
    """Return the plot with the `label` of each line, rule, arrow and point written next to that mark.

    Each label goes where it covers least of the other marks and labels. The size, in pixels, should be the
    smallest at which the plot is drawn: on a larger one the labels only have more room. A label
    that finds no room at all is left out.
    """
    left, right, bottom, top = (*plot.x.forward(plot.home[:2]), *plot.y.forward(plot.home[2:]))
    viewport = Viewport(left, right, bottom, top, width, height)
    marks = {
        key: mark
        for key, mark in plot.layers.items()
        if isinstance(mark, Line | Rule | Arrows | Points) and (mark.label or mark.opacity > 0.5)
    }
    pixels = {key: _sample(plot, mark, viewport) for key, mark in marks.items()}
    layers: dict[str, Mark] = dict(plot.layers)
    # A labelled point must stay in sight, so it is kept as clear as the labels already placed.
    dots = [(pixels[key], mark) for key, mark in marks.items() if isinstance(mark, Points) and mark.label]
    corners = (at[:, None] + np.array([[-0.5], [0.5]]) * (np.max(mark.size) - 2) for at, mark in dots)
    label_boxes = np.empty((0, 2, 2))
    dot_boxes = np.concatenate([label_boxes, *corners])
    for key in sorted(marks, key=lambda key: len(pixels[key])):
        mark = marks[key]
        layers[key] = replace(mark, label="") if mark.label else mark
        if not (mark.label and len(pixels[key])):
            continue
        others = np.concatenate([np.empty((0, 2)), *(each for name, each in pixels.items() if name != key)])
        gap = float(np.max(mark.size)) / 2 + 2 if isinstance(mark, Points) else 3.0
        # An arrow's ends are shared with other marks, so only its middle identifies it.
        own = (
            np.array_split(pixels[key], 3)[len(pixels[key]) > 2] if isinstance(mark, Arrows) else pixels[key]
        )
        taken = np.concatenate([dot_boxes, label_boxes])
        point, side, box = _best_place(mark.label, own, gap, others, taken, viewport)
        if ((box[0] < label_boxes[:, 1]) & (label_boxes[:, 0] < box[1])).all(axis=1).any():
            continue  # Two labels on top of each other could not be read.
        label_boxes = np.concatenate([label_boxes, [box]])
        x, y = viewport.points(point).tolist()
        layers[f"{key} label"] = Text(
            plot.x.backward(x),
            plot.y.backward(y),
            [mark.label],
            (isinstance(mark, Points) and mark.colour == Role.PAPER and mark.outline) or mark.colour,
            anchor=tuple(((1 - side) / 2).tolist()),
            offset=tuple((gap * side).tolist()),
            size=_FONT_SIZE,
            backed=isinstance(mark, Points | Arrows),
            on_top=True,
        )
    return replace(
        plot, layers=layers, x=replace(plot.x, range=plot.home[:2]), y=replace(plot.y, range=plot.home[2:])
    )


def _sample(plot: Plot, mark: Line | Rule | Arrows | Points, viewport: Viewport) -> Floats:
    """Return pixels that are spread along the visible part of a mark."""
    if isinstance(mark, Rule):
        level = floats(mark.at)[0]
        corners = np.array([(0, 0), (viewport.width, viewport.height)], float)
        axis = "xy".index(mark.axis)
        corners[:, axis] = viewport.pixels(np.array([(plot.x, plot.y)[axis].forward(level)[0]] * 2))[axis]
    else:
        corners = viewport.pixels(axis_places(plot, mark))
        corners = corners[:: len(corners) // (2 * _MOST_POINTS) + 1]
        corners = corners[np.isfinite(corners).all(axis=1)]
    if not isinstance(mark, Points) and len(corners) > 1:
        # The points are 4 pixels apart, also where much of a steep curve is out of view.
        lengths = np.append(0, np.hypot(*np.diff(corners, axis=0).T).cumsum())
        count = int(np.clip(lengths[-1] / 4, 2, 20 * _MOST_POINTS))
        along = np.linspace(0, lengths[-1], count)
        corners = np.column_stack([np.interp(along, lengths, each) for each in corners.T])
    visible = corners[viewport.holds(corners, 0)]
    return np.asarray(visible[:: len(visible) // _MOST_POINTS + 1])


def _best_place(
    label: str, own: Floats, gap: float, others: Floats, taken: Floats, viewport: Viewport
) -> tuple[Floats, Floats, Floats]:
    """Return the point of `own` to label, the side to stand on, and the label's lowest and highest corner."""
    size = np.array([len(label) * _LETTER_WIDTH, _LINE_HEIGHT])
    tried = own[:: len(own) // _PLACES_TRIED + 1]
    points = np.repeat(tried, len(_SIDES), axis=0)
    sides = np.resize(_SIDES, points.shape)
    centres = points + sides * (gap + size / 2)

    def distances(pixels: Floats, sizes: Floats | float = 0) -> Floats:
        """Return how far each candidate box is from each of some points or boxes."""
        reach = (size + sizes) / 2 + np.zeros_like(pixels)
        across, up = (np.abs(centres[:, axis, None] - pixels[:, axis]) - reach[:, axis] for axis in (0, 1))
        return np.asarray(np.maximum(across, up))

    plot_size = np.array([viewport.width, viewport.height])
    overhang = np.maximum(np.abs(centres - plot_size / 2) - (plot_size - size) / 2, 0).sum(axis=1)
    to_others = distances(others)
    crowding = np.abs(tried[:, None] - others).max(axis=2).min(axis=1, initial=np.inf).repeat(len(_SIDES))
    cost = (
        100 * (distances(taken.mean(axis=1), taken[:, 1] - taken[:, 0]) < 2).sum(axis=1)
        + 10 * np.minimum(overhang, 20)
        + 5 * ((to_others < 1).sum(axis=1) + (distances(own) < 1).sum(axis=1))
        # A label close to another curve, or at a point that they share, could be read as that curve's.
        + 4 * np.clip(1 - to_others.min(axis=1, initial=np.inf) / 20, 0, 1)
        + 6 * (crowding < 6)
        + np.abs(points[:, 0] / viewport.width - 0.9)
        + 0.2 * (sides[:, 1] < 1)
    )
    best = int(cost.argmin())
    return points[best], sides[best], np.array([centres[best] - size / 2, centres[best] + size / 2])

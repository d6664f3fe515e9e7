"""A parameter as the axis of a plot."""

from collections.abc import Mapping, Sequence
from math import isinf

import numpy as np
from numpy.typing import ArrayLike

from ddad_gui.figure.marks import Mark, Points, Text, places
from ddad_gui.figure.model import PlotAxis
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer.wording import shown_name
from engine.arrays import Floats
from engine.partition.space import Parameter, Point

_MARGIN = 0.016
"""The room at each end of an axis, where a default or a single-point piece often lies."""


def shown_range(axis: Parameter, breaks: ArrayLike = ()) -> tuple[float, float]:
    """Return an axis's extent. Without an upper end, it stops a little after the last of the breaks."""
    if not isinf(axis.high):
        return axis.extent
    finite = np.asarray(breaks, np.float64)
    last = float(finite[np.isfinite(finite)].max(initial=axis.low))
    return axis.low, last + ((last - axis.low) * 0.2 or 2)


def parameter_axis(axis: Parameter, shown: tuple[float, float] | None = None) -> PlotAxis:
    """Return the plot's axis for a parameter, with the scale and the ticks of its kind."""
    low, high = shown or axis.extent
    if axis.discrete:
        names = {float(at): str(choice) for at, choice in enumerate(axis.choices)}
        return PlotAxis(axis.name, (low, high), integer=True, ticks=names or None)
    if axis.kind == "log":
        room = (high / low) ** _MARGIN
        return PlotAxis(axis.name, (low / room, high * room), log=True)
    room = (high - low) * _MARGIN
    label = f"{axis.name} (the last piece runs on to ∞)" if isinf(axis.high) else axis.name
    return PlotAxis(label, (low - room, high + room))


def plane_axes(axes: Sequence[Parameter]) -> tuple[PlotAxis, PlotAxis]:
    across, up = map(parameter_axis, axes)
    return across, up


def heights(layers: Mapping[str, Mark]) -> Floats:
    """Return the y of every point that some layers cover."""
    return np.concatenate([np.empty(0), *(places(mark)[1] for mark in layers.values())])


def value_axis(label: str, values: Floats) -> PlotAxis:
    """Return an axis that holds the values, with room above and below for the names of defaults."""
    low, high = PlotAxis().around(values)
    room, whole = (high - low) * 0.06, high > 2 and not np.nan_to_num(values % 1).any()
    return PlotAxis(label, (low - room, high + room), integer=whole)


def named_points(
    points: Mapping[str, Point], avoid: Sequence[Point], colour: Role, outline: Role
) -> dict[str, Mark]:
    """Return dots with their names, which are placed clear of the points to avoid."""
    if not points:
        return {}
    x, y = np.array(list(points.values())).T
    return {
        "names": Text(x, y, list(map(shown_name, points)), size=11, backed=True, clear_of=avoid, on_top=True),
        "defaults": Points(x, y, colour, size=8, outline=outline, on_top=True),
    }

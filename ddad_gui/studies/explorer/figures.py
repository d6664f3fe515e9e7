"""The step plot, the plane and its slice."""

from dataclasses import replace

import numpy as np

from ddad_gui.figure.marks import ColourMap, Line, Mark, Polygons, Scale, rectangles, segments
from ddad_gui.figure.model import Figure, Plot
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.boundaries import Boundaries
from ddad_gui.studies.explorer.exploration import ExplorerScene
from ddad_gui.studies.explorer.region_map import slice_layers
from ddad_gui.studies.explorer.wording import size_text

PLANE, PIECES = "plane", "pieces"

_SLIVER = 0.03
"""The share of the plane whose extreme values may lie beyond an end of the colour scale."""
_FEWEST_SHADES = 8


def boundaries(scene: ExplorerScene) -> Boundaries | None:
    space = scene.result
    if not (scene.view.boundaries and space.partition.finished):
        return None
    return scene.memo(
        Boundaries, lambda: Boundaries.of(space.family, space.instance, space.slice, scene.work)
    )


def _colour_scale(scene: ExplorerScene) -> Scale:
    """An end is cut off where slivers would take most of the colours. The best utility never is."""
    space, values = scene.result, cursor.values(scene)
    colours: ColourMap = "viridis_r" if space.family.minimize else "viridis"
    if not space.function.is_constant:
        low, high = np.nanquantile(space.function.rasterise((64, 64)), [_SLIVER, 1 - _SLIVER]).tolist()
        label = space.shown_measure(scene)
        if space.family.minimize:
            return Scale(float(values.min()), high, label, colours, clipped=True)
        return Scale(low, float(values.max()), label, colours, clipped_low=True)
    low, high, label = float(values.min()), float(values.max()), space.shown_measure(scene)
    order, integral = np.argsort(values), bool(np.abs(values).max() > 1 and not (values % 1).any())
    covered = np.cumsum(space.map.area_shares[order])
    usual_low, usual_high = values[order][
        np.searchsorted(covered, covered[-1] * np.array([_SLIVER, 1 - _SLIVER]))
    ]
    is_utility, clipped, clipped_low = label == space.family.utility_name, False, False
    if (
        usual_high - usual_low
        >= (min(_FEWEST_SHADES, (high - low) / 40) if integral else 0.01 * (high - low))
        and low < high
    ):
        if high - usual_high > usual_high - low and (space.family.minimize or not is_utility):
            high, clipped = usual_high, True
        elif usual_low - low > 0.7 * (high - usual_low) and not space.family.minimize:
            low, clipped_low = usual_low, True
    if low == high and integral:
        low, high = low - 1, high + 1
    return Scale(low, high, label, colours, integer=integral, clipped=clipped, clipped_low=clipped_low)


def _map(scene: ExplorerScene, colour_bar: bool = True) -> Plot:
    space, scale, lines = scene.result, scene.memo(Scale, lambda: _colour_scale(scene)), boundaries(scene)
    return space.map.plot(
        PLANE,
        cursor.values(scene),
        scale if colour_bar else replace(scale, label=""),
        space.defaults,
        lines.layers() if lines else {},
        cursor.best_part(scene),
    )


def _steps(scene: ExplorerScene, under: dict[str, Mark]) -> Plot:
    space, on, name = scene.result, cursor.line_view(scene), scene.result.shown_measure(scene)
    defaults = {
        default: (t, space.measures(outcome)[name])
        for default, outcome in space.at_defaults.items()
        if (point := space.defaults.get(default)) and (t := on.position(point)) is not None
    }
    return on.plot.plot(PIECES, name, defaults, under | space.reference_layers(on.plot.shown))


def whole_space(scene: ExplorerScene) -> Figure:
    space, lines = scene.result, boundaries(scene)
    plot = _map(scene) if space.is_plane else _steps(scene, lines.layers() if lines else {})
    caption = " ".join([space.caption(scene), *([lines.caption] if lines else [])])
    return Figure([plot], space.headline(scene), caption=caption)


def with_cursor(scene: ExplorerScene, figure: Figure) -> Figure:
    space, at = scene.result, cursor.cursor(scene)
    if space.is_plane:
        return figure.over(PLANE, space.map.selection(cursor.region(scene), at.coordinates))
    return _with_line_cursor(scene, figure)


def _with_line_cursor(scene: ExplorerScene, figure: Figure) -> Figure:
    """The dot is at the value that the algorithm gives, which on a breakpoint may be on neither side."""
    space, t = scene.result, cursor.cursor(scene).t
    if t is None:
        return figure
    value = space.measures(cursor.outcome(scene))[space.shown_measure(scene)]
    return figure.over(PIECES, cursor.line_view(scene).plot.cursor(t, value))


def sliced(scene: ExplorerScene) -> Figure:
    """The map is the same object for every line, so that a drag does not draw it again."""
    space, on = scene.result, cursor.line_view(scene)
    figure = Figure(
        [scene.memo(_map, lambda: _map(scene, colour_bar=False)), _slice_plot(scene)], widths=(1, 1.15)
    )
    size, finding = size_text(on.plot.partition), space.finding(scene, on.plot.partition)
    figure = replace(figure, caption=space.caption(scene))
    if on.ends is None:
        return replace(figure, headline=f"Only {on.axis.name} matters. It has {size}; {finding}.")
    start, end = (f"({space.axes[0].text(x, 6)}, {space.axes[1].text(y, 6)})" for x, y in on.ends)
    headline = f"The slice from {start} to {end} has {size}; {finding}."
    return replace(figure.over(PLANE, slice_layers(*on.ends)), headline=headline)


def _slice_plot(scene: ExplorerScene) -> Plot:
    """Bars in the map's colours are its key, in place of a colour bar."""
    on, scale = cursor.line_view(scene), replace(scene.memo(Scale, lambda: _colour_scale(scene)), label="")
    steps, plain = on.plot, _steps(scene, {})
    x = replace(plain.x, label=f"{on.axis.name} along the slice") if on.ends else plain.x
    if not steps.function.is_constant:
        return replace(plain, x=x, column=1)
    low, high = min(scale.span[0], plain.home[2]), max(scale.span[1], plain.home[3])
    floor = max(low, 0) if steps.values.min() >= 0 else low
    bars = rectangles(steps.lows, floor, np.minimum(steps.highs, steps.shown[1]), steps.values)
    seams = segments(steps.lows[1:], floor, steps.lows[1:], np.minimum(steps.values[1:], steps.values[:-1]))
    under: dict[str, Mark] = {
        "bars": Polygons(bars, values=steps.values, scale=scale),
        "seams": Line(*seams, Role.BLACK, width=1, opacity=0.35),
    }
    y = replace(plain.y, range=(floor - (high - floor) / 80, high))
    return replace(plain, layers={**under, **plain.layers}, x=x, y=y, column=1)


def with_slice_cursor(scene: ExplorerScene, figure: Figure) -> Figure:
    return _with_line_cursor(scene, with_cursor(scene, figure))

"""The figures of a line, of a plane, and of a line across a plane, with the cursor on them."""

from dataclasses import replace

import numpy as np

from ddad_gui.figure.marks import ColourMap, Line, Mark, Points, Polygons, Scale, Text, rectangles, segments
from ddad_gui.figure.model import Figure, Plot
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.boundary_functions import BoundaryFunctions
from ddad_gui.studies.explorer.exploration import Exploration, ExplorerScene
from ddad_gui.studies.explorer.labels import piece_labels, region_labels
from ddad_gui.studies.explorer.region_map import slice_layers
from ddad_gui.studies.explorer.wording import measure_text, shown_name
from engine.partition.space import Point

PLANE, PIECES = "plane", "pieces"

_SLIVER = 0.03
"""The share of the plane whose extreme values may lie beyond an end of the colour scale."""
_FEWEST_SHADES = 8


def boundary_functions(scene: ExplorerScene) -> BoundaryFunctions | None:
    """Return the instance's boundary functions, if the user asked to see them."""
    result = scene.result
    if not (scene.view.boundaries and result.partition.finished):
        return None
    return scene.memo(
        BoundaryFunctions,
        lambda: BoundaryFunctions.of(result.axes, result.boundary_functions(scene.work)),
    )


def _colour_scale(result: Exploration[object, object]) -> Scale:
    """Return the map's scale, cut off at an end where slivers would take most of the colours.

    The end with the best utility is never cut off.
    """
    values, minimize = result.values, result.family.minimize
    colours: ColourMap = "viridis_r" if minimize else "viridis"
    low, high = float(values.min()), float(values.max())
    if not result.function.is_constant:
        usual_low, usual_high = np.nanquantile(result.function.rasterise((64, 64)), [_SLIVER, 1 - _SLIVER])
        if minimize:
            return Scale(low, float(usual_high), result.measure, colours, clipped=True)
        return Scale(float(usual_low), high, result.measure, colours, clipped_low=bool(usual_low))
    order, whole = np.argsort(values), bool(np.abs(values).max() > 1 and not (values % 1).any())
    scale = Scale(low, high, result.measure, colours, integer=whole)
    if low == high:
        return replace(scale, low=low - 1, high=high + 1) if whole else scale
    covered = np.cumsum(result.map.area_shares[order])
    usual_low, usual_high = values[order][np.searchsorted(covered, [_SLIVER, 1 - _SLIVER])].tolist()
    if usual_high - usual_low >= (min(_FEWEST_SHADES, (high - low) / 40) if whole else 0.01 * (high - low)):
        if high - usual_high > usual_high - low and (minimize or not result.shows_utility):
            return replace(scale, high=usual_high, clipped=True)
        if usual_low - low > 0.7 * (high - usual_low) and not minimize:
            return replace(scale, low=usual_low, clipped_low=True)
    return scale


def _scale(scene: ExplorerScene) -> Scale:
    return scene.memo(Scale, lambda: _colour_scale(scene.result))


def _plane(scene: ExplorerScene, scale: Scale) -> Plot:
    result, functions = scene.result, boundary_functions(scene)
    under, defaults = (functions.layers(), {}) if functions else ({}, result.defaults)
    return result.map.plot(PLANE, result.values, scale, defaults, under, result.best_part)


def _line(scene: ExplorerScene, under: dict[str, Mark]) -> Plot:
    """Return the plot of the line, over the boundary functions `under` or else with the defaults named."""
    result, view = scene.result, cursor.line_view(scene)
    defaults = {}
    for name, outcome in () if under else result.at_defaults.items():
        if (point := result.defaults.get(name)) and (t := view.position(point)) is not None:
            value, plot = result.value(outcome), view.plot
            tie = (
                t in plot.breakpoints
                and plot.function.is_constant
                and value not in plot.values[plot.pieces_at(t)]
            )
            defaults[shown_name(name) + " (a tie)" * tie] = t, value
    return view.plot.plot(PIECES, result.measure, defaults, under | result.reference_layers(view.plot.shown))


def whole_slice(scene: ExplorerScene) -> Figure:
    """Return the figure of the explored line or plane."""
    result, functions = scene.result, boundary_functions(scene)
    if result.is_plane:
        plot = _plane(scene, _scale(scene))
    else:
        plot = _line(scene, functions.layers() if functions else {})
    if functions:
        plot = replace(plot, grid=False, title="; ".join(filter(None, [plot.title, functions.remark])))
    return Figure([plot], result.headline, caption=result.caption)


def plane_and_line(scene: ExplorerScene) -> Figure:
    """Return the map with a line across it, beside the pieces along that line."""
    result, view = scene.result, cursor.line_view(scene)
    # The map is the same object for every line, so that a drag does not draw it again.
    plane = scene.memo(_plane, lambda: _plane(scene, replace(_scale(scene), label="")))
    where = "Along the line" if view.ends else f"Only {view.axis.name} matters"
    headline = f"{where}: {result.finding(view.plot.partition)}."
    figure = Figure([plane, _bars(scene)], headline, caption=result.caption, widths=(1, 1.15))
    return figure.over(PLANE, slice_layers(*view.ends)) if view.ends else figure


def _bars(scene: ExplorerScene) -> Plot:
    """Return the plot of the line over bars in the map's colours, which take the place of a colour bar."""
    view, scale, plain = cursor.line_view(scene), replace(_scale(scene), label=""), _line(scene, {})
    x = replace(plain.x, label=f"{view.axis.name} along the line") if view.ends else plain.x
    lows, highs, values = view.plot.lows, view.plot.highs, view.plot.values
    if not view.plot.function.is_constant:
        return replace(plain, x=x, column=1)
    low, high = min(scale.span[0], plain.home[2]), max(scale.span[1], plain.home[3])
    floor = max(low, 0) if values.min() >= 0 else low
    bars = rectangles(lows, floor, np.minimum(highs, view.plot.shown[1]), values)
    seams = segments(lows[1:], floor, lows[1:], np.minimum(values[1:], values[:-1]))
    under: dict[str, Mark] = {
        "bars": Polygons(bars, values=values, scale=scale),
        "seams": Line(*seams, Role.BLACK, width=1, opacity=0.35),
    }
    y = replace(plain.y, range=(floor - (high - floor) / 80, high))
    return replace(plain, layers={**under, **plain.layers}, x=x, y=y, column=1)


def with_cursor(scene: ExplorerScene, figure: Figure) -> Figure:
    """Add the cursor to the plane and the line, and the outcomes' labels where they fit at this zoom."""
    result, at = scene.result, cursor.cursor(scene)
    if result.partition.finished and scene.chart != "slice":
        plot = figure.plots[0]

        def labels() -> dict[str, Mark]:
            box = plot.in_view(scene.zoom)
            width = max(result.FIGURE_WIDTH * figure.shares[1][0] / sum(figure.shares[1]) - 130, 280)
            if result.is_plane:
                return region_labels(result, _scale(scene), box, width, backed="boundaries" in plot.layers)
            return piece_labels(result, plot.x, box, width + 50)

        figure = figure.over(plot.key, scene.memo((with_cursor, scene.chart, len(figure.plots)), labels))
    if result.is_plane:
        regions = (
            []
            if cursor.is_off_the_map(scene) or not result.partition.finished
            else result.map.regions_at(at.coordinates)
        )
        layers = result.map.outline(regions) | _marker(scene, at.coordinates, Role.WHITE)
        figure = figure.over(PLANE, layers)
    if at.t is not None and (scene.chart == "slice" or not result.is_plane):
        plot = figure.plot(PIECES)
        # The dot is at the value that the algorithm gives, which at a tie may be that of neither side.
        value = result.value(cursor.outcome(scene))
        height = float(np.clip(np.nan_to_num(value, nan=-np.inf), *plot.home[2:]))
        layers = cursor.line_view(scene).plot.cursor(at.t) | _marker(scene, (at.t, height), Role.PAPER)
        figure = figure.over(PIECES, layers)
    return figure


def _marker(scene: ExplorerScene, place: Point, outline: Role) -> dict[str, Mark]:
    """Return the cursor's dot, or a diamond on a boundary. A value that the map lacks is written there."""
    (x, y), result, off_the_map = place, scene.result, cursor.is_off_the_map(scene)
    if not (off_the_map or cursor.crossing(scene)):
        return {"cursor point": Points(x, y, Role.SELECTED, size=9, outline=outline, on_top=True)}
    layers: dict[str, Mark] = {
        "cursor point": Points(x, y, Role.SELECTED, size=11, symbol="diamond", outline=outline, on_top=True)
    }
    if off_the_map:
        value = result.value(cursor.outcome(scene))
        cause = "a tie" if result.partition.exact else "a run"
        text = "it fails here" if np.isnan(value) else f"{cause} gives {result.measure} {measure_text(value)}"
        layers["cursor text"] = Text(
            x, y, [text], Role.SELECTED, anchor=(0, 0.5), offset=(10, 26), backed=True, bold=True, on_top=True
        )
    return layers

"""The map of the regions, alone or beside another plot."""

from dataclasses import replace
from typing import Any

import numpy as np

from ddad_gui.figure.marks import Scale
from ddad_gui.figure.model import Figure, Plot, Pointer
from ddad_gui.figure.words import number
from ddad_gui.studies.alignment import setup, wording
from ddad_gui.studies.alignment.result import PairScene
from ddad_gui.studies.alignment.selection import chosen_point, select_region, selected
from ddad_gui.studies.alignment.wording import MEASURES, measure_text
from ddad_gui.studies.partition.boundaries import Boundaries
from ddad_gui.studies.partition.labels import under_names
from ddad_gui.studies.partition.wording import point_text, size_text
from ddad_gui.workspace.state import Edit
from engine.alignment.census import is_short
from engine.partition.geometry import area, box

MAP = "plane"
_SNAP_PIXELS = 6
_SLIVER = 0.03
"""The share of the plane whose extreme values may lie beyond an end of the colour scale."""
_FEWEST_SHADES = 8


def region_values(scene: PairScene) -> list[float]:
    name, result = wording.shown_measure(scene), scene.result
    return scene.memo(
        (region_values, name),
        lambda: [wording.measures(result, region.outcome)[name] for region in result.regions],
    )


def area_shares(scene: PairScene) -> list[float]:
    whole = area(box(scene.result.family.axes))
    return scene.memo(area_shares, lambda: [area(each.cells[0]) / whole for each in scene.result.regions])


def colour_scale(scene: PairScene) -> Scale:
    """Where gaps are nearly free, counts soar. An end is cut off if it would take most of the colours."""
    name, values = wording.shown_measure(scene), np.array(region_values(scene))
    low, high, label = float(values.min()), float(values.max()), MEASURES[name]
    if name == "accuracy":
        return Scale(low, high, label) if low < high else Scale(0, 1, label)
    order = np.argsort(values)
    covered = np.cumsum(np.array(area_shares(scene))[order])
    usual_low, usual_high = values[order][np.searchsorted(covered, [_SLIVER, 1 - _SLIVER])].tolist()
    if usual_high - usual_low >= _FEWEST_SHADES:
        if high - usual_high > usual_high - low:
            high, label = usual_high, f"{label} (brightest: that or more)"
        elif usual_low - low > high - usual_low:
            low, label = usual_low, f"{label} (darkest: that or less)"
    if low == high:
        low, high = max(low - 1, min(low, 0)), high + 1
    return Scale(low, high, label, integer=bool((values % 1 == 0).all()))


def map_plot(scene: PairScene, scale: Scale | None = None, **placement: Any) -> Plot:
    scale, result = scale or colour_scale(scene), scene.result
    plot = result.map.plot(MAP, region_values(scene), scale.label, result.family.defaults, scale, **placement)
    if marks := plot.layers.get("defaults"):
        return replace(plot, layers={**plot.layers, "defaults": replace(marks, label="default setting")})
    return plot


def _default_under(scene: PairScene, pointer: Pointer) -> str | None:
    defaults = scene.result.family.defaults
    across, up = zip(*defaults.values(), strict=True)
    near = pointer.nearest(across, up, within=_SNAP_PIXELS)
    return None if near is None else list(defaults)[near]


def _boundaries(scene: PairScene) -> Boundaries:
    result = scene.result
    if not result.finished:
        return Boundaries(result.family.axes, None)
    return scene.memo(Boundaries, lambda: Boundaries.of(result.family, result.pair, scene.work))


def headline(scene: PairScene) -> str:
    result, name, values = scene.result, wording.shown_measure(scene), region_values(scene)
    low, high = (measure_text(name, value) for value in (min(values), max(values)))
    subject = (
        MEASURES[name]
        if name == "accuracy"
        else f"the {'' if name == 'matrix' else 'number of '}{MEASURES[name]}"
    )
    spread = f"is {low} throughout" if low == high else f"runs from {low} to {high}"
    usual = ""
    if name == "accuracy" and low != high and result.at_defaults:
        default, alignment = next(iter(result.at_defaults.items()))
        usual = f", and is {alignment.accuracy:.3f} at the {default} setting"
    pair = " against ".join(
        (result.pair.first, result.pair.second) if is_short(result.pair) else wording.short_names(result)
    )
    return f"{pair} has {size_text(result.map.partition)}; {subject} {spread}{usual}."


def base(scene: PairScene) -> Figure:
    figure = Figure([map_plot(scene)], headline(scene), caption=scene.result.setup)
    if not scene.view.boundaries:
        return figure
    boundaries = _boundaries(scene)
    caption = f"{figure.caption} {boundaries.caption}"
    return replace(figure.over(MAP, boundaries.layers()), caption=caption)


def overlay(scene: PairScene, figure: Figure) -> Figure:
    result, point = scene.result, chosen_point(scene)
    # The map of a long pair does not wait for a run on a boundary.
    region = result.map.region_at(point) if result.long else selected(scene).region
    return under_names(figure, MAP, result.map.selection(region, point))


def hover(scene: PairScene, pointer: Pointer) -> str | None:
    result, point = scene.result, (pointer.x, pointer.y)
    index = result.map.region_at(point) if pointer.plot == MAP else None
    if index is None:
        return None
    if name := _default_under(scene, pointer):
        return setup.default_text(result.scoring, name, result.family.defaults[name])
    alignment = result.regions[index].outcome
    score = number(float(result.scoring.score(alignment.features, result.map.clamp(point))), 5)
    lines = [point_text(result.family.axes, point, 3), f"{wording.score_name(result)}: {score}"]
    return "\n".join([*lines, wording.features_text(result, alignment)])


def hover_with_bits(scene: PairScene, pointer: Pointer) -> str | None:
    text, point = hover(scene, pointer), (pointer.x, pointer.y)
    index = scene.result.map.region_at(point)
    if index is None or not scene.view.boundaries:
        return text
    return f"{text}\n{_boundaries(scene).hover(point, region_values(scene)[index])}".rstrip()


def click(scene: PairScene, pointer: Pointer) -> Edit | None:
    """A click on a well-known setting selects just that point, which may be on a boundary."""
    if pointer.plot != MAP:
        return None
    if name := _default_under(scene, pointer):
        return scene.set_view(point=scene.result.family.defaults[name])
    index = scene.result.map.region_at((pointer.x, pointer.y))
    return None if index is None else select_region(scene, index, (pointer.x, pointer.y))

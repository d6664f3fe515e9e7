"""The map of the regions, alone or beside another plot."""

from dataclasses import replace
from typing import Any

from ddad_gui.figure.marks import Scale
from ddad_gui.figure.model import Figure, Plot, Pointer
from ddad_gui.figure.words import number
from ddad_gui.studies.alignment import wording
from ddad_gui.studies.alignment.result import PairScene
from ddad_gui.studies.alignment.selection import chosen_point, is_long, select_region, selected
from ddad_gui.studies.alignment.wording import MEASURES, measure_text
from ddad_gui.studies.partition.boundaries import Boundaries
from ddad_gui.studies.partition.region_map import landmarks, point_layers
from ddad_gui.studies.partition.wording import point_text, size_text
from ddad_gui.workspace.state import Edit
from engine.alignment.census import is_short

MAP = "plane"
_SNAP_PIXELS = 6


def region_values(scene: PairScene) -> list[float]:
    name, result = wording.shown_measure(scene), scene.result
    return scene.memo(
        (region_values, name),
        lambda: [wording.measures(result, region.outcome)[name] for region in result.regions],
    )


def map_plot(scene: PairScene, scale: Scale | None = None, **placement: Any) -> Plot:
    label = MEASURES[wording.shown_measure(scene)]
    return scene.result.map.plot(
        MAP, region_values(scene), label, scene.result.family.defaults, scale, **placement
    )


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
    region = result.map.region_at(point) if is_long(result) else selected(scene).region
    plot = figure.over(MAP, result.map.selection(region)).plot(MAP)
    # The well-known settings stay readable over the outline, which is often around one of them.
    marked = landmarks(result.family.axes, result.family.defaults)
    layers = dict(sorted(plot.layers.items(), key=lambda layer: layer[0] in marked))
    return figure.replacing(replace(plot, layers=layers | point_layers(point)))


def hover(scene: PairScene, pointer: Pointer) -> str | None:
    result, point = scene.result, (pointer.x, pointer.y)
    index = result.map.region_at(point) if pointer.plot == MAP else None
    if index is None:
        return None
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
    defaults = list(scene.result.family.defaults.values())
    near = pointer.nearest([at[0] for at in defaults], [at[1] for at in defaults], within=_SNAP_PIXELS)
    if near is not None:
        return scene.set_view(point=defaults[near])
    index = scene.result.map.region_at((pointer.x, pointer.y))
    return None if index is None else select_region(scene, index, (pointer.x, pointer.y))

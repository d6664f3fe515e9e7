"""A tuning's figures of the mean utility: so far, whole, round the best piece, and against random search."""

from typing import Any

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Polygons, Scale, band
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer.axes import plane_axes
from ddad_gui.studies.explorer.wording import point_text, range_text
from ddad_gui.studies.study import AnyScene
from ddad_gui.studies.tuning import wording
from ddad_gui.studies.tuning.means import MeanPlots, best_label, star
from ddad_gui.studies.tuning.result import YOURS, InProgress, Tuned, TunedScene, choosing_own_setting
from ddad_gui.workspace.state import Edit
from engine.errors import InputError
from engine.partition.pieces import finite_end
from engine.partition.space import from_unit, to_unit
from engine.partition.survey import Survey
from engine.words import number

_QUANTILES = 0.1, 0.5, 0.9
_MAX_DRAWS = 300
_NEIGHBOURHOOD = 0.1
"""Where the mean slopes, the close-up reaches this share of each range to either side of the best point."""


def shown_axes(scene: TunedScene) -> list[str]:
    """Return the names of the parameters that the user chose to see. A word of a name will do."""
    names, found = scene.result.domain.names, []
    for wanted in scene.view.axes:
        matches = [wanted] if wanted in names else [name for name in names if wanted in name.split()]
        if len(matches) != 1 or len(scene.view.axes) > 2:
            raise InputError(f"The axes must be one or two of the tuned parameters: {', '.join(names)}.")
        found += matches
    return found


def shown_survey(scene: TunedScene) -> Survey[Any]:
    """Return the partitions of the line or plane on show, which passes through the best point."""
    names = tuple(shown_axes(scene) or scene.result.domain.names[:2])
    return scene.memo((shown_survey, names), lambda: scene.result.survey_through_best(names, scene.work))


def others_text(result: Tuned, survey: Survey[Any]) -> str:
    """Write where the tuned parameters that do not vary in a survey stand."""
    shown = survey.slice.names
    others = {axis: x for axis, x in zip(result.axes, result.point, strict=True) if axis.name not in shown}
    return f"Through the best point, at {point_text(list(others), list(others.values()))}." if others else ""


def mean(scene: AnyScene) -> Figure:
    result = scene.result
    if isinstance(result, InProgress):
        return so_far(scene)
    survey = shown_survey(scene)
    caption = wording.caption(result, others_text(result, survey) or wording.counts_text(result))
    return Figure(MeanPlots(scene, survey).plots(), wording.headline(result), caption=caption)


def so_far(scene: AnyScene) -> Figure:
    """Return the mean of the partitions so far, or else the points that have been tried."""
    result: InProgress = scene.result
    survey, sign = result.progress.survey, result.problem.family.sign
    points, means = np.array(list(result.progress.means)), np.array(list(result.progress.means.values()))
    label = f"mean {result.measure}"
    if survey and survey.utility_functions and (len(means) < 50 or not result.problem.preview):
        plots = MeanPlots(scene, survey).plots()
    elif len(result.axes) == 2:
        scale = Scale(float(means.min()), float(means.max()), label, "viridis" if sign > 0 else "viridis_r")
        layers: dict[str, Mark] = {
            "tried": Points(*points.T, values=means, scale=scale, size=16, symbol="square"),
            "best": star(points[np.argmax(sign * means)], "best so far"),
        }
        plots = [Plot("train", layers, *plane_axes(result.axes), grid=False)]
    else:
        best = sign * np.maximum.accumulate(sign * means)
        line = Line(np.arange(1, len(best) + 1), best)
        plots = [
            Plot("search", {"best": line}, PlotAxis("points tried", integer=True), PlotAxis(f"best {label}"))
        ]
    return Figure(plots, wording.progress_headline(result), caption=wording.caption(result))


def best_piece(scene: TunedScene) -> Figure:
    """Return the training mean around the best piece, or where the mean slopes, around the best point."""
    result, survey, optimum = scene.result, scene.result.tuning.survey, scene.result.tuning.optimum
    assert survey
    assert optimum
    axes = survey.slice.axes
    corners = (
        np.concatenate(optimum.cells)
        if optimum.cells
        else np.array([[optimum.ranges[0][0]], [finite_end(*optimum.ranges[0])]])
    )
    ends = np.array([corners.min(axis=0), corners.max(axis=0)])
    low, high = to_unit(ends, axes)
    margin = 2 * (high - low) if survey.is_constant else _NEIGHBOURHOOD
    view = from_unit(np.clip([low - margin, high + margin], 0, 1), axes)
    view = np.where(np.isinf(view), 2 * ends[1] - view[0], view)
    if survey.is_constant:
        extent = " and ".join(range_text(axis, *own) for axis, own in zip(axes, ends.T.tolist(), strict=True))
        name, value = "best piece", optimum.value
        place = [f"It spans {extent}.", others_text(result, survey)]
    else:
        name, value = best_label(result), result.tuning.best.train
        place = [f"It is at {point_text(result.axes, result.point)}."]
    return Figure(
        MeanPlots(scene, survey, survey.slice.with_ranges(*view.T.tolist())).plots(["train"]),
        f"The {name}'s mean {result.measure} is {wording.mean_text(result, value)}.",
        caption=wording.caption(result, *place),
    )


def hover(scene: AnyScene, pointer: Pointer) -> str | None:
    result = scene.result
    if not isinstance(result, Tuned) or pointer.plot not in result.sets:
        return None
    survey = (scene.chart == "best" and result.tuning.survey) or shown_survey(scene)
    point = survey.slice.clamp((pointer.x, pointer.y)[: len(survey.slice.axes)])
    utilities = result.data.by_file(survey.read(np.array([point])))[:, 0]
    means = (
        f"mean on {result.set_name(name)}: {wording.mean_text(result, utilities[list(files)].mean())}"
        for name, files in result.sets.items()
    )
    return "\n".join([point_text(survey.slice.axes, point, 5), *means])


def click(scene: AnyScene, pointer: Pointer) -> Edit | None:
    """Take the point under the pointer as the user's present setting."""
    result = scene.result
    if not isinstance(result, Tuned) or len(result.axes) > 2 or scene.view.axes:
        return None
    return choosing_own_setting(scene, result.domain.clamp(pointer.rounded()[: len(result.axes)]))


def random_search(scene: TunedScene) -> Figure:
    """Return what the best of n random candidates reaches, which is at most v with probability F(v)ⁿ."""
    result, tuning, sign = scene.result, scene.result.tuning, scene.result.problem.family.sign
    defaults = len([name for name in tuning.defaults if name != YOURS])
    means = sign * np.sort(sign * tuning.table.values[list(result.train), defaults:].mean(axis=0))
    draws = np.unique(np.geomspace(1, min(_MAX_DRAWS, len(means)), 40).round())
    low, median, high = means[(np.power.outer(_QUANTILES, 1 / draws) * len(means)).astype(int)]
    best, name = tuning.best.train, "exact tuning" if tuning.exact else "best found"
    layers: dict[str, Mark] = {
        "spread": Polygons(band(draws, low, high), Role.SECONDARY, opacity=0.2, label="8 searches in 10"),
        "random": Line(draws, median, Role.SECONDARY, label="random search, median"),
        "best": Line(draws[[0, -1]], [best, best], Role.SELECTED, label=name),
    }
    plot = Plot(
        "search", layers, PlotAxis("random points tried", log=True), PlotAxis(f"best mean {result.measure}")
    )
    shortfall = sign * (best - median[-1])
    finding = f"falls {number(shortfall, 2)} short of" if shortfall > tuning.tolerance else "typically equals"
    rival = "the optimum" if tuning.exact else "the search"
    return Figure(
        [plot],
        f"The best of {draws[-1]:,.0f} random points {finding} {rival}.",
        caption=wording.caption(result, f"On {result.set_name('train')}."),
    )

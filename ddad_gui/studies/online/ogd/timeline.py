"""The main figure: the path of OGD's predictions for two duals, beside the regret under its bound."""

from dataclasses import replace

import numpy as np

from ddad_gui.figure.direct_labels import label_directly
from ddad_gui.figure.marks import Arrows, Line, Mark, Points, rectangles
from ddad_gui.figure.model import Figure, Plot, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.online import drawing
from ddad_gui.studies.online.drawing import xy
from ddad_gui.studies.online.ogd import wording
from ddad_gui.studies.online.ogd.axes import drawn_duals, drawn_targets, dual_axes
from ddad_gui.studies.online.ogd.result import OgdResult, OgdScene
from ddad_gui.studies.regret import bound_line, dot, regret_plot, round_at, scrub, seek
from ddad_gui.studies.study import Chart
from ddad_gui.workspace.state import Edit
from engine.arrays import Floats
from engine.words import number

_MOST_ARROWS = 40
_DRAWN_BASELINES = ("zero", "last")


def _iterates(scene: OgdScene) -> Floats:
    """Return OGD's T predictions for the two drawn duals, and its point after the last round."""
    return scene.memo(_iterates, lambda: scene.result.trajectory.iterates(drawn_duals(scene)))


def _regret_plot(result: OgdResult) -> Plot:
    """Draw the regrets. The axis holds the bound and OGD's, and a baseline that is far worse may leave it."""
    rounds, top = np.arange(result.rounds + 1), result.bound(result.rounds)
    regrets = {rule: np.append(0, result.regrets(rule)) for rule in (*_DRAWN_BASELINES, result.rule)}
    layers: dict[str, Mark] = {
        rule: wording.BASELINES[rule].line(rounds, regrets[rule]) for rule in _DRAWN_BASELINES
    }
    layers["bound"] = bound_line([0, result.rounds], [result.bound(0), top])
    layers["ogd"] = Line(rounds, regrets[result.rule], width=2.4, label="OGD")
    low = min(regrets[result.rule].min(), max(min(each.min() for each in regrets.values()), -top))
    return label_directly(regret_plot(layers, result.rounds, low, 1.1 * top), width=165)


def _base(scene: OgdScene) -> Figure:
    """Frame the predictions and the optimal duals. The box's edge shows only where they come near it."""
    targets, radius = drawn_targets(scene), scene.result.learner.radius
    points = np.vstack([_iterates(scene), targets])
    low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    margin = 0.1 * np.where(high > low, high - low, radius or 1)
    layers: dict[str, Mark] = {
        "box": Line(*drawing.outlines(rectangles(-radius, -radius, radius, radius)), Role.MUTED, width=1),
        "targets": Points(*xy(targets[~np.isnan(targets).any(axis=1)]), Role.MUTED, size=4, opacity=0.3),
    }
    plane = Plot("plane", layers, *dual_axes(scene, low - margin, high + margin), grid=False)
    plots = [plane, _regret_plot(scene.result)]
    return Figure(plots, wording.headline(scene.result), caption=wording.caption(scene), widths=(1.6, 1))


def _approach_length(iterates: Floats, best: Floats) -> int:
    """Count the moves to the iterate nearest the best point, up to where each coordinate has reached it."""
    arrived = np.logical_or.accumulate((iterates - best) * (iterates[0] - best) <= 0).all(axis=1)
    approach = iterates[: arrived.argmax() + 1] if arrived.any() else iterates
    return int(np.abs(approach - best).sum(axis=1).argmin())


def _overlay(scene: OgdScene, base: Figure) -> Figure:
    """Draw the path up to this round, lighter once it has reached the best point, and the round's move.

    The last round has the whole path alone, since its marks would crowd the best point.
    """
    result, index = scene.result, scene.step(scene.result.rounds)
    iterates, best = _iterates(scene), result.best[drawn_duals(scene)]
    moves = min(_approach_length(iterates, best), index)
    approach = iterates[: moves + 1]
    layers: dict[str, Mark] = {
        "path": Line(*xy(drawing.thinned(iterates[moves : index + 1])), width=1, opacity=0.3),
        "approach": Line(*xy(drawing.thinned(approach)), width=2.4),
    }
    if moves <= _MOST_ARROWS:
        layers["arrows"] = Arrows(*xy(approach[:-1]), *xy(approach[1:]), Role.PRIMARY, width=2.4)
    layers["start"] = dot(iterates[0], Role.PAPER, outline=Role.PRIMARY, symbol="square", label="Start")
    layers["best"] = dot(best, Role.INK, symbol="star", size=15, label="Best in hindsight")
    title = "OGD's predictions, and each round's y* in grey"
    if index + 1 < result.rounds:
        here, target = iterates[index], drawn_targets(scene)[index]
        layers["move"] = Arrows(*xy(here), *xy(iterates[index + 1]), Role.SECONDARY, width=2.8)
        layers["iterate"] = dot(here, Role.PRIMARY, size=12, label="Prediction")
        if not np.isnan(target).any():
            layers["target"] = dot(
                target, Role.SELECTED, symbol="diamond", label=f"y* of round {index + 1:,}"
            )
        now = dot((index + 1, result.regrets(result.rule)[index]), Role.PRIMARY, size=9)
        base = base.over("regret", {"now": now})
    return base.replacing(label_directly(replace(base.over("plane", layers).plot("plane"), title=title)))


def _point_near(scene: OgdScene, pointer: Pointer) -> tuple[str, int] | None:
    """Return the name and the round of the prediction or the optimal duals under the pointer."""
    found = pointer.nearest(*xy(np.vstack([_iterates(scene)[:-1], drawn_targets(scene)])))
    if found is None:
        return None
    kind, index = divmod(found, scene.result.rounds)
    return ("Prediction", "Optimal duals")[kind], index


def _hover(scene: OgdScene, pointer: Pointer) -> str | None:
    """Name the point under the pointer, or give the regrets at that round."""
    result = scene.result
    if pointer.plot == "plane":
        near = _point_near(scene, pointer)
        return near and f"{near[0]} of round {number(near[1] + 1)}"
    index = round_at(pointer, result.rounds)
    lines = [
        f"{wording.RULE_NAMES[rule]}: {number(result.regrets(rule)[index])}"
        for rule in (result.rule, *_DRAWN_BASELINES)
    ]
    return "\n".join(
        [f"Regret at round {number(index + 1)}", *lines, f"Bound: {number(result.bound(index + 1))}"]
    )


def _click(scene: OgdScene, pointer: Pointer) -> Edit | None:
    if pointer.plot == "plane" and (near := _point_near(scene, pointer)):
        return scene.set_step(near[1])
    return seek(scene, pointer, scene.result.rounds)


TIMELINE = Chart(
    "timeline",
    "Trajectory",
    _base,
    overlay=_overlay,
    hover=_hover,
    click=_click,
    grab=lambda scene, pointer: scrub(scene, pointer, scene.result.rounds),
    steps=lambda scene: scene.result.rounds,
    hint="Play the rounds, or drag along the regret. Click a point to go to its round.",
)

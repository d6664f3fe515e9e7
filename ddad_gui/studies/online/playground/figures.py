"""The three figures of online gradient descent in the plane: its rounds, its proof and its step size."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ddad_gui.figure.direct_labels import label_directly
from ddad_gui.figure.marks import Line, Mark, Polygons, Text, rectangles
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.online import drawing
from ddad_gui.studies.online.playground import plane
from ddad_gui.studies.online.playground.result import SWEPT_RATIOS, PlaygroundScene, round_on_show
from ddad_gui.studies.online.settings import STEP_RATIOS
from ddad_gui.studies.regret import bound_line, dot, padded, regret_plot
from ddad_gui.studies.study import Chart
from ddad_gui.workspace.state import Edit
from engine.arrays import Floats
from engine.words import count, number

_LOSS_NAMES = {"linear": "linear", "l1": "ℓ₁", "quadratic": "quadratic"}
_BAR_COLOURS = Role.PRIMARY, Role.QUINARY, Role.QUATERNARY, Role.MUTED
_ROUND_INEQUALITY = (
    "This round's regret, fₜ(xₜ) − fₜ(x*)",
    "≤ ⟨∇fₜ(xₜ), xₜ − x*⟩, as fₜ is convex",
    "≤ (‖xₜ − x*‖² − ‖xₜ₊₁ − x*‖²)/(2η) + ηL²/2",
)
_SUMMED_INEQUALITY = (
    "The regret, Σ (fₜ(xₜ) − fₜ(x*))",
    "≤ Σ ⟨∇fₜ(xₜ), xₜ − x*⟩",
    "≤ (first − last squared distance)/(2η) + ηL²T/2",
    "≤ D²/(2η) + ηL²T/2, the bound",
)
_SNAP_PIXELS = 4


def rounded(value: float, digits: int = 3) -> str:
    """Write a number without the rounding error that a difference of equal terms leaves."""
    return number(round(value, 10), digits)


def headline(scene: PlaygroundScene) -> str:
    result = scene.result
    return (
        f"After {count(result.rounds, 'round')}, the regret against x* is {rounded(result.run.regret)}, "
        f"within its bound of {rounded(result.bound)}."
    )


def caption(scene: PlaygroundScene) -> str:
    """Name the losses, and give D, L and η."""
    run, settings = scene.result.run, scene.settings
    return (
        f"Simulated {settings.sequence} {_LOSS_NAMES[settings.loss]} losses. Diameter D = "
        f"{rounded(run.bound.distance)}, gradients up to L = {rounded(run.bound.lipschitz)}, "
        f"η = {rounded(run.step)}."
    )


def _rounds_base(scene: PlaygroundScene) -> Figure:
    """Draw the domain, beside the regret under its bound."""
    result, run = scene.result, scene.result.run
    ends, regrets = np.array([0.0, run.rounds]), np.append(0, result.regrets)
    curve = drawing.thinned(np.column_stack([np.arange(len(regrets)), regrets]))
    layers: dict[str, Mark] = {
        "bound": bound_line(ends, run.bound.after(run.step, ends)),
        "regret": Line(*drawing.xy(curve), width=2.2, label="OGD"),
    }
    regret = regret_plot(
        layers, run.rounds, regrets.min(), result.bound, "Regret: total loss minus that of x*"
    )
    plots = [plane.domain_plot(run), label_directly(regret, width=220)]
    return Figure(plots, headline(scene), caption=caption(scene), widths=(1.45, 1))


def _rounds_overlay(scene: PlaygroundScene, base: Figure) -> Figure:
    """Draw the round on show, or at the timeline's last step the whole path."""
    run, index = scene.result.run, round_on_show(scene)
    if index is None:
        return plane.with_path(base, run, None, {}, "All rounds")
    ground = plane.loss_layers(base, run, index)
    title = f"Contours of round {index + 1:,}'s loss" + (", least at ◆" if "target" in ground else "")
    now = dot((index + 1, scene.result.regrets[index]), Role.PRIMARY, size=10)
    figure = plane.with_path(base.over("plane", ground), run, index, plane.step_layers(run, index), title)
    figure = figure.over("regret", {"now": now})
    ending = "leaves K, so it is projected back" if plane.is_projected(run, index) else "stays inside K"
    return replace(figure, headline=f"Round {index + 1:,}: the step downhill {ending}.")


def _inequality_sides(scene: PlaygroundScene) -> Floats:
    """Return the three sides of each round's inequality, a row for each side."""
    run = scene.result.run
    return scene.memo(
        _inequality_sides, lambda: np.array([run.round_regrets, run.linearised_regrets(), run.round_bounds()])
    )


def _proof_base(scene: PlaygroundScene) -> Figure:
    return Figure(
        [plane.domain_plot(scene.result.run, extent=1.25), Plot("bars", {}, column=1)], caption=caption(scene)
    )


def _bar_plot(values: list[float], texts: tuple[str, ...], span: ArrayLike) -> Plot:
    """Draw a bar for each side of an inequality, under its formula, on a scale that holds `span`."""
    low, high = min(0, float(np.min(span))), max(0, float(np.max(span)))
    width = (high - low) or 1.0
    layers: dict[str, Mark] = {}
    for side, (value, text, colour) in enumerate(zip(values, texts, _BAR_COLOURS, strict=False), 1):
        y = 1.0 - side
        layers[f"bar {side}"] = Polygons(rectangles(0, y - 0.17, value, y + 0.17), colour)
        layers[f"zero {side}"] = Line([0, 0], [y - 0.24, y + 0.24], Role.MUTED, width=1)
        layers[f"term {side}"] = Text(low, y + 0.24, [text], anchor=(0, 0), size=15, fit=(1.28 * width, 0.62))
        layers[f"value {side}"] = Text(
            max(value, 0), y, [rounded(value)], anchor=(0, 0.5), offset=(5, 0), bold=True
        )
    x_axis = PlotAxis("", (low - 0.02 * width, high + 0.28 * width), shown=False)
    return Plot(
        "bars", layers, x_axis, PlotAxis("", (0.4 - len(values), 0.9), shown=False), column=1, grid=False
    )


def _proof_overlay(scene: PlaygroundScene, base: Figure) -> Figure:
    """Draw one round's inequality as bars, or at the timeline's last step their sums."""
    run, index, sides = scene.result.run, round_on_show(scene), _inequality_sides(scene)
    if index is None:
        sums = [*sides.sum(axis=1).round(10).tolist(), scene.result.bound]
        bars, figure = (
            _bar_plot(sums, _SUMMED_INEQUALITY, sums),
            plane.with_path(base, run, None, {}, "All rounds"),
        )
        text = f"In the sum, the squared distances cancel: regret {rounded(sums[0])} ≤ {rounded(sums[3])}."
    else:
        values, penalty = sides[:, index].round(12).tolist(), run.bound.step_term(run.step, 1.0)
        bars = _bar_plot(values, _ROUND_INEQUALITY, scene.memo(_bar_plot, lambda: [sides.min(), sides.max()]))
        before, after = np.linalg.norm(run.points[index : index + 2] - run.comparator, axis=1)
        title = f"Distance to x*: {before:.3f} before, {after:.3f} after"
        figure = plane.with_path(base, run, index, plane.distance_layers(run, index), title)
        text = (
            f"Round {index + 1:,}: regret {rounded(values[0])} ≤ progress "
            f"{rounded(values[2] - penalty)} + step penalty {rounded(penalty)}."
        )
    return replace(figure.replacing(bars), headline=text)


def _step_size_figure(scene: PlaygroundScene) -> Figure:
    """Draw the final regret against the step, under the bound and its two terms."""
    result, run = scene.result, scene.result.run
    bound, rounds, best = run.bound, float(run.rounds), result.best_step
    steps, regrets, least = best * SWEPT_RATIOS, result.sweep(scene.work), bound.after(best, rounds)
    slow, jumpy = np.array([(bound.distance_term(step), bound.step_term(step, rounds)) for step in steps]).T
    layers: dict[str, Mark] = {
        "distance term": Line(steps, slow, Role.SECONDARY, width=1.5, dash="dotted", label="D²/(2η)"),
        "step term": Line(steps, jumpy, Role.TERTIARY, width=1.5, dash="dash-dot", label="ηL²T/2"),
        "regrets": Line(steps, regrets, width=2.8, label="Regret"),
        "bound": bound_line(steps, slow + jumpy),
        "best": dot((best, least), Role.INK),
    }
    if run.step != best:
        layers["chosen"] = dot((run.step, run.regret), Role.SELECTED, label="Your η")
    heights = padded(min(0, regrets.min(), run.regret), max(3 * least, result.bound))
    x = PlotAxis("Step η", (steps[0], steps[-1]), log=True)
    plot = Plot("steps", layers, x, PlotAxis(f"Regret after {count(run.rounds, 'round')}", heights))
    step = "the best step, D/(L√T)" if run.step == best else f"η = {rounded(run.step)}"
    text = f"At {step}, the regret is {rounded(run.regret)} and its bound {rounded(result.bound)}."
    return Figure([label_directly(plot)], text, caption=caption(scene))


def _choose_step(scene: PlaygroundScene, pointer: Pointer) -> Edit:
    """Set η to the value under the pointer. It snaps to the best step."""
    best = scene.result.best_step
    ratio = min(max(pointer.x / best, STEP_RATIOS[0]), STEP_RATIOS[1])
    snapped = pointer.nearest(best, within=_SNAP_PIXELS) is not None
    return scene.set_settings(eta_ratio=1.0 if snapped else drawing.three_digits(ratio))


_ON_THE_PLANE: dict[str, Any] = {
    "hover": plane.hover,
    "click": plane.click,
    "grab": plane.grab,
    "steps": lambda scene: scene.result.rounds + 1,
    "hint": "Drag the start □ or the comparator ★.",
}
CHARTS = (
    Chart("rounds", "Rounds", _rounds_base, overlay=_rounds_overlay, **_ON_THE_PLANE),
    Chart("proof", "Proof", _proof_base, overlay=_proof_overlay, **_ON_THE_PLANE),
    Chart(
        "step",
        "Step size",
        _step_size_figure,
        hover=lambda scene, pointer: f"Click to try η = {rounded(pointer.x)}",
        click=_choose_step,
        grab=lambda scene, pointer: None if pointer.shift else lambda moved: _choose_step(scene, moved),
        hint="Click or drag to change η.",
    ),
)

"""The rounds, the proof, and the choice of step."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ddad_gui.figure.marks import Line, Mark, Polygons, Rule, Text, rectangles
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.online import drawing
from ddad_gui.studies.online.playground import field
from ddad_gui.studies.online.playground.result import SWEPT_RATIOS, PlaygroundScene
from ddad_gui.studies.online.settings import STEP_RATIOS
from ddad_gui.studies.study import Chart, Drag
from ddad_gui.workspace.state import Edit
from engine.arrays import Floats
from engine.words import count, number

_BOUND = "Bound D²/(2η) + ηL²t/2"
_LOSS_NAMES = {"linear": "linear", "l1": "ℓ₁", "quadratic": "quadratic"}
_COLOURS = Role.PRIMARY, Role.QUINARY, Role.QUATERNARY, Role.MUTED
_IN_A_ROUND = (
    "This round's regret, fₜ(xₜ) − fₜ(x*)",
    "≤ ⟨∇fₜ(xₜ), xₜ − x*⟩, as fₜ is convex",
    "≤ (‖xₜ − x*‖² − ‖xₜ₊₁ − x*‖²)/(2η) + ηL²/2",
)
_IN_ALL = (
    "The regret, Σ fₜ(xₜ) − fₜ(x*)",
    "≤ Σ ⟨∇fₜ(xₜ), xₜ − x*⟩",
    "≤ (first − last squared distance)/(2η) + ηL²T/2",
    "≤ D²/(2η) + ηL²T/2, the bound",
)
_SNAP_PIXELS = 4


def tidy(value: float, digits: int = 3) -> str:
    """Without the rounding error that a difference of equal terms leaves."""
    return number(round(value, 10), digits)


def headline(scene: PlaygroundScene) -> str:
    result = scene.result
    rival = "the best single point in hindsight" if scene.settings.comparator is None else "the chosen x*"
    return (
        f"After {count(result.rounds, 'round')} the regret against {rival} is {tidy(result.game.regret)}, "
        f"within its bound of {tidy(result.bound)}."
    )


def losses_named(scene: PlaygroundScene) -> str:
    settings = scene.settings
    return f"Simulated {settings.sequence} {_LOSS_NAMES[settings.loss]} losses on a {settings.domain}"


def setup(scene: PlaygroundScene) -> str:
    game, settings = scene.result.game, scene.settings
    step = "D/(L√T) = " if settings.eta_ratio == 1 else ""
    return (
        f"{losses_named(scene)}; "
        f"diameter D = {tidy(game.bound.distance)}, gradients up to L = {tidy(game.bound.lipschitz)}, "
        f"step η = {step}{tidy(game.step)}."
    )


def round_on_show(scene: PlaygroundScene) -> int | None:
    """None at the end of the timeline, which sums the rounds up."""
    step = scene.step(_steps(scene))
    return step if step < scene.result.rounds else None


def _rounds_base(scene: PlaygroundScene) -> Figure:
    result, game = scene.result, scene.result.game
    ends = np.array([0.0, result.rounds])
    bound = Line(ends, game.bound.after(game.step, ends), Role.INK, width=1.6, dash="dashed", label=_BOUND)
    y = PlotAxis(
        "Regret: OGD's total loss minus x*'s", drawing.padded([0, result.regrets.min(), result.bound])
    )
    plots = [field.base(game), drawing.over_rounds({"bound": bound}, result.rounds, y)]
    return Figure(plots, headline(scene), caption=setup(scene), widths=(1.25, 1))


def _move(scene: PlaygroundScene, index: int) -> str:
    game = scene.result.game
    ending = "leaves K, so it is projected back" if field.is_projected(game, index) else "stays inside K"
    return (
        f"Round {number(index + 1)}: OGD plays {field.pair(game.points[index])} and sees the loss. "
        f"Its step downhill {ending}."
    )


def _rounds_overlay(scene: PlaygroundScene, base: Figure) -> Figure:
    result, index = scene.result, scene.step(scene.result.rounds)
    so_far = drawing.outlined(
        np.append(0, result.regrets[: index + 1]), 0, scene.zoom.get("regret"), width=2.2
    )
    figure = field.with_round(base, result.game, index)
    figure = figure.over("regret", {"regret": so_far, **drawing.regret_now(result.regrets, index)})
    return figure if round_on_show(scene) is None else replace(figure, headline=_move(scene, index))


def terms(scene: PlaygroundScene) -> tuple[Floats, Floats, Floats]:
    """The three sides of each round's inequality."""
    game = scene.result.game
    return scene.memo(terms, lambda: (game.excess, game.linearised(), game.allowances()))


def _proof_base(scene: PlaygroundScene) -> Figure:
    return Figure([field.base(scene.result.game), Plot("bars", {}, column=1)], caption=setup(scene))


def _bars(values: list[float], texts: tuple[str, ...], title: str, span: ArrayLike) -> Plot:
    """`span` has all the values that share the scale."""
    low, high = min(0, float(np.min(span))), max(0, float(np.max(span)))
    room = (high - low) or 1.0
    layers: dict[str, Mark] = {}
    for place, (value, text, colour) in enumerate(zip(values, texts, _COLOURS, strict=False)):
        level = -float(place)
        layers[f"bar {place + 1}"] = Polygons(rectangles(0, level - 0.17, value, level + 0.17), colour)
        layers[f"zero {place + 1}"] = Line([0, 0], [level - 0.24, level + 0.24], Role.MUTED, width=1)
        layers[f"term {place + 1}"] = Text(
            low, level + 0.24, [text], anchor=(0, 0), size=15, fit=(1.28 * room, 0.62)
        )
        layers[f"value {place + 1}"] = Text(
            max(value, 0), level, [tidy(value)], anchor=(0, 0.5), offset=(5, 0), bold=True
        )
    x, y = (
        PlotAxis("", (low - 0.02 * room, high + 0.28 * room), shown=False),
        PlotAxis("", (0.65 - len(values), 0.75), shown=False),
    )
    return Plot("bars", layers, x, y, column=1, grid=False, title=title)


def _proof_overlay(scene: PlaygroundScene, base: Figure) -> Figure:
    result, index = scene.result, round_on_show(scene)
    if index is None:
        sums = [*(round(float(each.sum()), 10) for each in terms(scene)), result.bound]
        chain = f"regret {tidy(sums[0])} ≤ bound {tidy(sums[3])}"
        said = f"Summed over the rounds, the distances cancel in pairs: {chain}."
        figure = base.over("plane", field.path(result.game, result.rounds) | field.handles(result.game))
        return replace(figure.replacing(_bars(sums, _IN_ALL, "All rounds", sums)), headline=said)
    own = [round(float(each[index]), 12) for each in terms(scene)]
    penalty = result.game.bound.overshoot(result.game.step, 1.0)
    said = (
        f"Round {number(index + 1)}: regret ({tidy(own[0])}) ≤ progress towards x* "
        f"({tidy(own[2] - penalty)}) + step penalty ({tidy(penalty)})."
    )
    span = scene.memo(_bars, lambda: [pick(terms(scene)) for pick in (np.min, np.max)])
    figure = field.with_round(base, result.game, index, circles=True)
    return replace(figure.replacing(_bars(own, _IN_A_ROUND, "This round", span)), headline=said)


def _step_base(scene: PlaygroundScene) -> Figure:
    result, game = scene.result, scene.result.game
    bound, rounds, best = game.bound, float(result.rounds), result.best_step
    steps, regrets, least = best * SWEPT_RATIOS, result.sweep(scene.work), bound.after(best, rounds)
    travel = np.array([bound.travel(step) for step in steps])
    overshoot = np.array([bound.overshoot(step, rounds) for step in steps])
    layers: dict[str, Mark] = {
        "travel": Line(steps, travel, Role.SECONDARY, width=1.4, dash="dotted", label="D²/(2η): too slow"),
        "overshoot": Line(
            steps, overshoot, Role.TERTIARY, width=1.4, dash="dash-dot", label="ηL²T/2: too jumpy"
        ),
        "regrets": Line(steps, regrets, width=2.8, label="Regret"),
        "bound": Line(
            steps, travel + overshoot, Role.INK, width=1.6, dash="dashed", label="Bound: their sum"
        ),
        "cursor": Rule("x", game.step, Role.SELECTED, width=1.6, label="Your η"),
        "best": drawing.point(np.array([best, least]), Role.PAPER, outline=Role.INK, size=17),
        "best name": Text(best, least, ["best η"], anchor=(0.5, 0), offset=(0, 24), backed=True),
        "bound here": drawing.point(np.array([game.step, result.bound]), Role.SELECTED, size=8),
        "regret here": drawing.point(np.array([game.step, game.regret]), Role.PRIMARY, size=10),
    }
    top = max(3 * least, 1.05 * result.bound)
    y = PlotAxis(
        f"Regret after {count(result.rounds, 'round')}",
        drawing.padded([0, regrets.min(), game.regret, top], 0.03),
    )
    sweep = Plot("steps", layers, PlotAxis("Step η", (steps[0], steps[-1]), log=True), y)
    headline = (
        f"At η = {tidy(game.step)} the regret is {tidy(game.regret)} and its bound is {tidy(result.bound)}"
    )
    if scene.settings.eta_ratio == 1:
        headline += ", the least that any step can promise: DL√T."
    else:
        headline += f"; the bound is least, {tidy(least)}, at η = {tidy(best)}."
    caption = setup(scene) + " The adversary answers each η anew." * (
        scene.settings.sequence == "adversarial"
    )
    return Figure([sweep], headline, caption=caption)


def _step_at(scene: PlaygroundScene, pointer: Pointer) -> Edit:
    best = scene.result.best_step
    ratio = min(max(pointer.x / best, STEP_RATIOS[0]), STEP_RATIOS[1])
    snapped = pointer.nearest(best, within=_SNAP_PIXELS) is not None
    return scene.set_settings(eta_ratio=1.0 if snapped else drawing.three_digits(ratio))


def _hover(scene: PlaygroundScene, pointer: Pointer) -> str | None:
    result, game = scene.result, scene.result.game
    if pointer.plot == "plane":
        return field.hover(scene, pointer)
    if pointer.plot == "steps":
        return f"η = {tidy(pointer.x)}: bound {tidy(game.bound.after(pointer.x, float(result.rounds)))}"
    if pointer.plot == "bars":
        return "The first ≤ is convexity. The second uses the projection, and ‖∇f‖ ≤ L."
    index = drawing.round_at(pointer, result.rounds)
    bound = game.bound.after(game.step, index + 1.0)
    return f"Round {number(index + 1)}: regret {tidy(result.regrets[index])}, bound {tidy(bound)}"


def _click(scene: PlaygroundScene, pointer: Pointer) -> Edit | None:
    if pointer.plot == "plane":
        return field.click(scene, pointer)
    if pointer.plot == "steps":
        return _step_at(scene, pointer)
    return None if pointer.plot == "bars" else drawing.seek(scene, pointer)


def _grab(scene: PlaygroundScene, pointer: Pointer) -> Drag | None:
    if pointer.plot == "plane":
        return field.grab(scene, pointer)
    if pointer.plot == "steps" and not pointer.shift:
        return lambda moved: _step_at(scene, moved)
    return None if pointer.plot == "bars" else drawing.scrub(scene, pointer)


def _steps(scene: PlaygroundScene) -> int:
    return scene.result.rounds + 1


_DRAG = "Drag the start □ or the star ★."

_GAME: dict[str, Any] = {"hover": _hover, "click": _click, "grab": _grab, "steps": _steps, "hint": _DRAG}
CHARTS = (
    Chart("rounds", "Rounds", _rounds_base, overlay=_rounds_overlay, **_GAME),
    Chart("proof", "Proof", _proof_base, overlay=_proof_overlay, **_GAME),
    Chart(
        "step",
        "Step size",
        _step_base,
        hover=_hover,
        click=_click,
        grab=_grab,
        hint="Click or drag to change η.",
    ),
)

"""The rounds, the proof, and the choice of step."""

from typing import Any

import numpy as np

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
_TERMS = (
    ("fₜ(xₜ) − fₜ(x*)", Role.PRIMARY),
    ("≤ ⟨∇fₜ(xₜ), xₜ − x*⟩", Role.QUINARY),
    ("≤ (‖xₜ − x*‖² − ‖xₜ₊₁ − x*‖²)/(2η) + ηL²/2", Role.QUATERNARY),
)
_SNAP_PIXELS = 4


def tidy(value: float, digits: int = 3) -> str:
    """Without the rounding error that a difference of equal terms leaves."""
    return number(round(value, 10), digits)


def headline(scene: PlaygroundScene) -> str:
    result = scene.result
    rival = "the best fixed point" if scene.settings.comparator is None else "the chosen x*"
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
        f"D = {tidy(game.bound.distance)}, L = {tidy(game.bound.lipschitz)}, η = {step}{tidy(game.step)}."
    )


def _sums(scene: PlaygroundScene, terms: dict[str, Mark], row: int, lowest: bool) -> Plot:
    """The regret and other curves, under the theorem's bound. Alone, the regret is named by its axis."""
    result = scene.result
    game, ends = result.game, np.array([0.0, result.rounds])
    layers: dict[str, Mark] = {
        "bound": Line(
            ends, game.bound.after(game.step, ends), Role.INK, width=1.6, dash="dashed", label=_BOUND
        ),
        **terms,
        "regret": _from_zero(scene, result.regrets, width=2.2, label="Regret" if lowest else ""),
    }
    y = PlotAxis(
        "Sum so far" if lowest else "Regret", drawing.padded([0, result.regrets.min(), result.bound])
    )
    return drawing.over_rounds("regret", layers, result.rounds, y, row, lowest)


def _from_zero(scene: PlaygroundScene, sums: Floats, **look: Any) -> Line:
    return drawing.outlined(np.append(0, sums), 0, scene.zoom.get("regret"), **look)


def _rounds_base(scene: PlaygroundScene) -> Figure:
    result, game = scene.result, scene.result.game
    ends, distances = np.array([0.0, result.rounds]), result.distances[:-1]
    own = Line(
        ends,
        game.own_bound.after(game.step, ends),
        Role.MUTED,
        width=1.6,
        dash="dotted",
        label="With ‖x₁ − x*‖ for D",
    )
    layers: dict[str, Mark] = {"distance": drawing.outlined(distances, 1, scene.zoom.get("distance"))}
    y = PlotAxis("‖xₜ − x*‖²", drawing.padded([0, distances.max()]))
    plots = [
        field.base(game, rows=2),
        _sums(scene, {"own bound": own}, 0, False),
        drawing.over_rounds("distance", layers, result.rounds, y, 1, True),
    ]
    return Figure(plots, headline(scene), caption=setup(scene), heights=(1.1, 1), widths=(1.15, 1))


def _rounds_overlay(scene: PlaygroundScene, base: Figure) -> Figure:
    result, index = scene.result, scene.step(scene.result.rounds)
    curves: dict[str, Floats | None] = {"regret": result.regrets, "distance": result.distances}
    return drawing.with_cursor(field.with_round(base, result.game, index), index, curves)


def terms(scene: PlaygroundScene) -> tuple[Floats, Floats, Floats]:
    """The three sides of each round's inequality."""
    game = scene.result.game
    return scene.memo(terms, lambda: (game.excess, game.linearised(), game.allowances()))


def _proof_base(scene: PlaygroundScene) -> Figure:
    result = scene.result
    _, linearised, allowances = (np.cumsum(each) for each in terms(scene))
    sums: dict[str, Mark] = {
        "telescoped": _from_zero(scene, allowances, colour=_TERMS[2][1], label="Third bars"),
        "linearised": _from_zero(
            scene, linearised, colour=_TERMS[1][1], dash="dash-dot", label="Second bars"
        ),
    }
    bars = Plot("bars", {}, column=1)
    chain = " ≤ ".join(map(tidy, (result.game.regret, linearised[-1], allowances[-1])))
    headline = f"The rounds' inequalities add up to the theorem: regret {chain} ≤ bound {tidy(result.bound)}."
    plots = [field.base(result.game, rows=2), bars, _sums(scene, sums, 1, True)]
    return Figure(plots, headline, caption=setup(scene), heights=(1, 1), widths=(1, 1.05))


def _bars(values: list[float]) -> Plot:
    low, high = min(0, *values), max(0, *values)
    room = (high - low) or 1.0
    layers: dict[str, Mark] = {}
    for place, (value, (text, colour)) in enumerate(zip(values, _TERMS, strict=True)):
        level = -float(place)
        layers[f"bar {place + 1}"] = Polygons(rectangles(0, level - 0.17, value, level + 0.17), colour)
        layers[f"zero {place + 1}"] = Line([0, 0], [level - 0.24, level + 0.24], Role.MUTED, width=1)
        layers[f"term {place + 1}"] = Text(low, level + 0.24, [text], anchor=(0, 0), fit=(1.28 * room, 0.62))
        layers[f"value {place + 1}"] = Text(
            max(value, 0), level, [tidy(value)], anchor=(0, 0.5), offset=(5, 0), bold=True
        )
    x, y = (
        PlotAxis("", (low - 0.02 * room, high + 0.28 * room), shown=False),
        PlotAxis("", (-2.35, 0.75), shown=False),
    )
    return Plot("bars", layers, x, y, column=1, grid=False, title="This round's inequality")


def _proof_overlay(scene: PlaygroundScene, base: Figure) -> Figure:
    result, index = scene.result, scene.step(scene.result.rounds)
    figure = field.with_round(base, result.game, index, circles=True)
    figure = figure.replacing(_bars([round(float(each[index]), 12) for each in terms(scene)]))
    return drawing.with_cursor(figure, index, {"regret": result.regrets})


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
        f"After {count(result.rounds, 'round')}", drawing.padded([0, regrets.min(), game.regret, top], 0.03)
    )
    sweep = Plot("steps", layers, PlotAxis("Step η", (steps[0], steps[-1]), log=True), y, column=1)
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
    figure = Figure([field.base(game, half=1.25), sweep], headline, caption=caption, widths=(1, 1.25))
    path = Line(*drawing.xy(drawing.sampled(game.points)), width=1.6 if result.rounds <= 200 else 1)
    return figure.over("plane", {"path": path, **field.handles(game)})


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
    if pointer.plot == "distance":
        return f"Round {number(index + 1)}: {tidy(result.distances[index])}"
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
    return scene.result.rounds


_DRAG = "Drag the start □ or the comparator ★."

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
        hint="Drag in the right plot to change η.",
    ),
)

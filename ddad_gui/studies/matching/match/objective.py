"""The dual objective along a run. Dragging on it moves through the steps."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ddad_gui.figure.marks import Line, Mark, Points, Rule
from ddad_gui.figure.model import Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.matching.match.moment import Moment
from ddad_gui.studies.matching.match.result import Matched, MatchScene, amount
from ddad_gui.workspace.state import Edit
from engine.matching.steps import Ascent

KEY = "objective"
_UNITS = (1e6, ", millions"), (1e9, ", billions")


def unit(result: Matched) -> tuple[float, str]:
    """What the plotted sums are divided by, so that their ticks are short, and the words for it."""
    largest = np.abs(result.cold.outline.objectives[[0, -1]]).max()
    return next((each for each in _UNITS if each[0] <= largest < 1000 * each[0]), (1, ""))


def optimum_rule(result: Matched) -> dict[str, Mark]:
    if result.run.solution is None:
        return {}
    label, cost = result.optimum.capitalize(), result.run.solution.cost / unit(result)[0]
    return {"optimum": Rule("y", cost, Role.MUTED, dash="dashed", label=label)}


def objective_axis(result: Matched, objectives: ArrayLike) -> PlotAxis:
    size, words = unit(result)
    low, high = float(np.min(objectives)) / size, float(np.max(objectives)) / size
    margin = 0.14 * (high - low) or 0.1 * abs(high) or 1.0
    return PlotAxis(
        f"Sum of duals{words}", (low - margin, high + margin), integer=result.run.integral and size == 1
    )


def objective_plot(scene: MatchScene, moment: Moment, **place: Any) -> Plot:
    """As far as the run has come. Steps count from 1 here, as they do on the timeline."""
    result, course = scene.result, scene.memo(Ascent, scene.result.run.course)
    last, size, past = len(result.run), unit(result)[0], course.steps < moment.index
    x = np.append(course.steps[past], moment.index) + 1
    y = np.append(course.objectives[past], moment.step.objective) / size
    layers: dict[str, Mark] = {
        **(optimum_rule(result) if moment.is_last else {}),
        "dual objective": Line(x, y, Role.TERTIARY),
        "now": Points(x[-1], y[-1], Role.TERTIARY, size=9, outline=Role.PAPER),
    }
    return Plot(
        KEY,
        layers,
        PlotAxis("Step", (1 - 0.02 * last, 1.02 * last), integer=True),
        objective_axis(result, course.objectives),
        **place,
    )


def _step_under(scene: MatchScene, pointer: Pointer) -> int:
    return int(np.clip(round(pointer.x) - 1, 0, len(scene.result.run) - 1))


def hover(scene: MatchScene, pointer: Pointer) -> str:
    index = _step_under(scene, pointer)
    return f"Step {index + 1:,}\nsum of duals: {amount(scene.result.run.step(index).objective)}"


def scrub(scene: MatchScene, pointer: Pointer) -> Edit:
    return scene.set_view(step=_step_under(scene, pointer))

"""The dual objective along a run. Dragging on it moves through the steps."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ddad_gui.figure.marks import Line, Mark, Points, Rule
from ddad_gui.figure.model import Axis, Plot, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.matching.match.moment import Moment
from ddad_gui.studies.matching.match.result import Matched, Shown, amount
from ddad_gui.workspace.state import Edit

KEY = "objective"


def optimum_rule(result: Matched) -> dict[str, Mark]:
    if result.run.solution is None:
        return {}
    label = result.optimum.capitalize()
    return {"optimum": Rule("y", result.run.solution.cost, Role.MUTED, dash="dashed", label=label)}


def objective_axis(objectives: ArrayLike, whole: bool) -> Axis:
    low, high = float(np.min(objectives)), float(np.max(objectives))
    margin = 0.14 * (high - low) or 0.1 * abs(high) or 1.0
    return Axis("Σu + Σv", (low - margin, high + margin), integer=whole)


def objective_plot(result: Matched, **place: Any) -> Plot:
    """Steps count from 1 here, as they do on the timeline."""
    course, last = result.run.course(), len(result.run)
    line = Line(course.steps + 1, course.objectives, Role.TERTIARY)
    return Plot(
        KEY,
        {**optimum_rule(result), "dual objective": line},
        Axis("Step", (1 - 0.02 * last, 1.02 * last), integer=True),
        objective_axis(course.objectives, result.run.whole),
        **place,
    )


def cursor(moment: Moment) -> dict[str, Mark]:
    return {
        "step": Rule("x", moment.index + 1, Role.MUTED, width=1),
        "now": Points(moment.index + 1, moment.step.objective, Role.TERTIARY, size=9, outline=Role.PAPER),
    }


def _step_under(scene: Shown, pointer: Pointer) -> int:
    return int(np.clip(round(pointer.x) - 1, 0, len(scene.result.run) - 1))


def hover(scene: Shown, pointer: Pointer) -> str:
    index = _step_under(scene, pointer)
    return f"Step {index + 1:,}\nΣu + Σv = {amount(scene.result.run.step(index).objective)}"


def scrub(scene: Shown, pointer: Pointer) -> Edit:
    return scene.set_view(step=_step_under(scene, pointer))

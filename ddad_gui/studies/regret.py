"""The plot of regret against the round, which every online learner has beside its timeline."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ddad_gui.figure.marks import Line, Mark, Points
from ddad_gui.figure.model import Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.study import AnyScene, Drag
from ddad_gui.workspace.state import Edit


def dot(place: ArrayLike, colour: Role, **style: Any) -> Points:
    """Draw one point, with a rim that sets it off from the marks beneath."""
    x, y = np.asarray(place, float).tolist()
    return Points(x, y, colour, **{"outline": Role.PAPER, "size": 11, **style})


def bound_line(x: ArrayLike, y: ArrayLike, label: str = "Bound") -> Line:
    """Draw a bound, in the dashed style that all of them have."""
    return Line(x, y, Role.INK, width=1.6, dash="dashed", label=label)


def padded(low: float, high: float) -> tuple[float, float]:
    """Widen a range a little on both sides."""
    margin = (high - low) * 0.06 or 1.0
    return low - margin, high + margin


def regret_plot(layers: dict[str, Mark], rounds: int, low: float, high: float, label: str = "Regret") -> Plot:
    """Return the plot, in a figure's second column, with a y axis that holds `low` and `high`."""
    x = PlotAxis("Round t", (0, rounds * 1.02), integer=True)
    return Plot("regret", layers, x, PlotAxis(label, padded(low, high)), column=1)


def round_at(pointer: Pointer, rounds: int) -> int:
    """Return the round under the pointer, counting from 0."""
    return min(max(round(pointer.x) - 1, 0), rounds - 1)


def seek(scene: AnyScene, pointer: Pointer, rounds: int) -> Edit | None:
    """Move the timeline to the round under the pointer, if that is in the plot of regret."""
    return scene.set_step(round_at(pointer, rounds)) if pointer.plot == "regret" else None


def scrub(scene: AnyScene, pointer: Pointer, rounds: int) -> Drag | None:
    """Let a drag along the plot of regret move the timeline. With Shift it pans instead."""
    if pointer.plot != "regret" or pointer.shift:
        return None
    return lambda moved: scene.set_step(round_at(moved, rounds))

"""Marks and gestures that both studies use."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Polygons, rectangles
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.study import Drag, Scene
from ddad_gui.workspace.state import Box, Edit
from engine.arrays import Floats, Ints
from engine.online.losses import Losses

NEGATIVE_REGRET = "The regret is negative because OGD follows the losses as they move. No fixed point can."

_TRAIL = 8
_PATH_POINTS = 1500
_STRETCHES = 1000
_CONTOURS = 12


def xy(points: Floats) -> tuple[Floats, Floats]:
    """The coordinates of one point, or of a row for each."""
    return points[..., 0], points[..., 1]


def loops(shapes: Iterable[Floats]) -> tuple[Floats, Floats]:
    """The x and y of a Line round each shape."""
    closed = [np.vstack([shape, shape[:1], [np.nan, np.nan]]) for shape in shapes]
    return xy(np.concatenate([np.empty((0, 2)), *closed]))


def contours(losses: Losses, index: int, view: Box) -> dict[str, Mark]:
    """A round's level sets across a view. The shade deepens as the loss falls."""
    loss, (left, right, bottom, top) = losses.only(index), view
    values = loss.at(rectangles(left, bottom, right, top)[0])
    low = values.min() if losses.kind == "linear" else 0.0
    levels = np.linspace(low, values.max(), _CONTOURS + 2)[1:-1]
    shapes = [loss.sublevel(0, level) for level in levels.tolist()]
    return {
        "shade": Polygons(shapes, Role.MUTED, opacity=0.014),
        "contours": Line(*loops(shapes), Role.MUTED, width=1, opacity=0.3),
    }


def sampled(points: Floats) -> Floats:
    """A long run's early points, where it travels, and an even sample of the rest."""
    if len(points) <= _PATH_POINTS:
        return points
    spacing = (
        np.geomspace(1, len(points), _PATH_POINTS // 2) - 1,
        np.linspace(0, len(points) - 1, _PATH_POINTS // 2),
    )
    return points.take(np.unique(np.rint(np.concatenate(spacing)).astype(int)), axis=0)


def _extremes(values: Floats, start: int, stop: int) -> Ints:
    """The places from start to stop. Of very many, each stretch keeps only its lowest and highest."""
    stretch = (stop - start) // _STRETCHES
    if stretch <= 2:
        return np.arange(start, stop)
    starts = np.arange(start, stop - stretch + 1, stretch)
    table = values[start : starts[-1] + stretch].reshape(-1, stretch)
    ends = np.append(start, np.arange(stop - stretch, stop))
    return np.concatenate([ends, starts + table.argmin(axis=1), starts + table.argmax(axis=1)])


def outlined(values: Floats, first: int, zoom: Box | None, **look: Any) -> Line:
    """A value for each round from `first` on, in as much detail as the part in view can show."""
    kept = _extremes(values, 0, len(values))
    if zoom:
        start, stop = np.clip([zoom[0] - first - 1, zoom[1] - first + 2], 0, len(values)).astype(int).tolist()
        kept = np.append(kept, _extremes(values, start, stop))
    kept = np.unique(kept)
    return Line(first + kept, values[kept], **look)


def whole_path(points: Floats) -> Line:
    return Line(*xy(sampled(points)), width=1, opacity=0.5)


def trail(points: Floats, index: int) -> Line:
    return Line(*xy(points[max(index - _TRAIL, 0) : index + 1]), width=1.8)


def point(place: Floats, colour: Role, **look: Any) -> Points:
    return Points(*xy(place), colour, **{"outline": Role.PAPER, "size": 11, **look})


def over_rounds(layers: dict[str, Mark], rounds: int, y: PlotAxis) -> Plot:
    """The regret, beside the plane."""
    return Plot("regret", layers, PlotAxis("Round t", (0, rounds * 1.02), integer=True), y, column=1)


def regret_now(regrets: Floats, index: int) -> dict[str, Mark]:
    return {"now": point(np.array([index + 1, regrets[index]]), Role.PRIMARY, size=9)}


def titled(figure: Figure, key: str, title: str) -> Figure:
    return figure.replacing(replace(figure.plot(key), title=title))


def round_at(pointer: Pointer, rounds: int) -> int:
    return min(max(round(pointer.x) - 1, 0), rounds - 1)


def seek(scene: Scene[Any, Any, Any], pointer: Pointer) -> Edit:
    return scene.set_view(step=round_at(pointer, scene.result.rounds))


def padded(values: Sequence[float], margin: float = 0.07) -> tuple[float, float]:
    low, high = min(values), max(values)
    room = (high - low) * margin or 1.0
    return low - room, high + room


def three_digits(value: float) -> float:
    return float(f"{value:.3g}")


def subscript(index: int) -> str:
    return str(index).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def scrub(scene: Scene[Any, Any, Any], pointer: Pointer) -> Drag | None:
    """Dragging along a plot of rounds moves the timeline. With Shift it pans."""
    return None if pointer.plot == "plane" or pointer.shift else lambda moved: seek(scene, moved)

"""The plot of the plane: the domain, one round's step and projection, and the points that can be dragged."""

import math
from dataclasses import replace

import numpy as np

from ddad_gui.figure.direct_labels import label_directly
from ddad_gui.figure.marks import Arrows, Line, Mark, Points, Polygons, Text
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.online import drawing
from ddad_gui.studies.online.drawing import xy
from ddad_gui.studies.online.playground.result import PlaygroundScene
from ddad_gui.studies.regret import dot, round_at, scrub, seek
from ddad_gui.studies.study import Drag
from ddad_gui.workspace.state import Edit
from engine.arrays import Floats
from engine.online.plane import PlaneRun
from engine.words import number

_LEAST_EXTENT, _MOST_EXTENT = 1.6, 2.5
"""How far the view reaches from the origin."""
_GRAB_PIXELS = 12
_MOST_DOTS = 100
_TRAIL_ROUNDS = 8


def domain_plot(run: PlaneRun, extent: float | None = None) -> Plot:
    """Draw the domain, by default with room around it for a step of the best η. No drag changes that."""
    reach = 1.05 + run.bound.distance / math.sqrt(run.rounds)
    extent = extent or min(max(reach, _LEAST_EXTENT), _MOST_EXTENT)
    outline, corner = run.domain.outline, run.domain.extreme((1, -1))
    layers: dict[str, Mark] = {
        "inside": Polygons([outline], Role.PRIMARY, opacity=0.06),
        "domain": Line(*drawing.outlines([outline]), Role.INK, width=1.4),
        "domain name": Text(*xy(corner), ["K"], offset=(11, -11), size=13, bold=True),
    }
    axis = PlotAxis("", (-extent, extent), ticks={-1.0: "−1", 0.0: "0", 1.0: "1"})
    return Plot("plane", layers, axis, axis, equal_aspect=True, grid=False)


def is_projected(run: PlaneRun, index: int) -> bool:
    """Return whether a round's gradient step leaves the domain."""
    return bool(np.abs(run.unprojected(index) - run.points[index + 1]).max() > 1e-12)


def distance_layers(run: PlaneRun, index: int) -> dict[str, Mark]:
    """Draw a round's move, and the distances from its two ends to the comparator."""
    here, following = run.points[index : index + 2]
    return {
        "distances": Line(
            *xy(np.array([here, run.comparator, following])), Role.MUTED, width=1.4, dash="dashed"
        ),
        "move": Arrows(*xy(here), *xy(following), Role.SECONDARY, width=2.4),
        "next": dot(following, Role.PAPER, outline=Role.PRIMARY, size=8, label="xₜ₊₁"),
        "iterate": dot(here, Role.PRIMARY, size=10, label="xₜ" if index else ""),
    }


def loss_layers(figure: Figure, run: PlaneRun, index: int) -> dict[str, Mark]:
    """Draw a round's loss as contours, with its minimum if it has one."""
    layers = drawing.contours(run.losses, index, figure.plot("plane").home)
    if run.losses.kind != "linear":
        layers["target"] = dot(run.losses.data[index], Role.MUTED, symbol="diamond")
    return layers


def step_layers(run: PlaneRun, index: int) -> dict[str, Mark]:
    """Draw a round's gradient step and, if that leaves the domain, its projection."""
    here, stepped, following = run.points[index], run.unprojected(index), run.points[index + 1]
    layers: dict[str, Mark] = {
        "trail": Line(*xy(run.points[max(index - _TRAIL_ROUNDS, 0) : index + 1]), width=1.8),
        "gradient step": Arrows(*xy(here), *xy(stepped), Role.SECONDARY, width=2.4, label="Step"),
    }
    if is_projected(run, index):
        layers["projection"] = Arrows(
            *xy(stepped), *xy(following), Role.TERTIARY, width=2.4, label="Projection"
        )
    return layers | {
        "next": dot(following, Role.PAPER, outline=Role.PRIMARY, size=8),
        "iterate": dot(here, Role.PRIMARY, size=10, label="xₜ" if index else ""),
    }


def with_path(figure: Figure, run: PlaneRun, index: int | None, marks: dict[str, Mark], title: str) -> Figure:
    """Draw the path up to a round, under that round's `marks`. None draws the whole path."""
    played = run.points[: None if index is None else index + 1]
    layers: dict[str, Mark] = {
        "path": Line(*xy(drawing.thinned(played)), width=1.3, opacity=0.6 if marks else 1)
    }
    if run.rounds <= _MOST_DOTS:
        layers["iterates"] = Points(*xy(played), size=5, opacity=0.6)
    layers |= marks
    layers["start"] = dot(run.points[0], Role.PAPER, outline=Role.INK, symbol="square", label="x₁")
    layers["comparator"] = dot(run.comparator, Role.INK, symbol="star", size=17, label="x*")
    plot = replace(figure.over("plane", layers).plot("plane"), title=title)
    return figure.replacing(label_directly(plot, 340, 340))


def _handle_at(run: PlaneRun, pointer: Pointer) -> str | None:
    """Return the name of the setting whose point is under the pointer: "comparator" or "start"."""
    found = pointer.nearest(*xy(np.array([run.comparator, run.points[0]])), within=_GRAB_PIXELS)
    return None if found is None else ("comparator", "start")[found]


def _round_at(run: PlaneRun, pointer: Pointer) -> int | None:
    """Return the round whose point is under the pointer. Of 100,000, only those in a strip are measured."""
    close = np.flatnonzero(np.abs(run.points[:-1, 0] - pointer.x) < _GRAB_PIXELS * pointer.pixel[0])
    found = pointer.nearest(*run.points[close].T)
    return None if found is None else int(close[found])


def grab(scene: PlaygroundScene, pointer: Pointer) -> Drag | None:
    """Let the start and the comparator be dragged, and the timeline along the plot of regret."""
    name = _handle_at(scene.result.run, pointer) if pointer.plot == "plane" else None
    if name is None:
        return scrub(scene, pointer, scene.result.rounds)

    def drag(moved: Pointer) -> Edit:
        x, y = np.clip([moved.x, moved.y], -_MOST_EXTENT, _MOST_EXTENT).round(4).tolist()
        return scene.set_settings(**{name: (x, y)})

    return drag


def click(scene: PlaygroundScene, pointer: Pointer) -> Edit | None:
    """Go to the round of the point that was clicked, in the plane or in the plot of regret."""
    index = _round_at(scene.result.run, pointer) if pointer.plot == "plane" else None
    return seek(scene, pointer, scene.result.rounds) if index is None else scene.set_step(index)


def hover(scene: PlaygroundScene, pointer: Pointer) -> str | None:
    """Describe what is under the pointer, in the plane or in the plot of regret."""
    run = scene.result.run
    if pointer.plot == "regret":
        at = round_at(pointer, run.rounds)
        regret, bound = scene.result.regrets[at], run.bound.after(run.step, at + 1.0)
        return f"Round {number(at + 1)}: regret {number(round(regret, 10), 3)}, bound {number(bound, 3)}"
    if pointer.plot != "plane":
        return None
    if name := _handle_at(run, pointer):
        return f"Drag to move the {name}"
    index = _round_at(run, pointer)
    return None if index is None else f"Round {number(index + 1)}: {point_text(run.points[index])}"


def point_text(point: Floats) -> str:
    """Write a point as "(x, y)", to three decimals."""
    return f"({', '.join(number(round(each, 3)) for each in point.tolist())})"

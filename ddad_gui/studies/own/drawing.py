"""The user's own drawing of the outcome at the cursor, or of the outcomes on both sides of a boundary."""

from dataclasses import replace
from textwrap import wrap

import numpy as np

from ddad_gui.figure.marks import Image, Mark, Text
from ddad_gui.figure.model import NO_AXIS, Figure, Plot
from ddad_gui.figure.paper.sketch import sketch
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.charts import SidePlot
from ddad_gui.studies.explorer.wording import point_text
from ddad_gui.studies.own.boundary import boundary_at_cursor
from ddad_gui.studies.own.exploration import OwnExploration, OwnScene
from engine.errors import AlgorithmError
from engine.partition.space import Point
from engine.tracing.outcomes import Outcome
from engine.work import Work

_KEY = "outcome"
_SPACING = 1.04
"""The distance between two drawings, which are squares of side 1."""


def _frame(scene: OwnScene, drawings: int = 1) -> Plot | None:
    """Return an empty plot with room for so many drawings, if the algorithm has a `draw`."""
    if "draw" not in scene.result.script.functions:
        return None
    x, y = replace(NO_AXIS, range=(0, 1 + (drawings - 1) * _SPACING)), replace(NO_AXIS, range=(0, 1.12))
    return Plot(_KEY, {}, x, y, column=1, equal_aspect=True, grid=False)


def _drawing(scene: OwnScene, point: Point, outcome: Outcome, left: float) -> Mark:
    """Return the drawing of the outcome at a point. An error in `draw` is written in its place."""
    result = scene.result

    def draw() -> Mark:
        try:
            pixels = result.family.picture(result.instance, point, sketch, scene.work)
        except AlgorithmError as error:
            lines = [part for line in str(error).splitlines() for part in wrap(line, 36)][:12]
            return Text(left + 0.02, 0.9 - 0.07 * np.arange(len(lines)), lines, Role.BAD, anchor=(0, 0.5))
        return Image(pixels, (left, left + 1, 0, 1), None)

    return scene.memo((_drawing, outcome, outcome.utility, left), draw)


def _overlay(scene: OwnScene, figure: Figure) -> Figure:
    if _frame(scene) is None or not scene.result.partition.finished:
        return figure
    point, coordinates, _ = cursor.cursor(scene)
    shown = [(f"At {point_text(scene.result.axes, coordinates, 4)}", point, cursor.outcome(scene))]
    if boundary := boundary_at_cursor(scene):
        crossing = boundary.crossing
        shown = list(zip(crossing.sides, boundary.points, (crossing.before, crossing.after), strict=True))
    layers: dict[str, Mark] = {}
    for index, (title, point, outcome) in enumerate(shown):
        layers[f"drawing {index + 1}"] = _drawing(scene, point, outcome, index * _SPACING)
        layers[f"title {index + 1}"] = Text(index * _SPACING + 0.5, 1.06, [title])
    return figure.replacing(replace(_frame(scene, len(shown)) or figure.plot(_KEY), layers=layers))


def check_drawing(request: object, result: OwnExploration, work: Work, cache: object) -> OwnExploration:
    """Add a notice if `draw` fails, since a command writes its figure unseen."""
    if "draw" in result.script.functions:
        try:
            result.family.picture(result.instance, result.slice.point_at(result.start("")), sketch, work)
        except AlgorithmError as error:
            return replace(result, notices=[*result.notices, str(error)])
    return result


DRAWING = SidePlot(_frame, _overlay)

"""The user's own drawing of the outcome at the cursor, beside the parameter space."""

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
from ddad_gui.studies.own.space import OwnExploration, OwnScene
from engine.errors import AlgorithmError
from engine.work import Work

_KEY = "outcome"


def _frame(scene: OwnScene) -> Plot | None:
    if "draw" not in scene.result.script.functions:
        return None
    return Plot(
        _KEY,
        {},
        replace(NO_AXIS, range=(0, 1)),
        replace(NO_AXIS, range=(0, 1.1)),
        equal_aspect=True,
        grid=False,
    )


def _drawing(scene: OwnScene, point: tuple[float, ...]) -> Mark:
    space = scene.result
    try:
        return Image(space.family.picture(space.instance, point, sketch, scene.work), (0, 1, 0, 1), None)
    except AlgorithmError as error:
        # A slip in `draw` should not take the pieces away.
        lines = [part for line in str(error).splitlines() for part in wrap(line, 44)][:12]
        return Text(0.02, 0.9 - 0.07 * np.arange(len(lines)), lines, Role.BAD, anchor=(0, 0.5))


def _overlay(scene: OwnScene, figure: Figure) -> Figure:
    space, frame = scene.result, _frame(scene)
    if frame is None or not space.partition.finished:
        return figure
    (point, coordinates, _), outcome = cursor.cursor(scene), cursor.outcome(scene)
    drawing = scene.memo((_drawing, outcome), lambda: _drawing(scene, point))
    title = Text(0.5, 1.05, [f"At {point_text(space.axes, coordinates, 5)}"], size=13, fit=(1, 0.1))
    return figure.over(_KEY, {"drawing": drawing, "place": title})


def try_drawing(request: object, space: OwnExploration, work: Work, cache: object) -> OwnExploration:
    """A command writes its figure unseen, so a slip in `draw` needs a notice too."""
    if "draw" in space.script.functions:
        try:
            space.family.picture(
                space.instance, space.slice.point_at([axis.middle for axis in space.axes]), sketch, work
            )
        except AlgorithmError as error:
            return replace(space, notices=[*space.notices, str(error)])
    return space


BESIDE = SidePlot(_frame, _overlay)

"""The study that measures the loaded instances' learning curve and sets it under the bounds."""

from collections.abc import Iterator
from typing import Any

from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Button, Facts, Heading, Note
from ddad_gui.studies.bounds.curve.figures import CHARTS, bounds, caption, headline
from ddad_gui.studies.bounds.curve.result import CurveScene, Learning, run
from ddad_gui.studies.bounds.loaded import filling
from ddad_gui.studies.bounds.settings import CALCULATOR
from ddad_gui.studies.bounds.wording import gap_text
from ddad_gui.studies.study import Behaviour
from engine.bounds import gaps
from engine.bounds.guarantee import USEFUL_SHARE
from engine.words import about, count_at_most


def _gaps(scene: CurveScene) -> list[tuple[str, str]]:
    learning = scene.result
    rows = [("Measured", about(learning.curve.gaps[-1].mean()))]
    drawn = bounds(learning, scene.view.delta).values()
    return rows + [
        (each.name.removeprefix("held out, ").capitalize(), gap_text(each.values[-1], learning.limit or 0))
        for each in drawn
    ]


def _needs(scene: CurveScene) -> list[tuple[str, str]]:
    delta, worst = scene.view.delta, scene.result.worst
    held_out = count_at_most(gaps.instances_for(lambda size: gaps.hoeffding(size, delta), USEFUL_SHARE))
    if worst is None:
        return [("Held out", held_out)]
    return [("To train on", count_at_most(worst.instances(USEFUL_SHARE, delta))), ("Or held out", held_out)]


def _inspect(scene: CurveScene) -> Iterator[Block]:
    learning = scene.result
    yield Heading(f"Gap at {learning.some(int(learning.curve.sizes[-1]))}")
    yield Facts(_gaps(scene))
    if learning.limit:
        yield Heading(f"{learning.noun[1].capitalize()} for a gap of {about(USEFUL_SHARE * learning.limit)}")
        yield Facts(_needs(scene))
    if worst := learning.worst:
        boundaries, dimension = count_at_most(worst.structure.boundaries), count_at_most(worst.dimension)
        yield Heading("At this size")
        yield Facts([("Boundaries k", boundaries), ("Pseudo-dimension", f"≤ {dimension}")])
    if learning.limit and (fill := filling(scene.workspace, scene.settings.family)):
        yield Button(
            "Open in the calculator",
            "Fill the calculator with the size of these instances.",
            lambda workspace: (
                fill(workspace)
                .with_settings(CALCULATOR, delta=scene.view.delta, **learning.inputs)
                .showing(CALCULATOR)
            ),
        )
    yield Note("The measured gap is an estimate, and guarantees nothing.", Role.MUTED)


def _summary(scene: CurveScene) -> str:
    return "\n".join([headline(scene), caption(scene), *(f"  {name}: {gap}" for name, gap in _gaps(scene))])


def _json(scene: CurveScene) -> dict[str, Any]:
    learning, curve = scene.result, scene.result.curve
    return {
        "sizes": curve.sizes,
        "train": curve.train.mean(axis=1),
        "test": curve.test.mean(axis=1),
        "gap": curve.gaps.mean(axis=1),
        "range": learning.limit,
        "bounds": {key: bound.values for key, bound in bounds(learning, scene.view.delta).items()},
        "proviso": learning.proviso or None,
    }


BEHAVIOUR: Behaviour[Any, Any, Learning] = Behaviour(
    run,
    CHARTS,
    lambda scene: list(_inspect(scene)),
    _summary,
    _json,
    notices=lambda learning: learning.notices,
)

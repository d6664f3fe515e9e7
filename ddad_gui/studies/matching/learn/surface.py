"""The duals that were learned by place, as a map."""

import numpy as np

from ddad_gui.figure.marks import Mark, Points, Scale
from ddad_gui.figure.model import Figure
from ddad_gui.figure.theme import Role
from ddad_gui.studies.matching.atlas import Atlas
from ddad_gui.studies.matching.learn.result import LearnScene
from ddad_gui.studies.matching.solving import costs_of, titles
from ddad_gui.studies.study import Chart
from engine.matching import Surface
from engine.words import count


def _figure(scene: LearnScene) -> Figure:
    result, maximize, day = scene.result, scene.settings.maximize, scene.result.trials[0].day
    costs = next(costs_of(each) for each in scene.request.instances if each.id == day.id)
    surface, places = result.duals, costs.places
    assert isinstance(surface, Surface)
    assert places
    atlas, (row, column), (rows, columns, _) = Atlas.of(places), costs.nouns, titles(costs)
    label, size = f"Learned price of a {column} here", float(np.clip(70 / max(costs.shape) ** 0.5, 2.5, 9))
    predicted = surface.on(costs, maximize).column_duals
    layers: dict[str, Mark] = {}
    if atlas.is_flat:
        layers["prices"] = atlas.surface(surface.anchors, surface.row_duals, maximize, label, scene.work)
    scale = None if atlas.is_flat else Scale(predicted.min(), predicted.max(), label)
    starts, ends = atlas.flat(places.rows), atlas.flat(places.columns)
    layers["rows"] = Points(starts[:, 0], starts[:, 1], size=size, label=rows)
    values = predicted if scale else None
    layers["columns"] = Points(
        ends[:, 0],
        ends[:, 1],
        Role.INK,
        size=size,
        symbol="square",
        label=columns,
        values=values,
        scale=scale,
    )
    actual = day.solution.column_duals
    explained = max(1 - np.var(actual - predicted) / np.var(actual), 0) if np.ptp(actual) else 0
    headline = (
        f"Prices learned from {count(len(result.train), 'instance')} explain {min(explained, 0.99):.0%} "
        f"of the variance in the {column}s' duals on {day.name}."
    )
    caption = "" if maximize else f"A {column} is dear where {row}s are scarce. "
    return Figure(
        [atlas.plot("surface", layers)], headline, caption=f"{caption}The points are that instance's."
    )


SURFACE = Chart("surface", "Prices", _figure, when=lambda result: isinstance(result.duals, Surface))

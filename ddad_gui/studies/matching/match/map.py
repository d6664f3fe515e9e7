"""An instance of points on a map: its pairs, over the dual that a column would have at each spot."""

import numpy as np

from ddad_gui.figure.marks import Mark, Text
from ddad_gui.figure.model import Figure, Pointer
from ddad_gui.studies.matching.match import wording
from ddad_gui.studies.matching.match.network import Network
from ddad_gui.studies.matching.match.result import COLUMNS, ROWS, SIDES, MatchScene
from ddad_gui.studies.matching.match.step import ShownStep, current_step, selection, step_count
from ddad_gui.studies.matching.projection import Projection
from ddad_gui.studies.matching.solving import headings
from ddad_gui.studies.study import Chart
from ddad_gui.workspace.state import Edit
from engine.words import shortened

KEY = "map"
_MOST_NAMED = 40


def _layout(scene: MatchScene) -> tuple[Projection, Network]:
    def lay_out() -> tuple[Projection, Network]:
        costs, given = scene.result.costs, scene.result.scenario.given
        assert given.places
        assert costs.places
        # The frame is that of the given points, so that it keeps still when one is removed.
        projection, spacing = Projection.of(given.places), max(costs.shape) ** -0.5
        points = projection.project(costs.places.rows), projection.project(costs.places.columns)
        size, thickness = float(np.clip(70 * spacing, 2.5, 11)), float(np.clip(3.5 * spacing, 0.14, 0.8))
        return projection, Network(points, size, thickness, headings(costs)[:2])

    return scene.memo(Projection, lay_out)


def _names(scene: MatchScene) -> dict[str, Mark]:
    """Return the points' names, if they are few. Each stands where it hides least of the matching."""
    result, points = scene.result, _layout(scene)[1].points
    named = {
        (side, table_index): point
        for side in SIDES
        for table_index, point in zip(result.table_indices(side).tolist(), points[side], strict=True)
    }
    if len(named) > _MOST_NAMED:
        return {}
    spots, names = np.array([*named.values()]), [str(result.table_label(*end)) for end in named]
    starts, ends = (points[side][result.pairs[:, side]] for side in SIDES)
    lines = np.linspace(starts, ends, 20).reshape(-1, 2)
    # The points with the closest neighbours choose their sides first.
    order = np.sort(np.linalg.norm(spots[:, None] - spots, axis=2))[:, 1].argsort(kind="stable")
    (x, y), texts = spots[order].T, [shortened(names[index], 14) for index in order]
    return {"names": Text(x, y, texts, backed=True, declutter=True, clear_of=np.vstack([spots, lines]))}


def _dual_image(scene: MatchScene, shown: ShownStep) -> dict[str, Mark]:
    costs, projection, known = scene.result.costs, _layout(scene)[0], ~np.isnan(shown.duals[ROWS])
    if shown.violator or not projection.is_flat or not known.any() or not costs.places:
        return {}
    rows, duals, label = (
        costs.places.rows[known],
        shown.duals[ROWS][known],
        f"Dual of a {costs.nouns[1]} here",
    )
    return {"duals": projection.dual_image(rows, duals, scene.settings.maximize, label, scene.work)}


def _overlay(scene: MatchScene, base: Figure) -> Figure:
    shown, (projection, network) = current_step(scene), _layout(scene)
    ground = (
        scene.memo((_dual_image, shown.index), lambda: _dual_image(scene, shown)) if scene.view.duals else {}
    )
    layers = ground | network.layers(scene, shown) | scene.memo(_names, lambda: _names(scene))
    return wording.with_sentences(scene, shown, Figure([projection.plot(KEY, layers)]))


def _under(scene: MatchScene, pointer: Pointer) -> tuple[int | None, int | None]:
    """Return the vertex under the pointer, with None for the other side, or else the pair."""
    network, height = _layout(scene)[1], scene.result.costs.shape[ROWS]
    x, y = np.vstack(network.points).T
    if (index := pointer.nearest(x, y, within=7)) is None:
        return network.edge_under(scene, pointer)
    return (index, None) if index < height else (None, index - height)


def _click(scene: MatchScene, pointer: Pointer) -> Edit:
    """Select what is under the pointer. A row and a column in turn select their pair, drawn or not."""
    clicked, selected = list(_under(scene, pointer)), selection(scene)
    for side, other in (ROWS, COLUMNS), (COLUMNS, ROWS):
        if clicked[side] is None and clicked[other] is not None and selected[other] is None:
            clicked[side] = selected[side]
    return scene.set_view(row=clicked[ROWS], column=clicked[COLUMNS])


MAP = Chart(
    KEY,
    "Map",
    lambda _: Figure([]),
    overlay=_overlay,
    hover=lambda scene, pointer: wording.tooltip(scene, *_under(scene, pointer)),
    click=_click,
    steps=step_count,
    hint="Click a line, or its two ends in turn, to ask why.",
    when=lambda result: result.costs.places,
)

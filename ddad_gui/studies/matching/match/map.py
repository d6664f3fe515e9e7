"""An instance of places on a map: its pairs, and the duals as a price at every point."""

from itertools import compress

import numpy as np

from ddad_gui.figure.marks import Mark, Text
from ddad_gui.figure.model import Figure, Pointer
from ddad_gui.studies.matching.atlas import Atlas
from ddad_gui.studies.matching.match import editing, narration
from ddad_gui.studies.matching.match.moment import Moment, now, selection
from ddad_gui.studies.matching.match.network import Network
from ddad_gui.studies.matching.match.result import COLUMNS, ROWS, SIDES, MatchScene, Side
from ddad_gui.studies.matching.match.slacks import slacks_at
from ddad_gui.studies.matching.solving import titles
from ddad_gui.studies.study import Chart
from ddad_gui.workspace.state import Edit
from engine.words import shortened

KEY = "map"
_MOST_NAMED = 40


def _layout(scene: MatchScene) -> tuple[Atlas, Network]:
    def lay_out() -> tuple[Atlas, Network]:
        # The frame is that of the given places, so that it keeps still when one is taken out.
        given, places, largest = (
            scene.result.given.places,
            scene.result.costs.places,
            max(scene.result.costs.shape),
        )
        assert given
        assert places
        atlas, size = Atlas.of(given), float(np.clip(70 / largest**0.5, 2.5, 11))
        rows, columns, _ = titles(scene.result.costs)
        points = atlas.flat(places.rows), atlas.flat(places.columns)
        return atlas, Network(points, size, float(np.clip(3.5 / largest**0.5, 0.14, 0.8)), (rows, columns))

    return scene.memo(Atlas, lay_out)


def _names(scene: MatchScene) -> dict[str, Mark]:
    result, points = scene.result, _layout(scene)[1].points
    firsts = [np.unique(result.origins[side], return_index=True) for side in SIDES]
    if sum(len(origins) for origins, _ in firsts) > _MOST_NAMED:
        return {}
    places = np.vstack([points[side][indices] for side, (_, indices) in zip(SIDES, firsts, strict=True)])
    names = [str(result.given_label(side, origin)) for side in SIDES for origin in firsts[side][0]]
    # Each name stands on the side that faces away from the nearest other point.
    distances = np.linalg.norm(places[:, None] - places, axis=2) + np.diag(np.full(len(places), np.inf))
    below = places[distances.argmin(axis=1), 1] > places[:, 1]
    return {
        f"names {'below' if is_below else 'above'}": Text(
            places[below == is_below, 0],
            places[below == is_below, 1],
            [shortened(name, 14) for name in compress(names, below == is_below)],
            anchor=(0.5, is_below),
            offset=(0, -7 if is_below else 6),
            size=11.5,
            declutter=True,
        )
        for is_below in (False, True)
    }


def _prices(scene: MatchScene, moment: Moment) -> dict[str, Mark]:
    result, (atlas, _) = scene.result, _layout(scene)
    duals = moment.duals[ROWS]
    known = ~np.isnan(duals)
    if moment.violator or not atlas.is_flat or not known.any() or not result.costs.places:
        return {}
    rows, label = result.costs.places.rows[known], f"Price of a {result.noun(COLUMNS)} here (its dual)"
    return {"prices": atlas.surface(rows, duals[known], result.maximize, label, scene.work)}


def _overlay(scene: MatchScene, base: Figure) -> Figure:
    moment, (atlas, network) = now(scene), _layout(scene)
    layers = scene.memo((_prices, moment.index), lambda: _prices(scene, moment)) | network.with_selection(
        scene, moment
    )
    plot = atlas.plot(KEY, layers | scene.memo(_names, lambda: _names(scene)))
    return narration.told(scene, moment, Figure([plot]))


def _vertex_under(scene: MatchScene, pointer: Pointer) -> tuple[Side, int] | None:
    points, height = _layout(scene)[1].points, scene.result.costs.shape[ROWS]
    x, y = np.vstack(points).T
    index = pointer.nearest(x, y, within=7)
    return None if index is None else (ROWS, index) if index < height else (COLUMNS, index - height)


def _edge_under(scene: MatchScene, pointer: Pointer) -> tuple[int, int] | None:
    """The nearest line that is drawn, and of two alike the matched one."""
    moment, points = now(scene), _layout(scene)[1].points
    pairs = np.vstack([moment.pairs, slacks_at(scene, moment).tight])
    start, end = ((points[side][pairs[:, side]] - (pointer.x, pointer.y)) / pointer.pixel for side in SIDES)
    along = -np.sum(start * (end - start), axis=1) / np.maximum(np.sum((end - start) ** 2, axis=1), 1e-9)
    pixels = np.hypot(*(start + np.clip(along, 0, 1)[:, None] * (end - start)).T)
    pixels[len(moment.pairs) :] += 1
    if pixels.min(initial=np.inf) > 6:
        return None
    row, column = pairs[pixels.argmin()].tolist()
    return row, column


def _hover(scene: MatchScene, pointer: Pointer) -> str | None:
    if vertex := _vertex_under(scene, pointer):
        return narration.vertex_facts(now(scene), *vertex)
    edge = _edge_under(scene, pointer)
    return edge and narration.edge_facts(now(scene), *edge)


def _click(scene: MatchScene, pointer: Pointer) -> Edit:
    """A row and then a column, or the reverse, select their pair, whose line may not be drawn."""
    row, column = selection(scene)
    match _vertex_under(scene, pointer):
        case None:
            row, column = _edge_under(scene, pointer) or (None, None)
        case side, index if side == ROWS and row is None and column is not None:
            row = index
        case side, index if side == COLUMNS and column is None and row is not None:
            column = index
        case side, index:
            return editing.selecting_vertex(scene, side, index)
    return scene.set_view(row=row, column=column)


MAP = Chart(
    KEY,
    "Map",
    lambda _: Figure([]),
    overlay=_overlay,
    hover=_hover,
    click=_click,
    steps=lambda scene: len(scene.result.run),
    hint="Click a line, or its two ends in turn, to ask why.",
    when=lambda result: result.costs.places,
)

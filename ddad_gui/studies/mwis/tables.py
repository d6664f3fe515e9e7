"""The pieces, the regions and the picks as tables."""

import math
from itertools import accumulate

from ddad_gui.figure.model import Cell, Table
from ddad_gui.studies.mwis import cursor, figures, findings
from ddad_gui.studies.mwis.result import MwisScene
from ddad_gui.studies.mwis.settings import MWIS
from ddad_gui.workspace.state import Edit
from engine.partition.geometry import area, box


def _plain(weight: float) -> int | float:
    return int(weight) if weight.is_integer() and weight < 2**53 else weight


def parts(scene: MwisScene) -> Table:
    result, partition = scene.result, scene.result.partition
    places: list[list[Cell]]
    if result.is_plane:
        columns, whole = ["Region", "Area (%)"], area(box(partition.axes))
        places = [[100 * sum(map(area, region.cells)) / whole] for region in partition.regions]
    else:
        columns, places = ["Piece", "α from", "α to"], [[piece.low, piece.high] for piece in partition.pieces]
    total, usual = math.fsum(result.graph.weights.tolist()), result.rules["GWMIN"].weight
    rows = [
        [
            number,
            *place,
            len(chosen.vertices),
            _plain(chosen.weight),
            chosen.weight / total if total else None,
            _plain(chosen.weight - usual),
        ]
        for number, (place, chosen) in enumerate(zip(places, result.sets, strict=True), 1)
    ]
    columns += ["Vertices", "Weight", "Share of total", "Gain on GWMIN"]
    return Table(columns, rows, findings.headline(scene), findings.caption(scene))


def open_part(scene: MwisScene, row: int) -> Edit:
    result = scene.result
    move = cursor.move_to(
        scene,
        cursor.inside_region(result, row) if result.is_plane else (cursor.track(scene).inside(row), 0.0),
    )
    return lambda workspace: move(workspace).showing(MWIS, "")


def picks(scene: MwisScene) -> Table:
    run = cursor.run_at_cursor(scene)
    standings = []
    for step in range(len(run.order)):
        scene.work.check()
        standings.append(run.pick(step))
    totals = accumulate(each.weight for each in standings)
    labels = scene.result.graph.labels
    rows: list[list[Cell]] = [
        [
            step,
            labels[each.vertex] if labels else each.vertex,
            _plain(each.weight),
            each.degree,
            _plain(each.around),
            math.exp(min(each.log_score(*run.point), 709)),
            _plain(total),
        ]
        for step, (each, total) in enumerate(zip(standings, totals, strict=True), 1)
    ]
    columns = ["Pick", "Vertex", "Weight", "Degree", "W", "Score", "Weight so far"]
    caption = (
        "The degree, and the weight W of a vertex and its neighbours, are those at the time of the pick."
    )
    numbering = "" if labels else " Vertices count from 0."
    return Table(columns, rows, figures.run_headline(scene), caption + numbering)


def open_pick(scene: MwisScene, row: int) -> Edit:
    return lambda workspace: scene.set_view(step=row)(workspace).showing(MWIS, "graph")

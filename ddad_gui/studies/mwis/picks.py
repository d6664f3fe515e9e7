"""The picks of the run at the cursor, as a table."""

import math
from itertools import accumulate

from ddad_gui.figure.model import Cell, Table
from ddad_gui.studies.mwis import wording
from ddad_gui.studies.mwis.settings import MWIS
from ddad_gui.studies.mwis.space import MwisScene, run_at_cursor
from ddad_gui.studies.study import Listing
from ddad_gui.workspace.state import Edit


def _plain(weight: float) -> int | float:
    return int(weight) if weight.is_integer() and weight < 2**53 else weight


def _table(scene: MwisScene) -> Table:
    run = run_at_cursor(scene)
    standings = []
    for step in range(len(run.order)):
        scene.work.check()
        standings.append(run.pick(step))
    totals = accumulate(each.weight for each in standings)
    labels = scene.result.instance.labels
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
    if scene.view.stability and scene.result.axes:
        columns.append("Stability")
        for row, each in zip(rows, standings, strict=True):
            row.append(round(float(scene.result.stability[each.vertex]), 12))
    caption = (
        "The degree, and the weight W of a vertex and its neighbours, are those at the time of the pick."
    )
    numbering = "" if labels else " Vertices count from 0."
    return Table(columns, rows, wording.run_headline(scene), caption + numbering)


def _open(scene: MwisScene, row: int) -> Edit:
    return lambda workspace: scene.set_view(step=row)(workspace).showing(MWIS, "graph")


PICKS = Listing("picks", "Picks", _table, pick=_open, hint="Double-click a pick to see it on the graph.")

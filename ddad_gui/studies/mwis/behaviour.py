"""The study of one graph, put together."""

from dataclasses import replace

from ddad_gui.figure.data import csv_text
from ddad_gui.studies.explorer.charts import SLICE, space_chart
from ddad_gui.studies.explorer.report import parts_table
from ddad_gui.studies.mwis import report
from ddad_gui.studies.mwis.breakpoint import BREAKPOINT
from ddad_gui.studies.mwis.figures import BESIDE, GRAPH
from ddad_gui.studies.mwis.picks import PICKS
from ddad_gui.studies.mwis.result import add_optimum, run
from ddad_gui.studies.mwis.settings import SAVE
from ddad_gui.studies.study import Behaviour

BEHAVIOUR = Behaviour(
    run,
    (
        space_chart("pieces", "Pieces", lambda space: len(space.axes) == 1, BESIDE),
        space_chart("plane", "Plane", lambda space: space.is_plane, BESIDE),
        replace(SLICE, when=lambda space: SLICE.when(space) and space.drawable),
        GRAPH,
        replace(BREAKPOINT, listed=lambda _: False),
        parts_table("table", "Table"),
        replace(PICKS, listed=lambda space: not space.drawable or not space.axes),
    ),
    report.inspect,
    report.summary,
    report.json,
    notices=lambda space: space.notices,
    refine=add_optimum,
    outputs={SAVE: lambda scene: csv_text(PICKS.table(scene))},
)

"""The study of one graph: its run, figures and reports."""

from dataclasses import replace

from ddad_gui.studies.explorer.charts import SLICE, partition_chart
from ddad_gui.studies.explorer.tables import parts_table
from ddad_gui.studies.mwis import report
from ddad_gui.studies.mwis.figures import GRAPH, GRAPH_BESIDE
from ddad_gui.studies.mwis.result import add_optimum, run
from ddad_gui.studies.mwis.settings import SAVE
from ddad_gui.studies.study import Behaviour

BEHAVIOUR = Behaviour(
    run,
    (
        partition_chart("pieces", "Pieces", lambda result: len(result.axes) == 1, GRAPH_BESIDE),
        partition_chart("plane", "Plane", lambda result: result.is_plane, GRAPH_BESIDE),
        replace(SLICE, when=lambda result: SLICE.when(result) and result.drawable),
        GRAPH,
        parts_table("table"),
    ),
    report.inspect,
    report.summary,
    report.json,
    notices=lambda result: result.notices,
    refine=add_optimum,
    outputs={SAVE: report.picks_csv},
)

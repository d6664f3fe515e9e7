"""The study of a user's algorithm on one instance: its run, figures and reports."""

from ddad_gui.studies.explorer.charts import SLICE, partition_chart
from ddad_gui.studies.explorer.tables import parts_table
from ddad_gui.studies.own import inspector, report
from ddad_gui.studies.own.drawing import DRAWING, check_drawing
from ddad_gui.studies.own.result import run
from ddad_gui.studies.own.settings import SAVE_CODE
from ddad_gui.studies.study import Behaviour

BEHAVIOUR = Behaviour(
    run,
    (
        partition_chart("pieces", "Pieces", lambda result: not result.is_plane, DRAWING, 0.85),
        partition_chart("plane", "Plane", lambda result: result.is_plane, DRAWING),
        SLICE,
        parts_table("table", lambda outcome: outcome.text),
    ),
    inspector.inspect,
    report.summary,
    report.json,
    notices=lambda result: result.notices,
    refine=check_drawing,
    outputs={SAVE_CODE: lambda scene: scene.result.script.text},
)

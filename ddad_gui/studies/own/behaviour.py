"""The study of a user's algorithm on one instance, put together."""

from ddad_gui.studies.explorer.charts import SLICE, space_chart
from ddad_gui.studies.explorer.report import parts_table
from ddad_gui.studies.own import report
from ddad_gui.studies.own.picture import BESIDE, try_drawing
from ddad_gui.studies.own.result import run
from ddad_gui.studies.own.settings import SAVE_CODE
from ddad_gui.studies.study import Behaviour

BEHAVIOUR = Behaviour(
    run,
    (
        space_chart("pieces", "Pieces", lambda space: not space.is_plane, BESIDE),
        space_chart("plane", "Plane", lambda space: space.is_plane, BESIDE),
        SLICE,
        parts_table("table", "Table"),
    ),
    report.inspect,
    report.summary,
    report.json,
    notices=lambda space: space.notices,
    refine=try_drawing,
    outputs={SAVE_CODE: lambda scene: scene.result.script.text},
)

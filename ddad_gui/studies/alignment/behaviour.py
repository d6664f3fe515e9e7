"""The study of one pair, put together."""

from ddad_gui.studies.alignment import columns, paths, report, short
from ddad_gui.studies.alignment.result import run
from ddad_gui.studies.alignment.settings import SAVE_CLUSTAL, SAVE_FASTA
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.charts import SLICE, space_chart
from ddad_gui.studies.explorer.report import parts_table
from ddad_gui.studies.study import Behaviour, Chart
from engine.alignment import writing

BEHAVIOUR = Behaviour(
    run,
    (
        space_chart("regions", "Regions", lambda space: space.axes),
        SLICE,
        Chart("alignment", "Alignment", columns.figure, hover=columns.hover, steps=columns.pages),
        space_chart("path", "Path", lambda space: not short.fits(space), paths.BESIDE),
        short.TABLE,
        short.CENSUS,
        parts_table("list", "List"),
    ),
    report.inspect,
    report.summary,
    report.json,
    notices=lambda space: space.notices,
    outputs={
        SAVE_FASTA: lambda scene: writing.fasta(cursor.outcome(scene)),
        SAVE_CLUSTAL: lambda scene: writing.clustal(cursor.outcome(scene)),
    },
)

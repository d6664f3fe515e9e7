"""The study of one pair, put together."""

from ddad_gui.figure.data import csv_text
from ddad_gui.studies.alignment import census, columns, paths, report, table, trust
from ddad_gui.studies.alignment.result import run
from ddad_gui.studies.alignment.settings import SAVE_CLUSTAL, SAVE_COLUMNS, SAVE_FASTA, SAVE_STOCKHOLM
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
        space_chart("path", "Dot plot", lambda space: not table.fits(space), paths.BESIDE),
        Chart(
            "stability",
            "Stability",
            trust.figure,
            when=lambda space: space.instance.reference_pairs and space.axes and space.partition.finished,
        ),
        table.TABLE,
        census.CENSUS,
        parts_table("list", "List"),
    ),
    report.inspect,
    report.summary,
    report.json,
    notices=lambda space: space.notices,
    outputs={
        SAVE_FASTA: lambda scene: writing.fasta(cursor.outcome(scene)),
        SAVE_CLUSTAL: lambda scene: writing.clustal(cursor.outcome(scene)),
        SAVE_STOCKHOLM: trust.stockholm,
        SAVE_COLUMNS: lambda scene: csv_text(trust.columns_table(scene)),
    },
)

"""The study of one pair of sequences: its run, figures and reports."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from ddad_gui.figure.data import csv_text
from ddad_gui.studies.alignment import columns, report, stability
from ddad_gui.studies.alignment.all_alignments import ALL_ALIGNMENTS
from ddad_gui.studies.alignment.dot_plot import DOT_PLOT
from ddad_gui.studies.alignment.dp_table import DP_TABLE
from ddad_gui.studies.alignment.exploration import PairScene
from ddad_gui.studies.alignment.result import run
from ddad_gui.studies.alignment.settings import SAVE_CLUSTAL, SAVE_COLUMNS, SAVE_FASTA, SAVE_STOCKHOLM
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.charts import SLICE, partition_chart
from ddad_gui.studies.explorer.tables import parts_table
from ddad_gui.studies.study import Behaviour
from engine.alignment import writing

Value = TypeVar("Value")


def _as_alignment(write: Callable[[PairScene], Value]) -> Callable[[PairScene], Value]:
    """Make an output report what the figure Alignment shows, which is at the default even if that ties."""
    return lambda scene: write(replace(scene, chart="alignment"))


BEHAVIOUR = Behaviour(
    run,
    (
        partition_chart("regions", "Regions", lambda result: result.axes, columns.SHORT_ALIGNMENT),
        SLICE,
        columns.ALIGNMENT,
        partition_chart("path", "Dot plot", lambda result: not result.is_short, DOT_PLOT),
        DP_TABLE,
        ALL_ALIGNMENTS,
        parts_table("list"),
    ),
    report.inspect,
    _as_alignment(report.summary),
    _as_alignment(report.json),
    notices=lambda result: result.notices,
    outputs={
        SAVE_FASTA: _as_alignment(lambda scene: writing.fasta(cursor.outcome(scene))),
        SAVE_CLUSTAL: _as_alignment(lambda scene: writing.clustal(cursor.outcome(scene))),
        SAVE_STOCKHOLM: _as_alignment(stability.stockholm),
        SAVE_COLUMNS: _as_alignment(lambda scene: csv_text(stability.columns_table(scene))),
    },
)

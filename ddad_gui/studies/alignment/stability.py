"""How far an alignment's columns can be trusted.

The stability of two aligned residues is the share of the plane on which they stay aligned.
"""

from itertools import pairwise

import numpy as np

from ddad_gui.figure.marks import Mark, Polygons, Text, rectangles
from ddad_gui.figure.model import Cell, Figure, Plot, PlotAxis, Table
from ddad_gui.figure.theme import Role
from ddad_gui.studies.alignment.exploration import PairScene
from ddad_gui.studies.explorer import cursor
from engine.alignment import writing
from engine.alignment.stability import DOUBTFUL, LEVELS, STABLE, Stability
from engine.alignment.table import CoOptimals, co_optimals
from engine.arrays import Bools, Floats, Ints
from engine.words import count


def pair_stabilities(scene: PairScene) -> Stability:
    """Return the stability of every pair of residues, finding the regions if need be."""
    result = scene.result
    return scene.memo(
        Stability,
        lambda: Stability.of(
            result.partition if result.axes else result.find_regions(scene.work.wrapping(None))
        ),
    )


def is_known(scene: PairScene) -> bool:
    """Return whether the stability is at hand, or was asked for."""
    return bool(scene.result.axes and scene.result.partition.finished) or scene.settings.stability


def column_stabilities(scene: PairScene) -> Floats:
    """Return the stability of each column of the cursor's alignment, or NaN for a space."""
    return pair_stabilities(scene).along(cursor.outcome(scene))


def ties(scene: PairScene) -> CoOptimals:
    """Return the alignments that are optimal at the cursor, as counts."""
    result, point = scene.result, cursor.cursor(scene).coordinates
    return scene.memo(
        (CoOptimals, point), lambda: co_optimals(result.instance, result.scoring, point, scene.work)
    )


def tied_columns(scene: PairScene) -> Bools:
    """Return for each column whether another optimal alignment lacks it."""
    return ties(scene).changed_columns(cursor.outcome(scene))


def stability_text(scene: PairScene) -> str:
    """Write how many of the aligned pairs are stable, and how many doubtful."""
    paired = column_stabilities(scene)[~np.isnan(column_stabilities(scene))]
    return (
        f"Of {count(len(paired), 'aligned pair')}, {(paired >= STABLE).sum():,} hold on {STABLE:.0%} "
        f"of the plane or more, and {(paired < DOUBTFUL).sum():,} on under half."
    )


def stockholm(scene: PairScene) -> str:
    """Return the cursor's alignment as Stockholm, annotated with its stability and its ties."""
    return writing.stockholm(cursor.outcome(scene), column_stabilities(scene), tied_columns(scene))


def columns_table(scene: PairScene) -> Table:
    """Return a row for each column: its letters and their positions, its stability and its verdict."""
    alignment, (first, second) = cursor.outcome(scene), scene.result.instance.names
    agreement = {1: "agrees", -1: "differs", 0: None}
    judged = bool(scene.result.instance.reference_pairs)
    parts = (
        *alignment.rows,
        alignment.path[1:].tolist(),
        column_stabilities(scene),
        tied_columns(scene),
        alignment.correctness,
    )
    rows: list[list[Cell]] = []
    for column, (top, bottom, (row, place), share, tied, verdict) in enumerate(zip(*parts, strict=True), 1):
        letters: list[Cell] = [*((None, None) if top == "-" else (top, row))]
        letters += (None, None) if bottom == "-" else (bottom, place)
        known = None if np.isnan(share) else round(float(share), 12)
        rows.append([column, *letters, known, "yes" if tied else "no", *[agreement[verdict]] * judged])
    headings = [
        "Column",
        first,
        "First position",
        second,
        "Second position",
        "Stability",
        "A co-optimal differs",
    ]
    return Table(headings + ["Reference"] * judged, rows)


def accuracy_figure(total: Ints, right: Ints, caption: str) -> Figure:
    """Return bars of how often pairs are right, given the counts at each level of stability."""
    seen = np.flatnonzero(total)
    accuracy = right[seen] / total[seen]
    names = [f"{low:.0%} to {high:.0%}" for low, high in pairwise(LEVELS)]
    texts = [f"{share:.0%} of {size:,}" for share, size in zip(accuracy, total[seen], strict=True)]
    layers: dict[str, Mark] = {
        "accuracy": Polygons(rectangles(seen - 0.35, 0, seen + 0.35, accuracy), Role.PRIMARY),
        "counts": Text(seen, accuracy, texts, anchor=(0.5, 0), offset=(0, 3)),
    }
    x = PlotAxis(
        "stability: the share of the plane on which the pair is aligned",
        (-0.6, len(names) - 0.4),
        ticks=dict(enumerate(names)),
    )
    y = PlotAxis(
        "residue pairs that the reference has too",
        (0, 1.1),
        ticks={at / 4: f"{at / 4:.0%}" for at in range(5)},
    )
    ends = ("most stable", -1), ("least stable", 0)
    findings = [f"{right[at] / total[at]:.0%} of the {which} pairs" for which, at in ends if total[at]]
    headline = f"{' and '.join(findings)} are right." if findings else "No pair is very stable or unstable."
    return Figure([Plot("stability", layers, x, y)], headline, caption=caption)

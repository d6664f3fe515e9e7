"""Which columns to trust: their stability, their co-optimal rivals, and their accuracy."""

from itertools import pairwise

import numpy as np

from ddad_gui.figure.marks import Mark, Polygons, Text, rectangles
from ddad_gui.figure.model import Cell, Figure, Plot, PlotAxis, Table
from ddad_gui.figure.theme import Role
from ddad_gui.studies.alignment.space import PairScene
from ddad_gui.studies.explorer import cursor
from engine.alignment import writing
from engine.alignment.stability import DOUBTFUL, LEVELS, STABLE, Stability, accuracy_by_stability
from engine.alignment.table import CoOptimals, co_optimals
from engine.arrays import Bools, Floats, Ints
from engine.words import count


def stability(scene: PairScene) -> Stability:
    space = scene.result
    return scene.memo(
        Stability,
        lambda: Stability.of(space.partition if space.axes else space.whole(scene.work.wrapping(None))),
    )


def is_known(scene: PairScene) -> bool:
    """Without waiting for regions that nobody asked for."""
    return bool(scene.result.axes and scene.result.partition.finished) or scene.settings.stability


def shares(scene: PairScene) -> Floats:
    return stability(scene).along(cursor.outcome(scene))


def rivals(scene: PairScene) -> CoOptimals:
    space, point = scene.result, cursor.cursor(scene).coordinates
    return scene.memo(
        (CoOptimals, point), lambda: co_optimals(space.instance, space.scoring, point, scene.work)
    )


def has_rivals(scene: PairScene) -> bool:
    """Whether they are quick to count, or were asked for."""
    space = scene.result
    return space.partition.finished and (
        not space.slow or scene.view.counted == cursor.cursor(scene).coordinates
    )


def changed(scene: PairScene) -> Bools:
    return rivals(scene).changed_columns(cursor.outcome(scene))


def sentence(scene: PairScene) -> str:
    paired = shares(scene)[~np.isnan(shares(scene))]
    return (
        f"Of {count(len(paired), 'aligned pair')}, {(paired >= STABLE).sum():,} hold on {STABLE:.0%} "
        f"of the plane or more, and {(paired < DOUBTFUL).sum():,} on under half."
    )


def stockholm(scene: PairScene) -> str:
    return writing.stockholm(cursor.outcome(scene), shares(scene), changed(scene))


def columns_table(scene: PairScene) -> Table:
    alignment, (first, second) = cursor.outcome(scene), scene.result.instance.names
    verdicts = {1: "agrees", -1: "differs", 0: None}
    judged = bool(scene.result.instance.reference_pairs)
    parts = *alignment.rows, alignment.path[1:].tolist(), shares(scene), changed(scene), alignment.verdicts
    rows: list[list[Cell]] = []
    for column, (top, bottom, (row, place), share, tied, verdict) in enumerate(zip(*parts, strict=True), 1):
        letters: list[Cell] = [*((None, None) if top == "-" else (top, row))]
        letters += (None, None) if bottom == "-" else (bottom, place)
        known = None if np.isnan(share) else round(float(share), 12)
        rows.append([column, *letters, known, "yes" if tied else "no", *[verdicts[verdict]] * judged])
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
    seen = np.flatnonzero(total)
    accuracy = right[seen] / total[seen]
    names = [f"{low:.0%} to {high:.0%}" for low, high in pairwise(LEVELS)]
    texts = [f"{share:.0%} of {size:,}" for share, size in zip(accuracy, total[seen], strict=True)]
    layers: dict[str, Mark] = {
        "accuracy": Polygons(rectangles(seen - 0.35, 0, seen + 0.35, accuracy), Role.PRIMARY),
        "counts": Text(seen, accuracy, texts, anchor=(0.5, 0), offset=(0, 3)),
    }
    x = PlotAxis(
        "share of the plane on which the pair is aligned",
        (-0.6, len(names) - 0.4),
        ticks=dict(enumerate(names)),
    )
    y = PlotAxis(
        "pairs that the reference has too", (0, 1.1), ticks={at / 4: f"{at / 4:.0%}" for at in range(5)}
    )
    ends = (f"that hold on {STABLE:.0%} of the plane or more", -1), ("that hold on under half", 0)
    findings = [f"{right[at] / total[at]:.0%} of the pairs {what}" for what, at in ends if total[at]]
    headline = (
        f"The reference has {', and '.join(findings)}." if findings else "No pair is very stable or unstable."
    )
    return Figure([Plot("stability", layers, x, y)], headline, caption=caption)


def figure(scene: PairScene) -> Figure:
    total, right = accuracy_by_stability([(cursor.outcome(scene), stability(scene))])
    return accuracy_figure(total, right, "For the selected alignment. Stability itself needs no reference.")

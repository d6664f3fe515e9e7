"""Shattering: what the algorithm gave at one parameter for each sign pattern."""

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Text, segments
from ddad_gui.figure.model import NO_AXIS, Axis, Figure, Plot, Pointer, Table
from ddad_gui.figure.theme import Role
from ddad_gui.studies.bounds.lanes import Lanes
from ddad_gui.studies.bounds.proof_result import Proof, Search, Shown, bits
from ddad_gui.studies.partition.wording import exact_number, point_text
from ddad_gui.studies.study import Chart, Listing
from engine.bounds.wording import whole

_SEARCHING = "Searching for a shattered set…"


def headline(proof: Proof) -> str:
    if proof.search is None:
        return _SEARCHING
    size, upper = len(proof.search.shattered.files), whole(proof.search.upper_bound)
    if not size:
        return (
            f"No {proof.tunable.instance_noun[0]} was found to change its utility, so none is "
            f"shattered; the upper bound is {upper}."
        )
    shattered = f"{proof.some(size)} {'is' if size == 1 else 'are'} shattered"
    return f"{shattered}, so at this size the pseudo-dimension is between {size} and {upper}."


def caption(proof: Proof, search: Search) -> str:
    pool, shattered = proof.some(search.searched), search.shattered
    extent = f"The search of {pool} was not exhaustive, so a larger set may exist."
    if len(shattered.files) == search.searched:
        extent = ""
    elif shattered.largest:
        extent = f"No larger set of the {pool} is shattered by their cells."
    checked = (
        f"All {len(shattered.witnesses)} patterns were checked by running the algorithm."
        if shattered.files
        else ""
    )
    return f"{checked} {extent}".strip()


def _figure(scene: Shown) -> Figure:
    proof, search = scene.result, scene.result.search
    if search is None or not search.shattered.files:
        return Figure(
            [Plot("patterns", {}, NO_AXIS, NO_AXIS)],
            headline(proof),
            caption=caption(proof, search) if search else "",
        )
    shattered, lanes = search.shattered, Lanes.of(search.shattered.utilities)
    total, size = shattered.utilities.shape
    x = np.broadcast_to(np.arange(total)[:, None], (total, size))
    y = np.column_stack([lanes.height(lane, column) for lane, column in enumerate(shattered.utilities.T)])
    levels, above = lanes.heights(shattered.thresholds), shattered.utilities > np.array(shattered.thresholds)
    dot, room = float(np.clip(300 / total, 3, 9)), 0.11 * total
    words = [lanes.text(lane, level) for lane, level in enumerate(shattered.thresholds)]
    layers: dict[str, Mark] = {
        **lanes.dividers(),
        "stems": Line(
            *segments(x.ravel(), np.tile(levels, total), x.ravel(), y.ravel()), Role.FAINT, width=1.5
        ),
        "thresholds": Line(
            *segments(-0.5, levels, total - 0.5, levels),
            Role.SECONDARY,
            width=1.5,
            dash="dashed",
            label="threshold",
        ),
        "threshold values": Text(total - 0.5, levels, words, anchor=(0, 0.5), offset=(4, 0), size=11),
        "above": Points(x[above], y[above], size=dot, label="above it: 1"),
        "below": Points(
            x[~above], y[~above], Role.PAPER, size=dot, outline=Role.PRIMARY, label="below it: 0"
        ),
    }
    depth = size * (0.03 + 0.05 * len(proof.axes))
    for axis, column, row in zip(
        proof.axes,
        zip(*shattered.witnesses, strict=True),
        lanes.footer_rows(len(proof.axes), depth),
        strict=True,
    ):
        values = [exact_number(value) for value in column]
        layers[axis.name] = Text(np.arange(total), row, values, size=11, declutter=True)
    names, footer = [proof.names[at] for at in shattered.files], [axis.name for axis in proof.axes]
    plot = Plot(
        "patterns",
        layers,
        Axis(
            "sign pattern",
            (-0.5, total - 0.5 + room),
            ticks={code: bits(code, size) for code in range(total)},
        ),
        lanes.axis(f"{proof.problem.family.utility_name}, scaled to its lane", names, footer, depth),
        grid=False,
    )
    return Figure([plot], headline(proof), caption=caption(proof, search))


def _hover(scene: Shown, pointer: Pointer) -> str | None:
    proof, code = scene.result, round(pointer.x)
    if proof.search is None or not 0 <= code < len(proof.search.shattered.witnesses):
        return None
    shattered = proof.search.shattered
    lanes = Lanes.of(shattered.utilities)
    lines = [
        f"Pattern {bits(code, len(shattered.files))} at {point_text(proof.axes, shattered.witnesses[code])}"
    ]
    for lane, (place, level) in enumerate(zip(shattered.files, shattered.thresholds, strict=True)):
        value = float(shattered.utilities[code, lane])
        lines.append(
            f"{proof.names[place]}: {lanes.text(lane, value)} {'>' if value > level else '<'} "
            f"{lanes.text(lane, level)}"
        )
    return "\n".join(lines)


def _table(scene: Shown) -> Table:
    proof, search = scene.result, scene.result.search
    columns = ["Pattern", *(axis.name for axis in proof.axes)]
    if search is None:
        return Table(columns, [], _SEARCHING)
    shattered = search.shattered
    rows = [
        (bits(code, len(shattered.files)), *map(exact_number, point), *utilities)
        for code, (point, utilities) in enumerate(
            zip(shattered.witnesses, shattered.utilities.tolist(), strict=True)
        )
    ]
    levels = ("threshold", *(None for _ in proof.axes), *shattered.thresholds)
    columns += [proof.names[at] for at in shattered.files]
    return Table(columns, [levels, *rows] if rows else [], headline(proof), caption(proof, search))


SHATTERING = Chart("shattering", "Shattering", _figure, hover=_hover)
WITNESSES = Listing("witnesses", "Witnesses", _table)

"""Shattering: what the algorithm gave at one parameter for each sign pattern."""

import math

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Text, segments
from ddad_gui.figure.model import NO_AXIS, Figure, Plot, PlotAxis, Pointer, Table
from ddad_gui.figure.theme import Role
from ddad_gui.studies.bounds.proof.lanes import Lanes, comparison, value_text
from ddad_gui.studies.bounds.proof.result import Proof, ProofScene, Search, bits
from ddad_gui.studies.bounds.wording import captioned
from ddad_gui.studies.explorer.wording import point_text
from ddad_gui.studies.study import Chart, Listing
from engine.partition.space import Parameter
from engine.words import count_at_most

_LETTERS_ACROSS = 112
_SEARCHING = "Searching for a shattered set…"


def headline(proof: Proof) -> str:
    if proof.search is None:
        return _SEARCHING
    size, bound = len(proof.search.shattered.files), proof.search.upper_bound
    upper = "unknown" if bound is None else count_at_most(bound)
    if not size:
        return (
            f"No {proof.tunable.instance_noun[0]} was found to change its utility, so none is "
            f"shattered; the upper bound is {upper}."
        )
    shattered = f"{proof.some(size)} {'is' if size == 1 else 'are'} shattered"
    extent = f"at least {size}" if bound is None else f"between {size} and {upper}"
    return f"{shattered}, so at this size the pseudo-dimension is {extent}."


def caption(proof: Proof, search: Search) -> str:
    pool, shattered = proof.some(search.searched), search.shattered
    extent = f"A larger set of the {pool} may exist."
    if len(shattered.files) == search.searched:
        extent = ""
    elif shattered.largest:
        extent = f"The cells of the {pool} shatter no larger set."
    checked = (
        f"All {len(shattered.witnesses)} patterns were checked by running the algorithm."
        if shattered.files
        else ""
    )
    return captioned(proof.problem.setup, checked, extent)


def _figure(scene: ProofScene) -> Figure:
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
    dot, room = float(np.clip(300 / total, 3, 9)), 0.13 * total
    words = [value_text(level) for level in shattered.thresholds]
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
    footer = {
        axis.name: [axis.text(value) for value in column]
        for axis, column in zip(proof.axes, zip(*shattered.witnesses, strict=True), strict=True)
    }
    footer["pattern"] = [bits(code, size) for code in range(total)]
    depth, across = size * (0.03 + 0.055 * len(footer)), (-0.6, total - 0.5 + room)
    left, right = scene.zoom.get("patterns", across)[:2]
    letters = max(len(text) for texts in footer.values() for text in texts) + 1
    # An odd stride names patterns of both endings, where there is no room for all.
    stride = math.ceil((right - left) * letters / _LETTERS_ACROSS) | 1
    # Half a number would be a wrong one, so none stands at an edge.
    named = [
        code for code in range(stride // 2, total, stride) if left <= code - stride / 2 <= right - stride
    ]
    cell = stride, depth / len(footer)
    for (name, texts), row in zip(footer.items(), lanes.footer_rows(len(footer), depth), strict=True):
        layers[name] = Text(named, row, [texts[code] for code in named], size=10.5, fit=cell)
    if stride > 1:
        guides = Line(*segments(named, 0, named, -size), Role.FAINT, width=1, dash="dotted")
        layers = {"named runs": guides, **layers}
    tags = [proof.tags[at] for at in shattered.files]
    plot = Plot(
        "patterns",
        layers,
        PlotAxis("one run of the algorithm for each sign pattern", across, ticks={}),
        lanes.axis(proof.problem.family.utility_name, tags, list(footer), depth),
        grid=False,
    )
    return Figure([plot], headline(proof), caption=caption(proof, search))


def _hover(scene: ProofScene, pointer: Pointer) -> str | None:
    proof, code = scene.result, round(pointer.x)
    if proof.search is None or not 0 <= code < len(proof.search.shattered.witnesses):
        return None
    shattered = proof.search.shattered
    lines = [
        f"Pattern {bits(code, len(shattered.files))} at {point_text(proof.axes, shattered.witnesses[code])}"
    ]
    tags = (proof.tags[at] for at in shattered.files)
    return "\n".join(
        [*lines, *map(comparison, tags, shattered.utilities[code].tolist(), shattered.thresholds)]
    )


def _table(scene: ProofScene) -> Table:
    proof, search = scene.result, scene.result.search
    columns = ["Pattern", *(axis.name for axis in proof.axes)]
    if search is None:
        return Table(columns, [], _SEARCHING)
    shattered = search.shattered
    rows = [
        (bits(code, len(shattered.files)), *map(Parameter.text, proof.axes, point), *utilities)
        for code, (point, utilities) in enumerate(
            zip(shattered.witnesses, shattered.utilities.tolist(), strict=True)
        )
    ]
    levels = ("threshold", *(None for _ in proof.axes), *shattered.thresholds)
    columns += [proof.names[at] for at in shattered.files]
    return Table(columns, [levels, *rows] if rows else [], headline(proof), caption(proof, search))


SHATTERING = Chart("shattering", "Shattering", _figure, hover=_hover)
WITNESSES = Listing("witnesses", "Witnesses", _table)

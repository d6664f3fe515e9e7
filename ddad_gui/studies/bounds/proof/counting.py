"""The proof's figure: stacked utility functions with a threshold each, and their cells and sign patterns."""

from dataclasses import replace

from ddad_gui.figure.marks import Line, Mark, Points, Text, segments
from ddad_gui.figure.model import Figure, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.bounds.proof.lanes import bits
from ddad_gui.studies.bounds.proof.line import LineDrawing
from ddad_gui.studies.bounds.proof.plane import PlaneDrawing
from ddad_gui.studies.bounds.proof.result import ProofScene, thresholds
from ddad_gui.studies.study import Chart, Drag
from ddad_gui.workspace.state import Edit
from engine.bounds.counting import sign_patterns
from engine.words import count, number

_THRESHOLD_DIGITS = 7
"""Enough to show whole the short decimal that a threshold is."""


def _drawing(scene: ProofScene) -> LineDrawing | PlaneDrawing:
    proof, breaks = scene.result, scene.result.counts.refinement.breaks
    return scene.memo(
        _drawing, lambda: PlaneDrawing(proof, scene.work) if breaks is None else LineDrawing(proof, breaks)
    )


def headline(scene: ProofScene) -> str:
    """Give the numbers of cells and of sign patterns, and say if the cells were not all counted."""
    proof, size = scene.result, len(scene.result.stacked)
    found, cells = proof.counts.pattern_count(thresholds(scene)), count(proof.counts.cell_count, "cell")
    if not proof.counts.refinement.complete:
        cells = f"at least {cells} ({'counted in part' if proof.survey.exact else 'sampled'})"
    patterns = (
        f"all {found} sign patterns: shattered"
        if found == 1 << size
        else f"{found} of the {1 << size} sign patterns"
    )
    return f"{count(size, *proof.noun)} {'makes' if size == 1 else 'make'} {cells}, and {patterns}."


def _base(scene: ProofScene) -> Figure:
    plots = _drawing(scene).plots()
    caption = "A pattern has 1 for each utility above its threshold. No utility changes within a cell."
    return Figure(plots, caption=caption, widths=(1, 1.15)[: len(plots)])


def _overlay(scene: ProofScene, base: Figure) -> Figure:
    """Draw the thresholds, each with a handle and its value, and the patterns that they give."""
    drawing, levels, plot = _drawing(scene), thresholds(scene), base.plot("lanes")
    view = plot.in_view(scene.zoom)[:2]
    left, right = plot.x.forward(view).tolist()
    (start, end), heights = drawing.extent, drawing.lanes.heights(levels)
    handle = min(end, plot.x.backward(right - 0.15 * (right - left)))
    values = [number(level, _THRESHOLD_DIGITS) for level in levels]
    layers: dict[str, Mark] = {
        "thresholds": Line(*segments(start, heights, end, heights), Role.SECONDARY, width=1.5, dash="dashed"),
        "threshold values": Text(
            handle, heights, values, anchor=(0, 0.5), offset=(8, 0), size=11, backed=True
        ),
        "threshold label": Text(
            handle, heights[0], ["Threshold r"], Role.SECONDARY, anchor=(0, 0), offset=(8, 8), size=11
        ),
        "handles": Points(handle, heights, Role.SECONDARY, size=10, symbol="square", outline=Role.PAPER),
    }
    return replace(drawing.with_patterns(base, levels, view).over("lanes", layers), headline=headline(scene))


def set_threshold(scene: ProofScene, lane: int, value: float) -> Edit:
    moved = {**dict(scene.view.thresholds), scene.result.stacked[lane]: value}
    return scene.set_view(thresholds=tuple(sorted(moved.items())))


def _grab(scene: ProofScene, pointer: Pointer) -> Drag | None:
    lanes = _drawing(scene).lanes
    lane = pointer.nearest(y=lanes.heights(thresholds(scene))) if pointer.plot == "lanes" else None
    return None if lane is None else lambda moved: set_threshold(scene, lane, lanes.value(lane, moved.y))


def _click(scene: ProofScene, pointer: Pointer) -> Edit | None:
    lanes = _drawing(scene).lanes
    lane = lanes.lane_at(pointer.y) if pointer.plot == "lanes" else None
    return None if lane is None else set_threshold(scene, lane, lanes.value(lane, pointer.y))


def _hover(scene: ProofScene, pointer: Pointer) -> str | None:
    """Give the pattern under the pointer, and each utility beside its threshold."""
    cell, levels = _drawing(scene).cell_at(pointer), thresholds(scene)
    if cell is None:
        return None
    where, utilities = cell
    lines = [f"{where}: pattern {bits(int(sign_patterns(utilities, levels)), len(levels))}"]
    for name, value, level in zip(scene.result.short_names, utilities.tolist(), levels, strict=True):
        sides = number(value, _THRESHOLD_DIGITS), number(level, _THRESHOLD_DIGITS)
        lines.append(f"{name}: {(' > ' if value > level else ' ≤ ').join(sides)}")
    return "\n".join(lines)


COUNTING = Chart(
    "counting",
    "Sign patterns",
    _base,
    overlay=_overlay,
    hover=_hover,
    click=_click,
    grab=_grab,
    hint="Drag a threshold, or click in its lane.",
)

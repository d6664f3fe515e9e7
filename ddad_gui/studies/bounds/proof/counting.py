"""Counting: the stacked dual functions, a threshold on each, and the cells and patterns that they make."""

from dataclasses import replace
from functools import partial

from ddad_gui.figure.marks import Line, Mark, Points, Text, segments
from ddad_gui.figure.model import Figure, Pointer, Table
from ddad_gui.figure.theme import Role
from ddad_gui.studies.bounds.proof.lanes import comparison, value_text
from ddad_gui.studies.bounds.proof.result import Proof, ProofScene, bits, thresholds
from ddad_gui.studies.bounds.proof.stack_line import LineStack
from ddad_gui.studies.bounds.proof.stack_plane import PlaneStack
from ddad_gui.studies.bounds.wording import NO_BOUNDARIES, captioned
from ddad_gui.studies.study import Chart, Drag, Listing
from ddad_gui.workspace.state import Edit
from engine.bounds.counting import patterns
from engine.bounds.growth import Count, sauer
from engine.words import count, count_at_most


def _drawing(scene: ProofScene) -> LineStack | PlaneStack:
    proof, breaks = scene.result, scene.result.stack.refinement.breaks
    return scene.memo(
        "stack", lambda: PlaneStack.of(proof, scene.work) if breaks is None else LineStack.of(proof, breaks)
    )


def sauer_bound(proof: Proof, size: int) -> str:
    """Φ(d_G, km). With constant pieces it bounds the sign patterns as well as the cells."""
    structure = proof.stack.structure
    if structure is None:
        return "needs BOUNDARIES"
    if structure.boundaries.exact is None:
        return count_at_most(Count(structure.log_cells(size)))
    return count_at_most(sauer(structure.boundary_dimension, structure.boundaries.exact * size))


def headline(scene: ProofScene) -> str:
    proof, size = scene.result, len(scene.result.stacked)
    found = proof.stack.pattern_counts(thresholds(scene))[-1]
    cells = count(proof.stack.cell_counts[-1], "cell")
    if not proof.stack.refinement.complete:
        cells = f"at least {cells} ({'counted in part' if proof.survey.exact else 'sampled'})"
    outcome = (
        f"all {found} sign patterns: shattered"
        if found == 1 << size
        else f"{found} of the {1 << size} sign patterns"
    )
    verb, these = ("makes", "its threshold gives") if size == 1 else ("make", "their thresholds give")
    return f"{proof.some(size)} {verb} {cells}, and {these} {outcome}."


def caption(proof: Proof) -> str:
    structure, size = proof.stack.structure, len(proof.stacked)
    if structure is None:
        return captioned(proof.problem.setup, "Each cell has one pattern.", NO_BOUNDARIES)
    return captioned(
        proof.problem.setup,
        "Within a cell no function steps, so it has one pattern. "
        f"Theory allows {sauer_bound(proof, size)} cells.",
    )


def _base(scene: ProofScene) -> Figure:
    plots = scene.memo("stack plots", _drawing(scene).plots)
    return Figure(plots, caption=caption(scene.result), widths=(1.15, 1)[: len(plots)])


def _overlay(scene: ProofScene, base: Figure) -> Figure:
    drawing, levels = _drawing(scene), thresholds(scene)
    left, right = scene.zoom.get("lanes", base.plot("lanes").home)[:2]
    if isinstance(drawing, PlaneStack) and (box := scene.zoom.get("plane")):
        drawing = scene.memo(("stack", box), partial(drawing.zoomed, box, scene.work))
    start, end = (0.0, 1.0) if isinstance(drawing, PlaneStack) else drawing.shown
    heights = drawing.lanes.heights(levels)
    handle = min(end, right - 0.13 * (right - left))
    words = [value_text(level) for level in levels]
    layers: dict[str, Mark] = {
        "thresholds": Line(
            *segments(start, heights, end, heights),
            Role.SECONDARY,
            width=1.5,
            dash="dashed",
            label="threshold",
        ),
        "threshold values": Text(
            handle, heights, words, anchor=(0, 0.5), offset=(8, 0), size=11, backed=True
        ),
        "handles": Points(handle, heights, Role.SECONDARY, size=10, symbol="square", outline=Role.PAPER),
    }
    figure = drawing.with_patterns(base, levels, (left, right)).over("lanes", layers)
    return replace(figure, headline=headline(scene))


def with_threshold(scene: ProofScene, lane: int, value: float) -> Edit:
    moved = {**dict(scene.view.thresholds), scene.result.stacked[lane]: value}
    return scene.set_view(thresholds=tuple(sorted(moved.items())))


def _grab(scene: ProofScene, pointer: Pointer) -> Drag | None:
    lanes = _drawing(scene).lanes
    lane = pointer.nearest(y=lanes.heights(thresholds(scene))) if pointer.plot == "lanes" else None
    return None if lane is None else lambda moved: with_threshold(scene, lane, lanes.value(lane, moved.y))


def _click(scene: ProofScene, pointer: Pointer) -> Edit | None:
    lanes = _drawing(scene).lanes
    lane = lanes.lane_at(pointer.y) if pointer.plot == "lanes" else None
    return None if lane is None else with_threshold(scene, lane, lanes.value(lane, pointer.y))


def _hover(scene: ProofScene, pointer: Pointer) -> str | None:
    proof, drawing, levels = scene.result, _drawing(scene), thresholds(scene)
    found = drawing.under(pointer)
    if found is None:
        lane = drawing.lanes.lane_at(pointer.y) if pointer.plot == "lanes" else None
        return None if lane is None else proof.names[proof.stacked[lane]]
    where, utilities = found
    lines = [f"{where}: pattern {bits(int(patterns(utilities, levels)), len(levels))}"]
    lines += map(comparison, (proof.tags[at] for at in proof.stacked), utilities.tolist(), levels)
    return "\n".join(lines)


def _table(scene: ProofScene) -> Table:
    proof = scene.result
    counts = zip(
        proof.stacked, proof.stack.pattern_counts(thresholds(scene)), proof.stack.cell_counts, strict=True
    )
    rows = [
        (proof.names[place], sauer_bound(proof, size), cells, found, 1 << size)
        for size, (place, found, cells) in enumerate(counts, 1)
    ]
    columns = ["Instance added", "Sauer's bound", "Cells", "Sign patterns", "2ᵐ"]
    return Table(columns, rows, headline(scene), caption(proof))


COUNTING = Chart(
    "counting",
    "Counting",
    _base,
    overlay=_overlay,
    hover=_hover,
    click=_click,
    grab=_grab,
    hint="Drag a threshold, or click in its lane.",
)
COUNTS = Listing("counts", "Table", _table)

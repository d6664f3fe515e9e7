"""The study of one graph, put together."""

from dataclasses import replace
from typing import Any

from ddad_gui.figure.model import Figure
from ddad_gui.studies.mwis import breakpoint, figures, report, tables
from ddad_gui.studies.mwis.result import Explored, add_optimum, run
from ddad_gui.studies.running import Exhibit
from ddad_gui.studies.study import Behaviour, Chart, Listing

_POINTER: dict[str, Any] = {"hover": figures.hover, "click": figures.click, "grab": figures.grab}
_PANS = "Shift-drag pans."


def _main(name: str, hint: str) -> Exhibit:
    return Chart(
        name,
        name.capitalize(),
        figures.main,
        reads=("boundaries", "hide_graph"),
        overlay=figures.main_overlay,
        steps=figures.steps,
        hint=f"{hint} {_PANS}",
        **_POINTER,
    )


_PIECES = _main("pieces", "Drag the cursor; on a breakpoint it explains the swap.")
_PLANE = _main("plane", "Click or drag to choose a point.")
_SLICE = Chart(
    "slice",
    "Slice",
    figures.sliced,
    reads=("boundaries",),
    overlay=figures.slice_overlay,
    hint=f"Drag a line across the plane, then the cursor along it. {_PANS}",
    **_POINTER,
)
_GRAPH = Chart(
    "graph",
    "Graph",
    figures.graph,
    overlay=figures.graph_overlay,
    steps=figures.steps,
    hint="Step through the picks, or click a vertex to go to its turn.",
    **_POINTER,
)
_UNDRAWN: Exhibit = Chart(
    "graph",
    "Graph",
    lambda scene: Figure([], figures.run_headline(scene), caption="The graph is too large to draw."),
)
_BREAKPOINT = Chart(
    "breakpoint",
    "Breakpoint",
    breakpoint.figure,
    reads=("cursor", "slice", "along"),
    hint="This is the breakpoint nearest to the cursor.",
)
_TABLE = Listing(
    "table", "Table", tables.parts, pick=tables.open_part, hint="Double-click a row to move the cursor there."
)
_PICKS = Listing(
    "picks", "Picks", tables.picks, pick=tables.open_pick, hint="Double-click a pick to see it on the graph."
)


def _drawn(result: Explored) -> bool:
    return bool(result.partition.axes) and figures.drawable(result)


BEHAVIOUR = Behaviour(
    run,
    (
        replace(_PIECES, when=lambda result: len(result.partition.axes) == 1),
        replace(_PLANE, when=lambda result: result.is_plane),
        replace(_SLICE, when=lambda result: result.is_plane and _drawn(result)),
        replace(_GRAPH, when=figures.drawable),
        replace(_UNDRAWN, when=lambda result: not result.partition.axes and not figures.drawable(result)),
        replace(_BREAKPOINT, when=_drawn),
        replace(_TABLE, when=lambda result: result.partition.axes),
        _PICKS,
    ),
    report.inspect,
    report.summary,
    report.json,
    notices=lambda result: result.notices,
    refine=add_optimum,
)

"""The figure of one breakpoint: the two scores that cross, and the part of the set that changes."""

import numpy as np

from ddad_gui.figure.marks import Dash, Line, Mark, Rule
from ddad_gui.figure.model import Figure, Plot, PlotAxis
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.mwis import wording
from ddad_gui.studies.mwis.picture import Picture, marked
from ddad_gui.studies.mwis.space import MwisScene, swaps_at, weight_text
from ddad_gui.studies.study import Chart
from engine.arrays import Bools, Ints
from engine.instances import Graph
from engine.mwis.explain import Swap

_MOST_SHOWN = 16
_MOST_CHANGED = 300
_STYLES: list[tuple[Role, Dash]] = [
    (Role.INK, "solid"),
    (Role.TERTIARY, "dashed"),
    (Role.QUATERNARY, "dash-dot"),
    (Role.BAD, "dotted"),
]


def nearest_breakpoint(scene: MwisScene) -> float | None:
    steps, at = cursor.line_view(scene).plot, cursor.cursor(scene)
    start = at.t if at.t is not None else steps.inside(steps.best)
    return min(steps.breakpoints, key=lambda each: abs(each - start), default=None)


def _figure(scene: MwisScene) -> Figure:
    on, t = cursor.line_view(scene), nearest_breakpoint(scene)
    if t is None:
        return Figure(
            [], f"The set is the same all along this {'slice' if scene.result.is_plane else 'range'}."
        )
    swaps, place = swaps_at(scene, t), wording.place_text(scene, on.line.point_at((t,)))
    if not swaps:
        return Figure([], f"Several breakpoints lie within rounding of {place}, too close to tell apart.")
    runs = {
        side: run for swap in swaps for side, run in zip(swap.sides, (swap.before, swap.after), strict=True)
    }
    graph = scene.result.instance
    members = [marked(graph.vertex_count, run.order) for run in runs.values()]
    changed = np.any(members, axis=0) & ~np.all(members, axis=0)
    tied = list(dict.fromkeys(each.vertex for swap in swaps for each in (swap.first, swap.second)))
    first = swaps[0].before
    gone = (first.deleted_at < first.deleted_at[swaps[0].first.vertex]) & ~changed
    shown = _around(graph, [*tied, *np.flatnonzero(changed)[:_MOST_CHANGED]], gone)
    picture = Picture.of(_induced(graph, shown), scene.work, 0.9)
    named = np.ones(len(shown), bool) if picture.weights else np.isin(shown, tied)

    plots = [_scores(scene, t, swaps, len(runs))]
    for column, ((side, run), chosen) in enumerate(zip(runs.items(), members, strict=True)):
        title = f"{wording.SIDES[side]}: weight {weight_text(run.chosen.weight)}"
        plot = picture.plot(wording.SIDES[side], row=1, column=column, title=title)
        layers = picture.rings(np.searchsorted(shown, tied).tolist())
        layers |= picture.set_layers(chosen[shown], changed[shown], "in the set, changed", gone[shown])
        layers |= picture.names(shown, graph.labels, named)
        plots.extend(Figure([plot]).over(plot.key, layers).plots)

    part = "" if len(shown) == graph.vertex_count else " Only the part that changes is drawn."
    if len(swaps) == 1:
        headline, caption = (
            f"At {place}, {wording.swap_text(scene, swaps[0])}.",
            wording.change_text(swaps[0]),
        )
    else:
        weights = [weight_text(run.chosen.weight) for run in runs.values()]
        headline = (
            f"The single point {place} is a piece: its set weighs {weights[1]}, "
            f"against {weights[0]} just below and {weights[2]} just above."
        )
        caption = "Several scores tie there, and the lowest index wins each tie."
    return Figure(plots, headline, caption=caption + part, heights=(1, 1.35))


def _scores(scene: MwisScene, t: float, swaps: list[Swap], columns: int) -> Plot:
    on = cursor.line_view(scene)
    reach = min(on.axis.high - on.axis.low, max(t, 1)) / 4
    positions = np.linspace(max(t - reach, on.axis.low), min(t + reach, on.axis.high), 21)
    points = [on.line.point_at((position,)) for position in positions.tolist()]
    layers: dict[str, Mark] = {"breakpoint": Rule("x", t, Role.SELECTED, width=1.4)}
    standings = list(dict.fromkeys(each for swap in swaps for each in (swap.first, swap.second)))
    logs = np.array([[each.log_score(*point) for point in points] for each in standings])
    # The scores fall together so steeply that only their ratios show the crossing.
    for each, ratios, (colour, dash) in zip(
        standings, np.exp(np.clip(logs - logs[0], -50, 50)), _STYLES, strict=False
    ):
        # With one swap the headline has the weights and degrees.
        terms = wording.standing_text(scene, each, scene.result.is_plane)
        label = f"vertex {terms if len(swaps) > 1 else scene.result.name(each.vertex)}"
        layers[str(each)] = Line(positions, ratios, colour, dash=dash, label=label)
    x = PlotAxis(f"{on.axis.name} along the slice" if scene.result.is_plane else on.axis.name)
    return Plot("scores", layers, x, PlotAxis("relative score"), columns=columns)


def _around(graph: Graph, vertices: list[int], gone: Bools) -> Ints:
    """These vertices and, while there is room, their neighbours not yet gone. All of a small graph."""
    if graph.vertex_count <= _MOST_SHOWN:
        return np.arange(graph.vertex_count)
    shown = set(vertices)
    for vertex in vertices:
        others = graph.neighbours[graph.starts[vertex] : graph.starts[vertex + 1]]
        wider = shown.union(others[~gone[others]].tolist())
        shown = wider if len(wider) <= _MOST_SHOWN else shown
    return np.array(sorted(shown))


def _induced(graph: Graph, vertices: Ints) -> Graph:
    edges = graph.edges
    inside = edges[marked(graph.vertex_count, vertices)[edges].all(axis=1)]
    return Graph.from_edges(graph.weights[vertices], np.searchsorted(vertices, inside))


BREAKPOINT = Chart(
    "breakpoint",
    "Breakpoint",
    _figure,
    hint="This is the breakpoint nearest to the cursor.",
    when=lambda space: space.axes and space.drawable,
)

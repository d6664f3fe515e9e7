"""The figure of one breakpoint: the two scores that cross, and the part of the set that changes."""

from itertools import cycle

import numpy as np

from ddad_gui.figure.marks import Dash, Line, Mark, Rule
from ddad_gui.figure.model import Axis, Figure, Plot
from ddad_gui.figure.theme import Role
from ddad_gui.figure.words import number
from ddad_gui.studies.mwis import cursor, findings
from ddad_gui.studies.mwis.picture import Picture, marked
from ddad_gui.studies.mwis.result import MwisScene
from engine.arrays import Ints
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
    on, t = cursor.track(scene), cursor.on_track(scene)
    start = on.inside(on.best) if t is None else t
    return min(on.breakpoints, key=lambda each: abs(each - start), default=None)


def figure(scene: MwisScene) -> Figure:
    on, t = cursor.track(scene), nearest_breakpoint(scene)
    if t is None:
        return Figure(
            [], f"The set is the same all along this {'slice' if scene.result.is_plane else 'range'}."
        )
    swaps = cursor.swaps_at(scene, t)
    runs = {
        side: run for swap in swaps for side, run in zip(swap.sides, (swap.before, swap.after), strict=True)
    }
    graph = scene.result.graph
    members = [marked(graph.vertex_count, run.order) for run in runs.values()]
    changed = np.any(members, axis=0) & ~np.all(members, axis=0)
    tied = list(dict.fromkeys(each.vertex for swap in swaps for each in (swap.first, swap.second)))
    shown = _around(graph, [*tied, *np.flatnonzero(changed)[:_MOST_CHANGED]])
    picture = Picture.of(_induced(graph, shown), scene.work, 0.9)
    named = np.ones(len(shown), bool) if picture.weights else np.isin(shown, tied)

    plots = [_scores(scene, t, swaps, len(runs))]
    for column, ((side, run), chosen) in enumerate(zip(runs.items(), members, strict=True)):
        title = f"{findings.SIDES[side]}: weight {findings.weight_text(run.chosen.weight)}"
        plot = picture.plot(findings.SIDES[side], row=1, column=column, title=title)
        layers = picture.rings(np.searchsorted(shown, tied).tolist())
        layers |= picture.set_layers(chosen[shown], changed[shown], "in the set on this side only")
        layers |= picture.names([scene.result.name(vertex) for vertex in shown[named]], named)
        plots.extend(Figure([plot]).over(plot.key, layers).plots)

    place = findings.place_text(scene, on.line.point(t))
    part = "" if len(shown) == graph.vertex_count else " Only the part of the graph that changes is drawn."
    if len(swaps) == 1:
        headline, caption = (
            f"At {place}, {findings.swap_text(scene, swaps[0])}.",
            findings.change_text(swaps[0]),
        )
    else:
        weights = [findings.weight_text(run.chosen.weight) for run in runs.values()]
        headline = (
            f"The single point {place} is a piece: its set weighs {weights[1]}, "
            f"against {weights[0]} just below and {weights[2]} just above."
        )
        caption = "Several scores tie there, and the lowest index decides each tie, some one way and some the other."
    return Figure(plots, headline, caption=caption + part, heights=(1, 1.35))


def _scores(scene: MwisScene, t: float, swaps: list[Swap], columns: int) -> Plot:
    on = cursor.track(scene)
    reach = min(on.ends[1] - on.ends[0], max(t, 1)) / 4
    ends = max(t - reach, on.ends[0]), min(t + reach, on.ends[1])
    layers: dict[str, Mark] = {"breakpoint": Rule("x", t, Role.SELECTED, width=1.4)}
    standings = dict.fromkeys(each for swap in swaps for each in (swap.first, swap.second))
    for each, (colour, dash) in zip(standings, cycle(_STYLES)):
        label = f"vertex {findings.standing_text(scene, each, scene.result.is_plane)}"
        scores = [each.log_score(*on.line.point(end)) for end in ends]
        layers[label] = Line(ends, scores, colour, dash=dash, label=label)
    along = " along the slice" if scene.result.is_plane else ""
    x = Axis(f"{on.name}{along} (the breakpoint is at {number(t, 6)})")
    return Plot("scores", layers, x, Axis("ln score"), columns=columns)


def _around(graph: Graph, vertices: list[int]) -> Ints:
    """These vertices and, while there is room, their neighbours. All of a small graph."""
    if graph.vertex_count <= _MOST_SHOWN:
        return np.arange(graph.vertex_count)
    shown = set(vertices)
    for vertex in vertices:
        wider = shown.union(graph.neighbours[graph.starts[vertex] : graph.starts[vertex + 1]].tolist())
        shown = wider if len(wider) <= _MOST_SHOWN else shown
    return np.array(sorted(shown))


def _induced(graph: Graph, vertices: Ints) -> Graph:
    edges = graph.edges
    inside = edges[marked(graph.vertex_count, vertices)[edges].all(axis=1)]
    return Graph.from_edges(graph.weights[vertices], np.searchsorted(vertices, inside))

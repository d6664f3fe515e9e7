"""The step plot, the plane, its slice and the graph, with their cursors."""

from dataclasses import replace
from typing import Any

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Scale
from ddad_gui.figure.model import Figure, Plot, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.figure.words import count, number
from ddad_gui.studies.mwis import cursor, findings
from ddad_gui.studies.mwis.picture import Picture, marked
from ddad_gui.studies.mwis.result import Explored, MwisScene
from ddad_gui.studies.partition.boundaries import Boundaries
from ddad_gui.studies.partition.labels import under_names
from ddad_gui.studies.partition.region_map import point_layers, slice_layers
from ddad_gui.studies.partition.wording import range_text, size_text
from ddad_gui.studies.study import Drag
from ddad_gui.workspace.state import Edit
from engine.mwis import IndependentSet
from engine.mwis.family import CLASSICAL_RULES, MOST_VERTICES
from engine.partition.geometry import area


def drawable(result: Explored) -> bool:
    return result.graph.vertex_count <= MOST_VERTICES


def has_graph(scene: MwisScene) -> bool:
    return drawable(scene.result) and (scene.chart == "graph" or not scene.view.hide_graph)


def _picture(scene: MwisScene) -> Picture:
    alone = scene.chart == "graph"
    return scene.memo(
        ("picture", alone),
        lambda: Picture.of(scene.result.graph, scene.work, 1.35 if alone else 1, not alone),
    )


def _boundaries(scene: MwisScene) -> Boundaries | None:
    if not scene.view.boundaries:
        return None
    return scene.memo(
        "boundaries", lambda: Boundaries.of(scene.result.family, scene.result.graph, scene.work)
    )


def _optimum_layers(result: Explored, shown: tuple[float, float]) -> dict[str, Mark]:
    """Unproven, it is the best set that the solver found, if the rule has not beaten that."""
    optimum = result.optimum
    if optimum is None or optimum.found.weight < findings.heaviest(result).weight * (1 - 1e-12):
        return {}
    label = "optimum" if optimum.proven else "solver's best (unproven)"
    value = result.value(optimum.found)
    return {"optimum": Line(shown, [value, value], Role.TERTIARY, width=1.5, dash="dashed", label=label)}


def _step_plot(scene: MwisScene, **placement: Any) -> Plot:
    result, on = scene.result, cursor.track(scene)
    rules = {
        name: ((point[on.line.axis],), result.value(result.rules[name]))
        for name, point in CLASSICAL_RULES.items()
        if on.line.point(point[on.line.axis]) == point
    }
    under = _optimum_layers(result, on.steps.shown)
    if not result.is_plane and (boundaries := _boundaries(scene)):
        under |= boundaries.layers()
    return on.steps.plot("pieces", result.family.utility_name, rules, under, **placement)


def _scale(result: Explored) -> Scale:
    """Poor regions with next to no area would otherwise take up most of the colours."""
    values, label = np.array(result.values), result.family.utility_name
    order = np.argsort(values)
    covered = np.cumsum([sum(map(area, result.partition.regions[region].cells)) for region in order])
    least, most, floor = values.min(), values.max(), values[order[np.argmax(covered > covered[-1] / 100)]]
    whole = result.family.measure == "weight" and not (values % 1).any()
    if 0 < most - floor < 0.6 * (most - least):
        return Scale(floor, most, f"{label} (darkest: that or less)", integer=whole)
    return Scale(least, most, label, integer=whole)


def _map(scene: MwisScene, title: str = "") -> Plot:
    """A title about the colours takes the place of the colour bar."""
    result = scene.result
    scale = replace(_scale(result), label="") if title else _scale(result)
    plot = result.regions.plot("plane", result.values, "", CLASSICAL_RULES, scale, title=title)
    if not (boundaries := _boundaries(scene)):
        return plot
    # Over the fills, and under the outlines and the names.
    return replace(plot, layers={"regions": plot.layers["regions"], **boundaries.layers(), **plot.layers})


def main(scene: MwisScene) -> Figure:
    """The partition, with the graph beside it."""
    result, boundaries = scene.result, _boundaries(scene)
    plots = [_map(scene) if result.is_plane else _step_plot(scene)]
    if has_graph(scene):
        plots.append(_picture(scene).plot("graph", column=1))
    caption = boundaries.caption if boundaries else findings.caption(scene)
    return Figure(plots, findings.headline(scene), caption=caption, widths=(1.45, 1)[: len(plots)])


def main_overlay(scene: MwisScene, figure: Figure) -> Figure:
    result, run = scene.result, cursor.run_at_cursor(scene)
    if result.is_plane:
        key, layers = "plane", result.regions.selection(region_at_cursor(scene), run.point)
    else:
        key, layers = "pieces", result.steps.cursor(run.point[0])
    if has_graph(scene):
        return graph_overlay(scene, under_names(figure, key, layers))
    if "selected point" in layers:
        layers["selected point"] = replace(layers["selected point"], label=_cursor_text(scene))
    return under_names(figure, key, layers)


def _cursor_text(scene: MwisScene) -> str:
    run = cursor.run_at_cursor(scene)
    return f"{findings.place_text(scene, run.point)}: weight {findings.weight_text(run.chosen.weight)}"


def region_at_cursor(scene: MwisScene) -> int | None:
    """The region with the cursor's set. On a boundary there may be none."""
    index = scene.memo("index", lambda: {chosen: at for at, chosen in enumerate(scene.result.sets)})
    return index.get(cursor.run_at_cursor(scene).chosen)


def graph(scene: MwisScene) -> Figure:
    return Figure([_picture(scene).plot("graph")], caption=findings.graph_text(scene))


def graph_overlay(scene: MwisScene, figure: Figure) -> Figure:
    result, picture, run = scene.result, _picture(scene), cursor.run_at_cursor(scene)
    vertices, step = result.graph.vertex_count, scene.step(len(run.order) + 1)
    layers = {}
    if step < len(run.order):
        layers = picture.step_layers(run, step)
        figure = replace(figure, caption=findings.step_text(scene, run, step))
    else:
        if swaps := cursor.swaps_at(scene, cursor.on_track(scene)):
            layers = picture.rings([each.vertex for swap in swaps for each in (swap.first, swap.second)])
        usual = marked(vertices, result.rules["GWMIN"].vertices)
        layers |= picture.set_layers(marked(vertices, run.order), ~usual, "in it, not in GWMIN's")
    if picture.weights:
        layers |= picture.names(np.arange(vertices), result.graph.labels)
    figure = figure.over("graph", layers)
    if scene.chart == "graph":
        return replace(figure, headline=run_headline(scene))
    return figure.replacing(replace(figure.plot("graph"), title=_cursor_text(scene)))


def run_headline(scene: MwisScene) -> str:
    run = cursor.run_at_cursor(scene)
    return (
        f"At {findings.place_text(scene, run.point)} the greedy {findings.noun(scene)} has "
        f"{count(len(run.order), 'vertex', 'vertices')} and {findings.verdict(scene.result, run.chosen)}."
    )


def sliced(scene: MwisScene) -> Figure:
    return Figure([_map(scene, "brighter is heavier"), Plot("pieces", {}, column=1)], widths=(1, 1.15))


def slice_overlay(scene: MwisScene, figure: Figure) -> Figure:
    on, t = cursor.track(scene), cursor.on_track(scene)
    assert t is not None
    start, end = (on.line.point(each) for each in on.ends)

    def plot() -> Plot:
        drawn = _step_plot(scene, column=1)
        return replace(drawn, x=replace(drawn.x, label=f"{on.name} along the slice"))

    figure = figure.replacing(scene.memo(("slice plot", start, end), plot))
    figure = under_names(figure, "pieces", on.steps.cursor(t))
    figure = under_names(figure, "plane", slice_layers(start, end) | point_layers(on.line.point(t)))
    best = on.steps.partition.pieces[on.best].outcome
    ends = " to ".join(f"({number(alpha)}, {number(beta)})" for alpha, beta in (start, end))
    return replace(
        figure,
        headline=f"The slice from (α, β) = {ends} has {size_text(on.steps.partition)}; "
        f"the heaviest {findings.noun(scene)} {findings.verdict(scene.result, best)}.",
        caption=f"{findings.graph_text(scene)} The slice is exact, also along a boundary.",
    )


def steps(scene: MwisScene) -> int:
    return len(cursor.run_at_cursor(scene).order) + 1 if has_graph(scene) else 0


def _set_lines(result: Explored, chosen: IndependentSet) -> list[str]:
    lines = [
        f"{count(len(chosen.vertices), 'vertex', 'vertices')}, weight {findings.weight_text(chosen.weight)}"
    ]
    if result.family.measure != "weight":
        lines.append(f"{result.family.utility_name} {number(result.value(chosen))}")
    return lines


def hover(scene: MwisScene, pointer: Pointer) -> str | None:
    result, point = scene.result, (pointer.x, pointer.y)[: len(scene.result.partition.axes)]
    if pointer.plot == "graph":
        return _vertex_text(scene, _picture(scene).vertex_at(pointer))
    if pointer.plot == "plane":
        place = cursor.pointed_place(scene, pointer)
        rule = next((name for name, at in CLASSICAL_RULES.items() if at == place), None)
        region, partition = result.regions.region_at(point), result.partition
        if rule:
            return "\n".join(
                [f"{rule}: {findings.place_text(scene, place)}", *_set_lines(result, result.rules[rule])]
            )
        if region is None:
            return None
        chosen, where = result.sets[region], findings.place_text(scene, place)
    else:
        on, t = cursor.track(scene), cursor.pointed_position(scene, pointer)
        index, partition, point = on.steps.piece_at(t), on.steps.partition, (t,)
        if index is None:
            return None
        piece = partition.pieces[index]
        chosen, where = piece.outcome, range_text(on.name, piece.low, piece.high)
    lines = [where if partition.exact else f"{where} (sampled)", *_set_lines(result, chosen)]
    if partition is result.partition and (boundaries := _boundaries(scene)):
        lines.append(boundaries.hover(point, result.value(chosen)))
    return "\n".join(filter(None, lines))


def _vertex_text(scene: MwisScene, vertex: int | None) -> str | None:
    if vertex is None:
        return None
    result, run = scene.result, cursor.run_at_cursor(scene)
    step, deleted_at = scene.step(len(run.order) + 1), int(run.deleted_at[vertex])
    pick, standing = int(run.order[deleted_at]), run.standing(vertex, min(step, deleted_at))
    fate = f"pick {deleted_at + 1:,}" + (
        "" if pick == vertex else f", vertex {result.name(pick)}, deletes it"
    )
    return (
        f"vertex {result.name(vertex)}, weight {findings.weight_text(standing.weight)}\n"
        f"degree {np.diff(result.graph.starts[vertex : vertex + 2])[0]:,} at first\n"
        f"degree {standing.degree:,} and score {findings.score_text(run, standing)} "
        f"{'now' if step <= deleted_at else 'at the last'}\n{fate}"
    )


def click(scene: MwisScene, pointer: Pointer) -> Edit | None:
    if pointer.plot == "pieces":
        return cursor.move_along(scene, cursor.pointed_position(scene, pointer))
    if pointer.plot == "plane":
        return None if scene.chart == "slice" else cursor.move_to(scene, cursor.pointed_place(scene, pointer))
    vertex = _picture(scene).vertex_at(pointer)
    return (
        None if vertex is None else scene.set_view(step=int(cursor.run_at_cursor(scene).deleted_at[vertex]))
    )


def grab(scene: MwisScene, pointer: Pointer) -> Drag | None:
    """A drag moves the cursor or draws the slice. With Shift it pans."""
    if pointer.shift or pointer.plot == "graph":
        return None
    if pointer.plot == "pieces":
        return lambda moved: cursor.move_along(scene, cursor.pointed_position(scene, moved))
    if scene.chart != "slice":
        return lambda moved: cursor.move_to(scene, cursor.pointed_place(scene, moved))
    start = cursor.pointed_place(scene, pointer)

    def draw(moved: Pointer) -> Edit:
        end = cursor.pointed_place(scene, moved)
        return scene.set_view() if end == start else scene.set_view(slice=(*start, *end), along=None)

    return draw

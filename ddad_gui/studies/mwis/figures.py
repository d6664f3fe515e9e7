"""The graph with the set at the cursor, alone or beside the parameter space."""

from dataclasses import replace

import numpy as np

from ddad_gui.figure.model import Figure, Plot, Pointer
from ddad_gui.studies.explorer.charts import SidePlot
from ddad_gui.studies.mwis import drawing, wording
from ddad_gui.studies.mwis.picture import Picture, marked
from ddad_gui.studies.mwis.space import MwisScene, run_at_cursor, swaps_at_cursor, weight_text
from ddad_gui.studies.study import Chart, Drag
from ddad_gui.workspace.state import Edit
from engine.words import percent


def has_graph(scene: MwisScene) -> bool:
    wanted = scene.chart == "graph" or drawing.is_drawing(scene) or not scene.view.hide_graph
    return scene.result.drawable and wanted


def picture_of(scene: MwisScene) -> Picture:
    picture = _laid_out(scene)
    return (
        scene.memo(drawing.on_board, lambda: drawing.on_board(picture))
        if drawing.is_drawing(scene)
        else picture
    )


def _laid_out(scene: MwisScene) -> Picture:
    alone = scene.chart == "graph"
    room = 1.35 if alone else 1
    return scene.memo(
        (Picture, alone), lambda: Picture.of(scene.result.instance, scene.work, room, not alone)
    )


def _plot(scene: MwisScene) -> Plot | None:
    if drawing.is_drawing(scene):
        return drawing.board(picture_of(scene), "graph")
    return picture_of(scene).plot("graph") if has_graph(scene) else None


def _alone(scene: MwisScene) -> Figure:
    if plot := _plot(scene):
        return Figure([plot], caption=scene.result.caption(scene))
    return Figure([], wording.run_headline(scene), caption="The graph is too large to draw.")


def _overlay(scene: MwisScene, figure: Figure) -> Figure:
    space, run = scene.result, run_at_cursor(scene)
    title = f"{wording.place_text(scene, run.point)}: weight {weight_text(run.chosen.weight)}"
    if not has_graph(scene):
        dots = [(plot.key, dot) for plot in figure.plots if (dot := plot.layers.get("cursor point"))]
        return figure.over(dots[0][0], {"cursor point": replace(dots[0][1], label=title)}) if dots else figure
    picture = picture_of(scene)
    vertices, step, scores = space.instance.vertex_count, pick_on_show(scene), None
    if step is not None:
        layers, title = picture.step_layers(run, step), wording.place_text(scene, run.point)
        figure = replace(figure, headline=wording.step_text(scene, run, step))
        scores = wording.scores(scene, run, step) if picture.weights else None
    elif scene.view.stability and space.axes and space.partition.finished:
        label = f"share of the {'plane' if space.is_plane else 'range'} on which it is chosen"
        layers = picture.stability_layers(space.stability, marked(vertices, run.order), label)
    else:
        tied = [each.vertex for swap in swaps_at_cursor(scene) for each in (swap.first, swap.second)]
        usual = marked(vertices, space.at_defaults["GWMIN"].vertices)
        layers = picture.rings(tied) if tied else {}
        layers |= drawing.halo(scene, picture) if drawing.is_drawing(scene) else {}
        layers |= picture.set_layers(marked(vertices, run.order), ~usual, "gained over α = 1")
    if picture.weights:
        layers |= picture.names(np.arange(vertices), scores or space.instance.labels)
    figure = figure.over("graph", layers)
    if scene.chart == "graph" and step is None:
        return replace(figure, headline=wording.run_headline(scene))
    return figure.replacing(replace(figure.plot("graph"), title=title))


def _steps(scene: MwisScene) -> int:
    return len(run_at_cursor(scene).order) + 1 if has_graph(scene) and not drawing.is_drawing(scene) else 0


def pick_on_show(scene: MwisScene) -> int | None:
    """None once the set is complete."""
    steps = _steps(scene)
    return step if (step := scene.step(steps)) < steps - 1 else None


def _hover(scene: MwisScene, pointer: Pointer) -> str | None:
    vertex = picture_of(scene).vertex_at(pointer)
    if vertex is None or drawing.is_drawing(scene):
        return None
    space, run = scene.result, run_at_cursor(scene)
    step, deleted_at = scene.step(len(run.order) + 1), int(run.deleted_at[vertex])
    pick, standing = int(run.order[deleted_at]), run.standing(vertex, min(step, deleted_at))
    fate = "" if pick == vertex else f", vertex {space.name(pick)}, deletes it"
    share = f"\nchosen on {percent(space.stability[vertex])} of the parameters" if space.axes else ""
    return (
        f"vertex {space.name(vertex)}, weight {weight_text(standing.weight)}\n"
        f"degree {np.diff(space.instance.starts[vertex : vertex + 2])[0]:,} at first\n"
        f"degree {standing.degree:,} and score {wording.score_text(run, standing)} "
        f"{'now' if step <= deleted_at else 'at the last'}\npick {deleted_at + 1:,}{fate}{share}"
    )


def _click(scene: MwisScene, pointer: Pointer) -> Edit | None:
    if drawing.is_drawing(scene):
        return drawing.click(scene, picture_of(scene), pointer)
    vertex = picture_of(scene).vertex_at(pointer)
    return None if vertex is None else scene.set_view(step=int(run_at_cursor(scene).deleted_at[vertex]))


def _grab(scene: MwisScene, pointer: Pointer) -> Drag | None:
    return drawing.grab(picture_of(scene), pointer) if drawing.is_drawing(scene) else None


def _delete(scene: MwisScene) -> Edit | None:
    return drawing.deletion(scene, picture_of(scene)) if drawing.is_drawing(scene) else None


BESIDE = SidePlot(_plot, _overlay, _hover, _click, _steps, _grab, _delete)
GRAPH = Chart(
    "graph",
    "Graph",
    _alone,
    overlay=_overlay,
    hover=_hover,
    click=_click,
    steps=_steps,
    hint="Step through the picks, or click a vertex to go to its turn.",
    when=lambda space: space.drawable or not space.axes,
)

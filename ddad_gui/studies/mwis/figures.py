"""The graph with the set at the cursor: beside the pieces or the plane, or alone and pick by pick."""

from dataclasses import replace

import numpy as np

from ddad_gui.figure.marks import Mark
from ddad_gui.figure.model import Figure, Plot, Pointer
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.charts import SidePlot
from ddad_gui.studies.explorer.wording import change_text
from ddad_gui.studies.mwis import editing, wording
from ddad_gui.studies.mwis.exploration import MwisScene, run_at_cursor, swaps_at_cursor, weight_text
from ddad_gui.studies.mwis.graph_plot import GraphPlot, vertex_mask
from ddad_gui.studies.study import Chart, Drag
from ddad_gui.workspace.state import Edit
from engine.words import percent

_KEY = "graph"


def graph_plot(scene: MwisScene) -> GraphPlot:
    """Return the laid-out graph: wide if it is alone, and on the drawing area while it is edited."""
    alone, graph = scene.chart == "graph", scene.result.instance
    drawn = scene.memo((GraphPlot, alone), lambda: GraphPlot.of(graph, scene.work, alone))
    return scene.memo(editing.fitted, lambda: editing.fitted(drawn)) if editing.is_editing(scene) else drawn


def _plot(scene: MwisScene) -> Plot | None:
    if editing.is_editing(scene):
        return editing.drawing_area(graph_plot(scene), _KEY)
    return graph_plot(scene).plot(_KEY) if scene.result.drawable else None


def _set_layers(scene: MwisScene) -> tuple[dict[str, Mark], str]:
    """Return the vertices coloured by the set at the cursor, and the weight to write above them.

    On a boundary they show how the sets on its two sides differ.
    """
    result, run, drawn = scene.result, run_at_cursor(scene), graph_plot(scene)
    count, weight = result.instance.vertex_count, weight_text(run.chosen.weight)
    chosen, crossing = vertex_mask(count, run.order), cursor.crossing(scene)
    if scene.view.stability and result.axes and result.partition.finished:
        label = f"share of the {'plane' if result.is_plane else 'range'} on which it is chosen"
        return drawn.stability_layers(result.stability, chosen, label), weight
    tied = [each.vertex for swap in swaps_at_cursor(scene) for each in (swap.first, swap.second)]
    layers = drawn.rings(sorted(set(tied))) | editing.selection_layers(scene, drawn)
    if crossing is None or run.chosen not in (crossing.before, crossing.after):
        return layers | drawn.set_layers(chosen, chosen), weight
    before, after = (vertex_mask(count, each.vertices) for each in (crossing.before, crossing.after))
    return layers | drawn.set_layers(before, after), change_text(
        crossing.before.weight, crossing.after.weight
    )


def _overlay(scene: MwisScene, figure: Figure) -> Figure:
    """Add the vertices, as they are at the timeline's step or at the end of the run."""
    if not scene.result.drawable:
        return figure
    graph, run, drawn, step = (
        scene.result.instance,
        run_at_cursor(scene),
        graph_plot(scene),
        shown_pick(scene),
    )
    title, names = wording.place_text(scene, run.point), graph.labels
    if step is not None:
        layers, figure = (
            drawn.step_layers(run, step),
            replace(figure, headline=wording.step_text(scene, run, step)),
        )
        names = tuple(wording.score_labels(scene, run, step)) if drawn.weights else None
    else:
        layers, weight = _set_layers(scene)
        title = f"{title}: weight {weight}"
        if scene.chart == "graph":
            figure, title = replace(figure, headline=wording.run_headline(scene)), ""
    figure = figure.over(_KEY, layers | drawn.names(names))
    return figure.replacing(replace(figure.plot(_KEY), title=title))


def _alone(scene: MwisScene) -> Figure:
    if plot := _plot(scene):
        return Figure([plot], caption=scene.result.caption)
    return Figure([], wording.run_headline(scene), caption="The graph is too large to draw.")


def _steps(scene: MwisScene) -> int:
    """Return the length of the timeline: a step for each pick, and one for the finished set."""
    return len(run_at_cursor(scene).order) + 1 if scene.result.drawable and scene.chart == "graph" else 0


def shown_pick(scene: MwisScene) -> int | None:
    """Return the index of the pick that the timeline is on, or None once the set is complete."""
    steps = _steps(scene)
    return step if (step := scene.step(steps)) < steps - 1 else None


def _hover(scene: MwisScene, pointer: Pointer) -> str | None:
    """Describe a vertex as it is at the step on show, or as it was when it left the graph."""
    vertex = graph_plot(scene).vertex_at(pointer)
    if vertex is None or editing.is_editing(scene):
        return None
    result, run, step = scene.result, run_at_cursor(scene), shown_pick(scene)
    deleted_at = int(run.deleted_at[vertex])
    pick, present = int(run.order[deleted_at]), step is not None and step <= deleted_at
    terms = run.terms(vertex, step if step is not None and present else deleted_at)
    score = wording.score_text(run, terms)
    fate = "picked" if pick == vertex else f"deleted by vertex {result.name(pick)}"
    lines = [
        f"vertex {result.name(vertex)}: weight {weight_text(terms.weight)}, "
        f"degree {np.diff(result.instance.starts[vertex : vertex + 2])[0]:,}",
        f"{fate} at step {deleted_at + 1:,}",
        f"{'now' if present else 'then'}: degree {terms.degree:,}, score {score}",
    ]
    if result.axes:
        lines.append(f"chosen on {percent(result.stability[vertex])} of the parameters")
    return "\n".join(lines)


def _click(scene: MwisScene, pointer: Pointer) -> Edit | None:
    """Edit the graph, or else go to the step at which a vertex is picked or deleted."""
    if editing.is_editing(scene):
        return editing.click(scene, graph_plot(scene), pointer)
    if scene.chart != "graph" or (vertex := graph_plot(scene).vertex_at(pointer)) is None:
        return None
    return scene.set_view(step=int(run_at_cursor(scene).deleted_at[vertex]))


def _grab(scene: MwisScene, pointer: Pointer) -> Drag | None:
    return editing.grab(graph_plot(scene), pointer) if editing.is_editing(scene) else None


def _delete(scene: MwisScene) -> Edit | None:
    return editing.delete_selected(scene, graph_plot(scene)) if editing.is_editing(scene) else None


GRAPH_BESIDE = SidePlot(_plot, _overlay, _hover, _click, _grab, _delete)
GRAPH = Chart(
    "graph",
    "Pick by pick",
    _alone,
    overlay=_overlay,
    hover=_hover,
    click=_click,
    steps=_steps,
    hint="Step through the picks, or click a vertex to go to its turn.",
    when=lambda result: result.drawable or not result.axes,
)

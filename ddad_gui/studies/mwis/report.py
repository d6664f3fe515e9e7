"""One graph's inspector, summary, JSON and saved set."""

import math
from itertools import accumulate
from typing import Any

from ddad_gui.figure.data import csv_text
from ddad_gui.figure.model import Cell, Table
from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Facts, Formula, Heading, Note, aligned
from ddad_gui.studies.explorer import cursor, inspector
from ddad_gui.studies.explorer.cursor import Crossing
from ddad_gui.studies.explorer.tables import piece_lines
from ddad_gui.studies.explorer.wording import point_text
from ddad_gui.studies.mwis import editing, figures, wording
from ddad_gui.studies.mwis.exploration import MwisScene, run_at_cursor, swaps_at_cursor, weight_text
from ddad_gui.studies.mwis.settings import SAVE
from engine.bounds.growth import sauer
from engine.instances import Graph
from engine.mwis import IndependentSet
from engine.mwis.explain import GreedyRun
from engine.mwis.rule import has_beta
from engine.partition.pieces import Partition
from engine.words import count, count_at_most, number

_LEADERS = 6
_NAMES_LISTED = 8
_RULES = {"GWMIN": "Usual rule, α = 1", "GWMIN2": "β = 1 rule", "heaviest-first": "Heaviest first, α = 0"}


def inspect(scene: MwisScene) -> list[Block]:
    result, controls = scene.result, inspector.axis_controls(scene)
    if (step := figures.shown_pick(scene)) is not None:
        return [*controls, *_leader_blocks(scene, run_at_cursor(scene), step)]
    blocks = [*controls, *inspector.breakpoint_buttons(scene)]
    if editing.is_editing(scene):
        blocks += editing.blocks(scene, figures.graph_plot(scene))
    if crossing := cursor.crossing(scene):
        return [*blocks, *_boundary_blocks(scene, crossing), SAVE]
    blocks += [*inspector.cursor_facts(scene), Heading("For comparison"), Facts(_comparisons(scene))]
    if result.axes and scene.chart != "graph":
        boundaries = result.family.boundary_count([result.instance], result.slice)
        parts = "Regions" if result.is_plane else "Pieces"
        counts = ("Boundaries k", boundaries), (parts, sauer(len(result.axes), boundaries))
        blocks += [Heading("At most, in theory"), Facts([(name, count_at_most(n)) for name, n in counts])]
        if not has_beta(result.slice):
            blocks.append(Note(_boundary_count_sentence(result.instance), Role.MUTED))
    return [*blocks, SAVE]


def _boundary_count_sentence(graph: Graph) -> str:
    """Say what the number of boundaries in α is the product of."""
    size, degree = graph.vertex_count, int(graph.degrees.max(initial=0))
    vertex_pairs, degree_pairs = count(math.comb(size, 2), "pair"), count(math.comb(degree + 1, 2), "pair")
    return (
        f"k is {vertex_pairs} of the {size:,} vertices, times {degree_pairs} of degrees from 0 to {degree}. "
        "Only pairs in which the heavier vertex has the higher degree can tie."
    )


def _leader_blocks(scene: MwisScene, run: GreedyRun, step: int) -> list[Block]:
    """Return the score's formula and a table of the highest scores at a step."""
    with_beta = bool(run.point[1])
    rows = [["vertex", "w", "d", "W", "score"]] + [
        [
            scene.result.name(each.vertex)[:7],
            number(each.weight),
            number(each.degree),
            number(each.neighbourhood_weight),
            wording.score_text(run, each).replace(" ", ""),
        ]
        for each in run.leaders(step, _LEADERS)
    ]
    rows = rows if with_beta else [[*row[:3], row[4]] for row in rows]
    formula = r"$w\,/\,((d+1)^{\alpha}\,W^{\beta})$" if with_beta else r"$w\,/\,(d+1)^{\alpha}$"
    return [
        Heading(f"Top scores at pick {step + 1:,}"),
        Formula(f"score = {formula}"),
        aligned(rows),
    ]


def _boundary_blocks(scene: MwisScene, crossing: Crossing) -> list[Block]:
    """Return which two scores tie at the cursor, and how the set changes across it."""
    blocks: list[Block] = [inspector.boundary_heading(scene)]
    for swap in (swaps := swaps_at_cursor(scene)):
        blocks.append(Note(wording.swap_text(scene, swap)))
        if len(swaps) == 1 and not scene.result.is_plane:
            weights = f"{swap.first.weight:.7g}/{swap.second.weight:.7g}"
            sizes = f"{swap.first.degree + 1}/{swap.second.degree + 1}"
            blocks.append(Formula(rf"$\alpha = \ln$({weights}) / $\ln$({sizes}) = {crossing.t:.6g}"))
    facts = inspector.change_facts(scene, crossing)
    before, after = ({*each.vertices.tolist()} for each in (crossing.before, crossing.after))
    for title, vertices in ("Removed", before - after), ("Added", after - before):
        names = ", ".join(map(scene.result.name, sorted(vertices)[:_NAMES_LISTED]))
        more = f" and {len(vertices) - _NAMES_LISTED:,} more" if len(vertices) > _NAMES_LISTED else ""
        facts += [(title, names + more)] if names else []
    if (chosen := cursor.outcome(scene)) not in (crossing.before, crossing.after):
        facts.append(("Weight at the tie", weight_text(chosen.weight)))
    return [*blocks, Facts(facts)]


def _comparisons(scene: MwisScene) -> list[tuple[str, str]]:
    """Return the weights of the classical rules and of the optimum, with their names."""
    result, optimum = scene.result, scene.result.optimum
    facts = [
        (_RULES[name], weight_text(chosen.weight))
        for name, chosen in result.at_defaults.items()
        if result.is_plane or name != "GWMIN2"
    ]
    if optimum and optimum.proven:
        facts.append(("Optimum", weight_text(optimum.found.weight)))
    elif optimum:
        known = optimum.found, *result.partition.outcomes, *result.at_defaults.values()
        least = max(each.weight for each in known)
        facts.append(("Optimum, unproven", f"{weight_text(least)} to {number(optimum.bound, 5)}"))
    return facts


def summary(scene: MwisScene) -> str:
    result = scene.result
    compared = f"Other weights: {'; '.join(map(' '.join, _comparisons(scene)))}."
    if scene.settings.at:
        return "\n".join([wording.run_headline(scene), result.caption, compared])
    best = f"The heaviest is found at {point_text(result.axes, result.best_coordinates)}."
    return "\n".join([result.headline, result.caption, compared, best, *piece_lines(scene)])


def picks_csv(scene: MwisScene) -> str:
    """Return the set at the cursor in order of picking, with each vertex's terms at the time of its pick."""
    result, run, picks = scene.result, run_at_cursor(scene), []
    for step in range(len(run.order)):
        scene.work.check()
        picks.append(run.pick(step))

    def plain(weight: float) -> float:
        return int(weight) if weight.is_integer() and weight < 2**53 else weight

    columns = ["Pick", "Vertex", "Weight", "Degree", "W", "Score", "Weight so far"]
    with_stability = bool(scene.view.stability and result.axes)
    rows: list[list[Cell]] = []
    for pick, total in zip(picks, accumulate(each.weight for each in picks), strict=True):
        score = math.exp(min(pick.log_score(*run.point), 709))
        terms = plain(pick.weight), pick.degree, plain(pick.neighbourhood_weight), score
        rows.append([len(rows) + 1, result.name(pick.vertex), *terms, plain(total)])
        rows[-1] += [round(float(result.stability[pick.vertex]), 12)] if with_stability else []
    return csv_text(Table(columns + ["Stability"] * with_stability, rows))


def _set_json(chosen: IndependentSet) -> dict[str, Any]:
    return {"vertices": chosen.vertices, "weight": chosen.weight}


def _pieces_json(partition: Partition[IndependentSet]) -> list[dict[str, Any]]:
    key = {"α": "alpha", "β": "beta"}[partition.axes[0].name]
    return [
        {key: [each.low, each.high], "closed": each.closed, **_set_json(each.outcome)}
        for each in partition.pieces
    ]


def json(scene: MwisScene) -> dict[str, Any]:
    result, graph, partition = scene.result, scene.result.instance, scene.result.partition
    answer: dict[str, Any] = {"vertex_count": graph.vertex_count, "edge_count": graph.edge_count}
    if scene.settings.at:
        run = run_at_cursor(scene)
        answer |= {**_set_json(run.chosen), "order": run.order}
    elif result.is_plane:
        regions = [{"polygons": each.cells, **_set_json(each.outcome)} for each in partition.regions]
        answer |= {"exact": partition.exact, "regions": regions}
        if scene.view.slice:
            view = cursor.line_view(scene)
            answer["slice"] = {"ends": view.ends, "pieces": _pieces_json(view.plot.partition)}
    else:
        answer |= {"exact": partition.exact, "pieces": _pieces_json(partition)}
    if scene.view.stability and result.axes:
        answer["stability"] = result.stability
    answer["rules"] = {name: chosen.weight for name, chosen in result.at_defaults.items()}
    if optimum := result.optimum:
        answer["optimum"] = {**_set_json(optimum.found), "bound": optimum.bound, "proven": optimum.proven}
    return answer | ({"labels": graph.labels} if graph.labels else {})

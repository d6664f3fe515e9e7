"""The inspector, the summary and the JSON."""

from typing import Any

from ddad_gui.studies.blocks import Block, Button, Facts, Formula, Heading, Note, aligned
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.report import breakpoint_buttons, cursor_blocks, piece_lines
from ddad_gui.studies.explorer.wording import point_text, size_text
from ddad_gui.studies.mwis import drawing, figures, wording
from ddad_gui.studies.mwis.breakpoint import BREAKPOINT, nearest_breakpoint
from ddad_gui.studies.mwis.settings import MWIS, SAVE
from ddad_gui.studies.mwis.space import MwisScene, run_at_cursor, swaps_at, swaps_at_cursor, weight_text
from ddad_gui.workspace.state import Workspace
from engine.arrays import Ints
from engine.bounds.growth import sauer
from engine.mwis import IndependentSet
from engine.mwis.explain import GreedyRun, Swap
from engine.partition.pieces import Partition
from engine.words import count_at_most, number

_LEADERS = 5
_NAMES = 8
_RULES = {"GWMIN": "Usual rule, α = 1", "GWMIN2": "β = 1 rule", "heaviest-first": "Heaviest first"}


def inspect(scene: MwisScene) -> list[Block]:
    if drawing.is_drawing(scene):
        return drawing.blocks(scene, figures.picture_of(scene))
    if scene.chart == "breakpoint":
        t = nearest_breakpoint(scene)
        blocks = (
            [] if t is None else [*breakpoint_buttons(scene, t), *_swap_blocks(scene, swaps_at(scene, t))]
        )
    elif scene.chart in ("pieces", "plane", "graph") and (step := figures.pick_on_show(scene)) is not None:
        return _leader_blocks(scene, run_at_cursor(scene), step)
    else:
        blocks = [*cursor_blocks(scene), *_swap_blocks(scene, swaps := swaps_at_cursor(scene))]
        if swaps and BREAKPOINT.when(scene.result):
            blocks.append(Button("Show both sides", "Draw the sets just below and above it.", _both_sides))
    return [*blocks, *_comparison_blocks(scene), SAVE]


def _both_sides(workspace: Workspace) -> Workspace:
    return workspace.showing(MWIS, BREAKPOINT.name)


def _leader_blocks(scene: MwisScene, run: GreedyRun, step: int) -> list[Block]:
    with_around = bool(run.point[1])
    rows = [["vertex", "w", "d", "W", "score"]] + [
        [
            scene.result.name(each.vertex)[:7],
            number(each.weight),
            number(each.degree),
            number(each.around),
            wording.score_text(run, each).replace(" ", ""),
        ]
        for each in run.leaders(step, _LEADERS)
    ]
    rows = rows if with_around else [[*row[:3], row[4]] for row in rows]
    formula = r"$w\,/\,((d+1)^{\alpha}\,W^{\beta})$" if with_around else r"$w\,/\,(d+1)^{\alpha}$"
    return [
        Heading(f"Top scores at pick {step + 1:,}"),
        Formula(f"score = {formula}"),
        aligned(rows),
    ]


def _tie_formula(scene: MwisScene, swap: Swap) -> list[Block]:
    if scene.result.is_plane:
        return []
    weights = f"{swap.first.weight:.7g}/{swap.second.weight:.7g}"
    sizes = f"{swap.first.degree + 1}/{swap.second.degree + 1}"
    return [Formula(rf"$\alpha = \ln$({weights}) / $\ln$({sizes}) = {swap.before.point[0]:.6g}")]


def _swap_blocks(scene: MwisScene, swaps: list[Swap]) -> list[Block]:
    def names(vertices: Ints) -> str:
        more = f" and {len(vertices) - _NAMES:,} more" if len(vertices) > _NAMES else ""
        return ", ".join(map(scene.result.name, vertices[:_NAMES])) + more

    blocks: list[Block] = []
    for swap in swaps:
        title = "Breakpoint" if len(swaps) == 1 else "Into the single point" if swap.sides[0] else "Out of it"
        text = wording.swap_text(scene, swap)
        blocks += [
            Heading(title),
            Note(f"{text[0].upper()}{text[1:]}. {wording.change_text(swap)}"),
            *_tie_formula(scene, swap),
            Facts([("Leave", names(swap.lost)), ("Join", names(swap.gained))]),
        ]
    return blocks


def _comparison_facts(scene: MwisScene) -> list[tuple[str, str]]:
    result, optimum = scene.result, scene.result.optimum
    facts = [
        (_RULES[name], weight_text(chosen.weight))
        for name, chosen in result.at_defaults.items()
        if result.is_plane or name != "GWMIN2"
    ]
    if optimum and optimum.proven:
        facts.append(("Optimum", weight_text(optimum.found.weight)))
    elif optimum:
        least = max(
            each.weight for each in (optimum.found, *result.partition.outcomes, *result.at_defaults.values())
        )
        facts.append(("Optimum, unproven", f"{weight_text(least)} to {number(optimum.bound, 5)}"))
    return facts


def _comparison_blocks(scene: MwisScene) -> list[Block]:
    result = scene.result
    blocks: list[Block] = [Heading("Weights to compare with"), Facts(_comparison_facts(scene))]
    if scene.settings.at:
        return blocks
    most = sauer(len(result.axes), result.family.boundary_count([result.instance], result.slice))
    sizes = [("Found", size_text(result.partition)), ("Theory allows", count_at_most(most))]
    return [*blocks, Heading("Regions" if result.is_plane else "Pieces"), Facts(sizes)]


def summary(scene: MwisScene) -> str:
    space = scene.result
    compared = f"To compare with: {'; '.join(map(' '.join, _comparison_facts(scene)))}."
    if scene.settings.at:
        return "\n".join([wording.run_headline(scene), space.caption(scene), compared])
    best = f"The heaviest is found at {point_text(space.axes, cursor.best_coordinates(scene))}."
    return "\n".join([space.headline(scene), space.caption(scene), compared, best, *piece_lines(scene)])


def _set(chosen: IndependentSet) -> dict[str, Any]:
    return {"vertices": chosen.vertices, "weight": chosen.weight}


def _pieces(partition: Partition[IndependentSet]) -> list[dict[str, Any]]:
    key = {"α": "alpha", "β": "beta"}[partition.axes[0].name]
    return [
        {key: [each.low, each.high], "closed": each.closed, **_set(each.outcome)} for each in partition.pieces
    ]


def json(scene: MwisScene) -> dict[str, Any]:
    result, graph, partition = scene.result, scene.result.instance, scene.result.partition
    answer: dict[str, Any] = {"vertex_count": graph.vertex_count, "edge_count": graph.edge_count}
    if scene.settings.at:
        run = run_at_cursor(scene)
        answer |= {**_set(run.chosen), "order": run.order}
    elif result.is_plane:
        regions = [{"polygons": each.cells, **_set(each.outcome)} for each in partition.regions]
        answer |= {"exact": partition.exact, "regions": regions}
        if scene.view.slice:
            on = cursor.line_view(scene)
            answer["slice"] = {
                "ends": on.ends,
                "pieces": _pieces(on.plot.partition),
            }
    else:
        answer |= {"exact": partition.exact, "pieces": _pieces(partition)}
    if scene.view.stability and result.axes:
        answer["stability"] = result.stability
    answer["rules"] = {name: chosen.weight for name, chosen in result.at_defaults.items()}
    if optimum := result.optimum:
        answer["optimum"] = {**_set(optimum.found), "bound": optimum.bound, "proven": optimum.proven}
    return answer | ({"labels": graph.labels} if graph.labels else {})

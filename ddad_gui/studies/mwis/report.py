"""The inspector, the summary and the JSON."""

from bisect import bisect_left, bisect_right
from typing import Any

from ddad_gui.figure.theme import Role
from ddad_gui.figure.words import count, number
from ddad_gui.studies.blocks import Block, Button, Entry, Facts, Formula, Heading, Note
from ddad_gui.studies.mwis import cursor, figures, findings
from ddad_gui.studies.mwis.breakpoint import nearest_breakpoint
from ddad_gui.studies.mwis.findings import weight_text
from ddad_gui.studies.mwis.result import MwisScene
from ddad_gui.studies.mwis.settings import SAVE
from ddad_gui.studies.partition.columns import aligned
from ddad_gui.studies.partition.wording import range_text, size_text
from engine.arrays import Ints
from engine.bounds.wording import whole
from engine.mwis import IndependentSet
from engine.mwis.explain import Run, Swap
from engine.partition.family import Partition

_LEADERS = 5
_NAMES = 8
_PIECES_LISTED = 12


def inspect(scene: MwisScene) -> list[Block]:
    run = cursor.run_at_cursor(scene)
    step = scene.step(len(run.order) + 1) if figures.has_graph(scene) else len(run.order)
    t = nearest_breakpoint(scene) if scene.chart == "breakpoint" else cursor.on_track(scene)
    if step < len(run.order) and scene.chart not in ("slice", "breakpoint"):
        first = _leader_blocks(scene, run, step)
    else:
        first = _swap_blocks(scene, t)
    own = [] if scene.chart == "breakpoint" else _cursor_blocks(scene, run)
    return [*_moves(scene, t), *first, *own, *_comparison_blocks(scene), SAVE]


def _moves(scene: MwisScene, t: float | None) -> list[Block]:
    if t is None or not (breakpoints := cursor.track(scene).breakpoints):
        return []
    before = breakpoints[bisect_left(breakpoints, t) - 1]
    after = breakpoints[bisect_right(breakpoints, t) % len(breakpoints)]
    return [
        Button("Previous breakpoint", "Move the cursor left.", cursor.move_along(scene, before)),
        Button("Next breakpoint", "Move the cursor right.", cursor.move_along(scene, after)),
    ]


def _cursor_blocks(scene: MwisScene, run: Run) -> list[Block]:
    result, (alpha, beta), t = scene.result, run.point, cursor.on_track(scene)
    blocks: list[Block] = [Heading("At the cursor")]
    facts = [("Weight", weight_text(run.chosen.weight)), ("Vertices", number(len(run.order)))]
    if t is not None:
        on = cursor.track(scene)
        if result.is_plane:
            facts.insert(0, ("βα"[on.line.axis], number(run.point[1 - on.line.axis], 6)))
        blocks.append(Entry(on.name, "Move the cursor.", t, lambda value: cursor.move_along(scene, value)))
        if (index := on.steps.piece_at(t)) is not None:
            piece = on.steps.partition.pieces[index]
            facts.append((f"Piece {index + 1:,}", range_text(on.name, piece.low, piece.high)))
    elif not scene.settings.at:
        blocks.append(
            Entry("α", "Move the cursor.", alpha, lambda value: cursor.move_to(scene, (value, beta)))
        )
        blocks.append(
            Entry("β", "Move the cursor.", beta, lambda value: cursor.move_to(scene, (alpha, value)))
        )
    blocks.append(Facts(facts))
    if result.is_plane and result.partition.exact and figures.region_at_cursor(scene) is None:
        blocks.append(Note("This point is on a boundary, and its set is that of no region.", Role.MUTED))
    if (
        not scene.settings.at
        and scene.chart != "slice"
        and run.chosen.weight < findings.heaviest(result).weight
    ):
        blocks.append(
            Button(
                "Go to the best",
                "Move the cursor to the heaviest set.",
                cursor.move_to(scene, cursor.best_place(scene)),
            )
        )
    return blocks


def _leader_blocks(scene: MwisScene, run: Run, step: int) -> list[Block]:
    with_around = bool(run.point[1])
    rows = [["vertex", "w", "d", "W", "score"]] + [
        [
            scene.result.name(each.vertex)[:7],
            number(each.weight),
            number(each.degree),
            number(each.around),
            findings.score_text(run, each).replace(" ", ""),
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


def _swap_blocks(scene: MwisScene, t: float | None) -> list[Block]:
    def names(vertices: Ints) -> str:
        more = f" and {len(vertices) - _NAMES:,} more" if len(vertices) > _NAMES else ""
        return ", ".join(map(scene.result.name, vertices[:_NAMES])) + more

    swaps, blocks = cursor.swaps_at(scene, t), list[Block]()
    for swap in swaps:
        title = "Breakpoint" if len(swaps) == 1 else "Into the single point" if swap.sides[0] else "Out of it"
        text = findings.swap_text(scene, swap)
        blocks += [
            Heading(title),
            Note(f"{text[0].upper()}{text[1:]}. {findings.change_text(swap)}"),
            *_tie_formula(scene, swap),
            Facts([("Leave", names(swap.lost)), ("Join", names(swap.gained))]),
        ]
    return blocks


def _comparison_facts(scene: MwisScene) -> list[tuple[str, str]]:
    result, optimum = scene.result, scene.result.optimum
    facts = [(name, weight_text(chosen.weight)) for name, chosen in result.rules.items()]
    if optimum and optimum.proven:
        facts.append(("Optimum", weight_text(optimum.found.weight)))
    elif optimum:
        least = max(each.weight for each in (optimum.found, *result.sets, *result.rules.values()))
        facts.append(("Optimum, unproven", f"{weight_text(least)} to {number(optimum.bound, 5)}"))
    return facts


def _comparison_blocks(scene: MwisScene) -> list[Block]:
    result = scene.result
    blocks: list[Block] = [Heading("Weights to compare with"), Facts(_comparison_facts(scene))]
    if scene.settings.at:
        return blocks
    sizes = [
        ("Measured", size_text(result.partition)),
        ("Bound", whole(findings.most_pieces(result))),
        ("Largest degree", number(int(result.graph.degrees.max(initial=0)))),
    ]
    return [*blocks, Heading("Regions" if result.is_plane else "Pieces"), Facts(sizes)]


def summary(scene: MwisScene) -> str:
    result = scene.result
    compared = (
        "To compare with: " + "; ".join(f"{name} {text}" for name, text in _comparison_facts(scene)) + "."
    )
    if scene.settings.at:
        return "\n".join([figures.run_headline(scene), findings.graph_text(scene), compared])
    lines = [findings.headline(scene), findings.caption(scene), compared]
    lines.append(f"The heaviest is found at {findings.place_text(scene, cursor.best_place(scene))}.")
    if result.is_plane and not scene.view.slice:
        return "\n".join(lines)
    on = cursor.track(scene)
    pieces = on.steps.partition.pieces
    listed = sorted(
        sorted(pieces, key=lambda piece: -piece.outcome.weight)[:_PIECES_LISTED], key=pieces.index
    )
    places = [range_text(on.name, piece.low, piece.high) for piece in listed]
    some = "The" if len(listed) == len(pieces) else f"The {len(listed)} heaviest of the"
    lines += ["", f"{some} {count(len(pieces), 'piece')}{' of the slice' if result.is_plane else ''}:"]
    for place, piece in zip(places, listed, strict=True):
        lines.append(f"  {place.ljust(max(map(len, places)))}  weight {weight_text(piece.outcome.weight)}")
    return "\n".join(lines)


def _set(chosen: IndependentSet) -> dict[str, Any]:
    return {"vertices": chosen.vertices, "weight": chosen.weight}


def _pieces(partition: Partition[IndependentSet]) -> list[dict[str, Any]]:
    key = {"α": "alpha", "β": "beta"}[partition.axes[0].name]
    return [
        {key: [each.low, each.high], "closed": each.closed, **_set(each.outcome)} for each in partition.pieces
    ]


def json(scene: MwisScene) -> dict[str, Any]:
    result, graph, partition = scene.result, scene.result.graph, scene.result.partition
    answer: dict[str, Any] = {"vertex_count": graph.vertex_count, "edge_count": graph.edge_count}
    if scene.settings.at:
        run = cursor.run_at_cursor(scene)
        answer |= {**_set(run.chosen), "order": run.order}
    elif result.is_plane:
        regions = [{"polygons": each.cells, **_set(each.outcome)} for each in partition.regions]
        answer |= {"exact": partition.exact, "regions": regions}
        if scene.view.slice:
            on = cursor.track(scene)
            answer["slice"] = {
                "ends": list(map(on.line.point, on.ends)),
                "pieces": _pieces(on.steps.partition),
            }
    else:
        answer |= {"exact": partition.exact, "pieces": _pieces(partition)}
    answer["rules"] = {name: chosen.weight for name, chosen in result.rules.items()}
    if optimum := result.optimum:
        answer["optimum"] = {**_set(optimum.found), "bound": optimum.bound, "proven": optimum.proven}
    return answer | ({"labels": graph.labels} if graph.labels else {})

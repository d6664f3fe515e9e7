"""What a graph's parameter space shows, in words."""

import math

import numpy as np

from ddad_gui.figure.words import count, number
from ddad_gui.studies.mwis.result import Explored, MwisScene
from ddad_gui.studies.partition.wording import size_text
from engine.bounds.growth import sauer
from engine.bounds.wording import whole
from engine.mwis import IndependentSet
from engine.mwis.explain import Run, Standing, Swap

SIDES = {-1: "just below", 0: "at the tie", 1: "just above"}


def weight_text(weight: float) -> str:
    return number(weight, 7)


def percent(share: float) -> str:
    """Never 0% or 100% unless it is."""
    if 0.9995 <= share < 1:
        return f"{math.floor(share * 1e4) / 100:g}%"
    return f"{100 * share:.1f}%" if 0.1 <= share < 1 else f"{number(100 * share, 2 if share < 1 else 3)}%"


def place_text(scene: MwisScene, point: tuple[float, float]) -> str:
    alpha = f"α = {number(point[0], 6)}"
    return f"{alpha}, β = {number(point[1], 6)}" if scene.result.is_plane or point[1] else alpha


def against_gwmin(result: Explored, chosen: IndependentSet) -> str:
    usual = result.rules["GWMIN"].weight
    if chosen.weight == usual:
        return "the same as GWMIN's"
    share = percent(abs(chosen.weight - usual) / usual)
    return f"{share} {'more' if chosen.weight > usual else 'less'} than GWMIN's"


def against_optimum(result: Explored, chosen: IndependentSet) -> str:
    optimum = result.optimum
    if optimum is None or not optimum.bound:
        return ""
    share = min(chosen.weight / optimum.bound, 1)
    if optimum.proven or share == 1:
        return f"{percent(share)} of the optimum"
    return f"at least {math.floor(share * 1000) / 10:.1f}% of the optimum"


def verdict(result: Explored, chosen: IndependentSet) -> str:
    comparisons = " and ".join(filter(None, [against_gwmin(result, chosen), against_optimum(result, chosen)]))
    return f"weighs {weight_text(chosen.weight)}, {comparisons}"


def heaviest(result: Explored) -> IndependentSet:
    return max(result.sets, key=lambda chosen: chosen.weight)


def noun(scene: MwisScene) -> str:
    return "clique" if scene.settings.complement else "set"


def headline(scene: MwisScene) -> str:
    result = scene.result
    space = "the (α, β) plane" if result.is_plane else "α"
    only = "" if result.partition.exact and result.partition.finished else " seen"
    best = f"the heaviest {noun(scene)}{only}" if len(result.sets) > 1 else f"its {noun(scene)}"
    if result.is_plane and len(result.sets) > 1:
        best = f"the best region{only}"
    size = size_text(result.partition)
    return f"The greedy rule has {size} in {space}; {best} {verdict(result, heaviest(result))}."


def most_pieces(result: Explored) -> int:
    """The cells that the worst-case number of boundaries can make."""
    return sauer(len(result.family.axes), result.family.boundary_count([result.graph]))


def graph_text(scene: MwisScene) -> str:
    graph, name = scene.result.graph, scene.request.instances[0].name
    return (
        f"{'The complement of ' if scene.settings.complement else ''}{name}: "
        f"{count(graph.vertex_count, 'vertex', 'vertices')}, {count(graph.edge_count, 'edge')}."
    )


def caption(scene: MwisScene) -> str:
    most, part = most_pieces(scene.result), "region" if scene.result.is_plane else "piece"
    return f"{graph_text(scene)} The theory allows up to {whole(most)} {part}{'s' if most > 1 else ''}."


def score_text(run: Run, standing: Standing) -> str:
    log_score = standing.log_score(*run.point)
    if log_score == -math.inf or abs(log_score) < 700:
        return number(float(f"{math.exp(log_score):.12g}"))
    return f"e^{number(log_score)}"


def standing_text(scene: MwisScene, standing: Standing, around: bool) -> str:
    terms = f"weight {weight_text(standing.weight)}, degree {standing.degree}"
    more = f", W {weight_text(standing.around)}" if around else ""
    return f"{scene.result.name(standing.vertex)} ({terms}{more})"


def step_text(scene: MwisScene, run: Run, step: int) -> str:
    pick, left = run.pick(step), int(np.count_nonzero(run.deleted_at >= step))
    so_far = math.fsum(run.graph.weights[run.order[: step + 1]].tolist())
    return (
        f"Pick {step + 1:,} of {len(run.order):,}: of the {number(left)} left, vertex "
        f"{standing_text(scene, pick, bool(run.point[1]))} has the top score, {score_text(run, pick)}. "
        f"With it the set weighs {weight_text(so_far)}."
    )


def swap_text(scene: MwisScene, swap: Swap) -> str:
    first, second = (standing_text(scene, each, scene.result.is_plane) for each in (swap.first, swap.second))
    ending = ", and wins on its lower index" if swap.sides[1] == 0 else ""
    return f"vertex {second} {'draws level with' if ending else 'overtakes'} vertex {first}{ending}"


def change_text(swap: Swap) -> str:
    before, after = weight_text(swap.before.chosen.weight), weight_text(swap.after.chosen.weight)
    weight = f"stays at {after}" if before == after else f"goes from {before} to {after}"
    return (
        f"The set loses {count(len(swap.lost), 'vertex', 'vertices')} and gains {number(len(swap.gained))}, "
        f"and its weight {weight}."
    )

"""A run of the greedy rule and its breakpoints, in words."""

import math

from ddad_gui.studies.mwis.exploration import MwisScene, run_at_cursor, weight_text
from engine.mwis.explain import GreedyRun, ScoreTerms, Swap
from engine.words import number


def rule_text(with_beta: bool, complement: bool) -> str:
    """Write the greedy rule in one line."""
    start = "In the complement, it" if complement else "The greedy rule"
    if with_beta:
        return f"{start} picks the top w / ((d + 1)ᵅ·Wᵝ): weight w, degree d, neighbourhood weight W."
    return f"{start} keeps picking the vertex with the top w / (d + 1)ᵅ: weight w, degree d."


def place_text(scene: MwisScene, point: tuple[float, ...]) -> str:
    """Write α, and β if it plays a part."""
    alpha = f"α = {number(point[0], 4)}"
    return f"{alpha}, β = {number(point[1], 4)}" if scene.result.is_plane or point[1] else alpha


def run_headline(scene: MwisScene) -> str:
    """Write what the rule gives at the cursor."""
    run, result = run_at_cursor(scene), scene.result
    weight = result.compared(run.chosen, is_usual=run.point == (1, 0))
    return f"At {place_text(scene, run.point)} the {result.noun} {weight}."


def score_text(run: GreedyRun, terms: ScoreTerms) -> str:
    """Write a vertex's score, also where it is beyond the range of a double."""
    log_score = terms.log_score(*run.point)
    if log_score == -math.inf or abs(log_score) < 700:
        return number(float(f"{math.exp(log_score):.12g}"))
    return f"exp({number(log_score)})"


def vertex_text(scene: MwisScene, terms: ScoreTerms, with_beta: bool) -> str:
    """Write a vertex with the terms of its score, as in "C (weight 5, degree 1)"."""
    details = f"weight {weight_text(terms.weight)}, degree {terms.degree}"
    neighbourhood = f", W {weight_text(terms.neighbourhood_weight)}" if with_beta else ""
    return f"{scene.result.name(terms.vertex)} ({details}{neighbourhood})"


def step_text(scene: MwisScene, run: GreedyRun, step: int) -> str:
    """Write one pick of a run."""
    pick = run.pick(step)
    rest = "Take it, and delete its neighbours." if pick.degree else "Take it."
    return f"Vertex {scene.result.name(pick.vertex)} has the top score, {score_text(run, pick)}. {rest}"


def score_labels(scene: MwisScene, run: GreedyRun, step: int) -> list[str]:
    """Return each vertex's name, with its score if it is still there at a step."""
    return [
        scene.result.name(vertex) + (f" scores {score_text(run, run.terms(vertex, step))}" if left else "")
        for vertex, left in enumerate((run.deleted_at >= step).tolist())
    ]


def swap_text(scene: MwisScene, swap: Swap) -> str:
    """Write which vertex's score passes which at a breakpoint."""
    first, second = (vertex_text(scene, each, scene.result.is_plane) for each in (swap.first, swap.second))
    if swap.sides[1] == 0:
        return f"Vertex {second} ties with {first}, and wins by its lower index."
    return f"Vertex {second} overtakes {first}."

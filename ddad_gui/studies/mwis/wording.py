"""A run of the greedy rule and its breakpoints, in words."""

import math

from ddad_gui.studies.mwis.space import MwisScene, run_at_cursor, weight_text
from engine.mwis.explain import GreedyRun, Standing, Swap
from engine.words import count, number

SIDES = {-1: "just below", 0: "at the tie", 1: "just above"}


def place_text(scene: MwisScene, point: tuple[float, ...]) -> str:
    alpha = f"α = {number(point[0], 6)}"
    return f"{alpha}, β = {number(point[1], 6)}" if scene.result.is_plane or point[1] else alpha


def run_headline(scene: MwisScene) -> str:
    run, space = run_at_cursor(scene), scene.result
    size = count(len(run.order), "vertex", "vertices")
    place = place_text(scene, run.point)
    verdict = space.verdict(run.chosen, is_usual=run.point == (1, 0))
    return f"At {place} the greedy {space.noun} has {size} and {verdict}."


def score_text(run: GreedyRun, standing: Standing) -> str:
    log_score = standing.log_score(*run.point)
    if log_score == -math.inf or abs(log_score) < 700:
        return number(float(f"{math.exp(log_score):.12g}"))
    return f"e^{number(log_score)}"


def standing_text(scene: MwisScene, standing: Standing, around: bool) -> str:
    terms = f"weight {weight_text(standing.weight)}, degree {standing.degree}"
    more = f", W {weight_text(standing.around)}" if around else ""
    return f"{scene.result.name(standing.vertex)} ({terms}{more})"


def step_text(scene: MwisScene, run: GreedyRun, step: int) -> str:
    pick = run.pick(step)
    terms = standing_text(scene, pick, bool(run.point[1]))
    rest = "Take it, and delete its neighbours." if pick.degree else "Take it."
    return f"Pick {step + 1:,}: vertex {terms} has the top score, {score_text(run, pick)}. {rest}"


def scores(scene: MwisScene, run: GreedyRun, step: int) -> list[str]:
    """To stand beside the vertices that are left."""
    return [
        f"{scene.result.name(vertex)} scores {score_text(run, run.standing(vertex, step))}" if left else ""
        for vertex, left in enumerate((run.deleted_at >= step).tolist())
    ]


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

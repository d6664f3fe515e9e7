"""Alignments and their features in words."""

from ddad_gui.studies.alignment.space import PairExploration, PairScene
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.wording import point_text
from engine.alignment.table import CoOptimals
from engine.words import count, number


def score_name(space: PairExploration) -> str:
    return "cost" if space.scoring.model == "edit" else "score"


def score(scene: PairScene) -> float:
    return float(scene.result.scoring.score(cursor.outcome(scene).features, cursor.cursor(scene).coordinates))


def selection_text(scene: PairScene) -> str:
    """The cursor's point, its score and its alignment's features, as a sentence."""
    space, alignment = scene.result, cursor.outcome(scene)
    features = alignment.features
    parts = [count(features.mismatches, "mismatch", "mismatches"), count(features.spaces, "space")]
    if space.scoring.model == "affine" and features.gaps:
        parts[1] += f" in {count(features.gaps, 'gap')}"
    accuracy = "" if alignment.accuracy is None else f"; accuracy Q = {alignment.accuracy:.3f}"
    where = point_text(space.slice.axes, cursor.cursor(scene).coordinates)
    what = score_name(space) if space.partition.finished else f"best {score_name(space)} so far (unfinished)"
    return f"At {where} the {what} is {number(score(scene), 8)}, with {' and '.join(parts)}{accuracy}."


def rivals_text(rivals: CoOptimals) -> str:
    if rivals.count == 1:
        return "No other alignment is optimal here."
    tied = f"{number(rivals.count)} alignments tie for the best here"
    if rivals.accuracy is None:
        return f"{tied}."
    low, high = (f"{value:.3f}" for value in rivals.accuracy)
    return f"{tied}, all with Q = {low}." if low == high else f"{tied}, with Q from {low} to {high}."

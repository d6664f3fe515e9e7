"""The alignment at the cursor, and the ties there, in words."""

from ddad_gui.studies.alignment.exploration import PairExploration, PairScene
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.cursor import Crossing
from ddad_gui.studies.explorer.wording import point_text
from engine.alignment.table import CoOptimals
from engine.words import count, number

EMPTY = "Nothing scores above 0, so the alignment is empty."


def score_name(result: PairExploration) -> str:
    return "cost" if result.scoring.model == "edit" else "score"


def score(scene: PairScene) -> float:
    """Return the score, or in the edit model the cost, of the alignment at the cursor."""
    return float(scene.result.scoring.score(cursor.outcome(scene).features, cursor.cursor(scene).coordinates))


def cursor_headline(scene: PairScene, digits: int | None = 6) -> str:
    """Write the cursor's point, to so many digits or exactly, with its score and any accuracy."""
    result, accuracy = scene.result, cursor.outcome(scene).accuracy
    where = point_text(result.slice.axes, cursor.cursor(scene).coordinates, digits)
    what = (
        score_name(result) if result.partition.finished else f"best {score_name(result)} so far (unfinished)"
    )
    judged = "" if accuracy is None else f", and accuracy Q = {accuracy:.3f}"
    return f"At {where} the {what} is {number(score(scene), 8)}{judged}."


def features_text(scene: PairScene) -> str:
    """Write the mismatches, spaces and gaps of the alignment at the cursor."""
    features = cursor.outcome(scene).features
    mismatches, spaces = count(features.mismatches, "mismatch", "mismatches"), count(features.spaces, "space")
    gaps = f" in {count(features.gaps, 'gap')}" if features.gaps else ""
    return f"The alignment has {mismatches} and {spaces}{gaps}."


def ties_text(ties: CoOptimals) -> str:
    """Write how many alignments are optimal, and how accurate they are."""
    if ties.count == 1:
        return "No other alignment is optimal here."
    tied = f"{number(ties.count)} alignments tie for the best here"
    if ties.accuracy is None:
        return f"{tied}."
    low, high = (f"{value:.3f}" for value in ties.accuracy)
    return f"{tied}, all with Q = {low}." if low == high else f"{tied}, with Q from {low} to {high}."


def boundary_text(result: PairExploration, crossing: Crossing) -> str:
    """Write the equation of the line on which the alignments on a boundary's two sides score the same."""
    scoring = result.scoring
    at_zero, at_x, at_y = (
        float(scoring.score(crossing.before.features, at) - scoring.score(crossing.after.features, at))
        for at in ((0, 0), (1, 0), (0, 1))
    )
    names = ("ρ₁", "ρ₂") if scoring.model == "edit" else scoring.free
    terms = [(at_x - at_zero, names[0]), (at_y - at_zero, names[1]), (at_zero, "")]

    def side(sign: int) -> str:
        """Write the terms of one sign, so that the equation has no minus."""
        written = (f"{number(abs(size), 6)}·{name}".rstrip("·") for size, name in terms if sign * size > 0)
        return " + ".join(term.removeprefix("1·") for term in written) or "0"

    sign = 1 if (terms[0][0] or terms[1][0]) > 0 else -1
    return f"Two alignments have the same {score_name(result)} where {side(sign)} = {side(-sign)}."

"""Alignments and their features in words."""

from fractions import Fraction

from ddad_gui.figure.words import count, number
from ddad_gui.studies.alignment.result import Aligned, PairScene
from ddad_gui.studies.alignment.selection import Selection
from ddad_gui.studies.partition.wording import point_text
from engine.alignment import Alignment
from engine.alignment.table import CoOptimals

MEASURES = {
    "accuracy": "accuracy Q",
    "matches": "matches",
    "mismatches": "mismatches",
    "matrix": "matrix score",
    "gaps": "gaps",
    "spaces": "spaces",
}


def measures(result: Aligned, alignment: Alignment) -> dict[str, float]:
    """Those of `MEASURES` that apply."""
    found: dict[str, float] = {} if alignment.accuracy is None else {"accuracy": alignment.accuracy}
    found |= alignment.features._asdict()
    if matrix := result.scoring.matrix:
        found["matrix"] /= matrix.denominator
    else:
        del found["matrix"]
    return found


def shown_measure(scene: PairScene) -> str:
    """The one that the user chose, if it applies. Else accuracy, or the feature that gaps are charged by."""
    result = scene.result
    offered = measures(result, result.regions[0].outcome)
    wishes = (scene.view.colour, "accuracy", "spaces" if result.scoring.model == "edit" else "gaps")
    return next(name for name in wishes if name and name in offered)


def measure_text(name: str, value: float) -> str:
    return f"{value:.3f}" if name == "accuracy" else number(value, 7)


def features_text(result: Aligned, alignment: Alignment) -> str:
    """For a tooltip."""
    rows = measures(result, alignment).items()
    return "\n".join(f"{MEASURES[name]}: {measure_text(name, value)}" for name, value in rows)


def score_name(result: Aligned) -> str:
    return "cost" if result.scoring.model == "edit" else "score"


def short_names(result: Aligned, longest: int = 22) -> tuple[str, str]:
    first, second = (
        name if len(name) <= longest else name[: longest - 1] + "…" for name in result.pair.names
    )
    return first, second


def selection_text(result: Aligned, selection: Selection) -> str:
    """The selected point, its score and its alignment's features, as a sentence."""
    alignment, features = selection.alignment, selection.alignment.features
    score = number(float(result.scoring.score(features, selection.point)), 8)
    parts = [count(features.mismatches, "mismatch", "mismatches"), count(features.spaces, "space")]
    if result.scoring.model == "affine" and features.gaps:
        parts[1] += f" in {count(features.gaps, 'gap')}"
    accuracy = "" if alignment.accuracy is None else f"; accuracy Q = {alignment.accuracy:.3f}"
    where, found = point_text(result.family.axes, selection.point), f"{score}, with {' and '.join(parts)}"
    if not result.finished:
        return f"At {where} the best {score_name(result)} so far (unfinished) is {found}{accuracy}."
    return f"At {where} the {score_name(result)} is {found}{accuracy}."


def rivals_text(rivals: CoOptimals) -> str:
    if rivals.count == 1:
        return "No other alignment is optimal here."
    tied = f"{number(rivals.count)} alignments are optimal here"
    if rivals.accuracy is None:
        return f"{tied}."
    low, high = (f"{value:.3f}" for value in rivals.accuracy)
    return f"{tied}, all with Q = {low}." if low == high else f"{tied}, with Q from {low} to {high}."


def fraction_text(value: Fraction | None) -> str:
    return "∞" if value is None else str(value).replace("-", "−")

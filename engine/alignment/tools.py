"""Other aligners: their defaults, their modes, and how to hand them our weights.

They charge open + (k − 1)·extend for a gap of length k, where we charge open + k·extend.
"""

from typing import Literal

from engine.alignment.scoring import Scoring
from engine.partition.family import Point

Tool = Literal["biopython", "needle", "water", "parasail"]

_BLAST_GAPS = {
    "BLOSUM45": (15, 2),
    "BLOSUM50": (13, 2),
    "BLOSUM62": (11, 1),
    "BLASTP": (11, 1),
    "BLOSUM90": (10, 1),
    "PAM30": (9, 1),
    "PAM70": (10, 1),
    "PAM250": (14, 2),
    "BLASTN": (5, 2),
}


def known_defaults(scoring: Scoring, tool: Tool | None = None) -> dict[str, Point]:
    """Well-known settings of the two free weights. The one that the tool's users would take comes first."""
    if scoring.model == "edit":
        return {"Levenshtein": (1.0, 1.0)}
    settings: dict[str, tuple[float, float]] = {}
    if scoring.matrix and scoring.matrix.name in _BLAST_GAPS:
        settings["BLAST"] = _BLAST_GAPS[scoring.matrix.name]
    settings["EMBOSS"] = (9.5, 0.5)
    return {name: (float(o), float(e)) for name, (o, e) in settings.items()}

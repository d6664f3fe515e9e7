"""Words that the panel's studies share."""

import math

from engine.words import at_most


def gap_text(gap: float, limit: float) -> str:
    return "no bound" if gap == math.inf else at_most(gap) + (" (vacuous)" if gap >= limit else "")


def captioned(*sentences: str) -> str:
    """Those that are not empty, each with its full stop."""
    return " ".join(sentence.removesuffix(".") + "." for sentence in sentences if sentence)


NO_BOUNDARIES = "A worst-case bound needs the algorithm to declare its BOUNDARIES."

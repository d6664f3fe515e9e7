"""Writing guarantees, and the reasons why there are none, as sentences."""

import math

from engine.bounds.growth import KnownStructure
from engine.bounds.guarantee import Guarantee, Obstacle
from engine.words import at_least, at_most, confidence, count

OBSTACLES: dict[Obstacle, str] = {
    "no limit": "no limits on the utility are known in advance",
    "no structure": "nothing is held out, and no limit on the boundaries is known in advance",
    "no training": "there is nothing to train on",
    "out of range": "a value lies outside the range that was stated",
    "labels change": "the bounds are for a fixed set of duals, and here the labels change",
    "beyond bound": "a dual exceeds the cost bound",
    "no range": "every dual seen is 0, which gives no range",
    "not in advance": "no cost bound was fixed in advance",
}


def gap_text(gap: float, limit: float) -> str:
    """Write a bound on a gap, and say if it is no smaller than the range `limit`."""
    return "no bound" if gap == math.inf else at_most(gap) + (" (vacuous)" if gap >= limit else "")


def missing_structure(known: KnownStructure) -> str:
    """Say why an algorithm has no worst-case bound, or return "" if it has one."""
    reasons = {
        "its boundaries are not known to be straight": known.boundary_dimension,
        "its pieces are not known to be constant or linear": known.piece_dimension,
        "it declares no BOUNDARIES": known.boundaries,
    }
    missing = [reason for reason, value in reasons.items() if value is None]
    return f"The algorithm has no worst-case bound, since {missing[0]}." if missing else ""


def guarantee_text(
    guarantee: Guarantee, measure: str, noun: tuple[str, str], is_loss: bool = False, least: float = 0
) -> str:
    """Say only how low a utility can be, or how high a loss. The range starts at `least`."""
    if guarantee.obstacle:
        return f"No guarantee: {OBSTACLES[guarantee.obstacle]}."
    assert guarantee.interval
    low, high = guarantee.interval
    if high == guarantee.limit if is_loss else low == 0:
        return f"With {count(guarantee.instances, *noun)}, theory guarantees nothing of the {measure}."
    claim = f"at most {at_most(least + high)}" if is_loss else f"at least {at_least(least + low)}"
    level = confidence(guarantee.delta)
    return f"With {level} confidence, the mean {measure} on new {noun[1]} is {claim}."

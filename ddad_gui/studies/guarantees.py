"""Guarantees as sentences."""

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

"""The parameters of a user's algorithm, as one setting."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from engine.errors import InputError


@dataclass(frozen=True)
class Parameter:
    name: str
    low: float
    high: float
    value: float
    """What it is while it is not free."""
    free: bool


Parameters = tuple[Parameter, ...]


def check_parameters(parameters: Sequence[Parameter]) -> None:
    for each in parameters:
        if not math.isfinite(each.low + each.high + each.value):
            raise InputError(f"{each.name} must be a finite number.")
        if each.low >= each.high:
            raise InputError(f"{each.name} must run from a lower value to a higher one.")
    free = sum(each.free for each in parameters)
    if parameters and not 1 <= free <= 2:
        raise InputError(
            "Two can be free at a time. Fix another first." if free else "One parameter must be free."
        )

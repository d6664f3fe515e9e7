"""The parameters of a user's algorithm, as one setting."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.errors import InputError
from engine.partition.space import Parameter


@dataclass(frozen=True)
class ParameterSetting:
    parameter: Parameter
    """With the range that the user wants."""
    value: float
    """Its coordinate while it is not an axis."""
    fixed: bool = False
    """Whether tuning leaves it at that value."""

    @property
    def name(self) -> str:
        return self.parameter.name


Parameters = tuple[ParameterSetting, ...]


def check_parameters(settings: Sequence[ParameterSetting]) -> None:
    for each in settings:
        if not each.parameter.discrete:
            each.parameter.with_range(each.parameter.low, each.parameter.high)
            each.parameter.parse(each.value)
    if settings and all(each.fixed for each in settings):
        raise InputError("At least one parameter must not be fixed.")

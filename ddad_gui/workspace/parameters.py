"""The parameters of a user's algorithm, as one setting."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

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

    def with_range(self, low: float, high: float) -> "ParameterSetting":
        """Return it with another range. A value outside that moves to its middle."""
        parameter = self.parameter.with_range(low, high)
        inside = parameter.low <= self.value <= parameter.high
        return replace(self, parameter=parameter, value=self.value if inside else parameter.middle)


Parameters = tuple[ParameterSetting, ...]


def check_parameters(settings: Sequence[ParameterSetting]) -> None:
    """Raise InputError if a range or a value is not allowed, or if every parameter is fixed."""
    for each in settings:
        if not each.parameter.discrete:
            each.parameter.with_range(each.parameter.low, each.parameter.high)
            each.parameter.parse(each.value)
    if settings and all(each.fixed for each in settings):
        raise InputError("At least one parameter must not be fixed.")

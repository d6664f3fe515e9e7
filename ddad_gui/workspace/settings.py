"""Declaring a setting once. Its control, flag, validation and saved form all follow from that."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from decimal import Decimal, InvalidOperation
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypedDict, TypeVar, Union, Unpack, get_args, get_origin, get_type_hints

from ddad_gui.workspace.parameters import Parameters, check_parameters
from engine.errors import InputError
from engine.instances import Data

Value = TypeVar("Value")
Choices = Mapping[Any, str]
Numbers = tuple[float, ...]
Names = tuple[str, ...]
"""Any number of the `choices`."""

_MOST_DIGITS = 4000
"""Python refuses to print a whole number of more than 4,300 digits, so no project could hold one."""


@dataclass(frozen=True)
class FromFile:
    """A setting whose value is read from a file. The value is kept, so a project does not need the file."""

    read: Callable[[str], Any]
    describe: Callable[[Any], str]


class Options(TypedDict, total=False):
    """The keywords of `setting`. `Setting` explains them."""

    minimum: float
    maximum: float
    exclusive: bool
    infinite: bool
    ordered: bool
    choices: Choices | Callable[[Data], Choices]
    suggested: Any
    switch: tuple[str, str, str]
    unset: str
    slider: Literal["linear", "log"]
    span: tuple[float, float]
    file: FromFile
    when: Callable[[Any], bool]
    figures: tuple[str, ...]
    needs: Callable[[Data], object]
    implied: Callable[[Any], Any]
    advanced: bool
    control: bool
    flag: str
    per_instance: bool
    kept: bool


@dataclass(frozen=True)
class Setting:
    """A field of a frozen dataclass: a bool, number, string or tuple of numbers, each perhaps optional."""

    name: str
    type: Any
    optional: bool
    default: Any
    label: str
    help: str
    minimum: float = -math.inf
    maximum: float = math.inf
    exclusive: bool = False
    """The minimum and maximum themselves are refused."""
    infinite: bool = False
    ordered: bool = False
    """The tuple is a run of (low, high) pairs."""
    choices: Choices | Callable[[Data], Choices] | None = None
    """Labels by value, or a quick function that gives them for the selected instance."""
    suggested: Any = None
    """What an optional tuple becomes when it is switched on, or where an unset number's slider stands."""
    switch: tuple[str, str, str] | None = None
    """Switches an optional tuple by a list instead of a check box: its label, then off and on."""
    unset: str = "auto"
    """What None means."""
    slider: Literal["linear", "log"] | None = None
    span: tuple[float, float] | None = None
    """The ends of the slider, if not the minimum and the maximum. A typed value may lie beyond them."""
    file: FromFile | None = None
    when: Callable[[Any], bool] | None = None
    """Given the study's settings, whether the control applies."""
    figures: tuple[str, ...] = ()
    """If it changes only some of the study's figures, its control shows only beside those."""
    needs: Callable[[Data], object] | None = None
    """Given the selected instance, whether the control has a use."""
    implied: Callable[[Any], Any] | None = None
    """Given the study's settings, the value that holds while it does not apply. Its flag may give that."""
    advanced: bool = False
    control: bool = True
    flag: str | None = None
    """By default --the-name. Without dashes it is a positional argument, and "" is no flag."""
    per_instance: bool = False
    """It goes back to its default on another instance, and studies that borrow these settings omit it."""
    kept: bool = False
    """For a field of a view that has no control: it is not reset when the instance changes."""

    @property
    def parts(self) -> tuple[type, ...]:
        """Return the types in a tuple of fixed length, or () for any other value."""
        is_row = get_origin(self.type) is tuple and not self.file and Ellipsis not in get_args(self.type)
        return get_args(self.type) if is_row else ()

    def applies(self, settings: Any) -> bool:
        """Return whether it has any effect, given the study's other settings."""
        return self.when is None or self.when(settings)

    def is_useful(self, figure: str, data: Data | None) -> bool:
        """Return whether its control changes this figure of this instance."""
        return figure in (self.figures or [figure]) and bool(not self.needs or (data and self.needs(data)))

    def check(self, value: Any) -> None:
        """Raise InputError, naming the setting, if the value is not allowed."""
        if value is None and self.optional:
            return
        if self.type == Parameters:
            check_parameters(value)
        chosen, among = (value, "among") if self.type == Names else ((value,), "one of")
        if isinstance(self.choices, Mapping) and any(each not in self.choices for each in chosen):
            raise InputError(f"{self.label} must be {among} {', '.join(map(str, self.choices))}.")
        several = self.parts or self.type == Numbers
        if several or self.type in (int, float):
            for number in value if several else (value,):
                self._check_number(number)
        if self.ordered and any(low >= high for low, high in zip(value[::2], value[1::2], strict=True)):
            raise InputError(f"{self.label} must run from a lower value to a higher one.")

    def _check_number(self, number: float) -> None:
        if number != number or number == -math.inf or (number == math.inf and not self.infinite):
            raise InputError(f"{self.label} must be a finite number.")
        if number < self.minimum or (self.exclusive and number == self.minimum):
            relation = "above" if self.exclusive else "at least"
            raise InputError(f"{self.label} must be {relation} {format_number(self.minimum)}.")
        if number > self.maximum or (self.exclusive and number == self.maximum != math.inf):
            relation = "below" if self.exclusive else "at most"
            raise InputError(f"{self.label} must be {relation} {format_number(self.maximum)}.")


def setting(default: Value, label: str, help: str, **options: Unpack[Options]) -> Value:
    """Declare a dataclass field. A field declared without this is saved, but has no control or flag."""
    return field(default=default, metadata={"label": label, "help": help, **options})


@cache
def _declared(owner: type) -> tuple[Setting, ...]:
    hints = get_type_hints(owner)
    found = []
    for each in fields(owner):
        if each.metadata:
            hint = hints[each.name]
            members = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
            [kind] = (member for member in members if member is not NoneType)
            options = dict(each.metadata)
            if get_origin(kind) is Literal:
                options.setdefault("choices", {value: str(value) for value in get_args(kind)})
                kind = type(get_args(kind)[0])
            found.append(Setting(each.name, kind, NoneType in members, each.default, **options))
    return tuple(found)


def declared(owner: Any) -> tuple[Setting, ...]:
    """Return the declared settings of a dataclass, or of an object of one."""
    return _declared(owner if isinstance(owner, type) else type(owner))


def validated(values: Value) -> Value:
    """Return a dataclass object after checking each of its settings."""
    for each in declared(values):
        each.check(getattr(values, each.name))
    return values


def changed(values: Any, **changes: Any) -> Any:
    """Return a checked copy of a dataclass object with some settings changed."""
    return validated(replace(values, **changes))


def parse_number(text: str, kind: type[int] | type[float]) -> Any:
    """Read a typed number, such as 0.5, inf, 1e400 or 2^50. A whole number is read exactly."""
    base, caret, exponent = text.strip().replace("∞", "inf").replace("−", "-").partition("^")
    try:
        number, power = Decimal(base), int(exponent) if caret else 1
    except (InvalidOperation, ValueError):
        advice = " Use a point for decimals, and no other separator." if "," in text else ""
        raise InputError(f"“{text}” is not a number.{advice}" if text else "Enter a number.") from None
    if kind is float:
        # As in mathematics, -2^4 is -16.
        value = math.nan if number.is_nan() else _power(abs(float(number)), power) * (-1) ** (number < 0)
        if math.isinf(value) and number.is_finite():
            raise InputError(f"“{text}” is too large a number.")
        return value
    if not number.is_finite() or number != number.to_integral_value() or power < 0:
        raise InputError(f"“{text}” is not a whole number.")
    if number.adjusted() >= _MOST_DIGITS or math.log10(abs(int(number)) or 1) >= _MOST_DIGITS / (power or 1):
        raise InputError(f"“{text}” has more than {_MOST_DIGITS:,} digits.")
    return abs(int(number)) ** power * (-1) ** (number < 0)


def _power(base: float, exponent: int) -> float:
    try:
        return base**exponent
    except (OverflowError, ZeroDivisionError):
        return math.inf


def format_number(value: float) -> str:
    """Return a short text that `parse_number` reads back: to 12 digits, or exactly if it is an int."""
    if isinstance(value, float):
        return "∞" if value == math.inf else f"{value:.12g}"
    text = str(value)
    if abs(value) < 10**9:
        return text
    if value > 0 and value.bit_count() == 1:
        return f"2^{value.bit_length() - 1}"
    digits = text.rstrip("0")
    return f"{digits}e{len(text) - len(digits)}" if len(text) - len(digits) > 5 else text

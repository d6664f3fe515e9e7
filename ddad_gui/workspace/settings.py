"""Declaring a setting once. Its control, flag, validation and saved form all follow from that."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, TypedDict, TypeVar, Union, Unpack, get_args, get_origin, get_type_hints

from ddad_gui.workspace.parameters import Parameters, check_parameters
from engine.errors import InputError
from engine.instances import Data

Value = TypeVar("Value")
Choices = Mapping[Any, str]
Numbers = tuple[float, ...]


@dataclass(frozen=True)
class FromFile:
    """A setting whose value is read from a file. The value is kept, so a project does not need the file."""

    read: Callable[[str], Any]
    describe: Callable[[Any], str]


class Options(TypedDict, total=False):
    minimum: float
    maximum: float
    exclusive: bool
    infinite: bool
    ordered: bool
    choices: Choices | Callable[[Data], Choices]
    suggested: Any
    unset: str
    slider: Literal["linear", "log"]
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
    """What an optional tuple becomes when it is switched on."""
    unset: str = "auto"
    """What None means."""
    slider: Literal["linear", "log"] | None = None
    file: FromFile | None = None
    when: Callable[[Any], bool] | None = None
    """Given the study's settings, whether the control applies."""
    figures: tuple[str, ...] = ()
    """If it changes only some of the study's figures, its control shows only beside those."""
    needs: Callable[[Data], object] | None = None
    """Given the selected instance, whether the control has a use."""
    implied: Callable[[Any], Any] | None = None
    """Given them, what holds while it does not apply. Its flag may still say that."""
    advanced: bool = False
    control: bool = True
    flag: str | None = None
    """By default --the-name. Without dashes it is a positional argument, and "" is no flag."""
    per_instance: bool = False
    """It goes back to its default on another instance, and studies that borrow these settings omit it."""
    kept: bool = False
    """A view with no control outlasts a change of instances too."""

    @property
    def parts(self) -> tuple[type, ...]:
        """The types in a tuple, and () for any other value."""
        is_row = get_origin(self.type) is tuple and not self.file and Ellipsis not in get_args(self.type)
        return get_args(self.type) if is_row else ()

    def applies(self, settings: Any) -> bool:
        return self.when is None or self.when(settings)

    def is_useful(self, figure: str, data: Data | None) -> bool:
        return figure in (self.figures or [figure]) and bool(not self.needs or (data and self.needs(data)))

    def check(self, value: Any) -> None:
        if value is None and self.optional:
            return
        if self.type == Parameters:
            check_parameters(value)
        if isinstance(self.choices, Mapping) and value not in self.choices:
            raise InputError(f"{self.label} must be one of {', '.join(map(str, self.choices))}.")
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
            raise InputError(
                f"{self.label} must be {'above' if self.exclusive else 'at least'} {self.minimum:g}."
            )
        if number > self.maximum or (self.exclusive and number == self.maximum != math.inf):
            raise InputError(
                f"{self.label} must be {'below' if self.exclusive else 'at most'} {self.maximum:g}."
            )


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
    """The settings of a dataclass, or of an object of one."""
    return _declared(owner if isinstance(owner, type) else type(owner))


def validated(values: Value) -> Value:
    for each in declared(values):
        each.check(getattr(values, each.name))
    return values


def changed(values: Any, **changes: Any) -> Any:
    return validated(replace(values, **changes))

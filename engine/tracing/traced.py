"""A number that depends on the parameters: how it is compared and rounded, and how it escapes."""

import math
from typing import Any

from engine.tracing.trace import TRACE, Cause

_MOST_STEPS = 2000


class Traced:
    """Its `mark` is a fingerprint of the operations that made it, and 0 if no parameter had a part in them.

    Two numbers that are equal on paper are sure to be rounded alike only if their marks are equal too.
    """

    __slots__ = ("mark",)

    mark: float

    # Code that asks `isinstance(rho, float)` must take the same path as in a plain run.
    __class__ = property(lambda _: float)

    def value(self) -> float:
        """The value at the probe."""
        raise NotImplementedError

    def compare(self, other: Any) -> Any:
        """A number with the sign of self − other."""
        raise NotImplementedError

    def spread(self) -> float:
        """Roughly how much it varies over the cell."""
        raise NotImplementedError

    def __lt__(self, other: Any) -> Any:
        return sign if (sign := self.compare(other)) is NotImplemented else sign < 0

    def __le__(self, other: Any) -> Any:
        return sign if (sign := self.compare(other)) is NotImplemented else sign <= 0

    def __gt__(self, other: Any) -> Any:
        return sign if (sign := self.compare(other)) is NotImplemented else sign > 0

    def __ge__(self, other: Any) -> Any:
        return sign if (sign := self.compare(other)) is NotImplemented else sign >= 0

    def __eq__(self, other: Any) -> Any:
        return sign if (sign := self.compare(other)) is NotImplemented else sign == 0

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __pos__(self, *_: object) -> Any:
        return self

    conjugate = __copy__ = __deepcopy__ = __pos__

    def __abs__(self: Any) -> Any:
        return -self if self < 0 else self

    def __floor__(self) -> int:
        """Whole steps are boundaries like any other, unless there are very many."""
        if not self.spread() <= _MOST_STEPS:
            return math.floor(self.escaping("rounding"))
        floor = math.floor(self.value())
        return floor - int(self < floor) + int(self >= floor + 1)

    def __ceil__(self: Any) -> int:
        return -int(math.floor(-self))  # noqa: RUF046

    def __int__(self) -> int:
        return math.ceil(self) if self < 0 else math.floor(self)

    __trunc__ = __int__

    def __round__(self: Any, digits: int | None = None) -> Any:
        if not self.mark:
            return round(self.value(), digits)
        steps = math.floor(self * 10.0 ** (digits or 0) + 0.5)
        return steps if digits is None else round(steps / 10.0**digits, digits)

    def __rfloordiv__(self, other: Any) -> Any:
        return float(math.floor(other / self))

    def __rmod__(self, other: Any) -> Any:
        return other - (other // self) * self

    def escaping(self, cause: Cause) -> float:
        """The value at the probe, for code that cannot be followed."""
        if self.mark:
            TRACE.escaped(cause)
        return self.value()

    def __float__(self) -> float:
        return self.escaping("float")

    def __hash__(self) -> int:
        return hash(self.escaping("hash"))

    def __format__(self, layout: str) -> str:
        line = TRACE.line()
        printed = line and line.text.startswith("print(") and "file" not in line.text
        return format(self.value() if printed else self.escaping("text"), layout)

    def __repr__(self) -> str:
        return format(self)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return float, (self.escaping("library"),)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(float, name):
            raise AttributeError(name)
        return self if name == "real" else getattr(self.escaping("float"), name)

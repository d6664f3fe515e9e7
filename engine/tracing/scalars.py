"""The numbers that a user's code gets in a traced run, in place of floats that depend on the parameters."""

import math
import operator
import struct
from collections.abc import Callable, Hashable, Iterable
from functools import reduce
from numbers import Real
from typing import Any, ClassVar

import numpy as np

from engine.tracing import forms
from engine.tracing.comparisons import (
    LESS,
    holds,
    require_defined,
    sign_of_difference,
)
from engine.tracing.escapes import Cause
from engine.tracing.evaluation import probe_value, value_at
from engine.tracing.forms import Form
from engine.tracing.operations import (
    AXIS,
    LARGER,
    REROUNDED,
    SMALLER,
    SUM,
    Expression,
    Operation,
)
from engine.tracing.trace import TRACE

MAX_EXPRESSIONS = 1_000_000
EXPRESSIONS = TRACE.new_table()
"""Every expression, by its operation and its operands."""

_MAX_STEPS = 2000
_pack = struct.Struct("7d").pack


class Scalar:
    """What the two kinds of traced number share. It behaves as a float, or notes that it cannot."""

    __slots__ = ()

    call_numpy: ClassVar[Callable[..., Any]]
    """Calls a NumPy function on traced arguments. `numpy_calls` sets it, as it imports this module."""

    def converted(self, cause: Cause) -> Any:
        """Return the plain value at the probe, for code that cannot be traced."""
        TRACE.note_conversion(cause)
        return self.__class__(probe_value(bare(self)))  # type: ignore[call-arg]

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        return Scalar.call_numpy(
            ufunc if method == "__call__" else getattr(ufunc, method), *inputs, **options
        )

    def __array_function__(self, function: Any, _: object, inputs: Any, options: Any) -> Any:
        return Scalar.call_numpy(function, *inputs, **options)

    def __array__(self, dtype: Any = None, copy: object = None) -> Any:
        if dtype is not None and np.dtype(dtype) == object:
            return np.fromiter([self], object).reshape(())
        return np.array(self.converted("float"), dtype)

    def __bool__(self: Any) -> bool:
        return bool(self != 0)

    def __pos__(self, *_: object) -> Any:
        return self

    conjugate = __copy__ = __deepcopy__ = __pos__

    def __abs__(self: Any) -> Any:
        return extreme_of_two(self, -self, largest=True)

    def __floor__(self) -> int:
        """Treat whole steps as boundaries like any other, unless there are very many."""
        number = bare(self)
        value: float = probe_value(number)
        if not all(abs(value_at(number, x, y, {}) - value) <= _MAX_STEPS for x, y in TRACE.cell.part):
            return math.floor(float(self.converted("rounding")))
        floor: int = math.floor(value)
        while holds(number, float(floor), LESS):
            floor = min(floor - 1, math.floor(math.nextafter(floor, -math.inf)))
        while not holds(number, above := max(floor + 1.0, math.nextafter(floor, math.inf)), LESS):
            floor = int(above)
        return floor

    def __ceil__(self: Any) -> int:
        return -int(math.floor(-self))  # noqa: RUF046

    def __int__(self: Any) -> int:
        return int(math.ceil(self) if self < 0 else math.floor(self))

    __trunc__ = __int__

    def __round__(self: Any, digits: int | None = None) -> Any:
        steps = math.floor(self * 10.0 ** (digits or 0) + 0.5)
        return steps if digits is None else self.__class__(round(steps / 10.0**digits, digits))

    def __floordiv__(self: Any, other: Any) -> Any:
        return _floor_quotient(self, other)

    def __rfloordiv__(self: Any, other: Any) -> Any:
        return _floor_quotient(other, self)

    def __mod__(self: Any, other: Any) -> Any:
        return _remainder(self, other)

    def __rmod__(self: Any, other: Any) -> Any:
        return _remainder(other, self)

    def __divmod__(self: Any, other: Any) -> Any:
        return self // other, self % other

    def __rdivmod__(self: Any, other: Any) -> Any:
        return other // self, other % self

    def __float__(self) -> float:
        return float(self.converted("float"))

    def __hash__(self) -> int:
        return hash(self.converted("hash"))

    def __format__(self, layout: str) -> str:
        return format(self.converted("text"), layout)

    def __repr__(self) -> str:
        return format(self)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return float, (float(self),)

    real = property(__pos__)
    imag = 0.0

    def is_integer(self: Any) -> bool:
        return bool(self == math.floor(self))

    def as_integer_ratio(self) -> tuple[int, int]:
        return float(self).as_integer_ratio()

    def hex(self) -> str:
        return float(self).hex()


class Number(Expression, Scalar):
    """Stands for a Python float. Its operators are in `operators`."""

    __slots__ = ("boxed", "numpy", "row")

    boxed: float | None
    """The NaN that stands for it in an array."""
    numpy: "NumpyNumber | None"
    row: bytes
    """Its form as doubles that order as it does, for selections. It is empty if there is none."""

    # Code that asks `isinstance(rho, float)` must take the same path as in a plain run.
    __class__ = property(lambda _: float)

    def __init__(
        self, operation: Operation, operands: tuple[Any, ...], form: Form | None, axes: int, seed: int
    ):
        self.operation, self.operands, self.form, self.axes, self.seed = operation, operands, form, axes, seed
        self.key, self.boxed, self.numpy = object(), None, None
        self.row = row_of(form) if form else b""


class NumpyNumber(Scalar):
    """Stands for a `numpy.float64`, whose comparisons give NumPy's booleans and which never raises."""

    __slots__ = ("number", "row")

    __class__ = property(lambda _: np.float64)
    dtype, shape, ndim, size = np.dtype(np.float64), (), 0, 1

    def __init__(self, number: Number) -> None:
        self.number, self.row = number, number.row

    def item(self) -> Number:
        return self.number

    tolist = item

    def __getattr__(self, name: str) -> Any:
        """Return an attribute of NumPy's scalars, as an array without dimensions has it."""
        if name.startswith("_"):
            raise AttributeError(name)
        found = getattr(Scalar.call_numpy(np.asarray, self), name)

        def method(*given: Any, **options: Any) -> Any:
            result = found(*given, **options)
            return result[()] if isinstance(result, np.ndarray) else result

        return method if callable(found) else found


TRACED = frozenset([Number, NumpyNumber])


def row_of(form: Form) -> bytes:
    kind, c, a, b, *errors = form
    return _pack(-c, -a, -b, *errors, kind) if kind < 0 else _pack(c, a, b, *errors, kind)


def bare(value: Any) -> Any:
    """Return a real number as a `Number` or a float."""
    kind = type(value)
    return value if kind is Number else value.number if kind is NumpyNumber else float(value)


def as_numpy(value: Any) -> Any:
    """Return a `Number` or a float as it would come out of an array."""
    if type(value) is not Number:
        return np.float64(value)
    if value.numpy is None:
        value.numpy = NumpyNumber(value)
    return value.numpy


def axis_number(axis: int, logarithmic: bool) -> Number:
    """Return the value of an axis, from which all other expressions are built."""
    return Number(AXIS, (), forms.coordinate(axis, logarithmic), 1 << axis, axis)


def apply(operation: Operation, *operands: Any, variant: Hashable = None) -> Number:
    """Return the expression for an operation on Numbers and floats. Calls with another `variant` may round
    differently."""
    key = operation, variant, *[each if type(each) is float else each.key for each in operands]
    number: Number | None = EXPRESSIONS.get(key)
    if number is None:
        axes, seeds, known = 0, [len(operation.name), ord(operation.name[0])], []
        for each in operands:
            if type(each) is not float:
                axes |= each.axes
            elif each - each != 0 and TRACE.recording:
                TRACE.abort("undefined")
            seeds.append(each if type(each) is float else each.seed)  # type: ignore[arg-type]
            known.append(each if type(each) is float else each.form)
        form = operation.form(*known) if operation.form and None not in known else None
        if form and not forms.fits(form, *TRACE.cell.domain.reach):
            form = None
        number = EXPRESSIONS[key] = Number(operation, operands, form, axes, hash(tuple(seeds)))
        if not len(EXPRESSIONS) % 1024:
            TRACE.check_time()
            if len(EXPRESSIONS) > MAX_EXPRESSIONS:
                TRACE.abort("size")
    if operation.guard:
        require_defined(number)
    return number


def total(terms: Iterable[Any], variant: Hashable) -> Any:
    """Return the sum of Numbers and floats as a library adds them, in an order that `variant` stands for."""
    kept = [each for each in terms if type(each) is Number or each]
    constants = [each for each in kept if type(each) is float]
    if len(constants) == len(kept):
        return float(np.sum(constants))
    if len(kept) <= 2 or not math.isfinite(sum(constants)):
        return reduce(operator.add, kept)
    return apply(SUM, *kept, variant=variant)


def rerounded(value: Any, variant: Hashable) -> Any:
    """Return a number that equals the given one on paper, for the result of a library's function."""
    if type(value) not in TRACED:
        return value
    number = apply(REROUNDED, bare(value), variant=variant)
    return number if type(value) is Number else as_numpy(number)


def extreme_of_two(one: Any, other: Any, largest: bool) -> Any:
    """Return max(one, other) or min(one, other). If they tie, it need not be known which is returned."""
    first, second = bare(one), bare(other)
    sign = sign_of_difference(second, first)
    if sign is not None:
        return other if sign == (1 if largest else -1) else one
    number = apply(LARGER if largest else SMALLER, first, second)
    return as_numpy(number) if isinstance(one, np.float64) else number


def is_real(value: Any) -> bool:
    """Return whether arithmetic between a float and this value is that of doubles."""
    kind = type(value)
    return kind in _REALS or (isinstance(value, Real | np.bool_) and not isinstance(value, np.floating))


_REALS = TRACED | {float, int, bool, np.float64, np.int64}


def _floor_quotient(one: Any, other: Any) -> Any:
    """Return one // other as a plain float, found by comparisons."""
    if not (is_real(one) and is_real(other)):
        return Scalar.call_numpy(np.floor_divide, one, other) if hasattr(other, "shape") else NotImplemented
    quotient = one / other
    return quotient.__class__(math.floor(quotient))


def _remainder(one: Any, other: Any) -> Any:
    """Return one % other."""
    steps = _floor_quotient(one, other)
    return steps if steps is NotImplemented else rerounded(one - other * steps, "remainder")

"""The arithmetic and comparison operators of traced numbers. Importing this adds them to both classes."""

import math
from typing import Any

import numpy as np

from engine.tracing.comparisons import (
    EQUAL,
    GREATER,
    LESS,
    UNORDERED,
    holds,
    require_defined,
)
from engine.tracing.operations import (
    ADD,
    DIVIDE,
    MULTIPLY,
    NEGATIVE,
    POWER,
    SUBTRACT,
    Operation,
)
from engine.tracing.scalars import TRACED, Number, NumpyNumber, Scalar, apply, as_numpy, bare, is_real
from engine.tracing.trace import TRACE


def combine(operation: Operation, one: Any, other: Any) -> Any:
    """Return the result of +, −, ×, / or **, where either operand may be a constant.

    It simplifies only where plain arithmetic is exact, so that the same value is more often the same object.
    """
    if type(one) is Number and type(other) is Number:
        if one is other and operation in (SUBTRACT, DIVIDE):
            require_defined(apply(operation, one, other))
            return float(operation is DIVIDE)
        if one is other and operation is ADD:
            return apply(MULTIPLY, one, 2.0)
        swap = operation in (ADD, MULTIPLY) and one.seed > other.seed
        return apply(operation, other, one) if swap else apply(operation, one, other)
    number, given = (one, other) if type(one) is Number else (other, one)
    constant, name = float(given), operation.name
    if name == "subtract" and number is one:
        return combine(ADD, one, -constant)
    first = number is one or name in ("add", "multiply")
    if first and constant == (name != "add"):
        return number
    if (name, constant) in (("multiply", -1), ("subtract", 0)):
        return _negative(number)
    if name == "power" and first and not math.isfinite(constant):
        return operation.function(number.converted("float"), given)
    if constant == 0 or not math.isfinite(constant) or (name == "power" and constant == 1):
        # The result depends at most on the number's sign.
        require_defined(number)
        by_sign = name == "divide" or (name == "multiply" and constant) or (not first and constant != 1)
        sign = 1.0 if not by_sign or holds(number, 0.0, GREATER) else -float(holds(number, 0.0, LESS))
        return operation.function(sign, given) if first else operation.function(given, sign)
    return apply(operation, number, constant) if first else apply(operation, constant, number)


def combine_quietly(operation: Operation, one: Any, other: Any) -> Any:
    """As `combine`, with NumPy's infinities and NaN in place of Python's errors."""
    return bare(
        combine(operation, *(each if type(each) is Number else np.float64(each) for each in (one, other)))
    )


def _through_numpy(ufunc: Any, one: Any, other: Any) -> Any:
    """Apply an operator whose other operand is no double, such as an array or a complex number."""
    sequences = isinstance(one, np.float64) or isinstance(other, np.float64)
    kinds = (np.ndarray, np.generic, complex, *(list, tuple) * sequences)
    given = other if type(one) in TRACED else one
    return Scalar.call_numpy(ufunc, one, other) if isinstance(given, kinds) else NotImplemented


def _arithmetic(operation: Operation, reflected: bool) -> None:
    """Add an operator's method to both kinds of number. Results are looked up, since that sets the speed."""
    results, ufunc = TRACE.new_table(), getattr(np, operation.name)
    absorbing = {MULTIPLY: 0, POWER: 1}.get(operation)

    def method(self: Any, other: Any) -> Any:
        kind = type(other)
        if kind is float or kind is int:
            key = other
        elif kind is Number:
            key = other.key
        else:
            return mixed(self, other)
        try:
            return results[self.key][key]
        except KeyError:
            pass
        result = combine(operation, other, self) if reflected else combine(operation, self, other)
        # Any other result was checked, or holds, only on the present cell.
        if (
            (result.form or not operation.guard)
            if type(result) is Number
            else (self.form and key == absorbing)
        ):
            results.setdefault(self.key, {})[key] = result
        return result

    def mixed(self: Any, other: Any) -> Any:
        if not is_real(other):
            return _through_numpy(ufunc, other, self) if reflected else _through_numpy(ufunc, self, other)
        if type(self) is Number and not isinstance(other, np.generic):
            return method(self, float(other))
        number, operand = bare(self), bare(other)
        try:
            return as_numpy(method(number, operand))
        except ZeroDivisionError:
            return as_numpy(
                combine_quietly(operation, *(operand, number) if reflected else (number, operand))
            )

    name = f"__{'r' * reflected}{operation.function.__name__}__"
    setattr(NumpyNumber, name, mixed)
    setattr(Number, name, method)


def _comparison(name: str, ufunc: Any, signs: frozenset[int]) -> None:
    """Add a comparison's method to both kinds of number."""

    def method(self: Any, other: Any) -> Any:
        kind = type(other)
        return holds(self, other, signs) if kind is Number or kind is float else mixed(self, other)

    def mixed(self: Any, other: Any) -> Any:
        if not is_real(other):
            return _through_numpy(ufunc, self, other)
        answer = holds(bare(self), bare(other), signs)
        return np.bool_(answer) if type(self) is NumpyNumber or isinstance(other, np.generic) else answer

    setattr(NumpyNumber, name, mixed)
    setattr(Number, name, method)


_NEGATIVES = TRACE.new_table()


def _negative(number: Number) -> Any:
    """Return −number, whose own negative is the number again."""
    if number.key not in _NEGATIVES:
        negative = _NEGATIVES[number.key] = apply(NEGATIVE, number)
        _NEGATIVES[negative.key] = number
    return _NEGATIVES[number.key]


Number.__neg__ = _negative  # type: ignore[operator]
NumpyNumber.__neg__ = lambda self: as_numpy(_negative(self.number))  # type: ignore[operator]
for _operation in ADD, SUBTRACT, MULTIPLY, DIVIDE, POWER:
    _arithmetic(_operation, reflected=False)
    _arithmetic(_operation, reflected=True)
_comparison("__lt__", np.less, LESS)
_comparison("__le__", np.less_equal, LESS | EQUAL)
_comparison("__gt__", np.greater, GREATER)
_comparison("__ge__", np.greater_equal, GREATER | EQUAL)
_comparison("__eq__", np.equal, EQUAL)
_comparison("__ne__", np.not_equal, LESS | GREATER | {UNORDERED})

"""The smooth operations that can be traced, and the expressions that they build.

An operation can hide a narrow feature between Chebyshev points, as 1/u does where u nears 0, or exp(u) where
u rises from −1,000. Its guard rules that out from the operands' values, before its own values are believed.
"""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.tracing import forms
from engine.tracing.chebyshev import COUNT, avoids_zero, enclosure, series_of
from engine.tracing.forms import Form, Rule

_MAX_RADIUS = 16.0
"""An exponent or an angle may be so far from its centre on one interval."""


@dataclass(frozen=True, eq=False)
class Operation:
    """Two operations that may round differently are different objects, even if they are equal on paper."""

    name: str
    function: Callable[..., Any]
    """Takes each operand's values at some points. A constant is a float."""
    form: Rule | None = None
    guard: Callable[..., bool] | None = None
    """Only an operation that has a guard can raise an error in a plain run."""
    linear: bool = False
    """Whether it is resolved wherever its operands are."""
    stacked: bool = False
    """Whether the function and the guard take all operands as the rows of one array."""


class Expression:
    """An operation on earlier expressions and floats. The same steps always give the same object.

    So two numbers are equal in every plain run if they are one object. If they are only equal on paper,
    rounding decides between them.
    """

    __slots__ = ("axes", "form", "key", "operands", "operation", "seed")

    axes: int
    """Bit i is set if it depends on axis i."""
    form: Form | None
    key: object
    """Stands for it in dictionaries, since a user's hashing of a number has to be noticed."""
    operands: tuple[Any, ...]
    operation: Operation
    seed: int
    """A hash of its steps, which is the same in every process."""


def _varies_little(values: Floats) -> bool:
    return enclosure(series_of(values))[1] <= _MAX_RADIUS


def _exponent_guard(values: Floats) -> bool:
    centre, radius = enclosure(series_of(values))
    return radius <= _MAX_RADIUS or centre + radius < -1100


def _sigmoid_guard(values: Floats) -> bool:
    return enclosure(series_of(values))[1] <= 4 or avoids_zero(values)


def _power_guard(base: Any, exponent: Any) -> bool:
    if type(exponent) is float and exponent in range(9):
        return True
    return (type(base) is float or avoids_zero(base)) and _exponent_guard(exponent * np.log(np.abs(base)))


def _matrices(size: int, rows: Floats) -> Floats:
    """Return the square matrix at each point, whose entries are the first of the rows."""
    return rows[: size * size].T.reshape(-1, size, size)


def _regular_guard(size: int, rows: Floats) -> bool:
    """Return whether a matrix stays so near to the one in the middle that it cannot become singular."""
    matrices = _matrices(size, rows)[:COUNT]
    change = np.linalg.solve(matrices[COUNT // 2], matrices) - np.eye(size)
    return bool(np.isfinite(change).all() and np.linalg.norm(change, 2, axis=(1, 2)).max() < 0.7)


def _solve(size: int, rows: Floats) -> Any:
    """Return the entries of A⁻¹B as rows, given those of A and then those of B."""
    matrices = _matrices(size, rows)
    solutions = np.linalg.solve(matrices, rows[size * size :].T.reshape(len(matrices), size, -1))
    return solutions.reshape(len(matrices), -1).T.reshape(-1, *rows.shape[1:])


def _determinant(size: int, rows: Floats) -> Any:
    return np.linalg.det(_matrices(size, rows)).reshape(1, *rows.shape[1:])


def _cholesky(size: int, rows: Floats) -> Any:
    return np.linalg.cholesky(_matrices(size, rows)).reshape(-1, size * size).T.reshape(rows.shape)


def _dot(rows: Floats) -> Any:
    return (rows[: len(rows) // 2] * rows[len(rows) // 2 :]).sum(axis=0)


AXIS = Operation("axis", operator.pos, linear=True)
ADD = Operation("add", operator.add, forms.add, linear=True)
SUBTRACT = Operation("subtract", operator.sub, forms.subtract, linear=True)
NEGATIVE = Operation("negative", operator.neg, forms.negative, linear=True)  # type: ignore[arg-type]
MULTIPLY = Operation("multiply", operator.mul, forms.multiply)
DIVIDE = Operation(
    "divide", operator.truediv, forms.divide, lambda _, by: type(by) is float or avoids_zero(by)
)
POWER = Operation("power", operator.pow, forms.power, _power_guard)
ARRAY_POWER = replace(POWER)
SUM = Operation("sum", partial(np.sum, axis=0), forms.total, linear=True, stacked=True)
DOT = Operation("dot", _dot, forms.dot, stacked=True)
REROUNDED = Operation("rerounded", operator.pos, forms.rerounded, linear=True)
"""The result of a library function, which may take other steps than the expression that stands for it."""
LARGER = Operation("larger", np.maximum, forms.either, linear=True)
SMALLER = Operation("smaller", np.minimum, forms.either, linear=True)
"""These two take operands that are equal on paper, so they have no kink."""
ENTRY = Operation("entry", lambda rows, index: rows[int(index)])
"""One of the numbers that a `matrix_function` returns."""


@cache
def matrix_function(name: str, size: int) -> Operation:
    """Return "solve", "det" or "cholesky" for matrices of a size. Each ENTRY of it is checked on its own."""
    function = {"solve": _solve, "det": _determinant, "cholesky": _cholesky}[name]
    guard = partial(_regular_guard, size)
    return Operation(name, partial(function, size), guard=guard, linear=True, stacked=True)


_GUARDS: dict[str, Callable[..., bool]] = {
    **dict.fromkeys(["exp", "exp2", "expm1"], _exponent_guard),
    **dict.fromkeys(["sin", "cos", "sinh", "cosh"], _varies_little),
    **dict.fromkeys(["log", "log2", "log10", "sqrt", "cbrt"], avoids_zero),
    **dict.fromkeys(["tanh", "arctan", "arcsinh", "erf", "erfc", "expit", "ndtr"], _sigmoid_guard),
    **dict.fromkeys(["arcsin", "arccos", "arctanh"], lambda values: avoids_zero(1 - values**2)),
    **dict.fromkeys(["logit", "ndtri"], lambda values: avoids_zero(values * (1 - values))),
    **dict.fromkeys(["gamma", "gammaln"], lambda values: values[0] > 0 and avoids_zero(values)),
    "log1p": lambda values: avoids_zero(1 + values),
    "tan": lambda values: _varies_little(values) and avoids_zero(np.cos(values)),
    "logaddexp": lambda one, other: _sigmoid_guard(one - other),
}
_FORM_RULES: dict[str, Rule] = {
    "exp": forms.exponential(1.0),
    "exp2": forms.exponential(math.log(2)),
    "log": forms.logarithm(1.0),
    "log2": forms.logarithm(math.log(2)),
    "log10": forms.logarithm(math.log(10)),
    "sqrt": lambda form: forms.power(form, 0.5),
}
SMOOTH_FUNCTIONS = frozenset(_GUARDS)
"""By their names in NumPy or in `scipy.special`."""


@cache
def smooth_function(name: str, library: str) -> Operation:
    """Return the operation for one of the SMOOTH_FUNCTIONS, as a library such as math computes it."""
    if (function := getattr(np, name, None)) is None:
        import scipy.special

        function = getattr(scipy.special, name)
    return Operation(name, function, _FORM_RULES.get(name), _GUARDS[name])

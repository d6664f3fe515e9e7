"""NumPy's ufuncs on arrays with boxes, by applying an operation on traced numbers to each boxed element."""

import math
import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.tracing.arrays import as_doubles, boxes, elements, is_boxed
from engine.tracing.operations import ARRAY_POWER, DIVIDE, SMOOTH_FUNCTIONS, smooth_function
from engine.tracing.operators import combine_quietly
from engine.tracing.scalars import Number, apply, extreme_of_two, rerounded


def smooth(name: str, library: str, *operands: Any) -> Any:
    """Return one of the SMOOTH_FUNCTIONS of Numbers and floats, as a library computes it."""
    operation = smooth_function(name, library)
    if Number in map(type, operands):
        return apply(operation, *operands)
    return float(operation.function(*operands))


def _divide(one: Any, other: Any) -> Any:
    return one / other if type(other) is float and other else combine_quietly(DIVIDE, one, other)


def _log_of_sum(one: Any, other: Any) -> Any:
    if one == -math.inf or other == -math.inf:
        return other if one == -math.inf else one
    return smooth("logaddexp", "numpy", one, other)


_larger, _smaller = partial(extreme_of_two, largest=True), partial(extreme_of_two, largest=False)
_RULES: dict[str, Callable[..., Any]] = {
    **{name: partial(smooth, name, "numpy") for name in SMOOTH_FUNCTIONS},
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "divide": _divide,
    "negative": operator.neg,
    "reciprocal": partial(_divide, 1.0),
    "square": lambda x: x * x,
    "hypot": lambda x, y: rerounded(smooth("sqrt", "numpy", x * x + y * y), "hypot"),
    "logaddexp": _log_of_sum,
    "xlogy": lambda x, y: x and rerounded(x * smooth("log", "numpy", y), "xlogy"),
    **dict.fromkeys(["power", "float_power"], partial(combine_quietly, ARRAY_POWER)),
    **dict.fromkeys(["positive", "conjugate"], operator.pos),
    **dict.fromkeys(["absolute", "fabs"], abs),
    **dict.fromkeys(["maximum", "fmax"], _larger),
    **dict.fromkeys(["minimum", "fmin"], _smaller),
    "sign": lambda x: 1 if x > 0 else -1 if x < 0 else 0,
    "heaviside": lambda x, at_zero: 1 if x > 0 else 0 if x < 0 else at_zero,
    "copysign": lambda x, y: -abs(x) if y < 0 else abs(x),
    "floor": math.floor,
    "ceil": math.ceil,
    "trunc": math.trunc,
    "rint": round,
    "floor_divide": operator.floordiv,
    "remainder": operator.mod,
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
    "equal": operator.eq,
    "not_equal": operator.ne,
    "logical_not": operator.not_,
    "logical_and": lambda x, y: bool(x and y),
    "logical_or": lambda x, y: bool(x or y),
    # A comparison with infinity checks that the number is finite.
    "isfinite": lambda x: x < math.inf,
    **dict.fromkeys(["isnan", "isinf"], lambda x: not x < math.inf),
}


def has_rule(ufunc: np.ufunc) -> bool:
    return ufunc.__name__ in _RULES


def apply_ufunc(ufunc: np.ufunc, *operands: Any, **options: Any) -> NDArray[Any]:
    """Return a ufunc's result with boxes. The ufunc itself broadcasts, and computes the plain elements."""
    with np.errstate(all="ignore"):
        # The operands are copied first, since `out` may be one of them.
        arrays = [as_doubles(np.array(each)) for each in operands]
        result = np.asarray(ufunc(*arrays, **options))
        if result.dtype not in (np.float64, bool):
            raise TypeError("Only doubles are traced.")
        arrays = [each if each.shape == result.shape else np.full(result.shape, each) for each in arrays]
        traced = reduce(operator.or_, map(is_boxed, arrays)) & options.get("where", True)
        columns = [elements(each[traced]) for each in arrays]
        if result.dtype != bool and any((np.isnan(each) > is_boxed(each))[traced].any() for each in arrays):
            raise ValueError("NaN is not traced.")
        result[traced] = boxes(list(map(_RULES[ufunc.__name__], *columns)))
    return result

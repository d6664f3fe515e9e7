"""The functions of NumPy and SciPy that can be traced, other than ufuncs, by their names.

Each rule takes the arguments of the function that it stands for, as the user gave them. It raises an error
for any that it does not know, and the call is then an escape.
"""

import bisect
import math
from collections.abc import Callable
from functools import partial, reduce
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from engine.tracing.arrays import TracedArray, as_doubles, boxes, elements, objects
from engine.tracing.operations import DOT, ENTRY, matrix_function
from engine.tracing.scalars import Number, Scalar, apply, as_numpy, rerounded, total
from engine.tracing.selections import extreme_value, select, traced_sorted


def _data(value: Any) -> Any:
    """Return anything like an array as an array of doubles with boxes."""
    array = TracedArray.of(value)
    return as_doubles(array._data if type(array) is TracedArray else array)


def _wrapped(value: Any) -> Any:
    return TracedArray(_data(value))


def _shaped(values: list[Any], shape: tuple[int, ...]) -> Any:
    """Return values as an array of a shape, or as a scalar for the shape ()."""
    array = boxes(values).reshape(shape)
    return (TracedArray(array) if array.dtype == np.float64 else array)[()]


def _as_element(value: Any) -> Any:
    """Return a position, a Number or a float as it would come out of an array."""
    return np.intp(value) if type(value) is int else as_numpy(value)


def _rows(data: Any, length: int) -> list[list[Any]]:
    """Return the elements of an array in rows of a length."""
    flat = elements(data)
    if any([each != each for each in flat if type(each) is float]):  # noqa: C419
        raise ValueError("NaN is not traced.")
    return [flat[start : start + length] for start in range(0, len(flat), length)]


def _reduction(reduce_row: Callable[[list[Any]], Any]) -> Callable[..., Any]:
    """Return the rule that applies a function of a list along an axis."""

    def rule(a: Any, axis: Any = None, *, keepdims: bool = False, dtype: Any = None) -> Any:
        data = _data(a)
        if np.dtype(dtype) != np.float64:
            raise TypeError("Only doubles are traced.")
        if axis is None and not keepdims:
            return _as_element(reduce_row(*_rows(data, data.size)))
        axes = np.lib.array_utils.normalize_axis_tuple(range(data.ndim) if axis is None else axis, data.ndim)
        moved = data.transpose([*(each for each in range(data.ndim) if each not in axes), *axes])
        shape = tuple(
            1 if at in axes else size for at, size in enumerate(data.shape) if keepdims or at not in axes
        )
        return _shaped(list(map(reduce_row, _rows(moved, math.prod(data.shape[at] for at in axes)))), shape)

    return rule


def _along(change_row: Callable[[list[Any]], list[Any]], a: Any, axis: int | None) -> Any:
    """Return an array with each row along an axis changed by a function of a list."""
    moved = _data(a).ravel() if axis is None else _data(a).swapaxes(axis, -1)
    changed = _shaped(
        [each for row in _rows(moved, moved.shape[-1]) for each in change_row(row)], moved.shape
    )
    return changed.swapaxes(axis or 0, -1)


def _sum(a: Any, axis: Any = None, **options: Any) -> Any:
    """Add along an axis. Two sums are one object only if NumPy adds them in the same order."""
    data = _data(a)

    # The order in which NumPy adds depends on the layout, and on where the zeros are.
    def add(row: list[Any]) -> Any:
        zeros = tuple(at for at, each in enumerate(row) if type(each) is float and not each)
        return total(row, (data.shape, data.strides, None if data.ndim == 1 else axis, zeros))

    return _reduction(add)(a, axis, **options)


def _mean(a: Any, axis: Any = None, **options: Any) -> Any:
    sums = _sum(a, axis, **options)
    return sums / (_data(a).size // sums.size)


def _variance(a: Any, axis: Any = None, *, ddof: int = 0, keepdims: bool = False) -> Any:
    sums = _sum((_wrapped(a) - _mean(a, axis, keepdims=True)) ** 2, axis, keepdims=keepdims)
    return sums / (_data(a).size // sums.size - ddof)


def _quantile(a: Any, q: float, axis: Any = None) -> Any:
    """Return one quantile, interpolated linearly as NumPy does by default."""

    def interpolate(row: list[Any]) -> Any:
        ordered, (share, place) = traced_sorted(row), math.modf(float(q) * (len(row) - 1))
        below = ordered[int(place)]
        return (
            rerounded((1 - share) * below + share * ordered[int(place) + 1], "quantile") if share else below
        )

    return _reduction(interpolate)(a, axis)


def _ranks(row: list[Any]) -> list[float]:
    """Return each number's rank, which equal ones share."""
    order = select(row, None, False, False)
    ranks = accumulate((float(row[one] < row[other]) for one, other in pairwise(order)), initial=0.0)
    return [rank for _, rank in sorted(zip(order, ranks, strict=True))]


def _by_ranks(function: Callable[..., Any], axis_place: int) -> Callable[..., Any]:
    """Return the rule for a function that needs only the order. NumPy then places equal numbers as usual."""

    def rule(a: Any, *more: Any, **options: Any) -> Any:
        axis = options.get("axis", more[axis_place] if len(more) > axis_place else -1)
        return function(_along(_ranks, a, axis)._data, *more, **options)

    return rule


def _partition(a: Any, kth: Any, axis: int = -1) -> Any:
    """Partition each row as NumPy would partition its ranks."""

    def partitioned(row: list[Any]) -> list[Any]:
        by_rank = dict(zip(ranks := _ranks(row), row, strict=True))
        return [by_rank[rank] for rank in np.partition(ranks, kth).tolist()]

    return _along(partitioned, a, axis)


def _searchsorted(a: Any, v: Any, side: str = "left") -> Any:
    search = partial({"left": bisect.bisect_left, "right": bisect.bisect_right}[side], elements(_data(a)))
    return _shaped(list(map(search, elements(_data(v)))), _data(v).shape)


def _interpolate(x: Any, xp: Any, fp: Any) -> Any:
    """Interpolate linearly between knots, and hold the end values beyond them."""
    knots, heights = _wrapped(xp), _wrapped(fp)
    x = np.clip(_wrapped(x), knots[0], knots[-1])
    right = np.clip(np.searchsorted(knots, x), 1, len(knots) - 1)
    slope = (heights[right] - heights[right - 1]) / (knots[right] - knots[right - 1])
    return heights[right - 1] + slope * (x - knots[right - 1])


def _clip(a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None) -> Any:
    for bound, keep in (a_min, np.maximum), (min, np.maximum), (a_max, np.minimum), (max, np.minimum):
        a = a if bound is None else keep(_wrapped(a), _wrapped(bound))
    return a


def _is_close(a: Any, b: Any, rtol: float = 1e-5, atol: float = 1e-8) -> Any:
    a, b = _wrapped(a), _wrapped(b)
    if np.isinf(b).any():
        raise ValueError("Only finite numbers are traced.")
    return abs(a - b) <= atol + rtol * abs(b)


def _as_type(a: Any, dtype: Any, copy: bool = True) -> Any:
    """Convert an array. Integers and booleans are found by comparisons."""
    kind = np.dtype(dtype)
    if kind == np.float64:
        return a.copy() if copy else a
    if kind.kind == "O":
        return objects(_data(a))
    return {"b": lambda: a != 0, "i": lambda: np.trunc(a), "u": lambda: np.trunc(a)}[kind.kind]().astype(kind)


def _scalar_product(one: list[Any], other: list[Any], variant: Any) -> Any:
    """Return the scalar product of two lists, in an order of steps that `variant` stands for."""
    pairs: list[Any] = [
        (x, y)
        for x, y in zip(one, other, strict=True)
        if (type(x) is Number or x) and (type(y) is Number or y)
    ]
    if len(pairs) < 2 or not any(type(x) is Number or type(y) is Number for x, y in pairs):
        return total([x * y for x, y in pairs], None)
    return apply(DOT, *(x for x, _ in pairs), *(y for _, y in pairs), variant=variant)


def _matrix_product(a: Any, b: Any) -> Any:
    """Multiply as `matmul` and `dot` do, where the right operand is a vector or a matrix."""
    left, right = _data(a), _data(b)
    if not (left.ndim and right.ndim):
        return _wrapped(a) * _wrapped(b)
    if right.ndim > 2 or np.isinf(left).any() or np.isinf(right).any():
        raise ValueError("Only products with a finite vector or matrix are traced.")
    rows, columns = _rows(left, left.shape[-1]), _rows(right.T, len(right))
    # BLAS may round two equal rows differently, by their places.
    layout = left.shape, left.strides, right.shape, right.strides
    products = [
        _scalar_product(row, column, (layout, i, j))
        for i, row in enumerate(rows)
        for j, column in enumerate(columns)
    ]
    return _shaped(products, left.shape[:-1] + right.shape[1:])


def _norm(x: Any, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Any:
    """Return a norm of vectors, or the Frobenius norm of a matrix."""
    x = _wrapped(x)
    if not (ord is None or isinstance(ord, str)) and not (isinstance(axis, int) or x.ndim == 1):
        raise ValueError("Only the norms of vectors and Frobenius's are traced.")
    if ord is None or (not isinstance(ord, Scalar) and ord in (2, "fro")):
        return np.sqrt(_sum(x * x, axis, keepdims=keepdims))
    if abs(ord) == math.inf:
        return (np.max if ord > 0 else np.min)(abs(x), axis, keepdims=keepdims)
    return _sum(abs(x) ** ord, axis, keepdims=keepdims) ** (1 / ord)


def _of_matrix(name: str, a: Any, shape: tuple[int, ...], right: Any = ()) -> Any:
    """Return a `matrix_function` of a square matrix, and for "solve" of a right-hand side, in a shape."""
    [size] = set(_data(a).shape)
    if _data(a).ndim != 2:
        raise ValueError("Only one matrix is traced.")
    operands = *elements(_data(a)), *elements(_data(right))
    if Number not in map(type, operands):
        return getattr(np.linalg, name)(_data(a), *[_data(right)] * (name == "solve"))
    found = apply(matrix_function(name, size), *operands)
    return _shaped([apply(ENTRY, found, float(at)) for at in range(math.prod(shape))], shape)


def _solve(a: Any, b: Any, *, assume_a: str = "gen") -> Any:
    if len(a) != len(b) or np.ndim(b) > 2 or assume_a[:3] not in ("gen", "pos", "sym"):
        raise ValueError("Only one full system is traced.")
    return _of_matrix("solve", a, np.shape(b), b)


def _pseudo_inverse(a: Any) -> Any:
    """Invert a matrix of full rank. Any other leaves the solution unresolved."""
    a = _wrapped(a)
    if a.shape[0] < a.shape[1]:
        return _pseudo_inverse(a.T).T
    return _solve(a, np.eye(len(a))) if a.shape[0] == a.shape[1] else _solve(a.T @ a, a.T)


def _least_squares(a: Any, b: Any, rcond: None = None) -> tuple[Any, ...]:
    """Return the solution and the rank. Code that uses the residuals or the singular values then fails."""
    if rcond is not None:
        raise ValueError("No cut-off is traced.")
    return _pseudo_inverse(a) @ _wrapped(b), None, min(np.shape(a)), None


def _sign_and_log_of_determinant(a: Any) -> tuple[Any, Any]:
    determinant = _of_matrix("det", a, ())
    return np.sign(determinant), np.log(abs(determinant))


def _log_sum_exp(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return np.log(_sum(np.exp(_wrapped(a)), axis, keepdims=keepdims))


def _softmax(x: Any, axis: Any = None) -> Any:
    powers = np.exp(_wrapped(x))
    return powers / _sum(powers, axis, keepdims=True)


def _distances(one: Any, other: Any, metric: str = "euclidean", *, p: Any = 2, w: Any = 1) -> Any:
    """Return the weighted distances between two sets of points, as `cdist` defines them."""
    power = {"euclidean": 2, "sqeuclidean": 2, "cityblock": 1, "minkowski": p}[metric]
    gaps = _wrapped(one)[:, None] - _wrapped(other)[None]
    sums = _sum(_wrapped(w) * (gaps * gaps if metric.endswith("euclidean") else abs(gaps) ** power), -1)
    return (
        sums if metric == "sqeuclidean" else np.sqrt(sums) if metric == "euclidean" else sums ** (1 / power)
    )


def _weighted_counts(x: Any, weights: Any, minlength: int = 0) -> Any:
    """Add each weight to the bin that x names, as `bincount` does."""
    sums = [0.0] * len(np.bincount(x, minlength=minlength))
    for place, weight in zip(x, elements(_data(weights)), strict=True):
        sums[place] += weight
    return _shaped(sums, (len(sums),))


def _choice(rng: Any, a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
    """Draw with given probabilities from the same random numbers as NumPy, by inverting their running sum."""
    if not (replace or size in (None, 1)) or p is None or not (_wrapped(p) >= 0).all():
        raise ValueError("Only draws with replacement are traced.")
    sums = np.cumsum(_wrapped(p))
    places = _searchsorted(sums / sums[-1], rng.random(size), "right")
    if np.ndim(a):
        return TracedArray.of(a)[places]
    return int(places) if size is None else places


_largest, _smallest = (_reduction(partial(extreme_value, largest=largest)) for largest in (True, False))

EXACT_RULES: dict[str, Callable[..., Any]] = {
    "sum": _sum,
    "mean": _mean,
    **dict.fromkeys(["dot", "matmul"], _matrix_product),
    **dict.fromkeys(["max", "amax"], _largest),
    **dict.fromkeys(["min", "amin"], _smallest),
    "ptp": lambda a, axis=None: _largest(a, axis) - _smallest(a, axis),
    "argmax": _reduction(lambda row: select(row, None, True, True)[0]),
    "argmin": _reduction(lambda row: select(row, None, False, True)[0]),
    "sort": lambda a, axis=-1, kind=None, stable=None: _along(traced_sorted, a, axis),
    "argsort": _by_ranks(np.argsort, 0),
    "lexsort": _by_ranks(np.lexsort, 0),
    "argpartition": _by_ranks(np.argpartition, 1),
    "partition": _partition,
    "searchsorted": _searchsorted,
    "median": lambda a, axis=None: _quantile(a, 0.5, axis),
    "quantile": _quantile,
    "percentile": lambda a, q, axis=None: _quantile(a, q / 100, axis),
    "clip": _clip,
    "nan_to_num": lambda x, **options: np.where(np.isfinite(x), x, np.nan_to_num(_data(x), **options))[()],
    **dict.fromkeys(
        ["round", "around"], lambda a, decimals=0: np.rint(_wrapped(a) * 10.0**decimals) / 10.0**decimals
    ),
    "isclose": _is_close,
    "allclose": lambda *given, **options: bool(_is_close(*given, **options).all()),
    "array_equal": lambda a, b: _data(a).shape == _data(b).shape and bool((_wrapped(a) == _wrapped(b)).all()),
    "astype": _as_type,
    "bincount": _weighted_counts,
    "choice": _choice,
    "solve": _solve,
    "det": lambda a: _of_matrix("det", a, ()),
    "cholesky": lambda a: _of_matrix("cholesky", a, _data(a).shape),
}
"""Rules whose results are the same object only where NumPy's are the same number."""

REORDERED_RULES: dict[str, Callable[..., Any]] = {
    "var": _variance,
    "std": lambda *given, **options: np.sqrt(_variance(*given, **options)),
    "norm": _norm,
    "inv": lambda a: _solve(a, np.eye(len(a))),
    "pinv": _pseudo_inverse,
    "lstsq": _least_squares,
    "slogdet": _sign_and_log_of_determinant,
    "matrix_power": lambda a, n: reduce(_matrix_product, [a] * n),
    "pdist": lambda x, *more, **options: _distances(x, x, *more, **options)[np.triu_indices(len(x), 1)],
    "interp": _interpolate,
    "linspace": lambda start, stop, num=50: start + (stop - start) * np.linspace(0, 1, num),
    "softmax": _softmax,
    "logsumexp": _log_sum_exp,
    "cdist": _distances,
    "normal": lambda rng, loc=0.0, scale=1.0, size=None: (
        loc
        + abs(scale)
        * rng.standard_normal(np.broadcast_shapes(np.shape(loc), np.shape(scale)) if size is None else size)
    ),
}
"""Rules that agree with NumPy on paper, by steps that may be in another order."""

"""NumPy arrays that hold traced numbers.

Such an array wraps a real array of doubles, in which each traced number is boxed: written as a NaN whose
spare bits say which one it is. So indexing, views, reshaping and assignment are NumPy's own. The wrapper is
no subclass of ndarray, because compiled code could then read those NaNs unnoticed.
"""

import struct
from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import NDArray

from engine.arrays import Bools, Floats
from engine.tracing.escapes import Cause
from engine.tracing.evaluation import probe_value
from engine.tracing.scalars import TRACED, Number, Scalar, as_numpy, bare
from engine.tracing.trace import TRACE

_TAG = 0x7FFC
"""The top 16 bits of a box. Arithmetic makes no such NaN from other numbers."""
_BOXED = TRACE.new_table()
"""Each boxed number, by the bits of its box."""
_BITS = count(_TAG << 48)
_AS_BITS, _AS_DOUBLE = struct.Struct("q"), struct.Struct("d")


def box(value: Any) -> Any:
    """Return the NaN that stands for a traced number, or any other value as it is."""
    if type(value) not in TRACED:
        return value
    number = bare(value)
    if number.boxed is None:
        _BOXED[bits := next(_BITS)] = number
        [number.boxed] = _AS_DOUBLE.unpack(_AS_BITS.pack(bits))
    return number.boxed


def unbox(value: np.float64) -> Any:
    """Return an element of an array as the user's code should get it."""
    return (
        value if value == value else as_numpy(_BOXED.get(_AS_BITS.unpack(_AS_DOUBLE.pack(value))[0], value))
    )


def is_boxed(data: NDArray[Any]) -> Bools:
    return data.view(np.int64) >> 48 == _TAG if data.dtype == np.float64 else np.zeros(data.shape, bool)


def as_doubles(array: NDArray[Any]) -> Floats:
    """Return an array of doubles, integers or booleans as doubles. No other precision is traced."""
    if array.dtype != np.float64 and array.dtype.kind not in "iub":
        raise TypeError("Only doubles are traced.")
    return array.astype(np.float64, copy=False)


def can_wrap(value: object) -> bool:
    """Return whether a value is an array of doubles, or of integers, from which one may be computed."""
    return type(value) is np.ndarray and (value.dtype == np.float64 or value.dtype.kind == "i")


def elements(data: Any) -> list[Any]:
    """Return the Numbers and floats in an array with boxes, as a flat list."""
    flat = np.asarray(data, np.float64).ravel()
    pairs = zip(flat.tolist(), flat.view(np.int64).tolist(), strict=True)
    return [value if value == value else _BOXED.get(bits, value) for value, bits in pairs]


def objects(data: Any) -> NDArray[Any]:
    """Return the Numbers and floats in an array with boxes, as an array of objects."""
    return np.fromiter(elements(data), object).reshape(np.shape(data))


def boxes(values: list[Any]) -> NDArray[Any]:
    """Return a flat array of some values, with boxes for the traced ones."""
    return np.array([(type(each) is Number and each.boxed) or box(each) for each in values])


def at_probe(data: Any) -> Floats:
    """Return an array with each box replaced by its number's value at the probe."""
    return np.array(list(map(probe_value, elements(data)))).reshape(np.shape(data))


class TracedArray(NDArrayOperatorsMixin):
    """Stands for an array. Its operators and methods all go through `Scalar.call_numpy`."""

    __slots__ = ("_data",)

    __class__ = property(lambda _: np.ndarray)
    __hash__ = None  # type: ignore[assignment]
    __array_ufunc__ = Scalar.__array_ufunc__
    __array_function__ = Scalar.__array_function__

    def __init__(self, data: NDArray[Any]) -> None:
        object.__setattr__(self, "_data", data)

    @staticmethod
    def of(value: Any) -> Any:
        """Return anything like an array as a TracedArray, or as a plain array if it needs no wrapper."""
        return value if type(value) is TracedArray else Scalar.call_numpy(np.asarray, value)

    def converted(self, cause: Cause) -> Floats:
        """Return the plain array at the probe, for code that cannot be traced."""
        if not is_boxed(self._data).any():
            return self._data  # type: ignore[no-any-return]
        TRACE.note_conversion(cause)
        return at_probe(self._data)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if dtype is not None and np.dtype(dtype) == object:
            return objects(self._data) if self.dtype == np.float64 else self._data.astype(object)
        return np.array(self.converted("float"), dtype, copy=copy)

    def __getitem__(self, index: Any) -> Any:
        found = self._data[index]
        return TracedArray(found) if type(found) is np.ndarray else unbox(found)

    def __setitem__(self, index: Any, value: Any) -> None:
        if self._data.dtype != np.float64:
            value = TracedArray.of(value).astype(self._data.dtype)
        elif type(value) not in TRACED and type(value) is not float:
            value = TracedArray.of(value)
        self._data[index] = value._data if type(value) is TracedArray else box(value)

    def __len__(self) -> int:
        return len(self._data)

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, value: object) -> bool:
        return bool((self == value).any())

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __float__(self) -> float:
        return float(self.converted("float"))

    def __int__(self) -> int:
        return int(self.item())

    def __copy__(self, *_: object) -> "TracedArray":
        return TracedArray(self._data.copy(order="K"))

    __deepcopy__ = __copy__

    def __reduce_ex__(self, protocol: Any) -> Any:
        return self.converted("float").__reduce_ex__(protocol)

    def __format__(self, layout: str) -> str:
        return format(self.converted("text"), layout)

    def __str__(self) -> str:
        return format(self)

    def __repr__(self) -> str:
        return repr(self.converted("text"))

    def __getattr__(self, name: str) -> Any:
        if name in ("shape", "ndim", "size", "dtype", "flags", "strides", "itemsize", "nbytes"):
            return getattr(self._data, name)
        if name in ("T", "mT", "real"):
            return TracedArray(getattr(self._data, name))
        if name.startswith("_"):
            raise AttributeError(name)
        if callable(method := getattr(np.ndarray, name)):
            return partial(Scalar.call_numpy, method, self)
        return getattr(self.converted("float"), name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(self._data, name, value)

    def item(self, *index: Any) -> Any:
        value = self._data.item(*index)
        return value if value == value else bare(unbox(value))

    def tolist(self) -> Any:
        return (objects(self._data) if is_boxed(self._data).any() else self._data).tolist()

    def sort(self, *arguments: Any, **options: Any) -> None:
        self[...] = np.sort(self, *arguments, **options)

    def partition(self, *arguments: Any, **options: Any) -> None:
        self[...] = np.partition(self, *arguments, **options)

"""A vector of sixteen integers for the kernels, with +, −, ×, comparisons and `maximum`.

numba has no vector type, so this lends it LLVM's, which compiles to whatever the processor has. Left to the
auto-vectoriser, the running values of a row of the table go through memory at every cell.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import types
from numba.extending import intrinsic, models, overload, register_model

LANES = 16


class _Vector(types.Type):
    """The numba type of a vector of integers."""

    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"{LANES} x {element}")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    """Tells numba to hold a `_Vector` in an LLVM vector."""

    def __init__(self, manager: Any, vector: _Vector) -> None:
        machine_type = ir.VectorType(ir.IntType(vector.element.bitwidth), LANES)
        super().__init__(manager, vector, machine_type)  # type: ignore[no-untyped-call]


def _address(context: Any, builder: Any, array_type: Any, array: Any, row: Any) -> Any:
    """Emit the code for a pointer to a row of an array."""
    data = context.make_array(array_type)(context, builder, array).data
    pointer = context.get_value_type(_Vector(array_type.dtype)).as_pointer()
    return builder.gep(builder.bitcast(data, pointer), [row])


_intrinsic: Callable[[Any], Any] = intrinsic


@_intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    """Return a row of a contiguous array that is LANES wide."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, *arguments), align=4)

    return _Vector(array.dtype)(array, types.intp), emit


@_intrinsic
def store(_: Any, array: Any, row: Any, vector: Any) -> Any:
    """Write a vector to a row of a contiguous array that is LANES wide."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, array, *arguments[:2]), align=4)

    return types.void(array, types.intp, vector), emit


def _binary(instruction: Callable[[Any, Any, Any], Any], result: Any = None) -> Any:
    """Return a function of two vectors that compiles to an instruction, with the numba type `result`."""

    @_intrinsic
    def operation(_: Any, left: Any, right: Any) -> Any:
        return (result or left)(left, right), lambda _, builder, __, vectors: instruction(builder, *vectors)

    return operation


def _comparison(sign: str) -> Any:
    """Return a function that compares two vectors, and gives a bit for each lane."""

    def mask(builder: Any, left: Any, right: Any) -> Any:
        return builder.bitcast(builder.icmp_signed(sign, left, right), ir.IntType(LANES))

    return _binary(mask, types.uint16)


def _overload(function: Any, operation: Any) -> None:
    """Make an operator work on vectors."""

    @overload(function)
    def on_vectors(left: Any, right: Any) -> Any:
        def apply(left: Any, right: Any) -> Any:
            return operation(left, right)

        return apply if isinstance(left, _Vector) else None


maximum = _binary(
    lambda builder, left, right: builder.select(builder.icmp_signed(">", left, right), left, right)
)
_overload(operator.add, _binary(ir.IRBuilder.add))
_overload(operator.sub, _binary(ir.IRBuilder.sub))
_overload(operator.mul, _binary(ir.IRBuilder.mul))
_overload(operator.gt, _comparison(">"))
_overload(operator.ge, _comparison(">="))

"""The dynamic program at sixteen parameter points at once, one in each lane of a vector.

numba has no vector type, so the first half of this file lends it LLVM's, which compiles to whatever the
processor has. Left to the auto-vectoriser, a row's running values go through memory at every cell.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import types
from numba.extending import intrinsic, models, overload, register_model
from numpy.typing import NDArray

from engine.arrays import Ints
from engine.compiling import kernel

LANES = 16
Scores = NDArray[np.signedinteger[Any]]
CaseChoices = NDArray[np.uint16]
"""For each cell, four masks with a bit for each lane."""

MODES = {"global": 0, "ends-free": 1, "local": 2}
GLOBAL, ENDS_FREE, LOCAL = MODES.values()
PAIR, DELETE, INSERT = b"MDI"
PAIR_WINS, DELETION_WINS, DELETION_GOES_ON, INSERTION_GOES_ON = range(4)
MATCHES, MISMATCHES, MATRIX, GAPS, SPACES, CORRECT, ROW, COLUMN, BEST, REMAINING, LENGTH = range(11)
"""The columns of a walker: its features so far, its cell, its score in all and still to walk, its moves."""
_OPEN, _EXTEND, _FLOOR, _RECORD = range(4)


class _Vector(types.Type):
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"{LANES} x {element}")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        machine_type = ir.VectorType(ir.IntType(vector.element.bitwidth), LANES)
        super().__init__(manager, vector, machine_type)  # type: ignore[no-untyped-call]


def _address(context: Any, builder: Any, array_type: Any, array: Any, row: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    pointer = context.get_value_type(_Vector(array_type.dtype)).as_pointer()
    return builder.gep(builder.bitcast(data, pointer), [row])


_intrinsic: Callable[[Any], Any] = intrinsic


@_intrinsic
def _load(_: Any, array: Any, row: Any) -> Any:
    """A row of a contiguous array that is LANES wide."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, *arguments), align=4)

    return _Vector(array.dtype)(array, types.intp), emit


@_intrinsic
def _store(_: Any, array: Any, row: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, array, *arguments[:2]), align=4)

    return types.void(array, types.intp, vector), emit


def _binary(instruction: Callable[[Any, Any, Any], Any], result: Any = None) -> Any:
    @_intrinsic
    def operation(_: Any, left: Any, right: Any) -> Any:
        return (result or left)(left, right), lambda _, builder, __, vectors: instruction(builder, *vectors)

    return operation


def _comparison(sign: str) -> Any:
    def mask(builder: Any, left: Any, right: Any) -> Any:
        return builder.bitcast(builder.icmp_signed(sign, left, right), ir.IntType(LANES))

    return _binary(mask, types.uint16)


def _define(function: Any, operation: Any) -> None:
    @overload(function)
    def on_vectors(left: Any, right: Any) -> Any:
        def apply(left: Any, right: Any) -> Any:
            return operation(left, right)

        return apply if isinstance(left, _Vector) else None


_larger = _binary(
    lambda builder, left, right: builder.select(builder.icmp_signed(">", left, right), left, right)
)
_define(operator.add, _binary(ir.IRBuilder.add))
_define(operator.sub, _binary(ir.IRBuilder.sub))
_define(operator.gt, _comparison(">"))
_define(operator.ge, _comparison(">="))


@kernel
def fill(
    first: Ints,
    second: Ints,
    table: Ints,
    mode: int,
    weights: Ints,
    frontier: Scores,
    top: int,
    bottom: int,
    width: int,
    choices: CaseChoices,
    walkers: Ints,
) -> None:
    """Advance the frontier from row `top` to row `bottom`, over the columns up to `width`.

    `frontier[0]` is each cell's best score, and `frontier[1]` that of a deletion into the cell below.
    Rows of `choices` are used in turn, so a single one discards them. Unless the mode is global, each
    walker moves to the first cell that beats its score and at which an alignment may end.
    """
    letters = len(table)
    pair_scores = np.empty((letters * letters, LANES), frontier.dtype)
    for upper in range(letters):
        for lower in range(letters):
            for lane in range(LANES):
                bonus = weights[lane, MATCHES if upper == lower else MISMATCHES]
                pair_scores[upper * letters + lower, lane] = (
                    bonus + weights[lane, MATRIX] * table[upper, lower]
                )
    per_lane = np.empty((4, LANES), frontier.dtype)
    for lane in range(LANES):
        per_lane[_OPEN, lane] = -weights[lane, GAPS]
        per_lane[_EXTEND, lane] = -weights[lane, SPACES]
        per_lane[_FLOOR, lane] = 0 if mode == LOCAL else np.iinfo(frontier.dtype).min
        per_lane[_RECORD, lane] = walkers[lane, BEST]
    opening, extending, floor = _load(per_lane, _OPEN), _load(per_lane, _EXTEND), _load(per_lane, _FLOOR)
    best, deleting = frontier[0], frontier[1]

    if top == 0:
        edge = opening - opening
        for column in range(width + 1):
            _store(best, column, edge)
            _store(deleting, column, edge - opening - extending)
            if mode == GLOBAL:
                edge = (edge if column else edge - opening) - extending

    for row in range(top + 1, bottom + 1):
        marks = choices[(row - top - 1) % len(choices)]
        scores = first[row - 1] * letters
        diagonal = edge = _load(best, 0)
        if mode == GLOBAL:
            edge = _load(deleting, 0)
            _store(best, 0, edge)
            _store(deleting, 0, edge - extending)
        inserted = edge - opening - extending
        for column in range(width):
            paired = diagonal + _load(pair_scores, scores + second[column])
            diagonal, deleted = _load(best, column + 1), _load(deleting, column + 1)
            not_inserted = _larger(_larger(paired, floor), deleted)
            here = _larger(not_inserted, inserted)
            opened = here - opening
            marks[column, PAIR_WINS] = paired >= here
            marks[column, DELETION_WINS] = deleted >= here
            # A gap that goes on loses a tie to a pair, and a deletion wins one against an insertion.
            marks[column, DELETION_GOES_ON] = (deleted >= opened) & (deleted > paired - opening)
            marks[column, INSERTION_GOES_ON] = inserted > not_inserted - opening
            _store(best, column + 1, here)
            _store(deleting, column + 1, _larger(deleted, opened) - extending)
            inserted = _larger(inserted, not_inserted - opening) - extending

        if mode != GLOBAL:
            for column in range(1 if mode == LOCAL or row == len(first) else len(second), width + 1):
                if _load(best, column) > _load(per_lane, _RECORD):
                    for lane in range(LANES):
                        if best[column, lane] > per_lane[_RECORD, lane]:
                            per_lane[_RECORD, lane] = best[column, lane]
                            walkers[lane, BEST] = walkers[lane, REMAINING] = best[column, lane]
                            walkers[lane, ROW], walkers[lane, COLUMN] = row, column


@kernel
def walk(
    first: Ints,
    second: Ints,
    table: Ints,
    mode: int,
    weights: Ints,
    partners: Ints,
    top: int,
    choices: CaseChoices,
    walkers: Ints,
    moves: NDArray[np.uint8],
) -> None:
    """Follow each lane's choices back to row `top`, counting features and writing moves, last first."""
    for lane in range(LANES):
        walker, bit = walkers[lane], 1 << lane
        row, column, length = walker[ROW], walker[COLUMN], walker[LENGTH]
        later = moves[lane, length - 1] if length else PAIR
        while row > top or (row == 0 and column > 0):
            if mode == LOCAL and later == PAIR and walker[REMAINING] == 0:
                break
            inside = row > 0 and column > 0
            move = DELETE if row > 0 else INSERT
            if inside:
                above = row - top - 1
                if later == DELETE and choices[above, column - 1, DELETION_GOES_ON] & bit:
                    move = DELETE
                elif later == INSERT and choices[above, column - 1, INSERTION_GOES_ON] & bit:
                    move = INSERT
                elif choices[above, column - 1, PAIR_WINS] & bit:
                    move = PAIR
                elif not choices[above, column - 1, DELETION_WINS] & bit:
                    move = INSERT
            row -= move != INSERT
            column -= move != DELETE
            if move == PAIR:
                kind = MATCHES if first[row] == second[column] else MISMATCHES
                entry = table[first[row], second[column]]
                walker[kind] += 1
                walker[MATRIX] += entry
                walker[CORRECT] += partners[row] == column
                walker[REMAINING] -= weights[lane, kind] + weights[lane, MATRIX] * entry
            elif inside or mode == GLOBAL:
                walker[GAPS] += move != later
                walker[SPACES] += 1
                walker[REMAINING] -= weights[lane, SPACES] + weights[lane, GAPS] * (move != later)
            moves[lane, length] = later = move
            length += 1
        walker[ROW], walker[COLUMN], walker[LENGTH] = row, column, length

"""NumPy's .npy and .npz: a matrix, a stack of them, or a sparse matrix saved by SciPy. Never a pickle."""

import math
from typing import IO, Any
from zipfile import ZipFile

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from engine.errors import InputError
from engine.formats import limits
from engine.formats.content import Content, library_errors
from engine.formats.cost_lists import listed_costs, refuse_nan
from engine.formats.reading import Found, Reading
from engine.instances import Costs
from engine.words import quoted


def read_npy(content: Content, reading: Reading) -> list[Found]:
    """Read a matrix or a stack of matrices."""
    with content.binary() as stream:
        return _matrices(_array(stream, content.size), "")


def read_npz(content: Content, archive: ZipFile, reading: Reading) -> list[Found]:
    """Read a SciPy sparse matrix, or else each array of two or three dimensions."""
    if reading.kind == "graph":
        raise InputError("This is NumPy, which holds costs, not a graph.")
    limits.check_count(len(archive.infolist()), limits.INSTANCES, "arrays")
    arrays = {}
    for member in archive.infolist():
        content.work.check()
        with archive.open(member) as stream:
            arrays[member.filename.removesuffix(".npy")] = _array(stream, member.file_size)
    if {"format", "shape", "data"} <= arrays.keys():
        return [_sparse(content, arrays["shape"])]
    names = [name for name, values in arrays.items() if values.ndim in (2, 3)]
    if not names:
        raise InputError("There is no data: no array has two or three dimensions.")
    notices = tuple(
        f"Ignored the array {quoted(name)}, which is no matrix." for name in arrays if name not in names
    )
    return [found for name in names for found in _matrices(arrays[name], name, notices)]


def _array(stream: IO[bytes], size: int) -> NDArray[Any]:
    """Read one array. Its header is checked first, since NumPy allocates whatever that claims."""
    with library_errors("NumPy data"):
        read_header = (
            npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
        )
        shape, _, dtype = read_header(stream)
        if dtype.hasobject:
            raise InputError("The array holds pickled objects, which could run code and are never opened.")
        limits.check_count(math.prod(shape), limits.CELLS, "cells")
        if math.prod(shape) * dtype.itemsize > size:
            raise InputError("The array is cut short.")
        stream.seek(0)
        return npy.read_array(stream, allow_pickle=False)


def _check_type(values: NDArray[Any]) -> None:
    """Refuse an array that does not hold real numbers."""
    if values.dtype.kind not in "iufb":
        raise InputError(f"Costs must be real numbers, but the array holds {values.dtype}.")


def _note_rounding(costs: Costs, values: NDArray[Any]) -> Costs:
    """Record in the costs whether an integer among the `values` was too large for a double."""
    whole = values.dtype.kind in "iu" and costs.may_be_rounded
    return costs.with_rounding_of(np.unique(values).tolist()) if whole else costs


def _matrices(values: NDArray[Any], name: str, notices: tuple[str, ...] = ()) -> list[Found]:
    """Return an instance for a matrix, or for each matrix of a stack."""
    _check_type(values)
    if values.ndim not in (2, 3) or not values.size:
        raise InputError(f"An array of shape {values.shape} is neither a matrix nor a stack of matrices.")
    limits.check_count(max(values.shape), limits.VERTICES, "rows or columns")
    costs = np.ascontiguousarray(values, np.float64)
    refuse_nan(costs)
    if costs.ndim == 2:
        return [
            Found(
                _note_rounding(Costs.dense(costs).without_minus_infinity(), values),
                "NumPy matrix",
                notices,
                name,
            )
        ]
    limits.check_count(len(costs), limits.INSTANCES, "matrices")
    description = f"NumPy stack of {len(costs):,}, along the first axis"
    return [
        Found(
            _note_rounding(Costs.dense(matrix).without_minus_infinity(), values[place - 1]),
            description,
            notices,
            f"{name} {place}".strip(),
        )
        for place, matrix in enumerate(costs, 1)
    ]


def _sparse(content: Content, shape: NDArray[Any]) -> Found:
    """Read a sparse matrix. Repeated entries add up, as they do in SciPy."""
    from scipy.sparse import load_npz

    with content.binary() as stream, library_errors("SciPy sparse data"):
        limits.check_count(int(shape.max()), limits.VERTICES, "rows or columns")
        stored = load_npz(stream)
        if stored.format in ("csr", "csc", "bsr"):
            stored.check_format()
        matrix = stored.tocoo()
        matrix.sum_duplicates()
        height, width = matrix.shape
    _check_type(matrix.data)
    costs, notices = listed_costs(
        (int(height), int(width)), matrix.row, matrix.col, matrix.data.astype(np.float64), content.work
    )
    return Found(_note_rounding(costs, matrix.data), "SciPy sparse matrix", tuple(notices))

"""Finding d_F, d_G and k for an algorithm on some instances, as far as they can be known."""

from typing import Any

import numpy as np

from engine.bounds.growth import KnownStructure
from engine.errors import InputError
from engine.partition.dataset import Dataset
from engine.partition.function import PiecewiseFunction
from engine.partition.line_function import LineFunction
from engine.partition.slices import Slice
from engine.partition.survey import Survey

_ROUNDING = 1e-11
"""A coefficient this small beside the others of its piece is rounding error."""


def known_structure(data: Dataset[Any], domain: Slice, survey: Survey[Any] | None) -> KnownStructure:
    """Return the structure of a file's utility over `domain`, for files no larger than those of `data`.

    Unless a proof gives the shape of the pieces and boundaries, it is read from a survey of the whole
    domain. A mean over p instances has the boundaries of them all.
    """
    family, axes = data.family, domain.axes
    count = family.boundary_count(data.instances, domain)
    boundaries = None if count is None else count * int(np.bincount(data.files).max())
    if family.has_proven_structure:
        return KnownStructure(0, len(axes), boundaries)
    if survey is None or survey.slice != domain:
        return KnownStructure(None, None, boundaries)
    # Samples cannot show that a line is straight, and each value of a discrete axis has its own breaks.
    straight = len(axes) == 1 or (survey.exact and not any(axis.discrete for axis in axes))
    functions = survey.utility_functions.values()
    if count is not None and straight:
        # Along a line, each boundary and each end can be a piece of its own.
        most = 2 * count + 3 if len(axes) == 1 else _most_cells(count, 2)
        if (found := max(each.piece_count for each in functions)) > most:
            raise InputError(f"BOUNDARIES says {count:,}, too few for an instance with {found:,} pieces.")
    piece_dimension = 0 if survey.is_constant else None
    if survey.exact and not survey.is_constant:
        counts = [_linear_piece_count(each.function) for each in functions]
        if all(each and (count is None or each <= _most_cells(count, len(axes))) for each in counts):
            piece_dimension = len(axes)
    return KnownStructure(piece_dimension, len(axes) if straight else None, boundaries)


def _most_cells(boundaries: int, axes: int) -> int:
    """Return the most parts into which points can cut a line, or lines a plane."""
    return 1 + boundaries if axes == 1 else 1 + boundaries * (boundaries + 1) // 2


def _linear_piece_count(function: PiecewiseFunction) -> int | None:
    """Count the distinct linear functions that make up a function, or return None if it is curved.

    The utility can bend where the outcome stays the same, so this may be more than the partition's pieces.
    """
    if isinstance(function, LineFunction):
        series, breaks = np.pad(function.curve.coefficients, ((0, 0), (0, 2))), function.breaks
        if (np.abs(series[:, 2:]).max(axis=1) > _ROUNDING * np.abs(series[:, :2]).sum(axis=1)).any():
            return None
        slopes = 2 * series[:, 1] / np.diff(breaks)
        formulas = np.column_stack([series[:, 0] - slopes * (breaks[:-1] + breaks[1:]) / 2, slopes])
    else:
        formulas = function.planes  # type: ignore[attr-defined]
    sizes = np.abs(formulas).max(axis=0)
    return len(np.unique((formulas / np.where(sizes, sizes, 1)).round(7), axis=0))

"""How much of a parameter space each of its parts takes."""

from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.partition.family import Partition
from engine.partition.geometry import area, box
from engine.partition.steps import finite_end


def shares_of(partition: Partition[Any]) -> Floats:
    """By length or area. A range with no upper end counts to a little past its last breakpoint."""
    if partition.regions:
        areas: Floats = np.array([sum(map(area, each.cells)) for each in partition.regions])
        return areas / area(box(partition.axes))
    lengths = np.array([finite_end(piece.low, piece.high) - piece.low for piece in partition.pieces])
    return np.asarray(lengths / lengths.sum())

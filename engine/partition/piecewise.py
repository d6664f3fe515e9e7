"""From a partition to its piecewise function."""

from collections.abc import Sequence
from typing import Any

from engine.partition.family import Family, Instance, Outcome
from engine.partition.function import PiecewiseFunction
from engine.partition.line_function import LineFunction
from engine.partition.pieces import Partition


def with_values(partition: Partition[Any], values: Sequence[float]) -> PiecewiseFunction:
    """Return the function that has these values on the parts, except on those with a curve or planes."""
    if len(partition.axes) == 1:
        return LineFunction.of(partition, values)
    # A plane needs numba, which is slow to import.
    from engine.partition.plane_function import PlaneFunction

    return PlaneFunction.of(partition, values)


def piecewise_function(
    family: Family[Instance, Outcome], instance: Instance, partition: Partition[Outcome]
) -> PiecewiseFunction:
    """Return an instance's utility as a function on the partition's slice."""
    return with_values(partition, [family.utility(instance, outcome) for outcome in partition.outcomes])

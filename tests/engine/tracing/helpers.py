"""Tracing a program's text, and holding the result against plain runs of it."""

import copy
import math

import numpy as np

from engine.instances import LiveData
from engine.partition.slices import Slice
from engine.partition.space import from_unit, to_unit
from engine.tracing.algorithm import Algorithm
from engine.tracing.family import TracedFamily
from engine.tracing.hosts import InPlace
from engine.tracing.modules import Program
from engine.tracing.outcomes import frozen, without_floats

HEAD = """\
import bisect, copy, heapq, json, logging, math, random, statistics, sys
from math import exp, log
import numpy as np
PARAMETERS = {ranges}
def utility(items, outcome):
    return {utility}
def run(items, x, y=0.75):
"""
FIRST_LINE = 8
NEAR = 2e-8
"""A plain run that is within this share of the range from a boundary may fall on either side."""


def source(body, ranges=None, utility="0"):
    return HEAD.format(ranges=ranges or {"x": (0, 1)}, utility=utility) + f"    {body}\n"


def family_of(text, seconds=30):
    return TracedFamily.of(InPlace(Algorithm.from_program(Program("mine.py", text))), seconds)


def whole(family, fixed=None):
    """The slice of the first two parameters that are not fixed."""
    fixed = fixed or {}
    free = [name for name in family.space.names if name not in fixed][:2]
    return Slice.through(family.space, family.space.point(fixed), free)


def traced(text, instance=(), seconds=30, fixed=None):
    """The exact partition, or the reason why there is none."""
    family = family_of(text, seconds)
    return family.partition(LiveData.of(instance), whole(family, fixed))


def claims_at(partition, point):
    """For each part at or near a point: its outcome, its value if that varies, and whether it is at it."""
    unit = to_unit(point, partition.axes)
    for piece in partition.pieces:
        low, high = partition.axes[0].to_unit([piece.low, piece.high])
        if low - NEAR <= unit[0] <= high + NEAR or piece.low - 100 * math.ulp(point[0]) <= point[
            0
        ] <= piece.high + 100 * math.ulp(point[0]):
            yield (
                piece.outcome,
                piece.curve and float(piece.curve(point[0])),
                piece.low <= point[0] <= piece.high,
            )
    for region in partition.regions:
        for at, cell in enumerate(region.cells):
            corners = to_unit(cell, partition.axes)
            (across, up), (x, y) = (np.roll(corners, -1, 0) - corners).T, (unit - corners).T
            if (across * y - up * x >= -NEAR * np.hypot(across, up)).all():
                yield region.outcome, None if region.planes is None else region.planes[at] @ (1, *unit), True


def check(text, instance, partition, special=(), count=40):
    """Assert that the parts tile the slice, and that plain Python agrees with them."""
    assert not isinstance(partition, str), partition
    names, rng, axes = {}, np.random.default_rng(1), partition.axes
    exec(text, names)
    measure = names.get("utility") or names["cost"]
    shares = list(rng.random((count, len(axes))))
    if pieces := partition.pieces:
        assert [axes[0].low, *(each.high for each in pieces)] == [
            *(each.low for each in pieces),
            axes[0].high,
        ]
        for low, high in axes[0].to_unit(
            [(each.low, each.high) for each in pieces[:: 1 + len(pieces) // 40]]
        ):
            shares += [[low + 2 * NEAR], [rng.uniform(low, high)], [high - 2 * NEAR]] * bool(
                high - low > 4 * NEAR
            )
    else:
        cells = [to_unit(cell, axes) for region in partition.regions for cell in region.cells]
        areas = [np.sum(x * np.roll(y, -1) - y * np.roll(x, -1)) / 2 for x, y in map(np.transpose, cells)]
        assert abs(sum(areas) - 1) < 1e-7
        wide = [cell for cell, area in zip(cells, areas, strict=True) if area > NEAR]
        for cell in wide[:: 1 + len(wide) // 12]:
            # Not the centre, since a diagonal may be a line of ties.
            shares += list(0.999 * cell + 0.001 * (rng.dirichlet([9] * len(cell)) @ cell))
    scale = max(abs(outcome.utility) for outcome in partition.outcomes)
    for point in [*map(list, special), *from_unit(shares, axes).tolist()]:
        values = partition.slice.space.values(partition.slice.point_at(point))
        own = copy.deepcopy(instance)
        outcome = names["run"](own, **values)
        key = frozen(outcome)
        utility = measure(
            own,
            outcome,
            **{name: values[name] for name in measure.__code__.co_varnames[2 : measure.__code__.co_argcount]},
        )
        claims = list(claims_at(partition, point))
        assert any(
            (claimed.key == key or (without_floats(claimed.key) == without_floats(key)))
            and (
                math.isclose(claimed.utility, utility, rel_tol=1e-12, abs_tol=1e-14 * scale)
                if value is None
                else not inside or math.isclose(value, utility, rel_tol=1e-6, abs_tol=1e-8 * scale + 1e-12)
            )
            for claimed, value, inside in claims
        ), f"at {point}: plain {outcome!r} with {utility}, claimed {claims}\n{text}\n{instance!r}"

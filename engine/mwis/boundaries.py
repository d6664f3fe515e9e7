"""A small graph's boundary functions: every comparison of two scores that any greedy run might make."""

from decimal import Context, Decimal, localcontext
from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.instances import Graph
from engine.mwis.graphs import whole_weights
from engine.mwis.rule import has_beta
from engine.partition.slices import Slice

MAX_BOUNDARIES = 2_000
_MAX_SCORES = 500
_ZERO_TOLERANCE = Decimal("1e-30")


def boundaries(graph: Graph, slice: Slice) -> Floats | None:
    """Return the distinct half-planes a·x + b·y ≥ c that cross a slice, or None if there are too many.

    Each says that one vertex's score is at least that of a later vertex. So together they fix every pick,
    ties included. On a line, b is 0.
    """
    scores = _possible_scores(graph, has_beta(slice))
    if scores is None:
        return None
    earlier, later = np.nonzero(scores[:, :1] < scores[:, 0])
    terms, basis = scores[:, 1:], _basis(slice)
    differences = np.log(terms[later]) - np.log(terms[earlier])
    half_planes = differences @ basis.astype(np.float64)
    margin = 1e-9 * np.abs(differences).sum(axis=1)
    least, greatest = _extremes(half_planes, slice)
    near = differences[:, 1:].any(axis=1) & (least <= margin) & (greatest >= -margin)
    pairs = np.unique(np.hstack([terms[earlier[near]], terms[later[near]]]), axis=0)
    if len(pairs) > 5 * MAX_BOUNDARIES:
        return None
    half_planes = np.unique(_precise_half_planes(pairs, basis), axis=0)
    least, greatest = _extremes(half_planes, slice)
    # The end of a range can be a piece, but the edge of a box has no area.
    half_planes = half_planes[(least < 0) & (greatest >= 0 if len(slice.axes) == 1 else greatest > 0)]
    return half_planes if len(half_planes) <= MAX_BOUNDARIES else None


def _possible_scores(graph: Graph, with_beta: bool) -> Floats | None:
    """Return rows (vertex, w, d + 1, W) for every subset of neighbours that a vertex may have left.

    Without β, W is 1 throughout. The result is None if there are too many rows.
    """
    weights = whole_weights(graph.weights)
    rows: list[tuple[float, ...]] = []
    for vertex in np.flatnonzero(weights).tolist():
        states = {(1, weights[vertex] if with_beta else 1.0)}
        for other in graph.neighbours[graph.starts[vertex] : graph.starts[vertex + 1]]:
            states |= {(size + 1, total + with_beta * weights[other]) for size, total in states}
            if len(states) > _MAX_SCORES:
                break
        rows += [(vertex, weights[vertex], *state) for state in sorted(states)]
        if len(rows) > _MAX_SCORES:
            return None
    return np.array(rows, np.float64).reshape(-1, 4)


def _basis(slice: Slice) -> NDArray[np.object_]:
    """Return the matrix of fractions that turns differences in (ln w, ln (d + 1), ln W) into (a, b, c)."""
    x_step, y_step = (*slice.directions, (0, 0))[:2]
    return np.array([(0, 0, 1), *zip(x_step, y_step, (-each for each in slice.origin), strict=True)], object)


def _extremes(half_planes: Floats, slice: Slice) -> Floats:
    """Return two rows: the least and the greatest of a·x + b·y − c on the slice."""
    ends = np.minimum([(axis.low, axis.high) for axis in slice.axes], 1e300)
    terms = np.sort(half_planes[:, : len(ends), None] * ends, axis=2)
    extremes: Floats = terms.sum(axis=1).T - half_planes[:, 2]
    return extremes


def _precise_half_planes(pairs: Floats, basis: NDArray[np.object_]) -> Floats:
    """Return where the first of two triples (w, d + 1, W) wins, rounded once to keep equal lines equal."""
    rows = []
    with localcontext(Context(prec=40)):
        log = cache(lambda value: Decimal(value).ln())
        decimals = np.array([[Decimal(each.numerator) / each.denominator for each in row] for row in basis])
        for pair in pairs.tolist():
            differences = [
                log(later) - log(earlier) for earlier, later in zip(pair[:3], pair[3:], strict=True)
            ]
            a, b, c = (term if abs(term) > _ZERO_TOLERANCE else 0 for term in differences @ decimals)
            if a or b:
                rows.append([float(term / max(abs(a), abs(b))) for term in (a, b, c)])
    return np.array(rows, np.float64).reshape(-1, 3)

"""A small graph's boundary functions: every comparison of two scores that any run might make."""

from collections.abc import Sequence
from decimal import Context, Decimal, localcontext
from functools import cache

import numpy as np

from engine.arrays import Floats
from engine.instances import Graph
from engine.mwis.graphs import whole_weights
from engine.partition.space import Parameter

MOST_BOUNDARIES = 2_000
_MOST_SCORES = 500


def _scores(graph: Graph, with_around: bool) -> Floats | None:
    """Rows (vertex, w, d + 1, W) for whichever of its neighbours a vertex has left, by rising vertex."""
    weights = whole_weights(graph.weights)
    rows: list[tuple[float, ...]] = []
    for vertex in np.flatnonzero(weights).tolist():
        states = {(1, weights[vertex] if with_around else 1.0)}
        for other in graph.neighbours[graph.starts[vertex] : graph.starts[vertex + 1]]:
            states |= {(size + 1, around + with_around * weights[other]) for size, around in states}
            if len(states) > _MOST_SCORES:
                break
        rows += [(vertex, weights[vertex], *state) for state in sorted(states)]
        if len(rows) > _MOST_SCORES:
            return None
    return np.array(rows, np.float64).reshape(-1, 4)


def boundaries(graph: Graph, axes: Sequence[Parameter]) -> Floats | None:
    """The distinct functions [a·α + b·β ≥ c] that vary in the ranges, or None if there are too many.

    Each says that one vertex's score is at least that of a later vertex. So their bits fix every pick,
    ties included.
    """
    scores = _scores(graph, len(axes) == 2)
    if scores is None:
        return None
    earlier, later = np.nonzero(scores[:, :1] < scores[:, 0])
    logs = np.log(scores[:, [2, 3, 1]])
    lines = logs[later] - logs[earlier]
    slack = 1e-9 * np.abs(lines).sum(axis=1)
    least, greatest = _reach(lines, axes)
    near = lines[:, :2].any(axis=1) & (least <= slack) & (greatest >= -slack)
    pairs = np.unique(np.hstack([scores[earlier[near], 1:], scores[later[near], 1:]]), axis=0)
    if len(pairs) > 5 * MOST_BOUNDARIES:
        return None
    lines = np.unique(_rounded_once(pairs), axis=0)
    least, greatest = _reach(lines, axes)
    # The end of a range can be a piece, but the edge of a box has no area.
    lines = lines[(least < 0) & (greatest >= 0 if len(axes) == 1 else greatest > 0)]
    return lines if len(lines) <= MOST_BOUNDARIES else None


def _reach(lines: Floats, axes: Sequence[Parameter]) -> Floats:
    """The least and the greatest of a·α + b·β − c."""
    ends = np.minimum([(axis.low, axis.high) for axis in axes], 1e300)
    terms = np.sort(lines[:, : len(axes), None] * ends, axis=2)
    reach: Floats = terms.sum(axis=1).T - lines[:, 2]
    return reach


def _rounded_once(pairs: Floats) -> Floats:
    """The tie lines of pairs of (w, d + 1, W), scaled so that lines that are equal have equal doubles."""
    lines = []
    with localcontext(Context(prec=40)):
        log = cache(lambda value: Decimal(value).ln())
        for pair in pairs.tolist():
            c, a, b = (log(later) - log(earlier) for earlier, later in zip(pair[:3], pair[3:], strict=True))
            lines.append([float(term / max(abs(a), abs(b))) + 0.0 for term in (a, b, c)])
    return np.array(lines, np.float64).reshape(-1, 3)

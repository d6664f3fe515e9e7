"""Tracing a whole slice, in parallel, and giving up early where that is hopeless.

Giving up goes by counts, so a busy machine comes to the same result. Seconds are only the last resort.
"""

import math
from collections.abc import Callable
from functools import cache
from time import monotonic
from typing import Any

import numpy as np

from engine.partition.geometry import Corner
from engine.partition.slices import Slice
from engine.partition.space import from_unit
from engine.tracing.cells import Domain, Part
from engine.tracing.escapes import Escape
from engine.tracing.executions import Execution, TraceBatch
from engine.work import THREADS, Work

_STEPS_PER_SECOND = 250_000
"""Turns a budget in seconds into one in comparisons. A usual machine makes two or three times as many."""
_STEPS_PER_EXECUTION = 50
_FORECAST_AFTER = 100
"""After so many executions, their total is estimated."""
_FORECAST_PROBES = 12


class Escaped(Exception):
    """The slice cannot be traced."""

    def __init__(self, escape: Escape, probe: Corner | None = None) -> None:
        self.escape, self.probe = escape, probe


class Search:
    """Hands the unexplored parts of a slice to the algorithm's host until none is left."""

    def __init__(self, ask: Callable[..., Any], slice: Slice, seconds: float, work: Work) -> None:
        """`ask` takes a Work, the name of a Runner's method, and the arguments that follow the request."""
        self._ask, self._slice, self._seconds, self._work = ask, slice, seconds, work
        self._domain = Domain(slice.axes)

    def executions(self, picture: Callable[[], object]) -> list[Execution]:
        """Return executions whose cells tile the slice, or raise Escaped.

        Meanwhile `picture` is offered as the result so far, until the offer is taken.
        """
        offer = cache(picture)
        found: list[Execution] = []
        waiting, covered, limit = [self._domain.whole], 0.0, math.inf
        deadline, shares = monotonic() + self._seconds, THREADS if self._work.executor else 1

        def trace(parts: list[Part], inner: Work) -> TraceBatch:
            return self._ask(inner, "trace", self._slice, parts)  # type: ignore[no-any-return]

        while waiting:
            if monotonic() > deadline:
                raise Escaped(Escape("time"))
            if not offer.cache_info().currsize:
                self._work.partial(offer)
            batches = self._work.map(trace, [waiting[at::shares] for at in range(min(shares, len(waiting)))])
            waiting = [part for batch in batches for part in batch.unexplored]
            for batch in map(_unless_escaped, batches):
                found += batch.executions
                covered += sum(self._domain.share(each.part) for each in batch.executions)
            if limit == math.inf and len(found) > _FORECAST_AFTER and waiting:
                limit = self.execution_limit()
            if len(found) > limit:
                raise Escaped(Escape("executions"))
            self._work.report(min(covered, 1), f"Tracing: {len(found):,} executions")
        return found

    def execution_limit(self) -> float:
        """Return how many executions the budget allows, or raise Escaped if there seem to be more.

        A random point falls into a cell as often as the cell is large, so the mean of 1/size over random
        points estimates the number of cells. The smallest is left out, so that the estimate errs low.
        """
        axes, domain = self._slice.axes, self._domain
        points = from_unit(np.random.default_rng(0).random((_FORECAST_PROBES, len(axes))), axes).tolist()

        def trace_at(point: list[float], inner: Work) -> TraceBatch:
            return _unless_escaped(self._ask(inner, "trace_at", self._slice, domain.point(point)))

        batches = self._work.map(trace_at, points)
        shares = sorted(domain.share(batch.executions[0].part) for batch in batches)[1:]
        steps = _STEPS_PER_EXECUTION + np.mean([batch.steps for batch in batches])
        limit = max(self._seconds * _STEPS_PER_SECOND / float(steps), _FORECAST_AFTER)
        if np.mean(np.reciprocal(shares)) > limit:
            raise Escaped(Escape("executions"))
        return limit


def _unless_escaped(batch: TraceBatch) -> TraceBatch:
    if batch.escape:
        raise Escaped(batch.escape, batch.probe)
    return batch

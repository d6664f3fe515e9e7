"""Measuring whether a prediction speeds up the Hungarian method, on instances it was not learned from."""

import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.compiling import should_compile
from engine.instances import Costs
from engine.matching.duals import Duals
from engine.matching.learning import median_duals
from engine.matching.problem import normalise
from engine.matching.solution import Solution
from engine.matching.solver import solve
from engine.matching.spatial import learn_spatial_duals
from engine.work import INLINE, Work

# The thread's own time leaves out all other work, but Windows counts it in ticks of 16 ms.
_CLOCK = time.perf_counter if sys.platform == "win32" else time.thread_time
_TIMING_SECONDS = 0.1
_TIMING_RUNS = 7
_MEDIAN_HANDICAP = 0.9
"""Medians must beat spatial duals by more than luck, since they fail once the names change."""
_NOISE_FACTORS = np.append(0, 2.0 ** np.arange(-1, 8))


@dataclass(frozen=True, eq=False)
class SolvedInstance:
    costs: Costs
    solution: Solution
    centred: bool = False
    """Whether errors are measured between centred duals, as they must be in a set whose shapes differ."""

    def scans(self, prediction: Duals | None, work: Work) -> int:
        """Return the row scans of the Hungarian method, from a prediction or from a cold start."""
        return solve(self.costs, prediction, maximize=self.solution.maximize, hungarian=True, work=work).scans

    @property
    def target(self) -> Floats:
        """The canonical duals that a prediction is compared with."""
        return (self.solution.centred() if self.centred else self.solution).vector

    def predicted(self, prediction: Duals, work: Work) -> Duals:
        """Return a prediction with a value for each of `target`."""
        duals = completed(prediction, self.costs, self.solution.maximize, work)
        return duals.centred() if self.centred else duals

    def error(self, prediction: Duals, work: Work = INLINE) -> float:
        """Return the ℓ1 distance from a prediction to the canonical duals."""
        return float(np.abs(self.predicted(prediction, work).vector - self.target).sum())


def completed(prediction: Duals, costs: Costs, maximize: bool = False, work: Work = INLINE) -> Duals:
    """Return a prediction in an instance's order, each unknown dual as high as its tightest edge allows.

    Only edges to known duals count, and a vertex with none gets 0.
    """
    duals = prediction.on(costs, maximize)
    if duals.known == sum(costs.shape):
        return duals
    problem = normalise(costs, maximize, work)
    rows, columns = (
        np.where(np.isnan(side), -np.inf, side) for side in problem.flip(duals.row_duals, duals.column_duals)
    )
    allowed_rows = problem.original.row_minima(columns, work)
    allowed_columns = problem.original.column_minima(rows, work)
    if len(rows) < len(columns):  # No column is worth more than those that are left out.
        allowed_columns = np.minimum(allowed_columns, max(columns.max(), 0))
    allowed = np.concatenate(problem.flip(allowed_rows, allowed_columns))
    return duals.with_vector(
        np.where(np.isnan(duals.vector), np.where(np.isinf(allowed), 0, allowed), duals.vector)
    )


def best_prediction(past: Sequence[SolvedInstance], has_points: bool, work: Work = INLINE) -> Duals:
    """Return the medians, or spatial duals if there are points and those serve the last instance as well."""

    def medians(days: Sequence[SolvedInstance]) -> Duals:
        return median_duals([day.solution for day in days])

    def spatial(days: Sequence[SolvedInstance]) -> Duals:
        known = [(day.costs.places, day.solution) for day in days if day.costs.places]
        return learn_spatial_duals(known, days[0].solution.maximize, work)

    if not has_points:
        return medians(past)
    *earlier, last = past
    # Where sizes vary and names are missing, only spatial duals serve every instance.
    named = last.costs.row_labels and last.costs.column_labels
    if not earlier or (not named and len({day.costs.shape for day in past}) > 1):
        return spatial(past)
    by_name, *others = (last.scans(start, work) for start in (medians(earlier), spatial(earlier), None))
    return medians(past) if by_name < _MEDIAN_HANDICAP * min(others) else spatial(past)


class Timing(NamedTuple):
    """The Hungarian method from a cold start and from a prediction."""

    cold_scans: int
    warm_scans: int
    cold_seconds: float
    warm_seconds: float
    default_seconds: float
    """For `solve` with no start, which may use an auction."""


def time_starts(solved: SolvedInstance, prediction: Duals, work: Work = INLINE) -> Timing:
    """Time whole solves, with the repair and the certificate: the best of a few of each, run by turns."""
    should_compile(np.inf)  # Times in the interpreter would say nothing of a user's daily solves.
    run = partial(solve, solved.costs, maximize=solved.solution.maximize, work=work)
    seconds: list[list[float]] = []
    while len(seconds) < 2 or (len(seconds) < _TIMING_RUNS and np.sum(seconds) < _TIMING_SECONDS):
        seconds.append([])
        scans = []
        for start, hungarian in (None, True), (prediction, True), (None, False):
            began = _CLOCK()
            scans.append(run(start, hungarian=hungarian).scans)
            seconds[-1].append(_CLOCK() - began)
    return Timing(scans[0], scans[1], *np.min(seconds, axis=0).tolist())


def scans_with_noise(solved: SolvedInstance, prediction: Duals, seed: int, work: Work = INLINE) -> Floats:
    """Return rows of ℓ1 error and row scans, for a prediction as it is and then with ever more noise."""
    exact, target = solved.predicted(prediction, work), solved.target
    unit = np.abs(exact.vector - target).mean() or np.abs(target).mean() / 100 or 1.0
    noise = unit * np.random.default_rng(seed).normal(size=len(target))
    noisy = [exact.with_vector(exact.vector + factor * noise) for factor in _NOISE_FACTORS]
    errors = [np.abs(duals.vector - target).sum() for duals in noisy]
    return np.column_stack([errors, [solved.scans(duals, work) for duals in [prediction, *noisy[1:]]]])

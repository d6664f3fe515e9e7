"""Whether a prediction pays: measurements on instances that it was not learned from."""

import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.instances import Costs
from engine.matching.by_place import learn_surface
from engine.matching.duals import Duals
from engine.matching.learning import median_duals
from engine.matching.problem import normalise
from engine.matching.solver import Solution, solve
from engine.work import INLINE, Work

# The thread's own time leaves out all other work, but Windows counts it in ticks of 16 ms.
_CLOCK = time.perf_counter if sys.platform == "win32" else time.thread_time
_TIMING_SECONDS = 0.1
_TIMING_RUNS = 7
_CLEARLY = 0.9
"""Medians must beat a surface by more than luck, since they fail once the names change."""
_NOISE_FACTORS = np.append(0, 2.0 ** np.arange(-1, 8))


@dataclass(frozen=True, eq=False)
class Solved:
    """An instance and its cold solution."""

    costs: Costs
    solution: Solution
    maximize: bool = False
    centred: bool = False
    """Whether errors are measured between centred duals, as they must be in a set whose shapes differ."""

    def warm(self, prediction: Duals, work: Work) -> Solution:
        return solve(self.costs, prediction, maximize=self.maximize, work=work)

    @property
    def target(self) -> Floats:
        return (self.solution.centred() if self.centred else self.solution).vector

    def guess(self, prediction: Duals, work: Work) -> Duals:
        """What a prediction says of the target."""
        duals = completed(prediction, self.costs, self.maximize, work)
        return duals.centred() if self.centred else duals

    def error(self, prediction: Duals, work: Work = INLINE) -> float:
        """The ℓ1 distance from a prediction to the canonical duals."""
        return float(np.abs(self.guess(prediction, work).vector - self.target).sum())


def completed(prediction: Duals, costs: Costs, maximize: bool = False, work: Work = INLINE) -> Duals:
    """A prediction in an instance's order, where each unknown dual has all that its tightest edge allows.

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


def best_prediction(past: Sequence[Solved], mapped: bool, work: Work = INLINE) -> Duals:
    """The medians or, for `mapped` instances, a surface: whichever would have served the last one better."""

    def medians(days: Sequence[Solved]) -> Duals:
        return median_duals([day.solution for day in days])

    def surface(days: Sequence[Solved]) -> Duals:
        known = [(day.costs.places, day.solution) for day in days if day.costs.places]
        return learn_surface(known, days[0].maximize, work)

    if not mapped:
        return medians(past)
    *earlier, last = past
    # Where sizes vary and names are missing, only a surface serves every instance.
    named = last.costs.row_labels and last.costs.column_labels
    if not earlier or (not named and len({day.costs.shape for day in past}) > 1):
        return surface(past)
    by_name, by_place = (last.warm(learner(earlier), work).scans for learner in (medians, surface))
    clearly = by_name < _CLEARLY * min(by_place, last.solution.scans)
    return medians(past) if clearly else surface(past)


class Timing(NamedTuple):
    warm_scans: int
    cold_seconds: float
    warm_seconds: float


def timed(solved: Solved, prediction: Duals, work: Work = INLINE) -> Timing:
    """A whole cold solve and a whole warm one, repair included: the best of a few of each, run by turns."""
    runs: list[list[float]] = []
    while len(runs) < 2 or (len(runs) < _TIMING_RUNS and np.sum(runs) < _TIMING_SECONDS):
        runs.append([])
        for start in None, prediction:
            began = _CLOCK()
            solution = solve(solved.costs, start, maximize=solved.maximize, work=work)
            runs[-1].append(_CLOCK() - began)
    return Timing(solution.scans, *np.min(runs, axis=0).tolist())


@dataclass(frozen=True, eq=False)
class NoiseTrial:
    """One instance, solved from ever noisier copies of a prediction. The first copy has no noise."""

    errors: Floats
    scans: Ints
    perfect_scans: int
    """From its own canonical duals. Even those leave searches to do, where tight edges tie."""


def with_noise(solved: Solved, prediction: Duals, seed: int = 0, work: Work = INLINE) -> NoiseTrial:
    """Add normal noise, in multiples of the prediction's own error for each dual."""
    exact, target = solved.guess(prediction, work), solved.target
    unit = np.abs(exact.vector - target).mean() or np.abs(target).mean() / 100 or 1.0
    noise = unit * np.random.default_rng(seed).normal(size=len(target))
    noisy = [exact.with_vector(exact.vector + factor * noise) for factor in _NOISE_FACTORS]
    return NoiseTrial(
        np.array([np.abs(duals.vector - target).sum() for duals in noisy]),
        np.array([solved.warm(duals, work).scans for duals in [prediction, *noisy[1:]]]),
        solved.warm(solved.solution, work).scans,
    )

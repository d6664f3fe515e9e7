"""Whether a tuned or learned parameter has a guarantee, and the best valid one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean, variance
from typing import Literal

from engine.bounds import classes, gaps
from engine.bounds.gaps import DELTA, USEFUL_SHARE, Spread, WorstCase
from engine.bounds.growth import Structure
from engine.matching.series import DualSeries

Obstacle = Literal[
    "no limit",
    "no structure",
    "no training",
    "out of range",
    "labels change",
    "beyond bound",
    "no range",
    "not in advance",
]


@dataclass(frozen=True)
class Guarantee:
    """An interval for a true mean that holds with probability 1 − δ, or the reason why there is none."""

    obstacle: Obstacle | None = None
    """Why nothing is guaranteed."""
    gap: float | None = None
    """In the utility's own units. None where nothing is guaranteed."""
    bound: str | None = None
    """The name of the bound that gave the gap."""
    interval: tuple[float, float] | None = None
    """Where the guaranteed quantity lies."""
    vacuous: bool = False
    instances_needed: int | None = None
    """For a gap of a tenth of the range: held-out instances if any were held out, else training ones."""
    delta: float = DELTA
    held_out: bool = False
    """Whether any instances were held out, so that those needed are held-out ones."""
    instances: int = 0
    """How many the bound rests on."""
    limit: float = 0
    """H, the width of the range."""


@dataclass(frozen=True)
class DualsBox:
    """The box [−B, B]ⁿ that the bounds on duals suppose, and what keeps them from being guarantees."""

    duals: int
    radius: float
    """B: the stated bound, or else the largest dual."""
    obstacle: Obstacle | None

    @staticmethod
    def of(series: DualSeries, stated: float | None) -> "DualsBox":
        """Judge some instances' duals against a bound on the costs that was `stated` in advance, if any."""
        largest = float(abs(series.values).max(initial=0))
        obstacles: dict[Obstacle, object] = {
            "labels change": (series.counts < len(series)).any(),
            "beyond bound": stated and largest > stated,
            "no range": not (stated or largest),
            "not in advance": not stated,
        }
        obstacle = next((name for name, holds in obstacles.items() if holds), None)
        return DualsBox(series.size, max(largest, stated or 0), obstacle)

    @property
    def limit(self) -> float:
        """Return H = 2nB, the greatest ℓ1 distance between two points of the box."""
        return 2 * self.duals * self.radius

    def checked(self, guarantee: Guarantee) -> Guarantee:
        """Return the guarantee if the box allows one, and else only the obstacle and the instances needed."""
        if self.obstacle is None:
            return guarantee
        return Guarantee(self.obstacle, instances_needed=guarantee.instances_needed, limit=self.limit)


@dataclass(frozen=True)
class _Bound:
    """One of the bounds that a guarantee could rest on."""

    name: str
    held_out: bool
    gap: Callable[[float], float]
    """As a share of the range, given δ."""
    floor: Callable[[float], float] | None = None
    """For a bound that reads the data, the least that any data could make it."""


def _tightest(bounds: list[_Bound], delta: float) -> tuple[_Bound, float]:
    """Return the smallest bound and its gap, such that the choice as a whole fails with probability ≤ δ.

    Bounds that read no data are compared for free. Each one that does takes an equal share of δ, so it
    enters only if it could win at that price, which the sample sizes alone decide.
    """
    fixed = min((each for each in bounds if each.floor is None), key=lambda each: each.gap(delta))
    rivals = [each for each in bounds if each.floor and each.floor(delta / 2) < fixed.gap(delta)]
    share = delta / (1 + len(rivals))
    winner = min([fixed, *rivals], key=lambda each: each.gap(share))
    return winner, winner.gap(share)


def _applicable_bounds(
    worst: WorstCase | None,
    limit: float,
    trained: int,
    test: Sequence[float],
    spread: Spread | None,
    delta: float,
) -> list[_Bound]:
    """Return the uniform bounds on the `trained` instances, and those at one point on the `test` values."""
    found = [_Bound(worst.name(trained, delta), False, partial(worst.gap, trained))] if worst else []
    if spread is not None:
        found.append(
            _Bound(
                "data-dependent",
                False,
                lambda risk: gaps.by_spread(spread, trained, risk, limit),
                lambda risk: gaps.by_spread(Spread(1, 0.0), trained, risk),
            )
        )
    if test:
        found.append(_Bound("Hoeffding", True, lambda risk: gaps.hoeffding(len(test), risk)))
    if len(test) > 1:
        sample_variance = variance(value / limit for value in test)
        found.append(
            _Bound(
                "empirical Bernstein",
                True,
                lambda risk: gaps.bernstein(sample_variance, len(test), risk),
                lambda risk: gaps.bernstein(0.0, len(test), risk),
            )
        )
    return found


def for_mean(
    structure: Structure | None,
    limit: float | None,
    train: Sequence[float],
    test: Sequence[float],
    spread: Spread | None = None,
    delta: float = DELTA,
) -> Guarantee:
    """Bound the true mean utility at a parameter that was chosen without a look at `test`.

    `structure` is the worst case of one file, and `limit` is H. `train` and `test` hold the utility at the
    parameter, once for each file. `spread` is of the training vectors, and must cover the boundary points.

    >>> for_mean(classes.mwis(100), 1.0, [0.9] * 14, [0.9] * 6).bound
    'Hoeffding'
    """
    train, test = [float(value) for value in train], [float(value) for value in test]
    if not limit or not train:
        return Guarantee("no training" if limit else "no limit", delta=delta)
    if not all(-1e-9 * limit <= value <= limit * (1 + 1e-9) for value in train + test):
        return Guarantee("out of range", delta=delta, limit=limit)
    if not (structure or test):
        return Guarantee("no structure", delta=delta, limit=limit)
    worst = WorstCase(structure) if structure else None
    winner, share = _tightest(_applicable_bounds(worst, limit, len(train), test, spread, delta), delta)
    sample = test if winner.held_out else train
    gap, mean = share * limit, fmean(sample)
    low, high = max(mean - gap, 0.0), min(mean + gap, limit)
    if test or not worst:
        needed = gaps.instances_for(lambda count: gaps.hoeffding(count, delta), USEFUL_SHARE)
    else:
        needed = worst.instances(USEFUL_SHARE, delta)
    vacuous = low == 0 and high == limit
    return Guarantee(
        None, gap, winner.name, (low, high), vacuous, needed, delta, bool(test), len(sample), limit
    )


def for_duals(
    train: Sequence[float], test: Sequence[float], box: DualsBox, delta: float = DELTA
) -> Guarantee:
    """Bound the true mean ℓ1 error of a prediction in the box, from its error on each instance."""
    return box.checked(for_mean(classes.duals(box.duals), box.limit, train, test, None, delta))

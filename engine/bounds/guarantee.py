"""The best valid guarantee of a tuned or learned parameter, in one line."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean, variance

from engine.bounds import classes, gaps
from engine.bounds.gaps import Spread, WorstCase
from engine.bounds.growth import Count, Structure
from engine.bounds.wording import about, at_least, at_most, confidence, counted, whole

DELTA = 0.05
USEFUL_SHARE = 0.1
"""A gap of this share of the range is what "would do" means."""


@dataclass(frozen=True)
class Guarantee:
    line: str
    """One sentence, to be shown as it stands."""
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


@dataclass(frozen=True)
class _Candidate:
    name: str
    held_out: bool
    gap: Callable[[float], float]
    """As a share of the range, given δ."""
    floor: Callable[[float], float] | None = None
    """For a bound that reads the data, the least that any data could make it."""


def _best(candidates: list[_Candidate], delta: float) -> tuple[_Candidate, float]:
    """The smallest bound and its gap, such that the choice as a whole fails with probability ≤ δ.

    Bounds that read no data are compared for free. Each one that does takes an equal share of δ, so it
    enters only if it could win at that price, which the sample sizes alone decide.
    """
    fixed = min((each for each in candidates if each.floor is None), key=lambda each: each.gap(delta))
    rivals = [each for each in candidates if each.floor and each.floor(delta / 2) < fixed.gap(delta)]
    share = delta / (1 + len(rivals))
    winner = min([fixed, *rivals], key=lambda each: each.gap(share))
    return winner, winner.gap(share)


def _candidates(
    worst: WorstCase, limit: float, trained: int, test: Sequence[float], spread: Spread | None, delta: float
) -> list[_Candidate]:
    found = [_Candidate(worst.name(trained, delta), False, lambda risk: worst.gap(trained, risk))]
    if spread is not None:
        found.append(
            _Candidate(
                "data-dependent",
                False,
                lambda risk: gaps.by_measuring(spread, trained, risk, limit),
                lambda risk: gaps.by_measuring(Spread(1, 0.0), trained, risk),
            )
        )
    if test:
        found.append(_Candidate("Hoeffding", True, lambda risk: gaps.hoeffding(len(test), risk)))
    if len(test) > 1:
        scatter = variance(value / limit for value in test)
        found.append(
            _Candidate(
                "empirical Bernstein",
                True,
                lambda risk: gaps.bernstein(scatter, len(test), risk),
                lambda risk: gaps.bernstein(0.0, len(test), risk),
            )
        )
    return found


def _for_mean(
    structure: Structure,
    limit: float,
    train: Sequence[float],
    test: Sequence[float],
    spread: Spread | None,
    measure: str,
    unit: str,
    delta: float,
) -> Guarantee:
    train, test = [float(value) for value in train], [float(value) for value in test]
    if not train:
        return Guarantee(f"No guarantee: there is no training {unit}.", delta=delta)
    if not all(-1e-9 * limit <= value <= limit * (1 + 1e-9) for value in train + test):
        return Guarantee(f"No guarantee: the {measure} leaves the range 0 to {about(limit)}.", delta=delta)
    worst = WorstCase(structure)
    winner, share = _best(_candidates(worst, limit, len(train), test, spread, delta), delta)
    sample = test if winner.held_out else train
    gap, mean = share * limit, fmean(sample)
    low, high = max(mean - gap, 0.0), min(mean + gap, limit)
    vacuous = low == 0 and high == limit
    if test:
        needed = gaps.instances_for(lambda count: gaps.hoeffding(count, delta), USEFUL_SHARE)
    else:
        needed = worst.instances(USEFUL_SHARE, delta)
    source, wanted = ("held-out" if held_out else "training" for held_out in (winner.held_out, bool(test)))
    basis, remedy = counted(len(sample), f"{source} {unit}"), ""
    # Sharing δ among bounds can leave the gap a little over the mark when there are enough already.
    if share > USEFUL_SHARE and needed > len(test or train):
        remedy = f"; ±{about(USEFUL_SHARE * limit)} needs {whole(needed)}"
        remedy += "" if wanted == source else f" {wanted} {unit}s"
    if vacuous:
        line = f"The guarantee on the {measure} is vacuous with {basis}{remedy}."
    else:
        after = f" ≥ {at_least(low)}" if high == limit else f" ≤ {at_most(high)}"
        before = f"{at_least(low)} ≤ " if low > 0 and high < limit else ""
        claim = f"{before}true mean {measure}{after}"
        line = f"{confidence(delta)} guarantee: {claim} ({winner.name}, {basis}){remedy}."
    return Guarantee(line, gap, winner.name, (low, high), vacuous, needed, delta)


def for_tuning(
    train: Sequence[float],
    test: Sequence[float],
    *,
    limit: float | None,
    parameters: int,
    boundaries: int,
    spread: Spread | None = None,
    measure: str = "utility",
    delta: float = DELTA,
) -> Guarantee:
    """For a parameter of a piecewise-constant family, chosen without a look at `test`.

    `train` and `test` hold the utility at that parameter, once for each file. `limit` is H,
    and `boundaries` the worst-case k of one file: a mean over p pairs has p times a pair's. `spread` is
    of the training vectors, and may be given only if it covers the boundary points.
    """
    if limit is None:
        return Guarantee(f"No guarantee: the {measure} has no upper limit known in advance.", delta=delta)
    structure = Structure(0, parameters, Count.of(boundaries))
    return _for_mean(structure, limit, train, test, spread, measure, "file", delta)


def _supposing(result: Guarantee, radius: float, units: str) -> Guarantee:
    """A radius read off the data guarantees nothing, but it does show what a guarantee would need."""
    line = "No guarantee: no limit on the duals was fixed in advance"
    if result.instances_needed is not None:
        line += f". With a limit of ±{about(radius, 6)}, {whole(result.instances_needed)} "
        line += f"{units} would bound the error to a tenth of its range"
    return Guarantee(line + ".", instances_needed=result.instances_needed, delta=result.delta)


def for_duals(
    train: Sequence[float],
    test: Sequence[float],
    *,
    duals: int,
    radius: float,
    in_advance: bool,
    delta: float = DELTA,
) -> Guarantee:
    """For a prediction of `duals` duals, from its ℓ1 error on each instance.

    The prediction and every instance's duals must lie within ±`radius`. `in_advance` says that the
    radius was fixed before the data were seen, and not taken from them.
    """
    if radius <= 0:
        return Guarantee("No guarantee: every dual seen is 0, which gives no range.", delta=delta)
    limit = 2 * duals * radius
    result = _for_mean(classes.duals(duals), limit, train, test, None, "ℓ₁ error", "instance", delta)
    units = "held-out instances" if len(test) else "training instances"
    return result if in_advance else _supposing(result, radius, units)


def for_averaged_iterate(
    rounds: int, *, duals: int, radius: float, in_advance: bool, delta: float = DELTA
) -> Guarantee:
    """Online-to-batch, for OGD on [−B, B]^n from the start 0 with the step B/√T. `radius` is B."""
    if radius <= 0:
        return Guarantee("No guarantee: every dual seen is 0, which gives no range.", delta=delta)
    limit = 2 * duals * radius
    share = gaps.online_to_batch(rounds, delta)
    needed = gaps.instances_for(lambda count: gaps.online_to_batch(count, delta), USEFUL_SHARE)
    remedy = f"{whole(needed)} rounds would give {about(USEFUL_SHARE * limit)}"
    if share >= 1:
        line = f"The online-to-batch guarantee is vacuous after {counted(rounds, 'round')}; {remedy}."
    else:
        line = (
            f"If the rounds are independent and alike, then with {confidence(delta)} confidence the averaged "
            f"iterate's expected ℓ₁ loss is within {at_most(share * limit)} of the box's best"
            f"{f'; {remedy}' if share > USEFUL_SHARE else ''}."
        )
    interval = (0.0, min(share, 1.0) * limit)
    result = Guarantee(line, share * limit, "online-to-batch", interval, share >= 1, needed, delta)
    return result if in_advance else _supposing(result, radius, "rounds")

"""What a tuning result shows, in sentences."""

from statistics import fmean

import numpy as np

from ddad_gui.figure.words import count, number
from ddad_gui.studies.partition.result import Surveyed, Tuned
from ddad_gui.studies.partition.wording import point_text, range_text
from engine.partition.comparison import CONFIDENCE, Comparison
from engine.partition.geometry import area, box

INTERVAL = f"{CONFIDENCE:.0%} interval"


def signed(value: float, digits: int = 2) -> str:
    return ("+" if value > 0 else "") + number(value, digits)


def verdict_text(comparison: Comparison) -> str:
    """Such as "a gain: +0.034 (95% interval +0.011 to +0.057)"."""
    verdict = {"gain": "a gain", "loss": "a loss", "no evidence": "no evidence of a gain"}[comparison.verdict]
    if not comparison.wins and not comparison.losses:
        return f"{verdict}: level on every file"
    if comparison.interval is None:
        return f"{verdict}: {signed(comparison.gain)} (one file gives no interval)"
    return (
        f"{verdict}: {signed(comparison.gain)} ({INTERVAL} {' to '.join(map(signed, comparison.interval))})"
    )


def headline(result: Surveyed) -> str:
    survey, measure = result.survey, result.measure
    if not isinstance(result, Tuned):
        total = count(sum(map(len, result.problem.files)), *result.tunable.instance_noun)
        done = len(survey.duals) + len(survey.undefined)
        caveat = "Unfinished" if survey.exact else "Unfinished and sampled"
        return f"{caveat}: the mean {measure} on {done:,} of {total}."
    tuned = f"Tuned {point_text(result.axes, result.point)}{'' if survey.exact else ' (sampled)'}"
    trial, baseline = result.tuning.recommended, result.baseline
    if trial.test is None:
        files = result.files(len(result.train))
        return f"{tuned}; training only: the mean {measure} is {number(trial.train)} on {files}."
    held_out = f"{tuned}; on {result.files(len(result.test), 'held-out')}"
    if baseline is None:
        return f"{held_out}, the mean {measure} is {number(trial.test)}."
    comparison = result.tuning.comparisons[baseline]
    change = f"{number(abs(comparison.gain), 2)} in mean {measure}"
    return {
        "no evidence": f"{held_out}, no evidence of a gain in {measure} over {baseline}.",
        "gain": f"{held_out}, a gain of {change} over {baseline}.",
        "loss": f"{held_out}, a loss of {change} against {baseline}.",
    }[comparison.verdict]


def caption(result: Surveyed, *sentences: str) -> str:
    setup = result.problem.setup
    return " ".join(filter(None, [setup and setup.removesuffix(".") + ".", *sentences]))


def best_piece_text(result: Tuned) -> str:
    return _extent_text(result) + ("" if result.survey.exact else " (sampled)")


def _extent_text(result: Tuned) -> str:
    optimum = result.tuning.optimum
    if optimum.ranges:
        others = len(optimum.ranges) - 1
        tied = f", tied with {count(others, 'other')}" if others else ""
        return range_text(result.axes[0].name, *optimum.ranges[0]) + tied
    corners = np.concatenate(optimum.cells)
    ranges = (
        range_text(axis.name, float(ends.min()), float(ends.max()))
        for axis, ends in zip(result.axes, corners.T, strict=True)
    )
    share = sum(map(area, optimum.cells)) / area(box(result.axes))
    return f"{number(100 * share, 2)}% of the plane, within {' and '.join(ranges)}"


def splits_text(result: Tuned) -> str:
    splits = result.splits or ()
    spans = " and ".join(
        f"{axis.name} from {number(min(values), 3)} to {number(max(values), 3)}"
        for axis, values in zip(
            result.axes, zip(*(split.point for split in splits), strict=True), strict=True
        )
    )
    ranged = f"Over {count(len(splits), 'random split')}, tuning chose {spans}"
    if result.baseline is None:
        return f"{ranged}."
    gains = result.split_gains()
    return (
        f"{ranged}; held out, it beat {result.baseline} in {sum(gain > 0 for gain in gains)} and lost in "
        f"{sum(gain < 0 for gain in gains)} (mean {signed(fmean(gains))} in {result.measure})."
    )

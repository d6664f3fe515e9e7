"""What a tuning result shows, in sentences."""

from statistics import fmean

import numpy as np

from ddad_gui.studies.explorer.wording import decimals, point_text, range_text
from ddad_gui.studies.tuning.result import Surveyed, Tuned
from engine.partition.comparison import CONFIDENCE, Comparison
from engine.partition.geometry import area, box
from engine.words import count, fixed, number

INTERVAL = f"{CONFIDENCE:.0%} interval"


def signed(value: float, digits: int = 2) -> str:
    return ("+" if value > 0 else "") + number(value, digits)


def verdict_text(comparison: Comparison) -> str:
    return {"gain": "a gain", "loss": "a loss", "no evidence": "no evidence of a gain"}[comparison.verdict]


def gain_text(comparison: Comparison, in_full: bool = False) -> str:
    """Such as "+0.034 ± 0.023", or in full "+0.034 (95% interval +0.011 to +0.057)"."""
    gain = comparison.gain
    if not comparison.wins and not comparison.losses:
        return "level on every file"
    if comparison.interval is None:
        return signed(gain) + (" (one file gives no interval)" if in_full else "")
    low, high = comparison.interval
    if high - low <= 1e-9 * abs(gain):
        return f"{signed(gain)} on every file"
    # Two digits of the margin, and more where an end would be rounded to 0, since its sign is the verdict.
    places = max(decimals(high - gain, 2), decimals(low, 1), decimals(high, 1))
    if not in_full:
        return f"{fixed(gain, places, '+')} ± {fixed(high - gain, places)}"
    return f"{fixed(gain, places, '+')} ({INTERVAL} {fixed(low, places, '+')} to {fixed(high, places, '+')})"


def mean_text(result: Tuned, mean: float) -> str:
    """To four digits, or to as many as tell the recommended value's means from the defaults'."""
    ours, defaults = result.tuning.recommended, result.tuning.defaults.values()
    gaps = [ours.train - each.train for each in defaults] + [
        each.gain for each in result.tuning.comparisons.values()
    ]
    usual = decimals(max(abs(ours.train), abs(ours.test or 0)), 4)
    needed = [decimals(gap, 1) for gap in gaps if abs(gap) > 1e-7 * result.survey.scale]
    return fixed(mean, max([usual, *needed]))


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
        return f"{tuned}; training only: the mean {measure} is {mean_text(result, trial.train)} on {files}."
    held_out = f"{tuned}; on {result.files(len(result.test), 'held-out')}"
    ours = mean_text(result, trial.test)
    if baseline is None:
        return f"{held_out}, the mean {measure} is {ours}."
    comparisons, phrase = result.tuning.comparisons, result.tunable.default_phrase.format
    comparison = comparisons[baseline]
    finding = (
        f"{held_out}, {verdict_text(comparison)} in mean {measure} "
        f"{'to' if comparison.verdict == 'loss' else 'over'} {phrase(baseline)} "
        f"({ours} against {mean_text(result, trial.test - comparison.gain)})"
    )
    # A gain on one default is not worth tuning for if another does as well.
    unbeaten = [phrase(name) for name, each in comparisons.items() if each.verdict != "gain"]
    if comparison.verdict == "gain" and unbeaten:
        return f"{finding}, but no evidence of one over {' or '.join(unbeaten)}."
    return f"{finding}."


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
    gains, usual = result.split_gains(), result.tunable.default_phrase.format(result.baseline)
    return (
        f"{ranged}; held out, it beat {usual} in {sum(gain > 0 for gain in gains)} and lost in "
        f"{sum(gain < 0 for gain in gains)} (mean {signed(fmean(gains))} in {result.measure})."
    )

"""What a tuning result shows, in sentences."""

from collections.abc import Sequence

import numpy as np

from ddad_gui.studies.explorer.wording import decimals, point_text, range_text
from ddad_gui.studies.tuning.result import Surveyed, Tuned
from engine.partition.comparison import CONFIDENCE, Comparison
from engine.partition.geometry import area, box
from engine.partition.progressive import EVERY_FILE_UP_TO, FEWEST_FILES
from engine.words import capital, count, fixed, number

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
    """To four digits, or to as many as tell the best point's means from the defaults'."""
    ours = result.tuning.recommended
    gaps = [ours.train - each.train for each in result.tuning.defaults.values()]
    gaps += [each.gain for each in result.tuning.comparisons.values()]
    usual = decimals(max(abs(ours.train), abs(ours.test or 0)), 4)
    needed = [decimals(gap, 1) for gap in gaps if abs(gap) > 1e-7 * result.survey.scale]
    return fixed(mean, max([usual, *needed]))


def _amounts(result: Tuned, values: Sequence[float]) -> tuple[list[str], str]:
    """Gains to one number of places, and their unit: per cent of the baseline's mean, where that suits."""
    level = float(result.advice.usual.by_file[result.advice.files].mean())
    factor, unit = (100 / level, "%") if result.tunable.comparatives and level > 0 else (1, "")
    scaled = [factor * value for value in values]
    places = max(decimals(scaled[0], 2), *(decimals(value, 1) for value in scaled))
    return [fixed(value, places) for value in scaled], unit


def difference_text(result: Tuned, comparison: Comparison, other: str) -> str:
    """A clear gain or loss, such as "1.0% heavier than the usual rule (0.3 to 1.7%)"."""
    assert comparison.interval
    (size, low, high), unit = _amounts(result, [abs(comparison.gain), *sorted(map(abs, comparison.interval))])
    lost, span = comparison.gain < 0, "" if low == high else f" ({low} to {high}{unit})"
    if unit and result.tunable.comparatives:
        return f"{size}% {result.tunable.comparatives[lost]} than {other}{span}"
    return f"{result.measure} is {size} {'lower' if lost else 'higher'} than with {other}{span}"


def headline(result: Surveyed) -> str:
    survey = result.survey
    if not isinstance(result, Tuned):
        total = count(sum(map(len, result.problem.files)), *result.tunable.instance_noun)
        done = len(survey.duals) + len(survey.undefined)
        caveat = "Unfinished" if survey.exact else "Unfinished and sampled"
        return f"{caveat}: the mean {result.measure} on {done:,} of {total}."
    advice, comparison = result.advice, result.advice.comparison
    usual, point = result.phrase(advice.baseline), point_text(result.axes, advice.point)
    if comparison and advice.tuned:
        caveat = "" if survey.exact else " (sampled)"
        return f"Use {point}{caveat}: {difference_text(result, comparison, usual)}."
    keep, amount = f"Keep {usual} ({point})", len(result.test or result.train)
    files = result.set_name("test" if result.test else "train")
    if comparison is None or comparison.interval is None:
        return f"{keep}: {files} {'is' if amount == 1 else 'are'} too few to test a tuning."
    if comparison.verdict == "loss":
        loss = difference_text(result, comparison, usual)
        return f"{keep}: tuning is a loss on {files}. When tuned, {loss}."
    return f"{keep}: {files} show no {'clear ' * (comparison.gain > 0)}gain from tuning."


def method_text(result: Tuned) -> str:
    """How the verdict was reached."""
    rounds, (noun, nouns) = result.advice.progression, result.tunable.file_noun
    if result.test:
        return f"It was tuned on {result.set_name('train')}, and tested on those that you chose."
    if rounds is None:
        return f"A verdict takes {FEWEST_FILES} or more {nouns}."
    batches = f", in growing batches past {EVERY_FILE_UP_TO}" if rounds.batched else ""
    each = f"each {noun} was scored at the best point of those before it"
    return f"After the first {rounds.warm_up:,}, {each}{batches}."


def outlook_text(result: Tuned) -> str:
    """What qualifies the advice: an open case, or another default that does as well."""
    advice, comparison, parts = result.advice, result.advice.comparison, []
    if advice.tuned:
        level = [result.phrase(name) for name, each in advice.comparisons.items() if each.verdict != "gain"]
        return f"There is no clear gain over {' or '.join(level)}." if level else ""
    is_open = comparison and comparison.verdict == "no evidence"
    if is_open and comparison and comparison.interval and comparison.interval[1] > 0:
        (gain, low, high), unit = _amounts(
            result, [comparison.gain or comparison.interval[1], *comparison.interval]
        )
        if more := advice.more_files:
            files = result.files(round(more, 1 - len(str(more)) + (more > 15)), "more")
            parts.append(
                f"The gain of {gain}{unit} ({low} to {high}{unit}) could be chance: about {files} would tell."
            )
        else:
            parts.append(f"Any gain from tuning is likely below {high}{unit}.")
    if advice.better_default:
        name, lead = advice.better_default
        other = (
            f"{capital(result.phrase(name))} ({point_text(result.axes, result.tuning.defaults[name].point)})"
        )
        parts.append(f"{other} does better: {difference_text(result, lead, result.phrase(advice.baseline))}.")
    return " ".join(parts)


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
        return range_text(result.axes[0].title, *optimum.ranges[0]) + tied
    corners = np.concatenate(optimum.cells)
    ranges = (
        range_text(axis.title, float(ends.min()), float(ends.max()))
        for axis, ends in zip(result.axes, corners.T, strict=True)
    )
    share = sum(map(area, optimum.cells)) / area(box(result.axes))
    return f"{number(100 * share, 2)}% of the plane, within {' and '.join(ranges)}"

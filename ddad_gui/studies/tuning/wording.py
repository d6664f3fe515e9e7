"""What a tuning shows, in sentences."""

from collections.abc import Sequence

from ddad_gui.studies.explorer.wording import decimals, point_text
from ddad_gui.studies.tuning.result import InProgress, Tuned, TuningResult
from engine.partition.comparison import CONFIDENCE, Comparison
from engine.partition.validation import MIN_FILES
from engine.words import capital, count, fixed, number

INTERVAL = f"{CONFIDENCE:.0%} interval"
_MAX_PLACES = 6
_MAX_NAMED = 3
"""A headline names the values of so many parameters at most."""


def signed(value: float, digits: int = 2) -> str:
    return ("+" if value > 0 else "") + number(value, digits)


def verdict_text(comparison: Comparison) -> str:
    return {"gain": "a gain", "loss": "a loss", "no evidence": "no evidence of a gain"}[comparison.verdict]


def gain_text(comparison: Comparison) -> str:
    """Write a gain in the utility's units, such as "+0.034 (+0.011 to +0.057)"."""
    if not comparison.wins and not comparison.losses:
        return "equal on every file"
    if comparison.interval is None:
        return signed(comparison.gain)
    gain, low, high = _aligned([comparison.gain, *comparison.interval], "+")
    return f"{gain} ({low} to {high})"


def mean_text(result: Tuned, mean: float) -> str:
    """Write a mean to four digits, or to as many as tell the best point's from the defaults'."""
    ours = result.tuning.best
    gaps = [ours.train - each.train for each in result.tuning.defaults.values()]
    usual = decimals(max(abs(ours.train), abs(ours.test or 0)), 4)
    return fixed(mean, max([usual, *(decimals(gap, 1) for gap in gaps if abs(gap) > 1e-7 * abs(ours.train))]))


def _aligned(values: Sequence[float], sign: str = "") -> list[str]:
    """Write a gain and its limits to one number of places, which shows their signs and their spread."""
    spread = max(values) - min(values)
    places = max(
        decimals(values[0] or spread, 2), *(decimals(value or spread, 1) for value in (*values, spread))
    )
    if places > _MAX_PLACES:
        return [signed(value) if sign else number(value, 2) for value in values]
    return [fixed(value, places, sign) for value in values]


def _amounts(result: Tuned, values: Sequence[float]) -> tuple[list[str], str]:
    """Return gains as texts, and their unit: per cent of the baseline's mean, where that suits."""
    level = float(result.advice.baseline.by_file[result.advice.files].mean())
    factor, unit = (100 / level, "%") if result.tunable.comparatives and level > 0 else (1, "")
    return _aligned([factor * value for value in values]), unit


def difference_text(result: Tuned, comparison: Comparison, other: str) -> str:
    """Write a clear gain or loss, such as "1.0% heavier than the usual rule (0.3 to 1.7%)"."""
    assert comparison.interval
    (size, low, high), unit = _amounts(result, [abs(comparison.gain), *sorted(map(abs, comparison.interval))])
    lost, span = comparison.gain < 0, f"({low} to {high}{unit})"
    if unit and result.tunable.comparatives:
        return f"{size}% {result.tunable.comparatives[lost]} than {other} {span}"
    direction = "lower" if lost != result.problem.family.minimize else "higher"
    return f"{result.measure} is {size} {direction} than with {other} {span}"


def headline(result: Tuned, in_full: bool = False) -> str:
    """Write the advice. Unless it is `in_full`, many parameters are left to the figure to show."""
    advice, comparison = result.advice, result.advice.comparison
    usual, point = result.phrase(advice.baseline_name), point_text(result.axes, advice.point)
    named = in_full or len(result.axes) <= _MAX_NAMED
    if comparison and advice.tuned:
        return f"Use {point if named else 'these values'}: {difference_text(result, comparison, usual)}."
    keep = f"keep {point} ({usual})" if named else f"keep {usual}"
    if comparison is None or comparison.interval is None:
        return f"Too few {result.tunable.file_noun[1]} to test a tuning: {keep}."
    return (
        f"{'Tuning does worse' if comparison.verdict == 'loss' else 'No evidence that tuning helps'}: {keep}."
    )


def progress_headline(result: InProgress) -> str:
    progress, sign = result.progress, result.problem.family.sign
    best = max(progress.means, key=lambda point: sign * progress.means[point])
    where = f" at {point_text(result.axes, best, 3)}" if len(result.axes) <= _MAX_NAMED else ""
    if progress.survey and not result.problem.preview:
        total = count(len(result.data.instances), *result.tunable.instance_noun)
        return (
            f"Unfinished: the mean {result.measure} on {len(progress.survey.utility_functions):,} of {total}."
        )
    return f"Unfinished: the best mean {result.measure} so far is {number(progress.means[best], 5)}{where}."


def counts_text(result: Tuned) -> str:
    """Write on how many files tuning was better, equal and worse, with the gain if no headline has it."""
    comparison = result.advice.comparison
    if comparison is None:
        return f"A test takes {MIN_FILES} or more {result.tunable.file_noun[1]}."
    better = result.files(comparison.wins)
    counts = f"better on {better}, equal on {comparison.ties:,} and worse on {comparison.losses:,}"
    if result.advice.tuned or not comparison.interval or not (comparison.wins or comparison.losses):
        return f"Tuning was {counts}."
    (gain, low, high), unit = _amounts(result, [comparison.gain, *comparison.interval])
    return f"The gain is {gain}{unit} ({low} to {high}{unit}): {counts}."


def caveats(result: Tuned) -> list[str]:
    """Return what qualifies the advice: losses that may be unseen, or another default that does as well."""
    advice, comparison, sentences = result.advice, result.advice.comparison, []
    if comparison and advice.tuned and not comparison.losses:
        judged = len(advice.files)
        sentences.append(
            f"None was worse, but a loss on up to {min(3, judged)} in {judged:,} could have gone unseen."
        )
    if advice.tuned:
        level = [result.phrase(name) for name, each in advice.comparisons.items() if each.verdict != "gain"]
        sentences += [f"There is no clear gain over {' or '.join(level)}."] * bool(level)
    elif advice.better_default:
        name, lead = advice.better_default
        other = (
            f"{capital(result.phrase(name))} ({point_text(result.axes, result.tuning.defaults[name].point)})"
        )
        sentences.append(
            f"{other} does better: {difference_text(result, lead, result.phrase(advice.baseline_name))}."
        )
    return sentences


def method_text(result: Tuned) -> str:
    """Write how the advice was tested."""
    rounds, split, noun = result.advice.rounds, result.advice.split, result.tunable.file_noun[0]
    if result.test:
        return f"It was tuned on {result.set_name('train')}, and tested on {result.set_name('test')}."
    if split:
        return f"A tuning on {result.files(len(split.train))} was tested on the other {len(split.test):,}."
    if not rounds:
        return ""
    return (
        f"After the first {rounds.warm_up:,}, each {noun} was scored at the best of "
        f"{count(len(result.tuning.table.points), 'fixed point')} on those before it."
    )


def best_text(result: Tuned) -> str:
    """Write the best point on the training files, and its mean beside the baseline's."""
    advice = result.advice
    best, usual = (mean_text(result, trial.train) for trial in (result.tuning.best, advice.baseline))
    return (
        f"The best {'' if result.tuning.exact else 'found '}on {result.set_name('train')} is "
        f"{point_text(result.axes, result.point)}: mean {result.measure} {best}, against {usual} with "
        f"{result.phrase(advice.baseline_name)}."
    )


def caption(result: TuningResult, *sentences: str) -> str:
    """Join some sentences and the settings that were fixed."""
    setup = result.problem.setup
    return " ".join(filter(None, [*sentences, setup and setup.removesuffix(".") + "."]))

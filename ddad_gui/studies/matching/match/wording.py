"""The headline and the caption of each step, and the tooltips. The notation is the lecture's."""

import math
from dataclasses import replace

import numpy as np

from ddad_gui.figure.model import Figure
from ddad_gui.studies.matching.match.comparison import comparison_at, optimum_noun, premise, with_unchanged
from ddad_gui.studies.matching.match.edges import hides_duals
from ddad_gui.studies.matching.match.result import COLUMNS, ROWS, MatchResult, MatchScene, Side, amount
from ddad_gui.studies.matching.match.step import ShownStep, current_step, tight_and_violated
from engine.matching.steps import DUMMY, Event
from engine.words import count
from engine.work import Work

DUAL_SYMBOLS = "yᵤ", "yᵥ"


def _pairs_of_all(result: MatchResult, pairs: int) -> str:
    return f"{pairs:,} of {count(min(result.costs.shape), result.costs.nouns[result.smaller])}"


def finding(result: MatchResult) -> str:
    """Return the answer in one sentence."""
    if changed := with_unchanged(result):
        return changed.headline
    if result.answer is None:
        assert result.violator
        start = f"{premise(result)}, it is infeasible" if result.scenario.changes else "Infeasible"
        return f"{start}: {result.violator.describe(result.costs)}."
    cost, noun = amount(result.answer.cost), optimum_noun(result)
    if result.solution is None:
        return f"At most {_pairs_of_all(result, len(result.pairs))} can be matched, with a {noun} of {cost}."
    if result.scenario.changes:
        return f"{premise(result)}, the {noun} is {cost}."
    if not result.solution.duals_prove:
        return f"The {noun} is {cost}, found in exact arithmetic. Its duals are rounded."
    return f"The {noun} is {cost}, and feasible duals with the same sum prove it."


def scans_saved(result: MatchResult, work: Work) -> str:
    cold, warm = result.recording(work, cold=True).scans, result.recording(work).scans
    return f"The warm start takes {count(warm, 'row scan')}, and a cold start {cold:,}."


def _head_start(result: MatchResult, work: Work) -> str:
    """Compare the duals' first feasible sum in the warm run with that in a cold one."""
    warm, cold = (amount(result.recording(work, cold=each).history.objectives[0]) for each in (False, True))
    return f"The sum of the duals began at {warm}. From a cold start it would begin at {cold}."


def with_sentences(scene: MatchScene, shown: ShownStep, figure: Figure) -> Figure:
    """Return a figure with the headline and the caption of a step."""
    comparison = comparison_at(scene, shown)
    headline, caption = (comparison.headline, comparison.caption) if comparison else _sentences(scene, shown)
    return replace(figure, headline=headline, caption=caption)


def _sentences(scene: MatchScene, shown: ShownStep) -> tuple[str, str]:
    result, step, maximize = shown.result, shown.step, shown.result.settings.maximize
    slack = "yᵤ + yᵥ − cᵤᵥ" if maximize else "cᵤᵥ − yᵤ − yᵥ"
    total = f"The duals sum to {amount(step.objective)}"
    standing = f"{_pairs_of_all(result, len(step.pairs))} matched. {total}, "
    standing += "an upper bound on the total." if maximize else "a lower bound on the cost."
    own, other = result.costs.nouns[:: -1 if result.smaller else 1]
    match step.event:
        case Event.PREDICTION:
            _, violated, violations = tight_and_violated(scene, shown)
            caption = f"Duals are feasible if no edge has a negative slack, {slack}."
            if violations == 1:
                row, column = violated[0].tolist()
                both = amount(shown.duals[ROWS][row] + shown.duals[COLUMNS][column], 6)
                cost = amount(result.cost(row, column), 6)
                caption = f"{result.pair_name(row, column)} costs {cost}, but its two duals sum to {both}."
            return (
                f"The predicted duals ŷ violate {count(violations, 'edge') if violations else 'no edge'}.",
                caption,
            )
        case Event.START:
            return _start(shown, own, other), standing
        case Event.GREEDY:
            return f"Match greedily on tight edges, where the slack {slack} is 0.", standing
        case Event.UPDATE:
            shift = amount(step.delta, 6)
            edge = " – ".join(_name(result, side, step.changed[-1, side]) for side in (ROWS, COLUMNS))
            return (
                _update(shown, own, other, shift),
                f"Of the edges that leave the tree, {edge} had the least slack, {shift}. {total}.",
            )
        case Event.OPTIMAL if hides_duals(scene) and result.answer:
            return f"The {optimum_noun(result)} is {amount(result.answer.cost)}.", ""
        case Event.OPTIMAL if shown.is_canonical:
            return (
                f"The canonical duals y* have the same sum, {amount(step.objective)}.",
                "Many duals are optimal. These depend on the costs alone, so they can be learned.",
            )
        case Event.OPTIMAL:
            tight = f"No slack {slack} is negative, and every matched edge is tight, with slack 0."
            return finding(result), _head_start(result, scene.work) if result.start else tight
        case Event.INFEASIBLE:
            assert shown.violator
            many, few = result.costs.nouns[:: 1 if shown.violator.side == "row" else -1]
            sizes = count(len(shown.violator.vertices), many), count(len(shown.violator.neighbours), few)
            start = f"{premise(result)}, there is" if result.scenario.changes else "There is"
            shortage = (
                f"{sizes[1]} for {sizes[0]}" if len(shown.violator.neighbours) else f"one {many} has no edge"
            )
            headline = f"{start} no matching: {shortage}."
            caption = f"Hall's condition fails: {shown.violator.describe(result.costs)}."
            return finding(result) if result.answer else headline, caption
    return _search(shown), standing


def _name(result: MatchResult, side: Side, index: int) -> str:
    return "the dummy vertex" if index == DUMMY else result.name(side, index)


def _start(shown: ShownStep, own: str, other: str) -> str:
    """Return how the first feasible duals were chosen. `own` is the noun of the smaller side."""
    best = "greatest value" if shown.result.settings.maximize else "least cost"
    if shown.run.start_kind == "zero":
        return f"Start each {own}'s dual at its {best}, and each {other}'s at 0."
    if shown.run.start_kind == "reduced":
        return f"Start each {other}'s dual at its {best}. Each {own} takes what is left."
    changed = sum(int(np.count_nonzero(side)) for side in shown.dual_changes)
    return f"Repair changes {count(changed, 'dual') if changed else 'no dual'}, and no edge is violated."


def _update(shown: ShownStep, own: str, other: str, shift: str) -> str:
    """Return how a step shifted the duals in the tree. `own` is the noun of the smaller side."""
    result, root, maximize = shown.result, shown.step.root, shown.result.settings.maximize
    if root is not None and not len(shown.step.tree_edges):
        verb = "Lower" if maximize else "Raise"
        return f"The tree is only {result.name(result.smaller, root)}. {verb} its dual by {shift}."
    up, down = (other, own) if maximize else (own, other)
    return f"In the tree, add {shift} to each {up}'s dual and take {shift} from each {down}'s."


def _search(shown: ShownStep) -> str:
    """Return what a step of a search did to the tree or to the matching."""
    result, step, own = shown.result, shown.step, shown.result.smaller
    if step.root is not None and step.event == Event.ROOT:
        return f"Grow a tree of tight edges from {result.name(own, step.root)}, which is unmatched."
    reached = _name(result, ROWS if own else COLUMNS, step.changed[-1, 1 - own])
    if step.event == Event.GROW:
        return f"The tree reaches {reached}, and its partner, {_name(result, own, step.tree_pairs[-1, own])}."
    if step.event == Event.PATH:
        return f"The tree reaches {reached}, which is unmatched: an augmenting path."
    return f"Swap the path's matched and unmatched edges: now {count(len(step.pairs), 'pair')}."


def tooltip(scene: MatchScene, row: int | None, column: int | None) -> str | None:
    """Return the numbers of a pair, or of a vertex if the other index is None."""
    result, shown = scene.result, current_step(scene)
    if row is not None and column is not None:
        cost = result.cost(row, column)
        numbers = f"cost {amount(cost, 6)}, slack {amount(float(shown.slack(cost, row, column)), 6)}"
        return f"{result.pair_name(row, column)}\n{numbers if math.isfinite(cost) else 'forbidden'}"
    for side, index in (ROWS, row), (COLUMNS, column):
        if index is not None:
            return f"{result.name(side, index)}\ndual {amount(shown.duals[side][index], 6)}"
    return None


def dual_texts(shown: ShownStep, side: Side) -> tuple[list[str], list[str]]:
    """Return a side's duals as text, and what this step added to each, such as "+2"."""
    changes = [
        "+" * (change > 0) + amount(change, 3) if change and math.isfinite(change) else ""
        for change in shown.dual_changes[side].tolist()
    ]
    return [amount(dual, 4) for dual in shown.duals[side].tolist()], changes

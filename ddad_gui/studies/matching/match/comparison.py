"""Comparing the optimum with another matching: the one that a selected pair would bring, or the one from
before the user's what-if changes."""

import math
from dataclasses import dataclass

import numpy as np

from ddad_gui.studies.matching.match.result import COLUMNS, NO_PAIRS, ROWS, MatchResult, MatchScene, amount
from ddad_gui.studies.matching.match.step import ShownStep, selection
from engine.arrays import Ints
from engine.instances import Change
from engine.matching.costs import total
from engine.matching.margins import Swap
from engine.matching.steps import Event
from engine.words import capital, count


@dataclass(frozen=True, eq=False)
class Comparison:
    """The pairs by which two matchings differ, the words that label them, and what to say above them."""

    entering: Ints
    leaving: Ints
    words: tuple[str, str]
    moves: list[str]
    headline: str
    caption: str = ""


def optimum_noun(result: MatchResult) -> str:
    return "greatest total" if result.settings.maximize else "least cost"


def describe_change(result: MatchResult, change: Change) -> str:
    """Return a phrase such as "with Van A – Docks forced"."""
    ends = (ROWS, change.row), (COLUMNS, change.column)
    name = " – ".join(result.table_name(side, index) for side, index in ends if index is not None)
    if change.kind == "drop":
        return f"without {name}"
    state = "forbidden" if change.cost == math.inf else f"at {amount(change.cost)}"
    return f"with {name} {'forced' if change.kind == 'force' else state}"


def premise(result: MatchResult) -> str:
    """Return the start of a sentence about the what-if changes."""
    changes = result.scenario.changes
    return (
        capital(describe_change(result, changes[0])) if len(changes) == 1 else f"With {len(changes)} changes"
    )


def _difference(change: float, pairs_lost: int) -> str:
    """Return a phrase such as "4 more" or "3 less, for 1 pair fewer"."""
    size = f"{amount(abs(change), 6)} {'more' if change > 0 else 'less'}" if change else "the same"
    return size + f", for {count(abs(pairs_lost), 'pair')} {'fewer' if pairs_lost > 0 else 'more'}" * bool(
        pairs_lost
    )


def _moves(result: MatchResult, entering: Ints, leaving: Ints) -> list[str]:
    """Return "name: from → to" for each row that moves. The pairs are counted as in the user's table."""
    ends: dict[int, tuple[list[str], list[str]]] = {}
    for end, pairs in (1, entering), (0, leaving):
        for row, column in pairs.tolist():
            ends.setdefault(row, ([], []))[end].append(result.table_name(COLUMNS, column))
    return [
        f"{result.table_name(ROWS, row)}: {' → '.join(', '.join(names) or 'none' for names in both)}"
        for row, both in ends.items()
    ]


def _who(result: MatchResult, moves: list[str]) -> str:
    return count(len(moves), result.costs.nouns[ROWS]) if moves else "Nobody"


def with_unchanged(result: MatchResult) -> Comparison | None:
    """Compare the optimum with the one from before the what-if changes."""
    before, after, scenario = result.unchanged, result.solution, result.scenario
    if not (before and after):
        return None
    earlier = np.column_stack([scenario.given.holders[before.pairs[:, ROWS]], before.pairs[:, COLUMNS]])
    entering, leaving = scenario.difference(after.pairs, earlier)
    # A row whose column was removed moves too, though that pair cannot be drawn.
    orphans = np.isin(earlier[:, ROWS], scenario.table_rows) & ~np.isin(earlier[:, COLUMNS], scenario.columns)
    moves = _moves(
        result, scenario.to_table(entering), np.vstack([scenario.to_table(leaving), earlier[orphans]])
    )
    change = _difference(total(np.array([after.cost, -before.cost], float)), len(earlier) - len(after.pairs))
    headline = f"{premise(result)}, the {optimum_noun(result)} is {amount(after.cost)}: {change}."
    return Comparison(entering, leaving, ("new", "was"), moves, headline, f"{_who(result, moves)} moved.")


def changes_to(result: MatchResult, row: int, column: int) -> tuple[Change, ...]:
    """Return the what-if changes that were made to one pair."""
    pair = result.scenario.table_rows[row], result.scenario.columns[column]
    return tuple(each for each in result.scenario.changes if (each.row, each.column) == pair)


def is_fixed(result: MatchResult, row: int, column: int) -> bool:
    """Return whether a forced pair settles this one."""
    return bool((result.scenario.forced == (row, column)).any())


def swap_of(scene: MatchScene, row: int, column: int) -> Swap | None:
    margins = scene.result.margins
    return scene.memo((Swap, row, column), lambda: margins.swap(row, column, scene.work) if margins else None)


def _with_alternative(scene: MatchScene, row: int, column: int, is_matched: bool) -> Comparison:
    """Compare the optimum with the best matching that lacks a matched pair, or has an unmatched one."""
    result, swap, words = scene.result, swap_of(scene, row, column), ("enters", "leaves")
    action = f"{'Forbidding' if is_matched else 'Forcing'} {result.pair_name(row, column)}"
    if swap is None:
        return Comparison(NO_PAIRS, NO_PAIRS, words, [], f"{action} would leave no matching.")
    verb, measure = ("give", "value") if result.settings.maximize else ("cost", "cost")
    headline = f"{action} would {verb} {_difference(result.sign * swap.loss, swap.pairs_lost)}."
    moves = _moves(result, *map(result.scenario.to_table, (swap.entering, swap.leaving)))
    caption = f"{_who(result, moves)} would move."
    if not swap.pairs_lost:
        room = result.sign * swap.loss * (1 if is_matched else -1)
        limit = amount(total(np.array([result.cost(row, column), room])), 6)
        direction = "less" if is_matched != result.settings.maximize else "more"
        caption += f" The matching stays optimal while this pair's {measure} is {limit} or {direction}."
    return Comparison(swap.entering, swap.leaving, words, moves, headline, caption)


def comparison_at(scene: MatchScene, shown: ShownStep | None = None) -> Comparison | None:
    """Compare with a selected pair's alternative, or else with the unchanged optimum.

    In a figure with steps, only the last has a comparison.
    """
    result, (row, column) = scene.result, selection(scene)
    if shown and (shown.step.event != Event.OPTIMAL or shown.is_canonical):
        return None
    if row is not None and column is not None and result.margins and math.isfinite(result.cost(row, column)):
        was_just_changed = {*result.scenario.changes[-1:]} & {*changes_to(result, row, column)}
        if not (was_just_changed or is_fixed(result, row, column)):
            return _with_alternative(scene, row, column, result.margins.is_matched(row, column))
    return scene.memo(with_unchanged, lambda: with_unchanged(result))

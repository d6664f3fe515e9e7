"""Why a pair is in the optimum or out of it: what the alternative would cost, and who would move."""

import math

import numpy as np

from ddad_gui.studies.blocks import Block, Note
from ddad_gui.studies.matching.match import what_if
from ddad_gui.studies.matching.match.moment import Moment, selection
from ddad_gui.studies.matching.match.moves import Contrast, difference, listed, moves, who_moves
from ddad_gui.studies.matching.match.result import COLUMNS, ROWS, Matched, MatchScene, amount
from engine.matching import Margins
from engine.matching.costs import total
from engine.matching.margins import Swap
from engine.matching.steps import Event

_NO_PAIRS = np.empty((0, 2), np.int64)


def can_explain(result: Matched) -> bool:
    return bool(result.run.solution and result.run.solution.duals_prove)


def margins_of(scene: MatchScene) -> Margins:
    result = scene.result
    return scene.memo(Margins, lambda: Margins(result.costs, result.solution, result.scenario.groups))


def _swap(scene: MatchScene, row: int, column: int) -> Swap | None:
    return scene.memo((Swap, row, column), lambda: margins_of(scene).swap(row, column))


def _moves(result: Matched, swap: Swap) -> list[tuple[str, str]]:
    return moves(result, result.as_given(swap.entering), result.as_given(swap.leaving))


def _pair_name(result: Matched, row: int, column: int) -> str:
    return f"{result.given_name(ROWS, result.origins[ROWS][row])} – {result.name(COLUMNS, column)}"


def _headline(scene: MatchScene, row: int, column: int) -> str:
    result, swap, matched = scene.result, _swap(scene, row, column), margins_of(scene).is_matched(row, column)
    action = f"{'Forbidding' if matched else 'Forcing'} {_pair_name(result, row, column)}"
    if swap is None:
        return f"{action} would leave some {result.noun(result.smaller)} without a partner."
    who = who_moves(result, len(_moves(result, swap)), "would move")
    if not swap.loss:
        return f"{action} would change nothing in the total, and {who}."
    verb = "give" if result.maximize else "cost"
    return f"{action} would {verb} {difference(result.sign * swap.loss)}, and {who}."


def is_bound(result: Matched, row: int, column: int) -> bool:
    """Whether a forced pair settles this one."""
    forced = result.scenario.forced
    return row in forced[:, ROWS] or column in forced[:, COLUMNS]


def contrast(scene: MatchScene, moment: Moment) -> Contrast | None:
    """At the optimum, the chain of the selected pair, or else the moves that the user's changes brought."""
    result, (row, column) = scene.result, selection(scene)
    if moment.step.event != Event.OPTIMAL:
        return None
    if row is None or column is None or not can_explain(result) or math.isinf(result.cost(row, column)):
        return what_if.contrast(result)
    if is_bound(result, row, column) or {*result.changes[-1:]} & {*what_if.changes_to(result, row, column)}:
        return what_if.contrast(result)
    swap = _swap(scene, row, column)
    pairs = (swap.entering, swap.leaving) if swap else (_NO_PAIRS, _NO_PAIRS)
    return Contrast(*pairs, "Would enter", "Would leave", _headline(scene, row, column))


def blocks(scene: MatchScene, row: int, column: int) -> list[Block]:
    result = scene.result
    if is_bound(result, row, column):
        own = any(each.kind == "force" for each in what_if.changes_to(result, row, column))
        return [Note("You have fixed this pair." if own else "A pair that you fixed rules this one out.")]
    cost, swap = result.cost(row, column), _swap(scene, row, column)
    matched = margins_of(scene).is_matched(row, column)
    measure, (better, worse) = "value" if result.maximize else "cost", ("below", "above")[:: result.sign]
    if math.isinf(cost):
        offer = f" It would be chosen at any {measure} {better} {amount(-swap.loss + 0.0)}." if swap else ""
        return [Note(f"This pair is forbidden.{offer}")]
    if swap is None:
        return [Note(f"{'Every' if matched else 'No'} matching has this pair, whatever its {measure}.")]
    limit = amount(total(np.array([cost, result.sign * swap.loss * (1 if matched else -1)])))
    stands = f"The answer stands while this pair's {measure} is {limit} or {better if matched else worse}."
    change = difference(result.sign * swap.loss) if swap.loss else "the same"
    return [
        Note(stands),
        Note(f"{'Without' if matched else 'With'} it, the total is {change}:"),
        *listed(_moves(result, swap)),
    ]

"""Trying changes on an instance: the edits, and the account of what they did."""

import math

import numpy as np

from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Button, Heading, Note
from ddad_gui.studies.matching.match.moves import Contrast, difference, listed, moves, who_moves, without
from ddad_gui.studies.matching.match.result import COLUMNS, ROWS, Matched, MatchScene, Side, amount
from ddad_gui.studies.matching.settings import MATCH, StoredDuals
from ddad_gui.studies.matching.solving import costs_of
from ddad_gui.workspace.state import Edit, Workspace
from engine.arrays import Ints
from engine.errors import InputError
from engine.instances import LARGEST_COST, Change
from engine.matching.costs import costs_at, total
from engine.matching.what_if import with_change
from engine.words import capital, count

_TOTAL_DIGITS = 10


def _changing(scene: MatchScene, change: Change | None, taken_back: tuple[Change, ...] = ()) -> Edit:
    shown = scene.request.instances[0]

    def edit(workspace: Workspace) -> Workspace:
        # The workspace may hold a change that the figure does not show yet.
        instance = workspace.selected("costs")
        if instance is None or instance.id != shown.id:
            return workspace
        changes = tuple(each for each in instance.changes if each not in taken_back)
        changes = with_change(costs_of(instance), changes, change) if change else changes
        renumbered = any(each and each.kind == "drop" for each in (change, *taken_back))
        selection = {"row": None, "column": None} if renumbered else {}
        return workspace.editing(instance.id, changes=changes).with_view(MATCH, step=-1, **selection)

    return edit


def _ends(result: Matched, row: int, column: int) -> tuple[int, int]:
    return int(result.origins[ROWS][row]), int(result.origins[COLUMNS][column])


def changes_to(result: Matched, row: int, column: int) -> tuple[Change, ...]:
    return tuple(each for each in result.changes if (each.row, each.column) == _ends(result, row, column))


def setting_cost(scene: MatchScene, row: int, column: int, cost: float) -> Edit:
    if not (abs(cost) <= LARGEST_COST or cost == math.inf):
        raise InputError("A cost must be a finite number, or inf to forbid the pair.")
    return _changing(scene, Change("cost", *_ends(scene.result, row, column), cost))


def given_cost(result: Matched, row: int, column: int) -> float:
    return float(costs_at(result.given, result.scenario.rows[row], result.scenario.columns[column]))


def pair_buttons(scene: MatchScene, row: int, column: int, matched: bool) -> list[Block]:
    own, ends = changes_to(scene.result, row, column), _ends(scene.result, row, column)
    buttons: list[Block] = []
    allowed = math.isfinite(
        next((each.cost for each in own if each.kind == "cost"), given_cost(scene.result, row, column))
    )
    if allowed and all(each.kind != "force" for each in own):
        forcing = _changing(scene, Change("force", *ends))
        buttons.append(
            Button("Keep it" if matched else "Force it", "Solve again with this pair fixed.", forcing)
        )
    if matched:
        buttons.append(
            Button("Forbid it", "Solve again without this pair.", setting_cost(scene, row, column, math.inf))
        )
    if own and len(scene.result.changes) > len(own):
        buttons.append(Button("Take it back", "Drop your change to this pair.", _changing(scene, None, own)))
    return buttons


def take_out_button(scene: MatchScene, side: Side, index: int) -> Button:
    origin = int(scene.result.origins[side][index])
    change = Change("drop", None, origin) if side else Change("drop", origin, None)
    return Button(
        "Take it out", f"Solve again without this {scene.result.noun(side)}.", _changing(scene, change)
    )


def _described(result: Matched, change: Change) -> str:
    names = [
        result.given_name(side, origin)
        for side, origin in ((ROWS, change.row), (COLUMNS, change.column))
        if origin is not None
    ]
    if change.kind == "drop":
        return f"without {names[0]}"
    state = (
        "forced"
        if change.kind == "force"
        else "forbidden"
        if change.cost == math.inf
        else f"at {amount(change.cost)}"
    )
    return f"with {' – '.join(names)} {state}"


def premise(result: Matched) -> str:
    """Such as "With Van A – Docks forced"."""
    changes = result.changes
    return (
        capital(_described(result, changes[0])) if len(changes) == 1 else f"With your {len(changes)} changes"
    )


def _exchanged(result: Matched) -> tuple[Ints, Ints, Ints, Ints]:
    """The new matching and the old, as the user's table counts them, each with the pairs only it has."""
    assert result.before
    assert result.answer
    new, old = result.as_given(result.answer.pairs), result.before.pairs.copy()
    old[:, ROWS] = result.given.holders[old[:, ROWS]]
    return new, without(new, old), old, without(old, new)


def moved(result: Matched) -> list[tuple[str, str]]:
    if not (result.before and result.answer):
        return []
    new, gained, old, lost = _exchanged(result)
    return moves(result, new[gained], old[lost][np.isin(old[lost, ROWS], result.origins[ROWS])])


def finding(result: Matched) -> str | None:
    before, solution = result.before, result.run.solution
    if not (before and solution):
        return None
    change = total(np.array([solution.cost, -before.cost], float))
    compared = f", which is {difference(change)}" if change else ", as before"
    if fewer := len(before.pairs) - len(solution.pairs):
        compared += f", for {count(fewer, 'pair')} fewer"
    who = capital(who_moves(result, len(moved(result)), "moved"))
    return (
        f"{premise(result)}, the {result.optimum} is {amount(solution.cost, _TOTAL_DIGITS)}{compared}. {who}."
    )


def contrast(result: Matched) -> Contrast | None:
    if not (result.before and result.answer and (headline := finding(result))):
        return None
    _, gained, _, lost = _exchanged(result)
    former = result.scenario.remaining(result.before.pairs[lost])
    return Contrast(result.answer.pairs[gained], former, "New pair", "Former pair", headline)


def blocks(scene: MatchScene) -> list[Block]:
    result = scene.result
    if not result.changes:
        return []
    said = capital(", ".join(_described(result, each) for each in result.changes))
    found: list[Block] = [Heading("What if"), Note(f"{said}.", Role.MUTED), *listed(moved(result))]
    found.append(
        Button(
            "Drop the changes",
            "Go back to the instance as it was given.",
            _changing(scene, None, result.changes),
        )
    )
    if result.before:
        start = StoredDuals.of(result.before)
        found.append(
            Button(
                "Watch the repair",
                "Step from the duals of the former optimum to the new one.",
                lambda workspace: workspace.with_settings(MATCH, start=start).with_view(MATCH, step=0),
            )
        )
    return found

"""The side pane of the `match` study: the selection, the what-if changes, and the method or the answer."""

import math
from functools import partial

from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Button, Entry, Facts, Heading, Note
from ddad_gui.studies.matching.match import comparison, table
from ddad_gui.studies.matching.match.edges import hides_duals
from ddad_gui.studies.matching.match.edits import changing, setting_dual, starting_from
from ddad_gui.studies.matching.match.result import COLUMNS, ROWS, MatchScene, Side, amount
from ddad_gui.studies.matching.match.step import ShownStep, current_step, has_canonical_step, selection
from ddad_gui.studies.matching.settings import SAVE_OPTIMAL
from ddad_gui.studies.matching.solving import headings, maximise_button
from ddad_gui.workspace.state import Edit
from engine.instances import Change
from engine.matching.costs import costs_at
from engine.matching.steps import Event
from engine.words import capital

_MOVES_LISTED = 8
_LONG_RUN = 40


def inspect(scene: MatchScene) -> list[Block]:
    shown = current_step(scene) if scene.chart in ("graph", "matrix", "map") else None
    blocks = [*maximise_button(scene, scene.study), *_selected(scene, shown), *_what_if(scene)]
    if compared := comparison.comparison_at(scene, shown):
        moves = compared.moves
        notes = [
            *moves[:_MOVES_LISTED],
            *[f"and {len(moves) - _MOVES_LISTED:,} more"] * (len(moves) > _MOVES_LISTED),
        ]
        return [*blocks, Heading("Who moves"), Note("\n".join(notes))] if moves else blocks
    if shown and shown.step.event not in (Event.OPTIMAL, Event.INFEASIBLE):
        return [*blocks, *_method(scene, shown)]
    return [*blocks, *_answer(scene, shown)]


def _method(scene: MatchScene, shown: ShownStep) -> list[Block]:
    """Return the method's outline, with the present step's part highlighted."""
    own, other = shown.result.costs.nouns[:: -1 if shown.result.smaller else 1]
    up, down = ("lower", "raise") if scene.settings.maximize else ("raise", "lower")
    parts = {
        (Event.PREDICTION, Event.START, Event.GREEDY): "Find feasible duals, and match on tight edges.",
        (Event.ROOT, Event.GROW): f"Grow a tree from an unmatched {own}: by tight edges to {other}s, and "
        "on to their partners.",
        (Event.UPDATE,): f"If it cannot grow, {up} the duals of its {own}s and {down} those of its "
        f"{other}s, until a new edge is tight. The tree has one more {own} than {other}s, "
        f"so that {up}s the sum.",
        (Event.PATH, Event.AUGMENT): f"When it reaches an unmatched {other}, swap the matched and unmatched "
        "edges on the path there. That adds a pair. Go back to 2.",
    }
    blocks: list[Block] = [Heading("The Hungarian method")]
    for number, (events, text) in enumerate(parts.items(), 1):
        blocks.append(Note(f"{number}. {text}", Role.PRIMARY if shown.step.event in events else Role.MUTED))
    if len(shown.run) >= _LONG_RUN:
        paths = shown.run.history.steps[1:] - 1
        skip = scene.set_view(step=int(paths[paths > shown.index].min(initial=len(shown.run) - 1)))
        blocks.append(Button("Next augmenting path", "Skip to where this search ends.", skip))
    return blocks


def _answer(scene: MatchScene, shown: ShownStep | None) -> list[Block]:
    """Return who is left out, and what can be done with the answer."""
    result, settings = scene.result, scene.settings
    if not result.answer:
        return [
            Button("Allow a partial matching", "Match as many as possible.", scene.set_settings(largest=True))
        ]
    blocks: list[Block] = [Note(text)] if (text := table.left_out_sentence(result)) else []
    if shown and not (shown.is_canonical or hides_duals(scene)) and has_canonical_step(scene):
        help_text = "Add a step to the optimal duals that depend on the costs alone."
        blocks.append(Button("Canonical duals", help_text, scene.set_view(canonical=True, step=-1)))
    if scene.chart == "assignment" and result.margins and not table.shows_margins(scene):
        blocks.append(Button("Add the margins", "They take a while.", scene.set_settings(margins=True)))
    if settings.start:
        blocks.append(Button("Start cold", "Drop the warm start.", scene.set_settings(start=None)))
    return [*blocks, SAVE_OPTIMAL] if result.solution else blocks


def _selected(scene: MatchScene, shown: ShownStep | None) -> list[Block]:
    match selection(scene):
        case int(row), int(column):
            return _pair(scene, shown, row, column)
        case int(row), None:
            return _vertex(scene, shown, ROWS, row)
        case None, int(column):
            return _vertex(scene, shown, COLUMNS, column)
    return []


def _pair(scene: MatchScene, shown: ShownStep | None, row: int, column: int) -> list[Block]:
    """Return a pair's cost and slack, and the buttons that force or forbid it."""
    result, scenario = scene.result, scene.result.scenario
    cost, own = result.cost(row, column), comparison.changes_to(result, row, column)
    ends = int(scenario.table_rows[row]), int(scenario.columns[column])
    is_matched = bool((scenario.to_table(result.pairs) == ends).all(axis=1).any())
    is_forced, is_fixed = any(each.kind == "force" for each in own), comparison.is_fixed(result, row, column)
    given_cost = float(costs_at(scenario.given, scenario.rows[row], ends[COLUMNS]))
    is_allowed = math.isfinite(next((each.cost for each in own if each.kind == "cost"), given_cost))

    def with_cost(value: float) -> Edit:
        return changing(scene, Change("cost", *ends, value))

    blocks: list[Block] = [Heading(result.pair_name(row, column))]
    if math.isfinite(cost) or not is_fixed:
        blocks.append(
            Entry(headings(result.costs)[2], "Try another cost. Undo takes it back.", cost, with_cost)
        )
    if is_fixed and not is_forced:
        blocks.append(Note("A forced pair rules this one out."))
    elif math.isinf(cost):
        # With capacities, allowing a pair may add a seat, which no swap foresees.
        swap = comparison.swap_of(scene, row, column) if scenario.given.capacities is None else None
        direction = "above" if scene.settings.maximize else "below"
        offer = f" It would be chosen {direction} {amount(-swap.loss + 0.0, 6)}." if swap else ""
        blocks.append(Note(f"This pair is forbidden.{offer}"))
    elif shown and not (shown.violator or comparison.comparison_at(scene, shown)):
        blocks.append(Facts([("Slack", amount(float(shown.slack(cost, row, column)), 6))]))
    if is_allowed and not is_forced:
        blocks.append(
            Button("Force it", "Solve again with this pair fixed.", changing(scene, Change("force", *ends)))
        )
    if is_matched:
        blocks.append(Button("Forbid it", "Solve again without this pair.", with_cost(math.inf)))
    if own and len(scenario.changes) > len(own):
        blocks.append(Button("Reset it", "Take back the changes to this pair.", changing(scene, None, own)))
    return blocks


def _vertex(scene: MatchScene, shown: ShownStep | None, side: Side, index: int) -> list[Block]:
    result = scene.result
    table_index = int(result.table_indices(side)[index])
    drop = Change("drop", None, table_index) if side else Change("drop", table_index, None)
    blocks: list[Block] = [Heading(result.name(side, index))]
    if shown and not shown.violator:
        edit = partial(setting_dual, scene, shown, side, index)
        blocks.append(
            Entry("Dual", "Type another dual to start from.", float(shown.duals[side][index]), edit)
        )
    help_text = f"Solve again without this {result.costs.nouns[side]}."
    return [*blocks, Button("Take it out", help_text, changing(scene, drop))]


def _what_if(scene: MatchScene) -> list[Block]:
    result, changes = scene.result, scene.result.scenario.changes
    if not changes:
        return []
    blocks: list[Block] = [Heading("What if")]
    if len(changes) > 1:
        blocks += [Note(f"{capital(comparison.describe_change(result, each))}.") for each in changes]
    blocks.append(
        Button("Drop the changes", "Go back to the instance as given.", changing(scene, None, changes))
    )
    if result.unchanged and scene.chart != "assignment":
        help_text = "Step from the duals of the earlier optimum to the new one."
        blocks.append(Button("Watch the repair", help_text, starting_from(result.unchanged)))
    return blocks

"""What stands beside the figure: the step, the selection and the certificate."""

import math
from functools import partial

import numpy as np

from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Button, Entry, Facts, Formula, Heading, Note
from ddad_gui.studies.matching.match import editing, programs, what_if, why
from ddad_gui.studies.matching.match.assignment import margins_button, who_is_left_out
from ddad_gui.studies.matching.match.moment import Moment, now, selection
from ddad_gui.studies.matching.match.narration import TOTAL_DIGITS
from ddad_gui.studies.matching.match.order import can_group
from ddad_gui.studies.matching.match.result import (
    COLUMNS,
    ROWS,
    SIDES,
    SYMBOLS,
    MatchScene,
    Side,
    amount,
)
from ddad_gui.studies.matching.match.slacks import slacks_at
from ddad_gui.studies.matching.settings import MATCH, SAVE_OPTIMAL
from ddad_gui.studies.matching.solving import maximise_button, titles
from ddad_gui.workspace.state import Workspace
from engine.matching.steps import Event
from engine.words import count, shortened

_CHANGES_LISTED = 8
_LONG_RUN = 40
_RACE_HELP = "See the cold run and this one side by side."


def _racing(workspace: Workspace) -> Workspace:
    return workspace.showing(MATCH, "race")


def inspect(scene: MatchScene) -> list[Block]:
    moment = now(scene)
    if scene.chart == "race":
        return _answer(scene)
    selected, tried = _selected(scene, moment), what_if.blocks(scene)
    hidden = (selected or tried) and scene.result.run.solution
    on_the_way = not moment.is_last and scene.chart != "assignment"
    answer = [] if hidden else _method(moment) if on_the_way else _answer(scene)
    about_step = [*maximise_button(scene), *_repair(scene, moment), *selected, *tried]
    return [*about_step, *answer, *_ordering(scene), *_skipping(scene, moment), *margins_button(scene)]


def _method(moment: Moment) -> list[Block]:
    """With the part that this step belongs to picked out."""
    own, other = moment.result.costs.nouns[:: -1 if moment.result.smaller else 1]
    parts = {
        (Event.START, Event.GREEDY): "Start from feasible duals, and match along tight edges.",
        (Event.ROOT, Event.GROW): f"Grow a tree of tight edges from an unmatched {own}.",
        (Event.UPDATE,): "When it is stuck, shift its duals until an edge turns tight.",
        (Event.PATH, Event.AUGMENT): f"At an unmatched {other}, flip the path: one pair more.",
    }
    notes = (
        Note(f"{number}. {text}", Role.PRIMARY if moment.step.event in events else Role.MUTED)
        for number, (events, text) in enumerate(parts.items(), 1)
    )
    return [Heading("The method"), *notes]


def _ordering(scene: MatchScene) -> list[Block]:
    if scene.chart != "matrix" or not can_group(scene.result):
        return []
    label = "Group like rows and columns" if scene.view.as_given else "Show in the order given"
    help_text = "Grouped, the optimal matching lies on the diagonal."
    return [Button(label, help_text, scene.set_view(as_given=not scene.view.as_given))]


def _skipping(scene: MatchScene, moment: Moment) -> list[Block]:
    """A long run has too many steps to take one by one. These come last, and keep to their places."""
    if len(moment.run) < _LONG_RUN or scene.chart == "assignment" or why.contrast(scene, moment):
        return []
    paths = moment.run.outline.steps[1:] - 1
    earlier, later = paths[paths < moment.index], paths[paths > moment.index]
    back, on = int(earlier.max(initial=0)), int(later.min(initial=len(moment.run) - 1))
    return [
        Heading(f"Search {min(len(earlier) + 1, len(paths)):,} of {len(paths):,}"),
        Button("Next augmenting path", "Skip to where a search ends.", scene.set_view(step=on)),
        Button("Previous augmenting path", "Skip back to where a search ended.", scene.set_view(step=back)),
    ]


def _repair(scene: MatchScene, moment: Moment) -> list[Block]:
    if moment.step.event == Event.PREDICTION:
        violated = slacks_at(scene, moment).violated_count
        return [
            Heading("Starting duals"),
            Note(f"They violate {count(violated, 'edge')}.", Role.BAD if violated else Role.INK),
            Button("Repair", "Make the duals feasible, and see what that changes.", scene.set_view(step=1)),
        ]
    if moment.step.event != Event.START or not scene.result.warm:
        return []
    changes = [
        (
            f"{SYMBOLS[side]} of {shortened(scene.result.name(side, index), 14)}",
            f"{amount(old)} → {amount(moment.duals[side][index])}",
        )
        for side in SIDES
        for index, old in zip(*(part[:_CHANGES_LISTED].tolist() for part in moment.moved(side)), strict=True)
    ][:_CHANGES_LISTED]
    more = moment.moved_count - len(changes)
    return [
        Heading(f"Repair changed {count(moment.moved_count, 'dual')}"),
        Facts([*changes, *([("and", f"{more:,} more")] if more else [])]),
        Button("Compare with cold", _RACE_HELP, _racing),
        Button("Solve from here", "Go to the end. Play shows the steps on the way.", scene.set_view(step=-1)),
    ]


def _selected(scene: MatchScene, moment: Moment) -> list[Block]:
    match selection(scene):
        case int(row), int(column):
            return _edge(scene, moment, row, column)
        case int(row), None:
            return _vertex(scene, moment, ROWS, row)
        case None, int(column):
            return _vertex(scene, moment, COLUMNS, column)
    return []


def _edge(scene: MatchScene, moment: Moment, row: int, column: int) -> list[Block]:
    result = scene.result
    cost, edit = result.cost(row, column), partial(what_if.setting_cost, scene, row, column)
    pairs = result.as_given(result.answer.pairs) if result.answer else np.empty((0, 2))
    matched = bool((pairs == result.as_given(np.array([[row, column]]))).all(axis=1).any())
    blocks: list[Block] = [Heading(result.edge_name(row, column))]
    if moment.step.event == Event.OPTIMAL and why.can_explain(result):
        blocks += why.blocks(scene, row, column)
    elif math.isinf(cost):
        blocks.append(Note("This pair is forbidden. Give it a cost to allow it."))
    elif not moment.violator:
        slack = float(moment.slack(cost, row, column))
        state = ", tight" if slack == 0 else ", violated" if slack < 0 else ""
        blocks.append(Formula(":   ".join(programs.constraint(moment, row, column))))
        blocks.append(Facts([("Slack", amount(slack) + state)]))
    if math.isfinite(cost) or not why.is_bound(result, row, column):
        blocks.append(Entry(titles(result.costs)[2], "Try another cost. Undo takes it back.", cost, edit))
    return blocks + what_if.pair_buttons(scene, row, column, matched)


def _vertex(scene: MatchScene, moment: Moment, side: Side, index: int) -> list[Block]:
    result, other = scene.result, ROWS if side else COLUMNS
    partners = moment.pairs[moment.pairs[:, side] == index, other]
    blocks: list[Block] = [
        Heading(result.name(side, index)),
        Facts(
            [("Matched to", result.name(other, partners[0]) if len(partners) else f"no {result.noun(other)}")]
        ),
    ]
    if not moment.violator:
        edit = partial(editing.setting_dual, scene, moment, side, index)
        dual = float(moment.duals[side][index])
        blocks.append(Entry(f"Dual {SYMBOLS[side]}", "Type another dual to start from.", dual, edit))
    return [*blocks, what_if.take_out_button(scene, side, index)]


def _answer(scene: MatchScene) -> list[Block]:
    result, solution = scene.result, scene.result.run.solution
    if solution is None:
        assert result.largest
        total = amount(result.largest.cost, TOTAL_DIGITS)
        size = count(len(result.largest.pairs), "pair")
        offer = f"The largest matchings have {size}, and their {result.optimum} is {total}."
        label = "Hide that matching" if result.accepted else "Show that matching"
        return [
            Heading("No matching covers the smaller side"),
            Note(f"{offer} {who_is_left_out(result)}" if result.accepted else offer),
            Button(label, "Turns “Accept fewer” on or off.", scene.set_settings(largest=not result.accepted)),
        ]
    rounding = f"to within {amount(solution.tolerance, 1)}" if solution.tolerance else "yes"
    facts = [
        ("Matching", amount(solution.cost, TOTAL_DIGITS)),
        ("Sum of duals", amount(math.fsum(solution.vector.tolist()), TOTAL_DIGITS)),
        ("Duals feasible", rounding),
        *([("Rows searched", f"{result.run.scans:,}, and {result.cold.scans:,} from cold")] * result.warm),
    ]
    blocks: list[Block] = [
        Heading("The proof" if solution.duals_prove else "Rounded duals"),
        Facts(facts),
    ]
    if len(solution.pairs) < max(result.costs.shape):
        blocks.append(Note(who_is_left_out(result)))
    if result.warm and scene.chart != "race":
        blocks.append(Button("Compare with cold", _RACE_HELP, _racing))
        blocks.append(Button("Start cold", "Drop the warm start.", scene.set_settings(start=None)))
    return [*blocks, SAVE_OPTIMAL]

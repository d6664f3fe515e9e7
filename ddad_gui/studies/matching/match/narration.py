"""The finding, and one sentence for each step."""

from dataclasses import replace

import numpy as np

from ddad_gui.figure.model import Figure
from ddad_gui.figure.theme import Role
from ddad_gui.studies.matching.match import what_if, why
from ddad_gui.studies.matching.match.moment import Moment, real
from ddad_gui.studies.matching.match.result import (
    COLUMNS,
    NOUNS,
    ROWS,
    SYMBOLS,
    Matched,
    MatchScene,
    Side,
    amount,
)
from ddad_gui.studies.matching.match.slacks import slacks_at
from engine.matching.steps import SPARE, Event
from engine.words import count

TOTAL_DIGITS = 10
_LONGEST_PATH_NAMED = 3


def _share(result: Matched, pairs: int) -> str:
    return f"{pairs:,} of {count(min(result.costs.shape), result.noun(result.smaller))}"


def finding(result: Matched) -> str:
    if changed := what_if.finding(result):
        return changed
    if solution := result.run.solution:
        total = amount(solution.cost, TOTAL_DIGITS)
        if not solution.duals_prove:
            return f"The {result.optimum} is {total}, found in exact arithmetic. Its duals are rounded."
        return f"The {result.optimum} is {total}, and feasible duals that add up to {total} prove it."
    if result.answer:
        most, total = _share(result, len(result.answer.pairs)), amount(result.answer.cost, TOTAL_DIGITS)
        return f"At most {most} can be matched, and the {result.optimum} of doing so is {total}."
    assert result.run.violator
    start = f"{what_if.premise(result)}, it is infeasible" if result.changes else "Infeasible"
    return f"{start}: {result.run.violator.describe(result.costs)}."


def comparison(result: Matched) -> str:
    cold, warm = result.cold.scans, result.run.scans
    if cold == warm:
        return f"The warm start saves nothing: both runs search {count(cold, 'row')}."
    change = f": {abs(warm - cold) / cold:.0%} {'fewer' if warm < cold else 'more'}" if cold else ""
    return f"The warm start searches {count(warm, 'row')}, against {cold:,} from cold{change}."


def told(scene: MatchScene, moment: Moment, figure: Figure) -> Figure:
    """On the way the move leads, and at the end the finding."""
    lines = _standing(scene, moment), _move(scene, moment)
    headline, caption = lines if moment.is_last or moment.step.event == Event.PREDICTION else lines[::-1]
    return replace(figure, headline=headline, caption=caption)


def _standing(scene: MatchScene, moment: Moment) -> str:
    result, step = moment.result, moment.step
    if contrast := why.contrast(scene, moment):
        return contrast.headline
    if step.event in (Event.OPTIMAL, Event.INFEASIBLE):
        return finding(result)
    if step.event == Event.PREDICTION:
        violated = slacks_at(scene, moment).violated_count
        if violated == 1:
            row, column = slacks_at(scene, moment).violated[0].tolist()
            total = amount(float(moment.duals[ROWS][row] + moment.duals[COLUMNS][column]))
            edge = f"{result.edge_name(row, column)} costs {amount(result.cost(row, column))}"
            return f"The starting duals violate 1 edge: {edge}, but its duals add up to {total}."
        if violated:
            return f"The starting duals violate {count(violated, 'edge')}, so they are not feasible yet."
        return "The starting duals violate no edge."
    progress = f"{_share(result, len(step.pairs))} matched"
    bound = "no full matching is worth more" if result.maximize else "no full matching costs less"
    return f"{progress}. The duals add up to {amount(step.objective, TOTAL_DIGITS)}, so {bound}."


def _move(scene: MatchScene, moment: Moment) -> str:
    """What happened in this step."""
    result, step = moment.result, moment.step
    match step.event:
        case Event.PREDICTION:
            if not slacks_at(scene, moment).violated_count:
                return "The next step repairs them, which here only takes up the slack that they leave."
            return f"Feasible duals keep u + v {'≥' if result.maximize else '≤'} c on every edge."
        case Event.START:
            return _start(moment)
        case Event.GREEDY:
            left = min(result.costs.shape) - len(step.pairs)
            rest = f"{left:,} still to find" if left else "none left to find"
            return (
                f"Match along the tight edges, where u + v = c: {count(len(step.pairs), 'pair')}, and {rest}."
            )
        case Event.OPTIMAL if why.contrast(scene, moment):
            return ""
        case Event.OPTIMAL:
            shifted = scene.chart != "map" and _shifted(moment)
            shift = " Many duals are optimal: these are a standard set with the same sum." * shifted
            tight = "Every matched pair is tight: its duals u + v equal its cost c."
            return (comparison(result) if result.warm else tight) + shift
        case Event.INFEASIBLE:
            return _infeasible(moment)
    return _searching(moment)


def _shifted(moment: Moment) -> bool:
    before = moment.run.step(moment.index - 1).duals.vector
    return bool(np.abs(before - moment.step.duals.vector).max() > 2 * moment.tolerance)


def _start(moment: Moment) -> str:
    result, origin = moment.result, moment.run.origin
    best = "greatest" if result.maximize else "least"
    if origin != "cold":
        if not moment.moved_count:
            return "Repair changes nothing: the duals are feasible, and none can be improved on its own."
        kept, other = (ROWS, COLUMNS) if origin == "rows" else (COLUMNS, ROWS)
        if moment.moved_count <= _LONGEST_PATH_NAMED:
            moves = sorted(
                (bool(result.sign * (moment.duals[side][index] - old) > 0), side, index, old)
                for side in (other, kept)
                for index, old in zip(*(part.tolist() for part in moment.moved(side)), strict=True)
            )
            said = (
                f"{result.name(side, index)} {'has room to go' if is_gain else 'goes'} "
                f"from {amount(old)} to {amount(moment.duals[side][index])}"
                for is_gain, side, index, old in moves
            )
            return f"Repair: {', and '.join(said)}. No edge is violated now."
        return (
            f"Repair changes {count(moment.moved_count, 'dual')}: each {SYMBOLS[other]} takes what the "
            f"{SYMBOLS[kept]}'s allow, then each {SYMBOLS[kept]} what is left. No edge is violated."
        )
    if moment.duals[1 - result.smaller].any():
        return (
            f"Start: each v is its {result.noun(COLUMNS)}'s {best} cost, and each u takes what that leaves."
        )
    own, zero = SYMBOLS[result.smaller], SYMBOLS[1 - result.smaller]
    noun = result.noun(result.smaller)
    return f"Start: each dual {zero} is 0, and each dual {own} is its {noun}'s {best} cost."


def _searching(moment: Moment) -> str:
    result, step = moment.result, moment.step
    own: Side = result.smaller
    other: Side = ROWS if own else COLUMNS

    def name(side: Side, index: int) -> str:
        return "the padding" if index == SPARE else result.name(side, index)

    if step.event == Event.ROOT:
        assert step.root is not None
        return f"A tree of tight edges starts at {name(own, step.root)}, which is not matched yet."
    source, reached = name(own, step.changed[-1, own]), name(other, step.changed[-1, other])
    match step.event:
        case Event.UPDATE:
            up, down = ("fall", "rise") if result.maximize else ("rise", "fall")
            size, edge = amount(step.rise), f"{source} – {reached} turns tight"
            stuck = f"The tree is stuck, {size} short of its next edge."
            if not len(step.tree_edges):
                return f"{stuck} Its {SYMBOLS[own]} {up}s by {size}, and {edge}."
            update = f"In it each {SYMBOLS[own]} {up}s and each {SYMBOLS[other]} {down}s by {size}"
            return f"{stuck} {update}, and {edge}."
        case Event.GROW if step.tree_pairs[-1, own] == SPARE:
            return f"The tree reaches {reached}, which was to be left out, so the zero-cost padding joins it."
        case Event.GROW:
            partner = name(own, step.tree_pairs[-1, own])
            return (
                f"The tree follows a tight edge from {source} to {reached}, and on to its partner, {partner}."
            )
        case Event.PATH:
            return f"A tight edge from {source} reaches {reached}, which is unmatched: an augmenting path."
    entering = real(step.changed)
    if len(entering) > _LONGEST_PATH_NAMED:
        change = f"{len(entering):,} edges enter the matching and {len(entering) - 1:,} leave it"
    else:
        change = ", ".join(f"{name(own, pair[own])} takes {name(other, pair[other])}" for pair in entering)
    return f"The path flips: {change}."


def _infeasible(moment: Moment) -> str:
    result, violator = moment.result, moment.violator
    assert violator
    if result.answer:
        return f"No more can be, since {violator.describe(result.costs)}."
    own, other = result.costs.nouns[:: 1 if violator.side == "row" else -1]
    return (
        f"That breaks Hall's condition: {count(len(violator.vertices), own)} to cover, "
        f"with {count(len(violator.neighbours), other)} to choose from."
    )


def edge_facts(moment: Moment, row: int, column: int) -> str:
    """For a tooltip."""
    result = moment.result
    cost = result.cost(row, column)
    if abs(cost) == float("inf"):
        return f"{result.edge_name(row, column)}\nforbidden"
    total = moment.tidy(moment.duals[ROWS][row] + moment.duals[COLUMNS][column])
    slack = float(moment.slack(cost, row, column))
    numbers = f"c = {amount(cost)}, u + v = {amount(float(total))}, slack {amount(slack)}"
    return f"{result.edge_name(row, column)}\n{numbers}"


def dual_texts(moment: Moment, side: Side) -> list[tuple[str, Role, list[str]]]:
    """A side's duals as two layers, each with a key and a colour: those that stayed, and those that moved."""
    moved, texts = (
        set(moment.moved(side)[0].tolist()),
        [amount(dual, 4) for dual in moment.duals[side].tolist()],
    )
    return [
        (f"{NOUNS[side]} {name}", colour, [text * ((at in moved) == new) for at, text in enumerate(texts)])
        for name, colour, new in (("values", Role.INK, False), ("new values", Role.SECONDARY, True))
    ]


def vertex_facts(moment: Moment, side: Side, index: int) -> str:
    return f"{moment.result.name(side, index)}\n{SYMBOLS[side]} = {amount(moment.duals[side][index])}"

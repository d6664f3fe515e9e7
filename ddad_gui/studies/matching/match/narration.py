"""The finding, and one sentence for each step."""

from ddad_gui.figure.words import count
from ddad_gui.studies.matching.match.moment import Moment, real
from ddad_gui.studies.matching.match.result import COLUMNS, NOUNS, ROWS, SYMBOLS, Matched, Shown, Side, amount
from ddad_gui.studies.matching.match.slacks import slacks_at
from engine.matching.steps import SPARE, Event

TOTAL_DIGITS = 10
_LONGEST_PATH_NAMED = 3


def finding(result: Matched) -> str:
    if solution := result.run.solution:
        total = amount(solution.cost, TOTAL_DIGITS)
        return f"The {result.optimum} is {total}, and feasible duals that add up to {total} prove it."
    if result.answer:
        return (
            f"At most {len(result.answer.pairs):,} of {count(min(result.costs.shape), NOUNS[result.smaller])} "
            f"can be matched, and the {result.optimum} of doing so is {amount(result.answer.cost, TOTAL_DIGITS)}."
        )
    assert result.run.violator
    return f"Infeasible: {result.run.violator.describe(result.costs)}."


def headline(scene: Shown, moment: Moment) -> str:
    result, step = moment.result, moment.step
    if step.event in (Event.OPTIMAL, Event.INFEASIBLE):
        return finding(result)
    if step.event == Event.PREDICTION:
        violated = slacks_at(scene, moment).violated_count
        if violated:
            return f"The starting duals violate {count(violated, 'edge')}, so they bound nothing yet."
        return "The starting duals violate no edge."
    progress = f"{len(step.pairs):,} of {count(min(result.costs.shape), NOUNS[result.smaller])} matched"
    bound = "no matching is worth more" if result.maximize else "no matching costs less"
    return f"{progress}. The duals add up to {amount(step.objective, TOTAL_DIGITS)}, so {bound}."


def sentence(scene: Shown, moment: Moment) -> str:
    """What happened in this step."""
    result, step = moment.result, moment.step
    match step.event:
        case Event.PREDICTION:
            if not slacks_at(scene, moment).violated_count:
                return "The next step repairs them, which here only takes up the slack that they leave."
            relation = "<" if result.maximize else ">"
            return f"On a violated edge u + v {relation} c. The next step repairs the duals."
        case Event.START:
            return _start(moment)
        case Event.GREEDY:
            left = min(result.costs.shape) - len(step.pairs)
            rest = f"{left:,} must still be found by search" if left else "no search is needed"
            return f"Taking tight edges greedily gives {count(len(step.pairs), 'pair')}, so {rest}."
        case Event.OPTIMAL:
            proof = "Every matched edge is tight, so primal equals dual"
            if moment.moved_count:
                return f"{proof}; of all optimal duals, these are the canonical ones."
            return f"{proof}; the duals were already the canonical ones."
        case Event.INFEASIBLE:
            return _infeasible(moment)
    return _searching(moment)


def _start(moment: Moment) -> str:
    result, origin = moment.result, moment.run.origin
    best = "greatest" if result.maximize else "least"
    if origin != "cold":
        if not moment.moved_count:
            return "Repair changes nothing: the duals are feasible, and each vertex that needs one has a tight edge."
        kept, other = (ROWS, COLUMNS) if origin == "rows" else (COLUMNS, ROWS)
        return (
            f"Repair changes {count(moment.moved_count, 'dual')}: it fits each {SYMBOLS[other]} to the "
            f"{NOUNS[kept]}s' duals, and then each {SYMBOLS[kept]} to those, so that no edge is violated."
        )
    if result.costs.shape[0] == result.costs.shape[1]:
        return f"Cold start: each v is its column's {best} cost, and each u is the {best} c − v of its row."
    own = result.smaller
    return f"Cold start: each {SYMBOLS[own]} is its {NOUNS[own]}'s {best} cost, and each {SYMBOLS[1 - own]} is 0."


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
            size = amount(step.rise)
            if not len(step.tree_edges):
                return f"The tree is stuck, so the dual of {source} {up}s by {size}, and its edge to {reached} turns tight."
            return (
                f"The tree is stuck, so the duals of its {NOUNS[own]}s {up} by {size} and those of its "
                f"{NOUNS[other]}s {down} by {size}, and the edge from {source} to {reached} turns tight."
            )
        case Event.GROW if step.tree_pairs[-1, own] == SPARE:
            return (
                f"The tree reaches {reached}, which was to be left out, so any other {NOUNS[other]} may be left "
                "out instead: the zero-cost padding joins the tree."
            )
        case Event.GROW:
            partner = name(own, step.tree_pairs[-1, own])
            return f"The tight edge from {source} leads to {reached}, which joins the tree with its partner, {partner}."
        case Event.PATH:
            return (
                f"The edge from {source} reaches {reached}, which is free: that completes an augmenting path."
            )
    entering = real(step.changed)
    if len(entering) > _LONGEST_PATH_NAMED:
        change = f"{len(entering):,} edges enter the matching and {len(entering) - 1:,} leave it"
    else:
        change = ", ".join(f"{name(own, edge[own])} takes {name(other, edge[other])}" for edge in entering)
    return f"The path is flipped, for one pair more: {change}."


def _infeasible(moment: Moment) -> str:
    result, violator = moment.result, moment.violator
    assert violator
    if result.answer:
        return f"No more can be, since {violator.describe(result.costs)}."
    other = "column" if violator.side == "row" else "row"
    return (
        f"This is a Hall violator: {count(len(violator.vertices), violator.side)} to cover, "
        f"with {count(len(violator.neighbours), other)} to choose from."
    )


def edge_facts(moment: Moment, row: int, column: int) -> str:
    """For a tooltip."""
    result = moment.result
    cost = result.cost(row, column)
    if abs(cost) == float("inf"):
        return f"{result.edge_name(row, column)}\nforbidden"
    total = moment.tidy(moment.duals[ROWS][row] + moment.duals[COLUMNS][column])
    slack = moment.slack(cost, row, column)
    return f"{result.edge_name(row, column)}\nc = {amount(cost)}, u + v = {amount(float(total))}, slack {amount(float(slack))}"


def vertex_facts(moment: Moment, side: Side, index: int) -> str:
    return f"{moment.result.name(side, index)}\n{SYMBOLS[side]} = {amount(moment.duals[side][index])}"

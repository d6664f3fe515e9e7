"""Every instance's assignment, as one table."""

from collections.abc import Iterator

from ddad_gui.figure.model import Cell, Table
from ddad_gui.studies.matching.learn.result import Day, LearnScene
from ddad_gui.studies.matching.solving import costs_of, titles
from ddad_gui.studies.study import Listing
from engine.instances import Costs
from engine.matching.costs import costs_at
from engine.words import count


def _assignment(day: Day, costs: Costs) -> Iterator[tuple[Cell, ...]]:
    pairs = day.solution.pairs
    rows, columns = (
        costs.given_labels or range(costs.given_height),
        costs.column_labels or range(costs.shape[1]),
    )
    for (row, column), cost in zip(pairs.tolist(), costs_at(costs, *pairs.T).tolist(), strict=True):
        yield day.name, rows[costs.holders[row]], columns[column], cost, "matched"
    for row in sorted(set(range(len(rows))) - set(costs.holders[pairs[:, 0]].tolist())):
        yield day.name, rows[row], None, None, "left out"
    for column in sorted(set(range(len(columns))) - set(pairs[:, 1].tolist())):
        yield day.name, None, columns[column], None, "left out"


def _assignments(scene: LearnScene) -> Table:
    days, costs = scene.result.days, {each.id: costs_of(each) for each in scene.request.instances}
    rows = scene.memo(Table, lambda: [line for day in days for line in _assignment(day, costs[day.id])])
    headline = f"The optimal assignments of {count(len(days), 'instance')}."
    return Table(("Instance", *titles(costs[days[0].id]), "Status"), rows, headline)


ASSIGNMENTS = Listing("assignments", "Assignments", _assignments)

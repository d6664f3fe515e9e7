"""The trials, and every instance's assignment, as tables."""

from collections.abc import Iterator

from ddad_gui.figure.model import Cell, Table
from ddad_gui.figure.words import count
from ddad_gui.studies.matching.learn import verdict
from ddad_gui.studies.matching.learn.result import Day, Shown
from ddad_gui.studies.matching.solving import costs_of, titles
from ddad_gui.studies.study import Listing
from engine.instances import Costs
from engine.matching.costs import costs_at


def _trials(scene: Shown) -> Table:
    columns = "Instance", "Total", "Known", "Of", "ℓ₁ error", "Cold scans", "Warm scans", "Cold ms", "Warm ms"
    rows = [
        (
            trial.day.name,
            trial.day.solution.cost,
            trial.known,
            trial.vertices,
            trial.error,
            trial.cold_scans,
            trial.warm_scans,
            round(1000 * trial.cold_seconds, 2),
            round(1000 * trial.warm_seconds, 2),
        )
        for trial in scene.result.trials
    ]
    return Table(columns, rows, verdict.sentence(scene.result), verdict.coverage(scene.result))


def _assignment(day: Day, costs: Costs) -> Iterator[tuple[Cell, ...]]:
    pairs = day.solution.pairs
    rows, columns = costs.row_labels or range(costs.shape[0]), costs.column_labels or range(costs.shape[1])
    for (row, column), cost in zip(pairs.tolist(), costs_at(costs, *pairs.T).tolist(), strict=True):
        yield day.name, rows[row], columns[column], cost, "matched"
    for row in sorted(set(range(len(rows))) - set(pairs[:, 0].tolist())):
        yield day.name, rows[row], None, None, "left out"
    for column in sorted(set(range(len(columns))) - set(pairs[:, 1].tolist())):
        yield day.name, None, columns[column], None, "left out"


def _assignments(scene: Shown) -> Table:
    days, costs = scene.result.days, {each.id: costs_of(each) for each in scene.request.instances}
    rows = scene.memo(Table, lambda: [line for day in days for line in _assignment(day, costs[day.id])])
    headline = f"The optimal assignments of {count(len(days), 'instance')}."
    return Table(("Instance", *titles(costs[days[0].id]), "Status"), rows, headline)


TRIALS = Listing(
    "trials",
    "Trials",
    _trials,
    pick=lambda scene, place: verdict.opening(scene, scene.result.trials[place]),
    hint="Choose an instance to watch its two runs.",
)
ASSIGNMENTS = Listing("assignments", "Assignments", _assignments)

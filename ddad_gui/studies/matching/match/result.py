"""One instance, solved cold and perhaps warm, with every step kept."""

from dataclasses import dataclass, replace
from typing import Literal

from ddad_gui.studies.matching.settings import MatchSettings, MatchView
from ddad_gui.studies.matching.solving import costs_of
from ddad_gui.studies.study import Request, Scene
from ddad_gui.workspace.cache import Cache
from engine.errors import InputError
from engine.instances import Costs
from engine.matching import Duals, Largest, Solution, cheapest_largest
from engine.matching.costs import costs_at
from engine.matching.steps import Recording, record
from engine.words import number, shortened
from engine.work import Work

Side = Literal[0, 1]
"""Rows or columns, as an index into a shape or an edge."""

ROWS: Side = 0
COLUMNS: Side = 1
SIDES = ROWS, COLUMNS
NOUNS = "row", "column"
"""For keys and formulas, which never hold a user's text."""
SYMBOLS = "u", "v"


@dataclass(frozen=True, eq=False)
class Matched:
    costs: Costs
    maximize: bool
    run: Recording
    cold: Recording
    """The same as `run`, unless that has a warm start."""
    largest: Largest | None
    """What an infeasible instance offers instead."""
    accepted: bool
    """Whether the user takes that offer."""
    notices: tuple[str, ...]

    @property
    def answer(self) -> Solution | Largest | None:
        return self.run.solution or (self.largest if self.accepted else None)

    @property
    def duals(self) -> Duals:
        if self.run.solution is None:
            raise InputError("An infeasible instance has no optimal duals to save.")
        return self.run.solution

    @property
    def warm(self) -> bool:
        return self.run is not self.cold

    @property
    def sign(self) -> int:
        """A slack is this times c − u − v."""
        return -1 if self.maximize else 1

    @property
    def smaller(self) -> Side:
        """The side that must be covered, and that the trees grow from."""
        return COLUMNS if self.costs.shape[0] > self.costs.shape[1] else ROWS

    @property
    def optimum(self) -> str:
        return "greatest total" if self.maximize else "least cost"

    def labels(self, side: Side) -> tuple[str, ...] | None:
        return self.costs.column_labels if side else self.costs.row_labels

    def noun(self, side: Side) -> str:
        """What the user's file calls a row or a column, such as "driver"."""
        return self.costs.nouns[side]

    def label(self, side: Side, index: int) -> str:
        """For an axis or a table. Without labels it is the index, counted from 0."""
        labels = self.labels(side)
        return labels[index] if labels else str(index)

    def name(self, side: Side, index: int) -> str:
        """For a sentence."""
        label = shortened(self.label(side, index), 28)
        return label if self.labels(side) and not label.isdigit() else f"{self.noun(side)} {label}"

    def edge_name(self, row: int, column: int) -> str:
        return f"{self.name(ROWS, row)} – {self.name(COLUMNS, column)}"

    def cost(self, row: int, column: int) -> float:
        return float(costs_at(self.costs, row, column))


MatchScene = Scene[MatchSettings, MatchView, Matched]


def amount(value: float, digits: int = 6) -> str:
    """A cost or a dual, where NaN is one that a prediction does not know."""
    return "?" if value != value else number(value, digits)


def run(request: Request[MatchSettings], work: Work, cache: Cache) -> Matched:
    costs, settings = costs_of(request.instances[0]), request.settings
    maximize = settings.maximize
    cold = cache.get((Recording, costs.digest, maximize), lambda: record(costs, maximize=maximize, work=work))
    largest = None if cold.solution else cheapest_largest(costs, maximize=maximize, work=work)
    result = Matched(costs, maximize, cold, cold, largest, settings.largest, ())
    if settings.start is None:
        return result
    start = settings.start.duals().on(costs)
    if not start.known:
        return replace(result, notices=("The warm start knows none of these labels, so the start is cold.",))
    unknown = sum(costs.shape) - start.known
    notices = (f"The warm start knows {start.known:,} of the {sum(costs.shape):,} duals.",) if unknown else ()
    return replace(result, run=record(costs, start, maximize=maximize, work=work), notices=notices)

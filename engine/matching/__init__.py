"""Minimum-cost bipartite matching, warm-started from learned duals."""

from engine.matching.by_place import Surface, learn_surface
from engine.matching.costs import as_costs
from engine.matching.duals import Duals, comparable
from engine.matching.hall import HallViolator, Infeasible
from engine.matching.largest import Largest, cheapest_largest
from engine.matching.learning import learn, median_duals
from engine.matching.margins import Margins
from engine.matching.saved import duals_text, read_duals
from engine.matching.series import DualSeries
from engine.matching.solver import Solution, solve

__all__ = [
    "DualSeries",
    "Duals",
    "HallViolator",
    "Infeasible",
    "Largest",
    "Margins",
    "Solution",
    "Surface",
    "as_costs",
    "cheapest_largest",
    "comparable",
    "duals_text",
    "learn",
    "learn_surface",
    "median_duals",
    "read_duals",
    "solve",
]

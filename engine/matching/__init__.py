"""Minimum-cost bipartite matching, warm-started from learned duals."""

from engine.matching.costs import as_costs
from engine.matching.duals import Duals, comparable
from engine.matching.hall import HallViolator, Infeasible
from engine.matching.largest import PartialMatching, cheapest_largest
from engine.matching.learning import learn, median_duals
from engine.matching.margins import Margins
from engine.matching.saved import duals_text, read_duals
from engine.matching.scipy_interface import linear_sum_assignment
from engine.matching.series import DualSeries
from engine.matching.solution import Solution
from engine.matching.solver import solve
from engine.matching.spatial import SpatialDuals, learn_spatial_duals

__all__ = [
    "DualSeries",
    "Duals",
    "HallViolator",
    "Infeasible",
    "Margins",
    "PartialMatching",
    "Solution",
    "SpatialDuals",
    "as_costs",
    "cheapest_largest",
    "comparable",
    "duals_text",
    "learn",
    "learn_spatial_duals",
    "linear_sum_assignment",
    "median_duals",
    "read_duals",
    "solve",
]

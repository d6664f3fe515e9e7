"""The answer of the solver."""

from dataclasses import dataclass

from engine.arrays import Ints
from engine.matching.duals import Duals


@dataclass(frozen=True, eq=False, kw_only=True)
class Solution(Duals):
    """An optimal matching and its canonical duals, which add up to its cost.

    Canonical duals depend on the costs alone. The larger side's, or the columns' in a square, are the
    greatest optimal ones that are ≤ 0; a square's are then shifted until their lower median is 0.
    Maximising negates the costs, and then the duals, so that u_i + v_j ≥ c_ij.
    """

    cost: float
    pairs: Ints
    """One [row, column] for each matched pair, by rising row."""
    scans: int
    """How often a path search or an auction's bid read a row of costs."""
    tolerance: float
    """A slack within this is tight. It is 0 on whole costs, unless the duals pass 2⁵²."""
    duals_prove: bool
    """False where the duals dwarf the smallest costs. The pairs were then found in exact arithmetic."""
    integral: bool
    """Whether all costs are whole numbers."""
    maximize: bool = False

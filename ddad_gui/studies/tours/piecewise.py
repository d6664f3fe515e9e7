"""The tour of the lecture on piecewise decomposable classes."""

import json

import numpy as np

from ddad_gui.studies.bounds.settings import CALCULATOR, PROOF
from ddad_gui.studies.tours.stops import Tour, stop, studying, viewing
from ddad_gui.workspace.state import Instance, Workspace
from engine.instances import OwnData

_SMALL_KNAPSACKS = (
    ((20, 80), (40, 120), (50, 70), (60, 140)),
    ((20, 100), (25, 110), (60, 90), (70, 120)),
    ((55, 90), (30, 110), (20, 80), (70, 120)),
)
"""Each item's value and size. They are chosen so that no two boundaries lie close together."""


def _few_items(workspace: Workspace) -> Workspace:
    """Replace the instances by knapsacks so small that their boundaries can be counted by eye."""
    texts = (json.dumps(items).encode() for items in _SMALL_KNAPSACKS)
    made = [
        Instance(
            f"knapsack {number}", OwnData(np.frombuffer(text, np.uint8), "items.json"), "A made-up example"
        )
        for number, text in enumerate(texts, 1)
    ]
    return workspace.removing({each.id for each in workspace.instances}).adding(made, "Small knapsacks")


_STOPS = (
    stop(
        "Section 1",
        "knapsack",
        "A dual function",
        "A greedy rule packs items in order of value ÷ (size to the power rho). The utility is the share of "
        "all value that it packs, and {1, 2} means items 1 and 2. For one instance, the utility as a "
        "function of rho is its dual function. That has nothing to do with an LP's duals.",
        _few_items,
    ),
    stop(
        "Definition 1",
        "knapsack",
        "Pieces and boundaries",
        "Each dashed line is a boundary function, from the class G of thresholds: there two items swap "
        "places. Four items make k = 6 pairs. Four pairs swap in this range, and only two of the swaps "
        "change what is packed. Between the lines the utility is a piece function, from the class F of "
        "constants.",
        _few_items,
        viewing(boundaries=True),
    ),
    stop(
        "Lemma 1",
        "knapsack",
        "Few cells, so few sign patterns",
        "Here are m = 3 knapsacks, whose k = 6 boundaries each cut rho into at most km + 1 = 19 cells. The "
        "grey lines are only those where a utility jumps, and they make 7. Give each knapsack a threshold: "
        "within a cell, the pattern of above (1) and below (0) cannot change.",
        _few_items,
        studying(PROOF, family="own"),
    ),
    stop(
        "Theorem 1",
        "bounds-growth",
        "So a small pseudo-dimension",
        "Shattering m instances takes all 2ᵐ patterns, but there are at most km + 1, one for each cell. With "
        "k = 1,000 that falls short after m = 13. The same count for any F and G is Theorem 1: Pdim = "
        "O(piece dimension + boundary dimension × log k).",
        studying(CALCULATOR, algorithm="general"),
    ),
    stop(
        "Section 2.1",
        "mwis-picks",
        "The greedy rule for MWIS",
        "We want vertices of large total weight with no edge between them. The rule takes the vertex with "
        "the highest score w / (d + 1)ᵅ, for weight w and present degree d, and deletes it with its "
        "neighbours.",
    ),
    stop(
        "Theorem 2",
        "mwis-boundaries",
        "Boundaries where scores tie",
        "The picks can change only at an α where two scores tie. There is one such α for each two vertices "
        "and each two degrees that they might have, so k = O(n⁴). Most of these boundaries change nothing. "
        "The usual rule has α = 1, and heaviest first has α = 0.",
    ),
    stop(
        "Theorem 2",
        "mwis-pieces",
        "The pieces of a larger graph",
        "Theorem 1 needs only log k, so k = O(n⁴) gives a pseudo-dimension of O(log n). This random graph, "
        "with n = 150 vertices, has far fewer pieces than k allows. Click a piece to see its independent "
        "set.",
    ),
    stop(
        "Section 2.2",
        "alignment-table",
        "The dynamic program for alignment",
        "A mismatch costs ρ₁ and a space ρ₂, both 1 here. Each cell holds the least cost of aligning two "
        "prefixes, and follows from the cells to its left, above it, and diagonally before it.",
    ),
    stop(
        "Lemma 2",
        "alignment-census",
        "Counting the alignments",
        "Lemma 2 allows two strings of 10 letters up to 10 · 20¹⁰ alignments, about 10¹⁴. They have 8 "
        "million. Each is drawn at its numbers of mismatches and spaces, which decide its cost. Whatever the "
        "weights ρ₁ and ρ₂ are, one of the four ringed points is cheapest.",
    ),
    stop(
        "Theorem 3",
        "alignment-boundaries",
        "Boundaries that are lines",
        "Costs are linear in (ρ₁, ρ₂), so two alignments tie along a line: G is the linear thresholds. The 4 "
        "ringed points of the last stop make 6 pairs, so k = 6 lines, of which three are edges of regions. "
        "Between them the best alignment is fixed, and so is any score of it: F is again the constants.",
    ),
    stop(
        "Theorem 3",
        "bounds-alignment",
        "A bound for alignment",
        "At worst each pair of the 8 million alignments gives a boundary, so k is exponential in the length. "
        "But Theorem 1 needs only log k. With d weights, and lengths n₁ ≤ n₂ for the lecture's m and n, the "
        "pseudo-dimension is O(d·n₁·log(n₁+n₂)). Here it is at most 102.",
        studying(CALCULATOR, first_length=10, second_length=10),
        viewing("growth"),
        stepwise=False,
    ),
)
TOUR = Tour("Piecewise lecture", "A tour of why few instances suffice to tune an algorithm.", _STOPS)

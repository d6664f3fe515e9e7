"""The tour of the lecture on piecewise decomposable classes."""

import json
from functools import reduce

import numpy as np

from ddad_gui.studies.bounds.settings import CALCULATOR, PROOF
from ddad_gui.studies.own.catalogue import showing_algorithm
from ddad_gui.studies.study import Example
from ddad_gui.studies.tours.stops import Stop, Tour, stop, studying, viewing
from ddad_gui.workspace.state import Edit, Instance, Workspace
from engine.instances import OwnData

_KNAPSACKS = (
    {"A": (20, 80), "B": (40, 120), "C": (50, 70), "D": (60, 140)},
    {"A": (20, 100), "B": (25, 110), "C": (60, 90), "D": (70, 120)},
    {"A": (55, 90), "B": (30, 110), "C": (20, 80), "D": (70, 120)},
)
"""Each item's value and size. They are chosen so that no two boundaries lie close together."""


def _knapsack_stop(result: str, title: str, point: str, *then: Edit) -> Stop:
    """Return a stop on knapsacks so small that their boundaries can be counted by eye."""

    def build() -> Workspace:
        texts = (np.frombuffer(json.dumps(items).encode(), np.uint8) for items in _KNAPSACKS)
        made = [
            Instance(f"knapsack {number}", OwnData(text, "items.json"), "A made-up example")
            for number, text in enumerate(texts, 1)
        ]
        start = showing_algorithm("small_knapsack.py").adding(made, "Small knapsacks")
        return reduce(lambda workspace, edit: edit(workspace), then, start)

    return Stop(result, Example("knapsack", title, point, "Parameter space", build, is_script=True))


_UNTIED = (0.1, 0.45)
"""Weights at which just one alignment of the two strings is best."""
_STOPS = (
    _knapsack_stop(
        "Section 1",
        "A dual function",
        "A greedy rule goes through four items from the highest score down, and packs each one that still "
        "fits. Its utility is the value packed. Fix the instance and vary the power ρ in the score: that "
        "gives the dual function u*(ρ), on the left. Drag the pink cursor to see the packing change.",
    ),
    _knapsack_stop(
        "Definition 1",
        "Pieces and boundaries",
        "Two items swap places at one ρ, so each of the k = 6 pairs gives a boundary function, from the "
        "class G of thresholds. Four lie in this range (dashed), and the right two of these leave the "
        "packing as it is. Between boundaries the utility is a piece function, from the class F of "
        "constants.",
        viewing(boundaries=True),
    ),
    _knapsack_stop(
        "Lemma 1",
        "Few cells, so few sign patterns",
        "The boundaries of m = 3 knapsacks cut ρ into at most km + 1 = 19 cells. We draw only the 6 where a "
        "utility jumps, which make 7 cells. Compare each knapsack's utility with a level r (orange). Each "
        "cell then has one pattern of above (1) and below (0), and two cells share 111.",
        studying(PROOF, family="own"),
    ),
    stop(
        "Theorem 1",
        "bounds-growth",
        "So a small pseudo-dimension",
        "Shattering m knapsacks takes all 2ᵐ patterns, but each cell has just one pattern. At m = 5 there "
        "are at most 31 cells for 32 patterns, so Pdim ≤ 4. For other classes, dɢ limits the cells "
        "(thresholds have dɢ = 1) and dꜰ the patterns within a cell. That gives Pdim = O(dꜰ + dɢ log k).",
        studying(CALCULATOR, algorithm="general", boundaries=6),
    ),
    stop(
        "Section 2.1",
        "mwis-picks",
        "The greedy rule for MWIS",
        "We want vertices of large total weight with no edge between them. Each circle holds its weight w. "
        "The rule takes the vertex with the highest score w / (d + 1)ᵅ, where d is its degree in the graph "
        "that is left, and deletes it with its neighbours.",
    ),
    stop(
        "Theorem 2",
        "mwis-boundaries",
        "Boundaries where scores tie",
        "On this smaller graph too, the picks can change only where two scores tie. Each dashed line is such "
        "a tie, for two vertices and two degrees that they might have, so k = O(n⁴). Most change nothing. At "
        "the cursor, A scores 9/3 and B scores 6/2. The tie goes to A, and to its right B is picked first.",
    ),
    stop(
        "Theorem 2",
        "mwis-pieces",
        "The pieces of a larger graph",
        "This graph has n = 150 vertices, and heavier ones are drawn larger. It has far fewer pieces than "
        "its k boundaries allow. But Theorem 1 needs only log k, and log₂ k is under 20 here. In general "
        "k = O(n⁴), so the pseudo-dimension is O(log n).",
    ),
    stop(
        "Section 2.2",
        "alignment-table",
        "The dynamic program for alignment",
        "We align BARN with BRAIN. A mismatch costs ρ₁ and a space ρ₂, both 1 here. Each cell holds the "
        "least cost C of aligning two prefixes. An arrow points to the cell that this cost came from, and "
        "several arrows mean a tie.",
    ),
    stop(
        "Lemma 2",
        "alignment-census",
        "Counting the alignments",
        "Two strings of 10 letters have 8 million alignments, well within Lemma 2's 10 · 20¹⁰ ≈ 10¹⁴. A dot "
        "stands for all those with the same numbers of mismatches and spaces. The cost is linear in these, "
        "so for any weights ρ₁, ρ₂ ≥ 0 a corner of the grey line is cheapest.",
        viewing(cursor=_UNTIED),
    ),
    stop(
        "Theorem 3",
        "alignment-boundaries",
        "Boundaries that are lines",
        "Each colour is where one of the last stop's ringed dots is cheapest. Any two tie along a dashed "
        "line, so G is the linear thresholds. With a fixed rule for ties, a whole region gets one alignment. "
        "So any utility of it, such as its number of spaces (the colour), is constant there: that is F.",
        viewing(cursor=_UNTIED),
    ),
    stop(
        "Theorem 3",
        "bounds-alignment",
        "A bound for alignment",
        "With mismatches and spaces, few alignments could win. Theorem 3 holds for features of any kind, so "
        "its proof allows a boundary for every pair of alignments. That k is huge, but only its logarithm "
        "counts. We keep the lecture's dꜰ and dɢ here, since stop 4's smaller ones change only a constant.",
        studying(CALCULATOR, first_length=10, second_length=10),
        viewing("theorem"),
        stepwise=False,
    ),
)
TOUR = Tour("Piecewise lecture", "A tour of why few instances suffice to tune an algorithm.", _STOPS)

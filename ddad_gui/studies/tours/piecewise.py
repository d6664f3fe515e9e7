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


_STOPS = (
    _knapsack_stop(
        "Section 1",
        "A dual function",
        "A greedy rule goes through four items from the highest score down, and packs each one that still "
        "fits. Its parameter is the power ρ in the score, and its utility is the value packed. Fix the "
        "instance and vary ρ: that is the instance's dual function, on the left.",
    ),
    _knapsack_stop(
        "Definition 1",
        "Pieces and boundaries",
        "Two items swap places at one ρ, so each pair gives a boundary function, from the class G of "
        "thresholds. Four items make k = 6 pairs. Four of them swap in this range (dashed), and two change "
        "what is packed. In between, the utility is a piece function, from the class F of constants.",
        viewing(boundaries=True),
    ),
    _knapsack_stop(
        "Lemma 1",
        "Few cells, so few sign patterns",
        "With k = 6 boundaries each, m = 3 knapsacks cut ρ into at most km + 1 = 19 cells. The 6 grey lines "
        "are the boundaries where a utility jumps, and they make 7. Give each knapsack a threshold. Each "
        "cell then has one pattern of above (1) and below (0), and two cells share 111.",
        studying(PROOF, family="own"),
    ),
    stop(
        "Theorem 1",
        "bounds-growth",
        "So a small pseudo-dimension",
        "Shattering m knapsacks takes all 2ᵐ patterns, and each of the km + 1 cells gives only one. With "
        "k = 6, m = 5 has at most 31 cells for 32 patterns, so Pdim ≤ 4 (left). Doubling k adds only about 1 "
        "(right). For any F and G, this count gives Theorem 1: Pdim = O(dꜰ + dɢ log k).",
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
        "The picks can change only where two scores tie. That is one α for each pair of vertices and each "
        "pair of degrees, so k = O(n⁴). Here 15 pairs of vertices and 6 pairs of the degrees 0 to 3 give "
        "k = 90. Those in this range are dashed, and only two of them change the set.",
    ),
    stop(
        "Theorem 2",
        "mwis-pieces",
        "The pieces of a larger graph",
        "This graph has n = 150 vertices and degrees up to 11, and far fewer pieces than its k allows. But "
        "even the worst case is good enough: Theorem 1 needs only log k, so k = O(n⁴) gives Pdim = O(log n). "
        "Click a piece to see its independent set.",
    ),
    stop(
        "Section 2.2",
        "alignment-table",
        "The dynamic program for alignment",
        "We align BARN with BRAIN. A mismatch costs ρ₁ and a space ρ₂, both 1 here. Each cell holds the "
        "least cost C of aligning two prefixes. Its arrow points to the cell that this cost came from: the "
        "one to its left, above it, or diagonally before it.",
    ),
    stop(
        "Lemma 2",
        "alignment-census",
        "Counting the alignments",
        "Lemma 2 allows two strings of 10 letters up to 10 · 20¹⁰ ≈ 10¹⁴ alignments, and they have 8 "
        "million. A dot stands for all those with the same numbers of mismatches and spaces, which decide "
        "the cost. Whatever ρ₁ and ρ₂ are, one of the four ringed dots is cheapest.",
    ),
    stop(
        "Theorem 3",
        "alignment-boundaries",
        "Boundaries that are lines",
        "Any two of the last stop's four alignments cost the same along a line: k = 6, and G is the linear "
        "thresholds. Three lines part the colours. On the other three, a third alignment is cheaper. Each "
        "colour has one alignment, so one utility: F is the constants.",
        viewing(cursor=(0.1, 0.45)),
    ),
    stop(
        "Theorem 3",
        "bounds-alignment",
        "A bound for alignment",
        "At worst each pair of the 8 million alignments gives a line, so k ≈ 3 × 10¹³. On m pairs of "
        "strings, km lines make about (km)²/2 cells: fewer than 2ᵐ once m passes 102. For d weights and "
        "length n, Theorem 3 gives O(d·n log n). Counting the alignments exactly, as here, saves the log n.",
        studying(CALCULATOR, first_length=10, second_length=10),
        viewing("growth"),
        stepwise=False,
    ),
)
TOUR = Tour("Piecewise lecture", "A tour of why few instances suffice to tune an algorithm.", _STOPS)

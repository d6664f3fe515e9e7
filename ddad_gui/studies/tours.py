"""A tour for each lecture: examples in its order, each with an explanation in its terms."""

import json
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

from ddad_gui.studies.bounds.settings import CALCULATOR, PROOF
from ddad_gui.studies.catalogue import EXAMPLES, STUDIES
from ddad_gui.studies.matching.examples import vans_in_traffic
from ddad_gui.studies.study import AnyStudy, Example
from ddad_gui.workspace.state import Edit, Instance, Workspace
from engine.instances import OwnData

_SMALL_KNAPSACKS = (
    ((20, 80), (40, 120), (50, 70), (60, 140)),
    ((20, 100), (25, 110), (60, 90), (70, 120)),
    ((55, 90), (30, 110), (20, 80), (70, 120)),
)
"""Each item's value and size. They are chosen so that no two boundaries lie close together."""


@dataclass(frozen=True)
class Stop:
    result: str
    """What the lecture calls it, such as "Theorem 2"."""
    example: Example


@dataclass(frozen=True, eq=False)
class Tour:
    title: str
    point: str
    stops: tuple[Stop, ...]


def at_step(workspace: Workspace, step: int) -> Workspace:
    """Return the workspace with its current figure's timeline at a step."""
    study = STUDIES[workspace.study]
    return workspace.with_view(study, **{study.step_field(workspace.page(study).chart): step})


def _stop(result: str, name: str, title: str, point: str, *then: Edit, **changes: Any) -> Stop:
    """Return a stop made from the example `name`, with its own words, and changed by the edits `then`.

    The `changes` replace other fields of the example.
    """
    [example] = (each for each in EXAMPLES if each.name == name)

    def build() -> Workspace:
        return reduce(lambda workspace, edit: edit(workspace), then, example.build())

    return Stop(result, replace(example, build=build, title=title, point=point, **changes))


def _viewing(figure: str | None = None, **view: Any) -> Edit:
    """Return the edit that shows a figure of the current study, and changes its view."""

    def edit(workspace: Workspace) -> Workspace:
        study = STUDIES[workspace.study]
        return workspace.with_view(study, **view).showing(study, figure)

    return edit


def _studying(study: AnyStudy, **settings: Any) -> Edit:
    """Return the edit that shows another study, with these settings."""
    return lambda workspace: workspace.with_settings(study, **settings).showing(study)


def _round_the_comparator(workspace: Workspace) -> Workspace:
    """Centre the proof's plane on x*, so that the widest circle round it fits."""
    return workspace.with_zoom(STUDIES[workspace.study], "proof", {"plane": (-1.25, 2.95, -1.55, 2.65)})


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


_DUALS = (
    _stop(
        "Definition 1",
        "why-not-nearest",
        "Minimum-weight perfect matching",
        "Each plane (●) must fly to a different city (■), and an edge's cost is its distance. The lines are "
        "the perfect matching of least total cost. Not every plane gets its nearest city.",
        _viewing(row=None, column=None, duals=False),
    ),
    _stop(
        "Section 1.1",
        "why-not-nearest",
        "The linear program and its dual",
        "The dual program gives each vertex a number y, with yᵤ + yᵥ ≤ cᵤᵥ on every edge. No perfect "
        "matching costs less than the sum of the duals, so one that costs exactly that is optimal.",
        _viewing("programs", row=None, column=None),
    ),
    _stop(
        "Section 1.1",
        "hungarian-method",
        "The Hungarian method",
        "Six vans must go to six sites. An edge's slack is cᵤᵥ − yᵤ − yᵥ, and the edge is tight if that is "
        "0. The method matches along tight edges only. When it is stuck, it changes the duals so that their "
        "sum rises and a new edge is tight.",
    ),
    _stop(
        "Section 1.1",
        "repair",
        "A warm start",
        "The prediction ŷ is yesterday's optimal duals, but one cost has fallen since. Repair lowers the "
        "dual of Docks to make ŷ feasible. That leaves Van B without a tight edge, so its dual rises. Less "
        "work remains than after a cold start, which has no ŷ.",
    ),
    _stop(
        "Section 2",
        "hungarian-method",
        "Learning a prediction",
        "The same vans drive on several days, in changing traffic. We want the ŷ with the least total ℓ₁ "
        "distance to those days' optimal duals y*. That distance is a sum over vertices, so each is settled "
        "alone. The median is best, since any move from it goes away from most of the dots.",
        lambda _: vans_in_traffic(),
        stepwise=False,
    ),
    _stop(
        "Section 2",
        "learned-duals",
        "The prediction saves work",
        "Now there are 700 vans, and ŷ is the median of 10 days. It is tried on 4 days that were held out. "
        "Work is counted in row scans, each of which reads one van's row of costs. A start at ŷ needs far "
        "fewer than a cold start.",
        _viewing(auction=False),
    ),
    _stop(
        "Section 2",
        "learned-duals",
        "The work follows the ℓ₁ error",
        "Here noise is added to ŷ. The further it is from the optimal duals y* in ℓ₁, the more row scans "
        "are left to do. That is why the lecture takes this distance as the loss.",
        _viewing("noise"),
    ),
    _stop(
        "Theorem 1",
        "loss-pieces",
        "The loss is piecewise linear",
        "On one instance the loss is linear in y, between the n hyperplanes yᵢ = yᵢ*. Two of them are drawn. "
        "So the piece functions F are linear, the boundary functions G are linear thresholds, and there are "
        "k = n of them. That gives a pseudo-dimension of O(n log n).",
    ),
    _stop(
        "Section 3.1",
        "step-and-project",
        "Online gradient descent",
        "In each round, online gradient descent (OGD) plays a point xₜ of the convex set K, and then sees a "
        "convex loss. It steps against the gradient, and projects back into K. Its regret is its total loss "
        "less that of the best fixed point x*.",
    ),
    _stop(
        "Theorem 2",
        "regret-proof",
        "The proof of the regret bound",
        "A round's regret is at most its progress, the fall in ‖xₜ − x*‖²/(2η), plus a step penalty of "
        "ηL²/2. Over all T rounds the progress adds up to at most D²/(2η), where D is the diameter of K and "
        "L bounds the gradients.",
        _round_the_comparator,
    ),
    _stop(
        "Theorem 2",
        "tight-bound",
        "The best step size",
        "The bound is D²/(2η) + ηL²T/2. A short step η is slow to arrive, and a long one overshoots. Its "
        "terms are equal at η = D/(L√T), where the bound is DL√T. Against these losses the regret meets it.",
    ),
    _stop(
        "Theorem 3",
        "online-duals",
        "Learning duals online",
        "Each round brings new costs, up to C. OGD predicts its n duals (two are drawn), and "
        "loses the ℓ₁ distance to the optimal ones. It beats predicting zero, or repeating the last round. "
        "With η fixed for T = 300, the bound is a straight line that ends at Cn√T. The next stop varies T.",
    ),
    _stop(
        "Theorem 3",
        "online-duals",
        "Regret grows as √T",
        "Each horizon T is a run of its own, with the step C/√T. Four times the rounds only double the "
        "bound, so the regret per round goes to 0.",
        _viewing("horizon"),
    ),
    _stop(
        "After Theorem 3",
        "online-to-batch",
        "From online to batch",
        "If the instances are independent samples, the average of the T predictions is a good ŷ for new "
        "ones. In expectation its loss is above the best by at most the regret per round, Cn/√T = 1,155. The "
        "dashed bound is far higher: it starts from the least loss, and must hold 95% of the time.",
    ),
    _stop(
        "After Theorem 3",
        "bounds-duals",
        "Two sample sizes",
        "How many instances bring the expected loss within ε of the best? Uniform convergence, by the "
        "pseudo-dimension of Theorem 1, asks for the order of (nC/ε)² · n log n. Online-to-batch asks for "
        "the order of (nC/ε)², without the factor n log n. Constants make up the rest of the gap.",
    ),
)
_PIECEWISE = (
    _stop(
        "Section 1",
        "knapsack",
        "A dual function",
        "A greedy rule packs items in order of value ÷ (size to the power rho). The utility is the share of "
        "all value that it packs, and {1, 2} means items 1 and 2. For one instance, the utility as a "
        "function of rho is its dual function. That has nothing to do with an LP's duals.",
        _few_items,
    ),
    _stop(
        "Definition 1",
        "knapsack",
        "Pieces and boundaries",
        "Each dashed line is a boundary function, from the class G of thresholds: there two items swap "
        "places. Four items make k = 6 pairs. Four pairs swap in this range, and only two of the swaps "
        "change what is packed. Between the lines the utility is a piece function, from the class F of "
        "constants.",
        _few_items,
        _viewing(boundaries=True),
    ),
    _stop(
        "Lemma 1",
        "knapsack",
        "Few cells, so few sign patterns",
        "Here are m = 3 knapsacks, whose k = 6 boundaries each cut rho into at most km + 1 = 19 cells. The "
        "grey lines are only those where a utility jumps, and they make 7. Give each knapsack a threshold: "
        "within a cell, the pattern of above (1) and below (0) cannot change.",
        _few_items,
        _studying(PROOF, family="own"),
    ),
    _stop(
        "Theorem 1",
        "bounds-growth",
        "So a small pseudo-dimension",
        "Shattering m instances takes all 2ᵐ patterns, but there are at most km + 1, one for each cell. With "
        "k = 1,000 that falls short after m = 13. The same count for any F and G is Theorem 1: Pdim = "
        "O(piece dimension + boundary dimension × log k).",
        _studying(CALCULATOR, algorithm="general"),
    ),
    _stop(
        "Section 2.1",
        "mwis-picks",
        "The greedy rule for MWIS",
        "We want vertices of large total weight with no edge between them. The rule takes the vertex with "
        "the highest score w / (d + 1)ᵅ, for weight w and present degree d, and deletes it with its "
        "neighbours.",
    ),
    _stop(
        "Theorem 2",
        "mwis-boundaries",
        "Boundaries where scores tie",
        "The picks can change only at an α where two scores tie. There is one such α for each two vertices "
        "and each two degrees that they might have, so k = O(n⁴). Most of these boundaries change nothing. "
        "The usual rule has α = 1, and heaviest first has α = 0.",
    ),
    _stop(
        "Theorem 2",
        "mwis-pieces",
        "The pieces of a larger graph",
        "Theorem 1 needs only log k, so k = O(n⁴) gives a pseudo-dimension of O(log n). This random graph, "
        "with n = 150 vertices, has far fewer pieces than k allows. Click a piece to see its independent "
        "set.",
    ),
    _stop(
        "Section 2.2",
        "alignment-table",
        "The dynamic program for alignment",
        "A mismatch costs ρ₁ and a space ρ₂, both 1 here. Each cell holds the least cost of aligning two "
        "prefixes, and follows from the cells to its left, above it, and diagonally before it.",
    ),
    _stop(
        "Lemma 2",
        "alignment-census",
        "Counting the alignments",
        "Lemma 2 allows two strings of 10 letters up to 10 · 20¹⁰ alignments, about 10¹⁴. They have 8 "
        "million. Each is drawn at its numbers of mismatches and spaces, which decide its cost. Whatever the "
        "weights ρ₁ and ρ₂ are, one of the four ringed points is cheapest.",
    ),
    _stop(
        "Theorem 3",
        "alignment-boundaries",
        "Boundaries that are lines",
        "Costs are linear in (ρ₁, ρ₂), so two alignments tie along a line: G is the linear thresholds. The 4 "
        "ringed points of the last stop make 6 pairs, so k = 6 lines, of which three are edges of regions. "
        "Between them the best alignment is fixed, and so is any score of it: F is again the constants.",
    ),
    _stop(
        "Theorem 3",
        "bounds-alignment",
        "A bound for alignment",
        "At worst each pair of the 8 million alignments gives a boundary, so k is exponential in the length. "
        "But Theorem 1 needs only log k. With d weights, and lengths n₁ ≤ n₂ for the lecture's m and n, the "
        "pseudo-dimension is O(d·n₁·log(n₁+n₂)). Here it is at most 102.",
        _studying(CALCULATOR, first_length=10, second_length=10),
        _viewing("growth"),
        stepwise=False,
    ),
)
LECTURES = (
    Tour("Duals lecture", "A tour from the Hungarian method to duals that are learned online.", _DUALS),
    Tour("Piecewise lecture", "A tour of why few instances suffice to tune an algorithm.", _PIECEWISE),
)

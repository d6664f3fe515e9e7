"""A tour for each lecture: examples in its order, each with an explanation in its terms."""

import json
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

from ddad_gui.studies.bounds.settings import CALCULATOR, PROOF
from ddad_gui.studies.catalogue import EXAMPLES, STUDIES
from ddad_gui.studies.study import AnyStudy, Example
from ddad_gui.workspace.state import Edit, Instance, Workspace
from engine.instances import OwnData

_SMALL_KNAPSACKS = (
    ((30, 50), (20, 60), (45, 80), (40, 90), (15, 40)),
    ((20, 60), (40, 80), (55, 140), (50, 90), (65, 130)),
    ((70, 190), (45, 100), (40, 95), (15, 40), (20, 70)),
)
"""Each item's value and size."""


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


def _stop(result: str, name: str, title: str, point: str, *then: Edit) -> Stop:
    """Return a stop made from the example `name`, with its own words, and changed by the edits `then`."""
    [example] = (each for each in EXAMPLES if each.name == name)

    def build() -> Workspace:
        return reduce(lambda workspace, edit: edit(workspace), then, example.build())

    return Stop(result, replace(example, build=build, title=title, point=point))


def _viewing(figure: str | None = None, **view: Any) -> Edit:
    """Return the edit that shows a figure of the current study, and changes its view."""

    def edit(workspace: Workspace) -> Workspace:
        study = STUDIES[workspace.study]
        return workspace.with_view(study, **view).showing(study, figure)

    return edit


def _studying(study: AnyStudy, **settings: Any) -> Edit:
    """Return the edit that shows another study, with these settings."""
    return lambda workspace: workspace.with_settings(study, **settings).showing(study)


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
        "Each plane (●) must fly to a different city (■), and an edge's cost is its distance. The thick "
        "lines are the perfect matching of least total cost. The shading shows the duals, which come next.",
        _viewing(row=None, column=None),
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
        "An edge's slack is cᵤᵥ − yᵤ − yᵥ, and the edge is tight if that is 0. The method matches along "
        "tight edges only. When it is stuck, it changes the duals so that their sum rises and a new edge is "
        "tight.",
    ),
    _stop(
        "Section 1.1",
        "repair",
        "A warm start",
        "One cost has fallen since yesterday, whose optimal duals are the prediction ŷ. The method first "
        "lowers ŷ until it is feasible. Most edges of the old matching are still tight, so few steps "
        "remain.",
    ),
    _stop(
        "Section 2",
        "learned-duals",
        "Learning a prediction",
        "We want the ŷ with the least total ℓ₁ distance to the optimal duals of the samples. That distance "
        "is a sum over vertices, and on a line the point nearest in total to some numbers is their median.",
        _viewing("duals"),
    ),
    _stop(
        "Section 2",
        "learned-duals",
        "The prediction saves work",
        "Work is counted in row scans: in one, the search for a tight edge reads the costs of one row. On "
        "instances that ŷ was not learned from, a start at ŷ needs far fewer than a cold start, which has "
        "no ŷ. The auction is another method, for comparison.",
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
        "On one instance the loss is linear in y, between the n hyperplanes where yᵢ = yᵢ*. So the piece "
        "functions F are linear, the boundary functions G are linear thresholds, and there are k = n of "
        "them. That gives a pseudo-dimension of O(n log n).",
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
        "A round's regret is at most the fall in ‖xₜ − x*‖² / 2η, plus ηL²/2. Over all T rounds the falls "
        "add up to at most D²/2η, where D is the diameter of K and L bounds the gradients.",
    ),
    _stop(
        "Theorem 2",
        "tight-bound",
        "The best step size",
        "The bound is D²/2η + ηL²T/2. A short step η is slow to arrive, and a long one overshoots. The two "
        "terms are equal at η = D/(L√T), where the bound is DL√T. Against these losses the regret meets it.",
    ),
    _stop(
        "Theorem 3",
        "online-duals",
        "Learning duals online",
        "Each round brings a matching instance. OGD predicts its n duals, of which two are drawn, and the "
        "loss is the ℓ₁ distance to the optimal ones. With costs up to C, the regret after T rounds is at "
        "most Cn√T. Predicting zero, or the last round's duals, is there for comparison.",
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
        "ones. Its expected loss is above the best by at most the regret per round, Cn/√T.",
    ),
    _stop(
        "After Theorem 3",
        "bounds-duals",
        "Two sample sizes",
        "How many instances bring the expected loss within ε of the best? The pseudo-dimension of Theorem 1 "
        "asks for about (nC/ε)² · n log n. Online-to-batch asks for (nC/ε)², without the factor n log n.",
    ),
)
_PIECEWISE = (
    _stop(
        "Section 1",
        "knapsack",
        "A dual function",
        "A greedy rule packs a knapsack in order of value ÷ size to the power rho. Fix the instance and "
        "vary rho: the utility is then a function of rho, the instance's dual function. It has nothing to "
        "do with an LP's duals.",
        _few_items,
    ),
    _stop(
        "Definition 1",
        "knapsack",
        "Pieces and boundaries",
        "Each dashed line is a boundary function, from the class G of thresholds: there two items swap "
        "places. k counts them, at most one for each pair of items. Between them the utility is a piece "
        "function, from the class F of constants.",
        _few_items,
        _viewing(boundaries=True),
    ),
    _stop(
        "Lemma 1",
        "knapsack",
        "Few cells, so few sign patterns",
        "The boundaries of m instances together cut rho into at most km + 1 cells. Give each instance a "
        "threshold. Within a cell each utility is constant, so the pattern of above (1) and below (0) is "
        "too.",
        _few_items,
        _studying(PROOF, family="own"),
    ),
    _stop(
        "Theorem 1",
        "bounds-growth",
        "So a small pseudo-dimension",
        "Shattering m instances takes all 2ᵐ patterns, which soon exceeds what k boundaries allow. The "
        "dimensions of the pieces and the boundaries are d_F = 0 and d_G = 1 here. The lecture takes d_F = "
        "1, which is valid but looser, since no parameter can change a constant.",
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
        "and each two degrees that they might have, so k = O(n⁴). Most of these boundaries change nothing.",
    ),
    _stop(
        "Theorem 2",
        "mwis-pieces",
        "The pieces of a larger graph",
        "Theorem 1 needs only log k, so k = O(n⁴) gives a pseudo-dimension of O(log n). This random graph "
        "has far fewer pieces than k allows. Click a piece to see its independent set.",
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
        "Two strings have finitely many alignments. Each is drawn at its numbers of mismatches and spaces, "
        "which decide its cost. Whatever ρ₁ and ρ₂ are, one of the few ringed points is cheapest.",
    ),
    _stop(
        "Theorem 3",
        "alignment-boundaries",
        "Boundaries that are lines",
        "Costs are linear in (ρ₁, ρ₂), so two alignments tie along a line. G is now the linear thresholds, "
        "and k the number of pairs of alignments. Between the lines the best alignment is fixed, so F is "
        "again the constants.",
    ),
    _stop(
        "Theorem 3",
        "bounds-alignment",
        "A bound for alignment",
        "k is huge, but only log k counts. With d weights the lecture takes d_G = d + 1. Here d_G = d, "
        "since d parameters can give every pattern of sides to d hyperplanes, but never to d + 1.",
    ),
)
LECTURES = (
    Tour("Duals lecture", "A tour from the Hungarian method to duals that are learned online.", _DUALS),
    Tour("Piecewise lecture", "A tour of why few instances suffice to tune an algorithm.", _PIECEWISE),
)

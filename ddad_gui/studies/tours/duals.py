"""The tour of the lecture on learned duals and online gradient descent."""

from ddad_gui.studies.catalogue import STUDIES
from ddad_gui.studies.matching.examples import vans_in_traffic
from ddad_gui.studies.tours.stops import Tour, stop, viewing
from ddad_gui.workspace.state import Workspace


def _round_the_comparator(workspace: Workspace) -> Workspace:
    """Centre the proof's plane on x*, so that the widest circle round it fits."""
    return workspace.with_zoom(STUDIES[workspace.study], "proof", {"plane": (-1.25, 2.95, -1.55, 2.65)})


_STOPS = (
    stop(
        "Definition 1",
        "why-not-nearest",
        "Minimum-weight perfect matching",
        "Each plane (●) must fly to a different city (■), and an edge's cost is its distance. The lines are "
        "the perfect matching of least total cost. Not every plane gets its nearest city.",
        viewing(row=None, column=None, duals=False),
    ),
    stop(
        "Section 1.1",
        "why-not-nearest",
        "The linear program and its dual",
        "The dual program gives each vertex a number y, with yᵤ + yᵥ ≤ cᵤᵥ on every edge. No perfect "
        "matching costs less than the sum of the duals, so one that costs exactly that is optimal.",
        viewing("programs", row=None, column=None),
    ),
    stop(
        "Section 1.1",
        "hungarian-method",
        "The Hungarian method",
        "Six vans must go to six sites. An edge's slack is cᵤᵥ − yᵤ − yᵥ, and the edge is tight if that is "
        "0. The method matches along tight edges only. When it is stuck, it changes the duals so that their "
        "sum rises and a new edge is tight.",
    ),
    stop(
        "Section 1.1",
        "repair",
        "A warm start",
        "The prediction ŷ is yesterday's optimal duals, but one cost has fallen since. Repair lowers the "
        "dual of Docks to make ŷ feasible. That leaves Van B without a tight edge, so its dual rises. Less "
        "work remains than after a cold start, which has no ŷ.",
    ),
    stop(
        "Section 2",
        "hungarian-method",
        "Learning a prediction",
        "The same vans drive on several days, in changing traffic. We want the ŷ with the least total ℓ₁ "
        "distance to those days' optimal duals y*. That distance is a sum over vertices, so each is settled "
        "alone. The median is best, since any move from it goes away from most of the dots.",
        lambda _: vans_in_traffic(),
        stepwise=False,
    ),
    stop(
        "Section 2",
        "learned-duals",
        "The prediction saves work",
        "Now there are 700 vans, and ŷ is the median of 10 days. It is tried on 4 days that were held out. "
        "Work is counted in row scans, each of which reads one van's row of costs. A start at ŷ needs far "
        "fewer than a cold start.",
        viewing(auction=False),
    ),
    stop(
        "Section 2",
        "learned-duals",
        "The work follows the ℓ₁ error",
        "Here noise is added to ŷ. The further it is from the optimal duals y* in ℓ₁, the more row scans "
        "are left to do. That is why the lecture takes this distance as the loss.",
        viewing("noise"),
    ),
    stop(
        "Theorem 1",
        "loss-pieces",
        "The loss is piecewise linear",
        "On one instance the loss is linear in y, between the n hyperplanes yᵢ = yᵢ*. Two of them are drawn. "
        "So the piece functions F are linear, the boundary functions G are linear thresholds, and there are "
        "k = n of them. That gives a pseudo-dimension of O(n log n).",
    ),
    stop(
        "Section 3.1",
        "step-and-project",
        "Online gradient descent",
        "In each round, online gradient descent (OGD) plays a point xₜ of the convex set K, and then sees a "
        "convex loss. It steps against the gradient, and projects back into K. Its regret is its total loss "
        "less that of the best fixed point x*.",
    ),
    stop(
        "Theorem 2",
        "regret-proof",
        "The proof of the regret bound",
        "A round's regret is at most its progress, the fall in ‖xₜ − x*‖²/(2η), plus a step penalty of "
        "ηL²/2. Over all T rounds the progress adds up to at most D²/(2η), where D is the diameter of K and "
        "L bounds the gradients.",
        _round_the_comparator,
    ),
    stop(
        "Theorem 2",
        "tight-bound",
        "The best step size",
        "The bound is D²/(2η) + ηL²T/2. A short step η is slow to arrive, and a long one overshoots. Its "
        "terms are equal at η = D/(L√T), where the bound is DL√T. Against these losses the regret meets it.",
    ),
    stop(
        "Theorem 3",
        "online-duals",
        "Learning duals online",
        "Each round brings new costs, up to C. OGD predicts its n duals (two are drawn), and "
        "loses the ℓ₁ distance to the optimal ones. It beats predicting zero, or repeating the last round. "
        "With η fixed for T = 300, the bound is a straight line that ends at Cn√T. The next stop varies T.",
    ),
    stop(
        "Theorem 3",
        "online-duals",
        "Regret grows as √T",
        "Each horizon T is a run of its own, with the step C/√T. Four times the rounds only double the "
        "bound, so the regret per round goes to 0.",
        viewing("horizon"),
    ),
    stop(
        "After Theorem 3",
        "online-to-batch",
        "From online to batch",
        "If the instances are independent samples, the average of the T predictions is a good ŷ for new "
        "ones. In expectation its loss is above the best by at most the regret per round, Cn/√T = 1,155. The "
        "dashed bound is far higher: it starts from the least loss, and must hold 95% of the time.",
    ),
    stop(
        "After Theorem 3",
        "bounds-duals",
        "Two sample sizes",
        "How many instances bring the expected loss within ε of the best? Uniform convergence, by the "
        "pseudo-dimension of Theorem 1, asks for the order of (nC/ε)² · n log n. Online-to-batch asks for "
        "the order of (nC/ε)², without the factor n log n. Constants make up the rest of the gap.",
    ),
)
TOUR = Tour("Duals lecture", "A tour from the Hungarian method to duals that are learned online.", _STOPS)

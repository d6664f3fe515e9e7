"""The tour of the lecture on learned duals and online gradient descent."""

from ddad_gui.studies.matching.examples import vans_in_traffic
from ddad_gui.studies.tours.stops import Tour, stop, viewing

_STOPS = (
    stop(
        "Definition 1",
        "why-not-nearest",
        "Minimum-weight perfect matching",
        "Each plane (●) must fly to a different city (■), and an edge costs its length in km. The lines are "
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
        "0. The method matches along tight edges only, whose costs are shown. When it is stuck, it changes "
        "the duals so that their sum rises and a new edge is tight.",
    ),
    stop(
        "Section 1.1",
        "repair",
        "A warm start",
        "The prediction ŷ is yesterday's optimal duals, but Van D's cost to Docks has fallen from 13 to 6. "
        "So ŷ is first repaired: the dual of Docks falls until ŷ is feasible, which lets Van B's rise. Less "
        "work then remains than after a cold start, which has no prediction.",
    ),
    stop(
        "Section 2",
        "hungarian-method",
        "Learning a prediction",
        "The same vans drive on seven days, in changing traffic. We want the ŷ with the least total ℓ₁ "
        "distance to those days' optimal duals y*. That distance is a sum over vertices, so each is settled "
        "alone. The median is best, since any move from it goes away from most of the dots.",
        lambda _: vans_in_traffic(),
        stepwise=False,
    ),
    stop(
        "Section 2",
        "learned-duals",
        "The prediction saves work",
        "Now there are 700 vans, and ŷ is the median of 10 days. It is tried on 4 other, held-out days. Work "
        "is counted in row scans, each of which reads one van's costs. A start at ŷ needs far fewer than a "
        "cold start. The time falls less, since ŷ must be repaired first.",
        viewing(auction=False),
    ),
    stop(
        "Section 2",
        "learned-duals",
        "The work follows the ℓ₁ error",
        "Here ŷ is spoilt on purpose. The further it is from the optimal duals y* in ℓ₁, the more work is "
        "left, which is why the lecture takes this distance as the loss. The dots above the level line are "
        "slower than a cold start, but they still end at the best matching.",
        viewing("noise"),
    ),
    stop(
        "Theorem 1",
        "loss-pieces",
        "The loss is piecewise linear",
        "Five vans and five sites have n = 10 duals. On one instance, the loss bends at the n hyperplanes "
        "yᵢ = yᵢ* (dashed), and is linear between them. So the piece functions F are linear, and there are "
        "k = n boundaries from G, the linear thresholds. That gives a pseudo-dimension of O(n log n).",
    ),
    stop(
        "Section 3.1",
        "step-and-project",
        "Online gradient descent",
        "In each round, online gradient descent (OGD) plays a point xₜ of the convex set K, and then sees a "
        "convex loss. It steps against the gradient, and projects back into K. Its regret is its total loss "
        "less that of the best fixed point x*. The next stop proves the dashed bound on it.",
    ),
    stop(
        "Theorem 2",
        "regret-proof",
        "The proof of the regret bound",
        "A round's regret is at most its progress, the fall in ‖xₜ − x*‖²/(2η), plus a step penalty of "
        "ηL²/2. Over all T rounds the progress adds up to at most D²/(2η), where D is the diameter of K and "
        "L bounds the gradients.",
    ),
    stop(
        "Theorem 2",
        "tight-bound",
        "The best step size",
        "The bound is D²/(2η) + ηL²T/2. Its terms are equal at η = D/(L√T), where it is least: DL√T. Here an "
        "adversary picks the worst losses for each η, so the regret lies right on the bound.",
    ),
    stop(
        "Theorem 3",
        "online-duals",
        "Learning duals online",
        "Each round brings new costs for ten vans and ten sites. OGD predicts the 20 duals (two are drawn), "
        "and loses the ℓ₁ distance to the optimal y*. Each dual moves by ±η a round, so the path zigzags to "
        "the best point and then hops around it. The bound rises by ηn/2 a round, to Cn√T.",
    ),
    stop(
        "Theorem 3",
        "online-duals",
        "Regret grows as √T",
        "The horizon T is the number of rounds, and each T has a run of its own. Four times the rounds only "
        "double the bound, so the regret per round goes to 0. That of always predicting zero does not.",
        viewing("horizon"),
    ),
    stop(
        "After Theorem 3",
        "online-to-batch",
        "From online to batch",
        "Average OGD's T predictions, and try that ŷ on 50 new instances. With 95% confidence, its loss is "
        "above the best ŷ's by at most a constant times the regret per round, Cn/√T (dashed). Here it does "
        "far better than that worst case, as does the median of the T rounds' y*.",
    ),
    stop(
        "After Theorem 3",
        "bounds-duals",
        "Two sample sizes",
        "Each line is the error that m instances guarantee, and its dot is where that falls to ε. Uniform "
        "convergence, by Theorem 1, needs the order of (nC/ε)² · n log n instances. Online-to-batch needs "
        "only (nC/ε)². The rest of the gap is in the constants of the formulas on the right.",
    ),
)
TOUR = Tour("Duals lecture", "A tour from the Hungarian method to duals that are learned online.", _STOPS)

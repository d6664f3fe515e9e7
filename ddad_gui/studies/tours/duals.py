"""The tour of the lecture on learned duals and online gradient descent."""

from ddad_gui.studies.matching.examples import vans_in_traffic
from ddad_gui.studies.online.settings import PLAYGROUND
from ddad_gui.studies.tours.stops import Tour, stop, studying, viewing

_STOPS = (
    stop(
        "Definition 1",
        "why-not-nearest",
        "Minimum-weight perfect matching",
        "Each plane (●) must fly to a different destination (■), and an edge costs its length in km. The "
        "lines are the perfect matching of least total cost. It sends Berlin's plane to Warsaw, though "
        "Prague is nearer. The slider under the map replays the search for it.",
        viewing(row=None, column=None, duals=False),
    ),
    stop(
        "Section 1.1",
        "why-not-nearest",
        "The linear program and its dual",
        "The dual program gives each vertex a number y. Add up its constraints over the edges of any "
        "perfect matching: each y appears once, so the matching costs at least the sum of the duals. The "
        "next stop shows, on another instance, how to make the two equal.",
        viewing("programs", row=None, column=None),
    ),
    stop(
        "Section 1.1",
        "hungarian-method",
        "The Hungarian method",
        "Six vans must go to six sites. An edge's slack is its cost minus its two duals, and the edge is "
        "tight if that is 0. A perfect matching of tight edges costs exactly the duals' sum, so it is "
        "optimal. The method raises that sum until such a matching exists.",
    ),
    stop(
        "Section 1.1",
        "repair",
        "A warm start",
        "The prediction ŷ is the duals that the last stop ended on, but Van D's cost to Docks has fallen "
        "from 13 to 6. A repair lowers one end of that edge to make ŷ feasible, and raises any dual that "
        "is left without a tight edge. Far less is then left to do than in a cold start, which has no ŷ.",
    ),
    stop(
        "Section 2",
        "hungarian-method",
        "Learning a prediction",
        "The same vans drive on seven days, with random delays. Of each day's many optimal duals, y* is one "
        "with some sites at 0. We want the ŷ with the least total ℓ₁ distance to these. That is a sum over "
        "the vertices, and for each the median is best: any move from it goes away from most of the dots.",
        lambda _: vans_in_traffic(),
        stepwise=False,
    ),
    stop(
        "Section 2",
        "learned-duals",
        "The prediction saves work",
        "Now there are 700 vans, and ŷ is the median of 10 days. It is tried on 4 other, held-out days. A "
        "row scan reads one van's costs while a tree grows. A start at ŷ needs far fewer than a cold start. "
        "The time falls by less, since it also includes the repair of ŷ.",
        viewing(auction=False),
    ),
    stop(
        "Section 2",
        "learned-duals",
        "The work follows the ℓ₁ error",
        "Here ever more noise is added to ŷ, before its repair. The larger its ℓ₁ error (on a log axis), the "
        "more work is left, which is why the lecture takes that error as the loss. The matching is optimal "
        "every time: a bad prediction costs only work, though a very bad one costs more than a cold start.",
        viewing("noise"),
    ),
    stop(
        "Theorem 1",
        "loss-pieces",
        "The loss is piecewise linear",
        "Fix one instance with n = 10 duals, and vary the prediction y. The loss bends where a yᵢ equals "
        "its optimal value (dashed). In the piecewise lecture's terms, F is the linear functions and G the "
        "linear thresholds, both of dimension about n, and k = n. That gives O(n log n).",
    ),
    stop(
        "Section 3.1",
        "step-and-project",
        "Online gradient descent",
        "In each round, online gradient descent (OGD) plays a point xₜ of the convex set K, and sees a "
        "convex loss. It steps against the gradient, and projects back into K. Its regret is its total loss "
        "minus that of the best single point x*. The dashed bound is D²/(2η) + ηL²t/2.",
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
        "Each η (on a log axis) is a run of its own on the same 400 losses. The bound is the sum of D²/(2η) "
        "and ηL²T/2. These are equal at η = D/(L√T), where their sum is least: DL√T. The real regret has "
        "the same U shape, and stays under the bound.",
        studying(PLAYGROUND, loss="l1", sequence="independent"),
    ),
    stop(
        "Theorem 3",
        "online-duals",
        "Learning duals online",
        "Each round brings new costs. OGD predicts 20 duals (two are drawn), and loses their ℓ₁ distance to "
        "the optimal y*. Each moves by ±η, so the path zigzags to the star and then hops around it (thin "
        "lines). On the right, its regret is drawn beside that of two rules that learn nothing.",
    ),
    stop(
        "Theorem 3",
        "online-duals",
        "Regret grows as √T",
        "Within one run η is fixed, so the last stop's bound was a straight line. Here each number of "
        "rounds T has its own run, and a longer run takes shorter steps. Four times the rounds only double "
        "the bound, so the regret per round goes to 0.",
        viewing("horizon"),
    ),
    stop(
        "After Theorem 3",
        "online-to-batch",
        "From online to batch",
        "The average ȳ of OGD's predictions is good on new instances (blue), as the hops cancel. In "
        "expectation, its excess loss is at most the last stop's regret divided by T (grey), and so at most "
        "Cn/√T (dashed). An excess of ε thus takes (nC/ε)² instances, without Theorem 1's factor n log n.",
    ),
)
TOUR = Tour("Duals lecture", "A tour from the Hungarian method to duals that are learned online.", _STOPS)

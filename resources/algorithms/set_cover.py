"""The set with the least cost / (new elements)^power is taken, until all are covered.

At power 1 this is the rule of Chvátal, "A greedy heuristic for the set-covering problem", 1979.
Here the elements are towns, and a set is a mast (x, y, reach, cost).
"""

import math

PARAMETERS = {"power": (0, 3)}
DEFAULTS = {"Chvátal's rule": {"power": 1}}
UTILITY_NAME = "towns per unit of cost"


def run(instance, power):
    towns, masts = instance
    left = [{town for town in towns if math.dist(town, mast[:2]) <= mast[2]} for mast in masts]
    built = set()
    while useful := [index for index, new in enumerate(left) if new]:
        best = min(useful, key=lambda index: masts[index][3] / len(left[index]) ** power)
        built.add(best)
        left = [new - left[best] for new in left]
    return built


def utility(instance, built):
    towns, masts = instance
    return len(towns) / sum(masts[index][3] for index in built)


def generate(rng):
    """Each town has a site for a mast, so there is always a cover."""
    towns = [tuple(town) for town in rng.uniform(0, 1, (50, 2)).tolist()]
    reaches = rng.uniform(0.08, 0.3, len(towns)).tolist()
    sites = zip(towns, reaches, strict=True)
    return towns, [(*town, reach, 10 * reach * rng.uniform(0.7, 1.3)) for town, reach in sites]


def draw(instance, built, axes):
    from matplotlib.patches import Circle

    towns, masts = instance
    for x, y, reach, _ in (masts[index] for index in built):
        axes.add_patch(Circle((x, y), reach, facecolor="C0", edgecolor="navy", alpha=0.2))
        axes.plot(x, y, "^", color="C0", markersize=9)
    axes.plot(*zip(*towns, strict=True), "k.")
    axes.set(aspect="equal", xlim=(-0.15, 1.15), ylim=(-0.15, 1.15))
    axes.set_axis_off()

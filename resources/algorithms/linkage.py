"""The two closest clusters are merged, by (1 − blend) · nearest pair + blend · farthest pair.

The family is from Balcan, Nagarajan, Vitercik and White, "Learning-theoretic foundations of algorithm
configuration for combinatorial partitioning problems", 2017. A point is (x, y, its true group).
"""

import math
from itertools import combinations, permutations

PARAMETERS = {"blend": (0, 1)}
DEFAULTS = {"single linkage": {"blend": 0}, "complete linkage": {"blend": 1}}
UTILITY_NAME, UTILITY_RANGE = "accuracy", (0, 1)
GROUPS = 3


def run(points, blend):
    clusters = {index: {index} for index in range(len(points))}
    near = {(a, b): math.dist(points[a][:2], points[b][:2]) for a, b in combinations(clusters, 2)}
    far = dict(near)
    while len(clusters) > GROUPS:
        kept, gone = min(near, key=lambda pair: near[pair] + blend * (far[pair] - near[pair]))
        clusters[kept] |= clusters.pop(gone)
        del near[kept, gone]
        for other in clusters.keys() - {kept}:
            stays, goes = (min(kept, other), max(kept, other)), (min(gone, other), max(gone, other))
            near[stays], far[stays] = min(near[stays], near.pop(goes)), max(far[stays], far[goes])
    return sorted(map(sorted, clusters.values()))


def utility(points, clusters):
    """The share of the points that are in the right cluster, under the best naming of the clusters."""
    named = (zip(clusters, names, strict=True) for names in permutations(range(GROUPS)))
    right = (sum(points[at][2] == name for cluster, name in pairs for at in cluster) for pairs in named)
    return max(right) / len(points)


def generate(rng):
    """A long cloud, which complete linkage cuts, over two round ones, which single linkage joins."""
    clouds = ((0, 1.9), (0.9, 0.2)), ((-0.9, 0), (0.45, 0.45)), ((0.9, 0), (0.45, 0.45))
    return [(*rng.normal(*cloud).tolist(), group) for group, cloud in enumerate(clouds) for _ in range(16)]


def draw(points, clusters, axes):
    for number, cluster in enumerate(clusters):
        for x, y, group in (points[at] for at in cluster):
            axes.plot(x, y, "os^"[group], color=f"C{number}")
    axes.set(xticks=[], yticks=[], xlabel="colour: cluster found; shape: true group")
    axes.set_aspect("equal", "datalim")

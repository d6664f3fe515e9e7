"""Five algorithms with 3 to 10 parameters, for the benchmark of the search. Each is judged by a cost."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np


class Problem(NamedTuple):
    parameters: dict
    run: Callable
    cost: Callable
    generate: Callable


def pack(items, value, weight, volume):
    """A knapsack with two capacities, filled in order of a product of powers."""
    room, space, worth = 100.0, 100.0, 0.0
    for v, w, s in sorted(items, key=lambda item: item[1] ** weight * item[2] ** volume / item[0] ** value):
        if w <= room and s <= space:
            room, space, worth = room - w, space - s, worth + v
    return worth


def some_items(rng):
    sizes = rng.uniform(2, 30, (40, 2)) * (1, 0.7)
    return np.column_stack([sizes.sum(axis=1) * rng.uniform(0.7, 1.5, 40), sizes]).tolist()


def classify(data, k, metric, decay, noise_weight):
    """Weighted nearest neighbours, where the last three features are noise."""
    points, labels = data
    gaps = np.abs(points[40:, None] - points[:40]) * ([1] * 2 + [noise_weight] * 3)
    distances = np.linalg.norm(gaps, {"cityblock": 1, "euclidean": 2, "largest": np.inf}[metric], axis=2)
    near = np.argsort(distances, axis=1)[:, :k]
    votes = labels[near] * np.exp(-decay * np.take_along_axis(distances, near, axis=1))
    return float(np.mean((votes.sum(axis=1) > 0) != (labels[40:] > 0)))


def two_rings(rng):
    labels, angles = np.tile([1, -1], 35), rng.uniform(0, 2 * np.pi, 70)
    ring = (1.5 + labels / 2)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    return np.hstack([ring + rng.normal(0, 0.3, (70, 2)), rng.normal(size=(70, 3))]), labels


def descend(problem, step, momentum, decay, clip, warm_up):
    """Thirty steps of clipped gradient descent with momentum on a quadratic."""
    curvatures, x = problem
    velocity = np.zeros(len(x))
    for t in range(1, 31):
        gradient = curvatures * x
        gradient *= min(1, clip / (np.linalg.norm(gradient) + 1e-300))
        velocity = momentum * velocity - step * min(1, t / warm_up) / (1 + decay * t) * gradient
        x = x + velocity
    return math.log10(curvatures @ x**2 + 1e-30)


def a_quadratic(rng):
    return np.exp(rng.uniform(0, 4, 8)), rng.normal(size=8)


def route(cities, distance, outward, home, turn, isolation, late_home, late_outward):
    """A tour that always goes on to the city with the least weighted score."""
    left, here, heading, length = list(cities[1:]), cities[0], 1, 0.0
    while left:
        late = 1 - len(left) / len(cities)

        def score(city, here=here, heading=heading, late=late):
            z, alone, step = city[0], city[1], city[0] - here[0]
            return (
                distance * abs(step)
                + (outward + late_outward * late) * abs(z)
                + (home + late_home * late) * abs(z - cities[0][0])
                + turn * (step / abs(step) / heading).real / 10
                + isolation * alone
            )

        left.remove(chosen := min(left, key=score))
        step = chosen[0] - here[0]
        here, heading, length = chosen, step / abs(step), length + abs(step)
    return length + abs(here[0] - cities[0][0])


def some_cities(rng):
    z = rng.uniform(-0.5, 0.5, 14) + 1j * rng.uniform(-0.5, 0.5, 14)
    return list(zip(z.tolist(), np.sort(np.abs(z[:, None] - z))[:, 2].tolist(), strict=True))


def fill_bins(sizes, **weights):
    """Online bin packing. A bin's score is a weighted sum of hat functions of the room that would be left."""
    heights, rooms = [*weights.values(), 0], []

    def score(room):
        place = 9 * room
        return heights[int(place)] + (heights[int(place) + 1] - heights[int(place)]) * (place % 1)

    for size in sizes:
        fitting = [at for at, room in enumerate(rooms) if room >= size]
        best = max(fitting, key=lambda at: score(rooms[at] - size), default=None)
        if best is None or score(1 - size) > score(rooms[best] - size):
            rooms.append(1 - size)
        else:
            rooms[best] -= size
    return sum(rooms)


def as_is(_, outcome):
    return outcome


PROBLEMS = {
    "knapsack": Problem(
        {"value": (0.1, 3), "weight": (0, 3), "volume": (0, 3)}, pack, lambda _, worth: -worth, some_items
    ),
    "neighbours": Problem(
        {
            "k": range(1, 21),
            "metric": ["cityblock", "euclidean", "largest"],
            "decay": (0, 5),
            "noise_weight": (1e-3, 10),
        },
        classify,
        as_is,
        two_rings,
    ),
    "descent": Problem(
        {
            "step": (1e-4, 1),
            "momentum": (0, 0.99),
            "decay": (1e-4, 1),
            "clip": (0.1, 1e3),
            "warm_up": (1, 10),
        },
        descend,
        as_is,
        a_quadratic,
    ),
    "tour": Problem(
        {"distance": (0, 2)}
        | dict.fromkeys(["outward", "home", "turn", "isolation", "late_home", "late_outward"], (-2, 2)),
        route,
        as_is,
        some_cities,
    ),
    "bin packing": Problem(
        {f"room{at}": (-1, 1) for at in range(10)},
        fill_bins,
        as_is,
        lambda rng: rng.uniform(0.15, 0.6, 40).tolist(),
    ),
}

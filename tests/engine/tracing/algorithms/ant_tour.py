"""One ant's tour, in which nearer towns are likelier by a power."""

import numpy as np

PARAMETERS = {"beta": (0, 5)}


def run(distances, beta):
    rng, tour = np.random.default_rng(0), [0]
    with np.errstate(divide="ignore"):
        appeal = np.where(distances > 0, 1 / distances, 0) ** beta
    while len(tour) < len(distances):
        chances = appeal[tour[-1]].copy()
        chances[tour] = 0
        tour.append(rng.choice(len(distances), p=chances / chances.sum()))
    return tour


def cost(distances, tour):
    return distances[tour, np.roll(tour, 1)].sum()


def generate(rng):
    points = rng.random((7, 2))
    return np.linalg.norm(points[:, None] - points, axis=2)

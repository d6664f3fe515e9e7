"""Rounding an embedding to a cut by an s-linear function, judged by the expected weight."""

import numpy as np

PARAMETERS = {"s": (0.05, 3)}


def run(instance, s):
    vectors, direction, _ = instance
    return np.clip(vectors @ direction / s, -1, 1)


def utility(instance, sides):
    return np.sum(instance[2] * (1 - np.outer(sides, sides))) / 4


def generate(rng):
    weights = np.triu(rng.random((7, 7)), 1)
    return rng.normal(size=(7, 3)), rng.normal(size=3), weights + weights.T

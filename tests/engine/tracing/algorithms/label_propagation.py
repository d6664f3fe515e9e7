"""Harmonic labels on a graph with a Gaussian kernel."""

import numpy as np
from scipy.linalg import solve
from scipy.spatial.distance import pdist, squareform

PARAMETERS = {"sigma": (0.7, 3)}


def run(instance, sigma):
    points, labels = instance
    weights = np.exp(-(squareform(pdist(points)) ** 2) / (2 * sigma**2))
    np.fill_diagonal(weights, 0)
    laplacian = np.diag(weights.sum(1)) - weights
    return (solve(laplacian[4:, 4:], weights[4:, :4] @ labels[:4]) > 0.5).astype(int)


def utility(instance, guesses):
    return np.mean(guesses == instance[1][4:])


def generate(rng):
    labels = np.arange(12) % 2
    return rng.normal(size=(12, 2)) + labels[:, None], labels

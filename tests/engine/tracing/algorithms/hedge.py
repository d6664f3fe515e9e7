"""Exponential weights over experts, judged by the expected loss."""

import numpy as np

PARAMETERS = {"eta": (1e-2, 10)}


def run(losses, eta):
    weights, total = np.ones(losses.shape[1]), 0.0
    for loss in losses:
        total += weights @ loss / weights.sum()
        weights *= np.exp(-eta * loss)
    return float(total)


def cost(losses, total):
    return total - losses.sum(axis=0).min()


def generate(rng):
    return rng.random((15, 4))

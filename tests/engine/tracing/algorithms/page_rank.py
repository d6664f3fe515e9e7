"""The top pages by the power method."""

import numpy as np

PARAMETERS = {"damping": (0.05, 0.95)}


def run(links, damping):
    steps = links / links.sum(axis=0)
    rank = np.full(len(links), 1 / len(links))
    while True:
        new = damping * steps.dot(rank) + (1 - damping) / len(links)
        if np.abs(new - rank).sum() < 1e-4:
            return np.argsort(-new)[:3]
        rank = new


def utility(links, top):
    return links[top].sum()


def generate(rng):
    return rng.random((6, 6)) ** 4

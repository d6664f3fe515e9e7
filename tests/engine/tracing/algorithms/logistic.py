"""Logistic regression by a few steps with momentum."""

import numpy as np

PARAMETERS = {"rate": (1e-3, 2)}


def sigmoid(z):
    return 1.0 / (1.0 + np.exp(-z))


def run(data, rate):
    rows, labels = data
    weights = np.random.default_rng(0).normal(0, 0.1, rows.shape[1])
    velocity = np.zeros_like(weights)
    for _ in range(8):
        velocity = 0.5 * velocity - rate * rows.T.dot(sigmoid(rows.dot(weights)) - labels) / len(rows)
        weights += velocity
    return weights


def cost(data, weights):
    chances = np.clip(sigmoid(data[0] @ weights), 1e-9, 1 - 1e-9)
    return -np.mean(data[1] * np.log(chances) + (1 - data[1]) * np.log(1 - chances))


def generate(rng):
    rows = rng.normal(size=(16, 3))
    return rows, (rows @ (1, -1, 0.5) + rng.normal(size=16) > 0).astype(float)

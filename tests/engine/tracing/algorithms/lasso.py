"""The lasso by iterated soft thresholding, judged on held-out rows."""

import numpy as np

PARAMETERS = {"penalty": (0.01, 1)}


class Lasso:
    def __init__(self, penalty):
        self.penalty = penalty

    def fit(self, rows, targets):
        self.weights = np.zeros(rows.shape[1])
        for _ in range(6):
            moved = self.weights - 0.4 * rows.T @ (rows @ self.weights - targets) / len(rows)
            self.weights = np.sign(moved) * np.maximum(np.abs(moved) - 0.4 * self.penalty, 0)
        return self


def run(data, penalty):
    return Lasso(penalty).fit(data["rows"][:12], data["targets"][:12])


def cost(data, model):
    return np.sqrt(np.mean((data["rows"][12:] @ model.weights - data["targets"][12:]) ** 2))


def generate(rng):
    rows = rng.normal(size=(20, 3))
    return {"rows": rows, "targets": rows @ (1, 0, -0.5) + rng.normal(0, 0.3, 20)}

"""The score of a global alignment, by a table of floats, in two penalties."""

import numpy as np

PARAMETERS = {"mismatch": (0, 2), "gap": (0, 2)}


def run(words, mismatch, gap):
    a, b = words
    table = np.zeros((len(a) + 1, len(b) + 1))
    table[:, 0], table[0, :] = -gap * np.arange(len(a) + 1), -gap * np.arange(len(b) + 1)
    for i in range(1, len(a) + 1):
        for j in range(1, len(b) + 1):
            pair = 1 if a[i - 1] == b[j - 1] else -mismatch
            table[i, j] = max(table[i - 1, j - 1] + pair, table[i - 1, j] - gap, table[i, j - 1] - gap)
    return table[-1, -1]


def utility(words, score):
    return score


def generate(rng):
    return ["".join(rng.choice(list("ACGT"), length)) for length in (6, 7)]

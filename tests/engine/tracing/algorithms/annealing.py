"""Simulated annealing for a cut, with a seeded generator."""

import math
import random

PARAMETERS = {"temperature": (0.1, 3)}


def run(edges, temperature):
    rng, side = random.Random(0), [0] * 8
    for _ in range(40):
        vertex = rng.randrange(8)
        gain = sum(w if side[a] == side[b] else -w for a, b, w in edges if vertex in (a, b))
        if gain > 0 or rng.random() < math.exp(gain / temperature):
            side[vertex] ^= 1
        temperature *= 0.95
    return side


def utility(edges, side):
    return sum(w for a, b, w in edges if side[a] != side[b])


def generate(rng):
    return [(a, b, rng.random()) for a in range(8) for b in range(a) if rng.random() < 0.5]

"""Seeded random programs, and the plain runs against which their traces are held."""

import random
from itertools import pairwise

import numpy as np
from matplotlib.path import Path

from engine.instances import LiveData
from engine.partition.geometry import area
from engine.tracing.algorithm import Algorithm
from engine.tracing.family import TracedFamily
from engine.tracing.hosts import InPlace
from engine.tracing.modules import Program
from engine.tracing.outcomes import frozen

HEAD = """\
import copy, heapq, math, random
from math import exp, log
import numpy as np
PARAMETERS = {ranges}
def utility(items, outcome):
    return 0
def run(items, x, y=0.75):
"""

AFFINE = [
    "p * x + q * y",
    "(1 - x) * p + x * q - y",
    "abs(p * x - q) + r * y",
    "max(p * x, q * y, r)",
    "min(p - x, q * y) * r",
    "log(p * exp(q * x) / r ** y)",
    "p * math.floor(2 * x + q) - r * y",
    "(p if q * x > r * y else -q) + x / r",
    "math.fsum([p * x, -q * y, r])",
    "(x + p) % q + y",
]
POWERS = [
    "p / q ** x / r ** y",
    "-p * exp(-q * x + r * y)",
    "math.pow(p, x) * math.sqrt(q ** y) * r",
    "(p - 2) * q ** (x - y)",
    "np.exp(p * x) / 2 ** (q * y)",
]
RATIOS = [
    "p / (q + x)",
    "(p * x - q) ** 2",
    "(p * q + 3 * x) / (q + x)",
    "p / (x - q + 0.013)",
    "x * x * x - p * x * r",
]
OUTSIDE = [
    "math.sin(p * x) + q",
    "p ** x + q ** x",
    "float(p * x) - q",
    "round(p * x, 1) * q",
    "x ** p - q * x",
    "log(p + x) * q",
    "math.hypot(p * x, q)",
]
USES = [
    "return max(range(n), key=score)",
    "return sorted(range(n), key=score, reverse=True)[:3]",
    "return set(sorted(range(n), key=lambda i: (score(i) > 1, score(i)))[:4])",
    "order = list(range(n)); order.sort(key=score); return order[::4]",
    "return heapq.nsmallest(2, range(n), key=score)",
    "return np.argsort(np.array([score(i) for i in range(n)]))[-2:]",
    "return {i: bool(score(i) > score(0)) for i in range(4)}",
    "return int(np.argmax([score(i) for i in range(n)]))",
    """left, picks = set(range(n)), []
    while len(picks) < 3:
        picks.append(min(left, key=score))
        left.discard(picks[-1])
        items[(picks[-1] + 1) % n][0] += 1
    return picks""",
    """calls = []
    def counted(i):
        calls.append(i)
        return score(i)
    first = max(range(n), key=counted)
    return first, min(range(n), key=counted), len(calls)""",
    "return max(range(n), key=lambda i: min(score(j) for j in (i, (i + 1) % n, (i + 3) % n)))",
]


def source(body, ranges=None):
    return HEAD.format(ranges=ranges or {"x": (0, 1)}) + f"    {body}\n"


def generated(seed, scores, plane=False):
    """A program and its instance. Half the instances are small whole numbers, which tie."""
    rng = random.Random(seed)
    draw = rng.choice([lambda: rng.uniform(0.5, 4), lambda: rng.randint(1, 5)])
    items = [[draw(), draw(), draw()] for _ in range(rng.choice([5, 13]))]
    body = f"""n = len(items)
    def score(i):
        p, q, r = items[i]
        return {rng.choice(scores)}
    {rng.choice(USES)}"""
    ranges = {"x": rng.choice([(0, 2), (0.1, 3)])} | ({"y": (0, 1.5)} if plane else {})
    return source(body, ranges), items


def family_of(text, seconds=30, **options):
    return TracedFamily.of(
        InPlace(Algorithm.from_program(Program("mine.py", text))), seconds=seconds, **options
    )


def traced(text, instance=(), **options):
    return family_of(text, **options).partition(LiveData.of(instance))


def check(text, instance, partition):
    """The parts tile the range, and plain Python gives each one's outcome all over it."""
    names, rng = {}, np.random.default_rng(1)
    exec(text, names)

    def plain(*point):
        return frozen(names["run"]([list(item) for item in instance], *map(float, point)))

    [across, *up] = partition.axes
    if not up:
        pieces = partition.pieces
        assert [across.low, *(each.high for each in pieces)] == [*(each.low for each in pieces), across.high]
        assert all(one.outcome != other.outcome for one, other in pairwise(pieces))
        for piece in pieces:
            if piece.high - piece.low > 1e-6:
                for x in piece.low + 1e-7, piece.high - 1e-7, *rng.uniform(piece.low, piece.high, 12):
                    assert plain(x) == piece.outcome.key, (text, x)
            elif piece.low == piece.high:
                assert plain(piece.low) == piece.outcome.key
        return
    cells = [(cell, region.outcome) for region in partition.regions for cell in region.cells]
    whole = (across.high - across.low) * (up[0].high - up[0].low)
    assert abs(sum(area(cell) for cell, _ in cells) - whole) < 1e-9
    for point in rng.uniform((across.low, up[0].low), (across.high, up[0].high), (40, 2)):
        assert [outcome.key for cell, outcome in cells if Path(cell).contains_point(point)] == [plain(*point)]
    for cell, outcome in cells[:60]:
        # Not the centre, since a diagonal may be a line of ties.
        inside = rng.dirichlet([9] * len(cell)) @ cell
        for corner in cell if area(cell) > 1e-6 else ():
            assert plain(*(0.999 * corner + 0.001 * inside)) == outcome.key, (text, corner)

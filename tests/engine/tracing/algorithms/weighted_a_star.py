"""Weighted A* on a grid with random step costs."""

import heapq
import itertools
import math
from dataclasses import dataclass, field

PARAMETERS = {"weight": (1, 3)}


@dataclass(order=True)
class Entry:
    priority: float
    serial: int
    cell: tuple = field(compare=False)


def run(grid, weight):
    goal, serial = (len(grid) - 1,) * 2, itertools.count()
    best, heap, closed = {(0, 0): 0.0}, [Entry(0.0, next(serial), (0, 0))], set()
    while (cell := heapq.heappop(heap).cell) != goal:
        closed.add(cell)
        for step in (cell[0] + 1, cell[1]), (cell[0], cell[1] + 1):
            if max(step) < len(grid) and best[cell] + grid[step] < best.get(step, float("inf")):
                best[step] = best[cell] + grid[step]
                heapq.heappush(heap, Entry(best[step] + weight * math.dist(step, goal), next(serial), step))
    return best[goal], len(closed)


def cost(grid, outcome):
    return outcome[0] + 0.1 * outcome[1]


def generate(rng):
    return rng.uniform(1, 3, (6, 6))

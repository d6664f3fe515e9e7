"""The exact sweep and plane against grids of compiled runs, and their growth with the size of the graph.

python -m tests.bench.mwis DATA_FOLDER, where the folder holds graphs/amazon and graphs/mesh_ecat.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numba
import numpy as np

from engine import mwis
from engine.formats.load import load
from engine.formats.reading import Source
from engine.mwis.generators import random_graph
from engine.partition.dataset import Dataset
from engine.partition.survey import survey
from engine.work import THREADS, Work

PLANE = {"beta": (0, 4)}


@numba.njit
def settle(tree, score, vertex):
    node = (len(score) + vertex) >> 1
    while node:
        left, right = tree[2 * node], tree[2 * node + 1]
        tree[node] = left if score[left] >= score[right] else right
        node >>= 1


@numba.njit
def grid_of_runs(starts, neighbours, weights, alphas):
    """The peer: plain doubles and a tournament tree, with no care for ties and no W to keep."""
    count, total = len(weights), 0.0
    log_weight, log_size = np.log(weights), np.log(np.arange(1.0, count + 1))
    for alpha in alphas:
        degree = np.diff(starts)
        score = log_weight - alpha * log_size[degree]
        tree = np.arange(-count, count)
        for node in range(count - 1, 0, -1):
            left, right = tree[2 * node], tree[2 * node + 1]
            tree[node] = left if score[left] >= score[right] else right
        while score[tree[1]] > -np.inf:
            pick = tree[1]
            total, score[pick] = total + weights[pick], -np.inf
            settle(tree, score, pick)
            for deleted in neighbours[starts[pick] : starts[pick + 1]]:
                if score[deleted] == -np.inf:
                    continue
                score[deleted] = -np.inf
                settle(tree, score, deleted)
                for vertex in neighbours[starts[deleted] : starts[deleted + 1]]:
                    if score[vertex] > -np.inf:
                        degree[vertex] -= 1
                        score[vertex] = log_weight[vertex] - alpha * log_size[degree[vertex]]
                        settle(tree, score, vertex)
    return total


def seconds(function, *arguments, clock=time.process_time, **options):
    """The best of three calls, of which the first may compile."""
    times = []
    for _ in range(3):
        start = clock()
        function(*arguments, **options)
        times.append(clock() - start)
    return min(times)


def one_run(graph):
    return seconds(grid_of_runs, graph.starts, graph.neighbours, graph.weights, np.linspace(0, 4, 200)) / 200


def against_runs(name, graphs, target, **plane):
    runs = [seconds(mwis.partition, graph, **plane) / one_run(graph) for graph in graphs]
    found = [mwis.partition(graph, **plane) for graph in graphs]
    sizes = [len(each.pieces) + len(each.regions) for each in found]
    print(
        f"{name}: the time of {np.mean(runs):,.0f} runs on average and {max(runs):,.0f} at worst ({target}); "
        f"{min(sizes):,} to {max(sizes):,} sets; {sum(each.exact for each in found)} of {len(found)} exact"
    )


def grow(model, vertices, plane):
    """In a fresh process, so that the rise in its peak memory is this partition's."""
    rng = np.random.default_rng(0)
    family, graph = mwis.GreedyFamily(**plane), random_graph(model, vertices, 5, "uniform", rng)
    family.partition(random_graph(model, 20, 5, "uniform", rng), family.slice)
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    found = family.partition(graph, family.slice)
    taken, rise = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    size = "over budget" if isinstance(found, str) else f"{len(found.outcomes):,} sets"
    return f"{vertices:>7,} vertices {taken:7.2f} s {rise / 1024:6.0f} MB more   {size}"


def main(folder):
    amazon, meshes = (
        [each.data for each in load([Source(str(folder / "graphs" / name))]).parsed]
        for name in ("amazon", "mesh_ecat")
    )
    against_runs("Sweep, amazon", amazon, "target 2,000, aim 500")
    against_runs("Plane, meshes", meshes, "target 90,000, aim 9,000", **PLANE)
    against_runs("Plane, amazon", amazon, "no target", **PLANE)

    family = mwis.GreedyFamily()
    data = Dataset.of(family, [[graph] for graph in amazon])
    with ThreadPoolExecutor(THREADS) as pool:
        alone, shared = (
            seconds(survey, data, family.slice, Work(each), clock=time.perf_counter) for each in (None, pool)
        )
    print(f"Sweeping all of amazon on {THREADS} threads is {alone / shared:.2f} times as fast as on one")

    growth = [
        ("Sweep", "erdos-renyi", {}, (1000, 2000, 5000, 10000)),
        ("Sweep", "geometric", {}, (1000, 2000, 5000, 10000)),
        ("Plane", "erdos-renyi", PLANE, (100, 200, 500, 1000)),
        ("Plane", "geometric", PLANE, (1000, 2000, 5000, 10000)),
    ]
    with ProcessPoolExecutor(1, get_context("forkserver"), max_tasks_per_child=1) as processes:
        for name, model, plane, sizes in growth:
            print(f"{name}, {model}, mean degree 5, weights from 1 to 200, one thread")
            for vertices in sizes:
                print(processes.submit(grow, model, vertices, plane).result(), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""The matching solver against SciPy, lap and POT: python -m tests.bench.matching DATA_FOLDER

The folder holds points/skin.csv, the UCI Skin Segmentation points.
"""

import sys
import time
import tracemalloc
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import lap
import numpy as np
import ot
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from engine import matching
from engine.instances import Costs
from engine.matching import generators
from engine.matching.by_place import learn_surface

SIDE = 1000


def milliseconds(solver, instances):
    """Processor time for one instance: the best of four runs, averaged."""
    total = 0
    for instance in instances:
        runs = []
        for _ in range(4):
            began = time.thread_time()
            solver(instance)
            runs.append(time.thread_time() - began)
        total += min(runs)
    return 1000 * total / len(instances)


def transport(matrix):
    return ot.emd(np.ones(len(matrix)), np.ones(len(matrix)), matrix, numItermax=10**8)


def compare(name, instances):
    duals = matching.learn(islice(instances, 20))
    tests = [costs.values for costs in islice(instances, 4)]
    for matrix in tests:
        assert np.isclose(matching.solve(matrix, duals).cost, matrix[linear_sum_assignment(matrix)].sum())
    peers = [milliseconds(solver, tests) for solver in (linear_sum_assignment, lap.lapjv, transport)]
    cold = milliseconds(matching.solve, tests)
    warm = milliseconds(lambda matrix: matching.solve(matrix, duals), tests)
    times = "".join(f"{each:9.1f}" for each in (*peers, cold, warm))
    print(f"{name:20}{times}{min(peers) / cold:8.2f}x{min(peers) / warm:8.2f}x")
    return min(peers) / cold


def real_costs(instances):
    return (matching.as_costs(costs.values / 7) for costs in instances)


def memory():
    whole = next(generators.uniform(5000, 5000)).values
    for name, matrix, maximize in ("whole", whole, False), ("real", whole / 7, False), ("max", whole, True):
        tracemalloc.start()
        matching.solve(matrix, maximize=maximize)
        extra = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print(
            f"5,000 a side, {name}: peak memory {1 + extra / matrix.nbytes:.2f}x the matrix, itself included"
        )


def large_sparse():
    random, side = np.random.default_rng(0), 20_000
    rows = np.repeat(np.arange(side), 10)
    columns = random.integers(0, side, len(rows))
    columns[::10] = random.permutation(side)
    matrix = sparse.csr_array((random.integers(1, 10**6, len(rows)).astype(float), (rows, columns)))
    ours = milliseconds(matching.solve, [matrix])
    began = time.thread_time()
    pairs = min_weight_full_bipartite_matching(matrix)
    peer = 1000 * (time.thread_time() - began)
    tracemalloc.start()
    assert matching.solve(matrix).cost == matrix[pairs].sum()
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    print(f"20,000 a side, {matrix.nnz:,} edges: {ours:.0f} ms, {megabytes:.0f} MB, {peer / ours:.2f}x SciPy")


def margins():
    def resolve(matrix):
        for pair in zip(*linear_sum_assignment(matrix), strict=True):
            without = matrix.copy()
            without[pair] = np.inf
            linear_sum_assignment(without)

    for family in generators.uniform, generators.fresh_points:
        small, large = next(family(300, 300)), next(family(SIDE, SIDE))
        ours = milliseconds(lambda costs: matching.Margins(costs, matching.solve(costs)).matrix(), [small])
        solved = large, matching.solve(large)
        click = milliseconds(lambda solved: matching.Margins(*solved).swap(3, 7), [solved])
        peer = milliseconds(resolve, [small.values])
        print(f"{family.__name__}: all margins {ours:.0f} ms, {peer / ours:.0f}x SciPy; one, {click:.1f} ms")


def by_place():
    for squared in False, True:
        every = [
            replace(day.places, squared=squared) for day in islice(generators.fresh_points(SIDE, SIDE), 40)
        ]
        days = [replace(Costs.dense(each.costs(each.rows, each.columns)), places=each) for each in every]
        for kind in "real", "whole":
            surface = learn_surface([(day.places, matching.solve(day)) for day in days[:20]])
            cold = milliseconds(matching.solve, days[20:])
            warm = milliseconds(partial(matching.solve, start=surface), days[20:])
            print(f"By place, {squared=}, {kind}: {cold:.0f} ms cold, {warm:.0f} ms warm, {cold / warm:.1f}x")
            days = [replace(day, values=day.values.round()) for day in days]


def main(folder):
    skin = np.loadtxt(folder / "points/skin.csv", delimiter=",", skiprows=1, usecols=range(3))
    families = {
        "Skin": generators.clustered_points(skin, SIDE),
        "drifting points": generators.drifting_points(SIDE, SIDE),
        "type model": generators.type_model(SIDE, SIDE),
        "uniform": generators.uniform(SIDE, SIDE),
    }
    titles = ("SciPy", "lap", "POT", "cold", "learned", "cold", "learned")
    print(f"{'1,000 a side, ms':20}" + "".join(f"{title:>9}" for title in titles))
    ratios = [compare(name, instances) for name, instances in families.items()]
    print(f"Cold, geometric mean: {np.exp(np.log(ratios).mean()):.2f}x the fastest peer")
    for name in "drifting points", "uniform":
        compare(f"{name.split()[0]}, real", real_costs(families[name]))
    memory()
    large_sparse()
    margins()
    by_place()


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""The matching solver against SciPy, lap and POT: python -m tests.bench.matching DATA_FOLDER

The folder holds points/skin.csv, the UCI Skin Segmentation points.
"""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import ddad
import lap
import numpy as np
import ot
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from scipy.sparse.csgraph import min_weight_full_bipartite_matching
from scipy.spatial.distance import cdist

from engine import matching
from engine.instances import Costs
from engine.matching import generators

SIDE = 1000


def milliseconds(solver, instances, repeats=1):
    """Processor time for one instance: the best of four runs, averaged."""
    total = 0
    for instance in instances:
        runs = []
        for _ in range(4):
            began = time.thread_time()
            for _ in range(repeats):
                solver(instance)
            runs.append(time.thread_time() - began)
        total += min(runs)
    return 1000 * total / len(instances) / repeats


def transport(matrix):
    return ot.emd(np.ones(len(matrix)), np.ones(len(matrix)), matrix, numItermax=10**8)


def compare(name, instances):
    duals = matching.learn(islice(instances, 20))
    tests = [costs.values for costs in islice(instances, 4)]
    for matrix in tests:
        assert np.isclose(matching.solve(matrix, duals).cost, matrix[linear_sum_assignment(matrix)].sum())
    peers = [milliseconds(solver, tests) for solver in (linear_sum_assignment, lap.lapjv, transport)]
    alone = milliseconds(partial(matching.solve, hungarian=True), tests)
    cold, warm = (milliseconds(partial(matching.solve, start=start), tests) for start in (None, duals))
    times = "".join(f"{each:10.1f}" for each in (*peers, alone, cold, warm))
    print(f"{name:20}{times}{min(peers) / cold:9.2f}x{min(peers) / warm:9.2f}x")
    return min(peers) / cold


def real_costs(instances):
    return (matching.as_costs(costs.values / 7) for costs in instances)


def warm_starts():
    """The worst ratio of a warm start's time to a cold one's, over learned, noisy and random predictions."""
    random, families = (
        np.random.default_rng(0),
        (generators.uniform, generators.drifting_points, generators.fresh_points),
    )
    for shape in (20, 20), (100, 100), (300, 300), (SIDE, SIDE), (800, SIDE), (SIDE, 500):
        ratios = []
        for family in families:
            for days in family(*shape), real_costs(family(*shape)):
                learned, today = matching.learn(islice(days, 5)).vector, [next(days)]
                noise = random.normal(0, np.ptp(learned), len(learned))
                for start in learned, learned + noise / 30, noise:
                    solvers = partial(matching.solve, start=start), matching.solve
                    warm, cold = np.transpose([[milliseconds(f, today) for f in solvers] for _ in range(3)])
                    ratios.append(np.median(warm / cold))
        print(f"{shape[0]} x {shape[1]}: warm is {min(ratios):.2f} to {max(ratios):.2f} times cold")


def drop_in():
    """Real costs through `linear_sum_assignment`, `solve` and `match`, as speed-ups over SciPy."""
    random = np.random.default_rng(0)
    for side in 10, 100, 300, SIDE:
        tracks, others = random.uniform(0, 1000, (2, side, 2))
        seen = np.vstack([others[: side // 20], random.normal(tracks[side // 20 :], 4)])
        near = cdist(tracks, random.permutation(seen)) / 50
        kinds = {
            "uniform": random.random((side, side)),
            "distances": cdist(tracks, others),
            "gated": np.where(near > 0.4, 1e5, near).astype(np.float32),
        }
        for name, matrix in kinds.items():
            solvers = linear_sum_assignment, ddad.linear_sum_assignment, matching.solve, ddad.match
            peer, *ours = (milliseconds(solver, [matrix], 2000 // side) for solver in solvers)
            ratios = ", ".join(
                f"{each.__name__} {peer / own:.2f}x" for each, own in zip(solvers[1:], ours, strict=True)
            )
            print(f"{side} a side, {name}: SciPy {peer:.3f} ms; {ratios}")


def first_answer():
    """Whole processes on a 2 x 3 table, with nothing in numba's cache."""
    script = "from scipy.optimize import linear_sum_assignment as solve; solve([[1, 2, 3], [4, 1, 6]])"
    with tempfile.TemporaryDirectory() as folder:
        (table := Path(folder) / "costs.csv").write_text("1,2,3\n4,1,6\n")
        seconds = np.zeros((5, 2))
        for run, which in np.ndindex(seconds.shape):
            command = (
                [Path(sys.executable).with_name("ddad"), "match", table]
                if which
                else [sys.executable, "-c", script]
            )
            began = time.perf_counter()
            subprocess.run(
                command, check=True, capture_output=True, env=os.environ | {"NUMBA_CACHE_DIR": folder}
            )
            seconds[run, which] = time.perf_counter() - began
    peer, ours = seconds.min(axis=0)
    print(f"ddad match on 2 x 3: {ours:.2f} s, {ours / peer:.2f} times a script that uses SciPy")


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


def by_position():
    for squared in False, True:
        every = [
            replace(day.places, squared=squared) for day in islice(generators.fresh_points(SIDE, SIDE), 40)
        ]
        days = [replace(Costs.dense(each.costs(each.rows, each.columns)), places=each) for each in every]
        for kind in "real", "whole":
            learned = matching.learn_spatial_duals([(day.places, matching.solve(day)) for day in days[:20]])
            cold = milliseconds(partial(matching.solve, hungarian=True), days[20:])
            warm = milliseconds(partial(matching.solve, start=learned, hungarian=True), days[20:])
            print(
                f"By position, {squared=}, {kind}: {cold:.0f} ms cold, {warm:.0f} ms warm, {cold / warm:.1f}x"
            )
            days = [replace(day, values=day.values.round()) for day in days]


def main(folder):
    skin = np.loadtxt(folder / "points/skin.csv", delimiter=",", skiprows=1, usecols=range(3))
    families = {
        "Skin": generators.clustered_points(skin, SIDE),
        "drifting points": generators.drifting_points(SIDE, SIDE),
        "type model": generators.type_model(SIDE, SIDE),
        "uniform": generators.uniform(SIDE, SIDE),
    }
    titles = ("SciPy", "lap", "POT", "Hungarian", "cold", "learned", "cold", "learned")
    print(f"{'1,000 a side, ms':20}" + "".join(f"{title:>10}" for title in titles))
    ratios = [compare(name, instances) for name, instances in families.items()]
    print(f"Cold, geometric mean: {np.exp(np.log(ratios).mean()):.2f}x the fastest peer")
    for name in "drifting points", "uniform":
        compare(f"{name.split()[0]}, real", real_costs(families[name]))
    warm_starts()
    drop_in()
    first_answer()
    memory()
    large_sparse()
    margins()
    by_position()


if __name__ == "__main__":
    main(Path(sys.argv[1]))

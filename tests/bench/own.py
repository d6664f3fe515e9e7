"""Tracing the gallery's algorithms, in plain runs of each: python -m tests.bench.own"""

import runpy
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter

import numpy as np

from ddad_gui.resources import FOLDER
from engine.instances import LiveData, OwnData
from engine.partition.space import from_unit
from engine.tracing.algorithm import Algorithm
from engine.tracing.family import TracedFamily
from engine.tracing.hosts import InPlace, InProcesses
from engine.tracing.modules import Program
from engine.work import INLINE, THREADS, Work
from tests.engine.tracing.helpers import whole

INSTANCES = 4


def seconds(function, *arguments):
    times = []
    for _ in range(3):
        began = perf_counter()
        function(*arguments)
        times.append(perf_counter() - began)
    return min(times)


def partitions(family, instances, work=INLINE):
    return work.map(lambda each, inner: family.partition(each, whole(family), inner), instances)


def measure(path):
    names, rng = runpy.run_path(str(path)), np.random.default_rng(0)
    instances = [names["generate"](rng) for _ in range(INSTANCES)]
    family, live = TracedFamily.of(InPlace(Algorithm.of(names))), list(map(LiveData.of, instances))
    axes = whole(family).axes
    points = from_unit(rng.random((20, len(axes))), axes).tolist()
    plain = seconds(lambda: [names["run"](each, *at) for each in instances for at in points]) / len(points)
    traced, found = seconds(partitions, family, live), partitions(family, live)
    assert all(each.exact for each in found)

    apart = TracedFamily.of(InProcesses(Program(str(path), path.read_text("utf-8")), 60))
    seeded = [OwnData.seeded(0, at) for at in range(INSTANCES)]
    with ThreadPoolExecutor(THREADS) as pool:
        speed_up = seconds(partitions, apart, seeded) / seconds(partitions, apart, seeded, Work(pool))
    pieces, executions = np.mean([(len(each.outcomes), each.executions) for each in found], axis=0)
    work = f"{executions:.0f} executions in the time of {traced / plain:.0f} runs"
    return f"{pieces:.0f} pieces, {work}, {speed_up:.1f}× on all cores"


if __name__ == "__main__":
    for name in "knapsack", "linkage", "set_cover", "scheduling", "routing", "reserve_price", "tariff":
        print(name, measure(FOLDER / "algorithms" / f"{name}.py"))

"""Tracing the gallery's algorithms, in plain runs of each: python -m tests.bench.own"""

import runpy
from concurrent.futures import ThreadPoolExecutor
from time import perf_counter

import numpy as np

from ddad_gui.resources import FOLDER
from engine.instances import LiveData, OwnData
from engine.partition.survey import survey
from engine.tracing.algorithm import Algorithm
from engine.tracing.family import TracedFamily
from engine.tracing.hosts import InPlace, InProcesses
from engine.tracing.modules import Program
from engine.work import INLINE, THREADS, Work

INSTANCES = 20


def seconds(function, *arguments):
    times = []
    for _ in range(3):
        began = perf_counter()
        function(*arguments)
        times.append(perf_counter() - began)
    return min(times)


def measure(path):
    names, rng = runpy.run_path(str(path)), np.random.default_rng(0)
    instances = [names["generate"](rng) for _ in range(INSTANCES)]
    family = TracedFamily.of(InPlace(Algorithm.of(names)))
    points = [[rng.uniform(axis.low, axis.high) for axis in family.axes] for _ in range(20)]
    plain = seconds(lambda: [names["run"](each, *at) for each in instances for at in points]) / len(points)
    traced = seconds(lambda: [family.partition(LiveData.of(each)) for each in instances])
    found = [family.partition(LiveData.of(each)) for each in instances]
    assert all(each.exact for each in found)

    apart = TracedFamily.of(InProcesses(Program(str(path), path.read_text("utf-8")), 60))
    files = [[OwnData.seeded(0, at)] for at in range(INSTANCES)]
    with ThreadPoolExecutor(THREADS) as pool:
        speed_up = seconds(survey, apart, files, INLINE) / seconds(survey, apart, files, Work(pool))
    pieces, executions = np.mean([(len(each.outcomes), each.executions) for each in found], axis=0)
    work = f"{executions:.0f} executions in the time of {traced / plain:.0f} runs"
    return f"{pieces:.0f} pieces, {work}, {speed_up:.1f}× on all cores"


if __name__ == "__main__":
    for name in "knapsack", "linkage", "set_cover", "scheduling", "routing":
        print(name, measure(FOLDER / "algorithms" / f"{name}.py"))

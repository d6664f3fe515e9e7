"""What the command line and the library add on small inputs: python -m tests.bench.overhead

Times are CPU time, the least of several runs. Python's bytecode cache is on, as it is after installing.
"""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from timeit import repeat

import ddad
import numpy as np
from scipy.optimize import linear_sum_assignment

from engine.matching import solve

SCRIPT = """
import sys, numpy, scipy.optimize
print(scipy.optimize.linear_sum_assignment(numpy.loadtxt(sys.argv[1], delimiter=",")))
"""


def children_seconds():
    times = os.times()
    return times.children_user + times.children_system


def time_command(folder):
    table = Path(folder, "costs.csv")
    table.write_text("4,1,7\n2,6,3\n")
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
    run = partial(subprocess.run, env=environment, stdout=subprocess.DEVNULL, check=True)
    lines = [Path(sys.executable).with_name("ddad"), "match", table], [sys.executable, "-c", SCRIPT, table]
    ours, peer = (
        min(repeat(partial(run, line), timer=children_seconds, number=1, repeat=6)) for line in lines
    )
    print(f"ddad match on 2 x 3: {ours:.2f} s, {ours / peer:.2f} times a script with SciPy (target 1.3)")


def time_calls(side):
    matrices = np.random.default_rng(0).random((max(1000 // side, 2), side, side))
    solvers = {
        "ddad.match": lambda costs: ddad.match(costs).pairs,
        "engine.matching.solve": solve,
        "SciPy": linear_sum_assignment,
    }
    for name, solver in solvers.items():
        seconds = min(repeat(lambda f=solver: list(map(f, matrices)), timer=process_time, number=1))
        print(f"{side:5} a side, {name:22}{1e6 * seconds / len(matrices):10,.0f} microseconds")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        time_command(scratch)
    for size in 10, 100, 1000:
        time_calls(size)

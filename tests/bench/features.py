"""Each feature through the library, the command line and the window: python -m tests.bench.features [NAME...]

The baseline is the engine's call on data in memory, or a peer. The library and the command line read files,
and the command is a fresh process. The window gets the library's workspace, and runs until it is idle, which
includes any search for an optimum. Times are processor times that include child processes, so this needs
Linux's /proc.
"""

import compileall
import ctypes
import os
import subprocess
import sys
import time
from contextlib import redirect_stderr, suppress
from glob import glob
from pathlib import Path
from runpy import run_path
from tempfile import TemporaryDirectory

import ddad
import networkx as nx
import numpy as np
from matplotlib.figure import Figure
from PySide6.QtCore import qInstallMessageHandler

from ddad_gui.resources import FOLDER
from ddad_gui.shell.application import Precompiler, start
from engine import alignment, matching, mwis
from engine.compiling import should_compile
from tests.bench.feel import run_until, settled, start_new

PR_SET_CHILD_SUBREAPER = 36
SCIPY_SCRIPT = "import scipy.optimize; scipy.optimize.linear_sum_assignment([[4, 1, 7], [2, 6, 3]])"


def days(rng, folder, count, side):
    """Write matrices of real costs that have a common part, and return them."""
    matrices = (rng.gamma(2, 20, (side, side)) + rng.gamma(2, 3, (count, side, side))).round(2)
    for day, matrix in enumerate(matrices):
        np.savetxt(folder / f"day{day}.csv", matrix, "%.2f", ",")
    return matrices


def graphs(rng, folder, count, vertices):
    """Write weighted graphs that grew by preferential attachment, and return them."""
    made = [nx.barabasi_albert_graph(vertices, 3, rng) for _ in range(count)]
    for number, graph in enumerate(made):
        nx.set_node_attributes(graph, dict(enumerate(rng.integers(1, 200, vertices).tolist())), "weight")
        lines = [f"p edge {vertices} {len(graph.edges)}", *(f"e {u + 1} {v + 1}" for u, v in graph.edges)]
        lines += [f"n {vertex + 1} {weight}" for vertex, weight in graph.nodes(data="weight")]
        (folder / f"graph{number}.dimacs").write_text("\n".join(lines))
    return made


def pairs(rng, folder, count, length):
    """Write aligned pairs of proteins with a common ancestor, and return them without their gaps."""
    letters, made = list("ACDEFGHIKLMNPQRSTVWY"), []
    for number in range(count):
        ancestor, changes = rng.choice(letters, length), rng.choice(letters, (2, length))
        rows = np.where(rng.random((2, length)) < 0.35, changes, ancestor)
        for place in range(5, length - 10, 25):
            rows[rng.integers(2), place : place + rng.integers(1, 6)] = "-"
        (folder / f"pair{number}.fasta").write_text(">a\n{}\n>b\n{}\n".format(*map("".join, rows)))
        made.append(["".join(row).replace("-", "") for row in rows])
    return made


def on_files(write, command, engine, **options):
    """Return a feature whose input is a folder, and whose baseline calls `engine` on each instance."""

    def prepare(rng, folder, *size):
        instances = write(rng, folder, *size)
        return command, [folder], options, lambda: [engine(each) for each in instances]

    return prepare


def own(name, runs, **options):
    """Return a feature that explores a gallery algorithm. The baseline is so many plain runs an instance."""

    def prepare(rng, folder, count):
        script = run_path(str(path := FOLDER / f"algorithms/{name}.py"))
        instances = [script["generate"](rng) for _ in range(count)]
        points = rng.uniform(
            *np.transpose([*script["PARAMETERS"].values()]), (runs, len(script["PARAMETERS"]))
        )
        given = options | {"generate": count, "seed": int(rng.integers(1000))}
        return (
            "explore",
            [path],
            given,
            lambda: [script["run"](i, *p) for i in instances for p in points.tolist()],
        )

    return prepare


def bounds(rng, folder, n):
    return "bounds", ["mwis"], {"n": n + int(rng.integers(9))}, None


def export(rng, folder, count, vertices):
    """Return a feature that writes a plane as a PDF. The baseline partitions, and plots as many polygons."""
    [graph] = graphs(rng, folder, count, vertices)

    def baseline():
        axes = Figure().subplots()
        for region in plane(graph).regions:
            axes.fill(*np.transpose(region.cells[0]))
        axes.figure.savefig(folder.with_suffix(".pdf"))

    return "mwis", [folder], {"beta": (0, 4), "plot": folder.with_suffix(".pdf")}, baseline


def margins(costs):
    return matching.Margins(costs := matching.as_costs(costs), matching.solve(costs)).matrix()


def line(graph):
    return mwis.partition(graph, alpha=(0, 4))


def plane(graph):
    return mwis.partition(graph, alpha=(0, 4), beta=(0, 4))


def regions(pair):
    return alignment.partition(*pair)


FEATURES = {
    "match": (on_files(days, "match", matching.solve), (1, 8), (1, 700)),
    "month": (on_files(days, "match", matching.solve), (5, 8), (31, 150)),
    "margins": (on_files(days, "match", margins, margins=True), (1, 8), (1, 400)),
    "learn": (on_files(days, "learn", matching.solve), (6, 8), (30, 150)),
    "ogd": (on_files(days, "ogd", matching.solve), (6, 8), (200, 40)),
    "mwis-line": (on_files(graphs, "mwis", line), (1, 15), (1, 3000)),
    "mwis-plane": (on_files(graphs, "mwis", plane, beta=(0, 4)), (1, 15), (1, 150)),
    "align": (on_files(pairs, "align", regions), (1, 30), (1, 700)),
    "tune-line": (on_files(graphs, "mwis", line), (6, 15), (100, 150)),
    "tune-plane": (on_files(graphs, "mwis", plane, beta=(0, 4)), (6, 15), (25, 50)),
    "tune-align": (on_files(pairs, "align", regions), (6, 30), (30, 120)),
    "learning-curve": (on_files(graphs, "mwis", line, figure="learning-curve"), (8, 15), (100, 60)),
    "weights": (on_files(graphs, "mwis", line, figure="exponential-weights"), (8, 15), (100, 60)),
    "explore": (own("knapsack", 1000), (1,), (60,)),
    "overview": (own("courier", 200, trials=200, figure="overview"), (4,), (15,)),
    "bounds": (bounds, (20,), (10**6,)),
    "export": (export, (1, 15), (1, 100)),
}
"""For each name, the function that prepares it, then its small and its large size."""


def words_of(path):
    """Return the words of a file in /proc after any name in brackets, or none if its owner has just ended."""
    with suppress(OSError):
        return Path(path).read_text().rpartition(")")[2].split()
    return []


def processor_seconds(process="self"):
    """Return the time that a process and all its descendants, ended or running, have used."""
    seconds = [int(ticks) / os.sysconf("SC_CLK_TCK") for ticks in words_of(f"/proc/{process}/stat")[11:15]]
    children = [child for path in glob(f"/proc/{process}/task/*/children") for child in words_of(path)]  # noqa: PTH207
    own = time.process_time() if process == "self" else sum(seconds[:2])
    return own + sum(seconds[2:]) + sum(map(processor_seconds, children))


def timed(function, *arguments):
    began = processor_seconds()
    value = function(*arguments)
    return processor_seconds() - began, value


def in_library(command, inputs, options):
    with redirect_stderr(None):
        result = getattr(ddad, command)(*inputs, **options)
    str(result)
    return result._workspace


def in_shell(command, inputs, options):
    flags = [str(word) for name, value in options.items() for word in (f"--{name}", *np.ravel(value))]
    words = [Path(sys.executable).with_name("ddad"), command, *inputs, *(f for f in flags if f != "True")]
    subprocess.run(words, check=True, capture_output=True)


def in_window(window, workspace):
    window.services.session.begin(workspace, None)
    run_until(settled(window))
    window.grab()
    assert not window.services.problems.unexpected, window.services.problems.messages


def measure(window, scratch, name):
    """Print a feature's two rows. A first run on another small input loads what it needs."""
    prepare, small, large = FEATURES[name]
    for seed, size in enumerate([small, small, large]):
        (folder := scratch / f"{name}-{seed}").mkdir()
        command, inputs, options, baseline = prepare(np.random.default_rng(seed), folder, *size)
        job = command, inputs, options | ({"plot": scratch / "figure.png"} if "figure" in options else {})
        base = min(timed(baseline)[0] for _ in range(2)) if baseline else 0
        library, workspace = timed(in_library, *job)
        start_new(window)
        shown = timed(in_window, window, workspace)[0]
        if seed:
            times = library, timed(in_shell, *job)[0], shown
            cells = [
                f"{1000 * each:9,.0f}" + (f"{each / base:8,.1f}x" if base else " " * 9) for each in times
            ]
            print(f"{name:15}{' x '.join(map(str, size)):>10}{1000 * base:10,.1f}", *cells, sep="")


def main(names):
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1)  # Adopt a command's workers, so that they are timed.
    for package in "ddad_gui", "engine":  # An installed package has its bytecode.
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    with TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=home, XDG_DATA_HOME=home, QT_QPA_PLATFORM="offscreen")
        qInstallMessageHandler(lambda *_: None)  # The offscreen platform warns at each resize.
        should_compile(np.inf)  # Otherwise the first rows would be interpreted, and the later ones not.
        window = start([])
        sys.excepthook = sys.__excepthook__
        window.resize(1280, 720)
        window.findChild(Precompiler).deleteLater()  # Its process would be timed too.
        run_until(lambda: True)
        script = timed(subprocess.run, [sys.executable, "-c", SCIPY_SCRIPT])[0]
        print(f"A script that imports SciPy and solves 2 x 3 takes {1000 * script:.0f} ms.")
        print(f"{'ms':25}{'baseline':>10}" + "".join(f"{e:>18}" for e in ("library", "command", "window")))
        for name in names:
            measure(window, Path(home), name)
        window.services.jobs.close(1)


if __name__ == "__main__":
    main(sys.argv[1:] or FEATURES)

"""Reading against the usual library for each format: `python -m tests.bench.formats [DATA_FOLDER]`.

Each file is made here, at two sizes, so that growth shows. The pause is the longest time between two
checks for Cancel. All times are CPU times, and the best of three. With a folder, its files are read too.
"""

import gc
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import scipy.io
import scipy.sparse
from Bio import SeqIO

from engine.formats.load import load
from engine.formats.reading import Reading, Source
from engine.work import Progress, Work

RNG = np.random.default_rng(0)


def edges(count):
    pairs = np.unique(np.sort(RNG.integers(1, count // 5, (count, 2))), axis=0)
    return pairs[pairs[:, 0] < pairs[:, 1]]


def whole_costs(path, count):
    np.savetxt(path, RNG.integers(0, 10**6, (int(count**0.5),) * 2), "%d", ",")


def real_costs(path, count):
    np.savetxt(path, RNG.random((int(count**0.5),) * 2) * 100, "%.4f", ",")


def listed_costs(path, count):
    pairs = edges(count)
    np.savetxt(path, np.column_stack([pairs, pairs.sum(1)]), "%d", ",", header="row,column,cost", comments="")


def named_costs(path, count):
    side = int(count**0.5)
    costs = np.ndenumerate(RNG.random((side, side)) * 100)
    path.write_text("driver,job,cost\n" + "".join(f"van {i},stop {j},{cost:.2f}\n" for (i, j), cost in costs))


def matrix_market(path, count):
    with path.open("wb") as stream:
        scipy.io.mmwrite(stream, scipy.sparse.random_array((count // 10, 1000), density=0.01, rng=0))


def dimacs(path, count):
    pairs = edges(count)
    np.savetxt(path, pairs, "e %d %d", header=f"p edge {count // 5} {len(pairs)}", comments="")


def metis(path, count):
    network = nx.empty_graph(range(1, count // 5))
    network.add_edges_from(edges(count).tolist())
    rows = [[len(network), network.number_of_edges()], *network.adj.values()]
    path.write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))


def edge_list(path, count):
    np.savetxt(path, edges(count), "%d")


def graphml(path, count):
    nx.write_graphml(nx.Graph(edges(count).tolist()), path)


def fasta(path, count):
    path.write_text("".join(f">s{place}\n" + ("ACGT-" * 12 + "\n") * 10 for place in range(count // 600)))


def table_peer(path):
    np.loadtxt(path, delimiter=",", skiprows=1)


def named_peer(path):
    np.loadtxt(path, "U12,U12,f8", delimiter=",", skiprows=1)


def adjacency_peer(path):
    nx.parse_adjlist(filter(None, path.read_text().splitlines()))


CASES = [
    (whole_costs, 4_000_000, "costs", "numpy.loadtxt", table_peer),
    (real_costs, 4_000_000, "costs", "numpy.loadtxt", table_peer),
    (listed_costs, 400_000, "costs", "numpy.loadtxt", table_peer),
    (named_costs, 400_000, "costs", "numpy.loadtxt", named_peer),
    (matrix_market, 1_000_000, "costs", "scipy mmread", scipy.io.mmread),
    (dimacs, 1_000_000, "graph", "networkx adjlist", nx.read_adjlist),
    (metis, 1_000_000, "graph", "networkx adjlist", adjacency_peer),
    (edge_list, 400_000, "graph", "networkx edgelist", nx.read_edgelist),
    (graphml, 40_000, "graph", "networkx graphml", nx.read_graphml),
    (fasta, 20_000_000, "sequences", "Bio.SeqIO", lambda path: list(SeqIO.parse(path, "fasta"))),
]


def timed_load(path, kind=None):
    """The batch, the time that it took, and the longest pause."""
    checks = [time.process_time()]
    work = Work(progress=Progress(cancelled=lambda: bool(checks.append(time.process_time()))))
    batch = load([Source(str(path))], Reading(kind), work)
    checks.append(time.process_time())
    return batch, checks[-1] - checks[0], np.diff(checks).max()


def best_load(path, kind):
    """The least time and the least pause. As in the window, garbage is collected between runs only."""
    runs = []
    for _ in range(3):
        gc.collect()
        batch, seconds, pause = timed_load(path, kind)
        assert not batch.failures, batch.failures
        runs.append((seconds, pause))
    return np.min(runs, axis=0)


def main():
    gc.disable()
    print(f"{'file':14} {'MB':>6} {'seconds':>8} {'4× larger':>10} {'pause, ms':>10}  against")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "instance"
        for write, count, kind, peer_name, peer in CASES:
            write(path, count // 4)
            smaller, _ = best_load(path, kind)
            write(path, count)
            seconds, pause = best_load(path, kind)
            ratio = seconds / min(
                timeit.repeat(partial(peer, path), timer=time.process_time, repeat=3, number=1)
            )
            print(
                f"{write.__name__:14} {path.stat().st_size / 1e6:6.1f} {seconds:8.2f}"
                f" {seconds / smaller:9.1f}× {pause * 1000:10.0f}  {ratio:.2f}× {peer_name}"
            )
    for folder in sys.argv[1:]:
        batch, seconds, _ = timed_load(folder)
        print(
            f"{folder}: {len(batch.parsed)} instances and {len(batch.failures)} refusals in {seconds:.2f} s"
        )


if __name__ == "__main__":
    main()

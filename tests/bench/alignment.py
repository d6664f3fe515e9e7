"""The exact regions against a grid of parasail runs, tuning against its partitions, and a long pair.

python -m tests.bench.alignment DATA_FOLDER, which holds alignments/balifam and alignments/mitochondria.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import cache
from itertools import pairwise, product
from multiprocessing import get_context
from pathlib import Path

import parasail

from engine.alignment import AlignmentFamily, Pair, Scoring, draw_pairs
from engine.formats.load import load
from engine.formats.reading import Source
from engine.partition.dataset import Dataset
from engine.partition.tuning import tune
from engine.work import THREADS, Progress, Work

SIDE = 32
FAMILY = AlignmentFamily(Scoring.affine())


def families(folder):
    return [parsed.data for parsed in load([Source(str(folder))]).parsed]


def timed(function, *arguments):
    """The least processor time of three calls, which leaves compiling out, and the answer."""
    times = []
    for _ in range(3):
        start = time.process_time()
        answer = function(*arguments)
        times.append(time.process_time() - start)
    return min(times), answer


def grid(pair):
    """The peer."""
    for across, up in product(range(SIDE), repeat=2):
        costs = 30 * across + 5 * up, 5 * up
        assert parasail.nw_trace_scan_32(pair.first, pair.second, *costs, whole_matrix()).traceback


@cache
def whole_matrix():
    """Scores are multiplied by 31, which makes every penalty on the grid whole."""
    matrix = parasail.blosum62.copy()
    for cell in product(range(matrix.size), repeat=2):
        matrix[cell] = (SIDE - 1) * int(matrix.matrix[cell])
    return matrix


def spelt_out(pair):
    return [region.outcome.rows for region in FAMILY.partition(pair, FAMILY.slice).regions]


def against_the_grid(proteins):
    pairs = [Pair.of(family, 0, len(family.rows) - 1) for family in proteins]
    peer = ours = regions = 0
    for pair in pairs:  # in turns, so that a busy spell slows both alike
        peer += timed(grid, pair)[0]
        seconds, alignments = timed(spelt_out, pair)
        ours, regions = ours + seconds, regions + len(alignments)
    print(
        f"{len(pairs)} pairs, {regions:,} regions with their alignments as text: {ours:.2f} s, "
        f"{ours / peer:.2f} of a {SIDE} × {SIDE} parasail grid's {peer:.2f} s (at most 1; the aim is 0.33)"
    )


def tuning(proteins, count):
    files = [draw_pairs(family, count) for family in proteins]
    partitions, _ = timed(lambda: [FAMILY.partition(pair, FAMILY.slice) for pairs in files for pair in pairs])
    whole, _ = timed(lambda: tune(Dataset.of(FAMILY, files), FAMILY.slice))
    print(
        f"Tuning on {len(files)} families, {sum(map(len, files))} pairs: {whole:.2f} s in all, "
        f"{whole / partitions:.2f} times their partitions' {partitions:.2f} s (at most 2)"
    )


def long_pair(folder):
    pair, family = Pair.of(families(folder)[0]), AlignmentFamily(Scoring.edit(nucleotide=True))
    family.partition(Pair("AC", "CA"), family.slice)
    checks = []
    with ThreadPoolExecutor(THREADS) as executor:
        work = Work(executor, Progress(cancelled=lambda: checks.append(time.perf_counter())))
        regions = family.partition(pair, family.slice, work).regions
    pause = max(later - earlier for earlier, later in pairwise(checks))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
    return (
        f"{len(pair.first):,} × {len(pair.second):,} in the edit model: {len(regions)} regions in "
        f"{checks[-1] - checks[0]:.1f} s, {peak} MB at most (under 1,000), "
        f"Cancel seen within {1000 * pause:.0f} ms"
    )


def main(folder):
    # First, and in a process of its own, so that its peak memory is its own.
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        print(process.submit(long_pair, folder / "mitochondria").result())
    proteins = families(folder / "balifam")
    against_the_grid(proteins)
    for count in (1, 10):
        tuning(proteins, count)


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "alignments")

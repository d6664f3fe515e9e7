"""Tuning against the partitions that it rests on: python -m tests.bench.tuning DATA_FOLDER

Times are CPU seconds on one thread. Each ratio is (partitions + tuning) / partitions, and must be at most 2.
"""

import sys
import time
from pathlib import Path

from engine.alignment.family import AlignmentFamily
from engine.alignment.pairs import draw_pairs, looks_nucleotide
from engine.alignment.scoring import Scoring
from engine.formats.load import load
from engine.formats.reading import Source
from engine.mwis import GreedyFamily
from engine.partition.sampling import partition_or_sample
from engine.partition.survey import survey
from engine.partition.tuning import repeated_splits, tune

REPEATS = 20
PIXELS = 640


def timed(function, *arguments, **options):
    start = time.process_time()
    return function(*arguments, **options), time.process_time() - start


def measure(family, files):
    kept = {}

    def cache(key, compute):
        return kept[key] if key in kept else kept.setdefault(key, compute())

    def draw():
        for part in train, test:
            found.curve(part) if len(family.axes) == 1 else found.image(part, (PIXELS, PIXELS))

    test = [file for file in range(len(files)) if file % 10 in (2, 5, 8)]
    train = [file for file in range(len(files)) if file not in test]
    seconds = {}
    _, seconds["partitions"] = timed(
        lambda: [partition_or_sample(family, each, cache=cache) for file in files for each in file]
    )
    found, seconds["utilities"] = timed(survey, family, files, cache=cache)
    _, seconds["search and check"] = timed(tune, found, train, test)
    _, seconds["pictures"] = timed(draw)
    _, seconds[f"{REPEATS} more splits"] = timed(repeated_splits, found, len(test), REPEATS)
    return seconds


def cases(data):
    def read(folder):
        return [each.data for each in load([Source(str(data / folder))]).parsed]

    for name, pairs in ("balifam", 1), ("balifam", 10), ("rfam", 10):
        families = read(f"alignments/{name}")
        scoring = Scoring.affine(nucleotide=looks_nucleotide(families[0].rows))
        yield (
            f"{name}, {pairs} a family",
            AlignmentFamily(scoring),
            [draw_pairs(each, pairs) for each in families],
        )
    meshes = [[graph] for graph in read("graphs/mesh_ecat")]
    yield "mesh_ecat, (α, β)", GreedyFamily(beta=(0, 4)), meshes
    yield "amazon, α", GreedyFamily(), [[graph] for graph in read("graphs/amazon")]


def main(data):
    for name, family, files in cases(data):
        measure(family, [file[:1] for file in files[:4]])  # Compiles.
        seconds = measure(family, files)
        whole = sum(seconds.values())
        once = whole - seconds[f"{REPEATS} more splits"]
        print(f"{name}: " + ", ".join(f"{stage} {value:.3f}" for stage, value in seconds.items()))
        print(
            f"  ratio {once / seconds['partitions']:.2f}; with the splits {whole / seconds['partitions']:.2f}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))

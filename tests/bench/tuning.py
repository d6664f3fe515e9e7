"""Tuning against the partitions that it rests on, and against Optuna: python -m tests.bench.tuning DATA

Times are CPU seconds on one thread. The ratio is (partitions + tuning) / partitions, and must be at most 3.
"""

import sys
import time
from pathlib import Path

import numpy as np
import optuna
from engine.partition.progressive import progress

from engine.alignment.family import AlignmentFamily
from engine.alignment.pairs import draw_pairs, looks_nucleotide
from engine.alignment.scoring import Scoring
from engine.formats.load import load
from engine.formats.reading import Source
from engine.mwis import GreedyFamily
from engine.mwis.generators import random_graph
from engine.partition.sampling import partition_or_sample
from engine.partition.survey import survey
from engine.partition.tuning import tune
from engine.work import INLINE

TRIALS, SEEDS, MOST_FOR_OPTUNA = 200, 5, 200
PIXELS = 640


def timed(function, *arguments, **options):
    start = time.process_time()
    return function(*arguments, **options), time.process_time() - start


def measure(family, files):
    kept = {}

    def cache(key, compute):
        return kept[key] if key in kept else kept.setdefault(key, compute())

    def draw():
        found.curve(train) if len(family.axes) == 1 else found.image(train, (PIXELS, PIXELS))

    train, seconds = list(range(len(files))), {}
    _, seconds["partitions"] = timed(
        lambda: [partition_or_sample(family, each, cache=cache) for file in files for each in file]
    )
    found, seconds["utilities"] = timed(survey, family, files, cache=cache)
    tuning, seconds["search and check"] = timed(tune, found, train)
    _, seconds["verdict"] = timed(progress, found)
    _, seconds["picture"] = timed(draw)
    return tuning, seconds


def with_optuna(family, files, seed):
    """Its default sampler, on the same compiled algorithm."""

    def mean(trial):
        point = [trial.suggest_float(axis.name, axis.low, axis.high) for axis in family.axes]
        return np.mean(
            [
                np.mean([family.utility(each, family.run(each, point, INLINE)) for each in file])
                for file in files
            ]
        )

    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(mean, TRIALS)
    return study.best_value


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
    rng = np.random.default_rng(0)
    many = [[random_graph("geometric", 100, 5, "uniform", rng)] for _ in range(1000)]
    yield "1,000 random graphs, (α, β)", GreedyFamily(beta=(0, 4)), many


def main(data):
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    for name, family, files in cases(data):
        measure(family, [file[:1] for file in files[:4]])  # Compiles.
        tuning, seconds = measure(family, files)
        whole, usual = sum(seconds.values()), next(iter(tuning.defaults.values())).train
        print(f"{name}: " + ", ".join(f"{stage} {value:.3f}" for stage, value in seconds.items()))
        print(f"  ratio {whole / seconds['partitions']:.2f}")
        print(f"  from {usual:.5f} to {tuning.optimum.value:.5f} in {whole:.2f} s")
        if sum(map(len, files)) > MOST_FOR_OPTUNA:
            continue
        value, taken = np.median([timed(with_optuna, family, files, seed) for seed in range(SEEDS)], axis=0)
        print(f"  Optuna {value:.5f} in {taken:.2f} s", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Tuning against the partitions that it rests on, and against Optuna: python -m tests.bench.tuning DATA

Times are CPU seconds on one thread. The ratio is (partitions + tuning) / partitions, and must be at most 3.
"""

import sys
import time
from pathlib import Path

import numpy as np
import optuna

from engine.alignment.family import AlignmentFamily
from engine.alignment.pairs import draw_pairs, looks_nucleotide
from engine.alignment.scoring import Scoring
from engine.formats.load import load
from engine.formats.reading import Source
from engine.mwis import GreedyFamily
from engine.mwis.generators import random_graph
from engine.partition.advice import Advice
from engine.partition.dataset import Dataset
from engine.partition.slicing import partition_slice
from engine.partition.tuning import tune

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
        tuning.survey.mean(tuning.train).rasterise((PIXELS,) * len(family.slice.axes))

    data, seconds = Dataset.of(family, files), {}
    _, seconds["partitions"] = timed(
        lambda: [partition_slice(family, each, family.slice, cache=cache) for each in data.instances]
    )
    tuning, seconds["table and best piece"] = timed(tune, data, family.slice, cache=cache)
    _, seconds["verdict"] = timed(lambda: Advice.of(tuning).tuned)
    _, seconds["picture"] = timed(draw)
    return tuning, seconds


def with_optuna(family, files, seed):
    """Its default sampler, on the same compiled algorithm."""

    data = Dataset.as_given(family, files)

    def mean(trial):
        point = [trial.suggest_float(axis.name, axis.low, axis.high) for axis in family.slice.axes]
        return data.weights(data.scored) @ data.run(family.slice.points_at([point]))[:, 0]

    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(mean, TRIALS)
    return study.best_value


def real_sets(data, pairs=10):
    def read(folder):
        return [each.data for each in load([Source(str(data / folder))]).parsed]

    for name in "balifam", "rfam":
        families = read(f"alignments/{name}")
        scoring = Scoring.affine(nucleotide=looks_nucleotide(families[0].rows))
        yield (
            f"{name}, {pairs} a family",
            AlignmentFamily(scoring),
            [draw_pairs(each, pairs) for each in families],
        )
    yield "mesh_ecat, (α, β)", GreedyFamily(beta=(0, 4)), [[graph] for graph in read("graphs/mesh_ecat")]
    yield "amazon, α", GreedyFamily(), [[graph] for graph in read("graphs/amazon")]


def cases(data):
    yield next(real_sets(data, pairs=1))
    yield from real_sets(data)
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
        print(f"  from {usual:.5f} to {tuning.best.train:.5f} in {whole:.2f} s")
        if sum(map(len, files)) > MOST_FOR_OPTUNA:
            continue
        value, taken = np.median([timed(with_optuna, family, files, seed) for seed in range(SEEDS)], axis=0)
        print(f"  Optuna {value:.5f} in {taken:.2f} s", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

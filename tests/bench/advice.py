"""How often the advice claims a gain, with and without one: python -m tests.bench.advice DATA

Each trial draws 20 files with replacement from a real set's table of candidates, or from noise. A set's gains
are removed by shifting every candidate's mean to the default's. The peer is one order's t interval.
"""

import sys
from pathlib import Path

import numpy as np
from scipy import stats

from engine.partition.candidates import CandidateTable, score_candidates
from engine.partition.dataset import Dataset
from engine.partition.validation import median_order, progressive_validation
from tests.bench.tuning import real_sets

FILES, TRIALS = 20, 400


def against_zero(gains):
    return np.column_stack([np.zeros(FILES), gains])


NOISE = {
    "normal, 10 candidates": lambda rng: rng.normal(size=(FILES, 10)),
    "skewed: log-normal losses": lambda rng: against_zero(np.exp(0.5) - rng.lognormal(size=FILES)),
    "sparse: 9 files in 10 are equal": lambda rng: against_zero(
        rng.normal(size=FILES) * (rng.random(FILES) < 0.1)
    ),
    "heavy tails: Student's t, 2 degrees": lambda rng: against_zero(rng.standard_t(2, size=FILES)),
    "a loss of 19 on 1 file in 20, else a gain of 1": lambda rng: against_zero(
        1 - 20 * (rng.random(FILES) < 0.05)
    ),
}


def claims(values):
    """Return whether one order with Student's interval claims a gain, and whether the advice does."""
    played = progressive_validation(CandidateTable(np.empty(0), values, 1), range(len(values)))
    gains = played[0].utilities - values[played[0].files, 0]
    margin = stats.t.ppf(0.975, len(gains) - 1) * gains.std(ddof=1) / len(gains) ** 0.5
    return gains.mean() > margin, median_order(played, values[:, 0], 1)[1].verdict == "gain"


def rates(draw):
    rng = np.random.default_rng(0)
    return "{:.1%} and {:.1%}".format(*np.mean([claims(draw(rng)) for _ in range(TRIALS)], axis=0))


def main(data):
    print("gains claimed by one order with Student's interval, and by the advice")
    for name, family, files in real_sets(data):
        dataset = Dataset.of(family, files)
        values = score_candidates(dataset, family.slice)[0].values[list(dataset.scored)]
        level = values - values.mean(axis=0)
        false, true = (
            rates(lambda rng, own=own: own[rng.integers(len(own), size=FILES)]) for own in (level, values)
        )
        print(f"{name}: gains removed {false}; as it is {true}", flush=True)
    for name, draw in NOISE.items():
        print(f"{name}: {rates(draw)}", flush=True)
    gain = 1.2 * (np.arange(10) > 6)
    print(
        f"normal, 3 of 10 candidates better by 1.2: {rates(lambda rng: rng.normal(size=(FILES, 10)) + gain)}"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""Upper confidence bounds on a fixed table of rewards."""

import numpy as np

PARAMETERS = {"exploration": (0, 2)}


def run(rewards, exploration):
    counts, sums, pulls = np.ones(3, int), rewards[0].copy(), []
    for round_, reward in enumerate(rewards[1:], 3):
        pulls.append(arm := int(np.argmax(sums / counts + np.sqrt(exploration * np.log(round_) / counts))))
        counts[arm] += 1
        sums[arm] += reward[arm]
    return pulls


def utility(rewards, pulls):
    return rewards[np.arange(1, len(rewards)), pulls].sum()


def generate(rng):
    return rng.random((15, 3)) * (0.6, 0.8, 1)

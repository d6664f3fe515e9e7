from functools import partial
from itertools import islice

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from engine.errors import InputError
from engine.matching import generators

POINTS = np.random.default_rng(0).normal(0, 100, (300, 3))


@pytest.mark.parametrize(
    "generator",
    [
        partial(generators.uniform, 9, 9),
        partial(generators.type_model, 9, 9),
        partial(generators.drifting_points, 9, 9),
        partial(generators.clustered_points, POINTS, 9),
    ],
)
def test_the_seed_fixes_the_instances(generator):
    first, again, other = ([costs.digest for costs in islice(generator(seed=seed), 3)] for seed in (1, 1, 2))
    assert first == again
    assert len({*first, *other}) == 6
    values = next(generator()).values
    assert values.shape == (9, 9)
    assert (values == np.floor(np.abs(values))).all()


def test_the_type_model_has_its_mean_and_variance():
    first, second = (costs.values for costs in islice(generators.type_model(200, 200, variance=9), 2))
    assert first.mean() == pytest.approx(250, rel=0.06)
    assert (first - second).var() == pytest.approx(18, rel=0.06)
    assert len(np.unique(next(generators.type_model(20, 20, groups=2, variance=0)).values)) == 4


def test_clustered_costs_are_distances_between_the_points():
    costs = next(generators.clustered_points(POINTS[:8], 4))
    assert np.isin(costs.values, np.floor(cdist(POINTS[:8], POINTS[:8]))).all()
    assert costs.values.min() > 0
    with pytest.raises(InputError, match="needs 10 distinct points"):
        next(generators.clustered_points(np.tile(POINTS[:8], (3, 1)), 5))

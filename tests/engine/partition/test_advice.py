"""Progressive validation and the advice, against brute force and in simulation."""

import numpy as np
import pytest
from engine.partition.blind import search_blindly
from engine.partition.progressive import progress
from scipy import stats

from engine.partition.advice import Advice
from engine.partition.comparison import compare
from engine.partition.survey import survey
from engine.partition.tuning import tune
from tests.engine.partition.helpers import LINE, PLANE, Signs, Table, by_file, tables

CUTS = tuple((2, 0, cut) for cut in range(1, 8))


def advised(values, seed=0):
    """Each row of `values` is a file's utility on eight pieces."""
    files = [[Table(CUTS, lambda signs, row=row: row[signs.count(1)])] for row in values]
    found = survey(Signs(LINE, {"usual": (0.25,)}), files)
    return Advice(tune(found, found.scored), progress(found, seed))


@pytest.mark.parametrize("axes", [LINE, PLANE], ids=["line", "plane"])
@pytest.mark.parametrize("seed", range(4))
def test_each_file_is_scored_at_the_best_point_of_those_before_it(axes, seed):
    family, files = Signs(axes), [[each] for each in tables(seed, 9, axes)]
    rounds = progress(survey(family, files), seed)
    points = np.random.default_rng(0).uniform(0, [axis.high for axis in axes], (300, len(axes)))
    others = np.array([by_file(family, files, point) for point in points])
    assert (sorted(rounds.order), rounds.warm_up) == (list(range(9)), 2)
    for seen, (file, point, utility) in enumerate(
        zip(rounds.files, rounds.points, rounds.utilities, strict=True), 2
    ):
        here, before = np.array(by_file(family, files, point)), list(rounds.order[:seen])
        assert utility == here[file]
        assert here[before].sum() >= others[:, before].sum(axis=1).max() - 1e-12
    assert rounds.regret[-1] >= others[:, rounds.files].sum(axis=1).max() - rounds.utilities.sum() - 1e-12


def test_noise_is_seldom_called_a_gain():
    """The interval's lower end should pass 0 in one case of 40. Over 19 in 400 would be a 3-sigma excess."""
    sets = np.random.default_rng(0).normal(size=(400, 15, 8))
    assert sum(advised(values, seed).tuned for seed, values in enumerate(sets)) <= 19


def test_a_real_gain_is_mostly_found():
    sets = np.random.default_rng(1).normal(size=(60, 20, 8)) + 1.3 * (np.arange(8) > 4)
    assert sum(advised(values).tuned for values in sets) >= 42


def test_past_fifty_files_it_tunes_in_growing_batches_and_never_looks_ahead():
    rounds = advised(np.random.default_rng(2).normal(size=(400, 8))).progression
    assert len(rounds.files) == 320
    assert len(set(rounds.learned_from)) < 20
    assert all(0.9 * place <= seen <= place for place, seen in enumerate(rounds.learned_from, 80))


def test_so_many_files_would_settle_an_open_case():
    gains = np.array([0.9, -0.5, 0.4, 0.1, -0.2, 0.6])
    needed = compare(gains + 1, np.ones(6)).files_to_settle
    lows = [
        stats.t.interval(0.95, n - 1, gains.mean(), gains.std(ddof=1) / n**0.5)[0]
        for n in (needed - 1, needed)
    ]
    assert lows[0] <= 0 < lows[1]
    assert compare(1 - gains, np.ones(6)).files_to_settle is None


@pytest.mark.parametrize("axes", [LINE, PLANE], ids=["line", "plane"])
def test_blind_searches_are_as_real_ones_would_go(axes):
    family, files, rng = Signs(axes), [[each] for each in tables(3, 5, axes)], np.random.default_rng(0)
    found, highs = survey(family, files), np.array([axis.high for axis in axes])
    blind = search_blindly(found, range(5), found.best(range(5)))

    def best(points):
        return max(np.mean(by_file(family, files, point)) for point in points)

    side = 9 if len(axes) == 1 else 3
    centres = np.stack(np.meshgrid(*[(np.arange(side) + 0.5) / side] * len(axes)), -1).reshape(9, -1)
    # A hair off the centres, which may lie on boundaries.
    assert blind.grid[2] == pytest.approx(
        best((centres + np.array([2**0.5, np.e])[: len(axes)] * 1e-7) * highs)
    )
    draws = [best(rng.uniform(0, highs, (9, len(axes)))) for _ in range(150)]
    assert np.quantile(draws, 0.35) - 1e-9 <= blind.random[1, 2] <= np.quantile(draws, 0.65) + 1e-9

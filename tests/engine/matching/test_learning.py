from itertools import islice

import numpy as np
import pytest

from engine import matching
from engine.errors import InputError
from engine.instances import Costs
from engine.matching import Duals, evaluation, generators


def scans(costs, start=None):
    return matching.solve(costs, start, hungarian=True).scans


def solved(costs):
    return evaluation.SolvedInstance(costs, matching.solve(costs))


@pytest.mark.parametrize("whole", [True, False])
def test_the_prediction_is_the_median_and_is_rounded_on_whole_costs(whole):
    past = np.random.default_rng(0).integers(0, 100, (4, 7, 7)) + (0 if whole else 0.25)
    median = np.median([matching.solve(costs).vector for costs in past], axis=0)
    assert matching.learn(past).vector.tolist() == (np.rint(median) if whole else median).tolist()


def test_each_label_takes_the_median_of_the_instances_that_have_it():
    past = list(islice(generators.with_absences(generators.uniform(6, 20), 0.2), 7))
    learned, solutions = matching.learn(past), [matching.solve(costs) for costs in past]
    assert len({costs.shape for costs in past}) > 1
    for label, dual in zip(learned.row_labels, learned.row_duals, strict=True):
        seen = [
            each.row_duals[each.row_labels.index(label)] for each in solutions if label in each.row_labels
        ]
        assert dual == np.rint(np.median(seen))


def test_a_set_of_wide_and_tall_instances_is_centred_before_the_medians():
    *past, today = islice(
        generators.with_absences(generators.drifting_points(200, 200, seed=4), 0.02, seed=4), 21
    )
    series = matching.DualSeries.of([matching.solve(costs) for costs in past])
    uncentred = series.layout.with_vector(series.medians())
    assert scans(today, matching.learn(past)) < 0.6 * scans(today, uncentred)


def test_recurring_rows_help_although_every_column_is_new():
    days = [
        Costs.dense(costs.values, tuple(map(str, range(80))), tuple(f"{day}.{job}" for job in range(80)))
        for day, costs in enumerate(islice(generators.drifting_points(80, 80), 8))
    ]
    learned = matching.learn(days[:-1])
    assert learned.on(days[-1]).known == 80
    assert scans(days[-1], learned) < 0.6 * scans(days[-1])


def test_an_unseen_label_gets_what_its_tightest_edge_allows():
    costs = Costs.dense([[5, 9], [7, 4]], ("a", "b"), ("x", "new"))
    prediction = Duals(np.array([1.0, 3]), np.array([2.0]), ("b", "a"), ("x",))
    assert evaluation.completed(prediction, costs).vector.tolist() == [3, 1, 2, 3]


@pytest.mark.parametrize(
    ("past", "cause"),
    [
        ([], "no feasible instance"),
        ([np.eye(2), np.eye(3)], "from 2 to 3 rows"),
        ([Costs.dense(np.eye(2), ("a", "a")), Costs.dense(np.eye(2), ("a", "b"))], "occurs twice"),
    ],
)
def test_what_cannot_be_lined_up_is_refused(past, cause):
    with pytest.raises(InputError, match=cause):
        matching.learn(past)


def test_an_infeasible_instance_is_skipped_with_a_warning():
    with pytest.warns(UserWarning, match="Skipped instance 1"):
        learned = matching.learn([[[4, 7]], [[np.inf, np.inf]]])
    assert learned.vector.tolist() == [4, 0, 0]


def test_noise_adds_error_and_work():
    *past, today = islice(generators.drifting_points(80, 80), 8)
    learned = matching.learn(past)
    errors, scans = evaluation.scans_with_noise(solved(today), learned, seed=0).T
    assert errors[0] == np.abs(learned.vector - matching.solve(today).vector).sum()
    assert errors[-1] > 10 * errors[0]
    assert scans[0] == matching.solve(today, learned, hungarian=True).scans < scans[-1]

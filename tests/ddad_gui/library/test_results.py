"""The attributes of results, against independent answers, and their independence of the caller."""

import copy
import math

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import linear_sum_assignment

from ddad_gui.library import ddad
from engine.instances import Costs

DAYS = np.random.default_rng(0).uniform(0, 9, (6, 5, 5))


def first_job(jobs, x, y=0):
    return min(jobs, key=lambda job: job[0] + x * job[1] + y * job[2])


def length(jobs, job):
    return job[0] / len(jobs)


def jobs(seed):
    return np.random.default_rng(seed).uniform(1, 9, (4, 3)).tolist()


def test_a_match_carries_its_certificate():
    found, costs = ddad.match(DAYS[0], margins=True), DAYS[0]
    assert found.pairs.T.tolist() == np.array(linear_sum_assignment(costs)).tolist()
    assert found.cost == pytest.approx(found.row_duals.sum() + found.column_duals.sum())
    assert (costs - found.row_duals[:, None] - found.column_duals).min() > -1e-12
    without = np.where(costs == costs[tuple(found.pairs[0])], np.inf, costs)
    assert found.margins[tuple(found.pairs[0])] == pytest.approx(ddad.match(without).cost - found.cost)


@pytest.mark.parametrize(
    "start",
    [
        lambda: ddad.match(DAYS[0]),
        lambda: ddad.learn(DAYS),
        lambda: ddad.ogd(DAYS),
        lambda: (np.ones(5), [0, 1, 2, 3, 4]),
        lambda: (None, np.zeros(5)),
    ],
)
def test_results_and_arrays_start_a_match(start):
    found = ddad.match(DAYS[1], start=start())
    assert found.cost == pytest.approx(DAYS[1][linear_sum_assignment(DAYS[1])].sum())
    assert found.to_dict()["warm_scans"] is not None


def test_a_month_is_solved_day_by_day():
    days = DAYS.copy()
    days[2, :2, 1:] = np.inf
    month = ddad.match(days, forbid=[(0, 0)])
    days[:, 0, 0] = np.inf
    assert [each.cost is None for each in month.instances] == [day == 2 for day in range(6)]
    for day in 0, 5:
        assert month.instances[day].pairs[:, 1].tolist() == linear_sum_assignment(days[day])[1].tolist()
    assert (month._repr_png_(), hasattr(month, "cost")) == (None, False)
    assert [0, 0] in ddad.match(DAYS[0], force={0: 0}).pairs.tolist()


def test_pieces_and_regions_agree_with_plain_runs():
    ranges = {"x": (0, 3), "y": (0, 3)}
    line = ddad.partition(first_job, jobs(2), ranges, length, fix={"y": 1})
    assert (line.exact, line.axes) == (True, ["x"])
    for piece in line.pieces:
        assert piece.outcome == first_job(jobs(2), (piece.low + piece.high) / 2, 1)
    plane = ddad.partition(first_job, jobs(2), ranges, length)
    assert len(plane.regions) > 1
    for region in plane.regions:
        assert region.utility == length(jobs(2), first_job(jobs(2), *region.polygons[0].mean(axis=0)))
    with pytest.raises(AttributeError, match="regions"):
        _ = plane.pieces


def test_the_best_params_give_the_best_value():
    train, test = [jobs(seed) for seed in range(6)], [jobs(9)]
    tuned = ddad.tune(first_job, iter(train), {"x": (0, 3), "y": (0, 3)}, length, fix={"y": 1}, test=test)

    def mean(instances, **params):
        return np.mean([length(each, first_job(each, **params)) for each in instances])

    assert (tuned.exact, tuned.best_params["y"], list(tuned.advised_params)) == (True, 1, ["x", "y"])
    assert tuned.best_value == pytest.approx(mean(train, **tuned.best_params))
    assert tuned.test_value == pytest.approx(mean(test, **tuned.best_params))
    assert all(tuned.best_value >= mean(train, x=x, y=1) - 1e-12 for x in np.linspace(0.01, 3, 50))


def test_a_test_object_among_the_instances_is_not_trained_on():
    instances, days = [jobs(seed) for seed in range(5)], list(DAYS)
    tuned = ddad.tune(first_job, instances, {"x": (0, 3)}, length, test=instances[3:])
    assert [each["test"] for each in tuned.to_dict()["files"]] == [False] * 3 + [True] * 2
    assert len(ddad.learn(days, test=days[0]).to_dict()["train"]) == 5


def test_a_tuning_feeds_a_run():
    graphs = [nx.gnp_random_graph(9, 0.3, seed) for seed in range(3)]
    tuned = ddad.mwis(graphs, utility="weight")
    assert tuned.best_value == pytest.approx(
        np.mean([ddad.mwis(g, at=tuned.best_params).weight for g in graphs])
    )
    assert ddad.mwis(graphs[0], alpha=(0, math.inf)).pieces[-1].high == math.inf
    assert sum(len(each.polygons) for each in ddad.mwis(graphs[0], beta=(0, 1)).regions)
    families = [["HEAGAWGHEE", "-P-AW-HEAE"], ["MKVLAWDE", "MKVL-WDE"]]
    at = ddad.align(families).best_params
    assert ddad.align("MKVLAWDE", "MKVLWDE", at=at).alignment == ("MKVLAWDE", "MKVL-WDE")


def test_the_regions_of_an_alignment_tile_the_box():
    def area(corners):
        pairs = zip(corners, corners[1:] + corners[:1], strict=True)
        return abs(sum(x0 * y1 - x1 * y0 for (x0, y0), (x1, y1) in pairs)) / 2

    regions = ddad.align("HEAGAWGHEE", "PAWHEAE", box=(0, 10, 0, 3)).regions
    assert sum(area(each.polygon) for each in regions) == 30


def scramble(value):
    """Change every number in a nest of containers, in place."""
    if isinstance(value, np.ndarray):
        value[...] = value[::-1] + 7
    elif isinstance(value, Costs) or sparse.issparse(value):
        scramble(value.values if isinstance(value, Costs) else value.data)
    elif isinstance(value, nx.Graph):
        value.clear_edges()
    elif isinstance(value, list | dict):
        for member in value.values() if isinstance(value, dict) else value:
            scramble(member)
        value.clear()


@pytest.mark.parametrize(
    ("given", "call"),
    [
        (DAYS[0], ddad.match),
        (DAYS[0].tolist(), ddad.match),
        (Costs.dense(DAYS[0]), ddad.match),
        (DAYS, ddad.match),
        (sparse.csr_array(DAYS[0]), ddad.match),
        ([DAYS[0, 0], DAYS[0, 1]], lambda start: ddad.match(DAYS[1], start=start)),
        ([DAYS[0, :, :2], DAYS[1, :, :2]], lambda places: ddad.match(places[0], to=places[1])),
        (DAYS, ddad.ogd),
        (nx.path_graph(5), ddad.mwis),
        (jobs(2), lambda each: ddad.partition(first_job, each, {"x": (0, 3)}, length)),
        ([jobs(1), jobs(2)], lambda each: ddad.tune(first_job, each, {"x": (0, 3)}, length)),
    ],
)
def test_a_result_shares_nothing_with_its_caller(given, call):
    def contents(result):
        return repr([result.to_dict(), str(result), result.table(), *map(result.table, result.figures[:1])])

    expected = contents(call(copy.deepcopy(given)))
    result = call(given := copy.deepcopy(given))
    scramble(given)
    for name in dir(result):
        scramble(None if name.startswith("_") else getattr(result, name, None))
    scramble(result.to_dict())
    assert contents(result) == expected

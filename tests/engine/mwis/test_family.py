import time
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings

from engine import mwis
from engine.errors import InputError
from engine.mwis.generators import decoys, random_graph
from engine.mwis.rule import alpha_line
from engine.partition.slices import Slice
from engine.work import Cancelled, Progress, Work
from tests.engine.mwis.helpers import SINGLE_POINT, star, tied_graph, tied_graphs


def heaviest_set(graph):
    clashes = {*map(tuple, graph.edges.tolist())}
    sets = (
        each
        for size in range(graph.vertex_count + 1)
        for each in combinations(range(graph.vertex_count), size)
    )
    return max(graph.weights[list(each)].sum() for each in sets if clashes.isdisjoint(combinations(each, 2)))


@pytest.mark.parametrize("small", [0, 24], ids=["by HiGHS", "by branching"])
def test_optima_are_those_of_brute_force_and_feed_the_ratio(monkeypatch, small):
    monkeypatch.setattr("engine.mwis.optimum.SMALL", small)
    laws = [range(1, 50), (1e-12, 3e-12, 4e-12), (1e20, np.pi * 1e20), (0,), (1,)]
    graphs = [tied_graph(seed, 10, weights=law) for seed, law in enumerate(laws)] + [SINGLE_POINT]
    found = mwis.optima(graphs)
    assert all(each.proven for each in found)
    assert [each.bound for each in found] == pytest.approx(list(map(heaviest_set, graphs)), rel=1e-12, abs=0)
    family = mwis.GreedyFamily(measure="optimum", optima={SINGLE_POINT.digest: found[-1]})
    assert family.utility(SINGLE_POINT, mwis.greedy(SINGLE_POINT, 0.9)) == 6 / 7


def test_out_of_time_the_optimum_is_unproven_but_bounded():
    graph = tied_graph(0, 200, 30)
    [optimum] = mwis.optima([graph], seconds=0.01)
    assert not optimum.proven
    assert mwis.greedy(graph).weight <= optimum.bound <= graph.weights.sum()


def test_cancel_ends_the_solver():
    """Without Cancel this would run into the test's time limit."""
    deadline = time.monotonic() + 0.05
    with pytest.raises(Cancelled):
        mwis.optima(
            [tied_graph(0, 400, 40)],
            1000,
            Work(progress=Progress(cancelled=lambda: time.monotonic() > deadline)),
        )


def test_utilities():
    chosen = mwis.greedy(SINGLE_POINT)
    assert mwis.GreedyFamily().utility(SINGLE_POINT, chosen) == 7 / 13
    assert mwis.GreedyFamily(measure="weight").utility(SINGLE_POINT, chosen) == 7
    assert not mwis.GreedyFamily().has_utility(star(0, [0]))


@settings(max_examples=12)
@given(tied_graphs(7))
def test_the_boundary_bits_fix_the_set(graph):
    rng = np.random.default_rng(0)
    family = mwis.GreedyFamily(beta=(0, 4))
    slices = [Slice.through(family.space, (0.5, 1), names) for names in ("α", "β", "αβ", "βα")]
    for slice in alpha_line(), family.slice.line((0, 2), (2, 0)), *slices:
        lines, sets = family.boundaries(graph, slice), {}
        if lines is None:
            continue
        assert len(lines) <= family.boundary_count([graph], slice)
        points = rng.uniform(0, 2, (40, len(slice.axes))).tolist()
        if slice == alpha_line():
            points += [[each.low] for each in family.partition(graph, slice).pieces]
        for point in points:
            bits = tuple(lines[:, : len(point)] @ point >= lines[:, 2])
            chosen = family.run(graph, slice.point_at(point))
            assert sets.setdefault(bits, chosen) == chosen


def test_a_large_graph_has_too_many_boundaries_to_list():
    line, plane = mwis.GreedyFamily(), mwis.GreedyFamily(beta=(0, 4))
    assert line.boundaries(tied_graph(0, 300), line.slice) is None
    assert plane.boundaries(star(1, range(1, 60)), plane.slice) is None


def test_the_key_holds_only_what_a_partition_reads():
    keys = [
        (family.cache_key(SINGLE_POINT), family.slice)
        for family in (
            mwis.GreedyFamily(),
            mwis.GreedyFamily(measure="weight", budget=1),
            mwis.GreedyFamily((0, 2)),
        )
    ]
    assert keys[0] == keys[1] != keys[2]


@pytest.mark.parametrize("model", ["erdos-renyi", "geometric", "preferential"])
def test_generators_are_seeded_and_near_their_degree(model):
    one, again, other = (
        random_graph(model, 400, 6, "lognormal", np.random.default_rng(seed)) for seed in (1, 1, 2)
    )
    assert one.digest == again.digest != other.digest
    assert one.degrees.mean() == pytest.approx(6, rel=0.12)
    with pytest.raises(InputError, match="mean degree"):
        random_graph(model, 5, 5, "equal", np.random.default_rng(0))


def test_decoys_fool_both_classical_rules():
    graph = decoys(5, np.random.default_rng(0))
    assert max(mwis.greedy(graph, alpha).weight for alpha in (0, 1)) < 0.75 * mwis.greedy(graph, 0.5).weight


def test_partition_takes_a_networkx_graph():
    graph = nx.star_graph(3)
    graph.nodes[0]["weight"] = 2
    assert [each.outcome.weight for each in mwis.partition(graph).pieces] == [2, 3]

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import mwis
from engine.errors import InputError
from engine.instances import Graph
from engine.mwis.kernels.double_double import precise_logs
from engine.mwis.rule import alpha_line, pick_order
from tests.engine.mwis.helpers import plain_run, precise, star, tied_graphs

ROUND = st.sampled_from([1, 0, 0.5, 2, 0.37, 1.5])


@given(tied_graphs(20), ROUND, ROUND)
def test_the_order_of_picks_is_that_of_a_precise_run(graph, alpha, beta):
    assert pick_order(graph, alpha_line(beta=beta), alpha).tolist() == plain_run(graph, alpha, beta)[0]


def test_wide_logarithms_have_thirty_digits():
    values = np.array([1, 2, 3, 0.7, 1.4, 199, 1e15 + 1, 1e-300, 5e-324, 1e299, 1 + 2e-16])
    for value, (rough, correction) in zip(values, precise_logs(values).T, strict=True):
        exact = precise.log(value)
        assert abs(precise.mpf(rough) + correction - exact) <= 1e-30 * abs(exact)


def test_weights_that_differ_in_the_last_digit_do_not_tie():
    assert mwis.greedy(star(1e15, [1e15 + 1])).vertices.tolist() == [1]
    assert mwis.greedy(star(2e15 - 1, [1e15] * 3)).vertices.tolist() == [1, 2, 3]


def test_decimals_tie_as_written():
    assert 0.3 / 3 < 0.2 / 2
    assert mwis.greedy(star(0.3, [0.2, 0.2])).vertices.tolist() == [0]


def test_a_networkx_graph_is_numbered_in_its_own_order():
    graph = nx.MultiDiGraph([("b", "a"), ("a", "b"), ("a", "c"), ("c", "c")])
    graph.nodes["a"]["weight"] = 5
    assert mwis.greedy(graph).vertices.tolist() == [1]
    assert mwis.greedy(graph, 4).weight == 2
    graph.graph["node_default"] = {"weight": 7}
    assert mwis.greedy(graph).weight == 14


@pytest.mark.parametrize(("weight", "cause"), [(-1, "negative"), (np.nan, "finite"), ("heavy", "number")])
def test_bad_weights_are_refused(weight, cause):
    graph = nx.path_graph(2)
    graph.nodes[0]["weight"] = weight
    with pytest.raises(InputError, match=cause):
        mwis.greedy(graph)


@pytest.mark.parametrize("point", [(-1, 0), (np.inf, 0), (1, np.nan)])
def test_bad_parameters_are_refused(point):
    with pytest.raises(InputError, match="between 0 and"):
        mwis.greedy(star(1, [1]), *point)


@given(tied_graphs())
def test_the_complement_is_networkx_s(graph):
    reference = nx.empty_graph(graph.vertex_count)
    reference.add_edges_from(graph.edges.tolist())
    assert mwis.complement(graph).edges.tolist() == sorted(map(sorted, nx.complement(reference).edges))


def test_a_huge_complement_is_refused():
    with pytest.raises(InputError, match="too large"):
        mwis.complement(Graph.from_edges(np.ones(10**5), []))

import math
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import mwis
from engine.errors import InputError
from engine.instances import Graph
from engine.mwis import sweep as sweeping
from engine.mwis.generators import random_graph
from engine.mwis.graphs import has_small_ratios
from engine.mwis.rule import alpha_line, run_on
from engine.mwis.sweep import sweep
from engine.work import Cancelled, Progress, Work
from tests.engine.mwis.helpers import (
    SINGLE_POINT,
    line_between,
    listed,
    plain_pieces,
    plain_set,
    star,
    tied_graph,
    tied_graphs,
)

LINES = [((0, 1), (1, 1)), ((0, 1), (1, 0)), ((1, 0), (1, 1)), ((0, 0), (1, 1)), ((0.2, 0), (0.5, 0.9))]


@pytest.fixture(scope="module")
def large():
    return random_graph("preferential", 700, 4, "uniform", np.random.default_rng(0))


@given(tied_graphs(14), st.sampled_from([(0, math.inf), (0, 4), (1, 2), (0.5, 1), (1, 1)]))
def test_pieces_are_those_of_a_precise_run_to_the_last_bit(graph, ends):
    assert listed(sweep(graph, alpha_line(*ends))) == plain_pieces(graph, alpha_line(*ends))


@settings(max_examples=40)
@given(tied_graphs(11), st.sampled_from(LINES))
def test_slices_are_those_of_a_precise_run(graph, points):
    line = line_between(*points).with_ranges((0, 1))
    assert listed(sweep(graph, line)) == plain_pieces(graph, line)


@given(tied_graphs(40))
def test_a_run_at_a_breakpoint_gives_the_piece_that_holds_it(graph):
    for piece in mwis.partition(graph).pieces:
        for end, closed in zip((piece.low, piece.high), piece.closed, strict=True):
            assert (mwis.greedy(graph, end) == piece.outcome) == closed


def nearly_tied_graphs(count):
    """Weights that tie on paper but not as doubles, so that many breakpoints share one double."""
    for seed in range(count):
        graph, rng = tied_graph(seed, 4 + seed % 10, 4.0), np.random.default_rng(seed)
        nudges = rng.integers(-2, 3, graph.vertex_count)
        weights = [graph.weights / 3, graph.weights * (1 + nudges * 2.0**-52), graph.weights * 1e9 + nudges]
        yield Graph.from_edges(weights[seed % 3], graph.edges)


def doubles_around(piece):
    """Its closed ends, and the doubles just inside them."""
    inner = math.nextafter(piece.low, math.inf), math.nextafter(piece.high, 0)
    ends = [end for end, closed in zip((piece.low, piece.high), piece.closed, strict=True) if closed]
    return ends + [t for t in inner if piece.low < t < piece.high]


@pytest.mark.parametrize("line", [alpha_line(), line_between((0, 1), (1, 0)).with_ranges((0, 1))])
def test_nearly_tied_weights_give_the_set_of_a_single_run_at_every_double(line):
    for graph in nearly_tied_graphs(1500):
        for piece in sweep(graph, line).pieces:
            assert all(run_on(graph, line, t) == piece.outcome for t in doubles_around(piece))


def test_nearly_tied_weights_give_the_set_of_a_precise_run_at_exactly_that_double():
    for graph in nearly_tied_graphs(150):
        exact = SimpleNamespace(
            **{name: getattr(graph, name) for name in ("starts", "neighbours", "vertex_count")}
        )
        exact.weights = list(map(Fraction, graph.weights))
        for piece in sweep(graph, alpha_line(0.1, 4)).pieces if not has_small_ratios(graph.weights) else ():
            for t in doubles_around(piece):
                assert plain_set(exact, Fraction(t)) == piece.outcome.vertices.tolist()


def test_a_single_point_is_a_piece():
    pieces = sweep(SINGLE_POINT, alpha_line(0.9, 1.1)).pieces
    assert [(each.low, each.high, each.outcome.weight) for each in pieces] == [
        (0.9, 1, 6),
        (1, 1, 7),
        (1, 1.1, 6),
    ]


def test_equal_irrational_breakpoints_make_a_point_and_no_sliver():
    edges = [(leaf, 0 if leaf < 4 else 11) for leaf in range(1, 11)]
    pieces = mwis.partition(Graph.from_edges([3, *[1] * 10, 9], edges)).pieces
    assert len(pieces) == 3
    assert pieces[1].low == pieces[1].high == pytest.approx(math.log2(3), rel=1e-15)


def test_the_last_breakpoint_can_lie_far_out():
    pieces = sweep(star(1e200, [1e-50, 1e-50]), alpha_line(0, math.inf)).pieces
    assert [each.high for each in pieces] == [pytest.approx(250 * math.log(10) / math.log(1.5)), math.inf]


@pytest.mark.parametrize("line", [alpha_line(), line_between((0, 2), (4, 0))])
def test_a_large_graph_agrees_with_single_runs(large, line):
    with ThreadPoolExecutor(2) as pool:
        pieces = sweep(large, line, Work(pool)).pieces
    assert len(pieces) > 30
    for piece in pieces:
        for share in (1e-6, 0.41, 1 - 1e-6):
            assert run_on(large, line, piece.low + share * (piece.high - piece.low)) == piece.outcome


def test_running_out_of_spans_changes_nothing(monkeypatch):
    graph = tied_graph(1, 150, weights=range(1, 30))
    expected = listed(mwis.partition(graph))
    monkeypatch.setattr(sweeping, "_MAX_SPANS", 2)
    assert listed(mwis.partition(graph)) == expected


def test_results_so_far_are_marked_and_right(large):
    offered = []
    whole = mwis.partition(large, work=Work(progress=Progress(partial=lambda build: offered.append(build()))))
    assert not any(each.finished for each in offered)
    assert listed(offered[-1])[:-1] == listed(whole)[: len(offered[-1].pieces) - 1]


def test_cancel_stops_a_sweep(large):
    checks = iter(range(10**6))
    with pytest.raises(Cancelled):
        mwis.partition(large, work=Work(progress=Progress(cancelled=lambda: next(checks) > 2)))


@pytest.mark.parametrize("weights", [[], [0, 0], [1, 2]])
def test_a_graph_without_edges_has_one_piece(weights):
    [piece] = mwis.partition(Graph.from_edges(weights, []), (0, math.inf)).pieces
    assert (piece.low, piece.high, piece.outcome.weight) == (0, math.inf, sum(weights))


@pytest.mark.parametrize("ranges", [((2, 1),), ((-1, 1),), ((0, math.inf), (0, 1)), ((0, 1), (1, 1))])
def test_bad_ranges_are_refused(ranges):
    with pytest.raises(InputError):
        mwis.partition(SINGLE_POINT, *ranges)


@pytest.mark.parametrize(
    ("seed", "weights"), [(169, (0.3, 0.1 + 0.2, 0.1, 0.2, 0.6, 0.1 * 6)), (67, (1e15, 1, 2))]
)
def test_scores_that_differ_in_their_last_digit_spoil_no_range(seed, weights):
    graph, line = tied_graph(seed, 14, weights=weights), line_between((0, 0), (0, 3))
    for piece in sweep(graph, line).pieces:
        if piece.high - piece.low > 1e-9:
            for t in np.linspace(piece.low, piece.high, 80)[1:-1]:
                assert run_on(graph, line, t) == piece.outcome

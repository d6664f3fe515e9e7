import math

import pytest
from hypothesis import given

from engine.mwis.explain import GreedyRun, swaps
from engine.mwis.rule import alpha_line
from engine.mwis.sweep import sweep
from tests.engine.mwis.helpers import SINGLE_POINT, line_between, star, tied_graphs


@given(tied_graphs(40))
def test_every_breakpoint_names_two_vertices_that_tie_there(graph):
    for line in (alpha_line(0, 3), line_between((0, 1.5), (3, 0))):
        pieces = sweep(graph, line).pieces
        found = [
            (t, swap)
            for t in sorted({each.low for each in pieces[1:]})
            for swap in swaps(graph, line, t, (0, 3))
        ]
        assert [swap.before.chosen for _, swap in found] == [each.outcome for each in pieces[:-1]]
        assert [swap.after.chosen for _, swap in found] == [each.outcome for each in pieces[1:]]
        for t, swap in found:
            assert swap.first.vertex != swap.second.vertex
            assert swap.first.log_score(*line.point_at((t,))) == pytest.approx(
                swap.second.log_score(*line.point_at((t,)))
            )


def test_a_star_turns_from_its_centre_to_its_leaves():
    graph = star(9, [3, 2, 2])
    t = sweep(graph, alpha_line()).pieces[0].high
    [swap] = swaps(graph, alpha_line(), t, (0, 4))
    assert t == pytest.approx(math.log(3) / math.log(2))
    assert (swap.first.weight, swap.first.degree, swap.second.weight, swap.second.degree) == (9, 3, 3, 1)
    assert (swap.lost.tolist(), swap.gained.tolist()) == ([0], [1, 2, 3])
    assert swaps(graph, alpha_line(), 1.0, (0, 4)) == []


def test_a_single_point_has_a_swap_on_each_side():
    assert [swap.sides for swap in swaps(SINGLE_POINT, alpha_line(), 1.0, (0, 4))] == [(-1, 0), (0, 1)]


@given(tied_graphs(20))
def test_the_pick_leads_at_every_step(graph):
    run = GreedyRun.of(graph, alpha_line(beta=0.5), 0.7)
    for step in range(len(run.order)):
        scores = [round(max(each.log_score(0.7, 0.5), -1e9), 9) for each in run.leaders(step, 4)]
        assert scores == sorted(scores, reverse=True)
    assert sum(run.pick(step).degree + 1 for step in range(len(run.order))) == graph.vertex_count

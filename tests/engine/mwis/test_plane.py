import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import mwis
from engine.instances import Graph
from engine.mwis import plane as planes
from engine.mwis.generators import random_graph
from engine.mwis.sweep import sweep
from engine.partition.cells import Cells
from engine.partition.geometry import area
from engine.partition.slices import Slice
from engine.partition.slicing import partition_slice
from engine.work import Cancelled, Progress, Work
from tests.engine.mwis.helpers import plain_set, star, tied_graph, tied_graphs

BOXES = st.sampled_from([((0, 4), (0, 4)), ((0, 1), (0, 1)), ((1, 2), (0, 50))])


def inner_points(partition, rng, concentration):
    for region in partition.regions:
        for cell in region.cells:
            shares = rng.dirichlet([concentration] * len(cell)) + 1e-3
            yield region.outcome, shares @ cell / shares.sum()


def assert_tiles(partition):
    areas = [area(cell) for region in partition.regions for cell in region.cells]
    assert min(areas) > 1e-16
    assert sum(areas) == pytest.approx(np.prod([axis.high - axis.low for axis in partition.axes]), rel=1e-11)
    assert len({region.outcome for region in partition.regions}) == len(partition.regions)


@settings(max_examples=40)
@given(tied_graphs(14), BOXES)
def test_cells_hold_the_sets_of_a_precise_run(graph, box):
    partition = mwis.partition(graph, *box)
    assert_tiles(partition)
    for chosen, point in inner_points(partition, np.random.default_rng(0), 0.3):
        assert chosen.vertices.tolist() == plain_set(graph, *point)


@pytest.mark.parametrize(
    ("model", "law"),
    [
        ("erdos-renyi", "uniform"),
        ("geometric", "degree"),
        ("preferential", "pareto"),
        ("erdos-renyi", "equal"),
    ],
)
def test_the_plane_agrees_with_runs_and_with_exact_slices(model, law):
    """Slices come from the other kernel, and would show a region that the search had skipped."""
    rng = np.random.default_rng(3)
    graph = random_graph(model, 130, 4, law, rng)
    partition = mwis.partition(graph, beta=(0, 4))
    assert partition.exact
    assert_tiles(partition)
    for chosen, point in inner_points(partition, rng, 0.2):
        assert mwis.greedy(graph, *point) == chosen
    cells = Cells.of(partition.axes, [region.cells for region in partition.regions])
    for left, right in rng.uniform(0, 2, (8, 2)):
        line = partition.slice.line((0, left), (4, right))
        for piece in sweep(graph, line).pieces:
            if piece.high - piece.low > 1e-7:
                middle = line.points_at([(piece.low + piece.high) / 2])
                [[cell]], _ = cells.locate(middle, np.zeros_like(cells.groups))
                assert partition.regions[cells.groups[cell]].outcome == piece.outcome


def test_the_axes_may_come_in_either_order():
    graph, family = tied_graph(0, 40, weights=range(1, 30)), mwis.GreedyFamily((0, 3), (0, 1))
    partition = family.partition(graph, Slice.through(family.space, (0, 0), "βα"))
    assert_tiles(partition)
    assert len(partition.regions) > 2
    for chosen, (beta, alpha) in inner_points(partition, np.random.default_rng(0), 0.3):
        assert chosen.vertices.tolist() == plain_set(graph, alpha, beta)


def test_cuts_that_change_only_the_order_are_undone():
    regions = mwis.partition(star(20, [7, 8, 9, 10, 11]), beta=(0, 4)).regions
    assert sorted((each.outcome.weight, len(each.cells)) for each in regions) == [(20, 1), (45, 1)]


@pytest.mark.parametrize("weights", [[], [0, 0, 0], [1] * 64])
def test_a_graph_without_edges_has_one_region(weights):
    [region] = mwis.partition(Graph.from_edges(weights, []), beta=(0, 4)).regions
    assert len(region.outcome.vertices) == len(weights)


def test_past_the_budget_the_plane_is_sampled_and_says_so():
    family = mwis.GreedyFamily(beta=(0, 4), budget=100)
    found = partition_slice(family, tied_graph(0, 40), family.slice, run_budget=400)
    assert not found.exact
    assert "budget" in found.reason


def test_a_full_stack_is_no_exact_result(monkeypatch):
    graph, family = tied_graph(0, 60), mwis.GreedyFamily(beta=(0, 4))
    for room in (3, 10, 25):
        monkeypatch.setattr(planes, "MAX_CELLS", room)
        assert isinstance(family.partition(graph, family.slice), str)


def test_cancel_stops_the_search():
    with pytest.raises(Cancelled):
        mwis.partition(tied_graph(0, 40), beta=(0, 4), work=Work(progress=Progress(cancelled=lambda: True)))

"""The plot of a line and the map of a plane, on partitions that are written out."""

import numpy as np
import pytest

from ddad_gui.figure.marks import Scale, rectangles
from ddad_gui.figure.model import Figure, Plot, Pointer
from ddad_gui.figure.placing import Viewport, placed_texts
from ddad_gui.studies.explorer.boundary_functions import BoundaryFunctions
from ddad_gui.studies.explorer.line_plot import LinePlot
from ddad_gui.studies.explorer.region_map import RegionMap, default_markers
from ddad_gui.studies.explorer.wording import range_text, size_text
from engine.partition.pieces import Partition, Piece, Region
from engine.partition.slices import Slice
from engine.partition.space import Parameter, ParameterSpace

ALPHA = Parameter("α", 0, np.inf)
SPACE = ParameterSpace((Parameter("x", 0, 4), Parameter("y", 0, 2), ALPHA))
PLANE, LINE = Slice.through(SPACE, (0, 0, 0), "xy"), Slice.through(SPACE, (0, 0, 0), "α")
PIECES = (Piece(0, 1, "a"), Piece(1, 1, "b"), Piece(1, 3, "c", (False, True)), Piece(3, np.inf, "d"))
RAY = LinePlot.of(Partition(LINE, PIECES), [6, 7, 6, 5])
HALVES = (
    Region(tuple(rectangles(0, [0, 1], 1, [1, 2])), "left"),
    Region(tuple(rectangles(1, [0, 1], 4, [1, 2])), "right"),
)


def mapped(regions, values):
    return regions.plot("map", np.array(values), Scale(0, 9), {}, {}, 0)


def test_a_step_plot_shows_single_points_and_an_endless_piece():
    plot = RAY.plot("dual", "weight", {"usual": (1, 7), "far": (-2, 1)}, {})
    single = plot.layers["pieces single points"]
    assert (single.x.tolist(), single.y.tolist()) == ([1], [7])
    assert 3 < plot.layers["pieces to infinity"].to_x < plot.home[1] < 5
    assert plot.layers["names"].texts == ["usual"]


def test_the_piece_under_the_cursor():
    assert [RAY.piece_at(x) for x in (0, 0.5, 1, 2, 3, 1e9, -1)] == [0, 0, 1, 2, 2, 3, None]
    assert [RAY.snap(Pointer("dual", x, 0)) for x in (1.02, 1.2, -3)] == [1, None, None]
    assert RAY.pieces_at(1) == [0, 1, 2]


def test_a_map_selects_a_region_without_its_inner_edges():
    drawn = RegionMap.of(Partition(PLANE, regions=HALVES), [2, 9])
    assert [drawn.region_at(point) for point in ((0.5, 1.5), (3, 0.2), (5, 1))] == [0, 1, None]
    outline = drawn.outline([0])["cursor region"]
    assert np.nansum(np.hypot(np.diff(outline.x), np.diff(outline.y))) == pytest.approx(6)
    assert sorted(mapped(drawn, [2, 9]).layers["regions"].values) == [2, 2, 9, 9]


def name_box(place, *avoid):
    """Where the name stands, from its dot, in a map of 100 pixels to the unit."""
    names = default_markers(PLANE, {"usual": place}, avoid)["names"]
    _, [box] = placed_texts(
        Plot("map", {}), names, Viewport(0, 4, 0, 2, 400, 200), lambda text: len(text) / 2
    )
    return np.array([box.left + box.width / 2, box.bottom + box.height / 2]) - 100 * np.array(place)


def test_a_name_keeps_clear_of_a_point_and_inside_the_map():
    sides = np.sign([name_box((1, 1)), name_box((4, 2)), name_box((1, 1), (1.2, 1.1))])
    assert sides.tolist() == [[1, 1], [-1, -1], [1, -1]]


def test_a_name_stays_by_its_dot_in_a_crowd():
    crowd = [(x, y) for x in np.linspace(0, 4, 40) for y in (0.93, 1.07)]
    assert abs(name_box((1, 1), *crowd)[1]) < 15


def test_the_cursor_passes_under_the_names():
    figure = Figure([RAY.plot("dual", "weight", {"usual": (1, 7)}, {})])
    order = list(figure.over("dual", RAY.cursor(1.1)).plot("dual").layers)
    assert order.index("cursor") < order.index("names")


def test_a_sampled_picture_says_so_with_its_error():
    partition = Partition(PLANE, regions=HALVES, exact=False, error_share=0.012)
    title = mapped(RegionMap.of(partition, [2, 9]), [2, 9]).title
    assert "sampled" in title.lower()
    assert "1.2" in title
    assert "at least 2" in size_text(partition)


def test_hovering_gives_the_boundary_bits():
    plane = BoundaryFunctions(PLANE.axes, np.array([(1, 0, 1), (1, 1, 5), (0, 1, 1)]))
    assert plane.bits_text((2, 1.5)) == "b = 101"


def test_a_narrow_range_gets_the_digits_it_needs():
    assert range_text(ALPHA, 1.5849625, 1.70951) == "α from 1.585 to 1.71"
    assert range_text(ALPHA, 1.0000012, 1.0000049) == "α from 1.0000012 to 1.0000049"

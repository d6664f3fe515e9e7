import numpy as np
import pytest
from ddad_gui.studies.explorer.step_plot import StepPlot

from ddad_gui.figure.marks import Scale
from ddad_gui.figure.model import Figure, Plot, Pointer
from ddad_gui.figure.placing import Viewport, placed_texts
from ddad_gui.studies.explorer.boundaries import Boundaries
from ddad_gui.studies.explorer.region_map import RegionMap, landmarks
from ddad_gui.studies.explorer.wording import range_text, size_text
from engine.partition.family import Axis, Partition, Piece, Region
from engine.partition.sampling import sample
from engine.work import INLINE
from tests.engine.partition.helpers import LINE, PLANE, Signs, Table, arrangement, tables

PIECES = (Piece(0, 1, "a"), Piece(1, 1, "b"), Piece(1, 3, "c", (False, True)), Piece(3, np.inf, "d"))
RAY = StepPlot.of(Partition((Axis("α", 0, np.inf),), PIECES), [6, 7, 6, 5])


def mapped(regions, values):
    return regions.plot("map", values, Scale(0, 9), {}, {})


def test_a_step_plot_shows_single_points_and_an_endless_piece():
    plot = RAY.plot("dual", "weight", {"usual": ((1,), 7), "far": ((-2,), 1)})
    single = plot.layers["pieces single points"]
    assert (single.x.tolist(), single.y.tolist()) == ([1], [7])
    assert 3 < plot.layers["pieces to infinity"].to_x < plot.home[1] < 5
    assert plot.layers["names"].texts == ["usual"]


def test_the_piece_under_the_cursor():
    assert [RAY.piece_at(x) for x in (0, 0.5, 1, 2, 3, 1e9, -1)] == [0, 0, 1, 2, 2, 3, None]
    assert [RAY.snap(Pointer("dual", x, 0)) for x in (1.02, 1.2, -3)] == [1, 1.2, 0]
    assert RAY.cursor(1)["selected point"].y == 7


def test_a_map_selects_a_region_without_its_inner_edges():
    cells = arrangement([(1, 0, 1), (0, 1, 1)])
    left, right = ([cell for cell in cells if (cell[:, 0].mean() < 1) == side] for side in (True, False))
    drawn = RegionMap.of(Partition(PLANE, regions=(Region(tuple(left), "l"), Region(tuple(right), "r"))))
    assert [drawn.region_at(point) for point in ((0.5, 1.5), (3, 0.2), (5, 1))] == [0, 1, None]
    outline = drawn.selection(0, (0, 0))["selected region"]
    assert np.nansum(np.hypot(np.diff(outline.x), np.diff(outline.y))) == pytest.approx(6)
    assert sorted(mapped(drawn, [2, 9]).layers["regions"].values) == [2, 2, 9, 9]


def name_box(place, *avoid):
    """Where the name stands, from its dot, in a map of 100 pixels to the unit."""
    names = landmarks(PLANE, {"usual": place}, avoid)["names"]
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
    figure = Figure([RAY.plot("dual", "weight", {"usual": ((1,), 7)})])
    order = list(figure.over("dual", RAY.cursor(1.1)).plot("dual").layers)
    assert order.index("cursor") < order.index("names") < order.index("selected point")


def test_a_sampled_picture_says_so():
    partition = sample(Signs(), tables(0, 1)[0], samples=64)
    assert mapped(RegionMap.of(partition), [0] * len(partition.regions)).title == "sampled"
    assert size_text(partition) == f"at least {len(partition.regions)} regions (sampled)"


def test_a_result_with_nothing_in_it_yet_is_drawn_as_unfinished():
    assert mapped(RegionMap.of(Partition(PLANE, finished=False)), []).title == "unfinished"
    assert StepPlot.of(Partition(LINE, finished=False), []).plot("dual", "score").title == "unfinished"


def test_hovering_gives_the_boundary_bits_and_the_value():
    plane = Boundaries.of(Signs(), Table(((1, 0, 1), (1, 1, 5), (0, 1, 1)), None), INLINE)
    assert plane.hover((2, 1.5), 7).splitlines() == ["b = 101", "value where b holds: 7"]
    line = Boundaries.of(Signs(LINE), Table(((1, 0, 3), (2, 0, 1), (1, 0, 2)), None), INLINE)
    assert line.hover((2.5,), None) == "b = 110"
    assert line.layers()["boundaries"].at.tolist() == [0.5, 2, 3]


def test_a_narrow_range_gets_the_digits_it_needs():
    assert range_text("α", 1.5849625, 1.70951) == "α from 1.585 to 1.71"
    assert range_text("α", 1.0000012, 1.0000049) == "α from 1.0000012 to 1.0000049"

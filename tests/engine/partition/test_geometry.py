import numpy as np
import pytest

from engine.partition.cells import Cells
from engine.partition.geometry import UNIT_SQUARE, area, chords, clip
from engine.partition.space import Parameter, to_unit
from tests.engine.partition.helpers import PLANE, arrangement, box


def shattered(polygon, random, depth):
    """Each half is cut along a line of its own, which makes T-junctions."""
    if not depth:
        return [polygon]
    normal = [(1, 0), (0, 1), (1, 1), random.normal(size=2)][random.integers(4)]
    through = np.average(polygon, axis=0, weights=random.uniform(0.2, 1, len(polygon)))
    line = np.array([*normal, np.dot(normal, through)])
    return [cell for side in (line, -line) for cell in shattered(clip(polygon, side), random, depth - 1)]


def perimeter(segments):
    return np.hypot(*(segments[:, 1] - segments[:, 0]).T).sum()


def holds(polygon, point):
    (x, y), (to_x, to_y) = (polygon - point).T, (np.roll(polygon, -1, axis=0) - point).T
    return (x * to_y - y * to_x > 0).all()


def test_clipping_keeps_the_side_asked_for():
    assert area(clip(box(PLANE), (1, 1, 5))) == pytest.approx(0.5)
    assert area(clip(box(PLANE), (1, -2, 0))) == pytest.approx(4)
    assert len(clip(box(PLANE), (1, 0, 5))) == 0


def test_a_speck_far_from_the_origin_keeps_its_area():
    assert area(np.array([(0, 0), (1, 0), (0, 1)]) * 2.0**-30 + 16) == 2.0**-61


def test_chords_end_on_the_walls():
    found = chords(
        np.array([(1, 0, 1), (0, 2, 1), (1, 1, 5), (1, 0, 0), (1, 0, 9), (1, 1, 7)], float),
        *box(PLANE)[[0, 2]],
    )
    expected = [[(1, 0), (1, 2)], [(0, 0.5), (4, 0.5)], [(3, 2), (4, 1)], [(0, 0), (0, 2)]]
    for chord, ends in zip(found, expected, strict=False):
        assert np.array(sorted(chord.tolist())) == pytest.approx(np.array(ends))
    assert np.isnan(found[4:]).all()


@pytest.mark.parametrize("seed", range(8))
def test_an_outline_has_no_inner_edges(seed):
    random = np.random.default_rng(seed)
    regions = shattered(box(PLANE), random, 3)
    edges, owners = Cells.of(PLANE, [shattered(region, random, 6) for region in regions]).outlines()
    for index, region in enumerate(regions):
        expected = perimeter(np.stack([region, np.roll(region, -1, axis=0)], axis=1))
        assert perimeter(edges[owners == index]) == pytest.approx(expected)


def test_an_outline_goes_round_a_hole():
    cells = arrangement([(1, 0, 1), (1, 0, 2), (0, 2, 1), (0, 2, 3)])
    ring = [cell for cell in cells if not holds(cell, (1.5, 1))]
    assert perimeter(Cells.of(PLANE, [ring]).outlines()[0]) == pytest.approx(12 + 4)


def group_at(cells, point):
    [[cell]] = cells.locate(point, 0 * cells.groups)[0]
    return None if cell < 0 else cells.groups[cell]


def test_no_cells_have_no_outline_and_hold_nothing():
    cells = Cells.of(PLANE, [])
    assert cells.outlines()[0].shape == (0, 2, 2)
    assert group_at(cells, (1, 1)) is None


def test_points_are_located():
    random = np.random.default_rng(1)
    polygons = shattered(box(PLANE), random, 7)
    cells = Cells.of(PLANE, [[polygon] for polygon in polygons])
    for point in random.uniform((0, 0), (4, 2), (200, 2)):
        assert holds(polygons[group_at(cells, tuple(point))], point)
    assert all(group_at(cells, tuple(polygon[0])) is not None for polygon in polygons)
    assert group_at(cells, (4.01, 1)) is None


@pytest.mark.parametrize("window", [PLANE, (Parameter("x", 1, 1.5), Parameter("y", 0.25, 2))])
def test_each_pixel_has_the_value_at_its_centre(window):
    polygons = shattered(box(PLANE), np.random.default_rng(2), 6)
    cells = Cells.of(PLANE, [[polygon] for polygon in polygons])
    image = cells.rasterise(np.arange(len(polygons)), (17, 23), to_unit(box(window)[[0, 2]], PLANE))
    (left, bottom), (right, top) = box(window)[[0, 2]]
    for (row, column), value in np.ndenumerate(image):
        centre = left + (right - left) * (column + 0.5) / 23, bottom + (top - bottom) * (row + 0.5) / 17
        assert holds(polygons[int(value)], centre)


def test_boundaries_through_pixel_centres_are_painted_once():
    cells = Cells.of(PLANE, [arrangement([(1, -2, 0), (1, 2, 4), (3, 0, 5), (0, 3, 1), (3, -6, 2)])])
    assert (cells.rasterise(np.ones(len(cells.groups)), (6, 6), UNIT_SQUARE[[0, 2]]) == 1).all()

import numpy as np
import pytest

from engine.errors import InputError
from engine.formats.points import read_point_table

CLOUD = np.random.default_rng(0).integers(0, 256, (40, 3)).tolist()


def table(header, line):
    return header + "".join(
        line.format(*point, place=place, kind=place % 2) + "\n" for place, point in enumerate(CLOUD)
    )


@pytest.mark.parametrize(
    ("header", "line", "left_out"),
    [
        ("", "{} {} {}", 0),
        ("x;y;z\n", "{},0;{};{}", 0),
        ("", "{},{},{},sort {kind}", 1),
        ("red,green,blue,s\n", "{},{},{},{kind}", 1),
        ("Survey\n\n,x,y,z,class\n", "{place},{},{},{},{place}", 2),
        ("", "{place},{},{},{}", 1),
        ("name,x,y,z\n", "p{place},{},{},{}", 1),
    ],
)
def test_only_coordinates_are_taken(files, header, line, left_out):
    points = read_point_table(files.write(table(header, line)))
    assert points.coordinates.tolist() == CLOUD
    assert sum(notice.startswith("Left out") for notice in points.notices) == left_out


def test_columns_can_be_chosen(files):
    path = files.write(table("", "{},{},{},{kind}"))
    assert read_point_table(path, [3, 0]).coordinates.tolist() == [
        [place % 2, point[0]] for place, point in enumerate(CLOUD)
    ]
    with pytest.raises(InputError, match="only 4 columns"):
        read_point_table(path, [4])


def test_a_small_grid_keeps_its_last_coordinate(files):
    grid = [[x, y, z] for x in range(3) for y in range(3) for z in range(2)]
    assert (
        read_point_table(
            files.write("\n".join(",".join(map(str, point)) for point in grid))
        ).coordinates.tolist()
        == grid
    )


@pytest.mark.parametrize("row", ["3,", "3", "3,NaN", "3,inf", "3,4,5\n6,7"])
def test_a_faulty_point_is_refused(files, row):
    with pytest.raises(InputError, match="line"):
        read_point_table(files.write(f"1,2\n{row}\n"))

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from engine import matching
from engine.formats.load import load
from engine.formats.reading import Reading, Source

VANS = "van,x,y\nA,0,0\nB,4,0\nC,9,9\n"
STOPS = "stop,x,y\nP,3,4\nQ,4,1\nR,0,1\n"


def paired(tmp_path, vans, stops, **reading):
    for name, text in ("vans.csv", vans), ("stops.csv", stops):
        (tmp_path / name).write_text(text)
    return load(
        [Source(str(tmp_path / "vans.csv"))], Reading(to=Source(str(tmp_path / "stops.csv")), **reading)
    )


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean"])
def test_two_tables_of_points_make_their_distances(tmp_path, metric):
    [parsed] = paired(tmp_path, VANS, STOPS, squared=metric == "sqeuclidean").parsed
    expected = cdist([(0, 0), (4, 0), (9, 9)], [(3, 4), (4, 1), (0, 1)], metric)
    np.testing.assert_allclose(parsed.data.values, expected)
    assert (parsed.data.row_labels, parsed.data.nouns) == (("A", "B", "C"), ("van", "stop"))


def test_a_row_of_totals_is_no_place_unless_the_user_says_so(tmp_path):
    [(_, doubt)] = paired(tmp_path, VANS + "Total,13,9\n", STOPS).failures
    assert [offer.reading.totals for offer in doubt.offers] == ["drop", "keep"]
    heights = [
        paired(tmp_path, VANS + "Total,13,9\n", STOPS, totals=each).parsed[0].data.shape[0]
        for each in ("drop", "keep")
    ]
    assert heights == [3, 4]


def test_degrees_give_kilometres_along_the_globe(tmp_path):
    stops = "stop,longitude,latitude\npole,0,90\neast,-179,0\n"
    [parsed] = paired(tmp_path, "van,lat,lon\nA,0,179\n", stops).parsed
    assert parsed.data.values[0] == pytest.approx([6371 * np.pi / 2, 6371 * np.pi / 90], rel=1e-4)


def test_days_are_paired_by_date_and_a_lone_day_is_named(tmp_path):
    vans = "date,van,x,y\n2025-03-02,A,0,0\n2025-03-01,A,1,0\n2025-03-03,A,2,0\n2025-03-03,B,2,1\n"
    stops = "date,stop,x,y\n2025-03-01,P,11,0\n2025-03-02,Q,20,0\n2025-03-02,R,30,0\n2025-03-02,S,40,0\n"
    days = paired(tmp_path, vans, stops).parsed
    assert [(day.part, day.data.values.tolist()) for day in days] == [
        ("2025-03-01", [[10]]),
        ("2025-03-02", [[20, 30, 40]]),
    ]
    assert "2025-03-03" in days[0].notices[-1]


@pytest.mark.parametrize(
    ("vans", "line", "cause"),
    [
        ("van,lat,lon\nA,10,10\nB,91,10\n", 3, "latitude lies between -90 and 90"),
        (VANS + "D,,1\n", 5, "coordinate is missing"),
        (VANS + "D,inf,1\n", 5, "infinite"),
        ("van,x,y,capacity\nA,0,0,1\nB,1,1,1.5\nC,2,2,1\n", 3, "whole number"),
        ("van,x,y,capacity\nA,0,0,1\nB,1,1,1\nC,2,2,-1\n", 4, "whole number"),
    ],
)
def test_bad_coordinates_and_capacities_are_refused_with_their_line(tmp_path, vans, line, cause):
    [(_, error)] = paired(tmp_path, vans, STOPS).failures
    assert (error.line, cause in error.cause) == (line, True)


@pytest.mark.parametrize(
    "text",
    [
        "driver,capacity,P,Q,R\nAda,2,1,2,9\nBo,1,5,5,5\nCy,0,0,0,0\n",
        "job,driver,capacity,cost\nP,Ada,2,1\nQ,Ada,2,2\nR,Ada,2,9\nP,Bo,1,5\nQ,Bo,1,5\nR,Bo,1,5\nR,Cy,0,0\n",
    ],
)
def test_a_row_takes_as_many_columns_as_its_capacity(text):
    [parsed] = load([Source(text=text)], Reading(kind="costs")).parsed
    solution = matching.solve(parsed.data)
    takers = [parsed.data.given_labels[parsed.data.holders[row]] for row, _ in solution.pairs]
    assert (solution.cost, takers) == (8, ["Ada", "Ada", "Bo"])

"""Data frames, arrays and graphs are read as their files are."""

import io

import ddad
import networkx as nx
import numpy as np
import pandas as pd
import pytest

from ddad_gui.library.objects import inputs

PAIRS = "driver,job,cost\n1,7,0.9\n1,8,0.125\n2,7,1.125\n2,8,8\n"


def frame(text, **options):
    return pd.read_csv(io.StringIO(text), **options)


@pytest.mark.parametrize(
    "given",
    [
        frame(PAIRS),
        frame(PAIRS).iloc[::-1],
        frame(PAIRS).set_index("driver"),
        frame(PAIRS).set_index(["driver", "job"]),
        frame(PAIRS).pivot_table(index="driver", columns="job", values="cost"),
        frame(PAIRS).pivot_table(index="driver", columns="job", values="cost", aggfunc="sum", margins=True),
        frame(frame(PAIRS).to_csv()),
        frame(PAIRS).set_index(["driver", "job"])["cost"],
        [
            (f"van {driver}", f"stop {job}", cost)
            for driver, job, cost in frame(PAIRS).itertuples(index=False)
        ],
    ],
)
def test_a_frame_of_pairs_in_any_shape_has_one_optimum(given):
    assert ddad.match(given).cost == 1.25


def test_a_frames_numbers_need_no_question_and_its_notices_arrive():
    result = ddad.match(pd.DataFrame({"a": [1.125, 4], "b": [980, 2], "notes": ["x", "y"]}, index=["p", "q"]))
    assert result.cost == 3.125
    assert "“notes”" in " ".join(result.notices)


def test_a_doubtful_frame_asks_and_takes_its_answer():
    rooms = frame("Room,Painting,Wiring\n12,14,22\n7,25,16\n")
    with pytest.raises(ddad.InputError, match="Room"):
        ddad.match(rooms)
    assert ddad.match(rooms, role={"label": "Room"}).cost == 30
    assert ddad.match(rooms, role={"ignore": ["Room", "Wiring"]}).cost == 14


def test_an_array_is_a_matrix_unless_the_layout_says_otherwise():
    triples = np.array([[1, 7, 9], [1, 8, 1], [2, 7, 2], [2, 8, 8]])
    assert ddad.match(triples).cost == 1 + 7 + 1
    assert ddad.match(triples, layout="list").cost == ddad.match(triples.tolist(), layout="list").cost == 3


def test_a_networkx_graph_has_its_default_weight_and_its_notices():
    graph = nx.DiGraph([(0, 1), (1, 2), (2, 2)], node_default={"weight": 5})
    graph.nodes[1]["weight"] = 7
    result = ddad.mwis(graph, at=(1, 0))
    assert result.to_dict()["weight"] == 10
    assert all(word in " ".join(result.notices) for word in ("directions", "self-loop"))


def test_a_frame_of_edges_is_a_graph():
    assert ddad.mwis(frame("source,target\na,b\nb,c\n"), at=(1, 0)).to_dict()["weight"] == 2


def test_a_stacked_series_reaches_the_users_algorithm_as_it_is():
    series = pd.Series([1.0, 2.0], pd.MultiIndex.from_tuples([("a", "x"), ("b", "y")]))
    (instance,) = inputs(series, "own")
    pd.testing.assert_series_equal(instance.data.value, series)

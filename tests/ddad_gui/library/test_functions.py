"""The module `ddad`."""

import builtins
import itertools
import json
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from ddad_gui.cli import main
from ddad_gui.headless.options import COMMANDS
from ddad_gui.library import ddad
from tests.ddad_gui.helpers import write_graph


def over(limit, x):
    return x > limit


def near_half(limit, is_over):
    return is_over == (limit < 0.5)


def test_each_command_has_a_function_and_none_imports_qt():
    assert {*COMMANDS, "plot", "example"} <= set(ddad.__all__)
    code = "import sys, ddad; ddad.bounds('mwis', n=10).plot(); sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_keywords_are_the_flags(tmp_path, capsys):
    path = write_graph(tmp_path / "graph.col")
    main(["mwis", str(path), "--alpha", "0", "2", "--complement", "--json"])
    assert ddad.mwis(path, alpha=(0, 2), complement=True).to_dict() == json.loads(capsys.readouterr().out)


def test_keywords_write_files_and_notices_are_kept(tmp_path):
    (tmp_path / "day3.csv").write_text("1,2\n3\n")
    for day in range(3):
        np.savetxt(tmp_path / f"day{day}.csv", np.eye(2) + day, delimiter=",")
    learned = ddad.learn(tmp_path, save=tmp_path / "duals.csv", project=str(tmp_path / "work.ddad"))
    assert any("day3.csv" in each for each in learned.notices)
    assert ddad.plot(tmp_path / "work.ddad").row_duals.tolist() == learned.row_duals.tolist()
    ddad.match(
        np.eye(2),
        start=tmp_path / "duals.csv",
        plot=tmp_path / "a.svg",
        figure="matrix",
        relabel={"Row": "Move"},
    )
    assert "Move" in (tmp_path / "a.svg").read_text()


def test_objects_stand_in_for_files():
    matrix = np.random.default_rng(0).integers(0, 99, (6, 8))
    assert (
        ddad.match(matrix, maximize=True).to_dict()["cost"]
        == matrix[linear_sum_assignment(matrix, True)].sum()
    )
    assert ddad.align("kitten", "sitting", model="edit", at=(1, 1)).to_dict()["score"] == 3
    assert len(ddad.mwis([nx.path_graph(size) for size in range(2, 7)]).to_dict()["files"]) == 5


def test_a_tuning_is_short_and_shows_itself():
    tuned = ddad.tune(over, [0.1, 0.4, 0.6, 0.9], {"x": (0, 1)}, near_half, test=[0.2, 0.8])
    assert tuned.to_dict()["best"] == {"point": [0.5], "train": 1, "test": 1}
    assert len(repr(tuned)) < 420
    assert tuned._repr_png_().startswith(b"\x89PNG")
    assert all(tuned.plot(name).axes for name in tuned.figures)
    assert "best" in ddad.tune(over, [0.1], {"x": (0, 1)}, near_half).to_dict()


def test_a_log_axis_is_one_in_the_data_s_own_units():
    axes = ddad.bounds("mwis", n=100).plot().axes[-1]
    assert axes.get_xscale() == "log"
    assert max(np.max(line.get_xdata()) for line in axes.lines) > 1000


def test_no_axis_label_is_cut_off():
    figure = ddad.match([[4, 1], [2, 6]]).plot()
    figure.draw_without_rendering()
    for axes in figure.axes:
        assert not axes.get_ylabel() or axes.yaxis.label.get_window_extent().x0 >= 0


def test_restyled_labels_can_be_mathematics_and_a_user_s_dollars_stay():
    figure = ddad.partition(over, 0.3, {"x": (0.1, 1)}, near_half, utility_name="$ a^ $").plot()
    figure.axes[0].set(xscale="log", xlabel="$x$")
    assert figure._repr_png_()
    assert all(
        text.get_parse_math() for text in (figure.axes[0].xaxis.label, *figure.axes[0].get_xticklabels())
    )


def test_a_predictor_is_judged_beside_the_medians():
    rng = np.random.default_rng(0)
    days = rng.uniform(0, 100, (8, 40, 40)) + rng.uniform(0, 100, (8, 1, 40))
    seen = []

    def oracle(past, today):
        seen.append([day.name for day in past])
        solved = ddad.match(today.costs).to_dict()
        return solved["row_duals"], solved["column_duals"]

    result = ddad.learn(days, oracle)
    answer = result.to_dict()
    assert seen == [answer["train"]] * 2
    for ours, medians in zip(answer["predictor"]["test"], answer["test"], strict=True):
        assert ours["error"] < 1e-9 < medians["error"]
        assert ours["warm_scans"] < medians["warm_scans"]
    assert "predictor" in repr(result)


def test_an_interrupt_stops_it_and_leaves_it_usable():
    def interrupted(limit, x):
        if max is not builtins.max:  # It is replaced only while a run is traced.
            raise KeyboardInterrupt
        return 0

    with pytest.raises(KeyboardInterrupt):
        ddad.partition(interrupted, 0, {"x": (0, 1)}, near_half)
    assert "max" not in globals()
    assert ddad.partition(over, 0.3, {"x": (0, 1)}, near_half).to_dict()["exact"]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: ddad.match([[1]], maximise=True), TypeError, r"Did you mean 'maximize'\?$"),
        (lambda: ddad.match([[1]], from_zeros=True), TypeError, "'from_zero'"),
        (lambda: ddad.match([[1]]).plot(legends=False), TypeError, "'legend'"),
        (lambda: ddad.tune(over, [1], {"x": (0, 1)}, near_half, default={}), TypeError, "'defaults'"),
        (lambda: ddad.match([[1]], maximize="no"), ddad.InputError, "True or False"),
        (lambda: ddad.match([[1]], start=7), ddad.InputError, "pair of arrays"),
        (lambda: ddad.match([[np.inf]]), ddad.NoSolutionError, "largest"),
        (lambda: ddad.tune(over, itertools.count(), {"x": (0, 1)}, near_half), ddad.InputError, "100,000"),
        (lambda: ddad.partition(over, "a", {"x": (0, 1)}, near_half), ddad.AlgorithmError, "TypeError"),
        (lambda: ddad.mwis(nx.path_graph(2), alpha=(1,)), ddad.InputError, "2 numbers"),
        (lambda: ddad.mwis(7), ddad.InputError, "NetworkX"),
        (lambda: ddad.bounds("tsp"), ddad.InputError, "must be one of"),
        (lambda: ddad.match([[1]]).plot("pie"), ddad.InputError, "assignment"),
        (lambda: ddad.learn(np.ones((4, 2, 2)), lambda *_: 3), ddad.InputError, "must return"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error, match=message):
        call()

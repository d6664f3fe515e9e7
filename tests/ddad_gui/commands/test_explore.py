"""`ddad explore`, held against plain runs."""

import json
import runpy
import shutil
from pathlib import Path

import numpy as np
import pytest

from ddad_gui.resources import FOLDER

KNAPSACK = FOLDER / "algorithms" / "knapsack.py"


def write(body, more=""):
    head = 'PARAMETERS = {"x": (0, 1), "y": (0, 4)}\nutility = lambda instance, outcome: outcome\n'
    Path("mine.py").write_text(f"{head}def run(instance, x, y):\n    return {body}\n{more}")


def knapsack_means(*points):
    """The mean over five generated instances at these points, and then on a grid."""
    names = runpy.run_path(str(KNAPSACK))
    instances = [names["generate"](np.random.default_rng((0, at))) for at in range(5)]
    return [
        np.mean([names["utility"](each, names["run"](each, rho)) for each in instances])
        for rho in (*points, *np.linspace(0, 3, 300))
    ]


def test_tuning_beats_every_point_of_a_grid(ddad):
    status, out, _ = ddad("explore", str(KNAPSACK), "--generate", "5", "--holdout", "0", "--json")
    best = json.loads(out)["best"]
    means = knapsack_means(*best["point"])
    assert status == 0
    assert best["train"] == pytest.approx(means[0]) == max(means)


def test_the_best_point_of_the_advice_is_fitted_to_all_instances(ddad):
    answer = json.loads(ddad("explore", str(KNAPSACK), "--generate", "5", "--json")[1])
    means = knapsack_means(*answer["advice"]["best_point"])
    assert means[0] == max(means)


@pytest.mark.parametrize(("body", "exact"), [("int(x > y)", True), ("int(x * y > 1)", False)])
def test_only_an_exact_summary_says_so(ddad, body, exact):
    write(body)
    assert ("is exact" in ddad("explore mine.py costs.csv")[1]) == exact


@pytest.mark.parametrize(
    ("file", "body", "expected"),
    [
        ("graph.col", "len(instance.nodes)", 12),
        ("costs.csv", "int(instance.shape[0])", 5),
        ("pair.fa", "len(instance[0])", 11),
    ],
)
def test_files_come_as_the_usual_objects(ddad, file, body, expected):
    write(body)
    [region] = json.loads(ddad(f"explore mine.py {file} --json")[1])["regions"]
    assert region["outcome"] == expected


def test_load_gets_the_file_and_a_project_keeps_it(ddad):
    write("int(x * y > instance)", "def load(path):\n    return len(path.read_text()) / 4\n")
    Path("three.any").write_text("abc")
    first = ddad("explore mine.py three.any --fix y 2 --range x 0 0.5 --json --project mine.ddad")[1]
    assert [piece["range"] for piece in json.loads(first)["pieces"]] == [[0, 0.375], [0.375, 0.5]]
    Path("three.any").unlink()
    status, _, errors = ddad("plot mine.ddad --json")
    assert (status, "--trust" in errors) == (1, True)
    assert ddad("plot mine.ddad --json --trust")[1] == first


def test_a_sampled_result_names_the_line_and_the_remedy(ddad):
    write("int(x * y > 1)")
    answer = json.loads(ddad("explore mine.py costs.csv --json")[1])
    assert not answer["exact"]
    assert all(part in answer["reason"] for part in ("Line 4 of mine.py", "int(x * y > 1)", "Fix y"))


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ("", '"gap": null'),
        ("UTILITY_RANGE = (-1, 1)", '"obstacle": null'),
        ("UTILITY_RANGE = (-1, 0.5)", "outside UTILITY_RANGE"),
    ],
)
def test_a_guarantee_needs_a_declared_range(ddad, more, expected):
    write("int(x > instance)", f"generate = lambda rng: rng.uniform(0, 0.5)\n{more}")
    assert expected in "".join(ddad("explore mine.py --generate 40 --fix y 0 --repeats 0 --json")[1:])


def test_a_declared_k_that_the_pieces_disprove_is_refused(ddad):
    write("int(9.5 * x)", "generate = lambda rng: rng.random()\nBOUNDARIES, UTILITY_RANGE = 1, (0, 9)")
    assert "too few" in ddad("explore mine.py --generate 12 --fix y 0 --json")[2]


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("", 2, "a PATH is required"),
        ("costs.csv --fix z 1", 2, "no parameter “z”"),
        ("costs.csv --fix x 1 --fix y 1", 2, "not be fixed"),
        ("costs.csv --range x 2 1", 2, "the lower first"),
        ("costs.csv --range x a b", 2, "number"),
        ("--generate 2", 1, "needs a function generate"),
        ("costs.csv graph.col", 1, "different kinds"),
        ("costs.csv --data mine.py", 1, "one of the inputs"),
    ],
)
def test_refusals(ddad, words, status, message):
    write("0")
    answer = ddad(f"explore mine.py {words}")
    assert (answer[0], message in answer[2]) == (status, True), answer


def test_a_project_holds_a_module_from_a_folder_that_the_algorithm_adds(ddad):
    Path("lib").mkdir()
    Path("lib/limits.py").write_text("LIMIT = 0.25\n")
    write("int(x > LIMIT)", "import sys\nsys.path.append('lib')\nfrom limits import LIMIT\n")
    first = ddad("explore mine.py costs.csv --json --project mine.ddad")
    Path("lib").rename("gone")
    assert ddad("plot mine.ddad --json --trust")[:2] == (0, first[1])


@pytest.mark.parametrize(
    ("fixed", "phrase"), [("2", "(as in my paper)"), ("3", "(the values of as in my paper)")]
)
def test_a_default_stands_in_only_where_a_fixed_value_differs_from_its_own(ddad, fixed, phrase):
    write("1", 'DEFAULTS = {"as in my paper": {"x": 0.5, "y": 2}}\ngenerate = lambda rng: rng.random()\n')
    assert phrase in ddad(f"explore mine.py --generate 5 --fix y {fixed}")[1]


@pytest.mark.parametrize("move", [shutil.move, shutil.copytree])
def test_the_code_of_a_project_follows_its_folder(ddad, move):
    Path("old/out").mkdir(parents=True)
    Path("old/limits.py").write_text("LIMIT = 0.25\n")
    write("int(x > LIMIT)", "from limits import LIMIT\n")
    Path("mine.py").rename("old/mine.py")
    assert ddad("explore old/mine.py costs.csv --project old/out/mine.ddad")[0] == 0
    move("old", "new")
    Path("new/limits.py").write_text("LIMIT = 0.5\n")
    assert "limits.py" in ddad("plot new/out/mine.ddad --trust")[2]
    assert ddad("plot new/out/mine.ddad --trust --data new/limits.py")[0] == 1
    assert Path("new/limits.py").read_text() == "LIMIT = 0.5\n"


def test_a_file_that_the_algorithm_names_is_an_input(ddad):
    Path("limit.txt").write_text("0.25")
    write("int(x > LIMIT)", "import pathlib\nLIMIT = float(pathlib.Path('limit.txt').read_text())\n")
    assert "one of the inputs" in ddad("explore mine.py costs.csv --data limit.txt")[2]
    assert Path("limit.txt").read_text() == "0.25"

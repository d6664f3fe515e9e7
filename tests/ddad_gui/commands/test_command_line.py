import csv
import json
import re

import pytest
from scipy.optimize import linear_sum_assignment

from ddad_gui.headless.options import COMMANDS
from tests.ddad_gui.helpers import costs, write_costs


def test_json_is_one_object_and_nothing_else(ddad):
    status, out, err = ddad("match costs.csv --json")
    matrix = costs().data.values
    assert (status, err, json.loads(out)["cost"]) == (0, "", matrix[linear_sum_assignment(matrix)].sum())


@pytest.mark.parametrize("command", [*COMMANDS, "plot", "example"])
def test_help(ddad, command):
    status, out, _ = ddad(f"{command} --help")
    assert (status, "--plot FILE" in out) == (0, True)


@pytest.mark.parametrize(
    ("command", "shown", "hidden"),
    [
        ("match", "--to --layout --step", "--weights --test --holdout --seed"),
        ("learn", "--to --test", "--weights --step --pages"),
        ("mwis", "--weights --test", "--to --squared --dates"),
        ("align", "--encoding --test", "--to --weights --role --layout --separator"),
        ("bounds", "--figure", "--encoding --test --step"),
    ],
)
def test_help_shows_only_flags_that_apply(ddad, command, shown, hidden):
    flags = set(re.findall(r"^  (--[\w-]+)", ddad(f"{command} --help")[1], re.MULTILINE))
    assert set(shown.split()) <= flags
    assert not set(hidden.split()) & flags


@pytest.mark.parametrize(
    ("line", "status", "cause"),
    [
        ("match absent.csv", 1, "absent.csv"),
        ("learn costs.csv absent.csv", 1, "absent.csv"),
        ("match graph.col", 1, "graph.col"),
        ("match costs.csv --plot absent/figure.pdf", 1, "could not be written"),
        ("plot costs.csv", 1, "not a DDAD project"),
        ("match costs.csv --plot figure.bmp", 2, ".pdf or .svg or .png or .gif"),
        ("match costs.csv --figure absent", 2, "choose from"),
        ("match costs.csv --step 100000", 2, "--step must be"),
        ("mwis graph.col --alpha 3 1", 2, "lower value"),
        ("mwis graph.col other.col --at 1 0", 2, "--at needs one instance"),
        ("mwis graph.col --test ./graph.col", 1, "nothing is left to train on"),
        ("mwis *.absent", 1, "wildcard"),
        ("match costs.csv --layout round", 2, "matrix"),
        ("match costs.csv --role price=2", 2, "cost"),
        ("match costs.csv --all", 2, "--all needs --plot"),
        ("playground --rounds 100000000", 2, "at most"),
        ("bounds mwis --delta 2", 2, "below 1"),
        ("align pair.fa --gap-open 5", 2, "--gap-open does not apply"),
        ("align pair.fa --model edit --mode local", 2, "--mode does not apply"),
    ],
)
def test_refusals(ddad, line, status, cause):
    given, out, err = ddad(line)
    assert (given, out) == (status, "")
    assert cause in err


@pytest.mark.parametrize(("flags", "mode"), [("--model edit", "global"), ("--tool water", "local")])
def test_a_flag_may_repeat_what_the_others_imply(ddad, flags, mode):
    answer = ddad(f"align pair.fa {flags} --mode {mode}")
    assert answer == ddad(f"align pair.fa {flags}")
    assert answer[0] == 0


def test_a_bad_file_in_a_folder_is_reported_and_passed_over(ddad, tmp_path):
    (tmp_path / "days").mkdir()
    for day in range(10):
        write_costs(tmp_path / "days" / f"day{day}.csv", day)
    (tmp_path / "days" / "day5b.csv").write_text("1,2\n3\n")
    status, out, err = ddad("learn days --json")
    assert (status, len(json.loads(out)["test"])) == (0, 3)
    assert "day5b.csv, line 2" in err


def test_a_saved_project_redraws_the_same_figure_without_its_file(ddad, tmp_path):
    assert ddad("mwis graph.col --alpha 0 2 --plot first.svg --project work.ddad")[0] == 0
    (tmp_path / "graph.col").unlink()
    assert ddad("plot work.ddad --plot second.svg")[0] == 0
    assert (tmp_path / "first.svg").read_bytes() == (tmp_path / "second.svg").read_bytes()


def test_all_figures_the_timeline_and_the_data(ddad, tmp_path):
    (tmp_path / "small.csv").write_text("1,2\n1,5\n")
    assert ddad("match small.csv --plot all.png --all --dpi 40 --data data.csv")[0] == 0
    assert {path.suffix for path in tmp_path.glob("all-*")} == {".png", ".csv"}
    assert next(csv.reader((tmp_path / "data.csv").read_text("utf-8-sig").splitlines()))[:2] == [
        "plot",
        "layer",
    ]
    assert ddad("match small.csv --plot steps.pdf --pages")[0] == 0
    assert (tmp_path / "steps.pdf").read_bytes().count(b"/Type /Page ") > 2

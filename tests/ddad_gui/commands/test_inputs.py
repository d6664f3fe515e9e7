"""Which files a command reads, and which of them it holds out."""

import json
import shlex
from pathlib import Path

import pytest

from ddad_gui.library import ddad as library
from tests.ddad_gui.helpers import write_costs


@pytest.fixture
def days(ddad):
    """A folder of five days, with a symbolic and a hard link to the third beside it."""
    Path("days [1]").mkdir()
    for day in range(5):
        write_costs(Path(f"days [1]/day{day}.csv"), day)
    Path("soft.csv").symlink_to("days [1]/day2.csv")
    Path("hard.csv").hardlink_to("days [1]/day2.csv")
    return "days [1]"


@pytest.mark.parametrize(
    "spelling",
    ["{days}/day2.csv", "{here}/{days}/day2.csv", "{days}/../{days}/day2.csv", "soft.csv", "hard.csv", "so*"],
)
def test_a_test_file_in_the_folder_is_not_trained_on(ddad, days, spelling):
    test = spelling.format(days=days, here=Path.cwd())
    command = json.loads(ddad("learn --json", days, "--test", test)[1])
    for answer in command, library.learn(days, test=test).to_dict():
        assert answer["train"] == ["day0.csv", "day1.csv", "day3.csv", "day4.csv"]
        assert len(answer["test"]) == 1


def test_a_copy_of_a_test_file_is_not_trained_on(days):
    Path("copy.csv").write_bytes(Path(days, "day2.csv").read_bytes())
    assert "day2.csv" not in library.learn(days, test="copy.csv").to_dict()["train"]


def test_a_held_out_graph_takes_its_weight_file_with_it(ddad):
    Path("graphs").mkdir()
    for name in "abc":
        Path(f"graphs/{name}.edges").write_text(f"p q\nq r\nr {name}\n")
        Path(f"graphs/{name}.weights").write_text(f"p 1\nq 2\nr {ord(name)}\n{name} 4\n")
    files = json.loads(ddad("mwis graphs --test graphs/b.edges --json")[1])["files"]
    assert {each["name"]: each["test"] for each in files} == {"a.edges": 0, "b.edges": 1, "c.edges": 0}


def test_a_wildcard_that_the_shell_left_is_expanded(ddad, days):
    answer = json.loads(ddad("learn --holdout 0 --json", f"{days}/day?.csv")[1])
    assert answer["train"] == [f"day{day}.csv" for day in range(5)]
    assert library.learn("**/day[01].csv").to_dict()["train"] == ["day0.csv", "day1.csv"]
    assert "one of the inputs" in ddad("learn --save", f"{days}/day1.csv", f"{days}/*.csv")[2]


def test_the_answers_to_a_question_can_be_given_back(ddad):
    Path("doubt.csv").write_text("1,7,0.9\n1,8,0.1\n2,7,0.2\n2,8,0.8\n")
    status, _, errors = ddad("match doubt.csv")
    offered = [shlex.split(line.strip().split("  ")[0]) for line in errors.splitlines()[1:]]
    with pytest.raises(library.AmbiguousInputError, match="layout=") as question:
        library.match("doubt.csv")
    costs = [library.match("doubt.csv", **answer).cost for answer in question.value.answers]
    assert costs == [json.loads(ddad("match doubt.csv --json", *flags)[1])["cost"] for flags in offered]
    assert (status, min(costs)) == (1, pytest.approx(0.3))


def test_a_runaway_count_is_refused(ddad):
    Path("rule.py").write_text(
        "PARAMETERS = {'x': (0, 1)}\nrun = utility = lambda a, x: 0\ngenerate = lambda rng: 0\n"
    )
    status, _, errors = ddad("explore rule.py --generate 100000000")
    assert (status, "--generate" in errors, "100,000," in errors) == (2, True, True)

import json

import pytest

from ddad_gui.cli import main
from ddad_gui.studies.matching.settings import MATCH, MATCH_ALL
from tests.ddad_gui.studies.look import Look, holding

DAYS = {
    "2025-03-02": "Ada,P,1 Ada,Q,5 Bo,P,7 Bo,Q,2",
    "2025-03-01": "Ada,P,3 Bo,P,4 Cy,P,9 Cy,Q,1 Cy,R,2",
    "2025-03-03": "Ada,P,2 Ada,Q,4 Cy,P,3 Cy,Q,9",
}


@pytest.fixture
def match(tmp_path, capsys):
    lines = [f"{day},{pair}" for day, pairs in DAYS.items() for pair in pairs.split()]
    (path := tmp_path / "month.csv").write_text("\n".join(["date,driver,job,cost", *lines]))

    def run(*flags):
        status, (out, err) = main(["match", str(path), "--json", *map(str, flags)]), capsys.readouterr()
        return err if status else json.loads(out)

    return run


@pytest.mark.parametrize(
    ("flags", "costs"),
    [
        ([], [None, 3, 7]),
        (["--largest"], [4, 3, 7]),
        (["--maximize"], [None, 12, 11]),
        (["--force", "Ada", "Q"], [None, 12, 7]),
        (["--forbid", "Cy", "P", "--forbid", "Bo", "Q"], [None, 12, 11]),
    ],
)
def test_each_day_is_solved_in_date_order(match, flags, costs):
    assert [day["cost"] for day in match(*flags)["instances"]] == costs


def test_the_table_has_margins_and_a_line_for_the_day_with_no_matching(match, tmp_path):
    days = match("--margins", "--figure", "assignment", "--data", tmp_path / "out.csv")["instances"]
    assert [day["margins"] for day in days] == [None, [[9, 9], [9, 9]], [[4, 4], [4, 4]]]
    _, failed, first, *_ = (tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()
    assert "No matching" in failed
    assert first.endswith("Ada,P,1,matched,Q,9")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--force", "Zed", "P"], "no driver “Zed”"),
        (["--force", "Ada", "P", "--force", "Bo", "P"], "contradicts"),
        (["--force", "Ada", "P", "--forbid", "Ada", "P"], "contradicts"),
        (["--instance", "2025-03-01", "--force", "Ada", "Q"], "not allowed"),
    ],
)
def test_a_pair_that_cannot_be_forced_is_refused(match, flags, cause):
    assert cause in match(*flags)


def test_choosing_a_line_opens_that_instance():
    look = Look(holding(MATCH_ALL, [[1]], [[4, 2]]).with_settings(MATCH, maximize=True))
    look.visit_everything()
    assert [day["cost"] for day in look.json["instances"]] == [1, 4]
    assert Look(look.pick(1)).json["cost"] == 4

"""The screens of a user's algorithm on one instance."""

import math

import numpy as np
import pytest

from ddad_gui.cli import main
from ddad_gui.figure.page import PageSetup, for_page
from ddad_gui.studies.blocks import Choice, Code, Range, Slider, SourceLine
from ddad_gui.studies.catalogue import STUDIES
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.own.difference import difference_rows
from ddad_gui.studies.own.opening import with_script
from ddad_gui.studies.own.script import LiveScript
from ddad_gui.studies.own.settings import EXPLORE
from ddad_gui.workspace import project
from engine.instances import LiveData
from engine.tracing.outcomes import Outcome, frozen
from tests.ddad_gui.studies.look import Look, holding


def look_at(run, parameters, instance=0, **declared):
    declared = declared or {"utility": lambda _, outcome: len(outcome)}
    script = LiveScript.holding({"run": run, "PARAMETERS": parameters, **declared})
    return Look(with_script(holding(EXPLORE, LiveData.of(instance)), script))


def control(look, label, kind=Slider):
    return next(block for block in look.blocks(kind) if block.label == label)


def changed(look, label, value, kind=Slider):
    return Look(control(look, label, kind).edit(value)(look.workspace))


def thresholds(_, x, y=0.0, z=0.0):
    taken = {"a"}
    if x + y > 1 + z:
        taken = {"b", "c"}
    if x > 1.75:
        taken.add("d")
    return taken


def disc(_, x, y):
    if x * x + y * y < 1:
        return {"near"}
    return {"far", "away"}


@pytest.mark.parametrize(
    ("x", "line", "facts"),
    [
        (1, "if x + y > 1 + z:", {"Utility": "1 → 2", "Removed": "a", "Added": "b, c"}),
        (1.75, "if x > 1.75:", {"Utility": "2 → 3", "Added": "d"}),
    ],
)
def test_a_clicked_breakpoint_shows_its_line_of_code_and_both_outcomes(x, line, facts):
    look = look_at(thresholds, {"x": (0, 2)})
    clicked = look.after(look.click("pieces", x + 0.01, 0))
    [source] = clicked.blocks(SourceLine)
    assert (source.file, source.text) == (__file__, line)
    sides = clicked.blocks(Code)[0].lines[1::2]
    assert sides == [Outcome(frozen(thresholds(0, x + side)), 0).text for side in (-0.1, 0.1)]
    assert facts.items() <= clicked.facts.items()
    assert not look.after(look.drag("pieces", (0, 0), (x + 0.01, 0))).blocks(SourceLine)


@pytest.mark.parametrize(
    ("point", "line"), [((0.31, 0.7), "if x + y > 1 + z:"), ((1.74, 1.2), "if x > 1.75:")]
)
def test_a_clicked_boundary_of_a_plane_shows_its_line_of_code(point, line):
    look = look_at(thresholds, {"x": (0, 2), "y": (0, 2)})
    assert not look.blocks(SourceLine)
    assert "boundary" in look.hover("plane", *point)
    assert [source.text for source in look.after(look.click("plane", *point)).blocks(SourceLine)] == [line]


def test_a_curved_boundary_of_a_sampled_plane_shows_its_line_too():
    look = look_at(disc, {"x": (0, 1.5), "y": (0, 1.5)})
    assert "sampled" in look.shown.plot("plane").title
    for angle in 0.2, 0.8, 1.4:
        clicked = look.after(look.click("plane", math.cos(angle), math.sin(angle)))
        assert [source.text for source in clicked.blocks(SourceLine)] == ["if x * x + y * y < 1:"]
        assert clicked.facts["Removed"] == "near"


def test_a_tie_with_an_outcome_of_its_own_is_marked_at_the_cursor():
    look = look_at(lambda _, x, y: "tie" if x == y else "no", {"x": (0, 1), "y": (0, 1)})
    assert cursor.outcome(look.scene).key == "no"
    tie = look.after(look.workspace.with_view(EXPLORE, cursor=("0.5", "0.5")))
    assert tie.layer("plane", "cursor text").texts[0].endswith("3")
    assert not any(key.startswith("cursor") for key in for_page(tie.shown, PageSetup()).plots[0].layers)


def test_outcomes_are_written_inside_their_parts_and_zooming_finds_room_for_more():
    look = look_at(thresholds, {"x": (0, 2), "y": (0, 2)})

    def labels(each):
        layers = each.shown.plot("plane").layers
        return {mark.texts[0]: (mark.x, mark.y) for key, mark in layers.items() if key.endswith("line 1")}

    zoomed = look.after(look.workspace.with_zoom(EXPLORE, "plane", {"plane": (1.6, 2, 0, 1)}))
    assert "{b, c, d}" in labels(zoomed).keys() - labels(look).keys()
    assert {"{a}", "{b, c}"} <= labels(look).keys()
    for text, point in [*labels(look).items(), *labels(zoomed).items()]:
        assert not text.startswith("{") or text == Outcome(frozen(thresholds(0, *point)), 0).text


def test_another_parameter_moves_the_slice_and_is_named_with_its_value():
    look = look_at(thresholds, {"x": (0, 2), "y": (0, 2), "z": (-1, 1)})
    moved = changed(look, "z", 0.5)
    assert cursor.cursor(moved.scene).coordinates == cursor.cursor(look.scene).coordinates
    assert all("z = 0.5" in shown.caption for shown in moved.drawn.values())
    assert "z = 0.5" in moved.summary
    assert (look.result.value_at({"x": 1, "y": 0.2}), moved.result.value_at({"x": 1, "y": 0.2})) == (2, 1)


def test_many_equal_parameters_are_counted_on_a_figure_and_named_in_the_summary():
    ranges = {f"w{at}": (-1, 1) for at in range(19)} | {"k": range(1, 4)}
    look = look_at(lambda _, k, **weights: [0] * k * (sum(weights.values()) > 0), ranges)
    assert all(text in look.shown.caption for text in ("k = 2", "17", "0"))
    assert len(look.shown.caption) < 100
    assert all(f"w{at} = 0" in look.summary for at in range(2, 19))
    assert len(look.blocks(Slider)) == 20


def test_any_one_or_two_are_the_axes_and_the_slice_goes_through_the_cursor():
    look = changed(
        changed(look_at(thresholds, {"x": (0, 2), "y": (0, 2), "z": (-1, 1)}), "x", 0.5), "y", 0.75
    )
    line = changed(changed(look, "x axis", 2, Choice), "y axis", 0, Choice)
    assert (line.json["axes"], line.json["fixed"]) == (["z"], {"x": 0.5, "y": 0.75})
    assert [piece["range"] for piece in line.json["pieces"]] == [[-1, 0.25], [0.25, 1]]
    assert changed(line, "range", (0, 0.5), Range).json["pieces"][0]["range"] == [0, 0.25]
    assert changed(look, "x axis", 1, Choice).json["axes"] == ["y", "x"]


def test_each_kind_of_parameter_has_its_axis_and_its_control():
    def run(_, k, metric, rate):
        return list(range(k // 2 + (metric == "b") + (rate > 1)))

    look = look_at(run, {"k": range(1, 6), "metric": ["a", "b"], "rate": (1e-3, 1e3)})
    plot = look.shown.plot("plane")
    assert (plot.x.integer, list(plot.y.ticks.values())) == (True, ["a", "b"])
    assert (control(look, "k").integer, control(look, "rate").log) == (True, True)
    assert control(look, "metric", Choice).options == ["a", "b"]
    assert cursor.cursor(look.after(look.click("plane", 2.4, 0.55)).scene).coordinates == (2, 1)
    mixed = changed(look, "x axis", 2, Choice)
    assert mixed.shown.plot("plane").x.log
    assert mixed.after(mixed.click("plane", 1.05, 0.9)).blocks(SourceLine)
    for each in look, mixed, changed(look, "y axis", 0, Choice):
        each.visit_everything()


def test_a_curved_cost_is_drawn_as_it_is_and_the_cursor_starts_at_its_least():
    look = look_at(
        lambda _, x: (x - 0.3) ** 2 + (x > 0.8), {"x": (0, 1)}, cost=lambda _, outcome: outcome + 2
    )
    curve = look.layer("pieces", "pieces")
    inside = curve.x < 0.79
    assert inside.sum() > 100
    assert curve.y[inside] == pytest.approx((curve.x[inside] - 0.3) ** 2 + 2)
    assert look.shown.plot("pieces").y.label == "cost"
    assert cursor.cursor(look.scene).t == pytest.approx(0.3, abs=0.01)
    assert look.after(look.click("pieces", 0.8, 2)).facts["Cost"] == "2.25 → 3.25"


def test_a_sloping_region_is_shaded_by_its_value():
    look = look_at(
        lambda _, x, y: x + 2 * y if x < 0.5 else 0.0, {"x": (0, 1), "y": (0, 1)}, utility=lambda _, v: v
    )
    bands = look.layer("plane", "regions")
    middles = np.array([shape.mean(axis=0) for shape in bands.shapes])
    assert len(middles) > 20
    assert bands.values == pytest.approx(np.where(middles[:, 0] < 0.5, middles @ (1, 2), 0), abs=0.06)
    look.visit_everything()


@pytest.mark.parametrize(
    ("before", "after", "rows"),
    [
        ([0, 0, 1, 1], [0, 1, 1, 1], [("At [1]", "0 → 1")]),
        ([3, 5], [3, 8, 9], [("Removed", "5"), ("Added", "8, 9")]),
        ((1, 0.30000001), (None, 0.3), [("At [0]", "1 → None")]),
        (
            {"cut": {1}, "size": 1 / 3},
            {"cut": {2}, "size": 2 / 3},
            [("Removed [cut]", "1"), ("Added [cut]", "2"), ("At [size]", "0.333333 → 0.666667")],
        ),
        ([0] * 9, [1] * 9, [*((f"At [{at}]", "0 → 1") for at in range(4)), ("…", "and 5 more")]),
        ("left", "right", []),
    ],
)
def test_the_difference_of_two_outcomes(before, after, rows):
    assert difference_rows(Outcome(frozen(before), 0), Outcome(frozen(after), 0)) == rows


def test_flags_take_choices_and_whole_numbers_and_a_project_keeps_them(tmp_path, capsys):
    (path := tmp_path / "rule.py").write_text(
        'PARAMETERS = {"x": (0, 1), "k": range(1, 9), "metric": ["a", "b"]}\n'
        "def generate(rng): return 0\n"
        "def run(_, x, k, metric): return [metric] * k\n"
        "def cost(_, outcome): return len(outcome)\n"
    )
    flags = ["explore", str(path), "--axes", "k", "metric", "--range", "k", "2", "4", "--fix", "x", "0.25"]
    assert main([*flags, "--cursor", "3", "b", "--project", str(tmp_path / "saved.ddad")]) == 0
    printed = capsys.readouterr().out
    assert all(text in printed for text in ("x = 0.25", "k = 3, metric = b", "[b, b, b]"))
    saved = Look(project.load(tmp_path / "saved.ddad", STUDIES))
    assert (cursor.cursor(saved.scene).point, len(saved.json["regions"])) == ((0.25, 3, 1), 6)
    assert main([*flags, "--cursor", "3", "c"]) == 1
    assert "one of a, b" in capsys.readouterr().err

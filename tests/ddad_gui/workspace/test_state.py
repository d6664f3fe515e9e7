import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pytest

from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.history import History
from ddad_gui.workspace.sets import with_opened, with_reread
from ddad_gui.workspace.settings import changed, format_number, parse_number, setting
from ddad_gui.workspace.state import Split, StudyDeclaration, Workspace
from engine.errors import InputError
from engine.formats.reading import Source
from tests.ddad_gui.helpers import costs, graph


@dataclass(frozen=True)
class Knobs:
    risk: float = setting(0.5, "Risk", "", minimum=0, maximum=1, exclusive=True, slider="linear")
    span: tuple[float, float] | None = setting(None, "Span", "", minimum=0, infinite=True, ordered=True)
    mode: Literal["a", "b"] = setting("a", "Mode", "")
    row: int = setting(0, "Row", "", per_instance=True)


@dataclass(frozen=True)
class Sight:
    labels: bool = setting(False, "Labels", "")
    cursor: float = 0


STUDY = StudyDeclaration("knobs", Knobs, Sight)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"risk": 0}, "Risk must be above 0"),
        ({"risk": 1}, "Risk must be below 1"),
        ({"risk": math.nan}, "finite"),
        ({"span": (2, 1)}, "lower value"),
        ({"span": (-1, 1)}, "at least 0"),
        ({"mode": "c"}, "one of a, b"),
    ],
)
def test_a_bad_setting_is_refused_by_name(changes, cause):
    with pytest.raises(InputError, match=cause):
        changed(Knobs(), **changes)


def test_infinity_passes_where_it_is_declared():
    assert changed(Knobs(), span=(0, math.inf)).span == (0, math.inf)


def marks(workspace):
    return [each.test for each in workspace.instances]


def test_the_last_cost_matrices_are_held_out_from_four_on():
    assert (Split().held_out("costs", 3), Split().held_out("costs", 10)) == (set(), {7, 8, 9})


def test_instances_have_no_marks_but_the_users():
    workspace = Workspace().adding(map(graph, range(20)))
    assert not any(marks(workspace))
    assert marks(workspace.marking({2}, test=True)) == [False, True] + [False] * 18


def names(workspace, kind="costs"):
    return [each.name for each in workspace.of_kind(kind)]


def from_files(folder, *seeds):
    return [replace(costs(seed), sources=(Source(f"{folder}/day{seed}.csv"),)) for seed in seeds]


def test_what_is_added_together_is_a_set_with_marks_of_its_own():
    workspace = Workspace().adding(map(costs, range(4))).marking({1}, test=True).adding([costs(9)])
    assert (names(workspace), workspace.marked) == (["day 9"], set())
    assert (len(names(workspace.selecting(2))), workspace.selecting(2).marked) == (4, {"costs"})
    assert list(workspace.sets) == ["day", "day 9"]


def test_a_test_file_that_is_opened_again_through_its_folder_counts_once():
    workspace = with_opened(Workspace(), from_files("/data/may/../may", 2)).marking({1}, test=True)
    workspace = with_opened(workspace, from_files("/data/may", 1, 2, 3, 3))
    assert (list(workspace.sets), marks(workspace)) == (["may"], [False, True, False])
    again = with_opened(workspace, from_files("/data/may", 2))
    assert (marks(again), again.selected("costs").name) == ([False, True, False], "day 2")


def test_opening_some_files_of_a_set_leaves_it_whole_and_joining_them_counts_each_once():
    workspace = with_opened(Workspace(), from_files("/may", 1, 2, 3))
    workspace = with_opened(workspace, from_files("/may", 3, 4)).marking({4}, test=True)
    assert [len(members) for members in workspace.sets.values()] == [3, 2]
    joined = workspace.grouping(range(1, 6), "all")
    assert (names(joined), marks(joined)) == (
        [f"day {day}" for day in range(1, 5)],
        [False, False, True, False],
    )


def test_files_that_are_read_another_way_stay_in_their_set_or_join_that_of_their_folder():
    workspace = with_opened(Workspace(), from_files("/may", 1, 2, 3)).marking({2}, test=True)
    again = with_reread(workspace, [*from_files("/may", 2, 2, 4), *from_files("/june", 1)])
    assert [len(members) for members in again.sets.values()] == [5, 1]
    assert names(again) == ["day 1", "day 2", "day 2", "day 3", "day 4"]
    assert (marks(again)[:3], len({each.id for each in again.instances})) == ([False, True, False], 6)


def test_removing_the_selected_instance_keeps_its_set_selected():
    workspace = Workspace().adding([costs(0)]).adding([costs(1), costs(2)])
    assert names(workspace.removing({2})) == ["day 2"]


@pytest.mark.parametrize("value", [0, -7, 2**50, 10**400, 3 * 10**12, 2**70 + 1])
def test_a_whole_number_is_read_back_exactly(value):
    assert parse_number(format_number(value), int) == value
    assert len(format_number(value)) < 25


def test_powers_are_numbers():
    assert [parse_number(text, int) for text in ("2^50", "1e400", "-2^4")] == [2**50, 10**400, -16]
    assert [parse_number(text, float) for text in ("2^-3", "−0.5", "∞")] == [0.125, -0.5, math.inf]


@pytest.mark.parametrize(
    ("text", "kind", "cause"),
    [
        ("1.5", int, "whole"),
        ("2^-1", int, "whole"),
        ("9^99999999999", int, "digits"),
        ("1e999999999", int, "digits"),
        ("1e400", float, "large"),
        ("2^5000", float, "large"),
        ("1,5", float, "point"),
        ("2^", float, "not a number"),
    ],
)
def test_a_bad_number_is_refused_at_once(text, kind, cause):
    with pytest.raises(InputError, match=cause):
        parse_number(text, kind)


def test_another_instance_resets_only_what_belonged_to_the_last():
    workspace = Workspace().with_settings(STUDY, row=3, mode="b").with_view(STUDY, labels=True, cursor=2)
    fresh = workspace.reset_page(STUDY)
    assert (fresh.settings(STUDY), fresh.view(STUDY)) == (Knobs(mode="b"), Sight(labels=True))


def test_a_slider_keeps_the_zoom_and_a_new_range_ends_it():
    zoomed = Workspace().with_zoom(STUDY, "map", {"plot": (0, 1, 0, 1)})
    assert zoomed.with_settings(STUDY, risk=0.2).page(STUDY).zoom
    assert not zoomed.with_settings(STUDY, span=(0, 9)).page(STUDY).zoom


def test_a_gesture_is_one_step_of_undo():
    history, drag = History(Workspace()), object()
    for cursor in (1, 2, 3):
        history.push(history.current.with_view(STUDY, cursor=cursor), drag)
    history.push(history.current.with_view(STUDY, cursor=4))
    seen = []
    for move in (history.undo, history.undo, history.undo, history.redo):
        move()
        seen.append(history.current.view(STUDY).cursor)
    assert seen == [3, 0, 0, 3]


def test_the_cache_forgets_what_was_used_longest_ago():
    cache, computed = Cache(25_000), []
    for key in "abacab":
        cache.get(key, lambda key=key: computed.append(key) or np.zeros(1250))
    assert computed == list("abcb")

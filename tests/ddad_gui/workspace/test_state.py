import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pytest

from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.history import History
from ddad_gui.workspace.settings import changed, setting
from ddad_gui.workspace.state import Slot, Split, Workspace
from engine.errors import InputError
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


SLOT = Slot("knobs", Knobs, Sight)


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


def test_the_users_marks_survive_more_files():
    workspace = Workspace().adding(map(costs, range(4))).marking({1}, test=True).adding([costs(9)])
    assert marks(workspace) == [True, False, False, False, False]


def test_another_instance_resets_only_what_belonged_to_the_last():
    workspace = Workspace().with_settings(SLOT, row=3, mode="b").with_view(SLOT, labels=True, cursor=2)
    fresh = workspace.afresh(SLOT)
    assert (fresh.settings(SLOT), fresh.view(SLOT)) == (Knobs(mode="b"), Sight(labels=True))


def test_a_slider_keeps_the_zoom_and_a_new_range_ends_it():
    zoomed = Workspace().with_zoom(SLOT, "map", {"plot": (0, 1, 0, 1)})
    assert zoomed.with_settings(SLOT, risk=0.2).page(SLOT).zoom
    assert not zoomed.with_settings(SLOT, span=(0, 9)).page(SLOT).zoom


def test_a_gesture_is_one_step_of_undo():
    history, drag = History(Workspace()), object()
    for cursor in (1, 2, 3):
        history.push(history.current.with_view(SLOT, cursor=cursor), drag)
    history.push(history.current.with_view(SLOT, cursor=4))
    seen = []
    for move in (history.undo, history.undo, history.undo, history.redo):
        move()
        seen.append(history.current.view(SLOT).cursor)
    assert seen == [3, 0, 0, 3]


def test_the_cache_forgets_what_was_used_longest_ago():
    cache, computed = Cache(25_000), []
    for key in "abacab":
        cache.get(key, lambda key=key: computed.append(key) or np.zeros(1250))
    assert computed == list("abcb")

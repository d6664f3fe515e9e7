import numpy as np
import pytest

from engine.formats import packed, sorting
from engine.formats.sorting import sort, sort_with_order
from engine.work import INLINE, Cancelled, Progress, Work

KEYS = np.random.default_rng(0).integers(0, 2000, 3001)


@pytest.fixture(autouse=True)
def short_steps(monkeypatch):
    monkeypatch.setattr(sorting, "_LONGEST_STEP", 1000)


@pytest.mark.parametrize("keys", [KEYS, KEYS << 50])
def test_sorting_in_steps_agrees_with_numpy(keys):
    ordered, order = sort_with_order(keys.copy(), INLINE)
    assert np.array_equal(order, np.argsort(keys, kind="stable"))
    assert np.array_equal(ordered, np.sort(keys))


def test_a_long_sort_can_be_cancelled_midway():
    answers = iter([False, False, False, True])
    with pytest.raises(Cancelled):
        sort(KEYS.copy(), Work(progress=Progress(cancelled=lambda: next(answers))))


@pytest.mark.parametrize("mixer", [packed._MIXER, np.uint64(0)], ids=["usual", "all hashes equal"])
def test_cells_get_codes_in_order_of_first_appearance(monkeypatch, mixer):
    monkeypatch.setattr(packed, "_MIXER", mixer)
    cells = [f"é{'x' * (key % 20)}{key % 50}" for key in KEYS]
    [column] = packed.split_columns("".join(f'1,"{cell}"\n' for cell in cells), ",", 2, [1])
    codes, distinct = packed.factorise(column)
    assert packed.unpack(distinct) == list(dict.fromkeys(cells))
    assert packed.unpack(distinct[codes]) == cells

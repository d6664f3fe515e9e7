import numpy as np
import pytest

from engine.formats.sorting import sort, sorting_order
from engine.work import INLINE, Cancelled, Progress, Work

KEYS = np.random.default_rng(0).integers(0, 200_000, 300_001)


def test_sorting_in_steps_agrees_with_numpy():
    order = sorting_order(KEYS, INLINE)
    assert np.array_equal(np.sort(order), np.arange(len(KEYS)))
    assert np.array_equal(KEYS[order], np.sort(KEYS))
    assert np.array_equal(sort(KEYS.copy(), INLINE), np.sort(KEYS))


@pytest.mark.parametrize("sorter", [sort, sorting_order])
def test_a_long_sort_can_be_cancelled_midway(sorter):
    answers = iter([False, False, False, True])
    with pytest.raises(Cancelled):
        sorter(KEYS.copy(), Work(progress=Progress(cancelled=lambda: next(answers))))

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from engine.work import Cancelled, Progress, Work


@pytest.fixture
def pool():
    with ThreadPoolExecutor(1) as executor:
        yield executor


def test_answers_keep_the_order_of_the_items_and_progress_ends_at_one(pool):
    shares = []
    work = Work(pool, Progress(report=lambda share, _: shares.append(share)))
    assert work.map(lambda item, _: item * item, range(20), "Squaring") == [item * item for item in range(20)]
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_nested_maps_do_not_deadlock_one_thread(pool):
    def row(factor, inner):
        return inner.map(lambda item, _: factor * item, [1, 2])

    assert Work(pool).map(row, [1, 10]) == [[1, 2], [10, 20]]


def test_cancelling_stops_running_tasks_and_starts_no_more(pool):
    stop, started = threading.Event(), []

    def spin(item, inner):
        started.append(item)
        stop.set()
        while True:
            inner.check()

    with pytest.raises(Cancelled):
        Work(pool, Progress(cancelled=stop.is_set)).map(spin, range(1000))
    pool.shutdown()
    assert len(started) < 500


def test_a_callees_partial_results_are_wrapped_or_dropped():
    seen = []
    work = Work(progress=Progress(partial=lambda build: seen.append(build())))
    work.wrapping(lambda part: ("whole", part)).partial(lambda: 1)
    work.wrapping(None).partial(lambda: 2)
    assert seen == [("whole", 1)]

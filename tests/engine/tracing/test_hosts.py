"""A user's code in processes of its own, where nothing that it does can hurt the caller."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from engine.errors import AlgorithmError
from engine.instances import OwnData
from engine.tracing.family import TracedFamily
from engine.tracing.hosts import InProcesses
from engine.tracing.modules import Program
from engine.work import INLINE, Cancelled, Progress, Work
from tests.engine.tracing.helpers import source, traced, whole

INSTANCE = OwnData.seeded(3)
GENERATE = "def generate(rng):\n    return rng.uniform(1, 9, (40, 2)).tolist()\n"


def explore(body, work=INLINE, timeout=20):
    family = TracedFamily.of(InProcesses(Program("mine.py", source(body) + GENERATE), timeout))
    return family.partition(INSTANCE, whole(family), work)


def test_several_processes_find_what_one_finds_in_place():
    body = """import time; time.sleep(0.002)
    return sorted(range(40), key=lambda i: items[i][0] * x - items[i][1])[:5]"""
    partials = []
    with ThreadPoolExecutor(2) as pool:
        shared = explore(body, Work(pool, Progress(partial=lambda build: partials.append(build()))))
    alone = traced(source(body), np.random.default_rng((3,)).uniform(1, 9, (40, 2)).tolist())
    assert shared.exact
    assert shared.outcomes == alone.outcomes
    assert [piece.high for piece in shared.pieces] == pytest.approx([piece.high for piece in alone.pieces])
    assert len(partials) == 1
    assert not any(each.finished for each in partials)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return items[99]", r"mine.py, line 8: IndexError.*\(at x = .*\n    return items\[99\]"),
        ("return (", "line 8: SyntaxError"),
        ("import os; os._exit(3)", "status 3"),
        ("import ctypes; ctypes.string_at(0)", "ended its process"),
        ("raise SystemExit", "line 8: SystemExit"),
        ("return input()", "line 8: EOFError"),
        ("return object()", "run returned a value of type object"),
        ("return run(items, x)", "RecursionError"),
    ],
)
def test_a_fault_costs_one_message(body, message):
    with pytest.raises(AlgorithmError, match=message):
        explore(body)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a process's memory")
def test_runaway_memory_is_an_error_at_its_line():
    with pytest.raises(AlgorithmError, match=r"line 8: .*MemoryError"):
        explore("return len(np.empty(9 << 30, np.uint8))")


def test_an_endless_loop_is_named():
    with pytest.raises(AlgorithmError, match="line 8: One run was still going"):
        explore("while True: pass", timeout=1)


def test_cancel_ends_an_endless_loop():
    stop = time.monotonic() + 1
    with pytest.raises(Cancelled):
        explore(
            "while True: pass", Work(None, Progress(cancelled=lambda: time.monotonic() > stop)), timeout=1000
        )


def test_what_is_written_to_the_streams_does_not_reach_the_pipe():
    assert explore("import os; os.write(1, b'noise'); return x > 0.5").exact


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("del PARAMETERS", "needs PARAMETERS"),
        ("del utility", "needs a function utility"),
        ("UTILITY_RANGE = 1, 0", "UTILITY_RANGE must be two"),
        ("run = 3", "“run” must be a function"),
        ("PARAMETERS = {'x': (1, 0)}", "range of x"),
        ("DEFAULTS = {'x': 1}", "DEFAULTS must name"),
        ("DEFAULTS = {'usual': {'z': 1}}", "no parameter “z”"),
        ("def utility(items, outcome): pass", "finite number, not None"),
    ],
)
def test_a_wrong_declaration_is_named(change, message):
    with pytest.raises(AlgorithmError, match=message):
        traced(source("return 1") + change)

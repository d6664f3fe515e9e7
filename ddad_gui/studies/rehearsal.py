"""Compiling the kernels ahead of the first click, by running examples in a process of its own.

The process works at the lowest priority, and ends as soon as its standard input is closed.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from threading import Thread
from zlib import crc32

import numpy as np

from ddad_gui.studies import running
from ddad_gui.studies.catalogue import EXAMPLES, STUDIES
from ddad_gui.workspace.state import Instance, Workspace
from engine.instances import Costs

LIKELIEST_FIRST = (
    *("hungarian-method", "why-not-nearest", "mwis-pieces", "alignment-table", "large-matching"),
    *("step-and-project", "online-duals", "mwis-plane", "mwis-tuning", "alignment-plane"),
)
"""Between them they use every kernel that the gallery does."""


def begin() -> subprocess.Popen[bytes]:
    """Whoever holds the result keeps the process alive, and no longer."""
    flags = getattr(subprocess, "IDLE_PRIORITY_CLASS", 0) | getattr(subprocess, "CREATE_NO_WINDOW", 0)
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=quiet,
        stderr=quiet,
        creationflags=flags,
    )
    with suppress(OSError):
        if sys.platform != "win32":
            os.setpriority(os.PRIO_PROCESS, process.pid, 19)
        if sys.platform == "linux":
            os.sched_setscheduler(process.pid, os.SCHED_IDLE, os.sched_param(0))
    return process


def _workspaces() -> Iterator[Workspace]:
    """The examples, and then the kinds of costs that only people's own files have."""
    for name in LIKELIEST_FIRST:
        yield next(each for each in EXAMPLES if each.name == name).build()
    matrix = np.random.default_rng(0).integers(0, 100, (210, 210))
    rows, columns = np.indices((8, 8)).reshape(2, -1)
    for costs in Costs.sparse((8, 8), rows, columns, matrix[rows, columns]), Costs.dense(matrix):
        yield Workspace().adding([Instance("", costs)]).showing(STUDIES["match"])


def _stamp() -> Path | None:
    """A file in numba's cache that says that the work is done for this code. None without a cache."""
    import numba

    import engine
    from engine.matching import dense

    folder = next(each.stats.cache_path for each in vars(dense).values() if hasattr(each, "stats"))
    sources = sorted(Path(engine.__file__).parent.rglob("*.py"))
    state = numba.__version__, sys.version, [each.stat().st_mtime for each in sources]
    return Path(folder) / f"rehearsed-{crc32(repr(state).encode()):x}" if folder else None


def rehearse(workspace: Workspace) -> None:
    answer = running.solve(STUDIES[workspace.study], workspace)
    for exhibit in answer.exhibits:
        scene = answer.scene(workspace, chart=exhibit.name)
        answer.draw(scene)
        answer.behaviour.inspect(scene)


def _end_with_input() -> None:
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    Thread(target=_end_with_input, daemon=True).start()
    if (stamp := _stamp()) and not stamp.exists():
        for each in _workspaces():
            rehearse(each)
        stamp.touch()

"""Filling numba's cache before the first click, by running examples in a process of low priority."""

import sys
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

import numpy as np

from ddad_gui.studies import running
from ddad_gui.studies.catalogue import EXAMPLES, STUDIES
from ddad_gui.workspace.state import Instance, Workspace
from engine.child_process import ChildProcess
from engine.compiling import should_compile
from engine.instances import Costs

LIKELIEST_FIRST = (
    *("hungarian-method", "why-not-nearest", "mwis-pieces", "alignment-table", "large-matching"),
    *("step-and-project", "online-duals", "mwis-plane", "mwis-tuning", "alignment-plane"),
)
"""Between them they use every kernel that the gallery does."""


def start_precompiling() -> ChildProcess:
    """Start the process. It ends when it is done, or with this one."""
    child = ChildProcess(low_priority=True)
    child.finish_with(_precompile)
    return child


def _workspaces() -> Iterator[Workspace]:
    """Yield the examples, and then the kinds of costs that only people's own files have."""
    for name in LIKELIEST_FIRST:
        yield next(each for each in EXAMPLES if each.name == name).build()
    matrix = np.random.default_rng(0).integers(0, 100, (210, 210))
    rows, columns = np.indices((8, 8)).reshape(2, -1)
    for costs in Costs.sparse((8, 8), rows, columns, matrix[rows, columns]), Costs.dense(matrix):
        yield Workspace().adding([Instance("", costs)]).showing(STUDIES["match"])


def _stamp() -> Path | None:
    """Return the file in numba's cache that marks this code as compiled, or None without a cache."""
    import numba

    import engine
    from engine.online import kernels

    folder = next(each.stats.cache_path for each in vars(kernels).values() if hasattr(each, "stats"))
    sources = sorted(Path(engine.__file__).parent.rglob("*.py"))
    state = numba.__version__, sys.version, [each.stat().st_mtime for each in sources]
    return Path(folder) / f"precompiled-{crc32(repr(state).encode()):x}" if folder else None


def _precompile() -> None:
    """Run and draw each workspace, unless that was done before."""
    if (stamp := _stamp()) is None or stamp.exists():
        return
    should_compile(np.inf)  # Small examples would otherwise be interpreted, and compile nothing.
    for workspace in _workspaces():
        answer = running.solve(STUDIES[workspace.study], workspace)
        for exhibit in answer.exhibits:
            scene = answer.scene(workspace, chart=exhibit.name)
            answer.draw(scene)
            answer.behaviour.inspect(scene)
    stamp.touch()

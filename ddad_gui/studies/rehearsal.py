"""Compiling the kernels ahead of the first click, by running the gallery:  python -m MODULE PART PARTS

It works at the lowest priority, and ends as soon as its standard input is closed.
"""

import os
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from threading import Thread
from zlib import crc32

# Each list shares its kernels, and has its likeliest first clicks in front.
_TASKS = (
    ("hungarian-method", "why-not-nearest", "repair", "hall-violator", "large-matching", "duals-by-place"),
    ("mwis-pieces", "mwis-plane", "mwis-decoys", "mwis-tuning", "proof-counting", "curve-loose"),
    ("step-and-project", "online-duals", "knapsack", "routing"),
    ("alignment-table", "globins", "alignment-plane", "alignment-tuning", "alignment-needle"),
)


def _stamp(task: int) -> Path | None:
    """A file in numba's cache that says that a task is done for this code. None without a cache."""
    import engine
    from engine.matching import dense

    folder = next(each.stats.cache_path for each in vars(dense).values() if hasattr(each, "stats"))
    sources = sorted(Path(engine.__file__).parent.rglob("*.py"))
    state = version("numba"), sys.version, [each.stat().st_mtime for each in sources]
    return folder and Path(folder) / f"rehearsed-{task}-{crc32(repr(state).encode()):x}"


def _rehearse(name: str) -> None:
    from ddad_gui.studies import running
    from ddad_gui.studies.catalogue import EXAMPLES, STUDIES

    [workspace] = (each.build() for each in EXAMPLES if each.name == name)
    answer = running.solve(STUDIES[workspace.study], workspace)
    for exhibit in answer.exhibits:
        scene = answer.scene(workspace, chart=exhibit.name)
        answer.draw(scene)
        list(answer.behaviour.inspect(scene))


def _end_with_input() -> None:
    os.read(0, 1)
    os._exit(0)


def main(part: int, parts: int) -> None:
    Thread(target=_end_with_input, daemon=True).start()
    for task in range(part, len(_TASKS), parts):
        stamp = _stamp(task)
        if stamp and not stamp.exists():
            for name in _TASKS[task]:
                _rehearse(name)
            stamp.touch()


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(19)
    if sys.platform == "linux":
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
    main(*map(int, sys.argv[1:]))

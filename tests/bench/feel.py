"""How the window feels:  python -m tests.bench.feel DATA_FOLDER

It needs a display; Xvfb will do. The folder holds graphs/amazon, graphs/mesh_ecat, alignments/balifam,
alignments/mitochondria and matching/assign500.txt.
"""

import compileall
import gc
import os
import resource
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

from ddad_gui.figure.marks import Scale
from ddad_gui.figure.model import Figure
from ddad_gui.shell.application import start
from ddad_gui.studies import catalogue
from ddad_gui.studies.catalogue import GENERATORS, STUDIES
from ddad_gui.studies.study import Behaviour, Chart, Study
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Workspace
from tests.ddad_gui.monkey import Monkey

FRAME_MS = 16
BARE = """
import os, pyqtgraph as pg
application = pg.mkQApp(); window = pg.plot([0, 1]); window.resize(1280, 720)
application.processEvents(); window.grab(); os._exit(0)
"""
OURS = """
import os, ddad_gui.cli
from ddad_gui.shell.application import start, QApplication
window = start([]); QApplication.processEvents(); window.grab(); os._exit(0)
"""
STUCK = """
PARAMETERS = {{"x": (0, 1)}}
def generate(rng): return 0
def utility(instance, outcome): return 0
def run(instance, x):
    {body}
"""
QUITTING = """
import sys, time
from PySide6.QtCore import QTimer
from ddad_gui.shell import application
def start(paths, start=application.start):
    window = start(paths)
    QTimer.singleShot(2500, lambda: (print(time.time(), flush=True), window.close()))
    return window
application.start = start
application.launch(sys.argv[1:])
"""


def run_until(finished, each_frame=lambda: None):
    """Runs the event loop, and returns the milliseconds between one frame and the next."""
    loop, times = QEventLoop(), [time.perf_counter()]

    def frame():
        times.append(time.perf_counter())
        each_frame()
        if finished():
            loop.quit()

    timer = QTimer(interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(frame)
    timer.start()
    loop.exec()
    timer.stop()
    return 1000 * np.diff(times)


def after(seconds):
    end = time.monotonic() + seconds
    return lambda: time.monotonic() > end


def settled(window):
    return lambda: not (window.services.jobs.active or window.presenter.busy)


def frames(gaps):
    return f"{len(gaps)} frames, {np.mean(gaps <= 33):.1%} within 33 ms, longest {gaps.max():.0f} ms"


def start_new(window):
    window.services.session.begin(Workspace(), None)
    window.presenter.cache = Cache()
    run_until(lambda: not window.services.jobs.running)


def cancelling(window):
    """Presses Cancel, and returns the milliseconds until the threads of the stopped jobs have ended."""
    window.services.jobs.cancel_shown()
    stopped = {job for job in window.services.jobs.running if job.cancelled}
    return run_until(lambda: not stopped & set(window.services.jobs.running)).sum()


def stuck_algorithms(window, folder):
    for name, body in (("a Python loop", "while True: pass"), ("a loop in C", "sum(range(10**15))")):
        (path := folder / "stuck.py").write_text(STUCK.format(body=body))
        waits = []
        for pause in (2, 3, 4):
            start_new(window)
            window.opener.open_paths([path])
            run_until(after(pause))
            assert window.services.jobs.running
            waits.append(cancelling(window))
        print(f"an algorithm stuck in {name}: Cancel within {max(waits):.0f} ms")


def jobs(window, data):
    def plane():
        window.apply(lambda workspace: workspace.with_settings(STUDIES["mwis"], beta=(0.0, 4.0)))
        window.opener.open_paths([data / "graphs/mesh_ecat"])

    def learn():
        generator = next(each for each in GENERATORS if "rift" in each.title)
        window.services.jobs.start(
            lambda work: generator.make(generator.settings(rows=1000, columns=1000), work),
            window.services.session.add,
            "Generating",
        )

    starts = {
        "match 500 a side": lambda: window.opener.open_paths([data / "matching/assign500.txt"]),
        "learn duals, 1,000 a side": learn,
        "tune α on amazon": lambda: window.opener.open_paths([data / "graphs/amazon"]),
        "tune (α, β) on meshes": plane,
        "tune on balifam": lambda: window.opener.open_paths([data / "alignments/balifam"]),
        "16.5 kb pair": lambda: window.opener.open_paths([data / "alignments/mitochondria"]),
    }
    everything = []
    for name, begin in starts.items():
        start_new(window)
        begin()
        done, limit = settled(window), after(20)
        gaps = run_until(lambda done=done, limit=limit: done() or limit(), window.services.status.update)
        everything.append(gaps)
        waits = []
        for share in (0.2, 0.4, 0.6):
            start_new(window)
            begin()
            run_until(after(min(share * gaps.sum() / 1000, 4 * share)))
            waits.append(cancelling(window))
        print(f"{name}: {frames(gaps)}; Cancel within {max(waits):.0f} ms")
    print(f"all jobs: {frames(np.concatenate(everything))}")


@dataclass(frozen=True)
class Nothing:
    pass


def many_regions(request, work, cache):
    from scipy.spatial import Voronoi

    from ddad_gui.studies.explorer.region_map import RegionMap
    from engine.partition.family import Axis, Partition, Region

    sites = np.random.default_rng(0).random((5000, 2))
    mirrored = [
        sites * flip + shift
        for flip, shift in (((-1, 1), 0), ((1, -1), 0), ((-1, 1), (2, 0)), ((1, -1), (0, 2)))
    ]
    diagram = Voronoi(np.concatenate([sites, *mirrored]))
    regions = []
    for site, region in zip(sites, diagram.point_region, strict=False):
        corners = diagram.vertices[diagram.regions[region]]
        regions.append(Region((corners[np.argsort(np.arctan2(*(corners - site).T[::-1]))],), site.sum()))
    return RegionMap.of(Partition((Axis("x", 0, 1), Axis("y", 0, 1)), regions=tuple(regions)))


def pointing(window):
    def base(scene):
        values = [each.outcome for each in scene.result.partition.regions]
        return Figure([scene.result.plot("map", values, Scale(0, 2, "value"), {}, {})], "5,000")

    chart = Chart("map", "Map", base, hover=lambda scene, at: str(scene.result.region_at((at.x, at.y))))
    behaviour = Behaviour(many_regions, [chart], lambda _: [], str, vars)
    STUDIES["regions"] = study = Study(
        "regions", Nothing, Nothing, subject="Regions", help="", panel="Matching"
    )
    catalogue._LOADERS[study] = lambda: behaviour
    start_new(window)
    window.apply(lambda workspace: workspace.showing(study))
    run_until(settled(window))
    viewport, turns = window.workbench.stage.figure.viewport(), iter(range(10**6))
    none, plain = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier

    def hover():
        place = QPointF(100 + 3 * next(turns) % 500, 200)
        QApplication.sendEvent(
            viewport, QMouseEvent(QMouseEvent.Type.MouseMove, place, place, none, none, plain)
        )

    def zoom():
        place, turn = QPointF(300, 200), QPoint(0, 20 if next(turns) % 80 < 40 else -20)
        QApplication.sendEvent(
            viewport,
            QWheelEvent(place, place, QPoint(), turn, none, plain, Qt.ScrollPhase.NoScrollPhase, False),
        )

    for name, move in (("hover", hover), ("zoom", zoom)):
        gaps = run_until(after(3), move)
        print(f"{name} on 5,000 regions: {1000 / gaps.mean():.0f} frames a second; {frames(gaps)}")
    start_new(window)
    del STUDIES["regions"]


def memory(window, folder):
    """The cache is made small, so that it is soon full and any further growth is a leak."""
    monkey, sizes = Monkey(window, folder, seed=0), []
    window.presenter.cache = Cache(2 << 20)
    for _ in range(10):
        for _ in range(1000):
            monkey.act()
        gc.collect()
        run_until(after(2.1))  # The window returns freed memory to the system every two seconds.
        sizes.append(int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() >> 20)
    print(f"resident memory after each 1,000 random actions, MB: {sizes}")


def seconds(program):
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", program], check=True)
    return time.perf_counter() - began


def starting_and_quitting(data):
    for package in ("ddad_gui", "engine"):  # as pip has done for pyqtgraph
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    bare, ours = np.min([(seconds(BARE), seconds(OURS)) for _ in range(7)], axis=0)
    print(f"start: {ours:.2f} s, {ours / bare:.2f} times a bare pyqtgraph window")
    done = subprocess.run(
        [sys.executable, "-c", QUITTING, data / "alignments/balifam"], capture_output=True, check=True
    )
    print(f"Quit during tuning: {1000 * (time.time() - float(done.stdout)):.0f} ms")


def main(data, parts):
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=home, XDG_DATA_HOME=home)
        if "start" in parts:
            starting_and_quitting(data)
        window = start([])
        window.resize(1280, 720)
        if "memory" in parts:
            memory(window, Path(home))
        if "jobs" in parts:
            jobs(window, data)
        if "stuck" in parts:
            stuck_algorithms(window, Path(home))
        if "pointing" in parts:
            pointing(window)
        assert not window.services.problems.unexpected, window.services.problems.messages
        window.services.jobs.close(1)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or ("start", "jobs", "stuck", "pointing"))

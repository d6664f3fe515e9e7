"""Scrubbing long runs, and changing their step: python -m tests.bench.online

A frame is all that a move of the timeline or of η costs: the run if need be, the figure, and painting
it at 800 × 440. The peer of the descent is the same loop in NumPy.
"""

import os
import time
from contextlib import contextmanager
from unittest import mock

import numpy as np
from PySide6.QtWidgets import QApplication

from ddad_gui.figure.screen.figure_view import FigureView
from ddad_gui.figure.screen.prepared import prepare
from ddad_gui.figure.theme import LIGHT
from ddad_gui.studies import running
from ddad_gui.studies.online.settings import OGD, PLAYGROUND
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Workspace
from engine.matching import solver
from engine.online import kernels
from engine.online.domains import DOMAINS
from engine.online.duals import Learner
from tests.engine.matching.helpers import series_of

FRAME_MILLISECONDS = 1000 / 30
MOVES = 40


@contextmanager
def counted_solves():
    """A mock would keep every matrix that it was called with."""
    calls, normalise = [], solver.normalise
    with mock.patch.object(solver, "normalise", lambda *given: calls.append(None) or normalise(*given)):
        yield calls


def milliseconds(action, *arguments):
    began = time.thread_time()
    action(*arguments)
    return 1000 * (time.thread_time() - began)


def frames(name, study, workspaces, cache):
    view = FigureView()
    view.resize(800, 440)
    view.show()
    QApplication.processEvents()
    outcome = None

    def show(workspace):
        nonlocal outcome
        if outcome is None or outcome.request != study.request(workspace):
            outcome = running.solve(study, workspace, cache=cache)
        view.show_figure(prepare(outcome.draw(outcome.scene(workspace)), LIGHT, view.prepared), {})
        view.viewport().repaint()

    times = [milliseconds(show, workspace) for workspace in workspaces][2:]
    median, slow = np.percentile(times, [50, 95])
    print(f"  {name:34}{median:7.1f}{slow:7.1f}{FRAME_MILLISECONDS / median:7.1f}x")


def scrubbed(study, workspace, rounds):
    return [workspace.with_view(study, step=int(step)) for step in np.linspace(0, rounds - 1, MOVES)]


def heading(text):
    print(f"{text:36}{'median':>7}{'95%':>7}  ms a frame, and the room at 30 frames a second")


def plane():
    heading("100,000 rounds in the plane")
    cache, workspace = Cache(), Workspace().with_settings(PLAYGROUND, rounds=100_000, domain="triangle")
    for chart in "rounds", "proof":
        frames(
            f"scrub {chart}",
            PLAYGROUND,
            scrubbed(PLAYGROUND, workspace.showing(PLAYGROUND, chart), 100_000),
            cache,
        )
    for chart in "rounds", "step":
        shown = workspace.showing(PLAYGROUND, chart)
        moves = [shown.with_settings(PLAYGROUND, eta_ratio=ratio) for ratio in np.geomspace(0.1, 10, MOVES)]
        frames(f"change η, {chart}", PLAYGROUND, moves, cache)


def duals():
    cache, workspace = Cache(), Workspace().with_settings(OGD, sequence="drifting", rounds=1000, side=500)
    with counted_solves() as solves:
        began = time.thread_time()
        running.solve(OGD, workspace, cache=cache)
        print(f"First run: {len(solves):,} matchings in {time.thread_time() - began:.0f} s on one thread")
    heading("1,000 rounds on 1,000 duals")
    for chart in "timeline", "pieces":
        frames(f"scrub {chart}", OGD, scrubbed(OGD, workspace.showing(OGD, chart), 1000), cache)
    with counted_solves() as solves:
        for shift, chart in enumerate(("timeline", "compare")):
            steps = np.geomspace(1, 100, MOVES) + shift
            moves = [workspace.showing(OGD, chart).with_settings(OGD, eta=step) for step in steps]
            frames(f"change η, {chart}", OGD, moves, cache)
        print(f"  matchings solved while η changed: {len(solves)}")


def loops():
    def in_numpy(targets, step):
        point, iterates = np.zeros(targets.shape[1]), np.empty_like(targets)
        for index, target in enumerate(targets):
            iterates[index] = point
            point = np.clip(point - step * np.sign(point - target), -1, 1)
        return np.abs(iterates - targets).sum(axis=1)

    def in_plane(targets):
        return kernels.descend_in_plane(DOMAINS["box"], "l1", targets, (0, 0), 0.01)

    random = np.random.default_rng(0)
    for shape, ours, form in (
        ((100_000, 2), in_plane, np.array),
        ((1000, 1000), Learner(1, 0.01).run, series_of),
    ):
        targets = random.uniform(-1, 1, shape)
        own = min(milliseconds(ours, form(targets)) for _ in range(5))
        peer = min(milliseconds(in_numpy, targets, 0.01) for _ in range(2))
        print(
            f"Descent, {shape[0]:,} rounds in {shape[1]:,} dimensions: {own:.1f} ms, {peer / own:.0f}x NumPy"
        )


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = QApplication([])
    loops()
    plane()
    duals()

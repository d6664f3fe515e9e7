"""Running a subcommand, and printing and writing its answer."""

import json
import math
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from typing import Any

import numpy as np
from tqdm import tqdm

from ddad_gui.commands.flags import given
from ddad_gui.commands.inputs import notify, usage, workspace_for
from ddad_gui.figure.page import FORMATS, PageSetup
from ddad_gui.studies import exporting, running
from ddad_gui.studies.catalogue import STUDIES
from ddad_gui.studies.running import AnyScene, Outcome
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.files import write_text
from ddad_gui.workspace.settings import changed
from ddad_gui.workspace.state import Workspace
from engine.errors import InputError
from engine.work import THREADS, Progress, Work


def answer(arguments: Namespace) -> int:
    """Returns the exit status."""
    with usage(arguments):
        setup = changed(
            PageSetup(relabel=tuple(map(tuple, arguments.relabel))), **given(arguments, PageSetup)
        )
    if arguments.plot and arguments.plot.suffix.lower().lstrip(".") not in FORMATS:
        arguments.refuse("the name after --plot must end in .pdf, .svg or .png")
    if (arguments.all or arguments.pages) and not arguments.plot:
        arguments.refuse("--all and --pages need --plot")
    try:
        with _terminal_work() as work:
            text = _work_out(arguments, setup, work)
    except InputError as error:
        notify(str(error))
        return 1
    except MemoryError:
        notify("there is not enough memory for this input")
        return 1
    except KeyboardInterrupt:
        return 130
    try:
        print(text, flush=True)
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would try the pipe again on leaving.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


@contextmanager
def _terminal_work() -> Iterator[Work]:
    """Progress is shown only on a terminal, and only once the work has proved long."""
    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}"
    stopped, pool = Event(), ThreadPoolExecutor(THREADS)
    with tqdm(total=1.0, disable=None, delay=0.7, leave=False, miniters=0, bar_format=layout) as bar:

        def report(share: float | None, doing: str) -> None:
            bar.set_description_str(doing, refresh=False)
            bar.update(min(share or 0, 1) - bar.n)

        try:
            yield Work(pool, Progress(report, cancelled=stopped.is_set))
        finally:
            stopped.set()
            pool.shutdown(wait=False, cancel_futures=True)


def _work_out(arguments: Namespace, setup: PageSetup, work: Work) -> str:
    workspace, cache = workspace_for(arguments, work), Cache()
    study = STUDIES[workspace.study]
    outcome = running.run(study, running.request_in(study, workspace), work, cache)
    if arguments.plot or arguments.data:
        outcome = running.refined(outcome, work, cache)
    for notice in outcome.notices:
        notify(notice)
    scene = outcome.scene(_looking_at(arguments, outcome, workspace), work)
    _write_figures(arguments, outcome, scene, setup)
    if arguments.keep:
        from ddad_gui.workspace.project import save

        save(scene.workspace, arguments.keep, work)
    if cause := outcome.behaviour.no_solution(outcome.result):
        raise InputError(cause)
    for output in study.outputs:
        if path := getattr(arguments, f"--{output.name}", None):
            write_text(path, output.text(scene))
    if arguments.json:
        return json.dumps(plain(outcome.behaviour.json(scene)), allow_nan=False)
    return outcome.behaviour.summary(scene)


def _looking_at(arguments: Namespace, outcome: Outcome, workspace: Workspace) -> Workspace:
    names = [exhibit.name for exhibit in outcome.exhibits]
    if arguments.figure and arguments.figure not in names:
        arguments.refuse(f"there is no figure “{arguments.figure}” here; choose from {', '.join(names)}")
    workspace = workspace.showing(outcome.study, arguments.figure)
    if arguments.timeline_step is None:
        return workspace
    steps = outcome.steps(outcome.scene(workspace))
    if not 1 <= arguments.timeline_step <= steps:
        arguments.refuse(f"--step must be from 1 to {steps}" if steps else "this figure has no timeline")
    return workspace.with_view(outcome.study, step=arguments.timeline_step - 1)


def _write_figures(arguments: Namespace, outcome: Outcome, scene: AnyScene, setup: PageSetup) -> None:
    if arguments.all:
        exporting.write_all(outcome, scene, setup, arguments.plot)
    elif arguments.pages:
        exporting.write_steps(outcome, scene, setup, arguments.plot)
    elif arguments.plot:
        exporting.write_figure(outcome, scene, setup, arguments.plot)
    if arguments.data:
        exporting.write_data(outcome, scene, arguments.data)


def plain(value: Any) -> Any:
    """With lists for arrays, and null for the numbers that JSON lacks."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: plain(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [plain(member) for member in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value

"""Running a subcommand, and printing and writing its answer."""

import json
import math
from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np

from ddad_gui.commands.flags import given
from ddad_gui.commands.inputs import files_read, usage, workspace_for
from ddad_gui.commands.terminal import notify, print_answer, terminal_work
from ddad_gui.figure.page import FORMATS, PageSetup
from ddad_gui.studies import exporting, running
from ddad_gui.studies.catalogue import STUDIES, behaviour_of
from ddad_gui.studies.running import Answer
from ddad_gui.studies.study import AnyScene, AnyStudy, Listing
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.files import check_targets, stamp_of, write_text
from ddad_gui.workspace.settings import changed
from ddad_gui.workspace.state import Workspace
from engine.errors import InputError, system_refusal
from engine.work import Work


def run_command(arguments: Namespace) -> int:
    """Returns the exit status."""
    try:
        setup = page_setup(arguments)
        with terminal_work() as work:
            answer, scene = answered(arguments, setup, work, Cache())
            behaviour = answer.behaviour
            text = (
                json.dumps(plain(behaviour.json(scene)), allow_nan=False)
                if arguments.json
                else behaviour.summary(scene)
            )
        print_answer(text)
    except InputError as error:
        notify(str(error))
    except OSError as error:
        notify(system_refusal(error))
    except MemoryError:
        notify("there is not enough memory for this input")
    else:
        return 0
    return 1


def page_setup(arguments: Namespace) -> PageSetup:
    with usage(arguments):
        setup: PageSetup = changed(PageSetup(relabel=arguments.relabel), **given(arguments, PageSetup))
    suffix = arguments.plot and arguments.plot.suffix.lower().lstrip(".")
    allowed = ["pdf"] if arguments.pages else [each for each in FORMATS if each != "gif" or not arguments.all]
    if arguments.plot and suffix not in allowed:
        arguments.refuse(f"the name after --plot must end in {' or '.join(f'.{each}' for each in allowed)}")
    if (arguments.all or arguments.pages) and not arguments.plot:
        arguments.refuse("--all and --pages need --plot")
    setup.check(suffix)
    return setup


def _check_names(arguments: Namespace, study: AnyStudy, workspace: Workspace, work: Work) -> None:
    """Refuse a wrong figure or a dangerous file name now, and not after minutes of computing."""
    exhibits = {each.name: each for each in behaviour_of(study).exhibits}
    if arguments.figure and arguments.figure not in exhibits:
        arguments.refuse(f"there is no figure “{arguments.figure}”; choose from {', '.join(exhibits)}")
    if arguments.plot and not arguments.all and isinstance(exhibits.get(arguments.figure), Listing):
        raise InputError(f"“{arguments.figure}” is a table, which --data saves as CSV.")
    if arguments.timeline_step is not None and arguments.timeline_step < 1:
        arguments.refuse("--step must be 1 or more")
    plots = (
        exporting.targets(exhibits.values(), arguments.plot).values() if arguments.all else [arguments.plot]
    )
    texts = [getattr(arguments, f"--{output.name}", None) for output in study.outputs]
    targets: list[Path] = list(filter(None, [*plots, arguments.data, *texts]))
    if targets or arguments.keep:
        check_targets(filter(None, [*targets, arguments.keep]), workspace.files | files_read(arguments, work))
    if arguments.command == "plot":
        check_targets(targets, [arguments.project])


def answered(arguments: Namespace, setup: PageSetup, work: Work, cache: Cache) -> tuple[Answer, AnyScene]:
    """Run a subcommand, and write the files that it asks for."""
    project = getattr(arguments, "project", None)
    onto_itself = project and arguments.keep and project.resolve() == arguments.keep.resolve()
    opened_as = stamp_of(project) if project and onto_itself else None
    workspace = workspace_for(arguments, work)
    study = STUDIES[workspace.study]
    _check_names(arguments, study, workspace, work)
    answer = running.run(study, running.request_in(study, workspace), work, cache)
    if arguments.plot or arguments.data:
        answer = running.refined(answer, work, cache)
    for notice in answer.notices:
        notify(notice)
    scene = answer.scene(_looking_at(arguments, answer, workspace), work)
    _write_figures(arguments, answer, scene, setup)
    if arguments.keep:
        from ddad_gui.workspace.project import save

        save(scene.workspace, arguments.keep, work, opened_as)
    if cause := answer.behaviour.no_solution(answer.result):
        raise InputError(cause)
    for output in study.outputs:
        if path := getattr(arguments, f"--{output.name}", None):
            write_text(path, answer.behaviour.outputs[output](scene))
    return answer, scene


def _looking_at(arguments: Namespace, answer: Answer, workspace: Workspace) -> Workspace:
    names = [exhibit.name for exhibit in answer.exhibits]
    if arguments.figure and arguments.figure not in names:
        arguments.refuse(f"there is no figure “{arguments.figure}” here; choose from {', '.join(names)}")
    workspace = workspace.showing(answer.study, arguments.figure)
    if arguments.timeline_step is None:
        return workspace
    steps = answer.steps(answer.scene(workspace))
    if not 1 <= arguments.timeline_step <= steps:
        arguments.refuse(f"--step must be from 1 to {steps}" if steps else "this figure has no timeline")
    return answer.scene(workspace).set_step(arguments.timeline_step - 1)(workspace)


def _write_figures(arguments: Namespace, answer: Answer, scene: AnyScene, setup: PageSetup) -> None:
    if arguments.plot:
        write = exporting.write_steps if arguments.pages else exporting.write_figure
        for notice in (exporting.write_all if arguments.all else write)(answer, scene, setup, arguments.plot):
            notify(notice)
    if arguments.data:
        exporting.write_data(answer, scene, arguments.data)


def plain(value: Any) -> Any:
    """With lists for arrays, and null for the numbers that JSON lacks."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: plain(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [plain(member) for member in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value

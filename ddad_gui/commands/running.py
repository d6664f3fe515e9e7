"""Running a subcommand, and printing its answer or its error."""

import json
import os
import re
import sys
from argparse import Namespace
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ddad_gui.commands.algorithm import script_of, with_algorithm
from ddad_gui.commands.flags import shell_line
from ddad_gui.commands.parser import command_parser, parse
from ddad_gui.headless.jobs import (
    Finished,
    Job,
    as_usage_error,
    outputs_from,
    run_example,
    run_job,
    run_project,
)
from ddad_gui.headless.options import options_of
from ddad_gui.headless.outputs import jsonable
from ddad_gui.headless.questions import AmbiguousInputError
from ddad_gui.headless.session import Session, print_message
from ddad_gui.headless.text import encodable
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Workspace
from engine.errors import InputError, UsageError, system_refusal


def run_command(command: str, words: Sequence[str]) -> int:
    """Run a subcommand on the words after its name, and return the exit status."""
    parser = command_parser(command)
    arguments, options = parse(command, parser, words)
    try:
        with Session(Cache()) as session:
            finished = _run(command, arguments, options, session)
            behaviour, scene = (
                finished.answer.behaviour,
                finished.answer.scene(finished.workspace, session.work),
            )
            if arguments.json:
                text = json.dumps(jsonable(behaviour.json(scene)), allow_nan=False)
            else:
                text = behaviour.summary(scene)
        _print_answer(text)
    except UsageError as error:
        parser.error(encodable(_with_flags(str(error), command), sys.stderr))
    except AmbiguousInputError as question:
        print_message(_with_flags(question.message(_answer_flags), command))
    except InputError as error:
        print_message(_with_flags(str(error), command))
    except OSError as error:
        print_message(system_refusal(error))
    except MemoryError:
        print_message("there is not enough memory for this input")
    else:
        return 0
    return 1


def _run(command: str, arguments: Namespace, options: Mapping[str, Any], session: Session) -> Finished:
    if command == "example":
        return run_example(arguments.name, outputs_from(options), session)
    if command == "plot":
        return run_project(arguments.opened, arguments.trust, arguments.study, outputs_from(options), session)
    paths, test = getattr(arguments, "paths", ()), getattr(arguments, "test", ())
    job = Job.of(command, options, paths, test, getattr(arguments, "reads", None))
    if command == "explore":
        script = script_of(arguments, session.work)
        with as_usage_error():
            algorithm = with_algorithm(Workspace(), script, arguments)
        job = replace(job, algorithm=algorithm, generate=arguments.generate)
    return run_job(job, session)


def _with_flags(message: str, command: str) -> str:
    """Return the message with each `keyword` of an option written as its flag."""
    keywords = "|".join([*options_of(command), "generate", "reads", "trust", "study"])
    return re.sub(f"`({keywords})`", lambda found: "--" + found[1].replace("_", "-"), message)


def _answer_flags(options: Mapping[str, Any]) -> str:
    """Return reading options as they are typed in this platform's shell."""
    words = [word for name, value in options.items() if name != "role" for word in (f"--{name}", value)]
    roles = [word for role, column in options.get("role", ()) for word in ("--role", f"{role}={column}")]
    return shell_line([*words, *roles])


def _print_answer(text: str) -> None:
    try:
        print(encodable(text, sys.stdout), flush=True)
    except OSError as error:
        # Python would try to flush the stream again on leaving.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A broken pipe is a reader, such as `head`, that has seen enough.
        if not isinstance(error, BrokenPipeError):
            raise

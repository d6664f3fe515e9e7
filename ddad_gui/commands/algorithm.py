"""What only `ddad explore` takes: an algorithm, and the choice of its parameters."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ddad_gui.commands.flags import converter
from ddad_gui.studies.own.opening import with_ranges_and_fixed, with_script
from ddad_gui.studies.own.script import Script
from ddad_gui.workspace.state import Workspace
from engine.work import Work


def add_algorithm(command: ArgumentParser) -> None:
    group = command.add_argument_group("algorithm")
    group.add_argument("algorithm", metavar="ALGORITHM.py", type=Path, help="Your Python file, which is run.")
    group.add_argument(
        "--generate", metavar="N", type=converter(int), help="Make N instances with its generate(rng)."
    )
    group.add_argument(
        "--range",
        nargs=3,
        metavar=("NAME", "LO", "HI"),
        action="append",
        help="Another range than it declares.",
    )
    group.add_argument(
        "--fix", nargs=2, metavar=("NAME", "VALUE"), action="append", help="Hold a parameter at one value."
    )
    group.add_argument(
        "--reads",
        choices=("graph", "costs", "sequences"),
        help="What the files hold, where that is in doubt.",
    )


def script_of(arguments: Namespace, work: Work) -> Script:
    given = arguments.algorithm
    return given if isinstance(given, Script) else Script.open(Path(given), work)


def with_algorithm(workspace: Workspace, script: Script, arguments: Namespace) -> Workspace:
    ranges = {name: ends for name, *ends in arguments.range or ()}
    return with_ranges_and_fixed(with_script(workspace, script), ranges, dict(arguments.fix or ()))

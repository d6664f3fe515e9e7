"""The subcommands and their flags, derived from the studies."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import get_args, get_type_hints

from ddad_gui.commands.algorithm import add_algorithm
from ddad_gui.commands.flags import add_flags
from ddad_gui.figure.page import PageSetup
from ddad_gui.studies.catalogue import EXAMPLES, STUDIES
from ddad_gui.studies.study import AnyStudy
from ddad_gui.workspace.settings import declared
from ddad_gui.workspace.state import Split, Workspace
from engine.formats.reading import ColumnRole, Reading

COMMANDS: dict[str, list[AnyStudy]] = {
    command: [study for study in STUDIES.values() if study.command == command]
    for command in dict.fromkeys(study.command for study in STUDIES.values())
    if command
}

READING_FLAGS = {
    "layout": "A cell for each pair, a line for each, or a line of choices, of coordinates or of neighbours.",
    "labels": "Which sides of a matrix have labels. For a list, columns means that it has a header.",
    "separator": "What separates a table's cells.",
    "decimal": "A table's decimal mark.",
    "dates": "The order in a date such as 03/04/2025.",
    "totals": "Whether a row or column with a name such as Total is kept.",
}


def _role(text: str) -> tuple[str, str]:
    role, _, column = text.partition("=")
    if role not in get_args(ColumnRole) or not column:
        raise ArgumentTypeError(
            f"expected ROLE=COLUMN, where the role is one of {', '.join(get_args(ColumnRole))}"
        )
    return role, column


def parse(words: Sequence[str]) -> Namespace:
    """The two words after --relabel are text, even where argparse would take one for a flag: `-log(x)`."""
    rest, wording = list(words), []
    while "--relabel" in rest[:-2]:
        at = rest.index("--relabel")
        wording.append((rest[at + 1], rest[at + 2]))
        del rest[at : at + 3]
    arguments = build_parsers()["ddad"].parse_args(rest)
    arguments.relabel = tuple(wording)
    return arguments


@cache
def build_parsers() -> dict[str, ArgumentParser]:
    """The whole one under "ddad", and each subcommand's under its name."""
    parser = ArgumentParser(
        "ddad",
        usage="ddad [PATH...]\n       ddad COMMAND ...",
        description="A workbench for data-driven algorithm design. Without a command, it opens the window "
        "on the given files, folders or .ddad project.",
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", prog="ddad", required=True)

    def add(name: str, summary: str) -> ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.set_defaults(refuse=command.error)
        return command

    for name, studies in COMMANDS.items():
        command = add(name, studies[0].help.replace("%", "%%"))
        if name == "explore":
            add_algorithm(command)
        _add_inputs(command, studies)
        owners = [owner for study in studies for owner in (study.settings, study.view)]
        add_flags(
            command.add_argument_group("settings"), [each for owner in owners for each in declared(owner)]
        )
        for output in {each.name: each for study in studies for each in study.outputs}.values():
            command.add_argument(
                f"--{output.name}", dest=f"--{output.name}", metavar="FILE", type=Path, help=output.help
            )
        _add_outputs(command)

    command = add("plot", "Redraw the figure that a saved project shows.")
    command.add_argument("project", metavar="PROJECT", type=Path, help="A .ddad file.")
    command.add_argument("--trust", action="store_true", help="Run the Python code that the project holds.")
    command.add_argument("--study", choices=STUDIES, help="Another study than the one on show.")
    _add_outputs(command)

    command = add("example", "Run an example of the gallery.")
    names = [example.name for example in EXAMPLES]
    command.add_argument("name", metavar="NAME", choices=names, help=f"One of: {', '.join(names)}.")
    _add_outputs(command)
    return {"ddad": parser, **commands.choices}


def _add_inputs(command: ArgumentParser, studies: Sequence[AnyStudy]) -> None:
    kind = studies[0].kind_in(Workspace())
    if kind is None:
        return
    group = command.add_argument_group("input")
    several = any(study.scope == "all" for study in studies)
    # A study that can also make its own instances needs no file.
    count = "*" if callable(studies[0].kind) else "+" if several else 1
    group.add_argument(
        "paths", metavar="PATH", nargs=count, help="Files or folders." if several else "A file."
    )
    if several:
        group.add_argument("--test", metavar="PATH", nargs="+", help="The held-out files or folders.")
        add_flags(group, declared(Split))
    group = command.add_argument_group("reading")
    group.add_argument(
        "--role",
        metavar="ROLE=COLUMN",
        dest="roles",
        type=_role,
        action="append",
        help=f"A column's role, by its heading or its position from 1: {', '.join(get_args(ColumnRole))}.",
    )
    group.add_argument("--instance", metavar="NAME", help="One instance of a file of several, such as a day.")
    group.add_argument("--encoding", metavar="NAME", help="The text's encoding, such as cp1250.")
    for name, purpose in READING_FLAGS.items():
        group.add_argument(f"--{name}", choices=get_args(get_type_hints(Reading)[name]), help=purpose)
    group.add_argument("--to", metavar="PATH", help="The table of places that the PATH's are matched to.")
    group.add_argument("--squared", action="store_true", help="Square the distances between places.")
    group.add_argument("--weights", metavar="FILE", help="The weights of a graph's vertices.")


def _add_outputs(command: ArgumentParser) -> None:
    group = command.add_argument_group("output")
    group.add_argument("--json", action="store_true", help="Print one JSON object instead of the summary.")
    group.add_argument(
        "--plot",
        metavar="FILE",
        type=Path,
        help="Write the figure as PDF, SVG or PNG, or its timeline as GIF.",
    )
    group.add_argument("--figure", metavar="NAME", help="Another figure or table than the main one.")
    group.add_argument("--data", metavar="FILE", type=Path, help="Write the figure's numbers as CSV.")
    group.add_argument(
        "--step",
        metavar="N",
        dest="timeline_step",
        type=int,
        help="The step of the timeline to draw, from 1.",
    )
    which = group.add_mutually_exclusive_group()
    which.add_argument("--all", action="store_true", help="With --plot, write every figure and table.")
    which.add_argument("--pages", action="store_true", help="With --plot, write a PDF page for each step.")
    group.add_argument(
        "--project", metavar="FILE", dest="keep", type=Path, help="Save it all as a .ddad project."
    )
    page = command.add_argument_group("page")
    add_flags(page, declared(PageSetup))
    page.add_argument("--relabel", nargs=2, metavar=("OLD", "NEW"), help="Reword a label of the figure.")

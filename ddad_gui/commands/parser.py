"""The argument parsers of the subcommands."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ddad_gui.commands.algorithm import add_algorithm
from ddad_gui.commands.flags import add_flag
from ddad_gui.headless.options import COMMANDS, has_test_set, keyword_of, option_groups, options_of
from ddad_gui.headless.text import encodable
from ddad_gui.studies.catalogue import EXAMPLES, STUDIES
from ddad_gui.workspace.state import Workspace

SUMMARIES = {name: studies[0].help for name, studies in COMMANDS.items()} | {
    "plot": "Redraw the figure that a saved project shows.",
    "example": "Run an example of the gallery.",
}
"""Every subcommand, with a sentence on what it does."""


class _Parser(ArgumentParser):
    def format_help(self) -> str:
        return encodable(super().format_help(), sys.stdout)


def main_parser() -> ArgumentParser:
    """Return a parser that only lists the subcommands, for `ddad --help`."""
    parser = _Parser(
        "ddad",
        usage="ddad [PATH...]\n       ddad COMMAND ...",
        description="A workbench for data-driven algorithm design. Without a command, it opens the window "
        "on the given files, folders or .ddad project.",
    )
    commands = parser.add_subparsers(metavar="COMMAND", prog="ddad", required=True)
    for name, summary in SUMMARIES.items():
        commands.add_parser(name, help=summary.replace("%", "%%"))
    return parser


def command_parser(command: str) -> ArgumentParser:
    """Return the parser of one subcommand."""
    parser = _Parser(f"ddad {command}", description=SUMMARIES[command], allow_abbrev=False)
    if command == "explore":
        add_algorithm(parser)
    groups = {title: parser.add_argument_group(title) for title in option_groups(command)}
    add_input = groups["input"].add_argument
    if command == "plot":
        add_input("opened", metavar="PROJECT", type=Path, help="A .ddad file.")
        add_input("--trust", action="store_true", help="Run the Python code that the project holds.")
        add_input(
            "--study", metavar="NAME", help=f"Another study than the one on show: {', '.join(STUDIES)}."
        )
    elif command == "example":
        add_input("name", metavar="NAME", help=f"One of: {', '.join(each.name for each in EXAMPLES)}.")
    elif (study := COMMANDS[command][0]).kind_in(Workspace()):
        # Where the kind of instance depends on the settings, the study can also make its own.
        add_input(
            "paths", metavar="PATH", nargs="*" if callable(study.kind) else "+", help="Files or folders."
        )
    if has_test_set(command):
        add_input("--test", metavar="PATH", nargs="+", default=(), help="The held-out files or folders.")
    groups["output"].add_argument("--json", action="store_true", help="Print JSON instead of the summary.")
    for title, settings in option_groups(command).items():
        for keyword in dict.fromkeys(map(keyword_of, settings)):
            add_flag(groups[title], options_of(command)[keyword])
    # argparse would list every flag here, and again below.
    required = [each for each in parser._actions if not each.option_strings]
    names = [f"{each.metavar}..." if each.nargs in ("+", "*") else str(each.metavar) for each in required]
    parser.usage = " ".join(["%(prog)s", *names, "[options]"])
    return parser


def parse(command: str, parser: ArgumentParser, words: Sequence[str]) -> tuple[Namespace, dict[str, Any]]:
    """Return all the arguments, and the options that were given, by keyword."""
    rest, relabelled = list(words), []
    # The two words after --relabel are text, even where argparse would take one for a flag, as in -log(x).
    while "--relabel" in rest[:-2]:
        at = rest.index("--relabel")
        relabelled.append(rest[at + 1 : at + 3])
        del rest[at : at + 3]
    arguments = parser.parse_args(rest, Namespace(relabel=relabelled) if relabelled else None)
    given = {name: _frozen(value) for name, value in vars(arguments).items() if name in options_of(command)}
    return arguments, given


def _frozen(value: Any) -> Any:
    """Return the value with tuples for lists."""
    return tuple(map(_frozen, value)) if isinstance(value, list) else value

"""The options of each command, which the command line offers as flags and the library as keywords."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import get_args, get_type_hints

from ddad_gui.figure.page import PageSetup
from ddad_gui.headless.outputs import Outputs
from ddad_gui.studies.catalogue import STUDIES
from ddad_gui.studies.study import AnyStudy
from ddad_gui.workspace.settings import Setting, declared
from ddad_gui.workspace.state import Split, Workspace
from engine.formats.reading import ColumnRole, Reading

Pairs = tuple[tuple[str, str], ...]
"""The type of an option that takes two texts and can be repeated."""

COMMANDS: dict[str, list[AnyStudy]] = {
    command: [study for study in STUDIES.values() if study.command == command]
    for command in dict.fromkeys(study.command for study in STUDIES.values())
    if command
}
"""The studies that each command can run: one for a single instance, one for several, or both."""


def _option(name: str, kind: object, help: str, flag: str | None = None) -> Setting:
    """Declare an option that no study declares."""
    return Setting(name, kind, True, False if kind is bool else None, name, help, flag=flag)


def _reading_choice(name: str, help: str) -> Setting:
    """Declare an option whose choices are those of the field `name` of `Reading`."""
    choices = {choice: choice for choice in get_args(get_type_hints(Reading)[name])}
    return Setting(name, str, True, None, name, help, choices=choices)


_ROLE_HELP = f"A column's role, by its heading or its position from 1: {', '.join(get_args(ColumnRole))}."
_FILE_OPTIONS = (
    _option("instance", str, "One instance of a file of several, such as a day."),
    _option("encoding", str, "The text's encoding, such as cp1250."),
    _reading_choice("totals", "Whether what looks like a total, a demand or secondary structure is data."),
)
_TABLE_OPTIONS = (
    _option("roles", Pairs, _ROLE_HELP, flag="--role"),
    _reading_choice("layout", "What a line of the table holds."),
    _reading_choice("labels", "Which sides of a matrix have labels. For a list, columns means a header."),
    _reading_choice("separator", "What separates a table's cells."),
    _reading_choice("decimal", "A table's decimal mark."),
    _reading_choice("missing", "Whether a name such as NA is a real one."),
)
_COST_OPTIONS = (
    _reading_choice("dates", "The order in a date such as 03/04/2025."),
    _option("to", Path, "The table of places that those of the input are matched to."),
    _option("squared", bool, "Square the distances between places."),
)
_GRAPH_OPTIONS = (_option("weights", Path, "A file with the weights of a graph's vertices."),)
READING_OPTIONS: Mapping[str | None, tuple[Setting, ...]] = {
    None: (),
    "sequences": _FILE_OPTIONS,
    "costs": (*_FILE_OPTIONS, *_TABLE_OPTIONS, *_COST_OPTIONS),
    "graph": (*_FILE_OPTIONS, *_TABLE_OPTIONS, *_GRAPH_OPTIONS),
    "own": (*_FILE_OPTIONS, *_TABLE_OPTIONS, *_COST_OPTIONS, *_GRAPH_OPTIONS),
}
"""The options that overrule how a file is read, by the kind of instance."""

PAGE_OPTIONS = (*declared(PageSetup), _option("relabel", Pairs, "Reword a label of the figure."))


def keyword_of(setting: Setting) -> str:
    """Return the name of a setting's option: its flag, with underscores for dashes. It is "" for none."""
    return setting.name if setting.flag is None else setting.flag.lstrip("-").replace("-", "_")


def settings_of(study: AnyStudy) -> list[Setting]:
    """Return the fields of a study's settings and view that have an option."""
    return [each for owner in (study.settings, study.view) for each in declared(owner) if keyword_of(each)]


def has_test_set(command: str) -> bool:
    """Return whether a command learns from some instances, and so can be tested on others."""
    return any(study.scope == "all" and study.holds_out for study in COMMANDS.get(command, ()))


def option_groups(command: str) -> dict[str, list[Setting]]:
    """Return the options that apply to a command, under the headings of its help."""
    studies = COMMANDS.get(command, [])
    has_timeline = not studies or (command != "bounds" and any(hasattr(s.view, "step") for s in studies))
    outputs = [each for each in declared(Outputs) if has_timeline or each.name not in ("step", "pages")]
    texts = {each.name: _option(each.name, Path, each.help) for study in studies for each in study.outputs}
    return {
        "input": list(declared(Split)) if has_test_set(command) else [],
        "settings": [each for study in studies for each in settings_of(study)],
        "reading": list(READING_OPTIONS[studies[0].kind_in(Workspace()) if studies else None]),
        "output": [*texts.values(), *outputs],
        "page": list(PAGE_OPTIONS),
    }


@cache
def options_of(command: str) -> Mapping[str, list[Setting]]:
    """Return a command's options by keyword. Several settings share a keyword if they share a flag."""
    options = defaultdict(list)
    for group in option_groups(command).values():
        for setting in group:
            options[keyword_of(setting)].append(setting)
    return dict(options)

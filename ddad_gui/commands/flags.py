"""Options as command-line flags, and back."""

import re
import shlex
import sys
from argparse import SUPPRESS, ArgumentTypeError, _ActionsContainer
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

from ddad_gui.headless.options import Pairs, keyword_of
from ddad_gui.workspace.settings import Setting, declared, parse_number
from engine.errors import InputError

_PLACEHOLDERS = {int: "N", float: "X", Path: "FILE"}
_MOST_CHOICES_SHOWN = 8


def flag_of(setting: Setting) -> str:
    """Return a setting's flag. A switch that is on by default has a flag that turns it off."""
    if setting.flag is not None:
        return setting.flag
    return ("--no-" if setting.default is True else "--") + setting.name.replace("_", "-")


def add_flag(group: _ActionsContainer, settings: Sequence[Setting]) -> None:
    """Add the flag that some settings share. Its value is stored under their keyword, if it is given."""
    flag, purposes = flag_of(settings[0]), dict.fromkeys(map(_help, settings))
    naming: dict[str, Any] = {"dest": keyword_of(settings[0])} if flag.startswith("-") else {"nargs": "?"}
    help = " Or: ".join(purposes).replace("%", "%%")
    group.add_argument(flag, default=SUPPRESS, help=help, **naming, **_value_syntax(settings))


def _value_syntax(settings: Sequence[Setting]) -> dict[str, Any]:
    """Return the arguments of `add_argument` that say what follows the flag."""
    setting = settings[0]
    if setting.file:
        return {"type": Path, "metavar": "FILE"}
    if setting.type is bool:
        return {"action": "store_const", "const": not setting.default}
    if setting.name == "roles":
        return {"action": "append", "type": _role, "metavar": "ROLE=COLUMN"}
    if setting.type == Pairs:
        names = ("OLD", "NEW") if setting.name == "relabel" else ("ROW", "COLUMN")
        return {"action": "append", "nargs": 2, "metavar": names}
    if Ellipsis in get_args(setting.type):
        member = get_args(setting.type)[0]
        return {"nargs": "+", "type": converter(member), "metavar": "NAME" if member is str else "VALUE"}
    if setting.parts:
        return {
            "nargs": len(setting.parts),
            "type": converter(setting.parts[0]),
            "metavar": _part_names(setting),
        }
    offered = [each.choices for each in settings if isinstance(each.choices, Mapping)]
    choices = dict.fromkeys(str(choice) for each in offered for choice in each)
    listed = "|".join(choices) if len(choices) <= _MOST_CHOICES_SHOWN else ""
    return {"type": converter(setting.type), "metavar": listed or _PLACEHOLDERS.get(setting.type, "NAME")}


def converter(kind: Any) -> Any:
    """Return the function that reads a word as a value of this type. A number may be written as 2^50."""

    def number(word: str) -> Any:
        try:
            return parse_number(word, kind)
        except InputError as error:
            raise ArgumentTypeError(error) from None

    return number if kind in (int, float) else kind


def _role(text: str) -> tuple[str, str]:
    """Parse ROLE=COLUMN."""
    role, _, column = text.partition("=")
    if not column:
        raise ArgumentTypeError("expected ROLE=COLUMN, as in cost=minutes")
    return role, column


def _part_names(setting: Setting) -> tuple[str, ...]:
    """Return the placeholders for a tuple of ranges or of points."""
    if setting.ordered:
        return ("LO", "HI") * (len(setting.parts) // 2)
    return ("X", "Y") if len(setting.parts) == 2 else ("X0", "Y0", "X1", "Y1")


def _help(setting: Setting) -> str:
    """Return a flag's help, with its default."""
    if setting.default is True:
        return f"Do not {setting.help[0].lower()}{setting.help[1:]}"
    if setting.default in (None, "", ()) or setting.type is bool:
        return setting.help
    return f"{setting.help} Default: {' '.join(_words(setting.default))}."


def _words(value: Any) -> list[str]:
    """Return a value as it is typed after its flag."""
    return [str(part).removesuffix(".0") for part in (value if isinstance(value, tuple) else [value])]


def spelled(values: Any) -> list[str]:
    """Return the flags that give a dataclass of settings its values, leaving out the defaults."""
    words: list[str] = []
    for each in declared(values):
        value = getattr(values, each.name)
        if value != each.default:
            words += [flag_of(each), *([] if each.type is bool else _words(value))]
    return words


def shell_line(words: Iterable[str]) -> str:
    """Quote words for this platform's shell. On Windows only double quotes suit both cmd and PowerShell."""
    if sys.platform != "win32":
        return shlex.join(words)
    plain = re.compile(r"[\w.:\\/-]+")
    return " ".join(word if plain.fullmatch(word) else '"' + word.replace('"', '""') + '"' for word in words)

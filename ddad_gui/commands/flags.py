"""Declared settings as command-line flags, and back."""

import re
import shlex
import sys
from argparse import SUPPRESS, Namespace, _ActionsContainer
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from ddad_gui.workspace.settings import Numbers, Setting, declared

_PLACEHOLDERS = {int: "N", float: "X"}


def flag_of(setting: Setting) -> str:
    if setting.flag is not None:
        return setting.flag
    return ("--no-" if setting.default is True else "--") + setting.name.replace("_", "-")


def add_flags(group: _ActionsContainer, settings: Iterable[Setting]) -> None:
    """Settings that share a flag, as those of two studies under one command may, are all set by it."""
    sharing: defaultdict[str, list[Setting]] = defaultdict(list)
    for each in filter(flag_of, settings):
        sharing[flag_of(each)].append(each)
    for flag, (setting, *others) in sharing.items():
        purposes = dict.fromkeys(map(_help, (setting, *others)))
        options: dict[str, Any] = {"default": SUPPRESS, "help": " Or: ".join(purposes).replace("%", "%%")}
        if flag.startswith("-"):
            options |= {"dest": flag, "metavar": _PLACEHOLDERS.get(setting.type, "NAME")}
        else:
            options["nargs"] = "?"
        if setting.file:
            options["metavar"] = "FILE"
        elif setting.type is bool:
            options |= {"action": "store_const", "const": not setting.default}
        elif setting.type == Numbers:
            options |= {"nargs": "+", "type": float, "metavar": ("X", "Y")}
        elif setting.parts:
            options |= {
                "nargs": len(setting.parts),
                "type": setting.parts[0],
                "metavar": _part_names(setting),
            }
        else:
            options["type"] = setting.type
            offers = [each.choices for each in (setting, *others) if isinstance(each.choices, Mapping)]
            choices = dict.fromkeys(str(choice) for offer in offers for choice in offer)
            if 0 < len(choices) <= 8:
                options["metavar"] = "|".join(choices)
        group.add_argument(flag, **options)


def _part_names(setting: Setting) -> tuple[str, ...]:
    if setting.ordered:
        return ("LO", "HI") * (len(setting.parts) // 2)
    return ("X", "Y") if len(setting.parts) == 2 else ("X0", "Y0", "X1", "Y1")


def _help(setting: Setting) -> str:
    if setting.default is True:
        return f"Do not {setting.help[0].lower()}{setting.help[1:]}"
    if setting.default in (None, "") or setting.type is bool:
        return setting.help
    return f"{setting.help} Default: {' '.join(_words(setting.default))}."


def _words(value: Any) -> list[str]:
    return [str(part).removesuffix(".0") for part in (value if isinstance(value, tuple) else [value])]


def given(arguments: Namespace, owner: Any) -> dict[str, Any]:
    """The values that the flags give to the settings of a dataclass. A file's is still its path."""
    values = {each.name: getattr(arguments, flag_of(each), SUPPRESS) for each in declared(owner)}
    return {name: tuple(v) if isinstance(v, list) else v for name, v in values.items() if v != SUPPRESS}


def spelled(values: Any) -> list[str]:
    """The flags that make a dataclass of plain settings from its defaults."""
    words: list[str] = []
    for each in declared(values):
        value = getattr(values, each.name)
        if value != each.default:
            words += [flag_of(each), *([] if each.type is bool else _words(value))]
    return words


def shell_line(words: Iterable[str]) -> str:
    """Quoted for this platform's shell. On Windows only double quotes suit both cmd and PowerShell."""
    if sys.platform != "win32":
        return shlex.join(words)
    plain = re.compile(r"[\w.:\\/-]+")
    return " ".join(word if plain.fullmatch(word) else '"' + word.replace('"', '""') + '"' for word in words)

"""Running a subcommand on keywords, in place of a command line."""

from argparse import Action, ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Mapping, Sized
from os import PathLike, fspath
from typing import Any, NoReturn

from ddad_gui.commands.answer import answered, page_setup
from ddad_gui.commands.parser import build_parsers
from ddad_gui.commands.terminal import terminal_work
from ddad_gui.library.results import Result
from ddad_gui.workspace.cache import Cache
from engine.errors import InputError

_CACHE = Cache()
"""Shared between calls, so that asking again with another split recomputes little."""


def _refuse(message: str) -> NoReturn:
    raise InputError(message)


def _typed(action: Action, value: Any) -> Any:
    convert: Callable[[Any], Any] | None = action.type if isinstance(action.type, type) else None
    if action.metavar == "FILE" and isinstance(value, PathLike):
        value = fspath(value)
    if action.choices and value not in action.choices:
        raise ValueError(f"it must be one of {', '.join(action.choices)}")
    if isinstance(action.nargs, int) and action.nargs and convert:
        if not isinstance(value, Sized) or len(value) != action.nargs or not isinstance(value, Iterable):
            raise ValueError(f"it takes {action.nargs} numbers")
        return list(map(convert, value))
    if action.nargs == "+" and convert:
        return list(map(convert, value if isinstance(value, Iterable) else [value]))
    if convert is int and int(value) != value:
        raise ValueError("it takes a whole number")
    # A setting that is read from a file may be given as its value instead.
    return (
        value
        if convert is None or (action.metavar == "FILE" and not isinstance(value, str))
        else convert(value)
    )


def _set(arguments: Namespace, parser: ArgumentParser, keyword: str, value: Any) -> None:
    flags = {flag: action for action in parser._actions for flag in action.option_strings}
    flag = keyword.replace("_", "-")
    action = flags.get(f"--{flag}") or flags.get(f"--no-{flag}")
    if action is None:
        known = ", ".join(each[2:].removeprefix("no-").replace("-", "_") for each in flags if each[1] == "-")
        raise TypeError(f"{arguments.command}() takes no keyword {keyword!r}. It takes {known}.")
    if action.nargs == 0:
        if value not in (True, False):
            raise InputError(f"{keyword} must be True or False, not {value!r}.")
        if value == (f"--{flag}" in flags):
            setattr(arguments, action.dest, action.const)
    elif isinstance(value, Mapping) and keyword in ("range", "fix", "role", "relabel"):
        pairs = ((name, *each) if keyword == "range" else (name, each) for name, each in value.items())
        setattr(arguments, action.dest, tuple(pairs))
    elif value is not None:
        try:
            setattr(arguments, action.dest, _typed(action, value))
        except (TypeError, ValueError) as error:
            raise InputError(f"{keyword}={value!r} is refused: {error}.") from None


def call(command: str, keywords: Mapping[str, Any], /, in_place: bool = False, **ready: Any) -> Result:
    """`ready` are arguments that need no converting. Work `in_place` stays on the caller's thread."""
    parser = build_parsers()[command]
    defaults = {
        action.dest: action.default
        for action in parser._actions
        if action.default is None or action.default is False
    }
    arguments = Namespace(**{**defaults, "command": command, "refuse": _refuse, "relabel": (), **ready})
    for keyword, value in keywords.items():
        _set(arguments, parser, keyword, value)
    setup = page_setup(arguments)
    with terminal_work(threads=not in_place) as work:
        answer, scene = answered(arguments, setup, work, _CACHE)
    return Result(answer, scene.workspace, setup, _CACHE, in_place)

"""Checking a caller's keywords against the declared options, and converting their values."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from numbers import Real
from pathlib import Path
from typing import Any, get_args, get_origin

import numpy as np

from ddad_gui.headless.options import Pairs
from ddad_gui.workspace.settings import Setting
from engine.errors import InputError
from engine.words import shortened


def checked_options(
    function: Callable[..., Any], keywords: Mapping[str, Any], known: Mapping[str, list[Setting]]
) -> dict[str, Any]:
    """Return the keywords that are not None, each as an immutable value of its setting's type.

    One that is not `known` raises a TypeError, which names the nearest keyword of `function`.
    """
    options = {}
    for keyword, value in keywords.items():
        # The flag --no-legend can be written as legend=False or as no_legend=True.
        name = keyword.removeprefix("no_")
        if name not in known or (name != keyword and known[name][0].default is not True):
            raise _unknown_keyword(function, keyword, known)
        if value is None:
            continue
        try:
            converted = _converted(known[name][0], value)
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"{keyword}={shortened(repr(value), 60)} is refused: {error}.") from None
        options[name] = converted if name == keyword else not converted
    return options


def _unknown_keyword(function: Callable[..., Any], keyword: str, known: Iterable[str]) -> TypeError:
    parameters = inspect.signature(function).parameters.values()
    names = {*known, *(each.name for each in parameters if each.kind is not each.VAR_KEYWORD)} - {"class"}
    nearest = get_close_matches(keyword.lower(), names, 1)
    advice = f"Did you mean {nearest[0]!r}?" if nearest else f"See help(ddad.{function.__qualname__})."
    return TypeError(f"{function.__name__}() got an unexpected keyword argument {keyword!r}. {advice}")


def _converted(setting: Setting, value: Any) -> Any:
    """Return the value as the type of the setting."""
    if setting.file:
        return Path(value) if isinstance(value, str | os.PathLike) else _instance_of(setting.type, value)
    if setting.type == Pairs:
        pairs = list(value.items() if isinstance(value, Mapping) else value)
        if any(isinstance(pair, str) or np.shape(np.array(pair, object)) != (2,) for pair in pairs):
            raise ValueError("it takes a dict, or a list of pairs")
        # A key with a list stands for a pair with each item, as in role={"ignore": ["a", "b"]}.
        listed = ((first, second if isinstance(second, list) else [second]) for first, second in pairs)
        return tuple((str(first), str(each)) for first, seconds in listed for each in seconds)
    if get_origin(setting.type) is not tuple:
        return _scalar(setting.type, value)
    members = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if setting.parts and len(members) != len(setting.parts):
        raise ValueError(f"it takes {len(setting.parts)} numbers")
    return tuple(_scalar(get_args(setting.type)[0], each) for each in members)


def _instance_of(kind: type, value: Any) -> Any:
    if not isinstance(value, kind):
        raise TypeError("it takes a path")
    return value


def _scalar(kind: type, value: Any) -> Any:
    """Return the value as a bool, int, float, str or Path, provided that nothing is lost."""
    if kind is bool and not (isinstance(value, int | np.bool_) and value in (0, 1)):
        raise TypeError("it takes True or False")
    if kind in (int, float) and not isinstance(value, Real):
        raise TypeError("it takes a number")
    if kind is int and int(value) != value:
        raise ValueError("it takes a whole number")
    return kind(value)

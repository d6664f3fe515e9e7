"""The code of a user's algorithm as a project holds it, and the user's consent to running it."""

import time
import tokenize
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ddad_gui.workspace.parameters import Parameter, Parameters
from engine.errors import InputError
from engine.work import Work

if TYPE_CHECKING:
    from engine.tracing.hosts import Host

BUDGET_SECONDS = 30.0
_LEAST_PATIENCE = 10.0
"""Starting a process and importing the user's libraries count towards it."""

_agreed: set[tuple[str, str]] = set()
"""Paths and texts. It is never saved, so no file can vouch for itself."""


@dataclass(frozen=True)
class Script:
    path: str
    """Where it was opened. An algorithm of the gallery has only a name."""
    text: str
    parameters: Parameters = ()
    """As it declares them."""
    functions: tuple[str, ...] = ()
    opened: int = 0
    """When, so that no result from before stands in for it."""

    @staticmethod
    def text_of(path: Path) -> str:
        try:
            with tokenize.open(path) as stream:
                return stream.read()
        except (SyntaxError, UnicodeError):
            raise InputError("This is not Python source in UTF-8.", file=str(path)) from None

    @staticmethod
    def open(path: Path, work: Work) -> "Script":
        """Read and run a file that the user has named as an algorithm."""
        return Script(str(path.absolute()), Script.text_of(path), opened=time.time_ns()).started(work)

    def started(self, work: Work) -> "Script":
        """With what it declares, which takes running it."""
        self.trust()
        declared = self.host(BUDGET_SECONDS).ask(work, "declarations")
        usual: Mapping[str, float] = next(iter(declared.defaults.values()), {})
        parameters = (
            Parameter(name, low, high, float(usual.get(name, (low + high) / 2)), place < 2)
            for place, (name, (low, high)) in enumerate(declared.ranges.items())
        )
        return replace(self, parameters=tuple(parameters), functions=tuple(sorted(declared.functions)))

    @property
    def name(self) -> str:
        return Path(self.path).name

    @property
    def trusted(self) -> bool:
        return (self.path, self.text) in _agreed

    def trust(self) -> None:
        _agreed.add((self.path, self.text))

    def host(self, seconds: float) -> "Host":
        """The one way to run it."""
        from engine.tracing.hosts import InProcesses

        if not self.trusted:
            raise InputError(f"The project's code, {self.name}, is not run until you agree to it.")
        return InProcesses(self.text, self.path, max(seconds, _LEAST_PATIENCE), self.opened)


@dataclass(frozen=True)
class LiveScript(Script):
    """Functions of the program that is running. They have no text, so no project can hold them."""

    place: Any = None

    @staticmethod
    def holding(names: Mapping[str, Any]) -> Script:
        from engine.tracing.algorithm import Algorithm
        from engine.tracing.hosts import InPlace

        place, run = InPlace(Algorithm.of(names)), names["run"]
        name = getattr(getattr(run, "func", run), "__name__", "run")
        title = "The algorithm" if name in ("run", "<lambda>") else name
        return LiveScript(title, "", place=place).started(Work())

    def host(self, seconds: float) -> "Host":
        place: Host = self.place
        return place

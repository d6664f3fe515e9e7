"""The code of a user's algorithm as a project holds it, and the user's consent to running it."""

import os
import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ddad_gui.workspace.parameters import Parameters, ParameterSetting
from engine.errors import InputError
from engine.tracing.modules import Module, Program, find_modules, read_source
from engine.work import Work

if TYPE_CHECKING:
    from engine.tracing.hosts import Host

BUDGET_SECONDS = 30.0
_LEAST_TIMEOUT_SECONDS = 10.0
"""Starting a process and importing the user's libraries count towards it."""

_FILE_NAME = re.compile(r"""["']([\w ./-]{1,200}\.\w+)["']""")
_agreed: set[Program] = set()
"""It is never saved, so no file can vouch for itself."""


@dataclass(frozen=True)
class Script:
    path: str
    """Where it was opened. An algorithm of the gallery has only a name."""
    text: str
    parameters: Parameters = ()
    """As it declares them."""
    functions: tuple[str, ...] = ()
    opened: int = 0
    """When it was read from its file, so that no result from before stands in for it. 0 without a file."""
    modules: tuple[Module, ...] = ()
    """The user's own modules that it imports."""

    @staticmethod
    def read(path: Path) -> "Script":
        """Read a file and the modules that it imports from beside it, and run nothing."""
        file, text = str(path.absolute()), read_source(path)
        return Script(file, text, opened=time.time_ns(), modules=find_modules(file, text))

    @staticmethod
    def open(path: Path, work: Work) -> "Script":
        """Read and run a file that the user has named as an algorithm."""
        return Script.read(path).started(work)

    def started(self, work: Work) -> "Script":
        """Return the script with what it declares, which takes running it."""
        self.trust()
        if self.opened:
            # Only a run shows the folders that it adds to the import path.
            folders = self.host(BUDGET_SECONDS).ask(work, "import_folders")
            self = replace(self, modules=find_modules(self.path, self.text, folders))
        self.trust()
        declared = self.host(BUDGET_SECONDS).ask(work, "declarations")
        usual = next(iter(declared.defaults.values()), declared.space.point({}))
        parameters = map(ParameterSetting, declared.space.parameters, usual)
        return replace(self, parameters=tuple(parameters), functions=tuple(sorted(declared.functions)))

    @property
    def name(self) -> str:
        return Path(self.path).name

    @property
    def program(self) -> Program:
        return Program(self.path, self.text, self.modules)

    @property
    def files(self) -> tuple[str, ...]:
        """The files that it was read from, and those beside it that it names. No output may replace one."""
        if not self.opened:
            return ()
        texts = self.program.texts.items()
        named = (str(Path(file).parent / name) for file, text in texts for name in _FILE_NAME.findall(text))
        return (*self.program.files, *filter(os.path.isfile, named))

    def arguments(self, point: Sequence[float]) -> dict[str, Any]:
        """Return the keyword arguments of `run` at a point."""
        return {each.name: each.parameter.value(x) for each, x in zip(self.parameters, point, strict=True)}

    def changed_files(self) -> list[str]:
        """Return the names of those of its files that exist and no longer hold the text that it has."""
        changed = []
        for file, text in self.program.texts.items() if self.opened else ():
            with suppress(OSError, InputError):
                if Path(file).is_file() and read_source(Path(file)) != text:
                    changed.append(Path(file).name)
        return changed

    @property
    def trusted(self) -> bool:
        return self.program in _agreed

    def trust(self) -> None:
        _agreed.add(self.program)

    def host(self, seconds: float) -> "Host":
        """Return the place where it runs. There is no other way to run it, so consent is checked here."""
        from engine.tracing.hosts import InProcesses

        if not self.trusted:
            raise InputError(f"The project's code, {self.name}, is not run until you agree to it.")
        return InProcesses(self.program, max(seconds, _LEAST_TIMEOUT_SECONDS), self.opened)


def migrate_script(saved: dict[str, Any] | None) -> None:
    """Add the modules to a script of format 1, which imported them from its folder on each run."""
    if saved and saved.get("opened"):
        with suppress(OSError, InputError):
            saved["modules"] = list(map(asdict, find_modules(saved["path"], saved["text"])))


@dataclass(frozen=True)
class LiveScript(Script):
    """Functions of the program that is running. They have no text, so no project can hold them."""

    place: Any = None
    declared: Any = field(default=None, compare=False)
    """The user's PARAMETERS, whose choices may be any objects."""

    @staticmethod
    def holding(names: Mapping[str, Any]) -> Script:
        from engine.tracing.algorithm import Algorithm
        from engine.tracing.hosts import InPlace

        if names.get("utility") and names.get("cost"):
            raise InputError("Give utility or cost, not both.")
        place, run = InPlace(Algorithm.of(names)), names["run"]
        name = getattr(getattr(run, "func", run), "__name__", "run")
        title = "The algorithm" if name in ("run", "<lambda>") else name
        return LiveScript(title, "", place=place, declared=names["PARAMETERS"]).started(Work())

    def host(self, seconds: float) -> "Host":
        place: Host = self.place
        return place

    def arguments(self, point: Sequence[float]) -> dict[str, Any]:
        return {
            each.name: self.declared[each.name][int(x)] if each.parameter.choices else each.parameter.value(x)
            for each, x in zip(self.parameters, point, strict=True)
        }

"""A user's program as text: its main file, and the modules that it imports from beside it.

The modules are found by reading import statements, so that those inside functions count too. They are then
imported from the text and never from the disk, so a program runs the same on any machine.
"""

import ast
import builtins
import linecache
import sys
import sysconfig
import tokenize
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib import machinery
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import ModuleType
from typing import Any

from engine.errors import InputError

_FIRST_PATH = frozenset(sys.path)
_MAIN = "ddad_algorithm"
_PREFIX = "ddad_own_"
"""Goes before the name of a module whose own name a library has too."""


@dataclass(frozen=True)
class Module:
    """One of the user's modules, as text."""

    name: str
    """As it is imported, such as rules.scores."""
    path: str
    text: str


@dataclass(frozen=True)
class Program:
    """The main file of an algorithm, with the modules that it imports."""

    path: str
    text: str
    modules: tuple[Module, ...] = ()

    @property
    def name(self) -> str:
        return Path(self.path).name

    @property
    def texts(self) -> dict[str, str]:
        """Each file's text by its path, with the main file first."""
        return {self.path: self.text} | {each.path: each.text for each in self.modules}

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([self.path, *(each.path for each in self.modules)]))


def read_source(path: Path) -> str:
    """Return a Python file's text, in the encoding that it declares."""
    try:
        with tokenize.open(path) as stream:
            return stream.read()
    except (SyntaxError, UnicodeError):
        raise InputError("This is not Python source in UTF-8.", file=str(path)) from None


@cache
def is_library(file: str) -> bool:
    """Return whether a file belongs to Python, to an installed package or to DDAD, and not to the user."""
    path, root = Path(file), Path(__file__).parents[2]
    folders = Path(sysconfig.get_path("stdlib")), root / "engine", root / "ddad_gui"
    return (
        file.startswith("<frozen")
        or not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
        or any(map(path.is_relative_to, folders))
    )


def added_folders() -> list[str]:
    """Return the folders of the user's own that a program has added to the import path."""
    folders = (str(Path(each).resolve()) for each in sys.path if each not in _FIRST_PATH)
    return [each for each in folders if not is_library(each)]


def find_modules(path: str, text: str, more_folders: Sequence[str] = ()) -> tuple[Module, ...]:
    """Return the modules that a file imports, directly or not, from its own folder or from `more_folders`."""
    folders = [Path(path).parent, *map(Path, more_folders)]
    found: dict[str, Module] = {}
    waiting = [(text, "")]
    for source, package in waiting:
        for name in _imported_names(source, package, folders[0]):
            for module, file in _files_imported(name, folders):
                # A file called heapq.py that imports heapq does not mean itself.
                if module not in found and not (str(file) == path and module in sys.stdlib_module_names):
                    found[module] = Module(
                        module, str(file), text if str(file) == path else read_source(file)
                    )
                    inside = module if file.stem == "__init__" else module.rpartition(".")[0]
                    waiting.append((found[module].text, inside))
    return tuple(found[name] for name in sorted(found))


def _imported_names(source: str, package: str, folder: Path) -> Iterator[str]:
    """Yield each full name that the source may import as a module."""
    try:
        nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError):
        return  # Running it will report the error.
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):
                base = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{base}.{each.name}" for each in node.names)
                if node.names[0].name == "*":
                    yield from _names_under(folder, base)
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(("import_module", "__import__")):
            match node.args:
                case [ast.Constant(str(name)), *_] if not name.startswith("."):
                    yield name
                case _:
                    # A computed name may be that of any module, or of any in a folder that a text names.
                    texts = (each.value for each in nodes if isinstance(each, ast.Constant))
                    packages = {each.partition(".")[0] for each in texts if isinstance(each, str)}
                    for each in {"", package, *filter(str.isidentifier, packages)}:
                        yield from _names_under(folder, each)


def _names_under(folder: Path, package: str) -> Iterator[str]:
    """Yield the names of the modules and packages that lie directly in a package, or in the folder itself."""
    inside = folder.joinpath(*package.split("."))
    for file in [*inside.glob("*.py"), *(each.parent for each in inside.glob("*/__init__.py"))]:
        yield f"{package}.{file.stem}".lstrip(".")


def _files_imported(name: str, folders: Sequence[Path]) -> Iterator[tuple[str, Path]]:
    """Yield the name and file of each module on the way to a dotted name, where the folders have one."""
    parts = name.split(".")
    if parts[0] in sys.builtin_module_names or machinery.FrozenImporter.find_spec(parts[0]):
        return
    for depth, part in enumerate(parts, 1):
        if not part.isidentifier() or part == "__init__":
            return
        files = (
            each for folder in folders for each in (folder / part / "__init__.py", folder / f"{part}.py")
        )
        if file := next(filter(Path.is_file, files), None):
            yield ".".join(parts[:depth]), file
            folders = [file.parent] if file.stem == "__init__" else []
        else:
            folders = [folder / part for folder in folders]


def run_program(program: Program) -> dict[str, Any]:
    """Run the main file as a module, and return the names that it defines."""
    for file, text in program.texts.items():
        linecache.cache[file] = (len(text), None, text.splitlines(keepends=True), file)
    importer = _Importer(program)
    if program.modules:
        sys.meta_path.insert(0, importer)
    if Path(program.path).is_absolute():
        # Compiled extensions have no text, so they come from the folder, as libraries do.
        folder, loader = str(Path(program.path).parent), machinery.ExtensionFileLoader
        sys.path_importer_cache[folder] = machinery.FileFinder(folder, (loader, machinery.EXTENSION_SUFFIXES))
        sys.path.append(folder)
    main = sys.modules[_MAIN] = ModuleType(_MAIN)
    importer.execute(main, program.path, program.text)
    return vars(main)


class _Importer:
    """Finds and loads a program's modules. One called engine or random is so only to the user's own code."""

    def __init__(self, program: Program) -> None:
        tops = {each.name.partition(".")[0] for each in program.modules}
        self._clashing = {name for name in tops if name in sys.modules or find_spec(name)}
        self._modules = {self._unique(each.name): each for each in program.modules}
        self._builtins = vars(builtins) | {"__import__": self._import} if self._clashing else vars(builtins)

    def _unique(self, name: str) -> str:
        return _PREFIX + name if name.partition(".")[0] in self._clashing else name

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        return __import__(name if level else self._unique(name), globals, locals, fromlist, level)

    def find_spec(self, name: str, *_: object) -> machinery.ModuleSpec | None:
        """Return how to import a module of the program, or a folder that holds one, or else None."""
        held = self._modules.get(name)
        if held is None and not any(each.startswith(f"{name}.") for each in self._modules):
            return None
        is_package = held is None or held.path.endswith("__init__.py")
        spec = machinery.ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]
        if held and is_package:
            spec.submodule_search_locations = [str(Path(held.path).parent)]
        return spec

    def create_module(self, spec: object) -> None:
        """Leave it to Python to make the empty module."""

    def exec_module(self, module: ModuleType) -> None:
        if held := self._modules.get(module.__name__):
            self.execute(module, held.path, held.text)

    def execute(self, module: ModuleType, path: str, text: str) -> None:
        vars(module).update(__file__=path, __builtins__=self._builtins)
        exec(compile(text, path, "exec"), vars(module))

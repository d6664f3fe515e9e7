"""An automatic copy of a workspace that is cheap to keep up to date: each array is written only once."""

import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np

from ddad_gui.workspace.files import replacing
from ddad_gui.workspace.state import StudyDeclaration, Workspace
from engine.work import Work


class Autosave:
    """A project file without its arrays, which lie in a folder beside it."""

    def __init__(self, path: Path) -> None:
        self.path, self._array_folder = path, path.with_suffix(".arrays")
        self._stored: dict[int, tuple[str, np.ndarray]] = {}
        """By `id`, which stays an array's own for as long as it is held here."""

    def write(self, workspace: Workspace, work: Work) -> None:
        """Write the document and the arrays that are new, and delete the arrays that are no longer used."""
        from ddad_gui.workspace.project import DOCUMENT, document_of

        wanted: dict[int, tuple[str, np.ndarray]] = {}

        def store_array(array: np.ndarray) -> str:
            entry = self._stored.get(id(array)) or (f"{secrets.token_hex(8)}.npy", array)
            return wanted.setdefault(id(array), entry)[0]

        document = document_of(workspace, store_array)
        self._array_folder.mkdir(parents=True, exist_ok=True)
        for key in wanted.keys() - self._stored.keys():
            work.check()
            name, array = wanted[key]
            with replacing(self._array_folder / name) as stream:
                np.save(stream, array, allow_pickle=False)
            self._stored[key] = wanted[key]
        with replacing(self.path) as stream, ZipFile(stream, "w") as archive:
            archive.writestr(DOCUMENT, document)
            work.check()
        self._stored, names = wanted, {name for name, _ in wanted.values()}
        for file in self._array_folder.iterdir():
            if file.name not in names:
                file.unlink()

    def read(self, studies: Mapping[str, StudyDeclaration[Any, Any]], work: Work) -> Workspace:
        from ddad_gui.workspace.project import load

        return load(self.path, studies, work, self._array_folder if self._array_folder.is_dir() else None)

    def delete(self) -> None:
        self.path.unlink(missing_ok=True)
        shutil.rmtree(self._array_folder, ignore_errors=True)
        self._stored = {}

"""A workspace as a .ddad file: a ZIP archive of one JSON document and the instances' arrays as .npy."""

import json
import zlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args, get_origin
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import numpy as np
from cattrs import BaseValidationError, Converter, transform_error
from cattrs.preconf.json import make_converter

from ddad_gui.workspace.files import Stamp, replacing
from ddad_gui.workspace.migration import migrate_format_1
from ddad_gui.workspace.relocation import relocated
from ddad_gui.workspace.settings import validated
from ddad_gui.workspace.state import Page, StudyDeclaration, Workspace
from ddad_gui.workspace.validation import check_instance
from engine.errors import InputError
from engine.instances import Data, LiveData
from engine.work import INLINE, Work

VERSION = 2

DOCUMENT = "project.json"
_MOST_BYTES = 16 << 30
_KINDS = {kind.kind: kind for kind in get_args(Data)}


def _is_array(hint: Any) -> bool:
    return get_origin(hint) is np.ndarray or get_origin(hint) is get_origin(np.typing.NDArray[Any])


def _converter() -> Converter:
    """Return a JSON converter that saves the kind of each instance beside its data."""
    converter = make_converter(forbid_extra_keys=True)

    def tagged(data: Data) -> dict[str, Any]:
        if isinstance(data, LiveData):
            raise InputError("A project cannot hold Python objects. Give the instances as files.")
        return {"kind": data.kind, "content": converter.unstructure(data)}

    converter.register_unstructure_hook_func(lambda hint: hint == Data, tagged)
    converter.register_structure_hook_func(
        lambda hint: hint == Data, lambda data, _: converter.structure(data["content"], _KINDS[data["kind"]])
    )
    return converter


def document_of(workspace: Workspace, store_array: Callable[[np.ndarray], str], folder: str = "") -> str:
    """Return the JSON of a project in `folder`. Each array is the name that `store_array` returns for it."""
    converter = _converter()
    converter.register_unstructure_hook_func(_is_array, store_array)
    document = {"version": VERSION, "folder": folder, "workspace": converter.unstructure(workspace)}
    return json.dumps(document, default=np.generic.item)


def save(workspace: Workspace, path: Path, work: Work = INLINE, opened_as: Stamp | None = None) -> None:
    """Write a project. With `opened_as`, any other version of the file raises `ChangedOnDisk`."""
    arrays: list[np.ndarray] = []

    def store_array(array: np.ndarray) -> str:
        arrays.append(array)
        return f"arrays/{len(arrays) - 1}.npy"

    with replacing(path, opened_as) as stream, ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(DOCUMENT, document_of(workspace, store_array, str(path.resolve().parent)))
        for index, array in enumerate(arrays):
            work.report(index / len(arrays), f"Saving {path.name}")
            with archive.open(f"arrays/{index}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def load(
    path: Path,
    studies: Mapping[str, StudyDeclaration[Any, Any]],
    work: Work = INLINE,
    array_folder: Path | None = None,
) -> Workspace:
    """Read a project, or raise InputError. `studies` holds each study by its name.

    An autosaved copy keeps its arrays in `array_folder` instead of the archive.
    """
    try:
        with ZipFile(path) as archive:
            return _read(archive, studies, work, array_folder)
    except InputError as error:
        cause = error.cause
    except OSError as error:
        cause = f"could not be read: {error.strerror}"
    except BaseValidationError as error:
        work.check()
        cause = f"is a damaged project: {transform_error(error)[0]}"
    except (BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, TypeError, ValueError) as error:
        cause = f"is not a DDAD project, or is damaged ({error})"
    raise InputError(cause, file=str(path))


def _read(
    archive: ZipFile, studies: Mapping[str, StudyDeclaration[Any, Any]], work: Work, array_folder: Path | None
) -> Workspace:
    """Read, migrate and check the workspace in an open archive."""
    if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
        raise InputError(f"expands to more than the limit of {_MOST_BYTES >> 30} GiB")
    document = json.loads(archive.read(DOCUMENT))
    if archive.filename and not array_folder:
        folders = document.get("folder"), Path(archive.filename).resolve().parent
        document["workspace"] = relocated(document["workspace"], *folders)
    if document["version"] == 1:
        migrate_format_1(document["workspace"], studies)
    elif document["version"] != VERSION:
        raise InputError(f"has project format {document['version']}, which needs a newer DDAD")

    def load_array(name: str, hint: Any) -> np.ndarray:
        work.check()
        with (array_folder / Path(name).name).open("rb") if array_folder else archive.open(name) as member:
            return np.ascontiguousarray(np.lib.format.read_array(member, allow_pickle=False))

    converter = _converter()
    converter.register_structure_hook_func(_is_array, load_array)
    workspace = converter.structure(document["workspace"], Workspace)
    for name in {workspace.study, *workspace.pages} - {"", *studies}:
        raise InputError(f"holds the study “{name}”, which this DDAD does not have")
    for instance in workspace.instances:
        check_instance(instance.name, instance.data, instance.changes)

    def typed(page: Page, study: StudyDeclaration[Any, Any]) -> Page:
        settings, view = (
            converter.structure(page.settings, study.settings),
            converter.structure(page.view, study.view),
        )
        return replace(page, settings=validated(settings), view=validated(view))

    validated(workspace.split)
    return replace(
        workspace, pages={name: typed(page, studies[name]) for name, page in workspace.pages.items()}
    )

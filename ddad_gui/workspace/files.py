"""Writing files atomically: a draft is written beside the target, and then renamed over it."""

import os
import secrets
import shutil
import sys
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from engine.errors import InputError

Stamp = tuple[int, int, int]
"""Tells one version of a file from the next."""

_DRAFT = ".ddad-{}.part"
_open_drafts: set[Path] = set()


class ChangedOnDisk(InputError):
    """The file is no longer the version that was opened, so replacing it would discard another's work."""


def stamp_of(path: Path) -> Stamp | None:
    """Return a file's inode, modification time and size, or None if it cannot be read."""
    with suppress(OSError):
        status = path.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size
    return None


def check_targets(targets: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse an output that is an input, is another output or cannot be written, also through links."""
    read, written = set(map(_identity, inputs)), set()
    for target in targets:
        with _reporting_errors(target):
            if target.exists() and not (target.is_file() or target.is_dir()):
                continue
            identity = _identity(target)
            if identity in read:
                raise OSError("it is one of the inputs, and would be lost. Choose another name")
            if _descriptor_of(target) is not None:
                continue
            if identity in written:
                raise OSError("two outputs name this one file")
            written.add(identity)
            _check_writable(target.resolve())


@contextmanager
def replacing(path: Path, opened_as: Stamp | None = None) -> Iterator[BinaryIO]:
    """Yield a stream that becomes the file at `path` once it is complete. An old file stays until then.

    A device, a pipe or the standard output is written to instead. With `opened_as`, any other version
    of the file raises `ChangedOnDisk`.
    """
    with _reporting_errors(path):
        descriptor = _descriptor_of(path)
        if descriptor is None and (path.is_file() or path.is_dir() or not path.exists()):
            with _draft_of(path.resolve(), opened_as) as draft:
                yield draft
            return
        # Writers of ZIP and PDF seek, which a stream cannot.
        with TemporaryFile() as spool:
            yield spool
            spool.seek(0)
            with path.open("ab") if descriptor is None else os.fdopen(os.dup(descriptor), "wb") as stream:
                shutil.copyfileobj(spool, stream)


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    with replacing(path) as stream:
        stream.write(text.encode(encoding, "backslashreplace"))


def discard_drafts() -> None:
    """Delete this process's unfinished drafts, before it exits."""
    for draft in list(_open_drafts):
        with suppress(OSError):
            draft.unlink()


def sweep_drafts(folder: Path) -> None:
    """Delete the drafts of processes that were killed. A living writer holds a lock on its own."""
    for draft in folder.glob(_DRAFT.format("????????")):
        with suppress(OSError):
            with draft.open("r+b") as stream:
                _lock(stream)
            draft.unlink()


@contextmanager
def _reporting_errors(path: Path) -> Iterator[None]:
    """Turn an OSError into an InputError that names the file."""
    try:
        yield
    except BrokenPipeError:
        pass  # The reader, such as `head`, has seen enough.
    except OSError as error:
        raise InputError(f"could not be written: {error.strerror or error}", file=str(path)) from error


@contextmanager
def _draft_of(target: Path, opened_as: Stamp | None) -> Iterator[BinaryIO]:
    """Yield a locked draft, and rename it over the target if all goes well."""

    def check_unchanged() -> None:
        if opened_as and stamp_of(target) not in (opened_as, None):
            raise ChangedOnDisk("has changed on disk since it was opened", file=str(target))

    _check_writable(target)
    check_unchanged()
    sweep_drafts(target.parent)
    draft = target.with_name(_DRAFT.format(secrets.token_hex(4)))
    _open_drafts.add(draft)
    try:
        with draft.open("xb") as stream:
            with suppress(OSError):  # Some network folders have no locks. They are then never swept either.
                _lock(stream)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        check_unchanged()
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        _open_drafts.discard(draft)
        with suppress(OSError):
            draft.unlink()


def _lock(stream: BinaryIO) -> None:
    """Lock a file, or raise OSError. Windows needs no lock, since it never deletes an open file."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _check_writable(target: Path) -> None:
    if target.is_dir():
        raise OSError("it is a folder")
    if not target.parent.is_dir():
        raise OSError("its folder does not exist")
    # Renaming would replace even a file that is marked read-only.
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError("it is read-only")


def _identity(path: Path) -> Hashable:
    """Return a key that is equal for all the paths of one file."""
    with suppress(OSError):
        status = path.stat()
        return status.st_dev, status.st_ino
    return os.path.normcase(os.path.realpath(path))


def _descriptor_of(path: Path) -> int | None:
    """Return the descriptor under which the shell has opened this file for us, as for /dev/stdout."""
    numbered = path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve()
    for descriptor in [int(path.name)] if numbered else [1, 2]:
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None

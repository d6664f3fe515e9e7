"""Writing files so that a failure loses nothing."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from engine.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream that becomes the file at `path` once it is complete. Until then any old file stays whole."""
    target = path.resolve()
    draft = target.with_name(f".ddad-{secrets.token_hex(4)}.part")
    try:
        # Renaming would replace a device, or a file that is marked read-only.
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError("it is read-only" if target.is_file() else "it is not an ordinary file")
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"could not be written: {error.strerror or error}", file=str(path)) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    with replacing(path) as stream:
        stream.write(text.encode(encoding))

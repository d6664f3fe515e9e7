"""A source's bytes and lines, unpacked and decoded. They are streamed, so no file is held whole."""

import gzip
import io
import lzma
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, cast

from engine.errors import InputError
from engine.formats import limits
from engine.formats.reading import Source
from engine.work import INLINE, Cancelled, Work

_BLOCK = 1 << 16
"""Small enough that no one call on a block holds the GIL for more than a few milliseconds."""
_HEAD_LINES = 200
_HEAD_CHARACTERS = 1 << 20
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16",
    "utf-16-be": "UTF-16",
    "cp1252": "Windows-1252",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "gb18030": "GB18030",
    "cp932": "Shift JIS",
    "cp949": "Windows-949",
}
"""Those that are detected. Among all that chardet knows, it garbles three times as many small tables."""
_INVISIBLE = re.compile("[\ufeff\u200b\x1a]")
"""Byte-order marks, also inside files that were joined; zero-width spaces; the Ctrl-Z that ends DOS files."""
_GZIP, _XZ = b"\x1f\x8b", b"\xfd7zXZ\x00"


@contextmanager
def errors_from(source: Source) -> Iterator[None]:
    """Turn a failure to read into an InputError that names the source's file."""
    try:
        yield
    except InputError as error:
        error.file = error.file or source.path
        raise
    except (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile) as error:
        raise InputError("The archive is damaged or cut short.", file=source.path) from error
    except OSError as error:
        raise InputError(f"{error.strerror or error}.", file=source.path) from error
    except UnicodeError as error:
        raise InputError(
            "The text does not keep to one encoding. Name it, or save it as UTF-8.", file=source.path
        ) from error


@contextmanager
def library_errors(format_name: str) -> Iterator[None]:
    """Turn any exception from a library's parser into an InputError that names the format."""
    try:
        yield
    except (InputError, Cancelled):
        raise
    except Exception as error:
        detail = str(error).strip().partition("\n")[0][:200] or type(error).__name__
        raise InputError(f"This is not valid {format_name}: {detail}") from error


class Content:
    """A source that can be read any number of times. Reading checks for Cancel and reports progress."""

    def __init__(self, source: Source, work: Work, encoding: str | None = None) -> None:
        self.source, self._named_encoding = source, encoding
        self.work, self.suffix = work, suffix_of(source)
        if source.path is not None and Path(source.path).exists() and not Path(source.path).is_file():
            raise InputError("This is a pipe, a device or a closed folder, not an ordinary file.")
        self.size = 0
        self._encoding_sample = b""
        limits.check_size(Path(source.path).stat().st_size if source.path else 0)
        with self._open() as (stored, stream):
            self.magic = stream.read(8)
            stream.seek(0)
            self._measure(stored, stream)

    def _measure(self, stored: BinaryIO, stream: BinaryIO) -> None:
        """Hold the size to its limits, and keep the first lines that are not plain ASCII."""
        while block := stream.read(_BLOCK):
            self.work.check()
            if len(self._encoding_sample) < _BLOCK and not _is_plain(block):
                block += stream.readline(_BLOCK)
                self._encoding_sample += b"".join(
                    each for each in block.splitlines(True) if not _is_plain(each)
                )
            self.size += len(block)
            limits.check_expansion(self.size, stored.tell())

    @contextmanager
    def _open(self) -> Iterator[tuple[BinaryIO, BinaryIO]]:
        """Open the bytes as they are stored, and as they are once unpacked."""
        if self.source.path is None:
            pasted = io.BytesIO((self.source.text or "").encode())
            yield pasted, pasted
            return
        with Path(self.source.path).open("rb") as stored:
            start = stored.peek(len(_XZ))
            if start.startswith((_GZIP, _XZ)):
                with gzip.open(stored) if start.startswith(_GZIP) else lzma.open(stored) as unpacked:
                    yield stored, cast(BinaryIO, unpacked)
            else:
                yield stored, stored

    @contextmanager
    def binary(self) -> Iterator[BinaryIO]:
        """Open the unpacked bytes."""
        with self._open() as (_, stream):
            yield stream

    @cached_property
    def _encoding(self) -> str:
        """The codec that the user named, or else the one that chardet detects."""
        if self.source.path and self._named_encoding:
            try:
                "".encode(self._named_encoding)
            except LookupError:
                raise InputError(
                    f"There is no encoding “{self._named_encoding}”. Try utf-8 or cp1252."
                ) from None
            return self._named_encoding
        if not (self._encoding_sample and self.source.path):
            return "utf-8"
        from chardet import detect

        found = detect(self._encoding_sample, include_encodings=_ENCODINGS, compat_names=False)["encoding"]
        if found is None:
            raise InputError("This is not text in a usual encoding, nor a known binary format.")
        return found

    @property
    def encoding_name(self) -> str:
        """The encoding's usual name, or "" for plain ASCII."""
        return (
            _ENCODINGS.get(self._encoding, self._encoding)
            if self._encoding_sample and self.source.path
            else ""
        )

    def blocks(self) -> Iterator[tuple[int, str]]:
        """Yield blocks of whole lines, each ending in a newline, with the number of its first line."""
        number, done = 1, 0
        with self.binary() as stream, io.TextIOWrapper(stream, self._encoding) as text:
            # The first blocks are short, since most callers want only the first lines.
            while block := text.read(min(2 * done + 1024, 4 * _BLOCK)):
                rest = text.readline(limits.LINE_CHARACTERS)
                if len(rest) == limits.LINE_CHARACTERS:
                    limit = f"{limits.LINE_CHARACTERS:,} characters"
                    raise InputError(f"A line is over the limit of {limit}.", line=number + block.count("\n"))
                block += rest
                if not block.isascii() or "\x1a" in block:
                    block = _INVISIBLE.sub("", block).replace("\u00a0", " ")
                self.work.check()
                if done > _HEAD_CHARACTERS:
                    self.work.report(min(done / self.size, 1.0), "Reading")
                yield number, block if block.endswith("\n") else block + "\n"
                number += block.count("\n")
                done += len(block)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield each line with its number."""
        for first, block in self.blocks():
            yield from numbered_lines(first, block)

    def document(self) -> str:
        """Return the whole text, for a library that needs it at once."""
        limits.check_count(self.size, limits.DOCUMENT_BYTES, "bytes for this format")
        return "".join(block for _, block in self.blocks())

    def head(self, comments: tuple[str, ...] = ()) -> list[str]:
        """Return the first lines that are neither blank nor start with one of the `comments`."""
        found: list[str] = []
        characters = 0
        for _, line in self.lines():
            if line.strip() and not line.lstrip().startswith(comments):
                found.append(line)
                characters += len(line)
                if len(found) == _HEAD_LINES or (characters > _HEAD_CHARACTERS and len(found) >= 8):
                    break
        return found


def _is_plain(text: bytes) -> bool:
    """Return whether the bytes are ASCII text, which says nothing about the encoding."""
    return text.isascii() and b"\0" not in text


def read_text(path: str) -> str:
    """Return the whole of a small file, unpacked and decoded as every other is."""
    with errors_from(Source(path)):
        return Content(Source(path), INLINE).document()


def numbered_lines(first: int, block: str) -> Iterator[tuple[int, str]]:
    """Return a block's lines with their numbers, which start at `first`."""
    return enumerate(block[:-1].split("\n"), first)


def suffix_of(source: Source) -> str:
    """Return the extension under any compression. It only breaks ties, since the content decides."""
    return Path(unpacked_name(source.path or "")).suffix.lower()


def unpacked_name(path: str) -> str:
    """Return the file's name as text, even where its bytes are not UTF-8, without any .gz or .xz."""
    name = Path(os.fsencode(path).decode(errors="replace"))
    return name.stem if name.suffix.lower() in (".gz", ".xz") else name.name

"""The start of a file as it stands, shown to a user who wants to change how it is read."""

from dataclasses import dataclass
from itertools import islice
from zipfile import ZipFile

from engine.errors import InputError
from engine.formats import limits
from engine.formats.cells import Cells, text_cells
from engine.formats.content import Content, errors_from, library_errors
from engine.formats.reading import Reading, Source
from engine.formats.recognise import TABLE, format_of
from engine.formats.tables.table import find_table
from engine.instances import Kind
from engine.work import INLINE, Work

_LINES = 60
_LINES_ABOVE = 20
_CHARACTERS = 300


@dataclass(frozen=True)
class FilePreview:
    kinds: tuple[Kind, ...] = ()
    """What its format can hold."""
    is_text: bool = False
    cells: tuple[tuple[int, list[str]], ...] = ()
    """If it is a table, its first rows from the header on, with their lines."""
    lines: tuple[tuple[int, str], ...] = ()
    """Some of its lines with their numbers, cut short. A binary file has none."""


def preview_file(
    source: Source, reading: Reading = Reading(), around: int = 1, work: Work = INLINE
) -> FilePreview:
    """Return the lines near line `around`, and the cells if it is a table. It is empty on any error."""
    start = max(around - 1 - _LINES_ABOVE, 0)
    try:
        with errors_from(source):
            content = Content(source, work, reading.encoding)
            form = format_of(content, Reading())
            near = islice(content.lines(), start, start + _LINES) if form.is_text else ()
            lines = tuple(
                (number, line[:_CHARACTERS] + "…" * (len(line) > _CHARACTERS)) for number, line in near
            )
            cells = text_cells(content, reading) if form is TABLE else _first_sheet(content)
            return FilePreview(form.kinds, form.is_text, _first_rows(cells, reading) if cells else (), lines)
    except InputError:
        return FilePreview(is_text=True)


def _first_sheet(content: Content) -> Cells | None:
    """Return the cells of a workbook's first visible sheet, or None for any other file."""
    if not content.magic.startswith(b"PK"):
        return None
    from engine.formats.workbook import visible_sheets

    with content.binary() as stream, library_errors("zip"), ZipFile(stream) as archive:
        limits.check_expansion(sum(member.file_size for member in archive.infolist()), content.size)
        sheets = visible_sheets(content, archive) if "xl/workbook.xml" in archive.namelist() else {}
    return next(iter(sheets.values()), None)


def _first_rows(cells: Cells, reading: Reading) -> tuple[tuple[int, list[str]], ...]:
    """Return the first rows of a table from its header on, each with its line."""
    table = find_table(cells).with_corner(reading)
    return tuple(
        (line, row[: table.width]) for line, row in zip(table.lines[:_LINES], table.sample, strict=False)
    )

"""Excel workbooks. Each sheet that holds a table is an instance."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from engine.errors import InputError
from engine.formats import limits
from engine.formats.cells import Cells, Row
from engine.formats.content import Content, library_errors
from engine.formats.numerals import is_number
from engine.formats.outline import outline
from engine.formats.phrases import quoted
from engine.formats.reading import AmbiguousKind, Found, Reading
from engine.formats.tables import read_outline
from engine.work import Work

_FEWEST_NUMBERS = 2
"""With fewer, a sheet that cannot be read is taken for notes."""
_ADDRESS = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)([0-9]+)["']""")
_CELL = rb"""<(?:\w+:)?c\s[^>]*?\br=["'](\w+)["']"""
_UNCALCULATED = re.compile(
    _CELL
    + rb"""(?![^>]*\bt=["']str["'])[^>]*><(?:\w+:)?f\b[^>]*(?:/>|>[^<]*</(?:\w+:)?f>)(?!<(?:\w+:)?v>[^<])"""
)


def read_workbook(content: Content, archive: ZipFile, reading: Reading) -> list[Found]:
    for name in archive.namelist():
        if re.fullmatch(r"xl/worksheets/[^/]+", name):
            _check_sheet(archive, name, content.work)
    found: list[Found] = []
    refused: list[InputError] = []
    with content.binary() as stream, library_errors("xlsx"):
        workbook = CalamineWorkbook.from_filelike(stream)
        sheets = [
            workbook.get_sheet_by_name(sheet.name, load_merged_cells=True)
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    notes: list[str] = []
    for sheet in (sheet for sheet in sheets if sheet.height):
        cells = _cells(sheet, content.work)
        try:
            found.append(
                replace(read_outline(outline(cells), content, reading, "Excel sheet"), part=sheet.name)
            )
        except AmbiguousKind:
            raise
        except InputError as error:
            numbers = sum(
                is_number(_text(value)) for row in islice(sheet.iter_rows(), 100) for value in row[:100]
            )
            if len(sheets) > 1 and numbers < _FEWEST_NUMBERS:
                notes.append(f"Skipped the sheet {quoted(sheet.name)}, which holds no table.")
            else:
                row = f", row {error.line}" if error.line and not error.file else ""
                cause = error if error.file else error.cause
                refused.append(InputError(f"Sheet {quoted(sheet.name)}{row}: {cause}"))
    if not found:
        raise refused[0] if refused else InputError("There is no data: no sheet holds a table.")
    found[0] = replace(found[0], notices=(*notes, *found[0].notices), refused_parts=tuple(refused))
    return found


def _check_sheet(archive: ZipFile, name: str, work: Work) -> None:
    """Refuse what calamine would get wrong.

    It reads a formula without a result as an empty cell, which would forbid the pair,
    and it allocates the whole rectangle between the farthest cells.
    """
    height = width = 0
    with archive.open(name) as stream:
        rest = b""
        while block := stream.read(1 << 16):
            work.check()
            text = rest + block
            rest = text[-2000:]
            if b"f" in text and (fault := _UNCALCULATED.search(text)) and len(text) - fault.end() > 12:
                raise InputError(
                    f"Cell {fault[1].decode()} has a formula that was never calculated. "
                    "Open and save it in Excel."
                )
            # An empty cell that only has a style ends in "/>", and costs nothing.
            addresses = _ADDRESS.findall(re.sub(rb"<[^<>]*/>", b"", text))
            height = max([height, *(int(row[:12]) for row in {row for _, row in addresses})])
            width = max([width, *map(_column_number, {letters for letters, _ in addresses})])
            limits.at_most(height * width, limits.SHEET_CELLS, "cells between a sheet's corners")


def _column_number(letters: bytes) -> int:
    return sum(
        (letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters[:8].upper()))
    )


def _cells(sheet: CalamineSheet, work: Work) -> Cells:
    merged = {start for start, _ in sheet.merged_cell_ranges}
    first_column = sheet.start[1] if sheet.start else 0

    def rows() -> Iterator[Row]:
        sheet_rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for number, values in enumerate(sheet_rows, 1):
            work.check()
            cells = [_text(value) for value in values]
            if merged and any(
                (number - 1, at) in merged and is_number(cell) for at, cell in enumerate(cells, first_column)
            ):
                raise InputError(
                    "A number is in merged cells, all but one of which are empty. Unmerge them.", line=number
                )
            if any(map(str.strip, cells)):
                yield Row(number, cells)

    return Cells(rows, "")


def _text(value: object) -> str:
    """A cell as text that reads back as the same value, whatever the decimal mark of any text cells."""
    if isinstance(value, CellError):
        return value.value
    if not isinstance(value, float):
        return str(value).replace("\u00a0", " ")
    text = repr(value).removesuffix(".0")
    return text + "0" if text[-4:-3] == "." and "e" not in text else text

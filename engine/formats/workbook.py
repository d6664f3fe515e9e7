"""Excel workbooks. Each sheet that holds a table is an instance."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, repeat
from posixpath import join, normpath
from xml.etree import ElementTree
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from engine.errors import InputError
from engine.formats import limits
from engine.formats.cells import Block, Cells, Row
from engine.formats.content import Content, library_errors
from engine.formats.cost_lists import with_rounding_noted
from engine.formats.numerals import UNCALCULATED, is_number, number_text
from engine.formats.reading import Ambiguous, Found, Reading
from engine.formats.tables.choosing import read_table
from engine.formats.tables.table import find_table
from engine.words import quoted
from engine.work import Work

_FEWEST_NUMBERS = 2
"""With fewer, a sheet that cannot be read is taken for notes."""
_ADDRESS = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)([0-9]+)["']""")
_CELL = rb"""<(?:\w+:)?c\s[^>]*?\br=["'](\w+)["']"""
_FORMULA = _CELL + rb"""(?![^>]*\bt=["']str["'])[^>]*><(?:\w+:)?f\b[^>]*(?:/>|>[^<]*</(?:\w+:)?f>)"""
_WITHOUT_RESULT = re.compile(_FORMULA + rb"(?!<(?:\w+:)?v>[^<])(?=.{12})", re.DOTALL)
_WITHOUT_RESULT_OR_ZERO = re.compile(_FORMULA + rb"(?!<(?:\w+:)?v>(?!0<)[^<])(?=.{12})", re.DOTALL)


def read_workbook(content: Content, archive: ZipFile, reading: Reading) -> list[Found]:
    """Read each visible sheet. One without numbers is skipped as notes, and other faults are kept."""
    found: list[Found] = []
    refused: list[InputError] = []
    notes: list[str] = []
    sheets = visible_sheets(content, archive)
    for name, cells in sheets.items():
        try:
            tables = read_table(find_table(cells), content.source, reading, content.work, "Excel sheet")
        except InputError as error:
            sample = [cell for _, row in islice(cells.rows(), 100) for cell in row[:100]]
            numbers = sum(is_number(cell) or cell == UNCALCULATED for cell in sample)
            if (
                len(sheets) > 1
                and numbers < _FEWEST_NUMBERS
                and not (found == [] and isinstance(error, Ambiguous))
            ):
                notes.append(f"Skipped the sheet {quoted(name)}, which holds no table.")
            elif isinstance(error, Ambiguous):
                raise
            else:
                row = f", row {error.line}" if error.line and not error.file else ""
                refused.append(
                    InputError(f"Sheet {quoted(name)}{row}: {error if error.file else error.cause}")
                )
            continue
        for one in tables:
            part = " ".join(filter(None, [name if len(sheets) > 1 or not one.part else "", one.part]))
            found.append(replace(with_rounding_noted(one, cells.texts), part=part))
    if not found:
        raise refused[0] if refused else InputError("There is no data: no sheet holds a table.")
    found[0] = replace(found[0], notices=(*notes, *found[0].notices), refused_parts=tuple(refused))
    return found


def visible_sheets(content: Content, archive: ZipFile) -> dict[str, Cells]:
    """Return the cells of each visible sheet that is not empty, by its name."""
    with content.binary() as stream, library_errors("xlsx"):
        book, links = (
            ElementTree.fromstring(archive.read(f"xl/{name}"))
            for name in ("workbook.xml", "_rels/workbook.xml.rels")
        )
        targets = {link.get("Id"): normpath(join("/xl", link.get("Target", "")))[1:] for link in links}
        members = {
            sheet.get("name"): next(targets[value] for key, value in sheet.items() if key.endswith("}id"))
            for sheet in book.iterfind(".//{*}sheet")
        }
        # XlsxWriter stores 0 as each formula's result, and sets this flag, which Excel clears on saving.
        stale = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr"))
        workbook, sheets = CalamineWorkbook.from_filelike(stream), {}
        for each in workbook.sheets_metadata:
            if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible:
                uncalculated = _check_sheet(archive, members[each.name], stale, content.work)
                sheet = workbook.get_sheet_by_name(each.name, load_merged_cells=True)
                if sheet.height or uncalculated:
                    sheets[each.name] = _cells(sheet, uncalculated, content.work)
    return sheets


def _check_sheet(archive: ZipFile, name: str, stale: bool, work: Work) -> dict[int, set[int]]:
    """Return the columns of each row's uncalculated formulas, which calamine would read as empty or 0.

    It also holds the sheet to its limit, since calamine allocates all between the farthest cells.
    """
    height = width = 0
    uncalculated: dict[int, set[int]] = {}
    with archive.open(name) as stream:
        rest = b""
        while block := stream.read(1 << 16):
            work.check()
            text = rest + block
            rest = text[-2000:]
            for address in (
                (_WITHOUT_RESULT_OR_ZERO if stale else _WITHOUT_RESULT).findall(text) if b"f" in text else ()
            ):
                letters = address.rstrip(b"0123456789")
                uncalculated.setdefault(int(address[len(letters) :]), set()).add(_column_number(letters) - 1)
            # An empty cell that only has a style ends in "/>", and costs nothing.
            addresses = _ADDRESS.findall(re.sub(rb"<[^<>]*/>", b"", text))
            height = max([height, *(int(row[:12]) for row in {row for _, row in addresses})])
            width = max([width, *map(_column_number, {letters for letters, _ in addresses})])
            limits.check_count(height * width, limits.SHEET_CELLS, "cells between a sheet's corners")
    return uncalculated


def _column_number(letters: bytes) -> int:
    """Return the number of a column such as `AB`, counted from 1."""
    return sum(
        (letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters[:8].upper()))
    )


def _cells(sheet: CalamineSheet, uncalculated: dict[int, set[int]], work: Work) -> Cells:
    """Return a sheet's cells as text, with a marker for each uncalculated formula."""
    merged = {start for start, _ in sheet.merged_cell_ranges}
    first_column = sheet.start[1] if sheet.start else 0
    margin = min([first_column, *map(min, uncalculated.values())])

    def rows() -> Iterator[Row]:
        sheet_rows: Iterator[Sequence[object]] = (
            sheet.iter_rows(preserve_errors=True) if sheet.height else iter(())
        )
        for number, values in enumerate(chain(sheet_rows, repeat((), max(uncalculated, default=0))), 1):
            work.check()
            cells = [_text(value) for value in values]
            if merged and any(
                (number - 1, at) in merged and is_number(cell) for at, cell in enumerate(cells, first_column)
            ):
                raise InputError(
                    "A number is in merged cells, all but one of which are empty. Unmerge them.", line=number
                )
            cells = [""] * (first_column - margin) + cells
            for at in uncalculated.get(number, ()):
                cells += [""] * (at - margin + 1 - len(cells))
                cells[at - margin] = UNCALCULATED
            if any(map(str.strip, cells)):
                yield Row(number, cells)

    return Cells(lambda: iter([Block(rows())]))


def _text(value: object) -> str:
    """Return a cell as text that reads back as the same value, whatever mark any text cells use."""
    if isinstance(value, CellError):
        return value.value
    return number_text(value) if isinstance(value, float) else str(value).replace("\u00a0", " ")

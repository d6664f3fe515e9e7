"""Numbers as files spell them."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.formats.reading import Ambiguous, Offer, Reading
from engine.words import quoted

DecimalMark = Literal["point", "comma"]

UNCALCULATED = "#UNCALCULATED!"
"""Stands in a sheet's cell for a formula that has no result."""

_PLAIN = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")
_LONG_ROW = 200
_POWERS_OF_TEN = np.array([float(10**power) for power in range(16)])
_INFINITY = re.compile(r"[-+]?(?:inf|infinity|∞)", re.IGNORECASE)
_CURRENCY = re.compile(r"^([-+]?)[$€£¥₹]\s*|\s?[$€£¥₹]$")
_OTHER_GROUPING = " '’\u202f\u2009"
_SPELLINGS = {
    mark: re.compile(
        rf"[-+]?(?=[{point}]?[0-9])"
        rf"(?:[1-9][0-9]{{0,2}}(?P<group>[{group}{_OTHER_GROUPING}])"
        r"[0-9]{3}(?:(?P=group)[0-9]{3})*|[0-9]*+)"
        rf"(?:{tail})?(?:[eE][-+]?[0-9]++)?"
    )
    for mark, point, group, tail in [("point", ".", ",", r"\.[0-9]*+"), ("comma", ",", ".", ",[0-9]++")]
}
_NO_VALUE = re.compile(r"[-+]?nan|n/?a|null|none|[-–—?]+|#n/a|#[a-z/0]+[!?]|[-+]?[0-9.,]+ ?%", re.IGNORECASE)


def is_whole(token: str) -> bool:
    return token.isascii() and token.isdigit()


def whole_number(token: str, what: str, line: int) -> int:
    if not is_whole(token):
        raise InputError(f"Expected {what}, but found {quoted(token)}.", line=line)
    if len(token) > 18:
        raise InputError(f"{quoted(token)} is too large for {what}.", line=line)
    return int(token)


def real(token: str, line: int) -> float:
    """A number in a format that fixes its spelling. It may be inf, but not NaN."""
    if _INFINITY.fullmatch(token):
        return -math.inf if token.startswith("-") else math.inf
    if not _PLAIN.fullmatch(token):
        hint = " This format takes a decimal point." if _SPELLINGS["comma"].fullmatch(token) else ""
        raise InputError(f"{quoted(token)} is not a number.{hint}", line=line)
    value = float(token)
    if math.isinf(value):
        raise InputError(f"{quoted(token)} is too large a number.", line=line)
    return value


def _bare(cell: str) -> str:
    return _CURRENCY.sub(r"\1", cell.strip().replace("−", "-"))


def _marks(cell: str) -> list[DecimalMark]:
    """The decimal marks under which the cell is a number."""
    bare = _bare(cell)
    marks: list[DecimalMark] = ["point", "comma"]
    return [mark for mark in marks if _SPELLINGS[mark].fullmatch(bare)]


def is_number(cell: str) -> bool:
    return bool(_marks(cell) or _INFINITY.fullmatch(_bare(cell)))


def is_text(cell: str) -> bool:
    """Whether a cell could only be a name. NaN and its like are failed numbers, and never make a label."""
    return bool(cell.strip()) and not is_number(cell) and not _NO_VALUE.fullmatch(cell.strip())


def _value(cell: str, mark: DecimalMark) -> float:
    return Numerals(Reading(decimal=mark), "", tuple).one(cell, 0)


class Numerals:
    """Reads the numbers of one table, which has one decimal mark throughout."""

    def __init__(
        self,
        reading: Reading,
        separator: str,
        values: Callable[[], Iterable[tuple[int, Sequence[str]]]],
    ) -> None:
        """`values` gives the line and the numeric cells of each row. It is called only if a mark turns up."""
        self._reading = reading
        self._separator = separator
        self._values = values

    @property
    def has_decimal_commas(self) -> bool:
        return self.__dict__.get("_mark") == "comma"

    @cached_property
    def _mark(self) -> DecimalMark:
        """From the first cell that can be read one way only. 1,234 and 1.234 can be read both ways."""
        if self._reading.decimal != "auto":
            return self._reading.decimal
        usual = "," if self._separator == ";" else "."
        unusual = "." if usual == "," else ","
        doubt = None
        for line, cells in self._values():
            for cell in cells:
                if "." in cell or "," in cell:
                    marks = _marks(cell)
                    if len(marks) == 1:
                        return marks[0]
                    if marks and unusual in cell:
                        doubt = doubt or (line, cell.strip())
        if doubt:
            offers = [
                Offer(replace(self._reading, decimal=mark), f"{doubt[1]} is {_value(doubt[1], mark):g}")
                for mark in (("point", "comma") if unusual == "." else ("comma", "point"))
            ]
            cause = f"{quoted(unusual)} could mark decimals or thousands."
            raise Ambiguous(f"In {quoted(doubt[1])}, {cause}", offers, doubt[0], cause)
        return "comma" if usual == "," else "point"

    def one(self, cell: str, line: int) -> float:
        """An empty cell is inf."""
        if is_whole(cell) and len(cell) < 300:
            return float(cell)
        if _PLAIN.fullmatch(cell) and ("." not in cell or self._mark == "point"):
            return real(cell, line)
        bare = _bare(cell)
        if not cell.strip():
            return math.inf
        if _INFINITY.fullmatch(bare):
            return real(bare, line)
        if cell == UNCALCULATED:
            raise InputError(
                "A formula was never calculated. Open the workbook in Excel, and save it.", line=line
            )
        if not _marks(cell):
            raise InputError(f"{quoted(cell.strip())} is not a number.", line=line)
        mark = self._mark if "." in bare or "," in bare else "point"
        spelt = _SPELLINGS[mark].fullmatch(bare)
        if not spelt:
            raise InputError(f"{quoted(cell.strip())} does not fit the table's decimal {mark}s.", line=line)
        return real((bare.replace(spelt["group"], "") if spelt["group"] else bare).replace(",", "."), line)

    def row(self, cells: Sequence[str], line: int) -> Floats:
        values = self._plain_row(cells)
        return np.array([self.one(cell, line) for cell in cells]) if values is None else values

    def _plain_row(self, cells: Sequence[str]) -> Floats | None:
        """The fast way, for a row in which `float` gives what `one` would."""
        text = ";".join(cells) + ";"
        if ("." in text or "," in text) and self._mark == "comma":
            if "." in text or ",;" in text or ", " in text or ",e" in text or ",E" in text:
                return None
            text = text.replace(",", ".")
            cells = text[:-1].split(";") if text.count(";") == len(cells) else cells
        spelt = text.encode()
        if len(cells) >= _LONG_ROW and (values := _short_decimals(spelt, len(cells))) is not None:
            return values
        if spelt.translate(None, b"0123456789.eE+-; Iinf"):
            return None
        empty = cells.count("")
        try:
            values = np.array([cell or "inf" for cell in cells] if empty else cells, np.float64)
        except ValueError:
            return None
        overflowed = np.count_nonzero(np.isinf(values)) != empty + text.count("f")
        return None if overflowed else values


def _short_decimals(text: bytes, count: int) -> Floats | None:
    """Cells of up to 15 characters such as `-12.5;`, read several times faster than by `float`.

    The digits and the power of ten are both exact in floating point, so their quotient is correctly rounded.
    """
    if text.translate(None, b"0123456789.-;") or text.count(b"-", 1) != text.count(b";-"):
        return None
    codes = np.frombuffer(text, np.uint8)
    ends, points = np.flatnonzero(codes == ord(";")), np.flatnonzero(codes == ord("."))
    owners = np.searchsorted(ends, points)
    last = codes[ends - 1]
    if len(ends) != count or np.diff(ends, prepend=-1).max() > 16 or (np.diff(owners) == 0).any():
        return None
    if ((last < ord("0")) | (last > ord("9"))).any():
        return None
    values = np.fromstring(text[:-1].translate(None, b"."), np.int64, sep=";").astype(np.float64)
    values[owners] /= _POWERS_OF_TEN[ends[owners] - points - 1]
    return values

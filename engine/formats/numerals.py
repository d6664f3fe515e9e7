"""Parsing numbers as files spell them: with decimal commas, grouped thousands or a currency sign."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.formats.packed import Strings, joined, unpack
from engine.formats.reading import Ambiguous, Offer, Reading
from engine.words import quoted

DecimalMark = Literal["point", "comma"]
NumberCells = tuple[Sequence[int], Strings]
"""The line of each of some cells, and those cells."""

UNCALCULATED = "#UNCALCULATED!"
"""Stands in a sheet's cell for a formula that has no result."""

PLAIN = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")
_LONG_ROW = 100
_POWERS_OF_TEN = np.array([float(10**power) for power in range(16)])
_INFINITY = re.compile(r"[-+]?(?:inf|infinity|∞)", re.IGNORECASE)
_CURRENCIES = "$€£¥₹"
_CURRENCY = re.compile(rf"^([-+]?)[{_CURRENCIES}]\s*|\s?[{_CURRENCIES}]$")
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
_THREE_DECIMALS = re.compile(r"(?:(?:-?[1-9][0-9]{0,2}(?:[.,][0-9]{3})?)?;)*+")
_NO_VALUE = re.compile(
    r"(?-i:(?!Nan?$))[-+]?n/?an?|null|none|[-–—?]+|#n/a|#[a-z/0]+[!?]|[-+]?[0-9.,]+ ?%", re.IGNORECASE
)


def is_whole(token: str) -> bool:
    """Return whether the token consists of ASCII digits."""
    return token.isascii() and token.isdigit()


def whole_number(token: str, what: str, line: int) -> int:
    """Parse a count or an index. `what` names it in the error."""
    if not is_whole(token):
        raise InputError(f"Expected {what}, but found {quoted(token)}.", line=line)
    if len(token) > 18:
        raise InputError(f"{quoted(token)} is too large for {what}.", line=line)
    return int(token)


def real(token: str, line: int) -> float:
    """Parse a number in a format that prescribes a decimal point. It may be infinite, but not NaN."""
    if _INFINITY.fullmatch(token):
        return -math.inf if token.startswith("-") else math.inf
    if not PLAIN.fullmatch(token):
        hint = " This format takes a decimal point." if _SPELLINGS["comma"].fullmatch(token) else ""
        raise InputError(f"{quoted(token)} is not a number.{hint}", line=line)
    value = float(token)
    if math.isinf(value):
        raise InputError(f"{quoted(token)} is too large a number.", line=line)
    return value


def number_text(value: float) -> str:
    """Return text that parses to `value` without a question: 1.125 becomes 1.1250."""
    text = repr(value).removesuffix(".0")
    return text + "0" if text[-4:-3] == "." and "e" not in text else text


def _without_currency(cell: str) -> str:
    return _CURRENCY.sub(r"\1", cell.strip().replace("−", "-"))


def _possible_marks(cell: str) -> list[DecimalMark]:
    """Return the decimal marks under which the cell is a number."""
    bare = _without_currency(cell)
    marks: list[DecimalMark] = ["point", "comma"]
    return [mark for mark in marks if _SPELLINGS[mark].fullmatch(bare)]


@lru_cache(maxsize=4096)
def is_number(cell: str) -> bool:
    """Return whether the cell is a number under either decimal mark."""
    return bool(
        PLAIN.fullmatch(cell) or _possible_marks(cell) or _INFINITY.fullmatch(_without_currency(cell))
    )


@lru_cache(maxsize=4096)
def is_text(cell: str) -> bool:
    """Return whether the cell can only be a name. NaN, `n/a` and `#DIV/0!` are neither names nor numbers."""
    return bool(cell.strip()) and not is_number(cell) and not _NO_VALUE.fullmatch(cell.strip())


class NumberParser:
    """Parses the numbers of one table, which has one decimal mark throughout.

    `cells` yields all its numeric cells, and is called only if a point or a comma turns up. With
    `trust_separator`, 1.250 is a decimal wherever the point is the usual mark for the separator.
    """

    def __init__(
        self,
        reading: Reading,
        separator: str,
        cells: Callable[[], Iterable[NumberCells]],
        *,
        trust_separator: bool = False,
    ) -> None:
        self._reading, self._separator, self._cells = reading, separator, cells
        self._trust_separator = trust_separator
        self._currencies: set[str] = set()

    @property
    def has_decimal_commas(self) -> bool:
        return self.__dict__.get("_mark") == "comma"

    @cached_property
    def _mark(self) -> DecimalMark:
        """The mark of the first cell that reads only one way. 1,234 and 1.234 read both ways."""
        if self._reading.decimal != "auto":
            return self._reading.decimal
        examples: dict[str, tuple[int, str]] = {}
        for lines, cells in self._cells():
            text = joined(cells)
            signs = {sign for sign in ".," if sign in text}
            if not signs or (signs <= examples.keys() and _THREE_DECIMALS.fullmatch(text)):
                continue
            for line, cell in zip(lines, unpack(cells), strict=False):
                sign = "." if "." in cell else "," if "," in cell else ""
                if len(marks := _possible_marks(cell) if sign else []) == 1:
                    return marks[0]
                if marks:
                    examples.setdefault(sign, (line, cell.strip()))
        usual = "," if self._separator == ";" else "."
        if examples.keys() - ({usual} if self._trust_separator else set()):
            raise self._question(*min(examples.values()))
        return "comma" if usual == "," else "point"

    def _question(self, line: int, cell: str) -> Ambiguous:
        """Ask whether the mark in `cell` groups thousands or starts the decimals."""
        sign = "." if "." in cell else ","
        marks: tuple[DecimalMark, ...] = ("comma", "point") if sign == "." else ("point", "comma")
        if sign == "." and self._separator == ",":  # Where commas part the cells, a point is mostly decimal.
            marks = marks[::-1]
        readings = [replace(self._reading, decimal=mark) for mark in marks]
        offers = [
            Offer(each, f"{cell} is {NumberParser(each, '', tuple).parse(cell, line):g}") for each in readings
        ]
        cause = f"{quoted(sign)} could mark decimals or thousands."
        return Ambiguous(f"In {quoted(cell)}, {cause}", offers, line, cause)

    def parse(self, cell: str, line: int) -> float:
        """Return the cell's number, which is inf if it is empty."""
        if is_whole(cell) and len(cell) < 300:
            return float(cell)
        if PLAIN.fullmatch(cell) and ("." not in cell or self._mark == "point"):
            return real(cell, line)
        bare = _without_currency(cell)
        if not cell.strip():
            return math.inf
        if _INFINITY.fullmatch(bare):
            return real(bare, line)
        if cell == UNCALCULATED:
            raise InputError(
                "A formula was never calculated. Open the workbook in Excel, and save it.", line=line
            )
        if not _possible_marks(cell):
            is_mark = (
                self._reading.kind == "costs" and self._reading.layout != "places" and len(cell.strip()) < 4
            )
            hint = " To forbid a pair, leave its cell empty or write inf." * is_mark
            raise InputError(f"{quoted(cell.strip())} is not a number.{hint}", line=line)
        self._currencies |= {*cell} & {*_CURRENCIES}
        if len(self._currencies) > 1:
            raise InputError(
                f"The costs mix currencies: {' and '.join(sorted(self._currencies))}.", line=line
            )
        mark = self._mark if "." in bare or "," in bare else "point"
        spelt = _SPELLINGS[mark].fullmatch(bare)
        if not spelt:
            raise InputError(f"{quoted(cell.strip())} does not fit the table's decimal {mark}s.", line=line)
        return real((bare.replace(spelt["group"], "") if spelt["group"] else bare).replace(",", "."), line)

    def parse_row(self, cells: Sequence[str], line: int) -> Floats:
        values = self.parse_plain(cells)
        return np.array([self.parse(cell, line) for cell in cells]) if values is None else values

    def parse_plain(self, cells: Strings) -> Floats | None:
        """Parse all cells at once if `float` gives what `parse` would. Return None otherwise."""
        text = joined(cells)
        if ("." in text or "," in text) and self._mark == "comma":
            if "." in text or ",;" in text or ", " in text or ",e" in text or ",E" in text:
                return None
            text = text.replace(",", ".")
        spelt = text.encode()
        if len(cells) >= _LONG_ROW and (values := _short_decimals(spelt, len(cells))) is not None:
            return values
        if spelt.translate(None, b"0123456789.eE+-; Iinf"):
            return None
        parts = text[:-1].split(";")
        empty = parts.count("")
        try:
            values = np.array([part or "inf" for part in parts] if empty else parts, np.float64)
        except ValueError:
            return None
        overflowed = np.count_nonzero(np.isinf(values)) != empty + text.count("f")
        return None if overflowed or len(parts) != len(cells) else values


def _short_decimals(text: bytes, count: int) -> Floats | None:
    """Parse cells of up to 15 characters, such as `-12.5;`, faster than `float`. Return None for others.

    The digits and the power of ten are both exact in floating point, so their quotient is correctly rounded.
    """
    if text.translate(None, b"0123456789.-;") or (b"-" in text and text.count(b"-", 1) != text.count(b";-")):
        return None
    codes = np.frombuffer(text, np.uint8)
    ends, points = np.flatnonzero(codes == ord(";")), np.flatnonzero(codes == ord("."))
    owners = np.searchsorted(ends, points)
    last = codes[ends - 1]
    is_long = ends[0] > 15 or (ends[1:] - ends[:-1] > 16).any()
    if len(ends) != count or is_long or (owners[1:] == owners[:-1]).any():
        return None
    if ((last < ord("0")) | (last > ord("9"))).any():
        return None
    values = np.fromstring(text[:-1].translate(None, b"."), np.int64, sep=";").astype(np.float64)
    values[owners] /= _POWERS_OF_TEN[ends[owners] - points - 1]
    return values

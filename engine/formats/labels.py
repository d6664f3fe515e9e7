"""Labels: their spelling, and columns of them as integer codes."""

import itertools
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Ints
from engine.formats.packed import Packed, factorise, unpack
from engine.words import count, quoted

_WHOLE_AS_REAL = re.compile(r"[0-9]{1,15}\.0|[0-9]\.[0-9]+[eE]\+(?:0[0-9]|1[0-4])")


def normalised_name(cell: str) -> str:
    """Return one spelling for a name however it was saved. The ids 7, 7.0 and 7.000e+00 are all "7"."""
    name = unicodedata.normalize("NFC", " ".join(cell.split()))
    return str(int(float(name))) if _WHOLE_AS_REAL.fullmatch(name) and float(name).is_integer() else name


def _encode(names: Sequence[str]) -> Ints:
    """Number the names in order of first appearance."""
    codes: dict[str, int] = defaultdict(itertools.count().__next__)
    return np.fromiter(map(codes.__getitem__, names), np.int64, len(names))


@dataclass(frozen=True)
class Names:
    """A column of names. Row i has `distinct[codes[i]]`, and `distinct` is in order of first appearance."""

    codes: Ints
    distinct: list[str]

    @staticmethod
    def of_cells(cells: Packed, long_cells: dict[str, str]) -> "Names":
        """Return the column in which `7`, ` 7` and `7.0` are one name. `long_cells` has any stand-ins."""
        codes, distinct = factorise(cells)
        names = list(unpack(distinct))
        if not distinct.tobytes().translate(None, b"\0_-").isalnum():
            originals = {stand_in: cell for cell, stand_in in long_cells.items()}
            names = [normalised_name(originals.get(name, name)) for name in names]
            codes, names = _encode(names)[codes], list(dict.fromkeys(names))
        return Names(codes, names)

    @cached_property
    def _text(self) -> str:
        """All names, each on a line of its own. Searching it is faster than hashing them."""
        return "\n".join(["", *self.distinct, ""])

    def interleave(self, other: "Names") -> "Names":
        """Return a column of both columns' names in the first row, then in the second, and so on."""
        names = self.distinct + other.distinct
        codes = _encode(names)[np.column_stack([self.codes, other.codes + len(self.distinct)]).ravel()]
        return Names(codes, list(dict.fromkeys(names))).select(np.arange(len(codes)))

    def select(self, rows: Ints | NDArray[np.bool_]) -> "Names":
        """Return the column in some of its rows."""
        codes = self.codes[rows]
        if len(codes) < len(self.distinct):  # Sorting a few rows is less work than a table of all names.
            used, first, inverse = np.unique(codes, return_index=True, return_inverse=True)
        else:
            used, first, inverse = (
                np.arange(len(self.distinct)),
                np.full(len(self.distinct), len(codes)),
                codes,
            )
            np.minimum.at(first, codes, np.arange(len(codes)))
        order = np.argsort(first)
        names = [self.distinct[code] for code in used[order][first[order] < len(codes)].tolist()]
        return Names(np.argsort(order)[inverse], names)

    def where(self, names: Iterable[str]) -> NDArray[np.bool_]:
        """Return which rows have one of these names."""
        wanted = {name for name in names if name[:1] in self._text and f"\n{name}\n" in self._text}
        if not wanted:
            return np.zeros(len(self.codes), bool)
        return np.array([name in wanted for name in self.distinct], bool)[self.codes]

    def tolist(self) -> list[str]:
        return [self.distinct[code] for code in self.codes.tolist()]

    def __getitem__(self, row: int | np.integer) -> str:
        return str(self.distinct[self.codes[row]])


def unique_labels(labels: list[str] | None, side: str, notices: list[str]) -> tuple[str, ...] | None:
    """Number repeated and empty labels, since duals are kept by label: a second Smith is `Smith (2)`."""
    if labels is None:
        return None
    taken = set(labels)
    seen: Counter[str] = Counter()
    result, renamed = [], []
    for label in labels:
        seen[label] += 1
        if seen[label] > 1 or not label:
            while (name := f"{label or 'unnamed'} ({seen[label]})") in taken:
                seen[label] += 1
            taken.add(name)
            renamed.append(name)
            label = name
        result.append(label)
    if renamed:
        amount = count(len(renamed), f"repeated or missing {side} label")
        notices.append(f"Numbered {amount}, such as {quoted(renamed[0])}.")
    return tuple(result)


def similar_names_notice(names: Sequence[str]) -> list[str]:
    """Return a notice if two names differ only in letter case or a last full stop. They stay two."""
    seen: dict[str, str] = {}
    for name in () if "".join(names).isdigit() else names:
        other = seen.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        if other != name and len(name) > 1:
            return [f"Kept {quoted(other)} and {quoted(name)} apart, as they are spelt differently."]
    return []

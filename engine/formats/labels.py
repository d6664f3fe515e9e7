"""How labels are spelt."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from engine.errors import InputError
from engine.formats.numerals import is_whole
from engine.words import count, quoted


def spelling(cell: str) -> str:
    """The same name gives the same label, however it was typed."""
    return unicodedata.normalize("NFC", " ".join(cell.split()))


def distinct(labels: list[str] | None, side: str, notices: list[str]) -> tuple[str, ...] | None:
    """Duals are kept by label, so no two may be equal: a second Smith becomes `Smith (2)`."""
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


def near_twins(names: Iterable[str]) -> list[str]:
    """A notice if two names may be one that was typed in two ways. They stay two."""
    seen: dict[str, str] = {}
    for name in names:
        other = seen.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        if other != name and len(name) > 1:
            return [f"Kept {quoted(other)} and {quoted(name)} apart, as they are spelt differently."]
    return []


def vertex_name(cell: str, line: int) -> str:
    """A whole number is one vertex however it was saved: 7, 7.0 or 7.000e+00."""
    if is_whole(cell):
        return cell
    name = spelling(cell)
    if is_whole(name) or not re.fullmatch(r"[-+]?[0-9]++(\.[0-9]++([eE][-+][0-9]++)?)?", name):
        return name
    if not float(name).is_integer() or abs(float(name)) > 2**53:
        raise InputError(f"{quoted(name)} is not the name or number of a vertex.", line=line)
    return str(int(float(name)))

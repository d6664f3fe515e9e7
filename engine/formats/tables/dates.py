"""The values that split one table into instances, such as days: which are the same, and their order."""

import calendar
import re
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import Any, Literal

from engine.formats.reading import Ambiguous, Offer, Reading
from engine.words import natural_key, quoted

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\\.?"
_DAY = r"[0-9]{1,2}(?:st|nd|rd|th|\.)?"
_DATE = re.compile(
    r"(?:[a-z]{2,9}\.?,? )?(?P<day>"
    r"(?P<iso>[0-9]{4}(?P<mark>[-/.])[0-9]{1,2}(?P=mark)[0-9]{1,2}|(?:19|20)[0-9]{2}[01][0-9][0-3][0-9])"
    r"|(?P<short>[0-9]{1,2}(?P<stop>[-/.]) ?[0-9]{1,2}(?P=stop) ?(?:[0-9]{4}|[0-9]{2}))"
    rf"|{_DAY}[- /]?{_MONTH}(?:[-, /]*[0-9]{{2,4}})?|{_MONTH}[- ]{_DAY}(?:,? [0-9]{{4}})?"
    r")(?:(?:T|,? )(?P<time>[0-9]{1,2}:[0-9]{2}.{0,24}))?",
    re.IGNORECASE,
)
_CALENDAR = {
    name.lower(): place
    for names in (calendar.day_name, calendar.day_abbr, calendar.month_name, calendar.month_abbr)
    for place, name in enumerate(names)
}
_NO_YEAR = datetime(2000, 1, 1)
_ORDERS: tuple[Literal["day-first", "month-first"], ...] = "day-first", "month-first"

InstanceKey = tuple[Any, str]
"""What sorts an instance, and its name."""


def is_date(cell: str) -> bool:
    found = _DATE.fullmatch(cell)
    return bool(found and (_day(found, day_first=True) or _day(found, day_first=False)))


def has_time(cell: str) -> bool:
    """Return whether the cell is a date with a time other than midnight."""
    found = _DATE.fullmatch(cell)
    return bool(found and found["time"] and re.search("^[^+-]*[1-9]", found["time"]))


def instance_keys(cells: Collection[str], rows: int, reading: Reading) -> dict[str, InstanceKey]:
    """Return a key for each distinct cell of a column of so many `rows`. Spellings of one day share a key."""
    found = {cell: match for cell in cells if (match := _DATE.fullmatch(cell))}
    # A time that is nearly each row's own is when that row was recorded. A shared one is a batch.
    keep_time = 4 * len(cells) <= rows and any(map(has_time, cells))
    is_dotted = all(match["stop"] in (None, ".") for match in found.values())
    stated = "day-first" if reading.dates == "auto" and is_dotted else reading.dates
    possible = {}
    for order in _ORDERS if stated == "auto" else (stated,):
        keys = {cell: key for cell in found if (key := _date_key(found[cell], keep_time, order))}
        if len(keys) == len(cells):
            possible[order] = keys
    one, *others = possible.values() or [_other_keys(cells)]
    if others in ([], [one]):
        return one
    if sorted(cells, key=one.__getitem__) == sorted(cells, key=others[0].__getitem__):
        # The order is the same either way, so the days keep the names that the file gives them.
        spelt = {key: cell if keep_time else found[cell]["day"] for cell, key in one.items()}
        return {cell: (key[0], spelt[key]) for cell, key in one.items()}
    spans = {order: max(keys.values())[0] - min(keys.values())[0] for order, keys in possible.items()}
    example = next(cell for cell in cells if one[cell] != others[0][cell])
    offers = [
        Offer(replace(reading, dates=order), f"{example} is {possible[order][example][0]:%d %B %Y}")
        for order in sorted(possible, key=spans.__getitem__)
    ]
    raise Ambiguous(f"In {quoted(example)}, the day could come first or second.", offers, answer_key="dates")


def _date_key(match: re.Match[str], keep_time: bool, order: str) -> InstanceKey | None:
    """Return a date's key, or None if it does not exist in this order of day and month."""
    if not (day := _day(match, day_first=order == "day-first")):
        return None
    time = _parse(match["time"], False) if keep_time and match["time"] else None
    has_year = match["iso"] or match["short"] or day.year != _NO_YEAR.year
    name = f"{day:%Y-%m-%d}" if has_year else f"{day.day} {day:%b}"
    return (day + (time - _NO_YEAR), name + f" {time:%H:%M:%S}".removesuffix(":00")) if time else (day, name)


def _day(match: re.Match[str], day_first: bool) -> datetime | None:
    """Return the day that `_DATE` matched, or None if it does not exist in this order of day and month."""
    text = match["day"].replace(" ", "") if match["short"] else match["day"]
    day = _parse(text, day_first and not match["iso"])
    # dateutil swaps day and month where they do not fit the order that it is told.
    return None if day and match["short"] and int(re.split("[-/.]", text)[not day_first]) != day.day else day


@lru_cache(maxsize=4096)
def _parse(text: str, day_first: bool) -> datetime | None:
    from dateutil.parser import parse

    try:
        found: datetime = parse(text, default=_NO_YEAR, dayfirst=day_first, ignoretz=True)
    except (ValueError, OverflowError):
        return None
    return found


def _other_keys(cells: Collection[str]) -> dict[str, InstanceKey]:
    """Order weekdays and months by the calendar, numbered names by number, and others as they come."""
    if all(cell.lower() in _CALENDAR for cell in cells):
        return {cell: (_CALENDAR[cell.lower()], cell) for cell in cells}
    is_numbered = all(re.search("[0-9]", cell) for cell in cells)
    return {cell: (natural_key(cell) if is_numbered else index, cell) for index, cell in enumerate(cells)}

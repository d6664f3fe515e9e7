"""The values that split one table into instances, such as days: which are the same, and their order."""

import calendar
import re
from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import date, datetime
from functools import partial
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
    return bool(found and (_day(found, True) or _day(found, False)))


def has_time(cell: str) -> bool:
    found = _DATE.fullmatch(cell)
    return bool(found and found["time"] and re.search("^[^+-]*[1-9]", found["time"]))


def instance_keys(cells: Collection[str], rows: int, reading: Reading) -> dict[str, InstanceKey]:
    """A key for each of a column's distinct cells. Two spellings of one day get the same key."""
    found = {cell: match for cell in cells if (match := _DATE.fullmatch(cell))}
    if len(found) < len(cells):
        return _other_keys(cells)
    # A time that is nearly each row's own is when that row was recorded. A shared one is a batch.
    keep_time = 4 * len(cells) <= rows and any(map(has_time, cells))
    stated = reading.dates
    if stated == "auto" and all(match["stop"] in (None, ".") for match in found.values()):
        stated = "day-first"
    possible = {
        order: keys
        for order in _ORDERS
        if stated in ("auto", order) and (keys := _date_keys(found, keep_time, order == "day-first"))
    }
    if not possible:
        return _other_keys(cells)
    one, other = possible.get("day-first"), possible.get("month-first")
    if one is None or other is None or one == other:
        return next(iter(possible.values()))
    if _ranks(one) == _ranks(other):
        # The order is the same either way, so the days keep the names that the file gives them.
        spelt = {key: cell if keep_time else found[cell]["day"] for cell, key in one.items()}
        return {cell: (key[0], spelt[key]) for cell, key in one.items()}
    spans = {order: (min(keys.values()), max(keys.values())) for order, keys in possible.items()}
    offers = [
        Offer(replace(reading, dates=order), f"days from {first[1]} to {last[1]}")
        for order, (first, last) in sorted(spans.items(), key=lambda each: _days_between(*each[1]))
    ]
    example = next(cell for cell in cells if one[cell] != other[cell])
    raise Ambiguous(f"In {quoted(example)}, the day could come first or second.", offers, likeness="dates")


def _ranks(keys: dict[str, InstanceKey]) -> list[int]:
    places = {key: place for place, key in enumerate(sorted(set(keys.values())))}
    return [places[key] for key in keys.values()]


def _days_between(first: InstanceKey, last: InstanceKey) -> int:
    return int((last[0][0] - first[0][0]).days)


def _date_keys(
    found: dict[str, re.Match[str]], keep_time: bool, day_first: bool
) -> dict[str, InstanceKey] | None:
    """None if some date does not exist in that order."""
    from dateutil.parser import parse

    days: dict[str, date | None] = {}
    keys: dict[str, InstanceKey] = {}
    for cell, match in found.items():
        day = days[match["day"]] = days.get(match["day"]) or _day(match, day_first)
        if day is None:
            return None
        time = (
            _unless_invalid(partial(parse, match["time"], ignoretz=True))
            if keep_time and match["time"]
            else None
        )
        clock = f" {time:%H:%M:%S}".removesuffix(":00") if time else ""
        dated = match["iso"] or match["short"] or day.year != _NO_YEAR.year
        keys[cell] = (day, clock), (day.isoformat() if dated else f"{day.day} {day:%b}") + clock
    return keys


def _day(match: re.Match[str], day_first: bool) -> date | None:
    from dateutil.parser import parse

    text = match["day"].replace(" ", "") if match["short"] else match["day"]
    parsed = _unless_invalid(partial(parse, text, default=_NO_YEAR, dayfirst=day_first and not match["iso"]))
    # The parser swaps day and month where they do not fit the order that it is told.
    if parsed and match["short"] and int(re.split("[-/.]", text)[not day_first]) != parsed.day:
        return None
    return parsed.date() if parsed else None


def _unless_invalid(parse: Callable[[], datetime]) -> datetime | None:
    try:
        return parse()
    except (ValueError, OverflowError):
        return None


def _other_keys(cells: Collection[str]) -> dict[str, InstanceKey]:
    """Weekdays and months go by the calendar, numbered names by number, and others as they come."""
    if all(cell.lower() in _CALENDAR for cell in cells):
        return {cell: (_CALENDAR[cell.lower()], cell) for cell in cells}
    if all(re.search("[0-9]", cell) for cell in cells):
        return {cell: (natural_key(name), name) for cell in cells for name in [cell.removesuffix(".0")]}
    return {cell: (place, cell) for place, cell in enumerate(cells)}

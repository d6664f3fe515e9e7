"""Small parts of messages."""

import re

_LONGEST_QUOTE = 40


def quoted(text: str) -> str:
    """The user's text, cut short and made safe to print."""
    shown = "".join(letter if letter.isprintable() else "?" for letter in text[:_LONGEST_QUOTE])
    return f"“{shown}…”" if len(text) > _LONGEST_QUOTE else f"“{shown}”"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def natural_key(name: str) -> tuple[str | int, ...]:
    """Orders `day2` before `day10`."""
    pieces = re.split(r"([0-9]{1,100})", name.casefold())
    return tuple(int(piece) if place % 2 else piece for place, piece in enumerate(pieces))

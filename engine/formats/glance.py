"""A look at a source as it stands, for a user who wants to overrule how it was read."""

from dataclasses import dataclass
from itertools import islice

from engine.errors import InputError
from engine.formats.content import Content, blaming
from engine.formats.reading import Reading, Source
from engine.formats.recognise import format_of
from engine.instances import Kind
from engine.work import INLINE, Work

_LINES = 60
_LINES_ABOVE = 20
_CHARACTERS = 300


@dataclass(frozen=True)
class Glance:
    kinds: tuple[Kind, ...] = ()
    """What its format can hold."""
    choices: tuple[str, ...] = ()
    """The fields of `Reading` that bear on its format, besides the kind and the weights."""
    lines: tuple[tuple[int, str], ...] = ()
    """Some of its lines with their numbers, cut short. A binary file has none."""


def glance(source: Source, around: int = 1, work: Work = INLINE) -> Glance:
    """The lines are those near line `around`. Of a source that cannot be opened, nothing is known."""
    start = max(around - 1 - _LINES_ABOVE, 0)
    try:
        with blaming(source):
            content = Content(source, work)
            form = format_of(content, Reading())
            near = islice(content.lines(), start, start + _LINES) if form.is_text else ()
            lines = tuple(
                (number, line[:_CHARACTERS] + "…" * (len(line) > _CHARACTERS)) for number, line in near
            )
    except InputError:
        return Glance()
    return Glance(form.kinds, form.choices, lines)

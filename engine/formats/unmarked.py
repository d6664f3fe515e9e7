"""Text whose format has no signature: METIS, OR-Library or a table."""

import re
from dataclasses import replace

from engine.errors import InputError
from engine.formats import metis, or_library
from engine.formats.cells import text_cells
from engine.formats.content import Content
from engine.formats.numerals import is_text, is_whole
from engine.formats.reading import Ambiguous, Found, Offer, Reading, costs_or_graph
from engine.formats.tables.choosing import EDGE_SUFFIXES, read_table
from engine.formats.tables.table import find_table

_METIS_SUFFIXES = (".graph", ".metis")
_COMMENTS = ("#", "%", "```")


def read(content: Content, reading: Reading) -> list[Found]:
    """Read the text as METIS or OR-Library if it fits and no table option is set, and else as a table."""
    head = content.head(_COMMENTS)
    has_options = bool(reading.roles) or {reading.layout, reading.labels, reading.separator} != {"auto"}
    if head and not has_options and content.suffix not in EDGE_SUFFIXES:
        if graph := _as_metis(content, reading, head):
            return graph
        if _is_or_library(content, head):
            if reading.kind == "graph":
                raise InputError("This is an OR-Library file, which holds costs, not a graph.")
            return or_library.read(content, reading)
    return read_table(find_table(text_cells(content, reading)), content.source, reading, content.work)


def _as_metis(content: Content, reading: Reading, head: list[str]) -> list[Found] | None:
    """Return the graph if this is METIS. Rows of one length are a table, unless they are valid METIS."""
    named = content.suffix in _METIS_SUFFIXES
    numeric = not re.search(r"[^0-9\s.eE+-]", "".join(head[:3]))
    lengths = [len(line.split()) for line in head]
    alike = lengths.count(lengths[0])
    even = alike == len(lengths)
    if not metis.HEADER.fullmatch(head[0]) or not (named or numeric) or (reading.kind == "costs" and even):
        return None
    try:
        graph = metis.read(content, reading)
    except InputError as error:
        # Without the name, a table with a row amiss is likelier than METIS with all rows alike.
        if reading.kind == "costs" or (not named and (even or alike == len(lengths) - 1 > 1)):
            return None
        if named:
            raise InputError(f"Read as METIS. {error.cause}", line=error.line) from error
        listing = replace(reading, kind="graph", layout="adjacency")
        offer = Offer(listing, "not METIS, but a vertex and its neighbours on each line")
        raise Ambiguous(f"Read as METIS. {error.cause}", [offer], error.line, "not METIS") from error
    if reading.kind == "costs":
        raise InputError("This is METIS, which holds a graph, not costs.")
    if even and not named and reading.kind is None:
        raise costs_or_graph("This table of numbers", reading)
    return graph


def _is_or_library(content: Content, head: list[str]) -> bool:
    """Return whether a lone size is followed by lines of numbers between spaces."""
    size = head[0].strip()
    if (
        not is_whole(size)
        or len(head) < 2
        or re.search(r"[;|]|[0-9],[0-9]*,", head[1])
        or is_text(head[1].split()[0])
    ):
        return False
    if any(len(line.split()) > 1 for line in head):
        return True
    # One cost a line is also a table of one column, unless the count fits.
    return (
        len(size) < 6
        and int(size) > 1
        and sum(1 for _, line in content.lines() if line.strip()) == int(size) ** 2 + 1
    )

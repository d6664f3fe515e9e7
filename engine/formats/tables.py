"""Text with no mark of its format: METIS, OR-Library, an edge list or a table of costs."""

import re

from engine.errors import InputError
from engine.formats import cost_table, edge_list, metis, or_library
from engine.formats.cells import text_cells
from engine.formats.content import Content
from engine.formats.numerals import is_text, is_whole
from engine.formats.outline import Outline, mostly_text, outline
from engine.formats.reading import Found, Reading
from engine.formats.recognise import ambiguous
from engine.formats.weight_files import weight_file_beside

_METIS_SUFFIXES = (".graph", ".metis")
_EDGE_SUFFIXES = (".edgelist", ".edges", ".el")
_COMMENTS = ("#", "%", "```")


def read_text(content: Content, reading: Reading) -> list[Found]:
    head = content.head(_COMMENTS)
    overruled = (reading.layout, reading.labels, reading.separator) != ("auto", "auto", "auto")
    if head and not overruled and content.suffix not in _EDGE_SUFFIXES:
        if graph := _as_metis(content, reading, head):
            return graph
        if _is_or_library(content, head):
            if reading.kind == "graph":
                raise InputError("This is an OR-Library file, which holds costs, not a graph.")
            return or_library.read(content, reading)
    return [read_outline(outline(text_cells(content, reading)), content, reading)]


def read_outline(table: Outline, content: Content, reading: Reading, name: str = "Table") -> Found:
    if (reading.kind or _kind(table, content, reading)) == "graph":
        return edge_list.read_graph(table, reading, content.source, content.work)
    return cost_table.read_costs(table, reading, content.work, name)


def _kind(table: Outline, content: Content, reading: Reading) -> str:
    if content.suffix in _EDGE_SUFFIXES or reading.weights:
        return "graph"
    if edge_list.named_ends(table.sample[0]):
        if table.width == 3:
            raise ambiguous(content, "This list of pairs")
        return "graph"
    if len(table.sample[0]) > 2 and table.sample[0][2].startswith("{"):
        return "graph"
    if table.width == 2 and all(table.sample[0][:2]):
        lower = table.column(0, skip=1), table.column(1, skip=1)
        if lower[1] and mostly_text(table.column(1)) and mostly_text(lower[1]) and mostly_text(lower[0]):
            return "graph"
        if len(table.sample) > 3 and all(map(is_whole, lower[0] + lower[1])):
            if weight_file_beside(content.source):
                return "graph"
            raise ambiguous(content, "Two columns of whole numbers")
    return "costs"


def _as_metis(content: Content, reading: Reading, head: list[str]) -> list[Found] | None:
    """The graph, if this is METIS. Rows of one length are a table too, unless they are faultless METIS."""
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
        raise InputError(f"Read as METIS. {error.cause}", line=error.line) from error
    if reading.kind == "costs":
        raise InputError("This is METIS, which holds a graph, not costs.")
    if even and not named and reading.kind is None:
        raise ambiguous(content, "This table of numbers")
    return graph


def _is_or_library(content: Content, head: list[str]) -> bool:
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

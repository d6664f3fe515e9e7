"""Pajek, Cytoscape's SIF and KONECT's two-sided graphs. NetworkX's Pajek reader loses unnamed vertices."""

import re
from array import array

import numpy as np

from engine.errors import InputError
from engine.formats import graphs, limits
from engine.formats.content import Content
from engine.formats.cost_lists import Pairs
from engine.formats.numerals import is_number, real, whole_number
from engine.formats.reading import Found, Reading
from engine.words import quoted

_WORD = re.compile(r'"[^"]*"|\S+')


def read_pajek(content: Content, reading: Reading) -> list[Found]:
    """Read one Pajek network: its vertices, then edges, lists of neighbours or a matrix."""
    section, labels, left, row = "", list[str](), 0, 0
    ends, places = array("q"), dict[int, tuple[float, float]]()
    notices: dict[str, None] = {}
    for line, text in content.lines():
        words = _WORD.findall(text)
        if not words or words[0].startswith("%"):
            continue
        if words[0].startswith("*"):
            section, row = words[0].lower(), 0
            if section == "*vertices" and not labels and len(words) > 1:
                count = whole_number(words[1], "the number of vertices", line)
                limits.check_count(count, limits.VERTICES, "vertices", line)
                labels = [str(number) for number in range(1, count + 1)]
                left = whole_number(words[2], "the size of the first mode", line) if len(words) > 2 else 0
            elif section not in ("*network", "*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix"):
                raise InputError(
                    f"Of Pajek, one network is read, and no {quoted(words[0])} after it.", line=line
                )
            continue
        if section == "*matrix":
            if len(words) != len(labels) - left or row >= (left or len(labels)):
                raise InputError(f"The matrix does not fit {len(labels):,} vertices.", line=line)
            ends.extend(end for at, word in enumerate(words, left) if real(word, line) for end in (row, at))
            row += 1
            continue
        vertex = graphs.vertex(words[0], len(labels), line)
        if section == "*vertices":
            labels[vertex] = words[1].strip('"') if len(words) > 1 else labels[vertex]
            if len(words) > 3 and is_number(words[2]) and is_number(words[3]):
                places[vertex] = real(words[2], line), -real(words[3], line)
        elif len(words) < 2 and not section.endswith("list"):
            raise InputError("An edge needs two vertices.", line=line)
        else:
            for word in words[1:] if section.endswith("list") else words[1:2]:
                ends.extend((vertex, graphs.vertex(word, len(labels), line)))
            if len(words) > 2 and not section.endswith("list"):
                notices[graphs.EDGE_WEIGHTS_IGNORED] = None
    drawing = graphs.positions_of([places.get(vertex) for vertex in range(len(labels))])
    weights = graphs.unset_weights(len(labels))
    return [
        graphs.build_graph(
            "Pajek", weights, ends, content.work, notices, labels=tuple(labels), positions=drawing
        )
    ]


def read_sif(content: Content, reading: Reading) -> list[Found]:
    """Read lines of a vertex, a relation and its neighbours. With tabs, names may hold spaces."""
    separator = "\t" if any("\t" in block for _, block in content.blocks()) else None
    index: dict[str, int] = {}
    ends = array("q")
    for line, text in content.lines():
        names = [name.strip() for name in text.split(separator) if name.strip()]
        if len(names) == 2:
            raise InputError("A line of SIF has a vertex, a relation and its neighbours.", line=line)
        vertices = [index.setdefault(name, len(index)) for name in names[:1] + names[2:]]
        ends.extend(end for other in vertices[1:] for end in (vertices[0], other))
    return [
        graphs.build_graph("SIF", graphs.unset_weights(len(index)), ends, content.work, labels=tuple(index))
    ]


def read_two_sided(content: Content, reading: Reading) -> list[Found]:
    """Read a bipartite KONECT graph. Each side counts from 1, and a comment may give their sizes."""
    sizes, pairs, valued = [0, 0], Pairs(), True
    for line, text in content.lines():
        words = text.split()
        if stated := re.fullmatch(r"\s*%\s*[0-9]+\s+([0-9]{1,9})\s+([0-9]{1,9})\s*", text):
            sizes = [int(stated[1]), int(stated[2])]
        elif words and not words[0].startswith("%"):
            if len(words) < 2:
                raise InputError("An edge needs two vertices.", line=line)
            valued &= len(words) > 2
            row, column = (graphs.vertex(word, limits.VERTICES, line) for word in words[:2])
            pairs.add(row, column, real(words[2], line) if len(words) > 2 else 1, line)
    rows, columns, _, _ = pairs.columns()
    height, width = (
        max(size, int(side.max(initial=-1)) + 1) for size, side in zip(sizes, (rows, columns), strict=True)
    )
    if reading.kind == "costs":
        if not valued:
            raise InputError("This KONECT graph has no values on its edges, so it holds no costs.")
        costs, notices = pairs.costs((height, width), content.work)
        return [Found(costs, "KONECT, two-sided", tuple(notices))]
    weights, edges = graphs.unset_weights(height + width), np.column_stack([rows, height + columns])
    labels = tuple(
        f"{side} {number + 1}"
        for side, size in (("left", height), ("right", width))
        for number in range(size)
    )
    said = [graphs.EDGE_WEIGHTS_IGNORED] * valued
    return [graphs.build_graph("KONECT, two-sided", weights, edges, content.work, said, labels=labels)]

"""The formats with a `p` line: DIMACS graphs, PACE graphs and DIMACS assignment problems."""

import re
from array import array
from collections.abc import Iterator

import numpy as np

from engine.errors import InputError
from engine.formats import graphs, limits
from engine.formats.content import Content, numbered_lines
from engine.formats.cost_lists import Pairs, listed_costs
from engine.formats.numerals import real, whole_number
from engine.formats.reading import Found, Reading
from engine.words import count, quoted

_ONLY_EDGES = re.compile(r"(?:(?:e )?[0-9]{1,9} [0-9]{1,9}\n)*+")
_DIMENSION = re.compile(r"^\s*d\s+[0-9]", re.MULTILINE | re.IGNORECASE)
_IGNORED = ("d", "x")
"""The dimension and the parameters of the generator that made the graph."""


def _statements(first: int, block: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the line and the lower-case words of each line in a block that is no comment."""
    for number, line in numbered_lines(first, block.lower()):
        if (tokens := line.split()) and not tokens[0].startswith(("c", "#", "%")):
            yield number, tokens


def _all_statements(content: Content) -> Iterator[tuple[int, list[str]]]:
    return (statement for first, block in content.blocks() for statement in _statements(first, block))


def _problem(content: Content) -> tuple[int, str, int, int]:
    """Read the `p` line. Return its number, the problem's name, and the counts of vertices and edges."""
    line, tokens = next(_all_statements(content), (1, []))
    if len(tokens) not in (4, 5) or tokens[0] != "p":
        raise InputError("Expected “p”, a name, and the numbers of vertices and edges.", line=line)
    vertices, edges = (
        whole_number(tokens[2], "the number of vertices", line),
        whole_number(tokens[3], "the number of edges", line),
    )
    limits.check_count(vertices, limits.VERTICES, "vertices", line)
    limits.check_count(edges, limits.EDGES, "edges", line)
    return line, tokens[1], vertices, edges


def _check_count(promised: int, listed: int, line: int) -> list[str]:
    """Refuse too few edges, and return a notice of too many. Some files count each edge twice."""
    if promised in (listed, 2 * listed) or listed == 2 * promised:
        return []
    mismatch = f"The “p” line promises {count(promised, 'edge')}, but the file lists {listed:,}."
    if listed < promised:
        raise InputError(f"{mismatch} Is it cut short?", line=line)
    return [mismatch]


def _unexpected(tokens: list[str], line: int) -> InputError:
    return InputError(f"{quoted(' '.join(tokens))} is not a line of this format.", line=line)


def read_graph(content: Content, reading: Reading) -> list[Found]:
    """Read a DIMACS or PACE graph."""
    problem_line, problem, count, promised = _problem(content)
    if problem in ("cnf", "wcnf", "min", "max", "hs"):
        raise InputError(
            f"A DIMACS “{problem}” problem is neither a graph nor an assignment.", line=problem_line
        )
    weights = graphs.unset_weights(count)
    ends = array("q")
    notices: dict[str, None] = {}
    # With a “d” line, which gives the dimension, each “v” line holds a point and not a weight.
    has_coordinates = any("d" in block.lower() and _DIMENSION.search(block) for _, block in content.blocks())
    for first, block in content.blocks():
        limits.check_count(len(ends) // 2, limits.EDGES, "edges", first)
        if _ONLY_EDGES.fullmatch(block):
            numbers = np.fromstring(block.replace("e", ""), np.int64, sep=" ")
            if numbers.min() >= 1 and numbers.max() <= count:
                ends.frombytes((numbers - 1).tobytes())
                continue
        for line, tokens in _statements(first, block):
            word, values = ("e", tokens) if tokens[0].isdigit() else (tokens[0], tokens[1:])
            if word in ("e", "a") and len(values) in (2, 3):
                ends.extend((graphs.vertex(values[0], count, line), graphs.vertex(values[1], count, line)))
                if len(values) == 3:
                    notices[graphs.EDGE_WEIGHTS_IGNORED] = None
            elif word == "v" and has_coordinates:
                notices["Ignored the coordinates of the vertices."] = None
            elif word in ("n", "v") and len(values) == 2:
                graphs.set_weight(weights, graphs.vertex(values[0], count, line), real(values[1], line), line)
            elif line != problem_line and word not in _IGNORED:
                raise _unexpected(tokens, line)
    name = "DIMACS graph" if problem not in ("tw", "td", "vc", "ds", "cep", "tww", "tdp") else "PACE graph"
    return [
        graphs.build_graph(
            name,
            weights,
            ends,
            content.work,
            [*_check_count(promised, len(ends) // 2, problem_line), *notices],
        )
    ]


def read_assignment(content: Content, reading: Reading) -> list[Found]:
    """Read a DIMACS assignment problem. The nodes with an `n` line are the rows."""
    problem_line, _, count, promised = _problem(content)
    is_left = np.zeros(count, bool)
    arcs = Pairs()
    for line, tokens in _all_statements(content):
        if tokens[0] == "n" and len(tokens) == 2:
            is_left[graphs.vertex(tokens[1], count, line)] = True
        elif tokens[0] == "a" and len(tokens) == 4:
            tail, head = graphs.vertex(tokens[1], count, line), graphs.vertex(tokens[2], count, line)
            arcs.add(tail, head, real(tokens[3], line), line)
        elif line != problem_line:
            raise _unexpected(tokens, line)
    tails, heads, values, lines = arcs.columns()
    for wrong in lines[~is_left[tails] | is_left[heads]][:1]:
        raise InputError(
            "An arc must go from a node with an “n” line to a node without one.", line=int(wrong)
        )
    notices = _check_count(promised, len(values), problem_line)
    left, right = np.flatnonzero(is_left), np.flatnonzero(~is_left)
    rows, columns = np.searchsorted(left, tails), np.searchsorted(right, heads)
    labels = [tuple(str(node + 1) for node in side.tolist()) for side in (left, right)]
    costs, repeats = listed_costs(
        (len(left), len(right)), rows, columns, values, content.work, lines, labels[0], labels[1]
    )
    return [Found(costs, "DIMACS assignment", (*notices, *repeats))]

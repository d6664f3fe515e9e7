"""The plan for a table that holds a graph: an edge list, an adjacency list or an adjacency matrix."""

from itertools import combinations

from engine.formats.cells import filled_length, trimmed
from engine.formats.content import suffix_of
from engine.formats.numerals import is_number, is_text
from engine.formats.reading import Plan, Source, labelled
from engine.formats.tables import headings
from engine.formats.tables.columns import Column, counts_up, in_series, steps, whole_numbers
from engine.formats.tables.matrix_plan import matrix_plan
from engine.formats.tables.planner import LIKELY, NO, YES, Answers, Planner, Roles
from engine.formats.tables.table import Table


def edge_length(row: list[str]) -> int:
    """Return the length of a row without the attributes that NetworkX writes, or a comment at its end."""
    return 2 if len(row) > 2 and row[2].startswith(("{", "#")) else filled_length(row)


def has_colons(table: Table) -> bool:
    """Return whether each line is a vertex, a colon and its neighbours."""
    return all(row[0].endswith(":") or ": " in row[0] for row in table.sample)


def stated_vertex_count(table: Table) -> int | None:
    """Return the number of vertices, if the first line could be that and the number of edges that follow."""
    if len(first := whole_numbers(trimmed(table.header))) != 2:
        return None
    (count, promised), listed = first, 0
    for listed, (_, cells) in enumerate(table.rows(has_header=True), 1):
        ends = [cell.strip() for cell in cells[:2]]
        if listed > promised or max(whole_numbers(ends), default=count + 1) > count:
            return None
    return count if listed == promised > 0 else None


def graph_plan(planner: Planner, source: Source) -> Plan:
    """Return the plan for a graph, or ask for its layout and its ends, and then for its header."""
    table, given, layout = planner.table, planner.given, planner.reading.layout
    roles, stated = list(given.values()), planner.headers(())
    if layout == "auto" and "to" in roles:
        layout = "list" if roles.count("to") == 1 else "adjacency"
    is_open = layout == "auto" and not headings.edge_ends(table.header)
    if layout == "matrix" or (is_open and _is_matrix(table)):
        return matrix_plan(planner)
    if layout == "adjacency" or (is_open and (suffix_of(source) == ".adjlist" or has_colons(table))):
        return planner.plan("adjacency", stated == YES, {} if "from" in roles else {0: "from"})
    if is_open and (fault := _ragged_line(table, stated == YES)):
        cause = f"{fault[1]} Each line could be a vertex and its neighbours."
        answers = [{"layout": "adjacency"}, {"layout": "adjacency", **labelled(True)}]
        raise planner.question(cause, answers[: 1 + (not stated and is_text(table.header[0]))], fault[0])
    columns = table.columns(has_header=stated != NO)[: max(*map(edge_length, table.sample), 2)]
    pairs = _end_columns(columns, given, headings.edge_ends(table.header))[: 3 if layout == "auto" else 1]
    headers = {ends: planner.headers(_has_header(table, columns, ends)) for ends in pairs}
    ends, free = pairs[0], [each for each in columns if each.index not in given]
    # A table of vertices has each name once, beside values that are no names.
    tail, *heads = [each for each in free if each.index in ends] or columns
    is_unknown = headers[ends] != NO and is_open and len(tail.cells) > 1
    lists_vertices = is_unknown and any(
        not tail.overlap(head) and (not tail.repeats or headings.is_attribute(head.heading, ()))
        for head in heads
    )
    if lists_vertices or len(pairs) > 1:
        answers = [planner.answer({u: "from", v: "to"}, headers[u, v] == YES) for u, v in pairs]
        if is_open and len(pairs) > 1 and len({each.is_text for each in columns}) == 1:
            answers[:0] = [{"layout": "adjacency", **labelled(each)} for each in headers[ends]]
        cause = "It is not clear which columns hold the edges' ends."
        if lists_vertices:
            cause = f"{heads[0].title} could describe each vertex, rather than name its neighbour."
        raise planner.question(cause, answers)
    has_header = planner.has_header(headers[ends])
    for each in [c for c in free if c.is_period and c.repeats and len(c.values) > 1 and c.index not in ends]:
        # A date after the ends is each edge's own. One before them could split the list into graphs.
        if each.index < min(ends) or each.heading.lower().startswith(("graph", "instance")):
            planner.choose([{each.index: "instance"}, {each.index: "ignore"}], has_header, each.question)
    return planner.plan("list", has_header, {ends[0]: "from", ends[1]: "to"})


def _is_matrix(table: Table) -> bool:
    """Return whether the table is numbers that are a square of 0 and 1, labelled alike, or many a line."""
    first, *body = table.sample
    cells = [cell.removesuffix(".0") for row in body[:20] for cell in row[1:200]]
    if edge_length(first) < 3 or any(map(is_text, cells)) or len({len(row) for row in body}) > 1:
        return False
    is_square, is_binary = table.width - len(body) in (0, 1), {*cells} <= {"0", "1", ""}
    is_labelled = first[1 : len(body) + 1] == [row[0] for row in body] and len(first) <= len(body) + 2
    is_wide = table.width > 4 and (is_square or is_binary or not table.complete or not is_text(first[1]))
    return is_labelled or (is_square and is_binary) or is_wide


def _ragged_line(table: Table, has_header: bool) -> tuple[int, str] | None:
    """Return the first line whose length differs, and its fault as an edge. Else return None."""
    rows = zip(table.lines, table.sample, strict=True)
    lengths = [(line, edge_length(row)) for line, row in rows if not row[0].startswith(("%", "#"))]
    del lengths[:has_header]
    # Under a header, the cell for an edge's value may be empty.
    has_header |= is_text(table.header[0]) and not table.columns(has_header=True)[0].is_text
    for line, length in lengths[1:]:
        if length != lengths[0][1] and (length < 2 or not has_header):
            other = f"This row has {length} cells, but the first has {lengths[0][1]}."
            return line, "An edge needs two vertices." if length < 2 else other
    return None


def _end_columns(columns: list[Column], given: Roles, named: tuple[int, int] | None) -> list[tuple[int, int]]:
    """Return the pairs of columns that could hold the ends of the edges, the likeliest first."""
    told = {role: index for index, role in given.items()}
    free = [each for each in columns[:8] if each.index not in given]
    if len(free) > 2 and free[0].is_index and (is_text(free[1].heading) or free[1].heading == "0"):
        free = free[1:]
    if told.keys() & {"from", "to"} or named or len(free) < 3:
        spare = [i for i in (*(named or ()), *(each.index for each in free)) if i not in given] + [1, 1]
        tail = told["from"] if "from" in told else spare.pop(0)
        return [(tail, told.get("to", spare[0]))]
    first, second, third = free[:3]
    names = [each for each in free if each.is_text and not each.is_description]
    rivals = [(u, v) for u, v in combinations(names, 2) if u.overlap(v) or not first.overlap(second)]
    # Weights share values with numbered vertices by chance, so numbers are rivals only after ids or times.
    is_id = not first.repeats and len(first.cells) > 2 and steps(second.cells) != {1}
    is_id = is_id or first.is_text or (second.overlap(third) > 0.3 and not first.overlap(second))
    if third.is_whole and second.is_whole and not third.is_description and is_id:
        rivals.append((second, third))
    pairs = sorted(dict.fromkeys([(first, second), *rivals]), key=lambda pair: -pair[0].overlap(pair[1]))
    return [(one.index, other.index) for one, other in pairs]


def _has_header(table: Table, columns: list[Column], ends: tuple[int, int]) -> Answers:
    """Return the plausible answers to whether the first line is a header, the likeliest first."""
    names = {each.heading for each in columns if each.index in ends}
    below = [name for each in columns if each.index in ends or each.is_text for name in each.values]
    recurs, are_words = not names.isdisjoint(below), all(map(is_text, names))
    if stated_vertex_count(table):
        return LIKELY
    numbers = [c for c in columns if (c.is_whole and are_words if c.index in ends else c.is_numeric)]
    is_named, has_corner = bool(headings.edge_ends(table.header)), not table.header[0] and 0 not in ends
    is_pair = headings.EDGE_HEADER.fullmatch(",".join(table.header[:2]))
    is_known = is_named or bool(
        is_pair and (len(table.header[0]) < 3 or not in_series(table.header[0], below))
    )
    is_known &= not recurs or table.sample[0] in table.sample[1:]
    if any(is_text(each.heading) for each in numbers) or is_known or has_corner:
        return YES
    if is_named or (headings.are_sides(table.header[0], table.header[-1]) and not recurs):
        return LIKELY
    if not any(map(is_text, names)):
        # pandas heads its columns 0 and 1 if they have no names.
        is_numbered = table.header[0] == "0" and counts_up(table.header) and table.cells.separator == ","
        return LIKELY if is_numbered and below and not recurs else NO
    if not table.complete and not recurs:
        recurs = any(not names.isdisjoint(map(str.strip, cells)) for _, cells in table.rows(has_header=True))
    is_edge = recurs or any(is_number(each.heading) for each in columns)
    return NO if is_edge or all(in_series(name, below) for name in names) else LIKELY

"""The plans in which a table is a graph: an edge list, an adjacency list or an adjacency matrix."""

from dataclasses import replace
from itertools import combinations, product

from engine.formats.cells import filled_length, trimmed
from engine.formats.numerals import is_number, is_text
from engine.formats.reading import Reading
from engine.formats.tables import headings
from engine.formats.tables.columns import Column, counts_up, in_series, steps, whole_numbers
from engine.formats.tables.matrix_plans import matrix_plans
from engine.formats.tables.plan import Plan, Roles, stated_header
from engine.formats.tables.table import Table


def edge_length(row: list[str]) -> int:
    """Return the length of a row without the attributes that NetworkX writes, or a comment at its end."""
    return 2 if len(row) > 2 and row[2].startswith(("{", "#")) else filled_length(row)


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


def graph_plans(table: Table, reading: Reading, given: Roles, suffix: str) -> list[Plan]:
    """Return the plausible plans in which the columns have the `given` roles. `suffix` is the extension."""
    stated, layout, roles = stated_header(table, reading), reading.layout, list(given.values())
    if layout == "auto" and "to" in roles:
        layout = "list" if roles.count("to") == 1 else "adjacency"
    is_open = layout == "auto" and not headings.edge_ends(table.header)
    if layout == "matrix" or (is_open and _is_matrix(table)):
        return matrix_plans(table, reading, given)
    adjacency = Plan("adjacency", any(stated), given if "from" in roles else {0: "from", **given})
    has_colons = all(row[0].endswith(":") or ": " in row[0] for row in table.sample)
    if layout == "adjacency" or (is_open and (suffix == ".adjlist" or has_colons)):
        return [adjacency]
    if is_open and (fault := _ragged_line(table, any(stated))):
        doubt = f"{fault[1]} Each line could be a vertex and its neighbours."
        return [replace(adjacency, doubt=doubt, line=fault[0])]
    columns = table.columns(has_header=stated != (False,))[: max(*map(edge_length, table.sample), 2)]
    pairs, plans = _end_columns(columns, given, headings.edge_ends(table.header)), []
    for ends in pairs[: 3 if layout == "auto" else 1]:
        free = [each for each in columns if each.index not in given]
        weights = [each for each in free if each.index in ends and each.is_numeric]
        weights = [each for each in weights if headings.ATTRIBUTE.search(each.heading)]
        groups = [each.index for each in free if each.index not in ends and _names_graphs(each, min(ends))]
        uncertain = (*(end for end in ends if weights or pairs[1:]), *groups[:1])
        splits: list[Roles] = [{groups[0]: "instance"}, {groups[0]: "ignore"}] if groups else [{}]
        for has_header, split in product(stated or _has_header(table, columns, ends), splits):
            own: Roles = {ends[0]: "from", ends[1]: "to", **split, **given}
            plans.append(Plan("list", has_header, own, uncertain, weights[0].question if weights else ""))
    if is_open and pairs[1:] and len({each.is_text for each in columns}) == 1:
        plans[:0] = [
            replace(adjacency, has_header=each) for each in dict.fromkeys(plan.has_header for plan in plans)
        ]
    return plans


def _names_graphs(column: Column, first_end: int) -> bool:
    """Return whether a column could split an edge list into several graphs, unlike the date of each edge."""
    is_named = column.heading.lower().startswith(("graph", "instance"))
    return (
        column.repeats
        and len(column.values) > 1
        and column.is_period
        and (is_named or column.index < first_end)
    )


def _is_matrix(table: Table) -> bool:
    """Return whether the table is numbers that are a square of 0 and 1, labelled alike, or many a line."""
    first, *body = table.sample
    cells = [cell.removesuffix(".0") for row in body[:20] for cell in row[1:200]]
    if edge_length(first) < 3 or any(map(is_text, cells)) or len({len(row) for row in body}) > 1:
        return False
    is_square, is_binary = table.width - len(body) in (0, 1), {*cells} <= {"0", "1", ""}
    is_labelled = first[1:] == [row[0] for row in body]
    is_wide = table.width > 4 and (is_square or is_binary or not table.complete or not is_text(first[1]))
    return is_labelled or (is_square and is_binary) or is_wide


def _ragged_line(table: Table, has_header: bool) -> tuple[int, str] | None:
    """Return the first line whose length differs, and its fault as an edge. Else return None."""
    rows = zip(table.lines, table.sample, strict=True)
    lengths = [(line, edge_length(row)) for line, row in rows if not row[0].startswith(("%", "#"))]
    del lengths[:has_header]
    # Under a header, the cell for an edge's value may be empty.
    starts_with_text = has_header or (
        is_text(table.header[0]) and not table.columns(has_header=True)[0].is_text
    )
    for line, length in lengths[1:]:
        if length != lengths[0][1] and (length < 2 or not starts_with_text):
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
        spare = (
            [index for index in named or () if index not in given] + [each.index for each in free] + [1, 1]
        )
        tail = told["from"] if "from" in told else spare.pop(0)
        return [(tail, told.get("to", spare[0]))]
    first, second, third = free[:3]
    names = [each for each in free if each.is_text and not each.is_description]
    rivals = [
        pair for pair in combinations(names, 2) if pair[0].overlap(pair[1]) or not first.overlap(second)
    ]
    # Weights share values with numbered vertices by chance, so numbers are rivals only after ids of edges.
    is_id = not first.repeats and len(first.cells) > 2 and steps(second.cells) != {1}
    if third.is_whole and second.is_whole and not third.is_description and (is_id or first.is_text):
        rivals.append((second, third))
    pairs = sorted(dict.fromkeys([(first, second), *rivals]), key=lambda pair: -pair[0].overlap(pair[1]))
    return [(one.index, other.index) for one, other in pairs]


def _has_header(table: Table, columns: list[Column], ends: tuple[int, int]) -> tuple[bool, ...]:
    """Return the plausible answers to whether the first line is a header, the likeliest first."""
    names = {each.heading for each in columns if each.index in ends}
    below = [name for each in columns if each.index in ends or each.is_text for name in each.values]
    recurs, are_words = not names.isdisjoint(below), all(map(is_text, names))
    if stated_vertex_count(table):
        return True, False
    numbers = [
        each for each in columns if (each.is_whole and are_words if each.index in ends else each.is_numeric)
    ]
    is_named = bool(headings.edge_ends(table.header))
    if (
        any(is_text(each.heading) for each in numbers)
        or (is_named and not recurs)
        or not (table.header[0] or 0 in ends)
    ):
        return (True,)
    if is_named or (headings.are_sides(table.header[0], table.header[-1]) and not recurs):
        return True, False
    if not any(map(is_text, names)):
        # pandas heads its columns 0 and 1 if they have no names.
        is_numbered = table.header[0] == "0" and counts_up(table.header) and table.cells.separator == ","
        return (True, False) if is_numbered and below and not recurs else (False,)
    if not table.complete and not recurs:
        recurs = any(not names.isdisjoint(map(str.strip, cells)) for _, cells in table.rows(has_header=True))
    is_edge = recurs or any(is_number(each.heading) for each in columns)
    return (False,) if is_edge or all(in_series(name, below) for name in names) else (True, False)

"""The ways in which a table could be a graph: a list of edges, an adjacency list or an adjacency matrix."""

from itertools import combinations

from engine.formats.cells import filled_length, trimmed
from engine.formats.numerals import is_number, is_text, is_whole
from engine.formats.reading import Reading
from engine.formats.tables import headings
from engine.formats.tables.columns import Column, counts_up, pattern
from engine.formats.tables.matrix_plans import matrix_plans
from engine.formats.tables.outline import Outline
from engine.formats.tables.plan import Plan, Plans, Roles, stated_header
from engine.words import quoted

_MOST_ENDS = 3


def named_ends(header: list[str]) -> tuple[int, int] | None:
    """The columns that a header such as `source, target` gives to the ends of an edge."""
    tails, heads = (
        [at for at, cell in enumerate(header[:20]) if words.fullmatch(cell)]
        for words in (headings.TAIL, headings.HEAD)
    )
    return (tails[0], heads[0]) if len(tails) == len(heads) == 1 else None


def edge_cells(row: list[str]) -> int:
    """The length of a line, without the attributes that NetworkX writes or a comment at its end."""
    return 2 if len(row) > 2 and row[2].startswith(("{", "#")) else filled_length(row)


def counts_line(table: Outline) -> int | None:
    """The number of vertices, if the first line could be that and the number of edges that follow."""
    first = trimmed(table.sample[0])
    if len(first) != 2 or not all(is_whole(cell) and len(cell) < 10 for cell in first):
        return None
    (count, promised), listed = map(int, first), 0
    for listed, (_, cells) in enumerate(table.rows(1), 1):
        ends = [cell.strip() for cell in cells[:2]]
        if listed > promised or not all(
            is_whole(end) and len(end) < 10 and int(end) <= count for end in ends
        ):
            return None
    return count if listed == promised > 0 else None


def graph_plans(table: Outline, reading: Reading, given: Roles, suffix: str) -> Plans:
    stated, first = stated_header(table, reading), table.sample[0]
    told_ends = {"from", "to"} <= set(given.values()) and list(given.values()).count("to") == 1
    layout = "list" if told_ends and reading.layout == "auto" else reading.layout
    if layout == "matrix" or (layout == "auto" and _is_matrix(table)):
        return matrix_plans(table, reading, given)
    listing = suffix == ".adjlist" or all(row[0].endswith(":") or ": " in row[0] for row in table.sample)
    if layout == "adjacency" or (layout == "auto" and (listing or list(given.values()).count("to") > 1)):
        return Plans([Plan("adjacency", bool(stated), {0: "from", **given})])
    named = None if stated is False else named_ends(first)
    if layout == "auto" and not named and (ragged := _ragged(table, bool(stated))):
        return ragged
    if (
        not is_text("".join(first))
        and table.width == 2
        and not table.complete
        and not given
        and stated is None
    ):
        # A long list of numbered edges is the common large case, and needs no more evidence.
        columns = [Column(at, "", table.column(at)) for at in range(2)]
    else:
        columns = table.columns(headed=stated is not False)
    pairs, question = _ends(columns, given, named, layout == "list")
    plans = []
    for tail, head in pairs:
        answers = (
            (stated,) if stated is not None else (True,) if named else _headers(table, columns, tail, head)
        )
        if len(answers) > 1 and not question:
            counted = "the numbers of vertices and edges" if counts_line(table) else "a header"
            question = f"The first line, {quoted(', '.join(trimmed(first)))}, could be an edge or {counted}."
        core: Roles = {tail: "from", head: "to", **given}
        split = [each for each in columns if each.place not in core and _splits(each, min(tail, head))][:1]
        for headed in answers:
            if split and "instance" not in given.values():
                plans += [
                    Plan("list", headed, {**core, split[0].place: role}) for role in ("instance", "ignore")
                ]
                question = question or f"{split[0].subject} could split the list into several graphs."
            else:
                plans.append(Plan("list", headed, core))
    if question.startswith("Several") and layout == "auto" and all(each.is_text for each in columns):
        answers = (stated,) if stated is not None else _headers(table, columns, 0, 1)
        plans[:0] = [Plan("adjacency", headed, {0: "from", **given}) for headed in answers]
    return Plans(plans, question if len(plans) > 1 else "")


def _is_matrix(table: Outline) -> bool:
    first, body = table.sample[0], table.sample[1:]
    if named_ends(first) or table.width < 3 or (edge_cells(first) == 2 < len(first) and first[2]):
        return False
    square = len(table.sample) in (table.width, table.width + 1, table.width - 1) or not table.complete
    cells = [cell for row in body[:20] for cell in row[1:200]]
    if any(map(is_text, cells)) or len({len(row) for row in body}) > 1:
        return False
    binary = all(cell.removesuffix(".0") in ("0", "1", "") for cell in cells)
    if (
        table.complete
        and len(table.sample) == table.width
        and binary
        and set(first + table.column(0)) <= {"0", "1", ""}
    ):
        return True
    labelled = len(table.sample) == table.width and first[1:] == table.column(0, skip=1)
    return (
        labelled
        or (square and table.width > 4)
        or (table.width > 4 and binary)
        or (table.width > 4 and not is_text(first[1]))
    )


def _ragged(table: Outline, headed: bool) -> Plans | None:
    """Lines of several lengths are an adjacency list, or a list of edges with a fault."""
    rows = [
        (line, edge_cells(cells))
        for (line, cells), _ in zip(table.rows(), table.sample, strict=False)
        if not cells[0].startswith(("%", "#"))
    ][headed:]
    columns = table.columns(headed=True) if len({length for _, length in rows}) > 1 else []
    # Under a header, a cell for an edge's value may be left empty.
    if not columns or (
        min(length for _, length in rows) > 1
        and (headed or (is_text(table.sample[0][0]) and not columns[0].is_text))
    ):
        return None
    line, length = next(row for row in rows if row[1] != rows[0][1])
    cause = (
        "An edge needs two vertices."
        if length < 2
        else f"This row has {length} cells, but the first has {rows[0][1]}."
    )
    question = f"{cause} Each line could be a vertex and its neighbours."
    return Plans([Plan("adjacency", headed, {0: "from"})], question, line=line)


def _ends(
    columns: list[Column], given: Roles, named: tuple[int, int] | None, listed: bool
) -> tuple[list[tuple[int, int]], str]:
    """The pairs of columns that could hold an edge's ends. Only ends share their names."""
    told = {role: place for place, role in given.items() if role in ("from", "to")}
    free = [each for each in columns if each.place not in given]
    if (
        len(free) > 2
        and free[0].is_index
        and (
            free[0].heading or not is_whole(free[1].heading) or counts_up([each.heading for each in free[1:]])
        )
    ):
        free = free[1:]
    if told or named or len(free) <= 2:
        spare = iter(
            [*(place for place in named or () if place not in given), *(each.place for each in free), 1, 1]
        )
        tail, head = (told[role] if role in told else next(spare) for role in ("from", "to"))
        return [(tail, head) if told else (min(tail, head), max(tail, head))], ""
    first, second, third = free[:3]
    usual = first.place, second.place
    numbered = len(first.cells) > 2 and counts_up(
        [first.heading, *first.cells][not is_whole(first.heading) :]
    )
    if (
        numbered
        and third.can_name
        and second.overlap(third) >= 0.5 * first.overlap(second)
        and second.overlap(third)
        and not (second.counts_rows or _follows(second))
    ):
        return [
            (second.place, third.place),
            usual,
        ], "The first column could number the edges, or hold one of their ends."
    valued = third.is_numeric and (
        not is_text(third.heading) or headings.MEASURE.search(third.heading) or first.overlap(second)
    )
    if valued and first.is_text == second.is_text:
        return [usual], ""
    alike = [
        ends
        for ends in combinations([each for each in free[:8] if each.can_name and not each.is_date], 2)
        if ends[0].is_text == ends[1].is_text
    ]
    sharing = sorted(
        (ends for ends in alike if ends[0].overlap(ends[1])), key=lambda ends: -ends[0].overlap(ends[1])
    )
    pairs = [(one.place, other.place) for one, other in sharing]
    rivals = [
        each for each in sharing if each != (first, second) and (each[0].is_text or not first.overlap(second))
    ]
    if not rivals and (pairs or third.repeats or not third.is_text or listed):
        return [usual], ""
    pairs = [usual, *pairs] if first.overlap(second) else [*pairs, usual]
    return list(dict.fromkeys(pairs))[:_MOST_ENDS], "Several columns could hold the ends of the edges."


def _follows(column: Column) -> bool:
    """Whether each cell is one more than the last, as the far ends of a path's edges are."""
    return (
        column.is_whole
        and column.span[1] - column.span[0] == len(column.cells) - 1
        and column.cells == sorted(column.names, key=float)
    )


def _headers(table: Outline, columns: list[Column], tail: int, head: int) -> tuple[bool, ...]:
    """The plausible answers to whether the first line is a header. An edge's names tend to come again."""
    first = [*table.sample[0], *[""] * (table.width + 1)]
    names, ends = {first[tail], first[head]}, [each for each in columns if each.place in (tail, head)]
    if len(table.sample) == 1:
        return (False,)
    if counts_line(table):
        return True, False
    if any(is_text(first[each.place]) and each.is_numeric for each in columns if each not in ends):
        return (True,)
    if all(map(is_text, names)) and any(is_number(first[each.place]) for each in columns if each.is_numeric):
        return (False,)
    if not first[0] or all(map(is_text, names)) != any(each.is_text for each in ends):
        return (all(map(is_text, names)) or not first[0] or counts_up(trimmed(first)),)
    below = {name for each in columns if each in ends or each.is_text for name in each.names}
    if not names.isdisjoint(below) or (
        not any(map(is_text, names)) and (names != {"0", "1"} or table.cells.separator != ",")
    ):
        return (False,)
    if not table.complete and any(not names.isdisjoint(map(str.strip, cells)) for _, cells in table.rows(1)):
        return (False,)
    stems = {pattern(name) for name in names}
    if any(map(is_text, names)) and stems <= {pattern(name) for name in list(below)[:2000]}:
        return (False,)
    stem = first[tail][:-1].lower()
    paired = [first[tail].lower(), first[head].lower()] in (
        [stem + end for end in pair] for pair in ("12", "ab")
    )
    return (True,) if paired and len(stem) > 2 else (True, False)


def _splits(column: Column, first_end: int) -> bool:
    named = headings.PERIOD.fullmatch(column.heading) and column.heading.lower().startswith(
        ("graph", "instance")
    )
    return 1 < len(column.names) <= len(column.cells) / 2 and bool(
        named or (column.is_period and column.place < first_end)
    )

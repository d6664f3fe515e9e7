"""From a table to its instances, or to a question whose every offer has been tried."""

import heapq
import re
from dataclasses import dataclass, replace

from engine.errors import InputError
from engine.formats.cells import cell_at
from engine.formats.content import suffix_of
from engine.formats.reading import (
    COORDINATES,
    Ambiguous,
    Found,
    MissingSecondTableError,
    Offer,
    Plan,
    Reading,
    Source,
    costs_or_graph,
)
from engine.formats.tables import edges, headings, matrix, pairs, places
from engine.formats.tables.cost_plan import LAYOUT_NAMES, cost_plan
from engine.formats.tables.graph_plan import graph_plan
from engine.formats.tables.planner import Planner
from engine.formats.tables.table import Table
from engine.formats.tables.weight_files import weight_file_beside
from engine.instances import Costs, Graph, Kind
from engine.words import count, quoted
from engine.work import Work

EDGE_SUFFIXES = (".edgelist", ".edges", ".el", ".adjlist", ".ncol")
_MOST_READINGS = 10
_COST_READERS = {"matrix": matrix.read, "places": places.read, "list": pairs.read, "choices": pairs.read}


def read_table(
    table: Table, source: Source, reading: Reading, work: Work, name: str = "Table"
) -> list[Found]:
    """Return the table's instances, or raise `Ambiguous`. `name` starts their description."""
    reader = _Reader(table, source, work, name)
    options = replace(reading, kind=reading.kind or _detect_kind(table.with_corner(reading), source, reading))
    try:
        planner, plan = reader.plan(options)
    except Ambiguous as question:
        question.cause, question.offers = reader.offers(question, options)
        flags = [word for offer in question.offers for word in offer.reading.flags(reading)]
        question.answer_key = " ".join([re.sub("[0-9]", "", question.cause), *flags])
        raise
    return reader.read(planner, plan)


@dataclass(frozen=True)
class _Reader:
    """Plans and reads one table under any options."""

    table: Table
    source: Source
    work: Work
    name: str

    def plan(self, reading: Reading) -> tuple[Planner, Plan]:
        table = self.table.with_corner(reading)
        own = places.own_options(table, reading) if reading.layout == "places" else reading
        planner = Planner(table, reading, table.given_roles(own))
        return planner, cost_plan(planner) if reading.kind != "graph" else graph_plan(planner, self.source)

    def read(self, planner: Planner, plan: Plan) -> list[Found]:
        """Return the instances, with a notice for whatever was left out."""
        table, reading = planner.table, planner.reading
        if reading.kind == "graph":
            found = edges.read(table, plan, reading, self.work, self.source)
        else:
            found = _COST_READERS[plan.layout](table, plan, reading, self.work, self.name)
        ignored = [table.header[index] for index in plan.indices("ignore")[:10] if plan.has_header]
        notices = [*table.notices, *(f"Ignored the column {quoted(name)}." for name in ignored if name)]
        if rows := table.cells.commented_rows:
            notices.append(f"Skipped {count(len(rows), 'row')} marked as a comment, from line {min(rows)}.")
        return [replace(each, notices=(*notices, *each.notices), plan=plan) for each in found]

    def offers(self, question: Ambiguous, asked: Reading) -> tuple[str, tuple[Offer, ...]]:
        """Answer the question and all that follow it, likeliest first.

        Returns the readings that work, after the text of the first question on which they differ.
        If the likeliest layout never works, the table has a fault, which is raised instead.
        """
        # Each entry has the sum of its later answers' ranks, all the ranks, and the options so far.
        queue: list[tuple[int, tuple[int, ...], Offer]]
        queue = [(0, (rank,), offer) for rank, offer in enumerate(question.offers)]
        offers: dict[tuple[int, ...], Offer] = {}
        causes: dict[tuple[int, ...], str] = {}
        faults: list[InputError] = []
        while queue and len(offers) + len(faults) < _MOST_READINGS:
            total, ranks, offer = heapq.heappop(queue)
            try:
                planner, plan = self.plan(offer.reading)
                found = self.read(planner, plan)
            except Ambiguous as further:
                causes[ranks] = further.cause
                for rank, answer in enumerate(further.offers):
                    answer = replace(answer, gives="; ".join(filter(None, (offer.gives, answer.gives))))
                    if answer.reading != offer.reading:
                        heapq.heappush(queue, (total + rank, (*ranks, rank), answer))
            except InputError as error:
                faults.append(error)
            else:
                gives = "; ".join(filter(None, (_describe(planner, plan, found), offer.gives)))
                offers[ranks] = Offer(offer.reading, gives, found[0].part if len(found) > 1 else None)
        is_about_layout = all(each.reading.layout != asked.layout for each in question.offers[:1])
        has_likeliest = any(ranks[0] == 0 or not is_about_layout for ranks in offers)
        if faults and not has_likeliest and not isinstance(question, MissingSecondTableError):
            raise faults[0]
        distinct = tuple({each.gives: each for each in offers.values()}.values())
        shared = [path for path in causes if offers and all(ranks[: len(path)] == path for ranks in offers)]
        return causes[shared[-1]] if shared and question.offers[1:] else question.cause, distinct


def _describe(planner: Planner, plan: Plan, found: list[Found]) -> str:
    """Say what a plan gives, as in "a matrix of 3 × 4, “slots” as capacity"."""
    data = found[0].data
    if isinstance(data, Graph):
        size = f"{count(data.vertex_count, 'vertex', 'vertices')} and {count(data.edge_count, 'edge')}"
    else:
        assert isinstance(data, Costs)
        size = f"{data.given_height:,} × {data.shape[1]:,}"
        size = count(data.given_height, "place") if plan.layout == "places" else size
    several = f"{len(found):,} instances, the first " * (len(found) > 1)
    parts = [f"{several}{LAYOUT_NAMES[plan.layout]} of {size}", *["no header"] * (not plan.has_header)]
    for index, role in enumerate(plan.roles):
        if index in planner.given or role in ("instance", "label"):
            heading = cell_at(planner.table.header, index) * plan.has_header
            title = quoted(heading) if heading else f"column {index + 1}"
            parts.append(f"without {title}" if role == "ignore" else f"{title} as {role}")
    return ", ".join(parts)


def _detect_kind(table: Table, source: Source, reading: Reading) -> Kind:
    """Return what the window opens a table as where nobody has said, or ask."""
    header, roles, columns = table.header, {role for role, _ in reading.roles}, table.columns(has_header=True)
    if roles & {"row", "column", "cost", "capacity", *COORDINATES} or reading.layout in ("choices", "places"):
        return "costs"
    is_stated = reading.weights or roles & {"from", "to"} or reading.layout == "adjacency"
    if is_stated or suffix_of(source) in EDGE_SUFFIXES or "".join(header[2:3]).startswith("{"):
        return "graph"
    if ends := headings.edge_ends(header):
        if ends == (0, 1) and table.width == 3 and columns[2].is_numeric:
            raise costs_or_graph("This list of pairs", reading)
        return "graph"
    columns = columns[not header[0] and columns[0].is_index :]
    has_ranks = any(each.holds_ranks or headings.rank_in(each.heading) for each in columns)
    if len(columns) > 1 and all(each.holds_words for each in columns) and not has_ranks:
        if len(columns) > 2:
            raise costs_or_graph("This table of names", reading)
        return "graph"
    if table.width == 2 and all(header) and len(table.sample) > 3 and all(each.is_whole for each in columns):
        if weight_file_beside(source):
            return "graph"
        raise costs_or_graph("Two columns of whole numbers", reading)
    return "costs"

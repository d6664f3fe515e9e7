"""From a table to its instances. The only plausible plan is taken, and several are offered."""

from dataclasses import dataclass, replace
from typing import Any

from engine.errors import InputError
from engine.formats.content import suffix_of
from engine.formats.reading import (
    COORDINATES,
    Ambiguous,
    Found,
    MissingSecondTableError,
    Offer,
    Reading,
    Source,
    costs_or_graph,
)
from engine.formats.tables import edges, headings, matrix, pairs, places
from engine.formats.tables.cost_plans import cost_plans, place_plans
from engine.formats.tables.graph_plans import graph_plans
from engine.formats.tables.plan import Plan, given_roles
from engine.formats.tables.table import Table
from engine.formats.tables.weight_files import weight_file_beside
from engine.instances import Costs, Graph, Kind
from engine.words import count, quoted
from engine.work import Work

EDGE_SUFFIXES = (".edgelist", ".edges", ".el", ".adjlist", ".ncol")
_MOST_PLANS = 8
_COST_READERS = {"matrix": matrix.read, "places": places.read, "list": pairs.read, "choices": pairs.read}
_LAYOUTS = {
    "matrix": "a matrix",
    "list": "a list",
    "choices": "ranked choices",
    "adjacency": "an adjacency list",
    "places": "a table",
}


def read_table(
    table: Table, source: Source, reading: Reading, work: Work, name: str = "Table"
) -> list[Found]:
    """Return the table's instances, or raise `Ambiguous`. `name` starts their description."""
    shown = table.with_corner(reading)
    reader = _Reader(table, source, reading.kind or _detect_kind(shown, source, reading), work, name)
    plans = reader.plans(reading)
    if reader.kind == "costs" and _is_one_side(shown, reading, plans):
        cause = "These look like places, which are matched to a second such table."
        error = MissingSecondTableError(cause, reader.offers(plans, reading)[0], shown.lines[0])
        error.noun = next(filter(headings.names_side, shown.header), "")
        error.has_capacities = any(map(headings.CAPACITY.fullmatch, shown.header))
        raise error
    if not plans:
        raise InputError("The columns do not fit this layout. Give each its role.", line=shown.lines[0])
    if len(plans) == 1 and not plans[0].doubt:
        return reader.read(plans[0], reading)
    offers, fault = reader.offers(plans, reading)
    if fault:
        raise fault
    question = _question(shown, plans)
    flags = [word for offer in offers for word in offer.reading.flags(reading)]
    answer_key = " ".join(["".join(letter for letter in question if not letter.isdigit()), *flags])
    raise Ambiguous(question, offers, plans[0].line or shown.lines[0], answer_key)


@dataclass(frozen=True)
class _Reader:
    """Plans and reads one table under any options."""

    table: Table
    source: Source
    kind: Kind
    work: Work
    name: str

    def plans(self, reading: Reading) -> list[Plan]:
        """Return the plausible plans, the likeliest first."""
        table = self.table.with_corner(reading)
        own = places.own_options(table, reading) if reading.layout == "places" else reading
        given = given_roles(table, own)
        if self.kind == "graph":
            return graph_plans(table, reading, given, suffix_of(self.source))
        if reading.labels not in ("none", "rows") and "capacity" not in given.values():
            named = [i for i, heading in enumerate(table.header) if headings.CAPACITY.fullmatch(heading)]
            given |= {index: "capacity" for index in named[:1] if index not in given}
        if reading.layout == "places":
            return place_plans(table, given)
        return [] if {*COORDINATES} & {*given.values()} else cost_plans(table, reading, given)

    def read(self, plan: Plan, reading: Reading) -> list[Found]:
        """Return the instances, with a notice for whatever was left out."""
        table = self.table.with_corner(reading)
        if self.kind == "graph":
            found = edges.read(table, plan, reading, self.work, self.source)
        else:
            found = _COST_READERS[plan.layout](table, plan, reading, self.work, self.name)
        arrangement, notices = plan.arrangement(table), [*table.notices]
        ignored = [table.header[i] for i, role in enumerate(arrangement.roles) if role == "ignore"]
        notices += [
            f"Ignored the column {quoted(name)}." for name in ignored[:10] if name and plan.has_header
        ]
        if rows := table.cells.commented_rows:
            notices.append(f"Skipped {count(len(rows), 'row')} marked as a comment, from line {min(rows)}.")
        return [replace(each, notices=(*notices, *each.notices), arrangement=arrangement) for each in found]

    def offers(self, plans: list[Plan], reading: Reading) -> tuple[list[Offer], InputError | None]:
        """Return the offers that can be read, and the fault if none has the likeliest layout and header."""
        offers: list[Offer] = []
        faults: dict[tuple[str, bool], InputError | None] = {}
        for plan in plans[:_MOST_PLANS]:
            try:
                offers += self._offers_of(plan, self._options_for(plan, reading))
                faults[plan.layout, plan.has_header] = None
            except InputError as error:
                faults.setdefault((plan.layout, plan.has_header), error)
        return offers[: 2 * _MOST_PLANS], next(iter(faults.values()), None)

    def _options_for(self, plan: Plan, reading: Reading) -> Reading:
        """Return the fewest options that select this plan without a question."""
        table = self.table.with_corner(reading)
        roles = tuple(
            (plan.roles[index], table.reference(index, plan.has_header)) for index in plan.uncertain
        )
        has_labels = plan.layout == "matrix" and bool(plan.indices("label"))
        labels: dict[str, Any] = {
            "labels": (("none", "columns"), ("rows", "both"))[has_labels][plan.has_header]
        }
        layout: dict[str, Any] = {"layout": plan.layout}
        for some in (), roles:
            for fields in {}, labels, layout, labels | layout:
                options = replace(reading, kind=self.kind, roles=reading.roles + some, **fields)
                left = [(each.arrangement(table), each.doubt) for each in self.plans(options)]
                if left == [(plan.arrangement(table), "")] and not _is_one_side(table, options, [plan]):
                    return options
        return options

    def _offers_of(self, plan: Plan, options: Reading) -> list[Offer]:
        """Return the offer of one plan, or one for each answer if reading it raises a further question."""
        try:
            found = self.read(plan, options)
        except Ambiguous as further:
            both = [(one, new) for one in further.offers for new in self._offers_of(plan, one.reading)]
            return [replace(offer, gives=f"{offer.gives}; {answer.gives}") for answer, offer in both]
        gives = _describe(self.table.with_corner(options), plan, found)
        return [Offer(options, gives, found[0].part if len(found) > 1 else None)]


def _question(table: Table, plans: list[Plan]) -> str:
    """Say how the plans differ, or why the only one is in doubt."""
    columns = [each for each in table.columns(plans[0].has_header) if each.index in plans[0].uncertain]
    if constraints := [each for each in columns if each.is_constraint]:
        return constraints[0].question
    if len(layouts := dict.fromkeys(_LAYOUTS[plan.layout] for plan in plans)) > 1:
        return f"This could be {' or '.join(layouts)}."
    if len({plan.has_header for plan in plans}) > 1:
        return f"The first line, {quoted(', '.join(table.header))}, could be a header or hold data."
    differing = [each for each in columns if len({plan.roles.get(each.index) for plan in plans}) > 1]
    return plans[0].doubt or (differing[0].question if differing else "The columns have no clear roles.")


def _describe(table: Table, plan: Plan, found: list[Found]) -> str:
    """Say what a plan gives, as in "a matrix of 3 × 4, “slots” as capacity"."""
    data = found[0].data
    if isinstance(data, Graph):
        size = f"{count(data.vertex_count, 'vertex', 'vertices')} and {count(data.edge_count, 'edge')}"
    else:
        assert isinstance(data, Costs)
        size = f"{data.given_height:,} × {data.shape[1]:,}"
        size = count(data.given_height, "place") if plan.layout == "places" else size
    header = table.header if plan.has_header else [""] * table.width
    several = f"{len(found):,} instances, the first " * (len(found) > 1)
    parts = [f"{several}{_LAYOUTS[plan.layout]} of {size}", *["no header"] * (not plan.has_header)]
    for index, role in sorted(plan.roles.items()):
        if index in plan.uncertain or role == "instance":
            title = quoted(header[index]) if header[index] else f"column {index + 1}"
            parts.append(f"without {title}" if role == "ignore" else f"{title} as {role}")
    return ", ".join(parts)


def _is_one_side(table: Table, reading: Reading, plans: list[Plan]) -> bool:
    """Return whether the table seems to hold places. A matrix with x and y has a corner, a z or two rows."""
    roles, header = {role for role, _ in reading.roles}, table.header
    if reading.layout != "auto" or "cost" in roles or reading.labels in ("rows", "both"):
        return reading.layout != "places" and bool(roles & {*COORDINATES})
    axes = headings.coordinates(header).values()
    is_matrix = not header[0] or len(table.sample) <= 3 or "z" in map(str.lower, header)
    has_costs = any(plan.layout == "list" for plan in plans[:1]) and any(map(headings.MEASURE.search, header))
    is_named = "lat" in axes or (bool(axes) and not is_matrix)
    return bool(roles & {*COORDINATES}) or (is_named and not has_costs)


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

"""From a table to its instances: one plausible reading is taken, and several are offered."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from engine.errors import InputError
from engine.formats.cells import trimmed
from engine.formats.content import Content
from engine.formats.numerals import is_whole
from engine.formats.reading import COORDINATES, Ambiguous, Found, Offer, Reading, Unpartnered, two_kinds
from engine.formats.tables import edges, headings, matrix, pairs, places
from engine.formats.tables.capacity_plans import with_capacities
from engine.formats.tables.columns import all_text, mostly_text
from engine.formats.tables.graph_plans import graph_plans, named_ends
from engine.formats.tables.list_plans import choice_plans, list_plans
from engine.formats.tables.matrix_plans import matrix_plans
from engine.formats.tables.outline import Outline
from engine.formats.tables.place_plans import looks_like_places, own_roles, place_plans
from engine.formats.tables.plan import Plan, Plans, Roles, given_roles
from engine.formats.tables.weight_files import weight_file_beside
from engine.instances import Costs, Graph, Kind
from engine.words import count, quoted

EDGE_SUFFIXES = (".edgelist", ".edges", ".el", ".adjlist", ".ncol")
_MOST_OFFERS = 8
_LONE_PLACES = "These look like places, which are matched to a second such table."
_READERS = {"matrix": matrix.read, "places": places.read}


def read_table(outline: Outline, content: Content, reading: Reading, name: str = "Table") -> list[Found]:
    kind = reading.kind or _kind(outline.as_read(reading), content, reading)

    def plans_for(said: Reading) -> Plans:
        table = outline.as_read(said)
        if kind == "graph":
            return graph_plans(table, said, given_roles(table, said), content.suffix)
        if said.layout == "places":
            return with_capacities(table, said, own_roles(table, said), partial(place_plans, table))
        return with_capacities(table, said, given_roles(table, said), partial(_cost_plans, table, said))

    def build(plan: Plan, said: Reading) -> list[Found]:
        table = outline.as_read(said)
        if kind == "graph":
            found = edges.read(table, plan, said, content)
        else:
            found = _READERS.get(plan.layout, pairs.read)(table, plan, said, content.work, name)
        arrangement = plan.arrangement(table)
        return [
            replace(one, notices=(*table.notices, *one.notices), arrangement=arrangement) for one in found
        ]

    cornered = outline.as_read(reading)
    found = plans_for(reading)
    lone = _LONE_PLACES in found.question
    if not found.question:
        return build(found.plans[0], reading)
    offers: list[Offer] = []
    for plan in found.plans[:_MOST_OFFERS]:
        said = replace(_choosing(plan, cornered, reading, plans_for), kind=reading.kind or kind)
        try:
            offers += _offers(partial(build, plan), said, partial(_gives, cornered, plan))
        except InputError:
            # A fault in the likeliest reading must not make a worse one the only one.
            if plan is found.plans[0] and not lone:
                raise
    asked = found.question, offers[:_MOST_OFFERS], found.line or outline.first_line
    if not lone:
        raise Ambiguous(*asked, _likeness(found, offers, reading))
    question = Unpartnered(*asked, _likeness(found, offers, reading))
    question.noun = next(filter(headings.names_party, cornered.sample[0]), "")
    question.has_capacities = any(map(headings.CAPACITY.fullmatch, cornered.sample[0]))
    raise question


def _likeness(found: Plans, offers: list[Offer], reading: Reading) -> str:
    question = "".join(letter for letter in found.question if not letter.isdigit())
    return " ".join([question, *(word for offer in offers for word in offer.reading.flags(reading))])


def _choosing(plan: Plan, table: Outline, reading: Reading, plans_for: Callable[[Reading], Plans]) -> Reading:
    """The fewest words that leave just this plan."""
    for said in plan.spellings(table, reading):
        try:
            left = plans_for(said)
        except InputError:
            continue
        if not left.question and left.plans[0].arrangement(table) == plan.arrangement(table):
            break
    return said


def _offers(
    build: Callable[[Reading], list[Found]], said: Reading, gives: Callable[[list[Found]], str]
) -> list[Offer]:
    """A reading that raises a further question is offered with each answer, so the user is asked once."""
    try:
        found = build(said)
    except Ambiguous as further:
        return [
            replace(offer, gives=f"{offer.gives}; {answer.gives}")
            for answer in further.offers
            for offer in _offers(build, answer.reading, gives)
        ]
    return [Offer(said, gives(found), found[0].part if len(found) > 1 else None)]


def _gives(table: Outline, plan: Plan, found: list[Found]) -> str:
    titles = {each.place: each.title for each in table.columns(plan.headed)}

    def of(*roles: str) -> str:
        return " and ".join(
            titles.get(at, "") for role in roles for at, own in sorted(plan.roles.items()) if own == role
        )

    data = found[0].data
    if isinstance(data, Graph):
        ends = {"list": f"edges between {of('from', 'to')}", "matrix": "a matrix"}.get(
            plan.layout, "a vertex and its neighbours on each line"
        )
        header = "" if plan.layout == "matrix" else ", under a header" if plan.headed else ", no header"
        vertices = count(data.vertex_count, "vertex", "vertices")
        text = f"{vertices} and {count(data.edge_count, 'edge')}: {ends}{header}"
    elif plan.layout == "places":
        assert isinstance(data, Costs)
        axes = f"x and y in {of('x', 'y')}" if of("x") else f"latitude and longitude in {of('lat', 'lon')}"
        text = f"{count(data.shape[0], 'place')}, with {axes}"
    else:
        assert isinstance(data, Costs)
        height, width = data.given_height, data.shape[1]
        rows = (
            f"{count(height, 'row')} named by {of('label', 'row')}"
            if of("label", "row")
            else count(height, "unnamed row")
        )
        named = f" named by {of('column')}" if plan.layout == "list" else "" if plan.headed else ", no header"
        cost = {"list": f", costs from {of('cost')}", "choices": ", ranks as costs"}.get(plan.layout, "")
        text = f"{rows}, {count(width, 'column')}{named}{cost}"
    if plan.places("instance"):
        first = "the first with" if len(found) > 1 else "with"
        text = f"{count(len(found), 'instance')} by {of('instance')}, {first} {text}"
    text += f", capacities from {of('capacity')}" * bool(plan.places("capacity"))
    return text + f", without {of('ignore')}" * bool(plan.places("ignore"))


def _cost_plans(table: Outline, reading: Reading, given: Roles) -> Plans:
    roles = list(given.values())
    if {*COORDINATES} & {*roles}:
        return Plans([], _LONE_PLACES)
    if {"from", "to"} & {*roles}:
        raise InputError("The roles “from” and “to” are a graph's. Costs have “row” and “column”.")
    if reading.layout == "adjacency":
        raise InputError("An adjacency list holds a graph, not costs.")
    layout = reading.layout
    if layout == "auto" and "column" in roles:
        layout = "choices" if roles.count("column") > 1 else "list"
    elif layout == "auto" and (
        "label" in roles or roles.count("cost") > 1 or reading.labels in ("rows", "both")
    ):
        layout = "matrix"
    in_matrix: Roles = {at: "label" if role == "row" else role for at, role in given.items()}
    if layout == "matrix":
        return matrix_plans(table, reading, in_matrix)
    choices = (
        choice_plans(table, reading, given, asked=layout == "choices") if layout != "list" else Plans([])
    )
    if choices.plans and not choices.question:
        return choices
    if table.complete and all(map(all_text, table.sample)) and not choices.plans:
        last = trimmed(table.sample[-1])[-1]
        hint = (
            f" A cost is a plain number, without units or a colon, unlike {quoted(last)}." * last[0].isdigit()
        )
        raise InputError(
            f"There is no data: the table has words but no numbers.{hint}", line=table.first_line
        )
    lists, sure = list_plans(table, reading, given, asked=layout == "list" or {"row", "cost"} <= {*roles})
    lone = layout == "auto" and "cost" not in roles and looks_like_places(table)
    priced = any(map(headings.MEASURE.search, table.sample[0][: table.width]))
    if sure and lists.plans and (priced or not lone):
        return lists
    matrices = matrix_plans(table, reading, in_matrix)
    if lone:
        return Plans([*(lists.plans if sure else ()), *matrices.plans], _LONE_PLACES)
    rivals = [*choices.plans, *lists.plans]
    question = choices.question or "This could be a list of pairs, or a matrix."
    return Plans([*rivals, *matrices.plans], question) if rivals else matrices


def _kind(table: Outline, content: Content, reading: Reading) -> Kind:
    """What the window opens a table as, where nobody has said."""
    first, roles = table.sample[0], {role for role, _ in reading.roles}
    if roles & {"row", "column", "cost", "capacity", *COORDINATES} or reading.layout in ("choices", "places"):
        return "costs"
    if looks_like_places(table) and not named_ends(first) and not roles & {"from", "to"}:
        return "costs"
    if (
        content.suffix in EDGE_SUFFIXES
        or reading.weights
        or roles & {"from", "to"}
        or reading.layout == "adjacency"
    ):
        return "graph"
    if named_ends(first):
        if table.width == 3 and first[0] and not mostly_text(table.column(2, skip=1)):
            raise two_kinds("This list of pairs", reading)
        return "graph"
    if len(first) > 2 and first[2].startswith("{"):
        return "graph"
    body = [row[not first[0] :] for row in table.sample[1:]]
    if (
        body
        and table.width > 1
        and all(map(all_text, body))
        and not any(cell[:1].isdigit() for row in body for cell in row[1:])
    ):
        return "costs" if choice_plans(table, reading, {}, asked=False).plans else "graph"
    ends = [cell for row in body for cell in row]
    if table.width == 2 and all(first[:2]) and len(body) > 2 and all(map(is_whole, ends)):
        if weight_file_beside(content.source):
            return "graph"
        raise two_kinds("Two columns of whole numbers", reading)
    return "costs"

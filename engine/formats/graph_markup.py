"""GraphML and GML, read by NetworkX."""

import io
import re
from collections.abc import Iterator
from typing import Any

import networkx as nx
import numpy as np

from engine.arrays import Floats
from engine.errors import InputError
from engine.formats import graphs
from engine.formats.content import Content, library_errors
from engine.formats.numerals import real
from engine.formats.phrases import quoted
from engine.formats.reading import Found, Reading


class _Text(io.StringIO):
    """Checks for Cancel as the XML parser reads."""

    def __init__(self, text: str, content: Content) -> None:
        super().__init__(text)
        self._work = content.work

    def read(self, size: int | None = -1) -> str:
        self._work.check()
        return super().read(size)


class _GraphMLReader(nx.GraphMLReader):  # type: ignore[misc]
    """Checks for Cancel as the graph is built, and keeps repeated edges so that they can be counted."""

    def __init__(self, content: Content) -> None:
        super().__init__(force_multigraph=True)
        self._work = content.work

    def decode_data_elements(self, *element: Any) -> Any:
        self._work.check()
        return super().decode_data_elements(*element)


def read_graphml(content: Content, reading: Reading) -> list[Found]:
    text = content.document().lstrip()
    if "<!ENTITY" in text:
        raise InputError("XML entities can expand without limit, so they are not read.")
    if not re.search(r"<(\w+:)?graphml\b", text):
        raise InputError("This is XML, but not GraphML.")
    text = re.sub(
        r"<graphml\b(?![^>]*\sxmlns=)", f'<graphml xmlns="{nx.GraphMLReader.NS_GRAPHML}"', text, count=1
    )
    with library_errors("GraphML"):
        networks = list(_GraphMLReader(content)(path=_Text(text, content)))
    if not networks:
        raise InputError("There is no data: the GraphML file has no graph.")
    return [_found(network, "GraphML", content) for network in networks]


def read_gml(content: Content, reading: Reading) -> list[Found]:
    # NetworkX refuses a repeated edge unless the graph says that it may have them.
    text = re.sub(r"^[ \t]*+multigraph[ \t]++[01][ \t]*+$", "", content.document(), flags=re.MULTILINE)
    text = re.sub(r"^([^#\"\n]*\bgraph\s*\[)", r"\1 multigraph 1 ", text, count=1, flags=re.MULTILINE)

    def lines() -> Iterator[str]:
        for line in io.StringIO(text):
            content.work.check()
            # GML is ASCII by its specification, but editors write any letters.
            yield line.encode("ascii", "xmlcharrefreplace").decode()

    with library_errors("GML"):
        network = nx.parse_gml(lines(), label=None)
    return [_found(network, "GML", content)]


def _found(network: Any, format_name: str, content: Content) -> Found:
    index = {node: place for place, node in enumerate(network)}
    weights = graphs.no_weights(len(index))
    defaults = network.graph.get("node_default", {})
    nodes = [
        {key.lower(): value for key, value in {**defaults, **given}.items()}
        for _, given in network.nodes(data=True)
    ]
    for place, (node, attributes) in enumerate(zip(index, nodes, strict=True)):
        content.work.check()
        if attributes.get("weight", "") != "":
            try:
                weights[place] = graphs.checked_weight(real(str(attributes["weight"]).strip(), 0), None)
            except InputError as error:
                raise InputError(f"Vertex {quoted(str(node))}: {error.cause}") from error
    ends = []
    valued = False
    for tail, head, attributes in network.edges(data=True):
        content.work.check()
        ends += [index[tail], index[head]]
        valued = valued or any(key.lower() in ("weight", "value") for key in attributes)
    notices = ["Ignored the directions of the edges."] * network.is_directed() + [
        graphs.EDGE_WEIGHTS_IGNORED
    ] * valued
    labels = tuple(
        str(attributes.get("label") or node) for node, attributes in zip(index, nodes, strict=True)
    )
    return graphs.found_graph(
        format_name, weights, ends, content.work, notices, labels=labels, positions=_positions(nodes)
    )


def _positions(nodes: list[dict[str, Any]]) -> Floats | None:
    """The drawing, if every vertex has a place of its own."""
    places = [node["graphics"] if isinstance(node.get("graphics"), dict) else node for node in nodes]
    try:
        positions = np.array([(float(place["x"]), float(place["y"])) for place in places])
    except (KeyError, TypeError, ValueError, OverflowError):
        return None
    return (
        positions
        if len(positions) > 1 and np.isfinite(positions).all() and np.ptp(positions, axis=0).any()
        else None
    )

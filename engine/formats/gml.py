"""GML, read by NetworkX."""

import io
import re
from collections.abc import Iterator

import networkx as nx

from engine.formats import graphs
from engine.formats.content import Content, library_errors
from engine.formats.reading import Found, Reading

_STRING_OR_EXPONENT = re.compile(r'"[^"]*"|(?<![\w.])([0-9]+)([eE][-+]?[0-9]+)')


def read(content: Content, reading: Reading) -> list[Found]:
    # NetworkX refuses a repeated edge unless the graph says that it may have them.
    text = re.sub(r"^[ \t]*+multigraph[ \t]++[01][ \t]*+$", "", content.document(), flags=re.MULTILINE)
    text = re.sub(r"^([^#\"\n]*\bgraph\s*\[)", r"\1 multigraph 1 ", text, count=1, flags=re.MULTILINE)

    def lines() -> Iterator[str]:
        for line in io.StringIO(text):
            content.work.check()
            # igraph writes 2e-05 without a point, which NetworkX would read as 2.
            pointed = _STRING_OR_EXPONENT.sub(
                lambda found: f"{found[1]}.0{found[2]}" if found[1] else found[0], line
            )
            # GML is ASCII by its specification, but editors write any letters.
            yield pointed.encode("ascii", "xmlcharrefreplace").decode()

    with library_errors("GML"):
        network = nx.parse_gml(lines(), label=None)
    nodes = {}
    for node, given in network.nodes(data=True):
        attributes = {key.lower(): value for key, value in given.items()}
        drawn = attributes.get("graphics")
        nodes[node] = attributes | (
            {"x": drawn.get("x"), "y": drawn.get("y")} if isinstance(drawn, dict) else {}
        )
    valued = any(
        key.lower() in ("weight", "value") for *_, given in network.edges(data=True) for key in given
    )
    notices = [graphs.DIRECTIONS_IGNORED] * network.is_directed() + [graphs.EDGE_WEIGHTS_IGNORED] * valued
    return [graphs.attributed_graph("GML", nodes, network.edges(), notices, content.work)]

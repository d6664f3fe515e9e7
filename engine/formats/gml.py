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
    """Read GML, after mending what NetworkX would refuse or misread."""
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
    for _, attributes in network.nodes(data=True):
        if isinstance(drawn := attributes.get("graphics"), dict):
            attributes |= {"x": drawn.get("x"), "y": drawn.get("y")}
    return [graphs.from_networkx(network, "GML", content.work, use_labels=True)]

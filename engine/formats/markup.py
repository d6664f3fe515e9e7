"""The XML formats: GraphML, and BAliBASE's reference alignments.

NetworkX's GraphML reader drops nested graphs and the defaults that are for all, so ElementTree is used.
"""

from xml.etree.ElementTree import Element, XMLParser

from engine.errors import InputError
from engine.formats import graphs
from engine.formats.content import Content, library_errors
from engine.formats.reading import Found, Reading
from engine.formats.sequences import build_sequences, residues
from engine.words import quoted

_BLOCK = 1 << 16


def read(content: Content, reading: Reading) -> list[Found]:
    """Read each graph of a GraphML file, or each alignment of a BAliBASE file."""
    text, parser = content.document().lstrip(), XMLParser()
    if "<!ENTITY" in text:
        raise InputError("XML entities can expand without limit, so they are not read.")
    with library_errors("XML"):
        for start in range(0, len(text), _BLOCK):
            content.work.check()
            parser.feed(text[start : start + _BLOCK])
        root = parser.close()
    name = root.tag.rpartition("}")[2]
    if name == "macsim" and reading.kind != "graph":
        return [_balibase(alignment) for alignment in _children(root, "alignment")]
    if name == "graphml" and reading.kind != "sequences":
        return [_graphml(root, graph, content) for graph in _children(root, "graph")]
    known = {
        "macsim": "BAliBASE, which holds sequences",
        "graphml": "GraphML, which holds a graph",
        "gexf": "GEXF, which is not read. Export it as GraphML",
    }
    raise InputError(f"This is {known.get(name, 'XML, but not GraphML or BAliBASE')}.")


def _children(root: Element, tag: str) -> list[Element]:
    """Return the root's children with this tag, and refuse the file if there are none."""
    found = root.findall(f"{{*}}{tag}")
    if not found:
        raise InputError(f"There is no data: the file has no {tag}.")
    return found


def _graphml(root: Element, graph: Element, content: Content) -> Found:
    """Build one graph. `root` declares the attributes and their defaults."""
    if graph.find(".//{*}graph") is not None:
        raise InputError("This GraphML nests a graph in a vertex. Ungroup it, and export it again.")
    if graph.find("{*}hyperedge") is not None:
        raise InputError("This GraphML has hyperedges, which a graph cannot hold.")
    keys = root.findall("{*}key")
    names = {key.get("id"): key.get("attr.name", key.get("id", "")).lower() for key in keys}
    defaults = {
        names[key.get("id")]: default
        for key in keys
        if key.get("for", "all") in ("node", "all") and (default := key.findtext("{*}default")) is not None
    }

    def attributes(element: Element) -> dict[str, str]:
        """Return a node's or an edge's attributes by their lower-case names."""
        content.work.check()
        given: dict[str, str] = {}
        for data in element.iterfind("{*}data"):
            if data.get("key") not in names:
                raise InputError(f"The GraphML key {quoted(data.get('key', ''))} is used, but not declared.")
            # yEd keeps a vertex's name and place in elements of its own.
            if (geometry := data.find(".//{*}Geometry")) is not None:
                given |= {"x": geometry.get("x", ""), "y": geometry.get("y", "")}
            if label := data.findtext(".//{*}NodeLabel", "").strip():
                given["label"] = label
            if value := (data.text or "").strip():
                given[names[data.get("key")]] = value
        return given

    nodes = {node.get("id"): defaults | attributes(node) for node in graph.iterfind("{*}node")}
    edges, valued = [], False
    for edge in graph.iterfind("{*}edge"):
        edges.append((edge.get("source"), edge.get("target")))
        valued |= not attributes(edge).keys().isdisjoint(("weight", "value"))
        for end in edges[-1]:
            if end is None:
                raise InputError("An edge needs a source and a target.")
            nodes.setdefault(end, defaults)
    notices = [graphs.DIRECTIONS_IGNORED] * (graph.get("edgedefault") == "directed")
    return graphs.attributed_graph(
        "GraphML", nodes, edges, notices + [graphs.EDGE_WEIGHTS_IGNORED] * valued, content.work
    )


def _balibase(alignment: Element) -> Found:
    """Build an alignment with its core blocks in capitals, so that only they count in accuracy."""
    sequences = alignment.findall("sequence")
    names = [each.findtext("seq-name", "").strip() for each in sequences]
    rows = [residues(each.findtext("seq-data", ""), None) for each in sequences]
    if len(set(map(len, rows))) > 1:
        raise InputError("The rows of this BAliBASE alignment differ in length.")
    for score in alignment.iter("column-score"):
        if score.findtext("colsco-name", "").strip() == "coreblock" and rows:
            core = [mark == "1" for mark in score.findtext("colsco-data", "").split()]
            if len(core) != len(rows[0]):
                raise InputError(
                    f"The core blocks mark {len(core):,} columns, but there are {len(rows[0]):,}."
                )
            cases = [str.upper if inside else str.lower for inside in core]
            rows = ["".join(case(letter) for case, letter in zip(cases, row, strict=True)) for row in rows]
            return build_sequences("BAliBASE, with core blocks", names, rows, is_alignment=True)
    return build_sequences("BAliBASE", names, rows, is_alignment=True)

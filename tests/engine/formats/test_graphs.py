import io

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.formats.load import load
from engine.formats.reading import Source
from tests.engine.formats.helpers import named_edges

PATH_EDGES = [[0, 1], [1, 2]]


@pytest.mark.parametrize(
    ("content", "weights"),
    [
        ("3 2\n2\n1 3\n2\n", [1, 1, 1]),
        ("3 2 1\n2 8\n1 8 3 9\n2 9\n", [1, 1, 1]),
        ("3 2 010\n6 2\n\n0 1 3\n2.5 2\n", [6, 0, 2.5]),
        ("3 2 11\n6 2 8\n4 1 8 3 9\n5 2 9\n", [6, 4, 5]),
        ("3 2 100\n7 2\n7 1 3\n7 2\n", [1, 1, 1]),
        ("3 2 101\n7 2 8\n7 1 8 3 9\n7 2 9\n", [1, 1, 1]),
        ("3 2 110\n7 6 2\n7 4 1 3\n7 5 2\n", [6, 4, 5]),
        ("3 2 111 2\n7 6 9 2 8\n7 4 9 1 8 3 9\n7 5 9 2 9\n", [6, 4, 5]),
        ("% top\n5 2\n2\n% inside\n1 3\n2\n\n\n\n\n", [1] * 5),
        ("4 2\r\n2\r\n1 3\r\n2", [1] * 4),
        ("c path\np edge 3 2\nn 1 6\nn 3 0.5\ne 1 2\ne 3 2\n", [6, 1, 0.5]),
        ("p col 3 4\ne 1 2\ne 2 3\nv 1 6\nv 2 4\nv 3 5\n", [6, 4, 5]),
        ("c PACE\np tw 4 2\n1 2\n2 3\n", [1] * 4),
        ("0,1,0\n1,0,1\n0,1,0\n", [1, 1, 1]),
        (",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n", [1, 1, 1]),
    ],
)
def test_a_path_in_each_numbered_form(files, content, weights):
    graph = files.data(content, kind="graph")
    assert graph.edges.tolist() == PATH_EDGES
    assert graph.weights.tolist() == weights


def test_a_blank_line_in_metis_is_a_vertex(files):
    assert files.data("5 1\n\n\n5\n\n3\n").edges.tolist() == [[2, 4]]


def test_each_mended_thing_has_a_notice(files):
    parsed = files.parsed("p edge 4 5\nn 1 3\ne 1 2\ne 2 1\ne 1 2\ne 4 4\ne 3 2\n")
    assert parsed.data.edges.tolist() == PATH_EDGES
    assert parsed.notices == (
        "Counted 2 repeated edges once.",
        "Dropped 1 self-loop.",
        "Gave weight 1 to 3 vertices without one.",
    )


def test_graphs_without_edges_or_vertices(files):
    assert files.data("p edge 3 0\n").vertex_count == 3
    assert files.data("p edge 0 0\n").vertex_count == 0


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("c one\np edge 3 2\ne 1 2\ne 0 3\n", 4, "outside 1..3"),
        ("p edge 3 1\nv 2 -0.5\ne 1 2\n", 2, "negative"),
        ("p edge 3 1\nn 2 inf\ne 1 2\n", 2, "finite"),
        ("p edge 3 1\nn 2 1,5\ne 1 2\n", 2, "decimal point"),
        ("p edge 3 1\nn 2 1\nn 2 4\ne 1 2\n", 3, "two weights"),
        ("p edge 9 5\ne 1 2\n", 1, "cut short"),
        ("p edge 3 1\ne 1\n", 2, "not a line"),
        ("e 1 2\ne 2 3\n", 1, "Expected “p”"),
        ("p edge 3\ne 1 2\n", 1, "Expected “p”"),
        ("p cnf 3 1\n1 -2 0\n", 1, "neither"),
        ("4 3\n2 3 4\n1\n1\n9\n", 5, "outside 1..4"),
        ("5 2\n3 4\n\n\n1\n1\n", 2, "does not list"),
        ("4 3 10\n5 2 3 4\n5 1\n", 1, "ends after 2"),
        ("4 9\n2 3 4\n1\n1\n1\n", 1, "promises 9 edges"),
        ("3 2 11\n6 2\n4 1 8 3 9\n5 2 9\n", 2, "weight is missing"),
        ("a b\nc\nd e\n", 2, "two vertices"),
        ("a b\nc d e\n", 2, "3 cells"),
        ("1.5,2\n3,4\n", 1, "not the name"),
        ("5 3\n1 2\n2 3\n4 5\n", 1, "“5, 3”"),
        ("3,1,4,1,5\n9,2,6,5,3\n", None, "neither a list of edges"),
        (">a\nACGT\n", None, "holds sequences, not a graph"),
    ],
)
def test_a_refusal_names_the_line_and_the_cause(files, content, line, cause):
    error = files.refusal(content, kind="graph")
    assert (error.line, cause in error.cause) == (line, True), error


def test_a_fault_far_down_a_long_file_has_its_line(files):
    assert files.refusal("p edge 2 30001\n" + "e 1 2\n" * 30000 + "e 1 3\n").line == 30002


@pytest.mark.parametrize(
    "content",
    [
        "10 7\n7 30\n",
        "# SNAP\n#FromNodeId\tToNodeId\n10\t7\n#halfway there\n7\t30\n",
        "% KONECT\n10 7 1 2001\n7 30 1 2002\n",
        "10 7 {}\n7 30 {'weight': 2, 'colour': 'red'}\n",
        "1.000e+01 7.000e+00\n7.0 30\n",
        "node1;node2\n10;7\n7;30\n",
        "Id,Source,Target,Type,Weight\n0,10,7,Undirected,2\n1,7,30,Undirected,1\n",
        ",source,target\n0,10,7\n1,7,30\n",
    ],
)
def test_ids_in_an_edge_list_are_names(files, content):
    graph = files.data(content, kind="graph")
    assert graph.labels == ("10", "7", "30")
    assert graph.edges.tolist() == PATH_EDGES


def test_a_first_line_of_names_is_an_edge(files):
    assert files.data("Ada Lee,Bo\nBo,#cy\n").labels == ("Ada Lee", "Bo", "#cy")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("net.weights", "2 0.5\n0 4\n1 6\n3 9\n"),
        ("net_weights.csv", "id;name;weight\n0;p;4\n1;q;6\n2;r;0,5\n3;s;9\n"),
        ("net.col.w", "4\n6\n0.5\n9\n"),
    ],
)
def test_an_edge_list_finds_its_weight_file(files, name, content):
    files.write("0 1\n1 2\n", "net.edgelist")
    files.write(content, name)
    batch = load([Source(str(files.folder))])
    (parsed,) = batch.parsed
    assert not batch.failures
    assert dict(zip(parsed.data.labels, parsed.data.weights, strict=True)) == {
        "0": 4,
        "1": 6,
        "2": 0.5,
        "3": 9,
    }
    assert name in parsed.description


@pytest.mark.parametrize(
    ("content", "cause"),
    [("1 3\n2 -1\n", "negative"), ("x 3\ny 4\n", "None of these"), ("3\n4\n5\n", "from 0 or from 1")],
)
def test_a_fault_in_a_given_weight_file_names_that_file(files, content, cause):
    path = str(files.write(content, "masses.txt"))
    error = files.refusal("1 2\n", weights=path)
    assert (error.file, cause in error.cause) == (path, True)


def test_a_given_weight_file_serves_a_numbered_graph(files):
    pace = "p tw 3 2\n1 2\n2 3\n"
    parsed = files.parsed(pace, weights=str(files.write("5\n6\n7\n", "by place")))
    assert (parsed.data.weights.tolist(), parsed.notices) == ([5, 6, 7], ())
    error = files.refusal(pace, weights=str(files.write("0 5\n1 6\n2 7\n", "from zero")))
    assert (error.line, error.cause) == (1, "The graph has no vertex “0”.")


def test_graphml_defaults_drawings_and_directions(files):
    parsed = files.parsed(
        '<graphml><key id="w" for="node" attr.name="Weight" attr.type="double"><default>2.5</default></key>'
        '<key id="x" for="node" attr.name="x" attr.type="float"/>'
        '<key id="y" for="node" attr.name="y" attr.type="float"/>'
        '<graph edgedefault="directed"><node id="é"><data key="x">0</data><data key="y">1</data></node>'
        '<node id="b"><data key="w">7</data><data key="x">2</data><data key="y">3</data></node>'
        '<edge source="é" target="b"/><edge source="b" target="é"/></graph></graphml>'.encode("utf-16")
    )
    graph = parsed.data
    assert (graph.labels, graph.weights.tolist(), graph.edge_count) == (("é", "b"), [2.5, 7], 1)
    assert graph.positions.tolist() == [[0, 1], [2, 3]]
    assert "directions" in parsed.notices[0]


def test_gml_with_repeats_and_accents(files):
    parsed = files.parsed(
        'Creator "us"\ngraph\n[\n node [ id 4 label "Zoë" weight 3 ]\n node [ id 9 label "Zoë" ]\n'
        " edge [ source 4 target 9 ]\n edge [ source 9 target 4 ]\n]\n"
    )
    assert (parsed.data.labels, parsed.data.weights.tolist()) == (("Zoë", "Zoë"), [3, 1])
    assert "1 repeated edge" in parsed.notices[0]


@st.composite
def networks(draw):
    network = nx.gnp_random_graph(
        draw(st.integers(1, 9)), draw(st.sampled_from([0.1, 0.5, 1])), draw(st.integers(0, 99))
    )
    for node in network:
        network.nodes[node]["weight"] = draw(st.integers(0, 40))
    return network


def as_metis(network, weighted):
    rows = [
        [network.nodes[node]["weight"]] * weighted + [other + 1 for other in network[node]]
        for node in network
    ]
    header = [len(network), network.number_of_edges()] + [10] * weighted
    return "".join(" ".join(map(str, row)) + "\n" for row in [header, *rows])


def as_dimacs(network):
    lines = [f"p edge {len(network)} {network.number_of_edges()}"]
    lines += [f"e {tail + 1} {head + 1}" for tail, head in network.edges]
    return "\n".join(lines + [f"n {node + 1} {weight}" for node, weight in network.nodes(data="weight")])


def written(write, network):
    stream = io.BytesIO()
    write(network, stream)
    return stream.getvalue()


@given(networks())
def test_a_written_graph_reads_back(scratch, network):
    edges = sorted(map(sorted, network.edges))
    weights = [weight for _, weight in network.nodes(data="weight")]
    assert scratch.data(as_metis(network, False), kind="graph").edges.tolist() == edges
    forms = (
        as_metis(network, True),
        as_dimacs(network),
        written(nx.write_graphml, network),
        written(nx.write_gml, network),
    )
    for content in forms:
        graph = scratch.data(content, kind="graph")
        assert (graph.edges.tolist(), graph.weights.tolist()) == (edges, weights)
    if edges:
        listed = scratch.data(written(nx.write_edgelist, network), kind="graph")
        assert named_edges(listed) == {frozenset(map(str, edge)) for edge in edges}

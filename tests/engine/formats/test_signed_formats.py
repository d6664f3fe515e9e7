"""Formats that announce themselves are read as what they are, or refused by name."""

import gzip
import io

import networkx as nx
import numpy as np
import pytest
import scipy.io
import xlsxwriter
from Bio import SeqIO
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

from tests.engine.formats.helpers import matrix_of, named_edges


def test_pajek_as_networkx_writes_it(files):
    network = nx.relabel_nodes(nx.gnp_random_graph(12, 0.2, seed=1), "a town {}".format)
    graph = files.data("\n".join(nx.generate_pajek(network)))
    assert set(graph.labels) == set(network)
    assert named_edges(graph) == set(map(frozenset, network.edges))


@pytest.mark.parametrize(
    ("content", "name", "vertices", "edges"),
    [
        ("*Vertices 5\n*Edgeslist\n1 2 3\n*Arcs\n3 1\n", "input", 5, 2),
        ("*Vertices 3\n*Matrix\n0 1 0\n1 0 1\n0 1 0\n", "input", 3, 2),
        ("a pp b c\nd\n", "net.sif", 4, 2),
        ("New York\tflies to\tLos Angeles\n", "net.sif", 2, 1),
        ("% bip unweighted\n1 1\n1 2\n2 2\n", "input", 4, 3),
    ],
)
def test_networks_keep_all_their_vertices(files, content, name, vertices, edges):
    graph = files.data(content, name)
    assert (graph.vertex_count, graph.edge_count) == (vertices, edges)


def test_an_exponent_without_a_point_in_gml(files):
    assert files.data('graph [ node [ id 0 label "1e5" weight 2e-05 ] ]').weights.tolist() == [2e-05]


def test_graphml_defaults_for_all_count_and_nesting_is_refused(files):
    key = '<graphml><key id="w" for="all" attr.name="weight"><default>5</default></key>'
    assert files.data(key + '<graph><node id="a"/></graph></graphml>').weights.tolist() == [5]
    assert "nests" in files.refusal(key + '<graph><node id="a"><graph/></node></graph></graphml>').cause


@pytest.mark.parametrize("form", ["genbank", "embl", "fastq", "pir"])
def test_records_that_biopython_writes(files, form):
    rows, text = ("ACGTTGCA" * 20, "ACGTGCA"), io.StringIO()
    records = [
        SeqRecord(Seq(row), name, name, annotations={"molecule_type": "DNA"})
        for name, row in zip("xy", rows, strict=True)
    ]
    for record in records:
        record.letter_annotations["phred_quality"] = [31] * len(record)
    SeqIO.write(records, text, form)
    assert files.data(text.getvalue()).rows == rows


def test_a3m_has_no_rows_of_structure_and_its_insertions_are_aligned_to_gaps(files):
    family = files.data(">ss_pred\nCCHH\n>query\nMKVL\n>hit\nMKaa-L\n", "family.a3m")
    assert family.names == ("query", "hit")
    assert [row.upper() for row in family.rows] == ["MK--VL", "MKAA-L"]


def test_mega_fills_in_its_dots(files):
    content = "#mega\n!Title t;\n!Format DataType=DNA identical=. indel=-;\n#a ACGT\n#b .T-.\n"
    assert files.data(content).rows == ("ACGT", "AT-T")


def test_only_the_core_blocks_of_balibase_are_in_capitals(files):
    rows = "".join(
        f"<sequence><seq-name>{name}</seq-name><seq-data>{row}</seq-data></sequence>"
        for name, row in (("a", "mkvl"), ("b", "mk-l"))
    )
    core = (
        "<column-score><colsco-name>coreblock</colsco-name><colsco-data>1 1 -1 0</colsco-data></column-score>"
    )
    assert files.data(f"<macsim><alignment>{rows}{core}</alignment></macsim>").rows == ("MKvl", "MK-l")


@pytest.mark.parametrize(
    ("content", "name"),
    [("dl n=2\ndata:\n0 1\n1 0\n", "UCINET"), ("digraph {\na -> b\n}\n", "DOT"), ('{"a": 1}', "JSON")],
)
def test_other_formats_are_refused_by_name(files, content, name):
    assert name in files.refusal(content).cause


def test_a_formula_that_xlsxwriter_left_at_zero_is_no_cost(files):
    stream = io.BytesIO()
    with xlsxwriter.Workbook(stream) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, [1, "=A1+1"])
        sheet.write_row(1, 0, [3, 4])
    assert "never calculated" in files.refusal(stream.getvalue()).cause


def test_unsigned_integers_from_scipy(files):
    stream = io.BytesIO()
    scipy.io.mmwrite(stream, np.array([[1, 2, 3], [4, 5, 6]], np.uint32))
    assert matrix_of(files.data(gzip.compress(stream.getvalue()), kind="costs")) == [[1, 2, 3], [4, 5, 6]]

"""Damaged files give an instance that keeps its promises, or an InputError, and never anything else."""

import random
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.formats.numerals import NumberParser
from engine.formats.reading import Reading
from engine.instances import Costs, Graph
from tests.engine.formats.test_sequences import FORMS

SAMPLES = {
    "matrix": "Title\n,x,y,z\na,1.5,,3\nb,4,inf,6\n",
    "semicolons": '1,5;2;"3"\n4;1.250,5;6\n',
    "list": "van,stop,cost\na,x,1\na,y,2\nb,x,3\n",
    "OR-Library": "2\n1 2 3\n4\n",
    "OR-Library pairs": "2\n1 2 3\n2 1 4\n",
    "assignment": "p asn 4 2\nn 1\nn 2\na 1 3 5\na 2 4 6\n",
    "Matrix Market": "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 0.5\n3 3 2\n",
    "Matrix Market array": "%%MatrixMarket matrix array real general\n2 1\n1\n2\n",
    "METIS": "4 2 11\n5 2 1\n6 1 1 3 1\n7 2 1\n8\n",
    "METIS with blanks": "4 1\n\n4\n\n2\n",
    "DIMACS": "c x\np edge 3 2\nn 1 5\ne 1 2\ne 2 3\n",
    "edge list": "source target\na b\nb c\n",
    "adjacency": "0 1 0\n1 0 1\n0 1 0\n",
    "GML": "graph [\nnode [ id 1 weight 2 ]\nnode [ id 2 ]\nedge [ source 1 target 2 ]\n]\n",
    **FORMS,
}
PIECES = [
    *"\n\n\t ,;|\"'#%>.-*[]=019eé\0",
    "",
    "",
    "inf",
    "nan",
    "-1",
    "1e999",
    "9" * 25,
    "²",
    "//",
    "\n\n",
    "Total",
]
READINGS = [
    {},
    {},
    {"kind": "costs"},
    {"kind": "graph"},
    {"kind": "sequences"},
    {"layout": "list"},
    {"kind": "graph", "layout": "matrix"},
    {"labels": "both", "decimal": "comma"},
    {"labels": "rows", "separator": "space"},
]


def damaged(text, rng):
    tokens = re.findall(r"\w+|\W", text)
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(tokens) + 1)
        tokens[start : start + rng.choice([0, 1, 1, 2, 5, 99])] = [
            rng.choice(rng.choice([PIECES, [*tokens, ""]]))
        ]
    return "".join(tokens)


def check_promises(data):
    if isinstance(data, Costs):
        assert min(data.shape) > 0
        assert (data.values > -np.inf).all()
        for labels, size in zip((data.row_labels, data.column_labels), data.shape, strict=True):
            assert labels is None or len(set(labels)) == len(labels) == size
    elif isinstance(data, Graph):
        assert (np.isfinite(data.weights) & (data.weights >= 0)).all()
        assert len(data.neighbours) == 2 * len(data.edges)
        assert data.labels is None or len(data.labels) == data.vertex_count
    else:
        assert len(data.names) == len(data.rows) > 1
        assert all(re.fullmatch(r"[A-Za-z*-]+", row) for row in data.rows)
        assert len(set(map(len, data.rows))) == 1 if data.aligned else "-" not in "".join(data.rows)


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_is_read_or_refused(files, name):
    rng = random.Random(name)
    for _ in range(150):
        batch = files.batch(damaged(SAMPLES[name], rng), **rng.choice(READINGS))
        assert batch.parsed or batch.failures
        for parsed in batch.parsed:
            check_promises(parsed.data)


@given(st.binary(max_size=60), st.sampled_from([b"", b"\x1f\x8b", b"PK\3\4", b"\x93NUMPY", b"\xff\xfe"]))
def test_any_bytes_are_read_or_refused(scratch, content, magic):
    batch = scratch.batch(magic + content)
    assert len(batch.parsed) + len(batch.failures) == 1


@pytest.mark.parametrize("mark", ["point", "comma"])
def test_the_fast_way_through_a_row_agrees_with_the_careful_way(monkeypatch, mark):
    monkeypatch.setattr("engine.formats.numerals._LONG_ROW", 2)

    def outcome(read):
        try:
            return list(read())
        except ValueError:
            return None

    rng = random.Random(0)
    numerals = NumberParser(Reading(decimal=mark), ";", list)
    pieces = ["1", "25", "000", ".", ",", "e", "-", "+", " ", "inf", "e999", "n", "_", ";"]
    for _ in range(3000):
        cells = ["".join(rng.choices(pieces, k=rng.randint(0, 4))) for _ in range(rng.randint(1, 2))]
        careful = outcome(lambda cells=cells: [numerals.parse(cell, 1) for cell in cells])
        assert outcome(lambda cells=cells: numerals.parse_row(cells, 1)) == careful, cells


def test_long_rows_of_short_decimals_are_rounded_as_float_does(files):
    rng = random.Random(0)
    rows = [
        [f"{rng.uniform(-1, 1) * 10 ** rng.randint(0, 6):.{rng.randint(0, 7)}f}" for _ in range(500)]
        for _ in "ab"
    ]
    costs = files.data("\n".join(map(",".join, rows)))
    assert costs.values.tolist() == [list(map(float, row)) for row in rows]

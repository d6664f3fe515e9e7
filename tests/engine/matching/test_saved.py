import csv

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from engine import matching
from engine.errors import InputError
from engine.matching import Duals
from engine.matching.saved import duals_text, read_duals

AWKWARD = [
    "=1+1",
    "'=1+1",
    "-5",
    "@x",
    " a ",
    "",
    "a\r\nb",
    "\t=1",
    "# x",
    "007",
    'a",;|b',
    "50%",
    "+%41",
    "\0",
]
HEADER = "side,index,label,dual\n"


@given(
    st.lists(st.text(st.characters()), min_size=1, max_size=6, unique=True),
    st.lists(st.floats(allow_infinity=False), min_size=1, max_size=4),
)
@example(AWKWARD, [0.1, 1234.567, np.nan])
@example(["Søren", "\ud800", "東京"], [1.0])
def test_any_label_and_value_comes_back_exactly(tmp_path_factory, labels, values):
    path = tmp_path_factory.getbasetemp() / "duals.csv"
    duals = Duals(np.resize(values, len(labels)), np.array(values), tuple(labels))
    path.write_bytes(duals_text(duals).encode())
    again = read_duals(path)
    assert (again.row_labels, again.column_labels) == (duals.row_labels, None)
    np.testing.assert_equal(again.vector, duals.vector)


def test_no_label_starts_like_a_formula_and_plain_ones_stay_plain():
    text = duals_text(Duals(np.zeros(len(AWKWARD)), np.array([-2.5]), tuple(AWKWARD), ("Søren K",)))
    lines = list(csv.DictReader(text.removeprefix("\ufeff").splitlines()))
    assert not any(line["label"].lstrip().startswith(tuple("=+-@")) for line in lines)
    assert lines[-1] == {"side": "column", "index": "0", "label": "Søren K", "dual": "-2.5"}


def test_a_file_that_a_spreadsheet_sorted_and_saved_is_read(tmp_path):
    path = tmp_path / "duals.csv"
    path.write_text("Side;Index;Label;Dual\nrow;1;;2,5\nrow;0;;-1\n")
    duals = read_duals(path)
    assert duals.row_duals.tolist() == [-1, 2.5]
    assert matching.solve([[1, 5], [7, 2]], duals).cost == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,2\n3,4\n", "header"),
        (HEADER, "no dual"),
        (HEADER + "left,0,,1\n", "line 2.*side"),
        (HEADER + "row,0,,1\nrow,2,,1\n", "line 3.*from 0 to 1"),
        (HEADER + "row,0,a,1\nrow,1,a,1\n", "line 3.*twice"),
        (HEADER + "row,0,a,1\nrow,1,,1\n", "line 3.*no label"),
        (HEADER + "row,0,a,1,5\n", "line 2.*more cells"),
        (HEADER + "row,0,a,inf\n", "line 2.*finite"),
        (HEADER + "row,0,a,many\n", "line 2"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(tmp_path, text, cause):
    path = tmp_path / "duals.csv"
    path.write_text(text)
    with pytest.raises(InputError, match=f"duals.csv.*{cause}"):
        read_duals(path)

import io
import pickle
from math import inf

import numpy as np
import openpyxl
import pytest
import scipy.io
import scipy.sparse

from engine.formats.reading import Ambiguous
from tests.engine.formats.helpers import matrix_of

BANNER = "%%MatrixMarket matrix "


def saved(write, *arrays, **named):
    stream = io.BytesIO()
    write(stream, *arrays, **named)
    return stream.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    return saved(book.save)


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (" 3\r\n 9 8 7 6\r\n 5 4\r\n 3 2 1\r\n", [[9, 8, 7], [6, 5, 4], [3, 2, 1]]),
        ("3\n1 2 3\n2 3 1\n3 1 2\n", [[1, 2, 3], [2, 3, 1], [3, 1, 2]]),
        ("2\n5\n6\n7\n8\n", [[5, 6], [7, 8]]),
        ("2\n1 2 0\n2 1 4.5\n2 2 6\n", [[inf, 0], [4.5, 6]]),
        ("c jobs\np asn 4 3\nn 4\nn 2\na 2 1 0\na 4 1 -5\na 4 3 2.5\n", [[0, inf], [-5, 2.5]]),
        (BANNER + "coordinate real symmetric\n% note\n2 2 2\n1 1 0\n\n2 1 +3e0\n", [[0, 3], [3, inf]]),
        (BANNER + "coordinate integer skew-symmetric\n2 2 1\n2 1 3", [[inf, -3], [3, inf]]),
        (BANNER + "coordinate pattern general\n1 2 1\n1 2\n", [[inf, 1]]),
        (BANNER + "array real general\n2 2\n1\ninf\n3\n4\n", [[1, 3], [inf, 4]]),
        (BANNER + "array real symmetric\n2 2\n1\n2\n4\n", [[1, 2], [2, 4]]),
    ],
)
def test_benchmark_formats(files, content, expected):
    assert matrix_of(files.data(content, kind="costs")) == expected


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("3\n1 2 3 4\n5 6\n", 3, "calls for 9"),
        ("2\n1 2\n3 4 5\n", 3, "more"),
        ("2\n1 NaN\n3 4\n", 2, "not a number"),
        ("p asn 3 1\nn 1\na 2 3 5\n", 3, "must go from"),
        ("p asn 2 1\nn 1\na 1 7 5\n", 3, "outside 1..2"),
        ("p asn 4 3\nn 1\na 1 2 5\n", 1, "cut short"),
        (BANNER + "coordinate real general\n2 2 1\n1 1 1,5\n", 3, "decimal point"),
        *(
            (BANNER + f"coordinate real general\n2 2 2\n2 2 1\n{entry}\n", 4, cause)
            for entry, cause in [
                ("1 1 1.250.000", "not a number"),
                ("1 1 3-4", "not a number"),
                ("1 1 3e", "not a number"),
                ("1 1 -", "not a number"),
                ("1 1 1e999", "too large"),
                ("1 1 ", "3 numbers"),
                ("1  1", "3 numbers"),
                ("1 1 2 3", "3 numbers"),
                ("1 1.5 2", "an index"),
                ("0 1 2", "outside"),
            ]
        ),
        (BANNER + "coordinate real general\n2 2 1\n1 3 1\n", 3, "outside 1..2"),
        (BANNER + "coordinate real general\n2 2 1\n1 1 nan\n", 3, "not a number"),
        (BANNER + "coordinate real general\n2 2 2\n1 1 1\n", 2, "promises 2"),
        (BANNER + "coordinate real general\n2 2 2\n1 1 1\n1 1 2\n", None, "two costs"),
        (BANNER + "coordinate complex general\n1 1 1\n1 1 1 1\n", 1, "real"),
    ],
)
def test_faults_in_benchmark_formats(files, content, line, cause):
    error = files.refusal(content, kind="costs")
    assert (error.line, cause in error.cause) == (line, True), error


def test_matrix_market_agrees_with_what_scipy_wrote(files):
    matrix = scipy.sparse.random_array((300, 400), density=0.1, rng=0)
    costs = files.data(saved(scipy.io.mmwrite, matrix))
    assert matrix_of(costs) == np.where(matrix.toarray() != 0, matrix.toarray(), inf).tolist()


def test_a_square_matrix_market_file_is_the_users_choice(files):
    content = BANNER + "coordinate pattern symmetric\n3 3 2\n2 1\n3 2\n"
    error = files.refusal(content)
    assert isinstance(error, Ambiguous)
    assert [offer.reading.kind for offer in error.offers] == ["costs", "graph"]
    parsed = files.parsed(content, kind="graph")
    assert parsed.data.edges.tolist() == [[0, 1], [1, 2]]
    assert "repeated" not in " ".join(parsed.notices)


def test_numpy_matrices_and_stacks(files):
    stack = np.arange(12).reshape(2, 2, 3)
    assert matrix_of(files.data(saved(np.save, np.asfortranarray(stack[0], ">i2")))) == stack[0].tolist()
    batch = files.batch(saved(np.savez_compressed, week=stack, spare=stack[1], ids=np.arange(3)), "all.npz")
    assert [parsed.name for parsed in batch.parsed] == [
        f"all.npz [{part}]" for part in ("week 1", "week 2", "spare")
    ]
    assert [matrix_of(parsed.data) for parsed in batch.parsed] == stack[[0, 1, 1]].tolist()


def test_a_sparse_matrix_keeps_its_stored_zeros(files):
    matrix = scipy.sparse.csr_array(([0.0, 2.0], ([0, 1], [1, 0])), shape=(2, 2))
    assert matrix_of(files.data(saved(scipy.sparse.save_npz, matrix))) == [[inf, 0], [2, inf]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (saved(np.save, np.array([[{}]])), "pickle"),
        (saved(np.savez, np.array([[{}]])), "pickle"),
        (pickle.dumps(np.eye(2)), "pickle"),
        (saved(np.save, np.array([[1, np.nan]])), "[0, 1] is NaN"),
        (saved(np.save, np.eye(2) * 1j), "real numbers"),
        (saved(np.save, np.arange(4)), "neither a matrix"),
        (saved(np.save, np.eye(30))[:300], "cut short"),
        (workbook(day=[[1, 2], [3, "#DIV/0!"]]), "row 2: “#DIV/0!”"),
        (workbook(day=[[1, "=A1+1"], [3, 4]]), "row 1: A formula was never calculated"),
        (workbook(day=[[], [], [1, 2], [3, "soon"]]), "row 4"),
        (workbook(day=[[1, 2], [3, 4]])[:-30], "not valid zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults_in_binary_formats(files, content, cause):
    assert cause in files.refusal(content).cause


def test_each_sheet_is_an_instance(files):
    monday = [["Plan"], [], [None, None, "x", 7], [None, "a", 1.125, None], [None, "b", 1e-9, "inf"]]
    batch = files.batch(
        workbook(
            notes=[["About"], ["Made by the depot"]],
            Mon=monday,
            hidden=[[1]],
            Tue=[[1, 2]],
            Wed=[[1, 2], [3, "?"]],
        ),
        "week.xlsx",
    )
    first, second = batch.parsed
    assert (first.name, second.name) == ("week.xlsx [Mon]", "week.xlsx [Tue]")
    assert matrix_of(first.data) == [[1.125, inf], [1e-9, inf]]
    assert first.data.column_labels == ("x", "7")
    assert "notes" in first.notices[0]
    assert ["Wed" in error.cause for _, error in batch.failures] == [True]


def test_numbers_stored_as_text_are_read(files):
    assert matrix_of(files.data(workbook(day=[["1\u00a0250,5", 2], ["3,5", 4]]))) == [[1250.5, 2], [3.5, 4]]


def test_a_cost_in_merged_cells_is_refused(files):
    book = openpyxl.Workbook()
    for row in [[], [None, "Plan"], [None, 1, 2], [None, 3]]:
        book.active.append(row)
    book.active.merge_cells("B2:C2")
    book.active.merge_cells("B4:C4")
    error = files.refusal(saved(book.save))
    assert (error.line, error.cause[:27]) == (4, "A number is in merged cells")

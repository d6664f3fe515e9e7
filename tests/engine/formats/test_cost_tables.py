import csv
import io
from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.formats.cells import read_table
from engine.formats.reading import Ambiguous, Source
from tests.engine.formats.helpers import matrix_of

PORTS = ",Gävle,Brest\nZoë,1250.5,4\nÅsa,-3.25,\n"
SAVED_FORMS = {
    "clean": PORTS,
    "semicolons": ";Gävle;Brest\nZoë;1250,5;4\nÅsa;-3,25;\n",
    "semicolons and points": PORTS.replace(",", ";"),
    "thousands in points": ";Gävle;Brest\nZoë;1.250,5;4\nÅsa;-3,25;\n",
    "thousands in spaces": ";Gävle;Brest\nZoë;1\u202f250,5;4\nÅsa;−3,25;∞\n",
    "thousands in commas": ',Gävle,Brest\nZoë,"1,250.50",4\nÅsa,-3.25,\n',
    "quoted decimal commas": ',Gävle,Brest\nZoë,"1250,5",4\nÅsa,"-3,25",\n',
    "currency": ";Gävle;Brest\nZoë;1250,50 €;4 €\nÅsa;-3,25 €;\n".encode("cp1252"),
    "tabs": PORTS.replace(",", "\t"),
    "spaces after commas": PORTS.replace(",", ", "),
    "all quoted": '"","Gävle","Brest"\n"Zoë","1250.5","4"\n"Åsa","-3.25",""\n',
    "printed data frame": "      Gävle  Brest\nZoë  1250.5    4.0\nÅsa   -3.25    inf\n",
    "titled data frame": "Berths for Monday\n  Gävle Brest\nZoë 1250.5 4\nÅsa -3.25 inf\n",
    "R's header": '"Gävle","Brest"\n"Zoë",1250.5,4\n"Åsa",-3.25,Inf\n',
    "Markdown": "```\n| | Gävle | Brest |\n|---|--:|--:|\n| Zoë | 1250.5 | 4 |\n| Åsa | -3.25 | |\n```\n",
    "a database's print": "ship|Gävle|Brest\n----+-----+---\nZoë | 1250.5 | 4\nÅsa | -3.25 | inf\n(2 rows)\n",
    "a footer": PORTS + ",,\nSource: harbour office,,\n",
    "the index's name in a row": ",Gävle,Brest\ndriver,,\nZoë,1250.5,4\nÅsa,-3.25,\n",
    "named corner": "ship" + PORTS,
    "byte-order mark": "\ufeff" + PORTS,
    "decomposed accents": PORTS.replace("ë", "e\u0308"),
    "Windows-1252": PORTS.encode("cp1252"),
    "UTF-16": PORTS.replace(",", "\t").encode("utf-16"),
    "UTF-16, big-endian": ("\ufeff" + PORTS).encode("utf-16-be"),
    "UTF-16 without a mark": PORTS.encode("utf-16-le"),
    "CRLF": PORTS.replace("\n", "\r\n") + "\x1a",
    "CR": PORTS.replace("\n", "\r"),
    "no last newline": PORTS.rstrip(),
    "title": "Berths, week 12\n\n" + PORTS,
    "title as wide as the table": "Berths, week 12, north\n" + PORTS,
    "padded title": "Berths,,\nWeek,12,\n,,\n" + PORTS,
    "Excel's hint": "sep=;\n" + PORTS.replace(",", ";"),
    "comments": "# made on Friday\n" + PORTS + "# the end\n",
    "empty rows": "\n" + PORTS.replace("\n", "\n,,\n\n"),
    "trailing separators": PORTS.replace("\n", ",\n"),
    "empty columns on the left": "".join(f",,{line}\n" for line in PORTS.splitlines()),
    "totals first": ",Sum,Gävle,Brest\nSum,1251.25,1247.25,4\nZoë,1254.5,1250.5,4\nÅsa,-3.25,-3.25,\n",
    "unnamed totals": PORTS + ",1247.25,4\n",
    "statistics": PORTS + "Average,623.6,4\nMin,-3.25,4\nMax,1250.5,4\n",
    "a spacer": ",Gävle,,Brest\nZoë,1250.5,,4\nÅsa,-3.25,,\n",
    "an index before the names": ",driver,Gävle,Brest\n0,Zoë,1250.5,4\n1,Åsa,-3.25,\n",
    "the names last": "Gävle,Brest,driver\n1250.5,4,Zoë\n-3.25,,Åsa\n",
    "ids after the names": "driver,id,Gävle,Brest\nZoë,71,1250.5,4\nÅsa,12,-3.25,\n",
    "totals": ",Gävle,Brest,Total\nZoë,1250.5,4,1254.5\nÅsa,-3.25,,-3.25\nTotal,1247.25,4,1251.25\n",
}


@pytest.mark.parametrize("content", SAVED_FORMS.values(), ids=SAVED_FORMS)
def test_a_saved_form_gives_the_same_costs(files, content):
    costs = files.data(content)
    assert matrix_of(costs) == [[1250.5, 4], [-3.25, inf]]
    assert (costs.row_labels, costs.column_labels) == (("Zoë", "Åsa"), ("Gävle", "Brest"))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("7,inf,inf\n6,inf,inf\n2,5,9\n", [[7, inf, inf], [6, inf, inf], [2, 5, 9]]),
        ("8,INF,2\n,3,\n1,Infinity,0\n", [[8, inf, 2], [inf, 3, inf], [1, inf, 0]]),
        ("5,,\n6,,\n1,2,3\n", [[5, inf, inf], [6, inf, inf], [1, 2, 3]]),
        (",4\n7,2\n", [[inf, 4], [7, 2]]),
        ("-2,-6,-3\n-7,-1,-4\n", [[-2, -6, -3], [-7, -1, -4]]),
        ("4,1\n2,8\n5,5\n", [[4, 1], [2, 8], [5, 5]]),
        ("9,4,6\n", [[9, 4, 6]]),
        ("9\n4\n6\n", [[9], [4], [6]]),
        ("7", [[7]]),
        ("5e-13,2E-13\n.5,1.\n", [[5e-13, 2e-13], [0.5, 1]]),
        ("1,5 2,5\n3,5 4\n", [[1.5, 2.5], [3.5, 4]]),
        ("1,500;2,250\n0,125;4\n", [[1.5, 2.25], [0.125, 4]]),
        ("1.500,2.250\n3.125,1000.000\n", [[1.5, 2.25], [3.125, 1000]]),
        ("1.500;2\n3;0,5\n", [[1500, 2], [3, 0.5]]),
        ("9,2\n3,4\n\n5,6\n1,1\n7,2.5\n", [[9, 2], [3, 4], [5, 6], [1, 1], [7, 2.5]]),
        ("1,\t2\n3,\t4\n", [[1, 2], [3, 4]]),
        ("1,2,\n3,4\n", [[1, 2], [3, 4]]),
        ("Week 3\n1 2 3\n4 5 6\n", [[1, 2, 3], [4, 5, 6]]),
        ("Costs, week 3\n1,2,3\n4,5,6\n", [[1, 2, 3], [4, 5, 6]]),
    ],
)
def test_numbers_alone_are_a_matrix(files, content, expected):
    costs = files.data(content)
    assert matrix_of(costs) == expected
    assert costs.row_labels is costs.column_labels is None


@pytest.mark.parametrize(
    ("content", "rows", "columns"),
    [
        (",0,1\n0,5,6\n1,7,8\n", "01", "01"),
        (",1,2\n1,5,6\n2,7,8\n", "12", "12"),
        (",9,4\np,5,6\nq,7,8\n", "pq", "94"),
        (",p,q\n9,5,6\n4,7,8\n", "94", "pq"),
        ("driver,9,4\nAda,5,6\nBo,7,8\n", ["Ada", "Bo"], "94"),
        ("Driver name,9,4\nAda,5,6\nBo,7,8\n", ["Ada", "Bo"], "94"),
        ("Courier,p,q\n9,5,6\n4,7,8\n", "94", "pq"),
        ("Fahrer;9;4\n3;5;6\n1;7;8\n", "31", "94"),
        ("Sum of km,Column Labels,,\nRow Labels,9,4,Grand Total\np,5,6,11\nq,7,8,15\n", "pq", "94"),
        ("id,p,q\n9,5,6\n4,7,8\n", "94", "pq"),
        ("p,5,6\nq,7,8\n", "pq", None),
        ("Ada,5,6\nBo,7,8\n", ["Ada", "Bo"], None),
        ("p,q\n5,6\n7,8\n", None, "pq"),
        ("#,p,q\n#1,5,6\n#2,7,8\n", ["#1", "#2"], "pq"),
        (',"p, r","q\nt"\n"a ""b""",5,6\nc;d,7,8\n', ['a "b"', "c;d"], ["p, r", "q t"]),
        (",東京,大阪\n甲,5,6\n乙,7,8\n", "甲乙", ["東京", "大阪"]),
    ],
)
def test_labels_are_found(files, content, rows, columns):
    costs = files.data(content, kind="costs")
    assert matrix_of(costs) == [[5, 6], [7, 8]]
    assert (costs.row_labels, costs.column_labels) == (rows and tuple(rows), columns and tuple(columns))


def test_a_series_of_numbers_after_a_word_labels_the_other_side(files):
    assert files.data("Crew,A,B\n1,4,5\n2,6,7\n3,8,9\n").row_labels == ("1", "2", "3")
    pivot = "depot," + ",".join(map(str, range(100, 180, 10))) + "\nAda" + ",1" * 8 + "\nBo" + ",2" * 8
    assert files.data(pivot).shape == (2, 8)


def test_a_first_row_with_no_allowed_pair_is_no_title(files):
    assert matrix_of(files.data("van 1,,\nvan 2,1,2\n")) == [[inf, inf], [1, 2]]


def test_three_labelled_columns_with_repeats_are_no_indexed_list(files):
    assert files.data(",x,y,z\nAda,6,3,2\nBo,0,3,1\nCy,0,1,8\n").row_labels == ("Ada", "Bo", "Cy")


def test_a_driver_called_max_is_no_summary(files):
    assert files.data(",x,y\nAda,1,2\nBo,3,4\nMax,3,5\n").row_labels == ("Ada", "Bo", "Max")


def test_no_two_labels_are_equal(files):
    parsed = files.parsed(",x,x\nLee,1,2\nLee,3,4\nLee (2),5,6\n,7,8\n")
    assert parsed.data.row_labels == ("Lee", "Lee (3)", "Lee (2)", "unnamed (1)")
    assert parsed.data.column_labels == ("x", "x (2)")
    assert len(parsed.notices) == 2


@pytest.mark.parametrize(
    "content",
    [
        "van,stop,minutes\nv,s,0\nv,t,4.5\nw,t,0\n",
        "v,s,0\nv,t,4.5\nw,t,0\nw,s,\n",
        "v;s;0\nv;t;4,5\nw;t;0\nv;s;0\n",
        "cost,van,stop\n0,v,s\n4.5,v,t\n0,w,t\n",
        "column,row,cost\ns,v,0\nt,v,4.5\nt,w,0\n",
        ",van,stop,cost\n0,v,s,0\n1,v,t,4.5\n2,w,t,0\n",
        "van,stop,cost,note\nv,s,0,late\nv,t,4.5,\nw,t,0,new\n",
        "Rota\nvan,stop,cost\nv,s,0\nv,t,4.5\nw,t,0\nTotal,,4.5\n",
        "van,stop,cost\n7,3,0\n7,1,4.5\n2,1,0\n",
        "date,crew,site,cost\n5.3.2026,v,s,0\n5.3.2026,v,t,4.5\n5.3.2026,w,t,0\n",
        "id,driver,job,cost\n1,7,3,0\n2,7,1,4.5\n3,2,1,0\n",
        "Driver ID,km,Job no.,cost,note\n7,9,3,0,\n7,9,1,4.5,\n2,9,1,0,\n",
        "crew,site,cost,km\nv,s,0,1\nv,t,4.5,1\nw,t,0,1\n",
        "driver,job,eta\n7,3,0\n7,1,4.5\n2,1,0\n",
        "crew,site,cost\n7.0,3.0,0\n7.0,1.0,4.5\n2.0,1.0,0\n",
        "van,stop,cost\nv,s,0\nv,t,4.5\nv Total,,4.5\nw,t,0\nTotal,Total,4.5\n",
        "driver,job,0\nv,s,0\nv,t,4.5\nw,t,0\n",
        "level_0,level_1,0\nv,s,0\nv,t,4.5\nw,t,0\n",
        "i j c\n7 3 0\n7 1 4.5\n2 1 0\n",
    ],
)
def test_a_list_keeps_its_zeros_and_forbids_the_rest(files, content):
    costs = files.data(content)
    assert matrix_of(costs) == [[0, 4.5], [inf, 0]]
    assert (costs.row_labels, costs.column_labels) in [(("v", "w"), ("s", "t")), (("7", "2"), ("3", "1"))]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("3,8\n4,1\nnan,2\n", 3, "not a number"),
        ("NaN,NaN\n1,2\n", 1, "not a number"),
        ("NA,1\nNA,2\n", 1, "not a number"),
        ("1,2\n3,1_0\n", 2, "not a number"),
        ("1,2\n3,1e999\n", 2, "too large"),
        ("1,2,x\n4,5,6\n", 1, "not a number"),
        ("a,x,x,3\nb,4,5,6\n", 1, "not a number"),
        ("1,2;\n3,4;\n", 1, "not a number"),
        ("x,x,x\n4,5,6\n", 1, "not a number"),
        ("$1,$2\n$3,€4\n", 2, "currencies"),
        ("1,oops\n3,4\n", 1, "not a number"),
        ("1,2\noops,4\n", 2, "not a number"),
        ("1,2\n3\n", 2, "1 cell"),
        ("van,cost\nv,about 3\nw,4\nx,5\n", 2, "not a number"),
        ("van,stop,cost\nv,s,about 3\nv,t,4\nw,t,5\n", 2, "not a number"),
        ("v,s,about 3\nv,t,4\nw,t,5\n", 1, "not a number"),
        ("4,4,4\n\n5,5\n6,6,6\n", 3, "2 cells"),
        ("4,4\n5,5,5\n", 2, "3 cells"),
        ("4,4,4,\n5,5,\n", 2, "2 cells"),
        (",x,y\na,1\n", 2, "2 cells"),
        (",x\na,1,2\n", 2, "3 cells"),
        ("1,5;2\n3;4.5\n", 2, "decimal commas"),
        ("7;2\n3;1.250\n", 2, "decimals or thousands"),
        ("7\t2\n3\t1,250\n", 2, "decimals or thousands"),
        ('1,2\n"3,4\n5,6\n', 2, "never closed"),
        ("v,s,1\nw,t,2\nv,s,3\n", 3, "two costs: 1 on line 1"),
        ("v,s,1\n,t,2\n", 2, "missing"),
        ("van,stop,cost\n", 1, "no data"),
        (",x,y\na,0:15,1:20\n", 1, "without units or a colon"),
        ("", None, "empty"),
        (",,\n,,\n", None, "empty"),
    ],
)
def test_a_refusal_names_the_line_and_the_cause(files, content, line, cause):
    error = files.refusal(content, "day.csv", kind="costs")
    assert error.line == line
    assert cause in error.cause
    assert error.file.endswith("day.csv")


@pytest.mark.parametrize(
    ("content", "reading", "expected"),
    [
        ("1,1,5\n1,2,6\n2,1,7\n", {"layout": "list"}, [[5, 6], [7, inf]]),
        ("i,j,cost\n1,1,5\n", {"layout": "matrix"}, [[1, 1, 5]]),
        (",1,2\n1,5,6\n", {"labels": "none"}, [[inf, 1, 2], [1, 5, 6]]),
        ("0,7,9\n4,5,6\n", {"labels": "both"}, [[5, 6]]),
        ("0,7,9\n4,5,6\n", {"labels": "rows"}, [[7, 9], [5, 6]]),
        ("0,7,9\n4,5,6\n", {"labels": "columns"}, [[4, 5, 6]]),
        ("7;1.250\n", {"decimal": "comma"}, [[7, 1250]]),
        ("7;1.250\n", {"decimal": "point"}, [[7, 1.25]]),
        ("1,5\n2,5\n", {"separator": "semicolon"}, [[1.5], [2.5]]),
    ],
)
def test_the_user_can_overrule(files, content, reading, expected):
    assert matrix_of(files.data(content, **reading)) == expected


@pytest.mark.parametrize(
    ("content", "notice"),
    [
        ("Week 3\n1,2\n3,4\n", "as a title"),
        ("1,2\n# 5,6\n3,4\n", "marked as a comment"),
        (",x,y\na,1,2\nBo,,\n", "No pair is allowed in the row “Bo”"),
        (",x,y\na,1,2\nb,3,4\n\nExported on Friday\n", "as a footer"),
        (",x,y\na,1,2\nAverage,1,2\n", "Left out the row “Average”"),
        ("Ada,s,1\nada,t,2\n", "spelt differently"),
    ],
)
def test_what_was_skipped_or_is_doubtful_has_a_notice(files, content, notice):
    assert notice in " ".join(files.parsed(content).notices)


def test_what_comes_late_in_a_long_table_counts(files):
    rows = [f"r{place};1.250;\n" for place in range(9000)]
    costs = files.data(("".join(rows) + "Jürgen Müller;0,5;70\n").encode("cp1252"))
    assert costs.shape == (9001, 2)
    assert costs.values[[0, -1]].tolist() == [[1250, inf], [0.5, 70]]
    assert costs.row_labels[-1] == "Jürgen Müller"


def test_two_columns_of_whole_numbers_may_be_either_kind(files):
    content = "0 1\n1 2\n2 3\n0 3\n"
    assert isinstance(files.refusal(content), Ambiguous)
    assert files.data(content, kind="costs").shape == (4, 2)
    assert files.data(content, kind="graph").edge_count == 4


def test_other_readers_get_cells_with_their_lines(files):
    path = files.write("side;label;dual\r\n\r\nrow; Zoë ;1,5;\r\n".encode("cp1252"))
    table = read_table(Source(str(path)), numbers=slice(2, 3))
    assert table.rows[1] == (3, ["row", "Zoë", "1,5"])
    assert table.number("1,5", 3) == 1.5
    with pytest.raises(ValueError, match="input, line 3"):
        table.number("Zoë", 3)


COSTS = st.floats(-1e12, 1e12) | st.integers(-99, 9999).map(float) | st.just(inf)
MATRICES = st.integers(2, 5).flatmap(
    lambda width: st.lists(st.lists(COSTS, min_size=width, max_size=width), min_size=2)
)


@given(
    matrix=MATRICES,
    style=st.sampled_from([(",", "."), (";", ","), ("\t", "."), (" ", ".")]),
    labelled=st.booleans(),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    ending=st.sampled_from(["\n", "\r\n"]),
    name=st.text("éøßñ€œ'az", min_size=1, max_size=5),
)
def test_a_written_matrix_reads_back_exactly(scratch, matrix, style, labelled, encoding, ending, name):
    separator, mark = style
    rows = [[repr(cost).replace(".", mark) for cost in row] for row in matrix]
    labels = tuple(f"n{name}{place}" for place in range(len(rows)))
    if labelled:
        header = ["from", *(f"to{place}" for place in range(len(rows[0])))]
        rows = [header, *([label, *row] for label, row in zip(labels, rows, strict=True))]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(rows)
    costs = scratch.data(text.getvalue().encode(encoding), kind="costs")
    assert matrix_of(costs) == matrix
    assert costs.row_labels == (labels if labelled else None)

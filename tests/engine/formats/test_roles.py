"""Tables whose columns could mean several things: what is asked, and that every answer reads as it says."""

import datetime
import random
from dataclasses import asdict
from math import inf

import pytest

from engine.formats.load import load
from engine.formats.reading import Ambiguous, Reading, Source
from tests.engine.formats.helpers import matrix_of, named_edges


def readings(files, content, kind):
    """The instances that each offer gives."""
    question = files.refusal(content, kind=kind)
    assert isinstance(question, Ambiguous), question
    batches = [files.batch(content, **asdict(offer.reading)) for offer in question.offers]
    assert not any(batch.failures for batch in batches)
    return [[parsed.data for parsed in batch.parsed] for batch in batches]


@pytest.mark.parametrize(
    ("content", "meant"),
    [
        ("depot,71,12,40\nc1,4,2,6\nc2,7,1,9\nc3,3,3,3\n", [[4, 2, 6], [7, 1, 9], [3, 3, 3]]),
        ("Truck,Van,Bike\n5,3,1\n2,7,9\n4,4,4\n", [[5, 3, 1], [2, 7, 9], [4, 4, 4]]),
        ("a,b,c\n1,1,5\n1,2,6\n2,1,7\n", [[5, 6], [7, inf]]),
        ("Crew,North,South,East\n507,1,2,3\n102,4,5,6\n303,7,8,9\n", [[1, 2, 3], [4, 5, 6], [7, 8, 9]]),
        ("Crew,507,102,303\nAda,1.5,2,3\nBo,4,5,6\nCy,7,8,9\n", [[1.5, 2, 3], [4, 5, 6], [7, 8, 9]]),
        (",507,102,303\n911,1,2,3\n205,4,5,6\n408,7,8,9\n", [[1, 2, 3], [4, 5, 6], [7, 8, 9]]),
        ("9229,47,35\n1066,13,30\n", [[47, 35], [13, 30]]),
        ("1805,8195\n63,62\n79,30\n", [[63, 62], [79, 30]]),
        ("1,2,3\n14,68,86\n43,10,15\n", [[14, 68, 86], [43, 10, 15]]),
        ("1,78,55\n2,55,22\n3,82,14\n", [[78, 55], [55, 22], [82, 14]]),
        (",1,2\n2084,43,47\n1963,61,28\n", [[43, 47], [61, 28]]),
        ("Crew,N1,N2\n2370,8,40\n8848,41,83\n", [[8, 40], [41, 83]]),
        ("6747,3703,58\n9497,3578,92\n9497,3703,7\n", [[58, inf], [7, 92]]),
        ("2025-03-01,1,1,5\n2025-03-01,1,2,6\n2025-03-01,2,1,7\n", [[5, 6], [7, inf]]),
        ("0,1,2,3\n5,5,6,5\n", [[5, 5, 6, 5]]),
        ("driver,job,km,minutes\n7,3,1,2\n", [[2]]),
        ("crew,site,cost,km\n7,3,1,2\n7,1,4,2\n2,1,0,5\n", [[1, 4], [inf, 0]]),
        ("kurier,paket,sek\n11,7,30\n11,8,41\n12,7,35\n12,8,20\n", [[30, 41], [35, 20]]),
        (",x,y,why\na,1,2,late\nb,3,4,new\n", [[1, 2], [3, 4]]),
        (",x,y\na,1,2\nb,3,4\nTotal,90,1\n", [[1, 2], [3, 4], [90, 1]]),
    ],
)
def test_doubtful_costs_are_asked_about_and_one_offer_is_what_was_meant(files, content, meant):
    assert meant in [matrix_of(first) for first, *_ in readings(files, content, "costs")]


@pytest.mark.parametrize(
    ("content", "meant"),
    [
        ("Pupil,Pal\nann,bo\nbo,cy\n", "ann-bo bo-cy"),
        ("ann,bo,cy\ndi,ed,cy\ndi,fay,ed\n", "ann-bo ann-cy di-ed di-cy di-fay"),
        ("a b c\nb c\nd a\n", "a-b a-c b-c d-a"),
        ("1,5,6\n2,6,7\n3,7,5\n4,5,8\n", "5-6 6-7 7-5 5-8"),
    ],
)
def test_a_doubtful_graph_is_asked_about_and_one_offer_is_what_was_meant(files, content, meant):
    edges = {frozenset(edge.split("-")) for edge in meant.split()}
    assert edges in [named_edges(graph) for (graph,) in readings(files, content, "graph")]


@pytest.mark.parametrize(
    "content",
    [
        ",driver,job,cost\n0,Ada,N,4\n1,Bo,N,2\n2,Bo,S,7\n",
        '"who" "what" "eta"\n"1" "Ada" "N" 4\n"2" "Bo" "N" 2\n"3" "Bo" "S" 7\n',
        "driver,job,cost,remark\nAda,N,4,\nBo,N,2,late\nBo,S,7,\n",
        ",N,S,notes\nAda,4,,ill\nBo,2,7,\n",
    ],
)
def test_indices_and_remarks_are_passed_over(files, content):
    assert matrix_of(files.data(content, kind="costs")) == [[4, inf], [2, 7]]


@pytest.mark.parametrize(
    "matrix",
    [
        [[1, 2, 3], [4, 5, 6]],
        [[1, 2, 3], [10, 20, 30]],
        [[1, 2, 3], [2, 4, 6], [3, 6, 9]],
        [[1, 2, 3], [2, 3, 1], [3, 1, 2]],
        [[1, 2], [54, 39]],
        [[9999, 4], [9999, 7], [3, 1]],
    ],
)
def test_numbers_that_resemble_each_other_are_all_costs(files, matrix):
    content = "\n".join(",".join(map(str, row)) for row in matrix)
    assert matrix_of(files.data(content, kind="costs")) == matrix


def test_roles_go_by_heading_or_position(files):
    roles = ("cost", "A"), ("row", "3"), ("column", "b")
    costs = files.data("a,b,c\n5,1,8\n6,2,8\n7,1,9\n", roles=roles)
    assert (matrix_of(costs), costs.row_labels) == ([[5, 6], [7, inf]], ("8", "9"))
    assert "no column “d”" in files.refusal("a,b,c\n5,1,8\n", roles=(("cost", "d"),)).cause


def test_the_rank_of_a_choice_is_its_cost(files):
    costs = files.data("name,choice 1,choice 2\nAda,art,zoo\nBo,zoo,\nCy,law,art\n")
    assert costs.column_labels == ("art", "zoo", "law")
    assert matrix_of(costs) == [[1, 2, inf], [inf, 1, inf], [2, inf, 1]]


def export(spell):
    """Twenty days in random order of rows. Each cost says which day it belongs to."""
    first = datetime.date(2024, 12, 24)
    rows = [
        f'"{spell(first + datetime.timedelta(day))}",{van},{stop},{day}\n'
        for day in range(20)
        for van in "ab"
        for stop in "xy"
    ]
    random.Random(0).shuffle(rows)
    return "when,van,stop,eta\n" + "".join(rows)


@pytest.mark.parametrize(
    "form",
    ["%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%y", "%d %b %Y", "%B %d, %Y", "%Y%m%d", "%Y-%m-%d 00:00:00"],
)
def test_days_become_instances_in_date_order(files, form):
    days = files.batch(export(lambda day: day.strftime(form))).parsed
    assert [day.data.values.ravel().tolist() for day in days] == [[number] * 4 for number in range(20)]
    assert (days[0].part, days[-1].part) == ("2024-12-24", "2025-01-12")


def test_one_day_can_be_taken_and_an_unknown_one_is_refused(files):
    content = export(str)
    assert files.data(content, instance="2024-12-26").values.max() == 2
    assert "2024-12-24" in files.refusal(content, instance="1999-01-01").cause


def test_dates_whose_order_depends_on_the_country_are_asked_about(files):
    content = "date,van,stop,cost\n01/02/2025,a,x,1\n02/01/2025,a,x,2\n"
    orders = [[day.values.item() for day in days] for days in readings(files, content, "costs")]
    assert sorted(orders) == [[1, 2], [2, 1]]


def test_one_answer_serves_the_files_like_it_and_leaves_clean_ones_alone(files):
    paths = [
        files.write(content, f"{number}.csv")
        for number, content in enumerate(
            ["a,b,c\n1,1,5\n1,2,6\n2,1,7\n", "a,b,c\n3,1,5\n3,2,6\n4,2,7\n", "1,2\n"]
        )
    ]
    sources, reading = [Source(str(path)) for path in paths], Reading(kind="costs")
    (_, question), (_, same) = load(sources, reading).failures
    assert question.answer_key == same.answer_key
    batch = load(sources, reading, answers={question.answer_key: question.offers[0].reading})
    assert [parsed.data.shape for parsed in batch.parsed] == [(2, 2), (2, 2), (1, 2)]


@pytest.mark.parametrize(
    ("names", "encoding", "called"),
    [
        (("Иванов", "Петрова"), "cp1251", "Windows-1251"),
        (("张三", "李四"), "gb18030", "GB18030"),
        (("たなか", "さくら"), "cp932", "Shift JIS"),
        (("横浜", "中村"), "cp932", "Shift JIS"),
        (("Łukasz", "Małgorzata"), "cp1250", "Windows-1250"),
        (("Олег", "Пётр"), "cp1251", "Windows-1251"),
        (("Søren", "Åsa"), "cp1252", "Windows-1252"),
        (("Gävle", "Århus"), "cp1252", "Windows-1252"),
        (("n€0", "néé1"), "utf-8", "UTF-8"),
    ],
)
def test_labels_survive_their_encoding_which_the_reading_names(files, names, encoding, called):
    parsed = files.parsed(f",x,y\n{names[0]},1,2\n{names[1]},3,4\n".encode(encoding))
    assert parsed.data.row_labels == names
    assert called in parsed.description


def test_the_user_can_name_the_encoding(files):
    assert files.data(",x\nŁukasz,1\n".encode("cp1250"), encoding="cp1250").row_labels == ("Łukasz",)
    assert "no encoding" in files.refusal("1,2\n", encoding="klingon").cause


def test_the_users_headings_are_kept(files):
    costs = files.data("Driver_ID,job,profit\n1,7,4\n2,7,3\n")
    assert (costs.nouns, costs.headings[2]) == (("driver", "job"), "profit")

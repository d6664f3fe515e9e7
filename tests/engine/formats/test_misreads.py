"""Files that could be taken for something else are read as they are meant, or asked about."""

import io
from dataclasses import asdict
from math import inf

import numpy as np
import pytest
import scipy.sparse

from engine.formats.load import load
from engine.formats.reading import Ambiguous, Reading, Source
from tests.engine.formats.helpers import matrix_of, named_edges
from tests.engine.formats.random_tables import trial


def offered(files, content, kind="costs"):
    """Return the question, and the instance that each of its offers gives."""
    question = files.refusal(content, kind=kind)
    assert isinstance(question, Ambiguous), question
    return question, [files.data(content, **asdict(offer.reading)) for offer in question.offers]


def test_random_tables_are_never_misread_and_clean_ones_seldom_ask():
    results = [(case, text, outcome) for _, case, text, outcome in trial(140)]
    assert [text for _, text, outcome in results if outcome == "misread"] == []
    clean = [outcome for case, _, outcome in results if case.clean]
    assert clean.count("right") >= 0.98 * len(clean) > 50
    meant = [outcome for case, _, outcome in results if case.truth]
    assert meant.count("right") + meant.count("asked") >= 0.99 * len(meant)


@pytest.mark.parametrize(
    "content",
    [
        "Pupil,Choice 3,Choice 1\nAda,Art,Judo\nBo,Judo,Art\n",
        "Timestamp,Name,Third choice,First choice\n1/3/2025 9:04,Ada,Art,Judo\n1/3/2025 9:30,Bo,Judo,Art\n",
        "Pupil,Art,Judo\nAda,3rd choice,1st choice\nBo,1st choice,3rd choice\n",
    ],
)
def test_a_rank_is_the_number_that_the_file_gives(files, content):
    costs = files.data(content)
    assert (costs.row_labels, costs.column_labels) == (("Ada", "Bo"), ("Art", "Judo"))
    assert matrix_of(costs) == [[3, 1], [1, 3]]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("mark", ".,")
def test_a_mark_before_three_digits_is_asked_about(files, separator, mark):
    _, readings = offered(files, f'980{separator}"1{mark}250"\n')
    assert sorted(map(matrix_of, readings)) == [[[980, 1.25]], [[980, 1250]]]


@pytest.mark.parametrize(
    "content",
    [
        "driver,job,cost,demand\nAda,P,1,2\nBo,P,3,2\n",
        "driver,P,Q\nAda,1,2\nBo,3,4\nDemand,2,1\n",
        "job,demand,Ada,Bo\nP,2,1,3\nQ,1,2,4\n",
    ],
)
def test_demands_are_refused_by_name(files, content):
    assert "“demand”" in files.refusal(content, kind="costs").cause.lower()


def test_the_demands_of_the_second_table_of_places_are_refused_by_name():
    stops = Source(text="stop,x,y,demand\nP,3,4,2\nQ,4,1,1\n")
    batch = load([Source(text="van,x,y,capacity\nA,0,0,2\nB,4,0,1\n")], Reading(to=stops))
    assert not batch.parsed
    assert "“demand”" in batch.failures[0][1].cause


@pytest.mark.parametrize(
    ("content", "kind", "named"),
    [
        ("driver,Leeds,York,Bath,Shifts per week\nAna,4,5,8,2\nBo,6,7,6,1\n", "costs", "Shifts per week"),
        ("driver,Leeds,York,max\nAna,4,5,2\nBo,6,7,1\n", "costs", "max"),
        ("driver,Leeds,York,Bath\nAna,4,5,9\nBo,6,7,8\nCheapest,4,5,8\n", "costs", "Cheapest"),
        ("driver,job,cost,due\nAda,N,4,2025-01-03\nBo,N,2,2025-01-03\nBo,S,3,2025-01-04\n", "costs", "due"),
        ("Pupil,Choice 1,Why choice 1,Choice 2\nAda,Art,fun,Judo\nBo,Judo,new,Art\n", "costs", "hoice 1"),
        ("source,target\na,b\nb,c\nCount,2\n", "graph", "Count"),
        ("id,node1,node2\n0,10,11\n1,11,12\n2,12,13\nRazem,3,3\n", "graph", "Razem"),
        ("source,target\n10,11\n11,12\n12,13\n33,36\n", "graph", "33"),
        ("4,9,2\n7,1,5\n11,10,7\n", "costs", "last row"),
        ("Ana,4,9,13\nBo,7,1,8\nCy,2,5,7\n", "costs", "last column"),
        ("1,7,5,3\n2,5,2,8\n3,8,1,4\n", "costs", "Column 1"),
        (
            "12,7,85,3,9,41\n17,55,2,8,60,13\n23,8,71,4,2,9\n40,31,5,66,1,7\n41,2,9,5,37,80\n",
            "costs",
            "Column 1",
        ),
        ("driver,Leeds,York,Bath,Taak\nAna,41,58,17,2\nBo,63,27,96,1\nCy,35,72,48,2\n", "costs", "Taak"),
        ("driver,Leeds,York,Bath,aantal\nAna,4,5,1,2\nBo,6,2,9,1\n", "costs", "aantal"),
        ("driver,Leeds,York\nAna,4.5,5.5\nBo,6,2\nAna,3,5\nBo,7,1\n", "costs", "repeats"),
        ("1 2\n3 None\n2 3\n1 4\n", "graph", "None"),
        ("Ploeg,Leeds,York,Bath,Trips\nAna,4,5,1,2\nBo,6,2,9,1\n", "costs", "Trips"),
        ("name,age\nann,3\nbo,4\n", "graph", "age"),
        ("student,room\nAda,101\nBo,102\n", "costs", "room"),
        ("3 2\n14 27\n22 16\n38 31\n", "costs", "3, 2"),
        ("900 1 2\n900 2 3\n920 3 1\n920 1 4\n", "graph", "ends"),
        ("Paper,Ito,Lee,Kim,Pages\nA,3,1,2,11\nB,1,4,5,8\nC,3,5,4,9\n", "costs", "Pages"),
        ("Name,Form,Art,Band,Golf\nAda,7A,1,2,3\nBo,7B,3,1,2\nAda,7A,1,3,2\n", "costs", "Form"),
        (
            "driver,Leeds,York\nAna,4,5\nBo,6,2\nCy,7,2\nAna,6,5\nBo,3,1\nCy,4,9\n",
            "costs",
            "list or a matrix",
        ),
        ("driver,job,limit\nAda,N,2\nBo,N,1\n", "costs", "limit"),
        ("Id,Label\n1,ann\n2,bo\n3,cy\n", "graph", "Label"),
        ("14 27\n22 16\n38 31\n\n15 28\n23 17\n39 32\n", "costs", "Empty lines"),
        ("Name,Class,Art,Band\nAda,7,1,2\nBo,8,2,1\n", "costs", "Class"),
        ("Name,Homeroom,Rank [Art],Rank [Band]\nAda,4,1,2\nBo,2,2,1\n", "costs", "Homeroom"),
        ("who,what,2025\nAda,N,4\nAda,S,7\nBo,N,2\nBo,S,6\n", "costs", "who"),
    ],
)
def test_what_may_be_no_data_is_named_in_a_question(files, content, kind, named):
    question = files.refusal(content, kind=kind)
    assert named in question.cause
    assert question.offers
    assert all(files.batch(content, **asdict(offer.reading)).parsed for offer in question.offers)


CREW = "Driver,North,South,East\nAda,14,27,33\nBo,22,16,45\nCy,38,31,19\n"


@pytest.mark.parametrize(
    "rows",
    [
        ",,,\nOptimal,49,,\n",
        ",,,245\n",
        "Prepared by Jo,,,\n",
        "Mean,24.67,24.67,32.33\nSD,12.22,7.77,13.01\n",
        "Promedio,24.67,24.67,32.33\n",
        "Besoin,2,1,1\n",
        "Budget,200,200,250\n",
    ],
)
def test_rows_below_the_costs_are_asked_about_and_all_left_out(files, rows):
    _, (dropped, kept) = offered(files, CREW + rows)
    assert dropped.row_labels == ("Ada", "Bo", "Cy")
    assert kept.shape[0] > 3


@pytest.mark.parametrize(
    "names", ["School,Hospital,Depot", "Early,Late,Night shift", "N,NE,SW", "Al Ito,Bo Lee,Cy Price"]
)
def test_ordinary_names_of_columns_raise_no_question(files, names):
    assert files.data(CREW.replace("North,South,East", names)).shape == (3, 3)


@pytest.mark.parametrize(
    "content",
    [
        "Student ID,Choice 1,Choice 2\n20250101,Art,Judo\n20250102,Judo,Art\n",
        "email,Choice 1,Choice 2\nada@example.org,Art,Judo\nbo@example.org,Judo,Art\n",
        "paper_id,reviewer_id,fit\n0,0,1\n0,1,2\n1,0,2\n1,1,1\n",
    ],
)
def test_rows_may_be_named_by_ids_or_addresses(files, content):
    assert matrix_of(files.data(content)) == [[1, 2], [2, 1]]


@pytest.mark.parametrize("scale", [1e-300, 0.01, 0.5, 1e300])
def test_no_row_of_random_costs_passes_for_a_mean_at_any_scale(scale):
    for costs in np.random.default_rng(0).uniform(1, 2, (20, 3, 3)) * scale:
        text = "".join(",".join(map(repr, row)) + "\n" for row in costs.tolist())
        assert np.array_equal(load([Source(text=text)]).parsed[0].data.values, costs)


def test_a_grid_of_ranks_needs_no_names(files):
    costs = files.data("Art,Judo\n1st choice,2nd choice\n2nd choice,1st choice\n")
    assert matrix_of(costs) == [[1, 2], [2, 1]]


def test_capacities_that_fit_either_side_are_asked_about(files):
    pairs = "Ada,Elm,1,2\nAda,Oak,2,2\nBo,Elm,3,2\nBo,Oak,9,2\n"
    _, readings = offered(files, "student,school,distance,capacity\n" + pairs)
    assert [each.given_labels for each in readings] == [("Elm", "Oak"), ("Ada", "Bo")]
    assert files.data("driver,job,cost,capacity\n" + pairs).given_labels == ("Ada", "Bo")


def test_the_days_on_which_a_survey_was_answered_do_not_split_it(files):
    content = "Date,Name,Choice 1,Choice 2\n2025-03-01,Ada,Art,Band\n2025-03-02,Bo,Art,Judo\n"
    assert files.data(content, **asdict(files.refusal(content).offers[0].reading)).shape == (2, 3)


def test_a_second_column_of_tasks_is_offered_as_the_instances(files):
    rows = [f"{shift},{name},{job},1\n" for shift in ("AM", "PM") for name in ("Ada", "Bo") for job in "NS"]
    offers = files.refusal("shift,driver,job,cost\n" + "".join(rows)).offers
    assert {offer.first_part for offer in offers} >= {"AM", "N"}


@pytest.mark.parametrize("content", ["a: b, c, d\nb: c\n", "a: b,c,d\nb: c\n", "a: [b, c, d]\nb: [c]\n"])
def test_neighbours_may_be_written_with_commas_and_brackets(files, content):
    assert named_edges(files.data(content, kind="graph")) == set(map(frozenset, ["ab", "ac", "ad", "bc"]))


def test_half_a_tuple_is_no_vertex(files):
    assert "“(1”" in files.refusal("(1, 2)\n(2, 3)\n", kind="graph").cause


def test_a_line_of_structure_within_each_record_is_asked_about(files):
    content = ">a\nMSDLKQWFRTGY\nCCHHHHCCCCEE\n>b\nMSDLKQWFRTGW\niiiMMMMMMooo\n"
    _, (without, joined) = offered(files, content, "sequences")
    assert (without.rows, len(joined.rows[0])) == (("MSDLKQWFRTGY", "MSDLKQWFRTGW"), 24)


@pytest.mark.parametrize(
    "content",
    [">a\nMSDLKQ\nDownloaded from UniProt\n", ">a\nMetLysThrAla\n", "Sequence\nMSDLKQWF\nMSDLKQWW\n"],
)
def test_words_are_not_taken_for_residues(files, content):
    assert "looks like" in files.refusal(content, kind="sequences").cause


def test_sums_under_a_name_that_ends_the_ids_are_left_out(files):
    assert files.data("id,node1,node2\n0,10,11\n1,11,12\n2,12,13\nRazem,33,36\n").edge_count == 3


def test_unlabelled_totals_are_dropped_on_both_sides_by_one_answer(files):
    _, (dropped, kept) = offered(files, "4,9,2,15\n7,1,5,13\n3,8,6,17\n14,18,13,45\n")
    assert (matrix_of(dropped), kept.shape) == ([[4, 9, 2], [7, 1, 5], [3, 8, 6]], (4, 4))


def test_a_limit_is_offered_as_a_capacity_or_left_out(files):
    _, (limited, without, kept) = offered(files, "reviewer,max load,P1,P2\nAna,2,5,4\nBo,1,1,5\n")
    assert limited.capacities.tolist() == [2, 1]
    assert (matrix_of(without), kept.shape) == ([[5, 4], [1, 5]], (2, 3))


def test_max_is_a_driver_if_the_total_counts_him(files):
    rows = "driver,N,S\nAna,4,7\nBo,6,3\nMax,6,7\n"
    assert [costs.shape[0] for costs in offered(files, rows)[1]] == [2, 3]
    assert files.data(rows + "Total,16,17\n").row_labels == ("Ana", "Bo", "Max")
    assert files.data(rows + "Total,10,10\n").row_labels == ("Ana", "Bo")


def test_a_missing_end_leaves_an_isolated_vertex(files):
    _, (dropped, kept) = offered(files, "source,target\nZA,BW\nAO,NA\n", "graph")
    assert (dropped.labels, dropped.edge_count) == (("ZA", "BW", "AO"), 1)
    assert frozenset(["AO", "NA"]) in named_edges(kept)


@pytest.mark.parametrize("content", ["source,target\n", "id,node1,node2\n", "Person,Friend\n"])
def test_a_header_alone_is_no_graph(files, content):
    assert files.refusal(content, kind="graph").file


@pytest.mark.parametrize("content", ["7,-inf\n-Inf,5\n", "a,x,7\na,y,-inf\nb,y,5\n"])
def test_minus_infinity_forbids_a_pair_and_is_recorded(files, content):
    costs = files.data(content)
    assert (matrix_of(costs), costs.minus_infinity) == ([[7, inf], [inf, 5]], True)


def test_repeated_entries_of_a_sparse_matrix_add_up(files):
    matrix, stream = scipy.sparse.coo_array(([2, 2, 3, 1], ([0, 0, 0, 1], [0, 0, 0, 1]))), io.BytesIO()
    scipy.sparse.save_npz(stream, matrix)
    assert np.diag(files.data(stream.getvalue()).matrix()).tolist() == matrix.diagonal().tolist()


def test_the_total_of_a_weight_file_is_no_vertex(files):
    files.write("vertex,weight\n1,4\n2,6\nTotal,10\n", "input.weights")
    _, (graph, _) = offered(files, "1 2\n", "graph")
    assert (graph.labels, graph.weights.tolist()) == (("1", "2"), [4, 6])


def test_dimacs_coordinates_are_no_weights(files):
    graph = files.data("p edge 2 1\nd 2 L2\nv 1 20\nv 2 50\nn 2 3\ne 1 2\n")
    assert graph.weights.tolist() == [1, 3]


@pytest.mark.parametrize(
    "content",
    [
        ">a\nMSDLKQWFRTGY\n>a:secstr\n  HHHHTT  EE\n>b\nMSDLKQWFRTGW\n",
        "CLUSTAL\n\na MSDLKQWFRTGY\nDSSP --HHHHTT--EE\nb MSDLKQWFRTGW\n",
        "3 12\na MSDLKQWFRTGY\nss_pred CCHHHHCCCCEE\nb MSDLKQWFRTGW\n",
    ],
)
def test_a_row_that_is_named_as_structure_is_left_out(files, content):
    parsed = files.parsed(content)
    assert parsed.data.names == ("a", "b")
    assert "structure" in " ".join(parsed.notices)


def test_a_row_that_only_looks_like_structure_is_asked_about(files):
    _, families = offered(files, ">a\nMSDLKQWFRTGY\n>x\nCCHHHHCCCCEE\n>b\nMSDLKQWFRTGW\n", "sequences")
    assert [family.names for family in families] == [("a", "b"), ("a", "x", "b")]
    assert files.data(">ss1\nMSDLKQWFRTGY\n>structure\nMSDLKQWFRTGW\n").names == ("ss1", "structure")


@pytest.mark.parametrize("name", ["w{}", '"w {}"', "{}"])
@pytest.mark.parametrize("separator", ",\t")
def test_a_long_list_is_the_same_in_every_block(files, name, separator):
    costs = np.random.default_rng(0).integers(0, 999, (150, 150)) / 4
    lines = [[name.format(i), name.format(j), str(cost)] for (i, j), cost in np.ndenumerate(costs)]
    lines = [["driver", "job", "cost"], *lines[:15_000], [""], ["# a remark"], *lines[15_000:]]
    text = "".join(separator.join(line) + "\n" for line in lines)
    assert np.array_equal(files.data(text).values, costs)
    assert files.refusal(text + f"a{separator}b\n").line == len(lines) + 1


@pytest.mark.parametrize("separator", ",;\t ")
@pytest.mark.parametrize("place", range(3))
def test_a_row_of_dashes_among_costs_is_refused_and_never_dropped(files, place, separator):
    rows = ["1,2,3", "4,5,6"]
    rows.insert(place, "---,---,---")
    error = files.refusal("\n".join(rows).replace(",", separator) + "\n")
    assert "“---” is not a number" in str(error)
    assert error.line == place + 1


def test_dashes_under_a_header_are_a_rule(files):
    costs = files.data("van,site,cost\n---,----,----\na,x,1\na,y,2\nb,x,3\nb,y,4\n")
    assert np.array_equal(matrix_of(costs), [[1, 2], [3, 4]])

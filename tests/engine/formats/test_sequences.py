import io

import pytest
from Bio import AlignIO
from Bio.Align import MultipleSeqAlignment
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord
from hypothesis import given
from hypothesis import strategies as st

from engine.formats.load import load
from engine.formats.reading import Source

NEXUS = "#NEXUS\nbegin data; dimensions ntax=2 nchar=8;\nformat datatype=protein {};\nmatrix\n{}\n;\nend;\n"
FORMS = {
    "FASTA": "; old comment\n>twin first\nMKu.\n# note\nAC-*\n\n> twin\nM-ugAC.W",
    "Clustal": "CLUSTAL O(1.2.4) multiple sequence alignment\n\ntwin  MKu- 3\ntwin  M-ug 3\n      * * \n\n"
    "twin  AC-* 6\ntwin  AC-W 6\n      **\n",
    "Stockholm": "# STOCKHOLM 1.0\n#=GF ID demo\ntwin MKu.\n#=GR twin SS ....\ntwin M-ug\n#=GC RF xx.x\n\n"
    "twin AC-*\ntwin AC.W\n//\n",
    "MSF": "!!AA_MULTIPLE_ALIGNMENT\n demo.msf MSF: 8 Type: P Check: 0 ..\n"
    " Name: twin Len: 8\n Name: twin Len: 8\n"
    "//\n      1   4\ntwin MK u.\ntwin M~ ug\n\ntwin AC .*\ntwin AC .W\n",
    "PHYLIP, interleaved": " 2 8\ntwin      MKu-\ntwin      M-ug\n\nAC-*\nAC-W\n",
    "PHYLIP, sequential": "2 8\ntwin MKu-A\nC-*\ntwin M-ug\nAC-W\n",
    "PHYLIP, dots as gaps": "2 8\ntwin MKu.AC.*\ntwin M.ugAC.W\n",
    "NEXUS": NEXUS.format("gap=-", "twin MKu. [a [nested] ; comment]\nAC-*\n'twin' M-ugAC-W"),
    "NEXUS, interleaved": NEXUS.format(
        "interleave matchchar=.", "twin MKu-\ntwin .-.g\n\ntwin AC-*\ntwin ..-W"
    ),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "save", [str, lambda text: text.replace("\n", " \r\n").encode("utf-16")], ids=["plain", "Windows"]
)
def test_each_format_keeps_case_and_repeated_ids(files, form, save):
    parsed = files.parsed(save(FORMS[form]))
    assert parsed.data.names == ("twin", "twin")
    assert parsed.data.rows == ("MKu-AC-*", "M-ugAC-W")
    assert parsed.data.aligned
    assert parsed.description.startswith(form.partition(",")[0])


@pytest.mark.parametrize(
    ("rows", "aligned"),
    [
        (["AC-T", "ACGT"], True),
        (["LYdf", "MWeq"], True),
        (["ACGT", "ACCT"], False),
        (["acgu", "ACGU"], False),
        (["ACgt", "AcGT"], False),
        (["AAAT", "AT"], False),
    ],
)
def test_fasta_is_a_reference_only_where_it_shows_it(files, rows, aligned):
    family = files.data("".join(f">s\n{row}\n" for row in rows))
    assert (family.rows, family.aligned) == (tuple(rows), aligned)


def test_gaps_in_rows_of_unequal_length_are_removed(files):
    parsed = files.parsed(">a\nA-CG\n>b\nAC\n")
    assert (parsed.data.rows, parsed.data.aligned) == (("ACG", "AC"), False)
    assert "gaps were removed" in parsed.notices[0]


def test_strict_phylip_names_may_hold_spaces_and_touch_the_residues(files):
    family = files.data("2 5\nH. sapiensAC?GT\nP. troglo AC-GT\n")
    assert (family.names, family.rows) == (("H. sapiens", "P. troglo"), ("ACNGT", "AC-GT"))


def test_a_stockholm_file_may_hold_several_families(files):
    batch = files.batch(FORMS["Stockholm"] + "# STOCKHOLM 1.0\np AC\nq AG\n//\n")
    assert [parsed.data.names for parsed in batch.parsed] == [("twin", "twin"), ("p", "q")]


@pytest.mark.parametrize("text", ["HEAG\npawh\n", "HE\nAG\n\npa\nwh", ">a\nHEAG\n>b\n  1 pa wh\n"])
def test_two_sequences_can_be_pasted(text):
    (parsed,) = load([Source(text=text)]).parsed
    assert parsed.data.rows == ("HEAG", "pawh")


def test_two_files_of_one_sequence_make_a_pair(files):
    sources = [
        Source(str(files.write(f">{name}\n{row}\n", name))) for name, row in [("x10", "ACG"), ("x9", "TT")]
    ]
    (parsed,) = load(sources).parsed
    assert (parsed.name, parsed.data.rows, parsed.data.aligned) == ("x9 + x10", ("TT", "ACG"), False)
    assert [parsed.source, *parsed.partners] == sources[::-1]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (">a\nACGT\n", None, "only one sequence"),
        (">a\n>b\n", None, "no data"),
        (">a\nAC\n>b\nAC>c\nGT\n", 4, "neither a residue"),
        ("My genes\n>a\nAC\n>b\nGT\n", 1, "before the first"),
        ("CLUSTAL W\n\na ACGT\nb ACGT\n\na AC\nb A\n", 7, "5 columns"),
        ("CLUSTAL W\n\na ACGT\nb ACGT\n\nb AC\na AC\n", 6, "Expected a line of “a”"),
        ("# STOCKHOLM 1.0\na ACGT\nb ACGT\n", 3, "cut short"),
        (FORMS["MSF"].partition("\n\n")[0], 7, "4 columns"),
        ("3 4\na ACGT\nb ACGT\n", 1, "promises 3 sequences"),
        (NEXUS.format("", "a MKLVMKLVM\nb MKLVMKLV"), 5, "past nchar"),
        (NEXUS.format("transpose", "a MKLVMKLV\nb MKLVMKLV"), 4, "transpose"),
        ("1,2\n3,4\n", None, "not sequences"),
    ],
)
def test_a_refusal_names_the_line_and_the_cause(files, content, line, cause):
    error = files.refusal(content, kind="sequences")
    assert (error.line, cause in error.cause) == (line, True), error


ROWS = st.integers(3, 140).flatmap(
    lambda length: st.lists(
        st.text("ACGT-", min_size=length, max_size=length).map("A".__add__), min_size=2, max_size=4
    )
)


@given(
    ROWS, st.sampled_from(["clustal", "stockholm", "phylip", "phylip-sequential", "phylip-relaxed", "nexus"])
)
def test_what_biopython_writes_reads_back(scratch, rows, form):
    names = tuple(f"taxon_{place}" for place in range(len(rows)))
    records = [
        SeqRecord(Seq(row), name, annotations={"molecule_type": "DNA"})
        for name, row in zip(names, rows, strict=True)
    ]
    text = io.StringIO()
    AlignIO.write(MultipleSeqAlignment(records), text, form)
    family = scratch.data(text.getvalue())
    assert (family.names, family.rows, family.aligned) == (names, tuple(rows), True)

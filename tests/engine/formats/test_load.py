import gzip
import io
import lzma
import subprocess
import sys
import tracemalloc
import zipfile
from itertools import chain, repeat

import numpy as np
import openpyxl
import pytest

from engine.formats import limits
from engine.formats.load import load
from engine.formats.reading import Source
from engine.work import Cancelled, Progress, Work


def test_a_folder_loads_in_natural_order_around_a_bad_file(files):
    for name in ["day10.csv", "Day2.csv", "day1.csv", "older/day3.csv", ".hidden", ".git/x", "~$day1.xlsx"]:
        files.write("1,2\n3,4\n", name)
    bad = files.write("1,2\n3\n", "day5.csv")
    batch = load([Source(str(files.folder)), Source(str(files.folder / "day1.csv"))])
    assert [parsed.name for parsed in batch.parsed] == ["day1.csv", "Day2.csv", "day10.csv", "day3.csv"]
    assert [str(error).partition(":")[0] for _, error in batch.failures] == [f"{bad}, line 2"]


def test_what_cannot_be_opened_is_named(files):
    (files.folder / "bare").mkdir()
    batch = load([Source(str(files.folder / name)) for name in ("bare", "gone.csv")])
    assert [str(error) for _, error in batch.failures] == [
        f"{files.folder / 'bare'}: There is no data: the folder is empty.",
        f"{files.folder / 'gone.csv'}: No such file or directory.",
    ]


def test_a_table_can_be_pasted():
    (parsed,) = load([Source(text="\tx\ty\r\na\t1\t2\r\n")]).parsed
    assert (parsed.name, parsed.data.values.tolist()) == ("Pasted text", [[1, 2]])


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress])
def test_packed_files_are_known_by_content(files, pack):
    packed = pack(b"p edge 2 1\ne 1 2\n")
    assert files.data(packed, "misnamed.csv").edge_count == 1
    assert "cut short" in files.refusal(packed[:-9]).cause


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("p edge 2 1\ne 1 2\n", "costs"),
        ("3 2\n2\n1 3\n2\n", "costs"),
        ("2\n1 2\n3 4\n", "graph"),
        (">a\nAC\n", "costs"),
    ],
)
def test_a_file_of_another_kind_says_what_it_is(files, content, kind):
    assert "which holds" in files.refusal(content, kind=kind).cause


def test_a_picture_is_not_text(files):
    assert "a picture" in files.refusal(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1").cause


def vast_array():
    stream = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        stream, {"descr": "<f8", "fortran_order": False, "shape": (10**6, 10**6)}
    )
    return stream.getvalue()


def vast_sheet():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "p edge 2000000000000 1\ne 1 2\n",
        "p asn 2 2000000000000\n",
        "2000000000000 1 10\n5 2\n5 1\n",
        "2000000000000\n1 2\n",
        "900000\n1 2\n",
        "%%MatrixMarket matrix coordinate real general\n2 3 2000000000000\n",
        "%%MatrixMarket matrix array real general\n900000 800000\n",
        '<!DOCTYPE g [<!ENTITY a "aaaa">]><graphml>&a;</graphml>',
        vast_array(),
        vast_sheet(),
    ],
    ids=range(10),
)
def test_a_vast_claim_is_refused_without_memory(files, content):
    files.refusal(content)
    tracemalloc.start()
    error = files.refusal(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "limit" in error.cause
    assert peak < 2 << 20


def zipped(content):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("costs.npy", content)
    return stream.getvalue()


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: lzma.compress(content, preset=0), zipped])
def test_an_archive_that_expands_too_far_is_refused(files, monkeypatch, pack):
    monkeypatch.setattr(limits, "FREE_EXPANSION_BYTES", 1 << 20)
    assert "limit" in files.refusal(pack(b"1," * (2 << 20))).cause


def test_an_endless_line_is_refused(files, monkeypatch):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 1000)
    assert files.refusal("1,2\n" + "3," * 100_000).line == 2


@pytest.mark.parametrize(
    "content",
    [
        "1,2,3\n" * 60_000,
        "p edge 2 60000\n" + "e 1 2\n" * 60_000,
        ">a\n" + "ACGTA\n" * 60_000,
        "graph [\n" + "".join(f"node [ id {node} ]\n" for node in range(99)) + "]",
        "<graphml><graph>" + "".join(f'<node id="{node}"/>' for node in range(99)) + "</graph></graphml>",
    ],
    ids=["table", "DIMACS", "FASTA", "GML", "GraphML"],
)
def test_reading_stops_on_cancel(content):
    checks = iter(range(10, -1, -1))
    with pytest.raises(Cancelled):
        load([Source(text=content)], work=Work(progress=Progress(cancelled=lambda: not next(checks))))


def test_cancel_is_no_failure_at_any_point_in_matrix_market():
    source = Source(text="%%MatrixMarket matrix coordinate real general\n1 2 1\n1 1 5\n")
    checks = []
    load([source], work=Work(progress=Progress(cancelled=lambda: checks.append(None))))
    for allowed in range(len(checks)):
        answers = chain([False] * allowed, repeat(True))
        with pytest.raises(Cancelled):
            load([source], work=Work(progress=Progress(cancelled=answers.__next__)))


def test_a_table_is_read_without_the_other_formats_libraries():
    script = (
        "import sys; from engine.formats.load import load; from engine.formats.reading import Source;"
        "assert load([Source(text='1,2')]).parsed;"
        "print({'scipy', 'networkx', 'Bio', 'numba', 'python_calamine'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"

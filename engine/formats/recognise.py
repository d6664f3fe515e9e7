"""Detecting a file's format from its content. A reader's module is imported only when it is needed."""

import re
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

import numpy as np

from engine.errors import InputError
from engine.formats.content import Content
from engine.formats.cost_lists import with_rounding_noted
from engine.formats.frames import TableSource
from engine.formats.reading import Found, Parsed, Reading, Source
from engine.formats.structure_rows import without_structure
from engine.instances import Kind, OwnData, Sequences
from engine.words import quoted
from engine.work import Work

Part = TypeVar("Part", Found, Parsed)

_KIND_WORDS = {"costs": "costs", "graph": "a graph", "sequences": "sequences"}


@dataclass(frozen=True)
class Format:
    name: str
    reader: str
    kinds: tuple[Kind, ...]
    is_text: bool = True


_NUMPY = Format("NumPy", "numpy_arrays.read_npy", ("costs",), is_text=False)
_ZIPPED = Format(
    "a workbook or a NumPy archive",
    "zipped.read",
    ("costs", "graph"),
    is_text=False,
)
TABLE = Format("a table", "unmarked.read", ("costs", "graph"))
_BARE = Format("bare letters", "sequences.read_bare", ("sequences",))
_FASTA = Format("FASTA", "sequences.read_fasta", ("sequences",))
_CLUSTAL = Format("Clustal", "alignments.read_clustal", ("sequences",))
_MSF = Format("MSF", "alignments.read_msf", ("sequences",))
_PHYLIP = Format("PHYLIP", "alignments.read_phylip", ("sequences",))
_GML = Format("GML", "gml.read", ("graph",))
_PIR = Format("PIR", "records.read_pir", ("sequences",))
_FASTQ = Format("FASTQ", "records.read_fastq", ("sequences",))
_SIF = Format("SIF", "networks.read_sif", ("graph",))
_BY_FIRST_LINE = {
    r"%+\s*MatrixMarket": Format("Matrix Market", "matrix_market.read", ("costs", "graph")),
    r"#\s*STOCKHOLM": Format("Stockholm", "alignments.read_stockholm", ("sequences",)),
    r"#NEXUS": Format("NEXUS", "nexus.read", ("sequences",)),
    r"CLUSTAL|\w[^,;\t]* (multiple sequence alignment|in ClustalW? format)": _CLUSTAL,
    r"<(\?xml|graphml|macsim|gexf|html|!)": Format("XML", "markup.read", ("graph", "sequences")),
    r"\*(vertices\s+[0-9]|network\b)": Format("Pajek", "networks.read_pajek", ("graph",)),
    r"%\s*bip\b": Format("KONECT", "networks.read_two_sided", ("graph", "costs")),
    r"#mega\b": Format("MEGA", "alignments.read_mega", ("sequences",)),
    r"LOCUS +\S+ +.*[0-9] (bp|aa|rc)\b|LOCUS {7}": Format("GenBank", "records.read_genbank", ("sequences",)),
    r"ID {3}.*[0-9] AA\.$": Format("UniProt", "records.read_uniprot", ("sequences",)),
    r"ID {3}.*; +.*;": Format("EMBL", "records.read_embl", ("sequences",)),
}
_UNSUPPORTED_BY_FIRST_LINE = {
    r"dl([\s,]+(n[rcm]?\s*=|n\s+[0-9]|format\b)|$)": "UCINET's DL",
    r"(strict\s+)?(di)?graph(\s+\S+|\s+\".*\")?\s*\{|(strict\s+)?digraph\b": "Graphviz's DOT",
    r">>(graph|sparse|digraph)6<<": "graph6",
    r"LEDA\.GRAPH": "LEDA",
    r"nodedef>": "GDF",
    r"\(tlp\b": "Tulip",
    r"\*(node|tie) data": "NetDraw's VNA",
    r"NAME\s*:\s*\S+$": "TSPLIB",
    r"@relation\b": "ARFF",
    r"\{\s*(\"|$)|\[\s*([\[{]|$)": "JSON",
    r"HMMER[23]|HHsearch [0-9]": "a profile HMM",
    r"##gff-version": "GFF",
    r"##fileformat=VCF": "VCF",
    r"##maf\b": "MAF",
    r"@(HD|SQ)\t": "SAM",
    r"HEADER {4}|ATOM {2}[ 0-9]{5} |data_\w+$": "a molecular structure",
}
_DIMACS = Format("DIMACS", "dimacs.read_graph", ("graph",))
_BY_PROBLEM_LINE = {
    r"p\s+asn\s": Format("a DIMACS assignment", "dimacs.read_assignment", ("costs",)),
    r"p\s+(edges?|col|tw|[a-z]+\s+[0-9]+)\s+[0-9]": _DIMACS,
}
_UNSUPPORTED = {
    b"\x80": "This is a pickle, which could run code and is never opened. Save the array with numpy.save.",
    b"\xd0\xcf\x11\xe0": "This is an old or encrypted Excel file. Save it as .xlsx or CSV.",
    b"PAR1\x15": "This is Parquet, which is not read. Save it as CSV.",
    b"%PDF-": "This is a PDF, not a file of instances.",
    b"\x89PNG": "This is a picture, not a file of instances.",
    b"BZh": "This is a bzip2 archive. Unpack it, or pack it with gzip or xz.",
}


def read(source: Source, reading: Reading, work: Work) -> list[Found]:
    """Return the instances in one file, pasted text or data frame."""
    if reading.kind == "own":
        return [_read_raw(source)]
    if isinstance(source, TableSource):
        from engine.formats.tables.choosing import read_table
        from engine.formats.tables.table import find_table

        found = read_table(find_table(source.cells), source, reading, work)
        found = [with_rounding_noted(one, source.cells.texts) for one in found]
    else:
        found = _read_content(Content(source, work, reading.encoding), reading)
    if len(found) > 1:
        found = [replace(one, part=one.part or str(number)) for number, one in enumerate(found, 1)]
    if reading.instance is not None:
        found = select_instance(reading.instance, found)
    if reading.weights is None:
        return found
    from engine.formats.tables.weight_files import with_weight_file

    return [
        with_weight_file(one, reading.weights, reading, work, may_grow=False)
        if one.data.kind == "graph" and not one.weight_file
        else one
        for one in found
    ]


def _read_content(content: Content, reading: Reading) -> list[Found]:
    """Detect the format, and call its reader."""
    form = format_of(content, reading)
    if reading.kind is not None and reading.kind not in form.kinds:
        holds = " or ".join(_KIND_WORDS[kind] for kind in form.kinds)
        raise InputError(f"This is {form.name}, which holds {holds}, not {_KIND_WORDS[reading.kind]}.")
    module, function = form.reader.rsplit(".", 1)
    found: list[Found] = getattr(import_module(f"engine.formats.{module}"), function)(content, reading)
    if not form.is_text:
        return found
    if form is not _FASTA:  # Its reader does so itself, before it decides whether the rows are aligned.
        found = [_without_structure(one, reading) for one in found]
    if content.encoding_name:
        found = [replace(one, description=f"{one.description}, {content.encoding_name}") for one in found]
    return [with_rounding_noted(one, lambda: (block for _, block in content.blocks())) for one in found]


def _without_structure(found: Found, reading: Reading) -> Found:
    """Return a family of sequences without its rows of secondary structure, and anything else unchanged."""
    if not isinstance(found.data, Sequences):
        return found
    names, rows, notices = without_structure(found.data.names, found.data.rows, reading)
    if not rows:
        raise InputError("There is no data: every row holds secondary structure.")
    family = Sequences(tuple(names), tuple(rows), found.data.aligned and len(rows) > 1)
    return replace(found, data=family, notices=(*found.notices, *notices))


def _read_raw(source: Source) -> Found:
    """Return the bytes unparsed, for a user's algorithm that reads them itself."""
    path = Path(source.path or "pasted.json")
    content = path.read_bytes() if source.path else (source.text or "").encode()
    return Found(OwnData(np.frombuffer(content, np.uint8), path.name), "Read by the algorithm")


def select_instance(name: str, found: list[Part]) -> list[Part]:
    """Return the instances with this name, or refuse it and list the names that there are."""
    chosen = [one for one in found if one.part == name]
    if not chosen:
        parts = [one.part for one in found if one.part]
        known = (
            f"It has {', '.join(parts[:4])}{f', …, {parts[-1]}' * (len(parts) > 4)}."
            if parts
            else "It holds only one."
        )
        raise InputError(f"There is no instance {quoted(name)}. {known}")
    return chosen


def format_of(content: Content, reading: Reading) -> Format:
    """Return the format, from the first bytes or lines. Text with no signature is a table."""
    if content.magic.startswith(b"\x93NUMPY"):
        return _NUMPY
    if content.magic.startswith(b"PK\x03\x04"):
        return _ZIPPED
    for magic, cause in _UNSUPPORTED.items():
        if content.magic.startswith(magic) and (magic != b"\x80" or content.magic[1:2] in b"\2\3\4\5"):
            raise InputError(cause)
    head = [line[:2000].strip() for line in content.head()]
    if not head:
        raise InputError(
            "There is no data: the file is empty." if content.source.path else "The text is empty."
        )
    plain = [line[:2000].strip() for line in content.head(("#", "%", ";"))] or head
    for pattern, form in _BY_FIRST_LINE.items():
        if re.match(pattern, head[0], re.IGNORECASE) or re.match(pattern, plain[0], re.IGNORECASE):
            return form
    for pattern, name in _UNSUPPORTED_BY_FIRST_LINE.items():
        if re.match(pattern, head[0], re.IGNORECASE) or re.match(pattern, plain[0], re.IGNORECASE):
            raise InputError(f"This is {name}, which is not read. Export it as CSV, GraphML or FASTA.")
    if content.suffix == ".sif":
        return _SIF
    if head[0].startswith("@") and any(line.startswith("+") for line in head[2:]) and _is_letters(head[1]):
        return _FASTQ
    first_record = next((line for line in plain if line.startswith(">")), "")
    if re.match(r">(P1|F1|D1|DL|DC|RL|RC|N1|N3|XX);", first_record) and any(
        line.rstrip().endswith("*") for _, line in content.lines()
    ):
        return _PIR
    if any(re.search(r"\bMSF:\s*[0-9]+.*\.\.", line) for line in head if "MSF:" in line):
        return _MSF
    if plain[0].startswith(">") or any(
        line.startswith(">") and _is_letters(after) for line, after in pairwise(plain)
    ):
        return _FASTA
    statements = [line[:2000].strip() for line in content.head(("#", "%", "c", "C"))] or [""]
    for pattern, form in _BY_PROBLEM_LINE.items():
        if re.match(pattern, statements[0], re.IGNORECASE):
            return form
    # With its “p” line lost or misplaced, DIMACS would pass for a list of edges from the vertex “e”.
    if 2 * sum(bool(re.fullmatch(r"[env]\s+[0-9]+\s+[0-9.]+", line)) for line in statements) > max(
        len(statements), 2
    ):
        return _DIMACS
    if re.search(r"(?:^|\s)graph\s*\[", "\n".join(plain[:10])):
        return _GML
    if _is_phylip(plain, reading):
        return _PHYLIP
    if reading.kind == "sequences" and all(map(_is_numbered_letters, head)):
        return _BARE
    # A file of words is not taken for sequences unasked.
    if all(map(_is_letters, head)) and (
        content.source.path is None or re.fullmatch(r"[A-Z*.-]+|[acgtun.-]+", "".join(head))
    ):
        return _BARE
    return TABLE


def _is_phylip(lines: list[str], reading: Reading) -> bool:
    """Return whether two counts precede a name and letters. A request for sequences relaxes the test."""
    if len(lines) < 2 or not re.fullmatch(r"[0-9]+\s+[0-9]+(\s+[A-Z]+)*", lines[0]):
        return False
    if reading.kind == "sequences":
        return any(re.search("[A-Za-z]", line) for line in lines[1:3])
    if sum(line.replace(" ", "").replace("\t", "").isdigit() for line in lines[1:]) * 2 >= len(lines):
        return False  # An edge list in which one end is a word, such as None.
    return any(re.fullmatch(r"(.{10}|\S+\s)\s*[A-Za-z*?.-]{4}[A-Za-z*?.\s-]*", line) for line in lines[1:3])


def _is_letters(line: str) -> bool:
    """Return whether a line has only residues and gaps."""
    return bool(re.fullmatch(r"[A-Za-z*.-]+", line))


def _is_numbered_letters(line: str) -> bool:
    """Return whether a line is residues as GenBank prints them, in groups of ten after a position."""
    return bool(re.fullmatch(r"(?:[0-9]+\s+)?(?:[A-Za-z*.-]{10} )*[A-Za-z*.-]+(?:\s+[0-9]+)?", line))

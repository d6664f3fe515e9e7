"""FASTA and bare sequences, and what all readers of sequences share."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from engine.errors import InputError
from engine.formats import limits
from engine.formats.content import Content
from engine.formats.reading import Found, Reading
from engine.formats.structure_rows import without_structure, without_structure_lines
from engine.instances import Sequences
from engine.words import count, quoted

_FOREIGN = re.compile(r"[^A-Za-z*?.~\-\s0-9]")
_WORDS = re.compile(r"^\s*[A-Z][a-z]+ [a-z]{2,9} \S")
_THREE_LETTER_CODES = re.compile(
    r"(?:(?:Ala|Arg|As[np]|Cys|Gl[nuy]|His|Ile|Leu|Lys|Met|Phe|Pro|Ser|T[hy]r|Trp|Val)-?){3}"
)
_CLEAN = str.maketrans(".~", "--", "0123456789")
_WRAPPED_LINE = 50


def residues(text: str, line: int | None) -> str:
    """Return a line's letters and gaps, without the spaces and position numbers that some files have."""
    if foreign := _FOREIGN.search(text):
        raise InputError(f"{quoted(foreign[0])} is neither a residue nor a gap.", line=line)
    if _WORDS.search(text) if " " in text else _THREE_LETTER_CODES.match(text):
        raise InputError(
            f"{quoted(text.strip())} looks like words, not like one letter a residue.", line=line
        )
    return "".join(text.split()).translate(_CLEAN)


def sequence_lines(content: Content) -> Iterator[tuple[int, str]]:
    """Return the numbered lines, unless the file is too large to be held as sequences."""
    limits.check_count(content.size, limits.DOCUMENT_BYTES, "bytes for a file of sequences")
    return content.lines()


def expand_match_marks(rows: list[str], mark: str, line: int | None) -> list[str]:
    """Replace each `mark` by the first row's residue in that column."""
    if mark in rows[0]:
        raise InputError("The first row cannot use the mark that stands for its own residues.", line=line)
    first = np.frombuffer(rows[0].encode(), np.uint8)
    codes = (np.frombuffer(row.encode(), np.uint8) for row in rows)
    return [np.where(row == ord(mark), first, row).tobytes().decode() for row in codes]


def _cases_mark_columns(rows: Sequence[str]) -> bool:
    """Return whether both cases occur and each column keeps to one, as where capitals mark a core."""
    if rows[0].isupper() or rows[0].islower():
        return False
    lower = [np.frombuffer(row.encode(), np.uint8) >= ord("a") for row in rows]
    return all(np.array_equal(lower[0], other) for other in lower[1:])


def build_sequences(
    format_name: str, names: Sequence[str], rows: Sequence[str], *, is_alignment: bool
) -> Found:
    """Build a family. It is aligned if the format `is_alignment`, or if the rows show that they are."""
    notices = []
    kept = [
        (name or f"sequence {place}", row)
        for place, (name, row) in enumerate(zip(names, rows, strict=True), 1)
        if row.strip("-")
    ]
    if not kept:
        raise InputError("There is no data: no sequence has any residues.")
    if len(kept) < len(rows):
        notices.append(f"Left out {count(len(rows) - len(kept), 'sequence')} with no residues.")
    names, rows = [name for name, _ in kept], [row for _, row in kept]
    if unknown := sum(row.count("?") for row in rows):
        letter = "X" if any(re.search("[EFILPQefilpq]", row) for row in rows) else "N"
        rows = [row.replace("?", letter.lower() if row.islower() else letter) for row in rows]
        notices.append(f"Read {count(unknown, 'unknown residue')} (?) as {letter}.")
    gapped = any("-" in row for row in rows)
    level = len(rows) > 1 and len(set(map(len, rows))) == 1
    aligned = level and (is_alignment or gapped or _cases_mark_columns(rows))
    if gapped and not aligned:
        rows = [row.replace("-", "") for row in rows]
        reason = (
            "The rows differ in length, so they are no alignment"
            if len(rows) > 1
            else "One row is no alignment"
        )
        notices.append(f"{reason}: the gaps were removed.")
    if repeats := len(names) - len(set(names)):
        notices.append(f"Kept {count(repeats, 'sequence')} with a repeated id.")
    description = f"{format_name}, {'aligned' if aligned else 'not aligned'}"
    return Found(Sequences(tuple(names), tuple(rows), aligned), description, tuple(notices))


def read_fasta(content: Content, reading: Reading) -> list[Found]:
    """Read FASTA, or A3M, whose rows differ in length by their insertions."""
    titles: list[str] = []
    records: list[list[str]] = []
    for number, line in sequence_lines(content):
        text = line.strip()
        if text.startswith(">"):
            titles.append(text[1:].strip())
            records.append([])
        elif text and not text.startswith((";", "#")):
            if not records:
                raise InputError("Expected “>” and a name before the first sequence.", line=number)
            records[-1].append(residues(text, number))
    rows, cut = without_structure_lines(records, reading)
    titles, rows, skipped = without_structure(titles, rows, reading)
    names = [next(iter(title.split(maxsplit=1)), "") for title in titles]
    if columns := _a3m_columns(rows, content.suffix in (".a3m", ".a2m") or bool(skipped)):
        found = build_sequences("A3M", names, columns, is_alignment=True)
    else:
        found = build_sequences("FASTA", names, rows, is_alignment=False)
    return [replace(found, notices=(*cut, *skipped, *found.notices))]


def _a3m_columns(rows: list[str], marked: bool) -> list[str] | None:
    """Return A3M's rows with gaps against each other's lower-case insertions, or None if it is no A3M."""
    if len(set(map(len, rows))) < 2 or not (
        marked or (rows[0].isalpha() and rows[0].isupper() and any("-" in row for row in rows))
    ):
        return None
    pieces = [re.split("([^a-z])", row) for row in rows]
    if len(set(map(len, pieces))) > 1:
        return None
    widths = [max(map(len, column)) for column in zip(*pieces, strict=True)]
    limits.check_count(sum(widths) * len(rows), limits.DOCUMENT_BYTES, "letters and gaps")
    return [
        "".join(piece.ljust(width, "-") for piece, width in zip(row, widths, strict=True)) for row in pieces
    ]


def read_bare(content: Content, reading: Reading) -> list[Found]:
    """Read unnamed sequences: one a paragraph, or else one a line unless they are plainly wrapped."""
    paragraphs: list[list[str]] = [[]]
    for number, line in sequence_lines(content):
        if text := residues(line, number):
            paragraphs[-1].append(text)
        elif paragraphs[-1]:
            paragraphs.append([])
    lines = [line for paragraph in paragraphs for line in paragraph]
    for line, below in pairwise(lines):
        is_word = line.istitle() or (line.islower() and (2 * len(line) < len(below) or line == "sequence"))
        if is_word and len(line) > 1 and below.isupper():
            raise InputError(f"{quoted(line)} looks like a name. Put “>” before it, as in FASTA.")
    rows = ["".join(paragraph) for paragraph in paragraphs if paragraph]
    if len(rows) == 1:
        *full, last = lines
        wrapped = (
            len(full) > 1
            and len(set(map(len, full))) == 1
            and len(full[0]) >= _WRAPPED_LINE
            and len(last) < len(full[0])
        )
        rows = rows if wrapped else lines
    return [build_sequences("Bare sequences", [""] * len(rows), rows, is_alignment=False)]

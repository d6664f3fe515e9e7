"""Clustal, Stockholm, MSF, PHYLIP and MEGA.

Biopython's readers of these refuse or merge rows that repeat an id, as Rfam's do, and name no line.
"""

import re
from collections.abc import Iterable

from engine.errors import InputError
from engine.formats.content import Content
from engine.formats.numerals import whole_number
from engine.formats.reading import Found, Reading
from engine.formats.sequences import build_sequences, expand_match_marks, residues, sequence_lines
from engine.words import count, quoted

Lines = Iterable[tuple[int, str]]
_STRICT_NAME = 10


def _interleaved(format_name: str, lines: Lines, length: int | None = None) -> Found:
    """Build an alignment from lines of a name and residues, in blocks that all keep one order of rows."""
    entries: list[tuple[int, str, str]] = []
    for number, line in lines:
        if line.strip():
            name, *rest = line.split(maxsplit=1)
            entries.append((number, name, residues("".join(rest), number)))
        elif entries and entries[-1][1]:
            entries.append((number, "", ""))
    rows = [entry for entry in entries if entry[1]]
    if not rows:
        raise InputError(f"There is no data: the {format_name} file has no sequences.")
    names = [name for _, name, _ in rows]
    height = _block_height(names, next((at for at, entry in enumerate(entries) if not entry[1]), len(rows)))
    for at, (number, name, _) in enumerate(rows):
        if name != names[at % height]:
            raise InputError(
                f"Expected a line of {quoted(names[at % height])}, but found {quoted(name)}.", line=number
            )
    joined = ["".join(piece for _, _, piece in rows[at::height]) for at in range(height)]
    if length is not None and max(map(len, joined)) == length and len(rows) % height == 0:
        # GCG leaves out the gaps at the end of a row.
        joined = [row.ljust(length, "-") for row in joined]
    expected = length or len(joined[0])
    for at, row in enumerate(joined):
        if len(row) != expected:
            raise InputError(
                f"{quoted(names[at])} has {count(len(row), 'column')}, but the alignment has {expected:,}.",
                line=rows[at::height][-1][0],
            )
    return build_sequences(format_name, names[:height], joined, is_alignment=True)


def _block_height(names: list[str], first_block: int) -> int:
    """Return the rows in a block. Blank lines show that, unless an editor has removed or added some."""
    first_repeat = next((at for at in range(1, len(names)) if names[at] == names[0]), len(names))

    def repeats(height: int) -> bool:
        return len(names) % height == 0 and names[height:] == names[:-height]

    if first_block == len(names):
        return first_repeat if first_repeat > 1 and repeats(first_repeat) else first_block
    return first_block if first_block > 1 else first_repeat


def read_clustal(content: Content, reading: Reading) -> list[Found]:
    """Read Clustal, without its first line and its lines of conservation marks."""
    lines = ((number, line) for number, line in sequence_lines(content) if not line.lstrip().startswith("#"))
    next(line for _, line in lines if line.strip())
    return [
        _interleaved("Clustal", ((number, line if line.strip(" \t*:.") else "") for number, line in lines))
    ]


def read_stockholm(content: Content, reading: Reading) -> list[Found]:
    """Read each alignment of a Stockholm file, without the annotation."""
    found: list[Found] = []
    lines: list[tuple[int, str]] = []
    for number, line in sequence_lines(content):
        if line.strip() == "//":
            found.append(_interleaved("Stockholm", lines))
            lines = []
        elif not line.lstrip().startswith("#"):
            lines.append((number, line))
    for number, line in reversed(lines):
        if line.strip():
            raise InputError("The alignment does not end in “//”. Is the file cut short?", line=number)
    if not found:
        raise InputError("There is no data: the Stockholm file has no sequences.")
    return found


def read_msf(content: Content, reading: Reading) -> list[Found]:
    """Read GCG's MSF, whose rows follow a header that ends in `//`."""
    lines = sequence_lines(content)
    length = None
    for number, line in lines:
        if stated := re.search(r"MSF:\s*([0-9]+)", line):
            length = whole_number(stated[1], "a length", number)
        if line.strip() == "//":
            # Lines of nothing but numbers are rulers.
            return [
                _interleaved(
                    "MSF",
                    (
                        (at, text)
                        for at, text in lines
                        if not re.fullmatch(r"\s+[0-9]+(\s+[0-9]+)?\s*|\s*[#!].*", text)
                    ),
                    length,
                )
            ]
    raise InputError("The MSF header does not end in “//”.")


def read_phylip(content: Content, reading: Reading) -> list[Found]:
    """Read PHYLIP. The stated lengths show whether it is interleaved, and how its names end."""
    (header_line, header), *lines = (
        (n, line) for n, line in sequence_lines(content) if line.strip() and not line.startswith("#")
    )
    height, length = (whole_number(token, "a count", header_line) for token in header.split()[:2])
    texts = [line for _, line in lines]
    attempts = (
        gather(texts, height, length, strict)
        for gather in (_phylip_interleaved, _phylip_sequential)
        for strict in (False, True)
    )
    readings = [
        named
        for named in attempts
        if len(named) == height > 0
        and all(len(row) == length and re.fullmatch(r"[A-Za-z*?.~-]*", row) for _, row in named)
    ]
    if not readings:
        promise = f"{count(height, 'sequence')} of length {length:,}"
        raise InputError(
            f"The PHYLIP header promises {promise}, but the lines below do not make them.", line=header_line
        )
    if len({tuple(row for _, row in named) for named in readings}) > 1:
        raise InputError(
            "This PHYLIP file reads differently as interleaved and as sequential. Save it as FASTA."
        )
    names, rows = [name for name, _ in readings[0]], [row for _, row in readings[0]]
    others = "".join(rows[1:])
    description = "PHYLIP"
    if "." in others and "." not in rows[0] and ("-" in "".join(rows) or 2 * others.count(".") > len(others)):
        rows = expand_match_marks(rows, ".", None)
        description = "PHYLIP, with dots for the first row's residues"
    return [build_sequences(description, names, [residues(row, None) for row in rows], is_alignment=True)]


def _split_name(line: str, strict: bool) -> tuple[str, str]:
    """Split a line into its name and its residues. A `strict` name is the first ten characters."""
    name, *rest = (line[:_STRICT_NAME], line[_STRICT_NAME:]) if strict else line.split(maxsplit=1)
    return name.strip(), "".join("".join(rest).split())


def _phylip_interleaved(lines: list[str], height: int, length: int, strict: bool) -> list[tuple[str, str]]:
    """Return the names and rows, if every `height` lines continue all the rows."""
    starts = [_split_name(line, strict) for line in lines[:height]]
    return [
        (name, row + "".join("".join(lines[at + height :: height]).split()))
        for at, (name, row) in enumerate(starts)
    ]


def _phylip_sequential(lines: list[str], height: int, length: int, strict: bool) -> list[tuple[str, str]]:
    """Return the names and rows, if each row runs on until it has `length` residues."""
    rows = []
    rest = iter(lines)
    for line in rest:
        name, start = _split_name(line, strict)
        pieces, size = [start], len(start)
        while size < length and (more := next(rest, None)):
            pieces.append("".join(more.split()))
            size += len(pieces[-1])
        rows.append((name, "".join(pieces)))
    return rows


def read_mega(content: Content, reading: Reading) -> list[Found]:
    """Read MEGA, in which a name follows #. In an interleaved file the names recur."""
    text = re.sub(r'\[[^\[\]]*\]|"[^"]*"', " ", content.document())
    commands = " ".join(re.findall(r"![^;]*;", text))
    settings = {key.lower(): value for key, value in re.findall(r"(\w+)\s*=\s*([^\s;]+)", commands)}
    if settings.get("datatype", "").lower().startswith("dist"):
        raise InputError("This MEGA file holds distances, not sequences.")
    same = settings.get("identical", settings.get("matchchar", "."))
    marks = str.maketrans({settings.get("indel", "-")[0]: "-", settings.get("missing", "?")[0]: "?"})
    text = re.sub(r"(?im)![^;]*;|^\s*#mega\b.*|^\s*title\b.*", "", text)
    rows: dict[str, str] = {}
    for name, letters in re.findall(r"#(\S+)([^#]*)", text):
        content.work.check()
        spelt = "!".join(residues(part.translate(marks), None) for part in letters.split(same))
        rows[name] = rows.get(name, "") + spelt
    sequences = list(rows.values())
    if any("!" in row for row in sequences):
        if len(set(map(len, sequences))) > 1:
            raise InputError(
                "The rows differ in length, so the dots for the first row's residues cannot be read."
            )
        sequences = expand_match_marks(sequences, "!", None)
    return [build_sequences("MEGA", list(rows), sequences, is_alignment=True)]

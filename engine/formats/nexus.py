"""The matrix of a NEXUS data or characters block.

Biopython's reader takes quadratic time, cannot be cancelled, and refuses U in a protein and `.` as a gap.
"""

import re
from collections.abc import Iterator

from engine.errors import InputError
from engine.formats.content import Content
from engine.formats.numerals import whole_number
from engine.formats.reading import Found, Reading
from engine.formats.sequences import build_sequences, expand_match_marks, residues, sequence_lines
from engine.words import count, quoted

Command = list[tuple[int, str]]
"""Its lines, with their numbers."""

_TOKEN = re.compile(r"[\[\];']|[^\[\];']+")
_SETTING = re.compile(r"""(\w++)(?:\s*+=\s*+("[^"]*+"|\S++))?""")
_NAMED_ROW = re.compile(r"('(?:[^']|'')*+'|\S++)(.*)")
_SEVERAL_STATES = re.compile(r"[({][A-Za-z, ]*+[)}]")


def _commands(content: Content) -> Iterator[Command]:
    """Yield the text up to each semicolon, without its comments, which may nest."""
    command: Command = []
    depth, quoting = 0, False
    for number, line in sequence_lines(content):
        kept: list[str] = []
        for token in _TOKEN.findall(line):
            if token == "[" and not quoting:
                depth += 1
            elif depth:
                depth -= token == "]"
            elif token == ";" and not quoting:
                yield [(at, text) for at, text in [*command, (number, "".join(kept).strip())] if text]
                command, kept = [], []
            else:
                quoting ^= token == "'"
                kept.append(token)
        quoting = False
        command.append((number, "".join(kept).strip()))


def read(content: Content, reading: Reading) -> list[Found]:
    """Read the matrix of each data or characters block."""
    found = []
    block = ""
    settings: dict[str, str] = {}
    for command in filter(None, _commands(content)):
        line, text = command[0]
        word, *rest = text.split(maxsplit=1)
        command[0] = (line, "".join(rest))
        if word.lower() == "matrix" and block in ("data", "characters"):
            found.append(_matrix([(at, text) for at, text in command if text], settings, line))
        elif word.lower() in ("#nexus", "begin"):
            block = " ".join(text for _, text in command).lower().rpartition(" ")[2]
            settings = {"ntax": settings["ntax"]} if "ntax" in settings else {}
        elif word.lower() in ("dimensions", "format"):
            pairs = _SETTING.findall(" ".join(text for _, text in command))
            settings |= {key.lower(): value.strip("\"'") for key, value in pairs}
    if not found:
        raise InputError("There is no data: the NEXUS file has no matrix of sequences that ends in “;”.")
    return found


def _matrix(lines: Command, settings: dict[str, str], matrix_line: int) -> Found:
    """Build an alignment from a matrix command, under its block's dimensions and format `settings`."""
    datatype = settings.get("datatype", "dna").lower()
    if datatype not in ("dna", "rna", "nucleotide", "protein"):
        raise InputError(f"The matrix holds {quoted(datatype)} characters, not residues.", line=matrix_line)
    for key in settings.keys() & {"transpose", "nolabels", "tokens", "equate"}:
        raise InputError(f"A matrix with the format {quoted(key)} is not read.", line=matrix_line)
    height, length = (
        whole_number(settings.get(key, ""), f"a number for {key}", matrix_line) for key in ("ntax", "nchar")
    )
    interleaved = settings.get("interleave", "no").lower() != "no"
    # "!" stands in for the match character until the rows are whole, since "." is a gap to `residues`.
    meanings = {"missing": "?", "gap": "-", "matchchar": "!"}
    marks = str.maketrans(
        {settings[key]: mark for key, mark in meanings.items() if len(settings.get(key, "")) == 1}
    )
    names: list[str] = []
    pieces: list[list[str]] = []
    sizes: list[int] = []
    for place, (line, text) in enumerate(lines):
        at = place % max(height, 1) if interleaved else len(names) - bool(names and sizes[-1] < length)
        if interleaved or at == len(names):
            name, text = _split_name(text)
            if at == len(names):
                names.append(name)
                pieces.append([])
                sizes.append(0)
            elif name.replace("_", " ") != names[at].replace("_", " "):  # NEXUS spells a space either way.
                raise InputError(
                    f"Expected a line of {quoted(names[at])}, but found {quoted(name)}.", line=line
                )
        parts = _SEVERAL_STATES.sub("?", text).translate(marks).split("!")
        pieces[at].append("!".join(residues(part, line) for part in parts))
        sizes[at] += len(pieces[at][-1])
        if sizes[at] > length:
            raise InputError(f"{quoted(names[at])} runs past nchar, {length:,}.", line=line)
    if len(names) != height or set(sizes) != {length}:
        promise = f"{count(height, 'sequence')} of length {length:,}"
        raise InputError(
            f"The dimensions promise {promise}, which the matrix does not hold.", line=matrix_line
        )
    rows = expand_match_marks(["".join(row) for row in pieces], "!", matrix_line)
    return build_sequences("NEXUS", names, rows, is_alignment=True)


def _split_name(text: str) -> tuple[str, str]:
    """Split a line into its name, which may be quoted, and the rest."""
    name, rest = next(_NAMED_ROW.finditer(text)).groups()
    return name[1:-1].replace("''", "'") if name.startswith("'") else name, rest

"""The formats of sequence databases and sequencers, read by Biopython."""

import io
import re
import warnings
from typing import Any

from engine.errors import InputError
from engine.formats.content import Content, library_errors
from engine.formats.reading import Found, Reading
from engine.formats.sequences import build_sequences, residues
from engine.words import quoted


def _read(content: Content, text: str, format_name: str, parser: str) -> list[Found]:
    """Read all the records with the Biopython `parser`, as one unaligned family."""
    from Bio import BiopythonParserWarning, SeqIO

    names, rows, cut_short = (
        [],
        [],
        InputError(f"The last {format_name} record has no end. Is the file cut short?"),
    )
    if parser in ("genbank", "embl", "swiss") and not re.search(r"^//\s*\Z", text, re.MULTILINE):
        raise cut_short
    # It warns of untidy annotation, none of which is used here.
    warnings.filterwarnings("ignore", category=BiopythonParserWarning)
    with library_errors(format_name):
        records: Any = SeqIO.parse(io.StringIO(text), parser)
        for record in records:
            content.work.check()
            if not record.seq.defined:
                raise InputError(
                    f"The record {quoted(record.name)} names its sequence, but does not hold it."
                )
            names.append(record.id if parser in ("pir", "fastq") else record.name)
            rows.append(residues(str(record.seq), None))
    return [build_sequences(format_name, names, rows, is_alignment=False)]


def read_genbank(content: Content, reading: Reading) -> list[Found]:
    return _read(content, content.document(), "GenBank", "genbank")


def read_embl(content: Content, reading: Reading) -> list[Found]:
    return _read(content, content.document(), "EMBL", "embl")


def read_uniprot(content: Content, reading: Reading) -> list[Found]:
    return _read(content, content.document().strip() + "\n", "UniProt", "swiss")


def read_fastq(content: Content, reading: Reading) -> list[Found]:
    return _read(content, content.document().lstrip(), "FASTQ", "fastq")


def read_pir(content: Content, reading: Reading) -> list[Found]:
    """Read PIR, without the comments and the slashes for chain breaks that MODELLER adds."""
    text = re.sub(r"(?m)^[CR];.*\n", "", content.document())
    return _read(content, text.replace("/", ""), "PIR", "pir")

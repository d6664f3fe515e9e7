"""Substitution matrices, held as whole numbers so that every score is exact."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from io import StringIO
from itertools import zip_longest
from pathlib import Path

import numpy as np
from Bio.Align import substitution_matrices

from engine.alignment.pairs import NUCLEOTIDE_CODES
from engine.arrays import Ints
from engine.errors import InputError

_MAX_DECIMALS = 6
_LAYOUT = "Expected a line of letters, then each in that order with a score against every letter."


@dataclass(frozen=True)
class Matrix:
    """Letter i of the first sequence scores `entries[i][j] / denominator` against letter j of the second."""

    name: str
    letters: str
    entries: tuple[tuple[int, ...], ...] = field(hash=False)
    denominator: int
    path: str | None = None
    """The file that it came from, unless it is one of Biopython's."""

    @property
    def nucleotide(self) -> bool:
        return set(self.letters) <= set(NUCLEOTIDE_CODES + "*")

    @property
    def wildcard(self) -> str | None:
        """The letter that stands in for any that the matrix lacks."""
        letter = "N" if self.nucleotide else "X"
        return letter if letter in self.letters else None

    def position(self, letter: str) -> int:
        """Return the letter's row, or −1. T and U stand in for each other among nucleotides."""
        if self.nucleotide and letter in "TU" and letter not in self.letters:
            letter = "U" if letter == "T" else "T"
        return self.letters.find(letter)

    def among(self, letters: str) -> Ints:
        """Return the entries for these letters. A missing one counts as the wildcard, or else scores 0."""
        stand_in = self.position(self.wildcard) if self.wildcard else -1
        rows = [row if (row := self.position(letter)) >= 0 else stand_in for letter in letters]
        padded = np.zeros((len(self.letters) + 1,) * 2, np.int64)
        padded[:-1, :-1] = self.entries
        return padded[np.ix_(rows, rows)]


def load_matrix(name: str) -> Matrix:
    """Return one of Biopython's matrices, by its name in either letter case."""
    if name.upper() not in bundled_names():
        raise InputError(f"There is no matrix called “{name}”. Choose from {', '.join(bundled_names())}.")
    return _bundled(name.upper())


def parse_matrix(text: str, path: str) -> Matrix:
    """Parse a file in NCBI's layout: a line of letters, then each letter with its row of scores."""
    lines = [line for line in text.upper().splitlines() if line.strip() and not line.lstrip().startswith("#")]
    if len(lines) < 2:
        raise InputError(f"This is not a substitution matrix. {_LAYOUT}", file=path)
    letters = lines[0].split()
    if len(set(letters)) < len("".join(letters)):
        raise InputError(f"The columns must be headed by different single letters. {_LAYOUT}", file=path)
    # Biopython reads whatever is missing as 0, which would turn a triangle into a wrong matrix.
    for letter, row in zip_longest(letters, map(str.split, lines[1:])):
        if letter is None:
            raise InputError(f"The row “{row[0][:20]}” has no column. {_LAYOUT}", file=path)
        if row is None or row[0] != letter or len(row) != len(letters) + 1:
            raise InputError(f"The row “{letter}” is missing or incomplete. {_LAYOUT}", file=path)
    try:
        table = substitution_matrices.read(StringIO("\n".join(lines)))
    except ValueError as error:
        raise InputError(f"A score is not a number. {_LAYOUT}", file=path) from error
    return _from_table(table, Path(path).name, path)


@cache
def bundled_names() -> tuple[str, ...]:
    """Return the names of Biopython's matrices, except SCHNEIDER, which scores codons."""
    return tuple(name for name in substitution_matrices.load() if name != "SCHNEIDER")


@cache
def _bundled(name: str) -> Matrix:
    return _from_table(substitution_matrices.load(name), name, None)


def _from_table(table: substitution_matrices.Array, name: str, path: str | None) -> Matrix:
    """Convert one of Biopython's arrays, scaling its decimals to whole numbers."""
    letters, scores = "".join(table.alphabet), np.array(table)
    if not (np.abs(scores) < 1e6).all():
        raise InputError("A matrix's scores must be numbers between −1,000,000 and 1,000,000.", file=path)
    exact = [[Fraction(repr(score)) for score in row] for row in scores.tolist()]
    denominator = math.lcm(*(score.denominator for row in exact for score in row))
    if denominator > 10**_MAX_DECIMALS:
        raise InputError(f"A matrix's scores may have at most {_MAX_DECIMALS} decimal places.", file=path)
    entries = tuple(tuple(int(score * denominator) for score in row) for row in exact)
    return Matrix(name, letters, entries, denominator, path)

"""Other aligners: their defaults, and how to hand them our weights.

They charge open + (k − 1)·extend for a gap of length k, where we charge open + k·extend.
"""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from string import ascii_uppercase
from typing import Literal

from engine.alignment.matrices import Matrix
from engine.alignment.pairs import NUCLEOTIDE_CODES
from engine.alignment.scoring import Mode, Number, Scoring, common_denominator
from engine.errors import InputError
from engine.partition.space import Point

Tool = Literal["biopython", "needle", "water", "parasail"]

EMBOSS = ("needle", "water")
MODES: dict[Tool, tuple[Mode, ...]] = {
    "biopython": ("global", "ends-free", "local"),
    "parasail": ("global", "ends-free", "local"),
    "needle": ("ends-free", "global"),
    "water": ("local",),
}

_BLAST_GAPS = {"BLOSUM62": (11, 1), "BLASTP": (11, 1), "BLASTN": (5, 2)}
_SHARED_MATRICES = {
    name: name
    for name in ("BLOSUM45", "BLOSUM50", "BLOSUM62", "BLOSUM80", "BLOSUM90", "PAM30", "PAM70", "PAM250")
} | {"NUC.4.4": "DNAFULL"}
"""Biopython's matrices that EMBOSS and parasail also have, entry for entry, and what they call them."""


def known_defaults(scoring: Scoring, tool: Tool = "biopython") -> dict[str, Point]:
    """Return well-known settings as points of `scoring.space`, the usual one for this tool first."""
    if scoring.model == "edit":
        return {"Levenshtein": (1.0, 1.0)}
    usual = dict(scoring.settled)
    if set(scoring.free) != {"open", "extend"}:
        return {"untuned": scoring.point()}
    gaps: dict[str, tuple[float, float]] = {"parasail": (9, 1)} if tool == "parasail" else {}
    if tool in EMBOSS:
        gaps["EMBOSS"] = (9.5, 0.5)
    if scoring.matrix is None and usual["match"] == 2 and usual["mismatch"] == -3:
        gaps["BLAST"] = _BLAST_GAPS["BLASTN"]
    elif scoring.matrix and not scoring.matrix.path and scoring.matrix.name in _BLAST_GAPS:
        gaps["BLAST"] = _BLAST_GAPS[scoring.matrix.name]
    gaps["EMBOSS"] = (9.5, 0.5)
    return {
        name: scoring.point(open=gap + space * scoring.open_includes_extend, extend=space)
        for name, (gap, space) in gaps.items()
    }


def command(tool: Tool, scoring: Scoring, point: Sequence[Number], length: int = 1000) -> str:
    """A shell command, or Python that aligns the strings `first` and `second`, with these weights.

    The tool's arithmetic stays exact on sequences up to `length`, or else a comment says that it rounds.
    """
    if tool in EMBOSS and (tool == "water") != (scoring.mode == "local"):
        raise InputError(f"EMBOSS {tool} makes no {scoring.mode} alignments.")
    match, mismatch, per_entry, gap, space = scoring.weights(point)
    terms = _Terms(scoring, match, mismatch, per_entry, -gap - space, -space)
    if tool == "biopython":
        return _biopython(terms)
    return _parasail(terms, length) if tool == "parasail" else _emboss(tool, terms, length)


@dataclass(frozen=True)
class _Terms:
    """The weights in the other tools' convention."""

    scoring: Scoring
    match: Fraction
    mismatch: Fraction
    per_entry: Fraction
    opening: Fraction
    extending: Fraction

    @property
    def plain_matrix(self) -> Matrix | None:
        """The matrix, if pairs score just what it says."""
        matrix = self.scoring.matrix
        unweighted = matrix and self.per_entry * matrix.denominator == 1
        return matrix if unweighted and not self.match and not self.mismatch else None

    @property
    def shared_name(self) -> str | None:
        matrix = self.plain_matrix
        return _SHARED_MATRICES.get(matrix.name) if matrix and not matrix.path else None

    @property
    def letters(self) -> str:
        if self.scoring.matrix:
            return self.scoring.matrix.letters
        return NUCLEOTIDE_CODES.replace("U", "") if self.scoring.nucleotide else ascii_uppercase

    @property
    def scores(self) -> list[list[Fraction]]:
        """What each pair of `letters` scores in all."""
        size = len(self.letters)
        entries = self.scoring.matrix.entries if self.scoring.matrix else [[0] * size] * size
        return [
            [
                self.per_entry * entry + (self.match if i == j else self.mismatch)
                for j, entry in enumerate(row)
            ]
            for i, row in enumerate(entries)
        ]

    def whole_scale(self, length: int, limit: int) -> tuple[int, bool]:
        """What makes every weight whole, and True. If a score could then pass `limit`, less, and False."""
        scores = [score for row in self.scores for score in row]
        exact = common_denominator([self.opening, self.extending, *scores])
        reach = length * max(self.extending, *map(abs, scores)) + 4 * self.opening
        if exact * reach < limit:
            return exact, True
        return 1 << max(int(limit / reach).bit_length() - 1, 0), exact == 1

    @property
    def preparation(self) -> list[str]:
        """Python that spells the two strings as we do: in capitals, and in the matrix's own letters."""
        spelt = "text.upper()"
        if self.scoring.nucleotide:
            spelt += '.replace("U", "T")' if "T" in self.letters else '.replace("T", "U")'
        matrix = self.scoring.matrix
        if matrix and matrix.wildcard:
            spelt = f're.sub("[^{matrix.letters}]", "{matrix.wildcard}", {spelt})'
        return [f"pair = [{spelt} for text in (first, second)]"]

    @property
    def imports(self) -> list[str]:
        return ["import re"] if self.scoring.matrix and self.scoring.matrix.wildcard else []


def _biopython(terms: _Terms) -> str:
    matrix, mode = terms.scoring.matrix, terms.scoring.mode
    lines = [
        *terms.imports,
        "from Bio.Align import PairwiseAligner" + (", substitution_matrices" if matrix else ""),
        "",
        f'aligner = PairwiseAligner(mode="{"local" if mode == "local" else "global"}")',
    ]
    if matrix is None:
        lines.append(f"aligner.match_score = {_decimal(terms.match)}")
        lines.append(f"aligner.mismatch_score = {_decimal(terms.mismatch)}")
    else:
        source = f"read({matrix.path!r})" if matrix.path else f'load("{matrix.name}")'
        if terms.plain_matrix:
            lines.append(f"aligner.substitution_matrix = substitution_matrices.{source}")
        else:
            lines += [
                f"matrix = substitution_matrices.{source} * {_decimal(terms.per_entry * matrix.denominator)}",
                "for a, b in matrix.keys():",
                f"    matrix[a, b] += {_decimal(terms.match)} if a == b else {_decimal(terms.mismatch)}",
                "aligner.substitution_matrix = matrix",
            ]
    lines.append(f"aligner.open_gap_score = {_decimal(-terms.opening)}")
    lines.append(f"aligner.extend_gap_score = {_decimal(-terms.extending)}")
    if mode == "ends-free":
        lines.append("aligner.end_gap_score = 0")
    return "\n".join([*lines, *terms.preparation, "alignments = aligner.align(*pair)"])


def _parasail(terms: _Terms, length: int) -> str:
    """Its matrices, its penalties and the score that it reports are 32-bit integers, whatever the lanes."""
    scores, (scale, exact) = terms.scores, terms.whole_scale(length, 2**29)
    lines = [*terms.imports, "import parasail", ""]
    if scale > 1 or not exact:
        rounded = "" if exact else ", and rounded so that none overflows"
        lines.append(f"# parasail takes whole numbers, so every score is multiplied by {scale}{rounded}.")
    if terms.shared_name and scale == 1:
        lines.append(f"matrix = parasail.{terms.shared_name.lower()}")
    elif terms.shared_name:
        lines += [
            f"matrix = parasail.{terms.shared_name.lower()}.copy()",
            "for i in range(matrix.size):",
            "    for j in range(matrix.size):",
            f"        matrix[i, j] = {scale} * int(matrix.matrix[i, j])",
        ]
    elif terms.scoring.matrix is None:
        whole = f"{round(terms.match * scale)}, {round(terms.mismatch * scale)}"
        lines.append(f'matrix = parasail.matrix_create("{terms.letters}", {whole})')
    else:
        lines += [
            f"matrix = parasail.matrix_create({terms.letters!r}, 0, 0)",
            "for i, row in enumerate([",
            *(f"    {[round(score * scale) for score in row]}," for row in scores),
            "]):",
            "    for j, score in enumerate(row):",
            "        matrix[j, i] = score",
        ]
    kind = {"global": "nw", "ends-free": "sg", "local": "sw"}[terms.scoring.mode]
    costs = f"{round(terms.opening * scale)}, {round(terms.extending * scale)}"
    call = f"result = parasail.{kind}_trace_scan_32(*pair, {costs}, matrix)"
    return "\n".join([*lines, *terms.preparation, call])


def _emboss(tool: Tool, terms: _Terms, length: int) -> str:
    """It traces back by comparing sums in single precision, which only multiples of 1/2ᵏ survive.

    Other weights are multiplied until they are whole, and halved until they are within its limits.
    """
    scale, exact = terms.whole_scale(length, 2**24)
    shrink = scale if scale.bit_count() == 1 else 1 << scale.bit_length()
    while terms.opening * scale > 100 * shrink or terms.extending * scale > 10 * shrink:
        shrink *= 2

    def spelt(weight: Fraction) -> str:
        return _decimal(Fraction(round(weight * scale), shrink))

    lines = [] if exact else [f"# Rounded to multiples of 1/{shrink}, which single precision adds exactly."]
    if terms.shared_name and shrink == scale:
        matrix = f"E{terms.shared_name}"
    else:
        matrix = "tuned.mat"
        letters, scores = terms.letters, terms.scores
        if terms.scoring.nucleotide and ("T" in letters) != ("U" in letters):
            twin = letters.index("T" if "T" in letters else "U")
            letters += "U" if "T" in letters else "T"
            scores = [[*row, row[twin]] for row in [*scores, scores[twin]]]
        rows = [" ".join([letter, *map(spelt, row)]) for letter, row in zip(letters, scores, strict=True)]
        factor = Fraction(scale, shrink)
        remark = [f"# Multiplied by {factor}, like the penalties, to suit EMBOSS."] if factor != 1 else []
        lines += [f"cat > {matrix} <<'END'", *remark, "  " + " ".join(letters), *rows, "END"]
    opening, extending = spelt(terms.opening), spelt(terms.extending)
    words = [tool, "first.fasta", "second.fasta", "-datafile", matrix]
    words += ["-gapopen", opening, "-gapextend", extending]
    if terms.scoring.mode == "global":
        words += ["-endweight", "-endopen", opening, "-endextend", extending]
    elif terms.scoring.mode == "ends-free":
        words += ["-noendweight"]
    return "\n".join([*lines, shlex.join([*words, "-outfile", f"aligned.{tool}"])])


def _decimal(number: Fraction) -> str:
    return repr(float(number)).removesuffix(".0")

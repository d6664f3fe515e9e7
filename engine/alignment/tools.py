"""Other aligners: their defaults, and commands that run them with given weights.

They charge open + (k − 1)·extend for a gap of length k, as a `Scoring` does only with
`open_includes_extend`.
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
    usual = dict(scoring.base_values)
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
    """Return a shell command, or Python that aligns the strings `first` and `second`, for a point.

    The tool's arithmetic stays exact on sequences up to `length`, or else a comment says that it rounds.
    """
    if tool in EMBOSS and (tool == "water") != (scoring.mode == "local"):
        raise InputError(f"EMBOSS {tool} makes no {scoring.mode} alignments.")
    match, mismatch, per_entry, gap, space = scoring.weights(point)
    weights = _ToolWeights(scoring, match, mismatch, per_entry, -gap - space, -space)
    if tool == "biopython":
        return _biopython(weights)
    return _parasail(weights, length) if tool == "parasail" else _emboss(tool, weights, length)


@dataclass(frozen=True)
class _ToolWeights:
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
        """The matrix's name in EMBOSS and parasail, if they have it and it is used unchanged."""
        matrix = self.plain_matrix
        return _SHARED_MATRICES.get(matrix.name) if matrix and not matrix.path else None

    @property
    def letters(self) -> str:
        """The alphabet of the matrix that the tool is given."""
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
        """Return a factor for the weights that keeps scores under `limit`, and whether it makes all whole."""
        scores = [score for row in self.scores for score in row]
        exact = common_denominator([self.opening, self.extending, *scores])
        largest_score = length * max(self.extending, *map(abs, scores)) + 4 * self.opening
        if exact * largest_score < limit:
            return exact, True
        return 1 << max(int(limit / largest_score).bit_length() - 1, 0), exact == 1

    @property
    def preparation(self) -> list[str]:
        """Lines of Python that convert the two strings to capitals, and to the matrix's own letters."""
        expression = "text.upper()"
        if self.scoring.nucleotide:
            expression += '.replace("U", "T")' if "T" in self.letters else '.replace("T", "U")'
        matrix = self.scoring.matrix
        if matrix and matrix.wildcard:
            expression = f're.sub("[^{matrix.letters}]", "{matrix.wildcard}", {expression})'
        return [f"pair = [{expression} for text in (first, second)]"]

    @property
    def imports(self) -> list[str]:
        """The imports that `preparation` needs."""
        return ["import re"] if self.scoring.matrix and self.scoring.matrix.wildcard else []


def _biopython(weights: _ToolWeights) -> str:
    """Return Python that sets up a PairwiseAligner, and runs it."""
    matrix, mode = weights.scoring.matrix, weights.scoring.mode
    lines = [
        *weights.imports,
        "from Bio.Align import PairwiseAligner" + (", substitution_matrices" if matrix else ""),
        "",
        f'aligner = PairwiseAligner(mode="{"local" if mode == "local" else "global"}")',
    ]
    if matrix is None:
        lines.append(f"aligner.match_score = {_decimal(weights.match)}")
        lines.append(f"aligner.mismatch_score = {_decimal(weights.mismatch)}")
    else:
        source = f"read({matrix.path!r})" if matrix.path else f'load("{matrix.name}")'
        if weights.plain_matrix:
            lines.append(f"aligner.substitution_matrix = substitution_matrices.{source}")
        else:
            factor = _decimal(weights.per_entry * matrix.denominator)
            lines += [
                f"matrix = substitution_matrices.{source} * {factor}",
                "for a, b in matrix.keys():",
                f"    matrix[a, b] += {_decimal(weights.match)} if a == b else {_decimal(weights.mismatch)}",
                "aligner.substitution_matrix = matrix",
            ]
    lines.append(f"aligner.open_gap_score = {_decimal(-weights.opening)}")
    lines.append(f"aligner.extend_gap_score = {_decimal(-weights.extending)}")
    if mode == "ends-free":
        lines.append("aligner.end_gap_score = 0")
    return "\n".join([*lines, *weights.preparation, "alignments = aligner.align(*pair)"])


def _parasail(weights: _ToolWeights, length: int) -> str:
    """Return Python that calls parasail, whose matrices, penalties and scores are all 32-bit integers."""
    scores, (scale, exact) = weights.scores, weights.whole_scale(length, 2**29)
    lines = [*weights.imports, "import parasail", ""]
    if scale > 1 or not exact:
        rounded = "" if exact else ", and rounded so that none overflows"
        lines.append(f"# parasail takes whole numbers, so every score is multiplied by {scale}{rounded}.")
    if weights.shared_name and scale == 1:
        lines.append(f"matrix = parasail.{weights.shared_name.lower()}")
    elif weights.shared_name:
        lines += [
            f"matrix = parasail.{weights.shared_name.lower()}.copy()",
            "for i in range(matrix.size):",
            "    for j in range(matrix.size):",
            f"        matrix[i, j] = {scale} * int(matrix.matrix[i, j])",
        ]
    elif weights.scoring.matrix is None:
        whole = f"{round(weights.match * scale)}, {round(weights.mismatch * scale)}"
        lines.append(f'matrix = parasail.matrix_create("{weights.letters}", {whole})')
    else:
        lines += [
            f"matrix = parasail.matrix_create({weights.letters!r}, 0, 0)",
            "for i, row in enumerate([",
            *(f"    {[round(score * scale) for score in row]}," for row in scores),
            "]):",
            "    for j, score in enumerate(row):",
            "        matrix[j, i] = score",
        ]
    kind = {"global": "nw", "ends-free": "sg", "local": "sw"}[weights.scoring.mode]
    costs = f"{round(weights.opening * scale)}, {round(weights.extending * scale)}"
    call = f"result = parasail.{kind}_trace_scan_32(*pair, {costs}, matrix)"
    return "\n".join([*lines, *weights.preparation, call])


def _emboss(tool: Tool, weights: _ToolWeights, length: int) -> str:
    """Return a command for needle or water, after one that writes the matrix if EMBOSS lacks it.

    EMBOSS traces back by comparing sums in single precision, which is exact only for multiples of 1/2ᵏ.
    Other weights are multiplied until they are whole, and halved until they are within its limits.
    """
    scale, exact = weights.whole_scale(length, 2**24)
    shrink = scale if scale.bit_count() == 1 else 1 << scale.bit_length()
    while weights.opening * scale > 100 * shrink or weights.extending * scale > 10 * shrink:
        shrink *= 2

    def formatted(weight: Fraction) -> str:
        return _decimal(Fraction(round(weight * scale), shrink))

    lines = [] if exact else [f"# Rounded to multiples of 1/{shrink}, which single precision adds exactly."]
    if weights.shared_name and shrink == scale:
        matrix = f"E{weights.shared_name}"
    else:
        matrix = "tuned.mat"
        letters, scores = weights.letters, weights.scores
        if weights.scoring.nucleotide and ("T" in letters) != ("U" in letters):
            known = letters.index("T" if "T" in letters else "U")
            letters += "U" if "T" in letters else "T"
            scores = [[*row, row[known]] for row in [*scores, scores[known]]]
        rows = [" ".join([letter, *map(formatted, row)]) for letter, row in zip(letters, scores, strict=True)]
        factor = Fraction(scale, shrink)
        remark = [f"# Multiplied by {factor}, like the penalties, to suit EMBOSS."] if factor != 1 else []
        lines += [f"cat > {matrix} <<'END'", *remark, "  " + " ".join(letters), *rows, "END"]
    opening, extending = formatted(weights.opening), formatted(weights.extending)
    words = [tool, "first.fasta", "second.fasta", "-datafile", matrix]
    words += ["-gapopen", opening, "-gapextend", extending]
    if weights.scoring.mode == "global":
        words += ["-endweight", "-endopen", opening, "-endextend", extending]
    elif weights.scoring.mode == "ends-free":
        words += ["-noendweight"]
    return "\n".join([*lines, shlex.join([*words, "-outfile", f"aligned.{tool}"])])


def _decimal(number: Fraction) -> str:
    return repr(float(number)).removesuffix(".0")

"""What an alignment is worth: five features, their weights, and which two weights are the axes."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np

from engine.alignment.matrices import Matrix, load_matrix
from engine.alignment.pairs import Pair
from engine.arrays import Ints
from engine.errors import InputError
from engine.partition.family import Axis

Model = Literal["affine", "edit"]
Mode = Literal["global", "ends-free", "local"]
Number = float | Fraction

SCORE_LIMIT = 2**61
"""No whole-number score in a kernel may pass this."""
MOST_CELLS = 10**10
"""The product of a pair's lengths. Past it, even one alignment would take many minutes."""
_LARGEST_WEIGHT = 1e6


class Features(NamedTuple):
    """What an alignment's score is linear in. In ends-free mode, the free gaps are not counted."""

    matches: int
    mismatches: int
    matrix: int
    """The sum of the matrix's whole-number entries: divide by its denominator."""
    gaps: int
    spaces: int


class Weight(NamedTuple):
    label: str
    feature: int
    sign: int
    """1 for a reward, and -1 for a cost, which is never negative."""


WEIGHTS: Mapping[Model, Mapping[str, Weight]] = {
    "affine": {
        "match": Weight("match score", 0, 1),
        "mismatch": Weight("mismatch score", 1, 1),
        "matrix": Weight("matrix weight", 2, 1),
        "open": Weight("gap open", 3, -1),
        "extend": Weight("gap extend", 4, -1),
    },
    "edit": {"mismatch": Weight("mismatch cost ρ₁", 1, -1), "space": Weight("space cost ρ₂", 4, -1)},
}


@dataclass(frozen=True)
class Scoring:
    """A model with two of its weights left free. Build one with `affine` or `edit`."""

    model: Model
    mode: Mode
    nucleotide: bool
    matrix: Matrix | None
    free: tuple[str, str]
    box: tuple[Fraction, Fraction, Fraction, Fraction]
    """The range of each free weight: x from, x to, y from, y to."""
    settled: tuple[tuple[str, Fraction], ...]
    """The weights by name. A free one has its untuned value here."""

    def __post_init__(self) -> None:
        for name, low, high in zip(self.free, self.box[::2], self.box[1::2], strict=True):
            if low >= high:
                raise InputError(f"The range of the {self.label(name)} must run from low to high.")
        self.weights(self.box[::2])

    @staticmethod
    def affine(
        *,
        nucleotide: bool = False,
        mode: Mode = "global",
        matrix: Matrix | str | None = None,
        match: Number | None = None,
        mismatch: Number | None = None,
        matrix_weight: Number = 1,
        gap_open: Number = 11,
        gap_extend: Number = 1,
        free: tuple[str, str] = ("open", "extend"),
        box: Sequence[Number] | None = None,
    ) -> "Scoring":
        """Maximise the pairs' scores − open·gaps − extend·spaces.

        Match and mismatch scores replace the usual matrix, or are added to one that is given.
        """
        if matrix is None and match is None and mismatch is None:
            matrix = "NUC.4.4" if nucleotide else "BLOSUM62"
        table = load_matrix(matrix) if isinstance(matrix, str) else matrix
        if table:
            nucleotide = table.nucleotide
        values = {"match": match or 0, "mismatch": mismatch or 0, "open": gap_open, "extend": gap_extend}
        values |= {"matrix": matrix_weight} if table else {}
        if len(set(free) & set(values)) < 2:
            raise InputError(f"The axes must be two different weights out of {', '.join(values)}.")
        stretch = 2 if nucleotide else 1
        ranges = {"open": (0, 30 * stretch), "extend": (0, 5 * stretch), "matrix": (0, 3)}
        ranges |= {"match": (0, 10), "mismatch": (-10, 0)}
        settled = tuple((name, exact(value)) for name, value in values.items())
        limits = box or (*ranges[free[0]], *ranges[free[1]])
        return Scoring("affine", mode, nucleotide, table, free, _exact_box(limits), settled)

    @staticmethod
    def edit(*, nucleotide: bool = False, box: Sequence[Number] | None = None) -> "Scoring":
        """Minimise ρ₁·mismatches + ρ₂·spaces. It is global: with free ends, aligning nothing would win."""
        limits = _exact_box(box or (0, 1, 0, 1))
        return Scoring("edit", "global", nucleotide, None, ("mismatch", "space"), limits, ())

    @property
    def axes(self) -> tuple[Axis, Axis]:
        """Other tools count the first space's cost into that of opening a gap."""
        extend = None if "extend" in self.free else float(dict(self.settled).get("extend", 0))
        across, up = (
            Axis(
                self.label(name), float(low), float(high), plus=("extend", extend) if name == "open" else None
            )
            for name, low, high in zip(self.free, self.box[::2], self.box[1::2], strict=True)
        )
        return across, up

    def label(self, name: str) -> str:
        return WEIGHTS[self.model][name].label

    def values(self, point: Sequence[Number]) -> dict[str, Fraction]:
        """Every weight by name, with the free ones at this point."""
        return dict(self.settled) | dict(zip(self.free, map(exact, point), strict=True))

    def weights(self, point: Sequence[Number]) -> list[Fraction]:
        """What each of the five features adds to the score, at this point."""
        weights = [Fraction(0)] * len(Features._fields)
        for name, value in self.values(point).items():
            label, feature, sign = WEIGHTS[self.model][name]
            if sign < 0 and value < 0:
                raise InputError(f"The {label} cannot be negative: it is a cost, and is subtracted.")
            weights[feature] = sign * value
        weights[2] /= self.matrix.denominator if self.matrix else 1
        return weights

    def score(self, features: Features, point: Sequence[Number]) -> Fraction:
        """The score, or in the edit model the cost."""
        terms = zip(self.weights(point), features, strict=True)
        total = sum((weight * count for weight, count in terms), Fraction(0))
        return -total if self.model == "edit" else total

    def notices(self, pairs: Iterable[Pair]) -> tuple[str, ...]:
        """What to tell the user about letters that the matrix lacks."""
        if self.matrix is None:
            return ()
        letters = {letter for pair in pairs for letter in set(pair.first + pair.second)}
        lacking = sorted(letter for letter in letters if self.matrix.position(letter) < 0)
        treatment = f"counted as {self.matrix.wildcard}" if self.matrix.wildcard else "scored as 0"
        return (f"{self.matrix.name} lacks {', '.join(lacking)}: {treatment}.",) if lacking else ()


@dataclass(frozen=True, eq=False)
class EncodedPair:
    """A pair as the kernels take it: letters are numbered, and equal numbers are a match."""

    pair: Pair
    mode: Mode
    first: Ints
    second: Ints
    table: Ints
    """The matrix's entries by the letters' numbers."""

    @staticmethod
    def of(pair: Pair, scoring: Scoring) -> "EncodedPair":
        if len(pair.first) * len(pair.second) > MOST_CELLS:
            raise InputError(
                f"Sequences of {len(pair.first):,} and {len(pair.second):,} letters are too long to align "
                f"exactly: the product of their lengths may be at most {MOST_CELLS:,}."
            )
        text = pair.first + pair.second
        text = text.replace("U", "T") if scoring.nucleotide else text
        symbols, codes = np.unique(np.frombuffer(text.encode(), np.uint8), return_inverse=True)
        letters = "".join(map(chr, symbols))
        table = scoring.matrix.among(letters) if scoring.matrix else np.zeros((len(letters),) * 2, np.int64)
        first, second = np.split(codes.astype(np.int64), [len(pair.first)])
        return EncodedPair(pair, scoring.mode, first, second, table)

    @property
    def cells(self) -> int:
        return (len(self.first) + 1) * (len(self.second) + 1)

    @property
    def reach(self) -> list[int]:
        """How often each weight can add to a value in the table: the bound that sets the integer width."""
        pairs = min(len(self.first), len(self.second)) + 1
        entry = int(np.abs(self.table).max(initial=1))
        return [pairs, pairs, pairs * entry, 4, len(self.first) + len(self.second) + 2]

    def integer_weights(self, weights: Sequence[Fraction]) -> tuple[Ints, int]:
        """The weights as whole numbers, and their scale. Any too long for 64 bits lose their last digits."""
        size = sum(abs(weight) * reach for weight, reach in zip(weights, self.reach, strict=True))
        scale = common_denominator(weights)
        if scale * size > SCORE_LIMIT:
            scale = 10 ** math.floor(math.log10(SCORE_LIMIT / size))
        return np.array([round(weight * scale) for weight in weights], np.int64), scale


def common_denominator(numbers: Iterable[Fraction]) -> int:
    return math.lcm(*(number.denominator for number in numbers))


def exact(number: Number) -> Fraction:
    """The fraction that a float is meant as: 0.1 is 1/10, and 1/3 is a third."""
    if not -_LARGEST_WEIGHT <= number <= _LARGEST_WEIGHT:
        raise InputError(f"A weight must be a number between −1,000,000 and 1,000,000, not {number}.")
    if not isinstance(number, float):
        return Fraction(number)
    simple = Fraction(number).limit_denominator(10**6)
    return simple if float(simple) == number else Fraction(str(number))


def _exact_box(limits: Sequence[Number]) -> tuple[Fraction, Fraction, Fraction, Fraction]:
    x_low, x_high, y_low, y_high = map(exact, limits)
    return x_low, x_high, y_low, y_high

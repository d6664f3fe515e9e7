"""How an alignment is scored: five features, their weights, and which two weights are the axes."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from string import ascii_uppercase
from typing import Literal, NamedTuple

import numpy as np

from engine.alignment.matrices import Matrix, load_matrix
from engine.alignment.pairs import Pair
from engine.arrays import Ints
from engine.errors import InputError
from engine.partition.slices import Slice
from engine.partition.space import Parameter, ParameterSpace, Point

Model = Literal["affine", "edit"]
Mode = Literal["global", "ends-free", "local"]
Number = float | Fraction

SCORE_LIMIT = 2**61
"""No whole-number score in a kernel may pass this."""
MAX_CELLS = 10**10
"""The product of a pair's lengths. Past it, even one alignment would take many minutes."""
OPEN_BELOW_EXTEND = "The gap open includes the first space, so it must be at least the gap extend"

_MAX_WEIGHT = 1e6
_LETTERS = "*" + ascii_uppercase


class Features(NamedTuple):
    """What an alignment's score is linear in. In ends-free mode, the free gaps are not counted."""

    matches: int
    mismatches: int
    matrix: int
    """The sum of the matrix's whole-number entries: divide by its denominator."""
    gaps: int
    spaces: int


class Weight(NamedTuple):
    """A parameter of a model."""

    label: str
    feature: int
    """The index in `Features` of the count that it multiplies."""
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
    base_values: tuple[tuple[str, Fraction], ...]
    """The weights by name. A free one has its untuned value here."""
    open_includes_extend: bool = False
    """Whether a gap of length k costs open + (k − 1)·extend, as other tools count, or open + k·extend."""

    def __post_init__(self) -> None:
        for name, low, high in zip(self.free, self.box[::2], self.box[1::2], strict=True):
            if low >= high:
                raise InputError(f"The range of the {self.label(name)} must run from low to high.")
        self._check_costs(self.values(self.box[::2]))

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
        open_includes_extend: bool = False,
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
        base_values = tuple((name, exact(value)) for name, value in values.items())
        limits = _exact_box(box or [end for name in free for end in _default_range(name, nucleotide)])
        return Scoring("affine", mode, nucleotide, table, free, limits, base_values, open_includes_extend)

    @staticmethod
    def edit(*, nucleotide: bool = False, box: Sequence[Number] | None = None) -> "Scoring":
        """Minimise ρ₁·mismatches + ρ₂·spaces. It is global: with free ends, aligning nothing would win."""
        limits = _exact_box(box or (0, 1, 0, 1))
        base_values = (("mismatch", Fraction(1)), ("space", Fraction(1)))
        return Scoring("edit", "global", nucleotide, None, ("mismatch", "space"), limits, base_values)

    @property
    def space(self) -> ParameterSpace:
        """All its weights. The free ones range over the box, and the others over their default ranges."""
        names = list(dict(self.base_values))
        # Beside a matrix, the match and mismatch scores are corrections of either sign.
        ranges: dict[str, Sequence[Number]] = (
            dict.fromkeys(("match", "mismatch"), (-5, 5)) if self.matrix else {}
        )
        ranges |= zip(self.free, (self.box[:2], self.box[2:]), strict=True)
        ends = [ranges.get(name) or _default_range(name, self.nucleotide) for name in names]
        parameters = tuple(
            Parameter(self.label(name), float(low), float(high))
            for name, (low, high) in zip(names, ends, strict=True)
        )
        at_least = (names.index("open"), names.index("extend")) if self.open_includes_extend else None
        return ParameterSpace(parameters, at_least)

    def label(self, name: str) -> str:
        """Return the parameter's name for a short name, such as "gap open" for "open"."""
        return WEIGHTS[self.model][name].label

    def point(self, **changes: float) -> Point:
        """Return the weights as a point of `space`, with some of them changed."""
        return tuple(float(changes.get(name, value)) for name, value in self.base_values)

    def through(self, point: Sequence[float]) -> "Scoring":
        """Return the scoring whose weights are those at a point of `space`."""
        return replace(self, base_values=tuple(zip(dict(self.base_values), map(exact, point), strict=True)))

    def on(self, plane: Slice) -> "Scoring":
        """Return the scoring whose free weights, box and other weights are those of a plane of `space`."""
        across, up = (list(dict(self.base_values))[plane.space.index(name)] for name in plane.names)
        box = _exact_box([end for axis in plane.axes for end in (axis.low, axis.high)])
        return replace(self.through(plane.point_at((0, 0))), free=(across, up), box=box)

    def values(self, point: Sequence[Number] = ()) -> dict[str, Fraction]:
        """Return every weight by name, with the free ones at this point of the plane, if one is given."""
        return dict(self.base_values) | dict(zip(self.free, map(exact, point), strict=False))

    def weights(self, point: Sequence[Number] = ()) -> list[Fraction]:
        """Return what each of the five features adds to the score, refusing a cost that is negative."""
        values = self.values(point)
        self._check_costs(values)
        if self.open_includes_extend and values["open"] < values["extend"]:
            raise InputError(f"{OPEN_BELOW_EXTEND}.")
        return self.unchecked_weights(point)

    def unchecked_weights(self, point: Sequence[Number]) -> list[Fraction]:
        """Return `weights` at any point of the plane. They are an affine function of it."""
        weights = [Fraction(0)] * len(Features._fields)
        for name, value in self.values(point).items():
            weights[WEIGHTS[self.model][name].feature] = WEIGHTS[self.model][name].sign * value
        weights[2] /= self.matrix.denominator if self.matrix else 1
        weights[3] -= weights[4] * self.open_includes_extend
        return weights

    def _check_costs(self, values: Mapping[str, Fraction]) -> None:
        for name, value in values.items():
            if WEIGHTS[self.model][name].sign < 0 and value < 0:
                raise InputError(
                    f"The {self.label(name)} cannot be negative: it is a cost, and is subtracted."
                )

    def score(self, features: Features, point: Sequence[Number]) -> Fraction:
        """Return the score at a point of the plane, or in the edit model the cost."""
        terms = zip(self.unchecked_weights(point), features, strict=True)
        total = sum((weight * count for weight, count in terms), Fraction(0))
        return -total if self.model == "edit" else total

    def notices(self, pairs: Iterable[Pair]) -> tuple[str, ...]:
        """Return what to tell the user about letters that the matrix lacks."""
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
        if len(pair.first) * len(pair.second) > MAX_CELLS:
            raise InputError(
                f"Sequences of {len(pair.first):,} and {len(pair.second):,} letters are too long to align "
                f"exactly: the product of their lengths may be at most {MAX_CELLS:,}."
            )
        text = pair.first + pair.second
        text = text.replace("U", "T") if scoring.nucleotide else text
        letters = "".join(letter for letter in _LETTERS if letter in text)
        numbering = bytes.maketrans(letters.encode(), bytes(range(len(letters))))
        codes = np.frombuffer(text.encode().translate(numbering), np.uint8).astype(np.int64)
        table = _entries(scoring.matrix, letters)
        return EncodedPair(pair, scoring.mode, codes[: len(pair.first)], codes[len(pair.first) :], table)

    @property
    def cells(self) -> int:
        """The size of the dynamic program's table."""
        return (len(self.first) + 1) * (len(self.second) + 1)

    @cached_property
    def feature_bounds(self) -> tuple[int, ...]:
        """How often each weight can add to a value in the table. It sets the width of the integers."""
        pairs = min(len(self.first), len(self.second)) + 1
        entry = int(np.abs(self.table).max(initial=1))
        return pairs, pairs, pairs * entry, 4, len(self.first) + len(self.second) + 2

    def integer_weights(self, weights: Sequence[Fraction]) -> tuple[Ints, int]:
        """Return the weights as whole numbers, and their scale. Any too long for 64 bits are rounded."""
        size = sum(abs(weight) * bound for weight, bound in zip(weights, self.feature_bounds, strict=True))
        scale = common_denominator(weights)
        if scale * size > SCORE_LIMIT:
            scale = 10 ** math.floor(math.log10(SCORE_LIMIT / size))
        return np.array([round(weight * scale) for weight in weights], np.int64), scale


@lru_cache(maxsize=256)
def _entries(matrix: Matrix | None, letters: str) -> Ints:
    """Return a matrix's entries for some letters, or zeros. Most pairs have the same letters."""
    return matrix.among(letters) if matrix else np.zeros((len(letters),) * 2, np.int64)


def common_denominator(numbers: Iterable[Fraction]) -> int:
    return math.lcm(*(number.denominator for number in numbers))


def exact(number: Number) -> Fraction:
    """Return the fraction that a float stands for: 0.1 is 1/10, and 1/3 is a third."""
    if not -_MAX_WEIGHT <= number <= _MAX_WEIGHT:
        raise InputError(f"A weight must be a number between −1,000,000 and 1,000,000, not {number}.")
    if not isinstance(number, float):
        return Fraction(number)
    simple = Fraction(number).limit_denominator(10**6)
    return simple if float(simple) == number else Fraction(str(number))


def _default_range(name: str, nucleotide: bool) -> tuple[int, int]:
    factor = 2 if nucleotide else 1
    ranges = {"open": (0, 30 * factor), "extend": (0, 5 * factor), "matrix": (0, 3)}
    return {**ranges, "match": (0, 10), "mismatch": (-10, 0)}[name]


def _exact_box(limits: Sequence[Number]) -> tuple[Fraction, Fraction, Fraction, Fraction]:
    x_low, x_high, y_low, y_high = map(exact, limits)
    return x_low, x_high, y_low, y_high

"""Two sequences to align, and the reference alignment that judges the result."""

import hashlib
import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Ints
from engine.errors import InputError
from engine.instances import Sequences

NUCLEOTIDE_CODES = "ACGTUNRYSWKMBDHVX"
_MAX_DRAWS = 2000


@dataclass(frozen=True)
class Pair:
    """Two upper-case sequences without gaps."""

    first: str
    second: str
    names: tuple[str, str] = ("first", "second")
    reference: tuple[str, str] | None = None
    """The true alignment, as two gapped rows. Only columns with two upper-case letters count."""
    places: tuple[int, int] = (0, 1)
    """The indices of the two in their family."""

    def __post_init__(self) -> None:
        if foreign := re.search("[^A-Z*]", self.first + self.second):
            raise InputError(f"A sequence holds “{foreign[0]}”, which is not one of the letters A to Z.")

    @staticmethod
    def of(family: Sequences, first: int = 0, second: int = 1) -> "Pair":
        """Return two sequences of a family, with their rows as the reference if the family is aligned."""
        if len(family.rows) < 2:
            raise InputError("An alignment needs two sequences, and there is only one.")
        for index in (first, second):
            if not 0 <= index < len(family.rows):
                raise InputError(f"There is no sequence {index + 1}: the family has {len(family.rows)}.")
        top, bottom = family.rows[first], family.rows[second]
        if top.islower() and all(row == row.lower() for row in family.rows):
            top, bottom = top.upper(), bottom.upper()
        names = (family.names[first], family.names[second])
        reference = (top, bottom) if family.aligned else None
        return Pair(ungapped(top), ungapped(bottom), names, reference, (first, second))

    @cached_property
    def digest(self) -> str:
        """A hash of all its fields."""
        return hashlib.sha256(repr(self).encode()).hexdigest()

    @cached_property
    def partners(self) -> Ints:
        """For each letter of the first sequence, the letter that the reference pairs it with, or −1."""
        partners = np.full(len(self.first), -1, np.int64)
        if self.reference:
            rows = np.array([np.frombuffer(row.encode(), np.uint8) for row in self.reference])
            places = np.cumsum(rows != ord("-"), axis=1) - 1
            counted = ((rows >= ord("A")) & (rows <= ord("Z"))).all(axis=0)
            partners[places[0, counted]] = places[1, counted]
        return partners

    @cached_property
    def reference_pairs(self) -> int:
        """The number of letter pairs in the reference, which is the denominator of accuracy."""
        return int(np.count_nonzero(self.partners >= 0))


def ungapped(row: str) -> str:
    """Return a row's letters in upper case."""
    return row.replace("-", "").upper()


def looks_nucleotide(rows: Iterable[str]) -> bool:
    """Return whether these are DNA or RNA: nearly all bases, or mostly so and the rest ambiguity codes."""
    letters = ungapped("".join(rows))
    needed = 0.9 if letters.strip(NUCLEOTIDE_CODES) else 0.7
    return sum(map(letters.count, "ACGTUN")) >= needed * len(letters)


def draw_pairs(family: Sequences, count: int, seed: int = 0) -> tuple[Pair, ...]:
    """Draw uniformly up to `count` pairs whose sequences differ and whose accuracy is defined.

    The draw depends only on the family and the seed, and a larger count only adds to it.
    """
    places: dict[str, int] = {}
    for index, row in enumerate(family.rows):
        places.setdefault(ungapped(row), index)
    distinct = list(places.values())
    drawn: list[Pair] = []
    for first, second in _shuffled_pairs(len(distinct), random.Random(f"{seed} {family.rows}")):
        if len(drawn) == count or not family.aligned:
            break
        pair = Pair.of(family, distinct[first], distinct[second])
        if pair.reference_pairs:
            drawn.append(pair)
    return tuple(drawn)


def _shuffled_pairs(size: int, generator: random.Random) -> Iterator[tuple[int, int]]:
    """Yield distinct pairs of indices below `size`, in random order."""
    seen: set[tuple[int, int]] = set()
    while len(seen) < min(size * (size - 1) // 2, _MAX_DRAWS):
        first, second = sorted(generator.sample(range(size), 2))
        if (first, second) not in seen:
            seen.add((first, second))
            yield first, second

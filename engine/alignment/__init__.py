"""Pairwise sequence alignment, and exactly how it depends on two of its weights."""

from functools import lru_cache

from engine.alignment.family import AlignmentFamily
from engine.alignment.pairs import Pair, draw_pairs, looks_nucleotide, ungapped
from engine.alignment.regions import ExactPiece, ExactRegion
from engine.alignment.scoring import Features, Scoring
from engine.alignment.traceback import Alignment
from engine.partition.pieces import Partition
from engine.work import INLINE, Work

__all__ = [
    "Alignment",
    "AlignmentFamily",
    "ExactPiece",
    "ExactRegion",
    "Features",
    "Pair",
    "Scoring",
    "draw_pairs",
    "looks_nucleotide",
    "partition",
]

_family = lru_cache(maxsize=16)(AlignmentFamily)
"""A family keeps its slice, which takes longer to build than a short pair takes to partition."""


def partition(
    first: str, second: str, scoring: Scoring | None = None, work: Work = INLINE
) -> Partition[Alignment]:
    """Find every region of the plane of two weights for two sequences, as `ExactRegion`s.

    By default the `scoring` is global alignment with affine gaps.

    >>> len(partition("kitten", "sitting", Scoring.edit()).regions)
    2
    """
    scoring = scoring or Scoring.affine(nucleotide=looks_nucleotide((first, second)))
    family = _family(scoring)
    return family.partition(Pair(ungapped(first), ungapped(second)), family.slice, work)

"""The results on one instance: those of `partition`, `mwis` and `align`."""

from dataclasses import dataclass, field
from fractions import Fraction
from math import inf
from typing import Any, cast

import numpy as np

from ddad_gui.library.results import Result
from engine.arrays import Floats

_LINE = "one axis; see `regions`"
_PLANE = "two axes; see `pieces`"


@dataclass(frozen=True)
class Piece:
    """An interval of the parameter with one outcome. Sets and tuples in the outcome have become lists.

    Where the utility varies, ``utility`` is its best on the piece, and ``curve`` has rows of (x, utility).
    For a list of choices, ``low`` and ``high`` are indices into it.
    """

    low: float
    high: float
    utility: float
    outcome: Any
    curve: Floats | None = field(default=None, repr=False, compare=False)


@dataclass(frozen=True, eq=False)
class Region:
    """A part of the plane with one outcome. Each polygon has a row of (x, y) for each corner.

    Where the utility slopes, ``utility`` is its best, and ``plane`` is (c, a, b) for c + a·x + b·y.
    """

    polygons: list[Floats]
    utility: float
    outcome: Any
    plane: list[float] | None = None


def _polygons(region: dict[str, Any]) -> list[Floats]:
    """Return the polygons of a region of the JSON as arrays."""
    return [np.array(corners, float) for corners in region["polygons"]]


class PartitionResult(Result, studies=["explore"]):
    """The outcomes of your algorithm on one instance, over the ranges of its parameters."""

    @property
    def exact(self) -> bool:
        """Whether the map is exact. If it was sampled instead, ``notices`` says why."""
        return bool(self._json["exact"])

    @property
    def error_share(self) -> float | None:
        """For a sampled map, the share of fresh random points at which it was wrong."""
        return cast(float | None, self._json["error_share"])

    @property
    def axes(self) -> list[str]:
        """The names of the one or two parameters that the map shows."""
        return list(self._json["axes"])

    def value_at(self, **parameters: Any) -> float:
        """Return the utility or cost at a point, read from the map. The algorithm is not run."""
        return float(self._answer.result.value_at(parameters))

    @property
    def pieces(self) -> list[Piece]:
        """With one axis, the pieces from left to right."""
        return [
            Piece(
                each["range"][0],
                each["range"][1],
                each["utility"],
                each["outcome"],
                np.array(each["curve"]) if "curve" in each else None,
            )
            for each in self._value("pieces", _LINE)
        ]

    @property
    def regions(self) -> list[Region]:
        """With two axes, the regions."""
        return [
            Region(_polygons(e), e["utility"], e["outcome"], e.get("plane"))
            for e in self._value("regions", _PLANE)
        ]


@dataclass(frozen=True)
class MwisPiece:
    """An interval of alpha on which the greedy rule returns one set. Vertices count from 0."""

    low: float
    high: float
    vertices: list[int]
    weight: float


@dataclass(frozen=True, eq=False)
class MwisRegion:
    """A part of the (alpha, beta) plane on which the greedy rule returns one set."""

    polygons: list[Floats]
    vertices: list[int]
    weight: float


class MwisResult(Result, studies=["mwis"]):
    """The independent sets that the greedy rule returns on one graph."""

    @property
    def exact(self) -> bool:
        """Whether every set was found. A plane that passes its budget is sampled."""
        return bool(self._json.get("exact", True))

    @property
    def pieces(self) -> list[MwisPiece]:
        """Without ``beta`` and ``at``, the pieces in order of alpha."""
        return [
            MwisPiece(
                e["alpha"][0], inf if e["alpha"][1] is None else e["alpha"][1], e["vertices"], e["weight"]
            )
            for e in self._value("pieces", "a call without `beta` and `at`")
        ]

    @property
    def regions(self) -> list[MwisRegion]:
        """With ``beta``, the regions."""
        return [
            MwisRegion(_polygons(e), e["vertices"], e["weight"]) for e in self._value("regions", "`beta`")
        ]

    @property
    def vertices(self) -> list[int]:
        """With ``at``, the set that the rule returns there."""
        return list(self._value("vertices", "`at`"))

    @property
    def weight(self) -> float:
        """With ``at``, the weight of that set."""
        return float(self._member("weight", "`at`"))


@dataclass(frozen=True)
class AlignmentRegion:
    """A convex polygon of weights on which one alignment is optimal. ``accuracy`` needs a reference."""

    polygon: list[tuple[Fraction, Fraction]]
    alignment: tuple[str, str]
    accuracy: float | None


class AlignResult(Result, studies=["align"]):
    """The optimal alignments of two sequences."""

    @property
    def exact(self) -> bool:
        """Always true, since the regions are found in rational arithmetic."""
        return True

    @property
    def regions(self) -> list[AlignmentRegion]:
        """Without ``at``, the regions."""
        return [
            AlignmentRegion(
                [(Fraction(x), Fraction(y)) for x, y in each["polygon"]],
                tuple(each["alignment"]),
                each["accuracy"],
            )
            for each in self._value("regions", "a call without `at`")
        ]

    @property
    def alignment(self) -> tuple[str, str]:
        """With ``at``, the two rows of an optimal alignment."""
        first, second = self._member("alignment", "`at`")
        return first, second

    @property
    def score(self) -> float:
        """With ``at``, the optimal score, or the least cost in the edit model."""
        return float(self._member("score", "`at`"))

"""A pair's regions as the explorer takes them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from typing import cast

from ddad_gui.studies.alignment.settings import AlignSettings, AlignView
from ddad_gui.studies.explorer.exploration import Exploration, LineView
from ddad_gui.studies.explorer.wording import size_text
from ddad_gui.studies.study import AnyScene, Scene
from engine.alignment import Alignment, AlignmentFamily, ExactPiece, ExactRegion, Pair, Scoring, regions
from engine.alignment.census import is_short
from engine.alignment.scoring import exact
from engine.partition.pieces import Partition, Piece
from engine.partition.space import Parameter, Point
from engine.words import count, number, shortened
from engine.work import Work

_MEASURE_NAMES = {"accuracy": "accuracy Q", "matrix": "matrix score"}
_SLOW_CELLS = 25_000_000
"""One alignment takes a noticeable time if the product of the two lengths is greater."""


def _is_strictly_inside(region: ExactRegion, point: Point) -> bool:
    """Return whether a point lies inside a region and not on its edge, in exact arithmetic."""
    x, y = map(exact, point)
    around = [(corner_x - x, corner_y - y) for corner_x, corner_y in region.corners]
    return all(a * d > b * c for (a, b), (c, d) in pairwise([*around, around[0]]))


@dataclass(frozen=True, eq=False)
class _RatioView(LineView):
    """The edit model's ρ₂/ρ₁, each value of which is a ray of the plane."""

    @property
    def ends(self) -> None:
        return None

    def coordinates(self, t: float) -> Point:
        """Return a point on the ray and well within the box, whose ratio is t exactly."""
        across, up = self.slice.axes
        reach = Fraction(f"{0.8 / max(1 / across.high, t / up.high):.1g}")
        return float(reach), float(reach * exact(t))

    def position(self, coordinates: Sequence[float]) -> float | None:
        return coordinates[1] / coordinates[0] if coordinates[0] else None


@dataclass(frozen=True, eq=False)
class PairExploration(Exploration[Pair, Alignment]):
    family: AlignmentFamily
    find_regions: Callable[[Work], Partition[Alignment]]
    """Partitions the whole plane, also where one point was asked for."""

    def features(self, alignment: Alignment) -> dict[str, float]:
        """Return the measures that apply, by the names that the JSON gives them."""
        found: dict[str, float] = {} if alignment.accuracy is None else {"accuracy": alignment.accuracy}
        found |= alignment.features._asdict()
        if matrix := self.scoring.matrix:
            found["matrix"] /= matrix.denominator
        else:
            del found["matrix"]
        return found

    def measures(self, outcome: Alignment) -> dict[str, float]:
        found = self.features(outcome)
        if self.scoring.model == "edit":
            del found["gaps"]  # They cost nothing there.
        return {_MEASURE_NAMES.get(name, name): value for name, value in found.items()}

    @property
    def measure(self) -> str:
        """The accuracy if there is a reference, or else the feature by which gaps are charged."""
        if self.instance.reference_pairs:
            return self.family.utility_name
        return "spaces" if self.scoring.model == "edit" else "gaps"

    @property
    def headline(self) -> str:
        names = (self.instance.first, self.instance.second) if self.is_short else self.names()
        return f"{' against '.join(names)}: {self.finding(self.partition)}."

    def finding(self, partition: Partition[Alignment]) -> str:
        values = list(map(self.value, partition.outcomes))
        low, high = min(values), max(values)
        if self.shows_utility:
            span = f"{low:.3f}" if low == high else f"from {low:.3f} to {high:.3f}"
            return f"{size_text(partition)}, with accuracy Q {span}"
        start = f"{number(low)} to " if low < high else ""
        return f"{size_text(partition)}, with {start}{self.value_label(high, named=True)}"

    def outcome_label(self, outcome: Alignment) -> Sequence[str]:
        return outcome.rows if self.is_short and outcome.rows[0] else ()

    def value_label(self, value: float, named: bool) -> str:
        if self.shows_utility:
            return f"{'Q = ' * named}{value:.2f}"
        return count(int(value), self.measure.removesuffix("s"))

    def start(self, figure: str) -> Point:
        """Return the best-known setting. A figure with a map moves it off any boundary that it is on."""
        return self._default if figure in ("alignment", "table") else self._inside_near_default

    def default_line(self) -> tuple[Point, Point] | LineView:
        if self.scoring.model == "edit":
            return _RatioView(self.slice, replace(self.line_plot(regions.ratios(self.partition)), reach=1))
        return super().default_line()

    def outcome_at(self, scene: AnyScene, point: Point) -> Alignment:
        """Read the alignment from the map, and align only on a boundary."""
        coordinates = self.slice.coordinates(point)
        near = self.map.region_at(coordinates) if self.axes else None
        if near is not None and (
            not self.partition.finished or _is_strictly_inside(self.regions[near], coordinates)
        ):
            return self.regions[near].outcome
        return self.family.run(self.instance, point, scene.work)

    def piece_text(self, axis: Parameter, piece: Piece[Alignment]) -> str:
        """Write a piece's ends as fractions."""
        ends = cast(ExactPiece, piece).ends
        low, high = ("∞" if end is None else str(end).replace("-", "−") for end in ends)
        return f"{axis.name} from {low} to {high}"

    @property
    def slow(self) -> bool:
        return len(self.instance.first) * len(self.instance.second) > _SLOW_CELLS

    @property
    def is_short(self) -> bool:
        """Whether both sequences are short enough to show letter by letter."""
        return is_short(self.instance)

    @property
    def scoring(self) -> Scoring:
        return self.family.scoring

    @property
    def regions(self) -> tuple[ExactRegion, ...]:
        return cast(tuple[ExactRegion, ...], self.partition.regions)

    def names(self, longest: int = 22) -> list[str]:
        """Return the two sequences' names, shortened."""
        return [shortened(name, longest) for name in self.instance.names]

    @property
    def _default(self) -> Point:
        return self.slice.clamp(self.slice.coordinates(next(iter(self.family.defaults.values()))))

    @cached_property
    def _inside_near_default(self) -> Point:
        """The default if it is inside a region. Otherwise a point in one there, with its alignment if any."""
        near = self.map.regions_at(self._default)
        if not near or _is_strictly_inside(self.regions[near[0]], self._default):
            return self._default
        usual = self.at_defaults.get(next(iter(self.family.defaults)))
        return self.inside(
            max(near, key=lambda at: (self.regions[at].outcome == usual, self.map.area_shares[at]))
        )


PairScene = Scene[AlignSettings, AlignView, PairExploration]

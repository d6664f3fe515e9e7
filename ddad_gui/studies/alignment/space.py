"""A pair's parameter space, as the explorer takes it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import ClassVar, cast

from ddad_gui.studies.alignment.settings import AlignSettings, AlignView
from ddad_gui.studies.explorer.exploration import Exploration, LineView
from ddad_gui.studies.explorer.line_plot import LinePlot
from ddad_gui.studies.explorer.wording import size_text
from ddad_gui.studies.study import AnyScene, Scene
from engine.alignment import Alignment, AlignmentFamily, ExactPiece, ExactRegion, Pair, Scoring, regions
from engine.alignment.census import is_short
from engine.alignment.scoring import exact
from engine.partition.pieces import Partition, Piece
from engine.partition.space import Parameter, Point
from engine.words import number, shortened
from engine.work import Work

ACCURACY = "accuracy Q"
_MEASURES = {"accuracy": ACCURACY, "matrix": "matrix score"}
_LONG_CELLS = 25_000_000


def fraction_text(value: Fraction | None) -> str:
    return "∞" if value is None else str(value).replace("-", "−")


def holds(region: ExactRegion, point: Point) -> bool:
    """Whether the point is strictly inside, in exact arithmetic."""
    x, y = map(exact, point)
    around = [(corner_x - x, corner_y - y) for corner_x, corner_y in region.corners]
    return all(a * d > b * c for (a, b), (c, d) in pairwise([*around, around[0]]))


@dataclass(frozen=True, eq=False)
class _Ratio(LineView):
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
    LONG_NAMES: ClassVar[Mapping[str, str]] = {"gaps": "gaps (runs of spaces)"}

    family: AlignmentFamily
    setup: str
    whole: Callable[[Work], Partition[Alignment]]
    """Finds all the regions, also where one point was asked for."""

    def features(self, alignment: Alignment) -> dict[str, float]:
        """The measures that apply, by the names that JSON and the flags give them."""
        found: dict[str, float] = {} if alignment.accuracy is None else {"accuracy": alignment.accuracy}
        found |= alignment.features._asdict()
        if matrix := self.scoring.matrix:
            found["matrix"] /= matrix.denominator
        else:
            del found["matrix"]
        return found

    def measures(self, outcome: Alignment) -> dict[str, float]:
        return {_MEASURES.get(name, name): value for name, value in self.features(outcome).items()}

    def shown_measure(self, scene: AnyScene) -> str:
        """The user's choice, if it applies. Else accuracy, or the feature that gaps are charged by."""
        offered = self.features(self.regions[0].outcome)
        wishes = (scene.view.colour, "accuracy", "spaces" if self.scoring.model == "edit" else "gaps")
        return next(_MEASURES.get(name, name) for name in wishes if name in offered)

    def headline(self, scene: AnyScene) -> str:
        pair = self.instance
        names = " against ".join((pair.first, pair.second) if is_short(pair) else self.names())
        return f"{names} has {size_text(self.partition)}; {self.finding(scene, self.partition)}."

    def caption(self, scene: AnyScene) -> str:
        return self.setup

    def finding(self, scene: AnyScene, partition: Partition[Alignment]) -> str:
        name = self.shown_measure(scene)
        values = self.values(name, partition)
        low, high = (
            f"{value:.3f}" if name == ACCURACY else number(value, 7) for value in (min(values), max(values))
        )
        subject = name if name == ACCURACY else f"the {'' if name == 'matrix score' else 'number of '}{name}"
        if low == high:
            return f"{subject} is {low} throughout"
        usual = [
            f", and is {each.accuracy:.3f} at the {default} setting"
            for default, each in self.at_defaults.items()
        ]
        return f"{subject} runs from {low} to {high}{''.join(usual[: name == ACCURACY])}"

    def special_line(self, measure: str) -> LineView | None:
        if self.scoring.model != "edit":
            return None
        ratios = regions.ratios(self.partition)
        return _Ratio(self.slice, LinePlot.of(ratios, self.values(measure, ratios)))

    def outcome_at(self, scene: AnyScene, point: Point) -> Alignment:
        """Strictly inside a region there is no need to align."""
        coordinates = self.slice.coordinates(point)
        near = self.map.region_at(coordinates) if self.axes else None
        if near is not None and (holds(self.regions[near], coordinates) or not self.partition.finished):
            return self.regions[near].outcome
        return self.family.run(self.instance, point, scene.work)

    def piece_text(self, axis: Parameter, piece: Piece[Alignment]) -> str:
        low, high = map(fraction_text, cast(ExactPiece, piece).ends)
        return f"{axis.name} from {low} to {high}"

    @property
    def start(self) -> Point:
        return self.slice.clamp(self.slice.coordinates(next(iter(self.family.defaults.values()))))

    @property
    def slow(self) -> bool:
        return len(self.instance.first) * len(self.instance.second) > _LONG_CELLS

    @property
    def scoring(self) -> Scoring:
        return self.family.scoring

    @property
    def regions(self) -> tuple[ExactRegion, ...]:
        return cast(tuple[ExactRegion, ...], self.partition.regions)

    def names(self, longest: int = 22) -> list[str]:
        return [shortened(name, longest) for name in self.instance.names]


PairScene = Scene[AlignSettings, AlignView, PairExploration]

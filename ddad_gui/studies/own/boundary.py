"""What happens at the boundary under the cursor: the runs on its two sides, and the code that parts them."""

from dataclasses import dataclass, replace

from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.cursor import Crossing
from ddad_gui.studies.own.exploration import Failure, OwnScene, try_run
from engine.errors import AlgorithmError
from engine.partition.space import Point
from engine.tracing.outcomes import Outcome
from engine.tracing.trace import Flip

_CLOSE = 1e-9
"""The runs on the two sides are at most this share of the axis away from the boundary."""
_REACHES = (_CLOSE, 1e-7, 1e-5, 1e-3, 4e-3, 1.6e-2)
"""The shares of the axis within which it is looked for. A sampled picture draws it only roughly."""


@dataclass(frozen=True)
class Boundary:
    crossing: Crossing
    """Its outcomes are those of plain runs just beside it, so their numbers are the limits there."""
    positions: tuple[float, float]
    """Where on the crossing's line those runs are."""

    @property
    def points(self) -> list[Point]:
        """The same in all the parameters."""
        return [self.crossing.line.point_at((t,)) for t in self.positions]


def boundary_at_cursor(scene: OwnScene) -> Boundary | None:
    """Return the boundary that the cursor is on, if it is on one and plain runs confirm it."""
    if (crossing := cursor.crossing(scene)) is None:
        return None
    return scene.memo((Boundary, crossing.line, crossing.t), lambda: _locate(scene, crossing))


def _locate(scene: OwnScene, crossing: Crossing) -> Boundary | None:
    """Widen an interval round the drawn boundary until its ends differ, then narrow it by bisection."""
    result, line, [axis] = scene.result, crossing.line, crossing.line.axes
    middle = float(axis.to_unit(crossing.t))

    def position(share: float) -> float:
        return float(axis.nearest(axis.from_unit(share)))

    def run(share: float) -> Outcome:
        return try_run(result.family, result.instance, line.point_at((position(share),)), scene.work)

    def located(low: float, high: float) -> Boundary:
        return Boundary(replace(crossing, before=run(low), after=run(high)), (position(low), position(high)))

    decisions = result.family.decisions
    if decisions(crossing.before) == decisions(crossing.after):
        # Only numbers change here, which bisection could not tell from their steady change nearby.
        return located(middle - _CLOSE, middle + _CLOSE)
    for reach in _REACHES:
        low, high = middle - reach, middle + reach
        if (before := decisions(run(low))) != decisions(run(high)):
            while high - low > 3 * _CLOSE:
                half = (low + high) / 2
                low, high = (half, high) if decisions(run(half)) == before else (low, half)
            return located(low, high)
    return None


def flip_at(scene: OwnScene, boundary: Boundary) -> Flip | None:
    """Return the comparison whose answer changes at a boundary, if the code there can be traced."""
    result, crossing, (low, high) = scene.result, boundary.crossing, boundary.positions

    def traced() -> Flip | None:
        if any(isinstance(each.key, Failure) for each in (crossing.before, crossing.after)):
            return None
        try:
            return result.family.flip(
                result.instance, crossing.line, (low + high) / 2, high - low, scene.work
            )
        except AlgorithmError:
            return None  # The runs on both sides are still worth showing.

    return scene.memo((Flip, crossing.line, low, high), traced)

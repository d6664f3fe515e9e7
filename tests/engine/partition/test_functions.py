"""Sums and optima of functions that vary on their pieces, against dense evaluation."""

import numpy as np
import pytest
from numpy.polynomial import Chebyshev

from engine.partition.line_function import LineFunction
from engine.partition.pieces import Curve, Partition, Piece, Region
from engine.partition.plane_function import PlaneFunction
from engine.partition.space import to_unit
from tests.engine.partition.helpers import LINE, PLANE, Signs, arrangement, whole


def random_line(rng):
    """A function with constant, sloping and curved pieces, and the same as plain Python."""
    breaks = np.sort([0, *rng.uniform(0, 4, 4), 4])
    series = [Chebyshev(rng.normal(size=rng.choice([1, 2, 6])), breaks[at : at + 2]) for at in range(5)]
    pieces = tuple(
        Piece(*each.domain, at, curve=Curve(each.domain, each.coef[None]) if each.degree() else None)
        for at, each in enumerate(series)
    )
    function = LineFunction.of(Partition(whole(Signs(LINE)), pieces), [each.coef[0] for each in series])
    return function, lambda x: np.choose(
        np.searchsorted(breaks, x[:, 0]) - 1, [each(x[:, 0]) for each in series]
    )


def random_plane(rng):
    lines = np.column_stack([rng.normal(size=(3, 2)), np.zeros(3)])
    lines[:, 2] = (lines[:, :2] * rng.uniform(0, (4, 2), (3, 2))).sum(axis=1)
    planes = rng.normal(size=(8, 3)) * np.where(rng.random((8, 1)) < 0.3, (1, 0, 0), 1)

    def code(points):
        return (points @ lines[:, :2].T > lines[:, 2]) @ (1, 2, 4)

    regions = tuple(
        Region((cell,), at, planes=planes[[code(cell.mean(axis=0))]])
        for at, cell in enumerate(arrangement(lines))
    )
    function = PlaneFunction.of(Partition(whole(Signs()), regions=regions), np.zeros(len(regions)))
    return function, lambda x: planes[code(x), 0] + (planes[code(x), 1:] * to_unit(x, PLANE)).sum(axis=1)


@pytest.mark.parametrize(
    ("make", "axes"), [(random_line, LINE), (random_plane, PLANE)], ids=["line", "plane"]
)
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("seed", range(6))
def test_a_sum_and_its_optimum(make, axes, sign, seed):
    rng = np.random.default_rng(seed)
    functions, formulas = zip(*(make(rng) for _ in range(5)), strict=True)
    weights, points = rng.random(5), rng.uniform(0, [axis.high for axis in axes], (20_000, len(axes)))
    total = type(functions[0]).weighted_sum(functions, weights)

    def truth(x):
        return weights @ [formula(np.array(x)) for formula in formulas]

    assert total(points[:500]) == pytest.approx(truth(points[:500]))
    optimum = total.optimum(sign, 10)
    assert sign * optimum.value >= (sign * truth(points)).max()
    assert abs(truth([optimum.centre])[0] - optimum.value) <= 1e-5 * np.ptp(truth(points))

    shape = (3, 5)[-len(axes) :]
    centres = np.meshgrid(
        *[axis.high * (np.arange(n) + 0.5) / n for axis, n in zip(axes, shape[::-1], strict=True)]
    )
    assert total.rasterise(shape).ravel() == pytest.approx(
        truth(np.stack(centres, -1).reshape(-1, len(axes)))
    )

    parts, own = functions[0].part_at(points), sign * formulas[0](points)
    assert (own <= sign * functions[0].part_optima(sign)[parts] + 1e-12).all()

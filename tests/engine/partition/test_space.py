"""Parameters of every kind, and slices."""

from fractions import Fraction

import numpy as np
import pytest

from engine.errors import InputError
from engine.partition.geometry import area
from engine.partition.slices import Slice
from engine.partition.space import Parameter, ParameterSpace

SPACE = ParameterSpace((Parameter("a", 0, 4), Parameter("b", 0, 2), Parameter.declared("c", (1e-3, 1))))


@pytest.mark.parametrize(
    ("declaration", "kind", "count"),
    [
        ((0, 3), "linear", np.inf),
        ([0, 3], "linear", np.inf),
        ((0.001, 1), "log", np.inf),
        ((0.002, 1), "linear", np.inf),
        ((1, 50, "log"), "log", np.inf),
        ((1, 5000, "linear"), "linear", np.inf),
        (range(1, 16), "integer", 15),
        (range(50, 0, -10), "integer", 5),
        (["a", "b"], "choice", 2),
        ([1, 2, 4], "choice", 3),
        ([True, False], "choice", 2),
        ([min, max, None], "choice", 3),
    ],
)
def test_declarations(declaration, kind, count):
    parameter = Parameter.declared("p", declaration)
    assert (parameter.kind, parameter.count) == (kind, count)
    x = parameter.nearest(parameter.from_unit(np.linspace(0, 1, 200)))
    assert parameter.from_unit(parameter.to_unit(x)) == pytest.approx(x)
    assert [parameter.parse(parameter.text(each)) for each in x] == x.tolist()
    if parameter.kind == "integer":
        assert {parameter.value(each) for each in x} == set(declaration)


@pytest.mark.parametrize(
    "declaration", [(3, 0), (0, np.inf), (0, 1, "log"), (0, 1, "cubic"), range(0), [], 3, "ab"]
)
def test_a_bad_declaration_is_refused_by_name(declaration):
    with pytest.raises(InputError, match="rho"):
        Parameter.declared("rho", declaration)


def test_more_than_twenty_parameters_are_refused():
    with pytest.raises(InputError, match=r"21 .* 20"):
        ParameterSpace(tuple(Parameter(f"p{at}", 0, 1) for at in range(21)))


def test_an_oblique_line_is_exact_and_keeps_the_other_parameters():
    line = Slice.through(SPACE, (9, 9, 0.25), ["a", "b"]).line((0.1, 0.3), (3.1, 1.3))
    assert (line.names, line.directions) == (["a"], ((1, Fraction(1, 3), 0),))
    assert line.point_at((0.7,)) == (0.7, 0.5, 0.25)
    assert line.fixed == {SPACE.parameters[2]: 0.25}


def test_a_line_on_a_log_axis_runs_along_an_axis():
    line = Slice.through(SPACE, (1, 1, 1), ["a", "c"]).line((1, 0.001), (1.5, 0.9))
    assert (line.names, line.point_at((0.5,))) == (["c"], (1, 1, 0.5))


def test_a_constraint_cuts_a_plane_and_narrows_a_line():
    space = ParameterSpace(SPACE.parameters, at_least=(0, 1))
    plane = Slice.through(space, (0, 0, 1), ["a", "b"])
    assert area(plane.outline) == pytest.approx(0.75)
    assert (plane.clamp((0.5, 1.5)), plane.allows([(1, 2), (2, 1)]).tolist()) == ((1.5, 1.5), [False, True])
    assert (plane.fixing({1: 1.5}).axes[0].low, plane.fixing({0: 1.5}).axes[0].high) == (1.5, 1.5)

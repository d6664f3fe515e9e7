from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize

from engine.errors import AlgorithmError, InputError
from engine.partition import plane_function
from engine.partition.cells import Cells
from engine.partition.geometry import area
from engine.partition.refinement import refine
from engine.partition.rounding import short_decimals
from engine.partition.space import Parameter, ParameterSpace
from engine.work import Progress, Work
from tests.engine.partition.helpers import (
    LINE,
    PLANE,
    Formula,
    Signs,
    Table,
    breaks,
    by_file,
    surveyed,
    tables,
    tuned,
    witnesses,
)
from tests.engine.partition.knapsack import GreedyKnapsack, Knapsack, knapsacks

RAY = (Parameter("x", 0, np.inf),)
SPACES = pytest.mark.parametrize("axes", [LINE, RAY, PLANE], ids=["line", "ray", "plane"])


def uneven_files(seed, axes):
    instances = tables(seed, 6, axes, lines=2)
    return instances, [instances[:3], instances[3:4], instances[4:]]


def above(line, low=0.0, high=1.0, on=0.0):
    return Table((line,), lambda signs: (on, high, low)[signs[0]])


@SPACES
@pytest.mark.parametrize("seed", range(12))
def test_the_optimum_is_that_of_brute_force(axes, seed, monkeypatch):
    monkeypatch.setattr(plane_function, "_HALVINGS", [0, 3, 10][seed % 3])
    family, (instances, files) = Signs(axes), uneven_files(seed, axes)
    points = witnesses(instances, axes)
    table = np.array([by_file(family, files, point) for point in points])
    for train in [0, 1, 2], [2, 0], [1]:
        means = table[:, train].mean(axis=1)
        tuning = tuned(family, files, {0, 1, 2} - {*train})
        assert tuning.exact
        assert tuning.optimum.value == pytest.approx(means.max())
        assert tuning.best.train == pytest.approx(
            np.take(by_file(family, files, tuning.best.point), train).mean()
        )
        # Only a default or an end of a range may win from a boundary, and only by being better.
        decimal = tuple(Fraction(repr(value)) for value in tuning.best.point)
        clear = all(0 not in family.run(each, decimal) for file in train for each in files[file])
        assert tuning.best.train == pytest.approx(means.max()) if clear else tuning.best.train > means.max()
        if len(axes) == 2:
            best = Cells.of(axes, [tuning.optimum.cells])
            inside = best.locate(np.array(points, float), best.groups)[0][0] >= 0
            assert inside.tolist() == np.isclose(means, means.max()).tolist()


@SPACES
@pytest.mark.parametrize("seed", range(5))
def test_the_refinement_has_every_utility_vector(axes, seed):
    family, (instances, files) = Signs(axes), uneven_files(seed, axes)
    points = witnesses(instances, axes)
    if len(axes) == 1:
        points += [(place,) for place in breaks(instances, axes) if place < np.inf]
    refinement = refine(surveyed(family, files), [2, 0, 1])
    vectors, witnessed = refinement.distinct()
    reordered = [files[2], files[0], files[1]]
    assert refinement.complete
    assert sorted(map(tuple, vectors.round(9))) == sorted(
        {tuple(np.round(by_file(family, reordered, point), 9)) for point in points}
    )
    for vector, point in zip(vectors, witnessed, strict=True):
        exactly = tuple(Fraction(value).limit_denominator(10**7) for value in point)
        assert by_file(family, reordered, exactly) == pytest.approx(vector)


def test_a_refinement_over_budget_says_so_and_still_tiles_the_box():
    refinement = refine(surveyed(Signs(), [[each] for each in tables(0, 8)]), range(8), budget=20)
    assert not refinement.complete
    assert len(refinement.cells) <= 21
    assert sum(map(area, refinement.cells)) == pytest.approx(8)


def test_a_break_of_unknown_owner_is_run():
    """At α = 1 the tie goes to the first item: the large one in one file, and the small in the other."""
    files = [[Knapsack((2, 1), (2, 1), 2)], [Knapsack((1, 2), (1, 2), 2)]]
    vectors, points = refine(surveyed(GreedyKnapsack(), files), [0, 1]).distinct()
    assert vectors * 3 == pytest.approx(np.array([(2, 2), (2, 1), (1, 1)]))
    assert points[1] == 1


@pytest.mark.parametrize("axes", [LINE, PLANE], ids=["line", "plane"])
def test_a_sliver_that_any_grid_misses_is_found(axes):
    tilt = 10**6 * (len(axes) - 1)
    files = [[above((10**7, tilt, 12345678))], [above((10**7, tilt, 12345679), 1, 0)]]
    assert tuned(Signs(axes), files).best.train == 1


@pytest.mark.parametrize("axes", [LINE, PLANE], ids=["line", "plane"])
def test_rounding_opens_no_gap_on_a_shared_boundary(axes):
    tilt = len(axes) - 1
    files = [[above((0.3, 0.7 * tilt, 0.7))], [above((0.3 * 3, 0.7 * 3 * tilt, 0.7 * 3), 1, 0)]]
    if not tilt:
        files = [[above((3, 0, 7))], [above((3 * 10**15, 0, 7 * 10**15 + 3), 1, 0)]]
    assert surveyed(Signs(axes), files).optimum([0, 1]).value == 0.5


def test_the_curve_and_the_image_are_the_mean_over_files():
    _, files = uneven_files(1, LINE)
    curve = surveyed(Signs(LINE), files).mean([0, 2])
    for place, value in zip(curve.breaks, curve.at_breaks, strict=True):
        assert np.mean(
            by_file(Signs(LINE), files[::2], (Fraction(place).limit_denominator(9),))
        ) == pytest.approx(value)
    _, files = uneven_files(1, PLANE)
    for (row, column), value in np.ndenumerate(surveyed(Signs(), files).mean([0, 2]).rasterise((5, 7))):
        point = (column + 0.50001) * 4 / 7, (row + 0.50002) * 2 / 5
        assert np.mean(by_file(Signs(), files[::2], point)) == pytest.approx(value)


@SPACES
def test_held_out_files_play_no_part_in_the_choice(axes):
    files = [[each] for each in tables(4, 9, axes)]
    alone, beside = (
        tuned(Signs(axes), files[:5]),
        tuned(Signs(axes), files, range(5, 9)),
    )
    assert alone.best.point == beside.best.point
    assert beside.best.test == pytest.approx(np.mean(by_file(Signs(axes), files[5:], beside.best.point)))


def test_undefined_utilities_are_left_out_not_counted_as_zero():
    blank = Table(((1, 0, 1),), None)
    files = [[blank, above((1, 0, 1))], [blank], [], [blank]]
    tuning = tuned(Signs(LINE), files, [3])
    assert (tuning.train, tuning.test, tuning.best.train, tuning.best.test) == ((0,), (), 1, None)
    assert len(tuning.data.undefined) == 3
    with pytest.raises(InputError, match="nothing to tune"):
        tuned(Signs(LINE), files, [0])


@pytest.mark.parametrize("axes", [LINE, PLANE], ids=["line", "plane"])
def test_a_default_or_an_end_competes_with_the_pieces(axes):
    usual = (1.0,) * len(axes)
    assert tuned(Signs(axes), [[above((1, 0, 1), 0, 0.5, on=1)]]).best.point == usual
    assert tuned(Signs(axes), [[above((1, 0, 4), 0.5, 0, on=1)]]).best.point[0] == 4
    outside = Signs(axes, {"far": (9.0, 1.0)[: len(axes)]})
    assert tuned(outside, [[above((1, 0, 5))], [above((1, 0, 2))]]).best.train == 0.5


def test_a_rule_that_fails_at_an_end_of_its_range_is_still_tuned():
    def rule(x):
        if x == 0:
            raise AlgorithmError("ZeroDivisionError")
        return x < 1, x < 1

    assert tuned(Formula(LINE), [[rule]]).best.train == 1


def test_an_endless_best_piece_gets_a_round_point():
    endless = tuned(Signs(RAY), [[above((1, 0, 70))]])
    assert (endless.optimum.ranges, endless.best.point) == (((70, np.inf),), (100,))


def test_a_partition_that_lies_is_caught_by_the_run():
    class Boastful(Signs):
        def partition(self, instance, slice, work):
            return super().partition(above((1, 0, -1)), slice, work)

    tuning = tuned(Boastful(LINE), [[above((1, 0, 9))]])
    assert (tuning.exact, tuning.best.train) == (False, 0)


@pytest.mark.parametrize("axes", [RAY, PLANE], ids=["ray", "plane"])
def test_sampled_instances_are_searched_and_not_called_exact(axes):
    family, files = Signs(axes, known=False), [[above((1, 1, 3))], [above((1, -1, 3.5), 1, 0)]]
    tuning = tuned(family, files)
    assert tuning.best.train == np.mean(by_file(family, files, tuning.best.point)) == 1
    assert not tuning.exact
    assert not refine(tuning.survey, [0, 1], budget=50).complete


def test_whole_numbers_and_choices_are_tried_in_full():
    declared = {"k": range(1, 16), "metric": ["a", "b", None], "size": range(0, 50, 10)}
    axes = tuple(Parameter.declared(*each) for each in declared.items())
    random = np.random.default_rng(0)
    scores = [{each: random.random() for each in product(*declared.values())} for _ in range(5)]
    family = Formula(axes, cost=True)
    tuning = tuned(family, [[lambda *point, own=own: (0, own[point])] for own in scores])
    best = min(scores[0], key=lambda point: sum(each[point] for each in scores))
    assert tuning.exact
    assert tuple(family.space.values(tuning.best.point).values()) == best


def test_a_real_parameter_is_tuned_exactly_for_each_choice():
    class Shifted(GreedyKnapsack):
        space = ParameterSpace((Parameter("α", 0, 3), Parameter.declared("room", [5, 12, 9])))
        defaults = property(lambda _: {"usual": (1.0, 0.0)})

        def run(self, instance, point, work=None):
            room = self.space.values((*point, self.room)[:2])["room"]
            return super().run(replace(instance, capacity=room), point, work)

        def partition(self, instance, slice, work):
            type(self).room = slice.origin[1]
            return super().partition(instance, slice, work)

    Shifted.room, files = 0, [[each] for each in knapsacks(4, items=6)]
    tuning = tuned(Shifted(), files)
    grid = product(np.linspace(0.001, 2.999, 300), range(3))
    assert tuning.exact
    assert tuning.best.train >= max(np.mean(by_file(Shifted(), files, point)) for point in grid) - 1e-12


def test_a_search_of_one_trial_still_answers():
    axes = tuple(Parameter(name, 0, 1) for name in "abc")
    assert tuned(Formula(axes), [[lambda a, b, c: (0, a + b + c)]], trials=1).best.train > 2.5


def test_many_parameters_of_every_kind_are_searched():
    declared = {"a": (-3, 3), "b": (1e-4, 1e2), "c": (0, 1), "k": range(1, 200), "way": ["x", "y", "z"]}
    family = Formula(tuple(Parameter.declared(*each) for each in declared.items()), cost=True)

    def bowl(shift):
        return lambda a, b, c, k, way: (
            0,
            (a - shift) ** 2 + np.log10(b / 0.01) ** 2 - c + abs(k - 70) / 50 + (way != "y"),
        )

    files, seen = [[bowl(shift)] for shift in (0.5, 1, 1.5)], []
    tuning = tuned(family, files, work=Work(None, Progress(partial=lambda build: seen.append(build()))))
    least = minimize(lambda a: np.mean([each(a[0], 0.01, 1, 70, "y")[1] for [each] in files]), [0]).fun
    assert not tuning.exact
    assert least <= tuning.best.train == np.mean(by_file(family, files, tuning.best.point)) <= least + 0.02
    assert len(seen[0].means) < len(seen[-1].means)
    assert tuning.table.values[:, 7].tolist() == by_file(family, files, tuning.table.points[7])


@pytest.mark.parametrize(
    ("centre", "radii", "expected"),
    [
        ((0.83,), (0.1,), (0.8,)),
        ((1234.5,), (400,), (1000,)),
        ((0.8137, 11.2), (0.01, 0.5), (0.81, 11)),
        ((0.0312,), (0.03,), (0.03,)),
    ],
)
def test_the_shortest_decimal_comes_first(centre, radii, expected):
    assert next(short_decimals(centre, radii)) == expected


def test_instances_run_in_parallel_and_appear_as_they_finish():
    files, seen = [[each] for each in tables(6, 7)], []
    with ThreadPoolExecutor(2) as pool:
        work = Work(pool, Progress(partial=lambda build: seen.append(build())))
        found = surveyed(Signs(), files, work=work)
    assert [(len(each.utility_functions), each.finished) for each in seen] == [
        (n, n == 7) for n in range(1, 8)
    ]
    assert found.optimum(range(7)).centre == surveyed(Signs(), files).optimum(range(7)).centre


@pytest.mark.parametrize("high", [3, np.inf])
def test_greedy_knapsack_is_tuned_through_the_family_alone(high):
    family, files = GreedyKnapsack(high), [[each] for each in knapsacks(14)]
    tuning = tuned(family, files, range(10, 14))
    utilities = by_file(family, files, tuning.best.point)
    assert (tuning.best.train, tuning.best.test) == pytest.approx(
        (np.mean(utilities[:10]), np.mean(utilities[10:]))
    )
    assert (
        tuning.best.train
        >= max(np.mean(by_file(family, files[:10], (x,))) for x in np.linspace(0, 3, 200)) - 1e-12
    )

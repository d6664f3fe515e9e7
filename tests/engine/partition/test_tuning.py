from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import ttest_rel

from engine.errors import InputError
from engine.partition import overlay
from engine.partition.comparison import compare
from engine.partition.family import Axis
from engine.partition.geometry import Cells, area
from engine.partition.refinement import refine
from engine.partition.survey import survey
from engine.partition.tuning import repeated_splits, short_decimals, tune
from engine.work import Progress, Work
from tests.engine.partition.helpers import LINE, PLANE, Signs, Table, breaks, by_file, tables, witnesses
from tests.engine.partition.knapsack import GreedyKnapsack, Knapsack, knapsacks

RAY = (Axis("x", 0, np.inf),)
SPACES = pytest.mark.parametrize("axes", [LINE, RAY, PLANE], ids=["line", "ray", "plane"])


def uneven_files(seed, axes):
    instances = tables(seed, 6, axes, lines=2)
    return instances, [instances[:3], instances[3:4], instances[4:]]


def above(line, low=0.0, high=1.0, on=0.0):
    return Table((line,), lambda signs: (on, high, low)[signs[0]])


@SPACES
@pytest.mark.parametrize("seed", range(12))
def test_the_optimum_is_that_of_brute_force(axes, seed, monkeypatch):
    monkeypatch.setattr(overlay, "_HALVINGS", [0, 3, 10][seed % 3])
    family, (instances, files) = Signs(axes), uneven_files(seed, axes)
    found = survey(family, files)
    points = witnesses(instances, axes)
    table = np.array([by_file(family, files, point) for point in points])
    for train in [0, 1, 2], [2, 0], [1]:
        means = table[:, train].mean(axis=1)
        tuning = tune(found, train)
        assert (tuning.optimum.value, tuning.recommended.train) == pytest.approx((means.max(),) * 2)
        decimal = tuple(Fraction(repr(value)) for value in tuning.recommended.point)
        assert all(0 not in family.run(each, decimal, None) for file in train for each in files[file])
        if len(axes) == 2:
            best = Cells.of(axes, [tuning.optimum.cells])
            inside = [best.owner_at(tuple(map(float, point))) is not None for point in points]
            assert inside == np.isclose(means, means.max()).tolist()


@SPACES
@pytest.mark.parametrize("seed", range(5))
def test_the_refinement_has_every_utility_vector(axes, seed):
    family, (instances, files) = Signs(axes), uneven_files(seed, axes)
    points = witnesses(instances, axes)
    if len(axes) == 1:
        points += [(place,) for place in breaks(instances, axes) if place < np.inf]
    refinement = refine(survey(family, files), [2, 0, 1])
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
    refinement = refine(survey(Signs(), [[each] for each in tables(0, 8)]), range(8), budget=20)
    assert not refinement.complete
    assert len(refinement.cells) <= 21
    assert sum(map(area, refinement.cells)) == pytest.approx(8)


def test_a_break_of_unknown_owner_is_run():
    """At α = 1 the tie goes to the first item: the large one in one file, and the small in the other."""
    files = [[Knapsack((2, 1), (2, 1), 2)], [Knapsack((1, 2), (1, 2), 2)]]
    vectors, points = refine(survey(GreedyKnapsack(), files), [0, 1]).distinct()
    assert vectors * 3 == pytest.approx(np.array([(2, 2), (2, 1), (1, 1)]))
    assert points[1] == 1


@pytest.mark.parametrize("axes", [LINE, PLANE], ids=["line", "plane"])
def test_a_sliver_that_any_grid_misses_is_found(axes):
    tilt = 10**6 * (len(axes) - 1)
    files = [[above((10**7, tilt, 12345678))], [above((10**7, tilt, 12345679), 1, 0)]]
    assert tune(survey(Signs(axes), files), [0, 1]).recommended.train == 1


@pytest.mark.parametrize("axes", [LINE, PLANE], ids=["line", "plane"])
def test_rounding_opens_no_gap_on_a_shared_boundary(axes):
    tilt = len(axes) - 1
    files = [[above((0.3, 0.7 * tilt, 0.7))], [above((0.3 * 3, 0.7 * 3 * tilt, 0.7 * 3), 1, 0)]]
    if not tilt:
        files = [[above((3, 0, 7))], [above((3 * 10**15, 0, 7 * 10**15 + 3), 1, 0)]]
    assert survey(Signs(axes), files).best([0, 1]).value == 0.5


def test_the_curve_and_the_image_are_the_mean_over_files():
    _, files = uneven_files(1, LINE)
    curve = survey(Signs(LINE), files).curve([0, 2])
    for place, value in zip(curve.breaks, curve.at_breaks, strict=True):
        assert np.mean(
            by_file(Signs(LINE), files[::2], (Fraction(place).limit_denominator(9),))
        ) == pytest.approx(value)
    _, files = uneven_files(1, PLANE)
    for (row, column), value in np.ndenumerate(survey(Signs(), files).image([0, 2], (5, 7))):
        point = (column + 0.50001) * 4 / 7, (row + 0.50002) * 2 / 5
        assert np.mean(by_file(Signs(), files[::2], point)) == pytest.approx(value)


@SPACES
def test_held_out_files_play_no_part_in_the_choice(axes):
    files = [[each] for each in tables(4, 9, axes)]
    alone, beside = (
        tune(survey(Signs(axes), files[:5]), range(5)),
        tune(survey(Signs(axes), files), range(5), range(5, 9)),
    )
    assert alone.recommended.point == beside.recommended.point
    assert beside.recommended.test == pytest.approx(
        np.mean(by_file(Signs(axes), files[5:], beside.recommended.point))
    )


def test_undefined_utilities_are_left_out_not_counted_as_zero():
    blank = Table(((1, 0, 1),), lambda _: None)
    found = survey(Signs(LINE), [[blank, above((1, 0, 1))], [blank], [], [blank]])
    tuning = tune(found, [0, 1, 2], [3])
    assert (tuning.train, tuning.test, tuning.recommended.train, tuning.recommended.test) == (
        (0,),
        (),
        1,
        None,
    )
    assert len(found.undefined) == 3
    with pytest.raises(InputError, match="nothing to tune"):
        tune(found, [1, 2], [0])


@pytest.mark.parametrize("axes", [LINE, PLANE], ids=["line", "plane"])
def test_notices_tell_of_a_better_default_and_of_the_edge(axes):
    family = Signs(axes, {"usual": (1, 1)[: len(axes)]})
    tuning = tune(survey(family, [[above((1, 0, 1), 0, 0.5, on=1)]]), [0])
    assert (tuning.better_defaults, tuning.walls[0]) == (["usual"], ("x", 4))


def test_a_wedge_is_cut_off_by_the_wall_it_opens_on_and_not_at_its_tip():
    files = [[above((3, -1, 0))], [above((1, -1, 0), 1, 0)]]
    assert tune(survey(Signs(), files), [0, 1]).walls == [("y", 2)]


def test_an_inner_or_endless_best_piece_needs_no_notice():
    assert not tune(survey(Signs(LINE), [[above((1, 0, 1))], [above((1, 0, 2), 1, 0)]]), [0, 1]).walls
    endless = tune(survey(Signs(RAY), [[above((1, 0, 70))]]), [0])
    assert (endless.optimum.ranges, endless.recommended.point, endless.walls) == (
        ((70, np.inf),),
        (100,),
        [],
    )


def test_a_partition_that_lies_is_caught_by_the_run():
    class Boastful(Signs):
        def partition(self, instance, work):
            return super().partition(above((1, 0, -1)), work)

    tuning = tune(survey(Boastful(LINE), [[above((1, 0, 9))]]), [0])
    assert (tuning.optimum.value, tuning.recommended.train) == (1, 0)
    assert not tuning.confirmed


def test_sampled_instances_are_tuned_and_said_to_be_sampled():
    family, files = Signs(known=False), [[above((1, 1, 3))], [above((1, -1, 1), 1, 0)]]
    tuning = tune(survey(family, files), [0, 1])
    assert tuning.recommended.train == np.mean(by_file(family, files, tuning.recommended.point)) == 1
    assert not tuning.survey.exact
    assert not refine(tuning.survey, [0, 1], budget=50).complete


@pytest.mark.parametrize(
    ("centre", "reach", "expected"),
    [
        ((0.83,), (0.1,), (0.8,)),
        ((1234.5,), (400,), (1000,)),
        ((0.8137, 11.2), (0.01, 0.5), (0.81, 11.2)),
        ((0.0312,), (0.03,), (0.03,)),
    ],
)
def test_the_shortest_decimal_comes_first(centre, reach, expected):
    assert next(short_decimals(centre, reach)) == expected


def test_the_interval_is_the_paired_t_interval():
    theirs = np.random.default_rng(0).normal(size=9)
    for shift, verdict in (0, "no evidence"), (2, "gain"), (-2, "loss"):
        ours = theirs + np.random.default_rng(1).normal(shift, 1, 9)
        comparison = compare(ours, theirs)
        assert comparison.interval == pytest.approx(tuple(ttest_rel(ours, theirs).confidence_interval()))
        assert (comparison.verdict, comparison.wins) == (verdict, (ours > theirs).sum())


def test_one_file_or_mere_rounding_is_no_evidence():
    assert compare(np.array([9.0]), np.array([1.0])).verdict == "no evidence"
    rounded = compare(np.full(5, 0.1 + 0.2), np.full(5, 0.3))
    assert (rounded.verdict, rounded.ties) == ("no evidence", 5)


@SPACES
def test_repeated_splits_are_seeded_tunings(axes):
    family, files = Signs(axes), [[each] for each in tables(5, 8, axes)]
    found = survey(family, files)
    splits = repeated_splits(found, 3, 5, seed=1)
    assert splits == repeated_splits(found, 3, 5, seed=1) != repeated_splits(found, 3, 5, seed=2)
    for split in splits:
        utilities = np.array(by_file(family, files, split.point))
        assert len(split.held_out) == 3
        assert (
            np.delete(utilities, split.held_out).mean(),
            utilities[list(split.held_out)].mean(),
        ) == pytest.approx((split.train, split.test))


def test_instances_run_in_parallel_and_appear_as_they_finish():
    files, seen = [[each] for each in tables(6, 7)], []
    with ThreadPoolExecutor(2) as pool:
        found = survey(Signs(), files, Work(pool, Progress(partial=lambda build: seen.append(build()))))
    assert [(len(each.duals), each.finished) for each in seen] == [
        (count, count == 7) for count in range(1, 8)
    ]
    assert found.best(range(7)).centre == survey(Signs(), files).best(range(7)).centre


@pytest.mark.parametrize("high", [3, np.inf])
def test_greedy_knapsack_is_tuned_through_the_protocol_alone(high):
    family, files = GreedyKnapsack((Axis("α", 0, high),)), [[each] for each in knapsacks(14)]
    tuning = tune(survey(family, files), range(10), range(10, 14))
    utilities = by_file(family, files, tuning.recommended.point)
    assert (tuning.recommended.train, tuning.recommended.test) == pytest.approx(
        (np.mean(utilities[:10]), np.mean(utilities[10:]))
    )
    grid = [np.mean(by_file(family, files[:10], (alpha,))) for alpha in np.linspace(0, 3, 600)]
    assert tuning.recommended.train >= max(grid) - 1e-12 > min(grid)
    assert list(tuning.comparisons) == ["by density", "by value"]

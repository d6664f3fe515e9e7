"""Every family's partitions, of every kind of slice, are held to plain runs."""

import numpy as np
import pytest

from ddad_gui.studies.own.script import LiveScript
from engine.alignment import AlignmentFamily, Pair, Scoring
from engine.alignment.evolution import evolve
from engine.instances import Graph, LiveData
from engine.mwis import GreedyFamily
from engine.partition.piecewise import piecewise_function
from engine.partition.slices import Slice
from engine.partition.slicing import partition_slice
from engine.partition.space import from_unit, nearest
from engine.tracing.family import TracedFamily
from engine.work import INLINE
from tests.engine.partition.knapsack import GreedyKnapsack, knapsacks


def mwis(rng):
    return GreedyFamily(beta=(0, 3)), Graph.from_edges(rng.uniform(1, 9, 14), rng.integers(0, 14, (24, 2)))


def alignment(scoring):
    return lambda rng: (
        AlignmentFamily(scoring),
        Pair.of(evolve(int(rng.integers(99)), length=30, divergence=2)),
    )


def own(rng):
    def run(items, a, b, count, pick):
        return sorted(items, key=lambda item: item[0] + a * item[1] - b * item[2])[:count][-pick]

    parameters = {"a": (-1, 2), "b": (0, 3), "count": range(1, 4), "pick": [0, 1, True]}
    host = LiveScript.holding(
        {"PARAMETERS": parameters, "run": run, "utility": lambda _, item, a: a * item[0]}
    ).place
    declarations = host.ask(INLINE, "declarations")
    return TracedFamily(host, declarations, declarations.space, 30), LiveData.of(rng.random((6, 3)).tolist())


FAMILIES = {
    "knapsack": lambda _: (GreedyKnapsack(), knapsacks(1)[0]),
    "mwis": mwis,
    "affine": alignment(Scoring.affine()),
    "as tools count": alignment(Scoring.affine(mode="local", open_includes_extend=True)),
    "edit": alignment(Scoring.edit()),
    "own": own,
}


def slices(family, rng):
    """Each axis alone, each two in turn, and an oblique line, through a point with few digits."""
    names, usual = family.space.names, next(iter(family.defaults.values()))
    lines = [Slice.through(family.space, usual, [name]) for name in names]
    planes = [Slice.through(family.space, usual, names[at : at + 2]) for at in range(len(names) - 1)]
    real = [plane for plane in planes if not any(axis.discrete for axis in plane.axes)]
    ends = [
        [plane.clamp(end) for end in from_unit(rng.random((2, 2)), plane.axes).round(1)] for plane in real
    ]
    return [*lines, *planes, *(plane.line(*own) for plane, own in zip(real, ends, strict=True))]


@pytest.mark.parametrize("name", FAMILIES)
def test_a_partition_agrees_with_plain_runs(name):
    rng = np.random.default_rng(0)
    family, instance = FAMILIES[name](rng)
    for slice in slices(family, rng):
        found = partition_slice(family, instance, slice)
        function = piecewise_function(family, instance, found)
        coordinates = nearest(from_unit(rng.random((40, len(slice.axes))), slice.axes), slice.axes)
        coordinates = coordinates[slice.allows(coordinates)]
        points = slice.points_at(coordinates)
        outcomes = family.run_many(instance, points)
        assert (found.exact, found.finished, found.slice) == (True, True, slice), found.reason
        assert found.shares().sum() == pytest.approx(1)
        assert function(coordinates) == pytest.approx([family.utility(instance, each) for each in outcomes])
        assert function(coordinates) == pytest.approx(family.utilities(instance, points))
        claimed = [found.outcomes[part] for part in function.part_at(coordinates)]
        assert list(map(family.decisions, claimed)) == list(map(family.decisions, outcomes))
        assert outcomes[0] == family.run(instance, tuple(points[0].tolist()), INLINE)

import numpy as np
import pytest

from engine.partition.family import Axis
from engine.partition.geometry import Cells, area
from engine.partition.sampling import partition_or_sample, sample
from engine.work import Cancelled, Progress, Work
from tests.engine.partition.helpers import PLANE, Signs, tables


def test_samples_tile_the_plane_and_sharpen_as_they_come():
    family, [instance] = Signs(known=False), tables(0, 1)
    stages = []
    result = sample(
        family, instance, Work(None, Progress(partial=lambda build: stages.append(build()))), 1024
    )
    assert (result.exact, result.finished) == (False, True)
    assert not any(stage.exact or stage.finished for stage in stages)
    sizes = [len(Cells.of_regions(each).owners) for each in (stages[0], stages[-1], result)]
    assert sizes[0] < sizes[1] < sizes[2]
    for each in stages[0], result:
        assert sum(area(cell) for region in each.regions for cell in region.cells) == pytest.approx(8)
    cells = Cells.of_regions(result)
    for column, row in np.random.default_rng(0).integers(0, 32, (100, 2)):
        point = (column + 0.5) / 8, (row + 0.5) / 16
        assert result.regions[cells.owner_at(point)].outcome == family.run(instance, point, None)


def test_an_unbounded_range_is_sampled_to_its_end():
    axes = (Axis("x", 0, np.inf),)
    [instance] = tables(3, 1, axes)
    exact = [piece for piece in partition_or_sample(Signs(axes), instance).pieces if piece.low < piece.high]
    sampled = partition_or_sample(Signs(axes, known=False), instance).pieces
    assert [piece.outcome for piece in sampled] == [piece.outcome for piece in exact]
    assert [piece.high for piece in sampled] == pytest.approx([piece.high for piece in exact], rel=0.01)


def test_the_cache_serves_exact_and_sampled_partitions():
    kept = {}

    def cache(key, compute):
        return kept[key] if key in kept else kept.setdefault(key, compute())

    [instance] = tables(0, 1)
    for known in True, False:
        first, again = (
            partition_or_sample(Signs(PLANE, known=known), instance, cache=cache, samples=64) for _ in "12"
        )
        assert first is again
        assert first.exact == known


def test_sampling_can_be_cancelled():
    reports = []
    work = Work(None, Progress(report=lambda *done: reports.append(done), cancelled=lambda: len(reports) > 2))
    with pytest.raises(Cancelled):
        sample(Signs(), tables(0, 1)[0], work)
    assert len(reports) == 3

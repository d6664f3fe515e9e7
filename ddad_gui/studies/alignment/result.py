"""Finding the regions of one pair of sequences."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from ddad_gui.studies.alignment import scoring
from ddad_gui.studies.alignment.exploration import PairExploration
from ddad_gui.studies.alignment.settings import AlignSettings
from ddad_gui.studies.study import Request
from ddad_gui.workspace.cache import Cache
from engine.alignment import Alignment, Pair, looks_nucleotide
from engine.instances import Sequences
from engine.partition.pieces import Partition
from engine.partition.slicing import partition_slice
from engine.work import Work

_SLOW = (
    "A pair this long can take minutes in the affine model. The edit model, narrower ranges or "
    "“Align at this point only” are quicker."
)


def _pair_notices(pair: Pair, scored: bool) -> Iterator[str]:
    """Yield warnings of a pair that is probably not what the user meant to align."""
    if pair.first == pair.second:
        yield "These two sequences are identical."
    first, second = (looks_nucleotide([sequence]) for sequence in (pair.first, pair.second))
    if scored and first != second:
        yield f"{pair.names[first]} looks like a protein, and {pair.names[second]} like DNA or RNA."


def run(request: Request[AlignSettings], work: Work, cache: Cache) -> PairExploration:
    settings = request.settings
    pair = Pair.of(cast(Sequences, request.instances[0].data), settings.first - 1, settings.second - 1)
    nucleotide = looks_nucleotide((pair.first, pair.second))
    family = scoring.family_for(settings, nucleotide)
    notices = (
        *_pair_notices(pair, settings.affine),
        *scoring.setting_notices(settings, family.scoring, nucleotide),
        *family.scoring.notices([pair]),
    )

    def find_regions(inner: Work) -> Partition[Alignment]:
        return partition_slice(family, pair, family.slice, inner, cache.get)

    caption = scoring.scoring_text(family.scoring, family.scoring.free, request.instances)
    one_point = Partition[Alignment](family.slice.fixing({0: 0, 1: 0}))
    result = PairExploration(family, pair, family.slice, one_point, {}, notices, caption, find_regions)
    if settings.at:
        family.scoring.weights(settings.at)  # This refuses a negative cost.
        return result

    def with_regions(partition: Partition[Alignment]) -> PairExploration:
        slow = result.slow and settings.affine and not partition.finished
        return replace(result, partition=partition, notices=notices + (_SLOW,) * slow)

    found = with_regions(find_regions(work.wrapping(with_regions)))
    defaults = {} if result.slow else family.defaults
    return replace(found, at_defaults={name: family.run(pair, at, work) for name, at in defaults.items()})

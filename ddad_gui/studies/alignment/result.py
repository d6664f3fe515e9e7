"""Running the study of one pair."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import cast

from ddad_gui.studies.alignment import setup
from ddad_gui.studies.alignment.settings import AlignSettings, AlignView
from ddad_gui.studies.partition.region_map import RegionMap
from ddad_gui.studies.study import Request, Scene
from ddad_gui.workspace.cache import Cache
from engine.alignment import Alignment, AlignmentFamily, ExactRegion, Pair, Scoring, looks_nucleotide
from engine.instances import Sequences
from engine.partition.family import Partition
from engine.work import Work

_LONG_CELLS = 25_000_000
_SLOW = (
    "A pair this long can take minutes in the affine model. The edit model, narrower ranges or "
    "“Align at this point only” are quicker."
)


@dataclass(frozen=True, eq=False)
class Aligned:
    """A pair and its regions. When only one point was asked for, it has none."""

    family: AlignmentFamily
    pair: Pair
    setup: str
    notices: tuple[str, ...]
    plane: RegionMap | None = None
    at_defaults: Mapping[str, Alignment] = field(default_factory=dict)
    """The alignments at the well-known settings, where there is a reference to judge them by."""

    @property
    def scoring(self) -> Scoring:
        return self.family.scoring

    @property
    def map(self) -> RegionMap:
        assert self.plane
        return self.plane

    @property
    def regions(self) -> tuple[ExactRegion, ...]:
        return cast(tuple[ExactRegion, ...], self.plane.partition.regions if self.plane else ())

    @property
    def long(self) -> bool:
        """Whether one run takes long enough to be noticed."""
        return len(self.pair.first) * len(self.pair.second) > _LONG_CELLS

    @property
    def finished(self) -> bool:
        return self.plane is None or self.plane.partition.finished


PairScene = Scene[AlignSettings, AlignView, Aligned]


def _pair_notices(pair: Pair) -> Iterator[str]:
    if pair.first == pair.second:
        yield "These two sequences are identical."
    first, second = (looks_nucleotide([sequence]) for sequence in (pair.first, pair.second))
    if first != second:
        yield f"{pair.names[first]} looks like a protein, and {pair.names[second]} like DNA or RNA."


def run(request: Request[AlignSettings], work: Work, cache: Cache) -> Aligned:
    settings = request.settings
    pair = Pair.of(cast(Sequences, request.instances[0].data), settings.first - 1, settings.second - 1)
    nucleotide = looks_nucleotide((pair.first, pair.second))
    family = setup.family_for(settings, nucleotide)
    notices = (
        *_pair_notices(pair),
        *setup.setting_notices(settings, family.scoring, nucleotide),
        *family.scoring.notices([pair]),
    )
    result = Aligned(family, pair, setup.setup_text(family.scoring, request.instances), notices)
    if settings.at:
        family.scoring.weights(settings.at)  # refuses a negative cost
        return result

    def mapped(partition: Partition[Alignment]) -> Aligned:
        slow = result.long and settings.affine and not partition.finished
        return replace(result, plane=RegionMap.of(partition), notices=notices + (_SLOW,) * slow)

    partition = cache.get(family.partition_key(pair), lambda: family.partition(pair, work.wrapping(mapped)))
    judged = family.defaults if pair.reference_pairs else {}
    return replace(
        mapped(partition), at_defaults={name: family.run(pair, at, work) for name, at in judged.items()}
    )

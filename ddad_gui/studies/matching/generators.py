"""The generators of cost matrices: their settings, and the instances that they make."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from ddad_gui.studies.study import Generator
from ddad_gui.workspace.settings import FromFile, setting
from ddad_gui.workspace.state import Instance
from engine.errors import InputError
from engine.instances import Costs
from engine.matching import generators
from engine.work import Work

_LARGEST_SIDE = 10_000
_MOST_COSTS = 300_000_000


@dataclass(frozen=True)
class _Series:
    count: int = setting(20, "Instances", "How many to make.", minimum=1, maximum=10_000)
    absent: float = setting(
        0.0,
        "Absent",
        "The chance that a row or column misses an instance. Above 0 they get labels, and sizes vary.",
        minimum=0,
        maximum=0.9,
        advanced=True,
    )
    seed: int = setting(0, "Seed", "The same seed gives the same instances.", minimum=0)


@dataclass(frozen=True)
class _Shaped(_Series):
    rows: int = setting(200, "Rows", "The rows of each matrix.", minimum=1, maximum=_LARGEST_SIDE)
    columns: int = setting(200, "Columns", "The columns of each matrix.", minimum=1, maximum=_LARGEST_SIDE)


@dataclass(frozen=True)
class Drifting(_Shaped):
    jitter: float = setting(
        0.01, "Jitter", "How far a point strays from its place, in a square of side 1.", minimum=0, maximum=1
    )
    drift: float = setting(
        0.0, "Drift", "How far the places themselves wander between instances.", minimum=0, maximum=1
    )


@dataclass(frozen=True)
class Fresh(_Shaped):
    """Fresh points have no settings of their own."""


@dataclass(frozen=True)
class TypeModel(_Shaped):
    groups: int = setting(50, "Groups", "The types on each side.", minimum=1, maximum=_LARGEST_SIDE)
    variance: float = setting(200.0, "Variance", "Of the noise on each cost.", minimum=0, maximum=1e12)


@dataclass(frozen=True)
class Uniform(_Shaped):
    largest: int = setting(1_000_000, "Largest cost", "Costs run from 0 to this.", minimum=1, maximum=1e12)


@dataclass(frozen=True)
class Clustered(_Series):
    points: str | None = setting(
        None,
        "Point file",
        "A table with one point on each line. Columns of names and classes are left out.",
        file=FromFile(str, lambda path: Path(path).name),
        unset="none",
    )
    coordinates: tuple[int, int] | None = setting(
        None,
        "Columns",
        "The first and the last column of coordinates, counting from 1, if the wrong ones are left out.",
        minimum=1,
        suggested=(1, 2),
        advanced=True,
    )
    side: int = setting(
        200, "Side", "The rows, and the columns, of each matrix.", minimum=1, maximum=_LARGEST_SIDE
    )
    scale: float = setting(
        1.0,
        "Scale",
        "Distances are multiplied by this, then rounded down. Raise it for coordinates such as degrees.",
        minimum=0,
        maximum=1e12,
        exclusive=True,
    )


def _take(
    name: str, description: str, series: _Series, size: int, stream: Iterator[Costs], work: Work
) -> list[Instance]:
    """Return the first instances of a stream whose matrices have `size` costs each."""
    if series.count * size > _MOST_COSTS:
        raise InputError(
            f"That makes {series.count * size:,} costs in all, and the limit is {_MOST_COSTS:,}."
        )
    if series.absent:
        stream = generators.with_absences(stream, series.absent, seed=series.seed)
        description += f", {series.absent:.0%} absent"
    made = []
    for index in range(series.count):
        work.report(index / series.count, "Making instances")
        made.append(Instance(f"{name} {index + 1}", next(stream), f"{description}, seed {series.seed}"))
    return made


def _maker(
    family: Callable[..., Iterator[Costs]], name: str, description: str
) -> Callable[[Any, Work], list[Instance]]:
    """Return a generator's `make`. Its settings are the family's arguments, and fill in `description`."""

    def make(settings: _Shaped, work: Work) -> list[Instance]:
        arguments = {key: value for key, value in asdict(settings).items() if key not in ("count", "absent")}
        size = settings.rows * settings.columns
        return _take(name, description.format(**arguments), settings, size, family(**arguments), work)

    return make


make_drifting = _maker(
    generators.drifting_points, "day", "Drifting points, jitter {jitter:g}, drift {drift:g}"
)
make_fresh = _maker(generators.fresh_points, "day", "Fresh points in a town")
make_type_model = _maker(generators.type_model, "types", "Type model, {groups} groups, variance {variance:g}")
make_uniform = _maker(generators.uniform, "uniform", "Uniform costs up to {largest:,}")


def make_clustered(settings: Clustered, work: Work) -> Sequence[Instance]:
    from engine.formats.points import read_point_table

    if settings.points is None:
        raise InputError("Choose a point file.")
    chosen = settings.coordinates
    columns = range(min(chosen) - 1, max(chosen)) if chosen else None
    path, table = Path(settings.points), read_point_table(settings.points, columns, work)
    stream = generators.clustered_points(
        table.coordinates, settings.side, scale=settings.scale, seed=settings.seed, work=work
    )
    description = f"Clustered points of {path.name}, scale {settings.scale:g}"
    first, *others = _take(path.stem, description, settings, settings.side**2, stream, work)
    return [replace(first, notices=table.notices), *others]


GENERATORS = (
    Generator(
        "Drifting points",
        "Squared distances between two clouds whose points move a little from one instance to the next.",
        "costs",
        Drifting,
        make_drifting,
    ),
    Generator(
        "Fresh points",
        "Distances from vans in three suburbs to stops all over a town. No point comes twice.",
        "costs",
        Fresh,
        make_fresh,
    ),
    Generator(
        "Type model",
        "Rows and columns fall in groups. Each pair of groups has a mean cost, and each instance adds noise.",
        "costs",
        TypeModel,
        make_type_model,
    ),
    Generator(
        "Uniform costs",
        "Independent random costs, from which nothing can be learned.",
        "costs",
        Uniform,
        make_uniform,
    ),
    Generator(
        "Clustered points",
        "Your points are clustered, and each instance has the distances between one point of each cluster.",
        "costs",
        Clustered,
        make_clustered,
    ),
)

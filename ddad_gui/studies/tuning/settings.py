"""What every tuning study declares, and how an algorithm poses its problem. It is imported at start-up."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from ddad_gui.studies.study import Study
from ddad_gui.workspace.migration import drop_fields
from ddad_gui.workspace.settings import Names, setting
from ddad_gui.workspace.state import Edit, Json
from engine.partition.family import Family
from engine.partition.slices import Slice


@dataclass(frozen=True)
class TuningSettings:
    """A tuning study with settings of its own extends these."""

    repeats: int = setting(
        20,
        "Repeats",
        "How many random splits the learning curve averages over.",
        minimum=0,
        maximum=1000,
        control=False,
    )
    trials: int | None = setting(
        None,
        "Search points",
        "How many points to try where tuning cannot be exact. By default, 150 for each parameter.",
        minimum=1,
        maximum=1_000_000,
        figures=("overview",),
        advanced=True,
    )


@dataclass(frozen=True)
class TuningView:
    point: Names = setting(
        (),
        "Your setting",
        "Your present setting, for tuning to beat: a value for each tuned parameter.",
        control=False,
        kept=True,
        flag="--compare",
    )
    best: bool = setting(
        False,
        "Best point",
        "Give the command for the best point on the files, whatever the advice.",
        control=False,
    )
    axes: Names = setting(
        (), "Axes", "Of three or more tuned parameters, the one or two to draw the mean over.", control=False
    )
    step: int = -1


def migrate_tuning(page: Json, _: Json) -> None:
    """Format 1 had a timeline of following the leader, and a setting to compare with was numbers alone."""
    drop_fields(page["view"], "step")
    page["view"]["point"] = list(map(repr, page["view"].get("point") or ()))


@dataclass(frozen=True, eq=False)
class TuningProblem:
    family: Family[Any, Any]
    domain: Slice
    """It has an axis for each parameter to tune."""
    files: Sequence[Sequence[Any]]
    """For each of the request's files, in order, the Family's instances drawn from it. It may have none."""
    _: KW_ONLY
    start: Slice | None = None
    """A plane to tune exactly first, where the domain has more axes."""
    preview: bool = False
    """Whether partitions are slow beside plain runs, so that a coarse grid should answer first."""
    label: Callable[[Any], str] | None = None
    """Names an instance within its file, where a file can hold several."""
    notices: Sequence[str] = ()
    near_copies: Sequence[tuple[int, int]] = ()
    """Pairs of files that are too alike to count twice. Equal ones need not be named."""
    setup: str = ""
    """The fixed settings that a caption must state, such as "Global alignment with BLOSUM62"."""


@dataclass(frozen=True, eq=False)
class Tunable:
    """A parameterised algorithm, as the tuning study and the sample-complexity studies see it."""

    study: Study[Any, Any]
    """Its tuning study."""
    _: KW_ONLY
    file_noun: tuple[str, str]
    """What a file is, singular and plural."""
    instance_noun: tuple[str, str]
    default_phrase: Callable[[str], str] = str
    """How a sentence refers to a named default."""
    comparatives: tuple[str, str] | None = None
    """Such as "heavier" and "lighter", where a gain is best told in per cent."""
    show: Callable[[int, Any, Mapping[str, float]], Edit] | None = None
    """Given a file's id, one of its instances and a point by name, opens them in the explorer."""

    @property
    def borrows(self) -> tuple[Study[Any, Any], ...]:
        """What another study must borrow to work on the same instances."""
        return (*self.study.borrows(self.study.settings()), self.study)

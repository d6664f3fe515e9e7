"""How a study's settings and files become a Family and its instances. The window imports this at start-up."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from ddad_gui.studies.study import Study
from ddad_gui.workspace.settings import Numbers, setting
from ddad_gui.workspace.state import Edit
from engine.partition.family import Family, Point


@dataclass(frozen=True)
class TuningSettings:
    """A tuning study with settings of its own extends these."""

    repeats: int = setting(
        20,
        "Repeats",
        "How many more random splits to tune on, to see how the tuned value varies.",
        minimum=0,
        maximum=1000,
        control=False,
    )


@dataclass(frozen=True)
class TuningView:
    point: Numbers | None = setting(
        None,
        "Your setting",
        "Your present setting, for tuning to beat.",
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
    step: int = -1


@dataclass(frozen=True, eq=False)
class TuningProblem:
    family: Family[Any, Any]
    files: Sequence[Sequence[Any]]
    """For each of the request's files, in order, the Family's instances drawn from it. It may have none."""
    _: KW_ONLY
    label: Callable[[Any], str] | None = None
    """Names an instance within its file, where a file can hold several."""
    notices: Sequence[str] = ()
    why_sampled: Callable[[Any], str | None] = lambda _: None
    """Given a partition that is not exact."""
    near_copies: Sequence[tuple[int, int]] = ()
    """Pairs of files that are too alike to count twice. Equal ones need not be named."""
    floor: float = 0
    """Where the range of the utility starts. The Family's limit is its width."""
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
    show: Callable[[int, Any, Point], Edit] | None = None
    """Given a file's id, one of its instances and parameters, opens them in the study of one instance."""

    @property
    def borrows(self) -> tuple[Study[Any, Any], ...]:
        """What another study must borrow to work on the same instances."""
        return (*self.study.borrows(self.study.settings()), self.study)

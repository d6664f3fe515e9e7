"""The alignment studies, generators and examples."""

from dataclasses import dataclass
from typing import Any, Literal

from ddad_gui.studies.alignment.settings import ALIGN, TUNE
from ddad_gui.studies.alignment.typed_pair import BLANK, pair_of
from ddad_gui.studies.study import AnyStudy, Behaviour, Example, Generator, Loader
from ddad_gui.workspace.settings import setting
from ddad_gui.workspace.state import Instance, Workspace
from engine.errors import InputError
from engine.instances import Sequences
from engine.work import INLINE, Work

__all__ = ["BLANK", "EXAMPLES", "GENERATORS", "STUDIES"]

_MAX_LETTERS = 20_000_000
_ALPHABETS = {"protein": "protein", "dna": "DNA", "rna": "RNA"}
_GLOBINS = {
    "haemoglobin α": "MVLSPADKTNVKAAWGKVGAHAGEYGAEALERMFLSFPTTKTYFPHFDLSHGSAQVKGHGKKVADALTNAVAHVDDMPNALSA"
    "LSDLHAHKLRVDPVNFKLLSHCLLVTLAAHLPAEFTPAVHASLDKFLASVSTVLTSKYR",
    "myoglobin": "MGLSDGEWQLVLNVWGKVEADIPGHGQEVLIRLFKGHPETLEKFDKFKHLKSEDEMKASEDLKKHGATVLTALGGILKKKGHHEAEI"
    "KPLAQSHATKHKIPVKYLEFISECIIQVLQSKHPGDFGADAQGAMNKALELFRKDMASNYKELGFQG",
}


@dataclass(frozen=True)
class Evolution:
    families: int = setting(12, "Families", "How many families to make.", minimum=1, maximum=500)
    alphabet: Literal["protein", "dna", "rna"] = setting(
        "protein", "Alphabet", "The letters.", choices=_ALPHABETS
    )
    sequences: int = setting(4, "Sequences", "Descendants of each family's ancestor.", minimum=2, maximum=100)
    length: int = setting(120, "Length", "The ancestor's length.", minimum=2, maximum=20_000)
    divergence: float = setting(
        1.2, "Divergence", "Expected substitutions per site between two sequences.", minimum=0, maximum=10
    )
    gap_rate: float = setting(
        0.05,
        "Gap rate",
        "Expected insertions and deletions per site between two sequences.",
        minimum=0,
        maximum=0.3,
    )
    gap_length: float = setting(3.0, "Gap length", "Their mean length.", minimum=1, maximum=20)
    seed: int = setting(0, "Seed", "The same seed makes the same families.", minimum=0)


def _simulate_families(settings: Evolution, work: Work = INLINE) -> list[Instance]:
    from engine.alignment.evolution import evolve

    if (letters := settings.families * settings.sequences * settings.length) > _MAX_LETTERS:
        raise InputError(f"That would be {letters:,} letters in all, and the limit is {_MAX_LETTERS:,}.")
    alphabet, made = _ALPHABETS[settings.alphabet], []
    description = (
        f"Simulated {alphabet} with its true alignment: divergence {settings.divergence:g}, "
        f"gap rate {settings.gap_rate:g}, mean gap length {settings.gap_length:g}, seed {settings.seed}"
    )
    for index in range(settings.families):
        work.report(index / settings.families, "Evolving families")
        shape = (
            settings.sequences,
            settings.length,
            settings.divergence,
            settings.gap_rate,
            settings.gap_length,
        )
        family = evolve((settings.seed, index), settings.alphabet, *shape)
        made.append(Instance(f"sim. {alphabet} {index + 1}", family, description))
    return made


def _word_example(first: str, second: str, point: tuple[float, float]) -> Workspace:
    workspace = Workspace().adding([Instance("two words", pair_of(first, second), "A made-up example")])
    return workspace.with_settings(ALIGN, model="edit").with_view(ALIGN, cursor=point)


def _ten_letter_example() -> Workspace:
    return _word_example("GATTACAGTC", "CTGATCGTAA", (0.8, 0.55))


def _globins() -> Workspace:
    pair = Sequences((*_GLOBINS,), (*_GLOBINS.values(),))
    credit = "Human. From UniProt (P69905 and P02144), CC BY 4.0"
    return (
        Workspace()
        .adding([Instance("two globins", pair, credit)])
        .with_settings(ALIGN, box=(0.0, 13.0, 0.0, 3.0))
        .showing(ALIGN)
    )


def _tuning_example(evolution: Evolution) -> Workspace:
    return Workspace().adding(_simulate_families(evolution)).with_settings(TUNE, pairs=3).showing(TUNE)


def _explorer() -> Behaviour[Any, Any, Any]:
    from ddad_gui.studies.alignment.behaviour import BEHAVIOUR

    return BEHAVIOUR


def _tuning() -> Behaviour[Any, Any, Any]:
    from ddad_gui.studies.alignment.tuning import BEHAVIOUR

    return BEHAVIOUR


STUDIES: dict[AnyStudy, Loader] = {ALIGN: _explorer, TUNE: _tuning}
GENERATORS: tuple[Generator[Any], ...] = (
    Generator(
        "Evolved families",
        "Simulated descendants of random ancestors, whose true alignments are known.",
        "sequences",
        Evolution,
        _simulate_families,
    ),
)
EXAMPLES: tuple[Example, ...] = (
    Example(
        "alignment-plane",
        "Every alignment that gap penalties can give",
        "For two simulated proteins, the penalties fall into over a hundred exact regions.",
        "Parameter space",
        lambda: (
            Workspace()
            .adding(_simulate_families(Evolution(1, length=160, divergence=1.8, seed=2)))
            .showing(ALIGN)
        ),
    ),
    Example(
        "globins",
        "Two real proteins",
        "Each region of gap costs aligns two globins in its own way. The dots are two tools' defaults.",
        "Parameter space",
        _globins,
    ),
    Example(
        "alignment-table",
        "The table behind edit distance",
        "Align BARN with BRAIN, where a mismatch and a space each cost 1, one cell at a time.",
        "Parameter space",
        lambda: _word_example("BARN", "BRAIN", (1.0, 1.0)).showing(ALIGN, "table"),
        stepwise=True,
    ),
    Example(
        "alignment-census",
        "Millions of alignments, a handful of regions",
        "Two strings of ten letters have 8,097,453 alignments, but only those on the hull are ever optimal.",
        "Parameter space",
        lambda: _ten_letter_example().showing(ALIGN, "census"),
    ),
    Example(
        "alignment-boundaries",
        "Boundaries that are lines",
        "Two alignments cost the same along a line. Between such lines the best alignment stays the same.",
        "Parameter space",
        lambda: _ten_letter_example().with_view(ALIGN, boundaries=True).showing(ALIGN),
    ),
    Example(
        "alignment-tuning",
        "Gap penalties tuned on protein families",
        "On simulated families with many short gaps, tuned penalties beat BLAST's on unseen families.",
        "Parameter space",
        lambda: _tuning_example(
            Evolution(30, length=80, divergence=0.8, gap_rate=0.2, gap_length=1.5, seed=1)
        ),
    ),
    Example(
        "alignment-needle",
        "A ready command for EMBOSS needle",
        "Tuning on simulated RNA in needle's own mode ends in a command line that can be pasted.",
        "Parameter space",
        lambda: _tuning_example(Evolution(16, "rna", length=90, divergence=0.6)).with_settings(
            ALIGN, tool="needle"
        ),
    ),
)

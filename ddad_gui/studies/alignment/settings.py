"""The settings and views of the two alignment studies: one pair, and tuning on families."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ddad_gui.studies.blocks import Output
from ddad_gui.studies.study import Study
from ddad_gui.studies.tuning.settings import Tunable, TuningSettings, TuningView, migrate_tuning
from ddad_gui.workspace.migration import drop_fields, rename_fields
from ddad_gui.workspace.settings import FromFile, Names, setting
from ddad_gui.workspace.state import Edit, Json, Workspace
from engine.instances import Data, Sequences

TOOLS = {"biopython": "Biopython", "needle": "EMBOSS needle", "water": "EMBOSS water", "parasail": "parasail"}
LONGEST_WORD = 16
NO_MATRIX = "none"
MATRICES = (
    *("BLOSUM45", "BLOSUM50", "BLOSUM62", "BLOSUM80", "BLOSUM90", "PAM30", "PAM70", "PAM250", "BLASTP"),
    *("NUC.4.4", "BLASTN", "MEGABLAST", "HOXD70", "TRANS"),
    *("BENNER6", "BENNER22", "BENNER74", "DAYHOFF", "FENG", "GENETIC", "GONNET1992", "JOHNSON", "JONES"),
    *("LEVIN", "MCLACHLAN", "MDM78", "RAO", "RISLER", "STR"),
)
"""Biopython's, listed here so that the window can open without importing it."""

WeightName = Literal["open", "extend", "match", "mismatch", "matrix"]
_WEIGHTS = {
    "open": "gap open",
    "extend": "gap extend",
    "match": "match score",
    "mismatch": "mismatch score",
    "matrix": "matrix weight",
}


@dataclass(frozen=True)
class MatrixFile:
    path: str
    text: str


def _read_matrix(path: str) -> MatrixFile:
    from engine.formats.content import read_text

    return MatrixFile(str(Path(path).resolve()), read_text(path))


def _sequence_names(data: Data) -> dict[int, str]:
    names = data.names if isinstance(data, Sequences) else ()
    return {number: f"{number}  {name}" for number, name in enumerate(names, 1)}


def is_word_pair(data: Data) -> bool:
    """Return whether an instance is two unaligned sequences that are short enough to type."""
    rows = data.rows if isinstance(data, Sequences) and not data.aligned else ()
    return len(rows) == 2 and max(map(len, rows)) <= LONGEST_WORD


def _has_more_than_two(data: Data) -> bool:
    return len(_sequence_names(data)) != 2


@dataclass(frozen=True)
class AlignSettings:
    first: int = setting(
        1,
        "First",
        "The first sequence, counting from 1.",
        minimum=1,
        choices=_sequence_names,
        needs=_has_more_than_two,
        per_instance=True,
    )
    second: int = setting(
        2,
        "Second",
        "The second sequence.",
        minimum=1,
        choices=_sequence_names,
        needs=_has_more_than_two,
        per_instance=True,
    )
    model: Literal["affine", "edit"] = setting(
        "affine",
        "Model",
        "Affine maximises the pairs' scores − open·gaps − extend·spaces. Edit minimises "
        "ρ₁·mismatches + ρ₂·spaces, and is always global.",
        choices={"affine": "Scores and gaps", "edit": "Edit distance"},
    )
    tool: Literal["biopython", "needle", "water", "parasail"] | None = setting(
        None,
        "Target tool",
        "The aligner that will use the weights. It sets the modes on offer, the default to beat, the "
        "command that is printed, and how gap penalties are counted.",
        choices=TOOLS,
        unset="none",
        needs=lambda data: not is_word_pair(data),
    )
    gap_cost: Literal["k", "k-1"] | None = setting(
        None,
        "Gap cost",
        "A gap of length k costs open + k·extend, or with a target tool open + (k − 1)·extend, as that tool "
        "counts it. This overrules the choice.",
        choices={"k": "open + k·extend", "k-1": "open + (k − 1)·extend"},
        advanced=True,
        when=lambda s: s.affine,
    )
    tune: Names = setting(
        (),
        "Tune instead",
        "The weights to tune together on several families. With none ticked, they are the two axes.",
        advanced=True,
        choices=_WEIGHTS,
        figures=("overview", "mean"),
        when=lambda s: s.affine,
    )
    needle_mode: Literal["ends-free", "global"] = setting(
        "ends-free",
        "Mode",
        "needle leaves end gaps free unless it is told to charge for them.",
        flag="--mode",
        when=lambda s: s.affine and s.tool == "needle",
    )
    mode: Literal["global", "ends-free", "local"] = setting(
        "global",
        "Mode",
        "Global charges for every gap, ends-free for none at the ends, and local aligns the best two "
        "substrings. For needle the default is ends-free, and water is always local.",
        when=lambda s: s.affine and s.tool not in ("needle", "water"),
        implied=lambda s: "local" if s.tool == "water" else None if s.affine else "global",
    )
    matrix: str | None = setting(
        None,
        "Matrix",
        "A substitution matrix of Biopython's, or none for match and mismatch scores. By default it is "
        "BLOSUM62 for proteins and NUC.4.4 for DNA and RNA.",
        choices={NO_MATRIX: "match and mismatch", **{name: name for name in MATRICES}},
        when=lambda s: s.affine and not s.matrix_file,
    )
    match: float | None = setting(
        None,
        "Match",
        "The score of two equal letters, instead of a matrix.",
        unset="1",
        slider="linear",
        span=(0, 10),
        suggested=1,
        when=lambda s: s.sets("match") and (not s.uses_matrix or s.match is not None),
    )
    mismatch: float | None = setting(
        None,
        "Mismatch",
        "The score of two different letters, so usually negative.",
        unset="−1",
        slider="linear",
        span=(-10, 0),
        suggested=-1,
        when=lambda s: s.sets("mismatch") and (not s.uses_matrix or s.mismatch is not None),
    )
    gap_open: float = setting(
        11.0,
        "Gap open",
        "The cost of opening a gap, when that is not an axis.",
        slider="linear",
        span=(0, 30),
        minimum=0,
        when=lambda s: s.sets("open"),
    )
    gap_extend: float = setting(
        1.0,
        "Gap extend",
        "The cost of a space, when that is not an axis.",
        slider="linear",
        span=(0, 5),
        minimum=0,
        when=lambda s: s.sets("extend"),
    )
    x_axis: WeightName = setting(
        "open",
        "x axis",
        "The weight on the x axis.",
        choices=_WEIGHTS,
        advanced=True,
        when=lambda s: s.affine,
    )
    y_axis: WeightName = setting(
        "extend",
        "y axis",
        "The weight on the y axis.",
        choices=_WEIGHTS,
        advanced=True,
        when=lambda s: s.affine,
    )
    box: tuple[float, float, float, float] | None = setting(
        None,
        "Ranges",
        "The x range, then the y range. By default open runs to 30 and extend to 5, twice that for DNA and "
        "RNA, and ρ₁ and ρ₂ to 1.",
        ordered=True,
        suggested=(0.0, 30.0, 0.0, 5.0),
        advanced=True,
    )
    matrix_file: MatrixFile | None = setting(
        None,
        "Matrix file",
        "A substitution matrix in NCBI's layout.",
        file=FromFile(_read_matrix, lambda matrix: Path(matrix.path).name),
        advanced=True,
        when=lambda s: s.affine,
    )
    matrix_weight: float = setting(
        1.0,
        "Matrix weight",
        "What the matrix is multiplied by, when that is not an axis.",
        slider="linear",
        span=(0, 4),
        advanced=True,
        when=lambda s: s.sets("matrix") and s.uses_matrix,
    )
    match_bonus: float = setting(
        0.0,
        "Match bonus",
        "Added to the matrix's score for two equal letters.",
        slider="linear",
        span=(-5, 5),
        advanced=True,
        when=lambda s: s.sets("match") and s.uses_matrix,
    )
    mismatch_bonus: float = setting(
        0.0,
        "Mismatch bonus",
        "Added to the matrix's score for two different letters.",
        slider="linear",
        span=(-5, 5),
        advanced=True,
        when=lambda s: s.sets("mismatch") and s.uses_matrix,
    )
    stability: bool = setting(
        False,
        "Stability",
        "Also say on what share of the plane each column's two residues are aligned.",
        control=False,
        per_instance=True,
    )
    at: tuple[float, float] | None = setting(
        None, "Point", "Align at this point only, and find no regions.", control=False, per_instance=True
    )

    @property
    def affine(self) -> bool:
        return self.model == "affine"

    @property
    def free(self) -> tuple[str, str]:
        return self.x_axis, self.y_axis

    @property
    def open_includes_extend(self) -> bool:
        """Whether the cost of opening a gap includes its first space, as in every target tool."""
        return self.gap_cost == "k-1" if self.gap_cost else self.tool is not None

    def sets(self, weight: WeightName) -> bool:
        """Return whether a control sets this weight, since it is not an axis or is not tuned."""
        return self.affine and (weight not in self.free or bool(self.tune and weight not in self.tune))

    @property
    def uses_matrix(self) -> bool:
        """Whether a matrix scores the pairs: if one was chosen, or if no match or mismatch score was."""
        if self.matrix_file or self.matrix:
            return bool(self.matrix_file) or self.matrix != NO_MATRIX
        by_scores = (
            self.match is not None or self.mismatch is not None or {"match", "mismatch"} & {*self.free}
        )
        return "matrix" in self.free or not by_scores


@dataclass(frozen=True)
class AlignView:
    editing: bool = setting(
        False, "Edit the words", "Type two words of your own.", needs=is_word_pair, flag="", per_instance=True
    )
    boundaries: bool = setting(
        False,
        "Show boundaries",
        "Draw the line on which each two regions' alignments tie, also where it is hidden inside a region.",
        figures=("regions", "slice"),
        needs=is_word_pair,
        per_instance=True,
    )
    slice: tuple[float, float, float, float] | None = setting(
        None, "Slice", "The slice's two ends: x and y of the first, then of the second.", control=False
    )
    cursor: tuple[float, float] | None = setting(
        None,
        "Cursor",
        "The weights whose alignment is shown. By default, the best-known setting.",
        control=False,
    )
    along: float | None = None
    """Puts the cursor on the slice instead."""
    step: int = 0
    """The page of the alignment."""
    filled: int = -1
    """The step of the table."""


@dataclass(frozen=True)
class AlignTuningSettings(TuningSettings):
    pairs: int = setting(
        10,
        "Pairs",
        "The most pairs of different sequences to draw from each family.",
        minimum=1,
        maximum=1000,
    )


SAVE_FASTA = Output("fasta", "Save as FASTA…", "Save the selected alignment as FASTA.", ".fasta")
SAVE_CLUSTAL = Output("clustal", "Save as Clustal…", "Save the selected alignment as Clustal.", ".aln")
SAVE_STOCKHOLM = Output(
    "stockholm", "Save as Stockholm…", "Save it as Stockholm, with its stability.", ".sto"
)
SAVE_COLUMNS = Output("columns", "Save columns…", "Save its columns as CSV, with their stability.", ".csv")


def _open_pair(file_id: int, pair: Any, values: Mapping[str, float]) -> Edit:
    """Open a pair with the cursor at these weights, setting those that are not its axes."""
    first, second = (place + 1 for place in pair.places)

    def edit(workspace: Workspace) -> Workspace:
        settings, changes = workspace.settings(ALIGN), dict[str, Any](first=first, second=second, at=None)
        cursor = tuple(values.values())
        if settings.affine:
            weights = {name: values[label] for name, label in _WEIGHTS.items() if label in values}
            fields = {"open": "gap_open", "extend": "gap_extend", "matrix": "matrix_weight"}
            fields |= {
                name: f"{name}_bonus" if settings.uses_matrix else name for name in ("match", "mismatch")
            }
            changes |= {fields[name]: value for name, value in weights.items() if name not in settings.free}
            cursor = tuple(weights[name] for name in settings.free)
        chosen = workspace.selecting(file_id).with_settings(ALIGN, **changes)
        return chosen.with_view(ALIGN, cursor=cursor, along=None).showing(ALIGN)

    return edit


def _migrate(page: Json, _: Json) -> None:
    """Format 1 always named a tool, Biopython by default, and stored every gap open as in open + k·extend."""
    rename_fields(page["view"], point="cursor", line="slice")
    drop_fields(page["view"], "colour", "counted")
    if page["chart"] == "stability":
        page["chart"] = "alignment"
    if page["settings"].get("tool", "biopython") == "biopython":
        page["settings"]["tool"] = None
    else:
        page["settings"]["gap_cost"] = "k"


ALIGN = Study(
    "align",
    AlignSettings,
    AlignView,
    subject="Alignment",
    title="This pair",
    help="The exact regions of two weights in which each alignment of a pair is optimal; on several "
    "families, the weights that best recover their reference alignments.",
    panel="Parameter space",
    kind="sequences",
    command="align",
    outputs=(SAVE_FASTA, SAVE_CLUSTAL, SAVE_STOCKHOLM, SAVE_COLUMNS),
    own_steps={"table": "filled"},
    migrate=_migrate,
)
TUNE = Study(
    "align-tune",
    AlignTuningSettings,
    TuningView,
    subject="Alignment",
    title="Tune on all",
    help="The weights that best recover reference alignments, and whether they beat the usual ones.",
    panel="Parameter space",
    kind="sequences",
    scope="all",
    command="align",
    borrows=lambda _: (ALIGN,),
    migrate=migrate_tuning,
)
ALIGNMENT = Tunable(
    TUNE,
    file_noun=("family", "families"),
    instance_noun=("pair", "pairs"),
    default_phrase="the {} setting".format,
    show=_open_pair,
)

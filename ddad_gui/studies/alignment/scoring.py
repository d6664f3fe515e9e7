"""Building the engine's scoring from the settings, and writing it as a caption and as a tool's command."""

from collections.abc import Iterable, Iterator, Sequence

from ddad_gui.studies.alignment.settings import TOOLS, AlignSettings
from ddad_gui.studies.blocks import Block, Code, Copy, Heading
from ddad_gui.workspace.state import Instance
from engine.alignment import AlignmentFamily, Pair, Scoring
from engine.alignment.matrices import Matrix, parse_matrix
from engine.alignment.scoring import Mode
from engine.alignment.tools import command
from engine.errors import InputError
from engine.partition.space import Point
from engine.words import number

_MAX_COMMAND_LINES = 12


def family_for(settings: AlignSettings, nucleotide: bool) -> AlignmentFamily:
    """Return the family that the settings describe, for DNA and RNA or for proteins."""
    tool = settings.tool or "biopython"
    if not settings.affine:
        if settings.tool == "water":
            raise InputError(
                "The edit model is global, and EMBOSS water is local. Choose another target tool."
            )
        return AlignmentFamily(Scoring.edit(nucleotide=nucleotide, box=settings.box), tool)
    matrix: Matrix | str | None = None
    if settings.uses_matrix:
        file, usual = settings.matrix_file, "NUC.4.4" if nucleotide else "BLOSUM62"
        matrix = parse_matrix(file.text, file.path) if file else settings.matrix or usual
        match, mismatch = settings.match_bonus, settings.mismatch_bonus
    else:
        match = 1 if settings.match is None else settings.match
        mismatch = -1 if settings.mismatch is None else settings.mismatch
    modes: dict[str, Mode] = {"needle": settings.needle_mode, "water": "local"}
    scoring = Scoring.affine(
        nucleotide=nucleotide,
        mode=modes.get(tool, settings.mode),
        matrix=matrix,
        match=match,
        mismatch=mismatch,
        matrix_weight=settings.matrix_weight,
        gap_open=settings.gap_open,
        gap_extend=settings.gap_extend,
        free=settings.free,
        box=settings.box,
        open_includes_extend=settings.open_includes_extend,
    )
    return AlignmentFamily(scoring, tool)


def setting_notices(settings: AlignSettings, scoring: Scoring, nucleotide: bool) -> Iterator[str]:
    """Yield warnings of scores that are ignored, and of a matrix for the other alphabet."""
    if scoring.matrix and (settings.match is not None or settings.mismatch is not None):
        yield f"{scoring.matrix.name} scores the pairs, so the match and mismatch scores are not used."
    if scoring.matrix and scoring.matrix.nucleotide != nucleotide:
        kinds = ("proteins", "DNA or RNA")
        yield f"{scoring.matrix.name} is for {kinds[not nucleotide]}; these look like {kinds[nucleotide]}."


def scoring_text(scoring: Scoring, free: Sequence[str], instances: Sequence[Instance]) -> str:
    """Return all that is fixed while the `free` weights vary, as a caption must state it."""
    simulated = sum(each.description.startswith("Simulated") for each in instances)
    source = (
        ""
        if not simulated
        else f"{'Simulated' if simulated == len(instances) else 'Partly simulated'} sequences. "
    )
    if scoring.model == "edit":
        return f"{source}The cost is ρ₁·mismatches + ρ₂·spaces."
    neutral = {"match": 0, "mismatch": 0, "matrix": 1} if scoring.matrix else {}
    kind = "bonus" if scoring.matrix else "score"  # As the controls and flags call them.
    parts = [scoring.matrix.name] if scoring.matrix else []
    parts += [
        f"{scoring.label(name).replace('score', kind)} {number(float(value), 6)}"
        for name, value in scoring.base_values
        if name not in free and value != neutral.get(name)
    ]
    fixed = f" with {', '.join(parts)}" if parts else ""
    gap = "an inner gap" if scoring.mode == "ends-free" else "a gap"
    mode = scoring.mode.capitalize()
    spaces = "(k − 1)" if scoring.open_includes_extend else "k"
    return f"{source}{mode} alignment{fixed}; {gap} of length k costs open + {spaces}·extend."


def command_text(family: AlignmentFamily, point: Point, pairs: Iterable[Pair]) -> str:
    """Return the target tool's command or code for the weights at a point."""
    longest = max(max(len(pair.first), len(pair.second)) for pair in pairs)
    return command(family.tool, family.scoring, point, longest)


def command_lines(family: AlignmentFamily, point: Point, pairs: Iterable[Pair]) -> list[str]:
    """Return the command under a heading, for the end of a summary."""
    return ["", f"For {TOOLS[family.tool]}:", command_text(family, point, pairs)]


def command_blocks(family: AlignmentFamily, point: Point, pairs: Iterable[Pair]) -> list[Block]:
    """Return the command, shortened to fit the inspector, with a button that copies all of it."""
    text, tool = command_text(family, point, pairs), TOOLS[family.tool]
    lines = text.splitlines()
    in_shell = family.tool in ("needle", "water")
    if in_shell:  # One flag a line fits the inspector.
        lines[-1:] = lines[-1].replace(" -", " \\\n  -").splitlines()
    if len(lines) > _MAX_COMMAND_LINES:  # It spells a matrix out.
        lines = [*lines[:3], "…", *lines[-_MAX_COMMAND_LINES + 4 :]]
    return [
        Heading(f"For {tool}"),
        Code(lines),
        Copy("Copy command" if in_shell else "Copy code", f"Copy all of it, for {tool}.", text),
    ]

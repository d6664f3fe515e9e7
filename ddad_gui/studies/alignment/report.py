"""One pair's inspector, summary and JSON."""

from itertools import takewhile
from operator import eq
from typing import Any

from ddad_gui.figure.theme import Role
from ddad_gui.studies.alignment import dp_table, scoring, stability, wording
from ddad_gui.studies.alignment.columns import columns_of
from ddad_gui.studies.alignment.exploration import PairExploration, PairScene
from ddad_gui.studies.alignment.settings import SAVE_CLUSTAL, SAVE_COLUMNS, SAVE_FASTA, SAVE_STOCKHOLM
from ddad_gui.studies.blocks import Block, Button, Code, Copy, Facts, Heading, Note, Span
from ddad_gui.studies.explorer import cursor, inspector
from ddad_gui.studies.explorer.cursor import Crossing
from ddad_gui.studies.explorer.tables import piece_lines
from engine.alignment import Alignment, writing
from engine.words import capital, number

_INSPECTOR_COLUMNS = 90
_TERMINAL_WIDTH, _TERMINAL_COLUMNS = 80, 700
_CONTEXT_COLUMNS = 3
_CARETS = "^ marks where it differs from the reference."


def inspect(scene: PairScene) -> list[Block]:
    result, blocks = scene.result, [*inspector.axis_controls(scene), *inspector.breakpoint_buttons(scene)]
    if scene.chart == "table" and not dp_table.is_complete(scene):
        return blocks
    if scene.chart in ("regions", "slice", "path") and (crossing := cursor.crossing(scene)):
        return blocks + _boundary_blocks(scene, crossing)
    blocks += inspector.cursor_facts(
        scene, (capital(wording.score_name(result)), number(wording.score(scene), 8))
    )
    if _counts_ties(scene):
        blocks.append(Note(wording.ties_text(stability.ties(scene))))
    else:
        one_point = scene.set_settings(at=cursor.cursor(scene).coordinates)
        blocks.append(
            Button("Align at this point only", "Skip the regions, and count the ties here.", one_point)
        )
    if scene.chart == "alignment":
        copy = Copy("Copy alignment", "Copy it as FASTA.", writing.fasta(cursor.outcome(scene)))
        blocks += [copy, SAVE_FASTA, SAVE_CLUSTAL, SAVE_STOCKHOLM, SAVE_COLUMNS]
    elif not (result.is_short and scene.chart == "regions"):
        blocks += _alignment_blocks(scene)
    # Two short words are for teaching, and need no command until the alignment itself is on show.
    if scene.chart == "alignment" or not result.is_short:
        blocks += scoring.command_blocks(result.family, _for_tool(scene), [result.instance])
    return blocks


def _counts_ties(scene: PairScene) -> bool:
    """Return whether the optimal alignments are quick to count, or this one point was asked for."""
    return bool(scene.settings.at) or (scene.result.partition.finished and not scene.result.slow)


def _for_tool(scene: PairScene) -> tuple[float, ...]:
    """Return the cursor's weights, rounded where the target tool needs that and the alignment allows it."""
    result, point = scene.result, cursor.cursor(scene).coordinates
    return scene.memo(
        (_for_tool, point), lambda: result.family.point_for_tool(result.instance, point, scene.work)
    )


def _boundary_blocks(scene: PairScene, crossing: Crossing) -> list[Block]:
    """Return where two alignments tie, how their features differ, and the columns in which they do."""
    before, after = (list(zip(*each.rows, strict=True)) for each in (crossing.before, crossing.after))
    start = tail = 0
    if not scene.result.is_short:
        start = max(_shared_length(before, after) - _CONTEXT_COLUMNS, 0)
        tail = max(_shared_length(before[start:][::-1], after[start:][::-1]) - _CONTEXT_COLUMNS, 0)
    lines: list[str | list[Span]] = []
    for name, alignment in zip(crossing.sides, (crossing.before, crossing.after), strict=True):
        lines.append([(f"{name}, from column {start + 1:,}:" if start else f"{name}:", Role.MUTED)])
        for row in alignment.rows:
            part = row[start : len(row) - tail]
            lines.append(part if len(part) <= Code.LETTERS else f"{part[: Code.LETTERS - 1]}…")
    return [
        inspector.boundary_heading(scene),
        Note(wording.boundary_text(scene.result, crossing)),
        Facts(inspector.change_facts(scene, crossing)),
        Code(lines),
        *inspector.tie_note(scene),
    ]


def _shared_length(first: list[Any], second: list[Any]) -> int:
    """Return the length of the longest common prefix of two lists."""
    return sum(takewhile(bool, map(eq, first, second)))


def _alignment_blocks(scene: PairScene) -> list[Block]:
    """Return the first columns of the cursor's alignment."""
    columns = columns_of(scene)
    if not len(columns):
        return [Note(wording.EMPTY)]
    cut = len(columns) > _INSPECTOR_COLUMNS
    return [
        Heading(f"First {_INSPECTOR_COLUMNS} of {len(columns):,} columns" if cut else "Alignment"),
        Code(list(columns.lines(Code.LETTERS, _INSPECTOR_COLUMNS))),
        *([Note(_CARETS, Role.MUTED)] if columns.differs[:_INSPECTOR_COLUMNS].any() else []),
    ]


def summary(scene: PairScene) -> str:
    result, columns = scene.result, columns_of(scene)
    lines = [result.headline] if result.axes else []
    lines += [result.caption, wording.cursor_headline(scene, None), wording.features_text(scene)]
    if _counts_ties(scene):
        lines.append(wording.ties_text(stability.ties(scene)))
    if stability.is_known(scene):
        lines.append(stability.stability_text(scene))
    lines += piece_lines(scene)
    rows = [
        "".join(text for text, _ in line).rstrip()
        for line in columns.lines(_TERMINAL_WIDTH, _TERMINAL_COLUMNS)
    ]
    lines += ["", *rows]
    if columns.differs[:_TERMINAL_COLUMNS].any():
        lines += ["", _CARETS]
    if len(columns) > _TERMINAL_COLUMNS:
        lines += [
            "",
            f"That is {_TERMINAL_COLUMNS} of {len(columns):,} columns; --fasta FILE saves them all.",
        ]
    return "\n".join([*lines, *scoring.command_lines(result.family, _for_tool(scene), [result.instance])])


def json(scene: PairScene) -> dict[str, Any]:
    result = scene.result
    common: dict[str, Any] = {
        "sequences": list(result.instance.names),
        "axes": result.slice.names,
        "mode": result.scoring.mode,
        "matrix": result.scoring.matrix and result.scoring.matrix.name,
    }
    if scene.settings.stability:
        common |= {"alignment": cursor.outcome(scene).rows, "stability": stability.column_stabilities(scene)}
    if result.axes:
        regions = [
            {"polygon": [[f"{x.numerator}/{x.denominator}" for x in corner] for corner in region.corners]}
            | _alignment_keys(result, region.outcome)
            for region in result.regions
        ]
        return {**common, "regions": regions}
    tied = stability.ties(scene)
    return {
        **common,
        "score": wording.score(scene),
        **_alignment_keys(result, cursor.outcome(scene)),
        "co_optimal": tied.count,
        "co_optimal_accuracy": tied.accuracy,
        "command": scoring.command_text(result.family, _for_tool(scene), [result.instance]),
    }


def _alignment_keys(result: PairExploration, alignment: Alignment) -> dict[str, Any]:
    features = result.features(alignment)
    keys = {"alignment": alignment.rows, "accuracy": features.pop("accuracy", None), "features": features}
    return keys | ({"start": alignment.start} if result.scoring.mode == "local" else {})

"""One pair's result in the inspector, on the command line and as JSON."""

from typing import Any

from ddad_gui.figure.theme import Role
from ddad_gui.studies.alignment import setup, table, trust, wording
from ddad_gui.studies.alignment.columns import columns_of
from ddad_gui.studies.alignment.settings import SAVE_CLUSTAL, SAVE_COLUMNS, SAVE_FASTA, SAVE_STOCKHOLM
from ddad_gui.studies.alignment.space import PairExploration, PairScene, fraction_text, holds
from ddad_gui.studies.alignment.trust import rivals
from ddad_gui.studies.blocks import Block, Button, Code, Copy, Facts, Heading, Note
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.report import cursor_blocks, cursor_entries, piece_lines
from engine.alignment import Alignment, writing
from engine.words import capital, number

_INSPECTOR_COLUMNS = 90
_TERMINAL_WIDTH, _TERMINAL_COLUMNS = 80, 700


def inspect(scene: PairScene) -> list[Block]:
    space = scene.result
    if scene.chart == "table" and not table.is_complete(scene):
        return cursor_entries(scene)
    blocks: list[Block] = [
        *cursor_blocks(scene),
        Facts([(capital(wording.score_name(space)), number(wording.score(scene), 8))]),
        *_rival_blocks(scene),
        *_alignment_blocks(scene),
    ]
    if scene.chart in ("alignment", "stability"):
        copy = Copy("Copy alignment", "Copy it as FASTA.", writing.fasta(cursor.outcome(scene)))
        blocks += [copy, SAVE_FASTA, SAVE_CLUSTAL, SAVE_STOCKHOLM, SAVE_COLUMNS]
    # Two short words are for teaching, and need no command until the alignment itself is on show.
    if scene.chart == "alignment" or not table.fits(space):
        blocks += setup.command_blocks(space.family, _for_tool(scene), [space.instance])
    return blocks + (_region_blocks(scene) if scene.chart in ("regions", "list") else [])


def _for_tool(scene: PairScene) -> tuple[float, ...]:
    space, point = scene.result, cursor.cursor(scene).coordinates
    return scene.memo(
        (_for_tool, point), lambda: space.family.point_for_tool(space.instance, point, scene.work)
    )


def _rival_blocks(scene: PairScene) -> list[Block]:
    point = cursor.cursor(scene).coordinates
    if not scene.result.partition.finished:
        help_text = "Stop looking for regions, and find the optimal alignment here."
        return [Button("Align at this point only", help_text, scene.set_settings(at=point))]
    if not trust.has_rivals(scene):
        help_text = "Count the alignments that are optimal here. It takes a while on a pair this long."
        return [Button("Count co-optimals", help_text, scene.set_view(counted=point))]
    return [Note(wording.rivals_text(rivals(scene)))]


def _alignment_blocks(scene: PairScene) -> list[Block]:
    columns = columns_of(scene)
    if not len(columns):
        return [Heading("Alignment"), Note("Nothing scores above 0, so the alignment is empty.")]
    remarks = (
        ["^ marks where it differs from the reference."] if columns.parted[:_INSPECTOR_COLUMNS].any() else []
    )
    if len(columns) > _INSPECTOR_COLUMNS:
        remarks.append(f"The Alignment figure has all {len(columns):,} columns.")
    return [
        Heading("Alignment"),
        Code(list(columns.lines(Code.LETTERS, _INSPECTOR_COLUMNS))),
        *([Note(" ".join(remarks), Role.MUTED)] if remarks else []),
    ]


def _region_blocks(scene: PairScene) -> list[Block]:
    index = cursor.region(scene) if scene.result.axes else None
    if index is None:
        return []
    region = scene.result.regions[index]
    inside = holds(region, cursor.cursor(scene).coordinates)
    return [
        Heading("Exact corners of the region"),
        Code([f"({fraction_text(x)}, {fraction_text(y)})" for x, y in region.corners]),
        *([] if inside else [Note("The point is on the region's edge.", Role.MUTED)]),
    ]


def summary(scene: PairScene) -> str:
    result, columns = scene.result, columns_of(scene)
    lines = [result.headline(scene)] if result.axes else []
    lines += [result.setup, wording.selection_text(scene)]
    if scene.settings.at or not result.slow:
        lines.append(wording.rivals_text(rivals(scene)))
    if trust.is_known(scene):
        lines.append(trust.sentence(scene))
    lines += piece_lines(scene)
    rows = [
        "".join(text for text, _ in line).rstrip()
        for line in columns.lines(_TERMINAL_WIDTH, _TERMINAL_COLUMNS)
    ]
    lines += ["", *rows]
    if columns.parted[:_TERMINAL_COLUMNS].any():
        lines += ["", "^ marks where it differs from the reference."]
    if len(columns) > _TERMINAL_COLUMNS:
        lines += [
            "",
            f"That is {_TERMINAL_COLUMNS} of {len(columns):,} columns; --fasta FILE saves them all.",
        ]
    return "\n".join([*lines, *setup.command_lines(result.family, _for_tool(scene), [result.instance])])


def json(scene: PairScene) -> dict[str, Any]:
    result = scene.result
    common: dict[str, Any] = {
        "sequences": list(result.instance.names),
        "axes": result.slice.names,
        "mode": result.scoring.mode,
        "matrix": result.scoring.matrix and result.scoring.matrix.name,
    }
    if scene.settings.stability:
        common |= {"alignment": cursor.outcome(scene).rows, "stability": trust.shares(scene)}
    if result.axes:
        regions = [
            {"polygon": [[f"{x.numerator}/{x.denominator}" for x in corner] for corner in region.corners]}
            | _alignment_keys(result, region.outcome)
            for region in result.regions
        ]
        return {**common, "regions": regions}
    tied = rivals(scene)
    return {
        **common,
        "score": wording.score(scene),
        **_alignment_keys(result, cursor.outcome(scene)),
        "co_optimal": tied.count,
        "co_optimal_accuracy": tied.accuracy,
        "command": setup.command_text(result.family, _for_tool(scene), [result.instance]),
    }


def _alignment_keys(result: PairExploration, alignment: Alignment) -> dict[str, Any]:
    features = result.features(alignment)
    keys = {"alignment": alignment.rows, "accuracy": features.pop("accuracy", None), "features": features}
    return keys | ({"start": alignment.start} if result.scoring.mode == "local" else {})

"""One pair's result in the inspector, as a table, on the command line and as JSON."""

from functools import partial
from typing import Any

from ddad_gui.figure.model import Table
from ddad_gui.figure.theme import Role
from ddad_gui.figure.words import number
from ddad_gui.studies.alignment import plane, setup, wording
from ddad_gui.studies.alignment.columns import columns_of
from ddad_gui.studies.alignment.result import Aligned, PairScene
from ddad_gui.studies.alignment.selection import Selection, rivals, select_region, selected
from ddad_gui.studies.alignment.settings import SAVED_FORMS
from ddad_gui.studies.alignment.wording import MEASURES, fraction_text
from ddad_gui.studies.blocks import Block, Button, Code, Copy, Entry, Facts, Heading, Note
from ddad_gui.workspace.state import Edit
from engine.alignment import Alignment, writing

_INSPECTOR_COLUMNS = 90
_TERMINAL_WIDTH, _TERMINAL_COLUMNS = 80, 700


def inspect(scene: PairScene) -> list[Block]:
    result, selection = scene.result, selected(scene)
    alignment, point = selection.alignment, selection.point

    def move(index: int, value: float) -> Edit:
        moved = (value, point[1]) if index == 0 else (point[0], value)
        return scene.set_settings(at=moved) if scene.settings.at else scene.set_view(point=moved)

    score = number(float(result.scoring.score(alignment.features, point)), 8)
    facts = [(wording.score_name(result).capitalize(), score)] + [
        (MEASURES[name][0].upper() + MEASURES[name][1:], wording.measure_text(name, value))
        for name, value in wording.measures(result, alignment).items()
    ]
    return [
        Heading("Selected point" if result.finished else "Selected point (unfinished)"),
        *(
            Entry(
                axis.name[0].upper() + axis.name[1:],
                "Type a value to align there.",
                point[index],
                partial(move, index),
            )
            for index, axis in enumerate(result.family.axes)
        ),
        *_scope_buttons(scene, selection),
        *_rival_blocks(scene, selection),
        *_alignment_blocks(scene),
        Facts(facts),
        Copy("Copy alignment", "Copy it as FASTA.", writing.fasta(alignment)),
        *SAVED_FORMS,
        *_region_blocks(scene, selection),
        *setup.command_blocks(result.family, _for_tool(scene), [result.pair]),
    ]


def _for_tool(scene: PairScene) -> tuple[float, ...]:
    result, point = scene.result, selected(scene).point
    return scene.memo(
        (_for_tool, point), lambda: result.family.point_for_tool(result.pair, point, scene.work)
    )


def _scope_buttons(scene: PairScene, selection: Selection) -> list[Block]:
    """From the whole plane to one point, and back."""
    if scene.settings.at:
        return [Button("Find all regions", "Map the whole plane.", _mapping(scene))]
    if not scene.result.finished:
        help_text = "Stop looking for regions, and find the optimal alignment here."
        return [Button("Align at this point only", help_text, scene.set_settings(at=selection.point))]
    return []


def _rival_blocks(scene: PairScene, selection: Selection) -> list[Block]:
    if not scene.result.finished:
        return []
    if scene.result.long and scene.view.counted != selection.point:
        help_text = "Count the alignments that are optimal here. It takes a while on a pair this long."
        return [Button("Count co-optimals", help_text, scene.set_view(counted=selection.point))]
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
    accuracy = selected(scene).alignment.accuracy
    return [
        Heading("Alignment" if accuracy is None else f"Alignment, with Q = {accuracy:.3f}"),
        Code(list(columns.lines(Code.LETTERS, _INSPECTOR_COLUMNS))),
        *([Note(" ".join(remarks), Role.MUTED)] if remarks else []),
    ]


def _region_blocks(scene: PairScene, selection: Selection) -> list[Block]:
    if scene.settings.at:
        return []
    if selection.region is None:
        return [
            Heading("Region"),
            Note("This point is on a boundary, and its alignment has no region of its own."),
        ]
    corners = scene.result.regions[selection.region].corners
    return [
        Heading("Exact corners of the region"),
        Code([f"({fraction_text(x)}, {fraction_text(y)})" for x, y in corners]),
        *([] if selection.inside else [Note("The point is on the region's edge.", Role.MUTED)]),
    ]


def _mapping(scene: PairScene) -> Edit:
    return lambda workspace: scene.set_view(point=scene.settings.at)(scene.set_settings(at=None)(workspace))


def _largest_first(scene: PairScene) -> list[int]:
    shares = plane.area_shares(scene)
    return sorted(range(len(shares)), key=lambda index: -shares[index])


def pick_region(scene: PairScene, row: int) -> Edit:
    return select_region(scene, _largest_first(scene)[row])


def regions_table(scene: PairScene) -> Table:
    result, shares, rows = scene.result, plane.area_shares(scene), []
    for index in _largest_first(scene):
        region = result.regions[index]
        middle, found = region.cells[0].mean(axis=0).tolist(), wording.measures(result, region.outcome)
        rows.append([100 * shares[index], *middle, *found.values()])
    names = [MEASURES[name] for name in wording.measures(result, result.regions[0].outcome)]
    columns = ["area, %", *(axis.name for axis in result.family.axes), *names]
    return Table(
        columns, rows, plane.headline(scene), f"{result.setup} The weights are each region's middle."
    )


def summary(scene: PairScene) -> str:
    result, selection, columns = scene.result, selected(scene), columns_of(scene)
    lines = [plane.headline(scene)] if result.plane else []
    lines += [result.setup, wording.selection_text(result, selection)]
    if scene.settings.at or not result.long:
        lines.append(wording.rivals_text(rivals(scene)))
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
    return "\n".join([*lines, *setup.command_lines(result.family, _for_tool(scene), [result.pair])])


def json(scene: PairScene) -> dict[str, Any]:
    result = scene.result
    common = {
        "sequences": list(result.pair.names),
        "axes": [axis.name for axis in result.family.axes],
        "mode": result.scoring.mode,
        "matrix": result.scoring.matrix and result.scoring.matrix.name,
    }
    if result.plane:
        regions = [
            {"polygon": [[f"{x.numerator}/{x.denominator}" for x in corner] for corner in region.corners]}
            | _alignment_keys(result, region.outcome)
            for region in result.regions
        ]
        return {**common, "regions": regions}
    selection, tied = selected(scene), rivals(scene)
    return {
        **common,
        "score": float(result.scoring.score(selection.alignment.features, selection.point)),
        **_alignment_keys(result, selection.alignment),
        "co_optimal": tied.count,
        "co_optimal_accuracy": tied.accuracy,
        "command": setup.command_text(result.family, _for_tool(scene), [result.pair]),
    }


def _alignment_keys(result: Aligned, alignment: Alignment) -> dict[str, Any]:
    features = wording.measures(result, alignment)
    keys = {"alignment": alignment.rows, "accuracy": features.pop("accuracy", None), "features": features}
    return keys | ({"start": alignment.start} if result.scoring.mode == "local" else {})

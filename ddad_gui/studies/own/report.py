"""The inspector, the summary and the JSON."""

from textwrap import wrap
from typing import Any

import numpy as np

from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Code, Facts, Heading, Note
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.report import cursor_blocks, piece_lines
from ddad_gui.studies.explorer.wording import partition_status, point_text
from ddad_gui.studies.own.space import Failure, OwnScene
from ddad_gui.studies.own.wording import outcome_text
from engine.partition.geometry import UNIT_SQUARE
from engine.partition.pieces import Partition, Region
from engine.partition.piecewise import piecewise_function
from engine.partition.space import from_unit
from engine.tracing.outcomes import Outcome
from engine.words import shortened

_OUTCOME_LETTERS = 6000
_CURVE_POINTS = 33


def _code(text: str) -> Code:
    return Code(wrap(shortened(text, _OUTCOME_LETTERS), Code.LETTERS))


def _breakpoint_blocks(scene: OwnScene) -> list[Block]:
    space, t = scene.result, cursor.cursor(scene).t
    if t is None or not space.partition.finished or t not in (on := cursor.line_view(scene)).plot.breakpoints:
        return []
    wide = [piece for piece in on.plot.partition.pieces if piece.low < piece.high]
    beside = [piece for piece in wide if t in (piece.low, piece.high)]
    reach = min(1e-9 * (on.axis.high - on.axis.low), *((piece.high - piece.low) / 2 for piece in beside))
    flip = scene.memo(
        (_breakpoint_blocks, on.line, t),
        lambda: space.family.flip(space.instance, on.line, t, reach, scene.work),
    )
    if flip is None or flip.line is None:
        return []
    what = "{} and {} change places".format(*flip.rivals) if flip.rivals else "A comparison flips"
    blocks: list[Block] = [
        Heading("Breakpoint"),
        Note(f"{what} in line {flip.line.number}:"),
        _code(flip.line.text),
    ]
    before, after = beside[0].outcome.key, beside[-1].outcome.key
    if isinstance(before, frozenset) and isinstance(after, frozenset):
        changes = ("Leave", before - after), ("Join", after - before)
        rows = [(name, shortened(outcome_text(Outcome(part, 0))[1:-1], 80)) for name, part in changes if part]
        blocks.append(Facts(rows))
    return blocks


def inspect(scene: OwnScene) -> list[Block]:
    outcome = cursor.outcome(scene)
    shown = Note(outcome.key, Role.BAD) if isinstance(outcome.key, Failure) else _code(outcome_text(outcome))
    return [*cursor_blocks(scene), *_breakpoint_blocks(scene), Heading("Outcome"), shown]


def summary(scene: OwnScene) -> str:
    space = scene.result
    status = "exact" if space.partition.exact else partition_status(space.partition)
    where = point_text(space.axes, cursor.best_coordinates(scene))
    best = f"The partition is {status}. The best is found at {where}."
    return "\n".join(
        [space.headline(scene), *filter(None, [space.caption(scene)]), best, *piece_lines(scene)]
    )


def _pieces(scene: OwnScene, partition: Partition[Outcome]) -> list[dict[str, Any]]:
    """Return each piece's JSON. A range of choices lists their names in `values`."""
    family, [axis] = scene.result.family, partition.axes
    utilities = piecewise_function(family, scene.result.instance, partition).part_optima(family.sign)
    pieces = []
    for piece, utility in zip(partition.pieces, utilities.tolist(), strict=True):
        low, high = axis.inner_range(piece.low, piece.high)
        entry: dict[str, Any] = {"range": [low, high], "utility": utility, "outcome": piece.outcome.plain}
        if axis.discrete:
            entry["range"] = [int(low), int(high)]
        if axis.choices:
            entry["values"] = axis.choices[int(low) : int(high) + 1]
        if piece.curve:
            even = axis.evenly(low, high, _CURVE_POINTS)[1:-1]
            x = np.union1d(piece.curve.breaks, even)
            entry["curve"] = np.column_stack([x, piece.curve(x)])
        pieces.append(entry)
    return pieces


def _plane(scene: OwnScene, region: Region[Outcome]) -> dict[str, Any]:
    """Return the key `plane` of a region whose utility is one linear function of the parameters."""
    axes = scene.result.axes
    if region.planes is None or any(axis.kind == "log" for axis in axes):
        return {}
    if not np.allclose(region.planes, region.planes[0], atol=1e-9 * np.abs(region.planes).max()):
        return {}
    low, high = from_unit([(0, 0), (1, 1)], axes)
    slopes = region.planes[0, 1:] / (high - low)
    return {"plane": [region.planes[0, 0] - slopes @ low, *slopes]}


def json(scene: OwnScene) -> dict[str, Any]:
    space, partition = scene.result, scene.result.partition
    whole = from_unit(UNIT_SQUARE, space.axes) if space.is_plane else space.axes[0].extent
    answer: dict[str, Any] = {
        "axes": space.slice.names,
        "fixed": {parameter.name: parameter.value(x) for parameter, x in space.slice.fixed.items()},
        "minimize": space.family.minimize,
        "exact": partition.exact,
        "reason": partition.reason or None,
        "sampled": [] if partition.exact else [whole],
        "error_share": partition.error_share,
    }
    if not space.is_plane:
        return answer | {"pieces": _pieces(scene, partition)}
    answer["regions"] = [
        {"polygons": each.cells, "utility": utility, "outcome": each.outcome.plain, **_plane(scene, each)}
        for each, utility in zip(partition.regions, cursor.values(scene).tolist(), strict=True)
    ]
    if scene.view.slice:
        view = cursor.line_view(scene)
        line = view.plot.partition
        answer["slice"] = {"ends": view.ends, "exact": line.exact, "pieces": _pieces(scene, line)}
    return answer

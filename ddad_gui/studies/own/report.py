"""The summary and the JSON of a user's algorithm on one instance."""

from typing import Any

import numpy as np

from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.tables import piece_lines
from ddad_gui.studies.explorer.wording import fixed_text, measure_text, partition_status, point_text
from ddad_gui.studies.own.exploration import OwnScene
from engine.partition.geometry import UNIT_SQUARE
from engine.partition.pieces import Partition, Region
from engine.partition.space import from_unit
from engine.tracing.outcomes import Outcome
from engine.words import shortened

_CURVE_POINTS = 33
_OUTCOME_LETTERS = 200


def summary(scene: OwnScene) -> str:
    result = scene.result
    status = "exact" if result.partition.exact else partition_status(result.partition)
    best = (
        f"The partition is {status}. The best is found at {point_text(result.axes, result.best_coordinates)}."
    )
    fixed = fixed_text(result.slice)
    lines = [
        result.headline,
        f"{result.script.name} on {scene.request.instances[0].name}{fixed and f', with {fixed}'}.",
        best,
    ]
    if scene.view.cursor:
        outcome, where = cursor.outcome(scene), point_text(result.axes, cursor.cursor(scene).coordinates)
        value, text = measure_text(outcome.utility), shortened(outcome.text, _OUTCOME_LETTERS)
        lines.append(f"At {where} the {result.measure} is {value}, and the outcome is {text}.")
    return "\n".join([*lines, *piece_lines(scene)])


def _pieces(scene: OwnScene, partition: Partition[Outcome]) -> list[dict[str, Any]]:
    """Return each piece's JSON. A range of choices lists their names in `values`."""
    utilities, [axis] = scene.result.line_plot(partition).values, partition.axes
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
    result, partition = scene.result, scene.result.partition
    whole = from_unit(UNIT_SQUARE, result.axes) if result.is_plane else result.axes[0].extent
    answer: dict[str, Any] = {
        "axes": result.slice.names,
        "fixed": {parameter.name: parameter.value(x) for parameter, x in result.slice.fixed.items()},
        "minimize": result.family.minimize,
        "exact": partition.exact,
        "reason": partition.reason or None,
        "sampled": [] if partition.exact else [whole],
        "error_share": partition.error_share,
    }
    if not result.is_plane:
        return answer | {"pieces": _pieces(scene, partition)}
    answer["regions"] = [
        {"polygons": each.cells, "utility": utility, "outcome": each.outcome.plain, **_plane(scene, each)}
        for each, utility in zip(partition.regions, result.values.tolist(), strict=True)
    ]
    if scene.view.slice:
        view = cursor.line_view(scene)
        line = view.plot.partition
        answer["slice"] = {"ends": view.ends, "exact": line.exact, "pieces": _pieces(scene, line)}
    return answer

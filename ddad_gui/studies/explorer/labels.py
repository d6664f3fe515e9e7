"""Writing each piece's or region's outcome on it, where there is room."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from ddad_gui.figure.marks import Mark, Scale, Text
from ddad_gui.figure.model import PlotAxis
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer.axes import plane_axes
from ddad_gui.studies.explorer.exploration import Exploration
from ddad_gui.studies.explorer.wording import shown_name
from ddad_gui.workspace.state import Box
from engine.arrays import Bools, Ints
from engine.partition.space import to_unit

_FONT_SIZE = 12
_LETTER_WIDTH, _LINE_HEIGHT = 0.62 * _FONT_SIZE, 1.3 * _FONT_SIZE
_HEIGHT = 270
"""The height in pixels of a small map. On a still smaller one the labels shrink."""
_CELL = 3
"""The side in pixels of the grid's cells on which room is looked for."""
_MAX_LABELS = 16


def piece_labels(result: Exploration[Any, Any], x: PlotAxis, box: Box, width: float) -> dict[str, Mark]:
    """Return the outcomes under the pieces that are long enough in a plot of this width in pixels."""
    plot = result.line.plot
    left, right = x.forward(box[:2])
    lows, highs = (np.clip(x.forward(ends), left, right) for ends in (plot.lows, plot.highs))
    pixels = (highs - lows) / (right - left) * width
    layers: dict[str, Mark] = {}
    for index in np.flatnonzero(pixels > 2 * _LETTER_WIDTH).tolist():
        text = " ".join(result.outcome_label(plot.partition.pieces[index].outcome))
        if 0 < 0.85 * _LETTER_WIDTH * len(text) <= pixels[index]:
            places = [
                x.backward(lows[index] + share * (highs[index] - lows[index])) for share in (0.4, 0.5, 0.6)
            ]
            before, height, after = plot.function(places).tolist()
            # Under a sloping piece, the text stands on the side where the piece is higher.
            anchor = (1 + float(np.sign(before - after))) / 2, 1
            style: dict[str, Any] = {"offset": (0, -6), "backed": True, "declutter": True, "on_top": True}
            layers[f"outcome {index + 1}"] = Text(
                places[1], height, [text], Role.PRIMARY, anchor=anchor, **style
            )
    return layers


def region_labels(
    result: Exploration[Any, Any], scale: Scale, box: Box, width: float, backed: bool
) -> dict[str, Mark]:
    """Return each large region's outcome or else its value, for a map of this width in pixels.

    `backed` labels hide the lines that cross them.
    """
    x, y = plane_axes(result.axes)
    low, high = np.transpose([x.forward(box[:2]), y.forward(box[2:])])
    shape = np.array([width, _HEIGHT], np.int64) // _CELL
    cell = (high - low) / shape
    regions = _free_cells(result, box, shape)
    sizes = np.bincount(regions[regions >= 0], minlength=1)
    layers: dict[str, Mark] = {}
    for index in np.argsort(-sizes, kind="stable")[: min(_MAX_LABELS, np.count_nonzero(sizes))].tolist():
        region = result.partition.regions[index]
        outcome = result.outcome_label(region.outcome)
        options = [outcome]
        if region.planes is None:
            named, bare = (result.value_label(result.values[index], named) for named in (True, False))
            options = [outcome and [*outcome, named], outcome, [bare]]
        # With room to spare, a label keeps its size on a smaller map too.
        for lines, spare in product(filter(None, options), (1.5, 1)):
            longest = max(map(len, lines))
            size = (spare * np.array([longest * _LETTER_WIDTH, len(lines) * _LINE_HEIGHT]) + 4) / _CELL
            if (place := _roomiest_place(regions == index, np.ceil(size).astype(int))) is None:
                continue
            across, up = (low + (place + 0.5) * cell).tolist()
            centre, (room_x, room_y) = (x.backward(across), y.backward(up)), (size * cell).tolist()
            light = scale.rgba(result.function([centre]))[0, :3] @ (0.3, 0.59, 0.11) > 120
            for row, text in enumerate(lines):
                layers[f"outcome {index + 1}, line {row + 1}"] = Text(
                    *centre,
                    [text],
                    Role.INK if backed else Role.BLACK if light else Role.WHITE,
                    offset=(0, ((len(lines) - 1) / 2 - row) * 0.96 * _LINE_HEIGHT),
                    size=_FONT_SIZE,
                    fit=(room_x * len(text) / longest, room_y / len(lines)),
                    mono=True,
                    backed=backed,
                    on_top=backed,
                )
            break
    return layers


def _free_cells(result: Exploration[Any, Any], box: Box, shape: Ints) -> Ints:
    """Return the region in each cell [column, row] of a grid over the box, or −1 where no label may go.

    The defaults with their names, and the cursor's starting point, are kept clear.
    """
    cells, window = result.map.function.cells, to_unit([box[::2], box[1::2]], result.axes)
    regions = (
        cells.rasterise(cells.groups.astype(np.float64) + 1, (shape[1], shape[0]), window)
        .T.round()
        .astype(np.int64)
        - 1
    )
    regions[regions >= len(result.partition.regions)] = -1
    kept_clear: list[tuple[Sequence[float], tuple[float, float]]] = [(result.start(""), (8, 8))]
    kept_clear += [
        (at, (_LETTER_WIDTH * len(shown_name(name)) + 8, 34)) for name, at in result.defaults.items()
    ]
    for point, pixels in kept_clear:
        place = (to_unit(point, result.axes) - window[0]) / (window[1] - window[0]) * shape
        first, last = (
            np.clip(place + np.multiply(side / _CELL, pixels), 0, shape).astype(int) for side in (-1, 1)
        )
        regions[first[0] : last[0], first[1] : last[1]] = -1
    return np.asarray(regions)


def _roomiest_place(inside: Bools, size: Ints) -> Ints | None:
    """Return the cell on which a box of this size lies deepest inside a mask, if it fits anywhere."""
    from scipy import ndimage

    fits = ndimage.minimum_filter(inside, size.tolist(), mode="constant")
    if not fits.any():
        return None
    return np.array(np.unravel_index(ndimage.distance_transform_edt(fits).argmax(), fits.shape))

"""An alignment column by column: coloured and wrapped, as a figure and as text."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ddad_gui.figure.marks import Line, Mark, Points, Polygons, Text, rectangles, segments
from ddad_gui.figure.model import NO_AXIS, Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.alignment import stability, wording
from ddad_gui.studies.alignment.exploration import PairExploration, PairScene
from ddad_gui.studies.blocks import Span
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.charts import SidePlot
from ddad_gui.studies.study import Chart
from engine.alignment import Alignment
from engine.alignment.stability import DOUBTFUL, STABLE
from engine.arrays import Bools, Floats, Ints
from engine.words import percent

_WIDTH, _BLOCKS = 50, 6
_BLOCK_HEIGHT = 3.4
_LONGEST_NAME = 14
"""A longer tick is cut short, and would lose the position that follows the name."""
_KINDS = {"match": Role.PRIMARY, "mismatch": Role.SECONDARY, "space": Role.MUTED}
_SIGNS = "|. "
_SHADES = {
    2: (f"stability {STABLE:.0%} or more", Role.PRIMARY, 0.36),
    1: ("50% or more", Role.MUTED, 0.16),
    0: ("under 50%", Role.SECONDARY, 0.42),
}


@dataclass(frozen=True, eq=False)
class Columns:
    """An alignment's two rows, with what each column is."""

    rows: tuple[str, str]
    kinds: Ints
    """0 for a match, 1 for a mismatch and 2 for a space."""
    differs: Bools
    """Where it differs from the reference."""
    path: Ints
    """How many letters of each sequence come before each column."""

    @staticmethod
    def of(result: PairExploration, alignment: Alignment) -> "Columns":
        rows = alignment.rows
        top, bottom = (
            np.array([*(row.replace("U", "T") if result.scoring.nucleotide else row)]) for row in rows
        )
        kinds = np.where(np.frombuffer(alignment.moves, "S1") == b"M", top != bottom, 2)
        return Columns(rows, kinds, alignment.correctness < 0, alignment.path)

    def __len__(self) -> int:
        return len(self.kinds)

    def lines(self, room: int, limit: int) -> Iterator[list[Span]]:
        """Yield blocks of the two rows with signs between, and carets where they differ from the reference.

        They show the first `limit` columns, and no line has more than `room` letters.
        """
        margin, roles = len(str(self.path[:limit].max() + 1)) + 1, (Role.PRIMARY, Role.INK, Role.MUTED)
        width = (room - margin) // 5 * 5
        if len(self) <= width and not self.path[0].any():
            margin = 0  # One block that starts at the first letters needs no positions.
        for start in range(0, min(len(self), limit), width):
            part = slice(start, min(start + width, limit))
            colours = [
                Role.BAD if bad else roles[kind]
                for kind, bad in zip(self.kinds[part], self.differs[part], strict=True)
            ]
            top, bottom = (
                [
                    (f"{self.path[start, side] + 1} ".rjust(margin)[:margin], Role.MUTED),
                    *_spans(row[part], colours),
                ]
                for side, row in enumerate(self.rows)
            )
            carets = "".join("^" if bad else " " for bad in self.differs[part]).rstrip()
            yield top
            yield [(" " * margin + "".join(_SIGNS[kind] for kind in self.kinds[part]), Role.MUTED)]
            yield bottom
            if carets:
                yield [(" " * margin + carets, Role.BAD)]
            if start + width < min(len(self), limit):
                yield [(" ", Role.INK)]


def _spans(letters: str, colours: list[Role]) -> list[Span]:
    """Join letters of the same colour into spans."""
    runs = groupby(zip(letters, colours, strict=True), key=lambda item: item[1])
    return [("".join(letter for letter, _ in run), colour) for colour, run in runs]


def columns_of(scene: PairScene) -> Columns:
    """Return the columns of the alignment at the cursor."""
    alignment = cursor.outcome(scene)
    return scene.memo((Columns, alignment), lambda: Columns.of(scene.result, alignment))


def _pages(scene: PairScene) -> int:
    """Return the number of pages, or 0 if it fits on one and so needs no timeline."""
    amount = -(-len(columns_of(scene)) // (_WIDTH * _BLOCKS))
    return amount if amount > 1 else 0


def _shown(scene: PairScene) -> Ints:
    """Return the indices of the columns on the present page."""
    start = scene.step(_pages(scene)) * _WIDTH * _BLOCKS
    return np.arange(start, min(start + _WIDTH * _BLOCKS, len(columns_of(scene))))


def _stability_layers(shares: Floats, x: Ints, y: NDArray[Any]) -> dict[str, Mark]:
    """Return a shade behind each column for its class of stability, and above it a bar of its share."""
    classes = np.where(np.isnan(shares), -1, np.digitize(shares, (DOUBTFUL, STABLE)))
    layers: dict[str, Mark] = {}
    for level, (name, role, opacity) in _SHADES.items():
        if (these := classes == level).any():
            left, right, top = x[these] - 0.47, x[these] + 0.47, y[these] - 0.5
            layers[name] = Polygons(rectangles(left, top, right, top + 2), role, opacity=opacity, label=name)
            bars = rectangles(left, top - 0.04 - 0.45 * shares[these], right, top - 0.04)
            layers[f"bars, {name}"] = Polygons(bars, role, opacity=0.9)
    return layers


def _kind_layers(columns: Columns, shown: Ints, x: Ints, y: NDArray[Any]) -> dict[str, Mark]:
    """Return a shade behind each column, for a match, a mismatch or a space."""
    layers: dict[str, Mark] = {}
    for kind, (name, role) in enumerate(_KINDS.items()):
        if (these := columns.kinds[shown] == kind).any():
            boxes = rectangles(x[these] - 0.47, y[these] - 0.5, x[these] + 0.47, y[these] + 1.5)
            layers[name] = Polygons(boxes, role, opacity=(0.42, 0.22, 0.12)[kind], label=name)
    return layers


def _letter_layers(columns: Columns, shown: Ints, x: Ints, y: NDArray[Any]) -> dict[str, Mark]:
    """Return the letters of the two rows, with the matches in bold."""
    layers: dict[str, Mark] = {}
    for (side, row), bold in product(enumerate(columns.rows), (False, True)):
        these = (columns.kinds[shown] == 0) == bold
        letters = [row[column] for column in shown[these]]
        text = Text(x[these], y[these] + side, letters, mono=True, bold=bold, size=20, fit=(0.9, 1))
        layers[f"row {side + 1}{', matches' * bold}"] = text
    return layers


def _figure(scene: PairScene) -> Figure:
    result, columns, shown = scene.result, columns_of(scene), _shown(scene)
    x, y = shown % _WIDTH, shown // _WIDTH % _BLOCKS * _BLOCK_HEIGHT
    shaded = stability.is_known(scene) and not result.is_short
    layers = (
        _stability_layers(stability.column_stabilities(scene)[shown], x, y)
        if shaded
        else _kind_layers(columns, shown, x, y)
    )
    layers |= _letter_layers(columns, shown, x, y)
    starts, tops = shown[::_WIDTH], y[::_WIDTH].tolist()
    ticks = {
        top + side: f"{name}  {before + 1:,}"
        for side, name in enumerate(result.names(_LONGEST_NAME))
        for top, before in zip(tops, columns.path[starts, side].tolist(), strict=True)
    }
    if (differs := columns.differs[shown]).any():
        layers["differences"] = Points(
            x[differs],
            y[differs] + 1.85,
            Role.BAD,
            size=7,
            symbol="triangle",
            label="differs from the reference",
        )
    if result.partition.finished and not result.slow and (tied := stability.tied_columns(scene)[shown]).any():
        under = segments(x[tied] - 0.47, y[tied] + 1.56, x[tied] + 0.47, y[tied] + 1.56)
        layers["ties"] = Line(*under, Role.INK, width=2.5, label="a tied alignment differs")
    width = min(max(len(columns), 24), _WIDTH)
    height = _BLOCKS if _pages(scene) else max(len(starts), 4)
    spare = (height - len(starts)) * _BLOCK_HEIGHT / 2 * (not _pages(scene))
    across = PlotAxis(range=(-1, width), shown=False)
    down = PlotAxis(range=(-1.1 - spare, height * _BLOCK_HEIGHT - 1.1 - spare), ticks=ticks, inverted=True)
    caption = result.caption if len(columns) else wording.EMPTY
    title = f"Columns {shown[0] + 1:,} to {shown[-1] + 1:,} of {len(columns):,}" if _pages(scene) else ""
    plot = Plot("alignment", layers, across, down, title=title, grid=False)
    return Figure([plot], wording.cursor_headline(scene), caption=caption)


def _hover(scene: PairScene, pointer: Pointer) -> str | None:
    columns, shown, pair = columns_of(scene), _shown(scene), scene.result.instance
    block, across = int((pointer.y + 0.5) // _BLOCK_HEIGHT), round(pointer.x)
    if not (0 <= across < _WIDTH and 0 <= block * _WIDTH + across < len(shown)):
        return None
    column = shown[block * _WIDTH + across]
    places = columns.path[column + 1]
    letters = [
        "a space" if row[column] == "-" else f"{row[column]}{at}"
        for row, at in zip(columns.rows, places, strict=True)
    ]
    text = f"column {column + 1:,}: {' against '.join(letters)}"
    if (
        scene.result.axes
        and stability.is_known(scene)
        and not np.isnan(share := stability.column_stabilities(scene)[column])
    ):
        text += f"\naligned on {percent(share)} of the plane"
    if columns.differs[column]:
        row = places[0] - 1
        if columns.rows[0][column] == "-" or pair.partners[row] < 0:
            row = np.flatnonzero(pair.partners == places[1] - 1)[0]
        partner = pair.partners[row]
        text += f"\nthe reference pairs {pair.first[row]}{row + 1} with {pair.second[partner]}{partner + 1}"
    return text


def _strip(scene: PairScene) -> Plot | None:
    """Return an empty strip under the map of a short pair, wide enough for any of its alignments."""
    pair = scene.result.instance
    if not scene.result.is_short:
        return None
    half = max(len(pair.first) + len(pair.second), 24) / 2 + 0.5
    x, y = replace(NO_AXIS, range=(-half, half)), replace(NO_AXIS, range=(-0.8, 1.8), inverted=True)
    return Plot("alignment", {}, x, y, row=1, grid=False)


def _fill_strip(scene: PairScene, figure: Figure) -> Figure:
    """Write the cursor's alignment in the middle of the strip."""
    if not scene.result.is_short:
        return figure
    columns = columns_of(scene)
    shown = np.arange(len(columns))
    places = shown, shown - len(columns) // 2, np.zeros(len(columns))
    shades = {key: replace(mark, label="") for key, mark in _kind_layers(columns, *places).items()}
    return figure.over("alignment", shades | _letter_layers(columns, *places))


ALIGNMENT = Chart("alignment", "Alignment", _figure, hover=_hover, steps=_pages)
SHORT_ALIGNMENT = SidePlot(_strip, _fill_strip)

"""The map of a partition of two parameters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ddad_gui.figure.marks import Arrows, Line, Mark, Points, Polygons, Scale, segments
from ddad_gui.figure.model import Axis, Plot
from ddad_gui.figure.theme import Role
from ddad_gui.studies.partition.labels import name_layers
from ddad_gui.studies.partition.wording import status
from engine.arrays import Floats, Ints
from engine.partition.family import Axis as Parameter
from engine.partition.family import Partition, Point
from engine.partition.geometry import Cells, area, box, clamped


def plane_axes(axes: Sequence[Parameter]) -> tuple[Axis, Axis]:
    """With a little room, since well-known settings often lie on the edge."""
    across, up = (
        Axis(axis.name, (axis.low - room, axis.high + room))
        for axis in axes
        for room in [(axis.high - axis.low) * 0.018]
    )
    return across, up


def edge_line(edges: Floats, colour: Role, **style: Any) -> Line:
    """Segments [segment, end, axis] as one mark."""
    return Line(*segments(*edges.reshape(-1, 4).T), colour, **style)


def highlight(key: str, edges: Floats, label: str = "") -> dict[str, Mark]:
    """An outline that shows on every colour of a map."""
    return {
        f"{key} halo": edge_line(edges, Role.WHITE, width=3.6),
        key: edge_line(edges, Role.SELECTED, width=1.8, label=label),
    }


def landmarks(
    axes: Sequence[Parameter], defaults: Mapping[str, Point], avoid: Sequence[Point] = (), label: str = ""
) -> dict[str, Mark]:
    """The named settings that lie in the box, with their names clear of the points to avoid."""
    view = box(axes)[[0, 2]]
    inside = {
        name: point for name, point in defaults.items() if ((view[0] <= point) & (point <= view[1])).all()
    }
    if not inside:
        return {}
    x, y = np.array(list(inside.values())).T
    return {
        **name_layers(inside, view, avoid),
        "defaults": Points(x, y, Role.WHITE, size=8, outline=Role.BLACK, label=label),
    }


def slice_layers(start: Point, end: Point) -> dict[str, Mark]:
    """Layers for `Figure.over`: the line along which a slice runs."""
    return {
        "slice halo": Line([start[0], end[0]], [start[1], end[1]], Role.WHITE, width=4),
        "slice": Arrows(start[0], start[1], end[0], end[1], Role.SELECTED, label="slice"),
        "slice start": Points(start[0], start[1], Role.SELECTED, size=7, outline=Role.WHITE),
    }


def point_layers(point: Point) -> dict[str, Mark]:
    return {"selected point": Points(point[0], point[1], Role.SELECTED, size=9, outline=Role.WHITE)}


@dataclass(frozen=True, eq=False)
class RegionMap:
    """A partition of a plane, ready to draw and to search. Build it once, and ask it on any thread."""

    partition: Partition[Any]
    cells: Cells
    edges: Floats
    """The regions' outlines, as [segment, end, axis]."""
    edge_regions: Ints

    @staticmethod
    def of(partition: Partition[Any]) -> "RegionMap":
        cells = Cells.of_regions(partition)
        # The first search builds its tables, which the window's thread should not wait for.
        cells.owner_at((0, 0))
        return RegionMap(partition, cells, *cells.outlines())

    def plot(
        self,
        key: str,
        values: Sequence[float | None],
        value_label: str,
        defaults: Mapping[str, Point] | None = None,
        scale: Scale | None = None,
        **placement: Any,
    ) -> Plot:
        """Coloured by a value for each region. `placement` goes to Plot."""
        partition, numbers = self.partition, np.array(values, np.float64)
        known = numbers[~np.isnan(numbers)].tolist()
        scale = scale or Scale(min(known, default=0), max(known, default=1), value_label)
        shapes = [cell for region in partition.regions for cell in region.cells]
        layers: dict[str, Mark] = {
            "regions": Polygons(shapes, values=numbers[self.cells.owners], scale=scale)
        }
        if partition.exact:
            # The more edges, the fainter, or they would hide the colours.
            opacity = float(np.clip(12 / np.sqrt(len(self.edges) + 1), 0.16, 0.55))
            layers["outlines"] = edge_line(self.edges, Role.BLACK, width=1, opacity=opacity)
        summit = [max(partition.regions[np.nanargmax(numbers)].cells, key=area)] if known else []
        layers |= landmarks(partition.axes, defaults or {}, [tuple(cell.mean(axis=0)) for cell in summit])
        title = ", ".join(
            filter(None, [placement.pop("title", ""), status(partition.exact, partition.finished)])
        )
        return Plot(key, layers, *plane_axes(partition.axes), title=title, grid=False, **placement)

    def region_at(self, point: Point) -> int | None:
        """On an edge it is one of the regions beside it, though the algorithm may differ from all of them."""
        return self.cells.owner_at(point)

    def clamp(self, point: Point) -> Point:
        """The nearest point of the box."""
        return clamped(self.partition.axes, point)

    def selection(self, region: int | None, point: Point | None = None) -> dict[str, Mark]:
        """Layers for `Figure.over`: a region's outline, and the point that was chosen."""
        layers: dict[str, Mark] = {}
        if region is not None:
            layers |= highlight("selected region", self.edges[self.edge_regions == region], "selected region")
        return layers | (point_layers(point) if point else {})

"""The map of a partition of two parameters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ddad_gui.figure.marks import Arrows, Line, Mark, Points, Polygons, Scale, Text, segments
from ddad_gui.figure.model import Plot, PlotAxis
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer.wording import shown_name, status
from engine.arrays import Floats, Ints
from engine.partition.family import Axis, Partition, Point
from engine.partition.geometry import TOLERANCE, Cells, area, box, inner_point
from engine.partition.shares import shares_of
from engine.partition.tuning import short_decimals


def plane_axes(axes: Sequence[Axis]) -> tuple[PlotAxis, PlotAxis]:
    """With a little room, since well-known settings often lie on the edge."""
    across, up = (
        PlotAxis(axis.title, (axis.low - room, axis.high + room))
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
    axes: Sequence[Axis], defaults: Mapping[str, Point], avoid: Sequence[Point] = (), label: str = ""
) -> dict[str, Mark]:
    """The named settings that lie in the box, with their names clear of the points to avoid."""
    view = box(axes)[[0, 2]]
    inside = {
        name: point for name, point in defaults.items() if ((view[0] <= point) & (point <= view[1])).all()
    }
    if not inside:
        return {}
    return named_points(inside, avoid, Role.WHITE, Role.BLACK, label)


def named_points(
    places: Mapping[str, Point], avoid: Sequence[Point], colour: Role, outline: Role, label: str = ""
) -> dict[str, Mark]:
    """Dots with their names, which no cursor or line may cover."""
    x, y = np.array(list(places.values())).T
    return {
        "names": Text(x, y, list(map(shown_name, places)), size=11, backed=True, clear_of=avoid, on_top=True),
        "defaults": Points(x, y, colour, size=8, outline=outline, on_top=True, label=label),
    }


def slice_layers(start: Point, end: Point) -> dict[str, Mark]:
    """Layers for `Figure.over`: the line along which a slice runs."""
    return {
        "slice halo": Line([start[0], end[0]], [start[1], end[1]], Role.WHITE, width=4),
        "slice": Arrows(start[0], start[1], end[0], end[1], Role.SELECTED, label="slice"),
        "slice start": Points(start[0], start[1], Role.SELECTED, size=7, outline=Role.WHITE),
    }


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
        scale: Scale,
        defaults: Mapping[str, Point],
        under: Mapping[str, Mark],
        **placement: Any,
    ) -> Plot:
        """The map, coloured by a value for each region, with `under` between its fills and its outlines."""
        partition, numbers = self.partition, np.array(values, np.float64)
        known = numbers[~np.isnan(numbers)].tolist()
        shapes = [cell for region in partition.regions for cell in region.cells]
        layers: dict[str, Mark] = {
            "regions": Polygons(shapes, values=numbers[self.cells.owners], scale=scale),
            **under,
        }
        if partition.exact:
            # The more edges, the fainter, or they would hide the colours.
            opacity = float(np.clip(12 / np.sqrt(len(self.edges) + 1), 0.16, 0.55))
            layers["outlines"] = edge_line(self.edges, Role.BLACK, width=1, opacity=opacity)
        summit = [max(partition.regions[np.nanargmax(numbers)].cells, key=area)] if known else []
        layers |= landmarks(
            partition.axes, defaults, [tuple(cell.mean(axis=0)) for cell in summit], "default setting"
        )
        title = ", ".join(
            filter(None, [placement.pop("title", ""), status(partition.exact, partition.finished)])
        )
        return Plot(key, layers, *plane_axes(partition.axes), title=title, grid=False, **placement)

    def region_at(self, point: Point) -> int | None:
        """On an edge it is one of the regions beside it, though the algorithm may differ from all of them."""
        return self.cells.owner_at(point)

    @cached_property
    def area_shares(self) -> Floats:
        return shares_of(self.partition)

    def inside(self, region: int) -> Point:
        """A point strictly inside a region, with as few digits as will do."""
        cell = max(self.partition.regions[region].cells, key=area)
        middle = tuple(inner_point(cell).tolist())
        for point in short_decimals(middle, tuple((np.ptp(cell, axis=0) / 2).tolist())):
            cells, depths = self.cells.holding(point)
            if len(cells) == 1 and depths[0] > TOLERANCE and self.cells.owners[cells[0]] == region:
                return point
        return middle

    def selection(self, region: int | None, point: Point) -> dict[str, Mark]:
        """Layers for `Figure.over`: a region's outline, and the point that was chosen."""
        dot = Points(point[0], point[1], Role.SELECTED, size=9, outline=Role.WHITE, on_top=True)
        edges = self.edges[self.edge_regions == region]
        outline = {} if region is None else highlight("selected region", edges, "selected region")
        return {**outline, "selected point": dot}

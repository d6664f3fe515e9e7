"""The map of a partition of two parameters."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from ddad_gui.figure.marks import Arrows, Line, Mark, Points, Polygons, Scale, segments, shaded
from ddad_gui.figure.model import Plot, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer.axes import named_points, plane_axes
from ddad_gui.studies.explorer.wording import partition_status
from engine.arrays import Floats, Ints
from engine.partition.geometry import area, distances, inner_point
from engine.partition.pieces import Partition
from engine.partition.plane_function import PlaneFunction
from engine.partition.rounding import short_decimals
from engine.partition.slices import Slice
from engine.partition.space import Point, from_unit, to_unit

_SNAP_PIXELS = 4
_BESIDE = 1e-8
"""The share of an axis by which a point is moved to find the regions beside it."""
_NEAR_PEAK = 0.005
"""Where the utility slopes, the cursor starts within this share of a cell from its best corner."""


def edge_line(edges: Floats, colour: Role, **style: Any) -> Line:
    """Return segments, given as [segment, end, axis], as one mark."""
    return Line(*segments(*edges.reshape(-1, 4).T), colour, **style)


def highlight(key: str, edges: Floats, label: str = "") -> dict[str, Mark]:
    """Return an outline that shows on every colour of a map."""
    return {
        f"{key} halo": edge_line(edges, Role.WHITE, width=3.6),
        key: edge_line(edges, Role.SELECTED, width=1.8, label=label),
    }


def default_markers(
    plane: Slice, defaults: Mapping[str, Point], avoid: Sequence[Point] = ()
) -> dict[str, Mark]:
    """Return dots for the named settings that lie in view, with their names clear of the points to avoid."""
    inside = {name: point for name, point in defaults.items() if point == plane.clamp(point)}
    return named_points(inside, avoid, Role.WHITE, Role.BLACK)


def slice_layers(start: Point, end: Point) -> dict[str, Mark]:
    """Return layers for `Figure.over`: the line along which a slice runs."""
    return {
        "slice halo": Line([start[0], end[0]], [start[1], end[1]], Role.WHITE, width=4),
        "slice": Arrows(start[0], start[1], end[0], end[1], Role.SELECTED),
        "slice start": Points(start[0], start[1], Role.SELECTED, size=7, outline=Role.WHITE),
    }


@dataclass(frozen=True, eq=False)
class RegionMap:
    """A partition of a plane, ready to draw and to search. Build it once, and ask it on any thread."""

    partition: Partition[Any]
    function: PlaneFunction
    """The value that the colours show."""
    edges: Floats
    """The regions' outlines, as [segment, end, axis]."""
    edge_regions: Ints

    @staticmethod
    def of(partition: Partition[Any], values: Sequence[float]) -> "RegionMap":
        """Build it from a value for each region, which a region with planes ignores."""
        function = PlaneFunction.of(partition, values)
        # The first search builds its tables, which the window's thread should not wait for.
        function.part_at([axis.low for axis in partition.axes])
        return RegionMap(partition, function, *function.cells.outlines())

    def plot(
        self,
        key: str,
        values: Floats,
        scale: Scale,
        defaults: Mapping[str, Point],
        under: Mapping[str, Mark],
        best: int,
    ) -> Plot:
        """Return the map, coloured by a value for each region, with `under` below its outlines.

        A region whose utility varies is shaded by that. Names keep clear of the region `best`.
        """
        partition = self.partition
        # The more edges, the fainter, or they would hide the colours.
        length = np.hypot(*np.diff(to_unit(self.edges, partition.axes), axis=1)[:, 0].T).sum()
        opacity = float(np.clip(3 / np.sqrt(length + 1), 0.16, 0.55))
        # The edges of a first coarse picture are those of its grid, and no boundaries.
        edges = self.edges if partition.exact or partition.finished else self.edges[:0]
        layers: dict[str, Mark] = {
            "regions": self._fill(values, scale),
            **under,
            "outlines": edge_line(edges, Role.BLACK, width=1, opacity=opacity),
            **default_markers(partition.slice, defaults, [tuple(self._largest_cell(best).mean(axis=0))]),
        }
        return Plot(key, layers, *plane_axes(partition.axes), title=partition_status(partition), grid=False)

    def region_at(self, point: Point) -> int | None:
        """Return the region at a point. On an edge it is one beside it, though the outcome may differ."""
        [region] = self.function.part_at(point).tolist()
        return None if region < 0 else int(region)

    def regions_at(self, point: Point) -> list[int]:
        """Return the region that holds a point, or all those that meet at it."""
        angles = np.arange(8) * np.pi / 4 + 0.1
        around = self._regions_beside(point, np.column_stack([np.cos(angles), np.sin(angles)]))
        return sorted(set(around) - {-1})

    def crossing(self, point: Point) -> tuple[int, list[int]] | None:
        """For a point on a boundary, return the axis that best crosses it and the two regions along that."""
        if len(self.regions_at(point)) < 2:
            return None
        edges = self._inner_edges
        start, end = edges[distances(to_unit(point, self.partition.axes), edges).argmin()]
        for axis in np.argsort(np.abs(end - start)).tolist():
            regions = self._regions_beside(point, np.outer((-1, 1), np.eye(2)[axis]))
            if min(regions) >= 0 and regions[0] != regions[1] and not self.partition.axes[axis].discrete:
                return axis, regions
        return None

    def snap(self, pointer: Pointer) -> Point | None:
        """Return a point on a boundary close to the pointer, if there is one. One coordinate stays short."""
        axes, edges = self.partition.axes, self._inner_edges
        spans = [np.diff(own.forward(axis.extent))[0] for own, axis in zip(pointer.axes, axes, strict=True)]
        pixels = np.abs(np.divide(spans, pointer.pixel))
        gaps = distances(to_unit((pointer.x, pointer.y), axes) * pixels, edges * pixels)
        if not len(gaps) or gaps.min() > _SNAP_PIXELS:
            return None
        start, end = edges[gaps.argmin()]
        held = int(np.abs(end - start).argmax())
        point = list(self.partition.slice.clamp(pointer.rounded()))
        share = float((axes[held].to_unit(point[held]) - start[held]) / (end - start)[held])
        on_edge = from_unit(start + (share if 0 < share < 1 else 0.5) * (end - start), axes).tolist()
        for axis in (1 - held,) if 0 < share < 1 else (0, 1):
            # Rounding must not take the point off a tie at a simple fraction.
            simple = float(Fraction(on_edge[axis]).limit_denominator(100_000))
            point[axis] = simple if np.isclose(simple, on_edge[axis], rtol=1e-13, atol=0) else on_edge[axis]
        snapped = self.partition.slice.clamp(point)
        return snapped if self.crossing(snapped) else None

    @cached_property
    def area_shares(self) -> Floats:
        return self.partition.shares()

    def points_inside(self, index: int, sign: int = 1) -> Iterator[Point]:
        """Yield points inside a region, the shortest first, and near its best if the value varies."""
        region, plane, cell = self.partition.regions[index], self.partition.slice, self._largest_cell(index)
        if region.planes is not None:
            corners = [to_unit(each, plane.axes) for each in region.cells]
            heights = [
                sign * (c + each @ (a, b)) for each, (c, a, b) in zip(corners, region.planes, strict=True)
            ]
            top = int(np.argmax([each.max() for each in heights]))
            peak = corners[top][heights[top].argmax()]
            cell = from_unit(peak + _NEAR_PEAK * (corners[top] - peak), plane.axes)
        middle = tuple(from_unit(inner_point(to_unit(cell, plane.axes)), plane.axes).tolist())
        radii = np.minimum(middle - cell.min(axis=0), cell.max(axis=0) - middle)
        for point in map(plane.clamp, short_decimals(middle, tuple(radii.tolist()))):
            if self.region_at(point) == index and not self.function.evaluate(point)[1].any():
                yield point
        yield plane.clamp(middle)

    def outline(self, regions: Sequence[int]) -> dict[str, Mark]:
        """Return layers for `Figure.over` that highlight the cursor's regions."""
        return highlight("cursor region", self.edges[np.isin(self.edge_regions, regions)])

    @cached_property
    def _inner_edges(self) -> Floats:
        """The edges that do not lie on the frame of the map, in unit coordinates."""
        edges = to_unit(self.edges, self.partition.axes)
        on_frame = np.any((edges.max(axis=1) < _BESIDE) | (edges.min(axis=1) > 1 - _BESIDE), axis=1)
        return np.asarray(edges[~on_frame])

    def _regions_beside(self, point: Point, directions: Floats) -> list[int]:
        """Return the region just beside a point in each direction, or −1 where there is none."""
        axes = self.partition.axes
        return list(
            self.function.part_at(from_unit(to_unit(point, axes) + _BESIDE * directions, axes)).tolist()
        )

    def _largest_cell(self, region: int) -> Floats:
        return max(
            self.partition.regions[region].cells, key=lambda cell: area(to_unit(cell, self.partition.axes))
        )

    def _fill(self, values: Floats, scale: Scale) -> Polygons:
        """Return the coloured cells, cut into bands where the value slopes."""
        cells = self.function.cells
        if self.function.is_constant:
            shapes = [cell for region in self.partition.regions for cell in region.cells]
            return Polygons(shapes, values=values[cells.groups], scale=scale)
        corners = np.split(cells.corners, cells.starts[1:-1])
        at_corners = [
            c + each @ (a, b) for each, (c, a, b) in zip(corners, self.function.planes, strict=True)
        ]
        bands = shaded(corners, at_corners, scale)
        return replace(bands, shapes=[from_unit(shape, cells.axes) for shape in bands.shapes])

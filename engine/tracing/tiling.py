"""Cells with their outcomes, fused as they arrive so that memory follows the pieces."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from engine.partition.geometry import Corner as Place
from engine.partition.pieces import Piece, Region
from engine.tracing import parts
from engine.tracing.outcomes import Outcome
from engine.tracing.parts import Part

_GRID = 1e11
"""Corners that round alike on a grid of so many steps across the box are the same."""
_STRAIGHT = 1e-11

Side = tuple[int, ...]


class FusedCells:
    def __init__(self, box: Part) -> None:
        self._box, self._extent = box, [length or 1.0 for length in parts.extent(box)]
        self.cells: dict[Part, Outcome] = {}
        self._by_side: dict[Side, Part] = {}
        self._known: dict[Outcome, Outcome] = {}

    def add(self, part: Part, outcome: Outcome) -> None:
        outcome = self._known.setdefault(outcome, outcome)
        while fused := next(self._fusions(part, outcome), None):
            self.remove(fused[0])
            part = fused[1]
        self.cells[part] = outcome
        self._by_side.update((side, part) for side, _ in self._sides(part))

    def remove(self, part: Part) -> None:
        del self.cells[part]
        for side, _ in self._sides(part):
            if self._by_side.get(side) is part:
                del self._by_side[side]

    def pieces(self) -> list[Piece[Outcome]]:
        return [Piece(low[0], high[0], self.cells[low, high]) for low, high in sorted(self.cells)]

    def regions(self) -> list[Region[Outcome]]:
        groups: defaultdict[Outcome, list[Part]] = defaultdict(list)
        for part, outcome in self.cells.items():
            groups[outcome].append(part)
        return [
            Region(tuple(map(np.array, self._as_one(group))), outcome) for outcome, group in groups.items()
        ]

    def _sides(self, part: Part) -> list[tuple[Side, Side]]:
        """Each side's key, and the key that the same side has in a neighbour."""
        if len(part) == 2:
            (low, _), (high, _) = part
            return [((0, low), (1, low)), ((1, high), (0, high))]  # type: ignore[list-item]
        width, height = self._extent
        corners = [(round(x / width * _GRID), round(y / height * _GRID)) for x, y in part]
        return [((*one, *other), (*other, *one)) for one, other in pairwise([*corners, corners[0]])]

    def _fusions(self, part: Part, outcome: Outcome) -> Iterator[tuple[Part, Part]]:
        """Each neighbour with this outcome whose union with the part is convex, and that union."""
        for _, facing in self._sides(part):
            other = self._by_side.get(facing)
            if other and self.cells.get(other) is outcome:
                union = (
                    [(min(part[0], other[0]), max(part[1], other[1]))]
                    if len(part) == 2
                    else self._as_one([part, other])
                )
                if len(union) == 1:
                    yield other, union[0]

    def _as_one(self, group: list[Part]) -> list[Part]:
        """The polygons' hull if they fill it, and else they themselves."""
        hull = self._hull([corner for part in group for corner in part]) if len(group) > 1 else ()
        if len(hull) < 3:
            return group
        spare = parts.size(hull) - sum(map(parts.size, group))
        (width, height), (box_width, box_height) = parts.extent(hull), self._extent
        return [hull] if spare <= 1e-13 * (width * box_height + height * box_width) else group

    def _hull(self, corners: list[Place]) -> Part:
        """The convex hull by Andrew's monotone chain, without corners that are straight but for rounding."""
        width, height = self._extent

        def turn(a: Place, b: Place, c: Place) -> float:
            return ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / (width * height)

        hull: list[Place] = []
        ordered = sorted(set(corners))
        for chain in ordered, ordered[::-1]:
            start = len(hull)
            for corner in chain:
                while len(hull) >= start + 2 and turn(hull[-2], hull[-1], corner) <= 0:
                    hull.pop()
                hull.append(corner)
            hull.pop()
        for corner in hull[:]:
            at = hull.index(corner)
            before, after = hull[at - 1], hull[(at + 1) % len(hull)]
            length = abs(after[0] - before[0]) / width + abs(after[1] - before[1]) / height
            if len(hull) > 3 and turn(before, corner, after) <= _STRAIGHT * 1e-3 * length:
                del hull[at]
        return tuple(hull)

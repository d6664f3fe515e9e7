"""Convex cells that each hold a set of vertices: merging those with equal sets, and overlaying tilings.

A tiling is a range of the cells in a `Cells`. *Steps* are the kernel's measure of work.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints
from engine.compiling import helper
from engine.mwis.kernels.adjacency import NONE
from engine.mwis.kernels.bitsets import Bits, are_equal, copy_bits
from engine.mwis.kernels.polygons import (
    MAX_CORNERS,
    area,
    clip,
    copy_polygon,
    edge_of,
    extremes,
    share_a_line,
)


class Cells(NamedTuple):
    """Arrays with a row for each cell."""

    polygons: Floats
    corners: Ints
    """Each polygon's number of corners. It is 0 for a cell that has been merged into another."""
    sets: Bits


@helper
def copy_cell(source: Cells, cell: int, target: Cells, place: int) -> None:
    target.corners[place] = source.corners[cell]
    copy_polygon(source.polygons[cell], source.corners[cell], target.polygons[place])
    copy_bits(source.sets[cell], target.sets[place])


@helper
def _merge_if_convex(cells: Cells, group: Ints, outline: int, tolerance: float, scratch: Floats) -> bool:
    """If a group of cells has a convex union, make it the first cell, empty the others and return True.

    The edges that have the whole group on their inner side enclose the union, and no more if it is convex.
    They are applied to the cell `outline`, which must contain the group. The cell after it is overwritten.
    """
    polygons, corners, _ = cells
    union, union_corners, total_area = polygons[outline + 1], corners[outline], 0.0
    copy_polygon(polygons[outline], union_corners, union)
    for cell in group:
        total_area += area(polygons[cell], corners[cell])
        for corner in range(corners[cell]):
            edge = edge_of(polygons[cell], corner)
            for other in group:
                if other != cell and extremes(polygons[other], corners[other], edge)[0] < -2 * tolerance:
                    break
            else:
                union_corners = clip(union, union_corners, edge, tolerance, scratch)
                if not 0 < union_corners <= MAX_CORNERS:
                    return False
    left, right = extremes(union, union_corners, (1.0, 1.0, 0.0))
    bottom, top = extremes(union, union_corners, (-1.0, 1.0, 0.0))
    if area(union, union_corners) - total_area > tolerance * (right - left + top - bottom):
        return False
    for cell in group:
        corners[cell] = 0
    corners[group[0]] = union_corners
    copy_polygon(union, union_corners, polygons[group[0]])
    return True


@helper
def _merge_in_pairs(
    cells: Cells, group: Ints, pair: Ints, outline: int, tolerance: float, scratch: Floats
) -> int:
    """Merge two cells of a group at a time while their union is convex, and return the steps."""
    (polygons, corners, _), steps = cells, 0
    for one in group:
        index = 0
        while index < len(group) and corners[one]:
            other, index = group[index], index + 1
            if one != other and share_a_line(
                polygons[one], corners[one], polygons[other], corners[other], tolerance
            ):
                pair[0], pair[1], steps = one, other, steps + 10
                if _merge_if_convex(cells, pair, outline, tolerance, scratch):
                    index = 0
    return steps


@helper
def _fill_hash_table(sets: Bits, first: int, last: int, links: Ints) -> None:
    """Chain a range of n cells into 2n buckets by their sets.

    `links` receives the first cell of each bucket, and then for each cell the next one in its bucket.
    """
    buckets = 2 * (last - first)
    for bucket in range(buckets):
        links[bucket] = NONE
    for cell in range(first, last):
        code = np.uint64(0)
        for word in range(sets.shape[1]):
            code = (code ^ (code >> np.uint64(29)) ^ sets[cell, word]) * np.uint64(0x9E3779B97F4A7C15)
        bucket = int(code >> np.uint64(33)) % buckets
        links[buckets + cell - first], links[bucket] = links[bucket], cell


@helper
def _pop_group(sets: Bits, first: int, last: int, links: Ints, bucket: int, group: Ints) -> int:
    """Move the first cell of a bucket, and all with the same set, into `group`. Return their number."""
    model, link, count, offset = links[bucket], bucket, 0, 2 * (last - first) - first
    while links[link] != NONE:
        cell = links[link]
        if are_equal(sets[cell], sets[model]):
            group[count], links[link] = cell, links[offset + cell]
            count += 1
        else:
            link = offset + cell
    return count


@helper
def merge_equal(
    cells: Cells, first: int, last: int, tolerance: float, scratch: Floats, indices: Ints
) -> tuple[int, int]:
    """Merge a tiling's cells that have equal sets, where convexity allows. Return its new end and the steps.

    The cell `last` must hold the tiling's outline. `indices` is scratch, with four entries for each cell.
    """
    count = last - first
    pair, group, links = indices[:2], indices[2:], indices[2 + count :]
    _fill_hash_table(cells.sets, first, last, links)
    steps = 3 * count
    for bucket in range(2 * count):
        while links[bucket] != NONE:
            members = _pop_group(cells.sets, first, last, links, bucket, group)
            steps += members * members
            if (
                members > 1
                and not _merge_if_convex(cells, group[:members], last, tolerance, scratch)
                and members > 2
            ):
                steps += _merge_in_pairs(cells, group[:members], pair, last, tolerance, scratch)
    end = first
    for cell in range(first, last):
        if cells.corners[cell]:
            if end < cell:
                copy_cell(cells, cell, cells, end)
            end += 1
    return end, steps


@helper
def overlay(
    cells: Cells, cell: int, first: int, last: int, end: int, tolerance: float, scratch: Floats
) -> tuple[int, bool]:
    """Append at `end` the intersections of a cell with a tiling, each with the union of the two sets.

    Returns the new end, and False if there was no space for the cells or their corners.
    """
    polygons, corners, sets = cells
    if end + last - first >= len(corners):
        return end, False
    for other in range(first, last):
        for corner in range(corners[other]):
            if extremes(polygons[cell], corners[cell], edge_of(polygons[other], corner))[1] <= tolerance:
                break
        else:
            copy_cell(cells, cell, cells, end)
            for corner in range(corners[other]):
                corners[end] = clip(
                    polygons[end], corners[end], edge_of(polygons[other], corner), tolerance, scratch
                )
                if corners[end] > MAX_CORNERS:
                    return end, False
            for word in range(sets.shape[1]):
                sets[end, word] |= sets[other, word]
            end += corners[end] > 0
    return end, True

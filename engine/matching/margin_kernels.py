"""Dijkstra's algorithm on the slacks of an optimal matching, from one group of equal rows to the others.

A step goes from a group to a column at the cost of their slack, and on to the group that has the column.
A last, dummy group has the unmatched columns, and gives the unmatched rows their chance.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints

NONE = -1


class ResidualGraph(NamedTuple):
    costs: Floats
    starts: Ints
    """Where each row's costs begin."""
    first_rows: Ints
    """One row of each group."""
    group_duals: Floats
    column_duals: Floats
    group_of: Ints
    """The group that each column is matched to."""
    vacancy_slacks: Floats
    """For each group, the slack of leaving one of its rows unmatched, or inf where none may be."""
    vacant_groups: Ints
    """The groups with an unmatched row."""
    has_free_columns: bool


class Paths(NamedTuple):
    """The shortest alternating paths from one group."""

    distances: Floats
    """To each group."""
    parents: Ints
    lost_columns: Ints
    """The column that each group loses to its parent."""
    column_parents: Ints
    """For each column, the first group to reach it, other than the one that has it."""
    column_distances: Floats
    """The distance at which it does."""


def shortest_paths(graph: ResidualGraph, edge_columns: Ints | None, source: int, step_cost: float) -> Paths:
    """Search from the group `source`, adding `step_cost` to each step.

    `edge_columns` has the column of each cost, or is None for a full matrix. The queue is the least
    distance of each block of groups, so that lowering a distance is one write.
    """
    group_of, column_duals, dummy = graph.group_of, graph.column_duals, len(graph.first_rows)
    distances, queued = np.full(dummy + 1, np.inf), np.full(dummy + 1, np.inf)
    parents, lost_columns = np.full(dummy + 1, NONE), np.full(dummy + 1, NONE)
    column_distances, column_parents = np.full(len(group_of), np.inf), np.full(len(group_of), NONE)
    block_bits = int(np.log2(dummy + 1)) // 2
    block_minima = np.full((dummy >> block_bits) + 1, np.inf)
    is_nearer = np.zeros(8 * (len(group_of) // 8 + 1), np.uint8)
    any_of_eight = is_nearer.view(np.uint64)

    def relax(group: int, distance: float, parent: int, column: int) -> None:
        if distance < distances[group]:
            distances[group] = queued[group] = distance
            parents[group], lost_columns[group] = parent, column
            block_minima[group >> block_bits] = min(block_minima[group >> block_bits], distance)

    relax(source, 0.0, NONE, NONE)
    while True:
        block = 0
        for other in range(len(block_minima)):
            block = other if block_minima[other] < block_minima[block] else block
        reached = block_minima[block]
        if reached == np.inf:
            return Paths(distances, parents, lost_columns, column_parents, column_distances)
        group, block_minima[block] = NONE, np.inf
        for other in range(block << block_bits, min((block + 1) << block_bits, dummy + 1)):
            if group == NONE and queued[other] == reached:
                group, queued[other] = other, np.inf
            block_minima[block] = min(block_minima[block], queued[other])

        reached += step_cost
        if group == dummy:
            for other in graph.vacant_groups:
                relax(other, reached, dummy, NONE)
            for column in range(len(group_of) if graph.has_free_columns else 0):
                distance = reached + abs(column_duals[column])
                if distance < column_distances[column] and group_of[column] != dummy:
                    column_distances[column], column_parents[column] = distance, dummy
                    relax(group_of[column], distance, dummy, column)
            continue
        relax(dummy, reached + graph.vacancy_slacks[group], group, NONE)
        first, dual = graph.starts[graph.first_rows[group]], graph.group_duals[group]
        costs = graph.costs[first : graph.starts[graph.first_rows[group] + 1]]
        # Few columns come nearer. One vectorised loop flags them, and the next skips the rest by eights.
        for edge in range(len(costs)):
            column = edge if edge_columns is None else edge_columns[first + edge]
            slack = abs(costs[edge] - dual - column_duals[column])
            is_nearer[edge] = reached + slack < column_distances[column]
        for eight in range(len(costs) // 8 + 1):
            if not any_of_eight[eight]:
                continue
            for edge in range(8 * eight, min(8 * eight + 8, len(costs))):
                column = edge if edge_columns is None else edge_columns[first + edge]
                if is_nearer[edge] and group_of[column] != group:
                    distance = reached + abs(costs[edge] - dual - column_duals[column])
                    column_distances[column], column_parents[column] = distance, group
                    relax(group_of[column], distance, group, column)

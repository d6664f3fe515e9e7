"""A large matrix as a picture: the order of its rows and columns, and its slacks as shades."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ddad_gui.figure.marks import Image, Scale
from ddad_gui.studies.matching.match.result import COLUMNS, ROWS, SIDES, MatchResult, MatchScene
from ddad_gui.studies.matching.match.step import ShownStep, step_at
from engine.arrays import Floats, Ints
from engine.matching.costs import costs_at, edges

MOST_NAMED = 60
"""A matrix with up to so many a side keeps its order, and has its labels on the axes."""
_PIXELS = 600
_SAMPLED_COSTS = 32

Window = tuple[range, range]
"""The positions of some rows and of some columns, in the order in which they are drawn."""


@dataclass(frozen=True, eq=False)
class Order:
    indices: tuple[Ints, Ints]
    """Which row, and which column, stands at each position."""
    is_sorted: bool = False

    @cached_property
    def _positions(self) -> tuple[Ints, Ints]:
        return np.argsort(self.indices[ROWS]), np.argsort(self.indices[COLUMNS])

    def positions(self, pairs: Ints) -> Ints:
        return np.column_stack([self._positions[side][pairs[:, side]] for side in SIDES])


def order_of(scene: MatchScene) -> Order:
    return scene.memo(Order, lambda: _order(scene.result))


def _order(result: MatchResult) -> Order:
    """Put similar vertices of the smaller side together, and the others in the order of their partners.

    As given, the slacks of a large matrix look like noise. A sparse one keeps its order, to show its pattern.
    """
    own, shape, pairs = result.smaller, result.costs.shape, result.pairs
    if min(shape) <= MOST_NAMED or not result.solution or 2 * result.costs.edge_count <= shape[0] * shape[1]:
        return Order((np.arange(shape[ROWS]), np.arange(shape[COLUMNS])))
    grid = np.meshgrid(
        np.arange(shape[own]), np.linspace(0, shape[1 - own] - 1, _SAMPLED_COSTS), indexing="ij"
    )
    costs = costs_at(result.costs, grid[own], grid[1 - own])
    ranks = np.searchsorted(np.sort(costs, axis=None), costs)  # So that a few huge costs do not decide.
    first = _sorted_by_similarity(ranks - ranks.mean(axis=1, keepdims=True), np.arange(shape[own]))
    partners = pairs[np.argsort(pairs[:, own]), 1 - own][first]
    second = np.append(partners, np.setdiff1d(np.arange(shape[1 - own]), partners))
    return Order((second, first) if own else (first, second), is_sorted=True)


def _sorted_by_similarity(profiles: Floats, members: Ints) -> Ints:
    """Sort the members along the first principal component of their profiles, and then each half likewise."""
    centred = profiles[members] - profiles[members].mean(axis=0)
    scatter = centred.T @ centred
    # Unlike `eigh`, the power method waits for no threads, and fixes the sign, so an edit flips nothing.
    power = np.linalg.matrix_power(scatter / (scatter.trace() or 1), 64)
    members = members[np.argsort(centred @ power[power.diagonal().argmax()], kind="stable")]
    if len(members) <= 8:
        return members
    return np.concatenate([_sorted_by_similarity(profiles, half) for half in np.array_split(members, 2)])


def slack_image(scene: MatchScene, shown: ShownStep, window: Window) -> Image:
    """Return the slacks in a window, on one scale for all steps."""

    def scale() -> Scale:
        height, width = scene.result.costs.shape
        slacks = _slacks(scene, step_at(scene, len(shown.run) - 1), (range(height), range(width)))
        positive = slacks[slacks > 0]
        # The shades go to the small slacks, whose edges may turn tight. A sparse pattern needs all its edges.
        share = 0.2 if 2 * len(positive) > slacks.size else 0.9
        return Scale(
            0,
            float(f"{np.quantile(positive, share):.2g}") if len(positive) else 1,
            "Slack",
            "mist",
            clipped=True,
        )

    rows, columns = window
    box = columns.start - 0.5, columns.stop - 0.5, rows.start - 0.5, rows.stop - 0.5
    key = slack_image, shown.index, window
    return scene.memo(key, lambda: Image(_slacks(scene, shown, window), box, scene.memo(Scale, scale)))


def _slacks(scene: MatchScene, shown: ShownStep, window: Window) -> Floats:
    """Return a slack for each pixel, or NaN for none: that of its middle cell, or the least if sparse."""
    costs, order, pixels = scene.result.costs, order_of(scene), [min(len(part), _PIXELS) for part in window]
    if costs.starts is None:
        rows, columns = (
            order.indices[side][part.start + (2 * np.arange(count) + 1) * len(part) // (2 * count)]
            for side, part, count in zip(SIDES, window, pixels, strict=True)
        )
        image = shown.slack(costs.values[np.ix_(rows, columns)], rows[:, None], columns)
    else:
        rows, columns, values = edges(costs)
        offsets = order.positions(np.column_stack([rows, columns])) - [part.start for part in window]
        cells = offsets * pixels // [len(part) for part in window]
        inside, image = ((cells >= 0) & (cells < pixels)).all(axis=1), np.full(pixels, np.inf)
        np.fmin.at(image, tuple(cells[inside].T), shown.slack(values, rows, columns)[inside])
    return np.where(np.isinf(image), np.nan, image)

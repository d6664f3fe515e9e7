"""Drawing the distribution of exponential weights: along a line, over a plane, or as marginals."""

import math
from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np

from ddad_gui.figure.marks import ColourMap, Image, Line, Mark, Polygons, Rule, Scale, band, rectangles
from ddad_gui.figure.model import Plot, PlotAxis
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer.axes import parameter_axis, plane_axes, shown_range
from engine.arrays import Floats, Ints
from engine.partition.exponential_weights import ExponentialWeights
from engine.partition.slices import Slice
from engine.partition.space import Parameter, from_unit, nearest, to_unit
from engine.words import capital

_PIXELS = 160
_BINS = 8
_MOST_MARGINALS = 6
_RELATIVE = "Relative probability"
"""A probability divided by that of a uniform draw from the candidates."""


class DistributionPlots(ABC):
    """The plots beside the regret, at any round. What they share between rounds is computed once."""

    shape = (2, 1)
    """The rows and columns that the plots take."""

    def __init__(self, learner: ExponentialWeights, domain: Slice, measure: str) -> None:
        self.learner, self.domain, self.measure = learner, domain, measure
        self.points = learner.table.points

    @abstractmethod
    def at(self, index: int | None) -> list[Plot]:
        """Return the plots of a round, or with None those after the last round."""

    def _probabilities(self, index: int | None) -> Floats:
        """Return each candidate's probability in a round, as a multiple of 1/K."""
        return np.asarray(self.learner.distributions[-1 if index is None else index] * len(self.points))

    def _values(self, index: int | None) -> Floats:
        """Return each candidate's utility in a round, or its mean over all rounds."""
        values = self.learner.values
        return np.asarray(values.mean(axis=0) if index is None else values[index])

    def _titles(self, index: int | None) -> tuple[str, str]:
        """Return the titles of the plots of the utility and of the distribution."""
        if index is None:
            return f"Mean {self.measure} over all rounds", "The distribution after them"
        return f"{capital(self.measure)} of instance {index + 1:,}", "The distribution before it arrives"


class _AlongLine(DistributionPlots):
    """The utility as a curve, over the distribution as an area."""

    def __init__(self, learner: ExponentialWeights, domain: Slice, measure: str) -> None:
        super().__init__(learner, domain, measure)
        [axis], x = domain.axes, self.points[:, 0]
        inside = np.flatnonzero((axis.low <= x) & (x <= axis.high))
        order = inside[np.unique(x[inside], return_index=True)[1]]
        changes = np.diff(learner.values[:, order], axis=1).any(axis=0)
        middles = (x[order][1:] + x[order][:-1]) / 2
        low, high = shown_range(axis, middles[changes])
        # Each candidate is drawn as a level step that reaches halfway to its neighbours.
        self.x = np.repeat([low, *np.minimum(middles, high), high], 2)[1:-1]
        self.candidates = np.repeat(order, 2)
        self.axis = parameter_axis(axis, (low, high))
        self.top = float(learner.distributions.max() * len(x))

    def at(self, index: int | None) -> list[Plot]:
        values, heights = self._values(index)[self.candidates], self._probabilities(index)[self.candidates]
        # Every round has the same scale, but its own level.
        spread = np.ptp(values) if index is None else self.learner.spread
        middle, reach = (values.min() + values.max()) / 2, 0.56 * spread or 0.5
        utility: dict[str, Mark] = {"utility": Line(self.x, values, Role.TERTIARY, width=2.2)}
        distribution: dict[str, Mark] = {
            "area": Polygons(band(self.x, 0, heights), opacity=0.3),
            "distribution": Line(self.x, heights, width=2.2),
            "uniform": Rule("y", 1, Role.MUTED, width=1, dash="dotted"),
        }
        y, titles = PlotAxis(_RELATIVE, (0, 1.08 * self.top)), self._titles(index)
        return [
            Plot(
                "utility", utility, self.axis, PlotAxis("", (middle - reach, middle + reach)), title=titles[0]
            ),
            Plot("distribution", distribution, self.axis, y, title=titles[1], row=1, share_x="utility"),
        ]


class _OverPlane(DistributionPlots):
    """Two maps, in which each pixel shows the nearest candidate."""

    def __init__(self, learner: ExponentialWeights, domain: Slice, measure: str) -> None:
        from scipy.spatial import KDTree

        super().__init__(learner, domain, measure)
        centres = (np.arange(_PIXELS) + 0.5) / _PIXELS
        pixels = nearest(
            from_unit(np.stack(np.meshgrid(centres, centres), axis=-1), domain.axes), domain.axes
        )
        self.candidates: Ints = KDTree(to_unit(self.points, domain.axes)).query(to_unit(pixels, domain.axes))[
            1
        ]
        self.allowed = domain.allows(pixels)

    def at(self, index: int | None) -> list[Plot]:
        values, heights = self._values(index), self._probabilities(index)
        maximised = self.learner.table.sign > 0
        colours: ColourMap = "viridis" if maximised else "viridis_r"
        maps = {
            "utility": (
                values,
                Scale(values.min(), values.max(), "Utility" if maximised else "Cost", colours),
            ),
            "distribution": (heights, Scale(0, max(heights.max(), 2), _RELATIVE, "Blues")),
        }
        (x, y), box = plane_axes(self.domain.axes), (*self.domain.axes[0].extent, *self.domain.axes[1].extent)
        plots = []
        for row, ((key, (shown, scale)), title) in enumerate(
            zip(maps.items(), self._titles(index), strict=True)
        ):
            image = Image(np.where(self.allowed, shown[self.candidates], np.nan), box, scale)
            plots.append(Plot(key, {key: image}, x, y, title=title, row=row, grid=False))
        return plots


class _Marginals(DistributionPlots):
    """A histogram for each parameter, or for those whose final marginal is furthest from uniform."""

    def __init__(self, learner: ExponentialWeights, domain: Slice, measure: str) -> None:
        super().__init__(learner, domain, measure)
        self.edges = [_bin_edges(axis) for axis in domain.axes]
        self.bins = [
            np.searchsorted(edges[1:-1], x) for edges, x in zip(self.edges, self.points.T, strict=True)
        ]
        departures = [np.ptp(self._marginal(axis, None)) for axis in range(len(domain.axes))]
        self.shown = np.sort(np.argsort(departures)[::-1][:_MOST_MARGINALS]).tolist()
        self.shape = (3, math.ceil(len(self.shown) / 3))

    def _marginal(self, axis: int, index: int | None) -> Floats:
        """Return each bin's probability, divided by the share of the candidates that lie in it."""
        bins, size = self.bins[axis], len(self.edges[axis]) - 1
        totals = np.bincount(bins, self._probabilities(index), size)
        return np.asarray(totals / np.maximum(np.bincount(bins, minlength=size), 1))

    def at(self, index: int | None) -> list[Plot]:
        marginals = [self._marginal(axis, index) for axis in self.shown]
        top = max(each.max() for each in (*marginals, *(self._marginal(axis, None) for axis in self.shown)))
        plots = []
        for place, (axis, heights) in enumerate(zip(self.shown, marginals, strict=True)):
            edges, parameter, (row, column) = (
                self.edges[axis],
                self.domain.axes[axis],
                divmod(place, self.shape[1]),
            )
            layers: dict[str, Mark] = {
                "marginal": Polygons(rectangles(edges[:-1], 0, edges[1:], heights), opacity=0.7),
                "uniform": Rule("y", 1, Role.MUTED, width=1, dash="dotted"),
            }
            y = PlotAxis(_RELATIVE if (row, column) == (1, 0) else "", (0, 1.08 * max(top, 2)))
            key = f"marginal of {parameter.name}"
            plots.append(Plot(key, layers, parameter_axis(parameter), y, row=row, column=column, grid=False))
        title = "After all rounds" if index is None else f"Before round {index + 1:,}"
        if len(self.shown) < len(self.edges):
            title = f"The {len(self.shown)} least uniform"
        return [replace(plots[0], title=title), *plots[1:]]


def _bin_edges(axis: Parameter) -> Floats:
    """Return the edges of even bins on a parameter's scale, or of one bin for each of a few values."""
    bins = int(axis.count) if axis.kind == "choice" or axis.count <= 2 * _BINS else _BINS
    return axis.from_unit(np.linspace(0, 1, bins + 1))


def distribution_plots(learner: ExponentialWeights, domain: Slice, measure: str) -> DistributionPlots:
    """Return the plots that suit the number of tuned parameters."""
    kinds: dict[int, type[DistributionPlots]] = {1: _AlongLine, 2: _OverPlane}
    return kinds.get(len(domain.axes), _Marginals)(learner, domain, measure)

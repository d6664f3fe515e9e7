"""Sampling a line: an even grid, then bisection wherever neighbours differ."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Generic

import numpy as np

from engine.arrays import Bools, Floats
from engine.partition.family import Instance, Outcome
from engine.partition.pieces import Curve, Partition, Piece
from engine.partition.samples import Samples, typical_span

_COARSE, _FINE = 32, 512
_MAX_RUNS = 4096
_OFFSET = 0.4714045207910317
"""√2/3 of a grid cell. Ties lie on round numbers, so no sample does."""
_END_MARGIN = 1e-8
_NARROWEST = 1e-10
_MAX_BEND = 2e-4
"""A varying utility is sampled until it strays from its chords by less than this share of its span."""


class LineSamples(Generic[Instance, Outcome]):
    """The samples in order along the line, at unit coordinates."""

    def __init__(self, samples: Samples[Instance, Outcome]) -> None:
        self.samples, [self.axis] = samples, samples.slice.axes
        self.shares, self.labels, self.values = np.empty(0), np.empty(0, np.int64), np.empty(0)

    def start(self) -> None:
        self.add(np.append((np.arange(_COARSE) + _OFFSET) / _COARSE, [_END_MARGIN, 1 - _END_MARGIN]))

    def add(self, shares: Floats) -> None:
        """Run the algorithm at more places."""
        shares = np.setdiff1d(shares, self.shares)
        labels, values = self.samples.run(shares[:, None])
        order = np.argsort(np.append(self.shares, shares))
        self.shares = np.append(self.shares, shares)[order]
        self.labels, self.values = (
            np.append(self.labels, labels)[order],
            np.append(self.values, values)[order],
        )

    def refine(self, run_budget: int) -> Iterator[None]:
        """Bisect the gaps that hide a change, the widest first. It yields after each round."""
        run_budget = min(run_budget, _MAX_RUNS)
        count = min(_FINE, run_budget // 4)
        self.add((np.arange(count) + _OFFSET) / count)
        while (left := run_budget - self.samples.run_count) > 0:
            yield
            widths = np.diff(self.shares)
            changing = (np.diff(self.labels) != 0) | self._bent_gaps()
            gaps = np.flatnonzero(changing & (widths > max(_NARROWEST, 0.5 / self.axis.count)))
            if not len(gaps):
                return
            gaps = gaps[np.argsort(-widths[gaps], kind="stable")[:left]]
            self.add(self.shares[gaps] + widths[gaps] / 2)

    def partition(self) -> Partition[Outcome]:
        """Return a piece for each run of equal labels. They meet midway between samples."""
        x, axis = self.axis.from_unit(self.shares), self.axis
        firsts = np.flatnonzero(np.diff(self.labels)) + 1
        meets = (x[firsts - 1] + x[firsts]) / 2
        if axis.discrete:
            meets = axis.nearest(meets - axis.step / 2) + axis.step / 2
        spans = pairwise([axis.extent[0], *meets.tolist(), axis.extent[1]])
        pieces = []
        for (first, last), (low, high) in zip(pairwise([0, *firsts, len(x)]), spans, strict=True):
            label, curve = int(self.labels[first]), None
            if label in self.samples.varying:
                places = np.unique([low, *x[first:last], high])
                curve = Curve.through(places, np.interp(places, x[first:last], self.values[first:last]))
            if low < high:
                pieces.append(Piece(low, high, self.samples.outcomes[label], curve=curve))
        return Partition(self.samples.slice, tuple(pieces))

    def _bent_gaps(self) -> Bools:
        """Return for each gap whether a varying utility bends too much at one of its ends."""
        if not self.samples.varying:
            return np.zeros(len(self.shares) - 1, bool)
        x, y, labels = self.axis.from_unit(self.shares), self.values, self.labels
        with np.errstate(invalid="ignore"):
            on_chord = y[:-2] + (y[2:] - y[:-2]) * (x[1:-1] - x[:-2]) / (x[2:] - x[:-2])
        inside = (labels[:-2] == labels[1:-1]) & (labels[1:-1] == labels[2:])
        bent = np.pad(inside & (np.abs(y[1:-1] - on_chord) > _MAX_BEND * typical_span(y)), 1)
        return np.asarray(bent[:-1] | bent[1:])

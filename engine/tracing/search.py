"""One instance's partition: traced where that can be done, confirmed by plain runs, and sampled elsewhere."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from time import monotonic
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.partition.geometry import Corner as Place
from engine.partition.pieces import Partition, Piece
from engine.partition.slices import Slice
from engine.tracing import parts
from engine.tracing.outcomes import Outcome
from engine.tracing.parts import Part
from engine.tracing.runner import Spell
from engine.tracing.tiling import FusedCells
from engine.tracing.trace import Escape
from engine.work import THREADS, Work

Ask = Callable[..., Any]
"""Takes a Work, the name of a Runner's method, and the arguments that follow the instance and the binding."""

_SPELL_SECONDS = 0.12
_MOST_BOUNDARIES = 400
_SLIVER = 1e-9
"""In a part that is thinner than this share of the box, rounding may decide a plain run."""
_RANDOM_CHECKS = 12
_NEAR_A_CORNER = 1e-3
_COARSEST, _FINEST, _MOST_SAMPLES = (1 / 256, 1 / 256), (1e-10, 1 / 20_000), (4000, 12_000)
"""For sampling along a line and in a plane: parts' sizes as shares of the box, and a number of runs."""


@dataclass(frozen=True, eq=False)
class TracedPartition(Partition[Outcome]):
    escape: Escape | None = None
    """Why it is not exact."""
    sampled: tuple[Part, ...] = ()
    sampled_share: float = 0
    executions: int = 0
    lines: Floats | None = None
    """Rows (a, b, c) of all the boundaries that were met, where those are few."""


class Search:
    def __init__(self, ask: Ask, slice: Slice, seconds: float, work: Work) -> None:
        self._ask, self._slice, self._seconds, self._work = ask, slice, seconds, work
        self._axes, self._box = slice.axes, parts.whole(slice.axes)
        self._found = FusedCells(self._box)
        self._doubtful: list[Part] = []
        self._escape: Escape | None = None
        self._executions: list[Part] = []
        self._count = 0

    def run(self) -> TracedPartition:
        if self._ask(self._work, "draws_random_numbers", parts.middle(self._box)):
            self._distrust(Escape("random"))
        else:
            self._trace()
            self._confirm()
        if self._doubtful:
            self._sample()
        return self._partition(finished=True)

    def _distrust(self, escape: Escape) -> None:
        self._found, self._doubtful, self._escape = FusedCells(self._box), [self._box], escape

    def _groups(self, items: Sequence[Any]) -> list[Sequence[Any]]:
        ways = min(THREADS if self._work.executor else 1, len(items))
        return [items[first::ways] for first in range(ways)]

    def _trace(self) -> None:
        waiting, deadline, done = [self._box], monotonic() + self._seconds, 0.0

        def spell(group: Sequence[Part], inner: Work) -> Spell:
            traced: Spell = self._ask(inner, "trace", self._box, group, _SPELL_SECONDS)
            return traced

        while waiting and monotonic() < deadline:
            spells, waiting = self._work.map(spell, self._groups(waiting)), []
            for traced in spells:
                for part, outcome in traced.cells:
                    self._found.add(part, outcome)
                covered = [part for part, _ in (*traced.cells, *traced.escaped)]
                self._executions += covered[: _MOST_BOUNDARIES + 1 - len(self._executions)]
                self._doubtful += [part for part, _ in traced.escaped]
                self._escape = self._escape or next((escape for _, escape in traced.escaped), None)
                self._count += len(covered)
                done += sum(map(parts.size, covered)) / parts.size(self._box)
                waiting += traced.waiting
            self._work.report(min(done, 1), f"Tracing: {self._count:,} executions")
            if waiting and self._found.cells:
                self._work.partial(partial(self._partition, finished=False))
        if waiting:
            self._doubtful += waiting
            self._escape = self._escape or Escape("budget")

    def _plain(
        self, places: Sequence[Place], lenient: bool = False
    ) -> Iterator[tuple[Place, Outcome | None]]:
        """Run the algorithm at places, nearly in their order, for as long as the caller goes on."""

        def spell(group: Sequence[Place], inner: Work) -> list[Outcome | None]:
            outcomes: list[Outcome | None] = self._ask(inner, "plain", group[:2000], _SPELL_SECONDS, lenient)
            return outcomes

        while places:
            groups = self._groups(places)
            answers = self._work.map(spell, groups)
            for group, outcomes in zip(groups, answers, strict=True):
                yield from zip(group, outcomes, strict=False)
            places = [
                place for group, done in zip(groups, answers, strict=True) for place in group[len(done) :]
            ]

    def _confirm(self) -> None:
        """A plain run in every cell exposes randomness, hidden state and overflow."""
        cells, rng = list(self._found.cells), random.Random(0)
        roomy = [part for part in cells if parts.thickness(part, self._box) > _SLIVER]
        more = rng.choices(roomy, list(map(parts.size, roomy)), k=_RANDOM_CHECKS) if roomy else []
        owners = {parts.middle(part): part for part in cells}
        owners |= {parts.mixture(part, [0.01 + rng.expovariate(1) for _ in part]): part for part in more}
        # Numbers are at their most extreme in the corners.
        for part in (part for part in roomy if parts.thickness(part, self._box) > _NEAR_A_CORNER):
            for corner in range(len(part)):
                weights = [
                    1.0 if at == corner else _NEAR_A_CORNER * rng.uniform(1, 2) for at in range(len(part))
                ]
                owners[parts.mixture(part, weights)] = part
        self._work.report(None, "Checking by plain runs")
        deadline, slivers = monotonic() + self._seconds, []
        for done, (place, outcome) in enumerate(self._plain(list(owners))):
            traced = self._found.cells[part := owners[place]]
            if (
                outcome
                and outcome == traced
                and not math.isclose(outcome.utility, traced.utility, abs_tol=1e-13)
            ):
                return self._distrust(Escape("unrepeatable"))
            if outcome != traced:
                if parts.thickness(part, self._box) > _SLIVER:
                    return self._distrust(Escape("unrepeatable"))
                slivers.append(part)
            if done >= 2 * len(cells) and monotonic() > deadline:
                break
        for part in slivers:
            self._absorb(part)
        return None

    def _absorb(self, sliver: Part) -> None:
        """Give up a part that only rounding made. Along a line, a neighbour takes it."""
        if sliver in self._found.cells:
            self._found.remove(sliver)
            beside = (
                outcome
                for part, outcome in self._found.cells.items()
                if sliver[0] in part or sliver[-1] in part
            )
            if len(sliver) == 2 and (outcome := next(beside, None)):
                self._found.add(sliver, outcome)

    def _sample(self) -> None:
        """Halve each part while it is large or its corners disagree. It takes the outcome at its middle."""
        way, whole = len(self._axes) - 1, parts.size(self._box)
        known: dict[Place, Outcome | None] = {}
        deadline, (x, y) = monotonic() + self._seconds, parts.middle(self._box)

        def probes(part: Part) -> list[Place]:
            # A little off each corner, since round numbers and the range's own ends are often special.
            corners = [(across + 1e-12 * (x - across), up + 1e-12 * (y - up)) for across, up in part]
            return [parts.middle(part), *corners]

        def divides(part: Part) -> bool:
            share = parts.size(part) / whole
            return share > _COARSEST[way] or (
                share > _FINEST[way] and len({known[at] for at in probes(part)}) > 1
            )

        waiting = self._doubtful
        while waiting:
            known.update(self._plain(list({at for part in waiting for at in probes(part)} - known.keys())))
            self._work.report(None, f"Sampling: {len(known):,} runs")
            dividing = set(filter(divides, waiting))
            if len(known) + 3 * len(dividing) > _MOST_SAMPLES[way] or monotonic() > deadline:
                dividing = set()
            for part in waiting:
                if part not in dividing and (outcome := known[parts.middle(part)]):
                    self._found.add(part, outcome)
            waiting = [
                half for part in waiting if part in dividing for half in parts.halves(part, self._box) if half
            ]

    def _with_single_points(self, pieces: list[Piece[Outcome]]) -> list[Piece[Outcome]]:
        """A round number on a boundary can be typed in, and may have an outcome of its own."""
        ends = {end for part in (*self._executions, *self._found.cells) for end, _ in part}
        round_ends = {short for end in ends if abs((short := float(f"{end:.7g}")) - end) <= 1e-14 * abs(end)}
        for (at, _), outcome in self._plain([(end + 0.0, 0.0) for end in sorted(round_ends)], lenient=True):
            near = 1e-14 * abs(at)
            beside = [piece for piece in pieces if piece.low - near <= at <= piece.high + near]
            if outcome and beside and all(piece.outcome != outcome for piece in beside):
                first, last = pieces.index(beside[0]), pieces.index(beside[-1])
                left, right = (
                    Piece(beside[0].low, at, beside[0].outcome),
                    Piece(at, beside[-1].high, beside[-1].outcome),
                )
                sides = [[piece] * (piece.high - piece.low > near) for piece in (left, right)]
                pieces[first : last + 1] = [*sides[0], Piece(at, at, outcome), *sides[1]]
        return pieces

    def _lines(self) -> Floats | None:
        if len(self._executions) > _MOST_BOUNDARIES or self._escape:
            return None
        if len(self._axes) == 1:
            cuts = {low for (low, _), _ in self._executions} - {self._axes[0].low}
            return np.array([(1, 0, cut) for cut in sorted(cuts)], float).reshape(-1, 3)

        def lines(part: Part) -> Iterator[tuple[float, ...]]:
            for (x, y), (to_x, to_y) in pairwise([*part, part[0]]):
                a, b = to_y - y, x - to_x
                if abs(lead := a if abs(a) >= 0.7 * abs(b) else b) > 1e-7 * max(parts.extent(self._box)):
                    yield tuple(round(term / lead, 7) + 0.0 for term in (a, b, a * x + b * y))

        met = {line for part in self._executions for line in lines(part)} - set(lines(self._box))
        return np.array(sorted(met), float).reshape(-1, 3)

    def _partition(self, finished: bool) -> TracedPartition:
        pieces = self._found.pieces() if len(self._axes) == 1 else []
        if pieces and finished and not self._escape:
            pieces = self._with_single_points(pieces)
        sampled = FusedCells(self._box)
        for part in self._doubtful if finished else ():
            sampled.add(part, Outcome(None, 0))
        return TracedPartition(
            self._slice,
            tuple(pieces),
            tuple(self._found.regions() if len(self._axes) == 2 else ()),
            self._escape,
            tuple(sampled.cells),
            min(sum(map(parts.size, self._doubtful)) / parts.size(self._box), 1),
            self._count,
            self._lines() if finished else None,
            exact=self._escape is None,
            finished=finished,
        )

"""The learned duals, each among the training values that it is the median of."""

from dataclasses import dataclass

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, segments
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.matching.learn.result import Learned, LearnScene
from ddad_gui.studies.matching.match.result import NOUNS, SIDES, SYMBOLS, Side
from ddad_gui.studies.matching.solving import costs_of, titles
from ddad_gui.studies.study import Chart
from engine.arrays import Floats, Ints
from engine.matching import DualSeries, Surface, comparable
from engine.words import about, count, number, shortened

_MOST_NAMED = 24


@dataclass(frozen=True, eq=False)
class _Sorted:
    """One side's vertices, by rising learned dual."""

    names: list[str]
    medians: Floats
    low: Floats
    high: Floats
    seen: Ints


def _sides(scene: LearnScene) -> list[_Sorted]:
    def sides(result: Learned) -> list[_Sorted]:
        duals = result.duals
        series = DualSeries.of(comparable(result.train))
        ordered, ends = series.values[series.by_value], np.cumsum(series.counts)
        found = []
        for side in SIDES:
            medians, labels = (
                (duals.column_duals, duals.column_labels) if side else (duals.row_duals, duals.row_labels)
            )
            order = np.argsort(medians, kind="stable")
            names = [labels[index] if labels else str(index) for index in order.tolist()]
            own = order + side * len(duals.row_duals)
            low, high = ordered[ends[own] - series.counts[own]], ordered[ends[own] - 1]
            found.append(_Sorted(names, medians[order], low, high, series.counts[own]))
        return found

    return scene.memo(_Sorted, lambda: sides(scene.result))


def _plot(side: Side, own: _Sorted, title: str) -> Plot:
    ranks = np.arange(len(own.names)) + 1
    size = float(np.clip(120 / len(ranks), 2.5, 8))
    layers: dict[str, Mark] = {
        "range": Line(
            *segments(own.low, ranks, own.high, ranks),
            Role.FAINT,
            width=size / 2.5,
            label="Range in training",
        ),
        "learned": Points(own.medians, ranks, Role.TERTIARY, size=size, label="Learned dual"),
    }
    ticks = (
        {float(rank): shortened(name, 14) for rank, name in enumerate(own.names, 1)}
        if len(ranks) <= _MOST_NAMED
        else None
    )
    y = PlotAxis(f"{title}s, by learned dual", integer=True, ticks=ticks)
    return Plot(NOUNS[side], layers, PlotAxis(f"{title} dual {SYMBOLS[side]}"), y, column=side)


def _figure(scene: LearnScene) -> Figure:
    result, sides = scene.result, _sides(scene)
    headline = (
        f"The median duals of {count(len(result.train), 'instance')} have a mean ℓ₁ error of "
        f"{about(result.training_error)} in training."
    )
    caption = "Duals are worth learning where they differ more between vertices than between instances."
    named = titles(costs_of(scene.request.instances[0]))
    return Figure([_plot(side, sides[side], named[side]) for side in SIDES], headline, caption=caption)


def _hover(scene: LearnScene, pointer: Pointer) -> str | None:
    own, place = _sides(scene)[NOUNS.index(pointer.plot)], round(pointer.y) - 1
    if not 0 <= place < len(own.names):
        return None
    return (
        f"{own.names[place]}\nLearned {number(own.medians[place])}\n"
        f"{number(own.low[place])} to {number(own.high[place])} in {count(int(own.seen[place]), 'instance')}"
    )


MEDIANS = Chart(
    "duals", "Duals", _figure, hover=_hover, when=lambda result: not isinstance(result.duals, Surface)
)

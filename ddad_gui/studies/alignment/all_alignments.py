"""Every alignment of two short strings, as a point of (mismatches, spaces)."""

from dataclasses import replace

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Scale
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.alignment.exploration import PairScene
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.study import Chart
from ddad_gui.workspace.state import Edit
from engine.alignment.census import census
from engine.arrays import Ints
from engine.words import count, number

_KEY = "alignments"


def _counts(scene: PairScene) -> Ints:
    """Return the number of alignments with each number of [mismatches, spaces]."""
    return scene.memo(census, lambda: census(scene.result.instance, scene.result.scoring))


def _optimal_points(scene: PairScene) -> Ints:
    """Return the (mismatches, spaces) of each region's alignment."""
    features = (region.outcome.features for region in scene.result.regions)
    return np.array([(each.mismatches, each.spaces) for each in features])


def _figure(scene: PairScene) -> Figure:
    result, counts, optimal = scene.result, _counts(scene), _optimal_points(scene)
    x, y = np.nonzero(counts)
    sizes = np.log10(counts[x, y])
    scale = Scale(0, float(sizes.max()), "log₁₀ of the number of alignments", "cividis")
    layers: dict[str, Mark] = {}
    if result.scoring.model == "edit" and len(optimal) > 1:
        hull = optimal[np.lexsort(optimal.T[::-1])]
        layers["hull"] = Line(hull[:, 0], hull[:, 1], Role.MUTED, width=1.4)
    layers["optimal"] = Points(
        optimal[:, 0],
        optimal[:, 1],
        Role.PAPER,
        size=23,
        outline=Role.INK,
        label="ringed: wins for some weights",
    )
    layers["all"] = Points(x, y, size=14, values=sizes, scale=scale, outline=Role.MUTED)
    charged = "spaces that are charged for" if result.scoring.mode == "ends-free" else "spaces"
    across, up = (
        PlotAxis(label, (-0.6 - 0.03 * values.max(), values.max() * 1.03 + 0.6), integer=True)
        for label, values in (("mismatches", x), (charged, y))
    )
    total, ringed = count(int(counts.sum()), "alignment"), number(len(optimal))
    headline = f"{total} fall on {count(len(x), 'dot')}, and only the {ringed} ringed can win outright."
    caption = f"{result.instance.first} against {result.instance.second}. {result.caption}"
    return Figure([Plot(_KEY, layers, across, up)], headline, caption=caption)


def _overlay(scene: PairScene, figure: Figure) -> Figure:
    features, plot = cursor.outcome(scene).features, figure.plot(_KEY)
    mark = Points(
        features.mismatches,
        features.spaces,
        Role.SELECTED,
        size=23,
        label="pink: wins for the sliders' weights",
    )
    return figure.replacing(
        replace(plot, layers={**plot.layers, "cursor": mark, "cursor centre": plot.layers["all"]})
    )


def _hover(scene: PairScene, pointer: Pointer) -> str | None:
    counts = _counts(scene)
    x, y = np.nonzero(counts)
    near = pointer.nearest(x, y)
    if near is None:
        return None
    mismatches, spaces = int(x[near]), int(y[near])
    features = f"{count(mismatches, 'mismatch', 'mismatches')} and {count(spaces, 'space')}"
    return f"{count(int(counts[mismatches, spaces]), 'alignment')} with {features}"


def _click(scene: PairScene, pointer: Pointer) -> Edit | None:
    optimal = _optimal_points(scene)
    near = pointer.nearest(optimal[:, 0], optimal[:, 1], within=12)
    return None if near is None else cursor.move_to(scene, scene.result.inside(near))


ALL_ALIGNMENTS = Chart(
    "census",
    "All alignments",
    _figure,
    overlay=_overlay,
    hover=_hover,
    click=_click,
    hint="Click a ringed dot for weights at which it wins.",
    when=lambda result: result.axes and result.is_short and result.partition.finished,
)

"""Every alignment of two short strings, as a point."""

from dataclasses import replace

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Scale
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.alignment.space import PairScene
from ddad_gui.studies.alignment.table import fits
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.study import Chart
from ddad_gui.workspace.state import Edit
from engine.alignment.census import census
from engine.arrays import Ints
from engine.words import count

CLOUD = "alignments"


def _census(scene: PairScene) -> Ints:
    return scene.memo(census, lambda: census(scene.result.instance, scene.result.scoring))


def _winners(scene: PairScene) -> Ints:
    """The (mismatches, spaces) of each region's alignment."""
    features = (region.outcome.features for region in scene.result.regions)
    return np.array([(each.mismatches, each.spaces) for each in features])


def census_figure(scene: PairScene) -> Figure:
    result, counts, winners = scene.result, _census(scene), _winners(scene)
    x, y = np.nonzero(counts)
    sizes = np.log10(counts[x, y])
    scale = Scale(0, float(sizes.max()), "alignments at the point, as a power of 10", "cividis")
    layers: dict[str, Mark] = {}
    if result.scoring.model == "edit" and len(winners) > 1:
        hull = winners[np.lexsort(winners.T[::-1])]
        layers["hull"] = Line(hull[:, 0], hull[:, 1], Role.MUTED, width=1.4, label="lower convex hull")
    layers["optimal"] = Points(
        winners[:, 0], winners[:, 1], Role.PAPER, size=19, outline=Role.INK, label="best for some costs"
    )
    layers["all"] = Points(x, y, size=10, values=sizes, scale=scale, outline=Role.MUTED)
    charged = "spaces that are charged for" if result.scoring.mode == "ends-free" else "spaces"
    across, up = (
        PlotAxis(label, (-0.6 - 0.03 * values.max(), values.max() * 1.03 + 0.6), integer=True)
        for label, values in (("mismatches", x), (charged, y))
    )
    headline = (
        f"{count(int(counts.sum()), 'alignment')} fall on {count(len(x), 'point')}, "
        f"but anywhere in the plane of costs one of the {count(len(winners), 'ringed point')} is best."
    )
    pair = f"{result.instance.first} against {result.instance.second}."
    return Figure([Plot(CLOUD, layers, across, up)], headline, caption=f"{pair} {result.setup}")


def census_overlay(scene: PairScene, figure: Figure) -> Figure:
    features, plot = cursor.outcome(scene).features, figure.plot(CLOUD)
    mark = Points(features.mismatches, features.spaces, Role.SELECTED, size=19, label="selected alignment")
    return figure.replacing(
        replace(plot, layers={**plot.layers, "selected": mark, "on top": plot.layers["all"]})
    )


def census_hover(scene: PairScene, pointer: Pointer) -> str | None:
    counts = _census(scene)
    x, y = np.nonzero(counts)
    near = pointer.nearest(x, y)
    if near is None:
        return None
    mismatches, spaces = int(x[near]), int(y[near])
    features = f"{count(mismatches, 'mismatch', 'mismatches')} and {count(spaces, 'space')}"
    return f"{count(int(counts[mismatches, spaces]), 'alignment')} with {features}"


def census_click(scene: PairScene, pointer: Pointer) -> Edit | None:
    winners = _winners(scene)
    near = pointer.nearest(winners[:, 0], winners[:, 1], within=12)
    return None if near is None else cursor.move_to(scene, cursor.inside(scene, near))


CENSUS = Chart(
    "census",
    "All alignments",
    census_figure,
    overlay=census_overlay,
    hover=census_hover,
    click=census_click,
    hint="Click a ringed point to select its region.",
    when=lambda space: space.axes and fits(space),
)

"""How much the tuned value owes to one split: the tunings on further random ones."""

from dataclasses import replace
from statistics import fmean

import numpy as np

from ddad_gui.figure.marks import Mark, Points, Polygons, Rule, rectangles
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer.region_map import landmarks, plane_axes
from ddad_gui.studies.explorer.wording import point_text
from ddad_gui.studies.tuning import wording
from ddad_gui.studies.tuning.assurance import on_more_splits
from ddad_gui.studies.tuning.means import DEFAULT, star
from ddad_gui.studies.tuning.result import TunedScene
from engine.arrays import Floats
from engine.errors import InputError
from engine.partition.steps import SAME_VALUE
from engine.words import count


def _gains(scene: TunedScene) -> Floats:
    """For each split, the held-out mean, less the baseline's on the same files."""
    usual = scene.result.advice.usual.by_file
    gains = np.array([split.test - usual[list(split.held_out)].mean() for split in on_more_splits(scene)])
    return np.where(np.abs(gains) > SAME_VALUE * scene.result.survey.scale, gains, 0)


def _places(scene: TunedScene) -> dict[str, tuple[Floats, Floats]]:
    """Where each split is drawn, by plot."""
    points, gains = np.array([split.point for split in on_more_splits(scene)]), _gains(scene)
    if len(scene.result.axes) == 1:
        return {"values": (points[:, 0], gains)}
    return {"values": (points[:, 0], points[:, 1]), "gains": (np.argsort(np.argsort(gains)) + 1.0, gains)}


def figure(scene: TunedScene) -> Figure:
    result, splits = scene.result, on_more_splits(scene)
    if not splits:
        raise InputError("There are no splits to draw, since --repeats is 0.")
    places, gains, usual = _places(scene), _gains(scene), result.phrase(result.advice.baseline)
    gain_axis, start = PlotAxis(f"held-out gain over {usual}"), result.advice.usual.point
    # Faint dots, since several splits often choose one value.
    tuned = Points(*places["values"], size=9, opacity=0.55, label="tuned on one split")
    chosen = [result.point, *(split.point for split in splits)]
    spans = [PlotAxis().around(values) for values in np.array([*chosen, start]).T]
    layers: dict[str, Mark]
    if len(result.axes) == 1:
        layers = {
            "best": Rule("x", result.point[0], Role.SELECTED, label="best point on these files"),
            "no gain": Rule("y", 0, dash="dashed"),
            "default": Points(start[0], 0, Role.PAPER, outline=Role.INK, label=usual),
            "splits": tuned,
        }
        plots = [Plot("values", layers, PlotAxis(f"tuned {result.axes[0].title}", spans[0]), gain_axis)]
    else:
        window = [
            replace(axis, low=low, high=high) for axis, (low, high) in zip(result.axes, spans, strict=True)
        ]
        layers = landmarks(window, {result.advice.baseline: start}, chosen, DEFAULT)
        layers |= {"splits": tuned, "best": star(result.point)}
        ranks = places["gains"][0]
        bars: dict[str, Mark] = {
            "gains": Polygons(rectangles(ranks - 0.4, 0, ranks + 0.4, gains), Role.SECONDARY),
            "no gain": Rule("y", 0),
        }
        plots = [
            Plot("values", layers, *plane_axes(window)),
            Plot("gains", bars, PlotAxis("split, in order of gain", integer=True), gain_axis, column=1),
        ]
    headline = (
        f"Over {count(len(splits), 'random split')}, tuning beat {usual} in {(gains > 0).sum()} and lost in "
        f"{(gains < 0).sum()} (mean {wording.signed(fmean(gains))} in {result.measure})."
    )
    method = (
        f"Each holds out {len(splits[0].held_out)} of the same {result.files(len(result.survey.scored))}, "
        f"so they are not independent trials.{'' if result.survey.exact else ' Utilities are sampled.'}"
    )
    return Figure(plots, headline, caption=wording.caption(result, method))


def hover(scene: TunedScene, pointer: Pointer) -> str | None:
    x, y = _places(scene)[pointer.plot]
    near = pointer.nearest(x, None if pointer.plot == "gains" else y)
    if near is None:
        return None
    point = point_text(scene.result.axes, on_more_splits(scene)[near].point, 4)
    return f"split {near + 1}: {point}\nheld out: {wording.signed(_gains(scene)[near], 3)}"

"""Progressive validation as a timeline: files arrive, the best point moves, and gain and regret add up."""

from dataclasses import replace
from typing import Any

import numpy as np

from ddad_gui.figure.marks import Image, Line, Mark, Points, Rule
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer.region_map import landmarks, plane_axes
from ddad_gui.studies.explorer.step_plot import heights, parameter_axis, step_layers, value_axis
from ddad_gui.studies.explorer.wording import point_text
from ddad_gui.studies.tuning import means, wording
from ddad_gui.studies.tuning.result import Tuned, TunedScene
from ddad_gui.workspace.state import Edit
from engine.arrays import Floats
from engine.partition.progressive import Progression
from engine.words import shortened

_MEAN, _SUMS = "mean so far", "sums"
_PIXELS = 360


def _rounds(result: Tuned) -> Progression:
    assert result.advice.progression
    return result.advice.progression


def steps(scene: TunedScene) -> int:
    """One for each round, and a last for the verdict."""
    return len(_rounds(scene.result).files) + 1


def _gains(result: Tuned) -> Floats:
    rounds = _rounds(result)
    return rounds.utilities - result.advice.usual.by_file[rounds.files]


def _sums(result: Tuned) -> dict[str, Floats]:
    return {"gain": np.append(0, _gains(result).cumsum()), "regret": np.append(0, _rounds(result).regret)}


def base(scene: TunedScene) -> Figure:
    result, rounds = scene.result, _rounds(scene.result)
    across = PlotAxis(
        f"{result.tunable.file_noun[1]} seen", (rounds.warm_up, len(rounds.order) + 0.5), integer=True
    )
    up = PlotAxis(f"sum in {result.measure}", PlotAxis().around(np.concatenate(list(_sums(result).values()))))
    sums = Plot(_SUMS, {"zero": Rule("y", 0, width=1)}, across, up, column=1)
    return Figure([Plot(_MEAN, {}), sums], widths=(1.1, 1))


def _image(scene: TunedScene, seen: int) -> Floats:
    result, files = scene.result, list(_rounds(scene.result).order[:seen])
    image = result.survey.image(files, (_PIXELS, _PIXELS), work=scene.work)
    return image - float(result.advice.usual.by_file[files].mean())


def _mean_so_far(scene: TunedScene, step: int) -> Plot:
    result, rounds = scene.result, _rounds(scene.result)
    final = step == len(rounds.files)
    seen = len(rounds.order) if final else rounds.learned_from[step]
    files, usual = list(rounds.order[:seen]), result.advice.usual
    earlier = np.array(list(dict.fromkeys(rounds.points[:step]))).reshape(-1, len(result.axes))
    last = rounds.points[-1] if result.test else result.point
    leader, label = (
        last if final else rounds.points[step],
        "mean gain",
    )
    trail: dict[str, Any] = {"label": "earlier best points" if len(earlier) else "", "size": 5}
    layers: dict[str, Mark]
    if len(result.axes) == 2:
        everything = scene.memo((_image, usual.point), lambda: _image(scene, len(rounds.order)))
        (across, up), scale = result.axes, means.gain_scale([everything], label, result, stretch=1.2)
        layers = {
            "mean": Image(_image(scene, seen), (across.low, across.high, up.low, up.high), scale),
            "trail": Points(earlier[:, 0], earlier[:, 1], Role.WHITE, outline=Role.BLACK, **trail),
            **landmarks(result.axes, {result.advice.baseline: usual.point}, [leader]),
            "leader": means.star(leader, "best point so far"),
        }
        return Plot(
            _MEAN, layers, *plane_axes(result.axes), title=f"The first {result.files(seen)}", grid=False
        )
    curve, shown, level = (
        result.survey.curve(files),
        means.shown_span(result),
        float(usual.by_file[files].mean()),
    )
    layers = {"no gain": Rule("y", 0, width=1)}
    layers |= step_layers("mean", curve.breaks[:-1], curve.breaks[1:], curve.values - level, shown[1])
    layers["trail"] = Points(earlier[:, 0], np.zeros(len(earlier)), Role.MUTED, **trail)
    layers["leader"] = means.star((leader[0], float(curve.values.max()) - level), "best point so far")
    x, y = parameter_axis(result.axes[0], shown), value_axis(label, heights(layers))
    return Plot(_MEAN, layers, x, y, title=f"The first {result.files(seen)}")


def overlay(scene: TunedScene, figure: Figure) -> Figure:
    result, rounds = scene.result, _rounds(scene.result)
    step, usual = scene.step(steps(scene)), result.phrase(result.advice.baseline)
    sums = {name: values[: step + 2] for name, values in _sums(result).items()}
    seen = rounds.warm_up + np.arange(len(sums["gain"]))
    layers: dict[str, Mark] = {
        "regret": Line(
            seen, sums["regret"], Role.SECONDARY, dash="dashed", label="regret: the best fixed point's lead"
        ),
        "gain": Line(seen, sums["gain"], Role.TERTIARY, width=2.4, label=f"gain over {usual}"),
        "now": Points(seen[-1], sums["gain"][-1], Role.TERTIARY, size=9),
    }
    figure = figure.replacing(_mean_so_far(scene, step)).over(_SUMS, layers)
    if step == len(rounds.files):
        online = (
            "This is online learning by following the leader, which has no worst-case bound on its regret."
        )
        return replace(
            figure, headline=wording.headline(result), caption=f"{wording.method_text(result)} {online}"
        )
    name, gain = shortened(scene.request.instances[rounds.files[step]].name, 40), float(_gains(result)[step])
    outcome = (
        f"{'gains' if gain > 0 else 'loses'} {wording.signed(abs(gain))[1:]} against"
        if gain
        else "is level with"
    )
    point = point_text(result.axes, rounds.points[step], 3)
    return replace(
        figure,
        headline=f"{name} arrives. The best point so far, {point}, {outcome} {usual} on it.",
        caption="It is scored first, and only then learned from.",
    )


def click(scene: TunedScene, pointer: Pointer) -> Edit | None:
    step = round(pointer.x) - _rounds(scene.result).warm_up - 1
    return scene.set_view(step=min(max(step, 0), steps(scene) - 2)) if pointer.plot == _SUMS else None

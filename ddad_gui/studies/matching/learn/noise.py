"""How the work depends on the prediction's error."""

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Rule
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.matching.learn.result import LearnScene
from ddad_gui.studies.matching.learn.verdict import where
from ddad_gui.studies.matching.match.race import COLD, WARM
from ddad_gui.studies.study import Chart
from engine.arrays import Floats
from engine.words import about, count, number

_ERROR = "ℓ₁ error of the prediction"


def _noise_table(scene: LearnScene) -> tuple[Floats, Floats]:
    """The errors and the scans: a row for each instance, and a column for each level of noise."""
    noise = scene.result.noise
    return np.array([trial.errors for trial in noise]), np.array([trial.scans for trial in noise], float)


def _noise_headline(errors: Floats, scans: Floats, cold: float) -> str:
    worse = np.flatnonzero(scans >= cold)

    def at(level: int) -> str:
        if errors[0] and level:
            return f"{about(errors[level] / errors[0], 2)} times its error"
        return f"an ℓ₁ error of {about(errors[level])}"

    if not len(worse):
        return f"The learned start saves search with all the noise tried, up to {at(-1)}."
    if worse[0] == 0:
        return "Even without noise, the warm start searches no less than a cold one."
    return f"The learned start still saves search at {at(worse[0] - 1)}, but not at {at(worse[0])}."


def _noise(scene: LearnScene) -> Figure:
    result = scene.result
    if not result.noise:
        return Figure(
            [Plot("noise", {}, PlotAxis(_ERROR), PlotAxis("Rows searched"))],
            "Adding noise to the prediction…",
        )
    errors, scans = _noise_table(scene)
    error, work = errors.mean(axis=0), scans.mean(axis=0)
    cold = float(result.each("cold_scans")[: len(errors)].mean())
    perfect = float(np.mean([trial.perfect_scans for trial in result.noise]))
    layers: dict[str, Mark] = {
        "cold": Rule("y", cold, COLD, width=1.8, dash="dash-dot", label="Cold start"),
        "perfect": Rule("y", perfect, Role.MUTED, dash="dotted", label="From the optimal duals"),
        "instances": Points(
            errors.ravel(), scans.ravel(), Role.MUTED, size=4.5, opacity=0.55, label="One instance"
        ),
        "mean": Line(error, work, WARM, width=2.4, label="With noise, mean"),
        "learned": Points(error[0], work[0], WARM, size=15, symbol="star", label="Learned duals"),
    }
    y = PlotAxis("Rows searched", (0, 1.08 * max(scans.max(), cold, perfect) or 1), integer=True)
    plot = Plot("noise", layers, PlotAxis(_ERROR, log=bool(errors.min() > 0)), y)
    caption = f"Random noise is added to each learned dual, on {where(result, len(errors))}."
    return Figure([plot], _noise_headline(error, work, cold), caption=caption)


def _noise_hover(scene: LearnScene, pointer: Pointer) -> str | None:
    if not scene.result.noise:
        return None
    errors, scans = _noise_table(scene)
    place = pointer.nearest(errors.ravel(), scans.ravel(), within=14)
    if place is None:
        return None
    name = scene.result.trials[place // errors.shape[1]].day.name
    return f"{name}\nℓ₁ error {number(errors.flat[place])}\n{count(int(scans.flat[place]), 'row')} searched"


NOISE = Chart("noise", "Noise", _noise, hover=_noise_hover)

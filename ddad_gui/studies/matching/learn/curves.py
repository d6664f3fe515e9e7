"""How the work depends on the prediction's error, and the error on the number of training instances."""

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Polygons, Rule, band
from ddad_gui.figure.model import Axis, Figure, Plot, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.figure.words import count, number
from ddad_gui.studies.matching.learn.result import Shown
from ddad_gui.studies.matching.learn.verdict import where
from ddad_gui.studies.matching.match.race import COLD, WARM
from ddad_gui.studies.study import Chart
from engine.arrays import Floats
from engine.bounds.wording import about

_ERROR = "ℓ₁ error of the prediction"


def _noise_table(scene: Shown) -> tuple[Floats, Floats]:
    """The errors and the scans: a row for each instance, and a column for each level of noise."""
    noise = scene.result.noise
    return np.array([trial.errors for trial in noise]), np.array([trial.scans for trial in noise], float)


def _noise_headline(errors: Floats, scans: Floats, cold: float) -> str:
    worse = np.flatnonzero(scans >= cold)
    if not len(worse):
        return f"The warm start saves row scans up to the largest ℓ₁ error tried, {about(errors[-1])}."
    if worse[0] == 0:
        return "Even without noise, the warm start takes no fewer row scans than a cold one."
    return (
        f"The warm start saves row scans at an ℓ₁ error of {about(errors[worse[0] - 1])}, but not at "
        f"{about(errors[worse[0]])}; the learned duals' own error is {about(errors[0])}."
    )


def _noise(scene: Shown) -> Figure:
    result = scene.result
    if not result.noise:
        return Figure([Plot("noise", {}, Axis(_ERROR), Axis("Row scans"))], "Adding noise to the prediction…")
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
    y = Axis("Row scans", (0, 1.08 * max(scans.max(), cold, perfect) or 1), integer=True)
    plot = Plot("noise", layers, Axis(_ERROR, log=bool(errors.min() > 0)), y)
    caption = f"Normal noise on each dual, on {where(result, len(errors))}. Every run ends at the optimum."
    return Figure([plot], _noise_headline(error, work, cold), caption=caption)


def _noise_hover(scene: Shown, pointer: Pointer) -> str | None:
    if not scene.result.noise:
        return None
    errors, scans = _noise_table(scene)
    place = pointer.nearest(errors.ravel(), scans.ravel(), within=14)
    if place is None:
        return None
    name = scene.result.trials[place // errors.shape[1]].day.name
    return f"{name}\nℓ₁ error {number(errors.flat[place])}\n{count(int(scans.flat[place]), 'row scan')}"


def _curve(scene: Shown) -> Figure:
    result, curve = scene.result, scene.result.curve
    x, label = Axis("Training instances", integer=True), "Mean held-out ℓ₁ error"
    if curve is None:
        return Figure([Plot("curve", {}, x, Axis(label))], "Learning from fewer instances…")
    mean, low, high = curve.errors.mean(axis=1), curve.errors.min(axis=1), curve.errors.max(axis=1)
    zero = curve.zero
    layers: dict[str, Mark] = {
        "range": Polygons(band(curve.sizes, low, high), WARM, opacity=0.18, label="Range over the draws"),
        "mean": Line(curve.sizes, mean, WARM, width=2.4, label="Median duals"),
        "sizes": Points(curve.sizes, mean, WARM, size=7),
    }
    top = float(high.max())
    if zero <= 2 * top:
        layers["zero"] = Rule("y", zero, Role.MUTED, dash="dashed", label="Predicting 0")
        top = max(top, zero)
    headline = f"The mean ℓ₁ error on {where(result)} is {about(mean[0])} after one training instance"
    headline += f" and {about(mean[-1])} after {curve.sizes[-1]:,}." if len(mean) > 1 else "."
    caption = f"Each size is drawn {curve.errors.shape[1]} times. Predicting 0 has error {about(zero)}."
    return Figure([Plot("curve", layers, x, Axis(label, (0, 1.08 * top or 1)))], headline, caption=caption)


def _curve_hover(scene: Shown, pointer: Pointer) -> str | None:
    curve = scene.result.curve
    place = None if curve is None else pointer.nearest(curve.sizes, within=20)
    if curve is None or place is None:
        return None
    size = count(int(curve.sizes[place]), "training instance")
    return f"{size}\nℓ₁ error {number(curve.errors[place].mean())}"


NOISE = Chart("noise", "Noise", _noise, hover=_noise_hover)
CURVE = Chart("curve", "Training size", _curve, hover=_curve_hover, when=lambda result: result.held_out)

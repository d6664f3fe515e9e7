"""The final regret against the horizon T, where its growth as √T can be seen."""

import numpy as np

from ddad_gui.figure.direct_labels import label_directly
from ddad_gui.figure.marks import Line, Mark, Points
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.studies.online.ogd import wording
from ddad_gui.studies.online.ogd.result import OgdScene
from ddad_gui.studies.regret import bound_line, padded
from ddad_gui.studies.study import Chart
from engine.online.horizons import RegretCurve, regret_curve
from engine.words import number


def horizon_curve(scene: OgdScene) -> RegretCurve:
    result = scene.result
    return scene.memo(
        horizon_curve, lambda: regret_curve(result.learner, result.sequence.targets, scene.work)
    )


def _base(scene: OgdScene) -> Figure:
    """Draw each horizon's regret under its bound, beside that of predicting zero."""
    curve, learner, letter = horizon_curve(scene), scene.result.learner, wording.radius_letter(scene)
    if learner.fixed_step is None:
        bound = "Bound" if learner.start else f"Bound {letter}n√T"
        headline = f"With the step {letter}/√T, the regret grows no faster than √T."
    else:
        bound, headline = (
            "Bound",
            f"With η fixed at {number(learner.fixed_step)}, the bound grows linearly in T.",
        )
    layers: dict[str, Mark] = {
        "zero": wording.BASELINES["zero"].line(curve.horizons, curve.zero),
        "bound": bound_line(curve.horizons, curve.bounds, bound),
        "ogd": Line(curve.horizons, curve.regrets, width=2.4, label="OGD"),
        "runs": Points(curve.horizons, curve.regrets, size=6),
    }
    x = PlotAxis("Horizon T", (0, 1.02 * scene.result.rounds), integer=True)
    y = PlotAxis("Regret after T rounds", padded(np.min(curve.regrets, initial=0), curve.bounds[-1]))
    caption = f"Each dot is a separate run. {wording.caption(scene, with_step=False)}"
    return Figure([label_directly(Plot("horizon", layers, x, y))], headline, caption=caption)


def _hover(scene: OgdScene, pointer: Pointer) -> str:
    curve = horizon_curve(scene)
    run = int(pointer.distances(curve.horizons).argmin())
    rounds, regret, bound = (number(each[run]) for each in (curve.horizons, curve.regrets, curve.bounds))
    return f"T = {rounds}: regret {regret}, bound {bound}"


HORIZON = Chart("horizon", "Regret by horizon", _base, hover=_hover)

"""The names and looks of the learners, and the sentences about them."""

import math
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from ddad_gui.figure.marks import Dash, Line
from ddad_gui.figure.theme import Role
from ddad_gui.studies.online.ogd.result import OgdResult, OgdScene, stated_bound
from engine.words import count, number


class Look(NamedTuple):
    label: str
    colour: Role
    dash: Dash


LOOKS = {
    "theorem": Look("OGD with the theorem's η", Role.QUINARY, "solid"),
    "scaled": Look("OGD with a data-scaled η", Role.BAD, "dashed"),
    "own": Look("OGD with your η", Role.PRIMARY, "solid"),
    "median": Look("Running median", Role.QUATERNARY, "dashed"),
    "last": Look("Last round's duals", Role.TERTIARY, "dash-dot"),
    "zero": Look("Predict zero", Role.SECONDARY, "dotted"),
}
BASELINES = {"zero": "predicting zero", "last": "reusing the last round's duals"}


def curve(result: OgdResult, who: str, x: ArrayLike, y: ArrayLike, **changes: Any) -> Line:
    """The followed learner is always the bold blue line."""
    label, colour, dash = LOOKS[who]
    if who == result.followed:
        return Line(x, y, Role.PRIMARY, **{"width": 2.2, "label": label, **changes})
    return Line(x, y, colour, **{"width": 1.7, "dash": dash, "label": label, **changes})


def exceeds(value: float, other: float) -> bool:
    return value > other and not math.isclose(value, other)


def excess(value: float, other: float) -> str:
    """How much more a value is than another, to stand before "than"."""
    if not other:
        return "more"
    ratio = value / other
    return f"{number(ratio, 2)} times as much" if ratio >= 2 else f"{number(100 * (ratio - 1), 2)}% more"


def against(value: float, other: float, name: str) -> str:
    amount = excess(value, other)
    return f"{amount} {'as' if amount.endswith('much') else 'than'} {name}"


def winners(result: OgdResult) -> list[str]:
    """The baselines that OGD loses to."""
    return [who for who in BASELINES if exceeds(result.total(result.followed), result.total(who))]


def headline(result: OgdResult) -> str:
    lost = [
        against(result.total(result.followed), result.total(who), BASELINES[who]) for who in winners(result)
    ]
    kept = (
        f"OGD's regret after {count(result.rounds, 'round')} is {number(result.regret)}, "
        f"within its bound of {number(result.bound(result.rounds))}"
    )
    return f"{kept}, but OGD loses: in ℓ₁ loss it pays {' and '.join(lost)}." if lost else f"{kept}."


def source(scene: OgdScene) -> str:
    result, sequence = scene.result, scene.settings.sequence
    origin = (
        count(result.rounds, "loaded instance") if sequence == "files" else f"Simulated {sequence} sequence"
    )
    return f"{origin}, n = {count(result.duals, 'dual')}"


def radius_letter(scene: OgdScene) -> str:
    """The box is the theorem's, which reaches to the cost bound C, or else it has a radius B of its own."""
    usual = radius_in_advance(scene) or scene.result.learner.radius == scene.result.history.largest_cost
    return "C" if usual and scene.settings.box == "theorem" else "B"


def setup(scene: OgdScene) -> str:
    result, learner, letter = scene.result, scene.result.learner, radius_letter(scene)
    why = "the largest dual, which looks ahead" if scene.settings.box == "scaled" else "a dual exceeds C"
    box = f"{letter} = {number(learner.radius)} ({'the cost bound' if letter == 'C' else why})"
    step = f"η = {'' if result.followed == 'own' else f'{letter}/√T = '}{number(result.step, 3)}"
    start = f", start at {number(learner.start * learner.radius)}" if learner.start else ""
    return f"{source(scene)}. The box reaches to {box}, and the step is {step}{start}."


def radius_in_advance(scene: OgdScene) -> bool:
    return scene.settings.box == "theorem" and stated_bound(scene.settings) is not None


def scans_line(result: OgdResult) -> str:
    scans = result.scans.get(result.followed)
    if scans is None:
        return "Your own step is not tried on the solver, since each change would solve every matching again."
    warm, cold = scans.sum(), result.scans["cold"][: len(scans)].sum()
    if not cold:
        return f"Cold starts need no search, and warm starts from OGD search {count(int(warm), 'row')}."
    share = round(100 * (1 - warm / cold))
    verdict = f"saves {'only ' if share < 10 else ''}{share}% of" if share > 0 else f"adds {-share}% to"
    if not share:
        verdict = "makes next to no difference to"
    rows = f"{number(warm)} rows against {number(cold)} from cold"
    return f"Warm-starting from OGD {verdict} the solver's search: {rows}."

"""The names and line styles of the prediction rules, and the sentences about a run."""

import math
from typing import NamedTuple

from numpy.typing import ArrayLike

from ddad_gui.figure.marks import Dash, Line
from ddad_gui.figure.theme import Role
from ddad_gui.studies.online.ogd.result import OgdResult, OgdScene, stated_cost_bound
from engine.words import count, number


class Baseline(NamedTuple):
    """A simple rule that OGD is compared with."""

    label: str
    in_sentence: str
    colour: Role
    dash: Dash

    def line(self, x: ArrayLike, y: ArrayLike) -> Line:
        return Line(x, y, self.colour, width=1.7, dash=self.dash, label=self.label)


BASELINES = {
    "zero": Baseline("Predict zero", "predicting zero", Role.MUTED, "dotted"),
    "last": Baseline("Reuse last y*", "reusing the last duals", Role.TERTIARY, "dash-dot"),
    "median": Baseline("Median so far", "the median so far", Role.QUATERNARY, "solid"),
}
RULE_NAMES = {
    "theorem": "OGD with the theorem's step",
    "scaled": "OGD scaled to the largest dual",
    "own": "OGD with your step",
} | {rule: baseline.label for rule, baseline in BASELINES.items()}


def exceeds(value: float, other: float) -> bool:
    """Return whether a value is greater than another by more than rounding error."""
    return value > other and not math.isclose(value, other)


def more_loss_than(loss: float, other: float, name: str) -> str:
    """Compare a loss with a smaller one, as in "34% more loss than NAME" or "3 times the loss of NAME"."""
    if not other:
        return f"more loss than {name}"
    if loss >= 2 * other:
        return f"{number(loss / other, 2)} times the loss of {name}"
    return f"{number(100 * (loss / other - 1), 2)}% more loss than {name}"


def headline(result: OgdResult) -> str:
    """Give the regret and its bound, unless OGD loses to a rule that learns nothing."""
    rival, loss = min(("zero", "last"), key=result.mean_loss), result.mean_loss(result.rule)
    if exceeds(loss, result.mean_loss(rival)):
        comparison = more_loss_than(loss, result.mean_loss(rival), BASELINES[rival].in_sentence)
        return f"OGD keeps its bound, but has {comparison}."
    return regret_sentence(result)


def regret_sentence(result: OgdResult) -> str:
    return (
        f"After {count(result.rounds, 'round')}, OGD's regret is {number(result.regret)}, "
        f"within its bound of {number(result.bound(result.rounds))}."
    )


def source(scene: OgdScene) -> str:
    """Say where the rounds come from, and how many duals they have."""
    result, pattern = scene.result, scene.settings.sequence
    origin = count(result.rounds, "instance") if pattern == "files" else f"Simulated {pattern} rounds"
    return f"{origin}, n = {count(result.dual_count, 'dual')}"


def radius_letter(scene: OgdScene) -> str:
    """Return "C" if the box's radius is the limit on the costs, as in the theorem, and else "B"."""
    limit = stated_cost_bound(scene.settings) or scene.result.sequence.largest_cost
    return "C" if scene.settings.box == "theorem" and scene.result.learner.radius == limit else "B"


def caption(scene: OgdScene, with_step: bool = True) -> str:
    """Describe the rounds, the box and the step. A radius that was read from the data is said to be."""
    result, learner, letter = scene.result, scene.result.learner, radius_letter(scene)
    box = f"{letter} = {number(learner.radius)}"
    if letter == "B" or not stated_cost_bound(scene.settings):
        box += f" (the largest {'dual' if letter == 'B' else 'cost'}, which looks ahead)"
    elif with_step:
        box = f"costs up to {box}"
    parts = [source(scene), box]
    if with_step:
        parts.append(f"η = {'' if result.rule == 'own' else f'{letter}/√T = '}{number(result.step, 3)}")
    if learner.start:
        parts.append(f"start at {number(learner.start * learner.radius)}")
    return ", ".join(parts) + "."


def scans_sentence(warm: float, cold: float) -> str:
    """Compare the solver's total row scans from OGD's predictions with those from a cold start."""
    counts = f"{number(warm)} against {number(cold)} from a cold start"
    saved = round(100 * (1 - warm / cold)) if cold else 0
    if not saved:
        return f"OGD's predictions hardly change the solver's row scans: {counts}."
    verb = f"save {'only ' if saved < 10 else ''}{saved}% of" if saved > 0 else f"add {-saved}% to"
    return f"OGD's predictions {verb} the solver's row scans: {counts}."

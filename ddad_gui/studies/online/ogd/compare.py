"""OGD's mean loss at every step size, beside that of the simple rules."""

import numpy as np

from ddad_gui.figure.direct_labels import label_directly
from ddad_gui.figure.marks import Line, Mark, Rule
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.online import drawing
from ddad_gui.studies.online.ogd import wording
from ddad_gui.studies.online.ogd.result import OgdResult, OgdScene
from ddad_gui.studies.regret import dot
from ddad_gui.studies.study import Chart, Drag
from ddad_gui.workspace.state import Edit
from engine.words import number


def _headline(result: OgdResult) -> str:
    """Compare OGD at the chosen step with the best of the simple rules."""
    rival, loss = min(wording.BASELINES, key=result.mean_loss), result.mean_loss(result.rule)
    start = f"At η = {number(result.step, 3)},"
    if not wording.exceeds(loss, result.mean_loss(rival)):
        return f"{start} no simple rule has less loss than OGD."
    name = wording.BASELINES[rival].in_sentence
    return f"{start} OGD has {wording.more_loss_than(loss, result.mean_loss(rival), name)}."


def _base(scene: OgdScene) -> Figure:
    """Draw the mean loss against the step, with a level line for each simple rule."""
    result, box = scene.result, scene.settings.box
    steps, totals = result.sweep(scene.work)
    layers: dict[str, Mark] = {
        rule: Rule("y", result.mean_loss(rule), each.colour, width=1.7, dash=each.dash, label=each.label)
        for rule, each in wording.BASELINES.items()
    }
    layers["sweep"] = Line(steps, totals / result.rounds, width=2.4, label="OGD")
    marked = {box: (f"η = {wording.radius_letter(scene)}/√T", Role.INK), "own": ("Your η", Role.SELECTED)}
    for rule, (label, colour) in marked.items():
        # A box of radius 0 has the step 0, which a log axis cannot show.
        if rule in result.learners and (step := result.learners[rule].step(result.rounds)):
            layers[rule] = dot((step, result.mean_loss(rule)), colour, size=12, label=label)
    shown = np.append(steps, result.step or steps[0])
    top = max(map(result.mean_loss, (*wording.BASELINES, box, result.rule)))
    x = PlotAxis("Step η", (shown.min(), shown.max()), log=True)
    plot = Plot("steps", layers, x, PlotAxis("Mean ℓ₁ loss a round", (0, 1.15 * top or 1)))
    return Figure([label_directly(plot)], _headline(result), caption=wording.caption(scene, with_step=False))


def _choose_step(scene: OgdScene, pointer: Pointer) -> Edit:
    """Set η to the value under the pointer, kept within the axis."""
    low, high = pointer.axes[0].range or (pointer.x, pointer.x)
    return scene.set_settings(eta=drawing.three_digits(min(max(pointer.x, low), high)))


def _grab(scene: OgdScene, pointer: Pointer) -> Drag | None:
    return None if pointer.shift else lambda moved: _choose_step(scene, moved)


COMPARE = Chart(
    "compare",
    "Step size",
    _base,
    hover=lambda scene, pointer: f"Click to try η = {number(pointer.x, 3)}",
    click=_choose_step,
    grab=_grab,
    hint="Click or drag to try a step of your own.",
)

"""Online-to-batch: the averaged iterate on held-out instances, and sending it to the solver."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Rule
from ddad_gui.figure.model import Axis, Figure, Plot, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.figure.words import count, number
from ddad_gui.studies.blocks import Block, Button, Facts, Formula, Heading, Note
from ddad_gui.studies.matching.settings import warm_starting
from ddad_gui.studies.online.ogd import wording
from ddad_gui.studies.online.ogd.result import OgdScene, batch_learner
from ddad_gui.studies.online.settings import SAVE_AVERAGED
from ddad_gui.studies.study import Chart
from ddad_gui.workspace.state import Edit, Instance, Workspace
from engine.bounds.guarantee import DELTA, for_averaged_iterate
from engine.bounds.wording import at_most
from engine.errors import InputError
from engine.matching import Duals
from engine.online import batch, duals

_NO_SPLIT = (
    "Online-to-batch needs both training and held-out instances. Load four or more, or mark some as test."
)


def curve(scene: OgdScene) -> batch.BatchCurve | None:
    history = scene.result.history
    if not (len(history.train) and len(history.held_out)):
        return None
    return scene.memo(
        curve,
        lambda: batch.batch_curve(batch_learner(scene), history.train, history.held_out, DELTA, scene.work),
    )


def predictions(scene: OgdScene) -> dict[str, Duals]:
    """From the training rounds alone. A dual that they never saw is left for the solver to fill in."""
    history = scene.result.history
    if not len(history.train):
        raise InputError("Every instance is held out, so there is no averaged iterate.")
    vectors = {
        "averaged iterate": batch_learner(scene).run(history.train).averaged(),
        "median": duals.best_in_hindsight(history.train),
    }
    unseen = history.train.counts == 0
    return {
        name: history.layout.with_vector(np.where(unseen, np.nan, each)) for name, each in vectors.items()
    }


def _supposition(scene: OgdScene) -> str:
    """What the bound needs and does not have here."""
    if scene.settings.sequence not in ("files", "independent"):
        return "the rounds were independent and alike"
    return "" if wording.radius_in_advance(scene) else "B had been fixed in advance"


def guarantee(scene: OgdScene, found: batch.BatchCurve) -> str:
    result, learner = scene.result, batch_learner(scene)
    if scene.settings.sequence not in ("files", "independent"):
        return "No guarantee: the rounds of this sequence are not independent draws from one distribution."
    if learner.own_step is None and not learner.start:
        in_advance = wording.radius_in_advance(scene)
        rounds = len(result.history.train)
        return for_averaged_iterate(
            rounds, duals=result.duals, radius=learner.radius, in_advance=in_advance
        ).line
    excess, limit = found.gaps[-1], 2 * result.duals * learner.radius
    if excess >= limit:
        return (
            f"With this start and step the bound is vacuous: it allows an excess of {at_most(excess)}, "
            f"and no two points of the box differ in loss by more than {at_most(limit)}."
        )
    return (
        f"Were the rounds independent, and this box and step fixed in advance, then with {1 - DELTA:.0%} "
        f"confidence the expected ℓ₁ loss would be within {at_most(excess)} of the box's best."
    )


def headline(scene: OgdScene, found: batch.BatchCurve) -> str:
    history, own = scene.result.history, found.averaged[-1]
    rivals = {"predicting zero": found.zero, "the last round's duals": found.last[-1]}
    lost = [f"{name} ({number(loss)})" for name, loss in rivals.items() if wording.exceeds(own, loss)]
    return (
        f"After {count(len(history.train), 'training round')} the averaged iterate's mean ℓ₁ loss on "
        f"{count(len(history.held_out), 'held-out instance')} is {number(own)}"
        f"{', which loses to ' if lost else ''}{' and '.join(lost)}; "
        f"the median's is {number(found.median[-1])}."
    )


def _base(scene: OgdScene) -> Figure:
    found, x = curve(scene), Axis("Training rounds T", log=True)
    label = "Mean held-out ℓ₁ loss"
    if found is None:
        return Figure([Plot("held-out", {}, replace(x, range=(1, 100)), Axis(label))], _NO_SPLIT)
    horizons, supposed = found.horizons, _supposition(scene)
    result = scene.result
    bound = f"Bound at {1 - DELTA:.0%}" + (f", if {supposed}" if supposed else "")
    zero = wording.LOOKS["zero"]
    layers: dict[str, Mark] = {
        "averaged": Line(horizons, found.averaged, width=2.4, label="Averaged iterate"),
        "runs": Points(horizons, found.averaged, size=6),
        "median": wording.curve(result, "median", horizons, found.median, label="Median", width=2),
        "last": wording.curve(result, "last", horizons, found.last, width=1.3),
        "zero": Line(
            horizons[[0, -1]], [found.zero] * 2, zero.colour, width=1.7, dash=zero.dash, label=zero.label
        ),
        "floor": Rule("y", found.floor, Role.MUTED, label="Held-out best"),
        "bound": Line(horizons, found.floor + found.gaps, Role.INK, width=1.6, dash="dashed", label=bound),
    }
    values = np.concatenate(
        [found.averaged, found.median, found.last, found.floor + found.gaps, [found.zero, found.floor]]
    )
    log = bool(values.min() > 0)
    y = Axis(label, (values.min() / 1.25, values.max() * 1.25) if log else None, log=log)
    caption = (
        f"{wording.source(scene)}, B = {number(batch_learner(scene).radius)}. Each T is a run of its own. "
        "The bound's excess is drawn above the held-out best, which stands in for the true one."
    )
    return Figure([Plot("held-out", layers, x, y)], headline(scene, found), caption=caption)


def _hover(scene: OgdScene, pointer: Pointer) -> str | None:
    found = curve(scene)
    if found is None:
        return None
    place = int(pointer.distances(found.horizons).argmin())
    values = {"Averaged iterate": found.averaged, "Median": found.median, "Bound on the excess": found.gaps}
    lines = (f"{name}: {number(each[place])}" for name, each in values.items())
    return "\n".join([f"T = {number(int(found.horizons[place]))}", *lines])


def _sending(trial: Instance, prediction: Duals, maximize: bool) -> Edit:
    """A simulated instance joins the workspace first, unless an earlier press put it there."""
    digest = trial.data.digest

    def edit(workspace: Workspace) -> Workspace:
        named = (each for each in workspace.of_kind("costs") if each.name == trial.name)
        same = [each.id for each in named if each.data.digest == digest]
        if not same:
            workspace = workspace.adding([trial])
        return warm_starting(same[0] if same else workspace.instances[-1].id, prediction, maximize)(workspace)

    return edit


def _buttons(scene: OgdScene) -> Iterator[Block]:
    history = scene.result.history
    trial = history.instance(history.trial)
    yield Heading("Warm-start the solver")
    for name, prediction in predictions(scene).items():
        yield Button(
            f"Send the {name}",
            f"Solve {trial.name} from the {name} in the Matching panel, beside its cold run.",
            _sending(trial, prediction, scene.settings.maximize),
        )
    yield SAVE_AVERAGED


def inspect(scene: OgdScene) -> Iterator[Block]:
    if len(scene.result.history.train):
        yield from scene.memo(_buttons, lambda: list(_buttons(scene)))
    if found := curve(scene):
        yield Heading("Guarantee")
        yield Note(guarantee(scene, found))
        yield Formula(
            r"$\mathrm{excess} \leq \frac{\mathrm{regret\ bound}}{T} + 2Bn\sqrt{\frac{2\ln(1/\delta)}{T}}$"
        )
        yield Facts([("Held-out excess", number(found.averaged[-1] - found.floor))])


BATCH = Chart(
    "batch",
    "Online-to-batch",
    _base,
    hover=_hover,
    hint="Send either prediction to the solver from the right.",
)

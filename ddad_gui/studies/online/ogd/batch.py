"""Online-to-batch: the loss of OGD's averaged prediction on held-out instances, and its guarantee."""

from collections.abc import Iterator

import numpy as np

from ddad_gui.figure.direct_labels import label_directly
from ddad_gui.figure.marks import Line, Mark, Points
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Button, Formula, Heading, Note
from ddad_gui.studies.guarantees import OBSTACLES
from ddad_gui.studies.matching.settings import warm_starting
from ddad_gui.studies.online.ogd import wording
from ddad_gui.studies.online.ogd.horizon import horizon_curve
from ddad_gui.studies.online.ogd.result import OgdScene, averaged_iterate, stated_cost_bound, training_learner
from ddad_gui.studies.online.settings import SAVE_AVERAGED
from ddad_gui.studies.regret import bound_line
from ddad_gui.studies.study import Chart
from ddad_gui.workspace.state import Workspace
from engine.arrays import Floats
from engine.bounds.gaps import DELTA
from engine.bounds.guarantee import DualsBox
from engine.online.horizons import BatchCurve, batch_curve
from engine.words import about, at_most, confidence, count, number

_WHY = (
    Note("F(y) is the expected loss of y on a new instance. All of this holds in expectation.", Role.MUTED),
    Note("1. The loss is convex, so"),
    Formula(r"$F(\bar y) \leq \mathrm{mean}\ F(y_t)$"),
    Note("2. Each yₜ met an instance that was new to it, so the right side is OGD's mean loss."),
    Note("3. That exceeds the best fixed y's mean loss by at most regret ÷ T. So"),
    Formula(r"$F(\bar y) - \min\,F \leq R_T\,/\,T$"),
    Note(
        "The best fixed y is a median: for the blue curve that of the held-out instances, and for the grey "
        "one that of the training rounds.",
        Role.MUTED,
    ),
)


def _shows_why(scene: OgdScene) -> bool:
    """Return whether to show the argument, as on simulated samples, rather than rivals and a guarantee."""
    return scene.settings.sequence == "independent"


def held_out_curve(scene: OgdScene) -> BatchCurve | None:
    """Return the held-out losses at each horizon, or None without both training and held-out rounds."""
    train, held_out = scene.result.sequence.train, scene.result.sequence.held_out
    if not (len(train) and len(held_out)):
        return None
    return scene.memo(
        held_out_curve, lambda: batch_curve(training_learner(scene), train, held_out, DELTA, scene.work)
    )


def _obstacle(scene: OgdScene) -> str:
    """Return the reason why the bound is no guarantee here, or "" if it is one."""
    if scene.settings.sequence not in ("files", "independent"):
        return "the rounds of this sequence are not independent draws from one distribution"
    cost_bound = stated_cost_bound(scene.settings) if scene.settings.box == "theorem" else None
    obstacle = DualsBox.of(scene.result.sequence.train, cost_bound).obstacle
    return OBSTACLES[obstacle] if obstacle else ""


def guarantee_sentence(scene: OgdScene, curve: BatchCurve) -> str:
    """Say how far the average's expected loss can exceed the best prediction's, or why that is unknown."""
    if obstacle := _obstacle(scene):
        return f"No guarantee: {obstacle}."
    learner, excess = training_learner(scene), curve.gaps[-1]
    if excess >= 2 * scene.result.dual_count * learner.radius:
        return (
            f"After {count(curve.horizons[-1], 'round')} the bound is vacuous: any point of the box meets it."
        )
    condition = "" if learner.fixed_step is None and not learner.start else ", and η was fixed in advance"
    return (
        f"If the rounds are independent samples{condition}, then with {confidence(DELTA)} confidence the "
        f"average's expected loss is within {at_most(excess)} of the best prediction's."
    )


def _better_baselines(curve: BatchCurve) -> dict[str, Floats]:
    """Return the held-out losses of the rules that learn nothing and still beat the average."""
    losses = {"zero": np.full(len(curve.horizons), curve.zero), "last": curve.last}
    return {rule: each for rule, each in losses.items() if wording.exceeds(curve.averaged[-1], each[-1])}


def headline(curve: BatchCurve) -> str:
    """Compare the average with a rule that learns nothing and beats it, or else with the least loss."""
    loss = curve.averaged[-1]
    if better := _better_baselines(curve):
        rule = min(better, key=lambda each: better[each][-1])
        comparison = wording.more_loss_than(loss, better[rule][-1], wording.BASELINES[rule].in_sentence)
        return f"On held-out instances, OGD's average has {comparison}."
    excess = about(loss - curve.floor)
    return f"On held-out instances, OGD's average loses {excess} more than the best fixed y for them."


def _base(scene: OgdScene) -> Figure:
    """Draw how far the held-out losses exceed the least, under the bound on the expected excess."""
    curve, x, label = (
        held_out_curve(scene),
        "Training rounds T",
        "Mean ℓ₁ loss above that of the best fixed y",
    )
    if curve is None:
        plot = Plot("held-out", {}, PlotAxis(x, (1, 100), log=True), PlotAxis(label))
        return Figure([plot], "This needs training and held-out instances: load four or more.")
    horizons, averaged = curve.horizons, curve.averaged - curve.floor
    rivals = {
        rule: wording.BASELINES[rule].line(horizons, losses - curve.floor)
        for rule, losses in {"median": curve.median, **_better_baselines(curve)}.items()
        if not (rule == "median" and _shows_why(scene))
    }
    if _shows_why(scene):
        runs = horizon_curve(scene)
        rivals["regret"] = Line(runs.horizons, runs.regrets / runs.horizons, Role.MUTED, label="Regret ÷ T")
    learner, size = training_learner(scene), scene.result.sequence.train.size
    bounds = [learner.final_bound(size, rounds) / rounds for rounds in horizons.tolist()]
    bound_name = "Regret bound ÷ T" + " (no guarantee here)" * bool(_obstacle(scene))
    layers: dict[str, Mark] = {
        **rivals,
        "averaged": Line(horizons, averaged, width=2.4, label="OGD's average ȳ"),
        "runs": Points(horizons, averaged, size=6),
        "bound": bound_line(horizons, bounds, bound_name),
    }
    y = PlotAxis(
        label,
        log=bool(
            min(np.min(each) for each in (averaged, *(line.y for line in rivals.values())))
            > 1e-9 * curve.gaps[-1]
        ),
    )
    plot = label_directly(Plot("held-out", layers, PlotAxis(x, log=True), y))
    held_out = count(len(scene.result.sequence.held_out), "held-out instance")
    caption = f"Each dot is a separate run, tried on {held_out}. {wording.source(scene)}."
    return Figure([plot], headline(curve), caption=caption)


def _hover(scene: OgdScene, pointer: Pointer) -> str | None:
    curve = held_out_curve(scene)
    if curve is None:
        return None
    run = int(pointer.distances(curve.horizons).argmin())
    rounds, averaged, median = (number(each[run]) for each in (curve.horizons, curve.averaged, curve.median))
    return f"T = {rounds}: loss {averaged} with the average, {median} with the median"


def _warm_start_button(scene: OgdScene) -> Button:
    """Return a button that solves a held-out instance from the average, in the Matching panel."""
    sequence, prediction = scene.result.sequence, averaged_iterate(scene)
    instance = sequence.instance(sequence.test_round)
    identity = instance.name, instance.data.digest

    def edit(workspace: Workspace) -> Workspace:
        # A simulated instance joins the workspace, unless an earlier press put it there.
        if all((each.name, each.data.digest) != identity for each in workspace.instances):
            workspace = workspace.adding([instance])
        [*_, held] = (each for each in workspace.instances if (each.name, each.data.digest) == identity)
        return warm_starting(held.id, prediction, scene.settings.maximize)(workspace)

    return Button(
        "Try it as a warm start", f"Solve {instance.name} from the average, beside its cold run.", edit
    )


def inspect(scene: OgdScene) -> Iterator[Block]:
    """Yield the inspector's blocks for this figure."""
    if len(scene.result.sequence.train):
        yield Heading("OGD's average")
        if curve := held_out_curve(scene):
            yield from _WHY if _shows_why(scene) else [Note(guarantee_sentence(scene, curve))]
        yield scene.memo(_warm_start_button, lambda: _warm_start_button(scene))
        yield SAVE_AVERAGED


BATCH = Chart("batch", "Online-to-batch", _base, hover=_hover)

"""Online-to-batch: the averaged iterate on held-out instances, and sending it to the solver."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Rule
from ddad_gui.figure.model import Figure, Plot, PlotAxis, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Button, Facts, Heading, Note
from ddad_gui.studies.guarantees import OBSTACLES
from ddad_gui.studies.matching.settings import warm_starting
from ddad_gui.studies.online.ogd import wording
from ddad_gui.studies.online.ogd.result import OgdScene, batch_learner, stated_bound
from ddad_gui.studies.online.settings import SAVE_AVERAGED
from ddad_gui.studies.study import Chart
from ddad_gui.workspace.state import Edit, Instance, Workspace
from engine.bounds.guarantee import DELTA, USEFUL_SHARE, DualsBox, for_averaged_iterate
from engine.errors import InputError
from engine.matching import Duals
from engine.online import batch, duals
from engine.words import about, at_most, confidence, count, count_at_most, number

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


def _box(scene: OgdScene) -> DualsBox:
    stated = stated_bound(scene.settings) if scene.settings.box == "theorem" else None
    return DualsBox.of(scene.result.history.train, stated)


def _obstacle(scene: OgdScene) -> str:
    """What keeps the bound from being a guarantee here."""
    if scene.settings.sequence not in ("files", "independent"):
        return "the rounds of this sequence are not independent draws from one distribution"
    return OBSTACLES[obstacle] if (obstacle := _box(scene).obstacle) else ""


def guarantee(scene: OgdScene, found: batch.BatchCurve) -> str:
    if obstacle := _obstacle(scene):
        return f"No guarantee: {obstacle}."
    rounds, box, learner = len(scene.result.history.train), _box(scene), batch_learner(scene)
    standard, excess = learner.own_step is None and not learner.start, found.gaps[-1]
    needed = count_at_most(for_averaged_iterate(rounds, box).instances_needed or 0)
    enough = excess <= USEFUL_SHARE * box.limit
    remedy = f" Within {about(USEFUL_SHARE * box.limit)} would take {needed} rounds." * (
        standard and not enough
    )
    if excess >= box.limit:
        return f"After {count(rounds, 'round')} the bound is vacuous: any point of the box meets it.{remedy}"
    return (
        f"If the rounds are independent and alike{'' if standard else ', and η was fixed in advance'}, "
        f"then with {confidence(DELTA)} confidence the average's expected ℓ₁ loss is within "
        f"{at_most(excess)} of the best prediction's.{remedy}"
    )


def headline(scene: OgdScene, found: batch.BatchCurve) -> str:
    history, own = scene.result.history, found.averaged[-1]
    rivals = {"predicting zero": found.zero, "the last round's duals": found.last[-1]}
    lost = [f"{name} ({number(loss)})" for name, loss in rivals.items() if wording.exceeds(own, loss)]
    return (
        f"After {count(len(history.train), 'round')}, the average of OGD's predictions has an ℓ₁ loss of "
        f"{number(own)} on {count(len(history.held_out), 'held-out instance')}"
        f"{', which loses to ' if lost else ''}{' and '.join(lost)}; "
        f"the median of past duals has {number(found.median[-1])}."
    )


def _base(scene: OgdScene) -> Figure:
    found, x = curve(scene), PlotAxis("Training rounds T", log=True)
    label = "Mean held-out ℓ₁ loss"
    if found is None:
        return Figure([Plot("held-out", {}, replace(x, range=(1, 100)), PlotAxis(label))], _NO_SPLIT)
    horizons, result = found.horizons, scene.result
    bound = f"Bound at {confidence(DELTA)}" + " (no guarantee here)" * bool(_obstacle(scene))
    layers: dict[str, Mark] = {
        "averaged": Line(horizons, found.averaged, width=2.4, label="Average of OGD's predictions"),
        "runs": Points(horizons, found.averaged, size=6),
        "median": wording.curve(
            result, "median", horizons, found.median, label="Median of the optimal duals", width=2
        ),
        "floor": Rule("y", found.floor, Role.MUTED, label="Best on the held-out ones"),
        "bound": Line(horizons, found.floor + found.gaps, Role.INK, width=1.6, dash="dashed", label=bound),
    }
    for who, losses in ("last", found.last), ("zero", np.full(len(horizons), found.zero)):
        if wording.exceeds(found.averaged[-1], losses[-1]):
            layers[who] = wording.curve(result, who, horizons, losses)
    values = np.concatenate(
        [found.averaged, found.median, found.last, found.floor + found.gaps, [found.zero, found.floor]]
    )
    log = bool(values.min() > 0)
    y = PlotAxis(label, (values.min() / 1.25, values.max() * 1.25) if log else None, log=log)
    caption = (
        f"{wording.source(scene)}, each within ±{number(batch_learner(scene).radius)}. "
        "Each T is a run of its own."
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
            f"Try the {name.replace('averaged iterate', 'average')}",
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
        yield Facts([("Here it is within", number(found.averaged[-1] - found.floor))])


BATCH = Chart(
    "batch",
    "Online-to-batch",
    _base,
    hover=_hover,
    hint="Try either prediction on the solver, with the buttons on the right.",
)

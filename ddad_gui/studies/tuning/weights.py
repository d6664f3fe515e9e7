"""Online tuning by exponential weights: each instance's utility, the distribution, and the regret."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ddad_gui.figure.direct_labels import label_directly
from ddad_gui.figure.marks import Line, Mark
from ddad_gui.figure.model import Figure, Plot, Pointer
from ddad_gui.figure.theme import Role
from ddad_gui.studies import regret
from ddad_gui.studies.blocks import Block, Facts, Formula, Heading, Note
from ddad_gui.studies.explorer.wording import point_text
from ddad_gui.studies.study import Chart, Scene
from ddad_gui.studies.tuning.distribution import DistributionPlots, distribution_plots
from ddad_gui.studies.tuning.result import Tuned
from ddad_gui.studies.tuning.tabulated import Tabulated
from engine.arrays import Floats
from engine.partition.exponential_weights import ExponentialWeights
from engine.words import count, number

WeightsScene = Scene[Any, Any, Tuned | Tabulated]


def learner_of(scene: WeightsScene) -> ExponentialWeights:
    """Return exponential weights on the scene's table of candidates."""
    return scene.memo(ExponentialWeights, lambda: ExponentialWeights(Tabulated.of(scene.result).table))


def _rounds(scene: WeightsScene) -> int:
    return len(learner_of(scene).files)


def _round_on_show(scene: WeightsScene) -> int | None:
    """Return the round that the timeline is at, or None at its extra last step, which sums the rounds up."""
    step = scene.step(_rounds(scene) + 1)
    return step if step < _rounds(scene) else None


def regrets(scene: WeightsScene) -> tuple[Floats, Floats]:
    """Return the regret after each round: the expected one of exponential weights, and the leader's."""
    learner = learner_of(scene)
    return scene.memo(
        regrets, lambda: (learner.regret(learner.expected), learner.regret(learner.following_the_leader))
    )


def _plots(scene: WeightsScene) -> DistributionPlots:
    """Return the object that draws the utility and the distribution. It is built once for a result."""
    result = scene.result
    return scene.memo(_plots, lambda: distribution_plots(learner_of(scene), result.domain, result.measure))


def headline(scene: WeightsScene) -> str:
    own, leader = (number(round(each[-1], 12), 3) for each in regrets(scene))
    bound = number(learner_of(scene).bound, 3)
    return f"The regret is {own}, within its bound of {bound}. Following the leader has {leader}."


def caption(scene: WeightsScene) -> str:
    """Give the number of rounds and of candidates, and the learning rate."""
    learner, setup = learner_of(scene), scene.result.problem.setup.removesuffix(".")
    rounds, candidates = learner.values.shape
    sizes = f"{count(rounds, 'round')}, {count(candidates, 'candidate point')}, η = {number(learner.eta, 3)}."
    return f"{sizes} {setup}." if setup else sizes


def _regret_plot(scene: WeightsScene) -> Plot:
    """Draw both regrets under ln K/η + ηtH²/8, whose two terms are equal at the last round."""
    bound, rounds = learner_of(scene).bound, _rounds(scene)
    own, leader = (np.append(0, each) for each in regrets(scene))
    layers: dict[str, Mark] = {
        "leader": Line(np.arange(rounds + 1), leader, Role.SECONDARY, width=1.7, label="Follow the leader"),
        "bound": regret.bound_line([0, rounds], [bound / 2, bound]),
        "weights": Line(np.arange(rounds + 1), own, width=2.4, label="Exponential weights"),
    }
    plot = regret.regret_plot(layers, rounds, min(own.min(), leader.min()), 1.08 * max(bound, leader.max()))
    rows, columns = _plots(scene).shape
    return label_directly(replace(plot, rows=rows, column=columns), width=190)


def _base(scene: WeightsScene) -> Figure:
    columns = _plots(scene).shape[1]
    widths = (*[1.45 / columns] * columns, 1)
    return Figure([_regret_plot(scene)], headline(scene), caption=caption(scene), widths=widths)


def _overlay(scene: WeightsScene, base: Figure) -> Figure:
    """Add the plots of the round on show, and say what a draw and the leader get in it."""
    index, learner = _round_on_show(scene), learner_of(scene)
    figure = replace(base, plots=[*_plots(scene).at(index), *base.plots])
    if index is None:
        return figure
    values = learner.values[index]
    expected, leader = learner.distributions[index] @ values, learner.table.leaders(learner.totals[index])
    drawn, led = number(expected), number(values[leader])
    text = f"Round {index + 1:,}: a random draw expects {drawn}, and the leader so far gets {led}."
    now = regret.dot((index + 1, regrets(scene)[0][index]), Role.PRIMARY, size=10)
    return replace(figure.over("regret", {"now": now}), headline=text)


def _hover(scene: WeightsScene, pointer: Pointer) -> str | None:
    if pointer.plot != "regret":
        return None
    index = regret.round_at(pointer, _rounds(scene))
    own, leader = (number(round(each[index], 12), 3) for each in regrets(scene))
    return f"Regret at round {index + 1:,}\nExponential weights: {own}\nFollow the leader: {leader}"


def inspect(scene: WeightsScene) -> Iterator[Block]:
    """Yield the inspector's blocks: the rule, its bound, and the round on show."""
    learner, index, result = learner_of(scene), _round_on_show(scene), scene.result
    yield Heading("Each round draws a point")
    if result.problem.family.minimize:
        yield Formula(r"$p_t(\rho) \propto \exp(-\eta \cdot \mathrm{cost\ so\ far})$")
    else:
        yield Formula(r"$p_t(\rho) \propto \exp(\eta \cdot \mathrm{utility\ so\ far})$")
    facts = [] if index is None else [("Instance", scene.request.instances[learner.files[index]].name)]
    if index != 0:
        leader = learner.table.leaders(learner.totals[-1 if index is None else index])
        facts.append(("Leader", point_text(result.axes, learner.table.points[leader].tolist(), 3)))
    yield Facts(facts)
    yield Heading("Expected regret")
    yield Formula(r"$R_T \leq H\sqrt{T\,\ln(K)\,/\,2}$")
    yield Note(
        f"It holds for any order of instances, on K candidates. H = {number(learner.spread, 3)} is the "
        "largest spread in one round. It sets η, and is read from the data, so it looks ahead.",
        Role.MUTED,
    )


def json(scene: WeightsScene) -> dict[str, Any]:
    learner, (own, leader) = learner_of(scene), regrets(scene)
    return {
        "eta": learner.eta,
        "expected": learner.expected,
        "regret": own[-1],
        "bound": learner.bound,
        "leader_regret": leader[-1],
    }


WEIGHTS: Chart[Any, Any, Any] = Chart(
    "exponential-weights",
    "Exponential weights",
    _base,
    overlay=_overlay,
    hover=_hover,
    click=lambda scene, pointer: regret.seek(scene, pointer, _rounds(scene)),
    grab=lambda scene, pointer: regret.scrub(scene, pointer, _rounds(scene)),
    steps=lambda scene: _rounds(scene) + 1,
    hint="Play the rounds, or drag along the regret.",
    when=lambda result: isinstance(result, Tuned | Tabulated),
)

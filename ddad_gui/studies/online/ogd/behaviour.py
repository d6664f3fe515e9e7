"""The inspector, summary and JSON of online gradient descent on duals."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Button, Facts, Formula, Heading, Note
from ddad_gui.studies.online.drawing import NEGATIVE_REGRET
from ddad_gui.studies.online.ogd import batch, wording
from ddad_gui.studies.online.ogd.compare import COMPARE
from ddad_gui.studies.online.ogd.horizon import HORIZON
from ddad_gui.studies.online.ogd.pieces import PIECES
from ddad_gui.studies.online.ogd.result import OgdScene, averaged_iterate, run, with_scans
from ddad_gui.studies.online.ogd.timeline import TIMELINE
from ddad_gui.studies.online.settings import SAVE_AVERAGED
from ddad_gui.studies.study import Behaviour
from engine.matching import duals_text
from engine.words import number

_MOST_PADDED_ENTRIES = 2_000_000


def _round_blocks(scene: OgdScene) -> Iterator[Block]:
    """Describe the round on show, and what the predictions saved the solver."""
    result, cold = scene.result, scene.result.sequence.cold_scans
    if (index := scene.step(result.rounds)) + 1 < result.rounds:  # At the end, the headline has the regret.
        facts = [("Instance", result.sequence.name(index))] if scene.settings.sequence == "files" else []
        facts.append(("ℓ₁ loss", number(result.losses[result.rule][index])))
        facts.append(("Regret so far", number(result.regrets(result.rule)[index])))
        yield Heading(f"Round {number(index + 1)} of {number(result.rounds)}")
        yield Facts(facts)
    if result.scans is not None:
        yield Heading("As warm starts, in all rounds")
        yield Note(wording.scans_sentence(result.scans.sum(), cold.sum()))


def _bound_blocks(scene: OgdScene) -> Iterator[Block]:
    """State the regret bound for the start and step in use."""
    learner, letter = scene.result.learner, wording.radius_letter(scene)
    distance = f"({letter} + |s|)" if learner.start else letter
    least = rf" = {letter}n\sqrt{{T}}" if learner.fixed_step is None and not learner.start else ""
    yield Heading("Regret bound, from the start s" if learner.start else "Regret bound")
    yield Formula(rf"$R_T \leq \dfrac{{n{distance}^2}}{{2\eta}} + \dfrac{{\eta nT}}{{2}}{least}$")
    yield Note(
        f"K is the box [−{letter}, {letter}]ⁿ, and L = √n. No point of K is further than {distance}√n from "
        f"{'the start' if learner.start else 'the start, its centre'}, so that serves as D.",
        Role.MUTED,
    )
    if scene.result.regret < 0:
        yield Note(NEGATIVE_REGRET)
    if learner.fixed_step is not None:
        yield Button(f"Use η = {letter}/√T", "Drop your own step.", scene.set_settings(eta=None))


def _inspect(scene: OgdScene) -> list[Block]:
    """Return the inspector's blocks for the figure on show."""
    if scene.chart == "batch":
        return list(batch.inspect(scene))
    if scene.chart == "pieces":
        return [
            Heading("The loss of a prediction y"),
            Formula(r"$\|y - y^*\|_1 = \Sigma_i\, |y_i - y^*_i|$"),
            Note(
                "With n boundaries and linear pieces, such losses have pseudo-dimension O(n\u00a0log\u00a0n)."
            ),
        ]
    return [*_bound_blocks(scene), *(_round_blocks(scene) if scene.chart == "timeline" else ())]


def _summary(scene: OgdScene) -> str:
    """Write the regret, every rule's mean loss, and the result of online-to-batch."""
    result = scene.result
    lines = [*dict.fromkeys([wording.regret_sentence(result), wording.headline(result)])]
    lines += [wording.caption(scene), "Mean ℓ₁ loss a round:"]
    for rule in sorted(result.losses, key=result.mean_loss):
        lines.append(f"  {wording.RULE_NAMES[rule]:32}{number(result.mean_loss(rule))}")
    if result.scans is not None:
        lines.append(wording.scans_sentence(result.scans.sum(), result.sequence.cold_scans.sum()))
    if curve := batch.held_out_curve(scene):
        lines += [batch.headline(curve), batch.guarantee_sentence(scene, curve)]
    return "\n".join(lines)


def _vectors_json(scene: OgdScene) -> dict[str, Any]:
    """List each round's targets and iterates: of all duals, or of its own alone if labels seldom recur."""
    trajectory, series = scene.result.trajectory, scene.result.sequence.targets
    if len(series) * series.size <= max(_MOST_PADDED_ENTRIES, 2 * len(series.values)):
        every = np.arange(series.size)
        return {"targets": series.table(every), "iterates": trajectory.iterates(every)[:-1]}
    entries = {"targets": series.values, "iterates": trajectory.played, "present": series.places}
    return {key: np.split(each, series.starts[1:-1]) for key, each in entries.items()}


def _json(scene: OgdScene) -> dict[str, Any]:
    """Return the run with every rule's losses and row scans. Counting those solves each round again."""
    result, sequence, curve = scene.result, scene.result.sequence, batch.held_out_curve(scene)
    counted = [rule for rule in result.losses if rule != "own" or scene.settings.own_scans]
    return {
        **_vectors_json(scene),
        "radius": result.learner.radius,
        "step": result.step,
        "regret": result.regret,
        "bound": result.bound(result.rounds),
        "instances": [sequence.name(index) for index in range(result.rounds)],
        "row_labels": sequence.targets.layout.row_labels,
        "column_labels": sequence.targets.layout.column_labels,
        "best": result.best,
        "followed": result.rule,
        "losses": dict(result.losses),
        "scans": {"cold": sequence.cold_scans}
        | {rule: result.count_scans(rule, scene.work) for rule in counted},
        "batch": curve and vars(curve),
    }


BEHAVIOUR = Behaviour(
    run,
    (TIMELINE, HORIZON, COMPARE, PIECES, batch.BATCH),
    _inspect,
    _summary,
    _json,
    notices=lambda result: result.notices,
    refine=with_scans,
    outputs={SAVE_AVERAGED: lambda scene: duals_text(averaged_iterate(scene))},
)

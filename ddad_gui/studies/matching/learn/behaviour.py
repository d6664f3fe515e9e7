"""The side pane, the summary and the JSON of the `learn` study, and its `Behaviour`."""

from dataclasses import asdict
from typing import Any

import numpy as np

from ddad_gui.figure.model import Table
from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Facts, Heading, Note
from ddad_gui.studies.matching.learn import verdict
from ddad_gui.studies.matching.learn.figures import DUALS, NOISE
from ddad_gui.studies.matching.learn.result import LearnResult, LearnScene, run
from ddad_gui.studies.matching.match_all import assignment_table, solve_each
from ddad_gui.studies.matching.settings import SAVE_LEARNED, MatchSettings
from ddad_gui.studies.matching.solving import maximise_button
from ddad_gui.studies.study import Behaviour, Listing
from engine.matching import SpatialDuals, duals_text
from engine.words import about, percent


def _means(result: LearnResult) -> list[tuple[str, str]]:
    """Return the means over the trials, each with its name."""
    starts = {"Cold": "cold", "Learned": "warm"}
    facts = [
        (name, verdict.milliseconds(result.each(f"{key}_seconds").mean())) for name, key in starts.items()
    ]
    error, size = np.mean([(each.error, np.abs(each.solved.target).sum()) for each in result.trials], axis=0)
    facts.append(("ℓ₁ error", f"{percent(error / size)} of ‖y*‖₁" if size else about(error)))
    known = sum(each.known for each in result.trials) / sum(
        sum(each.solved.costs.shape) for each in result.trials
    )
    return facts + [("Names known", percent(known))] * (
        known < 1 and not isinstance(result.duals, SpatialDuals)
    )


def _inspect(scene: LearnScene) -> list[Block]:
    result = scene.result
    blocks = [*maximise_button(scene, scene.study)]
    if scene.chart == verdict.VERDICT.name:
        blocks += [Heading(f"Mean of {verdict.tried_on(result)}"), Facts(_means(result))]
    if not result.held_out:
        blocks.append(Note("For a verdict, load four or more instances, or mark some as test.", Role.MUTED))
    return [*blocks, SAVE_LEARNED, *[Note(result.guarantee, Role.MUTED)] * bool(scene.settings.cost_bound)]


def _summary(scene: LearnScene) -> str:
    result = scene.result
    means = [f"  {name:13}{value}" for name, value in _means(result)]
    return "\n".join([verdict.headline(result), verdict.caption(result), "Means:", *means, result.guarantee])


def _trials_json(result: LearnResult) -> dict[str, Any]:
    trials = [
        {"name": each.instance.name, "cost": each.solved.solution.cost, **each.timing._asdict()}
        | {"known": each.known, "vertices": sum(each.solved.costs.shape), "error": each.error}
        for each in result.trials
    ]
    return {"test": trials if result.held_out else [], "verdict": verdict.verdict(result)}


def _json(scene: LearnScene) -> dict[str, Any]:
    result = scene.result
    return {
        "prediction": asdict(result.duals),
        "train": [instance.name for instance, _ in result.train],
        **_trials_json(result),
        "guarantee": result.guarantee,
    } | ({"predictor": _trials_json(result.predictor)} if result.predictor else {})


def _assignments(scene: LearnScene) -> Table:
    """Return the table of `match-all`. The window shows it there, and the command offers it here too."""
    solved = solve_each(scene.request.instances, MatchSettings(maximize=scene.settings.maximize), scene.work)
    return assignment_table(solved, False, scene.work)


BEHAVIOUR = Behaviour(
    run,
    (
        verdict.VERDICT,
        DUALS,
        NOISE,
        Listing("assignments", "Assignments", _assignments, listed=lambda _: False),
    ),
    _inspect,
    _summary,
    _json,
    notices=lambda result: result.notices,
    outputs={SAVE_LEARNED: lambda scene: duals_text(scene.result.duals)},
)

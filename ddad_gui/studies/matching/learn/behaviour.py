"""The study of learned duals, put together."""

from dataclasses import asdict
from typing import Any

from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Facts, Heading, Note
from ddad_gui.studies.matching.learn import verdict
from ddad_gui.studies.matching.learn.medians import MEDIANS
from ddad_gui.studies.matching.learn.noise import NOISE
from ddad_gui.studies.matching.learn.result import Learned, LearnScene, refine, run
from ddad_gui.studies.matching.learn.surface import SURFACE
from ddad_gui.studies.matching.learn.tables import ASSIGNMENTS
from ddad_gui.studies.matching.settings import SAVE_LEARNED
from ddad_gui.studies.matching.solving import costs_of, maximise_button
from ddad_gui.studies.study import Behaviour
from engine.matching import Surface, duals_text
from engine.partition.comparison import CONFIDENCE, compare
from engine.words import about, count


def _means(result: Learned) -> list[tuple[str, str]]:
    def mean(measure: str) -> float:
        return float(result.each(measure).mean())

    facts = [
        ("Time, cold", verdict.milliseconds(mean("cold_seconds"))),
        ("Time, warm", verdict.milliseconds(mean("warm_seconds"))),
        ("ℓ₁ error", about(mean("error"))),
    ]
    interval = compare(result.each("cold_seconds"), result.each("warm_seconds")).interval
    if interval and result.held_out:
        low, high = interval
        facts.insert(
            2,
            ("Time saved", f"{about(1000 * low, 3)} to {verdict.milliseconds(high)}, {CONFIDENCE:.0%} sure"),
        )
    return facts


def _inspect(scene: LearnScene) -> list[Block]:
    result = scene.result
    blocks: list[Block] = [
        Heading(f"Mean over {verdict.where(result)}"),
        Facts(_means(result)[: None if scene.chart == NOISE.name else -1]),
    ]
    if not result.held_out:
        blocks.append(Note("For a verdict, load four or more instances, or mark some as test.", Role.MUTED))
    row, column = costs_of(scene.request.instances[0]).nouns
    size = f"{count(len(result.duals.row_duals), row)}, {count(len(result.duals.column_duals), column)}"
    if isinstance(result.duals, Surface):
        size = f"A price at each of {count(len(result.duals.anchors), 'place')}"
    return [
        *maximise_button(scene),
        *blocks,
        Heading("Learned duals"),
        Note(size),
        SAVE_LEARNED,
        *[Note(result.guarantee, Role.MUTED)]
        * (scene.chart == MEDIANS.name or bool(scene.settings.cost_bound)),
    ]


def _summary(scene: LearnScene) -> str:
    result = scene.result
    means = [f"  {name:15}{value}" for name, value in _means(result)]
    heading = f"Mean over {verdict.where(result)}:"
    return "\n".join([verdict.headline(result), verdict.coverage(result), heading, *means, result.guarantee])


def _judged(result: Learned) -> dict[str, Any]:
    measures = "cold_scans", "warm_scans", "cold_seconds", "warm_seconds", "known", "vertices", "error"
    return {
        "test": [
            {"name": trial.day.name, "cost": trial.day.solution.cost}
            | {measure: getattr(trial, measure) for measure in measures}
            for trial in result.trials
            if result.held_out
        ],
        "verdict": verdict.verdict(result),
    }


def _json(scene: LearnScene) -> dict[str, Any]:
    result = scene.result
    return {
        "prediction": asdict(result.duals),
        "train": [day.name for day in result.days if not day.test],
        **_judged(result),
        "guarantee": result.guarantee,
    } | ({"predictor": _judged(result.rival)} if result.rival else {})


BEHAVIOUR = Behaviour(
    run,
    (verdict.VERDICT, SURFACE, NOISE, MEDIANS, ASSIGNMENTS),
    _inspect,
    _summary,
    _json,
    notices=lambda result: result.notices,
    refine=refine,
    outputs={SAVE_LEARNED: lambda scene: duals_text(scene.result.duals)},
)

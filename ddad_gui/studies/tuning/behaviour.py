"""The tuning study, for any Family."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from ddad_gui.studies.blocks import Block, Note
from ddad_gui.studies.study import Behaviour, Chart, Exhibit, Listing, Request
from ddad_gui.studies.tuning import evidence, means, report
from ddad_gui.studies.tuning.result import Surveyed, Tuned, TunedScene, repeat, run
from ddad_gui.studies.tuning.settings import Tunable, TuningProblem
from ddad_gui.workspace.cache import Cache
from engine.partition.family import Point
from engine.work import Work

Extra = TypeVar("Extra")
Hook = Callable[[TuningProblem, Point, TunedScene], Extra]
"""Takes the problem, the recommended point and the scene."""


def behaviour(
    tunable: Tunable,
    problem: Callable[[Request[Any], Work, Cache], TuningProblem],
    blocks: Hook[Sequence[Block]] = lambda *_: (),
    lines: Hook[Sequence[str]] = lambda *_: (),
    keys: Hook[Mapping[str, Any]] = lambda *_: {},
) -> Behaviour[Any, Any, Any]:
    """The hooks add an algorithm's own blocks to the inspector, lines to the summary and keys to the JSON."""

    def own(hook: Hook[Extra], scene: TunedScene) -> Extra:
        return hook(scene.result.problem, scene.result.point, scene)

    def inspect(scene: Any) -> list[Block]:
        if not isinstance(scene.result, Tuned):
            return [Note("The best piece is searched for once every partition is known.")]
        return [*report.recommendation_blocks(scene), *own(blocks, scene), *report.evidence_blocks(scene)]

    return Behaviour(
        lambda request, work, cache: run(
            tunable, problem(request, work.wrapping(None), cache), request, work, cache
        ),
        _exhibits(tunable),
        inspect,
        lambda scene: "\n".join([*report.summary_lines(_with_splits(scene)), *own(lines, scene)]),
        lambda scene: {**report.json(_with_splits(scene)), **own(keys, scene)},
        notices=lambda result: result.notices if isinstance(result, Tuned) else (),
        refine=lambda request, result, work, _: repeat(request, result, work),
    )


def _with_splits(scene: Any) -> Any:
    """A report has the repeated splits even where no figure has asked for them."""
    return replace(scene, result=repeat(scene.request, scene.result, scene.work))


def _exhibits(tunable: Tunable) -> list[Exhibit]:
    def tuned(result: Surveyed) -> bool:
        return isinstance(result, Tuned)

    landscape: dict[str, Any] = {
        "overlay": means.overlay,
        "hover": means.hover,
        "click": means.click,
        "hint": "Click to run the algorithm at a point of your own.",
    }
    title = tunable.instance_noun[1].capitalize()
    hint = "Double-click a row to open it at the recommended value." if tunable.show else ""
    return [
        Chart("mean", "Mean", means.overview, **landscape),
        Chart("best", "Best piece", means.close_up, **landscape, when=tuned),
        Chart(
            "comparison",
            "Comparison",
            evidence.comparison,
            hover=evidence.comparison_hover,
            when=lambda result: tuned(result) and result.tuning.comparisons,
        ),
        Chart(
            "splits",
            "Splits",
            evidence.splits,
            hover=evidence.splits_hover,
            when=lambda result: tuned(result) and result.splits != (),
        ),
        Listing("instances", title, evidence.instances, pick=evidence.open_instance, hint=hint, when=tuned),
    ]

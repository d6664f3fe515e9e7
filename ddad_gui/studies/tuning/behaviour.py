"""The tuning study, for any Family."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ddad_gui.figure.model import Figure
from ddad_gui.studies.blocks import Block, Note
from ddad_gui.studies.study import Behaviour, Chart, Exhibit, Listing, Request
from ddad_gui.studies.tuning import blind, evidence, means, report, rounds, splits
from ddad_gui.studies.tuning.result import (
    Surveyed,
    Tuned,
    TunedScene,
    check_own_setting,
    run,
    with_own_setting,
)
from ddad_gui.studies.tuning.settings import Tunable, TuningProblem
from ddad_gui.workspace.cache import Cache
from engine.work import Work


@dataclass(frozen=True)
class Extras:
    """An algorithm's own additions to the inspector, the summary, the JSON and the figures."""

    remark: Callable[[TunedScene], str] = lambda _: ""
    """A finding to stand under the advice."""
    blocks: Callable[[TunedScene], Sequence[Block]] = lambda _: ()
    lines: Callable[[TunedScene], Sequence[str]] = lambda _: ()
    keys: Callable[[TunedScene], Mapping[str, Any]] = lambda _: {}
    charts: Sequence[Chart[Any, Any, Any]] = ()


def is_tuned(result: Surveyed) -> bool:
    return isinstance(result, Tuned)


def behaviour(
    tunable: Tunable,
    problem: Callable[[Request[Any], Work, Cache], TuningProblem],
    extras: Extras | None = None,
) -> Behaviour[Any, Any, Any]:
    own = extras or Extras()

    def inspect(scene: Any) -> list[Block]:
        if not is_tuned(scene.result):
            return [Note("The best piece is searched for once every partition is known.")]
        return [*report.advice_blocks(scene), *own.blocks(scene), *report.evidence_blocks(scene)]

    def summary(scene: TunedScene) -> str:
        check_own_setting(scene)
        return "\n".join([*report.summary_lines(scene, own.remark(scene)), *own.lines(scene)])

    def json(scene: TunedScene) -> dict[str, Any]:
        check_own_setting(scene)
        return {**report.json(scene), **own.keys(scene)}

    return Behaviour(
        lambda request, work, cache: run(
            tunable, problem(request, work.wrapping(None), cache), request, work, cache
        ),
        [_led(each) for each in list[Exhibit]([*_charts(own), *own.charts, _table(tunable)])],
        _comparing(inspect),
        _comparing(summary),
        _comparing(json),
        notices=lambda result: result.notices if is_tuned(result) else (),
    )


def _comparing(function: Any) -> Any:
    return function and (lambda scene, *rest: function(with_own_setting(scene), *rest))


def _led(exhibit: Exhibit) -> Exhibit:
    """It sees the user's setting as the first default."""
    if isinstance(exhibit, Listing):
        return replace(exhibit, table=_comparing(exhibit.table), pick=_comparing(exhibit.pick))
    return replace(
        exhibit, **{name: _comparing(getattr(exhibit, name)) for name in ("base", "overlay", "hover")}
    )


def _charts(own: Extras) -> list[Chart[Any, Any, Any]]:
    def overview(scene: Any) -> Figure:
        return means.overview(scene, own.remark(scene) if is_tuned(scene.result) else "")

    def judged(result: Any) -> bool:
        return is_tuned(result) and bool(result.advice.files)

    def has_rounds(result: Any) -> bool:
        return is_tuned(result) and result.advice.progression is not None

    landscape: dict[str, Any] = {
        "hover": means.hover,
        "click": means.click,
        "hint": "Click your present setting, to compare with it.",
    }
    return [
        Chart("mean", "Mean", overview, **landscape),
        Chart("best", "Best piece", means.close_up, **landscape, when=is_tuned, listed=lambda _: False),
        Chart(
            "online",
            "One by one",
            rounds.base,
            overlay=rounds.overlay,
            click=rounds.click,
            steps=rounds.steps,
            hint="Play the timeline to see each file arrive.",
            when=has_rounds,
            listed=lambda result: not result.test,
        ),
        Chart("comparison", "Comparison", evidence.comparison, hover=evidence.comparison_hover, when=judged),
        Chart(
            "splits",
            "Splits",
            splits.figure,
            hover=splits.hover,
            when=has_rounds,
            listed=lambda result: result.test,
        ),
        Chart("search", "Against search", blind.figure, when=is_tuned),
    ]


def _table(tunable: Tunable) -> Listing[Any, Any, Any]:
    title = tunable.instance_noun[1].capitalize()
    hint = "Double-click a row to open it at the best point." if tunable.show else ""
    return Listing(
        "instances", title, evidence.instances, pick=evidence.open_instance, hint=hint, when=is_tuned
    )

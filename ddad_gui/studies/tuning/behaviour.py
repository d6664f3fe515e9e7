"""The tuning study, for any Family."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ddad_gui.studies.blocks import Block, Note
from ddad_gui.studies.study import Behaviour, Chart, Exhibit, Listing, Request
from ddad_gui.studies.tuning import evidence, figures, overview, report
from ddad_gui.studies.tuning.learning_curve import LEARNING_CURVE
from ddad_gui.studies.tuning.result import (
    Tuned,
    TunedScene,
    TuningResult,
    own_setting,
    run,
    with_own_setting,
)
from ddad_gui.studies.tuning.settings import Tunable, TuningProblem
from ddad_gui.studies.tuning.weights import WEIGHTS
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


def is_tuned(result: TuningResult) -> bool:
    return isinstance(result, Tuned)


def behaviour(
    tunable: Tunable,
    problem: Callable[[Request[Any], Work, Cache], TuningProblem],
    extras: Extras | None = None,
) -> Behaviour[Any, Any, Any]:
    own = extras or Extras()

    def inspect(scene: Any) -> list[Block]:
        if not is_tuned(scene.result):
            return [Note("The advice follows when tuning has finished.")]
        remark = [Note(text)] if (text := own.remark(scene)) else []
        return [
            *report.axis_blocks(scene),
            *report.setting_blocks(scene),
            *report.advice_blocks(scene),
            *remark,
            *own.blocks(scene),
            *report.evidence_blocks(scene),
        ]

    def summary(scene: TunedScene) -> str:
        own_setting(scene)
        return "\n".join([*report.summary_lines(scene, own.remark(scene)), *own.lines(scene)])

    def json(scene: TunedScene) -> dict[str, Any]:
        own_setting(scene)
        return {**report.json(scene), **own.keys(scene)}

    return Behaviour(
        lambda request, work, cache: run(
            tunable, problem(request, work.wrapping(None), cache), request, work, cache
        ),
        [_with_baseline(each) for each in list[Exhibit]([*_CHARTS, *own.charts, _table(tunable)])],
        _comparing(inspect),
        _comparing(summary),
        _comparing(json),
        notices=lambda result: result.notices if is_tuned(result) else (),
    )


def _comparing(function: Any) -> Any:
    """Wrap a function of a scene, so that it sees the user's setting as the first default."""
    return function and (lambda scene, *rest: function(with_own_setting(scene), *rest))


def _with_baseline(exhibit: Exhibit) -> Exhibit:
    """Return a figure or table that sees the user's setting as the first default."""
    if isinstance(exhibit, Listing):
        return replace(exhibit, table=_comparing(exhibit.table), pick=_comparing(exhibit.pick))
    return replace(
        exhibit, **{name: _comparing(getattr(exhibit, name)) for name in ("base", "overlay", "hover")}
    )


_CHARTS: list[Chart[Any, Any, Any]] = [
    Chart(
        "overview",
        "Overview",
        overview.figure,
        hover=overview.hover,
        click=overview.click,
        hint="Click a parameter to open its line, and a second to open their plane.",
        when=lambda result: len(result.axes) > 2,
    ),
    Chart(
        "mean",
        "Mean",
        figures.mean,
        hover=figures.hover,
        click=figures.click,
        hint="Hover for the mean. With one or two parameters, click to set your present setting.",
    ),
    Chart(
        "best",
        "Close-up",
        figures.best_piece,
        hover=figures.hover,
        when=lambda result: is_tuned(result) and result.tuning.optimum,
        listed=lambda _: False,
    ),
    Chart(
        "comparison",
        "Comparison",
        evidence.comparison,
        hover=evidence.comparison_hover,
        when=lambda result: is_tuned(result) and result.advice.files,
    ),
    LEARNING_CURVE,
    replace(WEIGHTS, listed=lambda _: False),
    Chart("search", "Random search", figures.random_search, when=is_tuned, listed=lambda _: False),
]


def _table(tunable: Tunable) -> Listing[Any, Any, Any]:
    title = tunable.instance_noun[1].capitalize()
    hint = "Double-click a row to open it at the best point." if tunable.show else ""
    return Listing(
        "instances", title, evidence.instances, pick=evidence.open_instance, hint=hint, when=is_tuned
    )

"""A tuning result in the inspector, on the command line and as JSON."""

from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Button, Entry, Facts, Heading, Note, aligned
from ddad_gui.studies.explorer.wording import exact_number, point_text, retyped, shown_name, spoken
from ddad_gui.studies.tuning import assurance, wording
from ddad_gui.studies.tuning.result import YOURS, Tuned, TunedScene
from ddad_gui.workspace.state import Edit
from engine.partition.comparison import Comparison, compare
from engine.partition.family import Point
from engine.partition.tuning import Trial
from engine.words import shortened


def offered_point(scene: TunedScene) -> Point:
    """The one advised, unless the user asked for the best on the files."""
    return scene.result.point if scene.view.best else scene.result.advice.point


def advice_blocks(scene: TunedScene) -> list[Block]:
    result, advice, best = (
        scene.result,
        scene.result.advice,
        scene.view.best and not scene.result.advice.tuned,
    )
    values = zip(result.axes, spoken(result.axes, offered_point(scene)), strict=True)
    title = "Best on these files, but unproven" if best else "Use" if advice.tuned else "Keep"
    blocks: list[Block] = [
        Heading(title),
        Facts([(axis.name, exact_number(value)) for axis, value in values]),
    ]
    if best:
        blocks.append(
            Button("Back to the advice", "Show the setting that is advised.", scene.set_view(best=False))
        )
    elif not advice.tuned:
        blocks.append(
            Button("Best on these files", "It may not hold on new ones.", scene.set_view(best=True))
        )
    if scene.chart != "best":
        close_up = partial(_showing, scene, "best")
        blocks.append(Button("Magnify the best piece", "It is often smaller than a pixel.", close_up))
    return blocks


def _showing(scene: TunedScene, chart: str, workspace: Any) -> Any:
    return workspace.showing(scene.study, chart)


def evidence_blocks(scene: TunedScene) -> list[Block]:
    result, tuning, usual = scene.result, scene.result.tuning, scene.result.advice.usual.point
    rows = [["", "training", "held out"] if result.test else ["", "mean"]]
    for name, trial in (("best point", tuning.recommended), *tuning.defaults.items()):
        means = (wording.mean_text(result, mean) for mean in (trial.train, trial.test) if mean is not None)
        rows.append([shortened(shown_name(name), 17), *means])

    def move(index: int, value: float) -> Edit:
        return scene.set_view(point=retyped(result.axes, usual, index, value))

    entries = [
        Entry(axis.name, "Type the value that you use today, or click the plot.", value, partial(move, index))
        for index, (axis, value) in enumerate(zip(result.axes, spoken(result.axes, usual), strict=True))
    ]
    blocks: list[Block] = [Heading("Your present setting"), *entries]
    if YOURS in tuning.defaults:
        blocks.append(Button("Clear", "Compare with the usual setting again.", scene.set_view(point=None)))
    blocks += [Heading(f"Mean {result.measure}"), aligned(rows)]
    return [*blocks, *([Note(line, Role.MUTED)] if (line := assurance.advised_guarantee(scene)) else [])]


def summary_lines(scene: TunedScene, remark: str) -> list[str]:
    result, advice = scene.result, scene.result.advice
    best, usual = (
        wording.mean_text(result, trial.train) for trial in (result.tuning.recommended, advice.usual)
    )
    lines = [
        wording.headline(result),
        f"{remark} {wording.outlook_text(result)}".strip(),
        wording.caption(result, wording.method_text(result)),
        f"The best on {result.set_name('train')} is {point_text(result.axes, result.point, 6)}: "
        f"mean {result.measure} {best}, against {usual} with {result.phrase(advice.baseline)}.",
        assurance.advised_guarantee(scene),
    ]
    return list(filter(None, lines))


def _compared(comparison: Comparison) -> dict[str, Any]:
    return {**asdict(comparison), "verdict": comparison.verdict}


def _online(result: Tuned) -> dict[str, Any]:
    rounds, advice = result.advice.progression, result.advice
    if rounds is None:
        return {}
    usual = advice.usual.by_file[rounds.files]
    played = zip(rounds.files, rounds.points, rounds.utilities, usual, rounds.learned_from, strict=True)
    online = {
        "order": rounds.order,
        "rounds": [
            dict(zip(("file", "point", "utility", "default", "tuned_on"), each, strict=True))
            for each in played
        ],
        **_compared(compare(rounds.utilities, usual)),
        "regret": rounds.regret[-1],
    }
    return {"online": online}


def json(scene: TunedScene) -> dict[str, Any]:
    result, tuning, advice = scene.result, assurance.on_one_split(scene), scene.result.advice
    optimum, guarantee = (
        tuning.optimum,
        assurance.guarantee_of(result, tuning, tuning.recommended, scene.work),
    )
    interval = guarantee.interval and [end + result.problem.floor for end in guarantee.interval]
    own: list[list[float]] = [[] for _ in scene.request.instances]
    for dual, utility in zip(result.survey.duals, tuning.recommended.by_instance.tolist(), strict=True):
        own[result.merged.origins[dual.file][dual.position][0]].append(utility)

    def means(trial: Trial) -> dict[str, Any]:
        return {"point": list(trial.point), "train": trial.train, "test": trial.test}

    return {
        "advice": {
            "point": advice.point,
            "tuned": advice.tuned,
            "best_point": result.point,
            "more_files": advice.more_files,
        },
        **_online(result),
        "best": means(tuning.recommended),
        "axes": [axis.name for axis in result.axes],
        "utility": result.measure,
        "exact": result.survey.exact,
        "best_piece": {"train": optimum.value}
        | ({"ranges": optimum.ranges} if optimum.ranges else {"polygons": optimum.cells}),
        "defaults": [
            {
                "name": name,
                **means(trial),
                "comparison": _compared(tuning.comparisons[name]) if tuning.test else None,
            }
            for name, trial in tuning.defaults.items()
        ],
        "files": [
            {"name": file.name, "test": first in tuning.test, "utility": np.mean(values) if values else None}
            for file, first, values in zip(scene.request.instances, result.merged.firsts, own, strict=True)
        ],
        "splits": [asdict(split) for split in assurance.on_more_splits(scene)],
        "guarantee": {
            "line": assurance.guarantee_line(result, guarantee),
            **asdict(guarantee),
            "interval": interval,
        },
    }

"""A tuning result in the inspector, on the command line and as JSON."""

from dataclasses import asdict
from functools import partial
from typing import Any

from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Button, Entry, Facts, Heading, Note, aligned
from ddad_gui.studies.explorer.wording import exact_number, point_text
from ddad_gui.studies.tuning import wording
from ddad_gui.studies.tuning.means import picked
from ddad_gui.studies.tuning.result import Tuned, TunedScene
from ddad_gui.workspace.state import Edit
from engine.partition.family import Point
from engine.partition.geometry import clamped
from engine.partition.tuning import Trial, try_point


def _means(result: Tuned, trial: Trial) -> dict[str, str]:
    means = ("training", trial.train), ("held-out", trial.test)
    return {kind: wording.mean_text(result, mean) for kind, mean in means if mean is not None}


def _verdict(result: Tuned, name: str) -> str:
    comparison = result.tuning.comparisons[name]
    tally = f" Better on {comparison.wins}, level on {comparison.ties}, worse on {comparison.losses}."
    level = not comparison.wins and not comparison.losses
    gain = wording.gain_text(comparison, in_full=True)
    return f"Held out, {wording.verdict_text(comparison)}: {gain}.{'' if level else tally}"


def recommendation_blocks(scene: TunedScene) -> list[Block]:
    result = scene.result
    values = [(axis.name, exact_number(value)) for axis, value in zip(result.axes, result.point, strict=True)]
    return [
        *_picked_blocks(scene),
        Heading("Recommended"),
        Facts(values),
        Note(f"Best piece: {wording.best_piece_text(result)}.", Role.MUTED),
    ]


def evidence_blocks(scene: TunedScene) -> list[Block]:
    result, tuning = scene.result, scene.result.tuning
    trials = [("tuned", tuning.recommended), *tuning.defaults.items()]
    rows = [["", *_means(result, tuning.recommended)]]
    rows += [[name, *_means(result, trial).values()] for name, trial in trials]
    blocks: list[Block] = [Heading(f"Mean {result.measure}"), aligned(rows)]
    if tuning.comparisons:
        gains = [(name, wording.gain_text(each)) for name, each in tuning.comparisons.items()]
        blocks += [Heading(f"Held-out gain, {wording.INTERVAL}"), Facts(gains)]
    return [*blocks, Note(result.guarantee_line, Role.MUTED)]


def _picked_blocks(scene: TunedScene) -> list[Block]:
    result, point = scene.result, picked(scene)
    if point is None:
        return []

    def move(start: Point, index: int, value: float) -> Edit:
        return scene.set_view(point=clamped(result.axes, (*start[:index], value, *start[index + 1 :])))

    trial = scene.memo(
        ("picked", point), lambda: try_point(result.survey, point, result.train, result.test, scene.work)
    )
    entries = [
        Entry(
            axis.name, "Type a value to run the algorithm there.", point[index], partial(move, point, index)
        )
        for index, axis in enumerate(result.axes)
    ]
    return [
        Heading("Your point"),
        *entries,
        Facts([(f"{kind.capitalize()} mean", mean) for kind, mean in _means(result, trial).items()]),
        Button("Clear", "Forget this point.", scene.set_view(point=None)),
    ]


def summary_lines(scene: TunedScene) -> list[str]:
    result = scene.result

    def line(name: str, trial: Trial) -> str:
        means = ", ".join(f"{kind} mean {mean}" for kind, mean in _means(result, trial).items())
        return f"{name} ({point_text(result.axes, trial.point)}): {means}."

    lines = [
        wording.headline(result),
        wording.caption(result),
        f"Best piece: {wording.best_piece_text(result)}.",
    ]
    lines.append(line("Recommended", result.tuning.recommended))
    for name, trial in result.tuning.defaults.items():
        lines += [line(name, trial), f"  {_verdict(result, name)}" if result.test else ""]
    lines += [wording.splits_text(result) if result.splits else "", result.guarantee_line]
    return [line for line in lines if line]


def json(scene: TunedScene) -> dict[str, Any]:
    result, files = scene.result, scene.request.instances
    tuning, optimum = result.tuning, result.tuning.optimum
    interval = result.guarantee.interval and [end + result.problem.floor for end in result.guarantee.interval]

    def means(trial: Trial) -> dict[str, Any]:
        return {"point": list(trial.point), "train": trial.train, "test": trial.test}

    def compared(name: str) -> dict[str, Any] | None:
        comparison = tuning.comparisons.get(name)
        return {**asdict(comparison), "verdict": comparison.verdict} if comparison else None

    return {
        "best": means(tuning.recommended),
        "axes": [axis.name for axis in result.axes],
        "utility": result.measure,
        "exact": result.survey.exact,
        "best_piece": {"train": optimum.value}
        | (
            {"ranges": [list(ends) for ends in optimum.ranges]}
            if optimum.ranges
            else {"polygons": list(optimum.cells)}
        ),
        "defaults": [
            {"name": name, **means(trial), "comparison": compared(name)}
            for name, trial in tuning.defaults.items()
        ],
        "files": [
            {"name": file.name, "test": file.test, "utility": utility}
            for file, utility in zip(files, tuning.recommended.by_file.tolist(), strict=True)
        ],
        "splits": [asdict(split) for split in result.splits or ()],
        "guarantee": {"line": result.guarantee_line, **asdict(result.guarantee), "interval": interval},
    }

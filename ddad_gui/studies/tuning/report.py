"""A tuning in the inspector, on the command line and as JSON."""

from dataclasses import asdict
from functools import partial
from typing import Any

from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Button, Choice, Entry, Facts, Heading, Note, aligned
from ddad_gui.studies.explorer.inspector import axis_choices
from ddad_gui.studies.explorer.wording import shown_name
from ddad_gui.studies.tuning import figures, wording
from ddad_gui.studies.tuning.guarantee import guarantee_line, guarantee_of
from ddad_gui.studies.tuning.result import YOURS, Tuned, TunedScene, choosing_own_setting
from ddad_gui.workspace.state import Edit, Split, Workspace
from engine.partition.comparison import Comparison
from engine.partition.exponential_weights import ExponentialWeights
from engine.partition.space import Parameter, Point
from engine.partition.tuning import Trial
from engine.partition.validation import MIN_FILES, random_splits
from engine.words import shortened


def offered_point(scene: TunedScene) -> Point:
    """Return the point that is advised, unless the user asked for the best on the files."""
    return scene.result.point if scene.view.best else scene.result.advice.point


def axis_blocks(scene: TunedScene) -> list[Block]:
    """Return the lists that choose the line or plane on show, where more than two parameters are tuned."""
    names = scene.result.domain.names
    if len(names) < 3 or scene.chart != "mean":
        return []
    shown = figures.shown_axes(scene) or names[:2]
    return axis_choices(names, shown, "mean", lambda axes: scene.set_view(axes=axes))


def advice_blocks(scene: TunedScene) -> list[Block]:
    result, advice = scene.result, scene.result.advice
    unproven = scene.view.best and not advice.tuned
    values = [(axis.name, axis.text(x)) for axis, x in zip(result.axes, offered_point(scene), strict=True)]
    blocks: list[Block] = [Heading("Advice: keep it")]
    if unproven or advice.tuned:
        blocks = [Heading("Best here, but unproven" if unproven else "Advice: use"), Facts(values)]
    blocks += [Note(each, Role.MUTED) for each in (*wording.caveats(result), guarantee_line(scene)) if each]
    if unproven:
        blocks.append(
            Button("Back to the advice", "Show the setting that is advised.", scene.set_view(best=False))
        )
    elif not advice.tuned:
        blocks.append(
            Button("Show the best on these files", "It may not hold on new ones.", scene.set_view(best=True))
        )
    if scene.chart == "mean" and result.tuning.optimum:
        close_up = partial(Workspace.showing, study=scene.study, chart="best")
        blocks.append(Button("Magnify the best point", "Its piece can be under a pixel wide.", close_up))
    return blocks


def evidence_blocks(scene: TunedScene) -> list[Block]:
    result, tuning = scene.result, scene.result.tuning
    rows = [["", "training", "held out"] if result.test else ["", "mean"]]
    for name, trial in (("best point", tuning.best), *tuning.defaults.items()):
        means = (wording.mean_text(result, mean) for mean in (trial.train, trial.test) if mean is not None)
        rows.append([shortened(shown_name(name), 17), *means])
    return [Heading(f"Mean {result.measure}"), aligned(rows)]


def setting_blocks(scene: TunedScene) -> list[Block]:
    """Return the inputs for the setting that tuning has to beat."""
    result, usual = scene.result, scene.result.advice.baseline.point

    def entry(index: int, axis: Parameter) -> Block:
        def move(value: float) -> Edit:
            typed = float(value) if axis.choices else axis.parse(value)
            return choosing_own_setting(scene, (*usual[:index], typed, *usual[index + 1 :]))

        help = "The value that you use today, for tuning to beat."
        if axis.choices:
            return Choice(axis.name, help, list(map(str, axis.choices)), int(usual[index]), move)
        return Entry(axis.name, help, usual[index], move)

    blocks: list[Block] = [Heading("Your present setting")]
    blocks += [entry(index, axis) for index, axis in enumerate(result.axes)]
    if YOURS in result.tuning.defaults:
        blocks.append(Button("Clear", "Compare with the usual setting again.", scene.set_view(point=())))
    return blocks


def summary_lines(scene: TunedScene, remark: str) -> list[str]:
    result = scene.result
    lines = [
        wording.headline(result, in_full=True),
        " ".join([wording.counts_text(result), *wording.caveats(result)]),
        remark,
        wording.caption(result, wording.method_text(result)),
        wording.best_text(result),
        guarantee_line(scene),
    ]
    return list(filter(None, lines))


def _compared(comparison: Comparison) -> dict[str, Any]:
    return {**asdict(comparison), "verdict": comparison.verdict}


def _values(result: Tuned, point: Any) -> list[Any]:
    """Return a point as JSON lists it, with whole numbers and choices as themselves."""
    return [axis.value(x) for axis, x in zip(result.axes, point, strict=True)]


def _online(result: Tuned) -> dict[str, Any]:
    rounds, table = result.advice.rounds, result.tuning.table
    if rounds is None:
        return {}
    usual = result.advice.baseline.by_file[rounds.files]
    played = zip(rounds.files, table.points[rounds.candidates], rounds.utilities, usual, strict=True)
    in_hindsight = table.values[rounds.files, table.best_for(rounds.files)]
    online = {
        "order": rounds.order,
        "rounds": [
            {
                "file": file,
                "point": _values(result, point),
                "utility": utility,
                "default": default,
                "tuned_on": seen,
            }
            for seen, (file, point, utility, default) in enumerate(played, rounds.warm_up)
        ],
        **_compared(result.advice.compare(rounds.utilities, usual)),
        "regret": table.sign * (in_hindsight - rounds.utilities).sum(),
    }
    return {"online": online}


def _best_piece(result: Tuned) -> dict[str, Any] | None:
    optimum = result.tuning.optimum
    if optimum is None:
        return None
    return {"train": optimum.value} | (
        {"ranges": optimum.ranges} if optimum.ranges else {"polygons": optimum.cells}
    )


def _splits(scene: TunedScene) -> list[dict[str, Any]]:
    """Return tunings on random splits, which hold out as many files as the user did, or the usual share."""
    result, files = scene.result, scene.result.data.scored
    if len(files) < MIN_FILES:
        return []
    table, held_out = result.tuning.table, len(result.test or Split().held_out("graph", len(files)))
    return [
        {
            "point": _values(result, table.points[each.candidate]),
            "train": each.train,
            "test": each.test,
            "held_out": each.held_out,
        }
        for each in random_splits(table, files, held_out, scene.settings.repeats, scene.request.seed)
    ]


def json(scene: TunedScene) -> dict[str, Any]:
    result, tuning, advice, family = (
        scene.result,
        scene.result.tuning,
        scene.result.advice,
        scene.result.problem.family,
    )
    guarantee, floor = guarantee_of(scene), (family.utility_range or (0, 0))[0]
    weights = ExponentialWeights(tuning.table)

    def means(trial: Trial) -> dict[str, Any]:
        return {"point": _values(result, trial.point), "train": trial.train, "test": trial.test}

    files = zip(scene.request.instances, result.data.representatives, tuning.best.by_file, strict=True)
    return {
        "advice": {
            "point": _values(result, advice.point),
            "tuned": advice.tuned,
            "best_point": _values(result, result.point),
            "held_out": advice.split and advice.split.test,
        },
        **_online(result),
        "best": means(tuning.best),
        "axes": result.domain.names,
        "fixed": {parameter.name: parameter.value(x) for parameter, x in result.domain.fixed.items()},
        "utility": result.measure,
        "minimize": family.minimize,
        "exact": tuning.exact,
        "best_piece": _best_piece(result),
        "defaults": [
            {
                "name": name,
                **means(trial),
                "comparison": _compared(advice.comparisons[name]) if advice.files else None,
            }
            for name, trial in tuning.defaults.items()
        ],
        "files": [
            {"name": file.name, "test": first in tuning.test, "utility": value}
            for file, first, value in files
        ],
        "splits": _splits(scene),
        "exponential_weights": {
            "eta": weights.eta,
            "expected": weights.expected,
            "regret": weights.regret(weights.expected)[-1],
            "bound": weights.bound,
        },
        "guarantee": {
            **asdict(guarantee),
            "line": guarantee_line(scene),
            "interval": guarantee.interval and [end + floor for end in guarantee.interval],
        },
    }

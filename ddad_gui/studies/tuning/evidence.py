"""How far a tuned value can be trusted: the paired comparison, and the table of instances."""

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Text, segments
from ddad_gui.figure.model import Cell, Figure, Plot, PlotAxis, Pointer, Table
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer.wording import shown_name
from ddad_gui.studies.tuning import wording
from ddad_gui.studies.tuning.result import Tuned, TunedScene
from ddad_gui.workspace.state import Edit
from engine.arrays import Floats
from engine.words import count


def _differences(result: Tuned) -> tuple[Floats, Floats]:
    """Where each test file's dot is, as [default, file]: its gain, and a place in that default's row."""
    advice = result.advice
    gains = np.array(
        [advice.utilities - usual.by_file[advice.files] for usual in result.tuning.defaults.values()]
    )
    # Steps of the golden ratio keep dots of equal gain apart.
    scatter = (np.argsort(np.argsort(gains)) * 0.618 + 0.5) % 1
    return gains, np.arange(len(gains))[:, None] + 0.12 + 0.22 * scatter


def comparison(scene: TunedScene) -> Figure:
    result = scene.result
    comparisons = result.advice.comparisons
    gains, places = _differences(result)
    rows = np.arange(len(comparisons))
    means = [each.gain for each in comparisons.values()]
    layers: dict[str, Mark] = {
        # Broken between the rows, where their verdicts stand.
        "no gain": Line(
            *segments(0, rows - 0.12, 0, rows + 0.42), Role.MUTED, width=1.2, dash="dashed", label="no gain"
        ),
        "files": Points(
            gains.ravel(),
            places.ravel(),
            Role.SECONDARY,
            size=6.5,
            opacity=0.8,
            label=f"{result.tunable.file_noun[0]} not tuned on",
        ),
    }
    if intervals := [each.interval for each in comparisons.values() if each.interval]:
        low, high = np.array(intervals).T
        layers["intervals"] = Line(*segments(low, rows, high, rows), width=3, label=wording.INTERVAL)
    layers["means"] = Points(means, rows, size=11, symbol="diamond", outline=Role.PAPER, label="mean")
    low, high = (
        float(min(gains.min(), 0, *np.ravel(intervals))),
        float(max(gains.max(), 0, *np.ravel(intervals))),
    )
    room = (high - low) * 0.06 or 1
    verdicts = [f"{wording.verdict_text(each)}: {wording.gain_text(each)}" for each in comparisons.values()]
    layers["verdicts"] = Text(
        np.full(len(rows), low - room), rows - 0.14, verdicts, anchor=(0, 0), offset=(6, 0), size=11.5
    )
    x = PlotAxis(f"gain in {result.measure}: tuned − default", (low - room, high + room))
    y = PlotAxis(
        "", (-0.5, len(rows) - 0.5), ticks=dict(enumerate(map(shown_name, comparisons))), inverted=True
    )
    method = f"{wording.method_text(result)} The intervals are Student's, each for its own default."
    return Figure(
        [Plot("comparison", layers, x, y)],
        wording.headline(result),
        caption=method,
    )


def comparison_hover(scene: TunedScene, pointer: Pointer) -> str | None:
    result = scene.result
    gains, places = _differences(result)
    near = pointer.nearest(gains.ravel(), places.ravel())
    if near is None:
        return None
    default, file = divmod(near, len(result.advice.files))
    name = scene.request.instances[result.advice.files[file]].name
    return (
        f"{name}\n{wording.signed(gains[default, file], 4)} against {list(result.tuning.defaults)[default]}"
    )


def instances(scene: TunedScene) -> Table:
    """One row for each instance with a utility, in the survey's order, and then those left out."""
    result = scene.result
    tuning, label, files = result.tuning, result.problem.label, scene.request.instances

    def names(file: int, position: int) -> list[Cell]:
        own, place = result.merged.origins[file][position]
        within = [label(result.problem.files[own][place])] if label else []
        return [files[own].name, *within, *["test" if file in result.test else "train"] * bool(result.test)]

    usual = list(tuning.defaults.values())[:1]
    rows: list[list[Cell]] = []
    for index, dual in enumerate(result.survey.duals):
        tuned, *default = (float(trial.by_instance[index]) for trial in (tuning.recommended, *usual))
        gain = [tuned - each for each in default]
        own = [float(dual.function.values.max()), dual.piece_count, "exact" if dual.exact else "sampled"]
        rows.append([*names(dual.file, dual.position), tuned, *default, *gain, *own])
    rows += [
        [*names(*place), *[None] * (3 + 2 * len(usual)), "left out"] for place in result.survey.undefined
    ]
    file_noun, instance_noun = result.tunable.file_noun[0], result.tunable.instance_noun[0]
    columns = [
        file_noun.capitalize(),
        *([instance_noun.capitalize()] if label else []),
        *["Set"] * bool(result.test),
        "Tuned",
        result.advice.baseline,
        "Gain",
        "Own best",
        "Pieces" if len(result.axes) == 1 else "Regions",
        "Partition",
    ]
    if result.survey.exact and not result.survey.undefined:
        columns, rows = columns[:-1], [row[:-1] for row in rows]
    size = count(len(rows), *result.tunable.instance_noun)
    legend = (
        f"The {result.measure} of {size}, by running the algorithm. “Own best” is that of its own best piece."
    )
    return Table(columns, rows, wording.headline(result), wording.caption(result, legend))


def open_instance(scene: TunedScene, row: int) -> Edit | None:
    result = scene.result
    file, position = [
        *((dual.file, dual.position) for dual in result.survey.duals),
        *result.survey.undefined,
    ][row]
    (file, position), show = result.merged.origins[file][position], result.tunable.show
    return (
        show(scene.request.instances[file].id, result.problem.files[file][position], result.point)
        if show
        else None
    )

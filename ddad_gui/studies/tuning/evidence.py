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
    theirs = np.array([each.by_file[advice.files] for each in result.tuning.defaults.values()])
    gains = result.problem.family.sign * (advice.utilities - theirs)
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
        "no gain": Line(*segments(0, rows - 0.12, 0, rows + 0.42), Role.MUTED, width=1.2, dash="dashed"),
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
    x = PlotAxis(f"gain from tuning, in {result.measure}", (low - room, high + room))
    y = PlotAxis(
        "", (-0.5, len(rows) - 0.5), ticks=dict(enumerate(map(shown_name, comparisons))), inverted=True
    )
    return Figure(
        [Plot("comparison", layers, x, y)],
        wording.headline(result),
        caption=wording.method_text(result),
    )


def comparison_hover(scene: TunedScene, pointer: Pointer) -> str | None:
    result = scene.result
    gains, places = _differences(result)
    near = pointer.nearest(gains.ravel(), places.ravel())
    if near is None:
        return None
    default, file = divmod(near, len(result.advice.files))
    name = scene.request.instances[result.advice.files[file]].name
    rival = result.phrase(list(result.tuning.defaults)[default])
    return f"{name}\n{wording.signed(gains[default, file], 4)} against {rival}"


def _rows(result: Tuned) -> list[tuple[int, int]]:
    """Return the file and position of each row's instance: in the order given, then those left out."""
    return [*sorted(result.data.origins), *result.data.undefined]


def instances(scene: TunedScene) -> Table:
    """Return each instance's utility at the best point and at the baseline, from running the algorithm."""
    result, files = scene.result, scene.request.instances
    label, sign = result.problem.label, result.problem.family.sign
    trials = result.tuning.best, result.advice.baseline
    utilities = dict(
        zip(result.data.origins, np.column_stack([each.by_instance for each in trials]).tolist(), strict=True)
    )
    rows: list[list[Cell]] = []
    for file, position in _rows(result):
        row: list[Cell] = [
            files[file].name,
            *([label(result.problem.files[file][position])] if label else []),
        ]
        row += ["test" if result.data.representatives[file] in result.test else "train"] * bool(result.test)
        tuned, usual = utilities.get((file, position), (None, None))
        rows.append([*row, tuned, usual, None if tuned is None or usual is None else sign * (tuned - usual)])
    columns = [
        result.tunable.file_noun[0].capitalize(),
        *[result.tunable.instance_noun[0].capitalize()] * bool(label),
    ]
    columns += [*["Set"] * bool(result.test), "Tuned", shown_name(result.advice.baseline_name), "Gain"]
    legend = f"The {result.measure} of {count(len(rows), *result.tunable.instance_noun)}."
    return Table(columns, rows, wording.headline(result), wording.caption(result, legend))


def open_instance(scene: TunedScene, row: int) -> Edit | None:
    """Open a row's instance with the cursor at the best point."""
    result, (file, position) = scene.result, _rows(scene.result)[row]
    values = dict(zip(result.domain.space.names, result.domain.point_at(result.point), strict=True))
    show = result.tunable.show
    return (
        show(scene.request.instances[file].id, result.problem.files[file][position], values) if show else None
    )

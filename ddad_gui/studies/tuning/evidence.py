"""How far a tuned value can be trusted: the paired comparison, repeated splits and the table of instances."""

import numpy as np

from ddad_gui.figure.marks import Line, Mark, Points, Polygons, Rule, Text, rectangles, segments
from ddad_gui.figure.model import Cell, Figure, Plot, PlotAxis, Pointer, Table
from ddad_gui.figure.theme import Role
from ddad_gui.studies.explorer.region_map import landmarks, plane_axes
from ddad_gui.studies.explorer.wording import point_text
from ddad_gui.studies.tuning import wording
from ddad_gui.studies.tuning.means import DEFAULT, star
from ddad_gui.studies.tuning.result import Tuned, TunedScene
from ddad_gui.workspace.state import Edit
from engine.arrays import Floats
from engine.partition.family import Axis
from engine.words import count


def _differences(result: Tuned) -> tuple[Floats, Floats]:
    """Where each test file's dot is, as [default, file]: its gain, and a place in that default's row."""
    tuning, test = result.tuning, list(result.test)
    gains = np.array(
        [(tuning.recommended.by_file - usual.by_file)[test] for usual in tuning.defaults.values()]
    )
    # Steps of the golden ratio keep dots of equal gain apart.
    scatter = (np.argsort(np.argsort(gains)) * 0.618 + 0.5) % 1
    return gains, np.arange(len(gains))[:, None] + 0.12 + 0.22 * scatter


def comparison(scene: TunedScene) -> Figure:
    result = scene.result
    comparisons = result.tuning.comparisons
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
            label=f"held-out {result.tunable.file_noun[0]}",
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
    y = PlotAxis("", (-0.5, len(rows) - 0.5), ticks=dict(enumerate(comparisons)), inverted=True)
    method = "Differences are paired by file; the intervals are Student's, each for its own default."
    return Figure(
        [Plot("comparison", layers, x, y)],
        wording.headline(result),
        caption=wording.caption(result, method),
    )


def comparison_hover(scene: TunedScene, pointer: Pointer) -> str | None:
    result = scene.result
    gains, places = _differences(result)
    near = pointer.nearest(gains.ravel(), places.ravel())
    if near is None:
        return None
    default, file = divmod(near, len(result.test))
    name = scene.request.instances[result.test[file]].name
    return (
        f"{name}\n{wording.signed(gains[default, file], 4)} against {list(result.tuning.defaults)[default]}"
    )


def _split_places(result: Tuned) -> dict[str, tuple[Floats, Floats]]:
    """Where each split is drawn, by plot."""
    points, gains = np.array([split.point for split in result.splits or ()]), np.array(result.split_gains())
    if len(result.axes) == 1:
        return {"values": (points[:, 0], gains)}
    return {"values": (points[:, 0], points[:, 1]), "gains": (np.argsort(np.argsort(gains)) + 1.0, gains)}


def splits(scene: TunedScene) -> Figure:
    result = scene.result
    gain_axis = PlotAxis(
        f"held-out gain over {result.baseline}" if result.baseline else f"held-out {result.measure}"
    )
    if not result.splits:
        return Figure(
            [Plot("values", {}, PlotAxis(result.axes[0].name), gain_axis)],
            "Unfinished: tuning on more splits.",
        )
    places = _split_places(result)
    # Faint dots, since several splits often choose one value.
    tuned = Points(*places["values"], size=9, opacity=0.55, label="tuned on one split")
    if len(result.axes) == 1:
        usual = [point[0] for point in result.problem.family.defaults.values()][:1]
        layers: dict[str, Mark] = {
            "recommended": Rule("x", result.point[0], Role.SELECTED, label="recommended"),
            "no gain": Rule("y", 0, dash="dashed"),
            "default": Points(
                usual, [0] * len(usual), Role.PAPER, outline=Role.INK, label=result.baseline or ""
            ),
            "splits": tuned,
        }
        span = PlotAxis().around(np.array([*places["values"][0], *usual, *result.point]))
        plots = [Plot("values", layers, PlotAxis(f"tuned {result.axes[0].name}", span), gain_axis)]
    else:
        defaults = result.problem.family.defaults
        chosen = [result.point, *(split.point for split in result.splits)]
        spans = np.array([*chosen, *defaults.values()]).T
        window = [
            Axis(axis.name, *PlotAxis().around(span)) for axis, span in zip(result.axes, spans, strict=True)
        ]
        layers = {
            **landmarks(window, defaults, chosen, DEFAULT),
            "splits": tuned,
            "recommended": star(*result.point),
        }
        ranks, gains = places["gains"]
        bars: dict[str, Mark] = {
            "gains": Polygons(
                rectangles(ranks - 0.4, 0, ranks + 0.4, gains),
                Role.SECONDARY,
                label=f"gain in mean {result.measure}" if result.baseline else "",
            ),
            "no gain": Rule("y", 0),
        }
        plots = [
            Plot("values", layers, *plane_axes(window)),
            Plot("gains", bars, PlotAxis("split, in order of gain", integer=True), gain_axis, column=1),
        ]
    held_out = len(result.splits[0].held_out)
    method = (
        f"Each split holds out {held_out} of the same {result.files(len(result.survey.scored))}, so they are "
        f"not independent trials.{'' if result.survey.exact else ' Utilities are sampled.'}"
    )
    return Figure(plots, wording.splits_text(result), caption=wording.caption(result, method))


def splits_hover(scene: TunedScene, pointer: Pointer) -> str | None:
    result = scene.result
    if not result.splits:
        return None
    x, y = _split_places(result)[pointer.plot]
    near = pointer.nearest(x, None if pointer.plot == "gains" else y)
    if near is None:
        return None
    gain = wording.signed(result.split_gains()[near], 3)
    return f"split {near + 1}: {point_text(result.axes, result.splits[near].point, 4)}\nheld out: {gain}"


def instances(scene: TunedScene) -> Table:
    """One row for each instance with a utility, in the survey's order, and then those left out."""
    result = scene.result
    tuning, label, files = result.tuning, result.problem.label, scene.request.instances

    def names(file: int, position: int) -> list[Cell]:
        within = [label(result.problem.files[file][position])] if label else []
        return [files[file].name, *within, "test" if files[file].test else "train"]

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
        "Set",
        "Tuned",
        *([result.baseline, "Gain"] if result.baseline else []),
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
    show = result.tunable.show
    return (
        show(scene.request.instances[file].id, result.problem.files[file][position], result.point)
        if show
        else None
    )

"""The parts of the inspector that every explored algorithm has: the sliders, and the cursor's numbers."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Button, Choice, Entry, Facts, Heading, Note, Slider
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.cursor import Crossing
from ddad_gui.studies.explorer.exploration import ExplorerScene
from ddad_gui.studies.explorer.wording import change_text, measure_text
from ddad_gui.workspace.state import Edit
from engine.partition.space import Parameter


def parameter_control(parameter: Parameter, value: float, help: str, move: Callable[[float], Edit]) -> Block:
    """Return a list for a choice, a slider for a range, or a number box where the range has no end."""
    name = parameter.name
    if parameter.kind == "choice":
        return Choice(name, help, list(map(str, parameter.choices)), int(value), lambda at: move(float(at)))
    if math.isinf(parameter.high):
        return Entry(name, help, value, lambda typed: move(parameter.parse(typed)))
    low, high = min(parameter.low, value), max(parameter.high, value)
    snap = parameter.nearest if parameter.discrete else float
    log = parameter.kind == "log" and low > 0
    return Slider(name, help, value, low, high, lambda x: move(float(snap(x))), log, parameter.discrete)


def axis_choices(
    names: Sequence[str], axes: Sequence[str], measure: str, show: Callable[[tuple[str, ...]], Edit]
) -> list[Block]:
    """Return the lists that choose a line or a plane out of some parameters. `show` gets the new axes."""
    if len(names) == 1:
        return []
    across, *up = axes
    others = [name for name in names if name != across]

    def choose_across(index: int) -> Edit:
        # Choosing the parameter of the other axis swaps the two.
        return show((names[index], *(across if name == names[index] else name for name in up)))

    def choose_up(index: int) -> Edit:
        return show((across, others[index - 1]) if index else (across,))

    options = [f"{measure}: a line", *(f"{name}: a plane" for name in others)]
    chosen = others.index(up[0]) + 1 if up else 0
    return [
        Choice("x axis", "The parameter that runs across.", names, names.index(across), choose_across),
        Choice("y axis", "A second parameter makes a plane.", options, chosen, choose_up),
    ]


def axis_controls(scene: ExplorerScene) -> list[Block]:
    """Return a control for each axis, which moves the cursor."""
    at = cursor.cursor(scene).coordinates

    def move(index: int, value: float) -> Edit:
        return cursor.move_to(scene, (*at[:index], value, *at[index + 1 :]))

    # A single point may lie beyond the ranges.
    axes = [
        replace(axis, high=math.inf) if cursor.only_point(scene) else axis for axis in scene.result.slice.axes
    ]
    return [
        parameter_control(axis, at[index], "Move the cursor.", partial(move, index))
        for index, axis in enumerate(axes)
    ]


def breakpoint_buttons(scene: ExplorerScene) -> list[Block]:
    """Return the buttons that step through a line's breakpoints, wrapping round at its ends."""
    t = cursor.cursor(scene).t
    if t is None or (scene.result.is_plane and scene.chart != "slice"):
        return []
    if not (breakpoints := cursor.line_view(scene).plot.breakpoints):
        return []
    before = breakpoints[bisect_left(breakpoints, t) - 1]
    after = breakpoints[bisect_right(breakpoints, t) % len(breakpoints)]
    return [
        Button("Previous breakpoint", "Move the cursor left.", cursor.move_along(scene, before)),
        Button("Next breakpoint", "Move the cursor right.", cursor.move_along(scene, after)),
    ]


def boundary_heading(scene: ExplorerScene) -> Heading:
    return Heading("Boundary" if scene.result.is_plane and scene.chart != "slice" else "Breakpoint")


def change_facts(scene: ExplorerScene, crossing: Crossing) -> list[tuple[str, str]]:
    """Return the shown measure on both sides of a boundary, and each other measure that differs there."""
    result = scene.result
    before, after = result.measures(crossing.before), result.measures(crossing.after)
    names = [name for name in before if name == result.measure or before[name] != after[name]]
    return [(result.fact_name(name), change_text(before[name], after[name])) for name in names]


def tie_note(scene: ExplorerScene) -> list[Block]:
    """Return a note if the run at the cursor gives something that the picture does not show."""
    result = scene.result
    if not cursor.is_off_the_map(scene) or math.isnan(value := result.value(cursor.outcome(scene))):
        return []
    cause = "A tie decides at this very point" if result.partition.exact else "The samples missed this point"
    return [
        Note(f"{cause}. It has another outcome, with {result.measure} {measure_text(value)}.", Role.SELECTED)
    ]


def cursor_facts(scene: ExplorerScene, *more: tuple[str, str]) -> list[Block]:
    """Return the measures of the cursor's outcome, the piece that it is in, and a way to the best."""
    result, t = scene.result, cursor.cursor(scene).t
    measures = result.measures(cursor.outcome(scene))
    facts = [*more, *((result.fact_name(name), measure_text(value)) for name, value in measures.items())]
    if t is not None and (index := (view := cursor.line_view(scene)).plot.piece_at(t)) is not None:
        piece = result.piece_text(view.axis, view.plot.partition.pieces[index])
        facts.append(("Piece", piece.removeprefix(f"{view.axis.name} from ")))
    blocks = [*tie_note(scene), Facts(facts)]
    if only := cursor.only_point(scene):
        to_slice, keep_cursor = scene.set_settings(at=None), scene.set_view(cursor=only)
        help = "Find every piece or region."
        return [
            *blocks,
            Button("Explore all values", help, lambda workspace: keep_cursor(to_slice(workspace))),
        ]
    if not result.shows_utility or scene.chart == "slice":
        return blocks
    best, value = float(result.function([result.best_coordinates])[0]), measures[result.measure]
    if result.family.sign * (best - value) > 0 and not math.isclose(best, value, rel_tol=1e-6):
        move = cursor.move_to(scene, result.best_coordinates)
        blocks.append(Button("Go to the best", f"Move the cursor to the best {result.measure}.", move))
    return blocks

"""The inspector of a user's algorithm: its parameters, and the outcome or the boundary at the cursor."""

from collections.abc import Sequence
from functools import partial
from textwrap import wrap

from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Code, Facts, Heading, Note, Range, SourceLine, Span
from ddad_gui.studies.explorer import cursor, inspector
from ddad_gui.studies.own.boundary import Boundary, boundary_at_cursor, flip_at
from ddad_gui.studies.own.difference import difference_rows
from ddad_gui.studies.own.exploration import Failure, OwnScene
from ddad_gui.studies.own.opening import with_ranges_and_fixed
from ddad_gui.studies.own.settings import EXPLORE, at_values
from ddad_gui.workspace.state import Edit, Workspace
from engine.tracing.outcomes import VARIES, text_of
from engine.words import shortened

_OUTCOME_LETTERS, _SIDE_LETTERS, _ITEM_LETTERS = 6000, 400, 30


def inspect(scene: OwnScene) -> list[Block]:
    """The boundary comes before the other parameters, so that it is in view however many those are."""
    slice = scene.result.slice
    axes = inspector.axis_choices(
        slice.space.names, slice.names, scene.result.measure, partial(_show_axes, scene)
    )
    axes += [*_axis_controls(scene), *inspector.breakpoint_buttons(scene)]
    if boundary := boundary_at_cursor(scene):
        return [*axes, *_boundary_blocks(scene, boundary), *_other_controls(scene)]
    outcome = cursor.outcome(scene)
    shown: Block = Code(wrap(shortened(outcome.text, _OUTCOME_LETTERS), Code.LETTERS))
    if isinstance(outcome.key, Failure):
        return [*axes, *_other_controls(scene), Heading("Error"), Note(outcome.key, Role.BAD)]
    return [*axes, *_other_controls(scene), Heading("Outcome"), shown, *inspector.cursor_facts(scene)]


def _boundary_blocks(scene: OwnScene, boundary: Boundary) -> list[Block]:
    """Return the line of code that flips at a boundary, what changes there, and the two outcomes."""
    crossing, flip = boundary.crossing, flip_at(scene, boundary)
    blocks: list[Block] = [inspector.boundary_heading(scene)]
    if flip and flip.line:
        # Rivals that are only traced numbers have no name worth showing.
        items = [shortened(item, _ITEM_LETTERS) for item in flip.rivals if item != text_of(VARIES)]
        what = f"{items[0]} and {items[1]} change places" if len(items) == 2 else "A comparison flips"
        blocks += [
            Note(f"{what} in this line:"),
            SourceLine(flip.line.file, flip.line.number, flip.line.text),
        ]
    else:
        blocks.append(Note("The code cannot be traced here, so no line can be named.", Role.MUTED))
    outcomes = crossing.before, crossing.after
    rows = [*inspector.change_facts(scene, crossing), *difference_rows(*outcomes)]
    lines: list[str | list[Span]] = []
    for side, outcome in zip(crossing.sides, outcomes, strict=True):
        lines += [[(f"{side}:", Role.MUTED)], *wrap(shortened(outcome.text, _SIDE_LETTERS), Code.LETTERS)]
    blocks += [Facts(rows), Code(lines)]
    # A sampled boundary is only near the true one, so the cursor's own run says nothing more.
    return blocks + (inspector.tie_note(scene) if scene.result.partition.exact else [])


def _axis_controls(scene: OwnScene) -> list[Block]:
    """Return each axis's slider, with its range under it."""

    def set_range(name: str, ends: tuple[float, float]) -> Edit:
        return lambda workspace: with_ranges_and_fixed(workspace, {name: ends}, {})

    blocks: list[Block] = []
    for axis, control in zip(scene.result.axes, inspector.axis_controls(scene), strict=True):
        blocks.append(control)
        if not axis.choices:
            help = f"The range of {axis.name}."
            blocks.append(Range("range", help, axis.low, axis.high, partial(set_range, axis.name)))
    return blocks


def _other_controls(scene: OwnScene) -> list[Block]:
    """Return a control for each parameter that is not an axis. Moving it keeps the cursor and the zoom."""
    keep_cursor = cursor.move_to(scene, cursor.cursor(scene).coordinates)

    def move(name: str, value: float) -> Edit:
        def edit(workspace: Workspace) -> Workspace:
            moved = workspace.with_settings(
                EXPLORE, parameters=workspace.settings(EXPLORE).with_values({name: value})
            )
            zoom = workspace.page(EXPLORE).zoom.get(scene.chart, {})
            return keep_cursor(moved).with_zoom(EXPLORE, scene.chart, zoom)

        return edit

    controls = [
        inspector.parameter_control(
            parameter, value, "Redraw at another value.", partial(move, parameter.name)
        )
        for parameter, value in scene.result.slice.fixed.items()
    ]
    return [Heading("Other parameters"), *controls] if controls else []


def _show_axes(scene: OwnScene, names: Sequence[str]) -> Edit:
    """Return the edit that shows the line or plane with these axes through the cursor."""
    values = dict(zip(scene.result.slice.space.names, cursor.cursor(scene).point, strict=True))
    return lambda workspace: at_values(workspace.with_settings(EXPLORE, axes=tuple(names)), values)

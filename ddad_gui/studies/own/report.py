"""The inspector, the summary and the JSON."""

from textwrap import wrap
from typing import Any

from ddad_gui.figure.theme import Role
from ddad_gui.studies.blocks import Block, Code, Facts, Heading, Note
from ddad_gui.studies.explorer import cursor
from ddad_gui.studies.explorer.report import cursor_blocks, piece_lines
from ddad_gui.studies.explorer.wording import point_text
from ddad_gui.studies.own.settings import SAVE_CODE
from ddad_gui.studies.own.space import Failure, OwnScene
from ddad_gui.studies.own.wording import outcome_text, reason
from engine.partition.family import Partition
from engine.tracing.outcomes import Outcome
from engine.words import shortened

_OUTCOME_LETTERS = 6000


def _code(text: str) -> Code:
    return Code(wrap(shortened(text, _OUTCOME_LETTERS), Code.LETTERS))


def _breakpoint_blocks(scene: OwnScene) -> list[Block]:
    space, at = scene.result, cursor.cursor(scene)
    if not (
        at.on_track and space.partition.finished and at.t in (on := cursor.track(scene)).steps.breakpoints
    ):
        return []
    wide = [piece for piece in on.steps.partition.pieces if piece.low < piece.high]
    beside = [piece for piece in wide if at.t in (piece.low, piece.high)]
    reach = min(1e-9 * (on.axis.high - on.axis.low), *((piece.high - piece.low) / 2 for piece in beside))
    flip = scene.memo(
        (_breakpoint_blocks, on.line, at.t),
        lambda: space.family.flip(space.instance, on.line, at.t, reach, scene.work),
    )
    if flip is None or flip.line is None:
        return []
    what = "{} and {} change places".format(*flip.rivals) if flip.rivals else "A comparison flips"
    blocks: list[Block] = [
        Heading("Breakpoint"),
        Note(f"{what} in line {flip.line.number}:"),
        _code(flip.line.text),
    ]
    before, after = beside[0].outcome.key, beside[-1].outcome.key
    if isinstance(before, frozenset) and isinstance(after, frozenset):
        changes = ("Leave", before - after), ("Join", after - before)
        rows = [(name, shortened(outcome_text(Outcome(part, 0))[1:-1], 80)) for name, part in changes if part]
        blocks.append(Facts(rows))
    return blocks


def inspect(scene: OwnScene) -> list[Block]:
    outcome = cursor.outcome(scene)
    shown = Note(outcome.key, Role.BAD) if isinstance(outcome.key, Failure) else _code(outcome_text(outcome))
    return [*cursor_blocks(scene), *_breakpoint_blocks(scene), Heading("Outcome"), shown, SAVE_CODE]


def summary(scene: OwnScene) -> str:
    space = scene.result
    best = f"The best is found at {point_text(space.axes, cursor.best_place(scene)[: len(space.axes)])}."
    if space.partition.exact:
        best = f"The partition is exact. {best}"
    return "\n".join([space.headline(scene), best, *piece_lines(scene)])


def _outcome(outcome: Outcome) -> dict[str, Any]:
    return {"utility": outcome.utility, "outcome": outcome.plain}


def _pieces(partition: Partition[Outcome]) -> list[dict[str, Any]]:
    return [{"range": [each.low, each.high], **_outcome(each.outcome)} for each in partition.pieces]


def json(scene: OwnScene) -> dict[str, Any]:
    space, partition = scene.result, scene.result.partition
    answer: dict[str, Any] = {
        "axes": [axis.name for axis in space.axes],
        "fixed": dict(space.family.fixed),
        "exact": partition.exact,
        "reason": reason(partition),
        "sampled": [part if space.is_plane else [x for x, _ in part] for part in partition.sampled],
        "executions": partition.executions,
    }
    if not space.is_plane:
        return answer | {"pieces": _pieces(partition)}
    answer["regions"] = [{"polygons": each.cells, **_outcome(each.outcome)} for each in partition.regions]
    if scene.view.slice:
        on = cursor.track(scene)
        answer["slice"] = {
            "ends": on.ends,
            "exact": on.steps.partition.exact,
            "pieces": _pieces(on.steps.partition),
        }
    return answer

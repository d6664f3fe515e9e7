"""What is particular to tuning on families: the pairs that are drawn, the tool's modes and its command."""

from dataclasses import asdict, replace
from functools import partial
from typing import Any, cast

import numpy as np

from ddad_gui.figure.model import Figure
from ddad_gui.studies.alignment import scoring, stability
from ddad_gui.studies.alignment.settings import ALIGN, ALIGNMENT, AlignTuningSettings
from ddad_gui.studies.blocks import Block, Button
from ddad_gui.studies.explorer.wording import point_text
from ddad_gui.studies.study import Chart, Request
from ddad_gui.studies.tuning.behaviour import Extras, behaviour, is_tuned
from ddad_gui.studies.tuning.report import offered_point
from ddad_gui.studies.tuning.result import TunedScene
from ddad_gui.studies.tuning.settings import TuningProblem
from ddad_gui.studies.tuning.wording import difference_text
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Workspace
from engine.alignment import AlignmentFamily, Pair, draw_pairs, looks_nucleotide
from engine.alignment.duplicates import near_copies
from engine.alignment.scoring import Mode
from engine.alignment.stability import Stability, accuracy_by_stability
from engine.arrays import Floats, Ints
from engine.errors import InputError
from engine.instances import Sequences
from engine.partition.comparison import Comparison, compare
from engine.partition.slicing import partition_slice
from engine.partition.space import Point
from engine.words import count
from engine.work import Work

_MOST_NAMED = 4


def tuning_problem(request: Request[AlignTuningSettings], work: Work, cache: Cache) -> TuningProblem:
    settings, files, alphabets = request.settings_of(ALIGN), [], {}
    for instance in request.instances:
        work.check()
        data = cast(Sequences, instance.data)
        key = (draw_pairs, data.digest, request.settings.pairs, request.seed)
        files.append(cache.get(key, partial(draw_pairs, data, request.settings.pairs, request.seed)))
        if files[-1]:
            alphabets[looks_nucleotide(pair.first + pair.second for pair in files[-1])] = instance.name
    if not alphabets:
        raise InputError("Tuning needs reference alignments, and no file aligns two different sequences.")
    if len(alphabets) == 2:
        raise InputError(
            f"{alphabets[False]} holds proteins and {alphabets[True]} holds DNA or RNA. "
            "They need different weights, so tune on one kind at a time."
        )
    [nucleotide] = alphabets
    family = scoring.family_for(settings, nucleotide)
    notices = [
        *scoring.setting_notices(settings, family.scoring, nucleotide),
        *family.scoring.notices(pair for pairs in files for pair in pairs),
    ]
    if unused := [each.name for each, pairs in zip(request.instances, files, strict=True) if not pairs]:
        names = ", ".join(unused[:_MOST_NAMED]) + (", …" if len(unused) > _MOST_NAMED else "")
        notices.append(f"Left out {count(len(unused), 'file')} with no reference pair to score: {names}.")
    tuned = list(dict.fromkeys(settings.tune if settings.affine and settings.tune else family.scoring.free))
    if "matrix" in tuned and not family.scoring.matrix:
        raise InputError(
            "The matrix weight cannot be tuned, since match and mismatch scores replace the matrix."
        )
    if family.scoring.matrix and {"match", "mismatch"} & {*tuned}:
        notices.append(
            "Tuned match and mismatch scores are added to the matrix's, as the match and mismatch bonus."
        )
    used = [index for index, pairs in enumerate(files) if pairs]
    families = [cast(Sequences, request.instances[index].data) for index in used]
    return TuningProblem(
        family,
        family.slice_of(tuned),
        files,
        start=family.slice_of(["open", "extend"] if {"open", "extend"} <= {*tuned} else tuned[:2]),
        label=_label,
        notices=notices,
        near_copies=[(used[one], used[other]) for one, other in near_copies(families, nucleotide)],
        setup=scoring.scoring_text(family.scoring, tuned, request.instances),
    )


def _label(pair: Pair) -> str:
    return " and ".join(pair.names)


def _family(scene: TunedScene) -> AlignmentFamily:
    return cast(AlignmentFamily, scene.result.problem.family)


def _for_tool(scene: TunedScene) -> tuple[AlignmentFamily, Point, list[Pair]]:
    family, tuning = _family(scene), scene.result.tuning
    offered = family.scoring.through(tuning.domain.point_at(offered_point(scene)))
    return replace(family, scoring=offered), (), list(tuning.data.instances)


def _modes(scene: TunedScene) -> dict[Mode, Comparison]:
    """Each other mode against this one, at the tool's default. Nothing is tuned, so every family counts."""
    data, family = scene.result.data, _family(scene)
    point = np.array([next(iter(family.defaults.values()))])

    def accuracies(each: AlignmentFamily) -> Floats:
        return data.by_file(replace(data, family=each).run(point, scene.work))[list(data.scored), 0]

    others = family.in_other_modes().items()
    return scene.memo(
        _modes, lambda: {mode: compare(accuracies(each), accuracies(family)) for mode, each in others}
    )


def _better_mode(scene: TunedScene) -> Mode | None:
    clear = {mode: each.gain for mode, each in _modes(scene).items() if each.verdict == "gain"}
    return max(clear, key=clear.__getitem__) if clear and scene.result.advice.files else None


def _remark(scene: TunedScene) -> str:
    mode = _better_mode(scene)
    if mode is None:
        return ""
    lead = difference_text(scene.result, _modes(scene)[mode], f"{_family(scene).scoring.mode} mode")
    return f"Switch to {mode} mode, and tune there: at the default penalties, {lead}."


def _blocks(scene: TunedScene) -> list[Block]:
    blocks = scoring.command_blocks(*_for_tool(scene))
    if mode := _better_mode(scene):
        change: dict[str, Any] = {"needle_mode" if _family(scene).tool == "needle" else "mode": mode}
        edit = partial(Workspace.with_settings, study=ALIGN, **change)
        blocks.insert(0, Button(f"Switch to {mode} mode", "It is clearly better on these families.", edit))
    return blocks


def _keys(scene: TunedScene) -> dict[str, Any]:
    return {
        "mode": _family(scene).scoring.mode,
        "modes": {mode: {**asdict(each), "verdict": each.verdict} for mode, each in _modes(scene).items()},
        "tool": _family(scene).tool,
        "command": scoring.command_text(*_for_tool(scene)),
    }


def _stability(scene: TunedScene) -> Figure:
    result, point = scene.result, scene.result.advice.point

    family, pairs = _family(scene), result.data.instances

    def judged(pair: Pair, inner: Work) -> tuple[Ints, Ints]:
        stabilities = Stability.of(partition_slice(family, pair, family.slice, inner, result.cache.get))
        return accuracy_by_stability([(family.run(pair, result.domain.point_at(point), inner), stabilities)])

    total, right = np.sum(scene.work.map(judged, pairs, "Judging columns"), axis=0)
    where = f"{count(len(pairs), 'pair')} of sequences, aligned at {point_text(result.axes, point)}"
    return stability.accuracy_figure(total, right, f"On {where}.")


BEHAVIOUR = behaviour(
    ALIGNMENT,
    tuning_problem,
    Extras(
        _remark,
        _blocks,
        lambda scene: scoring.command_lines(*_for_tool(scene)),
        _keys,
        [Chart("stability", "Stability", _stability, when=is_tuned)],
    ),
)

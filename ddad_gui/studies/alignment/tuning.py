"""What is particular to tuning on families: the pairs that are drawn, and the target tool's command."""

from functools import partial
from typing import Any, cast

from ddad_gui.studies.alignment import setup
from ddad_gui.studies.alignment.settings import ALIGN, ALIGNMENT, AlignTuningSettings
from ddad_gui.studies.blocks import Block
from ddad_gui.studies.study import Request
from ddad_gui.studies.tuning.behaviour import behaviour
from ddad_gui.studies.tuning.settings import TuningProblem
from ddad_gui.workspace.cache import Cache
from engine.alignment import AlignmentFamily, Pair, draw_pairs, looks_nucleotide
from engine.errors import InputError
from engine.instances import Sequences
from engine.partition.family import Point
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
    family = setup.family_for(settings, nucleotide)
    notices = [
        *setup.setting_notices(settings, family.scoring, nucleotide),
        *family.scoring.notices(pair for pairs in files for pair in pairs),
    ]
    if unused := [each.name for each, pairs in zip(request.instances, files, strict=True) if not pairs]:
        names = ", ".join(unused[:_MOST_NAMED]) + (", …" if len(unused) > _MOST_NAMED else "")
        notices.append(f"Left out {count(len(unused), 'file')} with no reference pair to score: {names}.")
    return TuningProblem(
        family,
        files,
        label=_label,
        notices=notices,
        setup=setup.setup_text(family.scoring, request.instances),
    )


def _label(pair: Pair) -> str:
    return " and ".join(pair.names)


def _pairs(problem: TuningProblem) -> list[Pair]:
    return [pair for pairs in problem.files for pair in pairs]


def _blocks(problem: TuningProblem, point: Point, _: object) -> list[Block]:
    return setup.command_blocks(cast(AlignmentFamily, problem.family), point, _pairs(problem))


def _lines(problem: TuningProblem, point: Point, _: object) -> list[str]:
    return setup.command_lines(cast(AlignmentFamily, problem.family), point, _pairs(problem))


def _keys(problem: TuningProblem, point: Point, _: object) -> dict[str, Any]:
    family = cast(AlignmentFamily, problem.family)
    return {
        "mode": family.scoring.mode,
        "tool": family.tool,
        "command": setup.command_text(family, point, _pairs(problem)),
    }


BEHAVIOUR = behaviour(ALIGNMENT, tuning_problem, _blocks, _lines, _keys)

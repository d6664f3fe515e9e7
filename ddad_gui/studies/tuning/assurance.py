"""What is worked out only when it is asked for: a guarantee, and tunings on random splits."""

from dataclasses import replace
from typing import Any

from ddad_gui.studies.guarantees import guarantee_text
from ddad_gui.studies.tuning.result import YOURS, Tuned, TunedScene
from ddad_gui.workspace.state import FEWEST_TO_SPLIT, Split
from engine.bounds.counting import structure_of
from engine.bounds.gaps import Spread
from engine.bounds.guarantee import DELTA, Guarantee, for_mean
from engine.partition.refinement import refine
from engine.partition.tuning import RandomSplit, Trial, Tuning, repeated_splits, tune
from engine.work import Work

_FEWEST_TO_MEASURE = 20
"""With no more training files than this, the bound from measured utility vectors is always vacuous."""


def guarantee_of(
    result: Tuned, tuning: Tuning[Any], trial: Trial, work: Work, delta: float = DELTA
) -> Guarantee:
    """For a point that may have been chosen with a look at the tuning's training files."""
    found, limit, spread = result.survey, result.problem.family.utility_limit(), None
    if limit and found.steps and len(tuning.train) > _FEWEST_TO_MEASURE:
        refinement = refine(found, tuning.train, work)
        spread = Spread.of(refinement.distinct()[0]) if refinement.complete else None
    utilities = trial.by_file - result.problem.floor
    train, test = (utilities[list(files)].tolist() for files in (tuning.train, tuning.test))
    return for_mean(structure_of(found), limit, train, test, spread, delta)


def guarantee_line(result: Tuned, guarantee: Guarantee) -> str:
    return guarantee_text(guarantee, result.measure, result.tunable.file_noun, least=result.problem.floor)


def advised_guarantee(scene: TunedScene) -> str:
    """How low the advised point's mean can be, or "" if theory does not say.

    The data chose between two points, so each bound takes half the risk.
    """
    result, advice = scene.result, scene.result.advice

    def line() -> str:
        if advice.tuned:
            found = guarantee_of(result, result.tuning, result.tuning.recommended, scene.work, DELTA / 2)
        elif advice.baseline == YOURS:  # It may have been picked from the map, or lie outside the ranges.
            return ""
        else:
            unseen = (advice.usual.by_file[list(result.survey.scored)] - result.problem.floor).tolist()
            found = for_mean(None, result.problem.family.utility_limit(), unseen[:1], unseen, delta=DELTA / 2)
        return (
            guarantee_line(result, replace(found, delta=DELTA))
            if found.interval and found.interval[0]
            else ""
        )

    return scene.memo((advised_guarantee, advice.baseline, advice.point), line)


def on_one_split(scene: TunedScene) -> Tuning[Any]:
    """The tuning on the user's split, or else on the seed's."""
    result, request, scored = scene.result, scene.request, scene.result.survey.scored
    places = Split(request.holdout or 0, request.seed).held_out(request.instances[0].data.kind, len(scored))
    if not places:
        return result.tuning
    test = [scored[place] for place in sorted(places)]
    tuning = scene.memo(
        on_one_split, lambda: tune(result.survey, sorted({*scored} - {*test}), test, scene.work)
    )
    own = result.tuning.defaults.get(YOURS)
    return tuning.led_by(YOURS, own.point, scene.work) if own else tuning


def on_more_splits(scene: TunedScene) -> tuple[RandomSplit, ...]:
    """They hold out as many files as that one split does, or the usual share."""
    result, request, count = scene.result, scene.request, len(scene.result.survey.scored)
    if count < FEWEST_TO_SPLIT:
        return ()
    held_out = len(result.test or Split(request.holdout or Split().holdout).held_out("graph", count))
    return scene.memo(
        on_more_splits,
        lambda: repeated_splits(result.survey, held_out, request.settings.repeats, request.seed, scene.work),
    )

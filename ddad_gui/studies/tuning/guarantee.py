"""The one guarantee of a tuning: how bad the advised point's mean on new files can be."""

from dataclasses import replace

from ddad_gui.studies.guarantees import guarantee_text
from ddad_gui.studies.tuning.result import YOURS, Tuned, TunedScene
from engine.bounds.gaps import DELTA, USEFUL_SHARE, Spread
from engine.bounds.guarantee import Guarantee, for_mean
from engine.bounds.structure import known_structure
from engine.partition.refinement import refine
from engine.work import Work

_MIN_FILES_TO_MEASURE = 200
"""With fewer training files, the bound from measured utility vectors is never tight enough to state."""


def _guarantee(result: Tuned, work: Work) -> Guarantee:
    """The data chose between the best point and the default, so each bound takes half the risk."""
    tuning, advice = result.tuning, result.advice
    low, high = result.problem.family.utility_range or (0, 0)
    if not advice.tuned and advice.baseline_name == YOURS:  # It may have been picked from the map.
        return Guarantee("not in advance")
    if not advice.tuned:
        unseen = (advice.baseline.by_file[list(result.data.scored)] - low).tolist()
        return for_mean(None, high - low, unseen[:1], unseen, delta=DELTA / 2)
    structure = known_structure(result.data, result.domain, tuning.survey).complete if high > low else None
    spread = None
    if structure and tuning.survey and len(result.axes) == 1 and len(tuning.train) >= _MIN_FILES_TO_MEASURE:
        refinement = refine(tuning.survey, tuning.train, work)
        spread = Spread.of(refinement.distinct()[0]) if refinement.complete else None
    train, test = ((tuning.best.by_file[list(files)] - low).tolist() for files in (tuning.train, tuning.test))
    return for_mean(structure, high - low, train, test, spread, DELTA / 2)


def guarantee_of(scene: TunedScene) -> Guarantee:
    """Return the guarantee, whose interval is measured from the lower end of the utility's range."""
    advice = scene.result.advice
    key = guarantee_of, advice.baseline_name, advice.point
    return scene.memo(key, lambda: replace(_guarantee(scene.result, scene.work), delta=DELTA))


def guarantee_line(scene: TunedScene) -> str:
    """Write the guarantee, or "" if there is none or it is too weak to help."""
    found, result, family = guarantee_of(scene), scene.result, scene.result.problem.family
    if found.gap is None or found.gap > USEFUL_SHARE * found.limit or not family.utility_range:
        return ""
    return guarantee_text(
        found, result.measure, result.tunable.file_noun, family.minimize, family.utility_range[0]
    )

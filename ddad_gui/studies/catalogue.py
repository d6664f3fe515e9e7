"""Every study, generator and example, in the order in which the window shows them."""

from collections.abc import Sequence
from typing import Any, get_args

from ddad_gui.studies.alignment import catalogue as alignment
from ddad_gui.studies.bounds import catalogue as bounds
from ddad_gui.studies.matching import catalogue as matching
from ddad_gui.studies.mwis import catalogue as mwis
from ddad_gui.studies.online import catalogue as online
from ddad_gui.studies.own import catalogue as own
from ddad_gui.studies.own.settings import EXPLORE, TUNE, shows_script
from ddad_gui.studies.study import AnyStudy, Behaviour, Blank, Example, Generator, Loader, Panel
from ddad_gui.workspace.state import Instance, Workspace
from engine.instances import Kind

_AREAS = (matching, online, mwis, alignment, own, bounds)

PANELS: tuple[Panel, ...] = get_args(Panel)
_LOADERS: dict[AnyStudy, Loader] = {study: load for area in _AREAS for study, load in area.STUDIES.items()}
STUDIES = {study.name: study for study in _LOADERS}
GENERATORS: tuple[Generator[Any], ...] = tuple(generator for area in _AREAS for generator in area.GENERATORS)
BLANKS: tuple[Blank, ...] = (matching.BLANK, mwis.BLANK, alignment.BLANK)
EXAMPLES: tuple[Example, ...] = tuple(example for area in _AREAS for example in area.EXAMPLES)
_FEATURED_NAMES = (
    *("knapsack", "routing", "mwis-plane", "globins"),
    *("hungarian-method", "why-not-nearest", "learned-duals", "online-duals"),
    *("mwis-decoys", "alignment-table", "exponential-weights", "bounds-growth"),
)
FEATURED = tuple(each for name in _FEATURED_NAMES for each in EXAMPLES if each.name == name)
"""The examples on the first screen."""


def behaviour_of(study: AnyStudy) -> Behaviour[Any, Any, Any]:
    """Return a study's `Behaviour`. The first call imports it, so make that call on a worker."""
    return _LOADERS[study]()


def sibling(study: AnyStudy, scope: str) -> AnyStudy:
    """Return the study of the same subject for one instance or for all of a set, or else the study itself."""
    same = (each for each in STUDIES.values() if (each.subject, each.scope) == (study.subject, scope))
    return next(same, study)


def study_for(workspace: Workspace, kind: Kind, several: bool) -> AnyStudy:
    """Return the study to show for one instance of a kind, or for a set. A user's algorithm stays."""
    if kind == "own" or (shows_script(workspace) and EXPLORE.kind_in(workspace) == kind):
        return TUNE if several else EXPLORE
    scope = "all" if several else "one"
    return next(study for study in STUDIES.values() if (study.kind, study.scope) == (kind, scope))


def showing_new(workspace: Workspace, instances: Sequence[Instance]) -> Workspace:
    """Show a study of instances that were just added. A current study that can read their set stays."""
    kind = instances[0].data.kind
    if kind == "own" or shows_script(workspace):
        workspace = workspace.with_settings(EXPLORE, reads=kind)
    several = sum(each.data.kind == kind for each in instances) > 1 and len(workspace.of_kind(kind)) > 1
    current = STUDIES.get(workspace.study)
    if several and current and current.scope == "all" and current.kind_in(workspace) == kind:
        return workspace
    return workspace.showing(study_for(workspace, kind, several))


def reset_stale_views(before: Workspace, after: Workspace) -> Workspace:
    """Return `after` without the views and zooms that no longer fit its instances or settings.

    A study whose page the edit itself set is left alone.
    """

    def instance_names(study: AnyStudy, workspace: Workspace) -> list[tuple[int, str]]:
        request = study.request(workspace)
        return [(each.id, each.name) for each in request.instances] if request else []

    if before.instances is not after.instances:
        for follow in filter(None, (study.follow for study in STUDIES.values())):
            after = follow(after)
    moved = before.instances is not after.instances or before.selection != after.selection
    for name, page in after.pages.items():
        study, old = STUDIES[name], before.page(STUDIES[name])
        if (old.settings, old.view) != (page.settings, page.view):
            continue
        if moved and instance_names(study, before) != instance_names(study, after):
            after = after.reset_page(study)
        elif any(before.settings(other) != after.settings(other) for other in study.borrows(page.settings)):
            for chart in page.zoom:
                after = after.with_zoom(study, chart, {})
    return after

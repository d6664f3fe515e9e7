"""Running a study and drawing its result, the same way for the window and the command line."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ddad_gui.figure.model import Figure, Table
from ddad_gui.studies.catalogue import behaviour_of
from ddad_gui.studies.memo import Memo
from ddad_gui.studies.study import (
    AnyScene,
    AnyStudy,
    Behaviour,
    Chart,
    Exhibit,
    Listing,
    Request,
    Scene,
)
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Workspace
from engine.errors import InputError
from engine.work import INLINE, Work


@dataclass(frozen=True, eq=False)
class Answer:
    """A study's result, with the figures and tables that it has and its notices."""

    study: AnyStudy
    behaviour: Behaviour[Any, Any, Any]
    request: Request[Any]
    result: Any
    exhibits: Sequence[Exhibit]
    notices: Sequence[str]
    finished: bool
    kept: Memo = field(default_factory=Memo)

    def exhibit(self, name: str) -> Exhibit:
        """Return the figure or table of that name, or else the main one."""
        return next((each for each in self.exhibits if each.name == name), self.exhibits[0])

    def listed(self, shown: str) -> list[Exhibit]:
        """Return the figures and tables that get a tab while the one named is on show."""
        return [each for each in self.exhibits if each.name == shown or each.listed(self.result)]

    def scene(self, workspace: Workspace, work: Work = INLINE, chart: str | None = None) -> AnyScene:
        """Return the result as seen in a workspace, in the named figure or else in the workspace's."""
        name = self.exhibit(chart or workspace.page(self.study).chart).name
        return Scene(self.study, self.request, self.result, workspace, name, work, self.kept)

    def draw(self, scene: AnyScene) -> Figure | Table:
        """Return a scene's table, or its figure with the overlay on the cached base."""
        exhibit = self.exhibit(scene.chart)
        if isinstance(exhibit, Listing):
            return exhibit.table(scene)
        base = scene.memo((Chart, exhibit.name), lambda: exhibit.base(scene))
        return exhibit.overlay(scene, base) if exhibit.overlay else base

    def steps(self, scene: AnyScene) -> int:
        """Return the length of the timeline, or 0 without one."""
        exhibit = self.exhibit(scene.chart)
        return exhibit.steps(scene) if isinstance(exhibit, Chart) and exhibit.steps else 0


def _answer(study: AnyStudy, request: Request[Any], result: Any, finished: bool = True) -> Answer:
    behaviour = behaviour_of(study)
    notices = tuple(behaviour.notices(result))
    exhibits = [each for each in behaviour.exhibits if each.when(result)]
    exhibits.sort(key=lambda each: each.name != behaviour.main(result))
    return Answer(study, behaviour, request, result, exhibits, notices, finished)


def _key(study: AnyStudy, request: Request[Any]) -> Hashable:
    """Return a request's key in the cache. Instances are compared by the digests of their data."""
    instances = tuple(
        (each.id, each.name, each.test, each.data.digest, each.changes) for each in request.instances
    )
    return study.name, replace(request, instances=()), instances


def run(study: AnyStudy, request: Request[Any], work: Work, cache: Cache) -> Answer:
    """Run a study, or take its result from the cache. Results so far reach `work` as unfinished Answers."""
    inner = work.wrapping(lambda result: _answer(study, request, result, finished=False))
    result = cache.get(_key(study, request), lambda: behaviour_of(study).run(request, inner, cache))
    return _answer(study, request, result)


def refined(answer: Answer, work: Work, cache: Cache) -> Answer:
    """Return the answer with the study's slow extra, such as an optimum, if it has one."""
    study, request, refine = answer.study, answer.request, answer.behaviour.refine
    if refine is None:
        return answer
    result = refine(request, answer.result, work.wrapping(None), cache)
    return answer if result is answer.result else _answer(study, request, result)


def request_in(study: AnyStudy, workspace: Workspace) -> Request[Any]:
    """Return a study's request, or raise InputError if it has no instance."""
    request = study.request(workspace)
    if request is None:
        raise InputError(f"“{study.subject}” has no instance to work on.")
    return request


def solve(study: AnyStudy, workspace: Workspace, work: Work = INLINE, cache: Cache | None = None) -> Answer:
    """Run a study on a workspace to its finished and refined result."""
    cache = cache or Cache()
    return refined(run(study, request_in(study, workspace), work, cache), work, cache)

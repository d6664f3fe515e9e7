"""Opening examples, and moving through their steps and along a tour with Next and Back."""

from collections.abc import Callable
from functools import partial

from ddad_gui.panels.stage import Stage
from ddad_gui.shell.jobs import Job, cancel
from ddad_gui.shell.projects import Projects
from ddad_gui.shell.services import Services
from ddad_gui.shell.session import Visit
from ddad_gui.studies.study import Example
from ddad_gui.studies.tours import GALLERY, Tour, at_step
from ddad_gui.workspace.state import Workspace


class Guide:
    def __init__(
        self, services: Services, projects: Projects, stage: Stage, busy: Callable[[], bool]
    ) -> None:
        self._services, self._session, self._projects = services, services.session, projects
        self._stage, self._busy = stage, busy
        self._job: Job | None = None
        self._changed: dict[tuple[Tour, int], tuple[Visit, Workspace]] = {}
        """The stops that the user changed, as they were left, to come back to."""

    def open_example(self, example: Example) -> None:
        self.open_tour(GALLERY, [stop.example for stop in GALLERY.stops].index(example))

    def open_tour(self, tour: Tour, index: int = 0) -> None:
        self._open(tour, index, 0, by_clicker=False)

    def can_move(self, direction: int) -> bool:
        return bool(self._session.workspace.study) and (
            self._has_step(direction) or self._neighbour(direction) is not None
        )

    def move(self, direction: int) -> None:
        """One step on or back, or at the end of the steps one example."""
        if self._job in self._services.jobs.wanted:
            return
        visit, index = self._session.visit, self._neighbour(direction)
        if self._has_step(direction):
            self._stage.timeline.move_by(direction)
        # Until an example is drawn, its steps are unknown, and a second click must not skip them.
        elif visit and index is not None and not (visit.is_stepwise and self._busy() and not self._is_drawn):
            self._stage.timeline.pause()
            self._leave()
            if left := self._changed.pop((visit.tour, index), None):
                self._session.begin(left[0].opened, None, left[0])
                self._session.apply(lambda _: left[1])
            else:
                self._open(visit.tour, index, 0 if direction > 0 else -1, by_clicker=True)

    def reset(self) -> None:
        """Back to the example as it was opened, in a way that can be undone."""
        if visit := self._session.visit:
            self._session.apply(lambda _: visit.opened)

    @property
    def _is_drawn(self) -> bool:
        frame, workspace = self._stage.frame, self._session.workspace
        return bool(frame and frame.answer.request == frame.answer.study.request(workspace))

    def _has_step(self, direction: int) -> bool:
        """From the last step of an example that opens there, Back goes to the example before."""
        (behind, ahead), visit = self._stage.timeline.place, self._session.visit
        if direction > 0:
            return ahead > 0
        return behind > 0 and (ahead > 0 or not visit or visit.is_stepwise)

    def _neighbour(self, direction: int) -> int | None:
        visit = self._session.visit
        return (
            visit.index + direction
            if visit and 0 <= visit.index + direction < len(visit.tour.stops)
            else None
        )

    def _leave(self) -> None:
        if (visit := self._session.visit) and self._session.unsaved:
            self._changed[visit.tour, visit.index] = visit, self._session.workspace

    def _open(self, tour: Tour, index: int, step: int, by_clicker: bool) -> None:
        example = tour.stops[index].example

        def begin(built: Workspace) -> None:
            opened = at_step(built, step) if example.stepwise else built
            self._leave()
            self._changed.pop((tour, index), None)
            self._session.begin(opened, None, Visit(tour, index, opened))
            self._services.window.setFocus()

        def arrive(built: Workspace) -> None:
            if self._session.visit and (by_clicker or self._session.shows_example):
                begin(built)
            else:
                self._projects.guarded(partial(begin, built))

        cancel(self._job)
        self._job = self._services.jobs.start(
            lambda _: example.build(), arrive, f"Preparing “{example.title}”"
        )

"""Opening examples, and moving through their steps and along a tour with Next and Back."""

from collections.abc import Callable

from ddad_gui.panels.stage import Frame, Stage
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
        self._former_frame: Frame | None = None
        self._changed: dict[tuple[Tour, int], tuple[Visit, Workspace]] = {}
        """The stops that the user changed, as they were left, to come back to."""

    def open_example(self, example: Example) -> None:
        self.open_tour(GALLERY, [stop.example for stop in GALLERY.stops].index(example))

    def open_tour(self, tour: Tour, index: int = 0) -> None:
        self._changed.clear()
        self._open(tour, index, 0)

    def can_move(self, direction: int) -> bool:
        return bool(self._session.workspace.study) and (
            self._has_step(direction) or self._neighbour(direction) is not None
        )

    def move(self, direction: int) -> None:
        """One step on or back, or at the end of the steps one example."""
        # Until an example is drawn its steps are unknown, and a second click must not skip them.
        undrawn = self._busy() and self._stage.frame in (None, self._former_frame)
        visit, index = self._session.visit, self._neighbour(direction)
        if self._job in self._services.jobs.wanted or (visit and visit.is_stepwise and undrawn):
            return
        if self._has_step(direction):
            self._stage.timeline.move_by(direction)
        elif visit and index is not None:
            self._stage.timeline.pause()
            self._open(visit.tour, index, 0 if direction > 0 else -1)

    def reset(self) -> None:
        """Back to the example as it was opened, in a way that can be undone."""
        if visit := self._session.visit:
            self._session.apply(lambda _: visit.opened)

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

    def _open(self, tour: Tour, index: int, step: int) -> None:
        example, session = tour.stops[index].example, self._session

        def begin(built: Workspace) -> None:
            opened = at_step(built, step) if example.stepwise else built
            visit, left = self._changed.pop((tour, index), (Visit(tour, index, opened), opened))
            self._former_frame = self._stage.frame
            session.begin(visit.opened, None, visit)
            session.apply(lambda _: left)
            self._services.window.setFocus()

        def arrive(built: Workspace) -> None:
            self._services.window.setFocus()  # What is still being typed belongs to the last example.
            if not (session.visit and session.is_only_example):
                self._projects.guarded(lambda: begin(built))
                return
            if session.unsaved and (session.visit.tour, session.visit.index) != (tour, index):
                self._changed[session.visit.tour, session.visit.index] = session.visit, session.workspace
            begin(built)

        cancel(self._job)
        self._job = self._services.jobs.start(
            lambda _: example.build(), arrive, f"Preparing “{example.title}”"
        )

"""Opening examples, and moving through their steps and along a tour."""

from collections.abc import Callable
from dataclasses import replace

from ddad_gui.panels.stage import Frame, Stage
from ddad_gui.shell.jobs import Job, cancel
from ddad_gui.shell.services import Services
from ddad_gui.shell.session import Document, Visit
from ddad_gui.studies.study import Example
from ddad_gui.studies.tours.stops import Tour, at_step
from ddad_gui.workspace.state import Workspace


class Guide:
    """A `direction` is 1 for forwards and -1 for back."""

    def __init__(self, services: Services, stage: Stage, busy: Callable[[], bool]) -> None:
        self._services, self._session = services, services.session
        self._stage, self._busy = stage, busy
        self._job: Job | None = None
        self._previous_frame: Frame | None = None
        """What was on screen when the present example was opened."""

    def open_example(self, example: Example) -> None:
        self._open(example, None, 0, first_step=0)

    def open_tour(self, tour: Tour, index: int = 0, first_step: int = 0) -> None:
        self._open(tour.stops[index].example, tour, index, first_step)

    def can_move(self, direction: int) -> bool:
        return self._has_step(direction) or self.can_skip(direction)

    def can_skip(self, direction: int) -> bool:
        """Return whether a tour has another stop in that direction."""
        visit = self._session.visit
        return bool(visit and visit.tour and 0 <= visit.index + direction < len(visit.tour.stops))

    def move(self, direction: int) -> None:
        """Go one step, or at the end of the steps one stop. A paused tour is resumed."""
        # Until an example is drawn its steps are unknown, and a second click must not skip them.
        visit, undrawn = (
            self._session.visit,
            self._busy() and self._stage.frame in (None, self._previous_frame),
        )
        if self._job in self._services.jobs.active or (visit and visit.example.stepwise and undrawn):
            return
        if self._has_step(direction):
            self._stage.timeline.move_by(direction)
        elif visit and not self._session.shows_example:
            self.resume()
        else:
            self.skip(direction, first_step=0 if direction > 0 else -1)

    def skip(self, direction: int, first_step: int = 0) -> None:
        """Go to the next or the previous stop, whatever steps are left."""
        if (visit := self._session.visit) and visit.tour and self.can_skip(direction):
            self.open_tour(visit.tour, visit.index + direction, first_step)

    def resume(self) -> None:
        if visit := self._session.visit:
            self._session.show(visit.document)

    def close(self) -> None:
        """Leave the example or the tour, and go back to the user's work."""
        cancel(self._job)
        self._session.show_work(end_tour=True)

    def reset(self) -> None:
        """Go back to the example as it was opened, in a way that can be undone."""
        if (visit := self._session.visit) and self._session.shows_example:
            if visit.document.path is None:
                visit.document.baseline = visit.opened
            self._session.apply(lambda _: visit.opened)

    def _has_step(self, direction: int) -> bool:
        """Return whether the timeline can move. A stop that opens at its last step is left by Back too."""
        (behind, ahead), visit = self._stage.timeline.place, self._session.visit
        if direction > 0:
            return ahead > 0
        return behind > 0 and (ahead > 0 or not (visit and visit.tour) or visit.example.stepwise)

    def _open(self, example: Example, tour: Tour | None, index: int, first_step: int) -> None:
        """Build an example on a worker and show it, or show it as the user left it."""
        session = self._session

        def show(built: Workspace) -> None:
            self._services.window.setFocus()  # What is still being typed belongs to the last document.
            opened = at_step(built, first_step) if example.stepwise else built
            current = session.visit if session.visit and session.visit.example is example else None
            visit = (
                current or session.changed_examples.get(example) or Visit(example, Document(opened), opened)
            )
            self._previous_frame = self._stage.frame
            session.show_example(replace(visit, tour=tour, index=index), visit.document)

        self._stage.timeline.pause()
        self._services.problems.say(())
        cancel(self._job)
        self._job = self._services.jobs.start(lambda _: example.build(), show, f"Opening “{example.title}”")

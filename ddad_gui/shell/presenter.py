"""Keeping the screen in step with the workspace, through three kinds of job: run, draw and inspect."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from threading import Lock
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from ddad_gui.figure.model import Figure
from ddad_gui.figure.screen.prepared import Prepared, prepare
from ddad_gui.figure.theme import LIGHT, Theme
from ddad_gui.panels.block_views import Inspection
from ddad_gui.panels.inspector import Inspector
from ddad_gui.panels.stage import WORKING, Frame, Stage
from ddad_gui.shell.compiling import watch_compiler
from ddad_gui.shell.jobs import Job, Jobs, cancel
from ddad_gui.shell.session import Session
from ddad_gui.studies import running
from ddad_gui.studies.catalogue import STUDIES, behaviour_of
from ddad_gui.studies.running import Answer
from ddad_gui.studies.study import AnyStudy, Request
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Edit, Page, Workspace
from engine.errors import AlgorithmError, InputError
from engine.work import Work

_FADE_MS = 220
"""How long the old picture may stand unfaded, and how long a drag waits for its last change to show."""
_FIRST_PICTURE_MS = 2000
"""How long a drag waits instead if its last change needs a new run, so that a coarse picture can come."""
_ZOOM_PAUSE_MS = 150

_IMPORTING = Lock()
"""Threads that import parts of one package at once can deadlock, so jobs load their studies in turn."""


class Presenter(QObject):
    """A new request cancels all that belongs to the last one, so a stale result is never delivered."""

    asked = Signal()
    """A new result was requested."""
    shown = Signal()

    def __init__(
        self, session: Session, jobs: Jobs, stage: Stage, inspector: Inspector, stopped: Callable[[], None]
    ) -> None:
        super().__init__(session)
        self._session, self._jobs, self._stage, self._inspector = session, jobs, stage, inspector
        self._stopped = stopped
        self.cache, self.theme = Cache(), LIGHT
        self.answer: Answer | None = None
        self.code_error: AlgorithmError | None = None
        """What the user's algorithm raised in this run. The last figure then stays on the stage."""
        self._request: tuple[AnyStudy, Request[Any]] | None = None
        self._page: Page | None = None
        self._run: Job | None = None
        self._draw: Job | None = None
        self._inspect: Job | None = None
        self._inspected: object = None
        self._draw_again = False
        self._deferred: tuple[Edit, Hashable] | None = None
        self._fade_timer = self._timer(_FADE_MS, self._show_waiting)
        self._grey_out_timer = self._timer(2 * _FADE_MS, inspector.grey_out)
        self._picture_timer = self._timer(_FIRST_PICTURE_MS, self._apply_deferred)
        self._zoom_timer = self._timer(_ZOOM_PAUSE_MS, self._start_drawing)
        session.changed.connect(self._update)

    @property
    def busy(self) -> bool:
        return bool(self._run or self._draw or self._inspect or self._deferred or self._zoom_timer.isActive())

    def apply(self, edit: Edit, gesture: Hashable) -> None:
        """Apply an edit. A drag's edits are deferred while the last is being shown, or none would ever be."""
        if self._deferred and self._deferred[1] != gesture:
            self._apply_deferred()
        if (
            gesture is not None
            and (self._fade_timer.isActive() or self._picture_timer.isActive())
            and self._session.document.history.gesture == gesture
        ):
            edit(self._session.workspace)  # only to refuse now what would be refused later
            self._deferred = edit, gesture
        else:
            self._deferred = None
            self._session.apply(edit, gesture)

    def restyle(self, theme: Theme) -> None:
        self.theme, self._inspected = theme, None
        self._start_drawing()

    def resume(self) -> None:
        """Run the current study again, as after Cancel."""
        self._request = None
        self._update()

    def close(self) -> None:
        self._cancel_jobs()
        self._deferred = None

    def _timer(self, milliseconds: int, action: Callable[[], object]) -> QTimer:
        timer = QTimer(self, singleShot=True, interval=milliseconds)
        timer.timeout.connect(action)
        return timer

    def _apply_deferred(self) -> None:
        """Apply the drag's latest edit, unless something else has happened since."""
        deferred, self._deferred = self._deferred, None
        if deferred and deferred[1] == self._session.document.history.gesture:
            self._session.apply(*deferred)

    def _show_waiting(self) -> None:
        """Fade the old picture, since the new one is taking a while."""
        if self._stage.frame:
            self._stage.fade()
        else:
            self._stage.show_message(WORKING)
        if not self._picture_timer.isActive():
            self._apply_deferred()

    def _update(self) -> None:
        """Start whatever the changed workspace needs: a new run, or only a new drawing."""
        workspace = self._session.workspace
        study = STUDIES.get(workspace.study)
        request = study.request(workspace) if study else None
        asked = (study, request) if study and request else None
        before, self._page = self._page, workspace.page(study) if study else None
        if asked != self._request:
            self._start_run(asked)
        elif before and self._page and before != self._page:
            if before.chart != self._page.chart:
                cancel(self._draw)
                self._draw = None
                self._fade_timer.start()
            if replace(before, zoom=self._page.zoom) == self._page:
                self._zoom_timer.start()
            else:
                self._start_drawing()
        self._stage.follow_view()

    def _start_run(self, asked: tuple[AnyStudy, Request[Any]] | None) -> None:
        self._cancel_jobs()
        self.code_error = None
        self.asked.emit()
        frame, self._request = self._stage.frame, asked
        if asked is None or frame is None or frame.answer.study is not asked[0]:
            self._clear("")
        if asked is None:
            return
        study, request = asked
        cache = self.cache

        def run(work: Work) -> Answer:
            with _IMPORTING:
                behaviour_of(study)
                watch_compiler()
            work.check()
            return running.run(study, request, work, cache)

        self._fade_timer.start()
        self._grey_out_timer.start()
        if self._session.document.history.gesture is not None:
            self._picture_timer.start()
        self._run = self._jobs.start(
            run, self._finished, "Computing", failed=self._run_failed, partial=self._show, stopped=self._stop
        )

    def _cancel_jobs(self) -> None:
        cancel(self._run, self._draw, self._inspect)
        self._run = self._draw = self._inspect = self.answer = self._inspected = None
        for timer in (self._fade_timer, self._picture_timer, self._grey_out_timer, self._zoom_timer):
            timer.stop()

    def _clear(self, message: str, is_error: bool = False) -> None:
        """Show a message instead of a figure. After an error the inputs stay, so that it can be undone."""
        self._stage.show_message(message, is_error)
        self.shown.emit()
        self._inspector.show_blocks(Inspection.of(self._inspector.inputs if is_error else (), self.theme))

    def _finished(self, answer: Answer) -> None:
        """Show a finished result, and start any slow extra that refines it."""
        self._run = None
        self._show(answer)
        if answer.behaviour.refine:
            task = partial(running.refined, answer, cache=self.cache)
            self._run = self._jobs.start(
                task, self._refined, "Refining", failed=self._refining_failed, stopped=self._stop
            )

    def _refined(self, answer: Answer) -> None:
        self._run = None
        if answer is not self.answer:
            self._show(answer)

    def _refining_failed(self, error: Exception) -> None:
        self._run = None
        self._jobs.failed.emit(error)

    def _stop(self) -> None:
        """Handle the user's Cancel."""
        self._run = self._deferred = None
        if self.answer is None:
            self._cancel_jobs()
            self._clear("Cancelled before there was a result.")
        self._stopped()

    def _run_failed(self, error: Exception) -> None:
        self._cancel_jobs()
        expected = isinstance(error, InputError)
        self.code_error = error if isinstance(error, AlgorithmError) else None
        if self.code_error and self._stage.frame:
            self._stage.fade()
            self._inspector.grey_out()
            self.shown.emit()
        else:
            self._clear(str(error) if expected else "This could not be computed.", is_error=True)
        if not expected:
            self._jobs.failed.emit(error)
        self._apply_deferred()

    def _show(self, answer: Answer) -> None:
        self.answer = answer
        self._start_drawing()

    def _start_drawing(self) -> None:
        """Draw the figure on a worker. What changes meanwhile is drawn next, in its latest state."""
        self._draw_again = self._draw is not None
        if self.answer and self._draw is None:
            task = partial(
                _draw_frame, self.answer, self._session.workspace, self.theme, self._stage.figure.prepared
            )
            self._draw = self._jobs.start(task, self._drawn, failed=self._drawing_failed)

    def _drawn(self, frame: Frame) -> None:
        self._draw = None
        self._fade_timer.stop()
        self._picture_timer.stop()
        self._stage.show_frame(frame)
        self.shown.emit()
        self._start_inspecting(frame)
        if self._draw_again:
            self._start_drawing()
        self._apply_deferred()

    def _drawing_failed(self, error: Exception) -> None:
        """Show the error as an empty figure, so that the other figures stay within reach."""
        self._draw = None
        self._fade_timer.stop()
        self._picture_timer.stop()
        expected = isinstance(error, InputError)
        if answer := self.answer:
            empty = Figure([], str(error) if expected else "This figure could not be drawn.")
            self._stage.show_frame(
                Frame(answer, answer.scene(self._session.workspace), prepare(empty, self.theme), 0)
            )
        if not expected:
            self._jobs.failed.emit(error)
        if self._draw_again:
            self._start_drawing()
        self._apply_deferred()

    def _start_inspecting(self, frame: Frame) -> None:
        """Compute the inspector's blocks on a worker, unless only the zoom has changed."""
        subject = frame.answer, frame.scene.view, frame.scene.chart
        if subject == self._inspected:
            return
        self._inspected, theme = subject, self.theme
        cancel(self._inspect)
        if not self._grey_out_timer.isActive():
            self._grey_out_timer.start()

        def inspect(work: Work) -> Inspection:
            return Inspection.of(frame.answer.behaviour.inspect(replace(frame.scene, work=work)), theme)

        self._inspect = self._jobs.start(inspect, self._show_inspection, failed=self._inspecting_failed)

    def _show_inspection(self, inspection: Inspection) -> None:
        self._inspect = None
        self._grey_out_timer.stop()
        self._inspector.show_blocks(inspection)

    def _inspecting_failed(self, error: Exception) -> None:
        self._show_inspection(Inspection.of((), self.theme))
        self._jobs.failed.emit(error)


def _draw_frame(
    answer: Answer, workspace: Workspace, theme: Theme, last: Prepared | None, work: Work
) -> Frame:
    """Build the current figure or table, and prepare it for painting."""
    scene = answer.scene(workspace, work)
    shown = answer.draw(scene)
    content = prepare(shown, theme, last, work) if isinstance(shown, Figure) else shown
    return Frame(answer, answer.scene(workspace), content, answer.steps(scene))

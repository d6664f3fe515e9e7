"""Keeps the screen true to the workspace, through three kinds of job: run, draw and inspect."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from ddad_gui.figure.model import Figure
from ddad_gui.figure.screen.prepared import Prepared, prepare
from ddad_gui.figure.theme import LIGHT, Theme
from ddad_gui.panels.inspector import Inspection, Inspector
from ddad_gui.panels.stage import Frame, Stage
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

_PATIENCE_MS = 220
"""How long the old picture may stand unfaded, and how long a drag waits for its last change to show."""
_ZOOM_PAUSE_MS = 150


class Presenter(QObject):
    """A new request cancels all that belongs to the last one, so a stale result is never delivered."""

    asked = Signal()
    shown = Signal()

    def __init__(
        self, session: Session, jobs: Jobs, stage: Stage, inspector: Inspector, stopped: Callable[[], None]
    ) -> None:
        super().__init__(session)
        self._session, self._jobs, self._stage, self._inspector = session, jobs, stage, inspector
        self._stopped = stopped
        self.cache, self.theme = Cache(), LIGHT
        self.answer: Answer | None = None
        self._asked: tuple[AnyStudy, Request[Any]] | None = None
        self._page: Page | None = None
        self._run: Job | None = None
        self._draw: Job | None = None
        self._inspect: Job | None = None
        self._inspected: object = None
        self._draw_again = False
        self._held: tuple[Edit, Hashable] | None = None
        self._awaited = self._timer(_PATIENCE_MS, self._lose_patience)
        self._slow_inspector = self._timer(2 * _PATIENCE_MS, inspector.grey_out)
        self._zoom_pause = self._timer(_ZOOM_PAUSE_MS, self._start_drawing)
        session.changed.connect(self._follow)

    @property
    def busy(self) -> bool:
        return bool(self._run or self._draw or self._inspect or self._held or self._zoom_pause.isActive())

    def apply(self, edit: Edit, gesture: Hashable) -> None:
        """A drag's changes are let through only as fast as they can be shown, or none would ever finish."""
        if self._held and self._held[1] != gesture:
            self._release()
        if gesture is not None and self._awaited.isActive() and self._session.history.gesture == gesture:
            edit(self._session.workspace)  # only to refuse now what would be refused later
            self._held = edit, gesture
        else:
            self._held = None
            self._session.apply(edit, gesture)

    def restyle(self, theme: Theme) -> None:
        self.theme, self._inspected = theme, None
        self._start_drawing()

    def resume(self) -> None:
        self._asked = None
        self._follow()

    def close(self) -> None:
        self._abandon()
        self._held = None

    def _timer(self, milliseconds: int, action: Callable[[], object]) -> QTimer:
        timer = QTimer(self, singleShot=True, interval=milliseconds)
        timer.timeout.connect(action)
        return timer

    def _release(self) -> None:
        held, self._held = self._held, None
        if held and held[1] == self._session.history.gesture:
            self._session.apply(*held)

    def _lose_patience(self) -> None:
        if self._stage.frame:
            self._stage.veil()
        else:
            self._stage.show_message("Working…")
        self._release()

    def _follow(self) -> None:
        workspace = self._session.workspace
        study = STUDIES.get(workspace.study)
        request = study.request(workspace) if study else None
        asked = (study, request) if study and request else None
        before, self._page = self._page, workspace.page(study) if study else None
        if asked != self._asked:
            self._ask(asked)
        elif before and self._page and before != self._page:
            if before.chart != self._page.chart:
                cancel(self._draw)
                self._draw = None
                self._awaited.start()
            if replace(before, zoom=self._page.zoom) == self._page:
                self._zoom_pause.start()
            else:
                self._start_drawing()
        self._stage.follow_view()

    def _ask(self, asked: tuple[AnyStudy, Request[Any]] | None) -> None:
        self._abandon()
        self.asked.emit()
        frame, self._asked = self._stage.frame, asked
        if asked is None or frame is None or frame.answer.study is not asked[0]:
            self._clear("")
        if asked is None:
            return
        study, request = asked
        cache = self.cache

        def run(work: Work) -> Answer:
            behaviour_of(study)
            watch_compiler()
            work.check()
            return running.run(study, request, work, cache)

        self._awaited.start()
        self._slow_inspector.start()
        self._run = self._jobs.start(
            run, self._finished, "Computing", failed=self._refuse, partial=self._show, stopped=self._stop
        )

    def _abandon(self) -> None:
        cancel(self._run, self._draw, self._inspect)
        self._run = self._draw = self._inspect = self.answer = self._inspected = None
        for timer in (self._awaited, self._slow_inspector, self._zoom_pause):
            timer.stop()

    def _clear(self, message: str, refusal: bool = False) -> None:
        self._stage.show_message(message, refusal)
        self.shown.emit()
        self._inspector.show_blocks(Inspection.of(self._inspector.inputs if refusal else (), self.theme))

    def _finished(self, answer: Answer) -> None:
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
        self._run = None
        if self.answer is None:
            self._abandon()
            self._clear("Stopped before there was a result.")
        self._stopped()

    def _refuse(self, error: Exception) -> None:
        self._abandon()
        expected = isinstance(error, InputError)
        if isinstance(error, AlgorithmError) and self._stage.frame:
            self._stage.show_fault(str(error))
            self.shown.emit()
        else:
            self._clear(str(error) if expected else "This could not be computed.", refusal=True)
        if not expected:
            self._jobs.failed.emit(error)
        self._release()

    def _show(self, answer: Answer) -> None:
        self.answer = answer
        self._start_drawing()

    def _start_drawing(self) -> None:
        """One drawing at a time. What changes meanwhile is drawn next, in its latest state."""
        self._draw_again = self._draw is not None
        if self.answer and self._draw is None:
            task = partial(
                _frame, self.answer, self._session.workspace, self.theme, self._stage.figure.prepared
            )
            self._draw = self._jobs.start(task, self._drawn, failed=self._drawing_failed)

    def _drawn(self, frame: Frame) -> None:
        self._draw = None
        self._awaited.stop()
        self._stage.show_frame(frame)
        self.shown.emit()
        self._start_inspecting(frame)
        if self._draw_again:
            self._start_drawing()
        self._release()

    def _drawing_failed(self, error: Exception) -> None:
        """The other figures stay within reach."""
        self._draw = None
        self._awaited.stop()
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
        self._release()

    def _start_inspecting(self, frame: Frame) -> None:
        subject = frame.answer, frame.scene.view, frame.scene.chart
        if subject == self._inspected:
            return
        self._inspected, theme = subject, self.theme
        cancel(self._inspect)
        if not self._slow_inspector.isActive():
            self._slow_inspector.start()

        def inspect(work: Work) -> Inspection:
            return Inspection.of(frame.answer.behaviour.inspect(replace(frame.scene, work=work)), theme)

        self._inspect = self._jobs.start(inspect, self._show_inspection, failed=self._inspecting_failed)

    def _show_inspection(self, inspection: Inspection) -> None:
        self._inspect = None
        self._slow_inspector.stop()
        self._inspector.show_blocks(inspection)

    def _inspecting_failed(self, error: Exception) -> None:
        self._show_inspection(Inspection.of((), self.theme))
        self._jobs.failed.emit(error)


def _frame(answer: Answer, workspace: Workspace, theme: Theme, last: Prepared | None, work: Work) -> Frame:
    scene = answer.scene(workspace, work)
    shown = answer.draw(scene)
    content = prepare(shown, theme, last, work) if isinstance(shown, Figure) else shown
    return Frame(answer, answer.scene(workspace), content, answer.steps(scene))

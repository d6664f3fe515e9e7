"""The middle of a panel: the headline, the figure or table, its legend and its timeline."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from ddad_gui.figure.model import Pointer, Table
from ddad_gui.figure.screen.legend import Legend
from ddad_gui.figure.screen.pointing import Dragging, InteractiveFigure
from ddad_gui.figure.screen.prepared import Prepared
from ddad_gui.panels.banner import Banner
from ddad_gui.panels.host import Host
from ddad_gui.panels.table_view import TableView
from ddad_gui.panels.timeline import Timeline
from ddad_gui.panels.widgets import ElidedLabel, Switch, column, label, styled
from ddad_gui.studies.running import Answer
from ddad_gui.studies.study import AnyScene, Chart, Listing
from ddad_gui.workspace.state import Box, notices_of

WORKING = "Working…"


@dataclass(frozen=True, eq=False)
class Frame:
    """All that the stage shows at one moment. It is made on a worker."""

    answer: Answer
    scene: AnyScene
    content: Prepared | Table
    steps: int


class Stage(QFrame):
    """Shows a frame, and passes the pointer's gestures on to its chart."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        styled(self, "card")
        self._host = host
        self.frame: Frame | None = None
        self.headline, self.caption = ElidedLabel("headline", lines=2), ElidedLabel("MUTED")
        self._tabs_shown = True
        self.exhibits = Switch("Figures", "chip")
        self.exhibits.chosen.connect(self._choose_figure)
        self.figure, self.table, self.message = InteractiveFigure(self), TableView(), label(look="message")
        self.table.picked.connect(self._pick_row)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedWidget()
        for page in (self.message, self.figure, self.table):
            self._stack.addWidget(page)
        self._stack.setMinimumSize(200, 120)
        self.legend, self.timeline, self.notices = Legend(), Timeline(self._go_to_step), Banner("notice")
        self.error = Banner("problem")
        self._overlay = styled(QFrame(self), "veil")
        self._overlay.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        parts = (
            self.error,
            self.exhibits,
            self.headline,
            self.caption,
            self._stack,
            self.legend,
            self.notices,
            self.timeline,
        )
        layout = column(*parts, spacing=4, margin=10)
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)
        self.show_message("")

    def explain_wait(self, reason: str) -> None:
        """Say why there is no figure yet, if the stage is waiting for one."""
        if self.message.text() == WORKING:
            self.message.setText(reason)

    def show_message(self, text: str, is_error: bool = False) -> None:
        """Show a text instead of a figure."""
        self.frame = None
        styled(self.message, "refusal" if is_error else "message").setText(text)
        self._stack.setCurrentWidget(self.message)
        self.figure.show_figure(None, {})
        self.legend.show_figure(None)
        self.timeline.show_step(0, 0)
        hidden: tuple[QWidget, ...] = (
            self.exhibits,
            self.headline,
            self.caption,
            self.notices,
            self._overlay,
        )
        for part in hidden:
            part.hide()

    def show_frame(self, frame: Frame) -> None:
        old, self.frame = self.frame, frame
        answer, content = frame.answer, frame.content
        same_chart = old is not None and (old.answer.study, old.scene.chart) == (
            answer.study,
            frame.scene.chart,
        )
        self._overlay.hide()
        titles = {
            each.name: (each.title, each.hint or f"Show “{each.title}”.")
            for each in answer.listed(frame.scene.chart)
        }
        self.exhibits.offer(titles, frame.scene.chart)
        self.show_figure_tabs(self._tabs_shown)
        words = content if isinstance(content, Table) else content.figure
        for widget, text in ((self.headline, words.headline), (self.caption, words.caption)):
            # Within one figure the text's room only grows, so that the plots keep still under the pointer.
            widget.setVisible(bool(text) or (same_chart and widget.isVisible()))
            widget.say(text, steady=same_chart)
        if isinstance(content, Table):
            self.table.show_table(content)
            self._stack.setCurrentWidget(self.table)
        else:
            self._stack.setCurrentWidget(self.figure)
        prepared = None if isinstance(content, Table) else content
        self.figure.tip.setVisible(same_chart and self.figure.tip.isVisible())
        self.figure.show_figure(prepared, self._scene(frame).zoom)
        self.figure.arrows_move_crosshair = frame.steps <= 1
        self.legend.show_figure(prepared, steady=same_chart)
        if old is None or old.answer is not answer:
            self.notices.say(_notices(answer))
        self.follow_view()

    def show_figure_tabs(self, shown: bool) -> None:
        self._tabs_shown = shown
        self.exhibits.setVisible(shown and self.frame is not None and len(self.exhibits.buttons) > 1)

    def follow_view(self) -> None:
        """Update the zoom and the timeline's handle from the workspace at once, ahead of the next frame."""
        if self.frame:
            scene, steps = self._scene(self.frame), self.frame.steps
            if scene.zoom != self.figure.zoom:
                self.figure.show_zoom(scene.zoom)
            self.timeline.show_step(scene.step(steps) if steps else 0, steps)

    def fade(self) -> None:
        """Fade what is shown and ignore its gestures, since it is out of date."""
        self._overlay.setVisible(self.frame is not None)
        self._overlay.raise_()
        self.error.raise_()

    def hover(self, pointer: Pointer) -> str | None:
        chart, scene = self._chart()
        return chart.hover(scene, pointer) if chart.hover and not self._overlay.isVisible() else None

    def click(self, pointer: Pointer) -> None:
        chart, scene = self._chart()
        if chart.click and not self._overlay.isVisible():
            self._host.attempt(chart.click(scene, pointer))

    def start_drag(self, pointer: Pointer) -> Dragging | None:
        chart, scene = self._chart()
        drag = chart.grab(scene, pointer) if chart.grab and not self._overlay.isVisible() else None
        return (lambda to, gesture: self._host.attempt(drag(to), gesture)) if drag else None

    def zoom(self, boxes: Mapping[str, Box], gesture: Hashable) -> None:
        if frame := self.frame:
            self._host.apply(
                lambda workspace: workspace.with_zoom(frame.answer.study, frame.scene.chart, boxes), gesture
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self.figure.prepared:
            chart, scene = self._chart()
            if chart.delete and not self._overlay.isVisible():
                self._host.attempt(chart.delete(scene))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._overlay.setGeometry(self.rect())

    def _scene(self, frame: Frame) -> AnyScene:
        """Return the frame's scene, with the present workspace."""
        return replace(frame.scene, workspace=self._host.workspace)

    def _chart(self) -> tuple[Chart[Any, Any, Any], AnyScene]:
        """Return the chart on show and its scene. The figure reports gestures only while there is one."""
        assert self.frame
        chart = self.frame.answer.exhibit(self.frame.scene.chart)
        assert isinstance(chart, Chart)
        return chart, self._scene(self.frame)

    def _choose_figure(self, name: str) -> None:
        if frame := self.frame:
            self.timeline.pause()
            self._host.apply(lambda workspace: workspace.showing(frame.answer.study, name))

    def _go_to_step(self, step: int, gesture: Hashable) -> None:
        if frame := self.frame:
            self._host.attempt(frame.scene.set_step(-1 if step == frame.steps - 1 else step), gesture)

    def _pick_row(self, row: int) -> None:
        if self.frame and not self._overlay.isVisible():
            listing = self.frame.answer.exhibit(self.frame.scene.chart)
            if isinstance(listing, Listing) and listing.pick:
                self._host.attempt(listing.pick(self._scene(self.frame), row))


def _notices(answer: Answer) -> Sequence[str]:
    return [*answer.notices, *notices_of(answer.request.instances)]

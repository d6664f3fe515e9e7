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
from ddad_gui.panels.widgets import Switch, column, label, styled
from ddad_gui.studies.running import Answer
from ddad_gui.studies.study import AnyScene, Chart, Listing
from ddad_gui.workspace.state import Box, notices_of


@dataclass(frozen=True, eq=False)
class Frame:
    """All that the stage shows at one moment. It is made on a worker."""

    answer: Answer
    scene: AnyScene
    content: Prepared | Table
    steps: int


class Stage(QFrame):
    def __init__(self, host: Host) -> None:
        super().__init__()
        styled(self, "card")
        self._host = host
        self.frame: Frame | None = None
        self.headline, self.caption = label(look="headline"), label(look="MUTED")
        for text in (self.headline, self.caption):
            text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.exhibits = Switch("Figures", "chip")
        self.exhibits.chosen.connect(self._choose)
        self.figure, self.table, self.message = InteractiveFigure(self), TableView(), label(look="message")
        self.table.picked.connect(self._pick)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedWidget()
        for page in (self.message, self.figure, self.table):
            self._stack.addWidget(page)
        self._stack.setMinimumSize(200, 120)
        self.legend, self.timeline, self.notices = Legend(), Timeline(self._go), Banner("notice")
        self.fault = Banner("problem")
        self._veil = styled(QFrame(self), "veil")
        self._veil.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        parts = (
            self.fault,
            self.exhibits,
            self.headline,
            self.caption,
            self._stack,
            self.legend,
            self.timeline,
            self.notices,
        )
        layout = column(*parts, spacing=4, margin=10)
        layout.setStretchFactor(self._stack, 1)
        self.setLayout(layout)
        self.show_message("")

    def show_message(self, text: str, refusal: bool = False) -> None:
        """Instead of a figure."""
        self.frame = None
        styled(self.message, "refusal" if refusal else "message").setText(text)
        self._stack.setCurrentWidget(self.message)
        self.figure.show_figure(None, {})
        self.legend.show_figure(None)
        self.timeline.show_step(0, 0)
        hidden: tuple[QWidget, ...] = (self.exhibits, self.headline, self.caption, self.notices, self._veil)
        self.fault.say(())
        for part in hidden:
            part.hide()

    def show_fault(self, text: str) -> None:
        """Over the last good figure, which stays in view while the user mends their code."""
        self.fault.say([f"{text}\nThe figure below is the last that worked."])
        self.veil()
        styled(self._veil, "")

    def show_frame(self, frame: Frame) -> None:
        old, self.frame = self.frame, frame
        answer, content = frame.answer, frame.content
        same_chart = old is not None and (old.answer.study, old.scene.chart) == (
            answer.study,
            frame.scene.chart,
        )
        self._veil.hide()
        self.fault.say(())
        titles = {
            each.name: (each.title, each.hint or f"Show “{each.title}”.")
            for each in answer.listed(frame.scene.chart)
        }
        self.exhibits.offer(titles, frame.scene.chart)
        self.exhibits.setVisible(len(titles) > 1)
        words = content if isinstance(content, Table) else content.figure
        for widget, text in ((self.headline, words.headline), (self.caption, words.caption)):
            # Within one figure the text's room only grows, so that the plots keep still under the pointer.
            widget.setMinimumHeight(widget.height() if same_chart and widget.isVisible() else 0)
            widget.setVisible(bool(text or widget.minimumHeight()))
            widget.setText(text)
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

    def follow_view(self) -> None:
        """The zoom and the timeline's handle follow the workspace at once, ahead of the next frame."""
        if self.frame:
            scene, steps = self._scene(self.frame), self.frame.steps
            if scene.zoom != self.figure.zoom:
                self.figure.show_zoom(scene.zoom)
            self.timeline.show_step(scene.step(steps) if steps else 0, steps)

    def veil(self) -> None:
        """Fade what is shown, since it no longer answers to the controls."""
        styled(self._veil, "veil").setVisible(self.frame is not None)
        self._veil.raise_()
        self.fault.raise_()

    def hover(self, pointer: Pointer) -> str | None:
        chart, scene = self._chart()
        return chart.hover(scene, pointer) if chart.hover and not self._veil.isVisible() else None

    def click(self, pointer: Pointer) -> None:
        chart, scene = self._chart()
        if chart.click and not self._veil.isVisible():
            self._host.attempt(chart.click(scene, pointer))

    def start_drag(self, pointer: Pointer) -> Dragging | None:
        chart, scene = self._chart()
        drag = chart.grab(scene, pointer) if chart.grab and not self._veil.isVisible() else None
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
            if chart.delete and not self._veil.isVisible():
                self._host.attempt(chart.delete(scene))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._veil.setGeometry(self.rect())
        if event.oldSize().width() != event.size().width():
            self.headline.setMinimumHeight(0)
            self.caption.setMinimumHeight(0)

    def _scene(self, frame: Frame) -> AnyScene:
        return replace(frame.scene, workspace=self._host.workspace)

    def _chart(self) -> tuple[Chart[Any, Any, Any], AnyScene]:
        """The figure reports only while it shows a chart."""
        assert self.frame
        chart = self.frame.answer.exhibit(self.frame.scene.chart)
        assert isinstance(chart, Chart)
        return chart, self._scene(self.frame)

    def _choose(self, name: str) -> None:
        if frame := self.frame:
            self.timeline.pause()
            self._host.apply(lambda workspace: workspace.showing(frame.answer.study, name))

    def _go(self, step: int, gesture: Hashable) -> None:
        if frame := self.frame:
            self._host.attempt(frame.scene.set_step(-1 if step == frame.steps - 1 else step), gesture)

    def _pick(self, row: int) -> None:
        if self.frame and not self._veil.isVisible():
            listing = self.frame.answer.exhibit(self.frame.scene.chart)
            if isinstance(listing, Listing) and listing.pick:
                self._host.attempt(listing.pick(self._scene(self.frame), row))


def _notices(answer: Answer) -> Sequence[str]:
    return [*answer.notices, *notices_of(answer.request.instances)]

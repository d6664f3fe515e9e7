"""The inspector: a study's blocks as widgets, which are reused as the selection changes."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Signal
from PySide6.QtGui import (
    QCursor,
)
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from ddad_gui.figure.theme import Theme
from ddad_gui.panels.block_views import VIEWS, ActionView, BlockView, InputView, Inspection
from ddad_gui.panels.host import Host
from ddad_gui.panels.widgets import (
    discard,
)
from ddad_gui.studies.blocks import (
    Block,
    Button,
    Copy,
    Output,
    SourceLine,
)


class Inspector(QWidget):
    line_changed = Signal(object)
    """The SourceLine on show, or None."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self.setAccessibleName("Inspector")
        self.pane: QScrollArea | None = None
        """The pane that it scrolls in."""
        self._pinned: tuple[BlockView, int] | None = None
        """The button that was last clicked and its height in the window, until the pointer leaves."""
        self._host = host
        self._theme: Theme | None = None
        self.views: list[BlockView] = []
        self._places: dict[BlockView, tuple[int, int, int, int]] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(5)
        for side in (0, 1):
            self._grid.setColumnStretch(side, 1)

    def show_blocks(self, inspection: Inspection) -> None:
        """Show these blocks, in the existing widgets of their kinds where there are any."""
        unused, self.views = self.views, []
        old_places, self._places = self._places, {}
        for block, place in zip(inspection.blocks, self._arranged(inspection.blocks), strict=True):
            kind = VIEWS[type(block)]
            # A button keeps its widget, and with that the focus.
            name = getattr(block, "label", None) if kind is ActionView else None
            alike = (each for each in unused if type(each) is kind and (not name or each.block.label == name))
            view = next(alike, None)
            if view is None:
                view = kind(self._host)
                if isinstance(view, ActionView):
                    view.pressed.connect(partial(self._pin, view))
            else:
                unused.remove(view)
            self._places[view] = place
            if old_places.get(view) != place:
                self._grid.addWidget(view, *place)
            if view.block != block or inspection.theme is not self._theme:
                view.block = block
                view.fill(inspection)
            view.setEnabled(True)
            self.views.append(view)
        for view in unused:
            self._grid.removeWidget(view)
            discard(view)
        self._theme = inspection.theme
        self._keep_pinned_button_still()
        self.line_changed.emit(
            next((each for each in inspection.blocks if isinstance(each, SourceLine)), None)
        )

    def leaveEvent(self, event: QEvent) -> None:
        self._pinned = None
        self._keep_pinned_button_still()

    def _pin(self, view: BlockView) -> None:
        if self.rect().contains(self.mapFromGlobal(QCursor.pos())):
            self._pinned = view, view.mapTo(self.window(), view.contentsRect().topLeft()).y()

    def _keep_pinned_button_still(self) -> None:
        """Keep a clicked button in place, by padding if it would rise or scrolling if it would sink."""
        if self.pane is None or (content := self.pane.widget()) is None:
            return
        for view in self.views:
            view.setContentsMargins(0, 0, 0, 0)
        if self._pinned is None or self._pinned[0] not in self.views:
            content.setMinimumHeight(0)
            return
        (pinned, wanted), bar = self._pinned, self.pane.verticalScrollBar()
        for view in self.views:
            view.show()
        # There must be room to scroll, however short the content is.
        content.setMinimumHeight(content.heightForWidth(content.width()) + 2 * self.pane.height())
        for _ in range(3):  # Each pass lays out one level of the nested widgets.
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        scroll = bar.value() + pinned.mapTo(self.window(), QPoint()).y() - wanted
        bar.setValue(max(scroll, 0))
        for view in self.views:
            if self._places[view][0] == self._places[pinned][0]:
                view.setContentsMargins(0, max(-scroll, 0), 0, 0)

    def grey_out(self) -> None:
        """Show that the blocks are out of date. The inputs stay usable, or a slow redraw would end a drag."""
        for view in self.views:
            view.setEnabled(isinstance(view, InputView))

    @property
    def inputs(self) -> list[Block]:
        return [view.block for view in self.views if isinstance(view, InputView)]

    def _arranged(self, blocks: Sequence[Block]) -> list[tuple[int, int, int, int]]:
        """Return each block's row, column and spans. Two short buttons in succession share a row."""
        places: list[tuple[int, int, int, int]] = []
        room, waiting = self.width() / 2 - 26, False
        for line, block in enumerate(blocks):
            short = (
                isinstance(block, Button | Copy | Output)
                and self.fontMetrics().horizontalAdvance(block.label) < room
            )
            if short and waiting:
                places[-1:] = [(line - 1, 0, 1, 1), (line - 1, 1, 1, 1)]
            else:
                places.append((line, 0, 1, 2))
            waiting = short and not waiting
        return places

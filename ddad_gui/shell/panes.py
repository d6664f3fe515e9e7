"""The layout of the window: which panes are visible, and how wide they are."""

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtGui import QFontMetrics, QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from ddad_gui.panels.widgets import column
from ddad_gui.panels.workbench import Workbench

_SIDEBAR_LINES, _CODE_LINES, _FIGURE_LINES, _RIGHT_LINES = 15, 48, 34, 19
"""The widths that the panes need, in heights of a line."""


def _line_height() -> int:
    return QFontMetrics(QGuiApplication.font()).height()


class Panes(QWidget):
    """A tool bar over the panes, and a status line under them. On the left, the sidebar is above the code."""

    def __init__(
        self, tool_bar: QWidget, sidebar: QWidget, editor: QWidget, workbench: Workbench, status: QWidget
    ) -> None:
        super().__init__()
        self._tool_bar, self._sidebar, self._editor, self._workbench = tool_bar, sidebar, editor, workbench
        self._figure_only = self._large_text = False
        self._sidebar_wanted: bool | None = None
        """None leaves it to the room that there is."""
        self._left = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._left.addWidget(sidebar)
        self._left.addWidget(editor)
        self._left.setStretchFactor(1, 1)
        editor.hide()
        self.splitter = QSplitter()
        self.splitter.addWidget(self._left)
        self.splitter.addWidget(workbench)
        self.splitter.setCollapsible(1, False)
        self.splitter.setStretchFactor(1, 1)
        self.splitter.setContentsMargins(3, 0, 3, 0)
        layout = column(tool_bar, self.splitter, status, spacing=4)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_panes(self, figure_only: bool, with_code: bool) -> None:
        self._figure_only = figure_only
        self._tool_bar.setVisible(not figure_only)
        if with_code == self._editor.isHidden():
            self._editor.setVisible(with_code)
            self.fit()
        self._show_left()

    def toggle_sidebar(self) -> None:
        self._sidebar_wanted = self._sidebar.isHidden()
        self._show_left()

    def follow_text_size(self, scale: float) -> None:
        self._large_text = scale > 1
        self.fit()

    def fit(self) -> None:
        """Give the side panes the widths that the font needs, as far as the figure can spare them."""
        line, width, with_code = _line_height(), self.window().width(), not self._editor.isHidden()
        left = min(_CODE_LINES * line, width // 3) if with_code else _SIDEBAR_LINES * line
        right = min((_RIGHT_LINES - 2 * with_code) * line, width * 3 // 10)
        self._show_left()
        # A splitter gives all the room that is left to the pane that stretches.
        self._left.setSizes([12 * line, 1])
        self.splitter.setSizes([left, 1])
        self._workbench.splitter.setSizes([1, right])

    def save_sizes(self, preferences: QSettings) -> None:
        """Remember the widths of the panes, unless the code has changed them."""
        if self._editor.isHidden():
            preferences.setValue("left pane", self.splitter.saveState())
            preferences.setValue("right pane", self._workbench.splitter.saveState())

    def restore_sizes(self, preferences: QSettings) -> None:
        self.fit()
        for key, splitter in ("left pane", self.splitter), ("right pane", self._workbench.splitter):
            if isinstance(state := preferences.value(key), QByteArray):
                splitter.restoreState(state)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_left() if self._editor.isHidden() else self.fit()

    def _show_left(self) -> None:
        """Show the sidebar unless large text needs its room, and the left pane if anything is in it."""
        has_room = (_SIDEBAR_LINES + _FIGURE_LINES + _RIGHT_LINES) * _line_height() <= self.window().width()
        wanted = (has_room or not self._large_text) if self._sidebar_wanted is None else self._sidebar_wanted
        self._sidebar.setVisible(wanted)
        self._left.setVisible((wanted or not self._editor.isHidden()) and not self._figure_only)

"""Small widgets that show any text as it stands, never as markup."""

import html
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QButtonGroup,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

Widget = TypeVar("Widget", bound=QWidget)
Box = TypeVar("Box", bound=QBoxLayout)
Part = QWidget | QLayout | None
"""None is a stretch."""


def tooltip(text: str) -> str:
    """Qt reads a tooltip as HTML if it looks like it, so this one always is."""
    return f"<p>{html.escape(text).replace(chr(10), '<br>')}</p>" if text else ""


def described(widget: Widget, name: str, help: str) -> Widget:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(help)
    widget.setToolTip(tooltip(help))
    return widget


def styled(widget: Widget, look: str) -> Widget:
    """`look` names a rule of the style sheet."""
    if widget.property("look") != look:
        widget.setProperty("look", look)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
    return widget


def label(text: str = "", look: str = "", wrap: bool = True) -> QLabel:
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    widget.setIndent(0)
    if wrap:
        # One long word must not widen the window.
        widget.setMinimumWidth(1)
    return styled(widget, look)


def without_mnemonic(text: str) -> str:
    return text.replace("&", "&&")


def button(text: str, help: str, action: Callable[[], object] | None = None, look: str = "") -> QPushButton:
    widget = described(QPushButton(without_mnemonic(text), autoDefault=False), text, help)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if action:
        widget.clicked.connect(lambda: action())
    return styled(widget, look)


def _filled(layout: Box, parts: tuple[Part, ...], spacing: int, margin: int) -> Box:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def row(*parts: Part, spacing: int = 6, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margin)


def column(*parts: Part, spacing: int = 6, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margin)


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class _Scrolling(QScrollArea):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows belong to the timeline, and the pane follows the focus anyway."""
        event.ignore()


def scrolling(content: QWidget) -> QScrollArea:
    area = _Scrolling(widgetResizable=True)
    area.setWidget(content)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    # The bar keeps its room while it is idle. One that came and went could resize the content without end.
    area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    bar = area.verticalScrollBar()
    bar.setEnabled(bar.maximum() > 0)
    bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
    return area


def let_go(widget: QWidget) -> None:
    """Give the keys back to the window, while Tab goes on from here."""
    if (parent := widget.parentWidget()) and widget.isAncestorOf(widget.window().focusWidget() or parent):
        parent.setFocus()


def discard(widget: QWidget) -> None:
    let_go(widget)
    widget.hide()
    widget.deleteLater()


class ShortLabel(QLabel):
    """One line, cut short to fit, with the whole text as its tooltip."""

    def __init__(self, look: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        styled(self, look)

    def say(self, text: str) -> None:
        if text != self.text():
            self.setText(text)
            self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(
            self.text().replace("\n", " "), Qt.TextElideMode.ElideRight, self.width()
        )
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class Switch(QWidget):
    """A row or a column of buttons, of which one is down."""

    chosen = Signal(str)

    def __init__(self, name: str, look: str, upright: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._look = look
        self._options: Mapping[str, tuple[str, str]] = {}
        self.buttons: dict[str, QPushButton] = {}
        self._group = QButtonGroup(self)
        self._row = column(spacing=1) if upright else row(*[None] * (look == "chip"), spacing=2)
        self.setLayout(self._row)

    def move_on(self, places: int) -> None:
        keys = list(self.buttons)
        for index, key in enumerate(keys):
            if self.buttons[key].isChecked() and self.isVisible():
                self.chosen.emit(keys[(index + places) % len(keys)])
                return

    def offer(self, options: Mapping[str, tuple[str, str]], current: str) -> None:
        """`options` has a title and a tooltip for each key."""
        if list(options.items()) != list(self._options.items()):
            for old in self.buttons.values():
                self._group.removeButton(old)
                discard(old)
            self._options, self.buttons = options, {}
            for index, (key, (title, help)) in enumerate(options.items()):
                self.buttons[key] = choice = button(title, help, partial(self.chosen.emit, key), self._look)
                choice.setCheckable(True)
                choice.setMinimumWidth(24)
                self._group.addButton(choice)
                self._row.insertWidget(index, choice)
        if current in self.buttons:
            self.buttons[current].setChecked(True)

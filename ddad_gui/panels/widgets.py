"""Small widgets and layout helpers. They show any text as it stands, never as markup."""

import html
from collections.abc import Callable, Iterator, Mapping
from functools import cmp_to_key, partial
from typing import TypeVar

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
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
"""An item of a row or a column. None is a stretch."""


def tooltip(text: str) -> str:
    """Return a text as HTML. Qt reads a tooltip as HTML if it looks like it, so each is made so."""
    return f"<p>{html.escape(text).replace(chr(10), '<br>')}</p>" if text else ""


def with_help(widget: Widget, name: str, help: str) -> Widget:
    """Give a widget its accessible name and its tooltip, and return it."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(help)
    widget.setToolTip(tooltip(help))
    return widget


def styled(widget: Widget, look: str) -> Widget:
    """Give a widget the rule of the style sheet that `look` names, and return it."""
    if widget.property("look") != look:
        widget.setProperty("look", look)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
    return widget


def label(text: str = "", look: str = "", wrap: bool = True) -> QLabel:
    """Return a label of plain text that can be selected."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    widget.setIndent(0)
    if wrap:
        # One long word must not widen the window.
        widget.setMinimumWidth(1)
    return styled(widget, look)


def without_mnemonic(text: str) -> str:
    """Escape each &, which Qt would take to mark a shortcut letter."""
    return text.replace("&", "&&")


class _Button(QPushButton):
    """Enter presses it too, as it does a card or a row of a list."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def button(text: str, help: str, action: Callable[[], object] | None = None, look: str = "") -> QPushButton:
    """Return a button that a click does not give the focus to, so that the keys stay where they were."""
    widget = with_help(_Button(without_mnemonic(text), autoDefault=False), text, help)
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


def widget_with(layout: QLayout) -> QWidget:
    """Return a widget with this layout."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class _Scrolling(QScrollArea):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Leave the arrows to the timeline. The pane follows the focus anyway."""
        event.ignore()

    def follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if new and new.focusPolicy() & Qt.FocusPolicy.TabFocus and self.isAncestorOf(new):
            self.ensureWidgetVisible(new, 0, 10)


def scrolling(content: QWidget) -> QScrollArea:
    """Return a pane that scrolls its content up and down."""
    area = _Scrolling(widgetResizable=True)
    area.setWidget(content)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    # The bar keeps its room while it is idle. One that came and went could resize the content without end.
    area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
    QApplication.instance().focusChanged.connect(area.follow_focus)  # type: ignore[union-attr]
    bar = area.verticalScrollBar()
    bar.setEnabled(bar.maximum() > 0)
    bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
    return area


def release_focus(widget: QWidget) -> None:
    """Move the focus out of a widget to its parent, so that keys reach the window and Tab goes on."""
    if (parent := widget.parentWidget()) and widget.isAncestorOf(widget.window().focusWidget() or parent):
        parent.setFocus()


def in_reading_order(parent: QWidget) -> Iterator[QWidget]:
    """Yield the visible widgets that Tab can reach, each pane from top to bottom and left to right."""

    def compare(one: QWidget, other: QWidget) -> int:
        side_by_side = one.y() < other.geometry().bottom() and other.y() < one.geometry().bottom()
        return one.x() - other.x() if side_by_side else one.y() - other.y()

    children = [each for each in parent.children() if isinstance(each, QWidget)]
    for child in sorted(
        (each for each in children if each.isVisible() and not each.isWindow()), key=cmp_to_key(compare)
    ):
        if child.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield child
        else:
            yield from in_reading_order(child)


def discard(widget: QWidget) -> None:
    """Hide and delete a widget."""
    release_focus(widget)
    widget.hide()
    widget.deleteLater()


class ElidedLabel(QLabel):
    """A label of at most so many lines. What does not fit is in its tooltip, and a click shows it."""

    def __init__(self, look: str = "", lines: int = 1) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.lines = lines
        self._least_lines, self._expanded = 1, False
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        styled(self, look)

    @property
    def is_cut(self) -> bool:
        return self.fontMetrics().horizontalAdvance(self._wrapped()[-1]) > self.width()

    def say(self, text: str, steady: bool = False) -> None:
        """Show a text. With `steady` the label does not get lower, so that what is below it keeps still."""
        self._least_lines = max(self._least_lines, len(self._wrapped())) if steady else 1
        self._expanded &= steady or text == self.text()
        if text != self.text():
            self.setText(text)
            self.setToolTip(tooltip(text) if self.is_cut else "")
        if self.sizeHint().height() != self.height():
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(0, max(len(self._wrapped()), self._least_lines) * self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._least_lines = 1
            self.setToolTip(tooltip(self.text()) if self.is_cut else "")
            self.updateGeometry()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._expanded, self._least_lines = self.is_cut, 1
        self.updateGeometry()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        *lines, last = self._wrapped()
        lines.append(self.fontMetrics().elidedText(last, Qt.TextElideMode.ElideRight, self.width()))
        with QPainter(self) as painter:
            for index, line in enumerate(lines):
                painter.drawText(0, self.fontMetrics().ascent() + index * self.fontMetrics().height(), line)

    def _wrapped(self) -> list[str]:
        """Break the text into lines. The last that is allowed takes all the rest."""
        lines, metrics = [""], self.fontMetrics()
        for word in self.text().split():
            joined = f"{lines[-1]} {word}".lstrip()
            is_last = len(lines) >= self.lines and not self._expanded
            if is_last or not lines[-1] or metrics.horizontalAdvance(joined) <= self.width():
                lines[-1] = joined
            else:
                lines.append(word)
        return lines


class Switch(QWidget):
    """A row or a column of buttons, of which one is down."""

    chosen = Signal(str)

    def __init__(self, name: str, look: str, vertical: bool = False) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._look = look
        self._options: Mapping[str, tuple[str, str]] = {}
        self.buttons: dict[str, QPushButton] = {}
        self._group = QButtonGroup(self)
        self._row = row(*[None] * (not vertical), spacing=2)
        self.setLayout(self._row)
        self.set_vertical(vertical)

    def set_vertical(self, vertical: bool) -> None:
        directions = QBoxLayout.Direction
        self._row.setDirection(directions.TopToBottom if vertical else directions.LeftToRight)

    def move_on(self, places: int) -> None:
        """Choose the button so many places further on, wrapping round."""
        keys = list(self.buttons)
        for index, key in enumerate(keys):
            if self.buttons[key].isChecked():
                self.chosen.emit(keys[(index + places) % len(keys)])
                return

    def offer(self, options: Mapping[str, tuple[str, str]], current: str) -> None:
        """Show a button for each key of `options`, which gives its title and tooltip."""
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

"""The area above the figure in which a small instance is typed: a grid of costs, or two words."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QFrame,
    QHeaderView,
    QSizePolicy,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from ddad_gui.panels.editors import Field, parse, spell
from ddad_gui.panels.host import Host
from ddad_gui.panels.widgets import button, column, label, release_focus, row, styled, widget_with, with_help
from ddad_gui.studies.alignment import typed_pair
from ddad_gui.studies.alignment.settings import ALIGN, is_word_pair
from ddad_gui.studies.matching import grid
from ddad_gui.studies.matching.settings import MATCH, fits_grid
from ddad_gui.studies.study import AnyStudy
from ddad_gui.workspace.state import Edit, Instance
from engine.errors import InputError
from engine.instances import Costs, Sequences

Submit = Callable[[Callable[[], Edit], object], None]
"""Takes a function that gives the edit or refuses it, and the gesture."""

_MOST_HEIGHT = 0.25
"""The share of the window's height that the grid may take."""


def _pasted_cell(event: QKeyEvent) -> str:
    """Return the clipboard's text if this key pastes it and it is a single cell, and otherwise ""."""
    text = QGuiApplication.clipboard().text().strip() if event.matches(QKeySequence.StandardKey.Paste) else ""
    return "" if "\n" in text or "\t" in text else text


class CostGrid(QTableWidget):
    """A table of costs to type in. Its first row and column hold the names."""

    def __init__(self, submit: Submit) -> None:
        super().__init__()
        with_help(self, "Costs", "Type a cost or a name. An empty cell forbids the pair.")
        self._submit = submit
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFrameShape(QFrame.Shape.NoFrame)
        for header in self.horizontalHeader(), self.verticalHeader():
            header.hide()
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.itemChanged.connect(lambda item: submit(partial(self._typed, item), None))

    def show_costs(self, costs: Costs) -> None:
        rows, columns = grid.names(costs)
        cells = [["", *columns]] + [
            [name, *(spell(cost).replace("∞", "") for cost in line)]
            for name, line in zip(rows, costs.matrix().tolist(), strict=True)
        ]
        with QSignalBlocker(self):
            self.setRowCount(len(cells))
            self.setColumnCount(len(cells[0]))
            for down, line in enumerate(cells):
                for across, text in enumerate(line):
                    self._cell(down, across).setText(text)
        self._fit_cells()

    def sizeHint(self) -> QSize:
        fitting = max(int(_MOST_HEIGHT * self.window().height()) // max(self.rowHeight(0), 1), 3)
        return QSize(100, min(self.rowCount(), fitting) * self.rowHeight(0) + 12)

    def event(self, event: QEvent) -> bool:
        """Keep Esc, and the pasting of one cell, from the window's menus."""
        asks = event.type() == QEvent.Type.ShortcutOverride
        if (
            asks
            and isinstance(event, QKeyEvent)
            and (event.key() == Qt.Key.Key_Escape or _pasted_cell(event))
        ):
            event.accept()
            return True
        return super().event(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit_cells()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Edit a cell or move on, and keep these keys from the timeline."""
        if self.state() == QAbstractItemView.State.EditingState:
            super().keyPressEvent(event)
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and (item := self.currentItem()):
            item.setText("")
        elif (text := _pasted_cell(event)) and (item := self.currentItem()):
            item.setText(text)
        elif event.key() == Qt.Key.Key_Escape:
            release_focus(self)
        elif event.key() == Qt.Key.Key_Space:
            event.ignore()
            return
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._next_cell(1)
        else:
            super().keyPressEvent(event)
        event.accept()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return self._next_cell(1 if forwards else -1) or QWidget.focusNextPrevChild(self, forwards)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        hints = QAbstractItemDelegate.EndEditHint
        super().closeEditor(editor, hints.NoHint)
        if hint in (hints.SubmitModelCache, hints.EditNextItem, hints.EditPreviousItem):
            self._next_cell(-1 if hint == hints.EditPreviousItem else 1)

    def _next_cell(self, direction: int) -> bool:
        """Go to the next or previous cell in reading order. Return whether there is one."""
        down, across, width = self.currentRow(), self.currentColumn(), self.columnCount() - 1
        if down > 0 and across > 0:
            down, across = (each + 1 for each in divmod((down - 1) * width + across - 1 + direction, width))
            inside = 0 < down < self.rowCount()
        else:
            down, across = (down + direction, 0) if down else (0, across + direction)
            inside = down + across > 0 and down < self.rowCount() and across <= width
        if inside:
            self.setCurrentCell(down, across)
        return inside

    def _cell(self, down: int, across: int) -> QTableWidgetItem:
        """Return a cell's item, creating it if need be."""
        item = self.item(down, across)
        if item is None:
            item = QTableWidgetItem()
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
            if not (down and across):
                item.setForeground(self.palette().placeholderText())
            if not (down or across):
                item.setFlags(Qt.ItemFlag.NoItemFlags)
            self.setItem(down, across, item)
        return item

    def _fit_cells(self) -> None:
        line = self.fontMetrics().height()
        self.verticalHeader().setMinimumSectionSize(line)
        self.verticalHeader().setDefaultSectionSize(line + 6)
        for across in range(self.columnCount()):
            self.setColumnWidth(across, max(self.sizeHintForColumn(across) + line // 2, 3 * line))
        self.updateGeometry()

    def _typed(self, item: QTableWidgetItem) -> Edit:
        """Return the edit that sets the cost or the name that was typed into a cell."""
        down, across, text = item.row(), item.column(), item.text().strip()
        if down and across:
            return grid.setting_cost(down - 1, across - 1, parse(text or "inf", float))
        return grid.renaming(int(not down), down + across - 1, text)


class TypingArea(QFrame):
    def __init__(self, host: Host) -> None:
        super().__init__()
        styled(self, "card")
        self._host = host
        self._shown: Instance | None = None
        self._study: AnyStudy = MATCH
        self.grid, self.error = CostGrid(self._submit), label(look="BAD")
        self.sizes = {
            (side, amount): button(
                sign, f"One {noun} {'more' if amount > 0 else 'fewer'}.", partial(self._grow, side, amount)
            )
            for side, noun in enumerate(("row", "column"))
            for sign, amount in (("−", -1), ("+", 1))
        }
        self.words = [with_help(Field(), name, "Letters only.") for name in ("First word", "Second word")]
        for field in self.words:
            field.entered.connect(lambda field=field: self._submit(self._typed_words, field.gesture))
        sizes = (
            row(None, label(name, wrap=False), self.sizes[side, -1], self.sizes[side, 1], spacing=3)
            for side, name in enumerate(("Rows", "Columns"))
        )
        costs = row(self.grid, column(*sizes, None, spacing=3))
        costs.setStretch(0, 1)
        self._costs = widget_with(costs)
        self._pair = widget_with(row(self.words[0], label("against", wrap=False), self.words[1]))
        done = button("Done", "Close the editor. The instance stays.", self._close)
        top = row(self._costs, self._pair, column(done, None))
        top.setStretch(0, 1)
        top.setStretch(1, 1)
        self.setLayout(column(top, self.error, spacing=2, margin=8))
        self.hide()

    def refresh(self, study: AnyStudy | None) -> None:
        """Show the study's instance if it is being edited and is small enough, and otherwise hide."""
        workspace, before = self._host.workspace, self._shown
        wanted = study in (MATCH, ALIGN) and study and workspace.view(study).editing
        request = study.request(workspace) if study and wanted else None
        self._shown = shown = request.instances[0] if request else None
        if shown and not (fits_grid(shown.data) or is_word_pair(shown.data)):
            self._shown = shown = None
        if shown is None:
            release_focus(self)
        self.setVisible(shown is not None)
        if study and shown and shown is not before:
            self._study = study
            self._fill(shown)
            self.error.hide()
            if before is None or before.id != shown.id:
                self._focus()

    def _fill(self, instance: Instance) -> None:
        data = instance.data
        self._costs.setVisible(isinstance(data, Costs))
        self._pair.setVisible(isinstance(data, Sequences))
        if isinstance(data, Costs):
            self.grid.show_costs(data)
        elif isinstance(data, Sequences):
            for field, word in zip(self.words, data.rows, strict=True):
                field.show_value(word)

    def _focus(self) -> None:
        if self._study is MATCH:
            self.grid.setCurrentCell(1, 1)
            self.grid.setFocus()
            QTimer.singleShot(0, self, lambda: self.grid.scrollTo(self.grid.model().index(0, 0)))
        else:
            self.words[0].setFocus()
            self.words[0].selectAll()

    def _grow(self, side: int, amount: int) -> None:
        self._submit(partial(grid.growing, side, amount), None)

    def _typed_words(self) -> Edit:
        return typed_pair.replace_words(*(field.text() for field in self.words))

    def _submit(self, edit: Callable[[], Edit], gesture: object) -> None:
        """Apply an edit, or show why it is refused."""
        try:
            self._host.apply(edit(), gesture)
        except InputError as error:
            self.error.setText(str(error))
            self.error.show()
        else:
            self.error.hide()
        # A refused cell goes back to what the result is for.
        if self._shown and isinstance(self._shown.data, Costs):
            self._fill(self._shown)

    def _close(self) -> None:
        self._host.apply(lambda workspace: workspace.with_view(self._study, editing=False))

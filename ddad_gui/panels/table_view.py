"""A study's table, sortable by any column."""

import math
import re
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QFrame, QTableView

from ddad_gui.figure.data import csv_text
from ddad_gui.figure.model import Cell, Table
from engine.words import fixed, number

Index = QModelIndex | QPersistentModelIndex

_ROOT = QModelIndex()
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ROWS_MEASURED, _ROWS_READ = 40, 400
_DIGITS = 6


def _decimals(cells: Sequence[Cell]) -> int:
    """Return as many decimals as a column's numbers need to line up, within six digits of the largest."""
    sizes = [abs(cell) for cell in cells if isinstance(cell, float) and math.isfinite(cell)]
    most = _DIGITS - len(f"{max(sizes, default=0):.0f}")
    return next(
        (each for each in range(most) if all(round(size, each) == size for size in sizes)), max(most, 0)
    )


def _text(cell: Cell, decimals: int) -> str:
    """Return a cell as it is displayed."""
    if cell is None or isinstance(cell, str):
        return "–" if cell is None else cell
    # A number that the column's decimals would blur keeps its own digits.
    if decimals and abs(cell) < 1e15 and abs(round(cell, decimals) - cell) <= 1e-2 * abs(cell):
        return fixed(cell + 0.0, decimals)
    return number(cell, _DIGITS if abs(cell) >= 1 or not decimals else 3)


def _sortable(text: str) -> str:
    """Return a sort key that puts day2 before day10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text.casefold())


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.table = Table((), ())
        self.order: list[int] = []
        self.is_text: list[bool] = []
        self.decimals: list[int] = []

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return _text(
                self.table.rows[self.order[index.row()]][index.column()], self.decimals[index.column()]
            )
        return self._alignment(index.column(), role)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical or section >= len(self.is_text):
            return None
        return (
            self.table.columns[section]
            if role == Qt.ItemDataRole.DisplayRole
            else self._alignment(section, role)
        )

    def _alignment(self, column: int, role: int) -> Any:
        return (
            (_LEFT if self.is_text[column] else _RIGHT) if role == Qt.ItemDataRole.TextAlignmentRole else None
        )

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self.arrange(self.table, column, order)

    def arrange(self, table: Table, column: int, order: Qt.SortOrder) -> None:
        """Take a table, sorted by a column with empty cells last, or for -1 in its own order."""
        self.beginResetModel()
        self.table, self.order = table, list(range(len(table.rows)))
        sample = table.rows[:_ROWS_READ]
        self.is_text = [any(isinstance(row[at], str) for row in sample) for at in range(len(table.columns))]
        self.decimals = [_decimals([row[at] for row in sample]) for at in range(len(table.columns))]
        if 0 <= column < len(table.columns):
            cells = [row[column] for row in table.rows]
            keys = {
                at: (1, _sortable(cell)) if isinstance(cell, str) else (0, cell)
                for at, cell in enumerate(cells)
                if cell is not None and cell == cell
            }
            filled = sorted(keys, key=keys.__getitem__, reverse=order == Qt.SortOrder.DescendingOrder)
            self.order = filled + [at for at in self.order if at not in keys]
        self.endResetModel()


class TableView(QTableView):
    picked = Signal(int)
    """The row's place in the unsorted table."""

    def __init__(self) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self._model = _Model()
        self._model.setParent(self)
        self.setModel(self._model)
        self.setAccessibleName("Table")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setHighlightSections(False)
        self.setSortingEnabled(True)
        self.activated.connect(lambda index: self.picked.emit(self._model.order[index.row()]))

    def show_table(self, table: Table) -> None:
        """Show a table. If it has the same columns as the last, it keeps their sorting."""
        old, header = self._model.table, self.horizontalHeader()
        if (table.columns, table.rows) == (old.columns, old.rows):
            return
        if table.columns != old.columns:
            header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._model.arrange(table, header.sortIndicatorSection(), header.sortIndicatorOrder())
        metrics = self.fontMetrics()
        self.verticalHeader().setDefaultSectionSize(metrics.height() + 8)
        sample = table.rows[:: max(len(table.rows) // _ROWS_MEASURED, 1)]
        for at, title in enumerate(table.columns):
            texts = (_text(row[at], self._model.decimals[at]) for row in sample)
            widest = max(map(metrics.horizontalAdvance, texts), default=0)
            width = max(
                min(widest, 24 * metrics.height()), metrics.horizontalAdvance(title) + metrics.height()
            )
            self.setColumnWidth(at, width + metrics.height() + 8)
        header.setStretchLastSection(any(self._model.is_text[-1:]))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Copy the selected rows as tab-separated text."""
        if not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
            return
        table, spans = self._model.table, self.selectionModel().selection()
        chosen = sorted(row for span in spans.toList() for row in range(span.top(), span.bottom() + 1))
        rows = [table.rows[self._model.order[row]] for row in chosen]
        QGuiApplication.clipboard().setText(csv_text(Table(table.columns, rows), "\t"))

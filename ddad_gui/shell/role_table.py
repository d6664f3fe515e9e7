"""A table as its file has it, with a role to choose above each column."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QTableWidget, QTableWidgetItem

from ddad_gui.panels.editors import Dropdown
from ddad_gui.panels.widgets import with_help
from engine.formats.reading import ColumnRole, Plan
from engine.instances import Kind

_MOST_COLUMNS = 30
_TITLES: dict[ColumnRole, str] = {
    "row": "Row",
    "column": "Column",
    "cost": "Cost",
    "label": "Row name",
    "capacity": "Capacity",
    "x": "x",
    "y": "y",
    "lat": "Latitude",
    "lon": "Longitude",
    "from": "From",
    "to": "To",
    "instance": "Instance",
    "ignore": "Ignore",
}
_OF_GRAPHS = {"from", "to", "instance", "ignore"}


class RoleTable(QTableWidget):
    changed = Signal(int, str)
    """A column, and the role that the user gave it."""

    def __init__(self) -> None:
        super().__init__()
        with_help(self, "The table", "")
        self.horizontalHeader().hide()
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.boxes: list[Dropdown] = []

    def show_cells(self, rows: Sequence[tuple[int, list[str]]], plan: Plan | None, kind: Kind | None) -> None:
        """Show the rows, each with its line, under a dropdown of roles for each column."""
        width, line = min(max(len(cells) for _, cells in rows), _MOST_COLUMNS), self.fontMetrics().height()
        self.clear()
        self.setRowCount(len(rows) + 1)
        self.setColumnCount(width)
        self.setVerticalHeaderLabels(["", *(str(number) for number, _ in rows)])
        self.verticalHeader().setDefaultSectionSize(line + 6)
        self.setRowHeight(0, 2 * line)
        roles: list[Any] = [*(plan.roles if plan else ()), *[None] * width]
        self.boxes = [self._box(at, roles[at], kind) for at in range(width)]
        heading = self.font()
        heading.setBold(True)
        for down, (_, cells) in enumerate(rows, 1):
            for at, cell in enumerate(cells[:width]):
                item = QTableWidgetItem(cell[:60])
                if down == 1 and plan and plan.has_header:
                    item.setFont(heading)
                if roles[at] == "ignore":
                    item.setForeground(self.palette().placeholderText())
                item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                self.setItem(down, at, item)
        for at, box in enumerate(self.boxes):
            self.setCellWidget(0, at, box)
            self.setColumnWidth(at, min(max(self.sizeHintForColumn(at), 6 * line), 12 * line))

    def _box(self, at: int, role: ColumnRole | None, kind: Kind | None) -> Dropdown:
        """Return the dropdown of one column, with the roles that suit this kind of instance."""
        box = with_help(Dropdown(), f"Role of column {at + 1}", "What this column holds.")
        for each, title in _TITLES.items():
            if (
                each == role
                or kind is None
                or (each in _OF_GRAPHS if kind == "graph" else each not in ("from", "to"))
            ):
                box.addItem(title, each)
        box.setCurrentIndex(box.findData(role))
        box.currentIndexChanged.connect(partial(self._choose, at, box))
        return box

    def _choose(self, at: int, box: Dropdown, _: int) -> None:
        """Emit the role that the user picked."""
        self.changed.emit(at, box.currentData())

"""The list of instance sets. A click on a set studies all of it, and a click on an instance studies that."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QInputDialog, QTreeWidget, QTreeWidgetItem

from ddad_gui.panels.host import Host
from ddad_gui.panels.widgets import tooltip, with_help
from ddad_gui.studies.catalogue import STUDIES, sibling, study_for
from ddad_gui.studies.study import AnyStudy
from ddad_gui.workspace.state import Instance, Workspace, size_of
from engine.words import tags

_IDS = Qt.ItemDataRole.UserRole
"""The ids of the instances that a row stands for."""
_IS_SET = Qt.ItemDataRole.UserRole + 1


class SetList(QTreeWidget):
    """It shows the sets that the current study can read, or on the gallery all of them."""

    def __init__(self, host: Host) -> None:
        super().__init__(columnCount=2)
        with_help(self, "Instances", "")
        self._host = host
        self._filled_for: object = None
        self._current_key: object = None
        self._instance_rows: dict[int, QTreeWidgetItem] = {}
        self._set_rows: dict[str, QTreeWidgetItem] = {}
        self.setMinimumHeight(3 * self.fontMetrics().height())
        self.setHeaderHidden(True)
        self.setIndentation(12)
        self.setUniformRowHeights(True)
        self.setExpandsOnDoubleClick(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(0)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.itemClicked.connect(self._open_row)
        self.itemActivated.connect(lambda item, _: self._open_row(item, 0))
        self._add_action("Mark as &test", "T", lambda workspace, ids: workspace.marking(ids, test=True))
        self._add_action("Mark as t&rain", "R", lambda workspace, ids: workspace.marking(ids, test=False))
        self._add_action("&Clear the marks", "C", Workspace.unmarking)
        self._add_action("&Group into one set…", "G", self._group)
        self.remove = self._add_action("Re&move", QKeySequence.StandardKey.Delete, Workspace.removing)

    def refresh(self, restyle: bool = False) -> None:
        """Follow the workspace, and highlight the row that is being studied."""
        workspace = self._host.workspace
        study = STUDIES.get(workspace.study)
        kind = study.kind_in(workspace) if study else None
        if restyle or (workspace.instances, study, kind) != self._filled_for:
            self._filled_for, self._current_key = (workspace.instances, study, kind), None
            readable = [each for each in workspace.sets.values() if not study or each[0].data.kind == kind]
            self._fill(readable, study)
        current = workspace.selected(kind) if kind else None
        if study and current and current.id != self._current_key:
            self._current_key, row = current.id, self._instance_rows[current.id]
            row = self._set_rows.get(current.set_name, row) if study.scope == "all" else row
            if len(self.selectedItems()) <= 1:
                self.setCurrentItem(row)

    def _fill(self, sets: Sequence[Sequence[Instance]], study: AnyStudy | None) -> None:
        """Make a row for each instance, under a heading unless it is alone in its set."""
        scrolled, workspace = self.verticalScrollBar().value(), self._host.workspace
        self._instance_rows, self._set_rows = {}, {}
        self.clear()
        has_marks = any(each.marked for members in sets for each in members)
        self.setColumnWidth(1, has_marks * (self.fontMetrics().horizontalAdvance("train") + 16))
        for members in sets:
            first, parent = members[0], self.invisibleRootItem()
            is_current = study is not None and first in workspace.of_kind(first.data.kind)
            # One file of aligned sequences holds many pairs, so it can be tuned on by itself.
            tunable = study and (
                getattr(first.data, "aligned", False) or (is_current and study.scope == "all")
            )
            if len(members) > 1 or tunable:
                parent = self._add_heading(members, study)
                parent.setExpanded(is_current)
            marked = any(each.marked for each in members)
            for each, name in zip(members, tags([each.name for each in members], 200), strict=True):
                mark = ("test" if each.test else "train") if marked else ""
                self._instance_rows[each.id] = row = QTreeWidgetItem(parent, [name, mark])
                row.setData(0, _IDS, [each.id])
                row.setToolTip(
                    0, tooltip("\n".join(filter(None, [each.name, size_of(each.data), each.description])))
                )
                row.setToolTip(1, "Click to change between train and test." if mark else "")
                row.setForeground(1, self.palette().link() if each.test else self.palette().placeholderText())
        self.verticalScrollBar().setValue(scrolled)

    def _add_heading(self, members: Sequence[Instance], study: AnyStudy | None) -> QTreeWidgetItem:
        """Add a set's heading, and a row such as "Tune on all" if there is also a study of one instance."""
        name, font = members[0].set_name, self.font()
        rows = [QTreeWidgetItem(self, [f"{name} ({len(members):,})" if len(members) > 1 else name])]
        font.setBold(True)
        rows[0].setFont(0, font)
        if study and (whole := sibling(study, "all")) is not sibling(study, "one"):
            rows.append(QTreeWidgetItem(rows[0], [whole.title]))
            rows[1].setForeground(0, self.palette().link())
            rows[1].setToolTip(0, tooltip(whole.help))
        for row in rows:
            row.setData(0, _IDS, [each.id for each in members])
            row.setData(0, _IS_SET, True)
            row.setFirstColumnSpanned(True)
        self._set_rows[name] = rows[-1]
        return rows[0]

    def _add_action(
        self,
        text: str,
        shortcut: str | QKeySequence.StandardKey,
        edit: Callable[[Workspace, set[int]], Workspace],
    ) -> QAction:
        """Add an entry to the context menu, which edits the workspace given the selected ids."""

        def apply() -> None:
            if ids := {each for item in self.selectedItems() for each in item.data(0, _IDS)}:
                edited = edit(self._host.workspace, ids)
                self._host.attempt(lambda _: edited)

        action = QAction(text, self)
        action.setShortcut(QKeySequence(shortcut))
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(apply)
        self.addAction(action)
        return action

    def _group(self, _: Workspace, ids: set[int]) -> Workspace:
        """Ask for a name, and return the workspace with these instances as one set."""
        first = next(each for each in self._host.workspace.instances if each.id in ids)
        name, accepted = QInputDialog.getText(self, "Group into one set", "Its name:", text=first.set_name)
        workspace = self._host.workspace
        return workspace.grouping(ids, name.strip()) if accepted else workspace

    def _open_row(self, item: QTreeWidgetItem, column: int) -> None:
        """Study what a row stands for, or flip its mark."""
        workspace, ids, is_set = self._host.workspace, item.data(0, _IDS), bool(item.data(0, _IS_SET))
        instance = next(each for each in workspace.instances if each.id == ids[0])
        if column == 1 and item.text(1):
            self._host.attempt(lambda workspace: workspace.marking(ids, not instance.test))
        elif len(self.selectedItems()) <= 1:
            current, kind = STUDIES.get(workspace.study), instance.data.kind
            study = (
                sibling(current, "all" if is_set else "one")
                if current
                else study_for(workspace, kind, is_set)
            )
            selected = workspace.selected(kind)
            chosen = selected if selected and selected.id in ids else instance
            item.setExpanded(True)
            self._host.attempt(lambda workspace: workspace.selecting(chosen.id).showing(study))

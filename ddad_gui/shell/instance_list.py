"""The left pane: the loaded instances by kind, with any marks of train and test."""

from collections.abc import Callable, Hashable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem, QWidget

from ddad_gui.panels.form import form_of
from ddad_gui.panels.host import Host
from ddad_gui.panels.navigator import Navigator
from ddad_gui.panels.widgets import button, column, described, label, row, tooltip
from ddad_gui.studies.catalogue import STUDIES, study_for
from ddad_gui.workspace.state import FEWEST_TO_SPLIT, Instance, Split, Workspace, size_of
from engine.instances import Kind
from engine.words import tags

KIND_TITLES: dict[Kind, str] = {
    "costs": "Cost matrices",
    "graph": "Graphs",
    "sequences": "Sequences",
    "own": "Your own",
}

_ID = Qt.ItemDataRole.UserRole


class InstanceList(QWidget):
    def __init__(
        self, host: Host, open_files: Callable[[], None], new: QMenu, reread: Callable[[Instance], None]
    ) -> None:
        super().__init__()
        self._host, self._reread = host, reread
        self._shown: tuple[Instance, ...] | None = None
        self._items: dict[int, QTreeWidgetItem] = {}
        self.tree = tree = described(QTreeWidget(columnCount=2), "Instances", "")
        tree.setHeaderHidden(True)
        tree.setIndentation(0)
        tree.setUniformRowHeights(True)
        tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        tree.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        tree.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        tree.header().setStretchLastSection(False)
        tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        tree.itemClicked.connect(self._clicked)
        tree.itemActivated.connect(lambda item, _: self._clicked(item, 0))
        self._add_action("Mark as t&rain", "R", lambda: self._mark(test=False))
        self._add_action("Mark as &test", "T", lambda: self._mark(test=True))
        self._add_action("Re&move", QKeySequence.StandardKey.Delete, self.remove_selected)

        self.navigator = Navigator(host)
        self._empty = label("Drop files or folders here, or paste a table or two sequences.", "MUTED")
        self._details = label(look="MUTED")
        self.reread = button(
            "How it was read…", "See how this file was read, and overrule it.", self._reread_current
        )
        self._splits_costs = False
        self._split = form_of(
            lambda: host.workspace.split,
            self._set_split,
            offered=lambda setting: (setting.name == "holdout") == self._splits_costs,
        )
        self._marked = button(
            "Drop my marks",
            "Forget which instances you marked as train or test.",
            lambda: host.apply(
                lambda workspace: workspace.unmarking({each.id for each in workspace.instances})
            ),
        )
        new_button = button("New…", "Type or draw an instance, or generate some.")
        new_button.setMenu(new)
        buttons = row(button("Open…", "Open instance files or a project.", open_files), new_button)
        layout = column(
            buttons, self.navigator, self._empty, tree, self._details, self.reread, self._split, self._marked
        )
        layout.setContentsMargins(8, 6, 2, 0)
        self.setLayout(layout)

    def refresh(self) -> None:
        workspace = self._host.workspace
        self.navigator.refresh()
        if workspace.instances is not self._shown:
            self._fill(workspace)
        current = self._current()
        item = self._items.get(current.id) if current else None
        if item and not item.isSelected() and len(self.tree.selectedItems()) <= 1:
            self.tree.setCurrentItem(item)
        self._empty.setVisible(not workspace.instances)
        self._details.setText(
            ". ".join(filter(None, [size_of(current.data), current.description])) if current else ""
        )
        self.reread.setVisible(bool(current and current.sources and current.data.kind != "own"))
        study = STUDIES.get(workspace.study)
        request = study.request(workspace) if study else None
        self._split.setVisible(bool(request and len(request.instances) >= FEWEST_TO_SPLIT))
        self._splits_costs = bool(current and current.data.kind == "costs")
        self._split.refresh()
        self._marked.setVisible(bool(workspace.marked))

    def remove_selected(self) -> None:
        ids = self._selected_ids()
        self._host.attempt(lambda workspace: workspace.removing(ids))

    def _current(self) -> Instance | None:
        workspace = self._host.workspace
        study = STUDIES.get(workspace.study)
        kind = study.kind_in(workspace) if study else None
        return workspace.selected(kind) if kind else None

    def _fill(self, workspace: Workspace) -> None:
        selected, scrolled = self._selected_ids(), self.tree.verticalScrollBar().value()
        self._shown, self._items = workspace.instances, {}
        self.tree.clear()
        self.tree.setColumnWidth(1, self.fontMetrics().horizontalAdvance("train") + 16)
        for kind, title in KIND_TITLES.items():
            instances = [each for each in workspace.instances if each.data.kind == kind]
            if not instances:
                continue
            group = QTreeWidgetItem(self.tree, [f"{title} ({len(instances):,})"])
            group.setData(0, _ID, [each.id for each in instances])
            font = self.font()
            font.setBold(True)
            group.setFont(0, font)
            group.setFirstColumnSpanned(True)
            for each, name in zip(instances, tags([each.name for each in instances], 200), strict=True):
                marked = kind in workspace.marked
                mark = ("test" if each.test else "train") if marked else ""
                self._items[each.id] = item = QTreeWidgetItem(group, [f"  {name}", mark])
                item.setData(0, _ID, [each.id])
                item.setToolTip(0, tooltip(f"{each.name}\n{size_of(each.data)}".strip()))
                item.setToolTip(1, "Click to change between train and test." if mark else "")
                item.setForeground(
                    1, self.palette().link() if each.test else self.palette().placeholderText()
                )
                item.setSelected(each.id in selected)
            group.setExpanded(True)
        self.tree.verticalScrollBar().setValue(scrolled)

    def restyle(self) -> None:
        self._fill(self._host.workspace)

    def _selected_ids(self) -> set[int]:
        return {each for item in self.tree.selectedItems() for each in item.data(0, _ID)}

    def _add_action(
        self, text: str, shortcut: str | QKeySequence.StandardKey, action: Callable[[], None]
    ) -> None:
        entry = QAction(text, self.tree)
        entry.setShortcut(QKeySequence(shortcut))
        entry.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        entry.triggered.connect(lambda: action())
        self.tree.addAction(entry)

    def _clicked(self, item: QTreeWidgetItem, column: int) -> None:
        """An instance shows itself, a group's heading its set, and a mark flips."""
        instance = next(each for each in self._host.workspace.instances if each.id == item.data(0, _ID)[0])
        kind, whole_group = instance.data.kind, item.childCount() > 0
        if whole_group:
            self._host.attempt(
                lambda workspace: workspace.showing(study_for(workspace, kind, item.childCount() > 1))
            )
        elif column == 1 and item.text(1):
            self._host.attempt(lambda workspace: workspace.marking({instance.id}, not instance.test))
        elif len(self.tree.selectedItems()) <= 1:
            self._host.attempt(
                lambda workspace: workspace.selecting(instance.id).showing(study_for(workspace, kind, False))
            )

    def _mark(self, test: bool) -> None:
        ids = self._selected_ids()
        self._host.attempt(lambda workspace: workspace.marking(ids, test))

    def _set_split(self, split: Split, gesture: Hashable) -> None:
        self._host.apply(lambda workspace: workspace.with_split(split), gesture)

    def _reread_current(self) -> None:
        if current := self._current():
            self._reread(current)

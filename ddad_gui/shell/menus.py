"""The menus and their shortcuts."""

import sys
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from ddad_gui.panels.widgets import tooltip, without_mnemonic
from ddad_gui.shell.appearance import THEMES
from ddad_gui.shell.instance_list import KIND_TITLES
from ddad_gui.studies.catalogue import GENERATORS, PANELS

if TYPE_CHECKING:
    from ddad_gui.shell.window import MainWindow

Key = QKeySequence.StandardKey


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}
        self._conditions: list[tuple[QAction, Callable[[], object]]] = []
        self.new = QMenu("&Generate", window)
        self.new.setToolTipsVisible(True)
        for kind, title in KIND_TITLES.items():
            self.new.addAction(title).setEnabled(False)
            for generator in (each for each in GENERATORS if each.kind == kind):
                action = self._add(
                    self.new, f"   {generator.title}…", partial(window.opener.generate, generator)
                )
                action.setToolTip(tooltip(generator.help))
        bar = window.menuBar()
        self._file(bar.addMenu("&File"))
        self._edit(bar.addMenu("&Edit"))
        self._view(bar.addMenu("&View"))
        self._help(bar.addMenu("&Help"))

    def refresh(self) -> None:
        for action, applies in self._conditions:
            action.setEnabled(bool(applies()))

    def _add(
        self,
        menu: QMenu,
        text: str,
        do: Callable[[], object],
        *keys: Key | str,
        when: Callable[[], object] | None = None,
    ) -> QAction:
        action = menu.addAction(text)
        bindings = [
            each
            for key in keys
            for each in (QKeySequence.keyBindings(key) if isinstance(key, Key) else [QKeySequence(key)])
        ]
        # A key that is bound twice would be ambiguous, and do nothing.
        action.setShortcuts(list({each.toString(): each for each in bindings}.values()))
        action.triggered.connect(lambda: do())
        if when:
            self._conditions.append((action, when))
        self.actions[text.replace("&", "").strip(" …")] = action
        return action

    def _file(self, menu: QMenu) -> None:
        window, add, projects = self._window, partial(self._add, menu), self._window.projects
        add("&New project", projects.start_afresh, Key.New)
        add("&Open…", window.choose_files, Key.Open)
        add(
            "Open &folder…",
            lambda: window.open_paths(window.services.paths.folder("Open a folder")),
            "Ctrl+Shift+O",
        )
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        menu.addMenu(self.new)
        menu.addSeparator()
        add("&Save project", projects.save, Key.Save)
        add("Save project &as…", partial(projects.save, ask=True), "Ctrl+Shift+S")
        menu.addSeparator()
        add("&Export…", window.export, "Ctrl+E", when=window.exports)
        add(
            "Export &data…",
            window.export_data,
            "Ctrl+Shift+E",
            when=window.exports,
        )
        menu.addSeparator()
        add("&Quit", window.close, "Ctrl+Q")

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in self._window.projects.recent:
            menu.addAction(without_mnemonic(str(path))).triggered.connect(
                lambda _=False, path=path: self._window.open_paths([path])
            )
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def _edit(self, menu: QMenu) -> None:
        window, add, session = self._window, partial(self._add, menu), self._window.services.session
        add("&Undo", session.undo, Key.Undo, when=lambda: session.history.can_undo)
        add("&Redo", session.redo, "Ctrl+Shift+Z", Key.Redo, when=lambda: session.history.can_redo)
        menu.addSeparator()
        add(
            "&Copy figure",
            window.copy_figure,
            "Ctrl+Shift+C",
            when=lambda: window.workbench.stage.figure.prepared,
        )
        add("&Paste a table or sequences", window.paste, Key.Paste)
        add(
            "Re&move selected instances",
            lambda: window.instances.remove_selected(),
            when=lambda: session.workspace.instances,
        )
        menu.addSeparator()
        add("&Stop the work", window.services.jobs.stop_shown, "Esc")

    def _view(self, menu: QMenu) -> None:
        window, add, appearance = self._window, partial(self._add, menu), self._window.appearance
        for index, title in enumerate(("Examples", *PANELS)):
            add(title, partial(window.workbench.show_tab, index), f"Ctrl+{index + 1}")
        menu.addSeparator()
        stage = window.workbench.stage
        add("&Next figure", partial(stage.exhibits.move_on, 1), "Ctrl+]")
        add("&Previous figure", partial(stage.exhibits.move_on, -1), "Ctrl+[")
        add("&Whole plot", lambda: stage.zoom({}, None), when=lambda: stage.figure.zoom)
        menu.addSeparator()
        add("&Larger type", partial(appearance.resize_type, 1), Key.ZoomIn, "Ctrl+=")
        add("&Smaller type", partial(appearance.resize_type, -1), Key.ZoomOut)
        add("N&ormal type", partial(appearance.resize_type, None), "Ctrl+0")
        themes = menu.addMenu("&Theme")
        group = QActionGroup(themes)
        for choice, title in THEMES.items():
            action = group.addAction(self._add(themes, title, partial(appearance.choose, choice)))
            action.setCheckable(True)
            action.setChecked(choice == appearance.choice)
        menu.addSeparator()
        add(
            "Show or hide &instances",
            lambda: window.instances.setVisible(not window.instances.isVisible()),
            "F9",
        )
        add(
            "&Full screen",
            lambda: window.showNormal() if window.isFullScreen() else window.showFullScreen(),
            "F11",
        )

    def _help(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add, menu)
        add("&Help on this panel", window.show_help, "F1")
        add("&Mouse and keys", partial(window.show_help, "window"))
        if sys.platform == "linux":
            add("Add to the &applications menu", window.install_desktop_entry)
        add("A&bout DDAD", window.show_about)

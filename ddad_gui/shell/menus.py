"""The menus and their shortcuts."""

import sys
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QStandardPaths
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMenu, QMenuBar, QMessageBox

from ddad_gui.panels.sidebar import Sidebar
from ddad_gui.panels.widgets import tooltip, without_mnemonic
from ddad_gui.panels.workbench import Workbench
from ddad_gui.shell.algorithms import Algorithms
from ddad_gui.shell.appearance import THEMES, Appearance
from ddad_gui.shell.desktop import install_entry
from ddad_gui.shell.exports import Exports
from ddad_gui.shell.guide import Guide
from ddad_gui.shell.opening import Opener
from ddad_gui.shell.panes import Panes
from ddad_gui.shell.projects import Projects
from ddad_gui.shell.services import Services
from ddad_gui.studies.catalogue import BLANKS, PANELS
from ddad_gui.studies.tours import LECTURES

StandardKey = QKeySequence.StandardKey


class Commands(Protocol):
    """What the menus can ask of the window."""

    services: Services
    appearance: Appearance
    workbench: Workbench
    sidebar: Sidebar
    panes: Panes
    opener: Opener
    algorithms: Algorithms
    projects: Projects
    guide: Guide

    def exports(self) -> Exports | None: ...
    def save(self) -> None: ...
    def cancel(self) -> None: ...
    def enlarge_text(self) -> None: ...
    def toggle_code(self) -> None: ...
    def toggle_full_screen(self) -> None: ...
    def export(self) -> None: ...
    def export_data(self) -> None: ...
    def copy_figure(self) -> None: ...
    def show_help(self, page: str = "") -> None: ...


class Menus:
    def __init__(self, window: Commands, bar: QMenuBar) -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}
        self._conditions: list[tuple[QAction, Callable[[], object]]] = []
        self.new = QMenu("Ne&w", bar)
        self.new.setToolTipsVisible(True)
        for blank in BLANKS:
            action = self._add(self.new, blank.title, partial(window.opener.start_blank, blank))
            action.setToolTip(tooltip(blank.help))
        self._add(self.new, "&Generate instances…", window.opener.generate)
        self.new.addSeparator()
        self._add(self.new, "New a&lgorithm…", window.algorithms.write_starter)
        self._file(bar.addMenu("&File"))
        self._edit(bar.addMenu("&Edit"))
        self._view(bar.addMenu("&View"))
        self._help(bar.addMenu("&Help"))

    def refresh(self) -> None:
        """Enable the actions that apply now."""
        for action, applies in self._conditions:
            action.setEnabled(bool(applies()))

    def _finish_typing(self) -> None:
        """Submit a field's text before a shortcut acts, which would otherwise leave the focus there."""
        window = self._window.services.window
        if isinstance(window.focusWidget(), QLineEdit):
            window.setFocus()

    def _add(
        self,
        menu: QMenu,
        text: str,
        do: Callable[[], object],
        *keys: StandardKey | str,
        when: Callable[[], object] | None = None,
    ) -> QAction:
        """Add an action with its shortcuts. It is enabled only `when` that holds."""
        action = menu.addAction(text)
        self._window.services.window.addAction(action)  # Its shortcut then works without the menu bar too.
        bindings = [
            each
            for key in keys
            for each in (
                QKeySequence.keyBindings(key) if isinstance(key, StandardKey) else [QKeySequence(key)]
            )
        ]
        # A key that is bound twice would be ambiguous, and do nothing.
        action.setShortcuts(list({each.toString(): each for each in bindings}.values()))
        action.triggered.connect(lambda: self._finish_typing())
        action.triggered.connect(lambda: do())
        if when:
            self._conditions.append((action, when))
        self.actions[text.replace("&", "").strip(" …")] = action
        return action

    def _file(self, menu: QMenu) -> None:
        window, add, projects = self._window, partial(self._add, menu), self._window.projects
        add("&New project", projects.start_new, StandardKey.New)
        add("&Open…", window.opener.choose, StandardKey.Open)
        add(
            "Open &folder…",
            lambda: window.opener.open_paths(window.services.paths.folder("Open a folder")),
            "Ctrl+Shift+O",
        )
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        add("Open algorith&m…", window.algorithms.choose)
        menu.addMenu(self.new)
        menu.addSeparator()
        add("&Save", window.save, StandardKey.Save)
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
        add("&Quit", window.services.window.close, "Ctrl+Q")

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in self._window.projects.recent:
            menu.addAction(without_mnemonic(str(path))).triggered.connect(
                lambda _=False, path=path: self._window.opener.open_paths([path])
            )
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def _edit(self, menu: QMenu) -> None:
        window, add, session = self._window, partial(self._add, menu), self._window.services.session
        add("&Undo", session.undo, StandardKey.Undo, when=lambda: session.document.history.can_undo)
        add(
            "&Redo",
            session.redo,
            "Ctrl+Shift+Z",
            StandardKey.Redo,
            when=lambda: session.document.history.can_redo,
        )
        menu.addSeparator()
        add(
            "&Copy figure",
            window.copy_figure,
            "Ctrl+Shift+C",
            when=lambda: window.workbench.stage.figure.prepared,
        )
        add("&Paste a table or sequences", window.opener.paste, StandardKey.Paste)
        add(
            "Re&move selected instances",
            lambda: window.sidebar.sets.remove.trigger(),
            when=lambda: session.workspace.instances,
        )
        menu.addSeparator()
        add("&Cancel", window.cancel, "Esc")

    def _view(self, menu: QMenu) -> None:
        window, add, appearance = self._window, partial(self._add, menu), self._window.appearance
        for index, title in enumerate(("Examples", *PANELS)):
            add(title, partial(window.workbench.show_tab, index), f"Ctrl+{index + 1}")
        menu.addSeparator()
        for tour in LECTURES:
            add(tour.title, partial(window.guide.open_tour, tour))
        # A presenter's remote sends these two keys. As shortcuts they work wherever the focus is.
        for text, key, direction in ("Ne&xt", "PgDown", 1), ("&Back", "PgUp", -1):
            add(
                text,
                partial(window.guide.move, direction),
                key,
                when=partial(window.guide.can_move, direction),
            )
        add(
            "S&kip to the next stop",
            partial(window.guide.skip, 1),
            "Ctrl+PgDown",
            when=partial(window.guide.can_skip, 1),
        )
        add(
            "Close the &example or tour",
            window.guide.close,
            "Ctrl+W",
            when=lambda: window.services.session.visit,
        )
        menu.addSeparator()
        stage = window.workbench.stage
        add("&Next figure", partial(stage.exhibits.move_on, 1), "Ctrl+]")
        add("&Previous figure", partial(stage.exhibits.move_on, -1), "Ctrl+[")
        add("Reset &zoom", lambda: stage.zoom({}, None), when=lambda: stage.figure.zoom)
        menu.addSeparator()
        add("&Larger text", window.enlarge_text, StandardKey.ZoomIn, "Ctrl+=")
        add("&Smaller text", partial(appearance.resize_text, -1), StandardKey.ZoomOut)
        add("N&ormal text", partial(appearance.resize_text, None), "Ctrl+0")
        themes = menu.addMenu("&Theme")
        group = QActionGroup(themes)
        for choice, title in THEMES.items():
            action = group.addAction(self._add(themes, title, partial(appearance.choose, choice)))
            action.setCheckable(True)
            action.setChecked(choice == appearance.choice)
        menu.addSeparator()
        add("Show or hide the left &pane", lambda: window.panes.toggle_sidebar(), "F9")
        add("Show or hide the &code", window.toggle_code, "F8")
        add("&Full screen figure", window.toggle_full_screen, "F11")

    def _help(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add, menu)
        add("&Help on this panel", window.show_help, "F1")
        add("&Mouse and keys", partial(window.show_help, "window"))
        if sys.platform == "linux":
            add("Add to the &applications menu", self._install_desktop_entry)
        add("A&bout DDAD", self._show_about)

    def _show_about(self) -> None:
        QMessageBox.about(
            self._window.services.window,
            "About DDAD",
            f"DDAD {version('ddad')}\nA workbench for data-driven algorithm design.",
        )

    def _install_desktop_entry(self) -> None:
        folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.ApplicationsLocation))
        self._window.services.jobs.start(
            lambda _: install_entry(folder), lambda path: self._window.services.status.tell(f"Wrote {path}")
        )

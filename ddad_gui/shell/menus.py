"""The menus and their shortcuts."""

import sys
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, Protocol

from PySide6.QtCore import QStandardPaths
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMenu, QMenuBar, QMessageBox

from ddad_gui.panels.widgets import tooltip, without_mnemonic
from ddad_gui.panels.workbench import Workbench
from ddad_gui.shell.algorithms import Algorithms
from ddad_gui.shell.appearance import THEMES, Appearance
from ddad_gui.shell.desktop import install_entry
from ddad_gui.shell.exports import Exports
from ddad_gui.shell.guide import Guide
from ddad_gui.shell.instance_list import KIND_TITLES, InstanceList
from ddad_gui.shell.opening import Opener
from ddad_gui.shell.projects import Projects
from ddad_gui.shell.services import Services
from ddad_gui.studies.catalogue import BLANKS, GENERATORS, PANELS
from ddad_gui.studies.study import Generator
from ddad_gui.studies.tours import LECTURES

StandardKey = QKeySequence.StandardKey


class Commands(Protocol):
    """What the menus can ask of the window."""

    services: Services
    appearance: Appearance
    workbench: Workbench
    instances: InstanceList
    opener: Opener
    algorithms: Algorithms
    projects: Projects
    guide: Guide

    def exports(self) -> Exports | None: ...
    def export(self) -> None: ...
    def export_data(self) -> None: ...
    def copy_figure(self) -> None: ...
    def show_help(self, page: str = "") -> None: ...


class Menus:
    def __init__(self, window: Commands, bar: QMenuBar) -> None:
        self._window = window
        self.actions: dict[str, QAction] = {}
        self._conditions: list[tuple[QAction, Callable[[], object]]] = []
        self.new = QMenu("New &instances", bar)
        self.new.setToolTipsVisible(True)
        for blank in BLANKS:
            action = self._add(self.new, blank.title, partial(window.opener.begin, blank))
            action.setToolTip(tooltip(blank.help))
        self.new.addSeparator()
        for kind, title in KIND_TITLES.items():
            self.new.addAction(title).setEnabled(False)
            for generator in (each for each in GENERATORS if each.kind == kind):
                action = self._add(
                    self.new,
                    f"   {generator.title}…",
                    partial(window.opener.generate, generator),
                    when=partial(self._offers, generator),
                )
                action.setToolTip(tooltip(generator.help))
        self._file(bar.addMenu("&File"))
        self._edit(bar.addMenu("&Edit"))
        self._view(bar.addMenu("&View"))
        self._help(bar.addMenu("&Help"))

    def refresh(self) -> None:
        for action, applies in self._conditions:
            action.setEnabled(bool(applies()))

    def _offers(self, generator: Generator[Any]) -> object:
        return generator.when(self._window.services.session.workspace)

    def _finish_typing(self) -> None:
        """A shortcut leaves the focus in a field, whose text would be missed, or land in what comes next."""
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
        action = menu.addAction(text)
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
        add("&New project", projects.start_afresh, StandardKey.New)
        add("&Open…", window.opener.choose, StandardKey.Open)
        add(
            "Open &folder…",
            lambda: window.opener.open_paths(window.services.paths.folder("Open a folder")),
            "Ctrl+Shift+O",
        )
        recent = menu.addMenu("Open &recent")
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        menu.addMenu(self.new)
        menu.addSeparator()
        add("New a&lgorithm…", window.algorithms.write_starter)
        add("Open algorith&m…", window.algorithms.choose)
        menu.addSeparator()
        add("&Save project", projects.save, StandardKey.Save)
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
        add("&Undo", session.undo, StandardKey.Undo, when=lambda: session.history.can_undo)
        add("&Redo", session.redo, "Ctrl+Shift+Z", StandardKey.Redo, when=lambda: session.history.can_redo)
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
        menu.addSeparator()
        stage, frame = window.workbench.stage, window.services.window
        add("&Next figure", partial(stage.exhibits.move_on, 1), "Ctrl+]")
        add("&Previous figure", partial(stage.exhibits.move_on, -1), "Ctrl+[")
        add("&Whole plot", lambda: stage.zoom({}, None), when=lambda: stage.figure.zoom)
        menu.addSeparator()
        add("&Larger type", partial(appearance.resize_type, 1), StandardKey.ZoomIn, "Ctrl+=")
        add("&Smaller type", partial(appearance.resize_type, -1), StandardKey.ZoomOut)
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
            lambda: frame.showNormal() if frame.isFullScreen() else frame.showFullScreen(),
            "F11",
        )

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

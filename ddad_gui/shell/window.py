"""The main window, which joins the panels to the session."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QKeyEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QMainWindow, QWidget

from ddad_gui.figure.page import PageSetup
from ddad_gui.panels.banner import Banner
from ddad_gui.panels.code_editor import CodeEditor
from ddad_gui.panels.sidebar import Sidebar
from ddad_gui.panels.widgets import button, in_reading_order, row, widget_with
from ddad_gui.panels.workbench import Workbench
from ddad_gui.shell.algorithms import Algorithms
from ddad_gui.shell.appearance import Appearance
from ddad_gui.shell.consent import Consent
from ddad_gui.shell.dialogs import Paths
from ddad_gui.shell.example_bar import ExampleBar
from ddad_gui.shell.export_dialog import ExportDialog
from ddad_gui.shell.exports import Exports
from ddad_gui.shell.guide import Guide
from ddad_gui.shell.help import HelpPage
from ddad_gui.shell.jobs import Jobs
from ddad_gui.shell.menus import Menus
from ddad_gui.shell.opening import Opener, local_paths
from ddad_gui.shell.panes import Panes
from ddad_gui.shell.presenter import Presenter
from ddad_gui.shell.problems import Problems
from ddad_gui.shell.projects import Projects
from ddad_gui.shell.recovery import Recovery
from ddad_gui.shell.services import Services
from ddad_gui.shell.session import Session
from ddad_gui.shell.source_files import SourceFiles
from ddad_gui.shell.status import StatusLine
from ddad_gui.shell.writing import Writer
from ddad_gui.studies.blocks import Output
from ddad_gui.studies.own.settings import shows_script
from ddad_gui.studies.study import Example
from ddad_gui.studies.tours.stops import Tour
from ddad_gui.workspace.settings import Setting
from ddad_gui.workspace.state import Edit, Workspace
from engine.errors import InputError

_QUIT_SECONDS = 0.12
_ARROWS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
_ZOOM_HINT = "Scroll to zoom, drag to pan, and double-click to reset."


class MainWindow(QMainWindow):
    """Creates the parts of the window and connects them. It is the panels' `Host`."""

    def __init__(self, preferences: QSettings, autosave_folder: Path) -> None:
        super().__init__()
        self.appearance = Appearance(self, preferences)
        session, jobs, problems = Session(self), Jobs(self), Problems()
        self._session, self._page_setup, self._closing = session, PageSetup(), False
        self._figure_only, self._code_wanted = False, {False: True, True: False}
        """By whether a stop of a tour is on show, which starts without the code."""
        self._was_shown = False
        self.stopped, self.recovered = Banner("notice", closable=True), Banner("notice")
        self.about_code, self.about_files = Banner("notice", closable=True), Banner("notice")
        self.code_button = button("Code", "Show or hide the algorithm's code (F8).", self.toggle_code, "chip")
        self.code_button.setCheckable(True)
        self.export_button = button("Export…", "Export the figure (Ctrl+E).", self.export, "primary")
        banners: list[QWidget] = [self.recovered, self.about_code, self.about_files, problems, self.stopped]
        self.workbench = Workbench(self, banners)
        stage, paths, status = self.workbench.stage, Paths(self, preferences), StatusLine(jobs, self._hint)
        self.services = services = Services(
            self, preferences, session, jobs, Writer(jobs), paths, problems, status
        )
        self.editor, source_files = CodeEditor(), SourceFiles(services, self.about_files)
        self.projects = Projects(services, source_files)
        self.presenter = Presenter(session, jobs, stage, self.workbench.inspector, self._offer_resume)
        self.guide = Guide(services, stage, lambda: self.presenter.busy)
        self.example_bar = ExampleBar(session, self.guide, stage.timeline)
        self.workbench.column.addWidget(self.example_bar)
        consent = Consent(services, self.about_code, lambda: self.appearance.theme, self._run_agreed_code)
        self.algorithms = Algorithms(services, self.editor, source_files, consent)
        self.opener = Opener(services, self.projects, self.algorithms)
        self.menus = Menus(self, self.menuBar())
        self.sidebar = Sidebar(self, self.opener.reread)
        self.recovery = Recovery(services, self.projects, self.recovered, autosave_folder)

        self.panes = Panes(self._tool_bar(), self.sidebar, self.editor, self.workbench, status)
        self.setCentralWidget(self.panes)
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        # Only now, since a styled widget is styled again each time that it gets a new parent.
        self.appearance.apply()
        self._restore_size()

        status.compiling.connect(stage.explain_wait)
        jobs.failed.connect(problems.report)
        session.changed.connect(self._refresh)
        self.presenter.asked.connect(lambda: self.stopped.say(()))
        self.presenter.shown.connect(self._refresh_actions)
        self.presenter.shown.connect(self.workbench.refresh_controls)
        for signal in self.presenter.asked, self.presenter.shown, self.algorithms.error_changed:
            signal.connect(self._show_code_error)
        self.workbench.inspector.line_changed.connect(self.editor.show_line)
        self.appearance.changed.connect(self._restyle)
        self.appearance.text_resized.connect(self.panes.follow_text_size)
        self._restyle()
        session.changed.emit()
        self.setFocus()

    @property
    def workspace(self) -> Workspace:
        return self._session.workspace

    def apply(self, edit: Edit, gesture: Hashable = None) -> None:
        self.presenter.apply(edit, gesture)

    def attempt(self, edit: Edit | None, gesture: Hashable = None) -> None:
        try:
            if edit:
                self.apply(edit, gesture)
        except InputError as error:
            self.services.problems.report(error)

    def browse(self, setting: Setting, loaded: Callable[[Any], None], refused: Callable[[str], None]) -> None:
        self.services.browse(setting, loaded, refused)

    def save_output(self, output: Output) -> None:
        if exports := self.exports():
            exports.output(output)

    def open_example(self, example: Example) -> None:
        self.guide.open_example(example)

    def open_tour(self, tour: Tour, index: int = 0) -> None:
        self.guide.open_tour(tour, index)

    def show_gallery(self) -> None:
        self._session.apply_to_work(lambda workspace: replace(workspace, study=""), repeatable=False)

    def save(self) -> None:
        """Save the file in the editor if the user is typing there, and otherwise the project."""
        if self.editor.code.hasFocus():
            self.editor.save_requested.emit(self.editor.file)
        else:
            self.projects.save()

    def cancel(self) -> None:
        """Leave full screen or, outside it, stop the work."""
        self.toggle_full_screen() if self._figure_only else self.services.jobs.cancel_shown()

    def enlarge_text(self) -> None:
        self.appearance.resize_text(1)
        if self.appearance.shown_scale < self.appearance.scale:
            self.services.status.tell("Larger text needs a larger window, or the full screen (F11).")

    def toggle_code(self) -> None:
        self._code_wanted[self._session.at_stop] = self.editor.isHidden()
        self._refresh()

    def toggle_full_screen(self) -> None:
        """Show the figure alone on the whole screen, or go back."""
        self._figure_only = not self._figure_only
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        self.setFocus()
        self._refresh()
        self._fit_text()

    def open_algorithm(self, new: bool) -> None:
        self.algorithms.write_starter() if new else self.algorithms.choose()

    def exports(self) -> Exports | None:
        """Return the exports of what is on screen, or None if that is not the present result."""
        frame = self.workbench.stage.frame
        current = (
            frame is not None
            and self.presenter.answer is not None
            and frame.answer.request is self.presenter.answer.request
        )
        return Exports(self.services, self.projects, frame.answer) if frame and current else None

    def export(self) -> None:
        """Open the export dialog or, for a table, export its data."""
        exports, stage = self.exports(), self.workbench.stage
        stage.timeline.pause()
        if exports and stage.frame and stage.figure.prepared:
            dialog = ExportDialog(
                self.services, exports, stage.figure.prepared.figure, stage.frame.steps > 1, self._page_setup
            )
            dialog.finished.connect(lambda: setattr(self, "_page_setup", dialog.setup))
            dialog.open()
        else:
            self.export_data()

    def export_data(self) -> None:
        if exports := self.exports():
            exports.data()

    def copy_figure(self) -> None:
        if exports := self.exports():
            exports.copy_image(self._page_setup)

    def show_help(self, page: str = "") -> None:
        HelpPage(self, page or self.workspace.study or "window").show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Give the timeline the keys that nothing else takes. In a tour, ← and → also change the stop."""
        direction = _ARROWS.get(event.key())
        if direction and self._session.at_stop and not event.isAutoRepeat():
            self.guide.move(direction)
        else:
            event.setAccepted(self.workbench.stage.timeline.handles(event))

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Make Tab follow the layout. Qt's own order is that of creation, and many widgets are made late."""
        for one, following in pairwise(in_reading_order(self)):
            QWidget.setTabOrder(one, following)
        offers = self.workbench.start_page.offers
        if forwards and self.hasFocus() and offers and offers[0].isVisible():
            offers[0].setFocus(Qt.FocusReason.TabFocusReason)
            return True
        return super().focusNextPrevChild(forwards)

    def showEvent(self, event: QShowEvent) -> None:
        """Size the panes only now, since a splitter that is not laid out yet would squeeze them."""
        if not self._was_shown:
            self._was_shown = True
            self.panes.restore_sizes(self.services.preferences)

    def resizeEvent(self, event: QResizeEvent) -> None:
        QTimer.singleShot(0, self, self._fit_text)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if local_paths(event.mimeData()) or (event.mimeData().hasText() and event.source() is None):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.opener.open_content(event.mimeData())
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._closing:
            self.projects.after_saving(self._close_now, examples_too=True)
        event.setAccepted(self._closing)
        if self._closing:
            preferences = self.services.preferences
            if self._figure_only:
                self.toggle_full_screen()
            preferences.setValue("geometry", self.saveGeometry())
            self.panes.save_sizes(preferences)
            preferences.sync()
            self.workbench.stage.timeline.pause()
            self.presenter.close()
            self.algorithms.close()
            self.services.jobs.close(_QUIT_SECONDS)
            self.recovery.close()

    def _close_now(self) -> None:
        """Close without asking again."""
        self._closing = True
        self.close()

    def _fit_text(self) -> None:
        self.appearance.fit_text(self.size(), self._figure_only)

    def _tool_bar(self) -> QWidget:
        open_button = button("Open…", "Open instances, an algorithm or a project.", self.opener.choose)
        new_button = button("New…", "Type, draw or generate instances, or write an algorithm.")
        new_button.setMenu(self.menus.new)
        help_button = button("Help", "What this panel shows, and what you can do (F1).", self.show_help)
        right = self.code_button, help_button, self.export_button
        layout = row(open_button, new_button, self.workbench.tabs, None, *right)
        layout.insertSpacing(2, 2 * self.fontMetrics().height())
        layout.setContentsMargins(8, 2, 8, 0)
        return widget_with(layout)

    def _restore_size(self) -> None:
        """Size the window as it was last time, or else by the font."""
        line, preferences = self.fontMetrics().height(), self.services.preferences
        screen = QGuiApplication.primaryScreen().availableSize()
        self.resize((screen * 0.94).boundedTo(QSize(90 * line, 54 * line)))
        if isinstance(geometry := preferences.value("geometry"), QByteArray):
            self.restoreGeometry(geometry)

    def _run_agreed_code(self) -> None:
        self.algorithms.refresh()
        self.presenter.resume()

    def _show_code_error(self) -> None:
        """Show any error of the user's algorithm in the editor if that is open, or else over the figure."""
        stage, not_started = self.workbench.stage, self.algorithms.error
        error = not_started or self.presenter.code_error
        note = " The figure is from the last version that ran." if stage.frame else ""
        self.editor.show_error(error, note)
        if (
            error
            and stage.frame
            and not self.editor.isVisible()
            and (shows_script(self.workspace) or not not_started)
        ):
            stage.error.say([f"{error}\n{note.strip()}"])
        elif stage.error.messages:
            stage.error.say(())

    def _hint(self) -> str:
        """Return what the status line says while nothing is running."""
        if self._figure_only:
            place = f"{self.example_bar.counter.text()}. " if self._session.at_stop else ""
            return f"{place}Esc leaves the full screen."
        frame = self.workbench.stage.frame
        if frame is None:
            return ""
        hint = frame.answer.exhibit(frame.scene.chart).hint
        return hint or (_ZOOM_HINT if self.workbench.stage.figure.prepared else "Click a heading to sort.")

    def _offer_resume(self) -> None:
        resume = button("Resume", "Start the work again. What is finished is kept.", self.presenter.resume)
        self.stopped.say(["Cancelled before the end."], resume)

    def _restyle(self) -> None:
        self.presenter.restyle(self.appearance.theme)
        self.sidebar.sets.refresh(restyle=True)
        self.editor.code.set_theme(self.appearance.theme)

    def _refresh(self) -> None:
        """Bring every pane in step with the session."""
        session, visit, usual = self._session, self._session.visit, not self._figure_only
        at_stop = session.at_stop
        self.workbench.refresh(self._figure_only)
        self.sidebar.refresh(visit.tour if visit and at_stop else None, visit.index if visit else 0)
        has_code = shows_script(self.workspace)
        with_code = has_code and self._code_wanted[at_stop]
        self.code_button.setVisible(has_code)
        self.code_button.setChecked(with_code)
        self.panes.show_panes(self._figure_only, with_code)
        self._show_code_error()
        self.example_bar.setVisible(usual and visit is not None)
        self.menuBar().setVisible(usual)
        self._refresh_actions()
        path = session.document.path
        self.setWindowTitle(f"{path.name}[*] – DDAD" if path else "DDAD[*]")
        self.setWindowModified(session.document in session.unsaved)

    def _refresh_actions(self) -> None:
        self.menus.refresh()
        self.example_bar.refresh()
        self.export_button.setEnabled(self.workbench.stage.frame is not None)

"""The main window, which joins the panels to the session."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QFontMetrics, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QSplitter

from ddad_gui.figure.page import PageSetup
from ddad_gui.panels.banner import Banner
from ddad_gui.panels.widgets import button, column, holding
from ddad_gui.panels.workbench import Workbench
from ddad_gui.shell.algorithms import Algorithms
from ddad_gui.shell.appearance import Appearance
from ddad_gui.shell.dialogs import Paths
from ddad_gui.shell.example_bar import ExampleBar
from ddad_gui.shell.export_dialog import ExportDialog
from ddad_gui.shell.exports import Exports
from ddad_gui.shell.guide import Guide
from ddad_gui.shell.help import HelpPage
from ddad_gui.shell.instance_list import InstanceList
from ddad_gui.shell.jobs import Jobs
from ddad_gui.shell.menus import Menus
from ddad_gui.shell.opening import Opener, local_paths
from ddad_gui.shell.presenter import Presenter
from ddad_gui.shell.problems import Problems
from ddad_gui.shell.projects import Projects
from ddad_gui.shell.recovery import Recovery
from ddad_gui.shell.services import Services
from ddad_gui.shell.session import Session
from ddad_gui.shell.status import StatusLine
from ddad_gui.shell.writing import Writer
from ddad_gui.studies.blocks import Output
from ddad_gui.studies.study import Example
from ddad_gui.studies.tours import Tour
from ddad_gui.workspace.settings import Setting
from ddad_gui.workspace.state import Edit, Workspace
from engine.errors import InputError

_QUIT_SECONDS = 0.12
_LEFT_LINES, _MIDDLE_LINES, _SIDE_LINES = 13, 30, 18
"""The widths that the panes need, in heights of a line."""
_ZOOM_HINT = "Scroll to zoom, drag to pan, and double-click for the whole plot."


class MainWindow(QMainWindow):
    def __init__(self, preferences: QSettings, spare_copies: Path) -> None:
        super().__init__()
        self.appearance = Appearance(self, preferences)
        session, jobs, problems = Session(self), Jobs(self), Problems()
        self._session, self._page_setup, self._closing = session, PageSetup(), False
        self.stopped, self.recovered = Banner("notice", closable=True), Banner("notice")
        self.about_code = Banner("notice", closable=True)
        self.export_button = button("Export…", "Export the figure (Ctrl+E).", self.export, "primary")
        buttons = [
            button("Help", "What this panel shows, and what you can do (F1).", self.show_help),
            self.export_button,
        ]
        self.workbench = Workbench(self, [self.recovered, self.about_code, problems, self.stopped], buttons)
        self.services = Services(
            self,
            preferences,
            session,
            jobs,
            Writer(jobs),
            Paths(self, preferences),
            problems,
            StatusLine(jobs, self._hint),
        )
        self.projects = Projects(self.services)
        self.presenter = Presenter(
            session, jobs, self.workbench.stage, self.workbench.inspector, self._offer_resume
        )
        self.guide = Guide(self.services, self.projects, self.workbench.stage, lambda: self.presenter.busy)
        self.example_bar = ExampleBar(session, self.guide)
        self.workbench.middle.insertWidget(0, self.example_bar)
        self.algorithms = Algorithms(self.services, self.about_code, self.presenter.resume)
        self.opener = Opener(self.services, self.projects, self.algorithms)
        self.menus = Menus(self, self.menuBar())
        self.instances = InstanceList(self, self.opener.choose, self.menus.new, self.opener.reread)
        self.recovery = Recovery(self.services, self.projects, self.recovered, spare_copies)

        self.splitter = QSplitter()
        self.splitter.addWidget(self.instances)
        self.splitter.addWidget(self.workbench)
        self.splitter.setCollapsible(1, False)
        self.splitter.setStretchFactor(1, 1)
        layout = column(self.splitter, self.services.status, spacing=2)
        layout.setStretch(0, 1)
        self.setCentralWidget(holding(layout))
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        # Only now, since a styled widget is styled again each time that it gets a new parent.
        self.appearance.apply()
        self._crowded = False
        self._restore_layout()

        jobs.failed.connect(problems.report)
        session.changed.connect(self._refresh)
        self.presenter.asked.connect(lambda: self.stopped.say(()))
        self.presenter.shown.connect(self._refresh_actions)
        self.presenter.shown.connect(self.workbench.refresh_controls)
        self.appearance.changed.connect(self._restyle)
        self.appearance.type_resized.connect(self._fit_panes)
        self._restyle()
        self._refresh()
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

    def open_tour(self, tour: Tour) -> None:
        self.guide.open_tour(tour)

    def open_algorithm(self, new: bool) -> None:
        self.algorithms.write_starter() if new else self.algorithms.choose()

    def exports(self) -> Exports | None:
        """None unless what is on screen is the present result."""
        frame = self.workbench.stage.frame
        current = (
            frame is not None
            and self.presenter.answer is not None
            and frame.answer.request is self.presenter.answer.request
        )
        return Exports(self.services, self.projects, frame.answer) if frame and current else None

    def export(self) -> None:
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
        """The timeline takes its keys from wherever nothing else does."""
        event.setAccepted(self.workbench.stage.timeline.handles(event))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if local_paths(event.mimeData()) or (event.mimeData().hasText() and event.source() is None):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.opener.take(event.mimeData())
        event.acceptProposedAction()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._closing:
            self.projects.guarded(lambda: self.services.writer.when_written(self._let_close))
        event.setAccepted(self._closing)
        if self._closing:
            preferences = self.services.preferences
            preferences.setValue("geometry", self.saveGeometry())
            preferences.setValue("left pane", self.splitter.saveState())
            preferences.setValue("right pane", self.workbench.splitter.saveState())
            preferences.sync()
            self.workbench.stage.timeline.pause()
            self.presenter.close()
            self.services.jobs.close(_QUIT_SECONDS)
            self.recovery.close()

    def _let_close(self) -> None:
        """At once where nothing is unsaved, and otherwise after every file has been written."""
        self._closing = True
        self.close()

    def _restore_layout(self) -> None:
        line = self.fontMetrics().height()
        self.resize(
            (QGuiApplication.primaryScreen().availableSize() * 0.94).boundedTo(QSize(90 * line, 54 * line))
        )
        self.splitter.setSizes([_LEFT_LINES * line, _MIDDLE_LINES * line])
        self.workbench.splitter.setSizes([_MIDDLE_LINES * line, _SIDE_LINES * line])
        restorers = {
            "geometry": self.restoreGeometry,
            "left pane": self.splitter.restoreState,
            "right pane": self.workbench.splitter.restoreState,
        }
        for key, restore in restorers.items():
            if isinstance(state := self.services.preferences.value(key), QByteArray):
                restore(state)
        if self.appearance.scale > 1:
            self._fit_panes()

    def _fit_panes(self) -> None:
        """The side panes grow with the type. The list of instances gives way if the figure needs its room."""
        line = QFontMetrics(QGuiApplication.font()).height()
        left, side = _LEFT_LINES * line, min(_SIDE_LINES * line, self.width() * 2 // 5)
        crowded = left + _MIDDLE_LINES * line + side > self.width()
        if crowded != self._crowded:
            self._crowded = crowded
            self.instances.setVisible(not crowded)
        self.splitter.setSizes([left, self.width() - left])
        self.workbench.splitter.setSizes(
            [self.width() - left * self.instances.isVisibleTo(self) - side, side]
        )

    def _hint(self) -> str:
        frame = self.workbench.stage.frame
        if frame is None:
            return ""
        hint = frame.answer.exhibit(frame.scene.chart).hint
        return hint or (_ZOOM_HINT if self.workbench.stage.figure.prepared else "Click a heading to sort.")

    def _offer_resume(self) -> None:
        resume = button("Resume", "Start the work again. What is finished is kept.", self.presenter.resume)
        self.stopped.say(["Stopped before the end."], resume)

    def _restyle(self) -> None:
        self.presenter.restyle(self.appearance.theme)
        self.instances.restyle()

    def _refresh(self) -> None:
        self.workbench.refresh()
        self.instances.refresh()
        self._refresh_actions()
        path = self._session.path
        self.setWindowTitle(f"{path.name}[*] – DDAD" if path else "DDAD[*]")
        self.setWindowModified(self._session.unsaved)

    def _refresh_actions(self) -> None:
        self.menus.refresh()
        self.example_bar.refresh()
        self.export_button.setEnabled(self.workbench.stage.frame is not None)

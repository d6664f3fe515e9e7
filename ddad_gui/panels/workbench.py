"""The middle and the right of the window: the study that is on show. It also keeps the panels' tabs."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabBar, QWidget

from ddad_gui.panels.controls import Controls
from ddad_gui.panels.host import Host
from ddad_gui.panels.inspector import Inspector
from ddad_gui.panels.stage import Stage
from ddad_gui.panels.start_page import StartPage
from ddad_gui.panels.typing_area import TypingArea
from ddad_gui.panels.widgets import column, scrolling, widget_with
from ddad_gui.studies.catalogue import PANELS, STUDIES
from ddad_gui.studies.own.settings import EXPLORE, script_in
from ddad_gui.studies.study import AnyStudy


class Workbench(QWidget):
    def __init__(self, host: Host, banners: list[QWidget]) -> None:
        super().__init__()
        self._host = host
        self._last: dict[str, AnyStudy] = {}
        """The study that was last shown in each panel."""
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setElideMode(Qt.TextElideMode.ElideRight)
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setAccessibleName("Panels")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for index, title in enumerate(("Examples", *PANELS)):
            self.tabs.addTab(title)
            self.tabs.setTabToolTip(index, f"{title} (Ctrl+{index + 1})")
        self.tabs.currentChanged.connect(self.show_tab)

        self.stage, self.controls, self.inspector = Stage(host), Controls(host), Inspector(host)
        self.start_page, self.typing = StartPage(host), TypingArea(host)
        self._start_pane = scrolling(self.start_page)
        self._centre = QStackedWidget()
        self._centre.addWidget(self._start_pane)
        self._centre.addWidget(self.stage)
        side = column(self.controls, self.inspector, None, spacing=8)
        side.setContentsMargins(4, 0, 0, 4)
        self.side = scrolling(widget_with(side))
        self.side.setMinimumWidth(200)
        self.inspector.pane = self.side
        middle = column(self.typing, self._centre, spacing=5)
        middle.setStretch(1, 1)
        self.splitter = QSplitter()
        self.splitter.addWidget(widget_with(middle))
        self.splitter.addWidget(self.side)
        self.splitter.setCollapsible(0, False)
        self.splitter.setStretchFactor(0, 1)
        self.column = column(*banners, self.splitter, spacing=5)
        self.column.setStretchFactor(self.splitter, 1)
        self.setLayout(self.column)

    def refresh(self, figure_only: bool) -> None:
        """Show the workspace's study, or the start page if there is nothing to compute."""
        workspace = self._host.workspace
        study = STUDIES.get(workspace.study)
        self.tabs.blockSignals(True)
        self.tabs.setCurrentIndex(PANELS.index(study.panel) + 1 if study else 0)
        self.tabs.blockSignals(False)
        lacks_script = bool(study and study.subject == EXPLORE.subject and not script_in(workspace))
        ready = study is not None and study.request(workspace) is not None and not lacks_script
        self.side.setVisible(study is not None and not lacks_script and not figure_only)
        self._centre.setCurrentWidget(self.stage if ready else self._start_pane)
        if study:
            self._last[study.panel] = study
        self.stage.show_figure_tabs(not figure_only)
        self.typing.refresh(None if figure_only else study)
        self.refresh_controls()
        if not ready:
            self.start_page.show_for(study, lacks_script)

    def refresh_controls(self) -> None:
        """Show the controls for the current figure, which is known only once it is drawn."""
        if study := STUDIES.get(self._host.workspace.study):
            frame = self.stage.frame
            self.controls.show_study(
                study, frame.scene.chart if frame and frame.answer.study is study else ""
            )

    def show_tab(self, index: int) -> None:
        """Open a panel on the study last used there, or else on the first that has something to show."""
        if index == 0:
            self._host.show_gallery()
            return
        panel = PANELS[index - 1]
        studies = [
            each for each in (self._last.get(panel), *STUDIES.values()) if each and each.panel == panel
        ]
        study = next((each for each in studies if each.request(self._host.workspace)), studies[0])
        self._host.apply(lambda workspace: workspace.showing(study))

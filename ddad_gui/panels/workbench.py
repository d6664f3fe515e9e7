"""The middle and the right of the window: the panels' tabs, and the study that is on show."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QSplitter, QStackedWidget, QTabBar, QWidget

from ddad_gui.panels.controls import Controls
from ddad_gui.panels.gallery import Gallery
from ddad_gui.panels.host import Host
from ddad_gui.panels.inspector import Inspector
from ddad_gui.panels.stage import Stage
from ddad_gui.panels.typing_area import TypingArea
from ddad_gui.panels.widgets import button, column, discard, holding, label, row, scrolling
from ddad_gui.studies.catalogue import EXAMPLES, PANELS, STUDIES
from ddad_gui.studies.own.settings import EXPLORE, script_in
from ddad_gui.studies.study import AnyStudy
from ddad_gui.studies.tours import LECTURES

_WELCOME = (
    "See exactly how an algorithm depends on its parameters, learn them from data, and find out how far "
    "to trust them. Follow a lecture, pick an example, or open your own files."
)
_INVITATION = "This works on {}. Open or drop your files, make some with New…, or start with an example."
_NEEDS = {
    "costs": "cost matrices (CSV, xlsx, OR-Library, Matrix Market and more)",
    "graph": "graphs (METIS, DIMACS, GraphML, edge lists and more)",
    "sequences": "sequences (FASTA, Clustal, Stockholm and more)",
    "own": "your algorithm's instances (JSON, graphs, matrices, sequences, or whatever its load(path) reads)",
}
_NO_SCRIPT = (
    "Write your algorithm as a few lines of plain Python, and see every outcome that its parameters can give."
)


class Workbench(QWidget):
    def __init__(self, host: Host, banners: list[QWidget], buttons: list[QPushButton]) -> None:
        super().__init__()
        self._host = host
        self._last: dict[str, AnyStudy] = {}
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setAccessibleName("Panels")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for index, title in enumerate(("Examples", *PANELS)):
            self.tabs.addTab(title)
            self.tabs.setTabToolTip(index, f"{title} (Ctrl+{index + 1})")
        self.tabs.currentChanged.connect(self.show_tab)

        self.stage, self.controls, self.inspector = Stage(host), Controls(host), Inspector(host)
        self.invitation, self.gallery = label(look="MUTED"), Gallery(EXAMPLES, host.open_example)
        self.typing = TypingArea(host)
        self.offers: list[QPushButton] = []
        self._offer_row = row(None)
        self._examples = scrolling(
            holding(column(self.invitation, self._offer_row, self.gallery, None, spacing=10, margin=4))
        )
        self._centre = QStackedWidget()
        self._centre.addWidget(self._examples)
        self._centre.addWidget(self.stage)
        side = column(self.controls, self.inspector, None, spacing=8)
        side.setContentsMargins(4, 0, 0, 4)
        self.side = scrolling(holding(side))
        self.side.setMinimumWidth(200)
        self.splitter = QSplitter()
        self.middle = column(self.typing, self._centre, spacing=5)
        self.middle.setStretch(1, 1)
        self.splitter.addWidget(holding(self.middle))
        self.splitter.addWidget(self.side)
        self.splitter.setCollapsible(0, False)
        self.splitter.setStretchFactor(0, 1)
        top = column(row(self.tabs, None, *buttons), *banners, spacing=5)
        top.setContentsMargins(0, 2, 8, 0)
        layout = column(top, self.splitter, spacing=5)
        layout.setStretchFactor(self.splitter, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        workspace = self._host.workspace
        study = STUDIES.get(workspace.study)
        self.tabs.blockSignals(True)
        self.tabs.setCurrentIndex(PANELS.index(study.panel) + 1 if study else 0)
        self.tabs.blockSignals(False)
        lacks_script = bool(study and study.subject == EXPLORE.subject and not script_in(workspace))
        self.side.setVisible(study is not None and not lacks_script)
        ready = study is not None and study.request(workspace) is not None and not lacks_script
        self._centre.setCurrentWidget(self.stage if ready else self._examples)
        if study:
            self._last[study.panel] = study
        self.typing.refresh(study)
        self.refresh_controls()
        if not ready:
            self._invite(study, lacks_script)

    def refresh_controls(self) -> None:
        """They follow the figure on show, which is known only once it is drawn."""
        if study := STUDIES.get(self._host.workspace.study):
            frame = self.stage.frame
            self.controls.show_study(
                study, frame.scene.chart if frame and frame.answer.study is study else ""
            )

    def _invite(self, study: AnyStudy | None, lacks_script: bool) -> None:
        kind = study.kind_in(self._host.workspace) if study else None
        invitation = _INVITATION.format(_NEEDS[kind]) if kind else _WELCOME
        self.invitation.setText(_NO_SCRIPT if lacks_script else invitation)
        self.gallery.show_only(
            lambda each: not study or (each.panel == study.panel and each.is_script >= lacks_script)
        )
        for old in self.offers:
            discard(old)
        self.offers = [
            button(offer.label, offer.help, partial(self._host.attempt, offer.edit), "primary")
            for offer in (study.instead if study else ())
        ]
        if not study:
            self.offers = [
                button(f"{tour.title} ›", tour.point, partial(self._host.open_tour, tour), "primary")
                for tour in LECTURES
            ]
        if lacks_script or not study:
            begin, look = self._host.open_algorithm, "primary" * lacks_script
            self.offers += [
                button("New algorithm…", "Write a starter file to change.", partial(begin, True), look),
                button("Open algorithm…", "Run a Python file of yours.", partial(begin, False)),
            ]
        for index, offer in enumerate(self.offers):
            self._offer_row.insertWidget(index, offer)

    def show_tab(self, index: int) -> None:
        """A panel opens on the study last used there, or else on the first that has something to show."""
        if index == 0:
            self._host.apply(lambda workspace: replace(workspace, study=""))
            return
        panel = PANELS[index - 1]
        studies = [
            each for each in (self._last.get(panel), *STUDIES.values()) if each and each.panel == panel
        ]
        study = next((each for each in studies if each.request(self._host.workspace)), studies[0])
        self._host.apply(lambda workspace: workspace.showing(study))

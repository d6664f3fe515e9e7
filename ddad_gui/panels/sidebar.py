"""The left pane: a panel's subjects and the instance sets or, on a tour, the list of its stops."""

from collections.abc import Callable, Hashable

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QListWidget, QStackedWidget, QWidget

from ddad_gui.panels.form import form_of
from ddad_gui.panels.host import Host
from ddad_gui.panels.set_list import SetList
from ddad_gui.panels.widgets import ElidedLabel, Switch, button, column, label, styled, widget_with, with_help
from ddad_gui.studies.catalogue import STUDIES, sibling
from ddad_gui.studies.own.settings import EXPLORE, script_in
from ddad_gui.studies.study import AnyStudy
from ddad_gui.studies.tours.stops import Tour
from ddad_gui.workspace.settings import Setting
from ddad_gui.workspace.state import FEWEST_TO_SPLIT, Instance, Split, size_of
from engine.words import shortened

_WIDE_LINES = 22
"""From this width on, in heights of a line, the subjects stand side by side."""


class Sidebar(QWidget):
    def __init__(self, host: Host, reread: Callable[[Instance], None]) -> None:
        super().__init__()
        self._host = host
        self._tour: Tour | None = None
        self._instance: Instance | None = None
        self.subjects, self.sets = Switch("Subjects", "subject", vertical=True), SetList(host)
        self.subjects.chosen.connect(
            lambda name: host.apply(lambda workspace: workspace.showing(STUDIES[name]))
        )
        self._heading = label("Instances", "section")
        self._hint = label("Drop files or folders here, or paste a table or two sequences.", "MUTED")
        self._details = ElidedLabel("MUTED", lines=3)
        self.reread = button(
            "How it was read…",
            "See how this file was read, and change that.",
            lambda: reread(self._instance) if self._instance else None,
        )
        self._split = form_of(lambda: host.workspace.split, self._set_split, offered=self._matters)
        self.stops = styled(with_help(QListWidget(), "Stops", ""), "stops")
        self.stops.setWordWrap(True)
        self.stops.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.stops.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for signal in self.stops.itemClicked, self.stops.itemActivated:
            signal.connect(lambda item: self._tour and host.open_tour(self._tour, self.stops.row(item)))
        self._tour_title = label(look="heading")

        self._pages = QStackedWidget()
        parts = self.subjects, self._heading, self._hint, self.sets, self._details, self.reread, self._split
        self._pages.addWidget(widget_with(column(*parts)))
        self._pages.addWidget(widget_with(column(self._tour_title, self.stops)))
        layout = column(self._pages)
        layout.setContentsMargins(8, 0, 2, 0)
        self.setLayout(layout)

    def refresh(self, tour: Tour | None, stop: int) -> None:
        """Show the stops of a tour or, without one, the sets."""
        self._pages.setCurrentIndex(tour is not None)
        if tour and tour is not self._tour:
            self._tour = tour
            self._tour_title.setText(tour.title)
            self.stops.clear()
            self.stops.addItems([f"{at}. {each.example.title}" for at, each in enumerate(tour.stops, 1)])
        self.stops.setCurrentRow(stop)

        workspace = self._host.workspace
        study = STUDIES.get(workspace.study)
        kind = study.kind_in(workspace) if study else None
        self._instance = instance = workspace.selected(kind) if kind else None
        self._show_subjects(study)
        self.sets.refresh()
        # An empty list could not show that it has the focus.
        policies = Qt.FocusPolicy
        self.sets.setFocusPolicy(policies.StrongFocus if self.sets.topLevelItemCount() else policies.NoFocus)
        self._hint.setVisible(not self.sets.topLevelItemCount() and (study is None or kind is not None))
        self._heading.setVisible(study is None or kind is not None)
        alone = instance if study and study.scope == "one" else None
        self._details.say(". ".join(filter(None, [size_of(alone.data), alone.description])) if alone else "")
        self._details.setVisible(alone is not None)
        self.reread.setVisible(bool(alone and alone.sources and alone.data.kind != "own"))
        self._split.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        wide = self.width() > _WIDE_LINES * self.fontMetrics().height()
        self.subjects.set_vertical(not wide)
        self._heading.setMaximumHeight(0 if wide else self.height())
        self._details.lines = 1 if wide else 3

    def _show_subjects(self, study: AnyStudy | None) -> None:
        """Offer the panel's subjects. Each opens on one instance or on a set, as the present study does."""
        entries = {
            sibling(each, study.scope): None
            for each in STUDIES.values()
            if study and each.panel == study.panel
        }
        titles = {each.name: (each.subject, each.help) for each in entries}
        if script := script_in(self._host.workspace):
            titles |= {
                each.name: (shortened(script.name, 22), script.path)
                for each in entries
                if each.subject == EXPLORE.subject
            }
        self.subjects.offer(titles, study.name if study else "")
        self.subjects.setVisible(len(entries) > 1)

    def _matters(self, setting: Setting) -> bool:
        """Return whether the share held out, or the seed, changes the current study's result."""
        study = STUDIES.get(self._host.workspace.study)
        request = study.request(self._host.workspace) if study and study.scope == "all" else None
        if not (study and request and request.instances):
            return False
        kind, splits = request.instances[0].data.kind, len(request.instances) >= FEWEST_TO_SPLIT
        if setting.name == "holdout":
            return splits and request.holdout is not None
        # Pairs of sequences are drawn at random. Cost matrices are days, of which the last are held out.
        return kind == "sequences" or (splits and study.holds_out and kind != "costs")

    def _set_split(self, split: Split, gesture: Hashable) -> None:
        self._host.apply(lambda workspace: workspace.with_split(split), gesture)

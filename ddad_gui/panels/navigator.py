"""What a panel can work on: its list of subjects, and for each "this one" or "all"."""

from PySide6.QtWidgets import QWidget

from ddad_gui.panels.host import Host
from ddad_gui.panels.widgets import Switch, column
from ddad_gui.studies.catalogue import STUDIES
from ddad_gui.studies.own.settings import EXPLORE, script_in
from ddad_gui.studies.study import AnyStudy


class Navigator(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self.subjects, self.scopes = Switch("Subjects", "subject", upright=True), Switch("Instances", "scope")
        for switch in self.subjects, self.scopes:
            switch.chosen.connect(lambda name: host.apply(lambda workspace: workspace.showing(STUDIES[name])))
        self.setLayout(column(self.subjects, self.scopes, spacing=6))

    def refresh(self) -> None:
        study = STUDIES.get(self._host.workspace.study)
        self.setVisible(study is not None)
        if study is None:
            return
        subjects: dict[str, list[AnyStudy]] = {}
        for each in STUDIES.values():
            if each.panel == study.panel:
                subjects.setdefault(each.subject, []).append(each)
        # Another subject opens on one instance or on all, as this one is.
        entries = [
            next((each for each in own if each.scope == study.scope), own[0]) for own in subjects.values()
        ]
        titles = {each.name: (each.subject, each.help) for each in entries}
        if script := script_in(self._host.workspace):
            titles |= {
                each.name: (script.name, script.path) for each in entries if each.subject == EXPLORE.subject
            }
        self.subjects.offer(titles, study.name)
        self.subjects.setVisible(len(entries) > 1)
        own = subjects[study.subject]
        self.scopes.offer({each.name: (each.title, each.help) for each in own}, study.name)
        self.scopes.setVisible(len(own) > 1)

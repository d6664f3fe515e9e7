"""The form of the current study's settings and view, at the top of the right pane."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from ddad_gui.panels.form import Binding, Form
from ddad_gui.panels.host import Host
from ddad_gui.panels.widgets import column, discard
from ddad_gui.studies.study import AnyStudy
from ddad_gui.workspace.parameters import Parameters
from ddad_gui.workspace.settings import Setting, declared
from ddad_gui.workspace.state import Workspace
from engine.instances import Data


class Controls(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self._studies: tuple[AnyStudy, ...] = ()
        self._figure = ""
        self._data: Data | None = None
        self.form = Form([])
        self._column = column(self.form)
        self.setLayout(self._column)

    def show_study(self, study: AnyStudy, figure: str) -> None:
        """Show the controls that apply to a study's figure. The form is rebuilt only for another study."""
        workspace = self._host.workspace
        kind = study.kind_in(workspace)
        instance = workspace.selected(kind) if kind else None
        self._figure, self._data = figure, instance.data if instance else None
        studies = (study, *study.borrows(workspace.settings(study)))
        if studies != self._studies:
            self._studies = studies
            bindings = [self._bind(study, each, of_view=False) for each in declared(study.settings)]
            for other in studies[1:]:
                shared = (each for each in declared(other.settings) if not each.per_instance)
                # An algorithm's parameters are in its explorer's inspector, which a tuning does not have.
                shown = (
                    replace(each, advanced=False) if each.type == Parameters else each for each in shared
                )
                bindings += [self._bind(other, each, of_view=False) for each in shown]
            bindings += [self._bind(study, each, of_view=True) for each in declared(study.view)]
            discard(self.form)
            self.form = Form(bindings, self._host.browse, expanded=self.form.more.isChecked())
            self._column.addWidget(self.form)
        self.form.refresh(self._data)

    def _bind(self, study: AnyStudy, setting: Setting, of_view: bool) -> Binding:
        """Connect a setting to its value in the workspace, among a study's settings or in its view."""
        host = self._host
        read, write = (
            (Workspace.view, Workspace.with_view)
            if of_view
            else (Workspace.settings, Workspace.with_settings)
        )

        def set_value(value: Any, gesture: Hashable) -> None:
            host.apply(lambda workspace: write(workspace, study, **{setting.name: value}), gesture)

        return Binding(
            setting,
            lambda: getattr(read(host.workspace, study), setting.name),
            set_value,
            lambda: (
                setting.applies(host.workspace.settings(study))
                and setting.is_useful(self._figure, self._data)
            ),
        )

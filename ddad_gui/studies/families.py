"""The parameterised algorithms, for studies outside the Parameter space panel that work on any of them.

Such a study has a setting `family`, and borrows that family's own settings.
"""

from collections.abc import Sequence
from typing import Any, cast

from ddad_gui.studies.alignment.settings import ALIGNMENT
from ddad_gui.studies.mwis.settings import GREEDY_MWIS
from ddad_gui.studies.own.settings import OWN, script_in
from ddad_gui.studies.study import Study
from ddad_gui.workspace.state import Workspace
from engine.instances import Kind

FAMILIES = {"mwis": GREEDY_MWIS, "alignment": ALIGNMENT, "own": OWN}
"""By the name that projects save."""
FAMILY_TITLES = {"mwis": "Greedy MWIS", "alignment": "Sequence alignment", "own": "The open Python file"}
DUALS = "duals"
"""The name of the class of ℓ1 losses on matching duals, which some of those studies offer too."""


def kind_of(family: str, workspace: Workspace) -> Kind:
    """Return the kind of instance that a family, or the class of duals, reads."""
    return "costs" if family == DUALS else cast(Kind, FAMILIES[family].study.kind_in(workspace))


def follow_instances(study: Study[Any, Any], families: Sequence[str], workspace: Workspace) -> Workspace:
    """Switch a study to a family that has instances, if its own has none."""
    usable = (name for name in families if name != "own" or script_in(workspace))
    loaded = [name for name in usable if workspace.of_kind(kind_of(name, workspace))]
    if not loaded or workspace.settings(study).family in loaded:
        return workspace
    return workspace.with_settings(study, family=loaded[0])

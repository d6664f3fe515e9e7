"""Converting the JSON document of a project in format 1 to the present format.

A study converts its own page with the function that it declares as `migrate`.
"""

from collections.abc import Mapping
from typing import Any

from ddad_gui.workspace.state import USUAL_HOLDOUT, Json, StudyDeclaration

_SET_NAMES = {"costs": "Cost matrices", "graph": "Graphs", "sequences": "Sequences", "own": "Instances"}


def migrate_format_1(workspace: Json, studies: Mapping[str, StudyDeclaration[Any, Any]]) -> None:
    """Convert a saved workspace in place. The earliest files lack the fields that have defaults."""
    _group_by_kind(workspace)
    if workspace.get("split", {}).get("holdout") == USUAL_HOLDOUT:  # It was saved even if nobody chose it.
        workspace["split"]["holdout"] = None
    pages = workspace["pages"]
    for name in [name for name in pages if name in studies]:
        if name in pages:  # An earlier migration may have moved or removed it.
            studies[name].migrate(pages[name], workspace)


def _group_by_kind(workspace: Json) -> None:
    """Make a set of each kind, since format 1 ran a study on all the instances of a kind."""
    marked_kinds = workspace.pop("marked", ())
    for instance in workspace["instances"]:
        kind = instance["data"]["kind"]
        marked = kind in marked_kinds
        instance.update(set_name=_SET_NAMES[kind], marked=marked, test=marked and instance.get("test", False))


def rename_fields(saved: Json, **new_names: str) -> None:
    """Rename those of the given fields that were saved."""
    saved.update({new: saved.pop(old) for old, new in new_names.items() if old in saved})


def drop_fields(saved: Json, *names: str) -> None:
    """Remove those of the given fields that were saved."""
    for name in names:
        saved.pop(name, None)

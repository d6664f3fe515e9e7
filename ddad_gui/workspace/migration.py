"""Converting the JSON document of a project in format 1 to the present format.

Each study converts its own page, with the function that it declares as `migrate`.
"""

from collections.abc import Mapping
from typing import Any

from ddad_gui.workspace.state import Json, Slot


def migrate_format_1(workspace: Json, slots: Mapping[str, Slot[Any, Any]]) -> None:
    """Convert a saved workspace in place. The earliest files lack the fields that have defaults."""
    for name, page in list(workspace["pages"].items()):
        if name in slots:
            slots[name].migrate(page, workspace)


def rename_fields(saved: Json, **new_names: str) -> None:
    """Rename those of the given fields that were saved."""
    saved.update({new: saved.pop(old) for old, new in new_names.items() if old in saved})


def drop_fields(saved: Json, *names: str) -> None:
    for name in names:
        saved.pop(name, None)

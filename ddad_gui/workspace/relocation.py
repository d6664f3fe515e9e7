"""The paths in a project follow it when its folder is renamed, moved or copied."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

_PATH_KEYS = "path", "weight_file"


def relocated(saved: Any, old_folder: str | None, folder: Path) -> Any:
    """Return saved JSON in which each file that has moved along with the project has its new path.

    Format 1 has no `old_folder`, so a file that is gone is looked for beside the project.
    """

    def moved(path: str) -> str:
        with suppress(OSError, ValueError):  # On Windows, no relative path leads to another drive.
            if Path(path).is_absolute() and (old_folder or not Path(path).exists()):
                new = os.path.normpath(folder / os.path.relpath(path, old_folder or Path(path).parent))
                return new if Path(new).is_file() else path
        return path

    def visit(value: Any, key: str = "") -> Any:
        if isinstance(value, dict):
            rename = moved if key == "edited_files" else str
            return {rename(name): visit(member, name) for name, member in value.items()}
        if isinstance(value, list):
            return [visit(member) for member in value]
        return moved(value) if key in _PATH_KEYS and isinstance(value, str) else value

    return saved if old_folder == str(folder) else visit(saved)

"""DDAD's entry in a Linux desktop's applications menu."""

import re
import sysconfig
from pathlib import Path
from string import Template

from PySide6.QtCore import QDir

from ddad_gui.resources import FOLDER
from ddad_gui.workspace.files import write_text

ICON = FOLDER / "icons" / "ddad.svg"


def install_entry(folder: Path) -> Path:
    """Write the .desktop file into a folder, and return its path."""
    script = str(Path(sysconfig.get_path("scripts")) / "ddad-gui")
    # The format escapes twice: within the quoted argument, and then as a string.
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", script).replace("\\", "\\\\").replace("%", "%%")
    entry = Template((FOLDER / "ddad.desktop").read_text("utf-8")).substitute(
        command=f'"{quoted}"', icon=ICON
    )
    QDir().mkpath(str(folder))
    write_text(folder / "ddad.desktop", entry)
    return folder / "ddad.desktop"

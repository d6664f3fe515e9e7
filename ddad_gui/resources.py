"""The folder of files that ship with the app: help pages, examples, icons and the style sheet."""

from pathlib import Path

# A checkout keeps the files in resources/. The wheel renames the folder, since many users have a module
# of that name.
_INSTALLED = Path(__file__).parents[1] / "ddad_resources"
FOLDER = _INSTALLED if _INSTALLED.is_dir() else _INSTALLED.with_name("resources")

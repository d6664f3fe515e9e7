"""Files that ship with the app: help pages, example thumbnails, the icon and the desktop entry."""

from pathlib import Path

FOLDER = Path(__file__).parent

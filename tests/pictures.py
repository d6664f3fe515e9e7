"""Draws the gallery's thumbnails and the README's screenshot:  python -m tests.pictures"""

import contextlib
import io
import os
import tempfile

from PIL import Image
from PySide6.QtTest import QTest

from ddad_gui.figure.page import PageSetup, wording
from ddad_gui.figure.paper.saving import save
from ddad_gui.shell.application import start
from ddad_gui.studies import running
from ddad_gui.studies.catalogue import EXAMPLES, STUDIES
from resources import FOLDER
from tests.test_manual import follow

SCREENSHOT_EXAMPLE = "mwis-plane"


def thumbnails():
    for old in (FOLDER / "examples").glob("*.png"):
        old.unlink()
    for example in EXAMPLES:
        workspace = example.build()
        outcome = running.solve(STUDIES[workspace.study], workspace)
        figure = outcome.draw(outcome.scene(workspace))
        wordless = tuple((text, "") for text in wording(figure))
        for theme in ("light", "dark"):
            setup = PageSetup(
                width=10, height=6, dpi=132, font_size=6, dark=theme == "dark", relabel=wordless
            )
            stream = io.BytesIO()
            save(figure, {}, setup, stream, "png")
            picture = Image.open(stream).convert("RGB").quantize(128, dither=Image.Dither.NONE)
            picture.save(FOLDER / "examples" / f"{example.name}-{theme}.png", optimize=True)


def first_picture():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        follow("README.md")
        picture = Image.open("hiring.png").convert("RGB")
        picture.thumbnail((1100, 1100), Image.Resampling.LANCZOS)
        picture.quantize(256).save(FOLDER.parent / "docs" / "hiring.png", optimize=True)


def screenshot():
    window = start([])
    window.resize(1360, 800)
    window.open_example(next(each for each in EXAMPLES if each.name == SCREENSHOT_EXAMPLE))
    while window.services.jobs.wanted or window.presenter.busy:
        QTest.qWait(200)
    window.grab().save(str(FOLDER.parent / "docs" / "window.png"))
    window.close()


if __name__ == "__main__":
    thumbnails()
    first_picture()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=home, XDG_DATA_HOME=home)
        screenshot()

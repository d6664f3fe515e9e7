"""Draws the pictures of the app and the manual:  python -m tests.pictures [NAME ...]"""

import contextlib
import io
import os
import sys
import tempfile
import time

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest

from ddad_gui.figure.page import PageSetup, wording
from ddad_gui.figure.paper.saving import save
from ddad_gui.resources import FOLDER
from ddad_gui.shell.application import start
from ddad_gui.studies import running
from ddad_gui.studies.catalogue import EXAMPLES, STUDIES
from ddad_gui.studies.tours import LECTURES
from tests.test_manual import follow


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
                width=10, height=6, dpi=132, font_size=6, dark=theme == "dark", legend=False, relabel=wordless
            )
            stream = io.BytesIO()
            save(figure, {}, setup, stream, "png")
            picture = Image.open(stream).convert("RGB").quantize(128, dither=Image.Dither.NONE)
            picture.save(FOLDER / "examples" / f"{example.name}-{theme}.png", optimize=True)


def from_manual(page, name):
    """Follow a page of the manual, and return a picture that it makes."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        follow(page)
        picture = Image.open(name).convert("RGB")
    picture.thumbnail((1100, 1100), Image.Resampling.LANCZOS)
    return picture.quantize(256)


def hiring():
    from_manual("README.md", "hiring.png").save(FOLDER.parent / "docs" / "hiring.png", optimize=True)


def overview():
    picture = from_manual("docs/walkthroughs/researcher.md", "overview.png")
    picture.save(FOLDER.parent / "docs" / "walkthroughs" / "overview.png", optimize=True)


class Film:
    """The real window, recorded a frame at a time."""

    def __init__(self):
        self.window, self.frames, self.durations = start([]), [], []
        self.window.resize(1280, 720)

    def settle(self):
        window = self.window
        QTest.qWait(50)
        while window.services.jobs.active or window.presenter.busy or window.algorithms.busy:
            QTest.qWait(5)
            time.sleep(0.05)  # qWait holds the GIL, which the workers need.

    def take(self, milliseconds):
        QTest.qWait(50)  # For the layout.
        picture = ImageQt.fromqpixmap(self.window.grab()).convert("RGB")
        self.frames.append(picture.quantize(dither=Image.Dither.NONE))
        self.durations.append(milliseconds)

    def click(self, across, up):
        """At shares of the first plot's width and height."""
        figure = self.window.workbench.stage.figure
        item = next(iter(figure.plots.values()))
        area = item.area.translated(item.pos())
        place = QPointF(area.left() + across * area.width(), area.bottom() - up * area.height())
        QTest.mouseClick(figure.viewport(), Qt.MouseButton.LeftButton, pos=place.toPoint())
        self.settle()

    def click_a_boundary(self):
        """Click along a line until the editor marks the comparison that flips there."""
        for across in np.linspace(0.3, 0.9, 40):
            self.click(across, 0.45)
            if self.window.editor.code.marks:
                return
        raise AssertionError("No boundary named a line of code.")

    def retype(self, old, new, after):
        code = self.window.editor.code
        code.setFocus()
        code.moveCursor(QTextCursor.MoveOperation.Start)
        assert code.find(after)
        assert code.find(old)
        self.take(700)
        for letter in new:
            code.insertPlainText(letter)
            self.take(200)
        self.settle()

    def save(self, target):
        first, *rest = self.frames
        first.save(target, save_all=True, append_images=rest, duration=self.durations, loop=0)


def film():
    """The code beside its map: a boundary is clicked, and the code is edited. Then some steps of a tour."""
    film = Film()
    window = film.window
    window.open_example(next(each for each in EXAMPLES if each.name == "routing"))
    film.settle()
    film.click_a_boundary()
    film.take(3500)
    film.retype("4", "6", after="MOST_STOPS = (0, 0), ")
    film.take(2500)
    window.guide.reset()
    duals = LECTURES[0]
    window.open_tour(duals, [stop.example.name for stop in duals.stops].index("hungarian-method"))
    for _ in range(6):
        film.settle()
        film.take(1300)
        window.guide.move(1)
    film.save(FOLDER.parent / "docs" / "window.gif")
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=home, XDG_DATA_HOME=home)
        for draw in thumbnails, hiring, overview, film:
            if draw.__name__ in sys.argv[1:] or not sys.argv[1:]:
                draw()

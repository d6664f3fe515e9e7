"""Draws the gallery's thumbnails and the README's pictures:  python -m tests.pictures"""

import contextlib
import io
import os
import tempfile

import numpy as np
from PIL import Image, ImageQt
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


def film():
    """The real window: some steps of a tour, and then a cursor that crosses a plane."""
    window, frames, durations = start([]), [], []
    window.resize(1180, 700)

    def take(milliseconds):
        QTest.qWait(50)
        while window.services.jobs.wanted or window.presenter.busy:
            QTest.qWait(50)
        frames.append(
            ImageQt.fromqpixmap(window.grab()).convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
        )
        durations.append(milliseconds)

    window.guide.open_tour(LECTURES[0], 2)
    for _ in range(9):
        take(1300)
        window.guide.move(1)
    window.open_example(next(each for each in EXAMPLES if each.name == "mwis-plane"))
    take(1500)
    for place in np.linspace((0.1, 1.1), (3.4, 2.6), 12).round(2).tolist()[1:]:
        window.apply(lambda workspace, place=place: workspace.with_view(STUDIES["mwis"], cursor=tuple(place)))
        take(450)
    target = FOLDER.parent / "docs" / "window.gif"
    frames[0].save(target, save_all=True, append_images=frames[1:], duration=durations, loop=0)
    window.close()


if __name__ == "__main__":
    thumbnails()
    first_picture()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_CONFIG_HOME=home, XDG_DATA_HOME=home)
        film()

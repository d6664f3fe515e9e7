"""Seeded random use of the window, for the sturdiness test and the memory benchmark."""

import random
import time

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPushButton, QSlider

from ddad_gui.studies.blocks import Button
from ddad_gui.studies.catalogue import PANELS, STUDIES
from tests.ddad_gui.helpers import write_costs, write_family, write_graph


class Monkey:
    def __init__(self, window, folder, seed):
        self.window, self.stage, self.random = window, window.workbench.stage, random.Random(seed)
        (folder / "bad.csv").write_text("1,2\n3\n")
        self.files = [folder / "bad.csv", write_family(folder / "one.fa"), write_family(folder / "two.fa")]
        self.files += [write_costs(folder / f"day{day}.csv", day) for day in range(5)]
        self.files += [write_graph(folder / f"graph{index}.col", index) for index in range(5)]
        self.stale = []
        window.services.paths._ask = lambda *_, **__: []  # A file dialog would wait for ever.
        window.presenter.shown.connect(self._check_fresh)

    def act(self):
        weights = {
            self.open: 2,
            self.change: 8,
            self.point: 6,
            self.press: 2,
            self.switch: 4,
            self.pick_figure: 4,
            self.select: 4,
            self.remove: 1,
            self.undo: 2,
            self.window.services.jobs.cancel_shown: 1,
        }
        self.random.choices(list(weights), weights.values())[0]()
        # Often the next action comes while jobs are still running.
        for _ in range(self.random.choice([0, 1, 3, 30, 30])):
            QCoreApplication.processEvents()
            if self.window.services.jobs.active:
                time.sleep(0.002)
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def open(self):
        if len(self.window.workspace.instances) < 14:
            self.window.opener.open_paths(self.random.sample(self.files, self.random.choice([1, 5])))

    def change(self):
        form = self.window.workbench.controls.form
        form.more.setChecked(self.random.random() < 0.3)
        kinds = (QCheckBox, QComboBox, QLineEdit, QSlider)
        controls = [
            each
            for kind in kinds
            for each in form.findChildren(kind)
            if each.isVisible() and each.isEnabled()
        ]
        match self.random.choice(controls or [None]):
            case QCheckBox() as box:
                box.click()
            case QComboBox() as box if box.count():
                box.activated.emit(self.random.randrange(box.count()))
            case QSlider() as slider:
                slider.setValue(self.random.randint(0, slider.maximum() // 2))
            case QLineEdit() as field:
                field.selectAll()
                QTest.keyClicks(field, self.random.choice(["0", "1", "2", "3", "0.5", "7", "-1", "x", " "]))
                QTest.keyClick(field, Qt.Key.Key_Return)

    def point(self):
        figure = self.stage.figure
        if not figure.isVisible():
            return
        viewport, left = figure.viewport(), Qt.MouseButton.LeftButton
        start, end = (
            QPoint(self.random.randrange(viewport.width()), self.random.randrange(viewport.height()))
            for _ in "ab"
        )
        shift = self.random.choice([Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier])
        QTest.mouseMove(viewport, start)
        QTest.mousePress(viewport, left, shift, start)
        end = self.random.choice([start, end])
        QTest.mouseMove(viewport, end)
        QTest.mouseRelease(viewport, left, shift, end)
        QTest.keyClick(
            figure, self.random.choice([Qt.Key.Key_Left, Qt.Key.Key_Home, Qt.Key.Key_Plus, Qt.Key.Key_0])
        )

    def press(self):
        workbench = self.window.workbench
        buttons = [
            view.findChild(QPushButton)
            for view in workbench.inspector.views
            if isinstance(view.block, Button)
        ]
        if buttons := buttons + [each for each in workbench.start_page.offers if each.isVisible()]:
            self.random.choice(buttons).click()

    def switch(self):
        self.window.workbench.tabs.setCurrentIndex(self.random.randrange(1, len(PANELS) + 1))
        self.random.choice(list(self.window.sidebar.subjects.buttons.values())).click()

    def pick_figure(self):
        self.stage.exhibits.move_on(self.random.randrange(9))

    def select(self):
        sets = self.window.sidebar.sets
        if rows := sets.findItems("", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive):
            sets.setCurrentItem(row := self.random.choice(rows))
            sets.itemClicked.emit(row, self.random.randrange(2))

    def remove(self):
        self.window.sidebar.sets.remove.trigger()

    def undo(self):
        self.window.menus.actions[self.random.choice(["Undo", "Undo", "Redo"])].trigger()

    def _check_fresh(self):
        workspace, frame = self.window.workspace, self.stage.frame
        if frame and frame.answer.request != STUDIES[workspace.study].request(workspace):
            self.stale.append(frame.answer.request)

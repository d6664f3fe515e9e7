"""Small instances, and a driver that uses the window as a person would."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from ddad_gui.studies.catalogue import EXAMPLES, STUDIES
from ddad_gui.workspace.state import Instance
from engine.instances import Costs, Graph, Sequences


def costs(seed=0, side=5, name=None):
    matrix = np.random.default_rng(seed).integers(0, 50, (side, side))
    return Instance(name or f"day {seed}", Costs.dense(matrix))


def graph(seed=0, size=12):
    rng = np.random.default_rng(seed)
    data = Graph.from_edges(rng.integers(1, 30, size), rng.integers(0, size, (2 * size, 2)))
    return Instance(f"graph {seed}", data)


def family(name="pair"):
    return Instance(name, Sequences(("a", "b"), ("HEAGAWGHE-E", "--P-AW-HEAE"), aligned=True))


def write_costs(path, seed=0, side=5):
    np.savetxt(path, costs(seed, side).data.values, fmt="%d", delimiter=",")
    return path


def write_graph(path, seed=0):
    data = graph(seed).data
    lines = [f"p edge {data.vertex_count} {data.edge_count}"]
    lines += [f"n {vertex + 1} {weight:g}" for vertex, weight in enumerate(data.weights)]
    lines += [f"e {tail + 1} {head + 1}" for tail, head in data.edges]
    path.write_text("\n".join(lines))
    return path


def write_family(path):
    path.write_text(">a\nHEAGAWGHE-E\n>b\n--P-AW-HEAE\n")
    return path


class User:
    def __init__(self, window, qtbot):
        self.window, self.qtbot = window, qtbot
        self.stage, self.session = window.workbench.stage, window.services.session

    @property
    def headline(self):
        return self.stage.headline.text()

    @property
    def problems(self):
        return list(self.window.services.problems.messages)

    def settle(self):
        window = self.window
        self.qtbot.waitUntil(
            lambda: not (window.services.jobs.active or window.presenter.busy or window.algorithms.busy),
            timeout=100_000,
        )

    def open(self, *paths):
        self.window.opener.open_paths(paths)
        self.settle()

    def example(self, name):
        self.window.open_example(next(each for each in EXAMPLES if each.name == name))
        self.settle()

    def show(self, study, chart=None):
        self.window.apply(lambda workspace: workspace.showing(STUDIES[study], chart))
        self.settle()

    def menu(self, name):
        self.window.menus.actions[name].trigger()
        self.settle()

    def type(self, field, text):
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.settle()

    def activate(self):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        return self

    def press(self, *keys, held=Qt.KeyboardModifier.NoModifier):
        """As from the keyboard: shortcuts come first, and then whatever has the focus."""
        for key in keys:
            QTest.keyClick(self.window.windowHandle(), key, held)
            QTest.qWait(1)
            self.settle()

    def click_row(self, text, column=0):
        """In the list of sets."""
        sets = self.window.sidebar.sets
        row = sets.findItems(text, Qt.MatchFlag.MatchStartsWith | Qt.MatchFlag.MatchRecursive)[0]
        sets.setCurrentItem(row)
        sets.itemClicked.emit(row, column)
        self.settle()

    def answer_with(self, path):
        """What the next file dialogs return."""
        self.window.services.paths._ask = lambda *_: [path] if path else []

    def place(self, plot, across, up):
        """A point of the viewport, by its shares of a plot's width and height."""
        item = self.stage.figure.plots[plot]
        area = item.area.translated(item.pos())
        return QPointF(area.left() + across * area.width(), area.bottom() - up * area.height()).toPoint()

    def drag(self, start, end):
        viewport = self.stage.figure.viewport()
        QTest.mousePress(viewport, Qt.MouseButton.LeftButton, pos=start)
        for step in range(1, 6):
            QTest.mouseMove(viewport, start + (end - start) * (step / 5))
        QTest.mouseRelease(viewport, Qt.MouseButton.LeftButton, pos=end)
        self.settle()

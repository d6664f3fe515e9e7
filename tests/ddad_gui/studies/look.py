"""Using a study as the window does, without one."""

from functools import cached_property

import numpy as np

from ddad_gui.figure.model import Pointer
from ddad_gui.studies import running
from ddad_gui.studies.blocks import Facts, Heading, Note
from ddad_gui.studies.catalogue import EXAMPLES, STUDIES
from ddad_gui.workspace.state import Instance, Workspace
from engine.matching import as_costs


def example(name):
    return next(each for each in EXAMPLES if each.name == name).build()


def holding(study, *data):
    """A workspace that shows a study of these instances. A bare matrix stands for its costs."""
    held = [each if hasattr(each, "digest") else as_costs(each) for each in data]
    return Workspace().adding(Instance(f"day {day}", each) for day, each in enumerate(held, 1)).showing(study)


class Look:
    """One figure or table of the study that a workspace shows."""

    def __init__(self, workspace, chart=None, answer=None, cache=None):
        self.answer = answer or running.solve(STUDIES[workspace.study], workspace, cache=cache)
        self.workspace, self.result = workspace, self.answer.result
        self.scene = self.answer.scene(workspace, chart=chart)
        self.exhibit = self.answer.exhibit(self.scene.chart)

    @cached_property
    def shown(self):
        return self.answer.draw(self.scene)

    @cached_property
    def drawn(self):
        """Every figure and table, by name."""
        return {each.name: self.at(each.name).shown for each in self.answer.exhibits}

    @property
    def json(self):
        return self.answer.behaviour.json(self.scene)

    @property
    def summary(self):
        return self.answer.behaviour.summary(self.scene)

    @property
    def words(self):
        """All the prose of the inspector."""
        blocks = self.blocks(Facts | Note | Heading)
        return " ".join(str(each.rows) if isinstance(each, Facts) else each.text for each in blocks)

    @property
    def facts(self):
        """The inspector's facts, by name."""
        return {name: value for block in self.blocks(Facts) for name, value in block.rows}

    def at(self, chart):
        return Look(self.workspace, chart, self.answer)

    def after(self, workspace):
        """The same figure in a changed workspace, solved again only if the request has changed."""
        study = self.answer.study
        same = workspace.study == study.name and study.request(workspace) == self.answer.request
        moved = (
            workspace.study != study.name or workspace.page(study).chart != self.workspace.page(study).chart
        )
        return Look(workspace, None if moved else self.scene.chart, self.answer if same else None)

    def layer(self, plot, key):
        return self.shown.plot(plot).layers[key]

    def blocks(self, kind=object):
        return [block for block in self.answer.behaviour.inspect(self.scene) if isinstance(block, kind)]

    def pointer(self, plot, x, y, pixels=300):
        drawn = self.shown.plot(plot)
        (left, right), (bottom, top) = drawn.x.forward(drawn.home[:2]), drawn.y.forward(drawn.home[2:])
        return Pointer(plot, x, y, ((right - left) / pixels, (top - bottom) / pixels), (drawn.x, drawn.y))

    def hover(self, plot, x, y):
        return self.exhibit.hover(self.scene, self.pointer(plot, x, y))

    def click(self, plot, x, y, pixels=300):
        return self.exhibit.click(self.scene, self.pointer(plot, x, y, pixels))(self.workspace)

    def drag(self, plot, start, end, pixels=300):
        moving = self.exhibit.grab(self.scene, self.pointer(plot, *start, pixels))
        return moving(self.pointer(plot, *end, pixels))(self.workspace)

    def press(self, label):
        [button] = [block for block in self.blocks() if getattr(block, "label", "") == label]
        return button.edit(self.workspace)

    def pick(self, row):
        return self.exhibit.pick(self.scene, row)(self.workspace)

    def lies_under(self, plot, curve, bound):
        below, above = self.layer(plot, curve), self.layer(plot, bound)
        return bool(np.all(below.y <= np.interp(below.x, above.x, above.y) * (1 + 1e-9) + 1e-9))

    def pokes(self, shares=((0.37, 0.61),)):
        """Hover, click and drag at these shares of each plot, and give the workspaces that result."""
        for plot in getattr(self.shown, "plots", ()):
            assert np.isfinite(plot.home).all()
            assert plot.home[0] < plot.home[1]
            assert plot.home[2] < plot.home[3]
            for share in shares:
                start, end = (self._share_of(plot, *each) for each in (share, (0.52, 0.44)))
                if self.exhibit.hover:
                    assert "undefined" not in (self.exhibit.hover(self.scene, start) or "")
                if self.exhibit.click and (edit := self.exhibit.click(self.scene, start)):
                    yield edit(self.workspace)
                if self.exhibit.grab and (moving := self.exhibit.grab(self.scene, start)):
                    yield moving(end)(self.workspace)

    def visit_everything(self):
        """Draw, inspect and poke each figure, which must not raise or say anything undefined."""
        for look in map(self.at, self.drawn):
            assert look.shown.headline
            assert "undefined" not in look.shown.headline + look.shown.caption + look.words
            for poked in look.pokes([(0, 0), (0.5, 0.5), (1, 1)]):
                if self.answer.study.request(poked) == self.answer.request:
                    assert Look(poked, look.scene.chart, self.answer).shown.headline
        assert self.summary

    def _share_of(self, plot, across, up):
        (left, right), (bottom, top) = plot.x.forward(plot.home[:2]), plot.y.forward(plot.home[2:])
        x, y = plot.x.backward(left + across * (right - left)), plot.y.backward(bottom + up * (top - bottom))
        return self.pointer(plot.key, x, y, 40)

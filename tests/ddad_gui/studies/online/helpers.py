import numpy as np

from ddad_gui.figure.model import Pointer
from ddad_gui.studies import running
from ddad_gui.studies.catalogue import STUDIES


class Shown:
    """A workspace's study, solved and drawn."""

    def __init__(self, workspace, chart=None, cache=None):
        self.workspace = workspace
        self.outcome = running.solve(STUDIES[workspace.study], workspace, cache=cache)
        self.result = self.outcome.result
        self.scene = self.outcome.scene(workspace, chart=chart)
        self.exhibit = self.outcome.exhibit(self.scene.chart)
        self.figure = self.outcome.draw(self.scene)

    def layer(self, plot, key):
        return self.figure.plot(plot).layers[key]

    def pointer(self, plot, x, y):
        drawn = self.figure.plot(plot)
        (left, right), (bottom, top) = drawn.x.forward(drawn.home[:2]), drawn.y.forward(drawn.home[2:])
        return Pointer(plot, x, y, ((right - left) / 300, (top - bottom) / 300), (drawn.x, drawn.y))

    def blocks(self):
        return self.outcome.behaviour.inspect(self.scene)

    def press(self, label):
        [button] = [block for block in self.blocks() if getattr(block, "label", "") == label]
        return button.edit(self.workspace)

    def lies_under(self, plot, curve, bound):
        below, above = self.layer(plot, curve), self.layer(plot, bound)
        return bool(np.all(below.y <= np.interp(below.x, above.x, above.y) * (1 + 1e-9) + 1e-9))

    def visit_everything(self):
        """Draw, inspect and point at each figure, which must not raise or say anything undefined."""
        for exhibit in self.outcome.exhibits:
            scene = self.outcome.scene(self.workspace, chart=exhibit.name)
            figure = self.outcome.draw(scene)
            assert figure.headline
            assert "undefined" not in figure.headline + figure.caption + str(
                self.outcome.behaviour.inspect(scene)
            )
            for plot in getattr(figure, "plots", ()):
                left, right, bottom, top = plot.home
                assert np.isfinite(plot.home).all()
                assert left < right
                assert bottom < top
                for x, y in (left, bottom), ((left + right) / 2, (bottom + top) / 2), (right, top):
                    pointer = Pointer(plot.key, x, y, axes=(plot.x, plot.y))
                    assert "undefined" not in (exhibit.hover(scene, pointer) or "")
                    if exhibit.click and (edit := exhibit.click(scene, pointer)):
                        edit(self.workspace)
        assert self.outcome.behaviour.summary(self.scene)

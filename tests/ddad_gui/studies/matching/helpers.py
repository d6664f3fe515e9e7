"""Running the matching studies as the window does, without one."""

from ddad_gui.figure.model import Pointer
from ddad_gui.studies import running
from ddad_gui.studies.catalogue import STUDIES
from ddad_gui.studies.matching.examples import EXAMPLES
from ddad_gui.workspace.state import Instance, Workspace
from engine.matching import as_costs


def example(name):
    return next(each for each in EXAMPLES if each.name == name).build()


def holding(study, *matrices):
    instances = [Instance(f"day {day}", as_costs(matrix)) for day, matrix in enumerate(matrices, 1)]
    return Workspace().adding(instances).showing(study)


class Look:
    """One figure or table of a workspace's study."""

    def __init__(self, workspace, chart=None, outcome=None):
        self.outcome = outcome or running.solve(STUDIES[workspace.study], workspace)
        self.workspace, self.result = workspace, self.outcome.result
        self.scene = self.outcome.scene(workspace, chart=chart)
        self.exhibit = self.outcome.exhibit(self.scene.chart)
        self.shown = self.outcome.draw(self.scene)

    def layer(self, plot, key):
        return self.shown.plot(plot).layers[key]

    def blocks(self, kind):
        return [block for block in self.outcome.behaviour.inspect(self.scene) if isinstance(block, kind)]

    def click(self, plot, x, y):
        return self.exhibit.click(self.scene, Pointer(plot, x, y, (0.003, 0.02)))(self.workspace)

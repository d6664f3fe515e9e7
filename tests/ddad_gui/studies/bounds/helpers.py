from ddad_gui.studies.catalogue import reset_stale_views
from ddad_gui.studies.own.opening import generated_instances, with_script
from ddad_gui.studies.own.script import Script
from ddad_gui.workspace.state import Workspace
from engine.work import INLINE


def with_algorithm(text, instances):
    """A workspace with an algorithm open, on some instances that it generates."""
    workspace = with_script(Workspace(), Script("rule.py", text).started(INLINE))
    return reset_stale_views(Workspace(), workspace.adding(generated_instances(instances, 0)))

from ddad_gui.studies.catalogue import reset_stale_views
from ddad_gui.studies.own.opening import opening_script
from ddad_gui.studies.own.script import Script
from ddad_gui.workspace.state import Workspace
from engine.work import INLINE


def with_algorithm(text):
    """A workspace with an algorithm open, on the instances that it generates."""
    script = Script("rule.py", text).started(INLINE)
    return reset_stale_views(Workspace(), opening_script(Workspace(), script, files_follow=False))

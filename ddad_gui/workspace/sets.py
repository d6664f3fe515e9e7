"""Adding opened files to a workspace as a set, so that no file is in a set twice."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from ddad_gui.workspace.state import Instance, Workspace


def with_opened(workspace: Workspace, instances: Sequence[Instance], set_name: str = "") -> Workspace:
    """Add instances that were opened or generated together as one set, and select it.

    A single file that is already open is read again in its place. An open set that lies wholly among the new
    files, such as a file that is now opened through its folder, joins the new set and keeps its test marks.
    """
    new: dict[Hashable, Instance] = {}
    for each in instances:
        new.setdefault(each.origin or each, each)
    if len(new) == 1 and (copies := [each for each in workspace.instances if each.origin in new]):
        [again] = new.values()
        reread = {
            old.id: replace(again, id=old.id, set_name=old.set_name, test=old.test, marked=old.marked)
            for old in copies
        }
        updated = tuple(reread.get(each.id, each) for each in workspace.instances)
        return replace(workspace, instances=updated).selecting(copies[0].id)

    absorbed = [
        old
        for members in workspace.sets.values()
        if all(each.origin in new for each in members)
        for old in members
    ]
    for old in absorbed:
        if old.marked:
            new[old.origin] = replace(new[old.origin], test=old.test, marked=True)
    if len(absorbed) == len(new) and len({old.set_name for old in absorbed}) == 1:
        set_name = absorbed[0].set_name
    return workspace.removing({old.id for old in absorbed}).adding(new.values(), set_name)

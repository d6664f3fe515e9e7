"""Putting opened files into the sets of a workspace, so that no file is in a set twice."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from ddad_gui.workspace.state import Instance, Workspace

Placement = Callable[[Workspace, Sequence[Instance]], Workspace]
"""`with_opened` or `with_reread`."""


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
        return _replacing(workspace, {old.id: [again] for old in copies}).selecting(copies[0].id)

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


def with_reread(workspace: Workspace, instances: Sequence[Instance]) -> Workspace:
    """Put the instances of files that were read another way in place of the old ones, and select one.

    A file that could not be read before joins the last set from its folder.
    """
    files = {each.sources[0] for each in instances}
    old = [each for each in workspace.instances if each.sources and each.sources[0] in files]
    replacements: dict[int, list[Instance]] = {each.id: [] for each in old}
    unplaced = []
    for file in dict.fromkeys(each.sources[0] for each in instances):
        new = [each for each in instances if each.sources[0] == file]
        alike = [each for each in workspace.instances if each.sources and each.data.kind == new[0].data.kind]
        own = [each for each in alike if each.sources[0] == file]
        beside = [each for each in alike if file.path and _folder(each) == Path(file.path).parent]
        for set_name in {each.set_name for each in own}:
            places = [each for each in own if each.set_name == set_name]
            for index, each in enumerate(new):
                replacements[places[min(index, len(places) - 1)].id].append(each)
        if beside and not own:
            replacements.setdefault(beside[-1].id, [beside[-1]]).extend(new)
        elif not own:
            unplaced += new
    workspace = _replacing(workspace, replacements).adding(unplaced)
    first = next(each for each in workspace.instances if each.data is instances[0].data)
    return workspace.selecting(first.id)


def _folder(instance: Instance) -> Path:
    return Path(instance.sources[0].path or "").parent


def _replacing(workspace: Workspace, replacements: Mapping[int, Sequence[Instance]]) -> Workspace:
    """Replace instances, by id, with any number of others in their sets. The first takes the id and marks."""
    unused_ids = count(max((each.id for each in workspace.instances), default=0) + 1)
    instances = []
    for old in workspace.instances:
        for index, new in enumerate(replacements.get(old.id, [old])):
            if index:
                new = replace(new, id=next(unused_ids), set_name=old.set_name)
            elif new is not old:
                new = replace(new, id=old.id, set_name=old.set_name, test=old.test, marked=old.marked)
            instances.append(new)
    return replace(workspace, instances=tuple(instances))

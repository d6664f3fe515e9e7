"""Putting an algorithm and its instances into a workspace."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ddad_gui.studies.own.script import Script
from ddad_gui.studies.own.settings import EXPLORE, shows_script
from ddad_gui.workspace.state import Instance, Workspace
from engine.errors import InputError
from engine.formats.reading import Reading, Source
from engine.instances import OwnData
from engine.partition.space import Parameter
from engine.work import Work

USUAL_COUNT = 20


def generated_instances(count: int, seed: int) -> list[Instance]:
    """Return instances that hold only their seeds, so that they follow any change to `generate`."""
    description = f"Simulated by generate(rng), seed {seed}"
    return [Instance(f"instance {at + 1}", OwnData.seeded(seed, at), description) for at in range(count)]


def with_script(workspace: Workspace, script: Script) -> Workspace:
    """Set the algorithm. A new version of the same file keeps the settings, unless its PARAMETERS differ."""
    old = workspace.settings(EXPLORE)
    if old.script and (old.script.path, old.script.parameters) == (script.path, script.parameters):
        return workspace.with_settings(EXPLORE, script=script)
    return _with_first_axes(
        workspace.reset_page(EXPLORE).with_settings(EXPLORE, script=script, parameters=script.parameters)
    )


def _with_first_axes(workspace: Workspace) -> Workspace:
    """Make the first two free parameters the axes, which then stay when the user fixes one for tuning."""
    return workspace.with_settings(EXPLORE, axes=tuple(workspace.settings(EXPLORE).free[:2]))


def show_script(workspace: Workspace, script: Script, files_follow: bool) -> Workspace:
    """Show an algorithm on the instances that suit it best, made by itself if there are no others."""
    workspace = with_script(workspace, script)
    seeded = {each.id for each in workspace.instances if getattr(each.data, "seed", ())}
    generates = "generate" in script.functions
    if seeded and (files_follow or not generates):
        workspace = workspace.removing(seeded)
    if generates and not files_follow and not workspace.of_kind("own"):
        workspace = workspace.adding(generated_instances(USUAL_COUNT, 0), "generated")
    own = "load" in script.functions or workspace.of_kind("own") or not workspace.instances
    if own or not workspace.of_kind(workspace.settings(EXPLORE).reads):
        workspace = workspace.with_settings(
            EXPLORE, reads="own" if own else workspace.instances[-1].data.kind
        )
    return workspace if shows_script(workspace) else workspace.showing(EXPLORE)


def sources_for(
    script: Script, sources: Sequence[Source], reading: Reading, work: Work
) -> tuple[Sequence[Source], Reading]:
    """Return the files to read and how. The algorithm gets them raw if it has a `load`, or they are JSON."""
    from engine.formats.load import expand

    if "load" in script.functions:
        return sources, replace(reading, kind="own")
    in_json = [each for each in expand(sources, [], work) if _is_json(each)]
    return (in_json, replace(reading, kind="own")) if in_json and not reading.kind else (sources, reading)


def _is_json(source: Source) -> bool:
    if source.path is None:
        return (source.text or "").lstrip().startswith(("[", "{"))
    return Path(source.path).suffix.lower() == ".json"


def with_ranges_and_fixed(
    workspace: Workspace, ranges: Mapping[str, Any], fixed: Mapping[str, Any]
) -> Workspace:
    """Change some parameters' ranges, given as (low, high), and fix others at values or their texts."""
    settings = workspace.settings(EXPLORE)
    parameters = list(settings.parameters)
    for name, ends in ranges.items():
        index = settings.space.index(name)
        if name in fixed:
            raise InputError(f"{name} is fixed, so it takes no range.")
        parameters[index] = parameters[index].with_range(*map(Parameter(name, 0, 1).parse, ends))
    for name, given in fixed.items():
        old = parameters[index := settings.space.index(name)]
        parameters[index] = replace(old, value=old.parameter.parse(given), fixed=True)
    changed = workspace.with_settings(EXPLORE, parameters=tuple(parameters))
    return _with_first_axes(changed) if fixed else changed

"""The state of a session: its instances and each study's settings. Every change makes a new Workspace."""

import os
import random
import re
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from ddad_gui.workspace.settings import changed, declared, setting
from engine.formats.reading import Parsed, Reading, Source
from engine.instances import Change, Costs, Data, Graph, Kind, OwnData
from engine.words import count

Settings = TypeVar("Settings")
View = TypeVar("View")

Box = tuple[float, float, float, float]
"""x from, x to, y from, y to."""

Json = dict[str, Any]

FEWEST_TO_SPLIT = 4
USUAL_HOLDOUT = 0.3


@dataclass(frozen=True, eq=False)
class Instance:
    """A problem instance: its data, where it came from, and its place in the workspace."""

    name: str
    data: Data
    description: str = ""
    """How it was read or made."""
    notices: tuple[str, ...] = ()
    sources: tuple[Source, ...] = ()
    reading: Reading = field(default_factory=Reading)
    test: bool = False
    id: int = 0
    """Given by the workspace, and kept through edits."""
    weight_file: str | None = None
    changes: tuple[Change, ...] = ()
    """The user's what-if changes to these costs. Only the study of this one instance applies them."""
    set_name: str = ""
    """The set that it belongs to. Given by the workspace."""
    marked: bool = False
    """Whether the user chose `test`. A study splits a set in which nothing is marked by itself."""

    @cached_property
    def origin(self) -> Hashable:
        """Identify the file, and the part of it, that this was read from. None if it is from no file."""
        if not (self.sources and self.sources[0].path):
            return None
        files = tuple(os.path.realpath(each.path) if each.path else each.text for each in self.sources)
        return files, tuple(re.findall(r" \[.*\]$", self.name)), self.data.kind

    @staticmethod
    def of(parsed: Parsed) -> "Instance":
        """Return the instance that a file reader found."""
        sources = (parsed.source, *parsed.partners)
        about = parsed.description, parsed.notices
        return Instance(
            parsed.name, parsed.data, *about, sources, parsed.reading, weight_file=parsed.weight_file
        )


def _default_set_name(instances: Sequence[Instance]) -> str:
    """Name a set after its one instance, its one file, its folder, or its instances without their numbers."""
    paths = {Path(path) for each in instances if each.sources and (path := each.sources[0].path)}
    if len(instances) == 1:
        return instances[0].name
    if len(paths) == 1:
        return paths.pop().name
    if len(folders := {path.absolute().parent for path in paths}) == 1:
        return folders.pop().name
    return instances[0].name.rstrip(" -_0123456789") or "Instances"


def _unused(name: str, taken: Collection[str]) -> str:
    """Return the name, with a number after it if it is taken."""
    numbered = (f"{name} {number}" for number in range(2, len(taken) + 3))
    return next(each for each in (name, *numbered) if each not in taken)


def size_of(data: Data) -> str:
    """Return the size of an instance in words, such as "30 × 40"."""
    if isinstance(data, Costs):
        seats = "" if data.capacities is None else f" (capacity {data.shape[0]:,})"
        return f"{data.given_height:,} × {data.shape[1]:,}{seats}"
    if isinstance(data, Graph):
        return f"{count(data.vertex_count, 'vertex', 'vertices')}, {count(data.edge_count, 'edge')}"
    if isinstance(data, OwnData):
        return "" if data.seed else count(data.content.size, "byte")
    return count(len(data.rows), "aligned sequence" if data.aligned else "sequence")


def notices_of(instances: Iterable[Instance]) -> list[str]:
    """Return the notices from reading the instances. One that several share is given once."""
    names: dict[str, list[str]] = {}
    for each in instances:
        for notice in each.notices:
            names.setdefault(notice, []).append(each.name)
    return [
        f"{first}{f' and {len(rest)} more' if rest else ''}: {notice}"
        for notice, (first, *rest) in names.items()
    ]


HANDMADE = "Made here"
_EDITED = "; edited"


@dataclass(frozen=True)
class Split:
    """How a set without marks is split into training and test instances."""

    holdout: float | None = setting(
        None,
        "Held out",
        "The share of the instances that is kept for testing, given four or more. 0 trains on all. "
        "By default, learning duals holds out 0.3, and a tuning none.",
        minimum=0,
        maximum=0.9,
    )
    seed: int = setting(0, "Seed", "Seeds the split, and whatever else is drawn from the files.", minimum=0)

    @property
    def share(self) -> float:
        """Return the share to hold out, for a study that needs a test set."""
        return USUAL_HOLDOUT if self.holdout is None else self.holdout

    def held_out(self, kind: Kind, count: int) -> set[int]:
        """Return the test positions: the last ones for cost matrices, which are days, else a sample."""
        if count < FEWEST_TO_SPLIT or not self.share:
            return set()
        size = min(max(int(self.share * count + 0.5), 1), count - 1)
        if kind == "costs":
            return set(range(count - size, count))
        return set(random.Random(self.seed).sample(range(count), size))


@dataclass(frozen=True, eq=False)
class StudyDeclaration(Generic[Settings, View]):
    """A study's name and the types of its settings, which change the result, and view, which redraws."""

    name: str
    settings: type[Settings]
    view: type[View]
    migrate: Callable[[Json, Json], None] = field(default=lambda page, workspace: None, kw_only=True)
    """Converts its page of a format 1 project in place. It gets the page and the whole saved workspace."""


@dataclass(frozen=True)
class Page:
    """What the workspace holds for one study."""

    settings: Any
    view: Any
    chart: str = ""
    """The current figure, or "" for the main one."""
    zoom: Mapping[str, Mapping[str, Box]] = field(default_factory=dict)
    """By figure, then by plot."""


@dataclass(frozen=True)
class EditedFile:
    """A file of the user's algorithm, as it stands in the code editor."""

    text: str
    saved: str
    """The text of the file on disk that the edits started from."""


@dataclass(frozen=True)
class Workspace:
    """All that a project saves. The methods that change something return a new workspace."""

    instances: tuple[Instance, ...] = ()
    selection: Mapping[Kind, int] = field(default_factory=dict)
    """The id of the selected instance of each kind. Its set is the selected set."""
    split: Split = field(default_factory=Split)
    study: str = ""
    """The name of the current study, or "" for the gallery."""
    pages: Mapping[str, Page] = field(default_factory=dict)
    answers: Mapping[str, Reading] = field(default_factory=dict)
    """How the user chose to read ambiguous files, keyed by the shape of table that each answer serves."""
    edited_files: Mapping[str, EditedFile] = field(default_factory=dict)
    """By path. The algorithm in the settings is the last version of these that started without an error."""

    @property
    def unsaved_code(self) -> dict[str, str]:
        """Return the texts that were edited and not yet written to their files, by path."""
        return {path: each.text for path, each in self.edited_files.items() if each.text != each.saved}

    @property
    def files(self) -> set[Path]:
        """Return every file that the instances and the algorithm came from. No output may replace one."""
        sources = {source.path for each in self.instances for source in each.sources}
        scripts = (getattr(page.settings, "script", None) for page in self.pages.values())
        sources |= {file for script in scripts if script for file in script.files}
        return {Path(path) for path in sources | {each.weight_file for each in self.instances} if path}

    @cached_property
    def sets(self) -> Mapping[str, Sequence[Instance]]:
        """Return the instances by the name of their set. All the instances of a set are of one kind."""
        sets: dict[str, list[Instance]] = {}
        for each in self.instances:
            sets.setdefault(each.set_name, []).append(each)
        return sets

    @property
    def marked(self) -> set[Kind]:
        """Return the kinds in whose selected set the user has marked instances as train or test."""
        kinds = {each.data.kind for each in self.instances if each.marked}
        return {kind for kind in kinds if any(each.marked for each in self.of_kind(kind))}

    def of_kind(self, kind: Kind) -> tuple[Instance, ...]:
        """Return the instances of the selected set of a kind."""
        selected = self.selected(kind)
        return tuple(self.sets[selected.set_name]) if selected else ()

    def selected(self, kind: Kind) -> Instance | None:
        """Return the selected instance of a kind, or the first if none is selected."""
        group = [each for each in self.instances if each.data.kind == kind]
        chosen = (each for each in group if each.id == self.selection.get(kind))
        return next(chosen, group[0] if group else None)

    def page(self, study: StudyDeclaration[Any, Any]) -> Page:
        """Return a study's page, which has the defaults until something is changed."""
        return self.pages.get(study.name) or Page(study.settings(), study.view())

    def settings(self, study: StudyDeclaration[Settings, Any]) -> Settings:
        return cast(Settings, self.page(study).settings)

    def view(self, study: StudyDeclaration[Any, View]) -> View:
        return cast(View, self.page(study).view)

    def showing(self, study: StudyDeclaration[Any, Any], chart: str | None = None) -> "Workspace":
        """Make a study the current one, and optionally one of its figures."""
        shown = replace(self, study=study.name)
        return shown if chart is None else shown._with_page(study, chart=chart)

    def with_settings(self, study: StudyDeclaration[Any, Any], **changes: Any) -> "Workspace":
        """Change settings. One that is typed or chosen may move the axes, so it resets the zoom."""
        page = self.page(study)
        settings = changed(page.settings, **changes)
        moves_axes = any(
            each.name in changes and each.control and not each.slider for each in declared(settings)
        )
        return self._with_page(study, settings=settings, zoom={} if moves_axes else page.zoom)

    def with_view(self, study: StudyDeclaration[Any, Any], **changes: Any) -> "Workspace":
        return self._with_page(study, view=changed(self.view(study), **changes))

    def with_file(self, path: str, text: str, saved: str) -> "Workspace":
        return replace(self, edited_files={**self.edited_files, path: EditedFile(text, saved)})

    def with_zoom(
        self, study: StudyDeclaration[Any, Any], chart: str, boxes: Mapping[str, Box]
    ) -> "Workspace":
        """Set the visible box of each plot of a figure. No boxes reset its zoom."""
        others = {name: zoom for name, zoom in self.page(study).zoom.items() if name != chart}
        return self._with_page(study, zoom={**others, chart: dict(boxes)} if boxes else others)

    def reset_page(self, study: StudyDeclaration[Any, Any]) -> "Workspace":
        """Reset what belonged to the last instance: a study's cursor, step, zoom and the like."""
        if study.name not in self.pages:
            return self
        page = self.page(study)
        defaults = {each.name: each.default for each in declared(study.settings) if each.per_instance}
        kept = {
            each.name: getattr(page.view, each.name)
            for each in declared(study.view)
            if (each.control or each.kept) and not each.per_instance
        }
        return self._with_page(
            study, settings=replace(page.settings, **defaults), view=study.view(**kept), zoom={}
        )

    def adding(self, instances: Iterable[Instance], set_name: str = "") -> "Workspace":
        """Add instances as a new set, or as one for each kind, and select the first of each."""
        first_id = max((each.id for each in self.instances), default=0) + 1
        added = [replace(each, id=number) for number, each in enumerate(instances, first_id)]
        return replace(self, instances=(*self.instances, *added))._grouping(added, set_name, select=True)

    def grouping(self, ids: Collection[int], set_name: str = "") -> "Workspace":
        """Move instances into a new set. Given a whole set and a name, this renames it."""
        members: dict[Hashable, Instance] = {}
        for each in sorted(
            (each for each in self.instances if each.id in ids), key=lambda each: not each.test
        ):
            members.setdefault(each.origin or each, each)  # A file that was in two sets counts once.
        kept = self.removing(set(ids) - {each.id for each in members.values()})
        return kept._grouping(sorted(members.values(), key=lambda each: each.id), set_name, select=False)

    def removing(self, ids: Collection[int]) -> "Workspace":
        """Remove instances. The selection stays in its set, unless all of that is removed."""
        kept = replace(self, instances=tuple(each for each in self.instances if each.id not in ids))
        for old in self.instances:
            if old.id in ids and old.id in self.selection.values() and old.set_name in kept.sets:
                kept = kept.selecting(kept.sets[old.set_name][0].id)
        return kept

    def unused_name(self, name: str) -> str:
        """Return the name, with a number after it if an instance already has it."""
        return _unused(name, {each.name for each in self.instances})

    def selecting(self, instance_id: int) -> "Workspace":
        """Select an instance, and so its set."""
        chosen = {each.data.kind: each.id for each in self.instances if each.id == instance_id}
        return replace(self, selection={**self.selection, **chosen})

    def editing(self, instance_id: int, **changes: Any) -> "Workspace":
        """Change fields of one instance, such as its `data`."""
        edited = (replace(each, **changes) if each.id == instance_id else each for each in self.instances)
        return replace(self, instances=tuple(edited))

    def with_edited_data(self, kind: Kind, change: Callable[[Any], Data]) -> "Workspace":
        """Apply the user's edit to the selected instance's data, and note that in its description."""
        instance = self.selected(kind)
        if instance is None:
            return self
        data, description = change(instance.data), instance.description.removesuffix(_EDITED)
        if data.digest == instance.data.digest:
            return self
        description += _EDITED * (description != HANDMADE)
        return self.editing(instance.id, data=data, description=description)

    def marking(self, ids: Collection[int], test: bool) -> "Workspace":
        """Mark instances as test or as train. The unmarked ones in their sets are then for training."""
        marked = (
            replace(each, test=test, marked=True) if each.id in ids else each for each in self.instances
        )
        return replace(self, instances=tuple(marked))

    def unmarking(self, ids: Collection[int]) -> "Workspace":
        """Remove the train and test marks of instances."""
        cleared = (
            replace(each, test=False, marked=False) if each.id in ids else each for each in self.instances
        )
        return replace(self, instances=tuple(cleared))

    def with_split(self, split: Split) -> "Workspace":
        """Change how the sets that have no marks are split."""
        return replace(self, split=split)

    def _with_page(self, study: StudyDeclaration[Any, Any], **changes: Any) -> "Workspace":
        page = replace(self.page(study), **changes)
        return self if page == self.page(study) else replace(self, pages={**self.pages, study.name: page})

    def _grouping(self, members: Sequence[Instance], set_name: str, select: bool) -> "Workspace":
        """Give the members of each kind a set name that no other instance has."""
        ids, selection = {each.id for each in members}, dict(self.selection)
        taken = {each.set_name for each in self.instances if each.id not in ids}
        names = {}
        for kind in dict.fromkeys(each.data.kind for each in members):
            group = [each for each in members if each.data.kind == kind]
            names[kind] = _unused(set_name or _default_set_name(group), taken)
            taken.add(names[kind])
            if select:
                selection[kind] = group[0].id
        instances = (
            replace(each, set_name=names[each.data.kind]) if each.id in ids else each
            for each in self.instances
        )
        return replace(self, instances=tuple(instances), selection=selection)


Edit = Callable[[Workspace], Workspace]
"""A change that the user asked for. It is quick, and raises InputError to refuse."""

"""The one frozen state of a session. Every change makes a new Workspace."""

import random
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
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


@dataclass(frozen=True, eq=False)
class Instance:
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
    """What the user is trying on these costs. Only the study of this one instance heeds them."""

    @property
    def origin(self) -> Hashable:
        """Which part of which file it is, or None if it is from no file."""
        return (self.sources, self.name, self.data.kind) if self.sources and self.sources[0].path else None

    @staticmethod
    def of(parsed: Parsed) -> "Instance":
        sources = (parsed.source, *parsed.partners)
        told = parsed.description, parsed.notices
        return Instance(
            parsed.name, parsed.data, *told, sources, parsed.reading, weight_file=parsed.weight_file
        )


def size_of(data: Data) -> str:
    if isinstance(data, Costs):
        seats = "" if data.capacities is None else f" (capacity {data.shape[0]:,})"
        return f"{data.given_height:,} × {data.shape[1]:,}{seats}"
    if isinstance(data, Graph):
        return f"{count(data.vertex_count, 'vertex', 'vertices')}, {count(data.edge_count, 'edge')}"
    if isinstance(data, OwnData):
        return "" if data.seed else count(data.content.size, "byte")
    return count(len(data.rows), "aligned sequence" if data.aligned else "sequence")


def notices_of(instances: Iterable[Instance]) -> list[str]:
    """What was noticed in reading them. A notice that several share is given once."""
    names: dict[str, list[str]] = {}
    for each in instances:
        for notice in each.notices:
            names.setdefault(notice, []).append(each.name)
    return [
        f"{first}{f' and {len(rest)} more' if rest else ''}: {notice}"
        for notice, (first, *rest) in names.items()
    ]


def leaks(instances: Collection[Instance]) -> list[str]:
    """A notice if a test instance is a copy of a training one."""
    trained = {each.data.digest: each.name for each in instances if not each.test}
    copies = [each for each in instances if each.test and each.data.digest in trained]
    if not copies:
        return []
    pair = f"{copies[0].name} is the same as {trained[copies[0].data.digest]}"
    return [f"The test is flattered by {count(len(copies), 'copy', 'copies')} of training instances: {pair}."]


HANDMADE = "Made here"
_EDITED = "; edited"


@dataclass(frozen=True)
class Split:
    holdout: float = setting(
        0.3,
        "Held out",
        "The share of the files that is kept for testing, given four or more. 0 trains on all.",
        minimum=0,
        maximum=0.9,
    )
    seed: int = setting(0, "Seed", "Seeds the split, and whatever else is drawn from the files.", minimum=0)

    def held_out(self, kind: Kind, count: int) -> set[int]:
        """Cost matrices are a history, so the last ones are held out. The other kinds are drawn."""
        if count < FEWEST_TO_SPLIT or not self.holdout:
            return set()
        size = min(max(int(self.holdout * count + 0.5), 1), count - 1)
        if kind == "costs":
            return set(range(count - size, count))
        return set(random.Random(self.seed).sample(range(count), size))


@dataclass(frozen=True, eq=False)
class Slot(Generic[Settings, View]):
    """A study's place in the workspace. Its settings change the result, and its view only redraws."""

    name: str
    settings: type[Settings]
    view: type[View]
    migrate: Callable[[Json, Json], None] = field(default=lambda page, workspace: None, kw_only=True)
    """Converts its page of a format 1 project in place. It gets the page and the whole saved workspace."""
    replaces: Mapping[str, Callable[[Json, Json], None]] = field(default_factory=dict, kw_only=True)
    """Studies of format 1 that are gone, each with a function like `migrate` that moves what is kept of its
    page. A project that showed one of them opens on this study."""


@dataclass(frozen=True)
class Page:
    settings: Any
    view: Any
    chart: str = ""
    """The figure on show, or "" for the main one."""
    zoom: Mapping[str, Mapping[str, Box]] = field(default_factory=dict)
    """By figure, then by plot."""


@dataclass(frozen=True)
class Workspace:
    instances: tuple[Instance, ...] = ()
    selection: Mapping[Kind, int] = field(default_factory=dict)
    split: Split = field(default_factory=Split)
    marked: frozenset[Kind] = frozenset()
    """The kinds whose train and test marks the user chose. Each study splits the others itself."""
    study: str = ""
    """The study on show, or "" for the gallery."""
    pages: Mapping[str, Page] = field(default_factory=dict)
    answers: Mapping[str, Reading] = field(default_factory=dict)
    """How the user chose to read ambiguous files, by the likeness of those that each answer serves."""

    @property
    def files(self) -> set[Path]:
        """All that its instances and its algorithm were read from, which no output may replace."""
        sources = {source.path for each in self.instances for source in each.sources}
        sources |= {getattr(page.settings, "source_file", None) for page in self.pages.values()}
        return {Path(path) for path in sources | {each.weight_file for each in self.instances} if path}

    def of_kind(self, kind: Kind) -> tuple[Instance, ...]:
        return tuple(each for each in self.instances if each.data.kind == kind)

    def selected(self, kind: Kind) -> Instance | None:
        group = self.of_kind(kind)
        return next(
            (each for each in group if each.id == self.selection.get(kind)), group[0] if group else None
        )

    def page(self, slot: Slot[Any, Any]) -> Page:
        return self.pages.get(slot.name) or Page(slot.settings(), slot.view())

    def settings(self, slot: Slot[Settings, Any]) -> Settings:
        return cast(Settings, self.page(slot).settings)

    def view(self, slot: Slot[Any, View]) -> View:
        return cast(View, self.page(slot).view)

    def showing(self, slot: Slot[Any, Any], chart: str | None = None) -> "Workspace":
        shown = replace(self, study=slot.name)
        return shown if chart is None else shown._with_page(slot, chart=chart)

    def with_settings(self, slot: Slot[Any, Any], **changes: Any) -> "Workspace":
        """A typed or chosen setting may move the axes, so it ends the zoom. A dragged one keeps it."""
        page = self.page(slot)
        settings = changed(page.settings, **changes)
        jumps = any(each.name in changes and each.control and not each.slider for each in declared(settings))
        return self._with_page(slot, settings=settings, zoom={} if jumps else page.zoom)

    def with_view(self, slot: Slot[Any, Any], **changes: Any) -> "Workspace":
        return self._with_page(slot, view=changed(self.view(slot), **changes))

    def with_zoom(self, slot: Slot[Any, Any], chart: str, boxes: Mapping[str, Box]) -> "Workspace":
        others = {name: zoom for name, zoom in self.page(slot).zoom.items() if name != chart}
        return self._with_page(slot, zoom={**others, chart: dict(boxes)} if boxes else others)

    def afresh(self, slot: Slot[Any, Any]) -> "Workspace":
        """Without what belonged to the last instance: the selection, step, zoom and per-instance settings."""
        if slot.name not in self.pages:
            return self
        page = self.page(slot)
        defaults = {each.name: each.default for each in declared(slot.settings) if each.per_instance}
        kept = {
            each.name: getattr(page.view, each.name)
            for each in declared(slot.view)
            if (each.control or each.kept) and not each.per_instance
        }
        return self._with_page(
            slot, settings=replace(page.settings, **defaults), view=slot.view(**kept), zoom={}
        )

    def adding(self, instances: Iterable[Instance]) -> "Workspace":
        """With more instances, of which the first of each kind is selected."""
        first_id = max((each.id for each in self.instances), default=0) + 1
        added = [replace(each, id=number) for number, each in enumerate(instances, first_id)]
        selection = {**self.selection, **{each.data.kind: each.id for each in reversed(added)}}
        return replace(self, instances=(*self.instances, *added), selection=selection)

    def reopening(self, instances: Iterable[Instance]) -> "Workspace":
        """As `adding`, but a file that is already open is read anew in its place, and never counts twice."""
        places = {each.origin: each for each in self.instances if each.origin}
        new, again = [], {}
        for each in instances:
            if old := places.get(each.origin):
                again[old.id] = replace(each, id=old.id, test=old.test)
            else:
                new.append(each)
        renewed = replace(self, instances=tuple(again.get(each.id, each) for each in self.instances))
        return renewed.selecting(next(iter(again), 0)).adding(new)

    def removing(self, ids: Collection[int]) -> "Workspace":
        kept = tuple(each for each in self.instances if each.id not in ids)
        marked = self.marked & {each.data.kind for each in kept}
        return replace(self, instances=kept, marked=marked)

    def unused_name(self, name: str) -> str:
        taken = {each.name for each in self.instances}
        numbered = (f"{name} {number}" for number in range(2, len(taken) + 3))
        return next(each for each in (name, *numbered) if each not in taken)

    def selecting(self, instance_id: int) -> "Workspace":
        chosen = {each.data.kind: each.id for each in self.instances if each.id == instance_id}
        return replace(self, selection={**self.selection, **chosen})

    def editing(self, instance_id: int, **changes: Any) -> "Workspace":
        """With other fields, such as `data`, on one instance."""
        edited = (replace(each, **changes) if each.id == instance_id else each for each in self.instances)
        return replace(self, instances=tuple(edited))

    def reworking(self, kind: Kind, change: Callable[[Any], Data]) -> "Workspace":
        """With the selected instance's data changed by hand, which its description then says."""
        instance = self.selected(kind)
        if instance is None:
            return self
        data, described = change(instance.data), instance.description.removesuffix(_EDITED)
        if data.digest == instance.data.digest:
            return self
        described += _EDITED * (described != HANDMADE)
        return self.editing(instance.id, data=data, description=described)

    def marking(self, ids: Collection[int], test: bool) -> "Workspace":
        instances = tuple(
            replace(each, test=test) if each.id in ids else each for each in self._unmarked().instances
        )
        marked = self.marked | {each.data.kind for each in instances if each.id in ids}
        return replace(self, instances=instances, marked=marked)

    def with_split(self, split: Split) -> "Workspace":
        return replace(self, split=split, marked=frozenset())._unmarked()

    def _with_page(self, slot: Slot[Any, Any], **changes: Any) -> "Workspace":
        page = replace(self.page(slot), **changes)
        return self if page == self.page(slot) else replace(self, pages={**self.pages, slot.name: page})

    def _unmarked(self) -> "Workspace":
        """Without the test marks that the user did not choose."""
        instances = (
            replace(each, test=False) if each.test and each.data.kind not in self.marked else each
            for each in self.instances
        )
        return replace(self, instances=tuple(instances))


Edit = Callable[[Workspace], Workspace]
"""A change that the user asked for. It is quick, and raises InputError to refuse."""

"""The interface of a study: one kind of work, such as solving a matching or tuning a rule.

A `Study` declares its settings, and its `Behaviour` computes and draws. The window, the command line and
the library are all derived from these two.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Generic, Literal, TypeVar, cast

from ddad_gui.figure.model import Figure, Pointer, Table
from ddad_gui.studies.blocks import Block, Button, Output
from ddad_gui.studies.memo import ZOOM, Memo, note_read, watched
from ddad_gui.workspace.cache import Cache
from ddad_gui.workspace.state import Box, Edit, Instance, Settings, StudyDeclaration, View, Workspace
from engine.instances import Kind
from engine.work import Work

Result = TypeVar("Result")
Shown = TypeVar("Shown", covariant=True)
Value = TypeVar("Value")

Panel = Literal["Matching", "Online learning", "Parameter space", "Sample complexity"]
Drag = Callable[[Pointer], Edit]
"""Gives the edit for each position of the pointer during a drag."""


def _always(_: object) -> bool:
    return True


def _none(_: object) -> tuple[()]:
    return ()


@dataclass(frozen=True)
class Request(Generic[Settings]):
    """All that a run may read. Equal requests have equal results."""

    settings: Settings
    instances: tuple[Instance, ...]
    """The selected instance, or all of the selected set, as the study's scope says."""
    seed: int
    borrowed: tuple[tuple[str, Any], ...]
    """The names and settings of the other studies whose settings this one uses."""
    holdout: float | None = None
    """The share to hold out, where the instances have no marks of their own."""
    holdout_chosen: bool = False
    """Whether the user chose that share. A tuning holds nothing out otherwise."""

    def settings_of(self, other: StudyDeclaration[Value, Any]) -> Value:
        """Return the settings of a study that this one borrows."""
        return cast(Value, dict(self.borrowed)[other.name])


@dataclass(frozen=True, eq=False)
class Scene(Generic[Settings, View, Shown]):
    """A result, together with the workspace and the figure in which the user is looking at it."""

    study: "Study[Settings, View]"
    request: Request[Settings]
    result: Shown
    workspace: Workspace
    chart: str
    """The name of the figure or table on show."""
    work: Work
    kept: Memo
    """The values that `memo` has computed for this result."""

    @property
    def settings(self) -> Settings:
        return self.request.settings

    @property
    def view(self) -> View:
        """Return the study's view: the settings that only redraw, such as the cursor."""
        return watched(self.workspace.view(self.study))

    @property
    def zoom(self) -> Mapping[str, Box]:
        """Return the visible box of each plot of this figure that is zoomed."""
        note_read(ZOOM)
        return self.workspace.page(self.study).zoom.get(self.chart, {})

    def memo(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        """Compute something once for this result, and again only if what it read of the view changes."""
        return self.kept.get(
            key, compute, lambda name: tuple(self.zoom.items()) if name == ZOOM else getattr(self.view, name)
        )

    def step(self, steps: int) -> int:
        """Return the timeline's position among so many steps. A `step` of -1 in the view is the last."""
        step: int = getattr(self.view, self.study.step_field(self.chart))
        return step if 0 <= step < steps else max(steps - 1, 0)

    def set_step(self, step: int) -> Edit:
        return self.set_view(**{self.study.step_field(self.chart): step})

    def set_view(self, **changes: Any) -> Edit:
        return lambda workspace: workspace.with_view(self.study, **changes)

    def set_settings(self, **changes: Any) -> Edit:
        return lambda workspace: workspace.with_settings(self.study, **changes)


@dataclass(frozen=True, eq=False)
class Chart(Generic[Settings, View, Result]):
    """One of a study's figures. `base` and `overlay` run on a worker, and the rest on the GUI thread."""

    name: str
    title: str
    base: Callable[[Scene[Settings, View, Result]], Figure]
    """Built once for a result, and again only when a part of the view that it read changes."""
    _: KW_ONLY
    overlay: Callable[[Scene[Settings, View, Result], Figure], Figure] | None = None
    """Adds the cursor, selection or step to the base."""
    hover: Callable[[Scene[Settings, View, Result], Pointer], str | None] | None = None
    click: Callable[[Scene[Settings, View, Result], Pointer], Edit | None] | None = None
    grab: Callable[[Scene[Settings, View, Result], Pointer], Drag | None] | None = None
    """What a drag from here would do. Where it gives None, dragging pans."""
    delete: Callable[[Scene[Settings, View, Result]], Edit | None] | None = None
    """What the Delete key does."""
    steps: Callable[[Scene[Settings, View, Result]], int] | None = None
    """The length of its timeline. The view then needs a field `step: int = -1`."""
    hint: str = ""
    """What the user can do here, in a few words."""
    when: Callable[[Result], object] = _always
    """Whether a result has this figure."""
    listed: Callable[[Result], object] = _always
    """Whether it has a tab of its own. If not, a button of the inspector leads to it."""


@dataclass(frozen=True, eq=False)
class Listing(Generic[Settings, View, Result]):
    """One of a study's tables."""

    name: str
    title: str
    table: Callable[[Scene[Settings, View, Result]], Table]
    _: KW_ONLY
    pick: Callable[[Scene[Settings, View, Result], int], Edit | None] | None = None
    """What activating a row does."""
    hint: str = ""
    when: Callable[[Result], object] = _always
    listed: Callable[[Result], object] = _always


AnyScene = Scene[Any, Any, Any]
Exhibit = Chart[Any, Any, Any] | Listing[Any, Any, Any]
"""A figure or a table."""


@dataclass(frozen=True, eq=False)
class Behaviour(Generic[Settings, View, Result]):
    """A study's computation, figures and reports. It is imported on a worker, and all of it runs there."""

    run: Callable[[Request[Settings], Work, Cache], Result]
    """Raises InputError to refuse. What it offers to `work.partial` is shown like a result."""
    exhibits: Sequence[Chart[Settings, View, Result] | Listing[Settings, View, Result]]
    """Every figure and table that a result can have. The first that applies is the main one."""
    inspect: Callable[[Scene[Settings, View, Result]], Sequence[Block]]
    summary: Callable[[Scene[Settings, View, Result]], str]
    """A few readable lines, for the command line."""
    json: Callable[[Scene[Settings, View, Result]], dict[str, Any]]
    _: KW_ONLY
    main: Callable[[Result], str] = lambda _: ""
    """The name of another figure to put first."""
    notices: Callable[[Result], Sequence[str]] = _none
    no_solution: Callable[[Result], str | None] = lambda _: None
    """Why a result that can be drawn is no answer, such as an infeasible matching."""
    refine: Callable[[Request[Settings], Result, Work, Cache], Result] | None = None
    """A slow extra for the figures, such as an optimum. The result is on screen meanwhile."""
    outputs: Mapping[Output, Callable[[Scene[Settings, View, Result]], str]] = field(default_factory=dict)
    """The text of each of the study's outputs."""


@dataclass(frozen=True, eq=False)
class Study(StudyDeclaration[Settings, View]):
    """A study's name, settings and inputs, which the window needs before it imports anything heavy."""

    _: KW_ONLY
    subject: str
    """Its entry in its panel's list. A study of one instance and one of them all can share an entry."""
    title: str = ""
    """For a study of a whole set, its row under each set in the left pane, such as "Tune on all"."""
    help: str
    """One sentence. The help page is resources/help/NAME.md."""
    panel: Panel
    kind: Kind | Callable[[Workspace], Kind | None] | None = None
    """The instances that it reads, if any."""
    scope: Literal["one", "all"] = "one"
    """Whether it reads the selected instance, or all of its set."""
    holds_out: bool = True
    """Whether a study of a whole set tests on some of its instances."""
    borrows: Callable[[Settings], Sequence["Study[Any, Any]"]] = _none
    """The studies whose settings it reads and shows too."""
    command: str | None = None
    """Its subcommand. Two studies can share one, to take one file or several."""
    outputs: Sequence[Output] = ()
    instead: Sequence[Button] = ()
    """The buttons that are offered while it has no instance to work on."""
    follow: Edit | None = None
    """Applied whenever instances come or go, for a study whose settings say which kind it reads."""
    own_steps: Mapping[str, str] = field(default_factory=dict)
    """The figures whose timeline is another field of the view than `step`, each with that field."""

    def step_field(self, chart: str) -> str:
        """Return the name of the view's field that holds a figure's step."""
        return self.own_steps.get(chart, "step")

    def kind_in(self, workspace: Workspace) -> Kind | None:
        """Return the kind of instance that it reads with the present settings, if any."""
        return self.kind(workspace) if callable(self.kind) else self.kind

    def request(self, workspace: Workspace) -> Request[Settings] | None:
        """Return all that its run needs from the workspace, or None if it has no instance to work on."""
        settings, kind = workspace.settings(self), self.kind_in(workspace)
        instances: tuple[Instance, ...] = ()
        if kind:
            selected = workspace.selected(kind)
            if selected is None:
                return None
            instances = (selected,) if self.scope == "one" else workspace.of_kind(kind)
        borrowed = tuple((other.name, workspace.settings(other)) for other in self.borrows(settings))
        unmarked = kind and self.scope == "all" and self.holds_out and kind not in workspace.marked
        split = workspace.split
        if unmarked:
            return Request(settings, instances, split.seed, borrowed, split.share, split.holdout is not None)
        return Request(settings, instances, split.seed, borrowed)


AnyStudy = Study[Any, Any]
Loader = Callable[[], Behaviour[Any, Any, Any]]
"""Imports a study's Behaviour."""


@dataclass(frozen=True)
class Generator(Generic[Settings]):
    """A way to generate seeded instances, with its settings. `make` runs on a worker."""

    title: str
    help: str
    kind: Kind
    settings: type[Settings]
    make: Callable[[Settings, Work], Sequence[Instance]]
    when: Callable[[Workspace], object] = _always


@dataclass(frozen=True)
class Blank:
    """An entry of the New menu, whose edit adds a small instance that is open for editing."""

    title: str
    help: str
    begin: Edit


@dataclass(frozen=True)
class Example:
    """A card of the gallery."""

    name: str
    title: str
    point: str
    """What it shows, in one sentence."""
    panel: Panel
    build: Callable[[], Workspace]
    """Runs on a worker, and gives a workspace that shows a study."""
    _: KW_ONLY
    stepwise: bool = False
    """Whether the window opens it at its first step. A command draws the step that `build` gives."""
    is_script: bool = False
    """Whether it is an algorithm such as a user would write."""

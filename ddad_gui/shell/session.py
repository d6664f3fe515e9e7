"""What the window has open: the user's work and, apart from it, any example that is on show."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from ddad_gui.studies.catalogue import STUDIES, reset_stale_views, showing_new
from ddad_gui.studies.study import Example
from ddad_gui.studies.tours.stops import Tour
from ddad_gui.workspace.files import Stamp
from ddad_gui.workspace.history import History
from ddad_gui.workspace.sets import Placement, with_opened
from ddad_gui.workspace.state import Edit, Instance, Workspace
from engine.formats.reading import Reading


class Document:
    """A workspace with its undo history, and the project file that it belongs to."""

    def __init__(self, workspace: Workspace, path: Path | None = None) -> None:
        self.history, self.path = History(workspace), path
        self.stamp: Stamp | None = None
        """The version of the project file that was last opened or saved here."""
        self.baseline = workspace
        """What can be had again: the saved project, an example, or files as they were opened."""

    @property
    def workspace(self) -> Workspace:
        return self.history.current

    @property
    def has_unsaved_code(self) -> bool:
        return self.workspace.unsaved_code not in ({}, self.baseline.unsaved_code)

    @property
    def has_unsaved_data(self) -> bool:
        """Return whether instances or settings have changed. A change of view does not count."""
        now, old = self.workspace, self.baseline
        return (now.instances, now.split) != (old.instances, old.split) or any(
            now.settings(STUDIES[name]) != old.settings(STUDIES[name]) for name in {*now.pages, *old.pages}
        )

    @property
    def modified(self) -> bool:
        return self.has_unsaved_code or self.has_unsaved_data


@dataclass(frozen=True)
class Visit:
    """An open example, alone or as a stop of a tour."""

    example: Example
    document: Document
    opened: Workspace
    """What Reset returns to."""
    tour: Tour | None = None
    index: int = 0


class Session(QObject):
    """Edits go to the current document, which is the example's while one is on show."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.work = self.document = Document(Workspace())
        self.visit: Visit | None = None
        """It stays while a tour is paused, when `document` is the user's work."""
        self.changed_examples: dict[Example, Visit] = {}
        """Those that the user changed and left, to come back to."""

    @property
    def workspace(self) -> Workspace:
        return self.document.workspace

    @property
    def shows_example(self) -> bool:
        return self.document is not self.work

    @property
    def at_stop(self) -> bool:
        """Return whether a stop of a tour is on show, and the user has not gone to another study."""
        visit = self.visit
        return bool(
            visit and visit.tour and self.shows_example and self.workspace.study == visit.opened.study
        )

    @property
    def unsaved(self) -> list[Document]:
        """Return the documents that quitting would lose.

        An example counts if it has typed code or a path.
        """
        visits = filter(None, [self.visit, *self.changed_examples.values()])
        examples = [each.document for each in visits if each.document.has_unsaved_code or each.document.path]
        return [each for each in (*examples, self.work) if each.modified]

    def apply(self, edit: Edit, gesture: Hashable = None, *, repeatable: bool = False) -> None:
        """Make an undoable change. A `repeatable` one, such as opening files, needs no saving by itself."""
        document, before = self.document, self.workspace
        after = reset_stale_views(before, edit(before))
        if after != before:
            if repeatable and not document.modified and document.path is None:
                document.baseline = after
            document.history.push(after, gesture)
            self.changed.emit()

    def amend(self, edit: Edit) -> None:
        """Make a change that follows from the last one, and is undone with it."""
        document, amended = self.document, reset_stale_views(self.workspace, edit(self.workspace))
        if document.path is None and not document.has_unsaved_data:
            document.baseline = replace(amended, edited_files=document.baseline.edited_files)
        document.history.current = amended
        self.changed.emit()

    def add(
        self,
        instances: Sequence[Instance],
        answers: Mapping[str, Reading] | None = None,
        place: Placement = with_opened,
    ) -> None:
        """Put instances into sets by `place`, and show them. Those for an example's algorithm join it."""

        def edit(workspace: Workspace) -> Workspace:
            answered = replace(workspace, answers={**workspace.answers, **(answers or {})})
            return showing_new(place(answered, instances), instances)

        apply = self.apply if instances[0].data.kind == "own" else self.apply_to_work
        apply(edit, repeatable=place is with_opened and all(each.origin for each in instances))

    def apply_to_work(self, edit: Edit, *, repeatable: bool = True) -> None:
        """Go back to the user's work, and change that."""
        changed = edit(self.work.workspace)
        self.show_work()
        self.apply(lambda _: changed, repeatable=repeatable)

    def show_work(self, *, end_tour: bool = False) -> None:
        """Close the example on show. A tour is only paused, unless it is to end."""
        if self.visit:
            self.show_example(self.visit if self.visit.tour and not end_tour else None, self.work)

    def show_example(self, visit: Visit | None, document: Document) -> None:
        """Replace the visit, and show its document or the user's work."""
        if self.visit and (self.visit.document.modified or self.visit.document.path):
            self.changed_examples[self.visit.example] = self.visit
        if visit:
            self.changed_examples.pop(visit.example, None)
        self.visit, self.document = visit, document
        self.changed.emit()

    def show(self, document: Document) -> None:
        """Show the user's work, or the example that a document belongs to."""
        visits = filter(None, [self.visit, *self.changed_examples.values()])
        self.show_example(next((each for each in visits if each.document is document), self.visit), document)

    def begin(self, workspace: Workspace, path: Path | None) -> None:
        """Replace the user's work by a project."""
        self.work = Document(workspace, path)
        self.show_example(None, self.work)

    def mark_saved(self, document: Document, workspace: Workspace, path: Path | None) -> None:
        """Note a save. A lone example that is saved becomes the user's work, if there is none yet."""
        document.baseline, document.path = workspace, path
        is_lone_example = self.visit and self.visit.document is document and not self.visit.tour
        if is_lone_example and not (self.work.workspace.instances or self.work.modified or self.work.path):
            self.work, self.visit = document, None
        self.changed.emit()

    def undo(self) -> None:
        self.document.history.undo()
        self.changed.emit()

    def redo(self) -> None:
        self.document.history.redo()
        self.changed.emit()

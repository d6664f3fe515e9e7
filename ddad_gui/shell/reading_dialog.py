"""The dialog that shows how a file was read, and lets the user overrule it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QFontDatabase, QTextCursor, QTextFormat
from PySide6.QtWidgets import QCheckBox, QFormLayout, QPlainTextEdit, QTextEdit, QWidget

from ddad_gui.figure.words import count
from ddad_gui.panels.editors import Dropdown
from ddad_gui.panels.table_view import TableView
from ddad_gui.panels.widgets import ShortLabel, button, column, described, holding, label, row
from ddad_gui.shell.dialogs import Dialog, Paths
from ddad_gui.shell.jobs import Jobs, cancel
from ddad_gui.shell.reading_preview import preview
from ddad_gui.workspace.state import Instance
from engine.errors import InputError
from engine.formats.reading import AmbiguousKind, Batch, Reading, Source
from engine.work import Work

if TYPE_CHECKING:
    from engine.formats.glance import Glance

_SHOWN_NOTICES = 6
_CHOICES: dict[str, tuple[str, str, dict[str | None, str]]] = {
    "kind": (
        "Holds",
        "What the file is to be opened as.",
        {None: "Automatic", "costs": "Costs", "graph": "A graph", "sequences": "Sequences"},
    ),
    "layout": (
        "Layout",
        "A matrix has a cell for each pair. A list has a line for each pair or edge.",
        {"auto": "Automatic", "matrix": "Matrix", "list": "List"},
    ),
    "labels": (
        "Labels",
        "Row labels stand in the first column. Column labels, or a list's header, stand in the first row.",
        {"auto": "Automatic", "none": "None", "rows": "Rows", "columns": "Columns", "both": "Both"},
    ),
    "separator": (
        "Separator",
        "What stands between two cells.",
        {
            "auto": "Automatic",
            "comma": "Comma",
            "semicolon": "Semicolon",
            "tab": "Tab",
            "space": "Space",
            "bar": "Bar",
        },
    ),
    "decimal": (
        "Decimal mark",
        "The other mark is then taken to group thousands.",
        {"auto": "Automatic", "point": "Point, as in 1.5", "comma": "Comma, as in 1,5"},
    ),
}


@dataclass(frozen=True)
class _Attempt:
    batch: Batch
    glance: "Glance"
    faulty_line: int | None


def _attempt(sources: Sequence[Source], reading: Reading, work: Work) -> _Attempt:
    from engine.formats.glance import glance
    from engine.formats.load import load

    batch = load(sources, reading, work)
    for parsed in batch.parsed:
        # Counted here, so that the preview need not on the window's thread.
        getattr(parsed.data, "edge_count", None)
    lines = [error.line for _, error in batch.failures if error.file == sources[0].path]
    line = next(iter(lines), None)
    return _Attempt(batch, glance(sources[0], line or 1, work), line)


class _Excerpt(QPlainTextEdit):
    """Lines of the file with their numbers, and the faulty one marked."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        described(self, "In the file", "")
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))

    def show_lines(self, lines: Sequence[tuple[int, str]], faulty: int | None) -> None:
        digits = len(str(lines[-1][0])) if lines else 0
        self.setPlainText(
            "\n".join(
                f"{'>' if at == faulty else ' '}{at:>{digits}} │ {_visible(text)}" for at, text in lines
            )
        )
        marks = []
        if faulty is not None and lines:
            mark: Any = QTextEdit.ExtraSelection()
            mark.cursor = QTextCursor(self.document().findBlockByNumber(faulty - lines[0][0]))
            colour = self.palette().highlight().color()
            colour.setAlpha(70)
            mark.format.setBackground(colour)
            mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            self.setTextCursor(mark.cursor)
            self.centerCursor()
            marks.append(mark)
        self.setExtraSelections(marks)


def _visible(text: str) -> str:
    """Tabs must show, since they may be the separator, and no character may break the line."""
    return "".join(letter if letter.isprintable() else "→" if letter == "\t" else "·" for letter in text)


class ReadingDialog(Dialog):
    spread = Signal(Reading)
    """The accepted reading, if it is to serve the `alike` other files too."""

    def __init__(
        self,
        parent: QWidget,
        jobs: Jobs,
        paths: Paths,
        sources: Sequence[Source],
        reading: Reading,
        accepted: Callable[[list[Instance]], None],
        alike: int = 0,
    ) -> None:
        super().__init__(
            parent, f"How {Path(sources[0].path).name if sources[0].path else 'the text'} was read"
        )
        self._jobs, self._paths, self._sources, self._accepted = jobs, paths, sources, accepted
        self._reading, self._batch = reading, Batch()

        self.choices = {field: self._dropdown(field) for field in _CHOICES}
        self.weights = button("", "A file of each vertex's weight.", self._toggle_weights)
        self.parts = described(
            Dropdown(), "Instance", "The file holds several. The choices apply to them all."
        )
        self.parts.currentIndexChanged.connect(self._show_part)
        self._form = QFormLayout()
        self._form.setContentsMargins(0, 0, 0, 0)
        rows = [(_CHOICES[field][0], widget) for field, widget in self.choices.items()]
        for title, widget in [("Instance", self.parts), *rows, ("Weights", self.weights)]:
            self._form.addRow(title, widget)
            self._form.setRowVisible(widget, False)
        self.description, self.notices = label(look="MUTED"), label()
        side = holding(column(self._form, self.description, self.notices, None, spacing=10))
        side.setFixedWidth(16 * self.fontMetrics().height())

        self.headline, self.problem = label(look="headline"), label(look="BAD")
        self.table, self._caption, self.excerpt = TableView(), ShortLabel("MUTED"), _Excerpt()
        self.table.setSortingEnabled(False)
        self._excerpt_title = label("In the file" if sources[0].path else "As pasted", "heading")
        main = column(
            self.headline, self.problem, self.table, self._caption, self._excerpt_title, self.excerpt
        )
        main.setStretchFactor(self.table, 3)
        main.setStretchFactor(self.excerpt, 2)
        main.addStretch(0)

        self.use = button("Use this reading", "Open the file as it is shown here.", self._finish, "primary")
        self.use.setDefault(True)
        also = f"Also for {count(alike, 'other file')} of this sort"
        self.also = described(
            QCheckBox(also, self), also, "Those that were read, or refused, in the same way."
        )
        self.also.setVisible(alike > 0)
        cancelling = button("Cancel", "Close without changing anything.", self.reject)
        buttons = row(self.also, None, cancelling, self.use)
        body = row(main, side, spacing=16)
        body.setStretchFactor(main, 1)
        self._layout = column(body, buttons, spacing=10, margin=14)
        self.setLayout(self._layout)
        self.resize(54 * self.fontMetrics().height(), 33 * self.fontMetrics().height())
        self._read()

    def _dropdown(self, field: str) -> Dropdown:
        title, help, options = _CHOICES[field]
        box = described(Dropdown(), title, help)
        box.addItems(list(options.values()))
        box.setCurrentIndex(list(options).index(getattr(self._reading, field)))
        box.currentIndexChanged.connect(lambda place: self._change(**{field: list(options)[place]}))
        return box

    def _change(self, **fields: Any) -> None:
        self._reading = replace(self._reading, **fields)
        self._read()

    def _toggle_weights(self) -> None:
        if self._reading.weights:
            self._change(weights=None)
        elif chosen := self._paths.to_open("Choose the vertex weights"):
            self._change(weights=str(chosen[0]))

    def _read(self) -> None:
        cancel(self.job)
        self.use.setEnabled(False)
        self.headline.setText("Reading…")
        self.problem.hide()
        self.weights.setText("Stop using the file" if self._reading.weights else "Choose a file…")
        task = partial(_attempt, self._sources, self._reading)
        self.job = self._jobs.start(task, self._show, "Reading", failed=self._fail, stopped=self.reject)

    def _fail(self, error: Exception) -> None:
        self.reject()
        self._jobs.failed.emit(error)

    def _show(self, attempt: _Attempt) -> None:
        self._batch = batch = attempt.batch
        self._offer_choices(attempt)
        self.problem.setText("\n".join(self._worded(error) for _, error in batch.failures[:_SHOWN_NOTICES]))
        self.problem.setVisible(bool(batch.failures))
        self.use.setEnabled(bool(batch.parsed))
        for widget in (self.table, self._caption):
            widget.setVisible(bool(batch.parsed))
        for part in (self._excerpt_title, self.excerpt):
            part.setVisible(bool(attempt.glance.lines))
        place = min(max(self.parts.currentIndex(), 0), len(batch.parsed) - 1)
        with QSignalBlocker(self.parts):
            self.parts.clear()
            self.parts.addItems([parsed.name for parsed in batch.parsed])
            self.parts.setCurrentIndex(place)
        self._show_part(place)
        self._layout.activate()
        self.excerpt.show_lines(attempt.glance.lines, attempt.faulty_line)

    def _offer_choices(self, attempt: _Attempt) -> None:
        """Those that bear on the format, and any that is set, so that it can be taken back."""
        glance, parsed = attempt.glance, attempt.batch.parsed
        bearing = {*glance.choices, *["kind"] * (len(glance.kinds) > 1)}
        for field, box in self.choices.items():
            self._form.setRowVisible(box, field in bearing or box.currentIndex() > 0)
        is_graph = any(each.data.kind == "graph" for each in parsed) or self._reading.kind == "graph"
        self._form.setRowVisible(self.weights, is_graph or bool(self._reading.weights))
        self._form.setRowVisible(self.parts, len(parsed) > 1)

    def _worded(self, error: InputError) -> str:
        """Without the path, which the title gives, unless the fault is in another file."""
        if error.file and error.file != self._sources[0].path:
            return str(InputError(error.cause, file=Path(error.file).name, line=error.line))
        return f"Line {error.line}: {error.cause}" if error.line else error.cause

    def _show_part(self, place: int) -> None:
        if not self._batch.parsed:
            two_way = any(isinstance(error, AmbiguousKind) for _, error in self._batch.failures)
            self.headline.setText("Choose what it holds" if two_way else "It cannot be read this way")
            self.description.clear()
            self.notices.clear()
            return
        parsed = self._batch.parsed[place]
        table = preview(parsed.data)
        self.headline.setText(table.headline)
        self.table.show_table(table)
        self._caption.say(table.caption)
        self.description.setText(f"{parsed.description}.")
        more = len(parsed.notices) - _SHOWN_NOTICES
        said = [*parsed.notices[:_SHOWN_NOTICES], *[f"And {count(more, 'more notice')}."] * (more > 0)]
        self.notices.setText("\n\n".join(said))

    def _finish(self) -> None:
        instances = [Instance.of(parsed, self._reading) for parsed in self._batch.parsed]
        self.accept()
        self._accepted(instances)
        if self.also.isChecked():
            self.spread.emit(replace(self._reading, weights=None))

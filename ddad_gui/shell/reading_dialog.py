"""The dialog that shows how a file was read, and lets the user overrule it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFontDatabase, QTextCursor, QTextFormat
from PySide6.QtWidgets import (
    QCheckBox,
    QListWidget,
    QPlainTextEdit,
    QStackedWidget,
    QTextEdit,
)

from ddad_gui.panels.editors import Dropdown
from ddad_gui.panels.table_view import TableView
from ddad_gui.panels.widgets import ElidedLabel, button, column, label, row, widget_with, with_help
from ddad_gui.shell.dialogs import Dialog
from ddad_gui.shell.jobs import cancel
from ddad_gui.shell.reading_choices import CHOICES
from ddad_gui.shell.reading_preview import preview
from ddad_gui.shell.role_table import RoleTable
from ddad_gui.shell.services import Services
from engine.errors import InputError
from engine.formats.reading import (
    COORDINATES,
    Ambiguous,
    Batch,
    ColumnRole,
    MissingSecondTableError,
    Plan,
    Reading,
    Source,
    labelled,
)
from engine.words import count
from engine.work import Work

if TYPE_CHECKING:
    from engine.formats.preview import FilePreview

_SHOWN_NOTICES = 6


@dataclass(frozen=True)
class _Attempt:
    """The result of reading under the current options, and the file's text around any fault."""

    batch: Batch
    file: "FilePreview"
    faulty_line: int | None


def _attempt(sources: Sequence[Source], reading: Reading, work: Work) -> _Attempt:
    """Read the sources and preview the first. This runs on a worker."""
    from engine.formats.load import load
    from engine.formats.preview import preview_file

    batch = load(sources, reading, work)
    for parsed in batch.parsed:
        # Counted here, so that the preview need not on the window's thread.
        getattr(parsed.data, "edge_count", None)
    lines = [error.line for _, error in batch.failures if error.file == sources[0].path]
    line = next(iter(lines), None)
    return _Attempt(batch, preview_file(sources[0], reading, line or 1, work), line)


class _Excerpt(QPlainTextEdit):
    """Lines of the file with their numbers, and the faulty one marked."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        with_help(self, "In the file", "")
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))

    def show_lines(self, lines: Sequence[tuple[int, str]], faulty: int | None) -> None:
        """Show the numbered lines, and scroll to the `faulty` one."""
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
    """Return the text with tabs as arrows and other control characters as dots."""
    return "".join(letter if letter.isprintable() else "→" if letter == "\t" else "·" for letter in text)


class ReadingDialog(Dialog):
    """Shows a file beside what it gives, and emits `used` with the options that the user accepts."""

    used = Signal(Reading, Batch)

    def __init__(
        self,
        services: Services,
        sources: Sequence[Source],
        reading: Reading,
        alike: int = 0,
        question: Ambiguous | None = None,
    ) -> None:
        """`alike` counts the other files that the answer can serve. With a `question`, it will."""
        name = Path(sources[0].path).name if sources[0].path else "the text"
        super().__init__(services.window, f"How to read {name}")
        self._jobs, self._paths, self._sources = services.jobs, services.paths, sources
        self._reading, self._batch, self._question = reading, Batch(), question
        self._plan: Plan | None = None
        line = self.fontMetrics().height()

        self.question = label(look="headline")
        self.offers = with_help(
            QListWidget(), "Readings", "The ways in which it can be read, the likeliest first."
        )
        self.offers.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.offers.currentRowChanged.connect(self._take_offer)
        self.roles, self.excerpt, self._source = RoleTable(), _Excerpt(), QStackedWidget()
        self.roles.changed.connect(self._give_role)
        for view in self.roles, self.excerpt:
            self._source.addWidget(view)
        self._file = widget_with(
            column(label("In the file" if sources[0].path else "As pasted", "heading"), self._source)
        )

        self.headline, self.problem = label(look="heading"), label(look="BAD")
        self.table, self._caption = TableView(), ElidedLabel("MUTED")
        self.table.setSortingEnabled(False)
        self.parts = with_help(
            Dropdown(), "Instance", "The file holds several. The choices apply to them all."
        )
        self.parts.currentIndexChanged.connect(self._show_part)
        self.description, self.notices = label(look="MUTED"), label()
        result = column(
            self.headline, self.problem, self.parts, self.table, self._caption, self.description, self.notices
        )
        result.setStretchFactor(self.table, 1)
        result.addStretch(0)
        body = row(self._file, widget_with(result), spacing=16)
        body.setStretch(0, 6)
        body.setStretch(1, 5)

        self.choices = {field: self._dropdown(field) for field in CHOICES}
        self.weights = button("", "A file of each vertex's weight.", self._toggle_weights)
        controls = {
            **{CHOICES[field][0]: box for field, box in self.choices.items()},
            "Weights": self.weights,
        }
        self._titled = {
            widget: widget_with(column(label(title, "MUTED", False), widget, spacing=2))
            for title, widget in controls.items()
        }
        titled = list(self._titled.values())
        self._options = widget_with(column(row(*titled[:5], spacing=8), row(*titled[5:], spacing=8)))
        self._options.setVisible(question is None)
        self.more = button(
            "More choices", "The separator, the decimal mark, the encoding and others.", look="chip"
        )
        self.more.setCheckable(True)
        self.more.setChecked(question is None)
        self.more.toggled.connect(self._options.setVisible)
        self.partner = button(
            "", "The second table of places, which holds the columns.", self._choose_partner
        )

        self.use = button("Use this reading", "Open the file as it is shown here.", self._finish, "primary")
        self.use.setDefault(True)
        also = f"Also for {count(alike, 'other file')} like it"
        self.also = with_help(
            QCheckBox(also, self), also, "Those that were read, or refused, in the same way."
        )
        self.also.setVisible(alike > 0 and question is None)
        served = label(
            f"This also serves {count(alike, 'other file')} like it." * bool(alike and question),
            "MUTED",
            False,
        )
        cancelling = button("Cancel", "Close without changing anything.", self.reject)
        buttons = row(self.more, self.partner, self.also, served, None, cancelling, self.use)
        self._layout = column(self.question, self.offers, body, self._options, buttons, spacing=10, margin=14)
        self._layout.setStretchFactor(body, 1)
        self.setLayout(self._layout)
        self.resize(min(68 * line, services.window.width()), 38 * line)
        self._show_question()
        self._read()

    def _dropdown(self, field: str) -> Dropdown:
        """Return the control for one field of `Reading`."""
        title, help, options = CHOICES[field]
        box = with_help(Dropdown(), title, help)
        box.addItems(list(options.values()))
        box.currentIndexChanged.connect(lambda place: self._change(**{field: list(options)[place]}))
        return box

    def _change(self, **fields: Any) -> None:
        """Set some options, and read again."""
        # Roles belong to the layout and the kind that they were given in.
        dropped: dict[str, Any] = {"roles": ()} if fields.keys() & {"kind", "layout", "separator"} else {}
        self._reading = replace(self._reading, **dropped, **fields)
        self._read()

    def _take_offer(self, place: int) -> None:
        """Read again with the options of the offer in this row."""
        if self._question and place >= 0:
            self._reading = self._question.offers[place].reading
            self._read()

    def _give_role(self, place: int, role: ColumnRole) -> None:
        """Give a column a role. The others keep theirs, unless those conflict with it."""
        roles: dict[int, ColumnRole] = {
            int(at) - 1: each for each, at in self._reading.roles if at.isdecimal()
        }
        if self._plan:
            roles = dict(enumerate(self._plan.roles[: len(self.roles.boxes)]))
        listed = (
            {"row", "column"} & {role, *roles.values()} and role != "label" and "label" not in roles.values()
        )
        rivals = {"row": ("row", "label"), "label": ("label", "row", "column"), "from": ("from",)}.get(
            role, ()
        )
        if role in (*COORDINATES, "capacity"):
            rivals = (role,)
        elif role in ("row", "column") and not listed:  # A matrix is becoming a list, with one cost.
            rivals, roles = ("label", "cost"), {at: each for at, each in roles.items() if each != "cost"}
        elif (
            role in ("column", "cost", "to")
            and list(roles.values()).count(role) == 1
            and (listed or role == "to")
        ):
            rivals = (role,)
        roles = {at: each for at, each in roles.items() if each not in rivals} | {place: role}
        has_header = self._plan.has_header if self._plan else None
        sides: Any = (
            {"labels": "auto"} if has_header is None else labelled(has_header, "label" in roles.values())
        )
        layout = self._reading.layout if self._reading.layout in ("choices", "adjacency") else "auto"
        given = tuple((each, str(at + 1)) for at, each in sorted(roles.items()))
        self._reading = replace(
            self._reading,
            roles=given,
            layout=layout,
            **sides,
        )
        self._read()

    def _show_question(self) -> None:
        """Show the question and its offers, or hide both if there is none."""
        question = self._question
        for widget in self.question, self.offers:
            widget.setVisible(question is not None)
        if question:
            advice = " Press “Match to…”, or read them as:" * isinstance(question, MissingSecondTableError)
            self.question.setText(question.cause + advice)
            readings = [offer.reading for offer in question.offers]
            with QSignalBlocker(self.offers):
                self.offers.clear()
                self.offers.addItems([offer.gives[0].upper() + offer.gives[1:] for offer in question.offers])
                self.offers.setCurrentRow(readings.index(self._reading) if self._reading in readings else -1)
            self.offers.setFixedHeight(min(len(readings), 5) * self.offers.sizeHintForRow(0) + 6)

    def _toggle_weights(self) -> None:
        """Stop using the weight file, or ask for one."""
        if self._reading.weights:
            self._change(weights=None)
        elif chosen := self._paths.to_open("Choose the vertex weights"):
            self._change(weights=str(chosen[0]))

    def _choose_partner(self) -> None:
        """Ask for the second table of places."""
        if chosen := self._paths.to_open("Choose the places to match these to"):
            if isinstance(self._question, MissingSecondTableError):
                self._question, self._reading = None, replace(self._reading, layout="auto", roles=())
            self._change(to=Source(str(chosen[0])))

    def _read(self) -> None:
        """Start reading under the current options, and cancel any earlier attempt."""
        to = self._reading.to
        self.partner.setText(f"Matched to {Path(to.path or 'text').name}…" if to else "Match to…")
        self.partner.setVisible(bool(to) or isinstance(self._question, MissingSecondTableError))
        cancel(self.job)
        self.use.setEnabled(False)
        self.headline.setText("Reading…")
        self.problem.hide()
        self.weights.setText("Stop using the file" if self._reading.weights else "Choose a file…")
        task = partial(_attempt, self._sources, self._reading)
        self.job = self._jobs.start(task, self._show, "Reading", failed=self._fail, stopped=self.reject)

    def _fail(self, error: Exception) -> None:
        """Close the dialog, and pass an unexpected error on to the window."""
        self.reject()
        self._jobs.failed.emit(error)

    def _show(self, attempt: _Attempt) -> None:
        """Show an attempt's result. If it raised a question, take the first offer and read again."""
        self._batch = batch = attempt.batch
        doubt = next((error for _, error in batch.failures if isinstance(error, Ambiguous)), None)
        if doubt and doubt.offers:
            self._question, self._reading = doubt, doubt.offers[0].reading
            self._read()
            return
        self.partner.setVisible(self.partner.isVisibleTo(self) or isinstance(doubt, MissingSecondTableError))
        self._plan = batch.parsed[0].plan if batch.parsed else None
        self._show_question()
        self._show_options(attempt)
        self.problem.setText(
            "\n".join(self._error_text(error) for _, error in batch.failures[:_SHOWN_NOTICES])
        )
        self.problem.setVisible(bool(batch.failures))
        self.use.setEnabled(bool(batch.parsed))
        for widget in (self.table, self._caption):
            widget.setVisible(bool(batch.parsed))
        cells, faulty = attempt.file.cells, attempt.faulty_line
        # A fault far down is shown at its line, and one near the top may be a wrong role.
        tabular = cells and (self._plan or not batch.parsed) and (faulty or 0) <= cells[-1][0]
        self._source.setCurrentWidget(self.roles if tabular else self.excerpt)
        self._file.setVisible(bool(tabular or attempt.file.lines))
        if tabular:
            self.roles.show_cells(
                cells, self._plan, batch.parsed[0].data.kind if batch.parsed else self._reading.kind
            )
        place = min(max(self.parts.currentIndex(), 0), len(batch.parsed) - 1)
        with QSignalBlocker(self.parts):
            self.parts.clear()
            self.parts.addItems([parsed.name for parsed in batch.parsed])
            self.parts.setCurrentIndex(place)
        self._show_part(place)
        self._layout.activate()
        self.excerpt.show_lines(attempt.file.lines, attempt.faulty_line)

    def _show_options(self, attempt: _Attempt) -> None:
        """Show the options that apply to the format, and any that is set, so that it can be reset."""
        file, parsed = attempt.file, attempt.batch.parsed
        relevant = {
            "kind": len(file.kinds) > 1,
            "encoding": file.is_text,
            "squared": self._reading.to,
            **dict.fromkeys(("kind", "layout", "labels", "totals") if self._reading.to else (), False),
            "separator": file.is_text and file.cells,
        }
        for field, box in self.choices.items():
            options = list(CHOICES[field][2])
            with QSignalBlocker(box):
                value = getattr(self._reading, field)
                box.setCurrentIndex(options.index(value) if value in options else -1)
            self._titled[box].setVisible(bool(relevant.get(field, file.cells)) or box.currentIndex() != 0)
        is_graph = any(each.data.kind == "graph" for each in parsed) or self._reading.kind == "graph"
        self._titled[self.weights].setVisible(is_graph or bool(self._reading.weights))
        self.parts.setVisible(len(parsed) > 1)

    def _error_text(self, error: InputError) -> str:
        """Return the error without the path, which the title gives, unless it is in another file."""
        if error.file and error.file != self._sources[0].path:
            return str(InputError(error.cause, file=Path(error.file).name, line=error.line))
        return f"Line {error.line}: {error.cause}" if error.line else error.cause

    def _show_part(self, place: int) -> None:
        """Preview one of the file's instances."""
        if not self._batch.parsed:
            self.headline.setText("It cannot be read this way")
            self.description.clear()
            self.notices.clear()
            return
        parsed = self._batch.parsed[place]
        table = preview(parsed.data)
        several = len(self._batch.parsed)
        self.headline.setText(f"{several:,} instances. This one: " * (several > 1) + table.headline)
        self.table.show_table(table)
        self._caption.say(table.caption)
        self.description.setText(f"{parsed.description}.")
        more = len(parsed.notices) - _SHOWN_NOTICES
        said = [*parsed.notices[:_SHOWN_NOTICES], *[f"And {count(more, 'more notice')}."] * (more > 0)]
        self.notices.setText("\n\n".join(said))

    def _finish(self) -> None:
        """Emit the accepted options with their instances, and close."""
        self.used.emit(self._reading, self._batch)
        self.accept()

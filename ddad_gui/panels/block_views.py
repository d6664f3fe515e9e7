"""The widget for each kind of block in the inspector."""

import html
import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import (
    QFontDatabase,
    QFontInfo,
    QFontMetricsF,
    QGuiApplication,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QGridLayout, QLabel, QPlainTextEdit, QSizePolicy, QWidget

from ddad_gui.figure.screen.drawings import glyphs
from ddad_gui.figure.theme import Theme
from ddad_gui.panels import editors
from ddad_gui.panels.form import editor_type
from ddad_gui.panels.host import Host
from ddad_gui.panels.widgets import (
    ElidedLabel,
    button,
    column,
    discard,
    label,
    row,
    styled,
    with_help,
    without_mnemonic,
)
from ddad_gui.studies.blocks import (
    Block,
    Button,
    Choice,
    Code,
    Copy,
    Entry,
    Facts,
    Formula,
    Heading,
    Input,
    Note,
    Output,
    Range,
    Slider,
    SourceLine,
)
from ddad_gui.workspace.settings import Setting
from engine.errors import InputError

_MOST_CODE_LINES = 600
_CODE_LINES_IN_VIEW = 14


@dataclass(frozen=True)
class Inspection:
    """Blocks, with their formulas typeset. It is made on a worker."""

    blocks: Sequence[Block]
    formulas: Mapping[str, QPainterPath]
    theme: Theme

    @staticmethod
    def of(blocks: Sequence[Block], theme: Theme) -> "Inspection":
        return Inspection(
            blocks, {each.text: glyphs(each.text) for each in blocks if isinstance(each, Formula)}, theme
        )


class BlockView(QWidget):
    """The widget of one kind of block."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self.host = host
        self.block: Any = None
        self.build()

    def build(self) -> None:
        """Create the child widgets."""
        raise NotImplementedError

    def fill(self, inspection: Inspection) -> None:
        """Show `self.block`."""
        raise NotImplementedError


class _Note(BlockView):
    def build(self) -> None:
        self.text = label()
        self.setLayout(column(self.text))

    def fill(self, inspection: Inspection) -> None:
        styled(self.text, "heading" if isinstance(self.block, Heading) else self.block.colour.name)
        self.text.setText(self.block.text)


class _Heading(_Note):
    """A class of its own, since a label keeps its weight when it is restyled."""


class _Facts(BlockView):
    def build(self) -> None:
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setVerticalSpacing(2)
        self.cells: list[QLabel] = []

    def fill(self, inspection: Inspection) -> None:
        texts = [text for pair in self.block.rows for text in pair]
        for index in range(len(self.cells), len(texts)):
            self.cells.append(label(look="" if index % 2 else "MUTED"))
            self.cells[-1].setAlignment(Qt.AlignmentFlag.AlignTop)
            self.grid.addWidget(self.cells[-1], *divmod(index, 2))
        # Short texts get half each, so that blocks line up. Longer ones get more, within limits.
        line = self.fontMetrics().height()
        longest = [max(map(self.fontMetrics().horizontalAdvance, texts[at::2]), default=0) for at in (0, 1)]
        for side, width in enumerate(longest):
            self.grid.setColumnStretch(side, min(width, 11 * line) + 10 if max(longest) > 8 * line else 1)
        for index, cell in enumerate(self.cells):
            cell.setVisible(index < len(texts))
            cell.setText(_breakable(texts[index]) if index < len(texts) else "")


def _breakable(text: str) -> str:
    """Let a long name or number break anywhere, rather than be cut off."""
    return " ".join("\u200b".join(word) if len(word) > 16 else word for word in text.split(" "))


class _Formula(BlockView):
    def build(self) -> None:
        self.path = QPainterPath()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def fill(self, inspection: Inspection) -> None:
        self.path = inspection.formulas[self.block.text]
        self.setAccessibleName(self.block.text)
        self.updateGeometry()
        self.update()

    def _size(self, width: float) -> float:
        """Return the font size in pixels at which the formula fits a width."""
        return min(
            1.3 * QFontInfo(self.font()).pixelSize(), (width - 2) / max(self.path.boundingRect().right(), 0.1)
        )

    def sizeHint(self) -> QSize:
        return QSize(100, round(self._size(math.inf) * max(self.path.boundingRect().height(), 1)) + 6)

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self._size(self.width())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(0, self.height() / 2 + size * self.path.boundingRect().center().y())
            painter.scale(size, -size)
            painter.fillPath(self.path, self.palette().windowText())


class _Code(BlockView):
    def build(self) -> None:
        self.text = with_help(
            QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Details", "Select text to copy it."
        )
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setLayout(column(self.text))

    def fill(self, inspection: Inspection) -> None:
        def spans(line: Any) -> str:
            if isinstance(line, str):
                return html.escape(line)
            return "".join(
                f'<span style="color:{inspection.theme[role]}">{html.escape(text)}</span>'
                for text, role in line
            )

        lines = list(self.block.lines[:_MOST_CODE_LINES])
        if hidden := len(self.block.lines) - len(lines):
            lines.append(f"… and {hidden:,} more lines")
        self.text.clear()
        self.text.appendHtml(
            "".join(f'<p style="white-space:pre">{spans(line) or " "}</p>' for line in lines)
        )
        self.text.moveCursor(self.text.textCursor().MoveOperation.Start)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Fit the height to the lines, and shrink the font until a line of the usual length is whole."""
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        usual = self.fontInfo().pixelSize()
        font.setPixelSize(usual)
        metrics = QFontMetricsF(font)
        lines = min(self.text.blockCount(), _CODE_LINES_IN_VIEW)
        self.text.setFixedHeight(math.ceil(lines * metrics.lineSpacing()) + 22)
        room = self.width() - self.text.verticalScrollBar().sizeHint().width() - 12
        share = room / metrics.horizontalAdvance("W" * Code.LETTERS)
        size = int(usual * min(max(share, 0.85), 1))
        sheet = f'QPlainTextEdit {{ font-family: "{font.family()}"; font-size: {size}px; }}'
        if sheet != self.text.styleSheet():
            self.text.setStyleSheet(sheet)


class ActionView(BlockView):
    pressed = Signal()

    def build(self) -> None:
        self.button = button("", "", self.act)
        self.button.setMinimumWidth(30)
        self.setLayout(column(self.button))

    def fill(self, inspection: Inspection) -> None:
        with_help(self.button, self.block.label, self.block.help).setText(without_mnemonic(self.block.label))

    def act(self) -> None:
        self.pressed.emit()
        match self.block:
            case Button():
                self.host.attempt(self.block.edit)
            case Copy():
                QGuiApplication.clipboard().setText(self.block.text)
            case Output():
                self.host.save_output(self.block)


class _SourceLine(BlockView):
    def build(self) -> None:
        self.place, self.code = label(look="MUTED"), label(look="code")
        self.setLayout(column(self.place, self.code, spacing=2))

    def fill(self, inspection: Inspection) -> None:
        self.place.setText(f"{Path(self.block.file).name}, line {self.block.number}")
        self.code.setText(_breakable(self.block.text.strip()))


def _as_setting(block: Input) -> tuple[Setting, Any]:
    """Return the setting whose control an input block gets, and its value."""
    base = Setting("", float, False, None, block.label, block.help)
    match block:
        case Entry():
            return replace(base, infinite=True), float(block.value)
        case Range():
            return replace(base, type=tuple[float, float], ordered=True), (block.low, block.high)
        case Choice():
            return replace(base, type=int, choices=dict(enumerate(block.options))), block.index
        case Slider():
            kind = int if block.integer else float
            limited = replace(base, type=kind, minimum=kind(block.low), maximum=kind(block.high))
            return replace(limited, slider="log" if block.log else "linear"), kind(block.value)


class InputView(BlockView):
    """A name beside a control. The control lasts while only its value changes, and so through a drag."""

    def build(self) -> None:
        self.name, self.error = ElidedLabel(), label(look="BAD")
        self.name.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.editor: editors.Editor | None = None
        self._row = row(self.name)
        self.setLayout(column(self._row, self.error, spacing=2))

    def fill(self, inspection: Inspection) -> None:
        setting, value = _as_setting(self.block)
        if self.editor is None or self.editor.setting != setting:
            if self.editor:
                discard(self.editor)
            self.editor = editor_type(setting)(setting, self.submit)
            self._row.addWidget(self.editor, 1)
        if isinstance(self.block, Entry) and isinstance(self.editor, editors.TextField):
            self.editor.field.live = False
        names = (each.label for each in inspection.blocks if isinstance(each, Input))
        widest = max(map(self.fontMetrics().horizontalAdvance, names))
        self.name.setFixedWidth(min(widest + 4, 9 * self.fontMetrics().height()))
        self.name.say(self.block.label)
        self.editor.show_value(value, None)
        self.error.hide()

    def submit(self, read: Callable[[], Any], gesture: Hashable) -> None:
        try:
            _as_setting(self.block)[0].check(value := read())
            self.host.apply(self.block.edit(value), gesture)
        except InputError as error:
            self.error.setText(str(error))
            self.error.show()
            editors.mark_invalid(self)
        else:
            self.error.hide()


VIEWS: dict[type, type[BlockView]] = {
    Heading: _Heading,
    Note: _Note,
    Facts: _Facts,
    Formula: _Formula,
    Code: _Code,
    Button: ActionView,
    Copy: ActionView,
    Output: ActionView,
    SourceLine: _SourceLine,
    Entry: InputView,
    Slider: InputView,
    Range: InputView,
    Choice: InputView,
}

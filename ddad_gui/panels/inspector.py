"""The inspector: a study's blocks as widgets, which are reused as the selection changes."""

import html
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QSize, Qt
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
from ddad_gui.panels.editors import Field, parse
from ddad_gui.panels.host import Host
from ddad_gui.panels.widgets import button, column, described, discard, label, row, styled, without_mnemonic
from ddad_gui.studies.blocks import Block, Button, Code, Copy, Entry, Facts, Formula, Heading, Note, Output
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


class _BlockView(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self.host = host
        self.block: Any = None
        self.build()

    def build(self) -> None:
        raise NotImplementedError

    def fill(self, inspection: Inspection) -> None:
        raise NotImplementedError


class _Words(_BlockView):
    def build(self) -> None:
        self.text = label()
        self.setLayout(column(self.text))

    def fill(self, inspection: Inspection) -> None:
        styled(self.text, "heading" if isinstance(self.block, Heading) else self.block.colour.name)
        self.text.setText(self.block.text)


class _Heading(_Words):
    """A class of its own, since a label keeps its weight when it is restyled."""


class _Facts(_BlockView):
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
    """A long name or number may break anywhere, rather than be cut off."""
    return " ".join("\u200b".join(word) if len(word) > 16 else word for word in text.split(" "))


class _Formula(_BlockView):
    def build(self) -> None:
        self.path = QPainterPath()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def fill(self, inspection: Inspection) -> None:
        self.path = inspection.formulas[self.block.text]
        self.setAccessibleName(self.block.text)
        self.updateGeometry()
        self.update()

    def _size(self, width: float) -> float:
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


class _Code(_BlockView):
    def build(self) -> None:
        self.text = described(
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
        """The type shrinks until a line of the usual width is whole."""
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        usual = round(0.9 * self.fontInfo().pixelSize())
        font.setPixelSize(usual)
        metrics = QFontMetricsF(font)
        lines = min(self.text.blockCount(), _CODE_LINES_IN_VIEW)
        self.text.setFixedHeight(math.ceil(lines * metrics.lineSpacing()) + 22)
        room = self.width() - self.text.verticalScrollBar().sizeHint().width() - 12
        share = room / metrics.horizontalAdvance("W" * Code.LETTERS)
        size = int(usual * min(max(share, 0.75), 1))
        sheet = f'QPlainTextEdit {{ font-family: "{font.family()}"; font-size: {size}px; }}'
        if sheet != self.text.styleSheet():
            self.text.setStyleSheet(sheet)


class _Action(_BlockView):
    def build(self) -> None:
        self.button = button("", "", self.act)
        self.button.setMinimumWidth(30)
        self.setLayout(column(self.button))

    def fill(self, inspection: Inspection) -> None:
        described(self.button, self.block.label, self.block.help).setText(without_mnemonic(self.block.label))

    def act(self) -> None:
        match self.block:
            case Button():
                self.host.attempt(self.block.edit)
            case Copy():
                QGuiApplication.clipboard().setText(self.block.text)
            case Output():
                self.host.save_output(self.block)


class _Entry(_BlockView):
    def build(self) -> None:
        self.name, self.field, self.refusal = label(wrap=False), Field(live=False), label(look="BAD")
        self.field.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.field.setMinimumWidth(8 * self.fontMetrics().height())
        self.name.setMinimumWidth(1)
        self.field.entered.connect(self.submit)
        self.setLayout(column(row(self.name, self.field), self.refusal, spacing=2))

    def fill(self, inspection: Inspection) -> None:
        self.name.setText(self.block.label)
        described(self.field, self.block.label, self.block.help).show_value(float(self.block.value))
        self.refusal.hide()

    def submit(self) -> None:
        try:
            self.host.apply(self.block.edit(parse(self.field.text().strip(), float)))
        except InputError as error:
            self.refusal.setText(str(error))
            self.refusal.show()


_VIEWS: dict[type, type[_BlockView]] = {
    Heading: _Heading,
    Note: _Words,
    Facts: _Facts,
    Formula: _Formula,
    Code: _Code,
    Button: _Action,
    Copy: _Action,
    Output: _Action,
    Entry: _Entry,
}


class Inspector(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self.setAccessibleName("Inspector")
        self._host = host
        self._theme: Theme | None = None
        self.views: list[_BlockView] = []
        self._places: dict[_BlockView, tuple[int, int, int, int]] = {}
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(5)
        for side in (0, 1):
            self._grid.setColumnStretch(side, 1)

    def show_blocks(self, inspection: Inspection) -> None:
        spare, self.views = self.views, []
        old_places, self._places = self._places, {}
        for block, place in zip(inspection.blocks, self._arranged(inspection.blocks), strict=True):
            kind = _VIEWS[type(block)]
            view = next((each for each in spare if type(each) is kind), None)
            if view is None:
                view = kind(self._host)
            else:
                spare.remove(view)
            self._places[view] = place
            if old_places.get(view) != place:
                self._grid.addWidget(view, *place)
            if view.block != block or inspection.theme is not self._theme:
                view.block = block
                view.fill(inspection)
            self.views.append(view)
        for view in spare:
            self._grid.removeWidget(view)
            discard(view)
        self._theme = inspection.theme
        self.setEnabled(True)

    def _arranged(self, blocks: Sequence[Block]) -> list[tuple[int, int, int, int]]:
        """Each block's row, column and spans. Two short buttons that follow each other share a row."""
        places: list[tuple[int, int, int, int]] = []
        room, waiting = self.width() / 2 - 26, False
        for line, block in enumerate(blocks):
            short = (
                isinstance(block, Button | Copy | Output)
                and self.fontMetrics().horizontalAdvance(block.label) < room
            )
            if short and waiting:
                places[-1:] = [(line - 1, 0, 1, 1), (line - 1, 1, 1, 1)]
            else:
                places.append((line, 0, 1, 2))
            waiting = short and not waiting
        return places

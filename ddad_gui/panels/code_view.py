"""A text box for Python code, with line numbers, syntax highlighting by Pygments, and marked lines."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from ddad_gui.figure.theme import LIGHT, Role, Theme
from ddad_gui.panels.widgets import release_focus, styled, with_help

_INDENT = "    "
_ROLES = {
    "Token.Keyword": Role.PRIMARY,
    "Token.Operator.Word": Role.PRIMARY,
    "Token.Literal.String.Doc": Role.MUTED,
    "Token.Literal.String": Role.TERTIARY,
    "Token.Literal.Number": Role.BAD,
    "Token.Comment": Role.MUTED,
    "Token.Name.Builtin": Role.QUATERNARY,
    "Token.Name.Function": Role.QUATERNARY,
}
"""By the start of the name of a Pygments token type. The first that matches counts."""


def _text_of(document: QTextDocument) -> str:
    """Return a document's text. `toPlainText` would turn no-break spaces into plain ones."""
    return document.toRawText().replace("\u2029", "\n")


class _Highlighter(QSyntaxHighlighter):
    """Lexes the whole text after each change, since a string can span lines."""

    def __init__(self, parent: QWidget, document: QTextDocument) -> None:
        super().__init__(parent)
        self.theme = LIGHT
        self._lines: list[list[tuple[int, Role | None]]] = []
        """The length and the colour of each line's tokens."""
        # This is connected first, so that it comes before the highlighting of the same change.
        document.contentsChange.connect(self._lex)
        self.setDocument(document)

    def _lex(self, *_: int) -> None:
        from pygments.lexers.python import PythonLexer

        self._lines = [[]]
        for _position, token, text in PythonLexer().get_tokens_unprocessed(_text_of(self.document()) + "\n"):
            role = next((role for name, role in _ROLES.items() if str(token).startswith(name)), None)
            for index, part in enumerate(text.split("\n")):
                if index:
                    self._lines.append([])
                self._lines[-1].append((len(part.encode("utf-16-le", "replace")) // 2, role))

    def highlightBlock(self, text: str) -> None:
        number, start = self.currentBlock().blockNumber(), 0
        for length, role in self._lines[number] if number < len(self._lines) else ():
            if role:
                self.setFormat(start, length, QColor(self.theme[role]))
            start += length
        # Qt goes on to the next line only if this state changes, so it stands for that line's tokens.
        self.setCurrentBlockState(hash(tuple(*self._lines[number + 1 : number + 2])) & 0x7FFFFFFF)


class _Gutter(QWidget):
    def __init__(self, view: "CodeView") -> None:
        super().__init__(view)
        self._view = view

    def paintEvent(self, event: QPaintEvent) -> None:
        view = self._view
        block = view.firstVisibleBlock()
        with QPainter(self) as painter:
            painter.setFont(view.font())
            while block.isValid():
                top = view.blockBoundingGeometry(block).translated(view.contentOffset()).top()
                if top > self.height():
                    break
                number = block.blockNumber() + 1
                painter.setPen(QColor(view.theme[view.marks.get(number, Role.MUTED)]))
                place = QRectF(0, top, self.width() - 2, view.fontMetrics().height())
                painter.drawText(
                    place, Qt.AlignmentFlag.AlignRight, "▸" * (number in view.marks) + str(number)
                )
                block = block.next()


class CodeView(QPlainTextEdit):
    """Tab and Shift+Tab indent, Enter keeps the indentation, and Esc gives the keys back to the window."""

    def __init__(self) -> None:
        super().__init__()
        styled(with_help(self, "Code", ""), "code")
        self.theme: Theme = LIGHT
        self.marks: Mapping[int, Role] = {}
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)  # Wrapping would hide the indentation.
        self.setAcceptDrops(False)
        self._highlighter, self._gutter = _Highlighter(self, self.document()), _Gutter(self)
        self.updateRequest.connect(lambda *_: self._gutter.update())
        self.blockCountChanged.connect(self._place_gutter)

    @property
    def text(self) -> str:
        return _text_of(self.document())

    def replace_text(self, text: str) -> None:
        """Show another version of the same file, as an edit that Ctrl+Z takes back."""
        cursor, position, scrolled = (
            self.textCursor(),
            self.textCursor().position(),
            self.verticalScrollBar().value(),
        )
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(text)
        cursor.setPosition(min(position, cursor.position()))
        self.setTextCursor(cursor)
        self.verticalScrollBar().setValue(scrolled)

    def set_theme(self, theme: Theme) -> None:
        self.theme = self._highlighter.theme = theme
        self._highlighter.rehighlight()
        self.mark_lines(self.marks)
        self._place_gutter()

    def mark_lines(self, marks: Mapping[int, Role]) -> None:
        """Tint these lines, counted from 1."""
        self.marks, selections = marks, []
        for number, role in marks.items():
            colour = QColor(self.theme[role])
            colour.setAlphaF(0.2)
            selection: Any = QTextEdit.ExtraSelection()
            selection.format.setBackground(colour)
            selection.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            selection.cursor = QTextCursor(
                self.document().findBlockByNumber(min(number, self.blockCount()) - 1)
            )
            selections.append(selection)
        self.setExtraSelections(selections)
        self._gutter.update()

    def scroll_to(self, number: int) -> None:
        """Bring a line into view, without moving the text cursor."""
        bar, row = self.verticalScrollBar(), number - 1
        if not bar.value() <= row < bar.value() + bar.pageStep() - 1:
            bar.setValue(row - bar.pageStep() // 2)
        self.horizontalScrollBar().setValue(0)

    def event(self, event: QEvent) -> bool:
        """Keep the keys that are also shortcuts of the window."""
        keys = Qt.Key.Key_PageUp, Qt.Key.Key_PageDown, Qt.Key.Key_Escape
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.key() in keys
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        cursor, key = self.textCursor(), event.key()
        if key == Qt.Key.Key_Escape:
            release_focus(self)
        elif self.isReadOnly():
            super().keyPressEvent(event)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            before = cursor.block().text()[: cursor.positionInBlock()]
            indent = before[: len(before) - len(before.lstrip())]
            self.insertPlainText("\n" + indent + self._indent_unit * before.rstrip().endswith(":"))
        elif key == Qt.Key.Key_Tab and not cursor.hasSelection():
            self.insertPlainText(self._indent_unit)
        elif key in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            self._shift_lines(right=key == Qt.Key.Key_Tab)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_gutter()

    @property
    def _indent_unit(self) -> str:
        """Return a tab in a file that is indented with tabs, which Python does not let spaces join."""
        return "\t" if "\n\t" in self.text else _INDENT

    def _shift_lines(self, right: bool) -> None:
        """Indent or dedent the selected lines."""
        cursor, unit = self.textCursor(), self._indent_unit
        ends = cursor.selectionStart(), max(cursor.selectionEnd() - 1, cursor.selectionStart())
        first, last = (self.document().findBlock(each).blockNumber() for each in ends)
        cursor.beginEditBlock()
        for block in map(self.document().findBlockByNumber, range(first, last + 1)):
            start = QTextCursor(block)
            if right:
                start.insertText(unit)
            elif block.text().startswith(unit):
                start.setPosition(block.position() + len(unit), QTextCursor.MoveMode.KeepAnchor)
                start.removeSelectedText()
        cursor.endEditBlock()

    def _place_gutter(self) -> None:
        digit, area = self.fontMetrics().horizontalAdvance("0"), self.contentsRect()
        width = digit * (len(str(self.blockCount())) + 1) + 4
        self.setViewportMargins(width + 3, 0, 0, 0)
        self.setTabStopDistance(4 * digit)
        self._gutter.setGeometry(area.left(), area.top(), width, area.height())

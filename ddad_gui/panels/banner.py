"""A strip of messages inside the window, which never blocks it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QPushButton

from ddad_gui.panels.widgets import button, column, discard, label, row, styled, with_help


class Banner(QFrame):
    """It shows the first message, and the others on request. With none it hides."""

    def __init__(self, look: str, closable: bool = False) -> None:
        super().__init__()
        styled(self, look)
        self.messages: Sequence[str] = ()
        self._first = label()
        self._rest = with_help(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "More messages", "")
        self._rest.hide()
        self._more = button("", "Show or hide the other messages.", look="chip")
        self._more.setCheckable(True)
        self._more.toggled.connect(self._rest.setVisible)
        self.buttons: Sequence[QPushButton] = ()
        self._row = row(self._first, self._more)
        self._row.setStretch(0, 1)
        if closable:
            self._row.addWidget(button("Dismiss", "Hide this message.", lambda: self.say(()), "chip"))
        layout = column(self._row, self._rest, spacing=2)
        layout.setContentsMargins(8, 3, 4, 3)
        self.setLayout(layout)
        self.hide()

    def say(self, messages: Sequence[str], *buttons: QPushButton) -> None:
        """Replace the messages and the buttons beside them."""
        for old in self.buttons:
            discard(old)
        self.messages, self.buttons = messages, buttons
        for index, each in enumerate(buttons, 2):
            self._row.insertWidget(index, each, alignment=Qt.AlignmentFlag.AlignVCenter)
        self._first.setText(messages[0][:600] if messages else "")
        self._rest.setPlainText("\n".join(messages[1:]))
        self._rest.setFixedHeight(min(len(messages) + 1, 7) * self.fontMetrics().lineSpacing())
        self._more.setText(f"{len(messages) - 1:,} more")
        self._more.setAccessibleName(self._more.text())
        self._more.setVisible(len(messages) > 1)
        self._more.setChecked(self._more.isChecked() and len(messages) > 1)
        self.setVisible(bool(messages))

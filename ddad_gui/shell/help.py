"""The dialog that shows a page of resources/help."""

from PySide6.QtWidgets import QTextBrowser, QWidget

from ddad_gui.panels.widgets import column, with_help
from ddad_gui.resources import FOLDER
from ddad_gui.shell.dialogs import Dialog


class HelpPage(Dialog):
    def __init__(self, parent: QWidget, name: str) -> None:
        super().__init__(parent, "DDAD help")
        self.text = with_help(QTextBrowser(openLinks=False), "Help", "")
        self.text.document().setDocumentMargin(16)
        self.text.setMarkdown((FOLDER / "help" / f"{name}.md").read_text("utf-8"))
        line = self.fontMetrics().height()
        for table in self.text.document().rootFrame().childFrames():
            spaced = table.frameFormat()
            spaced.setTopMargin(line / 2)
            spaced.setBottomMargin(line)
            table.setFrameFormat(spaced)
        self.setLayout(column(self.text))
        self.resize(min(46 * line, parent.width()), round(0.85 * parent.height()))

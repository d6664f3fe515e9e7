"""The gallery of examples."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from PySide6.QtCore import QEvent, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy, QWidget

from ddad_gui.panels.widgets import column, label, with_help
from ddad_gui.resources import FOLDER
from ddad_gui.studies.study import Example

_CARD_WIDTH = 14
"""In heights of a line."""
_THUMBNAIL_SHAPE = 0.6
_PAD = 8
_CENTRED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignHCenter
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}


@lru_cache(maxsize=96)
def _thumbnail(name: str, theme: str, width: int) -> QPixmap:
    picture = QPixmap(FOLDER / "examples" / f"{name}-{theme}.png")
    return (
        picture
        if picture.isNull()
        else picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
    )


class Card(QAbstractButton):
    """An example's picture and title. Its tooltip says what it shows."""

    def __init__(self, example: Example, parent: QWidget) -> None:
        super().__init__(parent)
        self.example = example
        with_help(self, example.title, example.point)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def heightForWidth(self, width: int) -> int:
        picture = self._picture_rect(width)
        title = self.fontMetrics().boundingRect(0, 0, picture.width(), 0, _CENTRED, self.example.title)
        return picture.bottom() + 4 + title.height() + _PAD

    def sizeHint(self) -> QSize:
        return QSize(100, 100)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.click()
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, picture = self.palette(), self._picture_rect(self.width())
        theme = "dark" if palette.base().color().lightness() < 128 else "light"
        active = self.underMouse() or self.hasFocus()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(palette.highlight() if active else palette.mid(), 2 if active else 1))
            painter.setBrush(palette.base())
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 8, 8)
            pixels = round(picture.width() * self.devicePixelRatioF())
            painter.drawPixmap(picture, _thumbnail(self.example.name, theme, pixels))
            painter.setPen(palette.text().color())
            title = self.rect().adjusted(_PAD, picture.bottom() + 4, -_PAD, 0)
            painter.drawText(title, _CENTRED, self.example.title)

    @staticmethod
    def _picture_rect(width: int) -> QRect:
        return QRect(_PAD, _PAD, width - 2 * _PAD, round((width - 2 * _PAD) * _THUMBNAIL_SHAPE))


class Gallery(QWidget):
    """Cards in as many columns as fit. The arrow keys move among them."""

    def __init__(self, examples: Sequence[Example], open_example: Callable[[Example], None]) -> None:
        super().__init__()
        self.cards = {example: Card(example, self) for example in examples}
        for example, card in self.cards.items():
            card.clicked.connect(lambda _=False, example=example: open_example(example))
        self._headings = {example.panel: label(example.panel, "headline") for example in examples}
        self._grid, self._columns = QGridLayout(), 0
        self._grid.setSpacing(8)
        self._shown: Sequence[Example] = ()
        self._grouped = False
        self._rows: list[list[Card]] = []
        self.setLayout(column(self._grid, None))

    def show_examples(self, examples: Sequence[Example], grouped: bool = False) -> None:
        """Show only these cards, if `grouped` under the names of their panels."""
        if (examples, grouped) != (self._shown, self._grouped):
            self._shown, self._grouped, self._columns = examples, grouped, 0
            self._arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        for line, cards in enumerate(self._rows):
            for place, card in enumerate(cards):
                if card is self.window().focusWidget() and event.key() in _ARROWS:
                    down, across = _ARROWS[event.key()]
                    target = self._rows[min(max(line + down, 0), len(self._rows) - 1)]
                    target[min(max(place + across, 0), len(target) - 1)].setFocus()
                    return
        event.ignore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._arrange()

    def _arrange(self) -> None:
        """Put the cards in the grid, if the number of columns has changed."""
        columns = max(self.width() // (_CARD_WIDTH * self.fontMetrics().height()), 1)
        if not self._grouped:  # A dozen cards then fill their rows.
            columns = min(columns, 4)
        if columns == self._columns:
            return
        for index in range(max(columns, self._grid.columnCount())):
            self._grid.setColumnStretch(index, int(index < columns))
        self._columns, self._rows, line = columns, [], 0
        for example, card in self.cards.items():
            card.setVisible(example in self._shown)
        for panel, heading in self._headings.items():
            self._grid.addWidget(heading, line, 0, 1, columns)
            heading.setVisible(self._grouped)
            # Without headings, all the cards are in the first group.
            group = [
                self.cards[each]
                for each in self._shown
                if (each.panel == panel if self._grouped else not line)
            ]
            line += 1
            for start in range(0, len(group), columns):
                self._rows.append(group[start : start + columns])
                for index, card in enumerate(self._rows[-1]):
                    self._grid.addWidget(card, line, index)
                line += 1

"""The gallery of examples."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QGridLayout, QSizePolicy, QWidget

from ddad_gui.panels.widgets import column, described, label
from ddad_gui.resources import FOLDER
from ddad_gui.studies.study import Example

_CARD_WIDTH = 15
"""In heights of a line."""
_THUMBNAIL_SHAPE = 0.6
_PAD = 10
_WRAPPED = Qt.TextFlag.TextWordWrap


@lru_cache(maxsize=96)
def _thumbnail(name: str, theme: str, width: int) -> QPixmap:
    picture = QPixmap(FOLDER / "examples" / f"{name}-{theme}.png")
    return (
        picture
        if picture.isNull()
        else picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
    )


@lru_cache(maxsize=1024)
def _height(text: str, font: QFont, width: int) -> int:
    return QFontMetrics(font).boundingRect(0, 0, width, 0, _WRAPPED, text).height()


class Card(QAbstractButton):
    def __init__(self, example: Example) -> None:
        super().__init__()
        self.example = example
        described(self, example.title, example.point)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def _bold(self) -> QFont:
        font = self.font()
        font.setBold(True)
        return font

    def _parts(self, width: int) -> tuple[QRectF, QRectF, QRectF]:
        """Where the thumbnail, the title and the sentence go."""
        inner = width - 2 * _PAD
        parts = [QRectF(_PAD, _PAD, inner, round(inner * _THUMBNAIL_SHAPE))]
        for font, text in ((self._bold(), self.example.title), (self.font(), self.example.point)):
            parts.append(QRectF(_PAD, parts[-1].bottom() + 4, inner, _height(text, font, inner)))
        return parts[0], parts[1], parts[2]

    def heightForWidth(self, width: int) -> int:
        return round(self._parts(width)[2].bottom()) + _PAD

    def sizeHint(self) -> QSize:
        return QSize(100, 100)

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, (picture, title, point) = self.palette(), self._parts(self.width())
        theme = "dark" if palette.base().color().lightness() < 128 else "light"
        lit = self.underMouse() or self.hasFocus()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(palette.highlight() if lit else palette.mid(), 2 if lit else 1))
            painter.setBrush(palette.base())
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 8, 8)
            painter.drawPixmap(
                picture.toRect(),
                _thumbnail(self.example.name, theme, round(picture.width() * self.devicePixelRatioF())),
            )
            painter.setPen(palette.placeholderText().color())
            painter.drawText(point, _WRAPPED, self.example.point)
            painter.setPen(palette.text().color())
            painter.setFont(self._bold())
            painter.drawText(title, _WRAPPED, self.example.title)


class Gallery(QWidget):
    """Cards under their panels' names, in as many columns as fit."""

    def __init__(self, examples: Sequence[Example], open_example: Callable[[Example], None]) -> None:
        super().__init__()
        self.cards = [Card(example) for example in examples]
        for card in self.cards:
            card.setParent(self)
            card.clicked.connect(partial(lambda example, *_: open_example(example), card.example))
        self._headings = {example.panel: label(example.panel, "headline") for example in examples}
        self._grid, self._columns = QGridLayout(), 0
        self._grid.setSpacing(8)
        self._shown = self.cards
        self.setLayout(column(self._grid, None))

    def show_only(self, wanted: Callable[[Example], bool]) -> None:
        shown = [card for card in self.cards if wanted(card.example)]
        if shown != self._shown or not self._columns:
            self._shown, self._columns = shown, 0
            self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._arrange()

    def _arrange(self) -> None:
        columns = max(self.width() // (_CARD_WIDTH * self.fontMetrics().height()), 1)
        if columns == self._columns:
            return
        for index in range(max(columns, self._grid.columnCount())):
            self._grid.setColumnStretch(index, int(index < columns))
        self._columns, line = columns, 0
        for card in self.cards:
            card.setVisible(card in self._shown)
        for panel, heading in self._headings.items():
            cards = [card for card in self._shown if card.example.panel == panel]
            self._grid.addWidget(heading, line, 0, 1, columns)
            heading.setVisible(self._shown == self.cards)
            for index, card in enumerate(cards):
                self._grid.addWidget(card, line + 1 + index // columns, index % columns)
            line += 2 + (len(cards) - 1) // columns

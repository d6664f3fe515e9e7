"""The window's theme and the size of its text."""

from string import Template

from PySide6.QtCore import QObject, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetrics, QPalette
from PySide6.QtWidgets import QApplication

from ddad_gui.figure.theme import DARK, LIGHT, Role, Theme
from ddad_gui.resources import FOLDER

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}

_SCALES = (0.9, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0)
_FULL_SCREEN_SCALE = 1.3
_LEAST_LINES = {False: (56, 31), True: (40, 23)}
"""The width and height that the window needs, in heights of a line, by whether it shows only the figure."""
_SMALLEST_POINTS = 9.5
_CHROME = {
    "light": {
        "window": "#f3f4f7",
        "border": "#d5d9e0",
        "hover": "#e5e8ee",
        "stripe": "#f7f8fa",
        "tint": "#dcecf7",
        "amber": "#fdf3dc",
        "red": "#fde9df",
    },
    "dark": {
        "window": "#13151a",
        "border": "#363c47",
        "hover": "#272c35",
        "stripe": "#20242b",
        "tint": "#1d3850",
        "amber": "#352c15",
        "red": "#3d2217",
    },
}


def _normal_font() -> QFont:
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    font.setPointSizeF(max(font.pointSizeF(), _SMALLEST_POINTS))
    return font


class Appearance(QObject):
    changed = Signal()
    text_resized = Signal(float)

    def __init__(self, parent: QObject, preferences: QSettings) -> None:
        super().__init__(parent)
        self._preferences = preferences
        self.choice = str(preferences.value("theme", "system"))
        self.scale = float(str(preferences.value("type scale", 1.0)))
        """The size of text that the user chose. `shown_scale` is less where the window is too small."""
        self.shown_scale, self._window_size, self._figure_only = 1.0, QSize(), False
        self.theme = LIGHT
        QApplication.styleHints().colorSchemeChanged.connect(self.apply)

    def choose(self, choice: str) -> None:
        """Use and remember one of `THEMES`."""
        self.choice = choice
        self._preferences.setValue("theme", choice)
        self.apply()

    def resize_text(self, steps: int | None) -> None:
        """Go so many sizes up or down from the size on screen, or with None back to normal."""
        index = _SCALES.index(self.shown_scale)
        self.scale = 1.0 if steps is None else _SCALES[min(max(index + steps, 0), len(_SCALES) - 1)]
        self._preferences.setValue("type scale", self.scale)
        self.fit_text(self._window_size, self._figure_only)

    def fit_text(self, window_size: QSize, figure_only: bool) -> None:
        """Use the chosen size of text, or the largest that leaves room for the figure in this window."""
        self._window_size, self._figure_only = window_size, figure_only
        line, (across, down) = QFontMetrics(_normal_font()).height(), _LEAST_LINES[figure_only]
        largest = max(min(window_size.width() / across, window_size.height() / down) / line, 1)
        wanted = max(self.scale, _FULL_SCREEN_SCALE) if figure_only else self.scale
        scale = max(each for each in _SCALES if each <= max(min(wanted, largest), _SCALES[0]))
        if scale != self.shown_scale:
            self.shown_scale = scale
            self.apply()
            self.text_resized.emit(scale)

    def apply(self) -> None:
        """Set the application's font, palette and style sheet."""
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.theme = DARK if self.choice == "dark" or (self.choice == "system" and system_is_dark) else LIGHT
        font = _normal_font()
        font.setPointSizeF(font.pointSizeF() * self.shown_scale)
        colours = {role.name: self.theme[role] for role in Role} | _CHROME[self.theme.name]
        sizes = {"type": f"{font.pointSizeF()}pt", "large": f"{font.pointSizeF() * 1.12}pt"}
        sizes["small"] = f"{font.pointSizeF() * 0.92}pt"
        sizes["mono"] = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        icons = {
            "icons": (FOLDER / "icons").as_posix(),
            "theme": self.theme.name,
            "veil": f"#98{colours['PAPER'][1:]}",
        }
        sheet = Template((FOLDER / "style.qss").read_text("utf-8")).substitute(colours | sizes | icons)
        if sheet != application.styleSheet():
            application.setFont(font)
            application.setPalette(_palette(self.theme))
            application.setStyleSheet(sheet)
        self.changed.emit()


def _palette(theme: Theme) -> QPalette:
    chrome, role = _CHROME[theme.name], QPalette.ColorRole
    palette = QPalette(QColor(theme[Role.PAPER]), QColor(chrome["window"]))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for roles, colour in (
        (texts, theme[Role.INK]),
        ((role.Base, role.ToolTipBase, role.HighlightedText), theme[Role.PAPER]),
        ((role.AlternateBase,), chrome["stripe"]),
        ((role.Mid,), chrome["border"]),
        ((role.PlaceholderText,), theme[Role.MUTED]),
        ((role.Highlight, role.Link, role.Accent), theme[Role.PRIMARY]),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme[Role.FAINT]))
    return palette

"""The window's theme and the size of its type."""

from string import Template

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QColor, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from ddad_gui.figure.theme import DARK, LIGHT, Role, Theme
from ddad_gui.resources import FOLDER

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}

_SCALES = (0.9, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0)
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


class Appearance(QObject):
    changed = Signal()
    type_resized = Signal()

    def __init__(self, parent: QObject, preferences: QSettings) -> None:
        super().__init__(parent)
        self._preferences = preferences
        self.choice = str(preferences.value("theme", "system"))
        self.scale = float(str(preferences.value("type scale", 1.0)))
        self.theme = LIGHT
        QApplication.styleHints().colorSchemeChanged.connect(self.apply)

    def choose(self, choice: str) -> None:
        self.choice = choice
        self._preferences.setValue("theme", choice)
        self.apply()

    def resize_type(self, steps: int | None) -> None:
        """So many sizes up or down, or with None back to normal."""
        index = min(range(len(_SCALES)), key=lambda at: abs(_SCALES[at] - self.scale))
        self.scale = 1.0 if steps is None else _SCALES[min(max(index + steps, 0), len(_SCALES) - 1)]
        self._preferences.setValue("type scale", self.scale)
        self.apply()
        self.type_resized.emit()

    def apply(self) -> None:
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.theme = DARK if self.choice == "dark" or (self.choice == "system" and system_is_dark) else LIGHT
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
        font.setPointSizeF(max(font.pointSizeF(), _SMALLEST_POINTS) * self.scale)
        colours = {role.name: self.theme[role] for role in Role} | _CHROME[self.theme.name]
        sizes = {"type": f"{font.pointSizeF()}pt", "large": f"{font.pointSizeF() * 1.12}pt"}
        sizes["mono"] = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        icons = {
            "icons": (FOLDER / "icons").as_posix(),
            "theme": self.theme.name,
            "veil": f"#b0{colours['PAPER'][1:]}",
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

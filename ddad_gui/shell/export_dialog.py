"""The export dialog, with a live preview of the page."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from ddad_gui.figure.model import Figure
from ddad_gui.figure.page import CURSOR, FORMATS, PageSetup, wording
from ddad_gui.panels.editors import Dropdown, Field
from ddad_gui.panels.form import form_of
from ddad_gui.panels.widgets import (
    Switch,
    button,
    column,
    label,
    row,
    scrolling,
    styled,
    widget_with,
    with_help,
)
from ddad_gui.shell.dialogs import Dialog
from ddad_gui.shell.exports import Exports
from ddad_gui.shell.jobs import cancel
from ddad_gui.shell.services import Services
from engine.errors import InputError


class _Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.setAccessibleName("Preview")
        self.setMinimumSize(320, 240)

    def show_image(self, image: QImage) -> None:
        self.image = image
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        room = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        page = QRectF(
            room.topLeft(),
            self.image.size().toSizeF().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio),
        )
        page.moveCenter(room.center())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(page, self.image)
            painter.setPen(self.palette().mid().color())
            painter.drawRect(page)


class ExportDialog(Dialog):
    def __init__(
        self, services: Services, exports: Exports, figure: Figure, has_steps: bool, setup: PageSetup
    ) -> None:
        super().__init__(services.window, "Export")
        self._services, self._exports = services, exports
        keys = [plot.key for plot in figure.plots]
        self.setup = replace(
            setup,
            relabel=tuple(pair for pair in setup.relabel if pair[0] in wording(figure)),
            only=setup.only if setup.only in keys[: len(keys) * (len(keys) > 1)] else None,
        )
        offered = {each: (each.upper(), f"Export as {each.upper()}.") for each in FORMATS if each != "gif"}
        offered |= {"gif": ("GIF", "Export the timeline as an animation.")} if has_steps else {}
        last = str(services.preferences.value("format", ""))
        self.suffix = last if last in offered else FORMATS[0]
        self.preview, self.status = _Preview(), label(look="MUTED")
        exports.report, exports.report_error = self._tell, self._fail
        self._pause = QTimer(self, singleShot=True, interval=60)
        self._pause.timeout.connect(self._draw)

        self.formats = formats = Switch("Format", "chip")
        formats.offer(offered, self.suffix)
        formats.chosen.connect(self._choose_format)
        self.plots = with_help(Dropdown(), "Plots", "Export the whole figure, or one of its plots alone.")
        self.plots.addItems(["All plots", *(f"Only: {key}" for key in keys)])
        choices = [None, *keys]
        self.plots.setCurrentIndex(choices.index(self.setup.only))
        self.plots.activated.connect(lambda at: self._change(replace(self.setup, only=choices[at]), None))
        has_cursor = any(key.startswith(CURSOR) for plot in figure.plots for key in plot.layers)
        self.form = form_of(
            lambda: self.setup, self._change, offered=lambda each: each.name != "show_cursor" or has_cursor
        )
        self.fields = {text: self._field(text) for text in wording(figure)}
        parts = formats, self.plots, self.form, label("Labels", "heading"), *self.fields.values()
        side = scrolling(widget_with(column(*parts, None, margin=4)))
        self.plots.setVisible(len(keys) > 1)
        side.setFixedWidth(18 * self.fontMetrics().height())

        self.save = button(
            "Export…",
            "Write this figure to a file.",
            lambda: exports.figure(self.setup, self.suffix),
            "primary",
        )
        steps = button(
            "All steps…", "Write a PDF with one page for each step.", lambda: exports.steps(self.setup)
        )
        buttons = row(
            button("Copy", "Put the figure on the clipboard.", lambda: exports.copy_image(self.setup)),
            button(
                "Copy as command",
                "Save the project, and copy a command that redraws this figure from it.",
                lambda: exports.copy_command(self.setup, self.suffix),
            ),
            button(
                "All figures…",
                "Write every figure and table of this study into a folder.",
                lambda: exports.everything(self.setup, self.suffix.replace("gif", "png")),
            ),
            steps,
            button("Data…", "Write the numbers behind this figure as CSV.", exports.data),
            None,
            button("Close", "Go back to the window.", self.reject),
            self.save,
        )
        if not has_steps:
            steps.hide()
        grid = QGridLayout(self)
        grid.addWidget(self.preview, 0, 0)
        grid.addWidget(side, 0, 1)
        grid.addWidget(self.status, 1, 0, 1, 2)
        grid.addLayout(buttons, 2, 0, 1, 2)
        grid.setColumnStretch(0, 1)
        grid.setRowStretch(0, 1)
        self.resize(services.window.size() * 0.85)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._pause.start()

    def done(self, result: int) -> None:
        """Close. An export that is still running reports to the window from now on."""
        self._pause.stop()
        self._exports.report, self._exports.report_error = (
            self._services.status.tell,
            self._services.problems.report,
        )
        super().done(result)

    def _field(self, text: str) -> Field:
        """Return the field in which one of the figure's texts can be replaced."""
        field = with_help(
            Field(), f"Label for {text}", f"Print this instead of “{text}”. Leave it empty to print nothing."
        )
        field.show_value(dict(self.setup.relabel).get(text, text))
        field.entered.connect(self._reword)
        return field

    def _reword(self) -> None:
        pairs = tuple((text, field.text()) for text, field in self.fields.items() if field.text() != text)
        self._change(replace(self.setup, relabel=pairs), None)

    def _choose_format(self, suffix: str) -> None:
        self.suffix = suffix
        self._services.preferences.setValue("format", suffix)

    def _change(self, setup: PageSetup, gesture: Hashable) -> None:
        self.setup = setup
        self._pause.start()

    def _draw(self) -> None:
        """Draw the preview on a worker, at the screen's resolution."""
        cancel(self.job)
        width, height = self.setup.centimetres
        pixels_per_cm = (
            min(self.preview.width() / width, self.preview.height() / height) * self.devicePixelRatioF()
        )
        task = partial(self._exports.image, replace(self.setup, dpi=max(int(2.54 * pixels_per_cm), 10)))

        def show(image: QImage) -> None:
            self.preview.show_image(image)
            drawn = width * image.height() / image.width()
            size = f"{width:g} × {height if drawn < 1.02 * height else round(drawn, 1):g} cm"
            self._tell(f"{size}, font size {self.setup.points:g} pt")

        self.job = self._services.jobs.start(task, show, failed=self._fail)

    def _tell(self, news: str) -> None:
        styled(self.status, "MUTED").setText(news)

    def _fail(self, error: Exception) -> None:
        styled(self.status, "BAD").setText(str(error))
        if not isinstance(error, InputError | OSError):
            self._services.problems.report(error)

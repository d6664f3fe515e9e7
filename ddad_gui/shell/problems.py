"""The banner that tells the user what went wrong, without stopping the window."""

import platform
import traceback
from importlib.metadata import version

from PySide6.QtGui import QGuiApplication

from ddad_gui.panels.banner import Banner
from ddad_gui.panels.widgets import button
from engine.errors import InputError, system_refusal


def report_of(error: BaseException) -> str:
    """Return the text of a bug report: the versions, the system and the traceback."""
    versions = ", ".join(
        f"{name} {version(name)}" for name in ("ddad", "PySide6-Essentials", "numpy", "numba")
    )
    system = f"Python {platform.python_version()} on {platform.platform()}"
    return f"{versions}\n{system}\n\n{''.join(traceback.format_exception(error))}"


class Problems(Banner):
    def __init__(self) -> None:
        super().__init__("problem", closable=True)
        self.unexpected = 0

    def report(self, error: BaseException) -> None:
        """Show an error. One that is not due to the input or the system comes with a bug report."""
        if isinstance(error, InputError):
            self.say([str(error)])
        elif isinstance(error, OSError):
            self.say([system_refusal(error)])
        elif isinstance(error, MemoryError):
            self.say(["There is not enough memory for that."])
        else:
            self.unexpected += 1
            report = report_of(error)
            copy = button(
                "Copy report",
                "Copy the details, for a bug report.",
                lambda: QGuiApplication.clipboard().setText(report),
            )
            self.say(
                [
                    f"Something unexpected went wrong, but your work is intact: {error!r}",
                    *report.splitlines(),
                ],
                copy,
            )

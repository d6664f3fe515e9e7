"""Run outside the checkout: an installed DDAD launches, opens an example and exports it."""

import subprocess
import sys
import sysconfig
from pathlib import Path

import ddad
from PySide6.QtCore import QEventLoop, QTimer

from ddad_gui import resources
from ddad_gui.figure.page import PageSetup
from ddad_gui.shell.application import start
from ddad_gui.studies.catalogue import EXAMPLES

EXAMPLE = "hungarian-method"


def main():
    assert Path(sysconfig.get_path("purelib")) in resources.FOLDER.parents, "this is the checkout"
    window = start([])
    sys.excepthook = sys.__excepthook__  # the window would take a failed assertion for its banner

    def settle():
        while window.services.jobs.active or window.presenter.busy:
            loop = QEventLoop()  # unlike QTest.qWait, it lets workers have the GIL
            QTimer.singleShot(20, loop.quit)
            loop.exec()

    window.open_example(next(each for each in EXAMPLES if each.name == EXAMPLE))
    settle()
    timeline = window.workbench.stage.timeline
    timeline.move_by(timeline.place[1])  # a command draws the last step
    settle()
    window.show_help()
    window.services.paths.to_save = lambda *_: Path("window.pdf")
    window.exports().figure(PageSetup(), "pdf")
    settle()
    assert not window.services.problems.messages, window.services.problems.messages
    assert window.close()

    command = [Path(sys.executable).with_name("ddad"), "example", EXAMPLE, "--plot", "command.pdf"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    assert Path("window.pdf").read_bytes() == Path("command.pdf").read_bytes()
    assert ddad.example("knapsack").to_dict()["exact"]
    print("The installed app opens an example and exports it.")


if __name__ == "__main__":
    main()

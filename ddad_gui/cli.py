"""The `ddad` command: the window, or one of its studies without a window."""

import os
import signal
import sys
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> int:
    """Without `arguments` it runs as the program, and owns the process's signals and streams."""
    if arguments is None:
        for stop in signal.SIGINT, signal.SIGTERM:
            signal.signal(stop, _leave)
    # Imported only now, so that Ctrl-C during the imports is quiet too.
    from ddad_gui.commands.parser import COMMANDS, parse

    words = list(sys.argv[1:] if arguments is None else arguments)
    if words and (words[0] in (*COMMANDS, "plot", "example") or words[0].startswith("-")):
        from ddad_gui.commands.answer import run_command
        from ddad_gui.commands.terminal import prepare_streams

        prepare_streams()
        # Exact counts of alignments run to many thousands of digits.
        sys.set_int_max_str_digits(0)
        return run_command(parse(words))
    from ddad_gui.shell.application import launch

    return launch(words)


def _leave(number: int, _: object) -> None:
    """End at once. An exception could be lost, or printed, inside an import or the compiler."""
    if discard_drafts := getattr(sys.modules.get("ddad_gui.workspace.files"), "discard_drafts", None):
        discard_drafts()
    os._exit(128 + number)

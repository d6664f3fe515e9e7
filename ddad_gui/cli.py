"""The `ddad` command, which opens the window or runs a subcommand without one."""

import os
import signal
import sys
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> int:
    """Return the exit status. Without `arguments`, read `sys.argv` and handle the process's signals."""
    if arguments is None:
        for number in signal.SIGINT, signal.SIGTERM:
            signal.signal(number, _exit_at_once)
    # Imported only now, so that Ctrl-C during the imports prints no traceback either.
    from ddad_gui.commands.parser import SUMMARIES, main_parser

    words = list(sys.argv[1:] if arguments is None else arguments)
    if words and words[0] in SUMMARIES:
        from ddad_gui.commands.running import run_command

        # Exact counts of alignments run to many thousands of digits.
        sys.set_int_max_str_digits(0)
        return run_command(words[0], words[1:])
    if words and words[0].startswith("-"):
        main_parser().parse_args(words[:1])  # This prints the help or an error, and exits.
    from ddad_gui.headless.inputs import expand_wildcard
    from ddad_gui.shell.application import launch

    return launch([path for word in words for path in expand_wildcard(word)])


def _exit_at_once(number: int, _: object) -> None:
    """Delete half-written files and exit. An exception could be lost inside an import or the compiler."""
    if discard_drafts := getattr(sys.modules.get("ddad_gui.workspace.files"), "discard_drafts", None):
        discard_drafts()
    os._exit(128 + number)

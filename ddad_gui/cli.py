"""The `ddad` command: the window, or one of its studies without a window."""

import sys
from collections.abc import Sequence

from ddad_gui.commands.parser import COMMANDS, build_parser


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if words and (words[0] in (*COMMANDS, "plot", "example") or words[0].startswith("-")):
        from ddad_gui.commands.answer import answer

        # Exact counts of alignments run to many thousands of digits.
        sys.set_int_max_str_digits(0)
        return answer(build_parser().parse_args(words))

    from ddad_gui.shell.application import launch

    return launch(words)

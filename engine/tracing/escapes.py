"""Why a partition cannot be called exact, and where in the user's code."""

import linecache
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from engine.words import shortened

Cause = Literal[
    "float", "function", "hash", "text", "rounding", "library", "caught", "curved", "curved value",
    "undefined", "unbounded", "unresolved", "ties", "random", "unrepeatable", "executions", "size", "time",
]  # fmt: skip

_SENTENCES: dict[Cause, str] = {
    "float": "a parameter reaches compiled code as a plain number.",
    "function": "a parameter reaches {}, which cannot be traced.",
    "hash": "a number that depends on a parameter is used as a key, or in a set.",
    "text": "a parameter is turned into text, other than inside a call that prints or logs.",
    "rounding": "a number that depends on a parameter is rounded to very many steps.",
    "library": "a traced run raises {}, and plain runs do not.",
    "caught": "{} is raised inside a try, perhaps only because the run is traced.",
    "curved": "a boundary in this plane may be curved.",
    "curved value": "the value is curved over this plane.",
    "undefined": "a number overflows or is undefined on part of the range.",
    "unbounded": "the value may improve without limit near a singular point, so no best is known.",
    "unresolved": "a number changes too wildly, or has too few correct digits, to be followed.",
    "ties": "two numbers are equal on paper but computed by different steps, so rounding decides.",
    "random": "the algorithm draws unseeded random numbers. Seed a generator in run, as random.Random(0).",
    "unrepeatable": "plain runs disagree with the trace, as they do if runs are random or share state.",
    "executions": "the algorithm has too many different executions to trace within the budget.",
    "size": "one run takes too many steps to trace.",
    "time": "the budget ran out.",
}


@dataclass(frozen=True)
class SourceLine:
    file: str
    number: int
    text: str

    @staticmethod
    def at(file: str, number: int) -> "SourceLine":
        return SourceLine(file, number, linecache.getline(file, number).strip())


@dataclass(frozen=True)
class Escape:
    """A step at which the tracer loses sight of how the run depends on the parameters."""

    cause: Cause
    line: SourceLine | None = None
    detail: str = ""
    """The function or the error that the cause names."""

    @property
    def reason(self) -> str:
        """The cause and its line, as sentences for the user."""
        reason = f"Sampled, since {_SENTENCES[self.cause].format(self.detail)}"
        if self.line is None:
            return reason
        code = f": “{shortened(self.line.text, 110)}”" if self.line.text else ""
        return f"{reason} Line {self.line.number} of {Path(self.line.file).name}{code}."

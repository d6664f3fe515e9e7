"""The errors that the user can correct."""


class InputError(ValueError):
    """An input or a setting is refused. The message names the cause, and the file and line if known."""

    def __init__(self, cause: str, *, file: str | None = None, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else None]))
        return f"{place}: {self.cause}" if place else self.cause


class UsageError(InputError):
    """An option is wrong, or conflicts with another. The message puts their `keywords` in backticks."""


class AlgorithmError(InputError):
    """Your algorithm raised an exception, or does not declare what an algorithm must."""


class NoSolutionError(InputError):
    """The input is valid but has no solution, as when no matching covers the smaller side."""


def system_refusal(error: OSError) -> str:
    """Return one line for an error of the operating system, such as a full disk."""
    return ": ".join(str(part) for part in (error.filename, error.strerror or error) if part)

"""The errors that are the user's to mend."""


class InputError(ValueError):
    """Input or a setting that is refused. The message names the cause and is shown as it stands."""

    def __init__(self, cause: str, *, file: str | None = None, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause = cause
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else None]))
        return f"{place}: {self.cause}" if place else self.cause


class AlgorithmError(InputError):
    """The user's code failed, or is not what an algorithm must be."""


def system_refusal(error: OSError) -> str:
    """One line for a failure of the system, such as a full disk."""
    return ": ".join(str(part) for part in (error.filename, error.strerror or error) if part)

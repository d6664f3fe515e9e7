"""The error for an input that can be read in several ways, with the options that settle it."""

from collections.abc import Callable, Mapping
from typing import Any

from engine.errors import InputError
from engine.formats.reading import Ambiguous, MissingSecondTableError, Reading

_MOST_SHOWN = 12


def _as_keywords(options: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in options.items())


class AmbiguousInputError(InputError):
    """An input can be read in several ways. Call again with one of the `answers` as keywords."""

    answers: list[dict[str, Any]]
    """For each way to read it, likeliest first, the keywords that choose it."""

    def __init__(self, question: Ambiguous, asked: Reading, single: bool) -> None:
        """`asked` is the reading that was tried, and `single` says that one instance is wanted."""
        super().__init__(question.cause, file=question.file, line=question.line)
        self._question, self.answers = question, []
        for offer in question.offers:
            answer: dict[str, Any] = (
                {"reads": offer.reading.kind} if offer.reading.kind and not asked.kind else {}
            )
            answer |= offer.reading.changes(asked)
            if single and offer.first_part:
                answer["instance"] = offer.first_part
            if roles := answer.pop("roles", None):
                answer["role"] = list(roles)
            self.answers.append(answer)

    def __str__(self) -> str:
        return self.message(_as_keywords)

    def message(self, spell: Callable[[Mapping[str, Any]], str]) -> str:
        """Return the question and a line for each answer, whose keywords ``spell`` turns into text."""
        offers = self._question.offers
        request = f"Add {'one of' if len(offers) > 1 else 'this if so'}:"
        if isinstance(self._question, MissingSecondTableError):
            request = "Name it with `to`." + " If they are costs, add:" * bool(offers)
        lines = [f"  {spell(each)}  {offer.gives}" for each, offer in zip(self.answers, offers, strict=True)]
        if more := offers[_MOST_SHOWN:]:
            lines[_MOST_SHOWN:] = [f"  and {len(more):,} more, up to {more[-1].reading.instance}"]
        return "\n".join([f"{super().__str__()} {request}", *lines])

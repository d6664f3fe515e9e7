"""Outcomes in words."""

import json

from engine.tracing.outcomes import Outcome


def outcome_text(outcome: Outcome) -> str:
    text = json.dumps(outcome.plain, ensure_ascii=False)
    return f"{{{text[1:-1]}}}" if isinstance(outcome.key, frozenset) else text

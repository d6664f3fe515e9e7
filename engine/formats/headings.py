"""The words by which a table's headings say what stands under them."""

import re


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def _role(nouns: str) -> re.Pattern[str]:
    """As in `driver`, `Drivers`, `driver_id` or `Driver name`."""
    return _words(rf"(?:{nouns})s?(?:[ _-]?(?:id|name|no\.?|nr\.?|number|code|#))?")


DOER = _role(
    "driver|courier|worker|agent|person|employee|staff|technician|vehicle|truck|van|machine"
    "|fahrer|fahrzeug|mitarbeiter|chauffeur"
)
TASK = _role("job|task|order|stop|route|trip|shift|customer|delivery|auftrag|tour")
DOER_OR_LABEL = _words("truck|van")
"""These may as well name one row or column, beside `Bike`."""
ID = _words(r"id|name|label|row labels|index|row|from|#|no\.?|.*[ _]id|unnamed: 0|.*\\.*|\D+/\D+")
RECORD = _words(r"|id|index|#|no\.?|nr\.?|unnamed: 0|date|day|datum|timestamp")
"""What an export puts before a list's own columns."""
ENDS = _words(r"rows?,col(umn)?s?|i,j|u,v|from,to|source,target|left,right|(.*[ _]id),(.*[ _]id)")
"""Two headings, joined by a comma."""
PIVOT_TITLE = _words("column labels|spaltenbeschriftungen")

_COST = r"costs?|kosten|co[uû]ts?"
_MEASURE = (
    rf"{_COST}|weights?|values?|dist(?:ances?)?|times?|durations?|prices?|preis|profits?|scores?|km|minutes"
)
_COST_WORD, _MEASURE_WORD = (_words(rf"(?<![^\W_])(?:{words})(?![^\W_])") for words in (_COST, _MEASURE))
SUMMARY = _words(
    r"(?:(?:grand|row|column) )?"
    r"(?:(?:.+ |sub-?)?totals?|sums?|summe|gesamt(?:ergebnis)?|average|avg\.?|mean|minimum|maximum)"
    rf"(?: (?:of )?(?:{_MEASURE}))?:?"
)


def names_cost(heading: str) -> bool:
    return bool(_COST_WORD.search(heading))


def names_measure(heading: str) -> bool:
    """Whether it names a cost, or something that may serve as one."""
    return bool(_MEASURE_WORD.search(heading))


def names_role(heading: str) -> bool:
    return bool(DOER.fullmatch(heading) or TASK.fullmatch(heading))
